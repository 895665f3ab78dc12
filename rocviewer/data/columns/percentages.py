"""Brings one file's percentages onto another's scale: fractions in formatted cells, or texts such as `45%`."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.core.rules import Cut
from rocviewer.data.cells import numbers
from rocviewer.data.cells.percent import percent_texts, scaled, scaled_number
from rocviewer.data.dataset import Scores
from rocviewer.data.formulas.bounds import rescaled
from rocviewer.data.scale import Scale, limit_rank
from rocviewer.data.table import Column, Table
from rocviewer.support import formatting
from rocviewer.support.batches import batches, joined


def table_in_percent_of(first: Table, second: Table) -> Table:
    """The second table with its percentages held as the first's, so that formulas and panels meet the same numbers."""
    columns = tuple(
        in_percent_of(first.column(column.name), column, second.found.decimal) if first.has(column.name) else column
        for column in second.columns
    )
    return second if columns == second.columns else replace(second, columns=columns)


def in_percent_of(first: Column, second: Column, file_mark: str | None = None) -> Column:
    """The second column with its percentages held as the first's. `file_mark` is the decimal mark it is read with."""
    if (first.percent_cells is None) == (second.percent_cells is None):
        return second
    if second.percent_cells is None:
        return _as_fractions(first, second)
    if first.unit != "%" and not _has_sign(first).any():
        return second
    assert second.percent_cells is not None
    if second.numbers is None:
        return replace(second, percent_cells=None)
    rows = second.percent_cells & ~np.isnan(second.numbers)
    values = second.numbers.copy()
    values[rows] = scaled(values[rows], 100)
    second = replace(second, ranges=rescaled(second.ranges, 100))
    if first.unit == "%":
        return replace(second, numbers=values, percent_cells=None, decimals=None, unit="%")
    texts = joined([len(rows) if second.texts is None else second.texts])
    mark = numbers.settled_by([second]) or numbers.settled_by([first]) or file_mark or "."
    texts[rows] = percent_texts(values[rows], mark)
    values[rows] = np.nan
    return replace(second, numbers=values, texts=texts, percent_cells=None)


def _has_sign(column: Column) -> Mask:
    if column.texts is None:
        return np.zeros(0 if column.numbers is None else len(column.numbers), np.bool_)
    return np.array(["%" in text for batch in batches(column.texts) for text in batch], np.bool_)


def _as_fractions(first: Column, second: Column) -> Column:
    signed = _has_sign(second)
    if not len(signed) or (second.unit != "%" and not signed.any()):
        return second
    if not _is_all_formatted(first):  # It lists several tests, and the bare numbers may be another's.
        return replace(second, percent_cells=signed)
    # Beside a percent sign or under that unit, bare numbers are percentages too.
    values = None if second.numbers is None else scaled(second.numbers, 0.01)
    second = replace(second, ranges=rescaled(second.ranges, 0.01))
    texts = second.texts
    if texts is not None:
        texts = np.array([_with_sign(text) for batch in batches(texts) for text in batch], object)
    return replace(second, numbers=values, texts=texts, percent_cells=np.ones_like(signed), decimals=None, unit="")


def _is_all_formatted(column: Column) -> bool:
    assert column.percent_cells is not None
    return column.numbers is None or bool((column.percent_cells | np.isnan(column.numbers)).all())


def _with_sign(text: str) -> str:
    return f"{text.strip()}%" if numbers.readings(text.strip().lstrip("<>≤≥= ")) else text


def scores_in_percent_of(first: Scale, second: Scores) -> Scores:
    """The second file's scores on the first's scale, where one has fractions and the other percent."""
    scale = second.scale
    factor = first.factor_from(scale)
    if factor == 1:
        return second
    values = scaled(second.values, factor)
    names = {rank: name for rank, name in scale.names.items() if np.isinf(rank)}
    limits = tuple(Cut(limit.rule, scaled_number(limit.value, factor)) for limit in scale.limits)
    for old, new in zip(scale.limits, limits, strict=True):
        if limit_rank(old) in scale.names:
            values[second.values == limit_rank(old)] = limit_rank(new)
            names[limit_rank(new)] = new.rule + formatting.number(new.value)
    scale = replace(scale, unit=first.unit, is_fraction=first.is_fraction, names=names, limits=limits)
    return replace(second, values=values, scale=scale, ranges=rescaled(second.ranges, factor))
