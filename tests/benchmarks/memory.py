"""Resident memory while a file is opened and closed fifty times. Nothing here collects garbage for the program."""

import os
import sys
from pathlib import Path

import numpy as np

from tests.benchmarks.driving import close_file, open_file, pause, start
from tests.benchmarks.measuring import report


def main(path):
    window = start(path.parent)
    sizes = []
    for _ in range(50):
        open_file(window, path)
        close_file(window)
        pause(600)
        sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6)
    what = "Memory after opening and closing a million cases 50 times, beside after 10"
    report(what, np.median(sizes[-5:]), np.median(sizes[5:10]), 1.05, "MB")
    print("  after every fifth:", *(f"{size:.0f}" for size in sizes[4::5]))
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
