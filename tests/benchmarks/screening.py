"""Screening 20,000 simulated markers of 500 cases, beside a loop over scikit-learn's AUC and SciPy's rank test."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from rocviewer.analyses.screening.compute import by_chance, screened
from rocviewer.analyses.screening.options import ScreenMarkers
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Source
from rocviewer.model.panels import cross_validated, fit_panel
from rocviewer.workflows.opening import open_study

MARKERS = 20_000
CASES = 500


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main():
    random = np.random.default_rng(1)
    truth = np.arange(CASES) % 2
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wide.csv")
        with path.open("w") as file:
            print("truth", *(f"m{at}" for at in range(MARKERS)), sep=",", file=file)
            for ill in truth:
                values = random.normal(ill * (np.arange(MARKERS) < 50) / 2).round(3)
                print(ill, *values.tolist(), sep=",", file=file)
        study, reading = timed(lambda: open_study(Source(path.name, path), ColumnChoice("truth", scores=("m0",))))
    found, ours = timed(screened(study).get)
    _, shuffling = timed(by_chance(study, found).get)
    study = study.choosing(ScreenMarkers())
    panel = fit_panel(study.dataset, "Best three", [found.names[at] for at in found.order[:3]])
    _, folding = timed(cross_validated(study, panel).get)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6

    from scipy.stats import mannwhitneyu
    from sklearn.metrics import roc_auc_score

    def both(one):
        return roc_auc_score(truth, one), mannwhitneyu(one[truth == 1], one[truth == 0], use_continuity=False).pvalue

    theirs, loop = timed(lambda: np.array(list(map(both, found.results))))
    assert np.allclose(theirs, np.column_stack([found.areas.auc, found.p]))
    print(f"Reading {reading:.1f} s. Screening {ours:.2f} s, the loop {loop:.1f} s: {loop / ours:.0f}× faster.")
    print(f"Cross-validating a panel of the best three, with the markers ranked again in each fold: {folding:.1f} s.")
    print(f"1,000 shuffles {shuffling:.1f} s. Peak memory {peak:.2f} GB.")


if __name__ == "__main__":
    main()
