"""Simulated cases for the benchmarks."""

import numpy as np
import pandas as pd


def simulated(cases, positives=None, tests=3):
    random = np.random.default_rng(1)
    truth = random.permutation(cases) < (positives or cases // 10)
    scores = {f"t{n}": random.normal(truth * (1.8 - 0.3 * n)).round(6) for n in range(tests)}
    return pd.DataFrame({"truth": truth.astype(int), **scores})


def as_a_laboratory_writes(table):
    """With text IDs and labels, a site, and in the first test decimal commas and limits."""
    first = np.exp(table.t0).round(4)
    spelled = first.map(str).str.replace(".", ",").where(first >= 0.1, "<0,1").where(first <= 100, ">100")
    words = {"truth": np.where(table.truth, "pos", "neg"), "site": np.where(table.index % 3, "North", "South")}
    return table.assign(t0=spelled, **words).set_axis([f"S{n:07}" for n in table.index]).rename_axis("id").reset_index()
