"""Sets ROC Viewer up in .venv and runs or tests it. Needs only Python 3.11 or later.

python packaging/dev.py run [FILE]        open the window on the sample, or on FILE
python packaging/dev.py check             ruff, mypy and import-linter
python packaging/dev.py test [ARGS]       those checks and the tests; ARGS go to pytest
python packaging/dev.py build             the standalone app for this platform, in dist/
python packaging/dev.py build --windows   on Debian: the Windows installer and portable zip, under Wine
python packaging/dev.py bench [PART]      speed; the parts are listed in docs/speed.md
python packaging/dev.py libraries         on Debian and Ubuntu, as root: only install what Qt needs of the system
"""

import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("ROC Viewer needs Python 3.11 or later.")

from environment import ROOT, SetupError, call, install_system_packages, qt_packages, require_programs, set_up, tool

NO_DISPLAY = 3  # the status with which rocviewer says that it cannot open a window
SAMPLE_COLUMNS = ["--truth", "Biopsy", "--positive", "CIN2+"]
SAMPLE_TESTS = ["Methylation score", "Image model", "HPV load"]
# Tests and benchmarks start the program often. Like an installed one, it should not be compiled each time.
COMPILED_ONCE = {"PYTHONDONTWRITEBYTECODE": ""}
USUAL_BENCHMARKS = "loading preparing panels intervals weighting horizon transfer detection screening engine window"
BENCHMARKS_ON_SCREEN = ("horizon", "window", "standalone")


def run(arguments: list[str]) -> int:
    """Opens the window or, where there is no display, writes the sample's report."""
    set_up(extras="", with_window=any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))))
    status = subprocess.call([tool("python"), "-m", "rocviewer", *(arguments or ["--sample"])])
    if status != NO_DISPLAY:
        return status
    folder = ROOT / "output"
    folder.mkdir(exist_ok=True)
    pdf = folder / "sample-report.pdf"
    csv = folder / "sample-report.csv"
    sample = ROOT / "resources" / "samples" / "cervical-screening.csv"
    tests = [word for test in SAMPLE_TESTS for word in ("--score", test)]
    print("\nHere is the report of the simulated sample instead.\n", flush=True)
    outputs: list[str | Path] = ["--title", "Sample report (simulated data)", "--pdf", pdf, "--csv", csv]
    call(tool("rocviewer"), "analyze", sample, *SAMPLE_COLUMNS, *tests, *outputs)
    print(f"\nWrote {pdf}\nWrote {csv}")
    return 0


def check(_arguments: list[str]) -> int:
    """Checks the code without running it. The pre-commit hook calls this too."""
    set_up(extras="dev", with_window=False)
    call(tool("ruff"), "check", ".")
    call(tool("ruff"), "format", "--check", ".")
    call(tool("mypy"))
    call(tool("lint-imports"))
    return 0


def test(arguments: list[str]) -> int:
    """Runs the checks and then the tests, side by side unless pytest is given arguments."""
    check([])
    one_core_each = {"OPENBLAS_NUM_THREADS": "1"}
    in_utf8 = {"PYTHONUTF8": "1"}  # The tests' own files are in UTF-8, which is not the default on Windows.
    workers = min((os.cpu_count() or 1) + 1, 4)  # The spare one fills the time in which others wait for a window.
    side_by_side = "--numprocesses", str(workers), "--dist", "worksteal"
    call(tool("python"), "-m", "pytest", *(arguments or side_by_side), env=COMPILED_ONCE | one_core_each | in_utf8)
    return 0


def build(arguments: list[str]) -> int:
    """Makes the standalone app and its downloads."""
    if arguments not in ([], ["--windows"]):
        raise SetupError("build takes only --windows.")
    set_up(extras="build", with_window=True)  # the window's libraries go into the build
    call(tool("python"), ROOT / "packaging" / "standalone.py", *arguments)
    return 0


def bench(arguments: list[str]) -> int:
    """Times the named parts, or else the usual ones."""
    set_up(extras="bench,build", with_window=True)
    screen = []
    if sys.platform == "linux":
        require_programs({"xvfb-run": "xvfb", "xauth": "xauth", "xev": "x11-utils"})
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 3000x2000x24"]  # room for scale 2
    for part in arguments or USUAL_BENCHMARKS.split():
        command = [tool("python"), "-m", f"tests.benchmarks.{part}"]
        if part in BENCHMARKS_ON_SCREEN:
            command = screen + command
        call(*command, env=COMPILED_ONCE)
    return 0


def libraries(_arguments: list[str]) -> int:
    """Does the one part of setting up that needs root, so that the rest can run without."""
    install_system_packages(qt_packages(with_window=True))
    return 0


COMMANDS = {"run": run, "check": check, "test": test, "build": build, "bench": bench, "libraries": libraries}


def main(words: list[str]) -> int:
    """Runs the named command, and gives the exit status."""
    if not words or words[0] not in COMMANDS:
        print(__doc__)
        return 0 if words in (["-h"], ["--help"]) else 2
    try:
        return COMMANDS[words[0]](words[1:])
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
