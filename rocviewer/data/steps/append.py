"""Adds another file's rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from typing_extensions import override

from rocviewer.core import ranges
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import Treat
from rocviewer.data.notice import Notice
from rocviewer.data.steps.cells import as_texts, in_marks_of
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Column, DecimalMark, Table, folded
from rocviewer.support.errors import InputError, quoted, quoted_list

FILE_COLUMN = "File"


@dataclass(frozen=True)
class Append(Step):
    """Puts another file's rows under the table's, with a column that says which file each came from."""

    table: Table

    rank = 0

    @property
    @override
    def text(self) -> str:
        return f"Added the rows of {self.table.source.name}"

    @property
    @override
    def tables(self) -> tuple[Table, ...]:
        return (self.table,)

    @override
    def with_tables(self, change: Callable[[Table], Table]) -> Self:
        return replace(self, table=change(self.table))

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        from rocviewer.data.other_file.points import about_points, with_mark_of

        if (self.table.sha256, self.table.found.sheet) == (stage.table.sha256, stage.table.found.sheet):
            raise InputError("It is the same as the first file, so every case would count twice.", "Choose another.")
        ours = stage.table
        marked = with_mark_of(ours, self.table, treats)
        questions = tuple(about_points(ours, marked, treats))
        theirs = in_marks_of(ours, marked.only_cases())
        our_columns = [column for column in ours.columns if not (ours.files and column is ours.columns[-1])]
        if not any(theirs.has(column.name) for column in our_columns):
            their_names = quoted_list([column.name for column in theirs.columns])
            problem = f"It shares no column with the first file: it has {their_names}."
            raise InputError(problem, "Give both the same column names, or join it by ID instead.")
        lacking = [column.name for column in our_columns if not theirs.has(column.name)]
        names = {folded(column.name) for column in our_columns}
        extra = [column for column in theirs.columns if folded(column.name) not in names]
        pairs = []
        for column in our_columns:
            lower = theirs.column(column.name) if theirs.has(column.name) else Column(column.name, None, None)
            pairs.append((column, lower))
        pairs += [(Column(column.name, None, None), column) for column in extra]
        columns = [stacked(upper, len(ours), lower, len(theirs), ours.found.decimal) for upper, lower in pairs]
        files = ours.files or (ours.source.name,)
        our_codes = np.zeros(len(ours), np.int64) if ours.row_files is None else ours.row_files
        codes = np.concatenate([our_codes, np.full(len(theirs), len(files))])
        files += (_free(theirs.source.name, files),)
        heading = _free(FILE_COLUMN, tuple(column.name for column in columns))
        columns.append(Column(heading, None, np.array(files, object)[codes]))
        rows = np.concatenate([ours.row_numbers, theirs.row_numbers])
        table = replace(ours, columns=tuple(columns), row_numbers=rows, files=files, row_files=codes)
        cautions = []
        if lacking:
            message = f"{theirs.source.name} lacks {quoted_list(lacking)}, so its rows are blank there."
            cautions.append(Notice("columns-differ", message))
        if extra:
            added = quoted_list([column.name for column in extra])
            message = f"{theirs.source.name} also has {added}, so the other rows are blank there."
            cautions.append(Notice("columns-differ", message))
        return Stage(table), Effect(len(table), f"+{len(theirs):,}", cautions=tuple(cautions), questions=questions)


def names_files(table: Table, name: str) -> bool:
    """Whether this is the column that says which file each row came from."""
    return bool(table.files) and table.has(name) and table.column(name).cell(0) in table.files


def _free(name: str, taken: tuple[str, ...]) -> str:
    candidates = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if folded(candidate) not in map(folded, taken))


def stacked(upper: Column, above: int, lower: Column, below: int, mark: DecimalMark | None = None) -> Column:
    """One column under another, given their lengths and the decimal mark of the upper one's file."""
    from rocviewer.data.columns.percentages import in_percent_of

    lower = in_percent_of(upper, lower, mark)
    if upper.unit and lower.unit and unit_key(upper.unit) != unit_key(lower.unit):
        problem = f"{quoted(upper.name)} is in {lower.unit} there, but in {upper.unit} in the first file."
        raise InputError(problem, "Convert the results to one unit first.")
    if (upper.labels, upper.text_labels) != (lower.labels, lower.text_labels):
        upper = as_texts(upper, above)
        lower = as_texts(lower, below)

    def joined(first: np.ndarray | None, second: np.ndarray | None, blank: object, kind: type) -> np.ndarray | None:
        parts = [
            np.full(length, blank, kind) if part is None else part for part, length in ((first, above), (second, below))
        ]
        return None if first is None and second is None else np.concatenate(parts)

    numbers = joined(upper.numbers, lower.numbers, np.nan, float)
    texts = joined(upper.texts, lower.texts, "", object)
    lower_ranges = replace(lower.ranges, cases=lower.ranges.cases + above) if lower.ranges else None
    return replace(
        upper,
        numbers=numbers,
        texts=texts,
        unit=upper.unit or lower.unit,
        decimals=joined(upper.decimals, lower.decimals, 0, np.int8),
        percent_cells=joined(upper.percent_cells, lower.percent_cells, False, np.bool_),
        ranges=ranges.joined(upper.ranges, lower_ranges),
    )
