"""The real program, in a process of its own, meets full disks and signals."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.render.reading import UNASSIGNED
from tests.support import RATED_SCORES, RATED_TRUTH, table_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, signals and limits on file size")
ANALYZE = ("-m", "rocviewer", "analyze", "../data.csv", "--truth", "truth", "--score", "x")
# The window, with a workbook export under way on one of its workers.
WINDOW = """
from pathlib import Path
from rocviewer.gui.shell import application
from rocviewer.io.atomic import write_all
from rocviewer.document.view import export_view
from rocviewer.model.project import ReportDetails
from rocviewer.model.results.results import analyse
from rocviewer.export.workbook import write_workbook
from tests.support import study_of

def show_exporting(settings, show=application.show_window):
    window, results = show(settings), analyse(study_of(Path("../data.csv").read_text()))
    view, details = export_view(results), ReportDetails()

    def write(progress):
        return write_all([(Path("a.xlsx"), lambda stream: write_workbook(view, details, stream, progress))])

    window.services.exporter.runner.start("", write)
    return window

application.show_window = show_exporting
application.run(None, False, print)
"""


@pytest.fixture
def start(tmp_path):
    """Starts Python in the folder `out`, with `temp` as its temporary folder."""
    for name in ("out", "temp"):
        (tmp_path / name).mkdir()
    folders = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "STATE")}
    environment = (
        os.environ | folders | {"TMPDIR": str(tmp_path / "temp"), "PYTHONPATH": str(Path(__file__).parents[2])}
    )

    def start(*words, cases=200, most_bytes=None, stdout=subprocess.DEVNULL):
        def prepare():
            import resource

            for number in (signal.SIGINT, signal.SIGHUP):  # whatever started the tests may be ignoring them
                signal.signal(number, signal.SIG_DFL)
            if most_bytes:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        (tmp_path / "data.csv").write_text(table_text([0, 1] * (cases // 2), x=[n // 3 for n in range(cases)]))
        return subprocess.Popen(
            [sys.executable, "-B", *words],
            cwd=tmp_path / "out",
            env=environment,
            preexec_fn=prepare,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def left_behind(tmp_path):
    return [path for name in ("out", "temp") for path in (tmp_path / name).iterdir() if "runtime" not in path.name]


def error_of(process):
    complaints = [line for line in process.communicate(timeout=60)[1].splitlines() if not line.startswith("notice")]
    assert process.returncode == 2, complaints
    assert len(complaints) == 1, complaints
    assert complaints[0].startswith("error: "), complaints
    return complaints[0]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        *(((*ANALYZE, "--csv", "a.csv", "--xlsx", "a.xlsx"), name) for name in ("SIGTERM", "SIGINT", "SIGHUP")),
        *((("-c", WINDOW), name) for name in ("SIGTERM", "SIGINT")),
    ],
)
def test_a_stopped_export_leaves_nothing(start, tmp_path, words, name):
    process = start(*words, cases=100_000)
    number = getattr(signal, name)
    while not any(path.is_file() and path.stat().st_size for path in (tmp_path / "temp").glob("rocviewer-*/*")):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(number)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode in (128 + number, -number)
    assert left_behind(tmp_path) == []


@pytest.mark.parametrize(("flag", "place"), [("--xlsx", "temporary folder"), ("--cases", "a cannot be written")])
def test_a_disk_that_fills_is_named_and_left_clean(start, tmp_path, flag, place):
    assert place in error_of(start(*ANALYZE, flag, "a", cases=5000, most_bytes=20_000))
    assert left_behind(tmp_path) == []


@pytest.mark.parametrize(
    "words",
    [ANALYZE, (*ANALYZE, "--cases", "-"), (*ANALYZE, "--help"), ("-m", "rocviewer", "verify")],
)
def test_a_full_standard_output_is_an_error(start, words):
    with Path("/dev/full").open("w") as full:
        assert "Standard output cannot be written" in error_of(start(*words, stdout=full))


def test_an_unbuffered_standard_output_cut_short_is_an_error(start, tmp_path):
    with (tmp_path / "printed").open("w") as file:
        assert "Standard output" in error_of(start("-u", *ANALYZE, "--json", "-", stdout=file, most_bytes=500))


def test_a_reader_that_leaves_early_is_no_error(start):
    process = start(*ANALYZE, "--cases", "-", cases=20_000, stdout=subprocess.PIPE)
    process.stdout.close()
    assert "rror" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("words", "notices"), [(("--pdf", "a.pdf"), 1), (("--figure", "roc=a.png"), 1), (("--csv", "a.csv"), 0)]
)
def test_a_missing_font_is_noticed_where_text_is_drawn(analyze, tmp_path, words, notices):
    (tmp_path / "data.csv").write_text(table_text(RATED_TRUTH, **{f"x{UNASSIGNED}": RATED_SCORES}), encoding="utf-8")
    status, _, stderr = analyze(*words, columns=("--truth", "truth", "--score", f"x{UNASSIGNED}"))
    assert status == 0
    assert stderr.count(f"notice [missing-font]: No font on this computer has “{UNASSIGNED}”") == notices
