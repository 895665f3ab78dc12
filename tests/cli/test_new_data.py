"""One recipe for every other file: units, words, codes, marks, joins and cases that are there twice."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from rocviewer.data.other_file.recipe import Purpose
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.table import Reading
from rocviewer.io.alike import read_alike, read_batch
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.step_edits import change_step
from rocviewer.model.project import Project, ReportDetails
from rocviewer.support.errors import InputError
from rocviewer.support.progress import no_progress
from rocviewer.workflows.next_batch import with_next_batch
from rocviewer.workflows.opening import read_other
from tests.cli.test_batch_questions import APPLY, batch, calls  # noqa: F401
from tests.cli.test_questions import TRUTH, X, refusal, results, save  # noqa: F401
from tests.support import source_of, study_from, table_text

# ruff: noqa: F811

OTHER_X = [round(x + 0.37, 2) for x in X]
AGES = [30 + row * 7 % 41 for row in range(60)]
SEXES = ["F", "M", "M", "F"] * 15
BY_SEX = 'if(Sex = "F", x / 10, x / 20)'
UNMET = "a value of “Sex” that the study never met"
TESTS = {
    "column": ("--score", "x"),
    "formula": ("--compute", "s=x/2", "--compute", "r=s/Age", "--score", "r"),
    "panel": ("--panel", "M", "x", "Age"),
}


def other(**columns):
    Path("batch.csv").write_text(table_text(TRUTH, **columns))


@pytest.mark.parametrize("flag", ["--apply", "--validate"])
@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("place", ["cells", "Unit", "x unit"])
def test_another_unit_is_refused_with_both_names(refusal, flag, test, place):
    def columns(values, unit):
        return {"x": [f"{x} {unit}" for x in values]} if place == "cells" else {"x": values, place: [unit] * 60}

    save(**columns(X, "mg/L"), Age=AGES)
    other(**columns(OTHER_X, "mg/dL"), Age=AGES)
    message = refusal(flag, "batch.csv", columns=("--truth", "truth", *TESTS[test]))
    assert "mg/dL" in message
    assert "mg/L" in message


@pytest.mark.parametrize("flag", ["--apply", "--validate", "--append"])
def test_another_unit_in_the_heading(refusal, flag):
    save(**{"CRP (mg/L)": X})
    other(**{"CRP (mg/dL)": OTHER_X})
    message = refusal(flag, "batch.csv", columns=("--truth", "truth", "--score", "CRP (mg/L)"))
    assert "“CRP” is in mg/dL here, but in mg/L" in message


def test_added_cases_in_another_unit(refusal):
    save(x=X, Unit=["mg/L"] * 60)
    other(x=OTHER_X, Unit=["mg/dL"] * 60)
    assert "batch.csv: “x” is in mg/dL here, but in mg/L" in refusal("--append", "batch.csv")


@pytest.mark.parametrize("test", TESTS)
def test_replicates_do_not_hide_another_unit(refusal, test):
    save(x=X, id=range(60), Age=AGES, Unit=["mg/L"] * 60)
    batch("id,x,Age,Unit / n1,30,50,mg/L / n1,3,50,mg/dL")
    words = "--id", "id", "--replicates", "mean", "--apply", "batch.csv"
    assert "is in mg/dL here" in refusal(*words, columns=("--truth", "truth", *TESTS[test]))


@pytest.mark.parametrize(("first", "second"), [("ICU", "Ward 3"), ("µg/L", "ug/l")])
def test_a_ward_or_another_spelling_is_no_other_unit(calls, first, second):
    save(x=X, Unit=[first] * 60)
    batch(f"id,x,Unit / n1,30,{second}")
    assert calls(*APPLY) == [("n1", "positive")]


def by_sex():
    project = Project((study_from(TRUTH, x=X),))
    sexes = read_other(source_of(table_text(TRUTH, x=X, Sex=SEXES)), Reading())
    study = project.current
    study = replace(study, dataset=replace(study.dataset, table=sexes))
    return change_step(project.with_study(study), None, Compute("r", BY_SEX), tests=("r",))[0]


NEW_WORDS = table_text([1, 1, 0, 0], x=[15, 15, 15, 15], Sex=["Female", "f", "M", "F"])


def reasons(scores):
    return {group.reason: group.cases.tolist() for group in scores.left_out}


@pytest.mark.parametrize("read", [read_batch, read_alike])
def test_a_new_word_gives_no_result_and_says_why(read):
    scores = read(by_sex().current.dataset, source_of(NEW_WORDS)).scores["r"]
    assert scores.values[1:].tolist() == [1.5, 0.75, 1.5]
    assert scores.missing[0]
    assert reasons(scores) == {UNMET: [0]}


def test_a_new_word_among_added_cases_gives_no_result():
    added = Append(read_other(source_of(NEW_WORDS), Reading()))
    scores = change_step(by_sex(), None, added)[0].current.dataset.scores["r"]
    assert scores.missing[60:].tolist() == [True, False, False, False]


@pytest.mark.parametrize("term", ["Sex", 'Sex = "F"', "r"])
def test_a_panel_has_no_result_for_a_new_word(term):
    study = set_panel(by_sex().current, "P", ("x", term))
    panel = study.tests[-1].score
    assert reasons(panel.of_rows(study.dataset, read_batch(study.dataset, source_of(NEW_WORDS)).table)) == {UNMET: [0]}
    assert panel.of(read_alike(study.dataset, source_of(NEW_WORDS))).missing.tolist() == [True, False, False, False]


def test_new_numbers_are_no_new_words(calls):
    save(x=["ND", *X[1:]])
    batch("id,x / n1,ND / n2,123.4")
    formula = "--compute", 'r=if(x = "ND", 0, x)', "--treat", "ND=low", "--threshold", "r>=12"
    called = calls(*formula, "--apply", "batch.csv", columns=("--truth", "truth", "--score", "r"))
    assert called == [("n1", "negative"), ("n2", "positive")]


def test_the_words_are_saved_with_a_validation(results):
    save(x=X, Sex=SEXES)
    other(x=OTHER_X, Sex=["Female", *SEXES[1:]])
    columns = "--truth", "truth", "--compute", f"r={BY_SEX}", "--score", "r"
    before = results("--validate", "batch.csv", "--save", "kept.rocv", columns=columns)["validation"]
    assert before["classifiers"][0]["positives"] + before["classifiers"][0]["negatives"] == 59
    assert results(file="kept.rocv", columns=())["validation"] == before


@pytest.mark.parametrize("test", TESTS)
def test_a_lone_code_is_shown_up_by_the_study(refusal, calls, test):
    save(x=X, Age=AGES)
    batch("id,x,Age / n1,999,50")
    columns = "--truth", "truth", *TESTS[test]
    assert "[codes]" in refusal("--apply", "batch.csv", columns=columns)
    assert calls("--apply", "batch.csv", "--treat", "999=missing", columns=columns) == [("n1", "no result")]


def test_a_usual_value_of_the_study_is_no_code(calls):
    save(x=[round(10 * x) + 0.5 for x in X])
    batch("id,x / n1,99 / n2,3 / n3,20")
    assert calls(*APPLY) == [("n1", "positive"), ("n2", "negative"), ("n3", "positive")]


def with_commas(values):
    rows = (f"{truth};{value:.1f}".replace(".", ",") for truth, value in zip(TRUTH, values, strict=True))
    Path("data.csv").write_text("\n".join(["truth;x", *rows]))


def test_the_decimal_comma_carries_over(results, calls):
    with_commas([50 * x + 0.5 for x in X])
    batch("id;truth;x / n1;1;1.250 / n2;0;300 / n3;1;1.000 / n4;1;>1.100")
    at_600 = "--threshold", "x>=600"
    assert [call for _, call in calls(*at_600, "--apply", "batch.csv")] == ["positive", "negative", *["positive"] * 2]
    alone, added = (
        results(*at_600, *more)["classifiers"][0]["thresholds"][0] for more in ((), ("--append", "batch.csv"))
    )
    assert added["tp"] == alone["tp"] + 3


def test_a_mark_that_would_put_results_beyond_reach_is_asked_about(refusal):
    with_commas(X)
    batch("id;x / n1;9.250")
    assert "[decimal]" in refusal(*APPLY)


@pytest.mark.parametrize("flag", ["--validate", "--append"])
@pytest.mark.parametrize(("changed", "is_asked"), [(0, True), (6, True), (7, False)])
def test_the_same_cases_in_another_order(analyze, results, flag, changed, is_asked):
    save(x=X)
    Path("batch.csv").write_text(table_text(TRUTH[::-1], x=[*OTHER_X[:changed], *X[changed:]][::-1]))
    assert ("[same-cases]" in analyze(flag, "batch.csv")[2]) == is_asked
    assert results(flag, "batch.csv", "--answer", "same-cases=keep")


def test_grades_repeat_without_being_the_same_cases(results):
    grades = [row % 3 + truth for row, truth in enumerate(TRUTH)]
    save(x=grades)
    Path("batch.csv").write_text(table_text(TRUTH[::-1], x=grades[::-1]))
    assert results("--validate", "batch.csv")["validation"]


def test_validation_without_the_patients(results, refusal):
    save(x=X, Patient=[f"P{row // 3}" for row in range(60)])
    other(x=OTHER_X)
    words = "--cluster", "Patient", "--validate", "batch.csv"
    assert "[not-clustered]" in refusal(*words)
    assert results(*words, "--answer", "not-clustered=keep")["answers"] == [{"code": "not-clustered", "choice": "keep"}]


def test_a_validation_file_has_its_own_diagnoses(analyze, refusal):
    def write(name, heading, prefix, values):
        Path(name).write_text("\n".join([f"id,{heading}", *(f"{prefix}{row},{x}" for row, x in enumerate(values))]))

    def true_positives(*words, **how):
        result = json.loads(analyze(*words, "--json", "-", **how)[1])
        return result["validation"]["classifiers"][0]["thresholds"][0]["tp"]

    write("data.csv", "x", "P", X)
    write("truth.csv", "truth", "P", TRUTH)
    write("batch.csv", "x", "Q", OTHER_X)
    write("own.csv", "truth", "Q", TRUTH[::-1])
    words = "--id", "id", "--join", "truth.csv", "--threshold", "x>=12", "--validate", "batch.csv"
    assert "--validate-join" in refusal(*words)
    assert "takes the place of no file" in refusal(*words, "--validate-join", "data.csv")
    expected = sum(truth and x >= 12 for truth, x in zip(TRUTH[::-1], OTHER_X, strict=True))
    assert true_positives(*words, "--validate-join", "own.csv", "--save", "kept.rocv") == expected
    # Another step has the second file read again.
    assert true_positives("--compute", "twice=2*x", file="kept.rocv", columns=()) == expected


def test_the_next_period_starts_without_lots_dates_and_notes():
    report = ReportDetails(laboratory="Lab", instrument="A1", lots="L7", run_dates="January", notes="New pump")
    project = Project((study_from(TRUTH, x=X),), report)
    cases = read_alike(project.current.dataset, source_of(table_text(TRUTH, x=OTHER_X)), purpose=Purpose.NEXT_PERIOD)
    assert with_next_batch(project, cases, {}, True, no_progress)[0].report == ReportDetails(
        laboratory="Lab", instrument="A1"
    )


def test_the_next_period_is_refused_in_another_unit():
    project = Project((study_from(TRUTH, x=[f"{x} mg/L" for x in X]),))
    source = source_of(table_text(TRUTH, x=OTHER_X, Unit=["mg/dL"] * 60))
    with pytest.raises(InputError, match="mg/dL here, but in mg/L"):
        read_alike(project.current.dataset, source, purpose=Purpose.NEXT_PERIOD)
