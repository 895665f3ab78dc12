"""Directions, and the rules that call a score positive."""

import operator
from dataclasses import dataclass
from typing import Literal

from rocviewer.core.arrays import Floats, Mask

Direction = Literal["higher", "lower"]
Sign = Literal[">=", ">", "<=", "<"]

# For each direction, the rule that includes its value and then the one that does not.
RULES: dict[Direction, tuple[Sign, Sign]] = {"higher": (">=", ">"), "lower": ("<=", "<")}
SYMBOLS: dict[Sign, str] = {">=": "≥", ">": ">", "<=": "≤", "<": "<"}
MIRRORED: dict[Sign, Sign] = {">=": "<=", ">": "<", "<=": ">=", "<": ">"}
NEGATED: dict[Sign, Sign] = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
_SPELLINGS: dict[str, Sign] = {">=": ">=", "<=": "<=", "≥": ">=", "≤": "<=", ">": ">", "<": "<"}
_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Cut:
    """A rule and its value, such as `>= 0.22`.

    >>> import numpy as np
    >>> cut = Cut(">", 2)
    >>> cut.calls(np.array([1.0, 2.0, 3.0])).tolist()
    [False, False, True]
    >>> cut.direction, cut.is_met_by(2)
    ('higher', False)
    """

    rule: Sign
    value: float

    @property
    def direction(self) -> Direction:
        """Which scores this rule takes to indicate the condition."""
        return "higher" if self.rule in RULES["higher"] else "lower"

    def calls(self, scores: Floats) -> Mask:
        """Which of these scores are called positive. NaN never is."""
        called: Mask = _COMPARE[self.rule](scores, self.value)
        return called

    def is_met_by(self, score: float) -> bool:
        """Whether this score is called positive."""
        return bool(_COMPARE[self.rule](score, self.value))


def split_rule(text: str) -> tuple[Sign | None, str]:
    """Separate a leading rule, if there is one, from the rest of a text.

    >>> split_rule("≥ 5"), split_rule("5")
    (('>=', '5'), (None, '5'))
    """
    text = text.strip()
    for spelling, rule in _SPELLINGS.items():
        if text.startswith(spelling):
            return rule, text[len(spelling) :].strip()
    return None, text
