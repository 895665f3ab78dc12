"""The parts of a threshold that differs by group."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.subgroups.options import Grouping
from rocviewer.core.calls import OUTCOMES
from rocviewer.core.curve import cut_at
from rocviewer.core.metrics import METRICS
from rocviewer.data.table import folded
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Matrix, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.common_columns import (
    count_column,
    metric_column,
    rate_columns,
    threshold_subject,
    weighted_column,
)
from rocviewer.document.figures.outlines import rates, visible_points
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.roc import position
from rocviewer.document.figures.shapes import Callout, Figure
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.kinds import TEXT
from rocviewer.document.rows import Row, Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.edits.group_edits import set_group_cut
from rocviewer.model.results.curves import auc_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed

_MOST_LABELLED = 4


class GroupThresholds(Analysis):
    """The analysis that shows each group's own threshold, and the counts that they give together."""

    key = "per_group"
    title = "A threshold for each group"
    page_key = "groups"
    section = "comparison"
    sheet = "Thresholds"
    figures: ClassVar[Mapping[str, str]] = {"per-group": "Each &group's threshold"}
    purpose = "Give each group a threshold of its own first."
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return any(test.visible and study.threshold(test.in_use).per_group for test in study.tests)

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study)

    @property
    def _tests(self) -> list[TestResult]:
        return [result for result in self.view.results.shown if result.in_use.groups]

    @override
    def lacks(self) -> Lack | None:
        return None if is_split_as_threshold(self.view) else Lack("")

    def _figure(self, result: TestResult) -> Figure:
        view = self.view.at(result.test.in_use)
        drawn = _drawn(result.in_use)
        parts = [
            (
                group.name,
                replace(result, ranked=group.ranked, auc=auc_of(group.curve, view.settings), thresholds=(group,)),
            )
            for group in drawn
        ]
        figure = parts_figure(view, parts)
        if len(drawn) > _MOST_LABELLED:
            return figure
        tags = [Callout(*position(group), group.text, view.palette.part_colour(at)) for at, group in enumerate(drawn)]
        return replace(figure, overlay=(*figure.overlay, *tags))

    @override
    def figure(self, key: str) -> Figure:
        if not self._tests:
            raise InputError(f"This study has nothing for the {key} figure.", self.purpose)
        return self._figure(self.view.result if self.view.result in self._tests else self._tests[0])

    def _table(self, result: TestResult) -> ResultTable:
        columns: list[ResultColumn[ThresholdResult]] = [
            ResultColumn("name", "Group", TEXT, lambda group: group.name, 1.6),
            ResultColumn("text", "Positive if", TEXT, lambda group: group.text, 1.4),
            ResultColumn("rule", "", TEXT, lambda group: group.cut.rule),
            ResultColumn("value", "", TEXT, lambda group: group.value),
            ResultColumn("origin", "", TEXT, lambda group: "shared" if group.spelled else group.origin),
            *(count_column(outcome, 0.8) for outcome in ("tp", "fn", "fp", "tn")),
            *map(weighted_column, OUTCOMES),
            *(replace(column, key="") for column in rate_columns(self.view, 2.4)),
        ]
        subject = partial(threshold_subject, result.name)
        return tabulate("Each group's threshold", columns, _by_group(result).groups, "per_group.groups", subject)

    def _pooled_table(self, result: TestResult) -> ResultTable:
        counts = [*map(count_column, OUTCOMES), *map(weighted_column, OUTCOMES)]
        columns = [*counts, *(metric_column(self.view, metric) for metric in METRICS.values())]
        return tabulate("Pooled", columns, [_by_group(result)], self.key, lambda _: Subject(result.name))

    def _note(self, result: TestResult) -> str:
        threshold = result.in_use
        sentences = []
        if chosen := [group.name for group in threshold.groups if group.is_chosen]:
            sentences.append(f"These data chose the threshold of {listed(chosen)}, so expect less in new cases.")
        if without := sum(result.ranked.valid) - threshold.tally.confusion("wrong").seen.total:
            sentences.append(f"No result, for want of a group: {formatting.counted(without, 'case')}.")
        return " ".join([*sentences, counts_note(self.view)])

    @override
    def page(self) -> Iterator[Block]:
        result = self.view.result
        handles = tuple(map(_handle, _drawn(result.in_use)))
        yield subheading(f"{result.name}: positive if {phrases.rule_in_full(result.in_use)}")
        yield Picture(self._figure(result), 340, kind="per-group", handles=handles)
        yield self._table(result)
        how = "" if self.view.is_validation else "Drag a marker along its group's curve. "
        yield Text(how + self._note(result), "note")

    @override
    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        for result in self._tests:
            rule = Text(f"{result.name} is positive if {phrases.rule_in_full(result.in_use)}.")
            matrix = Matrix(result.in_use.counts, self.view.words)
            yield SideBySide((Picture(self._figure(result), 320),), (rule, matrix), 0.56, True)
            yield from (self._table(result), Text(self._note(result), "note"))

    @override
    def test_json(self, result: TestResult) -> Json:
        if self.withheld or not _by_group(result).groups:
            return {self.key: None}
        return {self.key: {"groups": self._table(result).records()} | self._pooled_table(result).records()[0]}

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        if result.in_use.groups:
            yield from self._table(result).figure_rows()
            yield from self._pooled_table(result).figure_rows()

    @override
    def methods(self) -> Iterator[Method]:
        criteria = filter(None, (result.in_use.criterion for result in self._tests))
        purposes = list(dict.fromkeys(phrases.purpose(criterion, self.view.words) for criterion in criteria))
        how = f", chosen within the group for {listed(purposes)} unless it was set" if purposes else ""
        yield Method(f"Each group had its own threshold{how}, and the groups' counts were pooled")


def counts_note(view: View) -> str:
    """The note under a table of groups, which explains its counts."""
    if view.dataset.weighting:
        return f"{view.words.abbreviations} The counts are the cases seen, while the rates allow for their weights."
    return view.words.abbreviations


def is_split_as_threshold(view: View) -> bool:
    """Whether the active threshold differs by group, and the user has not asked for other subgroups."""
    rule = view.threshold.rule
    grouping = view.study.chosen(Grouping)
    if not isinstance(rule, ByGroup):
        return False
    return grouping is None or folded(grouping.column) == folded(rule.column)


def _by_group(result: TestResult) -> ThresholdResult:
    """The first of the test's thresholds that differs by group, starting from the one in use, or else that one."""
    return next((threshold for threshold in result.listed_thresholds if threshold.groups), result.in_use)


def _drawn(threshold: ThresholdResult) -> list[ThresholdResult]:
    return [group for group in threshold.groups if group.curve.positives and group.curve.negatives]


def _handle(group: ThresholdResult) -> Handle:
    curve = group.curve

    def moved(point: int) -> Edit:
        cut = cut_at(curve, min(max(point, 0), len(curve.scores)))
        return partial(set_group_cut, at=group.address, group=group.name, cut=cut, dragged=True)

    def to(x: float, y: float) -> Edit:
        points = visible_points(curve)
        across, up = rates(curve, points)
        return moved(int(points[np.argmin(np.hypot(across - x, up - y))]))

    return Handle(
        f"{group.name} {group.text}", *position(group), to, lambda steps: moved(group.point + steps), group.address
    )
