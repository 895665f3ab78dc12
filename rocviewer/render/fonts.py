"""The bundled font, and the Qt application that drawing text needs."""

import os
from functools import cache

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication

from rocviewer.assets import resource

FAMILY = "Inter"


@cache
def start_drawing() -> QCoreApplication:
    """Call from the main thread before drawing anything. Without a window it needs no display."""
    application = QGuiApplication.instance()
    if application is None:
        os.environ.setdefault("QT_LOGGING_RULES", "qt.qpa.*=false;qt.text.*=false")
        os.environ["QT_QPA_PLATFORMTHEME"] = ""  # a desktop's theme plugin would look for the display
        application = QGuiApplication(["rocviewer", "-platform", "offscreen"])
    for path in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFontFromData(path.read_bytes())
    return application


def font(size: int, bold: bool = False, tabular: bool = False) -> QFont:
    """`tabular` digits are equally wide, so that changing numbers do not jitter."""
    return QFont(_font(size, bold, tabular))


@cache
def _font(size: int, bold: bool, tabular: bool) -> QFont:
    made = QFont(FAMILY)
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter would turn "<=" and "->" into arrows, and its alternates cannot be searched for in a PDF.
    for feature in ("calt", "liga", "ccmp"):
        made.setFeature(QFont.Tag(feature), 0)
    if tabular:
        made.setFeature(QFont.Tag("tnum"), 1)
    return made


def text_width(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def shortened(text: str, face: QFont, room: float) -> str:
    # In "Classification = 2" it is the end that tells the two groups apart.
    where = Qt.TextElideMode.ElideMiddle if " = " in text else Qt.TextElideMode.ElideRight
    return QFontMetricsF(face).elidedText(text, where, min(room, 1e6))
