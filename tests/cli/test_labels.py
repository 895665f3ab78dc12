"""Names and units for print, the digits of computed thresholds, and the words of a verdict."""

import json
from pathlib import Path

import pytest

from tests.support import csv_rows, pdf_pages, table_text

TRUTH = [0, 0, 0, 1, 0, 1, 1, 1, 0, 1]
LEVELS = [1, 2, 3, 4, 2, 6, 7, 8, 5, 9]


@pytest.fixture
def analyzed(analyze):
    def analyzed(*flags, truth=TRUTH, score="x", **columns):
        Path("t.csv").write_text(table_text(truth, **columns), encoding="utf-8")
        return analyze(*flags, file="t.csv", columns=["--truth", "truth", "--score", score])

    return analyzed


def saved_json():
    return json.loads(Path("a.json").read_text(encoding="utf-8"))


def pdf_text():
    return " ".join(" ".join(pdf_pages(Path("a.pdf").read_bytes())).split())


def test_a_label_reaches_the_report_and_survives_a_project(analyze, analyzed):
    labels = "--label", "x", "CA19-9", "U/mL", "--label", "yrs", "Age at entry", "years", "--label", "s", "Site"
    uses = "--panel", "Both", "x", "yrs", "--describe", "yrs", "--group", "s", "--threshold", "x>=4"
    others = {"yrs": [50, 61, 44, 70, 66, 52, 47, 58, 63, 55], "s": list("ababababab")}
    assert analyzed(*labels, *uses, "--save", "p.rocviewer", x=LEVELS, **others)[0] == 0
    assert analyze("--include", "all", "--pdf", "a.pdf", "--json", "a.json", file="p.rocviewer", columns=())[0] == 0
    text = pdf_text()
    for wanted in ("≥ 4 U/mL", "CA19-9 (U/mL)", "Age at entry (years), median", "Subgroups by Site"):
        assert wanted in text
    record = saved_json()
    assert record["classifiers"][0]["column"] == "x"
    assert [term["term"] for term in record["panels"][0]["terms"]] == ["x", "yrs"]
    assert record["description"][0]["name"] == "yrs"


@pytest.mark.parametrize(
    ("score", "columns"),
    [
        ("x", {"x": [f"{level} mg/L" for level in LEVELS]}),
        ("x (mg/L)", {"x (mg/L)": LEVELS}),
        ("x", {"x": LEVELS, "unit": ["mg/L"] * 10}),
    ],
)
def test_a_unit_cannot_contradict_the_file(analyzed, score, columns):
    status, _, error = analyzed("--label", score, "CRP", "mg/dL", score=score, **columns)
    assert status != 0
    assert "in mg/L, so it cannot be printed in mg/dL" in error
    assert analyzed("--label", score, "CRP", "mg/l", score=score, **columns)[0] == 0


@pytest.mark.parametrize("words", [("x",), ("nope", "A"), ("x", "y"), ("x", "A", "B", "C")])
def test_a_bad_label_is_refused(analyzed, words):
    status, _, error = analyzed("--label", *words, x=LEVELS, y=LEVELS)
    assert status != 0
    assert error.startswith("error: ")


@pytest.mark.parametrize(
    ("below", "cut", "printed", "value"),
    [(0.41, 0.559566, "≥ 55%", 0.55), (0.5591, 0.559566, "≥ 55.95%", 0.5595), (41, 55.9566, "≥ 55", 55)],
)
def test_a_risk_is_counted_at_the_round_value_that_is_printed(analyzed, below, cut, printed, value):
    # Rounding up to 56 would miss the case at 55.96.
    risks = [below / 2, below, cut, cut * 1.5]
    status, summary, _ = analyzed("--risk", "x", truth=[0, 0, 1, 1], x=risks)
    assert status == 0
    assert printed in summary
    analyzed("--risk", "x", "--json", "a.json", truth=[0, 0, 1, 1], x=risks)
    assert saved_json()["classifiers"][0]["thresholds"][0]["value"] == value


def test_a_ratio_is_cut_at_three_digits_and_a_measurement_where_it_was_measured(analyzed):
    columns = {"a": [1, 2, 10, 20], "b": [1.1, 1.2, 1.66135, 3]}
    analyzed("--compute", "r=a/b", "--score", "b", "--json", "a.json", truth=[0, 0, 1, 1], score="r", **columns)
    values = {test["name"]: test["thresholds"][0]["value"] for test in saved_json()["classifiers"]}
    assert values == {"r": 6.01, "b": 1.66135}  # 10 / 1.66135 is 6.0192, which 6.02 would miss


@pytest.mark.parametrize(("detected", "words"), [(30, "met, on few cases"), (29, "met, narrowly")])
def test_a_perfect_rate_is_not_met_narrowly(analyzed, detected, words):
    calls = [1] * detected + [0] * (60 - detected)
    analyzed("--require", "sensitivity>=95%", "--pdf", "a.pdf", truth=[1] * 30 + [0] * 30, x=calls)
    assert words in pdf_text()
    assert ("narrowly" in pdf_text()) == (detected < 30)


def test_the_list_of_cases_has_no_true_condition_in_an_agreement_study(analyzed):
    analyzed("--agreement", "--cases", "c.csv", truth=[*TRUTH, ""], x=[*LEVELS, 3])
    assert "no comparator result" in str(csv_rows(Path("c.csv")))
