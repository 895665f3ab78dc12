"""Refuses results in another unit than the study's, wherever the unit is written."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from rocviewer.core.arrays import Mask
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.spread import UNIT_NAMES, Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError, listed, quoted

# Of a `unit_key`. A column called Unit may also hold wards, and a heading's brackets may hold anything.
_UNIT = re.compile(
    r".*/[0-9.]*[kdcmun]?(?:l|g|mol|m[23²³]?|min|hr?|s|d|day|hpf)(?:\W.*)?"
    r"|%|[kcmunpf]?(?:g|mol|m|l|s|i?u)|mmhg|kpa|ppm|°[cf]|years|months|weeks|days|hours|lbs?"
)
_HEADING = re.compile(r"(?P<name>.+?)\s*(?:[(\[](?P<bracketed>[^()\[\]]+)[)\]]|[ ,_](?P<bare>[^ ,_]+/[^ ,_]+))")
_MOST_UNITS = 200
_ADVICE = "Convert the results to the first file's unit."


def columns_behind(names: Iterable[str], steps: Sequence[Step]) -> list[str]:
    """These columns, and all those that they were computed from."""
    columns = {folded(name): name for name in names}
    for step in reversed(steps):
        if isinstance(step, Compute) and step.is_on and folded(step.name) in columns:
            columns |= {folded(name): name for name in step.operands}
        elif isinstance(step, Spread) and step.is_on:
            columns[folded(step.values)] = step.values
    return list(columns.values())


def check_headings(first: Table, table: Table, names: Iterable[str]) -> None:
    """Refuses a heading that names another unit than the first file's.

    `CRP (mg/dL)` in the place of `CRP (mg/L)` is no mere slip in the name, to be mended by renaming it.
    """
    for name in names:
        subject, unit = _split_heading(name)
        if not unit or not first.has(name) or table.has(name):
            continue
        for column in table.columns:
            other_subject, other_unit = _split_heading(column.name)
            if other_unit and folded(other_subject) == folded(subject) and unit_key(other_unit) != unit_key(unit):
                raise _refusal(subject, [other_unit], [unit]).within(table.source.name)


def check_units(
    study: Dataset,
    names: Iterable[str],
    table: Table,
    rows: Mask,
    unmerged: Table | None = None,
    cut: Sequence[str] = (),
) -> None:
    """Refuses another unit than the study's in these rows of a prepared table, in the columns behind the named ones.

    `unmerged` is that table as read.

    `cut` are columns whose numbers are cut into groups: an age of 60 months must not be cut at 50 years.
    """
    behind = columns_behind([*names, *cut], study.steps)
    check_headings(study.table, table, behind)
    _compare(behind, cut, study.table, study.rows_with_truth(), table, rows, study.choice.treats, unmerged)


def stated_units(dataset: Dataset, name: str) -> list[str]:
    """Whatever the file says of this column's unit: in its cells, a row or a column of units, or its heading."""
    if (scores := dataset.scores.get(name)) and scores.scale.unit:
        return [scores.scale.unit]
    if not dataset.table.has(name):
        return []
    unit_columns = _names_of_unit_column(name, is_cut=name not in dataset.scores)
    return list(_units(dataset.table, name, dataset.rows_with_truth(), dataset.choice.treats, unit_columns).values())


def check_added_units(dataset: Dataset, names: Iterable[str], cut: Sequence[str] = ()) -> None:
    """Refuses another unit than the first file's among the cases that were added from other files."""
    table = dataset.table
    if table.row_files is None:
        return
    behind = columns_behind([*names, *cut], dataset.steps)
    for step in dataset.steps:
        if isinstance(step, Append) and step.is_on:
            check_headings(dataset.first_table, step.table, behind)
    rows = dataset.rows_with_truth()
    is_first = table.row_files == 0
    _compare(behind, cut, table, rows & is_first, table, rows & ~is_first, dataset.choice.treats)


def _compare(
    names: Iterable[str],
    cut: Sequence[str],
    first: Table,
    first_rows: Mask,
    table: Table,
    rows: Mask,
    treats: tuple[Treat, ...],
    unmerged: Table | None = None,
) -> None:
    for name in names:
        if not (first.has(name) and table.has(name)):
            continue
        is_cut = folded(name) in map(folded, cut)
        unit_columns = _names_of_unit_column(name, is_cut)
        known = _units(first, name, first_rows, treats, unit_columns)
        # Nothing else would show that an age is in months, so plain numbers are not taken to be in any unit.
        if not (known or is_cut):
            continue
        stated = _units(table, name, rows, treats, unit_columns, unmerged)
        if others := [unit for key, unit in stated.items() if key not in known]:
            files = table.files[1:] if table is first else [table.source.name]
            raise _refusal(name, others, list(known.values()) or ["plain numbers"]).within(listed(files, 3))


def _refusal(name: str, stated: Sequence[str], known: Sequence[str]) -> InputError:
    return InputError(
        f"{quoted(name)} is in {listed(stated, 3)} here, but in {listed(known, 3)} in the first file.", _ADVICE
    )


def _units(
    table: Table,
    name: str,
    rows: Mask,
    treats: tuple[Treat, ...],
    unit_columns: Iterable[str],
    unmerged: Table | None = None,
) -> dict[str, str]:
    """A column's units by their keys: from the cells or a row of units, or else a column of units, or the heading."""
    column = table.column(name)
    unit = column.unit
    if column.texts is not None:
        with suppress(InputError):  # Whatever uses the column says why it cannot be read.
            numbers = column_numbers(table, column, rows, treats)
            if numbers is None:
                return {}
            unit = numbers.unit
    if unit:
        return {unit_key(unit): unit}
    for units_name in unit_columns:
        if table.has(units_name) and (
            units := _listed_units(table.column(units_name), rows & column.filled(len(rows)))
        ):
            return units
        # Replicates in different units leave no column of units behind.
        if unmerged and unmerged.has(units_name) and units_name in map(folded, table.differing):
            return _listed_units(unmerged.column(units_name), unmerged.case_rows())
    unit = _split_heading(name)[1]
    return {unit_key(unit): unit} if unit else {}


def _names_of_unit_column(name: str, is_cut: bool) -> list[str]:
    # A column that is just called Unit is about the results, and not about the age beside them.
    named = [f"{folded(name)}{gap}{word}" for gap in (" ", "_", ".", "") for word in UNIT_NAMES]
    return named if is_cut else [*named, *UNIT_NAMES]


def _listed_units(column: Column, rows: Mask) -> dict[str, str]:
    from rocviewer.data.columns.labels import read_labels

    column_labels = read_labels(column, rows, _MOST_UNITS)
    units = {unit_key(label.text): label.text for label in (column_labels.labels if column_labels else ())}
    return units if any(map(_UNIT.fullmatch, units)) else {}


def _split_heading(heading: str) -> tuple[str, str]:
    """What it measures, and its unit if it names one."""
    match = _HEADING.fullmatch(heading)
    if match:
        unit = match["bracketed"] or match["bare"]
        if unit and _UNIT.fullmatch(unit_key(unit)):
            return match["name"].rstrip(","), unit
    return heading, ""
