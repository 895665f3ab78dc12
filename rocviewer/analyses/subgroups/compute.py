"""A test's curve in each group, and the differences between their AUCs."""

from dataclasses import dataclass
from itertools import combinations

from rocviewer.analyses.subgroups.options import Grouping
from rocviewer.core import Auc, Estimate, RocCurve
from rocviewer.core.compare import (
    Difference,
    group_difference,
    holm,
)
from rocviewer.core.rate_tests import fisher, weighted_rates_p
from rocviewer.core.summaries import adjusted_auc, adjusted_interval
from rocviewer.core.weighted_counts import WeightedCounts
from rocviewer.document.view import View
from rocviewer.model.cache import Job
from rocviewer.model.results.curves import auc_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.ranked import Ranked
from rocviewer.support.progress import Progress

# Among TP, FP, TN and FN: a rate's hits, and those that it is a share of.
_CELLS_OF_RATE = {"sensitivity": ((1, 0, 0, 0), (1, 0, 0, 1)), "specificity": ((0, 0, 1, 0), (0, 1, 1, 0))}


@dataclass(frozen=True, eq=False)
class Subgroup:
    """One test's results in one group."""

    name: str
    ranked: Ranked
    auc: Auc | None  # None where it lacks a class
    excluded: int

    @property
    def curve(self) -> RocCurve:
        """The test's ROC curve among this group's cases."""
        return self.ranked.curve

    def at(self, threshold: ThresholdResult) -> ThresholdResult:
        """The threshold in this group, where it is a fixed value."""
        return threshold.among(self.ranked)


@dataclass(frozen=True)
class GroupPair:
    """Two groups, with the difference between their AUCs."""

    a: Subgroup
    b: Subgroup
    difference: Difference
    p_adjusted: float | None

    def rate_p(self, threshold: ThresholdResult, key: str) -> float | None:
        """Fisher's test of sensitivity or specificity, or its weighted counterpart. Both need independent cases."""
        if not threshold.ranked.cases.are_independent:
            return None
        a, b = (group.at(threshold).counts for group in (self.a, self.b))
        if isinstance(a, WeightedCounts) and isinstance(b, WeightedCounts):
            return weighted_rates_p(a, b, *_CELLS_OF_RATE[key])
        if key == "sensitivity":
            return fisher(a.seen.tp, a.seen.positives, b.seen.tp, b.seen.positives)
        return fisher(a.seen.tn, a.seen.negatives, b.seen.tn, b.seen.negatives)


@dataclass(frozen=True, eq=False)
class Split:
    """One test in every group, and the comparison of each pair of them."""

    groups: tuple[Subgroup, ...]
    pairs: tuple[GroupPair, ...]


def split(results: Results, result: TestResult, grouping: Grouping) -> Job[Split]:
    """The job that splits a test into groups and compares each pair, with Holm's adjustment.

    Against shared controls, a value that no positive has makes no group.
    """
    dataset = results.dataset
    confidence = results.settings.confidence

    def difference(a: Subgroup, b: Subgroup) -> Difference:
        return group_difference((a.curve, b.curve), (a.auc, b.auc), grouping.shares_controls, confidence)

    def compute(progress: Progress) -> Split:
        fisher(0, 1, 0, 1)  # This loads SciPy off the window's thread.
        codes = grouping.codes if dataset.table_rows is None else grouping.codes[dataset.table_rows]
        groups = []
        for code, name in enumerate(grouping.names):
            progress(code / len(grouping.names))
            members = codes == code
            if grouping.shares_controls:
                if not (members & dataset.truth.positive).any():
                    continue
                members = (members & dataset.truth.positive) | dataset.truth.negative
            ranked = result.ranked.subset(members)
            has_both = ranked.curve.positives and ranked.curve.negatives
            auc = auc_of(ranked.curve, results.settings) if has_both else None
            groups.append(Subgroup(name, ranked, auc, dataset.size_of(members) - sum(ranked.valid)))
        pairs = [(a, b, difference(a, b)) for a, b in combinations(groups, 2)]
        adjusted = holm([compared.p for *_, compared in pairs])
        return Split(tuple(groups), tuple(GroupPair(*pair, p) for pair, p in zip(pairs, adjusted, strict=True)))

    # Each result is as large as a curve, so those of earlier columns are not kept for long.
    return Job(
        results.cache,
        "subgroups",
        (grouping, result.curve, confidence, results.settings.auc_interval),
        compute,
        keep=len(results.tests) + 1,
    )


def adjusted(view: View, result: TestResult, by_group: Split, with_limits: bool = True) -> Estimate | None:
    """The AUC within groups. In the window it has no limits until they have been worked out."""
    curves = [group.curve for group in by_group.groups if group.auc]
    grouping = view.study.chosen(Grouping)
    if not curves or (grouping and grouping.shares_controls):
        return None
    inputs = view.settings.confidence, view.settings.seed
    job = view.results.job(
        "adjusted AUC",
        (grouping, result.curve, inputs),
        lambda tick: adjusted_interval(result.curve, curves, *inputs, tick),
    )
    limits = view.peek(job) if with_limits else None
    return Estimate(adjusted_auc(curves), *limits or ())
