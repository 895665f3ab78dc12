"""A threshold for each group, with the pooled counts beside those of the single threshold."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.core import Confusion, Estimate, measure
from rocviewer.core.clusters import pooled
from rocviewer.core.curve import counts_at, cut_at, point_of
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Matrix, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.figures.outlines import rates, visible_points
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.shapes import Callout, Figure
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.kinds import COUNT, RATE, TEXT, metric_kind
from rocviewer.document.rows import Row, Subject, rule_cell
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.edits.combination_edits import by_group_test, set_group_cut
from rocviewer.model.notices import Notice
from rocviewer.model.results.curves import auc_of
from rocviewer.model.results.per_group import GroupThreshold, group_criterion, group_curves, group_thresholds
from rocviewer.model.results.results import TestResult
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_OUTCOMES = ("tp", "fp", "tn", "fn")
_MOST_LABELLED = 4


class GroupThresholds(Analysis):
    key, title, page_key, section = "per_group", "A threshold for each group", "groups", "comparison"
    commands, sheet = ("group-values", "group-test"), "Thresholds"
    figures: ClassVar[Mapping[str, str]] = {"per-group": "Each &group's threshold"}
    purpose = "Give each group a threshold of its own first."
    json_when_off: ClassVar[Json] = {}

    @classmethod
    def has_options_in(cls, study: Study) -> bool:
        return any(test.per_group and test.visible for test in study.tests)

    @property
    def _tests(self) -> list[TestResult]:
        return [one for one in self.view.results.shown if one.test.per_group]

    def lacks(self) -> Lack | None:
        return None if phrases.grouped_test(self.view) else Lack("")

    def _groups(self, result: TestResult) -> list[GroupThreshold]:
        study, test = self.view.study, result.test
        return group_thresholds(study, test, result.thresholds[0].cut, self.view.get(group_curves(study, test)))

    def _measured(self, counts: Confusion) -> dict[str, Estimate]:
        return measure(counts, confidence=self.view.settings.confidence, interval=self.view.settings.interval)

    def _both(self, result: TestResult) -> tuple[Confusion, Confusion]:
        """The same cases at the single threshold, and at their groups' own."""
        groups, cut = self._groups(result), result.thresholds[0].cut
        single = pooled(counts_at(one.curve, point_of(one.curve, cut)) for one in groups)
        return single, pooled(one.counts for one in groups)

    def _figure(self, result: TestResult) -> Figure:
        view, first = self.view.at(result.test.first), result.thresholds[0]
        drawn = _drawn(self._groups(result))
        parts = [
            (
                one.name,
                replace(
                    result,
                    curve=one.curve,
                    auc=auc_of(one.curve, view.settings),
                    thresholds=(first.moved(one.curve, one.cut),),
                ),
            )
            for one in drawn
        ]
        figure = parts_figure(view, parts)
        tags = [Callout(*_place(one), one.text, view.palette.part_colour(at)) for at, one in enumerate(drawn)]
        return replace(figure, overlay=(*figure.overlay, *tags * (len(tags) <= _MOST_LABELLED)))

    def figure(self, key: str) -> Figure:
        return self._figure(phrases.grouped_test(self.view) or self._tests[0])

    def _table(self, result: TestResult) -> ResultTable:
        def rate(key: str) -> ResultColumn[GroupThreshold]:
            name = f"{self.view.words.label(METRICS[key])} ({self.view.interval})"
            return ResultColumn("", name, RATE, lambda one: self._measured(one.counts)[key], 2.4)

        def count(key: str) -> ResultColumn[GroupThreshold]:
            return ResultColumn(key, key.upper(), COUNT, lambda one: getattr(one.counts, key), 0.8)

        columns: list[ResultColumn[GroupThreshold]] = [
            ResultColumn("name", "Group", TEXT, lambda one: one.name, 1.6),
            ResultColumn("", "Positive if", TEXT, lambda one: one.text, 1.4),
            ResultColumn("rule", "", TEXT, lambda one: one.cut.rule),
            ResultColumn("value", "", TEXT, lambda one: one.scale.plain_value(one.cut.value)),
            ResultColumn("origin", "", TEXT, lambda one: one.origin),
            *map(count, ("tp", "fn", "fp", "tn")),
            *map(rate, ("sensitivity", "specificity")),
        ]

        def subject(one: GroupThreshold) -> Subject:
            return Subject(result.name, one.name, rule_cell(one.scale, one.cut))

        return tabulate("Each group's threshold", columns, self._groups(result), "per_group.groups", subject)

    def _pooled_table(self, result: TestResult) -> ResultTable:
        counts = self._both(result)[1]
        figures = self._measured(counts)
        columns: list[ResultColumn[str]] = [
            *(ResultColumn(key, "", COUNT, partial(lambda key, _: getattr(counts, key), key)) for key in _OUTCOMES),
            *(
                ResultColumn(
                    f"metrics.{key}", "", metric_kind(one), partial(lambda key, _: figures[key], key), measure=key
                )
                for key, one in METRICS.items()
            ),
        ]
        return tabulate("Pooled", columns, [result.name], self.key, Subject)

    def _finding(self, result: TestResult) -> str:
        (single, own), words = self._both(result), self.view.words
        assert result.test.per_group
        groups, column = self._groups(result), result.test.per_group.column
        each = ", ".join(f"{one.name} {one.text}" for one in groups)
        lead = f"With a threshold for each group of {column}" + f" ({each})" * (len(groups) <= _MOST_LABELLED)
        if len({one.text for one in groups}) == 1:
            lead = f"Every group of {column} has the same threshold, so {column} plays no part. At {groups[0].text}"
        return (
            f"{lead}, {result.name} has "
            f"{words.tally('tp', own.tp)} and {words.tally('fp', own.fp)}. "
            f"At {result.thresholds[0].text} for all, it has {single.tp:,} and {single.fp:,}."
        )

    def _note(self, result: TestResult) -> str:
        groups, counts = self._groups(result), result.thresholds[0].counts
        chosen = [one.name for one in groups if one.is_chosen]
        without = counts.total - sum(one.counts.total for one in groups)
        return (
            f"These data chose the threshold of {listed(chosen)}, so expect less in new cases. " * bool(chosen)
            + f"Left out for want of a group: {formatting.counted(without, 'case')}. " * bool(without)
            + self.view.words.abbreviations
        )

    def _matrices(self, result: TestResult) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
        (single, own), words = self._both(result), self.view.words
        return (
            (subheading("Each group at its own threshold"), Matrix(own, words)),
            (subheading(f"All at {result.thresholds[0].text}"), Matrix(single, words)),
        )

    def page(self) -> Iterator[Block]:
        result = phrases.grouped_test(self.view)
        assert result is not None
        handles = tuple(_handle(self.view, result, one) for one in _drawn(self._groups(result)))
        own, single = self._matrices(result)
        yield Text(self._finding(result), "finding")
        yield SideBySide(
            (Picture(self._figure(result), 340, kind="per-group", handles=handles),), (*own, *single), 0.56
        )
        yield self._table(result)
        yield Text(f"Drag a marker along its group's curve. {self._note(result)}", "note")

    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        for result in self._tests:
            own, single = self._matrices(result)
            yield Text(self._finding(result), keep_with_next=True)
            yield SideBySide((Picture(self._figure(result), 320),), (*own, *single), 0.56, True)
            yield from (self._table(result), Text(self._note(result), "note"))

    def verdicts(self) -> Iterator[str]:
        return map(self._finding, self._tests)

    def summary(self) -> Iterator[str]:
        for result in self._tests:
            yield "\n".join([self._finding(result), *(f"  {one.name}: {one.text}" for one in self._groups(result))])

    def test_json(self, result: TestResult) -> Json:
        if not result.test.per_group:
            return {self.key: None}
        return {self.key: {"groups": self._table(result).records()} | self._pooled_table(result).records()[0]}

    def test_rows(self, result: TestResult) -> Iterator[Row]:
        for table in (self._table(result), self._pooled_table(result)) if result.test.per_group else ():
            yield from table.figure_rows()

    def methods(self) -> Iterator[Method]:
        chosen = (
            one
            for one in self._tests
            if any(group.origin not in ("fixed", "shared", "dragged") for group in self._groups(one))
        )
        purposes = dict.fromkeys(phrases.purpose(group_criterion(one.test), self.view.words) for one in chosen)
        how = f", chosen within the group for {listed([*purposes])} unless it was set" * bool(purposes)
        yield Method(f"Each group had its own threshold{how}, and the groups' counts were pooled")

    def notices(self) -> Iterator[Notice]:
        study = self.view.study
        if any(kind.phase == "verify" and kind.options and kind.has_options_in(study) for kind in self.kinds):
            for result in (one for one in self._tests if not by_group_test(study, one.id)):
                message = (
                    f"{result.name}: verdicts and new batches go by its single threshold. "
                    "To go by the groups' own, use them as a test."
                )
                yield Notice("single-threshold", message, result.id)


def _drawn(groups: list[GroupThreshold]) -> list[GroupThreshold]:
    return [one for one in groups if one.curve.positives and one.curve.negatives]


def _place(group: GroupThreshold) -> tuple[float, float]:
    counts = group.counts
    return counts.fp / counts.negatives, counts.tp / counts.positives


def _handle(view: View, result: TestResult, group: GroupThreshold) -> Handle:
    curve = group.curve

    def moved(point: int) -> Edit:
        cut = cut_at(curve, min(max(point, 0), len(curve.scores)))
        return partial(set_group_cut, test_id=result.id, group=group.name, cut=cut, dragged=True)

    def to(x: float, y: float) -> Edit:
        across, up = rates(curve, points := visible_points(curve))
        return moved(int(points[np.argmin(np.hypot(across - x, up - y))]))

    return Handle(
        f"{group.name} {group.text}", *_place(group), to, lambda steps: moved(group.point + steps), view.active
    )
