"""Results to files, for the window and the command line alike."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rocviewer.figures.crowd import crowd_figure
from rocviewer.figures.distribution import distribution_figure
from rocviewer.figures.forest import forest_figure
from rocviewer.figures.pairs import subgroups_figure, validation_figure
from rocviewer.figures.palette import PRINT
from rocviewer.figures.precision import precision_figure
from rocviewer.figures.roc import roc_figure
from rocviewer.figures.shapes import Figure
from rocviewer.figures.sweep import sweep_figure
from rocviewer.io.atomic import Writer
from rocviewer.model.errors import InputError
from rocviewer.model.progress import Progress, no_progress
from rocviewer.model.project import Address, Project
from rocviewer.model.resampled import everything_slow
from rocviewer.model.results import Results
from rocviewer.report.csv_form import CsvStyle, write_csv
from rocviewer.report.json_form import json_bytes
from rocviewer.report.sections import build_document
from rocviewer.report.tables import TABLES, TableKind

if TYPE_CHECKING:
    from rocviewer.render.outputs import FigureFormat

FIGURES: dict[str, Callable[[Results, Address], Figure]] = {
    "roc": lambda results, at: roc_figure(results, PRINT, at),
    "distribution": lambda results, at: distribution_figure(
        results.project.dataset, results.classifiers[at.classifier], results.at(at), PRINT
    ),
    "by-threshold": lambda results, at: sweep_figure(
        results.project.dataset, results.classifiers[at.classifier], results.at(at), PRINT
    ),
    "screened": lambda results, at: crowd_figure(results.at(at).crowd, PRINT, with_caption=True),
    "precision-recall": lambda results, at: precision_figure(results, at, PRINT),
    "forest": lambda results, _: forest_figure(results, PRINT),
    "subgroups": lambda results, at: subgroups_figure(results, at, PRINT),
    "validation": lambda results, at: validation_figure(results, at, PRINT),
}
FIGURE_FORMATS: dict[str, "FigureFormat"] = {".png": "png", ".svg": "svg", ".pdf": "pdf"}


def work_out(results: Results, progress: Progress) -> None:
    """Does the slow parts first, where they can report progress and be cancelled."""
    for slow in everything_slow(results):
        slow.get(progress)


def pdf_writer(results: Results, progress: Progress = no_progress) -> Writer:
    def write(stream: BinaryIO) -> None:
        from rocviewer.render.outputs import document_pdf  # Qt is loaded only for what is drawn

        work_out(results, progress)
        stream.write(document_pdf(build_document(results, date.today()), progress))

    return write


def csv_writer(results: Results, kind: TableKind, style: CsvStyle, progress: Progress = no_progress) -> Writer:
    return lambda stream: write_csv(TABLES[kind](results), stream, style, progress)


def json_writer(results: Results) -> Writer:
    return lambda stream: stream.write(json_bytes(results))


def figure_format(path: Path) -> "FigureFormat":
    if path.suffix.lower() not in FIGURE_FORMATS:
        raise InputError(f"{path} is not the name of a figure.", "End it in .png, .svg or .pdf.")
    return FIGURE_FORMATS[path.suffix.lower()]


def figure_writer(results: Results, kind: str, at: Address, path: Path, progress: Progress = no_progress) -> Writer:
    file_format = figure_format(path)
    if kind == "validation" and results.project.validation is None:
        raise InputError("The validation figure needs a second file.", "Name it with --validate.")
    if kind == "subgroups" and results.project.grouping is None:
        raise InputError(
            "The figure of subgroups needs a column to split by.", "Choose one first.", "Name it with --group."
        )

    def write(stream: BinaryIO) -> None:
        from rocviewer.render.outputs import figure_bytes

        if kind == "roc":
            work_out(results, progress)
        stream.write(figure_bytes(FIGURES[kind](results, at), file_format))

    return write


def input_files(project: Project) -> list[Path]:
    """What an export must never overwrite."""
    return [data.table.source.path for data in (project.dataset, project.validation) if data and data.table.source.path]
