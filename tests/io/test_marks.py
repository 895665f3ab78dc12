import math

import pytest

from rocviewer.data.cells import words
from rocviewer.data.choice import Levels, Treat
from rocviewer.data.columns.guess import survey
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.asking import asks
from tests.io.test_columns import column
from tests.io.test_workbooks import workbook
from tests.support import left_out, notices_of, scores_of, source_of, study_of


def marks(study):
    return {mark.text: mark.cells for mark in study.dataset.scores["x"].marks}


@pytest.mark.parametrize(
    ("cell", "value", "expected_marks", "unit"),
    [
        ("*4.854", 4.854, ["*"], ""),
        ("**836.85", 836.85, ["**"], ""),
        ("* -2", -2, ["*"], ""),
        ("4.5**", 4.5, ["**"], ""),
        ("4,5 †", 4.5, ["†"], ""),
        ("12.3 H", 12.3, ["H"], ""),
        ("12L", 12, ["L"], ""),
        ("H 12.3", 12.3, ["H"], ""),
        ("12.3 [HH]", 12.3, ["HH"], ""),
        ("12.3 H*", 12.3, ["H", "*"], ""),
        ("↑1 234,5", 1234.5, ["↑"], ""),
        ("12.3 mg/L H", 12.3, ["H"], "mg/L"),
        ("12.3 L mg/L", 12.3, ["L"], "mg/L"),
        ("12.3* mg/L", 12.3, ["*"], "mg/L"),
        ("12.3 mg/L*", 12.3, ["*"], "mg/L"),
        ("45% (H)", 45, ["H"], "%"),
        ("*<0,5", math.nextafter(0.5, 0), ["*"], ""),
        ("<*0.5", math.nextafter(0.5, 0), ["*"], ""),
        (">90 U/L H", math.nextafter(90, 99), ["H"], "U/L"),
        ("1:160*", 160, ["*"], ""),
        ("12.3 A", 12.3, ["A"], ""),
        ("120 E", 120, ["E"], ""),
        ("12.3b", 12.3, ["b"], ""),
        ("^12.3", 12.3, ["^"], ""),
        ("12.3 Crit", 12.3, ["Crit"], ""),
        ("12.3 (pos)", 12.3, ["pos"], ""),
        ("12.3 (+)", 12.3, ["+"], ""),
        ("12,3 ++", 12.3, ["++"], ""),
        ("12.3 -", 12.3, ["-"], ""),
        ("12 U / L", 12, [], "U / L"),
        ("12 L/min", 12, [], "L/min"),
        ("5*10^9/L", 5, [], "*10^9/L"),
    ],
)
def test_a_marked_number_is_that_number(cell, value, expected_marks, unit):
    study = column([cell, "7", cell])
    assert scores_of(study) == [value, 7, value]
    assert marks(study) == dict.fromkeys(expected_marks, 2)
    assert study.dataset.scores["x"].scale.unit == unit


@pytest.mark.parametrize("cell", ["H12", "#12", "High 2", "*", "* see note 2", "2*3", "5*10^3", "10^5", "2^3", "(4.5)"])
def test_other_text_is_no_marked_number(cell):
    assert scores_of(column([cell, "7", "8", "9"])) == [None, 7, 8, 9]


@pytest.mark.parametrize(
    ("cells", "unit", "expected_marks"),
    [
        (["2.5 L", "3 L", "<1", "NA"], "L", {}),
        (["2h", "30 h", "4 h*"], "h", {"*": 1}),
        (["2.5 L", "3 L H", "4 L"], "L", {"H": 1}),
        (["2.5 L", "30 H", "9 N", "31 (h)"], "", {"L": 1, "H": 2, "N": 1}),
        (["2.5 L", "3", "4"], "", {"L": 1}),
        (["2.5 L", "3 mg/L", "4 mg/L"], "mg/L", {"L": 1}),
    ],
)
def test_a_letter_on_every_number_is_a_unit(cells, unit, expected_marks):
    study = column(cells)
    assert study.dataset.scores["x"].scale.unit == unit
    assert {text.upper(): n for text, n in marks(study).items()} == expected_marks


def test_a_verdict_beside_each_number_is_no_unit():
    study = column(["0.3 Neg", "4.5 Pos", "0.8 Neg"])
    assert scores_of(study) == [0.3, 4.5, 0.8]
    assert marks(study) == {"Neg": 2, "Pos": 1}


@pytest.mark.parametrize("cells", [["3", "4a", "4b", "5"], ["3", "4 A", "4 B", "5"]])
def test_a_letter_after_one_digit_still_makes_a_grade(cells):
    with asks("grades"):
        column(cells)


@pytest.mark.parametrize("form", ["({})", "{}-"])
def test_negative_numbers_in_an_accountants_style_are_not_dropped(form):
    with pytest.raises(InputError, match=r"data\.csv: “x” has results such as “\(?0\.5.*minus sign in front"):
        column([*map(form.format, (0.5, 1.25, 3)), "1", "2", "3", "4"])


def test_a_letter_does_not_hide_a_second_unit():
    with pytest.raises(InputError, match="mixes the units"):
        column(["2 h", "30 min", "4"])


def test_a_limit_shows_without_its_mark():
    assert list(column(["<0.5 L", "<0.5", "3"]).dataset.scores["x"].scale.names.values()) == ["<0.5"]


def test_each_mark_ranks_as_told_and_is_counted():
    treats = (Treat("*", "low"), Treat("**", "high"), Treat("(h)", "missing"))
    study = column(["*9", "*8", "**1", "5", "6 H", "4†"], treats=treats)
    assert scores_of(study) == [-math.inf, -math.inf, math.inf, 5, None, 4]
    assert left_out(study) == {"results marked “H” set as missing": [6]}
    raised = notices_of(study)
    assert "unused-option" not in raised
    for part in ("“*” on 2 (ranked lowest)", "“**” on 1 (ranked highest)", "“H” on 1 (left out)", "“†” on 1 (read as"):
        assert part in raised["flagged"]


def test_marks_in_a_reference_are_told_too():
    study = study_of("truth,x\n*7.5,1\n5,2\n8,3\n", positive=(">=6.5",))
    assert study.dataset.truth.positive.tolist() == [True, False, True]
    assert "truth: some results carry a mark: “*” on 1" in notices_of(study)["flagged"]


@pytest.mark.parametrize("proof", ["*2,5", "2,5*", "H 2,5", "2,5 (H)", "*<2,5", "2,5↑"])
def test_a_marked_number_shows_the_decimal_mark(proof):
    assert scores_of(study_of(f"truth;x;y\n1;1.234;{proof}\n0;*2.000;3\n")) == [1234, 2000]


def test_a_marked_number_may_be_ambiguous():
    with asks("decimal"):
        column(["*1,234", "9"])


@pytest.mark.parametrize("form", ["*{}.5", "{}.5 H", "{} L", "{}.5*"])
def test_a_marked_first_row_is_no_header_and_its_column_holds_numbers(form):
    text = "".join(f"{n % 2},{form.format(n) if n % 5 < 4 else n}\n" for n in range(20))
    surveyed = survey(read_table(source_of(text)))
    assert len(surveyed.table) == 20
    assert surveyed.profiles[1].kind == "numbers"


def test_hours_can_still_name_columns():
    table = read_table(source_of("truth,24h,48 h\n1,2,3\n0,4,5\n1,6,7\n"))
    assert [column.name for column in table.columns] == ["truth", "24h", "48 h"]


def test_a_workbook_of_mostly_starred_cells():
    cells = ["*9.85"] * 8 + [12.5, 30]
    rows = [["truth", "x"], *([place % 2, cell] for place, cell in enumerate(cells))]
    study = study_of(workbook(Data=lambda sheet: [sheet.write_row(n, 0, row) for n, row in enumerate(rows)]))
    assert scores_of(study) == [9.85] * 8 + [12.5, 30]
    assert marks(study) == {"*": 8}


@pytest.mark.parametrize(
    ("cells", "text", "is_unused"),
    [
        (["1", "2", "3"], "Undetermined", True),
        (["1", "2", "undetermined"], "Undetermined", False),
        (["1", "2", "-99.0"], "-99", False),
        (["1", "2", "3"], "-99", True),
        (["1", "2", "**3"], "*", True),
        (["1:20", "1:40", "1:80"], "1:80", False),
        (["pos", "neg", "equivocal"], "equivocal", False),
        (["pos", "neg", "neg"], "equivocal", True),
    ],
)
def test_an_answer_that_matches_nothing_is_told(cells, text, is_unused):
    assert (text in notices_of(column(cells, treats=(Treat(text, "low"),))).get("unused-option", "")) == is_unused


@pytest.mark.parametrize("cells", [["1", "2", "3", "4"], ["a", "b", "a", "c"], ["pos", "neg", "neg", "pos"]])
def test_a_cell_excluded_in_prism_is_left_out_but_not_unreadable(cells):
    levels = (Levels("x", ("a", "b")),) if "a" in cells else ()
    study = column([*cells[:3], f"{cells[3]} {words.EXCLUDED_IN_PRISM}"], levels=levels)
    assert left_out(study) == {"excluded in Prism": [5]}
    assert "excluded" in notices_of(study)
    assert "unreadable" not in notices_of(study)


def test_a_true_condition_excluded_in_prism_is_no_label():
    study = study_of(f"truth,x\n1,2\n1 {words.EXCLUDED_IN_PRISM},5\n0,1\n,4\n")
    assert left_out(study) == {"excluded in Prism": [3], "no true condition": [5]}
