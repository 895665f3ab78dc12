"""Every way of getting results out of the window."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPageSize
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.description.options import DescribedColumns
from rocviewer.data.notice import Notice
from rocviewer.data.table import Source
from rocviewer.document.blocks import Document
from rocviewer.document.rows import Row
from rocviewer.document.side_by_side import tabled_studies
from rocviewer.document.view import View
from rocviewer.export.csv_form import CsvStyle, write_csv
from rocviewer.export.figure_tables import threshold_rows
from rocviewer.export.illustrations import illustration
from rocviewer.gui.dialogs.export import ExportDialog
from rocviewer.gui.session.remembered import local_csv_style, remember_details, remembered_details
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.tables import copy_rows
from rocviewer.io.atomic import Writer, write_all
from rocviewer.model.figure_plans import FigurePlan
from rocviewer.model.project import Project
from rocviewer.model.study import Study
from rocviewer.render.coverage import missing_font
from rocviewer.render.figure_files import figure_image
from rocviewer.render.pages import PAPERS
from rocviewer.render.printing import print_document
from rocviewer.support.errors import InputError, listed
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows import calls, exporting, plan_page, planning
from rocviewer.workflows.targets import data_files_among, harmless
from rocviewer.workflows.verification import Verification

Plan = dict[Path, Callable[[Progress], Writer]]  # the files of one export, each with what prepares its writer
_FIGURE_KINDS = {
    ".png": "PNG picture",
    ".tiff": "TIFF picture",
    ".tif": "TIFF picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
}


class Exporter(QObject):
    """Saves, prints and copies results. Exports take their turns, so a second one never cancels the first."""

    status_message = Signal(str)
    saved = Signal(list)
    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._settings = settings
        self.runner = Runner(self)
        self._folder: Path | None = None  # of the latest export since the window opened

    def export_report(self) -> None:
        """Asks which of the report's files are wanted, and writes or prints them."""
        self._session.runner.wait()  # An edit that is under way belongs in the report.
        project = self._session.project
        if not project.reported:
            self.page_wanted.emit("preview")  # That page says what is missing.
            return
        dialog = ExportDialog(self._window, project, self._settings)
        if not self._prompts.run(dialog):
            return
        if dialog.wish == "edit":
            self.page_wanted.emit("preview")
            return
        remember_details(self._settings, project.report)
        if dialog.wish == "print":
            self._print(project, partial(exporting.report_of, project))
        else:
            self._export(project, [exporting.FILES[key] for key in dialog.chosen()], dialog.csv_style())

    def _export(self, project: Project, kinds: list[exporting.FileKind], style: CsvStyle) -> None:
        def writer(kind: exporting.FileKind, study: Study, progress: Progress) -> Writer:
            return partial(kind.write, exporting.Export(project, study, style, progress))

        def plan(named: Path) -> Plan:
            files = exporting.planned_files(project, kinds, named)
            return {path: partial(writer, kind, study) for path, (kind, study) in files.items()}

        suggested = self.suggested(f"-report{kinds[0].tag}{kinds[0].ending}")
        endings = {kind.ending: kind.title for kind in kinds}
        self._save("Export report", suggested, endings, plan)

    def export_calls(self) -> None:
        """Saves the calls of the batch as a CSV file."""
        view = self._printed_view()
        self.save_rows(lambda: calls.call_rows(view(no_progress)), "calls", calls.batch_source(self._session.view))

    def print_calls(self) -> None:
        """Prints the calls of the batch."""
        project = self._session.project
        view = self._printed_view()
        self._print(project, lambda progress: calls.calls_document(view(progress), project.report))

    def _print(self, project: Project, document: Callable[[Progress], Document]) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(QPageSize(PAPERS[project.report.paper]))
        printer.setFullPage(True)
        printer.setDocName(project.report.title or project.current.title)

        def work(progress: Progress) -> Notice | None:
            report = document(progress)
            print_document(report, printer, progress)
            return missing_font(report)

        def refused(error: InputError) -> None:
            self._prompts.tell("Printing did not finish", str(error))

        if self._prompts.printer(printer):
            self.runner.queue("Printing", work, partial(self._say, "The report was sent to the printer."), refused)

    def _say(self, message: str, notice: Notice | None) -> None:
        self.status_message.emit(message)
        if notice:
            self._prompts.tell("Some characters are missing", f"{message}\n\n{notice.text}")

    def _printed_view(self) -> Callable[[Progress], View]:
        return partial(exporting.view_of, self._session.project, self._session.project.current)

    def save_figure(self, figure: FigurePlan, name: str) -> None:
        """Saves a figure in the format that the user picks. `name` ends the name that is suggested for the file."""
        view = self._printed_view()

        def plan(path: Path) -> Plan:
            self._settings.setValue("export/figure", path.suffix.lower())
            return {path: lambda progress: exporting.figure_writer(view(progress), figure, path)}

        last_used = self._settings.value("export/figure")
        endings = sorted(_FIGURE_KINDS, key=lambda ending: ending != last_used)  # That one goes first.
        kinds = {ending: _FIGURE_KINDS[ending] for ending in endings}
        self._save("Save figure", self.suggested(f"-{name}"), kinds, plan)

    def save_tables(self) -> None:
        """Saves the tables for a paper as a Word file, after a warning if that of who was studied is missing."""
        if not any(study.chosen(DescribedColumns) for study in tabled_studies(self._session.view)):
            problem = "The table of who was studied needs its columns: Describe the cases, under Report, Tables."
            if not self._prompts.ask("Only one table so far", problem, "Save only how the tests did"):
                self.page_wanted.emit("tables")
                return
        view = self._printed_view()
        details = self._session.project.report

        def plan(path: Path) -> Plan:
            return {path: lambda progress: partial(exporting.write_tables, view(progress), details, progress=progress)}

        self._save("Save the tables", self.suggested("-tables.docx"), {".docx": "Word"}, plan)

    def save_rows(self, rows: Callable[[], Iterable[Row]], name: str, source: Source | None = None) -> None:
        """Saves a list as a CSV file. `rows` is called on a worker."""

        def writer(progress: Progress) -> Writer:
            return lambda stream: write_csv(rows(), stream, local_csv_style(), progress)

        def plan(path: Path) -> Plan:
            return {path: writer}

        self._save("Export the list", self.suggested(f"-{name}.csv", source), {".csv": "CSV"}, plan)

    def save_verification(self, verification: Verification) -> None:
        """Saves the check of the installation as a PDF."""

        def plan(path: Path) -> Plan:
            return {path: lambda _: verification.pdf_writer()}

        self._save("Save the verification", self._home() / verification.file_name, {".pdf": "PDF"}, plan)

    def save_plan(self, study_plan: planning.Plan) -> None:
        """Saves a study plan as a PDF to sign. No project need be open."""
        details = self._session.project.report if self._session.is_open else remembered_details(self._settings)

        def plan(path: Path) -> Plan:
            return {path: lambda _: partial(plan_page.write_plan, study_plan, details)}

        self._save("Save the plan", self._home() / "study-plan.pdf", {".pdf": "PDF"}, plan)

    def copy_figure(self, figure: FigurePlan) -> None:
        """Puts a picture of a figure on the clipboard."""
        view = self._printed_view()

        def draw(progress: Progress) -> tuple[QImage, Notice | None]:
            drawn = illustration(view(progress), figure)
            return figure_image(drawn), missing_font(drawn)

        def done(drawn: tuple[QImage, Notice | None]) -> None:
            image, notice = drawn
            QGuiApplication.clipboard().setImage(image)
            self._say("The figure is copied.", notice)

        self.runner.queue(
            "Drawing the figure", draw, done, lambda error: self._prompts.tell("Nothing was copied", str(error))
        )

    def copy_numbers(self) -> None:
        """Puts the matrix and metrics on show on the clipboard, as cells."""
        copy_rows(threshold_rows(self._session.shown))
        self.status_message.emit("The matrix and metrics are copied. Paste them into a spreadsheet.")

    def _home(self) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folders = (Path(str(self._settings.value("export/folder", documents))), Path(documents))
        return next((folder for folder in folders if folder.is_dir()), Path.home())

    def suggested(self, ending: str, source: Source | None = None) -> Path:
        """The path to propose for an export. It is named after `source`, or else after the study's file."""
        source = source or self._session.study.dataset.table.source
        beside_data = source.path.parent if source.path and not source.note else None
        folder = self._folder or beside_data or self._home()
        return folder / (re.sub(r"[^-. ()\w]", "_", Path(source.name).stem) + ending)

    def _save(
        self,
        title: str,
        suggested: Path,
        endings: dict[str, str],
        plan: Callable[[Path], Plan],
    ) -> None:
        project = self._session.project if self._session.is_open else None

        def data_files(targets: Plan) -> list[Path]:
            return data_files_among(targets, project) if project else []

        def may_write(targets: Plan) -> bool:
            """Asks about the files that exist. Writing refuses a data file, so replacing one is never offered."""
            return self.may_replace([target for target in targets if target not in data_files(targets)])

        path = self._prompts.file_to_save(title, harmless(suggested, project), endings)
        while path and not (self._has_ending(path, endings) and may_write(plan(path))):
            path = self._prompts.file_to_save(title, path, endings)
        if not path:
            return
        files = plan(path)
        first = path
        inputs = data_files(files)

        def done(returned: list[object]) -> None:
            self._folder = first.parent
            self._settings.setValue("export/folder", str(first.parent))
            self.saved.emit(list(files))
            if notices := exporting.notices_among(returned):
                self._prompts.tell("Some characters are missing", "\n\n".join(notice.text for notice in notices))

        def refused(error: InputError) -> None:
            if self._prompts.ask("Nothing was saved", str(error), "Try again"):
                self._save(title, first, endings, plan)

        def work(progress: Progress) -> list[object]:
            return write_all([(target, writer(progress)) for target, writer in files.items()], inputs, progress)

        self.runner.queue(f"Writing {first.name}", work, done, refused)

    def _has_ending(self, path: Path, endings: dict[str, str]) -> bool:
        if path.suffix.lower() in endings:
            return True
        problem = f"{path.name} ends in {path.suffix}, which cannot be saved here. End it in {' or '.join(endings)}."
        self._prompts.tell("Choose another ending", problem)
        return False

    def may_replace(self, paths: list[Path]) -> bool:
        """Whether these paths may be written. The user is asked if any of them exists."""
        existing = [path.name for path in paths if path.is_file()]
        verb = "exists" if len(existing) == 1 else "exist"
        return not existing or self._prompts.ask("Replace?", f"{listed(existing)} already {verb}.", "Replace")
