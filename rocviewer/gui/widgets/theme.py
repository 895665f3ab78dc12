"""The light and dark looks."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from rocviewer.assets import resource
from rocviewer.document.figures.palette import DARK, LIGHT, Palette, ink_on
from rocviewer.render.fonts import Face, qt_font, start_drawing

THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_applied: Palette | None = None


def colours() -> Palette:
    """The palette of the theme in use."""
    return _applied or LIGHT


@cache
def set_style_and_font() -> None:
    """Sets the application's style and font, which must come before any widget is made.

    The theme comes after the widgets, since its style sheet makes building them slower.
    """
    start_drawing()
    QApplication.setStyle("Fusion")
    QApplication.setFont(qt_font(Face(13)))


def apply_theme(theme: str) -> None:
    """Gives the whole application the look that this key of `THEMES` names."""
    global _applied
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    palette = DARK if theme == "dark" or (theme != "light" and system_is_dark) else LIGHT
    if _applied is palette:
        return
    _applied = palette
    application.setStyleSheet("")  # Qt swaps one sheet for another much more slowly than it sets a first
    application.setPalette(_qt_palette(palette))
    extra = {"on_accent": ink_on(palette.accent), "icons": resource("icons").as_posix()}
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(vars(palette) | extra))


def _qt_palette(palette: Palette) -> QPalette:
    part = QPalette.ColorRole
    made = QPalette(QColor(palette.paper), QColor(palette.paper))
    for colour, roles in (
        (palette.paper, (part.Window, part.Base, part.Button, part.ToolTipBase)),
        (palette.backdrop, (part.AlternateBase,)),
        (palette.ink, (part.WindowText, part.Text, part.ButtonText, part.ToolTipText)),
        (palette.muted, (part.PlaceholderText,)),
        (palette.accent, (part.Highlight, part.Link, part.Accent)),
        (ink_on(palette.accent), (part.HighlightedText,)),
    ):
        for role in roles:
            made.setColor(role, QColor(colour))
    faded = QColor(palette.muted)
    faded.setAlpha(150)
    for role in (part.WindowText, part.Text, part.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, role, faded)
    return made
