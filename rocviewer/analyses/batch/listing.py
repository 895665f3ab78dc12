"""The list of calls as tables: a line for each case and test on the screen, and one for each case in print."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from rocviewer.analyses.batch.called import Called
from rocviewer.core.calls import Call
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.table import folded
from rocviewer.document.blocks import Listing
from rocviewer.document.kinds import TEXT
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate

_TITLE = "Each case's call"
_TESTS_ACROSS = 4  # more do not fit a printed page, so they go on in a further table
_INPUTS_ACROSS = 3  # more share one column

Line = TypeVar("Line")


def by_case_and_test(cases: Unlabelled, tests: Sequence[Called]) -> Listing:
    """The screen's list, with a line for each case and test, and without the columns that have nothing to say."""
    of_case = list(_case_columns(cases))
    of_test: dict[str, Callable[[Called, int], str]] = {
        "Test": lambda test, _: test.result.name,
        "Result": _result,
        "Call": _call,
    }
    is_decided = all(np.isin(test.codes, (Call.POSITIVE, Call.NEGATIVE)).all() for test in tests)
    if not is_decided or any(any(test.exclusions) for test in tests):
        of_test["Reason"] = Called.remark
    if any(test.parts or test.inputs for test in tests):
        of_test["From"] = _rests_on
    if any(any(test.groups) for test in tests):
        of_test["Group"] = lambda test, row: test.groups[row]
    if any(any(test.bands) for test in tests):
        of_test["Band"] = lambda test, row: test.bands[row]
    texts = list(of_test.values())

    def cell(line: int, place: int) -> str:
        row, test = divmod(line, len(tests))
        if place < len(of_case):
            return str(of_case[place].value(row))
        return texts[place - len(of_case)](tests[test], row)

    headings = (*(column.heading for column in of_case), *of_test)
    wide = tuple(place for place, heading in enumerate(headings) if heading in ("Reason", "From"))
    return Listing(_TITLE, headings, len(cases.table) * len(tests), cell, wide)


def by_case(cases: Unlabelled, tests: Sequence[Called]) -> Iterator[ResultTable]:
    """The printed tables, with a line for each case. A strategy's tests stand before it, even if they are hidden."""
    listed = list({part.result.id: part for test in tests for part in test.with_parts()}.values())
    for start in range(0, len(listed), _TESTS_ACROSS):
        across = listed[start : start + _TESTS_ACROSS]
        columns = [*_case_columns(cases), *_input_columns(across)]
        columns.append(ResultColumn("", "Group", TEXT, partial(_groups, across), 0.7))
        for test in across:
            columns += _test_columns(test, is_alone=len(listed) == 1)
        columns.append(ResultColumn("", "Reason", TEXT, partial(_reasons, across, len(listed) > 1), 2))
        yield _table(columns, range(len(cases.table)), always=[_heading(test) for test in across])


def _table(columns: Sequence[ResultColumn[Line]], lines: Sequence[Line], always: Iterable[str]) -> ResultTable:
    """A table of calls without its empty columns, except those whose headings are `always` kept."""
    kept = set(always)
    filled = [column for column in columns if column.heading in kept or any(map(column.value, lines))]
    return tabulate(_TITLE, filled, lines)


def _case_columns(cases: Unlabelled) -> Iterator[ResultColumn[int]]:
    if cases.id:
        yield ResultColumn("", cases.id, TEXT, cases.table.column(cases.id).cell, 1)
    yield ResultColumn("", "Row", TEXT, lambda row: str(cases.table.row_numbers.item(row)), 0.4)


def _input_columns(tests: Sequence[Called]) -> Iterator[ResultColumn[int]]:
    shown = {folded(test.result.test.score.text) for test in tests}
    readers = {name: test for test in tests for name in test.inputs if folded(name) not in shown}
    if len(readers) <= _INPUTS_ACROSS:
        yield from (ResultColumn("", name, TEXT, partial(test.cell, name), 0.7) for name, test in readers.items())
        return

    def together(row: int) -> str:
        return _named((name, test.cell(name, row)) for name, test in readers.items())

    yield ResultColumn("", "From", TEXT, together, 3)


def _heading(test: Called) -> str:
    unit = test.result.scale.printed_unit
    return f"{test.result.name} ({unit})" if unit and unit not in test.result.name else test.result.name


def _test_columns(test: Called, is_alone: bool) -> Iterator[ResultColumn[int]]:
    if test.parts:
        yield ResultColumn("", _heading(test), TEXT, partial(_call, test), 1, "strong")
        return
    lead = "" if is_alone else f"{test.result.name}: "
    yield ResultColumn("", _heading(test), TEXT, partial(_result, test), 0.8)
    yield ResultColumn("", f"{lead}call" if lead else "Call", TEXT, partial(_call, test), 0.9, "strong")
    yield ResultColumn("", f"{lead}band" if lead else "Band", TEXT, lambda row: test.bands[row], 1.3)


def _call(test: Called, row: int) -> str:
    """The call, in capitals if positive. In a long column, "positive" and "negative" look alike."""
    call = test.call(row)
    return call.upper() if call == Call.POSITIVE.text else call


def _result(test: Called, row: int) -> str:
    """The result to list. A strategy has no result besides its call."""
    return "" if test.parts else test.score_text(row)


def _rests_on(test: Called, row: int) -> str:
    if test.parts:
        return _named((part.result.name, _result(part, row)) for part in test.parts)
    return _named((name, test.cell(name, row)) for name in test.inputs)


def _named(values: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{name}: {text or 'blank'}" for name, text in values)


def _groups(tests: Sequence[Called], row: int) -> str:
    return ", ".join(dict.fromkeys(test.groups[row] for test in tests if test.groups[row] and not test.parts))


def _reasons(tests: Sequence[Called], needs_names: bool, row: int) -> str:
    """Why these tests leave the case undecided. A strategy's reasons are those of its tests, so each is given once."""
    plain = (part for test in tests for part in test.with_parts() if not part.parts)
    reasons = {}
    for part in plain:
        if why := part.reason(row):
            reasons[part.result.name] = why
    text = _named(reasons.items()) if needs_names else "".join(reasons.values())
    return "; ".join(filter(None, (text, tests[0].exclusions[row])))
