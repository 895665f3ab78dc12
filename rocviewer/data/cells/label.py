"""A label of a column, whatever its spelling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import readings
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import folded
from rocviewer.support import formatting

MOST_NUMERIC_LABELS = 12  # more different numbers than this are measurements


def label_key(text: str) -> str:
    """One key for the spellings of a label: `Pos` and ` pos`; `1`, `1.0` and `"1"`."""
    key = words.plain(folded(text))
    if len(key) > 2 and key[0] == key[-1] and key[0] in "\"'":
        key = key[1:-1].strip()
    values = set(readings(key).values()) if key[-1:].isdigit() else set()
    return formatting.number(values.pop()) if len(values) == 1 else key


def grade_key(text: str) -> str:
    """One key for the spellings of a grade, which may also differ in their spaces: `2+` and `2 +`."""
    return label_key(text).replace(" ", "")


def mark_key(text: str) -> str:
    """One key for the spellings of a mark: `H`, `h` and `(H)`."""
    return folded(text).strip("()[]")


@dataclass(frozen=True)
class Label:
    """One value of a column, with the number of rows that have it in any spelling."""

    text: str
    key: str
    code_key: str  # a statistics file's label also answers to its code
    rows: int

    def answers_to(self, text: str) -> bool:
        """Whether this text is a spelling of the label, or of the code behind it."""
        return label_key(text) in (self.key, self.code_key)

    @property
    def is_number(self) -> bool:
        """Whether it is a plain number, such as 1 or 2.5."""
        return bool(readings(self.key))

    @property
    def is_measured(self) -> bool:
        """Whether it is a number or a titre, perhaps with a limit, a unit or a mark."""
        cell = read_cell(self.text)
        return cell is not None and bool(cell.letter or not cell.unit or words.UNIT.fullmatch(cell.unit))


def plain_pair(labels: Sequence[Label]) -> tuple[list[Label], list[Label]] | None:
    """The positive and the negative labels, if a plain pair is among these. `Positivo` and `Positiva` are one side."""
    for yes, no in words.PLAIN_PAIRS:
        positive = [label for label in labels if label.key in yes]
        negative = [label for label in labels if label.key in no]
        if positive and negative:
            return positive, negative
    return None


def with_plain_pair(choice: ColumnChoice, labels: Sequence[Label] | None) -> ColumnChoice:
    """Fills in the two sides where none is chosen yet and the truth's labels leave no doubt."""
    if not labels or choice.positive or choice.negative:
        return choice
    if len(labels) != 2 and any(label.is_number for label in labels):
        return choice
    pair = plain_pair(labels)
    if pair is None or choice.is_graded:
        return choice
    positive, negative = (tuple(label.text for label in side) for side in pair)
    return replace(choice, positive=positive, negative=negative)
