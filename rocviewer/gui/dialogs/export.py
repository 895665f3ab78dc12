"""Asks which files to export, and what the report should say about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets import column, combo, label, select
from rocviewer.io.atomic import Writer
from rocviewer.model.errors import listed
from rocviewer.model.progress import Progress
from rocviewer.model.project import DEFAULT_TITLE, Address, ReportDetails
from rocviewer.model.results import Results
from rocviewer.report.csv_form import CsvStyle
from rocviewer.report.tables import TableKind
from rocviewer.workflows import exporting


@dataclass(frozen=True)
class FileKind:
    title: str
    description: str
    tag: str  # added to the name, where several files have one ending
    ending: str
    writer: Callable[[Results, CsvStyle], Callable[[Progress], Writer]]


def _table(kind: TableKind) -> Callable[[Results, CsvStyle], Callable[[Progress], Writer]]:
    return lambda results, style: partial(exporting.csv_writer, results, kind, style)


FILES = {
    "pdf": FileKind("PDF", "the report", "", ".pdf", lambda results, _: partial(exporting.pdf_writer, results)),
    "csv": FileKind("CSV", "all results, for a spreadsheet", "", ".csv", _table("figures")),
    "points": FileKind("CSV", "every point of every curve", "-points", ".csv", _table("points")),
    "cases": FileKind("CSV", "every case with its outcome (holds case data)", "-cases", ".csv", _table("cases")),
    "json": FileKind(
        "JSON",
        "all results, for other programs",
        "",
        ".json",
        lambda results, _: lambda _: exporting.json_writer(results),
    ),
}


def local_csv_style() -> CsvStyle:
    return "semicolon" if QLocale().decimalPoint() == "," else "comma"


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, results: Results, active: Address, settings: QSettings) -> None:
        super().__init__(parent, "Export report", "Export…")
        self._settings, locale = settings, QLocale()
        self.title = QLineEdit(self._remembered("title", DEFAULT_TITLE), maxLength=200)
        self.analyst = QLineEdit(self._remembered("analyst", ""), maxLength=200, placeholderText="Your name")
        self._addresses = [one.address for result in results.shown for one in result.thresholds]
        names = (f"{results.classifiers[at.classifier].name} at {results.at(at).text}" for at in self._addresses)
        self.featured = combo("Threshold on page 1", [(name, None) for name in names], characters=30)
        self.featured.setCurrentIndex(self._addresses.index(active))
        self.paper = combo("Paper", [("A4", "a4"), ("US Letter", "letter")])
        uses_letter = locale.territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        select(self.paper, self._remembered("paper", "letter" if uses_letter else "a4"))
        self.numbers = combo(
            "CSV style",
            [
                ("Decimal points, commas between cells", "comma"),
                ("Decimal commas, semicolons between cells", "semicolon"),
            ],
        )
        select(self.numbers, self._remembered("style", "") or local_csv_style())
        self.files = {key: QCheckBox(f"{kind.title}: {kind.description}") for key, kind in FILES.items()}
        for key, box in self.files.items():
            box.setChecked(key in self._remembered("files", "pdf csv").split())
            box.toggled.connect(lambda: self.ok.setEnabled(bool(self.chosen())))
        self.lists_cases = QCheckBox("List the missed cases and false alarms (case data)")
        fields = form(
            *(("&Title", self.title), ("&Analyst", self.analyst), ("&Page 1 shows", self.featured)),
            *(
                ("Pape&r", self.paper),
                ("In the PDF", self.lists_cases),
                ("Files", column(*self.files.values())),
                ("CSV &style", self.numbers),
            ),
        )
        hidden = [one.name for one in results.classifiers if not one.classifier.visible]
        note = label(f"Hidden tests are not exported: {listed(hidden)}." if hidden else "", "muted", wrap=True)
        self.arrange(fields, note, self.buttons())
        self.setMinimumWidth(520)

    def _remembered(self, key: str, default: str) -> str:
        return str(self._settings.value(f"export/{key}", default))

    def chosen(self) -> list[str]:
        return [key for key, box in self.files.items() if box.isChecked()]

    def csv_style(self) -> CsvStyle:
        return "semicolon" if self.numbers.currentData() == "semicolon" else "comma"

    def details(self) -> ReportDetails:
        title, featured = self.title.text().strip() or DEFAULT_TITLE, self._addresses[self.featured.currentIndex()]
        return ReportDetails(
            title, self.analyst.text().strip(), self.paper.currentData(), featured, self.lists_cases.isChecked()
        )

    def accept(self) -> None:
        details = self.details()
        values = {"title": details.title, "analyst": details.analyst, "paper": details.paper}
        for key, value in (values | {"style": self.csv_style(), "files": " ".join(self.chosen())}).items():
            self._settings.setValue(f"export/{key}", value)
        super().accept()
