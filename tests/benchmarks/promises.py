"""How often a threshold keeps its target in new cases, and how often a planned study succeeds."""

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from rocviewer.core import planning, roc_curve
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import cut_at

STUDIES = 20_000
TARGET = 0.9


def binormal(random, positives, negatives, auc):
    shift = np.sqrt(2) * ndtri(auc)
    truth = np.arange(positives + negatives) < positives
    return roc_curve(truth, random.normal(shift * truth)), shift


def promises(random):
    for positives in (36, 60, 100, 400):
        kept = {"sens": 0, "sure-sens": 0}
        for _ in range(STUDIES):
            curve, shift = binormal(random, positives, 200, 0.85)
            for key in kept:
                kept[key] += ndtr(shift - cut_at(curve, Criterion(key, TARGET).choose(curve).point).value) >= TARGET
        print(f"{positives} positives:", *(f"{key} {times / STUDIES:.1%}" for key, times in kept.items()), flush=True)


def plans(random):
    for rate, above in ((0.95, 0.85), (0.9, 0.8), (0.99, 0.95)):
        size = planning.to_exceed(rate, above, 0.8, 0.95)
        hits = random.binomial(size, rate, STUDIES)
        print(f"{rate} above {above}, {size} cases: {np.mean(betaincinv(hits, size - hits + 1, 0.025) >= above):.1%}")
    for auc, ratio in ((0.6, 1), (0.7, 1), (0.75, 2), (0.9, 1)):
        sizes = planning.sizes_for_auc(auc, ratio, 0.8, 0.95)
        lows = np.array([binormal(random, *sizes, auc)[0].auc.low for _ in range(STUDIES)])
        print(f"AUC {auc}, {sizes[0]} + {sizes[1]} cases: {np.mean(lows > 0.5):.1%}")


if __name__ == "__main__":
    seeded = np.random.default_rng(1)
    promises(seeded)
    plans(seeded)
