"""Keeps a batch's rows for other tests from being called: a sodium must never meet CRP's threshold."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.columns.identifiers import patient_codes
from rocviewer.data.columns.pooling import names_tests, tests_listed
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import table_key
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import Node, columns_in, parse
from rocviewer.data.questions import Choice, Question
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import quoted

_OTHER_TEST = "a row for another test"


def picking_conditions(study: Dataset) -> list[str]:
    """What the study's filters say about the test. Of `Analyte = "CRP" and Age > 50`, that is the first half."""
    formulas = (step.formula for step in study.steps if isinstance(step, Filter) and step.is_on and not step.excludes)
    return [part for formula in formulas if (part := _picking_part(study, formula, parse(formula)))]


def _picking_part(study: Dataset, formula: str, node: Node) -> str | None:
    """The part of a filter that picks the test, or None where a row of any test could meet it."""
    if node.kind == "sign" and node.text == "(":
        return _picking_part(study, formula, node.parts[0])
    signs = set(node.signs)
    if node.kind == "chain" and signs in ({"and"}, {"or"}):
        parts = [_picking_part(study, formula, part) for part in node.parts]
        if signs == {"and"}:
            return " and ".join(filter(None, parts)) or None
        return f"({' or '.join(filter(None, parts))})" if all(parts) else None
    text = formula[node.span[0] : node.span[1]]
    table = study.table
    columns = (table.column(name) for name in columns_in(text) if table.has(name) and not _has_role(study, name))
    return text if any(tests_listed(column, table.case_rows()) for column in columns) else None


def _has_role(study: Dataset, name: str) -> bool:
    roles = (study.choice.truth, study.choice.id, *study.scores)
    return folded(name) in (folded(role) for role in roles if role)


def rows_of_other_tests(study: Dataset, table: Table, conditions: Collection[str]) -> Mask:
    """The cases' rows that fail any of these conditions."""
    cases = table.case_rows()
    others = np.zeros(len(table), np.bool_)
    for condition in conditions:
        others |= ~Evaluation(condition, table, cases, study.choice.treats, history=study.history).is_true()
    return others & cases


def without_results(study: Dataset, table: Table, others: Mask, id_name: str | None) -> Table:
    """The table with nothing to call in these rows. One stays, blank, for each case that has no other row."""
    if not others.any():
        return table
    spare_rows = np.flatnonzero(_are_spare(table, others, id_name)).tolist()
    keys = [step.id for step in study.steps if isinstance(step, Join | Replicates | Spread)]
    keys += [step.names for step in study.steps if isinstance(step, Spread)]
    kept_names = {folded(name) for name in (id_name, *keys) if name}
    rows = np.where(others, -1, np.arange(len(table)))
    return replace(
        table,
        columns=tuple(column if folded(column.name) in kept_names else column.picked(rows) for column in table.columns),
        non_case_rows={**table.non_case_rows, **dict.fromkeys(spare_rows, _OTHER_TEST)},
    )


def _are_spare(table: Table, others: Mask, id_name: str | None) -> Mask:
    """Those of the other tests' rows whose case is listed without them."""
    if id_name is None:
        return np.zeros(len(table), np.bool_)
    patients = patient_codes(table.column(id_name), len(table))
    rows = np.flatnonzero(others)
    is_first = np.zeros(len(table), np.bool_)
    is_first[rows[np.unique(patients[rows], return_index=True)[1]]] = True
    has_own_row = np.isin(patients, patients[table.case_rows() & ~others])
    spare: Mask = others & (patients >= 0) & (has_own_row | ~is_first)
    return spare


def about_tests(study: Dataset, table: Table, id_name: str | None) -> Iterator[Question]:
    """Asks about a batch that lists several tests, or another than the study's, where no filter picks the test."""
    for column in table.columns:
        if names_tests(column) and column.name != id_name and not _has_role(study, column.name):
            yield from _about_column(study, table, column)


def _about_column(study: Dataset, table: Table, column: Column) -> Iterator[Question]:
    listed = tests_listed(column, table.case_rows())
    analysed = study.rows_with_truth()
    is_named_alike = study.table.has(column.name)
    # The study may say Analyte where the batch says Test.
    sources = [study.table.column(column.name)] if is_named_alike else study.table.columns
    known = [
        label for source in sources if not _has_role(study, source.name) for label in tests_listed(source, analysed)
    ]
    name = quoted(column.name)
    if known:
        known_keys = {label.key for label in known}
        doubted = [label.text for label in listed if label.key not in known_keys]
        seen = f"The batch would be called for values of {name} that the study does not have"
    else:
        doubted = [label.text for label in listed] if len(listed) > 1 else []
        seen = f"One threshold would call the results for {len(listed):,} different values of {name}"
    if not doubted:
        return
    choices = [Choice("keep", "They are all the study's test")]
    # This answer becomes a filter of the study, so it must keep all of the study's cases.
    can_pick = is_named_alike and len(known) == 1 and known[0].rows == np.count_nonzero(analysed)
    advice = ""
    if can_pick:
        choices.insert(0, Choice("only", f"Call only {quoted(known[0].text, 30)}", known[0].text))
    else:
        advice = "If they are different tests, save the rows of the study's test as a file of their own."
    yield Question(
        "pooled-tests",
        table_key(table, column.name),
        seen,
        tuple(choices),
        column.name,
        tuple(doubted[:5]),
        quotes_cells=True,
        has_likeliest=can_pick,
        advice=advice,
    )
