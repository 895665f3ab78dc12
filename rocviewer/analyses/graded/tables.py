"""The tables of a comparison of grades."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rocviewer.analyses.graded.compute import Graded
from rocviewer.core import Estimate
from rocviewer.data.dataset import Dataset
from rocviewer.document.kinds import COUNT, INDEX, RATE, TEXT, Kind, Typed
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate, text_table
from rocviewer.support.formatting import counted

STEPS = {"exact": 0, "within_one": 1}  # by how many grades two results may differ and still agree
KAPPA = replace(INDEX, undefined="every specimen is in one cell", unbounded="no interval")
_RIGHT = replace(TEXT, is_number=True)
_DIFFERENCE = Kind(lambda steps: f"{counted(abs(steps), 'grade')} {'higher' if steps > 0 else 'lower'}")
Columns = list[ResultColumn[int]]


class Line(NamedTuple):
    """A measure. A rate has the fraction that it is made of."""

    name: str
    estimate: Estimate
    fraction: tuple[int, int] | None


def cross_table(title: str, test: str, grading: Graded) -> ResultTable:
    """The test's grades (rows) against the comparator's (columns), with totals and the diagonal marked."""
    table = grading.pairs.table
    lines = [*zip(grading.grades, table.tolist(), strict=True), ("Total", table.sum(axis=0).tolist())]

    def column(place: int) -> ResultColumn[tuple[str, list[int]]]:
        return ResultColumn("", grading.grades[place], COUNT, lambda line: line[1][place])

    places = range(len(grading.grades))
    columns: list[ResultColumn[tuple[str, list[int]]]] = [
        ResultColumn("", test, TEXT, lambda line: line[0], 1.3),
        *map(column, places),
        ResultColumn("", "Total", COUNT, lambda line: sum(line[1])),
    ]
    return replace(tabulate(title, columns, lines), marked=frozenset((place, place + 1) for place in places))


def measures_table(title: str, lines: Sequence[Line], interval: str) -> ResultTable:
    """The measures of agreement, each with its estimate and, for a rate, its count of specimens."""

    def fraction(line: Line) -> str:
        return "{:,} of {:,}".format(*line.fraction) if line.fraction else ""

    def estimate(line: Line) -> Typed:
        return Typed(RATE if line.fraction else KAPPA, line.estimate)

    columns: list[ResultColumn[Line]] = [
        ResultColumn("", "Measure", TEXT, lambda line: line.name, 1.5),
        ResultColumn("", "Specimens", _RIGHT, fraction),
        ResultColumn("", f"Estimate ({interval})", RATE, estimate, 1.5, "strong"),
    ]
    return tabulate(title, columns, lines)


def specimen_columns(dataset: Dataset, test: str, grading: Graded) -> Columns:
    """The columns of a list of specimens, whose rows are the pairs' indices.

    A specimen goes by its row, and by an ID only if the user chose a column of them.
    """
    pairs = grading.pairs
    rows = dataset.rows_in_table(grading.cases)
    columns: Columns = [ResultColumn("", "Row", TEXT, lambda pair: dataset.table.row_numbers.item(rows[pair]), 0.5)]
    if (ids := dataset.id_column) is not None:
        columns.append(ResultColumn("", ids.name, TEXT, lambda pair: ids.cell(rows.item(pair))))
    columns += [
        ResultColumn("", dataset.truth.column or "", TEXT, lambda pair: grading.grades[pairs.comparator[pair]]),
        ResultColumn("", test, TEXT, lambda pair: grading.grades[pairs.test[pair]]),
        ResultColumn("", "Difference", _DIFFERENCE, pairs.steps.item),
    ]
    if dataset.counts is not None:
        columns.append(ResultColumn("", "Specimens", COUNT, pairs.counts.item, 0.6))
    return columns


def far_apart(title: str, dataset: Dataset, test: str, grading: Graded, most: int | None) -> ResultTable:
    """The specimens that differ by more than one grade, the farthest first: the first `most`, or all for None."""
    table = tabulate(title, specimen_columns(dataset, test, grading), grading.far_apart[:most].tolist())
    return replace(table, is_tight=True)


def sentence_table(title: str, name: str, *sentences: str) -> ResultTable:
    """A table of one column, with a sentence in each row."""
    return text_table(title, {name: 1}, ([sentence] for sentence in sentences))


def as_text(table: ResultTable) -> list[str]:
    """The table as aligned lines for a terminal, where brackets mark a cell."""
    lines = [list(table.headings), *map(list, table.texts)]
    for row, place in table.marked:
        lines[row + 1][place] = f"[{lines[row + 1][place]}]"
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines]
