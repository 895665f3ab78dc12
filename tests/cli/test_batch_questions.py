"""A batch and a second file are doubted as the study's own file is, and by the study's values too."""

import csv
from pathlib import Path

import pytest

from tests.cli.test_questions import TRUTH, X, hiding, refusal, results, save  # noqa: F401

# ruff: noqa: F811

APPLY = "--threshold", "x>=12", "--apply", "batch.csv"
POOLED = {"Analyte": ["CRP"] * 30 + ["Sodium"] * 30, "Age": range(60)}
ONLY_CRP = "--where", 'Analyte = "CRP"'


@pytest.fixture
def calls(results):
    def calls(*words, **how):
        results(*words, "--calls", "calls.csv", **how)
        with Path("calls.csv").open(encoding="utf-8-sig") as stream:
            return [(row["id"], row["call"]) for row in csv.DictReader(stream)]

    return calls


def batch(text):
    Path("batch.csv").write_text(text.replace(" / ", "\n") + "\n")


@pytest.mark.parametrize(
    "formula",
    [
        'Analyte = "CRP"',
        '(Age > 5 and Analyte in ("CRP", "hsCRP"))',
        '(Analyte = "CRP" and Age > 5) or (Analyte = "hsCRP" and Age > 9)',
    ],
)
def test_another_test_is_never_called_and_no_other_filter_drops_a_case(calls, formula):
    save(x=X, **POOLED)
    batch("id,Analyte,Age,x / n1,CRP,1,3 / n2,Sodium,50,140 mmol/L / n3,CRP,2,30")
    called = calls("--where", formula, "--answer", "unmatched-text=keep", *APPLY)
    assert called == [("n1", "negative"), ("n2", "no result"), ("n3", "positive")]


def test_the_reason_is_given_and_saved(results, calls):
    save(x=X, **POOLED)
    batch("id,Analyte,x / n1,CRP,3 / n2,Sodium,140")
    notices = results(*ONLY_CRP, *APPLY, "--save", "kept.rocv")["notices"]
    assert any('not the study\'s test, which is Analyte = "CRP" (row 3)' in notice["message"] for notice in notices)
    assert calls(file="kept.rocv", columns=()) == [("n1", "negative"), ("n2", "no result")]


@pytest.mark.parametrize("steps", [(), ("--id", "id", "--replicates", "mean")])
def test_a_case_with_rows_for_several_tests_has_one_line(calls, steps):
    save(x=X, id=[f"P{row // 2}-{TRUTH[row]}" for row in range(60)], Analyte=POOLED["Analyte"])
    batch("id,Analyte,x / n1,Sodium,140 / n1,CRP,3 / n2,Sodium,140 / n2,Potassium,40")
    assert calls(*ONLY_CRP, *steps, *APPLY) == [("n1", "negative"), ("n2", "no result")]


def test_a_filter_on_a_column_of_results_drops_nobody(calls):
    save(x=X, Protein=range(60))
    batch("id,Protein,x / n1,1,30")
    assert calls("--where", "Protein > 5", *APPLY) == [("n1", "positive")]


def test_a_batch_that_pools_tests_is_asked_about(refusal, calls):
    save(x=X)
    batch("id,Analyte,x / n1,CRP,3 / n2,Sodium,140")
    assert "[pooled-tests]" in refusal(*APPLY)
    assert calls(*APPLY, "--answer", "pooled-tests=keep") == [("n1", "negative"), ("n2", "positive")]


def test_a_batch_of_another_test_is_asked_about(refusal, calls):
    save(x=X, Analyte=["CRP"] * 60)
    batch("id,Analyte,x / n2,Sodium,140")
    assert """--where 'Analyte = "CRP"'""" in refusal(*APPLY)
    assert calls(*ONLY_CRP, *APPLY) == [("n2", "no result")]


@pytest.mark.parametrize("cells", [("1.250", "2.400"), ("1.000", "2.400")])
def test_a_point_is_judged_by_the_study(results, refusal, calls, cells):
    save(x=[round(50 * x) for x in X])
    batch(f"id;truth;x / n1;0;{cells[0]} / n2;1;{cells[1]}")
    assert "[decimal]" in refusal("--validate", "batch.csv")
    assert "[decimal]" in refusal(*APPLY)
    assert calls(*APPLY, "--answer", "decimal=keep") == [("n1", "negative"), ("n2", "negative")]
    assert calls(*APPLY, "--decimal", ",") == [("n1", "positive"), ("n2", "positive")]
    results("--save", "kept.rocv")
    assert calls(*APPLY, "--decimal", ",", file="kept.rocv", columns=()) == [("n1", "positive"), ("n2", "positive")]


def test_a_point_that_fits_the_study_is_not_asked_about(calls):
    save(x=X)
    batch("id;x / n1;9.250 / n2;12.400")
    assert calls(*APPLY) == [("n1", "negative"), ("n2", "positive")]


def test_a_sum_under_a_short_batch(results, refusal, calls):
    save(x=X)
    batch("id,x / n1,8 / n2,9 / , / ,17")
    assert "[foot-rows]" in refusal(*APPLY)
    assert calls(*APPLY, "--answer", "foot-rows=leave-out") == [("n1", "negative"), ("n2", "negative")]
    assert results(*APPLY, "--answer", "foot-rows=leave-out")["answers"] == [
        {"code": "foot-rows", "choice": "leave-out"}
    ]


def test_a_named_case_under_a_blank_row_is_a_case(calls):
    save(x=X)
    batch("id,x / n1,8 / , / n2,17")
    assert calls(*APPLY) == [("n1", "negative"), ("n2", "positive")]


def test_hidden_rows_of_a_batch(refusal, calls):
    save(x=X)
    hiding("batch.xlsx", {1, 2, 3})
    assert "[hidden-rows]" in refusal("--apply", "batch.xlsx")
    assert len(calls("--apply", "batch.xlsx", "--answer", "hidden-rows=leave-out")) == 57
    assert len(calls("--apply", "batch.xlsx", "--answer", "hidden-rows=keep")) == 60


@pytest.mark.parametrize(("name", "cell", "listed"), [("id", "n1", "n1"), ("Patient", "Jane Doe", "")])
def test_one_case_is_listed_by_its_id_but_not_by_its_name(calls, name, cell, listed):
    save(x=X)
    batch(f"{name},x / {cell},3")
    assert calls(*APPLY) == [(listed, "negative")]
