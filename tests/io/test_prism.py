import pytest

from rocviewer.data.cells import words
from rocviewer.data.table import Reading
from rocviewer.io.prism import read_prism
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.support import source_of


def column(title, *parts, kind="YColumn"):
    def cell(text):
        return f'<d Excluded="1">{text[:-1]}</d>' if text.endswith("*") else f"<d>{text}</d>"

    subcolumns = "".join(f"<Subcolumn>{''.join(map(cell, part.split('|')))}</Subcolumn>" for part in parts)
    return f"<{kind}><Title>{title}</Title>{subcolumns}</{kind}>"


def table(title, *columns, kind="Table", y_format="replicates"):
    return f'<{kind} YFormat="{y_format}"><Title>{title}</Title>{"".join(columns)}</{kind}>'


def prism(*tables, space=' xmlns="http://graphpad.com/prism/Prism.htm"', before=""):
    return f'<?xml version="1.0"?>\n{before}<GraphPadPrismFile{space}>{"".join(tables)}</GraphPadPrismFile>'.encode()


def cells(grid, length):
    return {column.name: [column.cell(row) for row in range(length)] for column in grid.columns}


GROUPS = table("CRP", column("<B>Ill</B>", "1,234|8,2*||4e-1"), column("Well", "0|2"))


@pytest.mark.parametrize("content", [prism(GROUPS, table("Empty", column("A", ""))), prism(GROUPS, space="")])
def test_columns_keep_their_rows_decimal_commas_and_exclusions(content):
    read = read_table(source_of(content))
    assert cells(read, 3) == {"Ill": ["1.234", f"8.2 {words.EXCLUDED_IN_PRISM}", "0.4"], "Well": ["0", "2", ""]}
    assert read.row_numbers.tolist() == [1, 2, 4]
    assert read.found.sheet == "CRP"


def test_tables_are_sheets():
    content = prism(GROUPS, table("CRP", column("A", "7"), kind="HugeTable"))
    with pytest.raises(InputError, match=r"“CRP” and “CRP \(2\)”"):
        read_prism(content, Reading())
    assert cells(read_prism(content, Reading(sheet="crp (2)")), 1) == {"A": ["7"]}


@pytest.mark.parametrize(("y_format", "names"), [("replicates", ["A 1", "A 2"]), ("SD", ["A mean", "A SD"])])
def test_row_titles_and_subcolumns_are_columns(y_format, names):
    columns = column("", "007", kind="RowTitlesColumn"), column("", "1", kind="XColumn"), column("A", "2", "3")
    grid = read_prism(prism(table("T", *columns, y_format=y_format)), Reading())
    assert cells(grid, 1) == {"Row title": ["007"], "X": ["1"], names[0]: ["2"], names[1]: ["3"]}


def test_a_cut_off_file_is_refused():
    with pytest.raises(InputError, match="Prism file is damaged or cut off"):
        read_table(source_of(prism(GROUPS)[:-30]))


def test_a_file_that_declares_entities_is_never_parsed():
    content = prism(table("&a;", column("A", "1")), before='<!-- --><!DOCTYPE x [<!ENTITY a "b">]><!-- -->')
    with pytest.raises(InputError, match="an XML file"):
        read_table(source_of(content))
