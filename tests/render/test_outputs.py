import io
import struct
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from rocviewer.document.blocks import Document
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.tables import text_table
from rocviewer.export.report.contents import including
from rocviewer.export.report.document import build_document
from rocviewer.model.edits import threshold_edits
from rocviewer.model.project import Project, ReportDetails
from rocviewer.model.study import Address
from rocviewer.render.figure_files import figure_bytes
from rocviewer.render.outputs import document_pdf, image_bytes, logo_png
from rocviewer.support.errors import InputError
from rocviewer.workflows.exporting import write_pdf
from tests.support import RATED_SCORES, RATED_TRUTH, drawn, pdf_pages, study_from, view_of

ODD_NAME = "<b>β-hCG</b> & µg -> Ж"


def pages_of(study, **details):
    return pdf_pages(document_pdf(build_document(ReportDetails(**details), [view_of(study)], date(2026, 1, 2))))


def test_page_one_stands_alone():
    pages = pages_of(study_from(RATED_TRUTH, x=RATED_SCORES), title="CT study", analyst="Bench 2")
    for text in (
        "Bench 2",
        "2026-01-02",
        "data.csv",
        "44 of 51",
        "86.3%",
        "74.3–93.2%",
        "0.893 (0.812–0.940)",
        "53.2%",
    ):
        assert text in pages[0]
    assert "chosen from these data" in pages[0]
    for number, page in enumerate(pages, 1):
        assert "CT study" in page
        assert f"page {number} of {len(pages)}" in page


def test_a_fixed_threshold_is_not_called_chosen():
    project = threshold_edits.type_threshold(study_from(RATED_TRUTH, x=RATED_SCORES), Address(), ">", "2")
    assert "chosen from these data" not in " ".join(pages_of(project)).lower()


def test_names_stay_text():
    assert ODD_NAME in pages_of(study_from(RATED_TRUTH, **{ODD_NAME: RATED_SCORES}))[0]


def test_a_long_table_repeats_its_header_and_loses_no_row():
    table = text_table("", {"Heading": 1}, ([f"line{number}."] for number in range(150)))
    pages = pdf_pages(document_pdf(Document("Title", "", "", "letter", (table,))))
    assert len(pages) > 2
    assert all(page.count("Heading") == 1 for page in pages)
    assert all(" ".join(pages).count(f"line{number}.") == 1 for number in range(150))


@pytest.fixture
def figure():
    return drawn(study_from(RATED_TRUTH, **{"<b>&": RATED_SCORES}), "roc")


def test_figure_as_svg(figure):
    assert {"<b>&", "0.893 (0.812–0.940)", "109", "≥ 4"} <= {
        text.strip() for text in ElementTree.fromstring(figure_bytes(figure, "svg")).itertext()
    }


def test_figure_as_pdf(figure):
    (page,) = pdf_pages(figure_bytes(figure, "pdf"))
    assert "0.893" in page


def test_figure_as_png(figure):
    image = QImage.fromData(figure_bytes(figure, "png"))
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    assert PRINT.colour(0) in {image.pixelColor(x, image.height() // 2).name() for x in range(image.width())}


def test_long_names_are_numbered_in_legends_and_spelled_out_in_the_key():
    names = [f"Plasma marker by chemiluminescent immunoassay on reagent lot {lot}" for lot in (1, 2)]
    page = pages_of(study_from(RATED_TRUTH, **{names[0]: RATED_SCORES, names[1]: RATED_SCORES[::-1]}))[0]
    assert f"Test 2: {names[1]}" in page
    assert "Test 2 0." in page


@pytest.mark.parametrize("name", ["Methylation score", "Methylation score, plasma"])
def test_no_legend_of_the_report_cuts_an_ordinary_name(name):
    written = io.BytesIO()
    project = Project((study_from([0, 0, 1, 0, 1, 1], **{name: range(6), "b": [1, 2, 3, 0, 9, 1]}),))
    write_pdf(replace(project, report=including(project.report, ["precision-recall"])), written)
    text = " ".join(pdf_pages(written.getvalue()))
    assert f"AUC Threshold {name} 0.889" in text
    assert f"Average precision Threshold {name} 0.917" in text
    assert "… 0." not in text


def test_the_record_names_the_numpy_that_the_seed_depends_on():
    assert f", numpy {np.__version__}" in pages_of(study_from(RATED_TRUTH, x=RATED_SCORES))[-1]


def test_a_logo_is_turned_as_its_camera_says():
    stored = QImage(40, 20, QImage.Format.Format_RGB32)
    jpeg = QBuffer()
    stored.fill("white")
    for x, y in np.ndindex(20, 20):
        stored.setPixelColor(x, y, "black")
    stored.save(jpeg, "JPEG")
    # Exif's orientation 6 says that the stored picture's left edge is its top.
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x0112, 3, 1, 6, 0, 0)
    content = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + bytes(jpeg.data().data())[2:]
    logo = QImage.fromData(logo_png(content, "logo.jpg"))
    assert logo.size().toTuple() == (20, 40)
    assert logo.pixelColor(10, 5).lightness() < 20
    assert logo.pixelColor(10, 35).lightness() > 235


def test_a_logo_may_be_a_drawing():
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="10"><rect width="30" height="10"/></svg>'
    assert QImage.fromData(logo_png(drawing, "logo.svg")).size().toTuple() == (30, 10)


def test_a_missing_picture_plugin_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(QImageWriter, "supportedImageFormats", lambda: [b"png"])
    with pytest.raises(InputError, match="TIFF plugin cannot be loaded") as refusal:
        image_bytes(QImage(4, 4, QImage.Format.Format_RGB32), "tiff")
    assert "resolution" not in str(refusal.value)
