"""The cells of the table of operating points. A drag shows new rows at each step, so only those in view are made."""

import math
from functools import cached_property

import numpy as np

from rocviewer.core import Estimate
from rocviewer.core.curve import counts_between
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import rates_along
from rocviewer.document.kinds import INDEX, PEOPLE, RATE, RATIO
from rocviewer.document.operating_points import FURTHER_KEYS, further_figures
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support.formatting import DASH, percent

_STRETCH = 32  # rows whose figures are worked out together, which takes hardly longer than for one
# The columns, by their places. The first is the rule.
_RATE_PLACES = range(1, 5)
_COUNT_PLACES = range(5, 9)
_FIGURES = {9: ("lr_positive", RATIO), 10: ("lr_negative", RATIO), 11: ("youden", INDEX)}
_INTERVALS = {12: "sensitivity", 13: "specificity"}


class PointCells:
    """The texts of a threshold's test at every point: its rule, four rates, four counts, and five further figures."""

    def __init__(self, threshold: ThresholdResult) -> None:
        self._threshold = threshold
        self._stretch = _Stretch(threshold, 0)

    def cell(self, point: int, place: int) -> str:
        """The text for this point of the curve, in the column at this place."""
        if point not in self._stretch.points:
            self._stretch = _Stretch(self._threshold, point)
        return self._stretch.text(point - self._stretch.points.start, place)


class _Stretch:
    """The rows from one point on."""

    def __init__(self, threshold: ThresholdResult, first: int) -> None:
        self._threshold = threshold
        self.points = range(first, min(first + _STRETCH, len(threshold.curve.tp)))
        self._along = threshold.counts_along(np.arange(self.points.start, self.points.stop))
        tp, fp, positives, negatives = self._along
        self._rates = [rate.tolist() for rate in rates_along(self._along, threshold.settings.prevalence)]
        self._counts = [count.tolist() for count in (tp, positives - tp, fp, negatives - fp)]

    def text(self, line: int, place: int) -> str:
        """The text of a line, counted from the first of these, in the column at this place."""
        if place in _RATE_PLACES:
            rate = self._rates[place - _RATE_PLACES.start][line]
            return DASH if math.isnan(rate) else percent(rate)
        if place in _COUNT_PLACES:
            return PEOPLE.spell(self._counts[place - _COUNT_PLACES.start][line])
        if place in _FIGURES:
            key, kind = _FIGURES[place]
            return kind.text(self._value(key, line))
        if place in _INTERVALS:
            return self._interval(_INTERVALS[place], line)
        return self._threshold.scale.point_text(self._threshold.curve, self.points[line])

    @cached_property
    def _further(self) -> dict[str, list[float]]:
        figures = further_figures(self._along, self._threshold.settings)
        return {key: values.tolist() for key, values in zip(FURTHER_KEYS, figures, strict=True)}

    def _value(self, key: str, line: int) -> float | None:
        value = self._further[key][line]
        return None if math.isnan(value) else value

    def _interval(self, key: str, line: int) -> str:
        if self._threshold.curve.is_weighted:
            return self._weighted_interval(key, line)
        return _limits(self._value(f"{key}_low", line), self._value(f"{key}_high", line))

    def _weighted_interval(self, key: str, line: int) -> str:
        """A dash with clusters, or where equivocal calls move the counts, since it would take a pass over the cases."""
        settings = self._threshold.settings
        counts = counts_between(self._threshold.curve, 0, self.points[line])
        on_curve = counts.tp, counts.fp, counts.positives, counts.negatives
        in_table = [part[line] for part in self._along]
        if settings.cluster or not np.allclose(in_table, on_curve, rtol=1e-9, atol=0):
            return DASH
        estimate = METRICS[key].estimate(counts, settings.confidence, settings.interval)
        return _limits(estimate.low, estimate.high)


def _limits(low: float | None, high: float | None) -> str:
    return DASH if low is None else RATE.text(Estimate(low, low, high), "interval")
