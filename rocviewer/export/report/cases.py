"""The flow of cases and, if asked for, those that were called wrongly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rocviewer.core.calls import Call
from rocviewer.data.table import Column
from rocviewer.document.blocks import Block, SideBySide, Text, heading, subheading
from rocviewer.document.case_flow import flow_of_cases, left_out_table
from rocviewer.document.kinds import COUNT, TEXT, Kind
from rocviewer.document.rows import cell_shown, score_cell
from rocviewer.document.tables import ResultColumn, tabulate
from rocviewer.document.view import View
from rocviewer.model.notices import not_stood_for
from rocviewer.model.results.listing import sorted_cases
from rocviewer.support.errors import listed
from rocviewer.support.formatting import weight_text, with_point

MOST_CASE_COLUMNS = 5  # besides the row, ID, truth and result; more would not fit the page
_MOST_CASES = 500
_MOST_UNASKED = 40
_LONGEST_CELL = 60
_FEWEST_IN_HALVES = 12  # rows
_LONGEST_HALF_ROW = 46  # characters
_WEIGHT = Kind(weight_text)
# Both are in the order of `Call`. A positive or negative call is only listed where it is discordant.
_FINDINGS = ("Discordant", "Equivocal", "Discordant", "Invalid", "No result")
_LISTED_ORDER = np.array([1, 2, 0, 3, 4])


def flow(view: View) -> Iterator[Block]:
    """The section that accounts for every case, from the file to the matrix."""
    yield heading("Flow of cases")
    yield flow_of_cases(view)
    if view.dataset.weighting:
        yield Text("These are the cases seen. The rates are made of the people whom they stand for.", "note")
    yield from left_out(view)


def left_out(view: View) -> Iterator[Block]:
    """Which cases were left out, and why. Those whom the weights stand for still count, so they need no list."""
    is_all_counted = not (not_stood_for(view.dataset) or any(result.left_out for result in view.results.shown))
    if not is_all_counted and (table := left_out_table(view)).rows:
        yield subheading(table.title)
        yield table
        if any(row[2].endswith(" more") for row in table.texts):
            yield Text("The export of every case's outcome lists them all, each with its reason.", "note")


def wrong_calls(view: View, wanted: Sequence[str], lead: str) -> Iterator[Block]:
    """Lists the false negatives and positives. Beyond row, ID, truth and result, it has just the `wanted` columns."""
    threshold = view.threshold
    words = view.words
    columns = _columns(view, wanted)
    yield heading(f"{lead}Cases that {view.result.name} {words.called_wrongly} at {threshold.text_with_unit}")
    yield Text("This section holds data on single cases.", "note", keep_with_next=True)
    for outcome in ("fn", "fp"):
        cases = view.get(sorted_cases(view.results, view.result)).with_outcome(threshold, outcome)
        more = f" (the first {_MOST_CASES} rows; export the cases as CSV for all)" if len(cases) > _MOST_CASES else ""
        name = words.groups.of(outcome)
        yield Text(
            f"{name}: {getattr(threshold.counts.seen, outcome):,}{more}", "subheading", keep_with_next=bool(cases)
        )
        if cases:
            yield tabulate(name, columns, (cases[line] for line in range(min(len(cases), _MOST_CASES))))


def discordant(view: View, wanted: Sequence[str], is_asked_for: bool) -> Iterator[Block]:
    """Each specimen on which a test and the comparator do not plainly agree, those with no result included."""
    dataset = view.dataset
    most = _MOST_CASES if is_asked_for else _MOST_UNASKED
    for at in (view.at(result.test.in_use) for result in view.results.shown):
        calls = at.threshold.counted_calls.codes
        truth = dataset.truth
        differs = truth.known & (calls != np.where(truth.positive, Call.POSITIVE, Call.NEGATIVE))
        cases = view.results.cases.members(differs)
        cases = cases[np.argsort(_LISTED_ORDER[calls[cases]], kind="stable")]
        kinds: dict[str, tuple[Call, ...]] = {"discordant": (Call.POSITIVE, Call.NEGATIVE)}
        kinds |= {call.text: (call,) for call in (Call.EQUIVOCAL, Call.INVALID, Call.NO_RESULT)}
        sizes = {name: dataset.size_of(cases[np.isin(calls[cases], codes)]) for name, codes in kinds.items()}
        parts = [f"{size:,} {name}" for name, size in sizes.items() if size]
        whose = f" of {at.result.name}" if len(view.results.shown) > 1 else ""
        yield heading(f"Discordant specimens{whose}")
        more = ""
        with_result = cases[calls[cases] != Call.NO_RESULT]
        if len(with_result) > most or (is_asked_for and len(cases) > most):
            more = f" These are the first {most}; export the cases as CSV for all."
        elif len(cases) > most:
            cases = with_result
            more = " Those with no result are not listed; export the cases as CSV for all."
        yield Text(f"{listed(parts) or 'None'}.{more}", "note", keep_with_next=bool(len(cases)))
        if len(cases):
            yield _specimens([*_columns(at, wanted), _finding_column(at)], cases[:most].tolist())


def _finding_column(view: View) -> ResultColumn[int]:
    calls = view.threshold.counted_calls.codes
    return ResultColumn("", "Finding", TEXT, lambda case: _FINDINGS[calls[case]], 0.6)


def _specimens(columns: Sequence[ResultColumn[int]], cases: Sequence[int]) -> Block:
    """The table of these specimens. A long list with few columns stands in two halves, which saves a page."""
    table = tabulate("Discordant specimens", columns, cases)
    is_narrow = all(len(" ".join(row)) <= _LONGEST_HALF_ROW for row in (table.headings, *table.texts))
    if not (is_narrow and _FEWEST_IN_HALVES <= len(cases) <= _MOST_UNASKED):
        return table
    half = (len(cases) + 1) // 2
    return SideBySide((replace(table, rows=table.rows[:half]),), (replace(table, rows=table.rows[half:]),))


def _brief(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]} [the file has the rest]"


def _result_text(view: View, case: int) -> str:
    value = float(view.result.scores.values[case])
    (row, name) = view.dataset.cell_of(case, view.result.test.score.text)
    if not np.isnan(value):
        return cell_shown(score_cell(view.result.scale, value))
    return _brief(view.dataset.table.column(name).cell(row)) if view.dataset.table.has(name) else ""


def _columns(view: View, wanted: Sequence[str]) -> list[ResultColumn[int]]:
    dataset = view.dataset
    table = view.dataset.table
    result = view.result
    classes = view.words.classes

    def row(case: int) -> int:
        return case if dataset.table_rows is None else int(dataset.table_rows[case])

    def of_file(column: Column) -> ResultColumn[int]:
        spelled = with_point if table.found.decimal == "," and column is not dataset.id_column else str
        return ResultColumn("", column.name, TEXT, lambda case: _brief(spelled(column.cell(row(case)))))

    def truth(case: int) -> str:
        return classes.positive if dataset.truth.positive[case] else classes.negative

    ids = dataset.id_column
    counts = dataset.counts
    asked_for = [table.column(name) for name in wanted if table.has(name)]
    others = [column for column in asked_for if column is not ids]
    columns: list[ResultColumn[int]] = [
        ResultColumn("", "Row", TEXT, lambda case: int(table.row_numbers[row(case)]), 0.5)
    ]
    if ids:
        columns.append(of_file(ids))
    columns.append(ResultColumn("", view.words.truth, TEXT, truth))
    columns.append(ResultColumn("", result.name, TEXT, lambda case: _result_text(view, case)))
    columns += map(of_file, others[:MOST_CASE_COLUMNS])
    if counts is not None:
        columns.append(ResultColumn("", "Cases", COUNT, lambda case: int(counts[case]), 0.5))
    if dataset.weighting:
        columns.append(ResultColumn("", "Weight", _WEIGHT, dataset.weighting.weights.item, 0.6))
    return columns
