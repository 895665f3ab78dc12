"""Keeps exports off the files that a project was read from, and off tables that somebody else made."""

import codecs
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from rocviewer.analyses.batch.present import CALLS_HEADER
from rocviewer.document.rows import FIGURES_HEADER
from rocviewer.model.project import Project

_OUR_HEADERS = (FIGURES_HEADER[:3], ("classifier", "rule", "value"), CALLS_HEADER[:6])
_OUR_SHEETS = ("Summary", "Thresholds", "Points", "Cases")
_LONGEST_START = 100_000  # bytes


def _is_our_table(path: Path) -> bool:
    """Whether it starts as a CSV or a workbook of ours does."""
    with suppress(OSError, KeyError, zipfile.BadZipFile, RuntimeError), path.open("rb") as file:
        if path.suffix.lower() == ".xlsx":
            with zipfile.ZipFile(file) as book, book.open("xl/workbook.xml") as sheets:
                start = sheets.read(_LONGEST_START)
            return all(f'name="{name}"'.encode() in start for name in _OUR_SHEETS)
        start = file.read(_LONGEST_START).replace(b";", b",")
        return any(start.startswith(codecs.BOM_UTF8 + ",".join(map(str, header)).encode()) for header in _OUR_HEADERS)
    return False


def data_files_among(targets: Iterable[Path], project: Project) -> list[Path]:
    """What must never be overwritten. A saved project knows its files only by name, so any of that name may be one."""
    names = {table.source.name.casefold() for table in project.tables_read if table.source.path is None}
    named_alike = (path for path in targets if path.name.casefold() in names)
    return [*project.input_files, *(path for path in named_alike if path.is_file() and not _is_our_table(path))]


def harmless(path: Path, project: Project | None) -> Path:
    """A name to propose for an export: this one, or with `-results` added if it could be someone's data file."""
    taken = {name.casefold() for name in project.file_names} if project else set()

    def is_free(candidate: Path) -> bool:
        is_table = candidate.suffix.lower() in (".csv", ".xlsx") and candidate.is_file()
        if candidate.name.casefold() in taken:
            return False
        return not is_table or _is_our_table(candidate)

    if is_free(path):
        return path
    tags = ("-results" if number == 1 else f"-results-{number}" for number in count(1))
    return next(filter(is_free, (path.with_stem(path.stem + tag) for tag in tags)))
