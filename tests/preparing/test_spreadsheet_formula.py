"""A panel's equation in a spreadsheet gives the score that its definition gives, or an error."""

import math

import pytest

from rocviewer.analyses.panels.equation import spreadsheet_formula
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.spreadsheet_cells import Notation
from rocviewer.data.terms import Term
from rocviewer.model.scores import Panel
from rocviewer.support.errors import InputError
from tests.preparing.spreadsheet import recalculated, serial
from tests.support import study_of, table_text

COLUMNS = {
    "x": ["<5", "6", "9", "12.5", "-99", ""] * 4,
    "y": [1, 2, 3, 4, 5, 6] * 4,
    "site": ["North", "north ", "South", "East", "North", ""] * 4,
    "stage": ["1", "2", "3a", "0", "2", "1"] * 4,
    "smoker": ["Yes", "No"] * 12,
    "flag": ["TRUE", "FALSE"] * 12,
    "titre": ["1:40", "1:80", "1:160", "1:320", "1:40", "<1:40"] * 4,
    "drawn": [f"2023-06-{day}" for day in range(7, 31)],
    "name": [f"Patient {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"],
}
SITE = Term("site", ("North", "East", "South"))
STAGE = Term("stage", ("1", "0", "2", "3a"))
ERROR = None


@pytest.fixture(scope="module")
def dataset():
    content = table_text([0, 1, 1] * 8, **COLUMNS)
    return study_of(content, scores=("x",), treats=(Treat("-99", "missing"),)).dataset


def panel_of(term):
    """The intercept is -0.5, and the weights are 0.25, 0.5 and so on."""
    term = Term(term) if isinstance(term, str) else term
    return Panel("P", (term,), (-0.5, *(0.25 * place for place in range(1, len(term.parts) + 1))))


@pytest.mark.parametrize(
    ("term", "cells", "value"),
    [
        ("x", [7.5], 7.5),
        ("x", [None], ERROR),
        ("x", [-99], ERROR),
        ("x > 8", [9], 1),
        ("x > 8", [8], 0),
        ("x > 8", ["<5"], ERROR),
        ("x < 8", [None], ERROR),
        ("-x^2 + log2(y)", [3, 8], -6),
        ("x^0.5", [-4], ERROR),
        ("x / y >= 3", [0.3, 0.1], 1),
        ('y = "2"', [2], 1),
        ("y in (1, 2) and not x > 8", [2, 6], 1),
        ("missing(x)", [None], 1),
        ("missing(x)", [6], 0),
        ("missing(x)", ["n/a"], ERROR),
        ("if(missing(x), y, x)", [None, 4], 4),
        ("missing(site)", [None], 1),
        (SITE, [" NORTH"], 0),
        (SITE, ["south"], 2),
        (SITE, ["West"], ERROR),
        (SITE, [None], ERROR),
        (STAGE, [2], 2),
        (STAGE, ["2"], 2),
        (STAGE, [0], 1),
        (STAGE, ["3A"], 3),
        (STAGE, [None], ERROR),
        ('stage = "2"', [2], 1),
        ('site != "North"', ["Nroth"], ERROR),
        ('y * (site = "East")', [3, "East"], 3),
        ("smoker", ["Yes"], 1),
        ("smoker * y", ["no", 3], 0),
        ("if(smoker, y, 1)", ["yes", 3], 3),
        ("flag", [True], 1),
        ("flag", [None], ERROR),
        ("log2(titre / 10)", ["1:160"], 4),
        ("log2(titre / 10)", [160], 4),
        ("titre", [(1 + 40 / 60) / 24], ERROR),  # what a spreadsheet makes of a typed 1:40
        ("titre >= 40", ["<1:40"], 0),
        ("titre >= y", ["<1:40", 40], ERROR),
        (Term('if(y > 3, "old", "young")', ("young", "old")), [4], 1),
        ('days("2023-06-01", drawn)', [serial(2023, 6, 11) + 0.5], 10),
        ('drawn >= "2023-06-20"', [serial(2023, 6, 19)], 0),
        ('drawn >= "2023-06-20"', ["soon"], ERROR),
    ],
)
def test_the_formula_gives_the_score_or_an_error(dataset, term, cells, value):
    _, formula = spreadsheet_formula(panel_of(term), dataset, Notation())
    expected = ERROR if value is ERROR else pytest.approx(1 / (1 + math.exp(0.5 - 0.25 * value)), rel=1e-12)
    assert recalculated(formula, cells) == expected


def test_the_formula_has_the_users_separators_outside_its_texts():
    dataset = study_of(table_text([0, 1] * 2, x=[1, 2, 3, 4], site=["a, b.", "c"] * 2)).dataset
    panel = Panel("P", (Term("x"), Term("site", ("c", "a, b."))), (-0.5, 0.25, 1.5))
    assert spreadsheet_formula(panel, dataset, Notation(",", ";")) == (
        ["x", "site"],
        "=1/(1+EXP(-((-0,5)+0,25*IF(ISNUMBER(A2);A2;NA())"
        '+IF(EXACT(LOWER(TRIM(B2));"a, b.");1,5;IF(EXACT(LOWER(TRIM(B2));"c");0;NA())))))',
    )


@pytest.mark.parametrize("term", ["site = stage", "missing(ln(x))", 'x = "<5"', 'name = "Patient A"'])
def test_what_a_spreadsheet_would_get_wrong_is_refused(dataset, term):
    with pytest.raises(InputError, match="was not copied") as refusal:
        spreadsheet_formula(panel_of(term), dataset, Notation())
    assert term in refusal.value.problem


def test_a_formula_that_no_cell_can_hold_is_refused(dataset):
    panel = Panel("P", tuple(Term(f"x > {cut}") for cut in range(99)), (0.123456789,) * 100)
    with pytest.raises(InputError, match="too long"):
        spreadsheet_formula(panel, dataset, Notation())
