"""Sentences and tables that compare tests or groups, which the window and the PDF both show."""

from collections.abc import Sequence

from rocviewer.core import Estimate
from rocviewer.core.compare import Difference, holm
from rocviewer.core.hull import Vertex
from rocviewer.core.metrics import METRICS
from rocviewer.core.summaries import Span
from rocviewer.model import comparisons, formatting, phrases
from rocviewer.model.comparisons import Comparison, Pair
from rocviewer.model.errors import listed
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult
from rocviewer.model.subgroups import Subgroup, group_differences
from rocviewer.report.document import Table
from rocviewer.report.threshold_parts import with_interval

_CLEAR_LEAD = 0.05
_MOST_TO_NAME = 4
_NOT_EQUAL = "which does not show that those are equally good"
MCNEMAR_NOTE = "McNemar's exact test, on the cases that both tests have. These p-values are not adjusted."


def _p(p: float | None) -> str:
    return formatting.DASH if p is None else formatting.p_relation(p).removeprefix("= ")


def _signed(estimate: Estimate) -> str:
    if estimate.value is None:
        return formatting.DASH
    if estimate.low is None or estimate.high is None:
        return formatting.index(estimate.value)
    return f"{formatting.index(estimate.value)} ({formatting.index(estimate.low)} to {formatting.index(estimate.high)})"


def _names(results: Results, pair: Pair) -> tuple[str, str]:
    return results.shown[pair.a].name, results.shown[pair.b].name


def verdict(results: Results, found: Comparison) -> str:
    """What the data support, by the adjusted p."""
    alpha, many = 1 - results.project.settings.confidence, len(found.pairs) > 1
    tested = sorted(
        (pair for pair in found.pairs if pair.p_adjusted is not None), key=lambda pair: pair.p_adjusted or 0
    )
    if not tested:
        return f"These tests cannot be compared: {found.pairs[0].difference.reason}."

    if len(results.shown) > _MOST_TO_NAME:
        return _verdict_on_many(results, tested, alpha)

    def p_of(pair: Pair) -> str:
        return f"{'adjusted ' * many}p {formatting.p_relation(pair.p_adjusted or 0)}"

    def better_first(pair: Pair) -> tuple[str, ...]:
        return _names(results, pair)[:: 1 if (pair.difference.estimate.value or 0) >= 0 else -1]

    clear = [pair for pair in tested if (pair.p_adjusted or 0) < alpha]
    claims = ["{} than for {}".format(*better_first(pair)) + f" ({p_of(pair)})" for pair in clear[:3]]
    more = f", and a difference in {formatting.counted(len(clear) - 3, 'more pair')}" if len(clear) > 3 else ""
    supported = (
        f"The data support a higher AUC for {listed(claims).replace(') and ', ') and for ')}{more}" if clear else ""
    )
    if len(clear) == len(tested):
        return f"{supported}."
    nearest = tested[len(clear)]
    others = len(tested) - len(clear) - 1
    undecided = "{} against {}".format(*better_first(nearest)) + f" ({p_of(nearest)})"
    undecided += f" or {'the' if others == 1 else 'any'} other pair" if others else ""
    return f"{f'{supported}; they' if clear else 'The data'} do not settle {undecided}, {_NOT_EQUAL}."


def _verdict_on_many(results: Results, tested: Sequence[Pair], alpha: float) -> str:
    best = max(range(len(results.shown)), key=lambda place: results.shown[place].auc.value)
    beaten = {
        pair.a + pair.b - best
        for pair in tested
        if (pair.p_adjusted or 0) < alpha and best == (pair.a if (pair.difference.estimate.value or 0) > 0 else pair.b)
    }
    close = [test.name for place, test in enumerate(results.shown) if place != best and place not in beaten]
    lead = f"{results.shown[best].name} has the highest AUC, and by the adjusted p the data put it above"
    if not close:
        return f"{lead} every other test."
    others = f"{len(beaten) or 'none'} of the other {len(results.shown) - 1}"
    return f"{lead} {others}; they do not settle it against {listed(close, 4)}, {_NOT_EQUAL}."


def pairs_table(results: Results, pairs: Sequence[Pair]) -> Table:
    rows = tuple(
        (
            *_names(results, pair),
            f"{pair.cases:,}",
            _signed(pair.difference.estimate),
            _p(pair.difference.p),
            _p(pair.p_adjusted),
        )
        for pair in pairs
    )
    difference = f"AUC A − B ({phrases.interval_heading(results.project.settings)})"
    return Table(
        ("Test A", "Test B", "Cases", difference, "p", "Adjusted p"),
        rows,
        (0.23, 0.23, 0.09, 0.25, 0.09, 0.11),
        "llrrrb",
    )


def pair_notes(results: Results, found: Comparison, pairs: Sequence[Pair]) -> list[str]:
    notes = [
        "DeLong's test on the cases that both tests have"
        + (f"; Holm's adjustment allows for {len(found.pairs):,} pairs." if found.joint else ".")
    ]
    if joint := found.joint:
        outcome = (
            f"not possible, since {joint.reason}"
            if joint.p is None
            else f"χ² = {joint.chi2:.2f}, {joint.df} df, p {formatting.p_relation(joint.p)}"
        )
        notes.append(
            f"Joint test that all the AUCs are equal, on {formatting.counted(found.joint_cases, 'case')}: {outcome}."
        )
    return (
        notes
        + [
            "{} and {}: ".format(*_names(results, pair)) + f"{pair.difference.reason}."
            for pair in pairs
            if pair.difference.reason
        ][:10]
    )


def _at_first_threshold(test: ClassifierResult) -> str:
    threshold = test.thresholds[0]
    rates = [formatting.percent(threshold.metrics[key].value or 0) for key in ("sensitivity", "specificity")]
    return f"{test.name} at {threshold.text} has {rates[0]} sensitivity and {rates[1]} specificity"


def where_each_leads(results: Results, pair: Pair) -> str:
    leads, tests = comparisons.leads_of(results), results.shown
    if tests[pair.a].is_yes_no or tests[pair.b].is_yes_no:  # such a test has one setting, and no curve to lead along
        return "; ".join(_at_first_threshold(tests[place]) for place in (pair.a, pair.b)) + "."
    parts = [
        f"{tests[a].name} leads {tests[b].name} most at {formatting.percent(1 - leads.at_fpr[a, b], 0)} specificity, "
        f"by {100 * leads.most[a, b]:.0f} points of sensitivity"
        if leads.most[a, b] >= _CLEAR_LEAD
        else f"{tests[a].name} is nowhere clearly ahead of {tests[b].name}"
        for a, b in sorted([(pair.a, pair.b), (pair.b, pair.a)], key=lambda order: -tests[order[0]].auc.value)
    ]
    return "; ".join(parts) + "."


def _rates(threshold: ThresholdResult) -> tuple[str, ...]:
    estimates = ((METRICS[key], threshold.metrics[key]) for key in ("sensitivity", "specificity"))
    return tuple(formatting.DASH if one.value is None else with_interval(metric, one) for metric, one in estimates)


def first_thresholds_table(results: Results) -> Table:
    rows = tuple((test.name, test.thresholds[0].text_with_unit, *_rates(test.thresholds[0])) for test in results.ranked)
    return Table(("Test", "Positive if", "Sensitivity", "Specificity"), rows, (0.34, 0.2, 0.23, 0.23), "llrr")


def mcnemar_table(results: Results, pairs: Sequence[Pair]) -> Table:
    rows = tuple((*_names(results, pair), *map(_p, comparisons.mcnemar_p(results, pair))) for pair in pairs)
    return Table(("Test A", "Test B", "p for sensitivity", "p for specificity"), rows, (0.32, 0.32, 0.18, 0.18), "llrr")


def hull_verdict(results: Results, vertices: Sequence[Vertex]) -> str:
    never = [result.name for result in comparisons.dominated(results, vertices)]
    if not never:
        return "Each test touches the hull, so is the best at some cost and prevalence, if perhaps an extreme one."
    return f"Never the best in these data, at any cost or prevalence: {listed(never)}."


def cheapest_verdict(results: Results, vertices: Sequence[Vertex]) -> str:
    best, slope = comparisons.cheapest(results, vertices)
    stated = results.project.settings.prevalence
    lead = "At this sample's prevalence" if stated is None else f"At {formatting.level(stated)} prevalence"
    if not best.owners:
        return f"{lead}, no test costs less than calling everyone {'positive' if best.tpr else 'negative'}."
    test = results.shown[best.owners[0][0]]
    rule = test.scale.point_text(test.curve, best.owners[0][1])
    ties = sum(len(one.owners) for one in vertices if one.tpr - slope * one.fpr == best.tpr - slope * best.fpr) - 1
    tied = f" It ties with {formatting.counted(ties, 'other threshold')}, and misses no more." if ties else ""
    return f"{lead}, {test.name} at {rule} costs least.{tied}"


def span_title(span: Span) -> str:
    rate = "specificity" if span.axis == "spec" else "sensitivity"
    return f"Partial AUC for {rate} ≥ {formatting.level(span.bound)}"


def partial_cells(span: Span, result: ClassifierResult, interval: tuple[float, float] | None) -> tuple[str, str]:
    area = span.area(result.curve.tp, result.curve.fp)
    limits = "" if interval is None else f" ({interval[0]:.4f}–{interval[1]:.4f})"
    return f"{area:.4f}{limits}", formatting.index(span.standardized(area))


def partial_table(results: Results, span: Span, intervals: Sequence[tuple[float, float] | None]) -> Table:
    rows = tuple(
        (test.name, *partial_cells(span, test, one)) for test, one in zip(results.ranked, intervals, strict=True)
    )
    area = f"Area of {1 - span.bound:.4g} possible ({phrases.interval_heading(results.project.settings)})"
    return Table(("Test", area, "Standardised (0.5 is chance)"), rows, (0.36, 0.36, 0.28), "lrr")


def groups_table(groups: Sequence[Subgroup], threshold: ThresholdResult) -> Table:
    def row(group: Subgroup) -> tuple[str, ...]:
        own, auc = group.at(threshold), group.auc
        lacking = "no negatives" if group.curve.positives else "no positives" if group.curve.negatives else "no cases"
        area = f"{formatting.index(auc.value)} ({formatting.auc_range(auc)})" if auc else lacking
        return group.name, area, *(f"{getattr(own.counts, key):,}" for key in ("tp", "fn", "fp", "tn")), *_rates(own)

    header = (
        "Group",
        f"AUC ({phrases.interval_heading(threshold.settings)})",
        "TP",
        "FN",
        "FP",
        "TN",
        "Sensitivity",
        "Specificity",
    )
    return Table(header, tuple(map(row, groups)), (0.14, 0.18, 0.075, 0.075, 0.075, 0.085, 0.185, 0.185), "lrrrrrrr")


def group_pairs_table(groups: Sequence[Subgroup], results: Results) -> Table:
    def outcome(difference: Difference) -> str:
        return difference.reason or _p(difference.p)

    settings = results.project.settings
    rows = tuple(
        (a.name, b.name, _signed(one.estimate), outcome(one))
        for a, b, one in group_differences(groups, settings.confidence)
    )
    header = ("Group A", "Group B", f"AUC A − B ({phrases.interval_heading(settings)})", "p, not adjusted")
    return Table(header, rows, (0.2, 0.2, 0.27, 0.33), "llrr")


def groups_verdict(groups: Sequence[Subgroup], confidence: float) -> str:
    pairs = group_differences(groups, confidence)
    adjusted = [
        (p, a, b) for p, (a, b, _) in zip(holm([one.p for *_, one in pairs]), pairs, strict=True) if p is not None
    ]
    if not adjusted:
        return "These groups' AUCs cannot be compared."
    p, a, b = min(adjusted, key=lambda one: one[0])
    evidence = f"{'adjusted ' * (len(adjusted) > 1)}p {formatting.p_relation(p)}"
    if p < 1 - confidence:
        return f"The data support a different AUC in {a.name} than in {b.name} ({evidence})."
    return f"The data show no clear difference in AUC between the groups ({evidence}), though there may be one."


def ungrouped_note(result: ClassifierResult, groups: Sequence[Subgroup]) -> str:
    without = (
        result.curve.positives
        + result.curve.negatives
        - sum(one.curve.positives + one.curve.negatives for one in groups)
    )
    note = "TP are found, FN missed, FP false alarms and TN cleared."
    return note + (f" In no group, for want of a value: {formatting.counted(without, 'case')}." if without else "")
