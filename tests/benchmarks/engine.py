"""The statistics and the command line, beside their peers."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sklearn.metrics import roc_auc_score

from rocviewer.core import roc_curve
from rocviewer.core.criteria import Criterion
from rocviewer.core.optimism import correct_optimism
from rocviewer.core.sweep import Sweep
from tests.benchmarks.measuring import PEAK, report, run, seconds, side_by_side
from tests.benchmarks.simulation import simulated

PEER = """
import sys, pandas
from sklearn.metrics import roc_auc_score
table = pandas.read_csv(sys.argv[1])
print([roc_auc_score(table.truth, table[name]) for name in ("t0", "t1", "t2")])
"""
PROC = """
d <- read.csv(commandArgs(TRUE)[1]); r <- pROC::roc(d$truth, d$t0, direction = "<", quiet = TRUE)
cat(system.time(pROC::ci.coords(r, "best", ret = c("threshold", "sensitivity", "specificity"),
                                best.policy = "random", boot.n = 2000, progress = "none"))[["elapsed"]])
"""


def analyze_command(path, *outputs):
    tests = [word for name in ("t0", "t1", "t2") for word in ("--score", name)]
    return [sys.executable, "-m", "rocviewer", "analyze", path, "--truth", "truth", *tests, *outputs]


def curves(cases, rounds):
    table = simulated(cases, tests=1)
    truth = table.truth.to_numpy()
    scores = table.t0.to_numpy()
    times = side_by_side(lambda: roc_curve(truth, scores).auc, lambda: roc_auc_score(truth, scores), rounds)
    report(f"Curve, AUC and interval of {cases:,} cases, beside scikit-learn's AUC", *times, 1 / 10)


def correction(table):
    curve = roc_curve(table.truth, table.t0)
    return lambda: correct_optimism(Sweep.of(curve), Criterion(), None, 0.95, 1, bool)


def bootstrap(folder):
    table = simulated(10_000)
    what = "2,000 bootstrap rounds of 10,000 cases, beside pROC's ci.coords"
    table.to_csv(folder / "small.csv", index=False)
    if (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(pROC)"], capture_output=True).returncode
    ):
        report(
            what,
            min(seconds(correction(table)) for _ in range(3)),
            float(run(["Rscript", "-e", PROC, folder / "small.csv"])),
            1 / 30,
        )
    else:
        print(f"{what}: skipped, since R with pROC is not installed")
    times = side_by_side(*(correction(simulated(cases, 3000, 1)) for cases in (1_000_000, 10_000)), 3)
    report("Optimism for 3,000 positives among a million, beside among 10,000", *times, 3)


def command_line(folder):
    paths = {cases: folder / f"{cases}.csv" for cases in (1000, 1_000_000, 10_000_000)}
    for cases, path in paths.items():
        simulated(cases).to_csv(path, index=False)
    million, most = (analyze_command(paths[cases], "--json", folder / "a.json") for cases in (1_000_000, 10_000_000))
    ours, theirs = side_by_side(lambda: run(million), lambda: run([sys.executable, "-c", PEER, paths[1_000_000]]), 3)
    report("analyze to JSON, a million rows, beside a script for three AUCs", ours, theirs, 1 / 2)
    start = time.perf_counter()
    said = run([sys.executable, "-c", PEAK, *most] if sys.platform == "linux" else most)
    report("Ten million rows, beside one million", time.perf_counter() - start, ours, 12)
    if sys.platform == "linux":
        report("Peak memory for ten million rows, beside the limit", int(said.split()[-1]) * 1024 / 1e9, 2.5, 1, "GB")
    for cases in (1_000_000, 1000):
        run(analyze_command(paths[cases], "--pdf", folder / f"{cases}.pdf"))
    report(
        "PDF of a million cases, beside 1,000",
        *((folder / f"{n}.pdf").stat().st_size / 1e3 for n in (1_000_000, 1000)),
        3,
        "kB",
    )


def workbook(folder):
    simulated(1200).to_csv(path := folder / "few.csv", index=False)
    thresholds = [word for step in range(500) for word in ("--threshold", f"t0>={step / 100 - 2:.2f}")]
    taken = seconds(lambda: run(analyze_command(path, *thresholds, "--xlsx", folder / "a.xlsx")))
    report("A workbook of 1,200 cases with 500 thresholds, beside the limit", taken, 10, 1)


if __name__ == "__main__":
    curves(1_000_000, 5)
    curves(10_000_000, 2)
    with tempfile.TemporaryDirectory() as scratch:
        bootstrap(Path(scratch))
        command_line(Path(scratch))
        workbook(Path(scratch))
