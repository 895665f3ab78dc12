"""The question about a formula's text that no case has, which is most often misspelled."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from rocviewer.data.cells.label import label_key
from rocviewer.data.formulas.values import Words
from rocviewer.data.questions import UNMATCHED_TEXT, Choice, Question
from rocviewer.data.table import folded
from rocviewer.support.errors import quoted

_MOST_VALUES = 30  # A column with more holds IDs or free text, and a few of those would be no help.


def ask_unmatched(text: str, name: str, cells: Words, is_private: bool) -> Question:
    """Asks about a text that matches none of a column's values.

    Its cells are the values that do occur, the nearest first. A private text is for the user alone.
    """
    key = label_key(text)
    present = np.unique(cells.codes[cells.codes >= 0]).tolist()
    by_key = {cells.keys[code]: cells.texts[code] for code in present}
    nearest = []
    if len(by_key) <= _MOST_VALUES:
        nearest = sorted(by_key, key=lambda other: -SequenceMatcher(None, key, other).ratio())
    return Question(
        UNMATCHED_TEXT,
        f"{folded(name)}: {key}",
        f"{'A text in a formula' if is_private else quoted(text)} matches none of the values of {quoted(name)}",
        (Choice("keep", "It is spelled as I meant, though no case has it"),),
        name,
        tuple(by_key[other] for other in nearest),
        quotes_cells=bool(nearest),
        has_likeliest=False,
        advice=f"That text is {quoted(text)}." if is_private else "",
    )


def with_unmatched(problem: str, unmatched: Sequence[Question]) -> str:
    """A problem, followed by the text that has probably caused it."""
    return f"{problem} {unmatched[0].text}" if unmatched else problem
