"""The first file's thresholds, frozen, on the second file's cases."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from rocviewer.analyses.validation.options import SecondFile
from rocviewer.data.clusters import usual_cluster
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.same_columns import on_scales_of
from rocviewer.data.scale import Scale
from rocviewer.model.cache import CACHE
from rocviewer.model.derived import Derived, case_groups
from rocviewer.model.edits.combination_edits import check_derived
from rocviewer.model.edits.new_data import carried_groups, frozen_groups
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.results import Results, TestResult, ThresholdResult, analyse, scores_of
from rocviewer.model.scores import Panel
from rocviewer.model.study import Options, Study, Test, Threshold
from rocviewer.support.errors import InputError


def validated(results: Results, second: Dataset) -> Results:
    """The results there of each test that the second file has results for."""
    study = results.study
    dataset = results.cache.get("second file", second, lambda: _aligned(results.dataset, second), keep=2)
    carried = (_carried(dataset, one) for one in study.without(SecondFile).options)
    there = replace(study, dataset=dataset, options=tuple(one for found in carried for one in found))
    there = there if _has_clusters(there) else change_settings(there, cluster=None)
    if there.settings.cluster is None and not study.takes_repeats_singly:
        there = change_settings(
            there, cluster=CACHE.of(dataset).get("usual cluster", None, partial(usual_cluster, dataset))
        )
    tests = {one.id: _frozen(study, there, one) for one in results.tests if _is_scored(there, one.test)}
    for result in (one for one in results.tests if isinstance(one.test.score, Derived)):
        if _can_combine(replace(there, tests=tuple(tests.values())), own := study.test(result.id)):
            tests[result.id] = own
    there = replace(there, tests=tuple(tests[one.id] for one in results.tests if one.id in tests))
    inputs = dataset, there.tests, study.settings, study.class_names, there.options
    # Keeping the latest results also keeps the second file's curves in the cache.
    return results.cache.get("validated", inputs, lambda: analyse(there), keep=1)


def _has_clusters(there: Study) -> bool:
    def check() -> bool:
        with suppress(InputError):
            return clusters_of(there.dataset, there.settings.cluster) is not None
        return False

    return CACHE.of(there.dataset).get("has clusters", there.settings.cluster, check)


def _carried(dataset: Dataset, options: Options) -> tuple[Options, ...]:
    """Nothing, for options that the second file lacks a column for."""

    def carry() -> tuple[Options, ...]:
        with suppress(InputError):
            return (options.on_other_cases(dataset),)
        return ()

    return CACHE.of(dataset).get("carried options", options, carry, keep=20)


def _can_combine(there: Study, test: Test) -> bool:
    def check() -> bool:
        with suppress(InputError):
            assert isinstance(test.score, Derived)
            check_derived(there, test.score)
            return True
        return False

    parts = tuple(
        (one.score, one.per_group and one.per_group.column) for one in there.tests if one.id in test.score.made_from
    )
    return CACHE.of(there.dataset).get("can combine", (test.score, parts), check)


def _is_scored(there: Study, test: Test) -> bool:
    dataset = there.dataset
    return (
        not test.score.made_from
        and test.score.fits(dataset)
        and CACHE.of(dataset).get("is scored", test.score, lambda: dataset.has_both_classes(scores_of(there, test)))
    )


def _aligned(first: Dataset, second: Dataset) -> Dataset:
    """A project of format 1 holds the second file with its own spelling of columns and its own codes for grades."""
    with suppress(InputError):
        return on_scales_of(first, second)
    return second


def _frozen(study: Study, there: Study, result: TestResult) -> Test:
    scale = scores_of(there, result.test).scale
    score = result.test.score
    if isinstance(score, Panel):
        score = replace(score, frozen_from=score.frozen_from or "the first data")
    groups, thresholds = None, tuple(_fixed(threshold, scale) for threshold in result.thresholds)
    with suppress(InputError):
        if own := result.test.per_group:
            case_groups(there.dataset, own.column, own.edges)
            groups = carried_groups(frozen_groups(study, result), result.scale, scale)
    return replace(result.test, score=score, thresholds=thresholds, per_group=groups)


def _fixed(threshold: ThresholdResult, scale: Scale) -> Threshold:
    cut = threshold.cut
    if scale.kind == "grade":
        with suppress(InputError):
            cut = scale.carried_from(threshold.scale, cut)
    return Threshold(cut, name=threshold.name, id=threshold.address.threshold)
