"""What the user's last export said about them and their laboratory, which the next new project starts with."""

from dataclasses import replace

from PySide6.QtCore import QByteArray, QLocale, QSettings

from rocviewer.export.csv_form import CsvStyle
from rocviewer.model.project import ReportDetails


def local_csv_style() -> CsvStyle:
    return "semicolon" if QLocale().decimalPoint() == "," else "comma"


def remembered_details(settings: QSettings) -> ReportDetails:
    """A title, notes and lists of cases belong to one project, so they are not among them."""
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
    values: dict[str, object] = {key: getattr(details, key) for key in ("analyst", "laboratory", "paper")}
    for key, value in (values | {"logo": QByteArray(details.logo), "omitted": " ".join(details.omitted)}).items():
        settings.setValue(f"export/{key}", value)
