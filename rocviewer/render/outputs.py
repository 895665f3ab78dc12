"""Documents and figures to the bytes of PDF, SVG and PNG files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from rocviewer import APP_NAME, __version__
from rocviewer.figures.palette import PRINT
from rocviewer.figures.shapes import Figure
from rocviewer.model.progress import Progress, no_progress
from rocviewer.render.figure import paint_figure
from rocviewer.render.fonts import FAMILY, font, start_drawing
from rocviewer.render.text import draw_fitted
from rocviewer.render.typeset import paginate, strips
from rocviewer.report.document import Document

FigureFormat = Literal["png", "svg", "pdf"]
_DPI = 96  # one unit is then a screen pixel, so figures are laid out alike everywhere
_PNG_DPI = 300
_SIDE_MARGIN, _TOP_MARGIN, _BOTTOM_MARGIN = 56, 46, 58
_PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}


@contextmanager
def _painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter(device)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    try:
        yield painter
    finally:
        painter.end()


def _open_buffer() -> QBuffer:
    start_drawing()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _pdf_writer(buffer: QBuffer, size: QPageSize) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    writer.setCreator(f"{APP_NAME} {__version__}")
    return writer


def document_pdf(document: Document, progress: Progress = no_progress) -> bytes:
    buffer = _open_buffer()
    writer = _pdf_writer(buffer, QPageSize(_PAPERS[document.paper]))
    writer.setTitle(document.title)
    writer.setAuthor(document.author)
    width = writer.width() - 2 * _SIDE_MARGIN
    pages = paginate(list(strips(document.blocks, width)), writer.height() - _TOP_MARGIN - _BOTTOM_MARGIN)
    foot = QRectF(_SIDE_MARGIN, writer.height() - _BOTTOM_MARGIN + 14, width, 14)
    with _painting(writer) as painter:
        for number, page in enumerate(pages, 1):
            progress(number / len(pages))
            if number > 1:
                writer.newPage()
            for strip, top in page:
                strip.paint(painter, _SIDE_MARGIN, _TOP_MARGIN + top)
            draw_fitted(painter, foot.adjusted(0, 0, -270, 0), document.title, font(10), PRINT.muted, "left")
            where = f"{document.footer} · page {number} of {len(pages)}"
            draw_fitted(painter, foot, where, font(10), PRINT.muted, "right")
    return bytes(buffer.data().data())


def _figure_size(figure: Figure) -> QSize:
    if not figure.base.square:
        return QSize(720, figure.base.height + 12)
    return QSize(780 if figure.base.legend_hides_data else 560, 540)


def _paint_alone(device: QPaintDevice, figure: Figure, scale: float = 1) -> None:
    canvas = QRectF(QPointF(), QSizeF(_figure_size(figure)))
    with _painting(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(canvas, QColor(figure.base.palette.paper))
        paint_figure(painter, figure, canvas.adjusted(6, 6, -6, -6))


def figure_image(figure: Figure) -> QImage:
    start_drawing()
    image = QImage(_figure_size(figure) * (_PNG_DPI / _DPI), QImage.Format.Format_RGB32)
    image.fill(QColor(figure.base.palette.paper))
    _paint_alone(image, figure, _PNG_DPI / _DPI)
    image.setDotsPerMeterX(round(_PNG_DPI / 0.0254))
    image.setDotsPerMeterY(round(_PNG_DPI / 0.0254))
    return image


def figure_bytes(figure: Figure, file_format: FigureFormat) -> bytes:
    buffer, size = _open_buffer(), _figure_size(figure)
    if file_format == "png":
        figure_image(figure).save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs wrongly want bytes
    elif file_format == "pdf":
        page = QPageSize(QSizeF(size) * (72 / _DPI), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        _paint_alone(_pdf_writer(buffer, page), figure)
    else:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_DPI)
        generator.setSize(size)
        generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
        generator.setTitle(figure.base.x.label)
        _paint_alone(generator, figure)
    content = bytes(buffer.data().data())
    if file_format != "svg":
        return content
    # An SVG file names its font without holding it, and the reader's machine may lack ours.
    return content.replace(f'font-family="{FAMILY}"'.encode(), f'font-family="{FAMILY}, Arial, sans-serif"'.encode())
