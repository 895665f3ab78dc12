"""Makes one row of the rows with the same ID."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.data.choice import Treat
from rocviewer.data.steps.cells import one_value_each, value_codes
from rocviewer.data.steps.ids import groups_by
from rocviewer.data.steps.merging import METHOD_NAMES, Merged, Method, merged
from rocviewer.data.steps.step import Effect, Stage, Step


@dataclass(frozen=True)
class Replicates(Step):
    """Makes one row of the rows that share an ID, taking the mean or another of each column's results."""

    id: str
    method: Method = "mean"

    rank = 2

    @property
    @override
    def text(self) -> str:
        return f"Took the {METHOD_NAMES[self.method]} result of each {self.id}"

    @property
    @override
    def calculates(self) -> bool:
        return True

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        table = stage.table
        ids = stage.table.column(self.id)
        groups = groups_by(ids, len(table))
        differing = dict(table.differing)
        results: list[Merged] = []
        for column in table.columns:
            if column is ids:
                results.append(Merged(column.picked(groups.first)))
                continue
            rows, odd_row = one_value_each(value_codes(column, len(table)), groups)
            if odd_row is None and column.ranges is None:  # Equal numbers may stand for different ranges.
                results.append(Merged(column.picked(rows)))
                continue
            if odd_row is not None:
                differing[column.name] = ids.cell(odd_row)
            if result := merged(table, column, groups.codes, len(groups), self.method, treats):
                results.append(result)
        merged_table = table.merged_into(groups.first, tuple(result.column for result in results), differing)
        return Stage(merged_table), merging_effect(len(table), len(groups), results)


def merging_effect(before: int, after: int, results: list[Merged]) -> Effect:
    """What a step did that turned these many rows into fewer."""
    cautions = tuple(caution for result in results for caution in result.cautions)
    treated = tuple(key for result in results for key in result.treated)
    questions = tuple(question for result in results for question in result.questions)
    return Effect(after, f"{before:,} → {after:,}", cautions=cautions, treated=treated, questions=questions)
