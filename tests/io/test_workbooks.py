import io
import multiprocessing
import struct
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from rocviewer.cli.remedies import for_command_line
from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.io.workbook import read_workbook
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Cancelled
from tests.support import left_out, scores_of, source_of, study_of

ROWS = [["truth", "x"], [1, 1.234], ["0", "2,5"], [1, "1.000"], [0, 4]]


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, fill in sheets.items():
            fill(book.add_worksheet(name))
    return content.getvalue()


def table_at(top=0, left=0):
    return lambda sheet: [sheet.write_row(top + place, left, row) for place, row in enumerate(ROWS)]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def ods(*sheets):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = "".join(f'<table:table table:name="S{n}">{rows}</table:table>' for n, rows in enumerate(sheets))
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def test_the_one_sheet_with_a_table_is_read_with_its_own_row_numbers():
    def data(sheet):
        sheet.write(0, 0, "Title")
        table_at(3, 2)(sheet)
        sheet.write(9, 2, 1)
        sheet.write_formula(9, 3, "=1/0", None, "#DIV/0!")

    study = study_of(workbook(Notes=lambda sheet: sheet.write(0, 0, "Read me"), Empty=lambda _: None, Data=data))
    assert scores_of(study) == [1.234, 2.5, 1000, 4, None]
    assert left_out(study) == {"no result": [10]}


def test_several_tables_are_a_question():
    content = workbook(May=table_at(), June=table_at(2))
    with pytest.raises(InputError, match="“May” and “June”") as question:
        study_of(content)
    assert question.value.sheets == ("May", "June")
    assert "--sheet" in for_command_line(question.value)
    assert study_of(content, Reading(sheet="june")).dataset.table.found.header_row == 3


def ods_rows(rows, merges=()):
    def cell(value, *place):
        spans = "".join(
            f' table:number-rows-spanned="{bottom - top + 1}" table:number-columns-spanned="{right - left + 1}"'
            for top, left, bottom, right in merges
            if (top, left) == place
        )
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            return f'<table:table-cell{spans} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell{spans} office:value-type="float" office:value="{value}"/>'

    lines = ("".join(cell(value, top, left) for left, value in enumerate(row)) for top, row in enumerate(rows))
    return "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)


def test_ods():
    rows = ods_rows(ROWS)
    padding = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    assert scores_of(study_of(ods(rows + padding))) == [1.234, 2.5, 1000, 4]


def claiming_gigabytes():
    content = bytearray(workbook(Data=table_at()))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 3 << 30)
    return bytes(content)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: workbook(Data=table_at())[:2000], "damaged or cut off"),
        (lambda: workbook(Data=lambda sheet: (table_at()(sheet), sheet.write(1_000_000, 16_000, 1))), "far beyond"),
        (claiming_gigabytes, "Unpacked, this workbook is 3.0 GB"),
        (
            lambda: ods(
                ods_rows(ROWS)
                + '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
                'office:value="1" table:number-columns-repeated="16000"/></table:table-row>'
            ),
            "far beyond",
        ),
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: zipped({"letter.txt": "text"}), "not a workbook"),
        (lambda: b"$FL2 and nothing more", "SPSS file is damaged"),
    ],
)
def test_refusals(make, words):
    with pytest.raises(InputError, match=f"data.csv: .*{words}"):
        read_table(source_of(make()))


def test_cancel_ends_the_child_process():
    def cancel(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source_of(workbook(Data=table_at())), progress=cancel)
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize(("kind", "positive"), [("sav", "ill"), ("sav", "2"), ("dta", "Ill")])
def test_statistics_files_keep_labels_and_missing_values(tmp_path, kind, positive):
    frame = pd.DataFrame(
        {"truth": [2, 1, 2, 1], "x": [5.5, 3, -9 if kind == "sav" else None, 1], "grade": [3, 1, 2, 1]}
    )
    labels = {"truth": {1: "well", 2: "ill"}, "grade": {1: "mild", 2: "moderate", 3: "severe"}}
    if kind == "sav":
        pyreadstat.write_sav(frame, tmp_path / "a", variable_value_labels=labels, missing_ranges={"x": [-9]})
    else:
        pyreadstat.write_dta(frame, tmp_path / "a", variable_value_labels=labels)
    study = study_of((tmp_path / "a").read_bytes(), positive=(positive,), scores=("x", "grade"))
    assert scores_of(study) == [5.5, 3, None, 1]
    assert study.dataset.truth.positive.tolist() == [True, False, True, False]
    assert study.dataset.scores["grade"].scale.text(3) == "severe"


def test_a_formula_keeps_the_digits_that_the_spreadsheet_shows():
    content = ods(ods_rows([["truth", "x"], [1, 0.3 / 0.1], [0, 0.1 + 0.2], [0, 2.99999999999999]]))
    assert scores_of(study_of(content)) == [3, 0.3, 2.99999999999999]


def merged_xlsx(rows, merges):
    def fill(sheet):
        for merge in merges:
            sheet.merge_range(*merge, "")
        for top, row in enumerate(rows):
            sheet.write_row(top, 0, row)

    return workbook(Data=fill)


def merged_ods(rows, merges):
    return ods(ods_rows(rows, merges))


def merged_xls(rows, merges):
    """The records of an Excel 97 workbook, in the smallest compound file that holds them."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def cell(top, left, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<HHHHB", top, left, 0, len(value), 0) + value.encode())
        return b"" if value is None else record(0x203, struct.pack("<HHHd", top, left, 0, value))

    def begin(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    ranges = b"".join(struct.pack("<4H", top, bottom, left, right) for top, left, bottom, right in merges)
    stream = begin(5) + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"S") + record(0xA) + begin(0x10)
    stream += b"".join(cell(top, left, value) for top, row in enumerate(rows) for left, value in enumerate(row))
    stream += record(0xE5, struct.pack("<H", len(merges)) + ranges) + record(0xA)

    def entry(name, kind, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, start, size)
        return struct.pack("<64sHBx3i36xiQ", *fields)

    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    head += struct.pack("<10i", 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return head.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + folder.ljust(512, b"\0") + stream.ljust(4096, b"\0")


BODY = [["pos", "a", 5, 1], [None, "b", 6, 2], [None, "c", None, 3], ["neg", "d", 1, 4], [None, "e", 2, 5]]


@pytest.mark.parametrize("save", [merged_xlsx, merged_ods, merged_xls])
@pytest.mark.parametrize(
    ("head", "merges"),
    [
        ([["truth", "id", "x", "y"]], []),
        ([["Study of May"], [None], ["truth", "id", "x", "y"]], [(0, 0, 1, 3)]),
        ([["truth", "id", "x", "y"], [None]], [(0, left, 1, left) for left in range(4)]),
        ([["truth", "id", "Markers"], [None, None, "x", "y"]], [(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 0, 3)]),
        ([["truth", "id", "x", "y"], [None, None, "mg/L", None]], [(0, 0, 1, 0), (0, 1, 1, 1), (0, 3, 1, 3)]),
    ],
)
def test_merged_cells_hold_in_their_rows_but_titles_and_headings_are_no_cases(save, head, merges):
    top = len(head)
    study = study_of(save(head + BODY, [*merges, (top, 0, top + 2, 0), (top + 3, 0, top + 4, 0)]))
    assert [column.name for column in study.dataset.table.columns] == ["truth", "id", "x", "y"]
    assert scores_of(study) == [5, 6, None, 1, 2]
    assert set(left_out(study)) <= {"no result", "a units row"}
    assert study.dataset.truth.positive.tolist()[-5:] == [True, True, True, False, False]


def test_a_case_merged_in_all_its_cells_counts_once_and_a_gap_in_a_group_is_counted():
    rows = [["truth", "x"], ["pos", 5], [None], ["neg", 1], [None], [None], [None, 2]]
    study = study_of(merged_xlsx(rows, [(1, 0, 2, 0), (1, 1, 2, 1), (3, 0, 6, 0)]))
    assert scores_of(study) == [5, 1, None, None, 2]
    assert left_out(study) == {"no result": [5, 6]}


def test_a_mean_inside_a_merged_group_is_no_case():
    rows = [["truth", "id", "x"], ["pos", "a", 5], [None, "b", 7], [None, "Mean", 6], ["neg", "c", 1], [None, "d", 2]]
    study = study_of(merged_xlsx(rows, [(1, 0, 3, 0), (4, 0, 5, 0)]))
    assert scores_of(study) == [5, 7, 1, 2]
    assert left_out(study) == {"a summary row": [4]}


def with_stray_cell(kind, beside):
    if kind == "xlsx":

        def stray(sheet):
            for top, row in enumerate(beside):
                sheet.write_row(top, 0, row)
            sheet.write(1_000_000, 16_000, 1)

        return workbook(S0=stray, S1=table_at())
    far = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row><table:table-row>'
        '<table:table-cell table:number-columns-repeated="16000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    return ods(ods_rows(beside) + far, ods_rows(ROWS))


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_stray_far_cell_spoils_only_its_own_sheet(kind):
    assert scores_of(study_of(with_stray_cell(kind, [["Notes"]]))) == [1.234, 2.5, 1000, 4]
    two_tables = with_stray_cell(kind, ROWS)
    assert read_workbook(two_tables, Reading(sheet="S1")).length == 4
    with pytest.raises(InputError, match="Several sheets"):
        read_workbook(two_tables, Reading())
    with pytest.raises(InputError, match="far beyond") as refusal:
        read_workbook(two_tables, Reading(sheet="S0"))
    assert refusal.value.sheets == ("S0", "S1")


def test_a_group_merged_over_many_rows_is_still_a_table():
    rows = [["truth", "x"], *([{0: "pos", 600: "neg"}.get(n), n] for n in range(700))]
    study = study_of(merged_xlsx(rows, [(1, 0, 600, 0), (601, 0, 700, 0)]))
    assert study.dataset.truth.positive.tolist() == [True] * 600 + [False] * 100
