"""How often 95% intervals hold the truth in simulated studies, and what they cost."""

from itertools import product
from statistics import NormalDist

import numpy as np

from rocviewer.core import measure, roc_curve
from rocviewer.core.auc import with_interval
from rocviewer.core.clustered_curve import clustered_curve
from tests.benchmarks.measuring import report, side_by_side

STUDIES = 2000
SIZES = (10, 10), (20, 20), (15, 150), (150, 15), (50, 50), (40, 400), (200, 200)
AREAS = 0.65, 0.8, 0.9, 0.95
# Each gives the positives' and the negatives' scores from standard normal ones, with the classes this far apart.
SHAPES = {
    "normal": lambda ill, well, gap, _: (ill + gap, well),
    "unequal spread": lambda ill, well, gap, _: (2 * ill + gap, well),
    "skewed": lambda ill, well, gap, random: (
        random.exponential(1 + gap, ill.shape),
        random.exponential(1, well.shape),
    ),
    "mixed": lambda ill, well, gap, random: (ill + gap * np.where(random.random(ill.shape) < 0.8, 1, 0.25), well),
    "five grades": lambda ill, well, gap, _: tuple(
        np.digitize(scores, gap / 2 + np.array([-1.2, -0.4, 0.4, 1.2])) for scores in (ill + gap, well)
    ),
}


def curve_of(shape, gap, positives, negatives, random):
    scores = np.concatenate(shape(random.normal(size=positives), random.normal(size=negatives), gap, random))
    return roc_curve(np.arange(len(scores)) < positives, scores)


def gap_for(shape, area):
    """With the true AUC that it gives, from four million cases."""
    low, high = 0, 40
    for _ in range(14):
        gap = (low + high) / 2
        is_short = curve_of(shape, gap, 50_000, 50_000, np.random.default_rng(0)).auc.value < area
        low, high = (gap, high) if is_short else (low, gap)
    return gap, curve_of(shape, gap, 2_000_000, 2_000_000, np.random.default_rng(0)).auc.value


def independent(random):
    everything = []
    for name, shape in SHAPES.items():
        held = []
        for (gap, truth), sizes in product([gap_for(shape, area) for area in AREAS], SIZES):
            curves = [curve_of(shape, gap, *sizes, random) for _ in range(STUDIES)]
            held.append(
                np.mean(
                    [
                        [one.low <= truth <= one.high for one in (curve.auc_at(0.95, "delong"), curve.auc)]
                        for curve in curves
                    ],
                    axis=0,
                )
            )
        summarise(name, held)
        everything += held
    summarise("all", everything)


def summarise(name, held):
    for method, own in zip(("DeLong", "cautious"), 100 * np.array(held).T, strict=True):
        under = f"{(own < 93).sum()} of {len(own)} under 93%, {(own < 90).sum()} under 90%"
        print(f"{name}, {method}: mean {own.mean():.1f}%, worst {own.min():.1f}%, {under}", flush=True)


def clustered(random):
    """A patient's cases share their truth, and this share of their scores' variance."""
    gap = 2**0.5 * NormalDist().inv_cdf(0.8)
    for patients, each, shared in ((40, 2, 0.5), (40, 5, 0.8), (100, 2, 0.8), (100, 5, 0.5), (400, 3, 0.5)):
        clusters = np.arange(patients * each) // each
        held = []
        truth = clusters < 0.4 * patients
        for _ in range(STUDIES):
            own = random.normal(size=patients)[clusters] * shared**0.5
            scores = own + random.normal(gap * truth, (1 - shared) ** 0.5)
            curves = roc_curve(truth, scores), clustered_curve(truth, scores, "higher", None, clusters, patients)
            pairs = [(curve.auc, 0.8) for curve in curves]
            pairs += [(measure(curve.at(gap / 2))["sensitivity"], NormalDist().cdf(gap / 2)) for curve in curves]
            held.append([one.low <= true <= one.high for one, true in pairs])
        figures = "AUC {:.1f}% → {:.1f}%, sensitivity {:.1f}% → {:.1f}%".format(*100 * np.mean(held, axis=0))
        print(f"{patients} patients × {each}, correlation {shared}: naive → clustered: {figures}", flush=True)


def speed(random):
    truth = random.random(1_000_000) < 0.1
    clusters = np.arange(1_000_000) // 2
    scores = random.normal(truth)

    def plain():
        return roc_curve(truth, scores).auc

    times = side_by_side(lambda: with_interval(0.9, 0.05, 10, 999_990, 0.95, "cautious"), plain)
    report("The cautious interval at its dearest, beside the AUC of a million cases", *times, 0.05)
    times = side_by_side(lambda: clustered_curve(truth, scores, "higher", None, clusters, 500_000).auc, plain)
    report("The clustered AUC of a million cases, beside the plain one", *times, 4)


if __name__ == "__main__":
    for part in (speed, clustered, independent):
        part(np.random.default_rng(1))
