"""The reader's small steps, each alone."""

import pytest

from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import marks_proved, readings
from rocviewer.io.header import find_header
from rocviewer.io.text.aligned import with_tabs
from rocviewer.io.text.decoding import to_utf8
from rocviewer.io.text.dialect import detect_separator
from rocviewer.support.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "windows-1252"])
def test_bytes_to_text(encoding):
    assert to_utf8("µg;ü\r1;2".encode(encoding), None) == ("µg;ü\n1;2".encode(), encoding)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("a,b,note\n1,2,x;y\n3,4,x;z\n", ","),
        ("name;x;y\nDoe, J;1,5;2,5\nRoe, K;3,5;4,5\n", ";"),
        ("Sample id,True result\nS 1,not detected\nS 2,not detected\n", ","),
        ("a\tb\n<1,5\t2,5 mg/L\n", "\t"),
        ("a b\npos 1,5\nneg 2,5\n", " "),
    ],
)
def test_separator(text, separator):
    assert detect_separator(text.encode()) == separator


def test_spaces_that_do_not_line_up_are_refused_rather_than_shifted():
    with pytest.raises(InputError, match="Row 3 has 2 cells"):
        with_tabs(b"truth a b\npos 10.5 2\nneg 300\npos 1 22.25\nneg 3.125 4\n")


def test_header_under_titles_and_over_units():
    rows = [["Report"], [], ["id", "truth", "x"], ["-", "-", "mg/L"], ["a", "1", "2"], ["b", "0", "3"], ["c", "1", "4"]]
    assert find_header(rows) == (2, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5", {".": 1.5}),
        ("1,5", {",": 1.5}),
        ("1.234,5", {",": 1234.5}),
        ("1,234.5", {".": 1234.5}),
        ("1 234,5", {",": 1234.5}),
        ("1\u202f234,5", {",": 1234.5}),
        ("1'234.5", {".": 1234.5}),
        ("1.2E-3", {".": 0.0012}),
        ("0,123", {",": 0.123}),
        ("1.234.567", {",": 1234567}),
        ("−3", {".": -3, ",": -3}),
        ("1,234", {".": 1234, ",": 1.234}),
        ("1.2.3", {}),
        ("1_000", {}),
        ("12 34", {}),
    ],
)
def test_numbers_and_what_they_prove(text, expected):
    assert readings(text) == expected
    assert marks_proved([text]) == (set(expected) if len(expected) == 1 else set())


@pytest.mark.parametrize(
    "text", ["5k", "3-5", "2+", "4a", "1/2", "2 samples lost", "12.03.2024", "1e", "5x10^3", "1.2 million"]
)
def test_text_that_only_starts_like_a_number(text):
    assert read_cell(text) is None


def test_spellings_of_a_label():
    assert {label_key(text) for text in ("1", "1.0", '"1"', " 1,0 ")} == {"1"}
