"""Asks which files to export. What the report holds is chosen in the Report phase."""

from typing import Literal

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.export.csv_form import CsvStyle
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.session.remembered import local_csv_style
from rocviewer.gui.widgets.basics import button, checkbox, column, combo, label, row, select
from rocviewer.model.project import Project
from rocviewer.support.errors import listed, quoted_list
from rocviewer.workflows.exporting import FILES, view_of

Wish = Literal["export", "print", "edit"]
_STYLES = [("Decimal points, commas between cells", "comma"), ("Decimal commas, semicolons between cells", "semicolon")]


def _about(project: Project) -> str:
    studies = project.reported
    if len(studies) > 1:
        about = f"The report covers {quoted_list([study.title for study in studies])}. Each gets its own spreadsheets."
    elif studies[0] is project.current:
        view = view_of(project, studies[0])
        about = f"Page 1 of the report is about {view.result.name} at {view.threshold.text_with_unit}."
        if leader := leader_of(studies[0]):
            about = f"The report is about “{leader.title}”, and ends in lines to sign."
    else:
        about = f"These files are about {quoted_list([studies[0].title])}, which is not the study on show."
    hidden = list(dict.fromkeys(test.name for study in studies for test in study.tests if not test.visible))
    if project.report.lists_cases:
        about += " The report lists single cases."
    if hidden:
        about += f" Hidden tests are not exported: {listed(hidden)}."
    return about


class ExportDialog(Dialog):
    """Asks for the files and the style of CSV. `wish` then says whether to export, print or edit the report."""

    def __init__(self, parent: QWidget, project: Project, settings: QSettings) -> None:
        super().__init__(parent, "Export", "Export…")
        self._settings = settings
        self.wish: Wish = "export"
        wanted = str(settings.value("export/files", "pdf csv")).split()
        self.files = {key: checkbox(f"{kind.title}: {kind.description}", key in wanted) for key, kind in FILES.items()}
        if all(map(leader_of, project.reported)):  # There are no curves.
            self.files["points"].setChecked(False)
            self.files["points"].hide()
        for box in self.files.values():
            box.toggled.connect(lambda: self.ok.setEnabled(bool(self.chosen())))
        self.numbers = combo("CSV style", _STYLES)
        select(self.numbers, settings.value("export/style", local_csv_style()))
        self.about = label(_about(project), wrap=True)
        edit = button("Preview the report, or add a title, names and notes", lambda: self._finish("edit"), "link")
        self.arrange(
            self.about,
            row(edit, None),
            4,
            form(("Files", column(*self.files.values(), spacing=5)), ("CSV &style", self.numbers)),
            6,
            self.buttons(button("Print…", lambda: self._finish("print")), None),
        )
        self.setMinimumWidth(480)
        self.ok.setFocus()

    def chosen(self) -> list[str]:
        """The keys of the kinds of file that are ticked."""
        return [key for key, box in self.files.items() if box.isChecked()]

    def csv_style(self) -> CsvStyle:
        """The style that the user has picked for CSV files."""
        return "semicolon" if self.numbers.currentData() == "semicolon" else "comma"

    def _finish(self, wish: Wish) -> None:
        self.wish = wish
        self.accept()

    @override
    def accept(self) -> None:
        self._settings.setValue("export/style", self.csv_style())
        self._settings.setValue("export/files", " ".join(self.chosen()) or "pdf")
        super().accept()
