"""Fits a panel to a study's cases."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.cases import Cases
from rocviewer.core.logistic import Fit, first_dependent, fit_logistic
from rocviewer.core.refitting import Terms, cross_validated_auc
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import FormulaError, columns_in, parse
from rocviewer.data.formulas.unmatched import with_unmatched
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.table import Table, folded
from rocviewer.data.terms import Term, read_term, term_formula
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.repicking import Repicker
from rocviewer.model.results.curves import cases_in, cases_of
from rocviewer.model.scores import Panel
from rocviewer.model.screened import columns_with_roles, is_open_to_screening, read_markers, screened_columns
from rocviewer.model.study import Study, Test
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.support.remedies import Remedy

MOST_COEFFICIENTS = 100
_MOST_COUNTED = 5_000_000
_LARGEST_VALUE = 1e150  # so that its square does not overflow


@dataclass(frozen=True, eq=False)
class Design:
    """A panel's terms as numbers, in the cases that it can be fitted to."""

    terms: tuple[Term, ...]
    values: Floats  # a row for each coefficient, over the cases that have every term
    entries: Ints  # those cases in the dataset; a row that stands for several is repeated
    cases: Cases  # one for each of those
    cautions: tuple[Notice, ...]
    unmatched: tuple[Question, ...]


@dataclass(frozen=True, eq=False)
class Refittable:
    """What it takes to make a panel again in a fold or a resample."""

    terms: Terms
    entries: Ints  # in the dataset; a row that stands for several is repeated
    cases: Cases  # one for each of those


@dataclass(frozen=True, eq=False)
class Fitted:
    """A panel's logistic fit, with how many cases it rests on and what reading its terms turned up."""

    terms: tuple[Term, ...]
    fit: Fit
    cases: int
    rarer: int  # the cases of the smaller class
    cautions: tuple[Notice, ...]
    unmatched: tuple[Question, ...]


def design_of(dataset: Dataset, formulas: Sequence[str], cluster: str | None = None) -> Design:
    """Read these terms in the cases that have them all. A row that stands for several cases is repeated."""
    rows = dataset.rows_with_truth()
    history = dataset.history
    read = [read_term(Term(formula), dataset.table, rows, dataset.choice.treats, history) for formula in formulas]
    complete = np.logical_and.reduce([rows, *(cells.is_known for cells in read)])
    read = [cells.with_levels(complete) for cells in read]
    row_of_entry = dataset.rows_in_table(np.arange(len(dataset)))
    entries = _repeated(dataset, np.flatnonzero(complete[row_of_entry]))
    values = np.array([part[dataset.rows_in_table(entries)] for cells in read for part in cells.numbers()])
    cautions = tuple(dict.fromkeys(caution for cells in read for caution in cells.cautions))
    terms = tuple(cells.term for cells in read)
    unmatched = tuple(question for cells in read for question in cells.unmatched)
    return Design(terms, values, entries, cases_in(dataset, cluster).taken(entries), cautions, unmatched)


def _repeated(dataset: Dataset, cases: Ints) -> Ints:
    if dataset.counts is None:
        return cases
    if dataset.size_of(cases) > _MOST_COUNTED:
        raise InputError(f"A panel can be fitted to at most {_MOST_COUNTED:,} cases from a table of counts.")
    return np.repeat(cases, dataset.counts[cases])


def fitted(dataset: Dataset, formulas: tuple[str, ...], cluster: str | None = None) -> Job[Fitted]:
    """The logistic fit of these terms to the dataset. It raises InputError for terms that cannot be fitted."""

    def compute(progress: Progress) -> Fitted:
        design = design_of(dataset, formulas, cluster)
        _check(design)
        fit = fit_logistic(design.values, design.cases, lambda: progress(None))
        return Fitted(design.terms, fit, len(design.cases), min(design.cases.sizes), design.cautions, design.unmatched)

    return Job(CACHE.of(dataset), "fit", (formulas, cluster), compute)


def _check(design: Design) -> None:
    parts = [part for term in design.terms for part in term.parts]
    positives, negatives = design.cases.sizes
    if min(positives, negatives) < 2:
        have = f"{positives:,} positive and {negatives:,} negative cases have every term"
        raise InputError(f"Only {have}, and each class needs two.", "Leave out the term with the most gaps.")
    most = min(MOST_COEFFICIENTS, len(design.cases) - 1)
    if len(parts) > most:
        problem = f"With {len(design.cases):,} cases it can have at most {most} coefficients besides the intercept"
        raise InputError(f"{problem}, and {quoted(parts[most])} is one too many.", "Use fewer terms.")
    if np.abs(design.values).max() > _LARGEST_VALUE:
        largest = int(np.abs(design.values).max(axis=1).argmax())
        raise InputError(f"{quoted(parts[largest])} is too large.", "Take its logarithm.")
    if (place := first_dependent(design.values)) is not None:
        why = "is the same in every case" if np.ptp(design.values[place]) == 0 else "follows from the terms before it"
        problem = with_unmatched(f"The term {quoted(parts[place])} {why}.", design.unmatched)
        raise InputError(problem, "Check its spelling, or leave it out." if design.unmatched else "Leave it out.")


@dataclass(frozen=True)
class OperandsRead:
    """What reading the columns of a panel turned up."""

    questions: tuple[Question, ...]
    treated: frozenset[str]  # the keys of the treated words, codes and marks that occur


def operands_read(dataset: Dataset, panel: Panel, batch: Table | None = None) -> OperandsRead:
    """What a panel's columns turn up in the dataset's cases, or in a batch that is read as they were."""

    def read() -> OperandsRead:
        table = batch or dataset.table
        rows = batch.case_rows() if batch else dataset.rows_with_truth()
        questions = list[Question]()
        treated = set[str]()
        for name in panel.columns:
            with suppress(InputError):  # A column that cannot be read gives no score, which is reported there.
                if numbers := column_numbers(table, table.column(name), rows, dataset.choice.treats):
                    questions += numbers.questions
                    treated.update(numbers.treated)
        for formula in formulas_of(panel):
            with suppress(InputError):
                if parse(formula).kind != "column":
                    evaluation = Evaluation(formula, table, rows, dataset.choice.treats, history=dataset.history)
                    questions += evaluation.date_questions
        return OperandsRead(tuple(questions), frozenset(treated))

    return CACHE.of(dataset).get("operands", (formulas_of(panel), batch), read, keep=20)


def formulas_of(panel: Panel) -> tuple[str, ...]:
    """The panel's terms as formulas, from which it can be fitted again."""
    return tuple(term.formula for term in panel.terms)


def fit_panel(dataset: Dataset, name: str, terms: Sequence[str], progress: Progress = no_progress) -> Panel:
    """Fit a new panel to the dataset's cases. Each term is a column's name or a formula."""
    try:
        if dataset.choice.groups:
            raise InputError(
                "With one column for each group, there is nothing to combine.", "Use one row for each case."
            )
        if dataset.weighting and dataset.weighting.unverified is not None:
            problem = "It cannot be fitted, since some kinds of result were never verified."
            raise InputError(problem, "Verify a sample of those, or combine the tests with a strategy.")
        if not terms:
            raise InputError("It has no term.", "Tick at least one column.", Remedy.CHOOSE_TERMS)
        formulas = tuple(term_formula(text, dataset.table) for text in terms)
        for formula in formulas:
            _check_columns(dataset, name, formula)
        model = fitted(dataset, formulas).get(progress)
    except InputError as error:
        raise error.within(f"Panel {quoted(name)}") from None
    panel = Panel(name, model.terms, tuple(model.fit.coefficients.tolist()), unmatched=model.unmatched)
    return panel.having_met(dataset)


def refitted(test: Test, dataset: Dataset, progress: Progress = no_progress) -> Panel:
    """This test's panel for other cases. One that is frozen stays as it is, as long as it scores both classes."""
    panel = test.score
    assert isinstance(panel, Panel)
    if panel.is_fitted:
        fresh = fit_panel(dataset, panel.name, formulas_of(panel), progress)
        asked = {question.about for question in panel.unmatched}
        return replace(fresh, unmatched=tuple(question for question in fresh.unmatched if question.about in asked))
    if not (panel.fits(dataset) and dataset.has_both_classes(panel.of(dataset))):
        raise InputError(f"The panel {quoted(test.name)} cannot be worked out for both classes of these data.")
    return panel


def _check_columns(dataset: Dataset, name: str, formula: str) -> None:
    try:
        used = set(map(folded, columns_in(formula)))
    except FormulaError as error:
        raise error.within(f"The term {quoted(formula)}") from None
    barred = [(dataset.truth.column or "", "the truth that it is to predict"), (name, "the panel itself")]
    if follow_up := dataset.choice.follow_up:
        barred.append((follow_up.time, "the follow-up time, which is only known afterwards"))
    if dataset.choice.weight is not None:
        barred.append((dataset.choice.weight, "the sampling weights, which a new patient does not have"))
    for column, role in barred:
        if folded(column) in used:
            raise InputError(f"The term {quoted(formula)} holds {role}.", "Leave it out.")


def refittable(study: Study, panel: Panel, progress: Progress) -> Refittable:
    """What it takes to fit this panel again in folds or resamples.

    A panel of screened markers is made again from the screening on, which had every case with a truth.
    """
    dataset = study.dataset
    picked = screened_columns(study, panel)
    if not picked:
        design = design_of(dataset, formulas_of(panel), study.settings.cluster)
        return Refittable(design.values, design.entries, design.cases)
    entries = _repeated(dataset, np.flatnonzero(dataset.truth.known))
    cases = cases_of(study).taken(entries)
    markers, _ = read_markers(dataset, columns_with_roles(study), progress)
    markers = {name: results for name, results in markers.items() if is_open_to_screening(study, name)}
    repicker = Repicker(dataset, entries, cases, markers, formulas_of(panel), picked)
    return Refittable(repicker, entries, cases)


def refitting_inputs(study: Study, panel: Panel) -> Hashable:
    """All that `refittable` depends on besides the dataset, for the key of a job."""
    picked = screened_columns(study, panel)
    screening = tuple(options for options in study.options if any(map(options.screens, picked)))
    return formulas_of(panel), study.settings.cluster, screening, columns_with_roles(study) if picked else None


def cross_validated(study: Study, panel: Panel) -> Job[float]:
    """A panel's cross-validated AUC, or NaN where there are too few clusters."""
    seed = study.settings.seed

    def compute(progress: Progress) -> float:
        source = refittable(study, panel, progress)
        return cross_validated_auc(source.terms, source.cases, seed, progress)

    return Job(CACHE.of(study.dataset), "cross-validated", (refitting_inputs(study, panel), seed), compute)
