"""Documents and pictures to the bytes of files."""

import io

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPageSize, QPdfWriter

from rocviewer import APP_NAME, __version__
from rocviewer.document.blocks import Document
from rocviewer.render.fonts import start_drawing
from rocviewer.render.pages import DPI, PAPERS, Pages
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress

_LOGO_PIXELS = 600
_LZW = 1


def open_buffer() -> QBuffer:
    """A file in memory for Qt to write to. Drawing is started too, if need be."""
    start_drawing()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def image_bytes(image: QImage, file_format: str = "png") -> bytes:
    """The content of a PNG or TIFF file of the image. Raises InputError if Qt cannot write it."""
    buffer = open_buffer()
    if file_format.encode() not in QImageWriter.supportedImageFormats():
        raise InputError(
            f"Qt's {file_format.upper()} plugin cannot be loaded: it or its library, lib{file_format}, is missing.",
            "Install the program again, or save the figure as PNG, SVG or PDF.",
        )
    writer = QImageWriter(buffer, file_format.encode())
    if file_format == "tiff":
        writer.setCompression(_LZW)
    if not writer.write(image):
        raise InputError(f"The picture could not be made: {writer.errorString()}.", "Try a lower resolution.")
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, size: QPageSize) -> QPdfWriter:
    """A device that writes pages of this size, without margins, to the buffer as a PDF."""
    writer = QPdfWriter(buffer)
    writer.setResolution(DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    writer.setCreator(f"{APP_NAME} {__version__}")
    return writer


def document_pdf(document: Document, progress: Progress = no_progress) -> bytes:
    """The content of a PDF file of the document. A long one gets bookmarks."""
    buffer = open_buffer()
    pages = Pages(document)
    writer = pdf_writer(buffer, QPageSize(PAPERS[document.paper]))
    writer.setTitle(document.title)
    writer.setAuthor(document.author)
    if not pages.print_on(writer, progress):
        raise InputError("The PDF could not be finished.", "Close other programs, and export it again.")
    content = bytes(buffer.data().data())
    return _with_bookmarks(content, pages) if pages.is_long else content


def _with_bookmarks(content: bytes, pages: Pages) -> bytes:
    from pypdf import PdfWriter  # slow to import, and a short report does not need it

    writer = PdfWriter(clone_from=io.BytesIO(content))
    written = io.BytesIO()
    study = None
    for heading, page in pages.headings():
        is_study = heading.style == "title"
        mark = writer.add_outline_item(title=heading.text, page_number=page, parent=None if is_study else study)
        study = mark if is_study else study
    writer.page_mode = "/UseOutlines"
    writer.write(written)
    return written.getvalue()


def logo_png(content: bytes, name: str) -> bytes:
    """Any picture, made small enough to keep in a project."""
    start_drawing()
    source = QBuffer()
    source.setData(content)
    reader = QImageReader(source)
    reader.setAutoTransform(True)  # a camera stores the picture as its sensor lay, with a note of which way is up
    image = reader.read()
    if image.isNull():
        raise InputError(f"{name} is not a picture that can be read.", "Choose a PNG, JPEG or SVG file.")
    if max(image.width(), image.height()) > _LOGO_PIXELS:
        image = image.scaled(
            _LOGO_PIXELS, _LOGO_PIXELS, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    return image_bytes(image)
