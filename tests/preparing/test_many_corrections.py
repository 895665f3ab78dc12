"""Corrections share one copy of their column."""

import tracemalloc

import pytest

from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.preparation import prepare
from rocviewer.support.errors import InputError
from tests.preparing.tables import table_of


def correction(case, value):
    return Correct(CaseName("id", f"S{case}"), "x", value, "Reread")


def cells(stage):
    return [stage.table.column("x").cell(row) for row in range(len(stage.table))]


def test_memory_does_not_grow_by_a_column_for_each_step():
    rows = 20_000
    table = table_of(["id", "x"], [(f"S{case}", case) for case in range(rows)])
    steps = [correction(case, "1") for case in range(300)]
    steps += [Exclude(CaseName("id", f"S{case}"), "Clotted") for case in range(600)]
    tracemalloc.start()
    stage, _ = prepare(table, steps)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert stage.count == rows - 600
    assert held < 20 * rows * 8


def test_a_later_correction_changes_neither_the_file_nor_an_earlier_result():
    table = table_of(["id", "x"], [("S0", 0), ("S1", 1), ("S2", 2)])
    first = [correction(0, "5"), correction(0, "<6")]
    earlier, record = prepare(table, first)
    with pytest.raises(InputError, match="S9"):
        prepare(table, [*first, correction(1, "7"), correction(9, "8")])
    later, _ = prepare(table, [*first, correction(1, "7"), correction(2, "")])
    assert [effect.old_value for effect in record.effects] == ["0", "5"]
    assert cells(earlier) == ["<6", "1", "2"]
    assert cells(later) == ["<6", "7", ""]
    assert cells(prepare(table, [])[0]) == ["0", "1", "2"]
