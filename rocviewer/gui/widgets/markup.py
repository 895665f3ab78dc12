"""Keeps the user's text as typed, where Qt would take it for HTML or for a shortcut, or turn it round."""

import html

from rocviewer.render.direction import isolated


def tooltip(*lines: str) -> str:
    """The markup for a tooltip that shows these lines as typed. It is empty if they all are."""
    if not any(lines):
        return ""
    # Qt wraps rich text into a narrow box, which breaks up even a short line.
    start = '<qt style="white-space: pre">' if max(map(len, lines)) <= 60 else "<qt>"
    return start + "<br>".join(html.escape(isolated(line)) for line in lines) + "</qt>"


def menu_text(text: str) -> str:
    """The text for a menu or a button, where an ampersand would otherwise mark a shortcut."""
    return isolated(text).replace("&", "&&")
