import pytest

from rocviewer.data.table import Reading
from rocviewer.io.markup_tables import read_web_page, read_xml_spreadsheet
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.io.test_prism import cells
from tests.support import scores_of, source_of, study_of

ROWS = "<tr><th>truth<th>x<tr><td>1<td><b>5,5</b><tr><td>0<td>&nbsp;1<tr><td>1<td>4<tr><td>0<td>2"
SPACE = "urn:schemas-microsoft-com:office:spreadsheet"


def spreadsheet(rows, styles=""):
    sheet = f'<Worksheet ss:Name="Lab"><Table>{rows}</Table></Worksheet>'
    root = f'<Workbook xmlns="{SPACE}" xmlns:ss="{SPACE}"><Styles>{styles}</Styles>{sheet}</Workbook>'
    return f'<?xml version="1.0"?>\n{root}'.encode()


def cell(text, kind="String", attributes=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{text}</Data></Cell>'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_inside_a_page_s_layout(encoding):
    page = f"<!DOCTYPE html><table><tr><td>Lab<tr><td><table>{ROWS}</table></table>"
    assert scores_of(study_of(page.encode(encoding))) == [5.5, 1, 4, 2]


def test_cells_keep_their_place_and_their_spelling():
    page = (
        "<table><tr><td>id<td>Group<td>x<tr><td>1.10<td rowspan=2>=A1<td><LOD</td>"
        "<tr><td>007<td>2×10<sup>5</sup><tr><td colspan=2>S3<td><0.5</table>"
    )
    assert cells(read_web_page(page.encode(), Reading()), 3) == {
        "id": ["1.10", "007", "S3"],
        "Group": ["=A1", "=A1", ""],
        "x": ["<LOD", "2×10⁵", "<0.5"],
    }


def test_a_page_s_stated_encoding_holds():
    page = f'<meta charset="windows-1251"><table>{ROWS.replace("truth", "Диагноз")}</table>'
    assert read_web_page(page.encode("cp1251"), Reading()).columns[0].name == "Диагноз"


def test_tables_are_sheets():
    with pytest.raises(InputError, match="“May” and “Table 2”"):
        read_web_page(f"<table><caption>May</caption>{ROWS}</table><table>{ROWS}</table>".encode(), Reading())


def test_an_xml_spreadsheet_skips_blank_cells_and_rows():
    rows = (
        f"<Row>{cell('truth')}{cell('day')}{cell('x')}</Row>"
        f"<Row>{cell(1, 'Boolean')}{cell('2023-07-01T00:00:00.000', 'DateTime')}{cell('1.250', 'Number')}</Row>"
        '<Row ss:Index="5">' + cell(0, "Boolean") + cell("&lt;0.5", "Number", 'ss:Index="3"') + "</Row>"
    )
    table = read_table(source_of(spreadsheet(rows)))
    assert cells(table, 2) == {"truth": ["TRUE", "FALSE"], "day": ["2023-07-01", ""], "x": ["1.25", "<0.5"]}
    assert table.row_numbers.tolist() == [2, 5]


@pytest.mark.parametrize("content", [f"<html><table>{ROWS}".encode(), spreadsheet(f"<Row>{cell('a')}</Row>")[:-30]])
def test_a_cut_off_file_is_refused(content):
    with pytest.raises(InputError, match="damaged or cut off"):
        read_table(source_of(content))


def test_a_cell_beyond_any_spreadsheet_is_refused():
    with pytest.raises(InputError, match="further than a spreadsheet"):
        read_xml_spreadsheet(spreadsheet(f'<Row ss:Index="2000000">{cell("a")}</Row>'), Reading())
