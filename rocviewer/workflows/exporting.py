"""Results to files, for the window and the command line alike. Qt is loaded only for what is drawn."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rocviewer.data.notice import Notice
from rocviewer.data.table import Source
from rocviewer.document.blocks import Document
from rocviewer.document.rows import Row
from rocviewer.document.view import View, export_view
from rocviewer.export.csv_form import CsvStyle, write_csv
from rocviewer.export.figure_tables import all_figures
from rocviewer.export.illustrations import illustration
from rocviewer.export.json_form import json_bytes
from rocviewer.export.long_tables import case_rows, point_rows
from rocviewer.export.report.document import build_document, tables_document
from rocviewer.export.workbook import write_workbook
from rocviewer.io.atomic import Writer
from rocviewer.io.files import read_bytes
from rocviewer.model.figure_plans import FigurePlan
from rocviewer.model.project import Project, ReportDetails
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.targets import data_files_among, harmless

if TYPE_CHECKING:
    from rocviewer.render.figure_files import FigureFormat

FIGURE_FORMATS: dict[str, "FigureFormat"] = {
    ".png": "png",
    ".tif": "tiff",
    ".tiff": "tiff",
    ".svg": "svg",
    ".pdf": "pdf",
}


def view_of(project: Project, study: Study, progress: Progress = no_progress) -> View:
    """A study at what its first page is about: the test that the user is at, and its threshold in use."""
    results = analyse(study)
    first = results.shown[0].test.in_use if results.shown else None
    return replace(export_view(results, project.place.active_in(study.id) or first, progress), project=project)


def report_of(project: Project, progress: Progress = no_progress) -> Document:
    """The report on the studies that are chosen for it."""
    if not project.reported:
        raise InputError("The report would be empty: no study in it has a test on show.", "Tick a study and a test.")
    views = [view_of(project, study, progress) for study in project.reported]
    return build_document(project.report, views, date.today())


def write_pdf(project: Project, stream: BinaryIO, progress: Progress = no_progress) -> Notice | None:
    """Writes the report as a PDF, and gives the notice about characters that no font could draw, if any."""
    from rocviewer.render.coverage import missing_font
    from rocviewer.render.outputs import document_pdf

    report = report_of(project, progress)
    stream.write(document_pdf(report, progress))
    return missing_font(report)


def write_docx(project: Project, stream: BinaryIO, progress: Progress = no_progress) -> None:
    """Writes the report as a Word file."""
    from rocviewer.render.word import document_docx

    stream.write(document_docx(report_of(project, progress), progress))


def write_tables(view: View, details: ReportDetails, stream: BinaryIO, progress: Progress = no_progress) -> None:
    """Writes a Word file with only the two tables of a paper."""
    from rocviewer.render.word import document_docx

    stream.write(document_docx(tables_document(details, view, date.today()), progress))


def notices_among(returned: Iterable[object]) -> list[Notice]:
    """What the writers of an export had to say about their files, each thing once."""
    return list(dict.fromkeys(outcome for outcome in returned if isinstance(outcome, Notice)))


@dataclass(frozen=True)
class Export:
    """What one file is made from."""

    project: Project
    study: Study  # unused by the report, which covers all of the reported studies
    csv_style: CsvStyle = "comma"
    progress: Progress = no_progress

    @property
    def view(self) -> View:
        """The study's results, at the test and threshold that its first page is about."""
        return view_of(self.project, self.study, self.progress)


@dataclass(frozen=True)
class FileKind:
    """One kind of exported file: how it is offered, named and written."""

    title: str
    description: str
    ending: str
    write: Callable[[Export, BinaryIO], object]
    tag: str = ""  # added to the name, where several files have one ending
    is_per_study: bool = True


def _csv(rows: Callable[[View], Iterator[Row]], description: str, tag: str = "") -> FileKind:
    def write(export: Export, stream: BinaryIO) -> None:
        write_csv(rows(export.view), stream, export.csv_style, export.progress)

    return FileKind("CSV", description, ".csv", write, tag)


def _pdf(export: Export, stream: BinaryIO) -> Notice | None:
    return write_pdf(export.project, stream, export.progress)


def _docx(export: Export, stream: BinaryIO) -> None:
    write_docx(export.project, stream, export.progress)


def _json(export: Export, stream: BinaryIO) -> None:
    stream.write(json_bytes(export.view))


def _workbook(export: Export, stream: BinaryIO) -> None:
    write_workbook(export.view, export.project.report, stream, export.progress)


# By their flags on the command line.
FILES = {
    "pdf": FileKind("PDF", "the report", ".pdf", _pdf, is_per_study=False),
    "docx": FileKind("Word", "the report, to edit", ".docx", _docx, is_per_study=False),
    "csv": _csv(all_figures, "all results"),
    "xlsx": FileKind("Excel", "results, points and cases", ".xlsx", _workbook),
    "points": _csv(point_rows, "every point of the curves", "-points"),
    "cases": _csv(case_rows, "every case's outcome", "-cases"),
    "json": FileKind("JSON", "for other programs", ".json", _json),
}


def planned_files(project: Project, kinds: Sequence[FileKind], typed: Path) -> dict[Path, tuple[FileKind, Study]]:
    """Each file of an export, named after the one typed. With several studies, each gets files that bear its title."""
    stem = typed.stem.removesuffix(kinds[0].tag)
    planned: dict[Path, tuple[FileKind, Study]] = {}
    for kind in kinds:
        studies = project.reported if kind.is_per_study else project.reported[:1]
        for number, study in enumerate(studies, 1):
            study_tag = ""
            if len(studies) > 1:
                study_tag = "-".join(["-study", str(number), *re.findall(r"\w+", study.title.lower()[:40])])
            path = typed.with_name(f"{stem}{study_tag}{kind.tag}{kind.ending}")
            if kind is kinds[0] and len(studies) == 1:
                path = typed if typed.suffix.lower() == kind.ending else typed.with_suffix(kind.ending)
            # The dialog adds the first kind's ending by itself, so `study` must not end up as study.csv either.
            is_as_typed = path == typed and path not in data_files_among([path], project)
            planned[path if is_as_typed else harmless(path, project)] = kind, study
    return planned


def figure_format(path: Path) -> "FigureFormat":
    """The format that a file's ending asks for. Refuses an ending that is no figure's."""
    if path.suffix.lower() not in FIGURE_FORMATS:
        raise InputError(f"{path} is not the name of a figure.", "End it in .png, .tif, .tiff, .svg or .pdf.")
    return FIGURE_FORMATS[path.suffix.lower()]


def figure_writer(view: View, plan: FigurePlan, path: Path) -> Writer:
    """What draws a planned figure into a file, in the format that the file's ending asks for."""
    file_format = figure_format(path)

    def write(stream: BinaryIO) -> Notice | None:
        from rocviewer.render.coverage import missing_font
        from rocviewer.render.figure_files import figure_bytes

        drawn = illustration(view, plan)
        stream.write(figure_bytes(drawn, file_format))
        return missing_font(drawn)

    return write


def read_logo(path: Path) -> bytes:
    """Any picture, as a small PNG."""
    from rocviewer.render.outputs import logo_png

    try:
        content = read_bytes(Source(path.name, path))
    except InputError as error:
        raise error.within(path.name) from None
    return logo_png(content, path.name)
