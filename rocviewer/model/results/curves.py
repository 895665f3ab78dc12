"""A test's curves, and the points that criteria choose on them."""

import numpy as np

from rocviewer.core import Auc, RocCurve, roc_curve
from rocviewer.core.arrays import Ints, Mask
from rocviewer.core.clustered_curve import clustered_curve
from rocviewer.core.criteria import Choice, Criterion
from rocviewer.core.curve import tallied
from rocviewer.data.clusters import read_clusters
from rocviewer.data.dataset import Dataset
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.derived import CALLED, scores_in
from rocviewer.model.study import Settings, Study, Test


def clusters_of(dataset: Dataset, column: str | None) -> Ints | None:
    """Each case's cluster, if a column names them."""
    if column is None:
        return None
    return CACHE.of(dataset).get("clusters", column, lambda: read_clusters(dataset, column), keep=2)


def curve_among(study: Study, test: Test, cases: Mask) -> RocCurve:
    """The curve of these cases, which all have a truth and a score. They may lack a class."""
    dataset, values = study.dataset, scores_in(study.dataset, test.score).values
    kept = slice(None) if cases.all() else cases
    counts = None if dataset.counts is None else dataset.counts[kept]
    if (clusters := clusters_of(dataset, study.settings.cluster)) is not None:
        length = int(clusters.max()) + 1
        return clustered_curve(
            dataset.truth.positive[kept], values[kept], test.direction, counts, clusters[kept], length
        )
    return tallied(dataset.truth.positive[kept], values[kept], test.direction, counts)


def curve_of(study: Study, test: Test) -> RocCurve:
    dataset = study.dataset

    def build() -> RocCurve:
        scores = scores_in(dataset, test.score)
        if study.settings.cluster or not test.score.made_from:
            return curve_among(study, test, dataset.usable(scores))
        # A derived test changes at every step of a drag. It only says yes or no, so four counts give its curve.
        called, sides = scores.calls(CALLED), (dataset.truth.positive, dataset.truth.negative)
        answers = called, ~(called | scores.missing)
        counts = [dataset.size_of(side & answer) for side in sides for answer in answers]
        return roc_curve([1, 1, 0, 0], [1, 0, 1, 0], counts=np.array(counts))

    return CACHE.of(dataset).of_score("curve", test.score, build, (test.direction, study.settings.cluster))


def has_curve(study: Study, test: Test) -> bool:
    """Whether the test's curve is already in the cache."""
    inputs = test.score, (test.direction, study.settings.cluster)
    return CACHE.of(study.dataset).find(("curve", test.score.recipe), inputs) is not None


def auc_of(curve: RocCurve, settings: Settings) -> Auc:
    return curve.auc_at(settings.confidence, settings.auc_interval)


def choice_of(study: Study, curve: RocCurve, criterion: Criterion) -> Job[Choice]:
    prevalence = study.settings.prevalence_for(criterion)
    confidence = study.settings.confidence
    inputs = curve, criterion, prevalence, confidence * criterion.kind.promises
    return Job(CACHE.of(study.dataset), "choice", inputs, lambda _: criterion.choose(curve, prevalence, confidence))
