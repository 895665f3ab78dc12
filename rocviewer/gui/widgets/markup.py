"""Keeps the user's text as typed, where Qt would take it for HTML or for a shortcut, or turn it round."""

import html

from rocviewer.render.direction import isolated


def tooltip(*lines: str) -> str:
    # Qt wraps rich text into a narrow box, which breaks up even a short line.
    start = '<qt style="white-space: pre">' if max(map(len, lines)) <= 60 else "<qt>"
    return start + "<br>".join(html.escape(isolated(line)) for line in lines) + "</qt>" if any(lines) else ""


def menu_text(text: str) -> str:
    return isolated(text).replace("&", "&&")
