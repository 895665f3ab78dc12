"""Cells that reading or preparing could turn into something else without a word."""

import json
from datetime import date

import pytest

from rocviewer.support.errors import InputError
from rocviewer.workflows.counts import study_from_counts
from tests.preparing.tables import text_of
from tests.support import csv_rows, pairwise_auc, pdf_pages, table_text

TRUTH = [0, 1, 0, 1, 0, 1]


@pytest.fixture
def run(analyze, tmp_path):
    def run(text, *words, test="x"):
        (tmp_path / "own.csv").write_text(text, encoding="utf-8")
        columns = ("--truth", "truth")
        if test:
            columns += ("--score", test)
        status, out, err = analyze(*words, "--json", "-", file="own.csv", columns=columns)
        return json.loads(out) if status == 0 else err

    return run


def sizes(result):
    return [result["classifiers"][0][key] for key in ("positives", "negatives")]


def messages(result):
    return " ".join(notice["message"] for notice in result["notices"])


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("ID", ["1.1", "1.10", "1.2", "1.20", "2.30", "2.4"]),
        ("Tube", ["1.1", "1.10", "1.2", "1.20", "2.30", "2.4"]),
        ("Sample", ["1.10", "1.20", "1.30", "1.40", "2.1", "2.2"]),
        ("Well", ["1E2", "10E1", "2E3", "2E4", "3E1", "3E2"]),
        ("ID", [*map(str, range(1, 601)), *(f"12345678901234567{last}" for last in range(6))]),
    ],
)
def test_ids_that_look_like_numbers_keep_their_spelling(run, tmp_path, name, ids):
    text = table_text([place % 2 for place in range(len(ids))], x=range(len(ids)), **{name: ids})
    assert sum(sizes(run(text, "--id", name, "--replicates", "mean", "--cases", "cases.csv"))) == len(ids)
    assert set(ids) <= {cell for row in csv_rows(tmp_path / "cases.csv") for cell in row.values()}


def test_whole_ids_with_a_decimal_zero_still_match_those_without(run, tmp_path):
    (tmp_path / "more.csv").write_text(text_of(["ID", "x"], [(number, number) for number in range(1, 7)]))
    text = table_text(TRUTH, ID=[f"{number}.0" for number in range(1, 7)])
    assert sizes(run(text, "--id", "ID", "--join", "more.csv")) == [3, 3]


def test_a_weak_positive_in_the_first_row_is_no_unit(run):
    text = table_text(["neg", "pos"] * 3, x=["(+)", "++", "-", "(+)", "-", "+"])
    assert sizes(run(text, "--levels", "x=-,(+),+,++")) == [3, 3]


@pytest.mark.parametrize("method", ["mean", "median", "min", "max", "first", "last"])
def test_replicates_without_a_number_stay_equivocal_or_invalid(run, method):
    pairs = [(1, 2), (5, 6), (2, "Invalid"), ("equivocal", "equivocal"), ("", "Invalid"), ("Invalid", "equivocal")]
    rows = [(f"P{place}", TRUTH[place], cell) for place, pair in enumerate(pairs) for cell in pair]
    words = "--id", "ID", "--replicates", method, "--equivocal", "equivocal", "--invalid", "invalid"
    result = run(text_of(["ID", "truth", "x"], rows), *words, "--threshold", "x>=4", "--require", "sensitivity>=90%")
    assert [result["classifiers"][0]["equivocal"][key] for key in ("positives", "negatives", "invalid")] == [2, 0, 1]
    assert sizes(result) == [3, 2]
    assert result["acceptance"]["checks"][0]["observed"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(("method", "equivocal"), [("first", 1), ("last", 0), ("mean", 0)])
def test_an_equivocal_result_that_was_repeated(run, method, equivocal):
    rows = [("A", 1, "equivocal"), ("A", 1, 6), ("B", 1, 5), ("C", 0, 1), ("D", 0, 2)]
    result = run(text_of(["ID", "truth", "x"], rows), "--id", "ID", "--replicates", method, "--equivocal", "equivocal")
    assert sizes(result) == [2, 2]
    assert (result["classifiers"][0]["equivocal"] or {"positives": 0})["positives"] == equivocal
    assert ("ignores 1 equivocal result" in messages(result)) == (method == "mean")


def test_a_units_row_and_other_units_in_an_appended_file_are_refused(run, tmp_path):
    (tmp_path / "more.csv").write_text(table_text(TRUTH, x=[f"{number}00 pg/mL" for number in range(1, 7)]))
    text = table_text(["", *TRUTH], x=["ng/mL", *range(1, 7)])
    assert "mixes the units “ng/mL” and “pg/mL”" in run(text, "--append", "more.csv")


def test_cases_that_are_set_aside_in_another_unit_are_refused(run):
    results = [f"{number} {unit}" for unit in ("ng/mL", "pg/mL") for number in range(6)]
    text = table_text(TRUTH * 2, x=results, site=["A"] * 6 + ["B"] * 6)
    assert "is in pg/mL among the cases that are set aside" in run(text, "--validate-where", 'site = "B"')


def test_a_power_of_ten_beside_plain_numbers_is_refused(run):
    powers = [f"{number}.5×10⁵" for number in range(1, 5)]
    assert "some results with “×10⁵” and some without" in run(table_text(TRUTH, x=[2700, 900, *powers]))
    assert sizes(run(table_text(TRUTH, x=[0, 0, *powers]))) == [3, 3]


def test_a_year_of_two_digits_is_not_far_in_the_future(run):
    years = [date.today().year - age for age in (30, 90, 2, 85, 60, 55)]
    text = table_text(TRUTH, born=[f"15.03.{year % 100:02}" for year in years])
    result = run(text, "--compute", 'x=days(born, "2020-01-01")')
    assert result["classifiers"][0]["auc"]["value"] == pytest.approx(8 / 9)
    assert f"read as {min(years)} to {max(years)}" in messages(result)


def test_a_code_for_missing_is_not_looked_for_in_a_terms_computed_values(run):
    text = table_text(TRUTH * 2, a=[1, 1, 2, 3, 1, 4, 3, 2, 0, 5, 4, 2], b=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])
    assert sizes(run(text, "--treat", "0=missing", "--panel", "P", "ln(a)", "b", test="")) == [6, 5]


def test_sodium_is_a_test(run):
    sodium = [141, 139, 138, 145, 140, 150]
    rows = [(f"P{n}", TRUTH[n], *measured) for n in range(6) for measured in (("Na", sodium[n]), ("K", 4 + n / 10))]
    result = run(text_of(["ID", "truth", "Test", "Result"], rows), "--id", "ID", "--long", "Test", "Result", test="Na")
    assert result["classifiers"][0]["auc"]["value"] == pytest.approx(float(pairwise_auc(TRUTH, sodium)))
    assert sizes(run(table_text(TRUTH, Na=sodium), test="Na")) == [3, 3]


def test_a_huge_odds_ratio_can_be_printed(run, tmp_path):
    small = [number / 250 for number in (1, 3, 2, 5, 4, 4, 1, 2, 3, 6, 2, 5)]
    run(table_text(TRUTH * 2, a=small, b=range(12)), "--panel", "P", "a", "b", "--pdf", "r.pdf", test="")
    assert "e+127" in " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))


def test_a_typed_grade_cannot_have_a_name_that_means_missing():
    with pytest.raises(InputError, match="stands for a missing result"):
        study_from_counts("X", [("?", 1, 20), ("a", 11, 13), ("b", 21, 6)])


def test_calls_without_a_batch_write_nothing(analyze, tmp_path):
    status, out, err = analyze("--calls", "-", "--json", "answer.json")
    assert status == 2
    assert out == ""
    assert "no batch" in err
    assert not (tmp_path / "answer.json").exists()
