"""A figure to the bytes of a PNG, TIFF, SVG or PDF file."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from rocviewer.document.blocks import Illustration
from rocviewer.render.direction import without_controls
from rocviewer.render.fonts import FAMILY
from rocviewer.render.outputs import image_bytes, open_buffer, pdf_writer
from rocviewer.render.pages import DPI, HINTS
from rocviewer.render.plates.sheet import PER_MM, Sheet
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import number

FigureFormat = Literal["png", "tiff", "svg", "pdf"]
MOST_PIXELS = 100_000_000


def _paint_on(device: QPaintDevice, sheet: Sheet, zoom: float = 1) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(HINTS)
        painter.scale(zoom, zoom)
        sheet.paint(painter)


def sheet_image(sheet: Sheet, dpi: float) -> QImage:
    """The sheet as pixels at this resolution. Raises InputError if there would be too many."""
    size: QSize = (sheet.size_mm * (dpi / 25.4)).toSize()
    if (pixels := size.width() * size.height()) > MOST_PIXELS:
        raise InputError(
            f"At {number(dpi)} dpi this figure would have {pixels / 1e6:,.0f} million pixels, and the limit is 100 "
            "million.",
            f"Use at most {int(dpi * (MOST_PIXELS / pixels) ** 0.5) - 1} dpi, or save it as SVG or PDF.",
        )
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    _paint_on(image, sheet, dpi / DPI)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def figure_image(drawn: Illustration) -> QImage:
    """The figure as pixels, at its plan's resolution and in grey if the plan says so."""
    image = sheet_image(Sheet(drawn), drawn.plan.dpi)
    return image.convertToFormat(QImage.Format.Format_Grayscale8) if drawn.plan.grey else image


def figure_bytes(drawn: Illustration, file_format: FigureFormat) -> bytes:
    """The content of a file of this format that holds the figure."""
    if file_format == "png":
        return image_bytes(figure_image(drawn))
    if file_format == "tiff":  # Journals ask for RGB, of a grey figure too.
        return image_bytes(figure_image(drawn).convertToFormat(QImage.Format.Format_RGB32), "tiff")
    buffer = open_buffer()
    sheet = Sheet(drawn)
    size = sheet.size_mm * PER_MM
    if file_format == "pdf":
        page = QPageSize(size * (72 / DPI), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        writer = pdf_writer(buffer, page)
        writer.setTitle(drawn.caption)
        _paint_on(writer, sheet)
        return bytes(buffer.data().data())
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(size.toSize())
    generator.setViewBox(QRectF(QPointF(), size))
    generator.setTitle(" ".join(filter(str.isprintable, drawn.caption.split())))
    _paint_on(generator, sheet)
    # An SVG file names its font without holding it, and the reader's machine may lack ours.
    named = f'font-family="{FAMILY}"'
    with_fallback = f'font-family="{FAMILY}, Arial, sans-serif"'
    # Each stretch of one direction is already an element with its own place, where half an isolate could only do harm.
    return without_controls(bytes(buffer.data().data()).decode()).replace(named, with_fallback).encode()


def picture_width(content: bytes) -> int:
    """The width in pixels of the picture in a file's content, or 0 if it cannot be read back."""
    return QImage.fromData(content).width()
