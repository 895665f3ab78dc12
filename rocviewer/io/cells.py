"""One cell of a score column: a number with perhaps a limit and a unit, or a titre."""

import re
from dataclasses import dataclass

from rocviewer.core.rules import Rule, split_rule
from rocviewer.io.numbers import readings
from rocviewer.model.table import DecimalMark

_TITRE = re.compile(r"1\s?:\s?([1-9][0-9]*|[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+)")
_WITH_UNIT = re.compile(
    r"(?P<number>[-+−–]?[0-9.,](?:[0-9.,'’\s]*[0-9])?(?:[eE][-+−]?[0-9]+)?)\s*"
    r"(?P<unit>(?:[^\W\d]|[%‰°/×*↑↓]|\((?=[HL]\)))[^\s<>]{0,19}(?:\s?/\s?\S{1,10})?|\S{1,8}/\S{1,8} [^\W\d]{1,12})"
)
# Suffixes that change the number or make it a grade, a date or a broken exponent.
_NO_UNIT = re.compile(r"[a-e]|[A-BD-E]|[kK]|mio\.?|million|thousand|/[0-9/]+|[eE][-+0-9].*|[x×]10\S{0,4}(?<![^\W\d])")


@dataclass(frozen=True)
class Measurement:
    readings: dict[DecimalMark, float]  # the value under each decimal mark that the spelling allows
    limit: Rule | None = None
    unit: str = ""
    is_titre: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def read_cell(text: str) -> Measurement | None:
    """None for anything else, such as a word."""
    if len(text) > 400:
        return None
    limit, rest = split_rule(text)
    if values := readings(rest):
        return Measurement(values, limit)
    if titre := _TITRE.fullmatch(rest):
        dilution = float(re.sub("[^0-9]", "", titre[1]))
        return Measurement({".": dilution, ",": dilution}, limit, is_titre=True)
    parts = _WITH_UNIT.fullmatch(rest)
    if parts and not _NO_UNIT.fullmatch(parts["unit"]) and (values := readings(parts["number"])):
        return Measurement(values, limit, parts["unit"])
    return None


def unit_key(unit: str) -> str:
    """`ug/l` and `µg/L` are one unit."""
    return unit.casefold().replace(" ", "").replace("μ", "u").replace("mcg", "ug")
