"""Turns a summary of hits and replicates into a row of hits and a row of misses, each with its count."""

import re
from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import override

from rocviewer.data.cells import words
from rocviewer.data.choice import Treat
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted

RESULT = "Result"
COUNT = "Count"
HIT = "Detected"
MISS = "Not detected"
MOST_ROWS = 10_000
_WHOLE = re.compile(r"([0-9]{1,9})(?:\.0+)?")
_FRACTION = re.compile(r"([0-9]{1,9}) ?(?:/|of|out of) ?([0-9]{1,9})(?: ?\(?[0-9.,]+ ?%\)?)?")
_HITS = re.compile(r"\b(?:hits?|detected|positives?|pos|reactive)\b")
_NO_HITS = re.compile(r"\b(?:not|non|rate|percent|pct)\b")
_REPLICATES = re.compile(r"\b(?:replicates|reps|tested|total|valid|trials)\b|^n$")


@dataclass(frozen=True)
class Hits(Step):
    """Turns each row of a summary, such as 19 hits of 20, into a row of hits and a row of misses with their counts."""

    hits: str
    replicates: str | None = None  # None where each cell of the hits reads like 19/20

    rank = 2

    @property
    @override
    def text(self) -> str:
        out_of = f" out of {self.replicates}" if self.replicates else ""
        return f"Counted the hits and the misses from {self.hits}{out_of}"

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        table = stage.table
        hits = table.column(self.hits)
        replicates = None if self.replicates is None else table.column(self.replicates)
        if hits is replicates:
            raise InputError("The hits and the replicates need a column each.", "Choose two different ones.")
        if len(table) > MOST_ROWS:
            raise InputError(f"A summary has at most {MOST_ROWS:,} rows.", "A row for each replicate needs no step.")
        counts = [_hits_and_misses(table, hits, replicates, row) for row in range(len(table))]
        others = tuple(column for column in table.columns if column not in (hits, replicates))
        doubled = replace(table, columns=others).rows_of(np.repeat(np.arange(len(table)), 2))
        doubled = doubled.with_column(Column(RESULT, None, np.array([HIT, MISS] * len(table), object)))
        doubled = doubled.with_column(Column(COUNT, np.array(counts, np.float64).ravel(), None))
        return Stage(doubled), Effect(len(doubled), f"{sum(map(sum, counts)):,} replicates")


def _hits_and_misses(table: Table, hits: Column, replicates: Column | None, row: int) -> tuple[int, int]:
    def refused(column: Column, advice: str) -> InputError:
        cell = quoted(column.cell(row)) if column.cell(row) else "empty"
        return InputError(f"{quoted(column.name)} is {cell} in {table.rows_text(np.array([row]))}.", advice)

    def whole(column: Column) -> int:
        if not (number := _WHOLE.fullmatch(column.cell(row))):
            raise refused(column, "Hits and replicates must be whole numbers, zero or more.")
        return int(number[1])

    if replicates is not None:
        detected = whole(hits)
        total = whole(replicates)
    elif fraction := _FRACTION.fullmatch(hits.cell(row)):
        detected = int(fraction[1])
        total = int(fraction[2])
    else:
        raise refused(hits, "Write it as 19/20, or name the column of the replicates too.")
    if detected > total:
        raise refused(hits, f"There cannot be more hits than replicates, of which there are {total:,}.")
    return detected, total - detected


def likely_hits(table: Table) -> Hits | None:
    """The step that a summary seems to need: by cells such as 19/20, or by the names of two columns of numbers."""
    rows = np.flatnonzero(table.case_rows()).tolist()
    if not 0 < len(rows) <= MOST_ROWS:
        return None

    def holding(pattern: re.Pattern[str]) -> list[str]:
        return [column.name for column in table.columns if all(pattern.fullmatch(column.cell(row)) for row in rows)]

    def is_named_like_hits(name: str) -> bool:
        plain = words.name_words(name)
        return bool(_HITS.search(plain)) and not _NO_HITS.search(plain) and "%" not in name

    numbers = holding(_WHOLE)
    hits = [name for name in numbers if is_named_like_hits(name)]
    replicates = [name for name in numbers if name not in hits and _REPLICATES.search(words.name_words(name))]
    if hits and replicates:
        # Where both the tested and the valid are given, only the valid could be hits.
        return Hits(hits[0], max(replicates, key=lambda name: "valid" in words.name_words(name).split()))
    named = [name for name in holding(_FRACTION) if re.search(r"hit|detect|pos|reactive|result|rate", name.casefold())]
    return Hits(named[0]) if named else None
