"""Keeps what a threshold such as `≥ <12` means in the next period, whatever lower numbers that period has."""

from collections.abc import Iterator
from dataclasses import replace

from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset
from rocviewer.data.scale import limit_rank
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Study


def with_kept_limits(study: Study, dataset: Dataset, is_next_period: bool = False) -> Dataset:
    """The new dataset, in which a set value on a limit calls that limit as it does in the study.

    This starts with a next period, and then lasts through other edits for as long as the value does.
    """
    changed = {}
    for column, scores in dataset.scores.items():
        old = study.dataset.scores.get(column)
        if old is None or (old.outermost is None and not is_next_period):
            continue
        if "grade" in (old.scale.kind, scores.scale.kind):
            continue
        limits = {limit_rank(limit) for limit in (*old.scale.limits, *scores.scale.limits)}
        limits.update(rank for rank, name in old.scale.names.items() if name.startswith(("<", ">")))
        on_limits = limits & {cut.value for cut in _set_cuts(study, column)}
        if on_limits:
            kept = on_limits & set(old.outermost_limits(study.dataset.truth.known))
            others = set(scores.outermost_limits(dataset.truth.known)) - on_limits
            # A period may have no result at that limit. Its name stays on the scale, for the threshold.
            names = {rank: name for rank, name in old.scale.names.items() if rank in on_limits}
            scale = replace(scores.scale, names={**names, **scores.scale.names})
            changed[column] = replace(scores, scale=scale, outermost=tuple(sorted(kept | others)))
    return replace(dataset, scores={**dataset.scores, **changed}) if changed else dataset


def _set_cuts(study: Study, column: str) -> Iterator[Cut]:
    tests = (test for test in study.tests if test.score == ColumnScore(column))
    thresholds = (threshold for test in tests for threshold in test.thresholds)
    for threshold in thresholds:
        if isinstance(threshold.setting, Cut):
            yield threshold.setting
        if threshold.zone_cut:
            yield threshold.zone_cut
        if threshold.per_group:
            yield from (group.cut for group in threshold.per_group.cuts)
