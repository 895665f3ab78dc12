"""Some cases as a table, whose cells are found only when they are asked for."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from rocviewer.core.calls import Call, outcome_of
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import Column
from rocviewer.document.rows import Cell, Row, score_cell
from rocviewer.document.view import View
from rocviewer.model.results.listing import CaseList, SortKey

Reader = Callable[[int], Cell]  # gives a case its cell


@dataclass(frozen=True, eq=False)
class CaseListing:
    """Cases with their outcome at the active threshold, their ID, and the file's other columns."""

    view: View
    cases: CaseList

    @cached_property
    def keys(self) -> list[SortKey]:
        """What each column holds."""
        dataset = self.view.dataset
        shown = {self.view.result.test.score.text, *(dataset.choice.groups or ())}
        if dataset.choice.weight:
            shown.add(dataset.choice.weight)
        weight: list[SortKey] = ["weight"] if dataset.weighting else []
        others = [column for column in dataset.table.columns if column.name not in shown]
        used = self.view.result.test.score.columns
        # The ID comes first, and then what the test is made from.
        others.sort(key=lambda column: (column is not dataset.id_column, column.name not in used))
        return ["row", "outcome", "score", *weight, *others]

    @cached_property
    def header(self) -> list[str]:
        """The heading of each column."""
        weight = self.view.dataset.choice.weight or "Stands for"
        names = {"row": "Row", "outcome": "Outcome", "score": self.view.result.name, "weight": weight}
        return [key.name if isinstance(key, Column) else names[key] for key in self.keys]

    def cell(self, line: int, place: int) -> Cell:
        """What this line has in the column at this place. A number stays a number."""
        return self._readers[place](self.cases[line])

    def shown_cell(self, line: int, place: int) -> Cell:
        """A cell for the window, which has no use for every digit of a weight that was worked out."""
        cell = self.cell(line, place)
        is_worked_out = self.keys[place] == "weight" and not self.view.dataset.choice.weight
        return round(cell, 2) if is_worked_out and isinstance(cell, float) else cell

    @cached_property
    def _readers(self) -> list[Reader]:
        return [_reader(self.view, key) for key in self.keys]

    def rows(self) -> Iterator[Row]:
        """The header and then every case, for a copy or an export."""
        yield tuple(self.header)
        for line in range(len(self.cases)):
            yield tuple(self.cell(line, place) for place in range(len(self.keys)))


def _reader(view: View, key: SortKey) -> Reader:
    """What reads one column. It is chosen once, since a drag asks for every cell in view at each step."""
    dataset = view.dataset
    if isinstance(key, Column):
        is_id = key is dataset.id_column and key.decimals is not None
        return _by_row(dataset, key.cell if is_id else partial(_number_or_text, key))
    if key == "row":
        return _by_row(dataset, dataset.table.row_numbers.item)
    if key == "weight" and dataset.weighting:
        return dataset.weighting.weights.item
    return partial(_outcome if key == "outcome" else _score, view)


def _by_row(dataset: Dataset, read_row: Reader) -> Reader:
    """A reader of cases, from a reader of the table's rows."""
    rows = dataset.table_rows
    if rows is None:
        return read_row
    return lambda case: read_row(rows.item(case))


def _number_or_text(column: Column, row: int) -> Cell:
    number = math.nan if column.numbers is None else column.numbers.item(row)
    return number if math.isfinite(number) and number not in column.labels else column.cell(row)


def _score(view: View, case: int) -> Cell:
    score = score_cell(view.result.scale, view.result.scores.values.item(case))
    return Call.EQUIVOCAL.text if score is None else score


def _outcome(view: View, case: int) -> str:
    call = view.threshold.counted_calls.of(case)
    outcome = outcome_of(call, view.dataset.truth.positive.item(case), view.settings.equivocal)
    if outcome is None:
        return call.text.capitalize()
    name = view.words.outcomes.of(outcome)
    return f"{call.text.capitalize()} ({name})" if call == Call.EQUIVOCAL else name
