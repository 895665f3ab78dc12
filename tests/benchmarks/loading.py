"""Loading a million rows of five columns, beside a bare pandas.read_csv: python tests/benchmarks/loading.py"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from rocviewer.model.choice import ColumnChoice
from rocviewer.model.table import Source
from rocviewer.workflows.opening import open_project

ROWS, ROUNDS = 1_000_000, 5


def tables():
    random = np.random.default_rng(1)
    truth = (random.random(ROWS) < 0.1).astype(int)
    scores = {name: np.exp(random.normal(truth, 1.5)).round(5) for name in "abc"}
    clean = pd.DataFrame({"id": np.arange(ROWS), "truth": truth, **scores})
    yield "clean numbers", clean, {}
    worded = clean.assign(id=[f"S{n:07}" for n in range(ROWS)], truth=np.where(truth, "pos", "neg"))
    yield "text IDs and labels", worded, {}
    spelled = (
        clean["a"].map(str).str.replace(".", ",").where(clean["a"] >= 0.1, "<0,1").where(clean["a"] <= 100, ">100")
    )
    yield "decimal commas and limits in one column", clean.assign(a=spelled), {"sep": ";"}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(path, options):
    """The best of several rounds, taken in turn. Ours includes the hash, the truth, three tests and the ID check."""
    choice = ColumnChoice("truth", scores=("a", "b", "c"))
    pair = (lambda: open_project(Source(path.name, path), choice), lambda: pd.read_csv(path, **options))
    return np.min([[seconds(work) for work in pair] for _ in range(ROUNDS)], axis=0)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, options in tables():
            table.to_csv(path, index=False, **options)
            ours, bare = compare(path, options)
            print(f"{name}: {ours:.2f} s beside {bare:.2f} s, {ours / bare:.2f}×")


if __name__ == "__main__":
    main()
