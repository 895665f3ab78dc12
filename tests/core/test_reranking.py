import numpy as np
import pytest
from scipy import stats

from rocviewer.core import roc_curve
from rocviewer.core.cases import Cases
from rocviewer.core.clustered_curve import clustered_curve
from rocviewer.core.criteria import Criterion
from rocviewer.core.refitting import correct_by_refitting
from rocviewer.core.reranking import rankings

CASES = 90


def awkward_markers(random):
    """With gaps, and with anything from no ties to little else."""
    markers = np.array([random.normal(size=CASES).round(digits) for digits in (0, 1, 2, 9) * 10])
    markers[random.random(markers.shape) < random.random((len(markers), 1)) / 3] = np.nan
    return list(markers)


@pytest.mark.parametrize("seed", range(3))
def test_each_round_ranks_as_the_rank_test_of_its_own_cases(seed):
    random = np.random.default_rng(seed)
    truth = random.random(CASES) < 0.4
    markers = awkward_markers(random)
    draws = random.poisson(1, (5, CASES))
    for draw, ranking in zip(
        draws, rankings(markers, np.arange(CASES), Cases(truth, ~truth), draws, bool), strict=True
    ):
        ill, well = (np.repeat(np.arange(CASES), draw * side) for side in (truth, ~truth))
        options = {"use_continuity": False, "method": "asymptotic", "nan_policy": "omit"}
        p = [stats.mannwhitneyu(markers[at][ill], markers[at][well], **options).pvalue for at in ranking]
        assert p == pytest.approx(sorted(p))


@pytest.mark.parametrize("seed", range(3))
def test_with_clusters_each_round_ranks_as_obuchowskis_test_of_its_own_clusters(seed):
    random = np.random.default_rng(seed)
    truth = random.random(CASES) < 0.4
    markers = awkward_markers(random)
    clusters = random.integers(0, 35, CASES)
    copies = random.poisson(1, (5, 35))
    ranked = rankings(markers, np.arange(CASES), Cases(truth, ~truth, clusters=clusters), copies[:, clusters], bool)
    for drawn, ranking in zip(copies, ranked, strict=True):
        members = [np.flatnonzero(clusters == cluster) for cluster in np.repeat(np.arange(35), drawn)]
        cases = np.concatenate(members)
        labels = np.repeat(np.arange(len(members)), [len(cluster) for cluster in members])
        p = []
        for results in (markers[at][cases] for at in ranking):
            has = ~np.isnan(results)
            p.append(clustered_curve(truth[cases][has], results[has], "higher", None, labels[has], len(members)).auc.p)
        assert p == pytest.approx(sorted(p))


@pytest.mark.parametrize("clusters", [None, np.arange(20) // 2])
def test_a_perfect_marker_comes_first_and_those_that_cannot_be_ranked_last(clusters):
    truth = np.arange(20) < 10
    markers = [np.full(20, np.nan), np.ones(20), np.where(truth, 1, np.nan), np.arange(20.0) % 7, np.arange(20.0)]
    (ranking,) = rankings(markers, np.arange(20), Cases(truth, ~truth, clusters=clusters), np.ones((1, 20), int), bool)
    assert ranking[:2].tolist() == [4, 3]


def test_choosing_within_groups_is_more_optimistic_than_choosing_once():
    random = np.random.default_rng(1)
    truth = np.arange(240) % 2 == 0
    terms = random.normal(truth, size=(1, 240))
    inputs = terms, Cases(truth, ~truth), roc_curve(truth, terms[0]), Criterion(), None, 0.95, 1, bool

    def gain(groups):
        optimism = correct_by_refitting(*inputs, groups=groups)
        return optimism.sensitivity_gain + optimism.specificity_gain

    assert gain(np.zeros(240, int)) == gain(None)
    assert gain(np.arange(240) // 30) > 2 * gain(None) > 0
