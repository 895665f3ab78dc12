"""Formulas against a plain definition, one row at a time."""

import math
from datetime import date

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rocviewer.data.formulas.evaluation import FUNCTIONS, Evaluation
from rocviewer.data.formulas.syntax import FormulaError, column_text, quoted_text
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.conditions import among, between, values_of
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.preparation import prepare
from rocviewer.support.errors import InputError
from tests.asking import asks
from tests.preparing.tables import records, table_of

VALUES = (None, -2.0, 0.0, 0.5, 3.0)
ROWS = [{"a": a, "b c": b, "site": site} for a in VALUES for b in VALUES for site in (None, "North", " south")]
TABLE = table_of(["n", *ROWS[0]], [(number, *row.values()) for number, row in enumerate(ROWS)])


def calculated(function, *values):
    if None in values:
        return None
    try:
        result = function(*values)
    except (ArithmeticError, ValueError):
        return None
    return result if math.isfinite(result) else None


def either(a, b):
    if a or b:
        return True
    return None if None in (a, b) else False


def negated(a):
    return None if a is None else not a


ARITHMETIC = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b,
    "min({}, {})": min,
    "MAX({}, {})": max,
    "abs({})": abs,
    "sqrt({})": math.sqrt,
    "log2({})": math.log2,
    "(-{})": lambda a: -a,
    "({} ^ 2)": lambda a: a * a,
}
COMPARISONS = {"=": "__eq__", "<>": "__ne__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}


@st.composite
def numbers(draw, depth=3):
    """A formula, and the function that gives its value for a row."""
    kinds = ["a", "[B  c]", "constant"]
    if depth:
        kinds += ["if", *ARITHMETIC]
    kind = draw(st.sampled_from(kinds))
    if kind == "constant":
        value = draw(st.sampled_from([0, 1, 2.5]))
        return str(value), lambda _: float(value)
    if kind in ("a", "[B  c]"):
        return kind, lambda row: row["a" if kind == "a" else "b c"]
    parts = [draw(numbers(depth - 1)) for _ in range(2 if kind == "if" else kind.count("{}"))]
    texts = [text for text, _ in parts]
    if kind == "if":
        text, test = draw(truths(depth - 1))
        return (
            f"if({text}, {', '.join(texts)})",
            lambda row: None if test(row) is None else parts[not test(row)][1](row),
        )
    return kind.format(*texts), lambda row: calculated(ARITHMETIC[kind], *(part(row) for _, part in parts))


@st.composite
def truths(draw, depth=2):
    kinds = ["site", "missing", *COMPARISONS]
    if depth:
        kinds += ["and", "or", "not"]
    kind = draw(st.sampled_from(kinds))
    if kind == "site":
        return 'site in ("SOUTH", "East")', lambda row: row["site"] and row["site"] == " south"
    if kind in ("and", "or", "not"):
        (left, a) = draw(truths(depth - 1))
        (right, b) = draw(truths(depth - 1))
        return {
            "not": (f"(not {left})", lambda row: negated(a(row))),
            "or": (f"({left} or {right})", lambda row: either(a(row), b(row))),
            "and": (f"({left} and {right})", lambda row: negated(either(negated(a(row)), negated(b(row))))),
        }[kind]
    (left, a) = draw(numbers(min(depth, 1)))
    (right, b) = draw(numbers(0))
    if kind == "missing":
        return f"missing({left})", lambda row: a(row) is None
    return f"({left} {kind} {right})", lambda row: calculated(
        lambda x, y: getattr(round(x, 12), COMPARISONS[kind])(y), a(row), b(row)
    )


@given(numbers() | truths())
@settings(max_examples=300)
def test_a_formula_gives_each_row_what_its_definition_gives(formula):
    text, value_of = formula
    assume(any(value_of(row) is not None for row in ROWS))
    computed = [float(row["x"]) if row["x"] else None for row in records(TABLE, Compute("x", text))]
    expected = [value_of(row) for row in ROWS]
    assert computed == [None if value is None else pytest.approx(float(value)) for value in expected]


@given(truths())
def test_a_filter_keeps_the_rows_for_which_it_is_true(formula):
    text, value_of = formula
    expected = [str(number) for number, row in enumerate(ROWS) if value_of(row)]
    if expected:
        assert [row["n"] for row in records(TABLE, Filter(text))] == expected
    else:
        with pytest.raises(InputError, match="No case meets"):
            records(TABLE, Filter(text))


PIECES = [
    *"()[]\"',;+-*/^=<>!. \\{}@_",
    "a",
    "site",
    "[b c]",
    "1",
    "1e999",
    "2.5",
    '""',
    '"2025-03-01"',
    "٣",
    "²",
    "\0",
]
PIECES += [" and ", " or ", " not ", " in ", "true", "__import__", *(f"{name}(" for name in FUNCTIONS)]


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
@settings(max_examples=1500)
def test_any_text_gives_a_column_or_says_where_the_mistake_is(text):
    try:
        column = Evaluation(text, TABLE, TABLE.case_rows()).column("x")
    except FormulaError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(text)
        assert str(error).startswith("At ")
    else:
        assert len(column.texts if column.numbers is None else column.numbers) == len(ROWS)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(" * 60 + "a" + ")" * 60, "50 levels"),
        ("-" * 1500 + "a", "50 levels"),
        ("a+" * 1000 + "a", "2,000 characters"),
        ("log(a)", "Write ln"),
        ("a.real", "no column"),
        ('open("x")', "no such function"),
        ("a + site", r"character 5 \(“site”\)"),
        ("1 < a < 3", "cannot be chained"),
        ("a * 0,5", "decimals with a point"),
    ],
)
def test_a_refusal_names_the_step_and_the_cause(formula, words):
    with pytest.raises(InputError, match=f"data.csv: Step “x = .*{words}"):
        records(TABLE, Compute("x", formula))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("=2^-1", "0.5"),
        ("8/4/2", "1"),
        ("0.3/0.1 >= 3", "1"),
        ("1+" * 900 + "1", "901"),
    ],
)
def test_signs_bind_as_in_algebra(formula, value):
    assert records(TABLE, Compute("x", formula))[0]["x"] == value


def test_a_limit_keeps_its_rank_in_a_comparison_and_is_its_number_in_arithmetic():
    table = table_of(["n", "x"], enumerate(["<5", "5", ">9", "9"]))
    prepared = records(table, Compute("low", "x < 5"), Compute("high", "x > 9"), Compute("twice", "2 * x"))
    assert [tuple(row.values())[2:] for row in prepared] == [
        *(("1", "0", "10"), ("0", "0", "10"), ("0", "1", "18"), ("0", "0", "18"))
    ]


def test_a_word_among_numbers_is_asked_about_as_in_a_test():
    with asks("word"):
        records(table_of(["n", "ct"], enumerate([31, 25, "Undetermined", 28])), Filter("ct < 30"))


def test_dates_that_could_be_read_either_way_are_asked_about():
    table = table_of(["n", "drawn"], enumerate(["03/04/2025", "05/04/2025"]))
    formula = 'days("2025-01-01", drawn)'
    effect = prepare(table, [Compute("x", formula)])[1].effects[0]
    assert [question.code for question in effect.questions] == ["date-order"]
    for day_first, day in ((True, date(2025, 4, 3)), (False, date(2025, 3, 4))):
        assert records(table, Compute("x", formula, day_first))[0]["x"] == str((day - date(2025, 1, 1)).days)


@given(st.sampled_from(["and", "a]b", "2nd", "x y", 'say "so"', "true", "Größe", "if"]))
def test_any_name_and_text_can_be_written_in_a_formula(text):
    table = table_of(["n", text], enumerate([text, "other"]))
    assert [row["n"] for row in records(table, Filter(f"{column_text(text)} = {quoted_text(text)}"))] == ["0"]


def test_ticks_and_ranges_write_the_formula():
    sites = values_of(TABLE, "site", TABLE.case_rows())
    assert [(label.text, label.rows) for label in sites.labels] == [("North", 25), ("south", 25)]
    assert sites.blanks == 25
    assert {row["site"] for row in records(TABLE, Filter(among("site", sites.labels[:1], True)))} == {"North", ""}
    assert values_of(TABLE, "n", TABLE.case_rows()).labels == ()
    assert [row["n"] for row in records(TABLE, Filter(between("n", "2,5", "5", False)))] == ["3", "4", "5"]
