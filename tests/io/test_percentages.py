"""Cells formatted as percentages meet texts such as 45% on one scale."""

import io
import math

import pytest
import xlsxwriter

from rocviewer.core.rules import Cut
from rocviewer.data.choice import GROUP_SCORE, ColumnChoice
from rocviewer.data.other_file.same_columns import dataset_like, on_scales_of
from rocviewer.data.other_file.unlabelled import read_unlabelled
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.preparation import prepared_dataset
from rocviewer.data.table import Reading, Source
from rocviewer.io.grid import to_table
from rocviewer.io.reader import read_table
from rocviewer.io.workbook import read_workbook
from tests.io.test_sheet_looks import ods, ods_row, table_of
from tests.support import source_of

CHOICE = ColumnChoice("y", scores=("x",))
BELOW_ONE = math.nextafter(1, 0)
BELOW_A_HUNDREDTH = math.nextafter(0.01, 0)


def workbook(*cells, number_format="0.0%"):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        style = book.add_format({"num_format": number_format})
        sheet.write_row(1, 1, ["y", "x", "other"])
        for row, cell in enumerate(cells, 2):
            sheet.write(row, 1, row % 2)
            sheet.write_row(row, 2, [cell, row / 100], style)
    return to_table(read_workbook(stream.getvalue(), Reading()), Source("cells.xlsx"), "", Reading())


def texts(*cells):
    return read_table(source_of("y;x\n" + "".join(f"{row % 2};{cell}\n" for row, cell in enumerate(cells)), "t.csv"))


def dataset(table, *steps, choice=CHOICE):
    return prepared_dataset(table, steps, choice)


@pytest.mark.parametrize("number_format", [9, 10, "0.0%", "0.0\\ %;[Red]-0.0\\ %"])
def test_texts_among_formatted_cells_are_fractions(number_format):
    scores = dataset(workbook(0.45, "<1%", 0.07, "7%", number_format=number_format)).scores["x"]
    assert scores.values.tolist() == [0.45, BELOW_A_HUNDREDTH, 0.07, 0.07]
    assert scores.scale.text(BELOW_A_HUNDREDTH) == "<0.01"
    assert scores.scale.parse("7 %") == 0.07


@pytest.mark.parametrize("number_format", ['0"%"', "0\\%", "General"])
def test_a_percent_sign_that_multiplies_nothing_leaves_the_numbers(number_format):
    scores = dataset(workbook(45, "<1%", 7, "7%", number_format=number_format)).scores["x"]
    assert scores.values.tolist() == [45, BELOW_ONE, 7, 7]


def test_opendocument_has_percentages_too():
    first, second = table_of(ods(ods_row(kind="percentage") * 3)).columns
    assert second.holds_fractions
    assert not first.holds_fractions


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (texts("12%", "30%"), workbook(0.07, "<1%", 0.12345), [7, BELOW_ONE, 12.345]),
        (texts("1,5%", "30%"), workbook(0.07, "<1%", 0.12345), [7, BELOW_ONE, 12.345]),
        (workbook(0.12, 0.3, 0.4), texts("7%", "<1%", "12,5%"), [0.07, BELOW_A_HUNDREDTH, 0.125]),
        (workbook(0.12, 0.3, 0.4), texts("7", "<1%", "12"), [0.07, BELOW_A_HUNDREDTH, 0.12]),
    ],
)
def test_another_file_takes_the_scale_of_the_first(first, second, expected):
    study = dataset(first)
    assert dataset(first, Append(second)).scores["x"].values.tolist() == [*study.scores["x"].values, *expected]
    assert dataset_like(study, second).scores["x"].values.tolist() == expected
    assert read_unlabelled(study, second).scores["x"].values.tolist() == expected
    assert on_scales_of(study, dataset(second)).scores["x"].values.tolist() == expected


def test_a_formula_meets_the_same_numbers_in_a_batch():
    study = dataset(texts("12%", "30%"), Compute("twice", "x * 2"), choice=ColumnChoice("y", scores=("twice",)))
    assert read_unlabelled(study, workbook(0.07, 0.2, 0.3)).scores["twice"].values.tolist() == [14, 40, 60]


def test_a_threshold_is_carried_between_the_scales():
    fractions = dataset(workbook(0.07, 0.2, 0.3)).scores["x"].scale
    percent = dataset(texts("12%", "30%")).scores["x"].scale
    assert percent.carried_from(fractions, Cut(">=", 0.07)) == Cut(">=", 7)


def test_a_rule_for_the_truth_can_be_typed_in_percent():
    choice = ColumnChoice("x", positive=(">=6.5%",), scores=("other",))
    assert dataset(workbook(0.064, 0.065, 0.07), choice=choice).truth.positive.tolist() == [False, True, True]


def test_a_column_for_each_group():
    scores = dataset(workbook(0.45, "<1%", 0.07), choice=ColumnChoice(groups=("x", "other"))).scores[GROUP_SCORE]
    assert scores.values.tolist() == [0.45, BELOW_A_HUNDREDTH, 0.07, 0.02, 0.03, 0.04]
