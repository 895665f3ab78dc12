"""What a workbook shows beyond its values."""

import io
import re
import zipfile

import xlsxwriter

from rocviewer.data.table import Reading
from rocviewer.io.grid import to_table
from rocviewer.io.workbook import read_workbook


def table_of(content, sheet=None):
    return to_table(read_workbook(content, Reading(sheet)), None, "", Reading(sheet))


def book_hiding(*rows):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for sheet in (book.add_worksheet("Sheet"), book.add_worksheet("Second")):
            sheet.write_row(0, 0, ["Title"])
            sheet.write_row(1, 0, ["Truth", "CRP"])
            for case in range(8):
                sheet.write_row(2 + case, 0, [case % 2, case + 0.5])
        for row in rows:
            sheet.set_row(row - 1, options={"hidden": True})
        sheet.set_column("D:D", options={"hidden": True})
    return stream.getvalue()


def ods(rows):
    content = (
        '<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
        'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><office:body><office:spreadsheet>'
        f'<table:table table:name="Data">{rows}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>"
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return stream.getvalue()


def ods_row(attributes="", kind="float"):
    cells = (
        f'<table:table-cell office:value-type="{value_type}" office:value="0.45"/>' for value_type in ("float", kind)
    )
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def test_hidden_rows_are_those_of_the_chosen_sheets_table():
    content = book_hiding(1, 4, 10, 30)
    assert table_of(content, "Second").hidden_rows == (4, 10)
    assert table_of(content, "Sheet").hidden_rows == ()


def test_a_hidden_column_hides_no_row():
    assert table_of(book_hiding(), "Second").hidden_rows == ()


def test_rows_without_stated_numbers_are_counted():
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book_hiding(5))) as source, zipfile.ZipFile(stream, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb'<row r="\d+"', b"<row", source.read(name)))
    assert table_of(stream.getvalue(), "Second").hidden_rows == (5,)


def test_opendocument_hides_rows_by_hand_and_by_a_filter():
    by_filter = ods_row('table:visibility="filter" table:number-rows-repeated="2"')
    content = ods(ods_row() * 2 + by_filter + ods_row() + ods_row('table:visibility="collapse"'))
    assert table_of(content).hidden_rows == (3, 4, 6)
