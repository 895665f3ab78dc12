"""The window's responsiveness, each part in a process of its own. It needs a display."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import report, side_by_side
from tests.benchmarks.preparing import CASES, write_files
from tests.benchmarks.simulation import as_a_laboratory_writes, simulated

SHOWN = (
    "from PySide6.QtTest import QTest; import os; w.show(); QTest.qWaitForWindowExposed(w); w.repaint(); os._exit(0)"
)
BARE = f"import pyqtgraph as pg; a = pg.mkQApp(); w = pg.PlotWidget(); {SHOWN}"
OURS = f"""
from PySide6.QtWidgets import QApplication
def shown(_):
    w = next(one for one in QApplication.topLevelWidgets() if one.isVisible()); {SHOWN}
QApplication.exec = shown
from rocviewer.__main__ import main; main()
"""


def starting(folder):
    """Both run from compiled code, as installed programs do, and ours with no settings or work to recover."""
    places = dict.fromkeys(("PYTHONPYCACHEPREFIX", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder / "start"))
    environment = os.environ | places | {"PYTHONDONTWRITEBYTECODE": ""}
    starts = (
        lambda code=code: subprocess.run([sys.executable, "-c", code], check=True, env=environment)
        for code in (OURS, BARE)
    )
    report("Start to a window, beside a bare pyqtgraph window", *side_by_side(*starts, rounds=12), 1.15)


def part(name, *paths):
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *paths], check=True)


def main(folder):
    starting(folder)
    part("bare_plot")
    table = simulated(1_000_000, tests=5)
    million, thousand, worded, workbook = (folder / name for name in ("a.csv", "b.csv", "c.csv", "d.xlsx"))
    table.to_csv(million, index=False)
    simulated(1000, tests=5).to_csv(thousand, index=False)
    as_a_laboratory_writes(table).to_csv(worded, index=False, sep=";", decimal=",")
    as_a_laboratory_writes(table[:200_000]).to_excel(workbook, index=False)
    part("dragging", million, thousand)
    simulated(10_000_000, tests=5).to_csv(folder / "e.csv", index=False)
    part("dragging", folder / "e.csv", thousand)
    for what, path in (
        ("A million rows of numbers", million),
        ("A million rows with text IDs, labels, decimal commas and limits", worded),
        ("A workbook of 200,000 such rows", workbook),
    ):
        print(f"{what}:", flush=True)
        part("stalls", path)
    write_files(folder, CASES)
    print("Three million long rows, and a million diagnoses:", flush=True)
    part("preparing_stalls", folder)
    if sys.platform == "linux":
        part("memory", million)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
