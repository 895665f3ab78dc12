"""Some cases as a table, whose cells are found only when they are asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rocviewer.core.calls import Call, outcome_of
from rocviewer.data.table import Column
from rocviewer.document.rows import Cell, Row, score_cell
from rocviewer.document.view import View
from rocviewer.model.results.listing import CaseList, SortKey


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
        view = self.view
        key = self.keys[place]
        case = self.cases[line]
        dataset = view.dataset
        row = case if dataset.table_rows is None else dataset.table_rows.item(case)
        if isinstance(key, Column):
            if key is dataset.id_column and key.decimals is not None:
                return key.cell(row)
            number = math.nan if key.numbers is None else key.numbers.item(row)
            return number if math.isfinite(number) and number not in key.labels else key.cell(row)
        if key == "row":
            return dataset.table.row_numbers.item(row)
        if key == "weight" and dataset.weighting:
            return dataset.weighting.weights.item(case)
        if key == "outcome":
            return self._outcome(case)
        score = score_cell(view.result.scale, view.result.scores.values.item(case))
        return Call.EQUIVOCAL.text if score is None else score

    def shown_cell(self, line: int, place: int) -> Cell:
        """A cell for the window, which has no use for every digit of a weight that was worked out."""
        cell = self.cell(line, place)
        is_worked_out = self.keys[place] == "weight" and not self.view.dataset.choice.weight
        return round(cell, 2) if is_worked_out and isinstance(cell, float) else cell

    def _outcome(self, case: int) -> str:
        view = self.view
        call = view.threshold.counted_calls.of(case)
        outcome = outcome_of(call, view.dataset.truth.positive.item(case), view.settings.equivocal)
        if outcome is None:
            return call.text.capitalize()
        name = view.words.outcomes.of(outcome)
        return f"{call.text.capitalize()} ({name})" if call == Call.EQUIVOCAL else name

    def rows(self) -> Iterator[Row]:
        """The header and then every case, for a copy or an export."""
        yield tuple(self.header)
        for line in range(len(self.cases)):
            yield tuple(self.cell(line, place) for place in range(len(self.keys)))
