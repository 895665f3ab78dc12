"""Bias and coverage on simulated binormal data with known truth.

python tests/benchmarks/optimism.py
"""

from statistics import NormalDist

import numpy as np

from rocviewer.core import measure, roc_curve
from rocviewer.core.bootstrap import confidence_band
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import counts_at, cut_at
from rocviewer.core.optimism import correct_optimism
from rocviewer.core.prevalence import predictive_values
from rocviewer.core.sweep import Sweep

STUDIES = 1000
PREVALENCE = 0.05
NORMAL = NormalDist()
SHIFT = 2**0.5 * NORMAL.inv_cdf(0.85)  # a true AUC of 0.85
CRITERIA = {
    "Best balance": (Criterion(), SHIFT / 2),
    "Sensitivity ≥ 90%": (Criterion("sens", 0.9), SHIFT + NORMAL.inv_cdf(0.1)),
}


def true_rates(value):
    return np.array([1 - NORMAL.cdf(value - SHIFT), NORMAL.cdf(value)])


def bias(curve, criterion, best_value, seed):
    """Errors against the chosen threshold's true rates, and whether the range holds the truly best threshold."""
    point = criterion.choose(curve).point
    counts = counts_at(curve, point)
    truth = true_rates(cut_at(curve, point).value)
    corrected = correct_optimism(Sweep.of(curve), criterion, None, 0.95, seed, bool)
    apparent = np.array([counts.tp / counts.positives, counts.tn / counts.negatives])
    holds = cut_at(curve, corrected.loosest).value <= best_value <= cut_at(curve, corrected.strictest).value
    return *(apparent - truth), *(apparent - [corrected.sensitivity_gain, corrected.specificity_gain] - truth), holds


def coverage(curve, seed):
    """Of intervals at a threshold that was fixed beforehand."""
    counts = curve.at(SHIFT / 2)
    (sensitivity, specificity) = true_rates(SHIFT / 2)
    ppv = PREVALENCE * sensitivity / (PREVALENCE * sensitivity + (1 - PREVALENCE) * (1 - specificity))
    band = confidence_band(curve, 0.95, seed, bool)
    pairs = (
        (curve.auc, 0.85),
        (measure(counts)["sensitivity"], sensitivity),
        (predictive_values(counts, PREVALENCE, 0.95)["ppv"], ppv),
    )
    return *(one.low <= truth <= one.high for one, truth in pairs), band.low[40] <= true_rates(NORMAL.inv_cdf(0.8))[
        0
    ] <= band.high[40]


def main():
    random = np.random.default_rng(1)
    for positives, negatives in ((20, 180), (100, 400)):
        truth = np.arange(positives + negatives) < positives
        curves = [roc_curve(truth, random.normal(SHIFT * truth)) for _ in range(STUDIES)]
        for name, (criterion, best) in CRITERIA.items():
            mean = 100 * np.mean([bias(curve, criterion, best, seed) for seed, curve in enumerate(curves)], axis=0)
            print(
                f"{positives} + {negatives}, {name}: bias of sensitivity {mean[0]:+.1f} → {mean[2]:+.1f} points,",
                end=" ",
            )
            print(f"of specificity {mean[1]:+.1f} → {mean[3]:+.1f}; the threshold's range covers {mean[4]:.1f}%")
        mean = 100 * np.mean([coverage(curve, seed) for seed, curve in enumerate(curves)], axis=0)
        print("  coverage: AUC {:.1f}%, sensitivity {:.1f}%, PPV at 5% {:.1f}%, band at 20% FPR {:.1f}%".format(*mean))


if __name__ == "__main__":
    main()
