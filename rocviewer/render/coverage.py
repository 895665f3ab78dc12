"""Finds the characters that no font on this computer can draw."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from PySide6.QtGui import QTextLayout

from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Document, Illustration
from rocviewer.document.tables import ResultTable
from rocviewer.render.direction import without_controls
from rocviewer.render.fonts import Face, qt_font, start_drawing
from rocviewer.support.errors import listed
from rocviewer.support.progress import WINDOW_PRIORITY

_MOST_QUOTED = 12


def missing_font(drawn: Document | Illustration) -> Notice | None:
    """The notice that quotes the characters which would be lost from this document or figure, if there are any."""
    start_drawing()
    characters = dict.fromkeys(character for text in _texts(drawn) for character in without_controls(text))
    lacking = [char for char in characters if not (char.isascii() or char.isspace() or _has_glyph(char))]
    if not lacking:
        return None
    # Whatever shows this notice may lack the font too, so each character also goes by its number.
    named = listed([f"“{char}” (U+{ord(char):04X})" for char in lacking], _MOST_QUOTED)
    kind = "report" if isinstance(drawn, Document) else "figure"
    return Notice(
        "missing-font",
        f"No font on this computer has {named}, so the {kind} has a "
        "gap or a box there. Install a font for that script, or change the name, and export again.",
    )


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, ResultTable):
        yield from _texts((part.headings, part.texts))
    elif isinstance(part, tuple):
        for item in part:
            yield from _texts(item)
    elif is_dataclass(part):
        for field in fields(part):
            yield from _texts(getattr(part, field.name))


def _has_glyph(character: str) -> bool:
    """Whether some font draws the character. It is laid out as in a real line, so that Qt's fallbacks count."""
    WINDOW_PRIORITY.give_way()
    layout = QTextLayout(character, qt_font(Face(12)))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())
