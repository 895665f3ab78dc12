"""What a spreadsheet is told about each copied cell."""

import pytest

from rocviewer.document.rows import Printed
from rocviewer.export.csv_form import clipboard_html


@pytest.mark.parametrize("text", ["00001", "12E3", "1.10", "3-4", "1:40", "MAR1", "TRUE", "1,234", "1234567890123456"])
def test_a_text_that_a_spreadsheet_would_change_is_marked_as_text(text):
    assert f"""<td style="mso-number-format:'\\@'" sdnum="1033;0;@">{text}</td>""" in clipboard_html([(text,)], ".")


@pytest.mark.parametrize("cell", [12, -2.5, "12.5", Printed("0.850"), Printed("85.0%")])
def test_a_number_stays_a_number(cell):
    assert f"<td>{cell}</td>" in clipboard_html([(cell,)], ".")


def test_a_point_is_not_taken_for_thousands_where_decimals_have_a_comma():
    html = clipboard_html([(Printed("1.250"), 1.25)], ",")
    assert '@">1.250</td><td>1,25</td>' in html


def test_a_barcode_keeps_its_last_digit():
    assert '@">1234567890123456</td>' in clipboard_html([(1234567890123456,)], ".")
