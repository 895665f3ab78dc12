"""Asks about new words in a column that an exclusion goes by: a specimen marked `Y` slips past one of `yes`."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rocviewer.core.arrays import Mask, Texts
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import table_key
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.met_words import unmet_rows, words_met
from rocviewer.data.formulas.values import column_words
from rocviewer.data.other_file.units import columns_behind
from rocviewer.data.questions import UNMATCHED_TEXT, Choice, Question
from rocviewer.data.steps.append import names_files
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.filter import Filter
from rocviewer.data.table import Table, folded
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted


def about_exclusions(study: Dataset, other: Dataset) -> Iterator[Question]:
    """Asks about new words that may slip past an exclusion, in a validation file or the next period, once prepared."""
    return _about_new_words(study.table, study.table.case_rows(), other)


def about_added_exclusions(dataset: Dataset) -> Iterator[Question]:
    """Asks about new words that may slip past an exclusion, in the cases that were added from other files."""
    table = dataset.table
    if table.row_files is not None:
        yield from _about_new_words(table, table.case_rows() & (table.row_files == 0), dataset)


def exclusion_remarks(study: Dataset, batch: Table) -> Texts:
    """A remark for each row of a batch: that the study leaves out such specimens, or may, and why."""
    remarks = np.full(len(batch), "", object)
    for met in words_met(_formulas_that_exclude(study), study.table, study.table.case_rows()):
        remarks[unmet_rows([met], batch)] = f"the study may leave out such specimens: it has {met.reason}"
    for step in reversed(_exclusions(study)):
        with suppress(InputError):  # A batch need not have the columns.
            formula = Evaluation(step.formula, batch, batch.case_rows(), study.choice.treats, history=study.history)
            remarks[formula.is_true()] = f"{step.reason}: the study leaves out such specimens"
    return remarks


def _about_new_words(known: Table, known_rows: Mask, dataset: Dataset) -> Iterator[Question]:
    formulas = _formulas_that_exclude(dataset)
    if not formulas:
        return
    table = dataset.table
    kept = dataset.rows_with_truth()
    if dataset.set_aside:
        kept |= dataset.set_aside.rows_with_truth()
    # The words may come from an added or joined file, so an answer holds for these files alone.
    other_files = "".join(f": {other.sha256}" for other in dataset.tables_read[1:])
    for met in words_met(formulas, known, known_rows):
        if names_files(table, met.column):
            continue
        is_unmet = unmet_rows([met], table) & kept
        if rows := int(np.count_nonzero(is_unmet)):
            words = column_words(table.column(met.column), len(table), ())
            reason = _reason_by(met.column, dataset)
            verb = "has" if rows == 1 else "have"
            yield Question(
                UNMATCHED_TEXT,
                table_key(table, met.column) + other_files,
                f"An exclusion goes by {quoted(met.column)}, and {counted(rows, 'row')} {verb} {met.reason}",
                (
                    Choice("exclude", f"Leave them out too, as {quoted(reason, 60)}", reason),
                    Choice("keep", "None of them is to be left out"),
                ),
                met.column,
                tuple(words.texts[code] for code in np.unique(words.codes[is_unmet]).tolist()),
                quotes_cells=True,
                has_likeliest=False,
                advice="If only some are to be left out, write the values as the first file does.",
            )


def _exclusions(dataset: Dataset) -> list[Filter]:
    return [step for step in dataset.steps if isinstance(step, Filter) and step.is_on and step.excludes]


def _reason_by(column: str, dataset: Dataset) -> str:
    """The reasons of the exclusions that go by this column."""
    steps = [step for step in dataset.steps if step.is_on]
    reasons = (
        step.reason or ""
        for step in _exclusions(dataset)
        if folded(column) in map(folded, columns_behind(step.operands, steps))
    )
    return " or ".join(dict.fromkeys(reasons))


def _formulas_that_exclude(dataset: Dataset) -> list[str]:
    """The formulas of the exclusions, and of the computed columns that they go by."""
    steps = [step for step in dataset.steps if step.is_on]
    exclusions = _exclusions(dataset)
    operands = [name for step in exclusions for name in step.operands]
    behind = set(map(folded, columns_behind(operands, steps)))
    computed = [step for step in steps if isinstance(step, Compute) and folded(step.name) in behind]
    return [step.formula for step in exclusions] + [step.formula for step in computed]
