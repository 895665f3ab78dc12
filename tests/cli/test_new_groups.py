"""Other cases whose groups are spelled, or measured, otherwise than the study's."""

import json
from pathlib import Path

import pytest

from rocviewer.analyses.validation.compute import validated
from rocviewer.model.results.results import analyse
from rocviewer.workflows.privacy.sharing import copy_to_share
from rocviewer.workflows.projects import read_project

COLUMNS = "--truth", "y", "--score", "x"
BY_STATE = "--group", "State", "--group-threshold", "Pre", "x>=10", "--group-threshold", "Postmenopausal", "x>=30"
BY_AGE = "--group-at", "50", "--per-group"


def write_states(name, pre, post, shift=0):
    """In each group, the thresholds above call 3 of 4 ill cases and 1 of 4 well ones."""
    results = [(1, 5), (1, 6), (1, 7), (1, -1), (0, 2), (0, -4), (0, -5), (0, -6)]
    rows = [f"{ill},{cut + x + shift},{group}" for group, cut in ((pre, 10), (post, 30)) for ill, x in results]
    Path(name).write_text("\n".join(["y,x,State", *rows]))


@pytest.fixture
def run(analyze):
    write_states("own.csv", "Pre", "Postmenopausal")
    return lambda *words: analyze(*words, file="own.csv", columns=COLUMNS)


def counts(project, cohort):
    study = project.current
    results = analyse(study)
    matrix = (validated(results, study.datasets[1]) if cohort else results).tests[0].in_use.counts
    return matrix.tp, matrix.fn, matrix.fp, matrix.tn


def saved(run, *words):
    status, _, told = run(*BY_STATE, *words, "--save", "p.rocv")
    assert status == 0, told
    return read_project(Path("p.rocv"))


@pytest.mark.parametrize("flag", ["--validate", "--append"])
def test_another_spelling_is_asked_about(run, flag):
    write_states("new.csv", "Pre", "post", 0.5)
    status, _, told = run(*BY_STATE, flag, "new.csv")
    assert status == 2
    assert "“post” in 8 new cases" in told
    assert '--answer "new-group=post=Postmenopausal"' in told


@pytest.mark.parametrize(
    ("pre", "answers", "expected"),
    [
        ("Pre", ["post=Postmenopausal"], (6, 2, 2, 6)),
        ("Pre", ["no-result"], (3, 1, 1, 3)),
        ("1", ["post=Postmenopausal", "1=Pre"], (6, 2, 2, 6)),
    ],
)
def test_the_answer_holds_in_a_saved_project_and_its_copy(run, pre, answers, expected):
    write_states("new.csv", pre, "post", 0.5)
    project = saved(run, "--validate", "new.csv", *(f"--answer=new-group={answer}" for answer in answers))
    assert counts(project, cohort=1) == expected
    assert counts(copy_to_share(project), cohort=1) == expected


def test_added_cases_join_the_group_that_they_are_said_to_be(run):
    write_states("new.csv", "Pre", "post", 0.5)
    project = saved(run, "--append", "new.csv", "--answer", "new-group=post=Postmenopausal")
    assert counts(project, cohort=0) == (12, 4, 4, 12)


def test_letter_case_and_spaces_need_no_question(run):
    write_states("new.csv", "PRE", "post menopausal", 0.5)
    assert counts(saved(run, "--validate", "new.csv"), cohort=1) == (6, 2, 2, 6)


def test_an_answer_does_not_call_a_batch(run):
    write_states("new.csv", "Pre", "post", 0.5)
    Path("batch.csv").write_text("x,State\n40,post\n")
    words = "--validate", "new.csv", "--answer", "new-group=post=Postmenopausal", "--apply", "batch.csv"
    assert "in no known group of State" in run(*BY_STATE, *words, "--calls", "-")[1]


def test_the_files_themselves_are_no_new_groups(run):
    write_states("new.csv", "Pre", "post", 0.5)
    status, printed, _ = run("--append", "new.csv", "--group", "File", "--per-group", "--json", "-")
    assert status == 0
    assert not json.loads(printed)["answers"]


def write_ages(name, heading, unit, shift):
    rows = [f"{row % 2},{row + 20 * (row % 2) + shift},{30 + row}{unit}" for row in range(40)]
    Path(name).write_text("\n".join([f"y,x,{heading}", *rows]))


@pytest.mark.parametrize("flag", ["--validate", "--append", "--apply"])
@pytest.mark.parametrize(
    ("study_unit", "new"),
    [
        (("Age (years)", ""), ("Age (months)", "")),
        (("Age,Age unit", ",years"), ("Age,Age unit", ",months")),
        (("Age", ""), ("Age,Age unit", ",months")),
    ],
)
def test_the_unit_of_a_group_is_checked_wherever_it_is_written(run, flag, study_unit, new):
    write_ages("own.csv", *study_unit, 0)
    write_ages("new.csv", *new, 0.5)
    status, _, told = run("--group", study_unit[0].partition(",")[0], *BY_AGE, flag, "new.csv")
    assert status == 2
    assert "is in months here" in told


@pytest.mark.parametrize(
    ("study_unit", "new"),
    [(("Age,Age unit", ",years"), ("Age,Age unit", ",yr")), (("Age", ""), ("Age,Unit", ",mg/L"))],
)
def test_the_same_unit_of_a_group_is_taken(run, study_unit, new):
    write_ages("own.csv", *study_unit, 0)
    write_ages("new.csv", *new, 0.5)
    assert run("--group", "Age", *BY_AGE, "--validate", "new.csv")[0] == 0
