"""The hit rates and the limit of detection: their page, report, JSON and rows."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Json, Method
from rocviewer.analyses.hit_rate import sentences
from rocviewer.analyses.hit_rate.compute import RATES, Detection, Level, detection_of
from rocviewer.analyses.hit_rate.figure import can_be_drawn, hit_rate_figure, reading_handles
from rocviewer.analyses.hit_rate.lots import lot_questions
from rocviewer.analyses.hit_rate.options import HIT_RATE, LEVEL_FOR, DilutionPanel
from rocviewer.analyses.leader import Leader, Measure
from rocviewer.analyses.together import Together
from rocviewer.core import Estimate
from rocviewer.data.columns.dilutions import holds_levels
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question, unanswered
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, subheading
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, NUMBER, RATE, STATED_RATE, TEXT
from rocviewer.document.rows import Row, Subject, figure_rows, score_cell
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.questions import answers_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError

_FINNEY = "Finney DJ. Probit Analysis, 3rd ed. Cambridge University Press, 1971."


class HitRates(Leader):
    """For replicates at known levels: the hit rate at each, a probit curve, and the limit of detection."""

    key = "hit_rate"
    title = "Hit rate"
    purpose = "For replicates at known levels: the hit rate at each, and the limit of detection."
    options = DilutionPanel
    flags = HIT_RATE, LEVEL_FOR
    phase = "verify"
    judges_calls = False
    shows_groups = True
    report_title = "Hit rate and limit of detection"
    figures: ClassVar = {"hit-rate": "Hit rate and probit curve"}
    # The limit of detection comes first, since the criterion dialog starts with the first.
    measures: ClassVar = {key: Measure(key.upper(), "level", is_better_low=True) for key in reversed(RATES)}
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def is_offered_in(cls, study: Study) -> bool:
        dataset = study.dataset
        if dataset.weighting:
            return False
        return any(
            scores.scale.kind != "grade"
            and holds_levels(name, np.where(dataset.truth.known, scores.values, np.nan), dataset.counts)
            for name, scores in dataset.scores.items()
        )

    @classmethod
    @override
    def questions(cls, study: Study) -> list[Question]:
        return lot_questions(study)

    def _of(self, result: TestResult) -> Detection:
        return detection_of(self.view.results, result)

    def _named(self, result: TestResult, sentence: str) -> str:
        return f"{result.name}: {sentence}" if len(self.view.results.shown) > 1 else sentence

    @property
    def _read_at(self) -> float:
        return self.chosen(DilutionPanel).read_at

    @property
    def _asked_for(self) -> float:
        return self.chosen(DilutionPanel).asked_for

    def _lots_table(self, result: TestResult) -> ResultTable:
        columns: list[ResultColumn[Detection]] = [
            ResultColumn("", "Group", TEXT, lambda lot: lot.name, 1.2),
            ResultColumn("", "C50", sentences.LEVEL, lambda lot: lot.level_for(0.5).value, 0.8),
            ResultColumn("", f"C95 ({self.view.interval})", sentences.LEVEL, lambda lot: lot.level_for(0.95), 2.3),
        ]
        return tabulate(self._named(result, "Each on its own"), columns, self._of(result).lots)

    def _levels_table(self, result: TestResult) -> ResultTable:
        detection = self._of(result)
        scale = detection.scale
        has_invalid = any(level.invalid for level in detection.levels)

        def name(level: Level) -> str:
            return "0 (blank)" if level.is_blank else scale.text(level.value)

        columns: list[ResultColumn[Level]] = [
            ResultColumn("level", "", NUMBER, lambda level: _cell(detection, level), measure=""),
            ResultColumn("", "Level", TEXT, name, 1.1),
            ResultColumn("hits", "Hits", COUNT, lambda level: level.hits, 0.6),
            ResultColumn("replicates", "Replicates", COUNT, lambda level: level.replicates, 1.1),
            ResultColumn("invalid", "Left out" if has_invalid else "", COUNT, lambda level: level.invalid, 0.9),
            ResultColumn("rate", f"Hit rate ({self.view.interval})", RATE, lambda level: level.rate, 2.2),
        ]
        table = tabulate(
            self._named(result, "Hits at each level"),
            columns,
            detection.levels,
            "levels",
            lambda level: Subject(result.name, None, _cell(detection, level)),
        )
        note = "Left out: invalid runs, and replicates without a result." if has_invalid else ""
        return replace(table, is_tight=len(detection.levels) > 10, note=note)

    def _fitted_table(self, result: TestResult, rates: list[float]) -> ResultTable:
        detection = self._of(result)

        def name(rate: float) -> str:
            return f"{sentences.name_of(rate)}, extrapolated" if detection.beyond(rate) else sentences.name_of(rate)

        columns: list[ResultColumn[float]] = [
            ResultColumn("", "All pooled" if detection.lots else "Point", TEXT, name, 1.7),
            ResultColumn("", "Hit rate", STATED_RATE, lambda rate: rate, 0.8),
            ResultColumn("", f"Level ({self.view.interval})", sentences.LEVEL, detection.level_for, 2.3),
        ]
        table = tabulate(self._named(result, "From the probit curve"), columns, rates)
        note = sentences.fit_text(detection)
        if any(map(detection.beyond, rates)):
            note += " An extrapolated level lies beyond the tested ones."
        return replace(table, note=note)

    def _tables_of(self, result: TestResult, with_reading: bool = True) -> Iterator[ResultTable]:
        detection = self._of(result)
        if detection.lots:
            yield self._lots_table(result)
        if detection.curve:
            rates = {*RATES.values(), self._asked_for} if with_reading else RATES.values()
            yield self._fitted_table(result, sorted(rates))
        if detection.levels:
            yield self._levels_table(result)

    def _beside(self, result: TestResult, with_reading: bool) -> tuple[Block, ...]:
        blocks: list[Block] = []
        for table in self._tables_of(result, with_reading):
            blocks.append(self.titled(table))
            if table.note:
                blocks.append(Text(table.note, "note"))
        return tuple(blocks)

    @override
    def tables(self) -> Iterator[ResultTable]:
        return Together(self.view, self.kinds).leader_tables()

    @override
    def cohort_tables(self) -> Iterator[ResultTable]:
        for result in self.view.results.shown:
            yield from self._tables_of(result)

    @override
    def page(self) -> Iterator[Block]:
        view = self.view
        result = view.result
        detection = self._of(result)
        yield Text(self._named(result, sentences.headline(detection, view.interval)), "finding")
        yield Text(sentences.observed(detection))
        tables = view.kept("hit rate tables", (detection, result.name), lambda: self._beside(result, False))
        if not can_be_drawn(detection):
            yield from tables
            return
        handles = reading_handles(view, detection, self._read_at)
        left: list[Block] = [Picture(self.figure("hit-rate"), 260, kind="hit-rate", fills=True, handles=handles)]
        if detection.curve:
            left.append(Text(sentences.reading(detection, self._read_at, view.interval)))
            left.append(Text("Drag either line, or use the arrow keys, to read the level for any rate.", "note"))
        yield SideBySide(tuple(left), tables, 0.58)

    @override
    def figure(self, key: str) -> Figure:
        detection = self._of(self.view.result)
        if not can_be_drawn(detection):
            raise InputError("The hit rates cannot be drawn on a log axis.", detection.reason)
        return hit_rate_figure(self.view, self.view.result, detection, self._read_at)

    @override
    def findings(self) -> Iterator[str]:
        for result in self.view.results.shown:
            detection = self._of(result)
            yield self._named(result, sentences.headline(detection, self.view.interval))
            if observed := sentences.observed(detection):
                yield observed

    @override
    def opening(self) -> Iterator[Block]:
        shown = self.view.results.shown
        for result in shown:
            detection = self._of(result)
            if len(shown) > 1:
                yield subheading(result.name)
            if not can_be_drawn(detection):
                yield from self._beside(result, True)
                continue
            # The report always marks the limit of detection, wherever the line was left.
            figure = self.captioned(hit_rate_figure(self.view, result, detection, RATES["c95"]))
            yield SideBySide((Picture(figure, 235), Text(figure.caption, "caption")), self._beside(result, True), 0.5)

    @override
    def report(self) -> Iterator[Block]:
        return iter(())

    @override
    def summary(self) -> Iterator[str]:
        for result in self.view.results.shown:
            detection = self._of(result)
            lines = [self._named(result, sentences.headline(detection, self.view.interval))]
            lines += [f"  {lot.name}: {sentences.headline(lot, self.view.interval)}" for lot in detection.lots]
            lines.append(sentences.observed(detection))
            if detection.curve:
                for rate in sorted({*RATES.values(), self._asked_for}):
                    lines.append(
                        f"  {sentences.name_of(rate)}: {sentences.reading(detection, rate, self.view.interval)}"
                    )
                lines.append(f"  {sentences.fit_text(detection)}")
            for level in detection.levels:
                counts = f"{level.hits:,} of {level.replicates:,}, {RATE.text(level.rate)}"
                left_out = f"; {level.invalid:,} left out" if level.invalid else ""
                lines.append(f"  At {sentences.tested_text(detection, level)}: {counts}{left_out}")
            yield "\n".join(filter(None, lines))

    @override
    def measure(self, result: TestResult, key: str) -> Estimate:
        return self._of(result).judged_level(RATES[key])

    @override
    def obstacle(self, result: TestResult, key: str) -> str:
        study = (self.view.development or self.view).study
        if unanswered(lot_questions(study), answers_of(study)):
            return "First answer whether the lots are pooled."
        return self._of(result).obstacle(RATES[key])

    @override
    def json(self) -> Json:
        return {}

    @override
    def test_json(self, result: TestResult) -> Json:
        if not self.is_on:
            return {self.key: None} if self.is_wanted else {}
        detection = self._of(result)
        return {
            self.key: {
                "levels": self._levels_table(result).records(),
                **{key: asdict(detection.level_for(rate)) for key, rate in RATES.items()},
                "extrapolated": [key for key, rate in RATES.items() if detection.beyond(rate)],
                "level_for": {
                    "rate": self._asked_for,
                    "level": asdict(detection.level_for(self._asked_for)),
                    "extrapolated": bool(detection.beyond(self._asked_for)),
                },
                "lots": [
                    {"name": lot.name, "reason": lot.reason or None, "lowest_95": _lowest_cell(lot)}
                    | {key: asdict(lot.level_for(rate)) for key, rate in RATES.items()}
                    for lot in detection.lots
                ],
                "fit_p": detection.fit_p,
                "lowest_95": _lowest_cell(detection),
                "reason": detection.reason or None,
            }
        }

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        detection = self._of(result)
        subject = Subject(result.name)
        for rate in sorted({*RATES.values(), self._asked_for}):
            name = sentences.name_of(rate).lower()
            yield from figure_rows(subject, {name: detection.level_for(rate)}, self.key)
            if detection.beyond(rate):
                yield from figure_rows(subject, {f"{name}.extrapolated": 1}, self.key)
        for lot in detection.lots:
            levels = {key: lot.level_for(rate) for key, rate in RATES.items()}
            yield from figure_rows(Subject(result.name, lot.name), levels, f"{self.key}.lots")
        lowest = _lowest_cell(detection)
        yield from figure_rows(subject, {"fit_p": detection.fit_p, "lowest_95": lowest}, self.key)
        yield from self._levels_table(result).figure_rows(f"{self.key}.levels")

    @override
    def methods(self) -> Iterator[Method]:
        settings = self.view.settings
        curves = [detection.curve for detection in map(self._of, self.view.results.shown) if detection.curve]
        is_clustered = any(self._of(result).is_clustered for result in self.view.results.shown)
        interval = "Clopper–Pearson" if settings.interval == "exact" and not is_clustered else "Wilson"
        yield Method(
            f"A hit is a replicate with “{self.view.study.classes.positive}”. The hit rate at each level has a "
            f"{interval} {self.view.interval}"
        )
        if curves:
            yield Method(
                "A probit curve on the log of the level was fitted by maximum likelihood, without the blanks, and "
                "checked by Pearson's test. C5, C50 and C95 are the levels that it detects 5%, 50% and 95% of the "
                "time, with delta-method intervals on the log scale by Student's t. C95 is the limit of detection",
                (_FINNEY,),
            )
        if is_clustered:
            yield Method(
                f"Replicates with the same {settings.cluster} were taken as a cluster, which widens the intervals by "
                "the design effect and a sandwich variance; the test of fit does not allow for it"
            )

    @override
    def notices(self) -> Iterator[Notice]:
        for result in self.view.results.shown:
            for code, message in sentences.cautions(self._of(result)):
                notice = Notice(code, message, result.id)
                yield notice.of(result.name) if len(self.view.results.shown) > 1 else notice


def _lowest_cell(detection: Detection) -> float | str | None:
    return _cell(detection, detection.lowest_95) if detection.lowest_95 else None


def _cell(detection: Detection, level: Level) -> float | str:
    """A number where the level is one, and otherwise the word or limit as it was written."""
    cell = score_cell(detection.scale, level.value)
    assert isinstance(cell, float | str)
    return cell
