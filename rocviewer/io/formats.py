"""The formats that are read, as one record each. A file's content decides which it is; its ending is never trusted."""

from __future__ import annotations

import codecs
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rocviewer.io.files import SAVE_AS_TABLE, password_error
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

if TYPE_CHECKING:
    from rocviewer.data.table import Reading
    from rocviewer.io.grid import Grid


@dataclass(frozen=True)
class Format:
    """One kind of data file: how it is recognised, offered to the user and read."""

    names: tuple[str, ...]  # for the welcome page
    endings: str  # for the Open dialog
    start: bytes  # a pattern for its first bytes
    read: Callable[[bytes, Reading, Progress], Grid]
    member: str = ""  # a file that it holds, where it is a zip archive


# Each parser's library is imported only when such a file is read.
def _text(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io.text.delimited import read_delimited

    return read_delimited(data, asked, progress)


def _workbook(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, workbook

    return isolation.parse_isolated(workbook.read_workbook, data, asked, "workbook", progress)


def _spss(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, statistics_files

    return isolation.parse_isolated(statistics_files.read_spss, data, asked, "SPSS file", progress)


def _stata(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, statistics_files

    return isolation.parse_isolated(statistics_files.read_stata, data, asked, "Stata file", progress)


def _prism(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, prism

    return isolation.parse_isolated(prism.read_prism, data, asked, "Prism file", progress)


def _sas_transport(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, sas

    return isolation.parse_isolated(sas.read_transport, data, asked, "SAS file", progress)


def _sas(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, sas

    return isolation.parse_isolated(sas.read_data_set, data, asked, "SAS file", progress)


def _r(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation

    return isolation.parse_isolated(_r_in_child, data, asked, "R file or archive", progress)


def _r_in_child(data: bytes, asked: Reading) -> Grid:
    """Reads an R file. `rdata` is slow to import, so only the child process does."""
    from rocviewer.io.r_files import read_r

    return read_r(data, asked)


def _web_page(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, markup_tables

    return isolation.parse_isolated(markup_tables.read_web_page, data, asked, "web page", progress)


def _xml_spreadsheet(data: bytes, asked: Reading, progress: Progress) -> Grid:
    from rocviewer.io import isolation, markup_tables

    return isolation.parse_isolated(markup_tables.read_xml_spreadsheet, data, asked, "workbook", progress)


R_DATA = rb"RD[XAB][23]\r?\n[XAB]\r?\n|X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n[0-9]{6}\r?\n[0-9]{6}\r?\n"
_PACKED = rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ\0"  # by gzip, bzip2 or xz, as R saves
_ZIP = rb"PK\x03\x04"
_PROLOGUE = rb"(?:\xef\xbb\xbf)?(?s:\s|<\?[^>]*\?>|<!--.*?-->)*+"
_HTML_TAG = rb"(?i:<(?:!doctype\s+html|html|head|meta|title|link|style|body|div|center|font|h[1-6]|br?|p|table)[\s/>])"
# The first takes whatever is none of the others. Of those, the first that fits is taken.
FORMATS = [
    Format(("CSV", "text"), "csv tsv txt dat data", b"", _text),
    Format((), "prism", _ZIP, _prism, member="document.json"),
    Format(("Excel", "OpenDocument"), "xlsx xlsm xls ods", _ZIP + rb"|\xd0\xcf\x11\xe0", _workbook),
    Format((), "xml", _PROLOGUE + rb"<(?:\w+:)?Workbook[\s>]", _xml_spreadsheet),
    Format((), "htm html", _PROLOGUE + _HTML_TAG, _web_page),
    Format(("SPSS",), "sav", rb"\$FL[23]", _spss),
    Format(("Stata",), "dta", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", _stata),
    Format(("SAS",), "sas7bdat", rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf", _sas),
    Format((), "xpt", rb"HEADER RECORD\*{7}LIB", _sas_transport),
    Format(("R",), "rds RData rda", R_DATA + b"|" + _PACKED, _r),
    Format(("Prism",), "pzfx", _PROLOGUE + rb"<GraphPadPrismFile", _prism),
]
_NO_TABLES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x28\xb5\x2f\xfd": "a compressed archive",
    b"**COMPRESSED**": "an archive from SAS's PROC CPORT",
    b"{\\rtf": "a word-processor document",
}
_JASP = ("JASP", "In JASP, choose Export Data in the main menu, save a CSV file, and open that.")
_JAMOVI = ("jamovi", "In jamovi, choose Export in the main menu, save a CSV file, and open that.")
# By a member of their archives. Older JASP files hold jamovi's member too.
_OTHER_PROGRAMS = {"analyses.json": _JASP, "internal.sqlite": _JASP, "xdata.json": _JAMOVI}
_LONGEST_START = 1 << 16


def format_of(data: bytes) -> Format:
    """The format that a file's content is in. Refuses a file that is known to be no table, and says what it is."""
    members = _members(data)
    for member, (program, advice) in _OTHER_PROGRAMS.items():
        if member in members:
            raise InputError(f"This is a {program} file, which only {program} can read.", advice)
    start = data[:_LONGEST_START]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        start = start.decode("utf-16", "replace").encode()
    text, *others = FORMATS
    for candidate in others:
        if re.match(candidate.start, start) and (not candidate.member or candidate.member in members):
            return candidate
    if data[8:17] == b"ENCRYPTED":
        raise password_error()
    for signature, file_kind in _NO_TABLES.items():
        if data.startswith(signature):
            raise InputError(f"This is {file_kind}, not a table.", SAVE_AS_TABLE)
    if re.match(rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype)", start):
        raise InputError("This is a web page or an XML file.", f"Open it in your spreadsheet. {SAVE_AS_TABLE}")
    return text


def _members(data: bytes) -> set[str]:
    """The names in a zip archive. A damaged one has none, and the workbook's reader refuses it."""
    if not re.match(_ZIP, data):
        return set()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return set(archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return set()
