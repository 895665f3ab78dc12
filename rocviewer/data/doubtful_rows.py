"""Questions about a file's rows: sums at its foot, rows that its sheet hides, and IDs that a spreadsheet rounded."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.questions import Choice, Question
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted

_MOST_FOOT_ROWS = 6
_FEWEST_ROWS_ABOVE = 7
_GLANCE = 2000  # rows
# As a spreadsheet shows a long number, and as it is stored once that text has been read back.
_ROUNDED = re.compile(r"[1-9](?:[.,][0-9]{1,8})?E\+[1-9][0-9]|[1-9][0-9]{5}0{6,}")
_REASONS = {"foot-rows": "a summary row", "hidden-rows": "hidden in the sheet"}


def table_key(table: Table, column: str = "") -> str:
    """What a question about this table's rows is about, so that its answer holds for no other file."""
    return f"{table.sha256}: {table.found.sheet or ''}: {column}"


def about_foot(table: Table, truth: str | None) -> Iterator[Question]:
    """Asks about the rows under a blank one, at the table's foot, that would count as cases."""
    rows = _foot_rows(table)
    if truth and table.has(truth):
        rows = rows[[bool(table.column(truth).cell(row)) for row in rows.tolist()]]
    if len(rows) and not _are_named(table, rows):
        seen = f"At the foot of {table.source.name}, a blank row sets {table.rows_text(rows)} apart from the rest"
        choices = Choice("leave-out", "Sums or averages: leave them out"), Choice("keep", "Cases like the others")
        yield _ask_rows("foot-rows", table, rows, seen, choices)


def about_hidden(table: Table) -> Iterator[Question]:
    """Asks about rows that someone hid or filtered away, and so may not mean to be there."""
    if len(rows := _hidden_rows(table)):
        seen = f"{table.source.name} hides {counted(len(rows), 'row')} of its table ({table.rows_text(rows)})"
        choices = Choice("leave-out", "Leave the hidden rows out"), Choice("keep", "Use the hidden rows too")
        yield _ask_rows("hidden-rows", table, rows, seen, choices)


def _ask_rows(code: str, table: Table, rows: Ints, seen: str, choices: tuple[Choice, ...]) -> Question:
    # The rows are still there, so an earlier `leave-out`, given for another copy of the file, is no answer.
    numbers = tuple(table.row_numbers[rows].tolist())
    return Question(code, table_key(table), seen, choices, read_as="keep", row_numbers=numbers)


def rows_left_out(table: Table) -> dict[str, Ints]:
    """The rows that an answer removed from the table, by the reason."""
    rows = {reason: [row for row, why in table.non_case_rows.items() if why == reason] for reason in _REASONS.values()}
    return {reason: np.array(sorted(removed), np.int64) for reason, removed in rows.items() if removed}


def _foot_rows(table: Table) -> Ints:
    """The last few rows, where the table's first blank row stands above them."""
    numbers = table.row_numbers
    start = max(len(numbers) - _MOST_FOOT_ROWS - 1, 0)
    gaps = np.flatnonzero(np.diff(numbers[start:]) > 1)
    above = start + int(gaps[0]) + 1 if len(gaps) else 0
    if not above or numbers[above - 1] - numbers[0] != above - 1:
        return np.empty(0, np.int64)
    cases = np.flatnonzero(table.case_rows())
    rows = cases[cases >= above]
    if above < _FEWEST_ROWS_ABOVE and not _ids_end(table, cases[cases < above], rows):
        return np.empty(0, np.int64)
    return rows


def _ids_end(table: Table, above: Ints, below: Ints) -> bool:
    """Whether the rows above have IDs and those below have none. In a short table, a blank row alone says little."""
    from rocviewer.data.columns.identifiers import names_cases

    return any(
        all(map(column.cell, above.tolist()))
        and not any(re.search("[0-9]", column.cell(row)) for row in below.tolist())
        for column in table.columns
        if names_cases(column) and (_are_numbered(column, above) or not any(map(column.cell, below.tolist())))
    )


def _are_numbered(column: Column, rows: Ints) -> bool:
    return all(re.search("[0-9]", column.cell(row)) for row in rows.tolist())


def _are_named(table: Table, rows: Ints) -> bool:
    """Whether these rows have IDs of their own, as sums do not."""
    from rocviewer.data.columns.identifiers import names_cases

    columns = (column for column in table.columns if names_cases(column) and column.texts is not None)
    return any(_are_numbered(column, rows) for column in columns)


def _hidden_rows(table: Table) -> Ints:
    if not table.hidden_rows:
        return np.empty(0, np.int64)
    return np.flatnonzero(np.isin(table.row_numbers, table.hidden_rows) & table.case_rows())


def is_rounded(cell: str) -> bool:
    """Whether this looks like a long ID that lost its last digits."""
    return bool(_ROUNDED.fullmatch(cell.upper()))


def about_ids(table: Table, name: str) -> Iterator[Question]:
    """Asks about IDs such as 2.04568E+11 that repeat, as they do once a spreadsheet has rounded them."""
    column = table.column(name)
    glance = range(0, len(table), len(table) // _GLANCE + 1)
    if not any(is_rounded(column.cell(row)) for row in glance):
        return
    cells = [column.cell(row) for row in _rounded_rows(column, len(table)).tolist()]
    if len(set(cells)) < len(cells):
        seen = (
            f"In {table.source.name}, a spreadsheet seems to have rounded {len(cells):,} long IDs under "
            f"{quoted(column.name)}, so that different cases look alike"
        )
        choices = Choice("ignore", "They identify nothing"), Choice("keep", "Equal IDs are one patient")
        yield Question(
            "rounded-ids",
            table_key(table, column.name),
            seen,
            choices,
            column.name,
            (cells[0],),
            quotes_cells=True,
            read_as="keep",
        )


def _rounded_rows(column: Column, length: int) -> Ints:
    return np.flatnonzero([is_rounded(column.cell(row)) for row in range(length)])


def without_doubtful(table: Table, question: Question) -> Table:
    """The table without the rows, or the IDs, that this question is about. Another file's table stays as it is."""
    if question.about != table_key(table, question.column):
        return table
    if question.code == "rounded-ids":
        column = table.column(question.column)
        rows = np.arange(len(table))
        rows[_rounded_rows(column, len(table))] = -1
        return table.with_column(column.picked(rows))
    rows = _foot_rows(table) if question.code == "foot-rows" else _hidden_rows(table)
    left_out = dict.fromkeys(rows.tolist(), _REASONS[question.code])
    return replace(table, non_case_rows={**table.non_case_rows, **left_out})
