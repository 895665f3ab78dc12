"""A table and the user's choice of columns to a dataset."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.core.curve import MAX_CASES
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import MAX_TESTS, ColumnChoice, Treatment
from rocviewer.data.columns.dilutions import column_of_levels, named_blanks, one_result_error
from rocviewer.data.columns.grades import MAX_GRADES, comparator_grades, with_failed_runs, with_grades_of
from rocviewer.data.columns.identifiers import guessed_repeats, named_repeats
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.columns.panel_results import read_panel_results
from rocviewer.data.columns.pooling import pooled_tests
from rocviewer.data.columns.redcap import refuse_parted_records
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.columns.stacking import from_groups, left_out_as_no_case
from rocviewer.data.columns.truth import OneClassError, one_class_error, read_truth
from rocviewer.data.dataset import Dataset, LeftOut, Scores, Truth
from rocviewer.data.questions import asked_by
from rocviewer.data.subcolumns import columns_of_group
from rocviewer.data.table import Column, Table
from rocviewer.data.weighting.follow_up_cohort import by_horizon, with_everybody
from rocviewer.data.weighting.sources import weighed
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.support.remedies import Remedy


def build_dataset(
    table: Table, choice: ColumnChoice, progress: Progress = no_progress, needs_all: bool = True
) -> Dataset:
    """The cases of a table, with the truth and the scores that the choice names.

    Without `needs_all`, a test that lacks results for a class is dropped, as long as another test remains.
    """
    try:
        if choice.id is not None:
            choice = replace(choice, id=table.column(choice.id).name)
        if choice.is_graded:
            choice = with_failed_runs(table, choice)
        dataset = from_groups(table, choice) if choice.groups else _from_columns(table, choice, progress)
        dataset = _with_both_classes(weighed(dataset), needs_all)
    except OneClassError as error:
        is_panel = choice.is_dilution or column_of_levels(table, choice.count) in choice.scores
        refusal = one_result_error(error.lacking == "negative") if is_panel and error.lacking else error
        raise refusal.within(table.source.name) from None
    except InputError as error:
        raise error.within(table.source.name) from None
    return _with_doubts(dataset)


def at_horizon(dataset: Dataset, horizon: float) -> Dataset:
    """What `build_dataset` would give with this horizon, for the cases set aside too, without reading the table."""
    cohort = dataset.cohort
    assert cohort is not None
    moved = _with_both_classes(by_horizon(dataset, cohort, horizon), needs_all=True)
    if dataset.set_aside is None:
        return moved
    try:
        return replace(moved, set_aside=at_horizon(dataset.set_aside, horizon))
    except InputError as error:
        raise error.within("Among the cases that are set aside") from None


def _with_doubts(dataset: Dataset) -> Dataset:
    """The dataset with what the rest of the table says about its cases."""
    everybody = with_everybody(dataset)
    table = dataset.table
    choice = dataset.choice
    used = everybody.truth.known
    analysed = np.logical_or.reduce([everybody.usable(scores) for scores in dataset.scores.values()] or [used])
    if dataset.table_rows is not None:
        used = analysed = np.isin(np.arange(len(table)), dataset.table_rows[analysed])
    names = choice.groups or (choice.truth, choice.count, *choice.weight_roles, *choice.scores)
    taken = {column for name in names if name for column in columns_of_group(table, name)}
    others = [column for column in table.columns if column not in taken and not column.detail_of]
    repeats = [named_repeats(dataset.id_column, used)] if dataset.id_column and not choice.is_dilution else []
    if not (choice.groups or choice.count or choice.is_dilution):
        repeats.append(guessed_repeats((column for column in others if column is not dataset.id_column), used))
    repeated = max(filter(None, repeats), key=lambda repeated: repeated.share, default=None)
    pooled = pooled_tests(others, analysed, ids_repeat=repeated is not None)
    return replace(
        dataset, repeated_ids=repeated, questions=(pooled,) if pooled else (), unused_treats=_unused_treats(dataset)
    )


def _unused_treats(dataset: Dataset) -> tuple[str, ...]:
    """The treats that match nothing. One for a single column was picked from its cells, so it cannot be a typo."""
    met = set(dataset.truth.treated).union(*(scores.treated for scores in dataset.scores.values()))
    return tuple(
        treat.text
        for treat in dataset.choice.treats
        if treat.column is None
        and (key := label_key(treat.text)) not in met
        and not (treat.treatment == "missing" and key in words.MISSING)
    )


def _from_columns(table: Table, choice: ColumnChoice, progress: Progress) -> Dataset:
    if choice.truth is None:
        raise InputError(
            "It is not known which column holds the true condition.", "Choose that column.", Remedy.CHOOSE_TRUTH
        )
    refuse_parted_records(table, choice)
    truth_column = table.column(choice.truth)
    columns = list(dict.fromkeys(map(table.column, choice.scores)))
    count_column = None if choice.count is None else table.column(choice.count)
    if len(columns) > MAX_TESTS:
        raise InputError(f"{len(columns):,} tests are chosen, and the limit is {MAX_TESTS} at once.", "Choose fewer.")
    if count_column in (truth_column, *columns):
        raise InputError("The column of counts cannot also be a test or the true condition.", "Choose another.")
    read_classes = read_panel_results if choice.is_dilution else read_truth
    truth = read_classes(table, choice, table.case_rows())
    truth = replace(truth, left_out=left_out_as_no_case(table) + truth.left_out)
    if not columns and choice.needs_scores:
        raise InputError("No test is chosen.", "Tick at least one column of results.", Remedy.CHOOSE_TEST)
    scores = {}
    for done, column in enumerate(columns):
        progress(done / len(columns))
        treats = choice.treats_for(column.name)
        grades = choice.levels_for(column.name)
        try:
            read = _read_levels if choice.is_dilution else read_scores
            scores[column.name] = read(table, column, truth.known, treats, grades)
        except InputError as error:
            question = asked_by(error, "grades") if choice.is_graded and grades is None else None
            if question and (labels := read_labels(truth_column, table.case_rows(), MAX_GRADES)):
                raise with_grades_of(comparator_grades(labels.labels, choice), question) from None
            raise
    if count_column is not None:
        return _without_empty_groups(Dataset(table, choice, truth, scores, _counts(table, count_column, truth)))
    return Dataset(table, choice, truth, scores)


def _read_levels(
    table: Table, column: Column, wanted: Mask, treats: Mapping[str, Treatment], grades: tuple[str, ...] | None
) -> Scores:
    """The levels of a dilution panel as scores, where a word such as "NTC" is 0."""
    blanks = named_blanks(column, len(table))
    levels = read_scores(table, column, wanted & ~blanks, treats, grades)
    if levels.scale.kind != "number":
        return read_scores(table, column, wanted, treats, grades)
    return replace(levels, values=np.where(blanks, 0.0, levels.values))


def _counts(table: Table, column: Column, truth: Truth) -> Ints:
    cases = table.case_rows()
    scores = read_scores(table, column, cases, {}, None) if column.texts is not None else None
    values = column.numbers if scores is None else scores.values
    if values is None or (scores and (scores.scale.kind != "number" or scores.scale.limits)):
        raise InputError(f"{quoted(column.name)} does not hold counts.", "Choose a column of whole numbers.")
    whole = np.isfinite(values) & (values >= 0) & (values == np.floor(values))
    if (bad := np.flatnonzero(truth.known & ~whole)).size:
        cell = quoted(column.cell(bad[0])) if column.cell(bad[0]) else "empty"
        problem = f"The count in row {table.row_numbers[bad[0]]} of {quoted(column.name)} is {cell}."
        if 0 < values[bad[0]] < np.inf:
            advice = "Counts must be whole numbers. If these are sampling weights, say so under “Cases per row”."
            raise InputError(problem, advice, Remedy.TAKE_AS_WEIGHTS, column=column.name)
        raise InputError(problem, "Counts must be whole numbers, zero or more.")
    counts = np.where(whole & cases, values, 1)  # a "Total" row is one row left out, not that many cases
    if counts.sum() > MAX_CASES:
        raise InputError(f"The counts add up to more than {MAX_CASES:,} cases.", "Check the column of counts.")
    return counts.astype(np.int64)


def _without_empty_groups(dataset: Dataset) -> Dataset:
    # A row that stands for no cases leaves none out.

    def real(groups: tuple[LeftOut, ...]) -> tuple[LeftOut, ...]:
        return tuple(group for group in groups if dataset.size_of(group.cases))

    scores = {name: replace(results, left_out=real(results.left_out)) for name, results in dataset.scores.items()}
    return replace(dataset, truth=replace(dataset.truth, left_out=real(dataset.truth.left_out)), scores=scores)


def _with_both_classes(dataset: Dataset, needs_all: bool) -> Dataset:
    truth = dataset.truth
    sides = [("positive", truth.positive, truth.positive_name)]
    if not dataset.choice.is_dilution:  # A panel may have been detected throughout.
        sides.append(("negative", truth.negative, truth.negative_name))
    for side, cases, name in sides:
        if not dataset.size_of(cases):
            if side == "negative" and truth.lists_only_diagnoses:
                raise one_class_error(f"Every verified case has {quoted(truth.positive_name)}", side)
            raise one_class_error(f"No case has {quoted(name)}", side)
    lacks: dict[str, InputError] = {}
    for column in dataset.scores:
        usable = dataset.usable(dataset.scores[column])
        if not dataset.size_of(usable):
            lacks[column] = InputError(f"{quoted(column)} holds no results for these cases.", "Choose another column.")
        for side, cases, name in sides:
            if not dataset.size_of(usable & cases):
                problem = f"{quoted(column)} has no result for any case with {quoted(name)}"
                lacks.setdefault(column, one_class_error(problem, side))
    if lacks and (needs_all or len(lacks) == len(dataset.scores)):
        raise next(iter(lacks.values()))
    return replace(dataset, scores={column: scores for column, scores in dataset.scores.items() if column not in lacks})
