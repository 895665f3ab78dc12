"""Edits that put other data under a study, and carry its tests, thresholds and options over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.units import check_added_units, check_units
from rocviewer.data.questions import Unanswered
from rocviewer.data.scale import Scale
from rocviewer.data.table import Table, folded
from rocviewer.model.edits.combination_edits import check_strategy
from rocviewer.model.edits.group_edits import check_groups
from rocviewer.model.edits.kept_limits import with_kept_limits
from rocviewer.model.edits.study_edits import change_settings, change_test
from rocviewer.model.edits.threshold_edits import change_threshold, fixed_groups
from rocviewer.model.labels import name_of
from rocviewer.model.names import free_name
from rocviewer.model.new_groups import group_questions
from rocviewer.model.panels import refitted
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import analyse, scores_of
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.scores import ColumnScore, Panel
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, ClassNames, Options, Study, Test, Threshold
from rocviewer.model.transfer import NOT_CARRIED, Transfer, check_transfer
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress

Refitted = tuple[Study, list[InputError]]  # with the reasons why some of its options had to be dropped


def change_dataset(study: Study, dataset: Dataset, progress: Progress = no_progress) -> Refitted:
    """Puts another dataset under the study.

    Tests whose columns are still chosen keep their name, direction and the thresholds that still apply.
    """
    study = _keeping_equivalents(study, dataset)
    dataset = with_kept_limits(study, dataset)
    tests = list(_tests_of_columns(study, dataset))
    check_added_units(dataset, panel_columns(study), cut_columns(study))
    options = list[Options]()
    misfits = list[InputError]()
    for test in study.tests:
        if not isinstance(test.score, Panel):
            continue
        try:
            tests.append(_carried_test(study, replace(test, score=refitted(test, dataset, progress)), test, dataset))
        except InputError as error:
            misfits.append(error)
    if not tests:
        raise misfits[0] if misfits else InputError("No test is chosen.", "Tick at least one column of results.")
    if not study.takes_repeats_singly:
        study = replace(study, settings=study.settings.with_usual_cluster(dataset))
    try:
        clusters_of(dataset, study.settings.cluster)
    except InputError as error:
        study = change_settings(study, cluster=None)
        misfits.append(error.within("The intervals no longer allow for clusters"))
    tests = _with_combinations(study, replace(study, dataset=dataset, tests=tuple(tests), options=()), misfits)
    tests = _in_order(tests, study)
    if dataset.set_aside and any(chosen.datasets for chosen in study.options):
        raise InputError(
            "This study already has a second file for validation.", "Remove it before setting cases aside."
        )
    for chosen in study.options:
        try:
            options.append(chosen.for_dataset(dataset, progress))
        except InputError as error:
            misfits.append(error)
    names = _carried_names(study, dataset)
    changed = replace(study, dataset=dataset, tests=tuple(tests), options=tuple(options), class_names=names)
    for chosen in options:
        changed = chosen.settled_in(changed, study)
    return changed, misfits


def _keeping_equivalents(study: Study, dataset: Dataset) -> Study:
    """The study with its carried cut-offs fixed, if the new data allow no transfer.

    Data that switch a transfer off would leave its thresholds to a criterion that nobody chose.
    """
    if study.chosen(Transfer) is None:
        return study
    try:
        check_transfer(dataset)
    except InputError as error:
        are_numbers = all(scores.scale.kind == "number" for scores in dataset.scores.values())
        for result in analyse(study).tests:
            origins = [threshold.origin for threshold in result.thresholds if threshold.follows_transfer]
            if NOT_CARRIED in origins or (origins and not are_numbers):
                raise error.explaining(f"{quoted(result.name)} would be left without a cut-off.") from None
            if origins:
                frozen = frozen_test(study, result, study.dataset.table.source.name)
                study = change_test(study, result.id, thresholds=frozen.thresholds)
    return study


def _tests_of_columns(study: Study, dataset: Dataset) -> Iterator[Test]:
    fresh = count(max((test.id for test in study.tests), default=0) + 1)
    of_columns = [test for test in study.tests if isinstance(test.score, ColumnScore)]
    for column in dataset.scores:
        earlier = [test for test in of_columns if folded(test.score.text) == folded(column)]
        yield from (_carried_test(study, replace(old, score=ColumnScore(column)), old, dataset) for old in earlier)
        if not earlier:
            yield Test(next(fresh), name_of(study, column), ColumnScore(column), chooses_round_values=True)


def _in_order(tests: list[Test], old: Study) -> list[Test]:
    """One test for each column, as the columns come, and then all others as they stood."""
    leading: dict[str, Test] = {}
    for test in tests:
        if isinstance(test.score, ColumnScore):
            leading.setdefault(test.score.column, test)
    leading_ids = {test.id for test in leading.values()}
    others = {test.id: test for test in tests if test.id not in leading_ids}
    return [*leading.values(), *(others[test.id] for test in old.tests if test.id in others)]


def _with_combinations(old: Study, new: Study, misfits: list[InputError]) -> list[Test]:
    """The new study's tests, with the groups' thresholds and the strategies that still fit. Adds to `misfits`."""
    for test in new.tests:
        by_group = [threshold for threshold in test.thresholds if threshold.per_group]
        try:
            for threshold in by_group:
                check_groups(new, Address(test.id, threshold.id))
        except InputError as error:
            if any(threshold.per_group and threshold.per_group.is_closed for threshold in by_group):
                if questions := list(group_questions(new)):
                    raise Unanswered(questions[0]) from None
                # One value for all would call these cases by a rule that nobody chose.
                raise error.within(f"The groups' thresholds of {quoted(test.name)}") from None
            for threshold in by_group:
                new = change_threshold(new, Address(test.id, threshold.id), per_group=None)
            misfits.append(error.within(f"The groups' thresholds of {quoted(test.name)}"))
    tests = list(new.tests)
    for test in old.tests:
        try:
            if isinstance(test.score, Strategy):
                check_strategy(new, test.score)
                tests.append(replace(test, name=free_name(test.name, (other.name for other in tests))))
        except InputError as error:
            misfits.append(error)
    return tests


def frozen_test(study: Study, result: TestResult, source: str) -> Test:
    """The test as it calls other cases: the same equation, and every value fixed. `source` names the present data."""
    test = study.test(result.id)
    if test.score.made_from:
        return test
    score = test.score
    if isinstance(score, Panel):
        score = replace(score, frozen_from=score.frozen_from or source)
    pairs = zip(test.thresholds, result.thresholds, strict=True)
    return replace(test, score=score, thresholds=tuple(_frozen(stored, placed, source) for stored, placed in pairs))


def _frozen(stored: Threshold, placed: ThresholdResult, source: str) -> Threshold:
    groups = fixed_groups(stored.per_group, placed)
    criterion = placed.criterion or placed.rounded_from
    return Threshold(
        placed.cut,
        name=stored.name,
        zone=replace(stored.zone, dragged=False) if stored.zone else None,
        per_group=replace(groups, is_closed=True) if groups else None,
        kept_as=f"{placed.name} in {source}" if criterion or placed.follows_transfer else stored.kept_as,
        id=stored.id,
    )


def check_other_units(study: Study, other: Dataset) -> None:
    """Refuses a file that gives a panel's or a grouping's column in another unit.

    Reading another file checks the columns of the study's dataset, which does not know of panels and groups.
    """
    rows = other.rows_with_truth()
    check_units(study.dataset, panel_columns(study), other.table, rows, other.first_table, cut_columns(study))


def cut_columns(study: Study) -> list[str]:
    """The columns whose numbers are cut into the groups of a threshold."""
    groupings = (threshold.per_group for test in study.tests for threshold in test.thresholds)
    return [groups.column for groups in groupings if groups and groups.edges]


def panel_columns(study: Study) -> list[str]:
    """The columns that the study's panels are made from."""
    return [name for test in study.tests if isinstance(test.score, Panel) for name in test.score.columns]


def replace_data(study: Study, dataset: Dataset, keeps_values: bool, progress: Progress = no_progress) -> Refitted:
    """Moves the study to the next period. A value that is kept was not chosen from its cases, so it counts as fixed."""
    check_other_units(study, dataset)
    for result in analyse(study).tests:
        if result.test.score.made_from:
            continue
        frozen = frozen_test(study, result, study.dataset.table.source.name)
        if keeps_values and result.in_use.origin != NOT_CARRIED:  # The old cut-off is no value to keep.
            study = change_test(study, result.id, thresholds=frozen.thresholds, score=frozen.score)
        else:
            pairs = zip(result.test.thresholds, frozen.thresholds, strict=True)
            study = change_test(study, result.id, thresholds=tuple(_to_choose_again(*pair) for pair in pairs))
    # A batch or a validation file would pass in the new report as called or validated in this period.
    lapsed = [_last_periods(options) for options in study.options if _other_files(options)]
    kept = tuple(options.keeping(study.tests) for options in study.options if not _other_files(options))
    dataset = with_kept_limits(study, dataset, is_next_period=True)
    changed, misfits = change_dataset(replace(study, options=kept), dataset, progress)
    return replace(changed, class_names=study.class_names), [*lapsed, *misfits]


def _other_files(options: Options) -> list[Table]:
    return [*(dataset.table for dataset in options.datasets), *options.tables]


def _last_periods(options: Options) -> InputError:
    subject = "The validation on" if options.datasets else "The list of calls for"
    return InputError(f"{subject} {_other_files(options)[0].source.name} belongs to the last period.")


def _to_choose_again(stored: Threshold, frozen: Threshold) -> Threshold:
    """What follows a criterion goes on doing so, and every other value is fixed."""
    if groups := stored.per_group:
        cuts = tuple(replace(group, dragged=False, near=None) for group in groups.cuts)
        met = tuple(cut.group for cut in frozen.per_group.cuts) if frozen.per_group else ()
        groups = replace(groups, cuts=cuts, met=met)
    if isinstance(stored.setting, Criterion):
        return replace(stored, zone=frozen.zone, per_group=groups)
    return replace(frozen, per_group=groups)


def another_question(study: Study, dataset: Dataset, progress: Progress = no_progress) -> Study:
    """A new study that has this one's settings, and its tests' names and directions, but none of its thresholds."""
    if not dataset.negatives:
        raise InputError("Every replicate was detected, so these data can give only a hit rate.")
    tests = tuple(
        Test(
            test.id,
            test.name,
            test.score,
            test.direction,
            is_risk=test.is_risk,
            risk_scale=test.risk_scale,
            chooses_round_values=test.chooses_round_values,
        )
        for test in study.tests
        if not test.score.made_from
    )
    blank = Study(study.dataset, tests, class_names=study.class_names, settings=study.settings, answers=study.answers)
    return change_dataset(replace(blank, column_labels=study.column_labels), dataset, progress)[0]


def _carried_names(study: Study, dataset: Dataset) -> ClassNames:
    """A name stays with the labels that it was given to, so that it can never describe other cases."""
    old = study.dataset.truth
    new = dataset.truth
    if folded(old.column or "") != folded(new.column or ""):
        return ClassNames()
    names = dict(zip(map(frozenset, (old.positive_labels, old.negative_labels)), study.class_names, strict=True))
    return ClassNames(*(names.get(frozenset(labels), "") for labels in (new.positive_labels, new.negative_labels)))


def _carried_test(study: Study, test: Test, old: Test, dataset: Dataset) -> Test:
    thresholds = carried_thresholds(old.thresholds, scores_of(study, old).scale, test.score.of(dataset).scale)
    other_columns = (column for column in dataset.scores if ColumnScore(column) != test.score)
    name = test.name if free_name(test.name, other_columns) == test.name else test.score.text
    return replace(test, name=name, thresholds=thresholds or (Threshold(id=1),))


def carried_thresholds(thresholds: tuple[Threshold, ...], old: Scale, new: Scale) -> tuple[Threshold, ...]:
    """The thresholds on another scale of their test. Grades go by name, and a value that it lacks is dropped."""

    def carried(cut: Cut) -> Cut | None:
        try:
            return new.carried_from(old, cut) if old.kind == new.kind else None
        except InputError:
            return None

    kept = []
    for threshold in thresholds:
        setting = threshold.setting if isinstance(threshold.setting, Criterion) else carried(threshold.setting)
        if groups := threshold.per_group:
            cuts = []
            for group in groups.cuts:
                if cut := carried(group.cut):
                    cuts.append(replace(group, cut=cut))
            groups = replace(groups, cuts=tuple(cuts))
        zone = threshold.zone if old.kind == new.kind else None
        if setting:
            kept.append(replace(threshold, setting=setting, zone=zone, per_group=groups))
    return tuple(kept)
