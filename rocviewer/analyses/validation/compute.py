"""The first file's thresholds, frozen, on the second file's cases."""

from contextlib import suppress
from dataclasses import replace

from rocviewer.analyses.validation.options import SecondFile
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.same_columns import on_scales_of
from rocviewer.data.other_file.units import check_units
from rocviewer.data.scale import Scale
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.combination_edits import check_strategy
from rocviewer.model.edits.group_edits import check_groups
from rocviewer.model.edits.new_data import carried_thresholds, frozen_test
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results, analyse, scores_of
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, Options, Study, Test, Threshold
from rocviewer.support.errors import InputError


def validated(results: Results, second: Dataset) -> Results:
    """The results there of each test that the second file has results for."""
    study = results.study
    dataset = results.cache.get("second file", second, lambda: _aligned(results.dataset, second), keep=2)
    carried = (options for original in study.without(SecondFile).options for options in _carried(dataset, original))
    second_study = replace(study, dataset=dataset, options=tuple(carried))
    if not _has_clusters(second_study):
        second_study = change_settings(second_study, cluster=None)
    if second_study.settings.cluster is None and not study.takes_repeats_singly:
        settings = CACHE.of(dataset).get(
            "usual cluster", second_study.settings, lambda: second_study.settings.with_usual_cluster(dataset)
        )
        second_study = replace(second_study, settings=settings)
    frozen = (_frozen(study, second_study, result) for result in results.tests if _is_scored(second_study, result.test))
    tests = {test.id: test for test in frozen if _can_be_grouped(results.dataset, second_study, test)}
    for result in results.tests:
        if not result.test.score.made_from:
            continue
        strategy = study.test(result.id)
        if _can_combine(replace(second_study, tests=tuple(tests.values())), strategy):
            tests[result.id] = strategy
    second_study = replace(
        second_study, tests=tuple(tests[result.id] for result in results.tests if result.id in tests)
    )
    wording = study.title, study.class_names, study.cohort_names, study.column_labels, study.is_agreement
    inputs = dataset, second_study.tests, study.settings, second_study.options, wording
    # Keeping the latest results also keeps the second file's curves in the cache.
    return results.cache.get("validated", inputs, lambda: analyse(second_study), keep=1)


def _has_clusters(second_study: Study) -> bool:
    def check() -> bool:
        with suppress(InputError):
            return clusters_of(second_study.dataset, second_study.settings.cluster) is not None
        return False

    return CACHE.of(second_study.dataset).get("has clusters", second_study.settings.cluster, check)


def _carried(dataset: Dataset, options: Options) -> tuple[Options, ...]:
    """These options on the second file's cases, or nothing if it lacks a column for them."""

    def carry() -> tuple[Options, ...]:
        with suppress(InputError):
            return (options.on_other_cases(dataset),)
        return ()

    return CACHE.of(dataset).get("carried options", options, carry, keep=20)


def _can_combine(second_study: Study, test: Test) -> bool:
    def check() -> bool:
        with suppress(InputError):
            assert isinstance(test.score, Strategy)
            check_strategy(second_study, test.score)
            return True
        return False

    parts = tuple((part.score, _groupings(part)) for part in second_study.tests if part.id in test.score.made_from)
    return CACHE.of(second_study.dataset).get("can combine", (test.score, parts), check)


def _groupings(test: Test) -> tuple[tuple[str, tuple[float, ...]], ...]:
    groups = (threshold.per_group for threshold in test.thresholds)
    return tuple((group.column, group.edges) for group in groups if group)


def _can_be_grouped(first: Dataset, second_study: Study, test: Test) -> bool:
    """Whether the second file has the test's groups. Without them a threshold calls no case, and none stands in."""

    def check() -> bool:
        with suppress(InputError):
            for column, edges in _groupings(test):
                if edges and second_study.dataset.table is not first.table:
                    check_units(
                        first, (), second_study.dataset.table, second_study.dataset.rows_with_truth(), cut=[column]
                    )
            for threshold in test.thresholds:
                check_groups(replace(second_study, tests=(test,)), Address(test.id, threshold.id))
            return True
        return False

    return CACHE.of(second_study.dataset).get("can be grouped", (test.score, _groupings(test)), check)


def _is_scored(second_study: Study, test: Test) -> bool:
    dataset = second_study.dataset
    if dataset.choice.is_dilution and test.score.text in dataset.scores:  # A panel needs no miss.
        return True
    return (
        not test.score.made_from
        and test.score.fits(dataset)
        and CACHE.of(dataset).get(
            "is scored", test.score, lambda: dataset.has_both_classes(scores_of(second_study, test))
        )
    )


def _aligned(first: Dataset, second: Dataset) -> Dataset:
    """The second file on the first's scales. A project of format 1 holds it with its own spellings and grades."""
    with suppress(InputError):
        second = on_scales_of(first, second)
    # Whether `≥ <12` names the result `<12` is part of the frozen threshold, so no other case here has a say in it.
    scores = {
        name: replace(results, outermost=first.scores[name].outermost_limits(first.truth.known))
        for name, results in second.scores.items()
        if name in first.scores
    }
    return replace(second, scores={**second.scores, **scores})


def _shortened(placed: ThresholdResult) -> float | None:
    """The value as it is printed, if that has fewer digits than it has."""
    if placed.value is None or placed.value_text == placed.scale.text(placed.value):
        return None
    return float(placed.value_text.replace("−", "-"))


def _frozen(study: Study, second_study: Study, result: TestResult) -> Test:
    test = frozen_test(study, result, f"the {study.cohort_names.development} cohort")
    named = (
        replace(stored, name=placed.name, printed_as=_shortened(placed))
        for stored, placed in zip(test.thresholds, result.thresholds, strict=True)
    )
    scale = scores_of(second_study, result.test).scale
    thresholds = tuple(named)
    if scale.kind == "grade":
        thresholds = tuple(_on_scale(threshold, result.scale, scale) for threshold in thresholds)
    return replace(test, thresholds=thresholds)


def _on_scale(threshold: Threshold, first: Scale, second: Scale) -> Threshold:
    """The threshold in the second file's grades, or unchanged if it cannot be carried to them."""
    carried = carried_thresholds((threshold,), first, second)
    return carried[0] if carried else threshold
