"""Some cases as a table, with the file's other columns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rocviewer.core.arrays import Ints
from rocviewer.core.rules import Cut
from rocviewer.model import formatting
from rocviewer.model.cases import SortKey, outcome_of
from rocviewer.model.dataset import Dataset
from rocviewer.model.phrases import OUTCOMES
from rocviewer.model.results import ClassifierResult
from rocviewer.model.table import Column
from rocviewer.report.tables import Cell, Row, score_cell


@dataclass(frozen=True, eq=False)
class CaseListing:
    dataset: Dataset
    result: ClassifierResult
    cut: Cut
    cases: Ints

    @cached_property
    def keys(self) -> list[SortKey]:
        """What each column holds."""
        shown = {self.result.classifier.column, *(self.dataset.choice.groups or ())}
        return ["row", "outcome", "score", *(one for one in self.dataset.table.columns if one.name not in shown)]

    @cached_property
    def header(self) -> list[str]:
        return ["Row", "Outcome", self.result.name, *(key.name for key in self.keys if isinstance(key, Column))]

    def cell(self, line: int, place: int) -> Cell:
        key, case, column = self.keys[place], self.cases[line : line + 1], self.result.classifier.column
        if isinstance(key, Column):
            row = int(self.dataset.rows_in_table(case)[0])
            number = math.nan if key.numbers is None else float(key.numbers[row])
            return number if math.isfinite(number) and number not in key.labels else key.cell(row)
        if key == "row":
            return int(self.dataset.row_numbers(case)[0])
        if key == "outcome":
            return OUTCOMES[outcome_of(self.dataset, column, self.cut, int(case[0]))]
        return score_cell(self.result.scale, float(self.dataset.scores[column].values[case[0]]))

    def text(self, line: int, place: int) -> str:
        cell = self.cell(line, place)
        return formatting.number(cell) if isinstance(cell, float) else str(cell)

    def rows(self) -> Iterator[Row]:
        yield tuple(self.header)
        for line in range(len(self.cases)):
            yield tuple(self.cell(line, place) for place in range(len(self.keys)))
