"""Edits to a study's thresholds. Each is a function from one study to the next."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import count, pairwise
from typing import Any

from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import cut_at
from rocviewer.core.rules import SYMBOLS, Cut, Sign, split_rule
from rocviewer.data.table import folded
from rocviewer.model.edits.study_edits import change_settings, change_test, find_test
from rocviewer.model.names import checked_name
from rocviewer.model.results.promises import NO_PROMISE, as_target
from rocviewer.model.results.reach import WHY_UNKNOWN, binding_reach
from rocviewer.model.results.results import analyse_test, scores_of
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.results.writing import round_cut, writing_of
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.scores import Panel
from rocviewer.model.study import RULE_IN, RULE_OUT, Address, GroupCut, Nearby, PerGroup, Study, Test, Threshold
from rocviewer.model.typed import typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

_FURTHEST_ROUNDING = Decimal("0.3")  # as a share of the value: 100 is no rounding of 70.83


def set_thresholds(study: Study, test_id: int, thresholds: Iterable[Threshold]) -> Study:
    """Replaces a test's thresholds.

    Thresholds that are new get ids. If the one in use is gone, the first takes its place.
    """
    fresh = count(max(threshold.id for threshold in study.test(test_id).thresholds) + 1)
    numbered = tuple(threshold if threshold.id else replace(threshold, id=next(fresh)) for threshold in thresholds)
    in_use = study.test(test_id).in_use_id
    is_kept = any(threshold.id == in_use for threshold in numbered)
    return change_test(study, test_id, thresholds=numbered, in_use_id=in_use if is_kept else 0)


def last_threshold(study: Study, test_id: int, back: int = 1) -> Address:
    """The address of the threshold that is `back` from the end, where new ones are added."""
    return Address(test_id, study.test(test_id).thresholds[-back].id)


def _set(
    study: Study,
    at: Address,
    setting: Cut | Criterion,
    dragged: bool = False,
    rounded_from: Criterion | None = None,
    near: Nearby | None = None,
) -> Study:
    """Gives a threshold another value or criterion. Its name, zone and groups stay."""
    stored = study.threshold(at)
    formerly = stored.setting if isinstance(stored.setting, Criterion) else stored.formerly
    if isinstance(setting, Criterion):
        formerly = None
    changes: dict[str, Any] = {"dragged": dragged, "rounded_from": rounded_from, "formerly": formerly, "near": near}
    return change_threshold(study, at, setting=setting, is_declared=False, kept_as="", **changes)


def change_threshold(study: Study, at: Address, **changes: Any) -> Study:
    """Sets these fields of one threshold."""
    old = study.test(at.test).thresholds
    thresholds = (replace(threshold, **changes) if threshold.id == at.threshold else threshold for threshold in old)
    return change_test(study, at.test, thresholds=tuple(thresholds))


def _result(study: Study, at: Address) -> ThresholdResult:
    return analyse_test(study, at.test).threshold(at.threshold)


def drag_threshold(study: Study, at: Address, cut: Cut) -> Study:
    """Moves a threshold to a value that was picked by looking at these data."""
    if cut.direction != study.test(at.test).direction:
        return study
    return _set(study, at, picked_cut(study, at.test, cut), dragged=True)


def picked_cut(study: Study, test_id: int, cut: Cut) -> Cut:
    """The value to keep for a place that was picked on the curve: a round one, if it is a risk or computed."""
    test = study.test(test_id)
    writing = writing_of(study, test)
    if not (isinstance(test.score, Panel) or writing.is_risk or writing.is_computed) or cut.direction != test.direction:
        return cut
    return round_cut(analyse_test(study, test_id).ranked, cut)


def checked_cut(study: Study, test_id: int, rule: Sign, text: str) -> Cut:
    """A typed value as a cut, unless it is not on the test's scale or its rule contradicts the direction."""
    test = study.test(test_id)
    cut = Cut(rule, scores_of(study, test).scale.parse(text))
    if cut.direction != test.direction:
        raise InputError(
            f"The rule {SYMBOLS[rule]} contradicts {quoted(test.name)}: {test.direction} is positive.",
            "Switch the test's direction in the list of tests first.",
            Remedy.MAKE_LOWER_POSITIVE if cut.direction == "lower" else Remedy.MAKE_HIGHER_POSITIVE,
            test=quoted(test.score.text),
        )
    return cut


def named_cut(study: Study, text: str, flag: str) -> tuple[int, Cut]:
    """A test's id and its cut, from `COL>=V`. A name may itself hold < or >, so each is tried, the last first."""
    columns = {folded(test.score.text) for test in study.tests}
    starts = [sign.start() for sign in re.finditer("[<>≤≥]", text)]
    if not starts:
        raise InputError(
            f"{flag} cannot use {quoted(text)}.", 'Write it in quotes, as "COL>=0.22", with >=, >, <= or <.'
        )
    start = next((place for place in reversed(starts) if folded(text[:place]) in columns), starts[0])
    test = find_test(study, text[:start], flag)
    rule, value = split_rule(text[start:])
    assert rule is not None
    return test.id, checked_cut(study, test.id, rule, value)


def typed_cut(study: Study, test_id: int, rule: Sign, text: str) -> Cut:
    """A typed value as a cut. A rule in front of it wins over `rule`, unless the two are a result such as `<LOD`."""
    result = analyse_test(study, test_id)
    if result.is_probability and text.strip().endswith("%") and result.scale.unit != "%":
        share = typed_rate(text, None)
        if math.isfinite(share):
            text = repr(share)
    is_risk = result.is_probability and (result.test.is_risk or isinstance(result.test.score, Panel))
    if is_risk and (formatting.typed_number(text) or 0) > 1:
        raise InputError(f"{quoted(result.name)} is a risk between 0 and 1.", "Type it as 0.2 or 20%.")
    try:
        return checked_cut(study, test_id, rule, text)
    except InputError:
        typed_rule, value = split_rule(text)
        if typed_rule is None:
            raise
        return checked_cut(study, test_id, typed_rule, value)


def type_threshold(study: Study, at: Address, rule: Sign, text: str) -> Study:
    """Sets a threshold to a typed value.

    A typed value is fixed. Where it lies near one that came from these data, the user is to say which it is.
    """
    cut = typed_cut(study, at.test, rule, text)
    stored = study.threshold(at)
    if cut == stored.setting:
        return study
    return _set(study, at, cut, near=_nearby(study, at, cut))


def _nearby(study: Study, at: Address, cut: Cut) -> Nearby | None:
    """A value that these data gave any of the test's thresholds, if this could be a rounding of it."""
    own_first = sorted(study.test(at.test).thresholds, key=lambda threshold: threshold.id != at.threshold)
    for stored in own_first:
        address = Address(at.test, stored.id)
        # Trying another value in between does not hide that the chosen one has been seen.
        for setting in filter(None, (stored.setting, stored.formerly)):
            seen = _result(change_threshold(study, address, setting=setting, per_group=None), address)
            if near := near_to(cut, seen):
                return near
    return None


def near_to(cut: Cut, earlier: ThresholdResult) -> Nearby | None:
    """The value from these data that this could be a rounding of, by way of an earlier threshold."""
    is_number = earlier.scale.plain_value(cut.value) is not None
    if not (cut.value == earlier.cut.value or (is_number and is_rounding(cut.value, earlier.cut.value))):
        return None
    if earlier.origin == "fixed" or earlier.is_at_edge or earlier.follows_transfer:
        return earlier.near
    return Nearby(earlier.value_text, earlier.criterion or earlier.rounded_from)


def declare_rounded(study: Study, at: Address) -> Study:
    """Declares that the typed value is a rounding of the one near it, and so came from these data."""
    stored = study.threshold(at)
    if stored.near is None:
        return study
    criterion = stored.near.criterion
    return _set(study, at, stored.setting, dragged=criterion is None, rounded_from=criterion)


def is_rounding(typed: float, exact: float) -> bool:
    """Whether rounding up or down to the typed digits, or to a multiple of five, could give the typed value."""
    if not (math.isfinite(typed) and math.isfinite(exact)):
        return False
    short = Decimal(repr(typed)).normalize()
    long = Decimal(repr(exact))
    _, digits, exponent = short.as_tuple()
    reach = Decimal("2.5" if digits[-1] == 5 else 1).scaleb(int(exponent))
    return abs(short - long) < min(reach, _FURTHEST_ROUNDING * abs(long))


def fix_threshold(study: Study, at: Address, cut: Cut | None = None) -> Study:
    """Declares that the threshold, at this cut or as it is shown, was set before these data were seen."""
    stored = study.threshold(at)
    shown = _result(change_threshold(study, at, per_group=None), at)
    if cut is None:
        cut = shown.cut if shown.value is None else Cut(shown.cut.rule, shown.scale.parse(shown.value_text))
    zone = replace(stored.zone, dragged=False) if stored.zone else None
    groups = fixed_groups(stored.per_group, _result(study, at))
    study = _set(study, at, cut)
    return change_threshold(study, at, formerly=None, is_declared=True, zone=zone, per_group=groups)


def fixed_groups(groups: PerGroup | None, result: ThresholdResult) -> PerGroup | None:
    """With each group's present value as one that is set."""
    if groups is None or not isinstance(result.rule, ByGroup):
        return None
    return replace(
        groups, cuts=tuple(GroupCut(name, cutoff.cut) for name, cutoff in result.rule.cutoffs), criterion=None
    )


def set_rule(study: Study, at: Address, rule: Sign) -> Study:
    """Changes a threshold's sign. The value stays, and so does the fact that it came from these data."""
    current = _result(study, at)
    if current.cut.rule == rule:
        return study
    is_picked = study.threshold(at).origin != "fixed" and not current.follows_transfer
    return _set(study, at, Cut(rule, current.cut.value), dragged=is_picked, near=current.near)


def follow_criterion(study: Study, at: Address, criterion: Criterion) -> Study:
    """Lets a criterion choose this threshold from now on.

    A cost becomes the study's too, so that the hull's line of equal cost agrees with the threshold.
    """
    check_can_choose(study, at.test)
    if criterion.kind.amount == "cost":
        study = change_settings(study, cost=criterion.amount)
    if groups := study.threshold(at).per_group:  # It then chooses within every group.
        study = change_threshold(study, at, per_group=PerGroup(groups.column, groups.edges, criterion=criterion))
    return with_promises_kept(_set(study, at, criterion), [at])


def check_can_choose(study: Study, test_id: int) -> None:
    """Raises InputError for a test whose rates cannot be known, since every criterion needs them."""
    result = analyse_test(study, test_id)
    if binding_reach(result.ranked):
        raise InputError(
            f"No criterion can choose a threshold for {quoted(result.name)}: {WHY_UNKNOWN}, so its sensitivity and "
            "specificity cannot be known.",
            "Set the threshold yourself, or leave it at the edge of what can be known.",
        )


def go_to_edge(study: Study, at: Address) -> Study:
    """Puts a threshold at the edge of what can be known.

    Where no criterion can be followed, a threshold that has one stands at the edge of what can be known.
    """
    return _set(study, at, Criterion())


def with_promises_kept(study: Study, addresses: Iterable[Address]) -> Study:
    """The study, unless one of these thresholds makes a promise that its cases are too few for."""
    for at in addresses:
        setting = study.threshold(at).setting
        if not (isinstance(setting, Criterion) and setting.kind.promises):
            continue
        if study.dataset.weighting:
            plain = formatting.criterion_code(as_target(setting))
            raise InputError(NO_PROMISE, f"Aim at the rate instead ({plain}), and look at its interval.")
        # A yes/no test follows no criterion, but can no more keep this promise.
        if why := replace(_result(study, at), criterion=setting).broken_promise:
            raise InputError(f"{study.test(at.test).name}: {why}", "Promise less, or collect more cases.")
    return study


def add_threshold(study: Study, test_id: int) -> Study:
    """Adds a threshold to a test.

    The new one starts in the widest stretch of the curve that has no marker, where it can be seen and grabbed.
    """
    result = analyse_test(study, test_id)
    curve = result.curve

    def along(point: int) -> float:
        return float(curve.tp[point]) / curve.positives + float(curve.fp[point]) / curve.negatives

    last = result.in_use.last_point_on(curve)
    taken = sorted({0, last, *(min(threshold.point, last) for threshold in result.thresholds)})
    gaps = [(start, end) for start, end in pairwise(taken) if end - start > 1] or [(0, 1)]
    start, end = max(gaps, key=lambda gap: along(gap[1]) - along(gap[0]))
    middle = bisect_left(range(end - 1), (along(start) + along(end)) / 2, start + 1, key=along)
    added = Threshold(picked_cut(study, test_id, cut_at(curve, middle)), dragged=True)
    return set_thresholds(study, test_id, (*result.test.thresholds, added))


def is_untouched(test: Test) -> bool:
    """Whether the test still has just the threshold that it started with."""
    return [replace(threshold, id=0) for threshold in test.thresholds] == [Threshold()]


def add_grey_zone(study: Study, test_id: int) -> Study:
    """Adds a rule-out and a rule-in threshold. They take the place of a default that nobody has touched."""
    check_can_choose(study, test_id)
    names = {RULE_OUT: Criterion("sens", 0.95), RULE_IN: Criterion("spec", 0.95)}
    test = study.test(test_id)
    kept = []
    if not is_untouched(test):
        kept = [other for other in test.thresholds if folded(other.name) not in map(folded, names)]
    return set_thresholds(study, test_id, (*kept, *(Threshold(rule, name=name) for name, rule in names.items())))


def remove_threshold(study: Study, at: Address) -> Study:
    """Removes a threshold, unless it is its test's last."""
    others = [other for other in study.test(at.test).thresholds if other.id != at.threshold]
    if not others:
        raise InputError("A test keeps at least one threshold.")
    return set_thresholds(study, at.test, others)


def adopt_cheapest(study: Study, test_id: int, point: int) -> Study:
    """Adds the least-cost threshold, following its criterion where that picks this very point."""
    result = analyse_test(study, test_id)
    criterion = Criterion("cost", study.settings.cost)
    sweep = result.ranked.sweep(None, study.settings.equivocal)
    follows = criterion.choose(sweep, study.settings.prevalence).point == point
    cut = picked_cut(study, test_id, cut_at(result.curve, point))
    added = Threshold(criterion) if follows else Threshold(cut, dragged=True)
    # One that the test has already moves to the end, where the caller looks for the new one.
    old = sorted(result.test.thresholds, key=lambda threshold: replace(threshold, id=0) == added)
    return set_thresholds(study, test_id, old if replace(old[-1], id=0) == added else (*old, added))


def rename_threshold(study: Study, at: Address, name: str) -> Study:
    """Gives a threshold a name that no other of its test has."""
    taken = (other.name for other in analyse_test(study, at.test).thresholds if other.address != at)
    return change_threshold(study, at, name=checked_name(name, taken, "threshold"))
