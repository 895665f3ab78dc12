"""The bundled font, and the Qt application that drawing text needs."""

import os
import sys
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication

from rocviewer.assets import resource

FAMILY = "Inter"
_ALL_ZEROS = str.maketrans("123456789", "0" * 9)


@cache
def start_drawing() -> QCoreApplication:
    """Starts Qt if need be, and loads the bundled font. Without a window it needs no display.

    Call it from the main thread before drawing anything.
    """
    application = QGuiApplication.instance()
    if application is None:
        os.environ.setdefault("QT_LOGGING_RULES", "qt.qpa.*=false;qt.text.*=false")
        os.environ["QT_QPA_PLATFORMTHEME"] = ""  # a desktop's theme plugin would look for the display
        # On Windows the offscreen platform knows no system fonts, and the native one needs no display.
        platform = os.environ.get("QT_QPA_PLATFORM", "windows") if sys.platform == "win32" else "offscreen"
        application = QGuiApplication(["rocviewer", "-platform", platform])
    for path in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFontFromData(path.read_bytes())
    return application


class Face(NamedTuple):
    """A size and weight of the font. Being a plain value, it lets measurements be remembered."""

    size: int  # in pixels
    bold: bool = False
    tabular: bool = False  # equally wide digits, so that changing numbers do not jitter
    plain: bool = False  # not kerned, which draws a tableful of text in two thirds of the time
    family: str = FAMILY


@cache
def qt_font(face: Face) -> QFont:
    """Qt's font for this face. It is shared, so do not change it."""
    made = QFont(face.family)
    made.setPixelSize(face.size)
    made.setWeight(QFont.Weight.DemiBold if face.bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter would turn "<=" and "->" into arrows, and its alternates cannot be searched for in a PDF.
    for feature in ("calt", "liga", "ccmp"):
        made.setFeature(QFont.Tag(feature), 0)
    if face.tabular:
        made.setFeature(QFont.Tag("tnum"), 1)
    if face.plain:
        made.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
    return made


def text_width(text: str, face: Face) -> float:
    """How many pixels the text takes on one line."""
    return _measured(text.translate(_ALL_ZEROS) if face.tabular else text, face)


@lru_cache(maxsize=2048)
def _measured(text: str, face: Face) -> float:
    return QFontMetricsF(qt_font(face)).horizontalAdvance(text)


def shortened(text: str, face: Face, room: float) -> str:
    """The text, with an ellipsis in place of whatever does not fit the room."""
    return text if text_width(text, face) <= room else elided(text, QFontMetricsF(qt_font(face)), room)


def elided(text: str, metrics: QFontMetricsF, room: float) -> str:
    """The text cut to the room at its end, except that "column = label" loses the column's name first."""
    # In "Classification = 2" it is the end that tells the two groups apart.
    column, equals, label = text.partition(" = ")
    if not equals:
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    start = metrics.elidedText(column, Qt.TextElideMode.ElideRight, room - metrics.horizontalAdvance(equals + label))
    return start + equals + label if start else metrics.elidedText(text, Qt.TextElideMode.ElideLeft, room)
