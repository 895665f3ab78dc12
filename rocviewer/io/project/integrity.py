"""Whether a project from a file holds together, so that a damaged one is refused rather than misread."""

from collections.abc import Iterable, Iterator

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.core.criteria import CRITERIA, Criterion
from rocviewer.core.curve import MAX_CASES
from rocviewer.core.ranges import Ranges
from rocviewer.core.rules import Cut
from rocviewer.data.choice import MAX_TESTS
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.table import Table
from rocviewer.data.weighting.columns import weighting_columns
from rocviewer.data.weighting.follow_up_cohort import cohort_fits
from rocviewer.data.weighting.given import HEAVIEST, LIGHTEST
from rocviewer.io.project.unknown import unknown_error
from rocviewer.model.edits.combination_edits import check_strategy
from rocviewer.model.edits.group_edits import check_groups
from rocviewer.model.edits.project_edits import MAX_STUDIES
from rocviewer.model.project import Project
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.scores import Panel
from rocviewer.model.strategy import CALLED, Strategy
from rocviewer.model.study import Address, Study, Test, Threshold
from rocviewer.support.errors import InputError


def check_project(project: Project) -> None:
    """Refuses a project whose parts do not fit together.

    Raises ValueError or LookupError for damage, and InputError for a criterion that is not known.
    """
    datasets = dict.fromkeys(dataset for study in project.studies for dataset in study.datasets)
    if not (
        _are_ids([study.id for study in project.studies], MAX_STUDIES)
        and all(all(_dataset_conditions(dataset)) for dataset in datasets)
        and all(all(_study_conditions(study)) for study in project.studies)
    ):
        raise ValueError("the parts of the project do not fit together")


def _are_ids(ids: list[int], most: float = np.inf) -> bool:
    return 0 < len(ids) <= most and min(ids) > 0 and len(set(ids)) == len(ids)


def _within(indices: Ints, low: int, end: int) -> bool:
    return bool(((indices >= low) & (indices < end)).all())


def _are_ranges(ranges: Ranges | None, entries: int) -> bool:
    if ranges is None:
        return True
    return (
        0 < len(ranges.cases) == len(ranges.low) == len(ranges.high)
        and _within(ranges.cases, 0, entries)
        and bool((np.diff(ranges.cases) > 0).all() and (ranges.low <= ranges.high).all())
    )


def _study_conditions(study: Study) -> Iterator[bool]:
    settings = study.settings
    yield _are_ids([test.id for test in study.tests], MAX_TESTS)
    yield 0.5 <= settings.confidence < 1 and settings.seed >= 0 and 0 < settings.cost < np.inf
    yield settings.prevalence is None or 0 < settings.prevalence < 1
    yield len(set(map(type, study.options))) == len(study.options)
    yield all(all(_table_conditions(table)) for options in study.options for table in options.tables)
    yield all(_are_ranges(scores.ranges, len(scores.values)) for scores in _stored_scores(study))
    yield all(options.is_sound(study.dataset) for options in study.options)
    yield all(plan.is_sound for plan in study.figures)
    for test in study.tests:
        yield test.score.fits(study.dataset)
        if isinstance(test.score, Panel):
            panel = test.score
            yield len(panel.coefficients) == len(panel.parts) + 1
            yield study.dataset.has_both_classes(panel.of(study.dataset))
        yield from _threshold_conditions(test)
    yield all(_combines(study, test) for test in study.tests)


def _stored_scores(study: Study) -> Iterator[Scores]:
    """The scores of a study's datasets, and of a batch that one of its options holds."""
    batches = (part for options in study.options for part in vars(options).values() if isinstance(part, Unlabelled))
    holders: list[Dataset | Unlabelled] = [*study.datasets, *batches]
    return (scores for holder in holders for scores in holder.scores.values())


def _combines(study: Study, test: Test) -> bool:
    try:
        clusters_of(study.dataset, study.settings.cluster)
        for threshold in test.thresholds:
            check_groups(study, Address(test.id, threshold.id))
        if isinstance(test.score, Strategy):
            check_strategy(study, test.score)
            choices = [(threshold.setting, threshold.zone, threshold.per_group) for threshold in test.thresholds]
            return choices == [(CALLED, None, None)]
    except InputError:
        return False
    return True


def _settings_in(threshold: Threshold) -> Iterator[Cut | Criterion | None]:
    yield from (threshold.setting, threshold.rounded_from, threshold.formerly)
    yield threshold.zone_cut
    yield threshold.near.criterion if threshold.near else None
    if groups := threshold.per_group:
        yield groups.criterion
        yield from (group.cut for group in groups.cuts)
        yield from (group.near.criterion for group in groups.cuts if group.near)


def _threshold_conditions(test: Test) -> Iterable[bool]:
    yield _are_ids([threshold.id for threshold in test.thresholds])
    for setting in (setting for threshold in test.thresholds for setting in _settings_in(threshold)):
        if isinstance(setting, Cut):
            yield setting.direction == test.direction
        elif isinstance(setting, Criterion):
            if setting.key not in CRITERIA:
                raise unknown_error("criterion", setting.key)
            most = {None: 0, "rate": 1, "cost": 1e6}[setting.kind.amount]
            if most:
                yield 0 < (setting.amount or 0) <= most
            else:
                yield setting.amount is None
            yield not (setting.kind.promises and setting.amount == 1)


def _table_conditions(table: Table) -> Iterator[bool]:
    per_row = [table.row_files, *(cells for column in table.columns for cells in (column.numbers, column.texts))]
    looks = [cells for column in table.columns for cells in (column.decimals, column.percent_cells)]
    yield bool(table.columns) and all(cells is None or len(cells) == len(table) for cells in (*per_row, *looks))
    yield all(_are_ranges(column.ranges, len(table)) for column in table.columns)
    yield all(0 <= row < len(table) for row in table.non_case_rows)
    yield table.row_files is None or _within(table.row_files, 0, len(table.files))


def _dataset_conditions(dataset: Dataset) -> Iterator[bool]:
    table = dataset.table
    truth = dataset.truth
    cases = len(dataset)
    rows = dataset.table_rows
    for held in (table, dataset.first_table, *(other for step in dataset.steps for other in step.tables)):
        yield from _table_conditions(held)
    for step, effect in dataset.preparation.done() if dataset.preparation else ():
        yield _within(effect.rows, 0, len(table)) and _within(effect.unused, 0, sum(map(len, step.tables)))
    per_case = [truth.negative, dataset.counts, rows, *(scores.values for scores in dataset.scores.values())]
    yield all(array is None or len(array) == cases for array in per_case)
    if rows is None:
        yield cases == len(table)
    else:
        yield _within(rows, 0, len(table))
    yield not (truth.positive & truth.negative).any()
    yield dataset.counts is None or (_within(dataset.counts, 0, MAX_CASES + 1) and dataset.total <= MAX_CASES)
    yield all(_within(group.cases, 0, cases) for _, group in dataset.left_out())
    yield all(_within(group.cases, 0, cases) for scores in dataset.scores.values() for group in scores.unverified_words)
    yield dataset.choice.id is None or table.has(dataset.choice.id)
    yield cohort_fits(dataset)
    yield dataset.choice.is_dilution or all(map(dataset.has_both_classes, dataset.scores.values()))
    yield from _weighting_conditions(dataset)


def _weighting_conditions(dataset: Dataset) -> Iterator[bool]:
    choice = dataset.choice
    weighting = dataset.weighting
    known = dataset.truth.known
    if verification := dataset.verification:
        yield len(verification.blank) == len(dataset)
        yield all(_within(gap.cases, 0, len(dataset)) for gap in verification.gaps)
        yield all(0 <= share.verified <= share.cases for profile in verification.profiles for share in profile.shares)
    sources = {"given": choice.weight is not None, "verification": choice.verified_by, "follow-up": choice.follow_up}
    chosen = [kind for kind, source in sources.items() if source]
    if weighting is None:
        # A cohort in which everyone was verified needs no weights.
        yield not chosen or (chosen == ["verification"] and dataset.verification is None)
        return
    yield chosen == [weighting.kind]
    yield all(map(dataset.table.has, weighting_columns(choice)))
    yield len(weighting.weights) == len(dataset)
    yield bool(((weighting.weights[known] >= LIGHTEST) & (weighting.weights[known] <= HEAVIEST)).all())
    yield not weighting.weights[~known].any()
    yield all(0 <= stratum.verified <= stratum.cases for stratum in weighting.strata)
    yield weighting.lost is None or 0 <= weighting.lost <= dataset.total
    if weighting.unverified is not None:
        yield len(weighting.unverified) == len(dataset) and not (weighting.unverified & known).any()
