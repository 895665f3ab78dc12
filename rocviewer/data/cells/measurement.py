"""One cell of a score column: a number or a titre, with perhaps a limit, a unit and marks."""

import re
from dataclasses import dataclass, replace

from rocviewer.core.rules import Sign, split_rule
from rocviewer.data.cells import words
from rocviewer.data.cells.numbers import readings
from rocviewer.data.table import DecimalMark

_TITRE = re.compile(r"1\s?:\s?([1-9][0-9]*|[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+)")
_WITH_UNIT = re.compile(
    r"(?P<number>[-+−–]?[0-9.,](?:[0-9.,'’\s]*[0-9])?(?:[eE][-+−]?[0-9]+)?)\s*"
    r"(?P<unit>(?:[^\W\d]|[%‰°/×*])[^\s<>]{0,19}(?:\s?/\s?\S{1,10})?|\S{1,8}/\S{1,8} [^\W\d]{1,12})"
)
_PER_LITRE = {"pg/ml": "ng/l", "ng/ml": "ug/l", "ug/ml": "mg/l", "mg/ml": "g/l", "u/ml": "ku/l", "miu/ml": "iu/l"}
# Suffixes that change the number or make it a grade, a date or a broken exponent.
_NO_UNIT = re.compile(
    r"[a-e]|[A-BD-E]|[kK]|mio\.?|million|thousand|/[0-9/]+|[eE][-+0-9].*|[x×*]10\S{0,4}(?<![^\W\d])|\*[0-9.,]+"
)
# A mark stands before the number, at the cell's end, or between the number and its unit.
_MARK_PLACES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?P<before>(?:[<>≤≥]=?\s*)?)(?P<mark>{words.MARK_BEFORE})\s*(?P<after>.+)",
        rf"(?P<before>.+?)\s*(?P<mark>{words.MARK_SIGN})(?P<after>)",
        rf"(?P<before>.*[0-9]|.*[^\s/](?=\s))\s*(?P<mark>{words.MARK_WORD})(?P<after>)",
        rf"(?P<before>.*[0-9])\s*(?P<mark>{words.MARK_SIGN}|(?:HH?|LL?)(?=\s))(?P<after>\s*(?:[^\W\d]|%).*)",
        # These are no units, but after one digit, as in 4 A, 4a and 2 +, they make a grade.
        r"(?P<before>.*[0-9.,][0-9])\s+(?P<mark>AA?|E|\+{1,3}|-{1,3})(?P<after>)",
        r"(?P<before>.*[.,][0-9]+)(?P<mark>[a-c])(?P<after>)",
    )
)
_MOST_MARKS = 3
_LONGEST_CELL = 400  # characters


@dataclass(frozen=True)
class Measurement:
    """One cell's number or titre, apart from the limit, unit and marks that were written with it."""

    readings: dict[DecimalMark, float]  # the value under each decimal mark that the spelling allows
    text: str  # as typed, without its unit and marks
    limit: Sign | None = None
    unit: str = ""
    is_titre: bool = False
    marks: tuple[str, ...] = ()
    letter: str = ""  # a lone H, L or N after the number; only its column can tell a unit from a mark

    @property
    def is_ambiguous(self) -> bool:
        """Whether its value depends on the decimal mark, as that of `1,234` does."""
        return len(set(self.readings.values())) > 1

    @property
    def is_bare(self) -> bool:
        """Whether the cell holds a number or titre and nothing else."""
        return not (self.limit or self.unit or self.marks or self.letter)

    def settled(self, letter_is_unit: bool) -> "Measurement":
        """The measurement with its lone letter taken as a unit, or else as a mark."""
        if letter_is_unit:
            return replace(self, unit=self.letter, letter="")
        return replace(self, unit="", marks=(self.letter, *self.marks), letter="")


def read_cell(text: str) -> Measurement | None:
    """The measurement that a cell holds. None for anything else, such as a word."""
    if len(text) > _LONGEST_CELL:
        return None
    if values := readings(text):
        return Measurement(values, text)
    if words.is_excluded(text):
        text = text.rstrip()[: -len(words.EXCLUDED_IN_PRISM)]
    if not any(map(str.isdigit, text)):
        return _unmarked(text)
    return _marked(text.strip(), _MOST_MARKS)


def _marked(text: str, most: int) -> Measurement | None:
    if not most:
        return _unmarked(text)
    parts = next(filter(None, (place.fullmatch(text) for place in _MARK_PLACES)), None)
    if parts is None:
        return _unmarked(text)
    inner = _marked(parts["before"] + parts["after"], most - 1)
    if inner is None:
        return _unmarked(text)
    mark = parts["mark"]
    if parts.re is _MARK_PLACES[2] and mark in "HLNhln" and not (inner.unit or inner.letter or inner.is_titre):
        # Until its column is known, `24h` has a unit, so that it can still be a column's name.
        is_like_name = mark.islower() or text[:-1].isdigit()
        return replace(inner, letter=mark, unit=mark if is_like_name else "")
    return replace(inner, marks=(*inner.marks, mark.strip("()[]")))


def _unmarked(text: str) -> Measurement | None:
    limit, rest = split_rule(text)
    if values := readings(rest):
        return Measurement(values, text, limit)
    if titre := _TITRE.fullmatch(rest):
        dilution = float(re.sub("[^0-9]", "", titre[1]))
        return Measurement({".": dilution, ",": dilution}, text, limit, is_titre=True)
    parts = _WITH_UNIT.fullmatch(rest)
    if parts and not _NO_UNIT.fullmatch(parts["unit"]) and (values := readings(parts["number"])):
        return Measurement(values, text.removesuffix(parts["unit"]).strip(), limit, parts["unit"])
    return None


_SPANS_OF_TIME = {
    spelling: unit
    for unit, spellings in {
        "years": ("year", "yrs", "yr", "y"),
        "months": ("month", "mos", "mo"),
        "weeks": ("week", "wks", "wk"),
        "days": ("day", "d"),
        "hours": ("hour", "hrs", "hr"),
    }.items()
    for spelling in spellings
}


def unit_key(unit: str) -> str:
    """One key for the spellings of a unit: `ug/l`, `µg/L` and `ng/mL`."""
    key = unit.casefold().replace(" ", "").replace("μ", "u").replace("mcg", "ug")
    return _PER_LITRE.get(key) or _SPANS_OF_TIME.get(key, key)
