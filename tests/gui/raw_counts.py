"""What a study's matrix should hold, worked out row by row from the files on disk."""

import csv
import math

from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.join import Join
from rocviewer.model.scores import Panel
from rocviewer.model.strategy import Strategy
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
    return [{key: text if key == "ID" else float(text or "nan") for key, text in row.items()} for row in rows]


def prepared_rows(folder, dataset):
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
            rows = [row for row in rows if FORMULAS[step.formula](row) == isinstance(step, Filter)]
    return rows


def _term(formula, row):
    name, _, shift = formula.removeprefix("ln(").removesuffix(")").partition(" + ")
    value = row[name.strip("[]")] + float(shift or 0)
    return (math.log(value) if value > 0 else math.nan) if formula.startswith("ln(") else value


def _calls(score, rule, value, row, slack):
    """None for a case without a result."""
    if isinstance(score, Strategy):
        first, second = (
            [_calls(part.score, cut.rule, cut.value, row, slack) for cut in part.cuts] for part in score.parts
        )
        if score.rule == "reflex":
            return second[0] if first[0] and not any(first[1:]) else first[0]
        return None if None in (*first, *second) else (any if score.rule == "either" else all)((*first, *second))
    if isinstance(score, Panel):
        terms = [1, *(_term(term.formula, row) for term in score.terms)]
        odds = sum(weight * term for weight, term in zip(score.coefficients, terms, strict=True))
        result = 0.5 + math.tanh(odds / 2) / 2 + (slack if rule.startswith(">") else -slack)
    else:
        result = row[score.column]
    return None if math.isnan(result) else COMPARE[rule](result, value)


def counts(rows, positive, score, rule, value, slack):
    """A panel's last digits depend on the order of its sum, so `slack` leans its results towards a positive call."""
    calls = [(row["truth"] == positive, _calls(score, rule, value, row, slack)) for row in rows]
    kinds = {"tp": (True, True), "fp": (False, True), "tn": (False, False), "fn": (True, False)}
    return {key: calls.count(kind) for key, kind in kinds.items()}
