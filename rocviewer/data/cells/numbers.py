"""How numbers are spelled: decimal marks, thousands separators, and the evidence that tells them apart."""

import re
from collections.abc import Iterable

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.table import Column, DecimalMark, Table
from rocviewer.support.batches import Cells, batches

MARKS: tuple[DecimalMark, DecimalMark] = (".", ",")
_NUMBERS_JUDGED = 2000
_GROUPERS = " '’\u00a0\u202f\u2009"
_SIGN = "[-+−–]?"
_LEAD = "[1-9][0-9]{0,2}"
_EXPONENT = "[eE][-+−]?[0-9]+"
_INFINITY = re.compile(rf"{_SIGN}(?:inf(?:inity)?|∞)", re.IGNORECASE)
_ASCII = str.maketrans("−–", "--", _GROUPERS)


def other_mark(mark: DecimalMark) -> DecimalMark:
    """The comma for the point, and the point for the comma."""
    return "," if mark == "." else "."


def _spelling(mark: DecimalMark) -> re.Pattern[str]:
    point = re.escape(mark)
    grouper = re.escape(other_mark(mark))
    plain = rf"(?:[0-9]+(?:{point}[0-9]*)?|{point}[0-9]+)(?:{_EXPONENT})?"
    grouped = rf"{_LEAD}(?:(?:{grouper}[0-9]{{3}})+|(?:[{_GROUPERS}][0-9]{{3}})+)(?:{point}[0-9]+)?"
    return re.compile(rf"{_SIGN}(?:{plain}|{grouped})")


def _proof(mark: DecimalMark) -> re.Pattern[str]:
    """A cell, among lines of cells, that is a number only if `mark` is the decimal mark."""
    point = re.escape(mark)
    grouper = re.escape(other_mark(mark))
    numbers = (
        rf"[0-9]*{point}(?:[0-9]{{1,2}}|[0-9]{{4,}})",
        rf"(?:0[0-9]*|[0-9]{{4,}})?{point}[0-9]{{3}}",
        rf"[0-9]*{point}[0-9]+{_EXPONENT}",
        rf"{_LEAD}(?:[{grouper}{_GROUPERS}][0-9]{{3}})+{point}[0-9]+",
        rf"{_LEAD}(?:{grouper}[0-9]{{3}}){{2,}}",
    )
    gap = r"[^\S\n]*"
    before = rf"(?:(?![0-9])(?:[<>≤≥]=?|{words.MARK_BEFORE}){gap}){{0,3}}"
    after = rf"(?:(?:[^\W\d]|[%‰°/×]|{words.MARK_SIGN})[^\n]{{0,20}})?"
    return re.compile(rf"\n{gap}{before}{_SIGN}(?:{'|'.join(numbers)}){gap}{after}\n")


_SPELLINGS = {mark: _spelling(mark) for mark in MARKS}
_PROOFS = {mark: _proof(mark) for mark in MARKS}


def read_number(text: str, mark: DecimalMark) -> float | None:
    """The number that a text spells with this decimal mark, or None."""
    if _SPELLINGS[mark].fullmatch(text):
        return float(text.translate(_ASCII).replace(other_mark(mark), "").replace(",", "."))
    return float(text.translate(_ASCII).replace("∞", "inf")) if _INFINITY.fullmatch(text) else None


def readings(text: str) -> dict[DecimalMark, float]:
    """What the text means under each decimal mark that it allows."""
    return {mark: value for mark in MARKS if (value := read_number(text, mark)) is not None}


def marks_proved(cells: Cells) -> set[DecimalMark]:
    """The decimal marks without which some of these cells would be no numbers."""
    proved: set[DecimalMark] = set()
    for batch in batches(cells):
        proved |= _proved_in("\n" + "\n".join(batch) + "\n", [mark for mark in MARKS if mark not in proved])
    return proved


def marks_of(column: Column) -> set[DecimalMark]:
    """The decimal marks that a column's texts prove."""
    return set() if column.texts is None else marks_proved(column.texts)


def _proved_in(lines: str, marks: Iterable[DecimalMark]) -> set[DecimalMark]:
    if "." not in lines and "," not in lines:
        return set()
    # The first test skips a slow search through a million cells for a proof that cannot be there.
    return {
        mark
        for mark in marks
        if (mark in lines or re.search(rf"\{other_mark(mark)}[0-9]{{3}}\{other_mark(mark)}", lines))
        and _PROOFS[mark].search(lines)
    }


def settled(proved: set[DecimalMark]) -> DecimalMark | None:
    """The decimal mark, if just one of the two is proved."""
    return next(iter(proved)) if len(proved) == 1 else None


def settled_by(columns: Iterable[Column]) -> DecimalMark | None:
    """The decimal mark, if the texts of these columns prove just one of the two."""
    return settled(set().union(*map(marks_of, columns)))


def is_mark_open(table: Table, column: Column) -> bool:
    """Whether `1.250` in this column could mean 1250: the file shows no mark or both, and the column shows none."""
    if table.found.decimal is not None or table.found.separator in (None, ","):
        return False
    if marks_of(column):
        return False
    if column.numbers is None:
        return True
    pointed = np.flatnonzero(np.floor(column.numbers) < column.numbers)[:_NUMBERS_JUDGED]
    return not marks_proved([column.cell(row) for row in pointed.tolist()])
