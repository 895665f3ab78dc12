"""The one command for another file."""

from dataclasses import replace

import pytest

from rocviewer.analyses.batch.options import Batch
from rocviewer.cli.analyze import run
from rocviewer.model.project import Project, ReportDetails
from rocviewer.workflows.projects import read_project
from tests.cli.test_new_groups import BY_STATE, COLUMNS, counts, write_states
from tests.gui.driving import presses
from tests.gui.test_preparing import in_dialog, may  # noqa: F401
from tests.gui.test_questions import TRUTH, X, picks
from tests.preparing.laboratory import Month
from tests.support import study_from, table_text

# ruff: noqa: F811


def new_data(window, settle, *answers):
    window.prompts.answers = list(answers)
    window.menus.actions["new-data"].trigger()
    settle()
    settle()
    assert not window.prompts.answers


def test_a_validation_is_asked_only_for_its_own_diagnoses(window, may, settle, tmp_path):
    june = Month(tmp_path, "june", seed=2, first=500)
    new_data(window, settle, june.results, presses("It validates"), june.cultures)
    second = window.session.study.datasets[1]
    truth, scores = june.cases("CRP")
    assert window.workspace.pages.page.id == "validate"
    assert sorted(second.scores["CRP"].values[second.usable(second.scores["CRP"])]) == sorted(scores)
    assert second.positives == sum(truth)


def test_ids_that_are_used_again_do_not_bring_the_old_diagnoses_unasked(window, may, settle, tmp_path):
    june = Month(tmp_path, "june", seed=2)
    new_data(window, settle, june.results, presses("It validates"), "Choose its new file…", june.cultures)
    assert window.session.study.datasets[1].positives == sum(june.cases("CRP")[0])


def test_a_wrong_file_to_join_leaves_the_study_as_it_was(window, may, settle, tmp_path):
    before = window.session.project
    june = Month(tmp_path, "june", seed=2, first=500)
    new_data(window, settle, june.results, presses("It validates"), may.cultures)
    assert "No ID is in both files" in window.prompts.messages[-1]
    assert window.session.project is before


@pytest.mark.parametrize(("answer", "lots"), [("Start empty", ""), ("Use it again", "L7")])
def test_the_last_lots_are_offered(opened, data, settle, tmp_path, answer, lots):
    opened.session.open(replace(opened.session.project, report=ReportDetails(lots="L7")))
    settle()
    (tmp_path / "next.csv").write_text(table_text(data[0][:120], **{name: x[:120] for name, x in data[1].items()}))
    new_data(opened, settle, tmp_path / "next.csv", presses("It is the next period"), "Keep the values", answer)
    assert len(opened.session.study.dataset) == 120
    assert opened.session.project.report.lots == lots


def test_a_code_that_only_the_study_shows_up_is_asked_about(window, settle, tmp_path):
    window.session.open(Project((study_from(TRUTH, x=X),)))
    settle()
    (tmp_path / "next.csv").write_text("truth,x\n1,999\n")
    new_data(window, settle, tmp_path / "next.csv", presses("It needs calls"), picks("It is a code"))
    assert window.session.study.chosen(Batch).cases.scores["x"].missing.tolist() == [True]


def test_added_cases_are_asked_for_their_own_diagnoses(window, may, settle, in_dialog, tmp_path):
    before = window.session.study.dataset.positives
    june = Month(tmp_path, "june", seed=2, first=500)
    adding = june.results, presses("It adds cases"), in_dialog()
    window.prompts.answers = [*adding, "Choose it…", june.cultures, in_dialog()]
    window.menus.actions["new-data"].trigger()
    for _ in range(4):
        settle()
    assert not window.prompts.answers
    assert window.session.study.dataset.positives >= before + sum(june.cases("CRP")[0])


@pytest.mark.parametrize(
    ("purpose", "pre", "cohort"),
    [
        ("It validates", "Pre", 1),
        ("It is the next period", "Pre", 0),
        ("It is the next period", "before", 0),
    ],
)
def test_a_group_that_is_spelled_otherwise_is_asked_about(window, settle, tmp_path, monkeypatch, purpose, pre, cohort):
    monkeypatch.chdir(tmp_path)
    write_states("own.csv", "Pre", "Postmenopausal")
    write_states("new.csv", pre, "post", 0.5)
    assert run(["own.csv", *COLUMNS, "--threshold", "x>=20", *BY_STATE, "--save", "p.rocv"]) == 0
    window.session.open(read_project(tmp_path / "p.rocv"))
    settle()
    answers = [picks("It is “Postmenopausal”")]
    if pre != "Pre":
        answers.insert(0, picks("It is “Pre”"))
    new_data(window, settle, tmp_path / "new.csv", presses(purpose), *answers)
    assert window.session.study.datasets[cohort].table.source.name == "new.csv"
    assert counts(window.session.project, cohort) == (6, 2, 2, 6)


def test_a_doubtful_point_in_added_cases_can_separate_thousands(window, settle, in_dialog, tmp_path):
    study_file = tmp_path / "own.csv"
    study_file.write_text(table_text([0, 1] * 20, x=range(900, 1700, 20)).replace(",", ";"))
    assert run([str(study_file), "--truth", "truth", "--score", "x", "--save", str(tmp_path / "p.rocv")]) == 0
    window.session.open(read_project(tmp_path / "p.rocv"))
    settle()
    (tmp_path / "next.csv").write_text("truth;x\n1;1.250\n0;2.000\n")
    new_data(window, settle, tmp_path / "next.csv", presses("It adds cases"), in_dialog(), picks("It means 1250"))
    assert window.session.study.dataset.scores["x"].values[-2:].tolist() == [1250, 2000]


@pytest.mark.parametrize(("marks", "left"), [("yes no no yes no no", [2, 3, 5, 6]), ("no " * 6, [1, 2, 3, 4, 5, 6])])
def test_a_bulk_exclusion_runs_on_the_next_period(window, settle, tmp_path, monkeypatch, marks, left):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.csv").write_text(table_text([0, 1] * 10, x=range(20), Hem=["yes", "no", "no", "no"] * 5))
    (tmp_path / "new.csv").write_text(table_text([0, 0, 0, 1, 1, 1], x=range(1, 7), Hem=marks.split()))
    words = "--truth", "truth", "--score", "x", "--exclude-where", 'Hem = "yes"', "haemolysed", "--save", "p.rocv"
    assert run(["own.csv", *words]) == 0
    window.session.open(read_project(tmp_path / "p.rocv"))
    settle()
    new_data(window, settle, tmp_path / "new.csv", presses("It is the next period"), "Keep the values")
    dataset = window.session.study.dataset
    assert dataset.scores["x"].values.tolist() == left
    assert [step.reason for step in dataset.steps] == ["haemolysed"]


def test_a_new_group_is_asked_about_where_thresholds_are_chosen_again(window, settle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_states("own.csv", "Pre", "Postmenopausal")
    write_states("new.csv", "Pre", "post", 0.5)
    assert run(["own.csv", *COLUMNS, *BY_STATE, "--save", "p.rocv"]) == 0
    window.session.open(read_project(tmp_path / "p.rocv"))
    settle()
    answers = presses("It is the next period"), "Choose again", picks("It is “Postmenopausal”")
    new_data(window, settle, tmp_path / "new.csv", *answers)
    assert counts(window.session.project, 0) == (6, 2, 2, 6)
