"""Names in other scripts, judged by where Qt really puts each character."""

import re
from xml.etree import ElementTree

import pytest

from rocviewer.document.blocks import Document, Flow, SideBySide, Text
from rocviewer.document.tables import text_table
from rocviewer.model.edits import threshold_edits
from rocviewer.model.study import Address
from rocviewer.render.coverage import missing_font
from rocviewer.render.direction import isolated
from rocviewer.render.figure_files import figure_bytes
from tests.render.reading import UNASSIGNED, as_seen
from tests.support import RATED_SCORES, RATED_TRUTH, drawn, study_from


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("אבג ≤ -2.5", "גבא ≤ -2.5"),
        ("אב גד: ≤ -2.5 (12–30)", "דג בא: ≤ -2.5 (12–30)"),
        ("אב ≥ 5 גד", "בא ≥ 5 דג"),
        ("51 אב, 58 גד", "51 בא, 58 דג"),
        ("אב 12 גד 0.89", "דג 12 בא 0.89"),
        ("دور < -1", "رود < -1"),
        ("\u200fאב\u200f > -1", "בא > -1"),
        ("\u202eab ≤ -2.5", "ab ≤ -2.5"),
    ],
)
def test_only_the_name_reads_from_the_right(text, seen):
    assert as_seen(text) != seen
    assert as_seen(isolated(text)) == seen
    assert isolated(isolated(text)) == isolated(text)


def test_a_figure_keeps_the_threshold_after_the_name():
    project = study_from(RATED_TRUTH, **{"אב גד": [score - 5 for score in RATED_SCORES], "b": RATED_SCORES})
    figure = drawn(threshold_edits.type_threshold(project, Address(), ">", "-2.5"), "roc")
    drawing = figure_bytes(figure, "svg").decode()
    texts = list(ElementTree.fromstring(drawing).findall(".//{*}text"))
    height = next(text.get("y") for text in texts if "2.5" in (text.text or ""))
    line = sorted((float(text.get("x")), text.text) for text in texts if text.text and text.get("y") == height)
    written = "".join(text for _, text in line)
    assert written.startswith("גד אב")
    assert written.endswith("> -2.5")
    assert not re.search("[\u2066-\u2069]", drawing)


@pytest.mark.parametrize(
    "block",
    [
        Text(f"a{UNASSIGNED}"),
        SideBySide((), (text_table("", {"a": 1}, [[UNASSIGNED]]),)),
        Flow("a", (Flow("b", left_out=UNASSIGNED),)),
    ],
)
def test_a_character_without_a_font_is_quoted(block):
    notice = missing_font(Document("β ≥ µ", "", "", "a4", (block,)))
    assert notice.code == "missing-font"
    assert re.findall("“(.)”", notice.message) == [UNASSIGNED]


def test_what_is_drawn_or_meant_to_be_invisible_needs_no_notice():
    assert missing_font(Document("β-hCG ≥ 5 µg, Ж e\u0301\u200d\u00ad\u200f\n\ufeff", "", "", "a4", ())) is None
