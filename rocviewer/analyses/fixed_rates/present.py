"""The best rate that each test reaches while the other is held."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.fixed_rates.options import AT, FixedRates
from rocviewer.core import Estimate
from rocviewer.core.bootstrap import ROUNDS
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import counts_at
from rocviewer.core.summaries import held_interval
from rocviewer.document.blocks import Block, Text
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Dots, Line, Shape
from rocviewer.document.kinds import RATE
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.weighted_methods import widened_for_weights
from rocviewer.model.results.curves import choice_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting


class AtFixedRates(Analysis):
    """Each test's best sensitivity at a fixed specificity, or the reverse, with a bootstrap interval."""

    key = "at"
    title = "At a fixed rate"
    phase = None
    section = "tests"
    options = FixedRates
    flags = (AT,)
    sheet = "Thresholds"
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    def _reached(self, result: TestResult) -> dict[Criterion, Estimate]:
        """The best that the other rate can be, for each target.

        In the window they have no limits until those have been worked out.
        """
        view = self.view
        curve = result.curve

        def estimate(target: Criterion) -> Estimate:
            counts = counts_at(curve, choice_of(view.study, curve, target).get().point)
            inputs = curve, target, view.settings.confidence, view.settings.seed
            limits = view.peek(view.results.job("held interval", inputs, lambda tick: held_interval(*inputs, tick)))
            value = counts.tp / counts.positives if target.key == "spec" else counts.tn / counts.negatives
            return Estimate(value, *limits) if limits else Estimate(value)

        return {target: estimate(target) for target in self.chosen(FixedRates).targets}

    def _sentences(self, result: TestResult) -> Iterator[str]:
        words = self.view.words
        for target, estimate in self._reached(result).items():
            held = words.specificity if target.key == "spec" else words.sensitivity
            best = words.sensitivity if target.key == "spec" else words.specificity
            point = choice_of(self.view.study, result.curve, target).get().point
            wanted = f"{held} of at least {formatting.criterion_amount(target)}"
            if not estimate.value:
                yield f"No threshold gives {wanted} together with any {best}."
                continue
            rule = result.scale.point_text(result.curve, point)
            where = "" if result.test.score.made_from else f", at {rule}"
            yield f"With {wanted}, the best {best} is {RATE.text(estimate)}{where}."

    @override
    def beside_threshold(self) -> Iterable[str]:
        return self._sentences(self.view.result)

    @override
    def test_report(self, result: TestResult) -> Iterator[Block]:
        yield Text(" ".join(self._sentences(result)))

    @override
    def summary(self) -> Iterator[str]:
        return (f"{result.name}: {' '.join(self._sentences(result))}" for result in self.view.results.shown)

    @override
    def test_json(self, result: TestResult) -> Json:
        reached = self._reached(result).items() if self.is_on else ()
        return {
            self.key: [{"target": formatting.criterion_code(target), **vars(estimate)} for target, estimate in reached]
        }

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        for target, estimate in self._reached(result).items():
            yield from figure_rows(Subject(result.name, formatting.criterion_code(target)), {self.key: estimate})

    @override
    def methods(self) -> Iterator[Method]:
        yield Method(
            "Sensitivity at a fixed specificity, or the reverse, has a percentile interval from "
            f"{ROUNDS:,} resamples, each with its own threshold{widened_for_weights(self.view)}"
        )

    @override
    def roc_layer(self) -> RocLayer:
        reached = self._reached(self.view.result)
        ink = self.view.palette.ink

        def shapes(target: Criterion, estimate: Estimate) -> tuple[Shape, ...]:
            value = estimate.value or 0
            rates = [value if end is None else end for end in (estimate.low, value, estimate.high)]
            held = target.amount or 0
            if target.key == "spec":
                x = [1 - held] * 3
                y = rates
            else:
                x = [1 - rate for rate in rates]
                y = [held] * 3
            return Line(x, y, ink, 1.4), Dots(x[1:2], y[1:2], ink, 3)

        def build() -> RocLayer:
            over: list[Shape] = []
            for target, estimate in reached.items():
                if estimate.value:
                    over += shapes(target, estimate)
            caption = "A black bar is the interval at a fixed specificity or sensitivity." if over else ""
            return RocLayer(over=tuple(over), caption=caption)

        return self.view.kept("fixed rates' layer", tuple(reached.items()), build)
