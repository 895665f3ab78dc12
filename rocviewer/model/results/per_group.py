"""A test's own threshold in each group of cases."""

from dataclasses import dataclass
from functools import cached_property

from rocviewer.core import Confusion, RocCurve
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import counts_at, cut_at, point_of
from rocviewer.core.rules import Cut
from rocviewer.data.cells.label import label_key
from rocviewer.data.scale import Scale
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.derived import case_groups, scores_in
from rocviewer.model.results.curves import choice_of, curve_among
from rocviewer.model.study import Study, Test
from rocviewer.support import formatting
from rocviewer.support.formatting import rule_text
from rocviewer.support.progress import Progress

GroupCurves = tuple[tuple[str, RocCurve], ...]


@dataclass(frozen=True, eq=False)
class GroupThreshold:
    name: str  # the group's
    curve: RocCurve  # may lack a class
    cut: Cut
    origin: str  # as a threshold's, or "shared" where the group keeps the test's first threshold
    scale: Scale

    @cached_property
    def point(self) -> int:
        return point_of(self.curve, self.cut)

    @property
    def counts(self) -> Confusion:
        return counts_at(self.curve, self.point)

    @property
    def is_chosen(self) -> bool:
        return self.origin not in ("fixed", "shared")

    @property
    def value_text(self) -> str:
        return self.scale.short_text(self.cut, self.curve)

    @property
    def text(self) -> str:
        return rule_text(self.cut.rule, self.value_text)


def group_curves(study: Study, test: Test) -> Job[GroupCurves]:
    dataset, own = study.dataset, test.per_group
    assert own is not None

    def compute(progress: Progress) -> GroupCurves:
        names, codes = case_groups(dataset, own.column, own.edges)
        usable, curves = dataset.usable(scores_in(dataset, test.score)), []
        for code, name in enumerate(names):
            progress(code / len(names))
            curves.append((name, curve_among(study, test, usable & (codes == code))))
        return tuple(curves)

    inputs = test.score, test.direction, own.column, own.edges, study.settings.cluster
    return Job(CACHE.of(dataset), "group curves", inputs, compute, keep=len(study.tests) + 1)


def group_criterion(test: Test) -> Criterion:
    """The one that chooses within the groups: the test's first, or else Youden's."""
    return next((one.setting for one in test.thresholds if isinstance(one.setting, Criterion)), Criterion())


def group_thresholds(study: Study, test: Test, shared: Cut, curves: GroupCurves) -> list[GroupThreshold]:
    """A group that lacks a class has nothing to choose by, and keeps the shared threshold."""
    own, criterion, scale = test.per_group, group_criterion(test), scores_in(study.dataset, test.score).scale
    assert own is not None
    given = {label_key(one.group): one for one in own.cuts}

    def setting(name: str, curve: RocCurve) -> tuple[Cut, str]:
        if one := given.get(label_key(name)):
            return one.cut, "dragged" if one.dragged else "fixed"
        if own.chooses and curve.positives and curve.negatives:
            return cut_at(curve, choice_of(study, curve, criterion).get().point), formatting.criterion_code(criterion)
        return shared, "shared"

    settings = ((name, curve, *setting(name, curve)) for name, curve in curves)
    return [GroupThreshold(name, curve, scale.simplified(cut), how, scale) for name, curve, cut, how in settings]
