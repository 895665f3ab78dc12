"""What the report says of the cases and methods, and what it leaves unsaid."""

import re

import pytest

from rocviewer.document.figures.precision import precision_base
from rocviewer.document.figures.shapes import Line
from tests.support import csv_rows, pdf_pages, study_from, table_text, view_of

TRUTH = [0, 1] * 9
SCORES = [1, 9, 2, 8, 7, 3, 4, 6, 5, 12, 10, 11, 2, 1, 3, 14, 8, 9]


@pytest.fixture
def report(analyze, tmp_path):
    def report(*flags, **columns):
        (tmp_path / "t.csv").write_text(table_text(TRUTH, **{"x": SCORES} | columns))
        assert analyze(*flags, "--pdf", "a.pdf", file="t.csv")[0] == 0
        return pdf_pages((tmp_path / "a.pdf").read_bytes())

    return report


def test_page_one_counts_the_cases_that_a_test_left_out(report):
    page = report("--score", "y", y=["", "", "", *SCORES[3:]])[0]
    assert "left out for want of a result: 3 of y" in page
    assert "0 left out" not in page


@pytest.mark.parametrize(("sites", "is_adjusted"), [("NNSSWW" * 3, True), ("NNSS" * 4 + "NN", False)])
def test_methods_say_whether_subgroups_were_adjusted(report, sites, is_adjusted):
    text = " ".join(report("--group", "site", "--include", "subgroup-details", site=sites))
    assert ("Holm's method" in text) == is_adjusted
    assert ("Adjusted p" in text) == is_adjusted
    assert "unadjusted" not in text


@pytest.mark.parametrize(("other", "chances"), [([4, 3, 2, 1], [0.5]), (["", 3, 2, 1], [0.5, 2 / 3])])
def test_tests_with_different_cases_each_have_a_line_for_guessing(other, chances):
    shapes = precision_base(view_of(study_from([0, 0, 1, 1], x=[1, 2, 3, 4], y=other))).shapes
    assert [shape.y[0] for shape in shapes if isinstance(shape, Line) and shape.dash == (5, 4)] == chances


def test_agreement_rewrites_none_of_the_users_words(report):
    groups = ["Dose missed"] * 6 + ["Sensitivity found"] * 6 + ["False alarms: cleared"] * 6
    text = " ".join(
        report("--agreement", "--group", "g", "--pdf-cases", "--names", "True condition", "Accuracy", g=groups)
    )
    assert all(name in text for name in (*groups, "9 True condition, 9 Accuracy"))
    assert not re.search("wrongly|Missed|Dose disagree", text)


def test_listed_cases_show_row_id_truth_and_result_and_only_what_is_asked_for(report, tmp_path):
    columns = {"Name": [f"Person{n}" for n in range(18)], "Ward": ["W7"] * 18, "Tube": [f"T{n}" for n in range(18)]}
    flags = "--threshold", "x>=2", "--id", "Tube", "--cases", "c.csv"
    text = " ".join(report(*flags, "--pdf-cases", **columns))
    assert "Missed: 1 Row Tube True condition x 15 T13 truth = 1 1" in text
    assert not re.search("Person|W7", text)
    text = " ".join(report(*flags, "--pdf-column", "ward", **columns))
    assert "15 T13 truth = 1 1 W7" in text
    assert "Person" not in text
    rows = csv_rows(tmp_path / "c.csv")
    assert list(rows[0])[-3:] == ["reason", "id", "call"]
    assert [row["id"] for row in rows] == columns["Tube"]


def test_two_thresholds_are_no_grey_zone_unless_the_user_made_one(report):
    assert "grey zone" not in " ".join(report("--threshold", "x>=3", "--threshold", "x>=9")).lower()
