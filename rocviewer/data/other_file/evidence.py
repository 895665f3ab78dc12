"""Judges another file's results by the study's: a batch is too small to show by itself that −99 is a code."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset, LeftOut, Scores
from rocviewer.data.formulas.met_words import MetWords, unmet_rows, words_met
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.other_file.units import columns_behind
from rocviewer.data.questions import Question
from rocviewer.data.steps.compute import Compute
from rocviewer.data.table import Table, folded
from rocviewer.support import formatting
from rocviewer.support.errors import InputError


def about_codes(
    study: Dataset, names: Iterable[str], table: Table, rows: Mask, treats: tuple[Treat, ...]
) -> Iterator[Question]:
    """Asks about codes for no result in another file, in the columns that the named ones rest on."""
    return _about_codes(study, study.rows_with_truth(), names, table, rows, treats)


def about_added_codes(dataset: Dataset, names: Iterable[str]) -> list[Question]:
    """Asks about codes for no result in the cases added from other files, which may well outnumber the first file's."""
    table = dataset.table
    if table.row_files is None:
        return []
    rows = dataset.rows_with_truth()
    is_first = table.row_files == 0
    return list(_about_codes(dataset, rows & is_first, names, table, rows & ~is_first, dataset.choice.treats))


def _about_codes(
    study: Dataset, study_rows: Mask, names: Iterable[str], table: Table, rows: Mask, treats: tuple[Treat, ...]
) -> Iterator[Question]:
    from rocviewer.data.columns.doubts import about_codes_beside

    computed = {folded(step.name) for step in study.steps if isinstance(step, Compute)}
    for name in columns_behind(names, study.steps):
        if folded(name) not in computed and study.table.has(name) and table.has(name):
            known = _numbers(study.table, name, study_rows, study.choice.treats)
            yield from about_codes_beside(table.column(name).name, _numbers(table, name, rows, treats), known)


def _numbers(table: Table, name: str, rows: Mask, treats: tuple[Treat, ...]) -> Floats:
    with suppress(InputError):  # A column that cannot be read as numbers is no evidence.
        numbers = column_numbers(table, table.column(name), rows, treats)
        if numbers and numbers.is_measured:
            return numbers.values[rows & np.isfinite(numbers.values)]
    return np.empty(0)


def without_usual_values(known: Scores, scores: Scores) -> Scores:
    """The scores without needless questions about codes.

    99 beside 3 and 20 is no code where the study's results lie on both sides of it.
    """

    def is_usual(question: Question) -> bool:
        code = formatting.typed_number(question.cells[0]) if question.code == "codes" else None
        if code is None:
            return False
        finite = known.values[np.isfinite(known.values)]
        return len(finite) > 0 and bool(np.quantile(finite, 0.05) < code < np.quantile(finite, 0.95))

    return replace(scores, questions=tuple(question for question in scores.questions if not is_usual(question)))


def words_behind(study: Dataset, names: Iterable[str]) -> list[MetWords]:
    """What the study met in the columns that the formulas behind these compare with text."""
    behind = set(map(folded, columns_behind(names, study.steps)))
    steps = (step for step in study.steps if isinstance(step, Compute) and step.is_on and folded(step.name) in behind)
    table = study.table
    met: list[MetWords] = []
    for step in steps:
        met += step.words or words_met([step.formula], table, table.case_rows())
    return met


def with_unmet_words(
    scores: Scores, words: Iterable[MetWords], table: Table, cases: Mask, table_rows: Ints | None = None
) -> Scores:
    """The scores with a reason for each of these cases that has no result because of a word the study never met."""
    for met in words:
        is_unmet = unmet_rows([met], table)
        is_unmet = (is_unmet if table_rows is None else is_unmet[table_rows]) & cases & scores.missing
        if is_unmet.any():
            others = (replace(group, cases=group.cases[~is_unmet[group.cases]]) for group in scores.left_out)
            unmet = LeftOut(met.reason, np.flatnonzero(is_unmet))
            scores = replace(scores, left_out=(unmet, *(group for group in others if len(group.cases))))
    return scores
