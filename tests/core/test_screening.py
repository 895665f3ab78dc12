from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.core.screening import best_by_chance, marker_areas
from tests.support import cases, mean, pairwise_auc, wins


def quiet(_share):
    pass


@given(cases(), st.data())
def test_areas_follow_the_pairwise_definition(case, data):
    truth, scores = case
    other = data.draw(st.permutations(scores))
    areas = marker_areas(
        [np.array(scores), np.array(other)], np.arange(len(truth)), np.array(truth) == 1, np.ones(len(truth)), quiet
    )
    assert areas.auc == pytest.approx([float(pairwise_auc(truth, marker)) for marker in (scores, other)])
    table = wins(truth, scores)
    if min(len(table), len(table[0])) > 1:
        placements = ([float(mean(row)) for row in rows] for rows in (table, zip(*table, strict=True)))
        se = sum(np.var(class_placements, ddof=1) / len(class_placements) for class_placements in placements) ** 0.5
        assert np.nan_to_num(areas.se[0]) == pytest.approx(se, abs=1e-9)


def test_the_best_by_chance_matches_every_way_of_shuffling():
    markers = list(np.random.default_rng(1).normal(size=(12, 10)))
    labels = ([int(at in chosen) for at in range(10)] for chosen in combinations(range(10), 4))
    exact = [
        max(abs(float(pairwise_auc(labelling, marker.tolist())) - 0.5) for marker in markers) + 0.5
        for labelling in labels
    ]
    best = best_by_chance(markers, np.arange(10), np.arange(10) < 4, np.ones(10), 1, quiet)
    assert set(best.round(5)) <= set(np.round(exact, 5))
    assert best.mean() == pytest.approx(mean(exact), abs=0.008)
