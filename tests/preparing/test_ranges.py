"""Results that are only known to lie in a range, against the same calculation on values drawn inside that range."""

import io
import json
import math
import random
import statistics
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from rocviewer.analyses.batch.options import Batch
from rocviewer.core.ranges import Ranges
from rocviewer.core.rules import Cut, split_rule
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.percentages import scores_in_percent_of
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.other_file.unlabelled import read_unlabelled
from rocviewer.data.scale import Scale
from rocviewer.data.steps.append import stacked
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.preparation import prepare, prepared_dataset
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.table import Column
from rocviewer.model.panels import fit_panel
from rocviewer.model.project import Project
from rocviewer.model.scores import UNMET_LIMIT
from rocviewer.model.study import new_study
from rocviewer.support.errors import InputError
from rocviewer.workflows.privacy.shared_cases import Needs, shared_dataset
from rocviewer.workflows.projects import read_project, write_project
from tests.preparing.tables import table_of

INF = math.inf


def scores_of(table, name, *steps, treats=None):
    table = prepare(table, steps)[0].table
    return read_scores(table, table.column(name), table.case_rows(), treats or {}, None)


def ends(scores):
    """Every case's lowest and highest rank."""
    low, high = scores.values.copy(), scores.values.copy()
    if ranges := scores.all_ranges:
        low[ranges.cases] = ranges.low
        high[ranges.cases] = ranges.high
    return list(zip(low.tolist(), high.tolist(), strict=True))


def calls(scores, rule):
    sign, value = split_rule(rule)
    cut = Cut(sign, float(value))
    # A result is negative, in doubt or positive as none, one or both of its ends meet the cut.
    return "".join("-?+"[cut.is_met_by(low) + cut.is_met_by(high)] for low, high in ends(scores))


def below(value):
    return math.nextafter(value, -INF)


def above(value):
    return math.nextafter(value, INF)


def column_of(*cells, **reading):
    return scores_of(table_of(["id", "x"], enumerate(cells)), "x", **reading)


def test_a_limit_is_a_range_and_a_number_beside_it_is_not():
    scores = column_of("<12", "12", ">1000", "≤5", "5", "≥90", "90")
    assert ends(scores) == [(0, below(12)), (12, 12), (above(1000), INF), (0, 5), (5, 5), (90, INF), (90, 90)]


def test_a_limit_runs_below_zero_only_where_results_do():
    assert ends(column_of("<12", "≤5", "-1"))[:2] == [(-INF, below(12)), (-INF, 5)]
    assert ends(column_of("≤0", "3"))[0] == (-INF, 0)
    assert ends(column_of("<12", "≤5", "-99", treats={"-99": "missing"}))[:2] == [(0, below(12)), (0, 5)]


def test_a_column_without_limits_has_no_ranges():
    assert scores_of(table_of(["a", "b"], [[1, 2], [3, 4]]), "r", Compute("r", "a / b")).all_ranges is None


def computed(formula, *rows):
    return scores_of(table_of(["a", "b"], [*rows, [1, 1]]), "r", Compute("r", formula))


def test_a_ratio_of_limits_ranks_at_their_numbers_and_is_called_by_its_range():
    scores = computed("a / b", [399, "<12"], [">1000", 50], [3000, "<12"], ["<100", 50])
    assert scores.values.tolist() == [33.25, 20, 250, 2, 1]
    assert calls(scores, ">38") == "??+--"


@pytest.mark.parametrize(
    ("formula", "a", "b", "expected"),
    [
        ("a * 2", "<12", 1, (0, below(24))),
        ("a * 2", "≤12", 1, (0, 24)),
        ("a / 1000 + b", ">300", 0.1, (above(0.4), INF)),
        ("a / b", 5, ">1000", (above(0), below(0.005))),
        ("a / b", "<3", "<4", (0, INF)),
        ("a / (b - 2)", 1, "<4", (-INF, INF)),
        ("a / (b - 4)", 1, "≤3", (-1, -0.25)),
        ("(a - 5) ^ 2", "<7", 1, (0, 25)),
        ("(a - 5) ^ 3", "<7", 1, (-125, below(8))),
        ("b ^ a", "<2", 0.5, (above(0.25), 1)),
        ("abs(a - 5)", "<7", 1, (0, 5)),
        ("-a", ">7", 1, (-INF, below(-7))),
        ("log10(a)", "<100", 1, (-INF, below(2))),
        ("sqrt(a - 3)", "<7", 1, (0, below(2))),
        ("min(a, b)", "<12", 5, (0, 5)),
        ("max(a, b)", "<12", 5, (5, below(12))),
        ("max(a, b, 20)", "<12", 5, (20, 20)),
        ("a * b", ">12", 0, (0, 0)),
        ("a >= 200", ">100", 1, (0, 1)),
        ("a < 5", "<5", 1, (1, 1)),
        ("a * 2 < 10", "<5", 1, (1, 1)),
        ("a >= 200 and b > 3", ">100", 1, (0, 0)),
        ("a >= 200 or b > 3", ">100", 1, (0, 1)),
        ("if(a >= 200, 7, b)", ">100", 1, (1, 7)),
        ("if(a >= 200, b, 7)", ">100", "", (-INF, INF)),
        ("if(b > 3, a, 7)", ">100", 1, (7, 7)),
        ("a", "≥100", 1, (100, INF)),
    ],
)
def test_ranges_worked_out_by_hand(formula, a, b, expected):
    assert ends(computed(formula, [a, b]))[0] == expected


def test_a_word_that_a_limit_leaves_open_has_no_call():
    scores = computed('if(a >= 200, "positive", "negative")', [">100", 1], [">300", 1], ["<5", 1])
    assert calls(scores, f">={scores.scale.parse('positive')}") == "?+--"


def test_a_chain_of_computed_columns_keeps_the_range():
    table = table_of(["a", "b"], [["<12", 1], [3, 1]])
    steps = Compute("c", "a"), Compute("d", "c * 2"), Compute("e", "d + b")
    assert ends(scores_of(table, "e", *steps)) == [(1, below(25)), (7, 7)]


def random_formula(draw, depth):
    if not depth:
        return draw.choice(["a", "b", "c", "a", "b", "2", "0.5", "3", "0", "(-1)"])
    x, y, z = (random_formula(draw, draw.randrange(depth)) for _ in range(3))
    tests = [f"({x} {sign} {y})" for sign in ("<", "<=", ">", ">=", "=", "!=")] + [f"({x} in ({y}, 2))"]
    test = draw.choice(tests)
    return draw.choice(
        [
            *(f"({x} {sign} {y})" for sign in "+-*/^+-*/"),
            *(f"{name}({x})" for name in ("ln", "log2", "log10", "exp", "sqrt", "abs", "-")),
            *(f"{name}({x}, {y})" for name in ("min", "max")),
            *(f"({test} {word} {z} > 1)" for word in ("and", "or")),
            f"(not {test})",
            f"if({test}, {z}, {x})",
        ]
    )


def drawn_inside(cell, draw, has_negatives=False):
    """A value that would have been reported as this cell."""
    sign, number = split_rule(cell)
    if not sign or (sign in ("<=", ">=") and draw.random() < 0.2):
        return float(number)
    distance = draw.choice([0.001, 0.5, 1, 2, 3, draw.uniform(0.001, 9)])
    if sign in (">", ">="):
        return float(number) + distance
    return float(number) - distance if has_negatives else max(float(number) - distance, 0)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_limits_stood_for_the_result_lies_in_the_range(seed):
    draw = random.Random(seed)
    cells = ["<3", "≤2", ">1", "≥4", "<0.5", "0", "1", "2", "2.5"]
    rows = [[draw.choice(cells), draw.choice(cells), draw.choice([*cells, "-2", "<-1"])] for _ in range(40)]
    rows.append(["1", "1", "-2"])
    table = table_of(["a", "b", "c"], rows)
    copies = 25
    true_values = [[drawn_inside(cell, draw, place == 2) for place, cell in enumerate(row)] for row in rows * copies]
    exact = table_of(["a", "b", "c"], true_values)
    for _ in range(150):
        formula = f"{random_formula(draw, 3)} + 0"
        column = Evaluation(formula, table, table.case_rows()).column("r")
        low, high = np.tile(np.array(ends(read_scores(table, column, table.case_rows(), {}, None))).T, copies)
        results = Evaluation(formula, exact, exact.case_rows()).column("r").numbers
        slack = 1e-13 * np.abs(results) + 1e-300  # An open end is reached by rounding, as in 1 + exp(-90).
        assert not ((results + slack < low) | (results - slack > high)).any(), formula


def merged_by(method, long, *replicates):
    rows = [[case, "x", cell] for case, cells in enumerate(replicates) for cell in cells]
    step = Spread("id", "test", "value", method) if long else Replicates("id", method)
    return scores_of(table_of(["id", "test", "value"], rows), "x" if long else "value", step)


@pytest.mark.parametrize("long", [False, True])
def test_a_mean_of_limits_is_called_by_its_range(long):
    scores = merged_by("mean", long, [">10", ">10"], ["<1", 30], ["<5", 20], [3, 4])
    assert scores.values.tolist() == [10, 15.5, 12.5, 3.5]
    assert calls(scores, ">=12") == "?+?-"
    assert calls(scores, ">10") == "++?-"


@pytest.mark.parametrize(
    ("method", "function"), [("mean", statistics.mean), ("median", statistics.median), ("min", min), ("max", max)]
)
def test_replicates_range_from_all_at_their_lowest_to_all_at_their_highest(method, function):
    draw = random.Random(1)
    cells = {"<3": (0, 3), "≤2": (0, 2), ">1": (1, INF), "≥4": (4, INF), "1": (1, 1), "2.5": (2.5, 2.5), "7": (7, 7)}
    replicates = [draw.choices(list(cells), k=draw.randint(1, 4)) for _ in range(300)]
    for group, (low, high) in zip(replicates, ends(merged_by(method, False, *replicates)), strict=True):
        assert low == pytest.approx(function(cells[cell][0] for cell in group)), group
        assert high == pytest.approx(function(cells[cell][1] for cell in group)), group


HEADER = ["id", "truth", "a", "b"]
ROWS = [
    ["p1", 1, 399, "<12"],
    ["p2", 0, ">1000", 50],
    ["p3", 1, 3000, "<12"],
    ["p4", 0, "≤100", 50],
    ["p5", 1, 900, 10],
    ["p6", 0, 100, 20],
    ["p7", 0, 800, 15],
    ["p8", 1, 200, 40],
]
RATIO = Compute("r", "a / b")


def dataset_of(*steps, rows=ROWS, **choice):
    choice = {"truth": "truth", "scores": ("r", "a"), "id": "id"} | choice
    return prepared_dataset(table_of(HEADER, rows), [RATIO, *steps], ColumnChoice(**choice))


def test_ranges_follow_their_cases_through_a_filter_and_into_those_set_aside():
    dataset = dataset_of(Filter('id != "p1"'), SetAside('id in ("p2", "p5")'))
    assert calls(dataset.scores["r"], ">38") == "+--+-"
    assert calls(dataset.set_aside.scores["r"], ">38") == "?+"


def test_ranges_follow_their_rows_when_columns_are_stacked_and_picked():
    ranged = Column("x", np.array([1.0, 2.0]), None, ranges=Ranges(np.array([1]), np.array([0.0]), np.array([2.0])))
    two_files = stacked(ranged, 2, ranged, 2)
    assert two_files.picked(np.array([3, -1, 0, 1, 1])).ranges.cases.tolist() == [0, 3, 4]


def test_a_corrected_cell_loses_its_range():
    table = table_of(["id", "x"], [["p1", "<5"], ["p1", 20], ["p2", "<5"], ["p2", 20]])
    correction = Correct(CaseName("id", "p1"), "x", "12.5", "measured again")
    assert calls(scores_of(table, "x", Replicates("id"), correction), ">=12") == "+?"


def test_a_second_file_and_a_batch_have_ranges_too():
    dataset = dataset_of()
    other = table_of(HEADER, ROWS[::-1], "other.csv")
    assert calls(dataset_like(dataset, other).scores["r"], ">38") == "-+-+-+??"
    assert calls(read_unlabelled(dataset, other).scores["r"], ">38") == "-+-+-+??"


def test_a_batch_keeps_the_study_s_knowledge_that_results_can_be_negative():
    dataset = dataset_of(rows=[*ROWS, ["p9", 0, -4, 1]])
    batch = read_unlabelled(dataset, table_of(HEADER, [["n1", "", "<5", 1]], "batch.csv"))
    assert ends(batch.scores["a"]) == [(-INF, below(5))]


def test_percentages_take_their_ranges_onto_the_other_scale():
    scores = scores_in_percent_of(Scale(is_fraction=True), column_of("≤7%", ">57%", "7%"))
    assert ends(scores) == [(0, 0.07), (above(0.57), INF), (0.07, 0.07)]


@pytest.mark.parametrize(
    "truth", [{"truth": "r", "positive": (">38",)}, {"truth": "high"}], ids=["by a rule", "by a formula"]
)
def test_a_reference_whose_range_spans_the_rule_is_left_out(truth):
    dataset = dataset_of(Compute("high", "r > 38"), scores=("a",), **truth)
    assert dataset.truth.positive.tolist() == [0, 0, 1, 0, 1, 0, 1, 0]
    assert dataset.truth.negative.tolist() == [0, 0, 0, 1, 0, 1, 0, 1]
    assert [group.cases.tolist() for group in dataset.truth.left_out] == [[0, 1]]


def test_a_real_value_at_an_inclusive_limit_stays_a_reference():
    dataset = dataset_of(truth="a", positive=(">=100",), scores=("b",), rows=[*ROWS, ["p9", 0, 4, 1]])
    assert dataset.truth.known.tolist() == [1, 1, 1, 0, 1, 1, 1, 1, 1]


def test_a_copy_to_share_keeps_the_ranges():
    dataset = dataset_of(rows=[["p0", "", -1, 1], *ROWS])
    needs = Needs({"r", "a", "truth"}, set(), set(), None, lambda _: None)
    shared = shared_dataset(dataset, needs, dataset.table.source)
    assert ends(shared.scores["a"]) == ends(dataset.scores["a"])[1:]
    assert ends(scores_of(shared.table, "r")) == ends(dataset.scores["r"])[1:]


@pytest.mark.parametrize("terms", [["b"], ["ln(b)"], ["r"]])
def test_a_panel_has_no_result_for_a_limit_that_its_fit_never_met(terms):
    dataset = dataset_of()
    panel = fit_panel(dataset, "P", terms)
    rows = [["n1", 1, 500, "<12"], ["n2", 0, 500, "<20"], ["n3", 1, 500, "≤12"], ["n4", 0, 500, 20], ["n5", 0, 5, ""]]
    other = table_of(HEADER, rows, "other.csv")
    assert not np.isnan(panel.of(dataset).values).any()
    for scores in (
        panel.of(dataset_like(dataset, other)),
        panel.of_rows(dataset, read_unlabelled(dataset, other).table),
    ):
        assert np.isnan(scores.values).tolist() == [0, 1, 1, 0, 1]
        assert [group.cases.tolist() for group in scores.left_out if group.reason == UNMET_LIMIT] == [[1, 2]]


def test_a_limit_in_a_case_that_the_fit_left_out_was_not_met():
    dataset = dataset_of(rows=[*ROWS, ["p9", 1, "", ">70"]])
    assert fit_panel(dataset, "P", ["a", "b"]).limits == ("a <=100", "a >1000", "b <12")


def study_with_everything():
    dataset = dataset_of(Filter('id != "p8"'))
    study = new_study(dataset).choosing(Batch(read_unlabelled(dataset, table_of(HEADER, ROWS[:4], "batch.csv"))))
    panel = replace(study.tests[0], id=9, name="P", score=fit_panel(dataset, "P", ["b"]))
    return replace(study, tests=(*study.tests, panel))


def reopened(study, path, change=lambda part: part):
    saved = io.BytesIO()
    write_project(Project((study,)), saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content, object_hook=change)) if ".json" in name[-5:] else content)
    return read_project(path).studies[0]


def as_format_2(part):
    part.pop("ranges", None)
    if "coefficients" in part:
        del part["limits"]
    return part | {"format": 2} if "format" in part else part


@pytest.mark.parametrize("change", [lambda part: part, as_format_2], ids=["saved today", "saved in format 2"])
def test_a_project_opens_with_its_ranges_and_its_panel_s_limits(tmp_path, change):
    study = reopened(study_with_everything(), tmp_path / "saved.rocv", change)
    assert calls(study.dataset.scores["r"], ">38") == "??+-+-+"
    assert calls(study.dataset.scores["a"], ">=100") == "+++?+++"
    assert calls(scores_of(study.dataset.table, "r"), ">38") == "??+-+-+-"
    assert calls(study.chosen(Batch).cases.scores["r"], ">38") == "??+-"
    assert study.tests[-1].score.limits == ("b <12",)


@pytest.mark.parametrize("of_column", [True, False], ids=["of a column", "of scores"])
def test_a_project_with_damaged_ranges_is_refused(tmp_path, of_column):
    def swapped(part):
        if part.get("ranges") and ("name" in part) == of_column:
            part["ranges"] |= {"low": part["ranges"]["high"], "high": part["ranges"]["low"]}
        return part

    with pytest.raises(InputError, match="damaged"):
        reopened(study_with_everything(), tmp_path / "saved.rocv", swapped)
