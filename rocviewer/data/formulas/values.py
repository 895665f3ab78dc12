"""A column's cells as a formula sees them: as numbers, or as words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.ranges import Ranges
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import ColumnChoice, Treat
from rocviewer.data.dataset import is_unreadable
from rocviewer.data.formulas.bounds import Bounds, among, at_cases, widened
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question, TextError, Unanswered
from rocviewer.data.scale import limit_rank
from rocviewer.data.table import Column, Table
from rocviewer.support.batches import batches
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted


@dataclass(frozen=True, eq=False)
class Numbers:
    """A part of a formula as numbers. NaN is missing. A limit such as `<5` has the value 5, and ranks just below it."""

    values: Floats
    ranks: Floats
    is_measured: bool = True  # rather than yes or no, or the codes of grades
    unit: str = ""
    cautions: tuple[Notice, ...] = ()
    treated: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    read_ranges: Ranges | None = None  # of a column's limits
    calculated_bounds: Bounds | None = None  # of what was worked out from limits

    @cached_property
    def ranges(self) -> Ranges | None:
        """Where the numbers that are not known exactly can lie, as they are compared and stored."""
        return self.calculated_bounds.ranges() if self.calculated_bounds else self.read_ranges

    @cached_property
    def bounds(self) -> Bounds | None:
        """Where the numbers that are not known exactly can lie, in the form to calculate with."""
        return Bounds.of(self.read_ranges) if self.read_ranges else self.calculated_bounds

    def bounds_at(self, cases: Ints) -> Bounds:
        """The bounds of these cases, of which those that are exact begin and end at their value."""
        return widened(self.bounds, self.values, cases)

    @property
    def is_limit(self) -> Mask:
        """The rows that hold a limit such as `<5`, which ranks beside its number."""
        limits: Mask = (self.values != self.ranks) & ~np.isnan(self.ranks)
        return limits


def plain(values: Floats, bounds: Bounds | None = None) -> Numbers:
    """Numbers that rank at their values."""
    return Numbers(values, values, calculated_bounds=where_known(bounds, values))


def where_known(bounds: Bounds | None, values: Floats) -> Bounds | None:
    """The bounds without the cases that have no number."""
    if bounds is None:
        return None
    return among(bounds, ~np.isnan(at_cases(values, bounds.cases)))


@dataclass(frozen=True, eq=False)
class Words:
    """A part of a formula as words: its distinct texts, and which of them each row has."""

    codes: Ints  # into the texts, or -1 for missing
    texts: list[str]
    aliases: list[str] | None = None  # A statistics file's label also answers to its code.
    ranges: Ranges | None = None  # where a limit could have given another text

    @cached_property
    def keys(self) -> list[str]:
        """A key for each text, which is the same for all spellings of one word."""
        return [label_key(text) for part in batches(self.texts) for text in part]

    def among(self, keys: Iterable[str]) -> Mask:
        """Which rows have one of these words."""
        wanted = set(keys)
        rows: Mask = np.array([*(key in wanted for key in self.keys), False])[self.codes]
        return rows


def column_numbers(table: Table, column: Column, rows: Mask, treats: tuple[Treat, ...]) -> Numbers | None:
    """A column as numbers.

    Read as a test's results are, so an unquantified word raises the same question. None for a column of text.
    """
    from rocviewer.data.columns.scores import read_scores

    try:
        scores = read_scores(table, column, rows, ColumnChoice(treats=treats).treats_for(column.name), None)
    except TextError:
        return None
    except Unanswered as error:
        if error.question.code == "grades":
            return None
        raise
    is_coded = column.labels and column.texts is None and not scores.treated
    ranks = column.numbers if is_coded else scores.values
    assert ranks is not None
    values = ranks
    for limit in scores.scale.limits:
        values = np.where(ranks == limit_rank(limit), limit.value, values)
    cautions = []
    if scores.unreadable:
        rows_unread = np.concatenate([group.cases for group in scores.left_out if is_unreadable(group.reason)])
        message = f"{column.name}: text that is no number counted as missing in {counted(len(rows_unread), 'case')}"
        cautions.append(Notice("unreadable", f"{message} ({table.rows_text(np.sort(rows_unread))})."))
    if marks := [f"{quoted(mark.text)} on {mark.cells:,}" for mark in scores.marks if mark.treatment is None]:
        cautions.append(
            Notice(
                "flagged", f"{column.name}: some results carry a mark, and entered as their number: {', '.join(marks)}."
            )
        )
    return Numbers(
        values,
        ranks,
        scores.scale.kind != "grade",
        scores.scale.unit,
        tuple(cautions),
        scores.treated,
        scores.questions,
        scores.all_ranges,
    )


def column_words(column: Column, length: int, treats: tuple[Treat, ...]) -> Words:
    """Every cell as its text. One that is set as missing is missing here too."""
    from rocviewer.data.columns.labels import distinct_cells

    codes, cells = distinct_cells(column, length)
    treatments = ColumnChoice(treats=treats).treats_for(column.name).items()
    missing = words.MISSING | {label_key(text) for text, treatment in treatments if treatment == "missing"}
    cell_words = Words(
        codes,
        [text.strip() for text, _ in cells],
        [code for _, code in cells] if column.labels or column.text_labels else None,
        column.ranges,
    )
    np.putmask(codes, np.array([key in missing for key in cell_words.keys])[codes], -1)
    return cell_words
