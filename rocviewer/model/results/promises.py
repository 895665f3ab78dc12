"""Promises in a weighted study, which has no exact limit for them to rest on. They then only aim at their rates."""

from dataclasses import replace

from rocviewer.core.criteria import Criterion
from rocviewer.model.study import Study, Threshold

NO_PROMISE = "A promise rests on an exact confidence limit, which weighted cases do not have."
_TARGETS = {"sure-sens": "sens", "sure-spec": "spec"}


def as_target(criterion: Criterion) -> Criterion:
    """The criterion that reaches a promise's rate in these cases. Any other stays as it is."""
    return replace(criterion, key=_TARGETS.get(criterion.key, criterion.key))


def promise_of(threshold: Threshold) -> Criterion | None:
    """The promise that a threshold follows, in all cases or within groups, or that it was rounded from."""
    within_groups = threshold.per_group.criterion if threshold.per_group else None
    for setting in (within_groups, threshold.setting, threshold.rounded_from):
        if isinstance(setting, Criterion) and setting.kind.promises:
            return setting
    return None


def as_placed(study: Study, threshold: Threshold) -> Threshold:
    """The threshold as these cases can follow it. The study keeps its promise, for when the weights are taken off."""
    if not (study.dataset.weighting and promise_of(threshold)):
        return threshold
    setting = threshold.setting
    groups = threshold.per_group
    return replace(
        threshold,
        setting=as_target(setting) if isinstance(setting, Criterion) else setting,
        rounded_from=as_target(threshold.rounded_from) if threshold.rounded_from else None,
        per_group=replace(groups, criterion=as_target(groups.criterion)) if groups and groups.criterion else groups,
    )
