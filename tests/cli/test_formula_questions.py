"""A formula's texts and dates are read rightly, or asked about."""

import csv
import json
from datetime import date, timedelta
from pathlib import Path

import pytest
import xlsxwriter

from tests.cli.test_questions import TRUTH, X, auc, is_auc_of, refusal, results, save  # noqa: F401
from tests.support import csv_rows

# ruff: noqa: F811

SEX = ["F", "M"] * 30
IDS = [f"S{case}" for case in range(60)]
SCALED = 'if(Sex = "Female", x / 10, x / 20)'
DAYS = [date(2023, 1, 2) + timedelta(5 * case) for case in range(60)]
EARLY_DAYS = [date(2023, 1 + case % 12, 1 + case % 5) for case in range(60)]  # none after the 12th
DAY_FIRST = "%d/%m/%Y"
MONTH_FIRST = "%m/%d/%Y"
FROM_JULY = "--where", 'Drawn >= "2023-07-01"'


def written(days, form):
    return [day.strftime(form) for day in days]


def from_july(days):
    return sum(day >= date(2023, 7, 1) for day in days)


def codes(result):
    return [(answer["code"], answer["choice"]) for answer in result["answers"]]


@pytest.mark.parametrize(
    "flags",
    [
        ("--compute", f"r={SCALED}"),
        ("--compute", 'r="Female" != Sex'),
        ("--where", 'Sex in ("M", "Female")'),
        ("--validate-where", 'Sex = "M" or Sex = "Female"'),
        ("--panel", "P", SCALED),
    ],
)
def test_a_text_that_no_case_has_is_asked_about(refusal, results, flags):
    save(x=X, Sex=SEX)
    assert "“Female” matches none of the values of “Sex”: “F” and “M”. [unmatched-text]" in refusal(*flags)
    result = results(*flags, "--answer", "unmatched-text=keep", "--save", "p.rocv")
    assert codes(result) == [("unmatched-text", "keep")]
    assert codes(results("--where", "x > 0", file="p.rocv", columns=())) == [("unmatched-text", "keep")]


@pytest.mark.parametrize("flags", [("--where", 'Sex = "Female"'), ("--panel", "P", "x", 'Sex = "Female"')])
def test_a_text_that_makes_a_formula_useless_is_named(refusal, flags):
    save(x=X, Sex=SEX)
    assert "“Female” matches none of the values of “Sex”" in refusal(*flags)


def test_a_text_is_not_asked_about_in_other_files_or_after_a_filter(results):
    save(x=X, Sex=SEX)
    save("men.csv", x=X, Sex=["M"] * 60)
    formula = 'if(Sex = "F", x / 10, x / 20)'
    flags = "--compute", f"r={formula}", "--score", "r", "--panel", "P", formula
    assert codes(results(*flags, "--validate", "men.csv", "--apply", "men.csv")) == []
    assert codes(results(*flags, "--where", 'Sex = "M"', "--where", 'Sex != "F"')) == []


def test_appended_files_each_show_their_own_order(results):
    save(x=X, Drawn=written(DAYS, MONTH_FIRST))
    save("more.csv", x=X, Drawn=written(DAYS, DAY_FIRST))
    assert results("--append", "more.csv", *FROM_JULY)["preparation"]["cases"] == 2 * from_july(DAYS)


def test_an_appended_file_that_shows_no_order_is_asked_about(refusal, results):
    save(x=X, Drawn=written(DAYS, MONTH_FIRST))
    save("more.csv", x=X, Drawn=written(EARLY_DAYS, DAY_FIRST))
    flags = "--append", "more.csv", *FROM_JULY
    assert "of more.csv could have the day or the month first" in refusal(*flags)
    result = results(*flags, "--dates", "day-first")
    assert result["preparation"]["cases"] == from_july(DAYS) + from_july(EARLY_DAYS)


def test_two_joined_files_that_fill_one_column_each_show_their_own_order(results):
    save(x=X, id=IDS)
    for name, form, part in (("a.csv", DAY_FIRST, slice(45)), ("b.csv", MONTH_FIRST, slice(45, None))):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([("id", "Drawn"), *zip(IDS[part], written(DAYS[part], form), strict=True)])
    result = results("--id", "id", "--join", "a.csv", "--join", "b.csv", *FROM_JULY)
    assert result["preparation"]["cases"] == from_july(DAYS)


def test_an_order_that_would_keep_no_case_does_not_stop_the_other(results):
    save(x=X, Drawn=written(EARLY_DAYS, MONTH_FIRST))
    save("next.csv", x=X, Drawn=written(EARLY_DAYS[::-1], MONTH_FIRST))
    result = results(*FROM_JULY, "--validate", "next.csv", "--dates", "month-first")
    assert result["preparation"]["cases"] == from_july(EARLY_DAYS)


SINCE = 'days("2023-01-01", Drawn)'


@pytest.mark.parametrize(
    "flags",
    [
        ("--compute", f"d={SINCE}", "--score", "d"),
        ("--compute", f"d={SINCE}", "--panel", "P", "d"),
        ("--panel", "P", SINCE),
    ],
)
def test_a_later_file_is_not_read_in_the_order_of_the_first(refusal, results, flags):
    days = sorted(EARLY_DAYS)
    truth = [int(case > 35 or case % 7 == 0) for case in range(60)]
    save(truth=truth, x=[x + 9 * ill for x, ill in zip(X, truth, strict=True)], Drawn=written(days, DAY_FIRST))
    save("iso.csv", truth, x=X, Drawn=days)
    save("next.csv", truth, x=X, Drawn=written(days, MONTH_FIRST))
    results(*flags, "--dates", "day-first", "--save", "p.rocv")
    project = {"file": "p.rocv", "columns": ()}
    for flag in ("--validate", "--apply"):
        assert "[date-order]" in refusal(flag, "next.csv", **project)
    results_by_order = {}
    for name in ("iso.csv", "next.csv"):
        record = results("--validate", name, "--apply", name, "--dates", "month-first", "--calls", "c.csv", **project)
        results_by_order[name] = record["validation"]["classifiers"], csv_rows(Path("c.csv"))
    assert results_by_order["next.csv"] == results_by_order["iso.csv"]


@pytest.mark.parametrize(
    "cells",
    [
        written(DAYS, "%Y%m%d"),
        [(day - date(1899, 12, 30)).days + 0.5 for day in DAYS],
        [day if case % 3 == 0 else (day - date(1899, 12, 30)).days for case, day in enumerate(DAYS)],
    ],
)
def test_numbers_are_dates_beside_a_date(results, cells):
    save(x=X, Drawn=cells)
    assert results(*FROM_JULY)["preparation"]["cases"] == from_july(DAYS)


def test_ordinary_numbers_are_no_dates(refusal):
    save(x=X, Drawn=range(1960, 2020))
    assert "a number is needed" in refusal(*FROM_JULY)


def half_converted(path):
    """As a spreadsheet that expects the month first leaves dates that have the day first."""
    with xlsxwriter.Workbook(path, {"default_date_format": "mm/dd/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["truth", "x", "Drawn"])
        for row, (ill, x, day) in enumerate(zip(TRUTH, X, DAYS, strict=True), 1):
            cell = day.strftime(DAY_FIRST) if day.day > 12 else date(day.year, day.day, day.month)
            sheet.write_row(row, 0, [ill, x, cell])


def test_half_converted_dates_are_swapped_back_for_every_formula(refusal, results):
    half_converted("half.xlsx")
    assert "[mixed-dates]" in refusal(*FROM_JULY, file="half.xlsx")
    result = results(*FROM_JULY, "--answer", "mixed-dates=swap", "--save", "p.rocv", file="half.xlsx")
    assert result["preparation"]["cases"] == from_july(DAYS)
    assert codes(result) == [("mixed-dates", "swap")]
    later = results("--where", 'Drawn < "2023-10-01"', file="p.rocv", columns=())
    assert later["preparation"]["cases"] == sum(7 <= day.month < 10 for day in DAYS)


def test_half_converted_dates_can_be_kept(results):
    half_converted("half.xlsx")
    as_stored = [day if day.day > 12 else date(day.year, day.day, day.month) for day in DAYS]
    result = results(*FROM_JULY, "--answer", "mixed-dates=keep", file="half.xlsx")
    assert result["preparation"]["cases"] == from_july(as_stored)


def test_a_mix_of_forms_alone_raises_no_question(results):
    save(x=X, Drawn=[day if case % 2 else day.strftime(DAY_FIRST) for case, day in enumerate(DAYS)])
    assert results(*FROM_JULY)["preparation"]["cases"] == from_july(DAYS)


def test_an_unreadable_date_is_counted_and_not_quoted(results):
    save(x=X, Drawn=["ask Mrs Okafor", *DAYS[1:]])
    record = json.dumps(results(*FROM_JULY))
    assert "1 cell could not be read as a date, and counted as missing (row 2)" in record
    assert "Okafor" not in record
