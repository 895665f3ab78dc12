"""What a study's matrix and tables should hold, worked out row by row from the files on disk."""

import csv
import math
from collections import Counter
from functools import cache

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
from tests.gui.random_files import GRADES
from tests.support import COMPARE

FORMULAS = {
    "[a] - [c]": lambda row: row["a"] - row["c"],
    "[c] > -1": lambda row: row["c"] > -1,
    "[c] > 1.2": lambda row: row["c"] > 1.2,
    "[age] >= 30": lambda row: row["age"] >= 30,
}


def _cell(column, text):
    if column in ("truth", "ID", "site", "ward"):
        return text
    if column == "strip" and text:
        return GRADES.index(text)
    return float(text or "nan")


@cache
def _read(path):
    with path.open() as file:
        return tuple({column: _cell(column, text) for column, text in row.items()} for row in csv.DictReader(file))


def _rows(folder, table):
    return list(_read(folder / table.source.name))


def validation_rows(folder, study):
    """The rows that were set aside, or else those of the second file."""
    if study.dataset.set_aside:
        return prepared_rows(folder, study.dataset, set_aside=True)
    return prepared_rows(folder, study.datasets[-1])


def prepared_rows(folder, dataset, set_aside=False):
    """The rows that a dataset's steps leave, or those that they set aside."""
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
            wanted = set_aside or isinstance(step, Filter)
            rows = [row for row in rows if FORMULAS[step.formula](row) == wanted]
    return rows


def _term(formula, row):
    name, _, shift = formula.removeprefix("ln(").removesuffix(")").partition(" + ")
    value = row[name.strip("[]")] + float(shift or 0)
    if not formula.startswith("ln("):
        return value
    return math.log(value) if value > 0 else math.nan


def _parts(term, row):
    """A number for each of the term's coefficients. Words have one for each level but the first."""
    if not term.levels:
        return [_term(term.formula, row)]
    name = term.formula.strip("[]")
    levels = [_cell(name, level) for level in term.levels]
    return [row[name] == level if row[name] in levels else math.nan for level in levels[1:]]


def _result(score, row):
    if not isinstance(score, Panel):
        return row[score.column]
    terms = [1, *(part for term in score.terms for part in _parts(term, row))]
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


def matrix_of(calls, reading, weights=None):
    """From pairs of whether a case is ill, and its call. Without weights, each counts once."""
    cells = {(True, "positive"): "tp", (False, "positive"): "fp", (False, "negative"): "tn", (True, "negative"): "fn"}
    matrix = dict.fromkeys(cells.values(), 0)
    for place, (is_ill, call) in enumerate(calls):
        counted_as = call
        if call == "equivocal" and reading == "wrong":
            counted_as = "negative" if is_ill else "positive"
        elif call == "equivocal":
            counted_as = reading
        if cell := cells.get((bool(is_ill), counted_as)):
            matrix[cell] += weights[place] if weights else 1
    return matrix


def calls_of(cases, rule, slack=0):
    """Pairs of whether a case is ill, and its call.

    A panel's last digits depend on the order of its sum, so `slack` leans its results towards a positive call.
    """
    return [(case.is_ill, _call(rule, case.row, slack)) for case in cases]


def with_result(cases, column):
    """The cases that have a result in this column."""
    return [case for case in cases if not math.isnan(case.row[column])]


def changed_calls(cases, rule):
    """The IDs of the cases that this rule calls otherwise than the old method did."""
    calls = zip(cases, calls_of(cases, rule), strict=True)
    return [case.row["ID"] for case, (is_ill, call) in calls if call != ("positive" if is_ill else "negative")]


def hits_by_level(cases, column):
    """Each level's hits and replicates."""
    replicates = Counter(case.row[column] for case in with_result(cases, column))
    hits = Counter(case.row[column] for case in cases if case.is_ill)
    return {level: (hits[level], count) for level, count in replicates.items()}


def pairs_of_grades(rows):
    """How many specimens have each pair of the test's grade and the comparator's."""
    return Counter((GRADES[row["strip"]], row["truth"]) for row in rows if not math.isnan(row["strip"]))
