"""The cases of a copy to share: the results as they stand, on a new table that holds nothing else."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from rocviewer.analyses.graded.compute import Graded, graded
from rocviewer.core.arrays import Ints, Mask
from rocviewer.core.ranges import picked
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.numbers import readings
from rocviewer.data.cells.quoting import RANKED_TEXT, may_quote_treated
from rocviewer.data.choice import GROUP_SCORE, NEITHER, Answer, ColumnChoice, Treat, Treatment
from rocviewer.data.columns.distinct import NO_RESULT
from rocviewer.data.columns.identifiers import patient_codes
from rocviewer.data.columns.identifying import could_identify, is_vocabulary
from rocviewer.data.columns.labels import distinct_cells
from rocviewer.data.columns.truth import NO_TRUTH
from rocviewer.data.dataset import Dataset, LeftOut, Scores, Truth
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.groups import with_groups_as_answered
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.questions import COUNTS_OR_WEIGHTS, UNVERIFIED, VERIFIED_BY
from rocviewer.data.subcolumns import columns_of_group, has_group
from rocviewer.data.table import Column, Reading, Source, Table, folded
from rocviewer.data.weighting.follow_up_cohort import with_everybody
from rocviewer.data.weighting.sources import weighed
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.scores import ColumnScore
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.privacy.stand_ins import for_each_id


@dataclass(frozen=True)
class Needs:
    """What one study needs of its tables. The names are folded."""

    columns: set[str]  # with their cells as they are
    markers: set[str]  # only to be ranked
    labels: set[str]  # the keys of texts that its choices name, such as groups
    cluster: str | None
    progress: Progress
    numbers: dict[str, int] = field(default_factory=dict)  # for IDs, so that a patient has one number in every file


def _blank_truths(dataset: Dataset) -> Mask:
    """The entries that the file gives no truth, where the figures or the warning about their bias rest on them."""
    verification = dataset.verification
    if verification is None:
        return np.zeros(len(dataset), np.bool_)
    if verification.handling == "negative":  # Some may have been left out since, for want of a weight or a time.
        return verification.blank & with_everybody(dataset).truth.known
    return verification.blank


def _graded_only(dataset: Dataset) -> Mask:
    """The cases in a table of grades whose comparator's grade is in neither class."""
    in_table = np.zeros(len(dataset), np.bool_)
    if not dataset.choice.is_graded:
        return in_table
    for name in dataset.scores:
        grades = graded(dataset, ColumnScore(name))
        if isinstance(grades, Graded):
            in_table[grades.cases] = True
            for group in grades.ungraded:
                if not group.is_comparator:
                    in_table[group.cases] = True
    return in_table & ~dataset.truth.known


def cases_in_order(dataset: Dataset, cluster: str | None) -> Ints:
    """The cases that a copy holds: those with a truth, and the unverified and the lost whom they stand for.

    Clusters go on first appearing in the same order, so that a bootstrap draws the same.
    """
    cases = np.flatnonzero(with_everybody(dataset).truth.known | _blank_truths(dataset) | _graded_only(dataset))
    with suppress(InputError):  # A second file need not have the clusters.
        if (clusters := clusters_of(dataset, cluster)) is not None:
            first_places = np.unique(clusters[cases], return_index=True)[1]
            if (np.diff(first_places) < 0).any():
                return cases[np.argsort(clusters[cases], kind="stable")]
    return cases


def shared_dataset(dataset: Dataset, needs: Needs, source: Source) -> Dataset:
    """The dataset of a copy to share.

    Each part is made anew from named fields, so that nothing comes along unseen. So are any weights.
    """
    choice = dataset.choice
    everybody = with_everybody(dataset)
    truth = everybody.truth
    cases = cases_in_order(dataset, needs.cluster)
    rows = dataset.rows_in_table(cases)
    table_rows = None
    blank = _blank_truths(dataset)[cases]
    unscored = {folded(name): np.isnan(scores.values[cases]) for name, scores in everybody.scores.items()}
    graded_only = _graded_only(dataset)[cases]
    if graded_only.any():
        for name in dataset.scores:
            grades = graded(dataset, ColumnScore(name))
            if isinstance(grades, Graded):
                unscored[folded(name)] &= ~np.isin(cases, grades.cases)
    if choice.groups:  # A row then holds a case of each class.
        rows, table_rows = np.unique(rows, return_inverse=True)
        unscored = {}
    table = _shared_table(with_groups_as_answered(dataset), rows, unscored, choice, needs, source)
    treats = _shared_treats(choice.treats, table)
    shared_choice = ColumnChoice(
        choice.truth,
        choice.positive,
        choice.negative,
        choice.scores,
        choice.count,
        choice.groups,
        treats,
        tuple(levels for levels in choice.levels if choice.groups or table.has(levels.column)),
        choice.id,
        choice.needs_scores,
        tuple(answer for answer in choice.answers if _is_about_cells(answer, dataset)),
        choice.weight,
        choice.verified_by,
        choice.follow_up,
        is_dilution=choice.is_dilution,
        is_graded=choice.is_graded,
    )
    classless = np.flatnonzero(blank | graded_only)
    shared_truth = Truth(
        truth.column,
        truth.positive_labels,
        truth.negative_labels,
        truth.positive_name,
        truth.negative_name,
        truth.positive[cases],
        truth.negative[cases] & ~blank,
        (LeftOut(NO_TRUTH, classless),) if len(classless) else (),
        marks=truth.marks,
        implied_misses=None if truth.implied_misses is None else truth.implied_misses[cases],
    )
    scores = {name: _shared_scores(scores, cases) for name, scores in everybody.scores.items()}
    counts = None if dataset.counts is None else dataset.counts[cases]
    repeats = dataset.repeated_ids if dataset.repeated_ids and table.has(dataset.repeated_ids.column) else None
    shared = Dataset(table, shared_choice, shared_truth, scores, counts, table_rows, repeats)
    return weighed(shared) if dataset.weighting or blank.any() else shared


def _is_about_cells(answer: Answer, dataset: Dataset) -> bool:
    """Whether a copy needs this answer. The others are about the files, or about rows that stay behind."""
    if answer.code == UNVERIFIED:
        return bool(_blank_truths(dataset).any())
    return answer.code in ("codes", COUNTS_OR_WEIGHTS, VERIFIED_BY)


def shared_batch(batch: Unlabelled, choice: ColumnChoice, needs: Needs, source: Source) -> Unlabelled:
    """The batch of a copy to share: every row, with its scores and only the columns that are needed."""
    rows = np.arange(len(batch.table))
    unscored = {folded(name): np.isnan(scores.values) for name, scores in batch.scores.items()}
    table = _shared_table(batch.table, rows, unscored, replace(choice, id=batch.id), needs, source)
    scores = {name: _shared_scores(old, rows) for name, old in batch.scores.items()}
    other_tests = batch.other_tests and LeftOut(NO_RESULT, batch.other_tests.cases)
    return Unlabelled(table, table, scores, batch.id, other_tests=other_tests)


def _shared_scores(scores: Scores, cases: Ints) -> Scores:
    """These cases' scores. The reasons for having none quote cells, so only their kinds are kept."""
    left_out = []
    for kind in dict.fromkeys(group.kind for group in scores.left_out):
        among = np.concatenate([group.cases for group in scores.left_out if group.kind == kind])
        left_out.append(LeftOut(f"{kind} result" if kind else NO_RESULT, np.flatnonzero(np.isin(cases, among)), kind))
    kept = tuple(group for group in left_out if len(group.cases))
    # Every range is stored, since the only negative result may be among the cases that stay behind.
    return Scores(scores.values[cases], scores.scale, kept, marks=scores.marks, ranges=picked(scores.all_ranges, cases))


def _shared_table(
    table: Table, rows: Ints, unscored: Mapping[str, Mask], choice: ColumnChoice, needs: Needs, source: Source
) -> Table:
    """These rows of the columns that are needed. `unscored` has, for each test, which of these rows have no score."""
    numbered = {folded(name) for name in (choice.id, needs.cluster) if name}
    titles = [title for title in choice.groups or () if has_group(table, title)]
    in_groups = [column for title in titles for column in columns_of_group(table, title)]
    columns = []
    for whole in table.columns:
        needs.progress(None)
        name = folded(whole.name)
        if name in needs.columns or whole in in_groups:
            treats = choice.treats_for(GROUP_SCORE if whole in in_groups else whole.name)
            columns.append(_without_free_text(table, whole.picked(rows), len(rows), unscored.get(name), treats, needs))
        elif name in numbered:
            columns.append(_numbered(whole, len(table), rows, needs))
        elif name in needs.markers:
            columns.append(_marker(table, whole, rows, choice, needs))
    reading = Reading(header_row=1, decimal=table.found.decimal)
    asked = Reading(decimal=table.asked.decimal)
    row_numbers = np.arange(len(rows)) + 2  # as under a header in row 1
    return Table(
        source,
        _digest(columns),
        tuple(columns),
        row_numbers,
        {},
        asked,
        reading,
        shows_both_marks=table.shows_both_marks,
    )


def _digest(columns: list[Column]) -> str:
    """A digest of the copy's own cells. The file's would tell the holder of a file that the copy came from it."""
    digest = hashlib.sha256()
    for column in columns:
        digest.update(b"" if column.numbers is None else column.numbers.tobytes())
        digest.update(b"" if column.texts is None else "\n".join(column.texts).encode(errors="replace"))
    return digest.hexdigest()


def _numbered(column: Column, length: int, rows: Ints, needs: Needs) -> Column:
    """These rows of a column of IDs, with a number for each ID. A placeholder for an ID becomes a blank."""

    def number(key: str) -> int:
        return needs.numbers.setdefault(f"{folded(column.name)}\n{key}", len(needs.numbers) + 1)

    numbers = for_each_id(column.picked(rows), len(rows), number, needs.progress).astype(np.float64)
    return Column(column.name, np.where(patient_codes(column, length)[rows] < 0, np.nan, numbers), None)


def _marker(table: Table, whole: Column, rows: Ints, choice: ColumnChoice, needs: Needs) -> Column:
    """These rows of a screened marker.

    A record number that was screened as a marker gives the same figures by its ranks.
    """
    column = whole.picked(rows)
    numbers = None
    if could_identify(whole):
        numbers = column_numbers(table, column, np.ones(len(rows), np.bool_), choice.treats)
    if numbers:
        ranks = np.unique(numbers.ranks, return_inverse=True)[1] + 0.5  # Codes such as 999 are whole numbers.
        return Column(column.name, np.where(np.isnan(numbers.ranks), np.nan, ranks), None)
    return _without_free_text(table, column, len(rows), None, choice.treats_for(column.name), needs)


def _without_free_text(
    table: Table, column: Column, length: int, unscored: Mask | None, treats: Mapping[str, Treatment], needs: Needs
) -> Column:
    """A text that gives no result becomes a blank, or the plain word for an equivocal result or a failed run."""
    if column.texts is None and not column.labels:
        return column
    if unscored is None:
        unscored = np.zeros(length, np.bool_)
        with suppress(InputError):
            numbers = column_numbers(table, column, ~unscored, tuple(Treat(*pair) for pair in treats.items()))
            if numbers and numbers.is_measured:
                unscored = np.isnan(numbers.ranks)
    treatments = {label_key(text): treatment for text, treatment in treats.items()}
    codes, cells = distinct_cells(column, length)
    has_result = np.bincount(codes[~unscored], minlength=len(cells)) > 0
    exchanged = np.full(len(cells), None, object)
    uses = np.bincount(codes, minlength=len(cells))
    for code, (shown, _) in enumerate(cells):
        if has_result[code] and not treatments:
            continue
        key = label_key(shown)
        if key in needs.labels or is_vocabulary(key) or (readings(key) and key in treatments):
            continue  # It is no free text.
        treatment = treatments.get(key)
        if treatment in NEITHER:
            exchanged[code] = treatment
        elif treatment == "missing" or not has_result[code]:
            exchanged[code] = ""
        elif treatment in RANKED_TEXT and not may_quote_treated(shown, uses.item(code)):
            exchanged[code] = RANKED_TEXT[treatments[key]]
    is_exchanged = np.array([text is not None for text in exchanged])[codes]
    texts = np.where(is_exchanged, exchanged[codes], "" if column.texts is None else column.texts)
    values = None if column.numbers is None else np.where(is_exchanged, np.nan, column.numbers)
    occurring = set(texts)
    if values is not None and column.labels:
        occurring.update(values.tolist())
    return replace(
        column,
        numbers=values,
        texts=texts if values is None or texts.astype(np.bool_).any() else None,
        labels={code: label for code, label in column.labels.items() if code in occurring},
        text_labels={code: label for code, label in column.text_labels.items() if code in occurring},
    )


def _shared_treats(treats: tuple[Treat, ...], table: Table) -> tuple[Treat, ...]:
    """The treatments of texts that a copy keeps. One that quotes a cell which is gone goes with it."""
    worded = [column for column in table.columns if column.texts is not None or column.labels]
    texts = {shown for column in worded for shown, _ in distinct_cells(column, len(table))[1]} if treats else set()
    keys = set(map(label_key, texts))

    def is_kept(treat: Treat) -> bool:
        key = label_key(treat.text)
        is_mark = treat.treatment in ("low", "high") and any(key in cell for cell in keys)
        return key in keys or is_mark or is_vocabulary(key) or bool(readings(key))

    plain = (
        Treat(treat.treatment, treat.treatment, treat.column)
        for treat in treats
        if treat.treatment in NEITHER and not is_kept(treat)
    )
    ranked = (
        replace(treat, text=RANKED_TEXT[treat.treatment])
        for treat in treats
        if RANKED_TEXT.get(treat.treatment) in keys
    )
    return tuple(dict.fromkeys((*filter(is_kept, treats), *plain, *ranked)))
