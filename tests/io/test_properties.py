import csv
import io
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from rocviewer.data.columns.datasets import build_dataset
from rocviewer.data.columns.guess import survey
from rocviewer.data.questions import Unanswered
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.io.test_workbooks import table_at, workbook
from tests.support import scores_of, source_of, study_of

STYLES = [(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", "'"), (",", "\u00a0")]


@st.composite
def saved_tables(draw):
    """One table, and the bytes of it in some dialect, encoding and number style."""
    decimals = draw(st.integers(0, 4))
    units = draw(st.lists(st.integers(-(10**7), 10**7) | st.integers(1000, 9999), min_size=4, max_size=12))
    values = [unit / 10**decimals for unit in units]
    mark, grouper = draw(st.sampled_from(STYLES))
    # With no decimals anywhere, 1.234 is by rule a decimal, so this style cannot say what it means.
    grouper = "" if (grouper, decimals) == (".", 0) else grouper
    suffix = draw(st.sampled_from(["", " µg/L", "%"]))
    cells = [f"{value:_.{decimals}f}".replace(".", mark).replace("_", grouper) + suffix for value in values]
    titles = draw(st.sampled_from([[], [["Prüfbericht, Gerät 2"], []], [["# run 7"], ["Operator:", "AB"]]]))
    trailing = [""] * draw(st.integers(0, 2))
    rows = [["id", "truth", "x"], *([f"S{n}", ("pos", "neg")[n % 2], cell] for n, cell in enumerate(cells))]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=draw(st.sampled_from(",;\t|")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(titles + [row + trailing for row in rows])
    return values, cells, text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=400)
@given(saved_tables())
def test_any_dialect_gives_the_same_scores_or_the_question(table):
    values, cells, content = table
    try:
        assert scores_of(study_of(content)) == values
    except Unanswered as error:
        assert error.question.code == "decimal"
        assert error.question.cells[0] in cells
        assert not any("." in cell for cell in cells)


@st.composite
def mangled(draw, originals):
    content = bytearray(draw(originals))
    junk = st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b",", b";", b"\r", b" ", b"<", b"1e999", b"-", b"\t"])
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.sampled_from([0, 1, 3, 10_000]))] = draw(junk)
    return bytes(content)


def read_as_far_as_possible(content):
    try:
        table = read_table(source_of(content))
    except InputError as error:
        assert str(error).startswith("data.csv: ")
        return
    assert len(table)
    assert all(
        len(cells) == len(table)
        for column in table.columns
        for cells in (column.numbers, column.texts)
        if cells is not None
    )
    with suppress(InputError):
        build_dataset(table, survey(table).guess)


@settings(max_examples=500)
@given(
    mangled(saved_tables().map(lambda table: table[2])) | st.binary(max_size=60) | st.text(' ",;\n\t1a.', max_size=40)
)
def test_mangled_text_gives_a_table_or_the_readers_own_error(content):
    read_as_far_as_possible(content)


@settings(max_examples=6)
@given(mangled(st.just(workbook(Data=table_at()))))
def test_mangled_workbooks_give_a_table_or_the_readers_own_error(content):
    read_as_far_as_possible(content)
