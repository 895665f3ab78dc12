"""A study's cases, each test's curve, and the points that criteria choose on it."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from rocviewer.core import Auc, RocCurve, roc_curve
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.cases import Cases
from rocviewer.core.criteria import Choice, Criterion
from rocviewer.core.in_time import RankedInTime
from rocviewer.core.sweep import Sweep
from rocviewer.data.clusters import read_clusters
from rocviewer.data.dataset import Dataset
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.results.writing import writing_of
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.scores import ColumnScore
from rocviewer.model.strategy import RuledStrategy
from rocviewer.model.study import PerGroup, Settings, Study, Test
from rocviewer.support.progress import Progress

GroupCurves = tuple[tuple[str, Ranked], ...]


def clusters_of(dataset: Dataset, column: str | None) -> Ints | None:
    """Each case's cluster, if a column names them."""
    if column is None:
        return None
    return CACHE.of(dataset).lasting.get("clusters", column, lambda: read_clusters(dataset, column), keep=2)


def cases_of(study: Study) -> Cases:
    """The study's cases, with their counts, weights and clusters."""
    return cases_in(study.dataset, study.settings.cluster)


def cases_in(dataset: Dataset, column: str | None) -> Cases:
    """A dataset's cases, with their counts and weights, and the clusters that the column names."""

    def build() -> Cases:
        cases = Cases(dataset.truth.positive, dataset.truth.negative, dataset.counts, clusters_of(dataset, column))
        if weighting := dataset.weighting:
            return replace(cases, weights=weighting.weights, unverified=weighting.unverified)
        return cases

    return CACHE.of(dataset).get("cases and design", column, build, keep=2)


def ranked_in_time(study: Study, test: Test) -> RankedInTime | None:
    """A column's order, which serves every horizon. None for other scores, and for an outcome that is not in time."""
    dataset = study.dataset
    cohort = dataset.cohort
    if cohort is None or not isinstance(test.score, ColumnScore):
        return None
    cluster = study.settings.cluster
    values = test.score.of(dataset).values

    def build() -> tuple[RankedInTime, Floats]:
        clusters = clusters_of(dataset, cluster)
        return RankedInTime.of(cohort.times.followed, values, test.direction, dataset.counts, clusters), values

    # A second file's scores are put on the first's scale, so one cohort can have several. The entry keeps the id taken.
    inputs = test.direction, cluster, id(values)
    return CACHE.of(dataset).lasting.of_score("ranked in time", test.score, build, inputs)[0]


def ranked_of(study: Study, test: Test) -> Ranked:
    """The study's cases in the order of this test's results."""

    def build() -> Ranked:
        cases = cases_of(study)
        specimens = Specimens(study.dataset)
        scores = writing_of(study, test).applied_to(specimens.scores(test.score))
        in_time = ranked_in_time(study, test)
        follow_up = study.dataset.choice.follow_up
        if in_time and follow_up:
            return Ranked(cases, scores, in_time.curve(follow_up.horizon), scores.outermost_limits(cases.known))
        if not isinstance(test.score, RuledStrategy):
            return Ranked.of(cases, scores, test.direction)
        tally = test.score.pair.tally_in(specimens, cases)
        counts = tally.decided
        if not (counts.positives and counts.negatives):
            # A zone can cover a whole class. Its marker must still have a curve to stand beside.
            counts = tally.confusion("wrong")
        elif counts.is_weighted or not cases.are_independent:
            return Ranked.of(cases, scores, test.direction)
        # A strategy changes at every step of a drag. It only says yes or no, so four counts give its curve.
        seen = counts.seen
        sizes = np.array([seen.tp, seen.fn, seen.fp, seen.tn])
        people = np.array([counts.tp, counts.fn, counts.fp, counts.tn])
        weights = np.where(sizes > 0, people / np.maximum(sizes, 1), 1) if counts.is_weighted else None
        return Ranked(cases, scores, roc_curve([1, 1, 0, 0], [1, 0, 1, 0], counts=sizes, weights=weights))

    return CACHE.of(study.dataset).of_score("ranked", test.score, build, _ranked_by(study, test))


def _ranked_by(study: Study, test: Test) -> Hashable:
    return test.direction, study.settings.cluster, writing_of(study, test)


def is_ranked(study: Study, test: Test) -> bool:
    """Whether `ranked_of` has its answer in the cache."""
    return CACHE.of(study.dataset).find_of_score("ranked", test.score, _ranked_by(study, test)) is not None


def group_curves(study: Study, test: Test, groups: PerGroup) -> Job[GroupCurves]:
    """The cases of each group, in the order of this test's results."""

    def compute(progress: Progress) -> GroupCurves:
        names, codes = Specimens(study.dataset).groups(groups.column, groups.edges)
        whole = ranked_of(study, test)
        curves = []
        for code, name in enumerate(names):
            progress(code / len(names))
            curves.append((name, whole.subset(codes == code)))
        return tuple(curves)

    inputs = test.score, groups.column, groups.edges, _ranked_by(study, test)
    return Job(CACHE.of(study.dataset), "group curves", inputs, compute, keep=len(study.tests) + 1)


def auc_of(curve: RocCurve, settings: Settings) -> Auc:
    """A curve's AUC, with the interval that the settings ask for."""
    return curve.auc_at(settings.confidence, settings.auc_interval)


def choice_of(study: Study, counts: Sweep | RocCurve, criterion: Criterion) -> Job[Choice]:
    """The point that a criterion picks from these counts, at the study's prevalence and confidence."""
    prevalence = study.settings.prevalence_for(criterion)
    confidence = study.settings.confidence
    promised_confidence = confidence if criterion.kind.promises else None
    inputs = counts, criterion, prevalence, promised_confidence
    return Job(CACHE.of(study.dataset), "choice", inputs, lambda _: criterion.choose(counts, prevalence, confidence))
