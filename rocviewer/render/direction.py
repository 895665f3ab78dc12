"""Keeps right-to-left names from reordering the signs and numbers beside them.

Left alone, Unicode's rules show "≤ -2.5" after a Hebrew name as "2.5- ≥". Only what is drawn or set in Word passes
through here, so exported data and copied text stay as they were typed.
"""

import re

ISOLATE = "\u2067"
_END_OF_ISOLATE = "\u2069"
# The blocks that Unicode sets aside for right-to-left scripts.
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_WORD = f"[{_LETTERS}][{_LETTERS}\u0300-\u036f\u200c\u200d0-9]*"
# Spaces, a joining mark or a bare whole number continue a name. Any other sign may be the program's, and ends it.
_STRETCH = re.compile(f"{_WORD}(?:(?:[ \u00a0]+(?:[0-9]+ )?|[-_/.'\"’]){_WORD})*")
_CONTROL = re.compile(f"[{_CONTROLS}]")
_CONCERNED = re.compile(f"[{_LETTERS}{_CONTROLS}]")


def isolated(text: str) -> str:
    """The text with each right-to-left stretch in an isolate, which also makes its paragraphs left-to-right."""
    if text.isascii() or not _CONCERNED.search(text):
        return text
    return _STRETCH.sub(rf"{ISOLATE}\g<0>{_END_OF_ISOLATE}", without_controls(text))


def stretches(text: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it reads from the right."""
    pieces = re.split(f"({_STRETCH.pattern})", without_controls(text))
    return [(piece, place % 2 == 1) for place, piece in enumerate(pieces) if piece]


def without_controls(text: str) -> str:
    """The text without the invisible characters that set a direction, which could reach beyond a name."""
    return _CONTROL.sub("", text)
