"""Each test's AUC at every horizon, and the incidence among those called positive and negative."""

from dataclasses import dataclass

from rocviewer.core import Auc, Estimate, measure
from rocviewer.core.arrays import Floats
from rocviewer.core.calls import CELLS, Call, CountedAs
from rocviewer.core.in_time import RankedInTime, Timeline
from rocviewer.data.dataset import Cohort
from rocviewer.document.figures.shapes import round_ticks
from rocviewer.document.view import View
from rocviewer.model.cache import Job
from rocviewer.model.results.curves import clusters_of, ranked_in_time
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.support.progress import Progress

_MOST_HORIZONS = 30
_FEWEST_CASES = 5  # in either class, below which the line would only be noise


@dataclass(frozen=True, eq=False)
class AucInTime:
    """One test's AUC at each horizon that leaves enough cases in both classes."""

    horizons: tuple[float, ...]
    areas: tuple[Auc, ...]


def auc_in_time(results: Results, result: TestResult, cohort: Cohort) -> Job[AucInTime]:
    """The job that finds this test's AUC at round horizons across the follow-up.

    A panel keeps the equation, and a strategy the thresholds, that it has at the present horizon.
    """
    study = results.study
    test = result.test
    settings = study.settings

    def compute(progress: Progress) -> AucInTime:
        ranked = ranked_in_time(study, test) or RankedInTime.of(
            cohort.times.followed,
            result.scores.values,
            test.direction,
            study.dataset.counts,
            clusters_of(study.dataset, settings.cluster),
        )
        areas = {}
        for horizon in round_ticks(0, cohort.times.last, _MOST_HORIZONS):
            progress(horizon / cohort.times.last)
            curve = ranked.curve(horizon)
            if min(curve.cases) >= _FEWEST_CASES:
                areas[horizon] = curve.auc_at(settings.confidence)
        return AucInTime(tuple(areas), tuple(areas.values()))

    inputs = test.score, test.direction, settings.cluster, settings.confidence
    return Job(results.cache.lasting, "AUC in time", inputs, compute, keep=4 * len(study.tests))


def _by_call(view: View) -> CountedAs:
    """How equivocal results count when cases are grouped by their call.

    Counting an equivocal result as wrong would choose its group by its outcome.
    """
    return "left-out" if view.settings.equivocal == "wrong" else view.settings.equivocal


def has_equivocal_group(view: View) -> bool:
    """Whether some results are equivocal, and count as neither positive nor negative."""
    return _by_call(view) == "left-out" and bool(view.threshold.tally.equivocal)


def incidences_at_horizon(view: View) -> list[Estimate]:
    """The share who had the event among those called positive, negative and, if they are a group, equivocal."""
    metrics = view.threshold.metrics_as(_by_call(view))
    npv = metrics["npv"]
    # Among those called negative it is 1 − NPV, whose limits change places.
    value, low, high = (None if part is None else 1 - part for part in (npv.value, npv.high, npv.low))
    shares = [metrics["ppv"], Estimate(value, low, high)]
    if has_equivocal_group(view):
        counts = view.threshold.tally.with_only(Call.EQUIVOCAL)
        shares.append(measure(counts, confidence=view.settings.confidence, interval=view.settings.interval)["ppv"])
    return shares


def incidences(view: View, cohort: Cohort) -> tuple[Floats, ...]:
    """Some times, and then the share who had the event by each, for the groups of `incidences_at_horizon`."""
    timeline = view.results.cache.lasting.get(
        "timeline", (), lambda: Timeline(cohort.times.followed, view.dataset.counts)
    )
    threshold = view.threshold
    counted_as = _by_call(view)
    has_equivocal = has_equivocal_group(view)

    def compute() -> tuple[Floats, ...]:
        shares = timeline.incidences(threshold.counted_calls, CELLS[counted_as])
        if not has_equivocal:
            return shares
        return *shares, timeline.incidences(threshold.counted_calls, [[Call.EQUIVOCAL]] * 4)[0]

    inputs = threshold.rule, counted_as, has_equivocal
    return timeline.times, *view.results.cache.lasting.get("incidences", inputs, compute, keep=8)
