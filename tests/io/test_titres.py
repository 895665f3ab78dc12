import io
from dataclasses import replace

import pytest
import xlsxwriter

from rocviewer.data.columns.datasets import build_dataset
from rocviewer.io.alike import read_alike
from rocviewer.support.errors import InputError
from tests.io.test_columns import column
from tests.support import scores_of, source_of, study_of, table_text


def in_days(dilution):
    """What a spreadsheet stores when 1:dilution is typed: an hour and so many minutes."""
    return (60 + dilution) / 1440


@pytest.mark.parametrize(
    "cells",
    [
        ["01:20:00", "01:40:00", "0.097222222", "0.152777778"],
        ["1:20", "1:40", "0,097222222"],
        ["1:20", "1:40", "2:20", "3:40"],
        ["01:20", "01:40"],
        ["1:04", "1:08", "1:16", "1:32"],
        ["1:20:00 AM", "3:40:00 AM", "10:20:00 PM"],
        ["02:20:00", "43:40:00"],
        ["1899-12-31 01:20:00", "1900-01-01 19:40:00"],
        ["0.097222222", "0.152777778", "0.263888889"],
        ["0.0972", "0.1528", "0", "Neg"],
        ["<20", "0.111111111", "0.180555556"],
        ["20", "40", "01:40:00"],
    ],
)
def test_titres_saved_as_times_are_refused(cells):
    with pytest.raises(InputError, match=r"“x”.*spreadsheet turns 1:40 into a time"):
        column(cells)


@pytest.mark.parametrize("style", ["h:mm", "[h]:mm:ss", "General"])
@pytest.mark.parametrize("dilutions", [(20, 40), (20, 40, 80, 160), (80, 640, 2560)])
def test_titres_in_a_workbook_are_refused_however_they_show(dilutions, style):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        shown = book.add_format({"num_format": style})
        sheet.write_row(0, 0, ["truth", "x"])
        for row, dilution in enumerate(dilutions * 2, 1):
            sheet.write(row, 0, row % 2)
            sheet.write(row, 1, in_days(dilution), shown)
    with pytest.raises(InputError, match="turned into times"):
        study_of(content.getvalue())


@pytest.mark.parametrize(
    "values", [[0.0625, 0.25, 1], [0.0625, 0.125, 0.25, 0.5], [0.0972, 0.1528, 0.31], [0, 0.0972, 1], [20, 40, 80]]
)
def test_ordinary_fractions_are_not_taken_for_titres(values):
    assert scores_of(column(values)) == values


def test_one_stray_time_is_only_unreadable():
    assert scores_of(column(["1.5", "2", "12:31"])) == [1.5, 2, None]


TITRES = table_text(["<1:40", "1:40", "1:80", "<1:40", ">1:640"], x=range(5))


@pytest.mark.parametrize("rule", [">=1:40", "≥ 1 : 40", ">=40"])
def test_a_rule_on_titres_stays_a_titre(rule):
    dataset = study_of(TITRES, positive=(rule,)).dataset
    assert dataset.truth.positive.tolist() == [False, True, True, False, True]
    assert dataset.truth.positive_name == "truth ≥ 1:40"
    assert dataset.truth.negative_labels == ("<1:40",)
    swapped = dataset.with_labels_swapped()
    again = build_dataset(swapped.table, swapped.choice)
    assert again.truth.positive.tolist() == [True, False, False, True, False]
    assert again.truth.positive_name == "truth < 1:40"
    second = read_alike(swapped, source_of(table_text(["1:10", "1:20", "1:320", "<1:40"], x=range(4))))
    assert second.truth.positive.tolist() == [True, True, False, True]


def test_titres_can_still_be_labels():
    dataset = study_of(TITRES, positive=("<1:40",), negative=("1:40", "1:80")).dataset
    assert dataset.truth.known.tolist() == [True, True, True, True, False]
    one_each = build_dataset(dataset.table, replace(dataset.choice, negative=("1:80",)))
    assert one_each.truth.known.tolist() == [True, False, True, True, False]
