"""Edits that put other data under a study, and carry its tests, thresholds and options over."""

from dataclasses import replace
from itertools import count

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.clusters import usual_cluster
from rocviewer.data.dataset import Dataset
from rocviewer.data.scale import Scale
from rocviewer.data.table import folded
from rocviewer.model.derived import Derived, case_groups
from rocviewer.model.edits.combination_edits import check_derived
from rocviewer.model.edits.study_edits import change_settings, change_test
from rocviewer.model.names import free_name
from rocviewer.model.panels import refitted
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.per_group import group_curves, group_thresholds
from rocviewer.model.results.results import TestResult, analyse, scores_of
from rocviewer.model.scores import ColumnScore, Panel
from rocviewer.model.study import ClassNames, GroupCut, Options, PerGroup, Study, Test, Threshold
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress

Refitted = tuple[Study, list[InputError]]  # with the reasons why some of its options had to be dropped


def change_dataset(study: Study, dataset: Dataset, progress: Progress = no_progress) -> Refitted:
    """Tests whose columns are still chosen keep their name, direction and the thresholds that still apply."""
    earlier = {folded(test.score.column): test for test in study.tests if isinstance(test.score, ColumnScore)}
    fresh = count(max((test.id for test in study.tests), default=0) + 1)
    tests = [
        _carried_test(study, replace(old, score=ColumnScore(column)), old, dataset)
        if (old := earlier.get(folded(column)))
        else Test(next(fresh), column, ColumnScore(column))
        for column in dataset.scores
    ]
    options, misfits = list[Options](), list[InputError]()
    for test in (test for test in study.tests if isinstance(test.score, Panel)):
        try:
            tests.append(_carried_test(study, replace(test, score=refitted(test, dataset, progress)), test, dataset))
        except InputError as error:
            misfits.append(error)
    if not tests:
        raise misfits[0] if misfits else InputError("No test is chosen.", "Tick at least one column of results.")
    tests = _with_combinations(study, replace(study, dataset=dataset, tests=tuple(tests), options=()), misfits)
    if study.settings.cluster in (None, study.dataset.patient_column) and not study.takes_repeats_singly:
        study = change_settings(study, cluster=usual_cluster(dataset))
    try:
        clusters_of(dataset, study.settings.cluster)
    except InputError as error:
        study = change_settings(study, cluster=None)
        misfits.append(error.within("The intervals no longer allow for clusters"))
    if dataset.set_aside and any(chosen.datasets for chosen in study.options):
        raise InputError(
            "This study already has a second file for validation.", "Remove it before setting cases aside."
        )
    for chosen in study.options:
        try:
            options.append(chosen.for_dataset(dataset, progress))
        except InputError as error:
            misfits.append(error)
    changed = replace(
        study, dataset=dataset, tests=tuple(tests), options=tuple(options), class_names=_carried_names(study, dataset)
    )
    return replace(
        changed, featured=study.featured if study.featured and changed.has(study.featured) else None
    ), misfits


def _with_combinations(old: Study, new: Study, misfits: list[InputError]) -> list[Test]:
    """The new study's tests, with the groups' thresholds and the strategies that still fit. Adds to `misfits`."""
    for test in new.tests:
        try:
            if own := test.per_group:
                case_groups(new.dataset, own.column, own.edges)
        except InputError as error:
            new = change_test(new, test.id, per_group=None)
            misfits.append(error.within(f"The groups' thresholds of {quoted(test.name)}"))
    tests = list(new.tests)
    for test in old.tests:
        try:
            if isinstance(test.score, Derived):
                check_derived(new, test.score)
                tests.append(replace(test, name=free_name(test.name, (other.name for other in tests))))
        except InputError as error:
            misfits.append(error)
    return tests


def frozen_groups(study: Study, result: TestResult) -> PerGroup | None:
    """With each group's threshold as a fixed value, for other cases."""
    if (own := result.test.per_group) is None:
        return None
    groups = group_thresholds(study, result.test, result.thresholds[0].cut, group_curves(study, result.test).get())
    return replace(
        own, cuts=tuple(GroupCut(one.name, one.cut) for one in groups if one.origin != "shared"), chooses=False
    )


def replace_data(study: Study, dataset: Dataset, keeps_values: bool, progress: Progress = no_progress) -> Refitted:
    """For the next batch. A value that is kept was not chosen from the new cases, so it counts as fixed."""
    earlier = study.dataset.table.source.name
    for result in (one for one in analyse(study).tests if not one.test.score.made_from):
        thresholds = tuple(
            old
            if one.criterion and not keeps_values
            else Threshold(one.cut, name=old.name or (f"{one.name} in {earlier}" if one.criterion else ""), id=old.id)
            for old, one in zip(result.test.thresholds, result.thresholds, strict=True)
        )
        score = result.test.score
        if keeps_values and isinstance(score, Panel):  # A kept threshold means something only with the same equation.
            score = replace(score, frozen_from=score.frozen_from or earlier)
        own = frozen_groups(study, result) if keeps_values else result.test.per_group
        own = own and replace(own, cuts=tuple(replace(one, dragged=False) for one in own.cuts))
        study = change_test(study, result.id, thresholds=thresholds, score=score, per_group=own)
    study = replace(study, options=tuple(options.keeping(study.tests) for options in study.options))
    changed, misfits = change_dataset(study, dataset, progress)
    return replace(changed, class_names=study.class_names), misfits


def another_question(study: Study, dataset: Dataset, progress: Progress = no_progress) -> Study:
    """A new study that has this one's settings, and its tests' names and directions, but none of its thresholds."""
    tests = tuple(
        Test(test.id, test.name, test.score, test.direction, is_risk=test.is_risk, risk_scale=test.risk_scale)
        for test in study.tests
        if not test.score.made_from
    )
    blank = Study(study.dataset, tests, class_names=study.class_names, settings=study.settings, answers=study.answers)
    return change_dataset(blank, dataset, progress)[0]


def _carried_names(study: Study, dataset: Dataset) -> ClassNames:
    """A name stays with the labels that it was given to, so that it can never describe other cases."""
    old, new = study.dataset.truth, dataset.truth
    if folded(old.column or "") != folded(new.column or ""):
        return ClassNames()
    names = dict(zip(map(frozenset, (old.positive_labels, old.negative_labels)), study.class_names, strict=True))
    return ClassNames(*(names.get(frozenset(labels), "") for labels in (new.positive_labels, new.negative_labels)))


def _carried_test(study: Study, test: Test, old: Test, dataset: Dataset) -> Test:
    scales = scores_of(study, old).scale, test.score.of(dataset).scale
    thresholds = tuple(filter(None, (_carried_threshold(threshold, *scales) for threshold in old.thresholds)))
    other_columns = (column for column in dataset.scores if ColumnScore(column) != test.score)
    name = test.name if free_name(test.name, other_columns) == test.name else test.score.text
    zone = test.zone if scales[0].kind == scales[1].kind else None
    per_group = carried_groups(test.per_group, *scales)
    return replace(test, name=name, zone=zone, thresholds=thresholds or (Threshold(id=1),), per_group=per_group)


def carried_groups(own: PerGroup | None, old: Scale, new: Scale) -> PerGroup | None:
    """Grades go by name. A value that the new scale lacks is dropped."""
    if own is None:
        return None
    carried = ((one, _carried_threshold(Threshold(one.cut), old, new)) for one in own.cuts)
    cuts = (replace(one, cut=there.setting) for one, there in carried if there and isinstance(there.setting, Cut))
    return replace(own, cuts=tuple(cuts))


def _carried_threshold(threshold: Threshold, old: Scale, new: Scale) -> Threshold | None:
    if isinstance(threshold.setting, Criterion):
        return threshold
    try:
        return replace(threshold, setting=new.carried_from(old, threshold.setting)) if old.kind == new.kind else None
    except InputError:
        return None
