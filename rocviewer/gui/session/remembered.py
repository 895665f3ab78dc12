"""What the user's last export said about them and their laboratory, which the next new project starts with."""

from dataclasses import replace

from PySide6.QtCore import QByteArray, QLocale, QSettings

from rocviewer.export.csv_form import CsvStyle
from rocviewer.model.project import ReportDetails


def local_csv_style() -> CsvStyle:
    """The style of CSV that spreadsheets expect here: semicolons where the decimal mark is a comma."""
    return "semicolon" if QLocale().decimalPoint() == "," else "comma"


def remembered_details(settings: QSettings) -> ReportDetails:
    """The details that a new project's report starts with.

    A title, notes and lists of cases belong to one project, so they are not among them.
    """
    uses_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    paper = settings.value("export/paper", "letter" if uses_letter else "a4")
    logo = settings.value("export/logo")
    details = ReportDetails(
        analyst=str(settings.value("export/analyst", "")),
        laboratory=str(settings.value("export/laboratory", "")),
        paper="letter" if paper == "letter" else "a4",
        omitted=tuple(str(settings.value("export/omitted", "")).split()),
    )
    return replace(details, logo=bytes(logo.data())) if isinstance(logo, QByteArray) else details


def remember_details(settings: QSettings, details: ReportDetails) -> None:
    """Keeps those details of a report that the next new project should start with."""
    settings.setValue("export/analyst", details.analyst)
    settings.setValue("export/laboratory", details.laboratory)
    settings.setValue("export/paper", details.paper)
    settings.setValue("export/logo", QByteArray(details.logo))
    settings.setValue("export/omitted", " ".join(details.omitted))
