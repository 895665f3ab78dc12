"""Sends a document to a printer, and finds out whether all of it went."""

from pathlib import Path

from PySide6.QtPrintSupport import QPrinter

from rocviewer.document.blocks import Document
from rocviewer.render.pages import Pages
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

_STOPPED = (QPrinter.PrinterState.Aborted, QPrinter.PrinterState.Error)


def print_document(document: Document, printer: QPrinter, progress: Progress) -> None:
    """Prints the document. Raises InputError unless the printer took every page."""
    is_whole = Pages(document).print_on(printer, progress, abandon=printer.abort)
    if not is_whole or printer.printerState() in _STOPPED or _file_is_cut_short(printer):
        raise InputError(
            "The printer did not take the whole report, so any pages that came out are incomplete.",
            "Check the printer and print again, or export a PDF and print that.",
        )


def _file_is_cut_short(printer: QPrinter) -> bool:
    """Whether a PDF file that was printed to lacks its end. Qt does not notice a full disk."""
    path = Path(printer.outputFileName())
    is_pdf_file = printer.outputFormat() == QPrinter.OutputFormat.PdfFormat and path.is_file()
    return is_pdf_file and not path.read_bytes().rstrip().endswith(b"%%EOF")
