"""Which cells an export may quote. Free text can name a patient."""

from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import readings
from rocviewer.data.table import folded

# What stands in the place of free text that the user has ranked.
RANKED_TEXT = {"low": "text ranked lowest", "high": "text ranked highest"}
_FEWEST_CELLS = 3
_LONGEST_CODE = 4
_MOST_WORDS_OF_A_LIMIT = 2  # as in "below LOD"
_REMARKS = frozenset(
    {
        *("haemolysed", "hemolysed", "haemolyzed", "hemolyzed", "haemolysis", "hemolysis", "lipaemic", "lipemic"),
        *("icteric", "clotted", "insufficient", "insufficient sample", "no sample", "contaminated", "leaked", "lost"),
        *("not done", "not tested", "not run", "pending", "repeat", "rejected", "cancelled", "canceled", "refused"),
        *("unknown", "unclear", "uncertain", "unsatisfactory", "inadequate", "see comment"),
    }
)
_VOCABULARY = (
    _REMARKS
    | words.EQUIVOCAL
    | words.INVALID
    | words.UNQUANTIFIED
    | words.POSITIVE_RESULTS
    | words.NEGATIVE_RESULTS
    | words.MISSING
)


def may_be_quoted(text: str, cells: int) -> bool:
    """Whether a text that stands in this many cells of a test or the truth is a laboratory's word."""
    word = folded(text)
    is_code = len(word) <= _LONGEST_CODE and bool(readings(word))
    return cells >= _FEWEST_CELLS or word in _VOCABULARY or is_code


def is_written_result(text: str) -> bool:
    """Whether it is a grade such as 2+, or a number with at most a limit, a known unit and marks."""
    measurement = read_cell(text.strip())
    if measurement is None:
        return bool(words.GRADE.fullmatch(folded(text)))
    unit = measurement.unit
    is_remark = unit.startswith(("(", "[")) and "/" not in unit
    return bool(not unit or measurement.letter or (words.UNIT.fullmatch(unit) and not is_remark))


def may_quote_treated(text: str, cells: int) -> bool:
    """Whether an export may quote a text that the user ranked or set aside.

    It can also be a number, a mark or a unit.
    """
    word = folded(text)
    if may_be_quoted(text, cells) or words.GRADE.fullmatch(word):
        return True
    if words.UNQUANTIFIED_PHRASE.fullmatch(word) and len(word.split()) <= _MOST_WORDS_OF_A_LIMIT:
        return True
    return is_written_result(text) or is_written_result(f"1 {text}")
