"""One threshold with its rule, and the tally of that rule's calls."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocviewer.core import Confusion, Estimate, RocCurve, measure
from rocviewer.core.arrays import Ints
from rocviewer.core.calls import CELLS, Call, Calls, CountedAs, Tally
from rocviewer.core.case_set import CaseSet
from rocviewer.core.criteria import Choice, Criterion, assumed_prevalence
from rocviewer.core.curve import point_of
from rocviewer.core.intervals import proportion
from rocviewer.core.metrics import METRICS
from rocviewer.core.planning import fewest_cases
from rocviewer.core.prevalence import per_crowd, predictive_values
from rocviewer.core.rules import Cut
from rocviewer.core.sweep import Along
from rocviewer.core.yields import Yields, screened_by_cluster, yields_of
from rocviewer.data.dataset import LeftOut
from rocviewer.data.scale import Scale
from rocviewer.model.results.reach import EDGE_NAMES, reach_of
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.rules.rule import Rule, Specimens
from rocviewer.model.study import Address, Nearby, Settings, ZoneEdge
from rocviewer.model.transfer import CARRIED_NAMES
from rocviewer.support import formatting


@dataclass(frozen=True, eq=False)
class ThresholdResult:
    """One threshold of one test: where it lies, how it came there, and the counts and rates that it gives."""

    address: Address
    name: str
    rule: Rule
    specimens: Specimens
    ranked: Ranked  # the cases that it is counted in
    settings: Settings
    cut: Cut  # Where it differs by group, this is only what a group without a value of its own takes.
    origin: str = "fixed"  # as the JSON gives it
    is_chosen: bool = False  # these data had a say in it
    criterion: Criterion | None = None
    choice: Choice | None = None
    rounded_from: Criterion | None = None
    near: Nearby | None = None
    is_declared: bool = False
    printed_as: float | None = None
    kept_from: str = ""  # the earlier period's file, in which a criterion chose its value
    zone: ZoneEdge | None = None
    groups: tuple["ThresholdResult", ...] = ()  # each named after its group, and counted in that group's cases
    grouped_by: str = ""  # the name in print of the groups' column
    spelled: str = ""  # the rule in words, where a sign and a value would not say it
    withdrawn_promise: Criterion | None = None  # one that the study keeps, but that weighted cases cannot back

    def among(self, ranked: Ranked) -> "ThresholdResult":
        """The same rule in some of the cases, where it counts as fixed."""
        return replace(self, ranked=ranked, origin="fixed", is_chosen=False, criterion=None, choice=None)

    @property
    def curve(self) -> RocCurve:
        """The test's curve in the cases that this threshold is counted in."""
        return self.ranked.curve

    @property
    def scale(self) -> Scale:
        """What turns the test's ranks back into text."""
        return self.ranked.scores.scale

    @property
    def is_single(self) -> bool:
        """Whether it is one value on the test's scale, and so has a place on the curve."""
        return isinstance(self.rule, Cutoff)

    @property
    def has_one_value(self) -> bool:
        """Whether it can be moved or typed as a whole. A strategy's, a yes/no test's and the groups' cannot."""
        return not self.spelled

    @cached_property
    def point(self) -> int:
        """Its place on the curve, which is how many distinct scores meet it."""
        return point_of(self.curve, self.cut)

    @property
    def is_at_edge(self) -> bool:
        """Whether the program put it at the edge of what can be known."""
        return self.origin in EDGE_NAMES

    @property
    def follows_transfer(self) -> bool:
        """Whether it is the equivalent of the comparator's cut-off, or that cut-off itself for want of one."""
        return self.origin in CARRIED_NAMES

    def last_point_on(self, curve: RocCurve) -> int:
        """How far it can be dragged along its test's curve: while its positives are known, if any threshold's are."""
        reach = reach_of(self.ranked)
        last_known = reach.last_point_on(curve) if reach else 0
        return last_known or len(curve.scores)

    @property
    def calls(self) -> Calls:
        """Each entry's call, whether or not it enters the rates."""
        return self.specimens.calls(self.rule)

    @cached_property
    def counted_calls(self) -> Calls:
        """The calls that enter the rates."""
        return self.rule.counted(self.specimens)

    @cached_property
    def tally(self) -> Tally:
        """How many of each class got each call."""
        return self.rule.tally(self.specimens, self.ranked)

    @cached_property
    def counts(self) -> Confusion:
        """The matrix, with equivocal calls counted as the study says."""
        return self.tally.confusion(self.settings.equivocal)

    @cached_property
    def ungrouped(self) -> tuple[LeftOut, ...]:
        """The cases that have a result but no call, since it differs by group and they are in none."""
        if not isinstance(self.rule, ByGroup) or self.tally.confusion("wrong").seen.total == sum(self.ranked.valid):
            return ()
        cases = self.ranked.cases
        entries = self.rule.ungrouped(self.specimens).mask(len(cases)) & cases.known
        return (LeftOut(self.rule.why_ungrouped, np.flatnonzero(entries)),)

    def counts_along(self, points: Ints) -> Along:
        """The matrix that one value would have at each of these points of the curve, with this threshold's zone."""
        if not (self.is_single or self.groups):
            return Along.of(self.curve, points)
        zone = self.zone.cut if self.zone else None
        if self.settings.equivocal != "left-out":
            return Along.of(self.ranked.sweep(zone, self.settings.equivocal), points)
        positive = Along.of(self.ranked.sweep(zone, "negative"), points)
        not_negative = Along.of(self.ranked.sweep(zone, "positive"), points)
        return positive._replace(
            positives=positive.positives - (not_negative.tp - positive.tp),
            negatives=positive.negatives - (not_negative.fp - positive.fp),
        )

    def entries_with(self, outcome: str) -> CaseSet:
        """The entries behind one cell of its matrix, such as "fp"."""
        return self.ranked.cases.cell(self.counted_calls, CELLS[self.settings.equivocal], outcome)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        """Every rate and ratio of its matrix, with its interval, by the metric's key."""
        return measure(self.counts, confidence=self.settings.confidence, interval=self.settings.interval)

    @cached_property
    def yields(self) -> Yields:
        """Those found and the false alarms among the screened. They have values only in a weighted study."""
        cases = self.ranked.cases
        by_cluster = None
        if self.counts.is_weighted and not cases.are_independent:
            by_cluster = screened_by_cluster(cases, self.counted_calls.valid)
        return yields_of(self.tally, self.counts, self.settings.confidence, by_cluster)

    def metrics_as(self, counted_as: CountedAs) -> dict[str, Estimate]:
        """The metrics with equivocal calls counted in another way."""
        counts = self.tally.confusion(counted_as)
        if counts == self.counts and not self.tally.equivocal:
            return self.metrics
        return measure(counts, confidence=self.settings.confidence, interval=self.settings.interval)

    def share_of(self, call: Call) -> Estimate:
        """The share of equivocal calls among the valid ones, or of invalid ones among all results."""
        return self.tally.share_of(call, self.settings.confidence, self.settings.interval)

    @property
    def has_other_calls(self) -> bool:
        """Whether it has a zone, or gave any result that is neither positive nor negative."""
        return bool(self.zone or self.tally.equivocal or self.tally.invalid)

    @property
    def has_both_classes(self) -> bool:
        """Whether its matrix holds someone with the condition and someone without."""
        return bool(self.counts.positives and self.counts.negatives)

    @cached_property
    def at_prevalence(self) -> dict[str, Estimate] | None:
        """The predictive values at the stated prevalence, if there is one."""
        if self.settings.prevalence is None or not self.has_both_classes:
            return None
        return predictive_values(self.counts, self.settings.prevalence, self.settings.confidence)

    @property
    def crowd(self) -> Confusion:
        """The outcomes to expect from screening a thousand people or more."""
        counts = self.counts if self.has_both_classes else self.tally.confusion("wrong")
        return per_crowd(counts, float(assumed_prevalence(counts, self.settings.prevalence)))

    @property
    def missed_target(self) -> Criterion | None:
        """The criterion whose rate it was chosen for, if rounding or equivocal calls leave it below that."""
        criterion = self.criterion or self.rounded_from
        if criterion is None or criterion.kind.guards is None or criterion.amount is None or self.broken_promise:
            return None
        counts = self.counts
        if not METRICS[criterion.kind.guards].is_knowable(counts):
            return None
        hits = counts.tp if criterion.kind.guards == "sensitivity" else counts.tn
        cases = criterion.guarded_cases(counts)
        reached = hits / cases if cases else None
        if criterion.kind.promises:
            reached = proportion(int(hits), int(cases), self.settings.confidence, "exact").low
        return criterion if reached is not None and reached < criterion.amount - 1e-10 else None

    @property
    def broken_promise(self) -> str:
        """Why there are too few cases for the promise that it follows, or nothing."""
        if self.groups:
            for group in self.groups:
                if why := group.broken_promise:
                    return f"In {group.name}: {why}"
            return ""
        criterion = self.criterion
        if criterion is None or not criterion.kind.promises or criterion.amount is None:
            return ""
        cases = criterion.guarded_cases(self.counts)
        needed = fewest_cases(criterion.amount, self.settings.confidence)
        if cases >= needed:
            return ""
        side = "positive" if criterion.kind.guards == "sensitivity" else "negative"
        promised = f"{formatting.level(criterion.amount)} at {formatting.level(self.settings.confidence)} confidence"
        return f"A promise of {promised} takes at least {needed:,} {side} cases, and there are {cases:,}."

    @property
    def value(self) -> float | None:
        """Its value as a number. None where it differs by group, or is a limit or a grade."""
        return None if self.groups else self.scale.plain_value(self.cut.value)

    @cached_property
    def value_text(self) -> str:
        """Its value in print: whole where it was given, and otherwise as short as makes the same calls."""
        # Both cohorts print one value, unless the digits that it leaves off decide a call here.
        if self.printed_as is not None and point_of(self.curve, Cut(self.cut.rule, self.printed_as)) == self.point:
            return formatting.number(self.printed_as)
        if self.origin == "fixed" or self.rounded_from or self.follows_transfer:
            return self.scale.text(self.cut.value)
        reach = reach_of(self.ranked)
        return self.scale.short_text(self.cut, reach.everyone if reach else self.curve)

    @property
    def cut_text(self) -> str:
        """Its sign and its value."""
        return formatting.rule_text(self.cut.rule, self.value_text)

    @property
    def text(self) -> str:
        """The rule in print: its sign and value, or words where those would not say it."""
        return self.spelled or self.cut_text

    @property
    def text_with_unit(self) -> str:
        """The rule in print, followed by the test's unit where its value is a number."""
        has_unit = self.scale.printed_unit and self.value is not None
        return f"{self.text} {self.scale.printed_unit}" if has_unit else self.text
