import pytest
from PySide6.QtPrintSupport import QPrinter

from rocviewer.document.blocks import Document
from rocviewer.document.tables import text_table
from rocviewer.render import pages
from rocviewer.render.printing import print_document
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Cancelled, no_progress
from tests.support import pdf_pages

LONG = Document("Title", "", "", "a4", (text_table("", {"Line": 1}, ([f"line{n}."] for n in range(150))),))


class Printer(QPrinter):
    was_aborted = False

    def abort(self):
        self.was_aborted = True


@pytest.fixture
def printer(tmp_path):
    printer = Printer()
    printer.setOutputFileName(str(tmp_path / "out.pdf"))
    return printer


def test_a_whole_print_passes(printer, tmp_path):
    print_document(LONG, printer, no_progress)
    assert "line149." in pdf_pages((tmp_path / "out.pdf").read_bytes())[-1]
    assert not printer.was_aborted


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("newPage", False),
        ("printerState", QPrinter.PrinterState.Aborted),
        ("printerState", QPrinter.PrinterState.Error),
    ],
)
def test_a_printer_that_stops_is_reported(printer, method, answer):
    setattr(printer, method, lambda: answer)
    with pytest.raises(InputError, match="did not take the whole report"):
        print_document(LONG, printer, no_progress)


@pytest.mark.parametrize("says_so", [True, False])
def test_a_failure_at_the_very_end_is_reported(printer, monkeypatch, tmp_path, says_so):
    class Painter(pages.QPainter):
        def end(self):
            super().end()
            if not says_so:  # as when the disk fills
                (tmp_path / "out.pdf").write_bytes((tmp_path / "out.pdf").read_bytes()[:1000])
            return not says_so

    monkeypatch.setattr(pages, "QPainter", Painter)
    with pytest.raises(InputError, match="did not take the whole report"):
        print_document(LONG, printer, no_progress)


def test_a_cancelled_print_is_withdrawn(printer):
    def cancel(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        print_document(LONG, printer, cancel)
    assert printer.was_aborted
