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
    return _applied or LIGHT


@cache
def set_style_and_font() -> None:
    """Before any widget is made. The theme comes after them, since its style sheet makes building them slower."""
    start_drawing()
    QApplication.setStyle("Fusion")
    QApplication.setFont(qt_font(Face(13)))


def apply_theme(theme: str) -> None:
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
    role = QPalette.ColorRole
    made = QPalette(QColor(palette.paper), QColor(palette.paper))
    for colour, roles in (
        (palette.paper, (role.Window, role.Base, role.Button, role.ToolTipBase)),
        (palette.backdrop, (role.AlternateBase,)),
        (palette.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (palette.muted, (role.PlaceholderText,)),
        (palette.accent, (role.Highlight, role.Link, role.Accent)),
        (ink_on(palette.accent), (role.HighlightedText,)),
    ):
        for one in roles:
            made.setColor(one, QColor(colour))
    faded = QColor(palette.muted)
    faded.setAlpha(150)
    for one in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, one, faded)
    return made
