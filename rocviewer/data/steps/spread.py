"""Turns one row for each result into one row for each ID, with a column for each test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Ints
from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import Treat
from rocviewer.data.notice import Notice
from rocviewer.data.steps.cells import one_value_each, value_codes
from rocviewer.data.steps.ids import Groups, groups_by
from rocviewer.data.steps.merging import METHOD_NAMES, Merged, Method, merged
from rocviewer.data.steps.replicates import merging_effect
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.formatting import counted
from rocviewer.support.remedies import Remedy

MAX_TESTS = 2000
_MOST_CELLS = 100_000_000
_NO_TEST = words.MISSING - {"na"}  # Among tests, that is sodium.
UNIT_NAMES = (
    *(f"{lead}{word}" for lead in ("", "result ", "result_", "result", "test ") for word in ("unit", "units", "uom")),
    *("unit of measure", "units of measure", "valueuom"),
    *("einheit", "unité", "unités", "unidad", "unidades", "unità", "eenheid", "enhet"),
)
# These belong to one result even in a file where they happen not to differ, so every file gives the same columns.
_ABOUT_A_RESULT = re.compile(r"\b(?:lots?|flags?)\b")


@dataclass(frozen=True)
class Spread(Step):
    """Turns a row for each result into a row for each ID, with a column for each test."""

    id: str
    names: str  # the column that says which test a row is of
    values: str
    replicates: Method | None = None  # without it, a second result of one test for one ID is refused

    rank = 1

    @property
    @override
    def text(self) -> str:
        repeats = f", with the {METHOD_NAMES[self.replicates]} of repeats" if self.replicates else ""
        return f"Made a row for each {self.id}, with its {self.values} for each {self.names}{repeats}"

    @property
    @override
    def calculates(self) -> bool:
        return self.replicates is not None

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        table = stage.table
        ids, names, values = map(table.column, (self.id, self.names, self.values))
        if len({ids, names, values}) < 3:
            raise InputError(
                "The IDs, the tests' names and the results need a column each.", "Choose three different ones."
            )
        others = [column for column in table.columns if column not in (ids, names, values)]
        units = next((column for column in others if folded(column.name) in UNIT_NAMES), None)
        groups = groups_by(ids, len(table))
        differing = dict(table.differing)
        tests, unnamed = _rows_by_test(table, names, len(groups))
        kept = [Merged(ids.picked(groups.first))]
        details = {}
        for column in others:
            codes = value_codes(column, len(table))
            if column is units:
                details[column] = codes
                continue
            rows, odd_row = one_value_each(codes, groups)
            if odd_row is None:
                kept.append(Merged(column.picked(rows)))
            else:
                differing[column.name] = ids.cell(odd_row)
            if odd_row is not None or _ABOUT_A_RESULT.search(words.name_words(column.name)):
                details[column] = codes
        taken = {folded(result.column.name) for result in kept}
        for name, rows in tests.items():
            heading = f"{name} ({values.name})" if folded(name) in taken else name
            column = replace(values.picked(rows), name=heading, unit=_unit(name, units, rows) or values.unit)
            kept.append(self._one_each(table, column, rows, groups, treats))
            differing.pop(heading, None)
        effect = merging_effect(len(table), len(groups), kept)
        effect = replace(effect, cautions=(*effect.cautions, *_about_unnamed(table, names, unnamed)))
        columns = {folded(result.column.name): result.column for result in kept}
        width = len(tests) * (1 + len(details))
        if width <= MAX_TESTS and width * len(groups) <= _MOST_CELLS:
            for (name, rows), (column, codes) in product(tests.items(), details.items()):
                heading = f"{name} {column.name}"
                if folded(heading) in columns:
                    continue
                # Replicates of one test may differ too.
                places, odd = one_value_each(codes[rows], Groups(groups.codes[rows], groups.first))
                if odd is None:
                    detail = column.picked(np.where(places < 0, -1, rows[places]))
                    columns[folded(heading)] = replace(detail, name=heading, detail_of=column.name)
                else:
                    differing[heading] = ids.cell(rows[odd])
        return Stage(table.merged_into(groups.first, tuple(columns.values()), differing)), effect

    def _one_each(self, table: Table, column: Column, rows: Ints, groups: Groups, treats: tuple[Treat, ...]) -> Merged:
        """One result for each ID, where `column` holds one test's results, which came from these rows."""
        owners = groups.codes[rows]
        places = np.full(len(groups), -1)
        places[owners] = np.arange(len(rows))
        repeats = np.flatnonzero(places[owners] != np.arange(len(rows)))
        if self.replicates and (result := merged(table, column, owners, len(groups), self.replicates, treats)):
            return result
        if not len(repeats):
            return Merged(column.picked(places))
        if self.replicates:  # Words have no mean, but repeats that all say the same need none.
            agreed, odd = one_value_each(value_codes(column, len(rows)), Groups(owners, groups.first))
            if odd is None:
                return Merged(column.picked(agreed))
            problem = (
                f"The ID {quoted(table.column(self.id).cell(rows[odd]))} has different words for {quoted(column.name)}"
            )
            raise InputError(f"{problem}, and words have no {self.replicates}.", "Take the first or the last instead.")
        twice = rows[owners == owners[repeats[0]]]
        raise InputError(
            f"The ID {quoted(table.column(self.id).cell(twice[0]))} has {len(twice):,} results for "
            f"{quoted(column.name)} ({table.rows_text(twice)}).",
            "Say how repeated results become one.",
            Remedy.COMBINE_REPLICATES,
        )


def _rows_by_test(table: Table, names: Column, ids: int) -> tuple[dict[str, Ints], Ints]:
    """Each test's rows, and the rows that name no test."""
    from rocviewer.data.columns.labels import read_labels

    column_labels = read_labels(names, np.ones(len(table), np.bool_), MAX_TESTS, _NO_TEST)
    if column_labels is None or not column_labels.labels:
        problem = f"has more than {MAX_TESTS:,} different values" if column_labels is None else "is empty"
        raise InputError(f"{quoted(names.name)} {problem}.", "Choose the column that says which test each row is of.")
    tests = len(column_labels.labels)
    if tests * ids > _MOST_CELLS:
        problem = f"{ids:,} IDs by {tests:,} tests would be over {_MOST_CELLS:,} cells, which is the limit."
        raise InputError(problem, "Export only the tests that you need.")
    order = np.argsort(column_labels.codes.astype(np.int16), kind="stable")
    unnamed, *parts = np.split(order, np.cumsum(np.bincount(column_labels.codes + 1))[:-1])
    return {label.text: rows for label, rows in zip(column_labels.labels, parts, strict=True)}, unnamed


def _unit(test: str, units: Column | None, rows: Ints) -> str:
    from rocviewer.data.columns.labels import read_labels

    if units is None:
        return ""
    column_labels = read_labels(units.picked(rows), np.ones(len(rows), np.bool_), MAX_TESTS)
    labels = [label for label in (column_labels.labels if column_labels else ()) if label.key != "-"]
    distinct = list(
        {unit_key(label.text): label.text for label in sorted(labels, key=lambda label: label.rows)}.values()
    )
    if column_labels is None or len(distinct) > 1:
        advice = "Convert its results to one unit first, or give the two different names."
        raise InputError(f"{quoted(test)} is given in several units: {quoted_list(distinct)}.", advice)
    return distinct[0] if distinct else ""


def _about_unnamed(table: Table, names: Column, rows: Ints) -> Iterator[Notice]:
    if len(rows):
        message = f"{counted(len(rows), 'row')} had nothing under {quoted(names.name)}, and gave no result"
        yield Notice("excluded", f"{message} ({table.rows_text(rows)}).")
