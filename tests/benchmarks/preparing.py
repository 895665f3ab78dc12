"""Spreading a long export and joining its diagnoses, beside the same job in plain pandas."""

import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.spread import Spread
from rocviewer.data.table import Reading, Source
from rocviewer.model.edits.step_edits import with_steps
from rocviewer.workflows.opening import open_study, read_other
from tests.benchmarks.measuring import PEAK, report, run, seconds, side_by_side

CASES = 1_000_000
TESTS = ("CRP", "PCT", "IL6")


def write_files(folder, cases, has_text_ids=True):
    """Both files are shuffled."""
    random = np.random.default_rng(1)
    truth = random.random(cases) < 0.1
    ids = np.array([f"S{n:07}" for n in range(cases)], object) if has_text_ids else np.arange(cases) + 10**7
    values = np.exp(random.normal(np.tile(truth, 3), 1.5)).round(3)
    long = pd.DataFrame({"Specimen": np.tile(ids, 3), "Analyte": np.repeat(TESTS, cases), "Result": values})
    long.sample(frac=1, random_state=1).to_csv(folder / "long.csv", index=False)
    diagnoses = pd.DataFrame({"Specimen": ids, "Culture": np.where(truth, "pos", "neg")})
    diagnoses.sample(frac=1, random_state=2).to_csv(folder / "cultures.csv", index=False)


def ours(folder):
    """Reading, hashing, both steps, and the truth and three tests of every case."""
    first, other = (Source(name, folder / name) for name in ("long.csv", "cultures.csv"))
    steps = Spread("Specimen", "Analyte", "Result"), Join(read_other(other, Reading()), "Specimen", "Specimen")
    return open_study(first, ColumnChoice("Culture", scores=TESTS, id="Specimen"), steps=steps)


def plain(folder):
    wide = pd.read_csv(folder / "long.csv").pivot(index="Specimen", columns="Analyte", values="Result")
    return wide.reset_index().merge(pd.read_csv(folder / "cultures.csv"), on="Specimen", how="left")


def measure(folder, has_text_ids):
    write_files(folder, CASES // 4, has_text_ids)
    quarter = min(seconds(lambda: ours(folder)) for _ in range(3))
    write_files(folder, CASES, has_text_ids)
    whole, bare = side_by_side(lambda: ours(folder), lambda: plain(folder), rounds=3)
    report(f"three million rows with {'text' if has_text_ids else 'numeric'} IDs, beside pandas", whole, bare, 2)
    report("  beside a quarter of the rows", whole, quarter, 6)
    peak = run([sys.executable, "-c", PEAK, sys.executable, "-m", __spec__.name, folder])
    report("  peak memory", int(peak) / 1e6, 2, 1, "GB")
    study = ours(folder)
    edit = seconds(lambda: with_steps(study, (*study.dataset.steps, Filter("CRP > 0.1"))))
    report("  adding a filter, beside the whole job", edit, whole, 0.5)


def corrections(folder):
    write_files(folder, 200_000)
    table = read_other(Source("cultures.csv", folder / "cultures.csv"), Reading())
    steps = [Correct(CaseName("Specimen", f"S{n:07}"), "Culture", "pos", "Reread") for n in range(2000)]
    report("2,000 corrections on 200,000 rows", seconds(lambda: prepare(table, steps)), 2, 1)
    tracemalloc.start()
    prepare(table, steps[::-1])
    report("  their peak memory", tracemalloc.get_traced_memory()[1] / 1e6, 50, 1, "MB")
    tracemalloc.stop()


def main():
    if len(sys.argv) > 1:
        ours(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        for has_text_ids in (True, False):
            measure(Path(folder), has_text_ids)
        corrections(Path(folder))


if __name__ == "__main__":
    main()
