"""Another file is read by the first one's columns, and its grades go by name."""

import json

import pandas as pd
import pyreadstat
import pytest

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Source
from rocviewer.io.alike import read_alike
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.edits.threshold_edits import type_threshold
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address
from rocviewer.workflows.opening import open_study
from tests.support import count, pdf_pages, table_text

ORDER = ["none", "mild", "moderate", "severe"]
TRUTH = [0, 0, 0, 1, 1, 1]


def labelled(path, grades, codes):
    frame = pd.DataFrame({"truth": TRUTH, "x": [float(codes[grade]) for grade in grades]})
    pyreadstat.write_sav(frame, path, variable_value_labels={"x": {code: grade for grade, code in codes.items()}})
    return path


@pytest.fixture
def first(tmp_path):
    return labelled(tmp_path / "a.sav", [*ORDER, "moderate", "mild"], dict(zip(ORDER, (1, 2, 3, 4), strict=True)))


SECOND = ["none", "mild", "severe", "severe", "severe", "mild"]  # It lacks the threshold's grade.
EXPECTED = count(TRUTH, [ORDER.index(grade) for grade in SECOND], ">=", ORDER.index("moderate"))
CODINGS = [(0, 1, 2), (1, 2, 4), (30, 20, 10), (3, 9, 1), None]


def second(tmp_path, coding):
    if coding is None:
        (tmp_path / "b.csv").write_text(table_text(TRUTH, x=[grade.upper() for grade in SECOND]))
        return tmp_path / "b.csv"
    return labelled(tmp_path / "b.sav", SECOND, dict(zip(("none", "mild", "severe"), coding, strict=True)))


@pytest.mark.parametrize("coding", CODINGS)
def test_validation_takes_the_first_files_order(analyze, tmp_path, first, coding):
    flags = "--threshold", "x>=moderate", "--validate", second(tmp_path, coding).name, "--json", "-"
    (threshold,) = json.loads(analyze(*flags, file=first.name)[1])["validation"]["classifiers"][0]["thresholds"]
    assert threshold.items() >= (EXPECTED | {"text": "≥ moderate"}).items()


@pytest.mark.parametrize("coding", CODINGS)
def test_the_next_batch_keeps_a_fixed_grade(tmp_path, first, coding):
    study = open_study(Source(first.name, first), ColumnChoice("truth", scores=("x",)))
    study = type_threshold(study, Address(), ">=", "moderate")
    path = second(tmp_path, coding)
    threshold = analyse(replace_data(study, read_alike(study.dataset, Source(path.name, path)), True)[0]).at(Address())
    assert threshold.text == "≥ moderate"
    assert vars(threshold.counts) == EXPECTED


def test_a_grade_that_the_first_file_lacks_is_asked_about(analyze, tmp_path, first):
    (tmp_path / "b.csv").write_text(table_text(TRUTH, x=["none"] * 5 + ["extreme"]))
    status, _, stderr = analyze("--validate", "b.csv", file=first.name)
    assert status == 2
    assert all(word in stderr for word in ("b.csv", "“extreme”", "--levels"))


def test_yes_and_no_may_be_spelled_otherwise(analyze, tmp_path):
    (tmp_path / "a.csv").write_text(table_text(TRUTH, x=["neg", "neg", "pos", "pos", "pos", "pos"]))
    labelled(tmp_path / "b.sav", ["Negative"] * 4 + ["Positive"] * 2, {"Positive": 1, "Negative": 2})
    validation = json.loads(analyze("--validate", "b.sav", "--json", "-", file="a.csv")[1])["validation"]
    assert validation["classifiers"][0]["thresholds"][0].items() >= {"tp": 2, "fp": 0, "tn": 3, "fn": 1}.items()


@pytest.mark.parametrize("lacking", [[""] * 6, [1, 2, 3, "", "", ""]])
def test_a_test_without_results_keeps_its_place_and_the_others_are_validated(analyze, tmp_path, lacking):
    (tmp_path / "b.csv").write_text(table_text(TRUTH, x=lacking, y=[-1, -2, -3, -4, -1, -5]))
    flags = "--score", "y", "--lower", "y", "--threshold", "y<=-3", "--validate", "b.csv", "--save", "a.rocv"
    _, printed, stderr = analyze(
        *flags, "--json", "-", "--pdf", "a.pdf", "--xlsx", "a.xlsx", "--figure", "validation=a.png"
    )
    x, y = json.loads(printed)["validation"]["classifiers"]
    assert x["name"] == "x"
    assert x["auc"] is None
    assert x["thresholds"] == []
    assert x.keys() == y.keys()
    assert y["thresholds"][0].items() >= {"tp": 2, "fp": 1}.items()
    assert "[not-validated]" in stderr
    assert "x could not be validated" in pdf_pages((tmp_path / "a.pdf").read_bytes())[0]
    assert analyze("--json", "-", file="a.rocv", columns=())[1] == printed


def test_the_second_file_needs_no_ids(analyze, tmp_path):
    (tmp_path / "a.csv").write_text(table_text(TRUTH, x=range(6), Sample="abcdef"))
    assert analyze("--id", "Sample", "--validate", "data.csv", file="a.csv")[0] == 0
