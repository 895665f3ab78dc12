"""Which cells an export may quote. Free text can name a patient."""

from rocviewer.data.cells import words
from rocviewer.data.cells.numbers import readings
from rocviewer.data.table import folded

_FEWEST_CELLS = 3
_LONGEST_CODE = 4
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
