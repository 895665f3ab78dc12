import io
import multiprocessing
import struct
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from rocviewer.io.reader import read_table
from rocviewer.model.errors import InputError
from rocviewer.model.progress import Cancelled
from rocviewer.model.table import Reading
from tests.support import left_out, project_of, scores_of, source_of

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


def ods(rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = f'<table:table table:name="S">{rows}</table:table>'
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

    project = project_of(workbook(Notes=lambda sheet: sheet.write(0, 0, "Read me"), Empty=lambda _: None, Data=data))
    assert scores_of(project) == [1.234, 2.5, 1000, 4, None]
    assert left_out(project) == {"no result": [10]}


def test_several_tables_are_a_question():
    content = workbook(May=table_at(), June=table_at(2))
    with pytest.raises(InputError, match="“May” and “June”") as question:
        project_of(content)
    assert question.value.sheets == ("May", "June") and "--sheet" in question.value.for_command_line()
    assert project_of(content, Reading(sheet="june")).dataset.table.found.header_row == 3


def test_ods():
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    padding = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    assert scores_of(project_of(ods(rows + padding))) == [1.234, 2.5, 1000, 4]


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
                '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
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
    project = project_of((tmp_path / "a").read_bytes(), positive=(positive,), scores=("x", "grade"))
    assert scores_of(project) == [5.5, 3, None, 1]
    assert project.dataset.truth.positive.tolist() == [True, False, True, False]
    assert project.dataset.scores["grade"].scale.text(3) == "severe"
