"""What a study's matrix should hold, worked out row by row from the files on disk."""

import csv
import math

from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.join import Join
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.strategies import Either, Reflex
from rocviewer.model.scores import Panel
from tests.support import COMPARE

FORMULAS = {
    "[a] - [c]": lambda row: row["a"] - row["c"],
    "[c] > -1": lambda row: row["c"] > -1,
    "[c] > 1.2": lambda row: row["c"] > 1.2,
    "[age] >= 30": lambda row: row["age"] >= 30,
}


def _rows(folder, table):
    with (folder / table.source.name).open() as file:
        rows = list(csv.DictReader(file))
    return [
        {key: text if key in ("ID", "site", "ward") else float(text or "nan") for key, text in row.items()}
        for row in rows
    ]


def validation_rows(folder, study):
    if study.dataset.set_aside:
        return prepared_rows(folder, study.dataset, set_aside=True)
    return prepared_rows(folder, study.datasets[-1])


def prepared_rows(folder, dataset, set_aside=False):
    rows = _rows(folder, dataset.first_table)
    for step in (step for step in dataset.steps if step.is_on):
        if isinstance(step, Append):
            rows += _rows(folder, step.table)
        elif isinstance(step, Join):
            ages = {row["ID"]: row["age"] for row in _rows(folder, step.table)}
            rows = [row | {"age": ages.get(row["ID"], math.nan)} for row in rows]
        elif isinstance(step, Correct):
            rows = [row | {step.column: float(step.value)} if row["ID"] == step.case.id else row for row in rows]
        elif isinstance(step, Compute):
            rows = [row | {step.name: FORMULAS[step.formula](row)} for row in rows]
        elif isinstance(step, Exclude):
            rows = [row for row in rows if row["ID"] != step.case.id]
        else:
            assert isinstance(step, Filter | SetAside)
            rows = [row for row in rows if FORMULAS[step.formula](row) == (set_aside or isinstance(step, Filter))]
    return rows


def _term(formula, row):
    name, _, shift = formula.removeprefix("ln(").removesuffix(")").partition(" + ")
    value = row[name.strip("[]")] + float(shift or 0)
    if not formula.startswith("ln("):
        return value
    return math.log(value) if value > 0 else math.nan


def _result(score, row):
    if not isinstance(score, Panel):
        return row[score.column]
    terms = [1, *(_term(term.formula, row) for term in score.terms)]
    odds = sum(weight * term for weight, term in zip(score.coefficients, terms, strict=True))
    return 0.5 + math.tanh(odds / 2) / 2


def _cutoff_for(rule, row):
    value = row[rule.column]
    if rule.edges:
        if math.isnan(value):
            return None
        passed = [edge for edge in rule.edges if value >= edge]
        if not passed:
            return next(cutoff for name, cutoff in rule.cutoffs if name.startswith("<"))
        starting = ((name.removeprefix("≥ ").split()[0], cutoff) for name, cutoff in rule.cutoffs if name[0] != "<")
        return next(cutoff for start, cutoff in starting if math.isclose(float(start), passed[-1]))
    if isinstance(value, str):
        return dict(rule.cutoffs).get(value)
    return next((cutoff for name, cutoff in rule.cutoffs if math.isclose(float(name), value)), None)


def _call(rule, row, slack):
    """Positive, equivocal, negative, or None for a case that enters no rate."""
    if isinstance(rule, ByGroup):
        cutoff = _cutoff_for(rule, row)
        return cutoff and _call(cutoff, row, slack)
    if isinstance(rule, Cutoff):
        result = _result(rule.score, row)
        if math.isnan(result):
            return None
        if isinstance(rule.score, Panel):
            result += slack if rule.cut.rule.startswith(">") else -slack
        if COMPARE[rule.cut.rule](result, rule.cut.value):
            return "positive"
        return "equivocal" if rule.zone and COMPARE[rule.zone.rule](result, rule.zone.value) else "negative"
    first = _call(rule.first, row, slack)
    second = _call(rule.second, row, slack)
    if isinstance(rule, Reflex):
        return second if first == "equivocal" or (rule.confirms and first == "positive") else first
    if None in (first, second):
        return None
    order = ["negative", "equivocal", "positive"]
    return (max if isinstance(rule, Either) else min)(first, second, key=order.index)


def matrix_of(calls, reading):
    """From pairs of whether a case is ill, and its call."""
    cells = {(True, "positive"): "tp", (False, "positive"): "fp", (False, "negative"): "tn", (True, "negative"): "fn"}
    matrix = dict.fromkeys(cells.values(), 0)
    for is_ill, call in calls:
        wrong = "negative" if is_ill else "positive"
        counted_as = call
        if call == "equivocal":
            counted_as = wrong if reading == "wrong" else reading
        if cell := cells.get((bool(is_ill), counted_as)):
            matrix[cell] += 1
    return matrix


def counts(rows, positive, rule, reading, slack):
    """A panel's last digits depend on the order of its sum, so `slack` leans its results towards a positive call."""
    return matrix_of(((row["truth"] == positive, _call(rule, row, slack)) for row in rows), reading)
