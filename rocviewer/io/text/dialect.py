"""Text to cells: which separator a text uses, and its first rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from rocviewer.data.cells.numbers import readings
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import SEPARATORS
from rocviewer.io import limits
from rocviewer.support.remedies import Remedy

CHECK_SEPARATOR = ("Check the separator and the header row.", Remedy.CHECK_SEPARATOR)
_SAMPLE_LINES = 200
_SAMPLE_BYTES = 1 << 17
_DECLARATION = re.compile(rb'"?sep=(.)"?[;,\t]*\r?\n', re.IGNORECASE)
_WRAPPED = re.compile(r'"(?:[^"]|"")*"[;,]*')
_RIVAL = re.compile(r"[\t;|]|,(?! \w)|\s\s")
csv.field_size_limit(2**31 - 1)


def take_declaration(text: bytes) -> tuple[bytes, str | None]:
    """The text without a leading `sep=;` line, and the separator that such a line names.

    A spreadsheet hides that line, so it is not counted as a row.
    """
    declared = _DECLARATION.match(text)
    if declared and declared[1].isascii() and declared[1] not in b'"\r':
        return text[declared.end() :], declared[1].decode()
    return text, None


def _sample_lines(text: bytes) -> list[str]:
    lines = []
    size = 0
    for line in islice(io.BytesIO(text), _SAMPLE_LINES):
        if line.strip():
            lines.append(line[:_SAMPLE_BYTES].decode(errors="ignore").rstrip("\r\n"))
            size += len(lines[-1])
        if size > _SAMPLE_BYTES and len(lines) >= 30:
            break
    return lines


def unwrapped(text: bytes) -> bytes:
    """Undo what a spreadsheet does to a file that it failed to split: each line becomes one quoted cell."""
    lines = _sample_lines(text)
    wrapped = [line for line in lines if _WRAPPED.fullmatch(line)]
    # A spreadsheet quotes only the lines that need it, so a header may stay bare.
    if not wrapped or len(wrapped) < 0.8 * (len(lines) - 1):
        return text
    if sum(bool(re.search("[\t;|,]", line.rstrip(";,"))) for line in wrapped) < 0.8 * len(wrapped):
        return text
    return re.sub(rb'(?m)^"((?:[^"\n]|"")*)"[;,]*\r?$', lambda line: line[1].replace(b'""', b'"'), text)


def detect_separator(text: bytes) -> str:
    """The separator that splits the most lines into cells that look whole."""
    lines = _sample_lines(text)
    return max(SEPARATORS, key=lambda separator: _merit(lines, separator)) if lines else ","


def _merit(lines: list[str], separator: str) -> float:
    if separator == " ":
        rows = [re.findall(r'"[^"]*"|[^ ]+', line) for line in lines]
    else:
        try:
            rows = list(csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0
    merit = 0.0
    for row in rows:
        cells = [cell.strip() for cell in row[:40]]
        if len(cells) > 1:
            broken = sum(bool(_RIVAL.search(cell)) and not _is_number_like(cell) for cell in cells)
            merit += 1 - 0.6 * broken / len(cells)
    # Cells and titles hold spaces all the time, so spaces must win clearly.
    return merit if separator != " " or _spaces_fit(rows, lines) else merit / 2


def _is_number_like(cell: str) -> bool:
    return bool(readings(cell.lstrip("<>≤≥= ").partition(" ")[0].rstrip("%"))) and "  " not in cell


def _spaces_fit(rows: list[list[str]], lines: list[str]) -> bool:
    """Whether spaces could be the separator: only if no other is in all the lines that they split."""
    split = [line for line, row in zip(lines, rows, strict=True) if len(row) > 1]
    body = split[len(split) // 2 :]
    if any(sum(mark in line for line in body) > 0.8 * len(body) for mark in "\t;|"):
        return False
    return not any(re.search(r"(?<![0-9]),|,(?![0-9])", line) for line in body)


def records(text: bytes, separator: str, start: int = 0) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, with the offset at which the next row starts."""
    stream = io.BytesIO(text)
    stream.seek(start)

    def lines() -> Iterator[str]:
        for line in stream:
            if len(line) > limits.MAX_COLUMNS and b'"' not in line:
                limits.check_shape(0, line.rstrip(separator.encode() + b"\r\n").count(separator.encode()) + 1)
            yield line.decode()

    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            yield row, stream.tell()
    except csv.Error:
        raise ReadingError("The text cannot be split into cells.", *CHECK_SEPARATOR) from None
