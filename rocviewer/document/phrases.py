"""Sentences about the data and a threshold, which the window and the reports share."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from rocviewer.core import Auc, Confusion
from rocviewer.core.calls import Call, CountedAs
from rocviewer.core.criteria import Criterion
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.core.rules import NEGATED
from rocviewer.data.choice import ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.met_words import without_names
from rocviewer.data.groups import group_label
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Condition
from rocviewer.data.steps.step import Step
from rocviewer.data.table import SEPARATORS, Table, folded
from rocviewer.data.weighting.verification import unverified_gaps
from rocviewer.document.glossary import Glossary
from rocviewer.document.kinds import RATE, metric_kind
from rocviewer.document.people import is_complete, known_amount
from rocviewer.document.unknown import edge_origin, yield_finding
from rocviewer.document.view import View
from rocviewer.model.cache import CACHE
from rocviewer.model.notices import not_stood_for, treat_names
from rocviewer.model.panels import cross_validated
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.scores import ColumnScore, Panel
from rocviewer.model.transfer import CARRIED
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted

_MOST_GAPS_NAMED = 3
S = TypeVar("S", bound=Step)
_LONGEST_STEP = 120
_LONGEST_VALUE = 12
_TREATED_AS = {
    "low": "ranks lowest",
    "high": "ranks highest",
    "missing": "is missing",
    "equivocal": "is equivocal",
    "invalid": "is a failed run",
}
_AUC_METHODS = {
    "delong": "DeLong",
    "obuchowski": "Obuchowski",
    "score": "score method",
    "widened": "cautious interval",
    "weighted": "weighted interval",
}


def population(counts: Confusion) -> str:
    """Whom a predictive value holds for."""
    return "in this population" if counts.is_weighted else "in this sample"


def cases_seen(counts: Confusion, words: Glossary) -> str:
    """What estimates rest on, such as "200 cases seen with the condition and 271 without it"."""
    seen = counts.seen
    return (
        f"{formatting.counted(seen.positives, 'case')} seen {words.positives} and {seen.negatives:,} {words.negatives}"
    )


def estimated_rates(threshold: ThresholdResult, words: Glossary, interval: str) -> str:
    """For weighted cases, such as "an estimated sensitivity of 81.9% (95% CI 70.1–91.0%) and specificity of …"."""

    def rate(key: str, lead: str) -> str:
        estimate = threshold.metrics[key]
        return f"{words.rate(key)} of {RATE.text(estimate, 'value')} ({lead}{RATE.text(estimate, 'interval')})"

    return f"an estimated {rate('sensitivity', interval + ' ')} and {rate('specificity', '')}"


def sample_prevalence(counts: Confusion) -> str:
    """The prevalence of the cases themselves, such as "in this sample, at 12.0% prevalence"."""
    if not (counts.total and is_complete(counts)):
        return population(counts)
    if counts.is_weighted:
        return f"at an estimated {formatting.percent(counts.positives / counts.total)} prevalence"
    return f"in this sample, at {formatting.percent(counts.positives / counts.total)} prevalence"


def assumed_prevalence(threshold: ThresholdResult) -> str:
    """The prevalence that a cost or a predictive value goes by: the stated one, or else the cases' own."""
    stated = threshold.settings.prevalence
    return sample_prevalence(threshold.counts) if stated is None else f"at {formatting.level(stated)} prevalence"


def crowd_outcomes(crowd: Confusion, words: Glossary) -> str:
    """The four outcomes of screening a crowd, on one line."""
    return " · ".join(words.tally(outcome, getattr(crowd, outcome)) for outcome in ("tp", "fn", "fp", "tn"))


def predictive_lines(threshold: ThresholdResult) -> list[str]:
    """The PPV and NPV at the stated prevalence."""
    values = (threshold.at_prevalence or {}).items()
    return [f"{METRICS[key].short_label} {metric_kind(METRICS[key]).text(estimate)}" for key, estimate in values]


def origin(threshold: ThresholdResult) -> str:
    """Where a threshold's value came from, in a few words."""
    if threshold.is_chosen:
        return "Chosen from these data"
    if threshold.is_at_edge:
        return edge_origin(threshold)
    if threshold.origin == CARRIED:
        return "Carried over from the comparator's cut-off"
    if threshold.follows_transfer:
        return "The old cut-off, for want of an equivalent"
    if threshold.near:
        return f"Typed near {threshold.near.text}, which came from these data"
    if threshold.kept_from:
        return f"Kept from {threshold.kept_from}"
    if threshold.is_declared:
        return "Set before these data were seen"
    return "A fixed value" if threshold.origin == "fixed" else "The test's own positive result"


def purpose(criterion: Criterion, words: Glossary) -> str:
    """What a criterion looks for."""
    return words.fill(criterion.kind.meaning, formatting.criterion_amount(criterion))


def how_chosen(threshold: ThresholdResult, words: Glossary) -> str:
    """What follows "chosen from these data", with its leading space, if a criterion did the choosing."""
    criterion = threshold.criterion or threshold.rounded_from
    if criterion is None or not threshold.is_chosen:
        return ""
    if threshold.rounded_from:
        below = " below that" if threshold.missed_target else ""
        return f" for {purpose(criterion, words)}, and then rounded{below}"
    assuming = f", {assumed_prevalence(threshold)}" if criterion.kind.amount == "cost" else ""
    within = " within each group" if threshold.groups else ""
    return f" for {purpose(criterion, words)}{within}{assuming}"


def origin_in_full(threshold: ThresholdResult, words: Glossary) -> str:
    """Where a threshold's value came from, and what it was chosen for."""
    return origin(threshold) + how_chosen(threshold, words)


def filled_formula(metric: Metric, counts: Confusion) -> str:
    """A metric's formula with the matrix's numbers in it, and "?" for a cell that cannot be known."""

    def filled(name: re.Match[str]) -> str:
        amount = known_amount(counts, name[0].lower())
        return "?" if amount is None else formatting.people(amount)

    return re.sub("[TF][PN]", filled, metric.formula)


def class_counts(dataset: Dataset, words: Glossary | None = None) -> str:
    """Such as "120 rows: 20 positive, 97 negative, 3 left out"."""
    names = words.classes if words and words.has_named_classes else ("positive", "negative")
    are_rows = dataset.total == len(dataset.table) and not dataset.steps
    whole = formatting.counted(dataset.total, "row" if are_rows else "case")
    classes = [f"{dataset.positives:,} {names[0]}", f"{dataset.negatives:,} {names[1]}"]
    if dataset.choice.is_unsplit:
        classes = [f"{dataset.positives + dataset.negatives:,} graded by {dataset.truth.column}"]
    return f"{whole}: {', '.join([*classes, *outside_classes(dataset, dataset.without_truth)])}"


def outside_classes(dataset: Dataset, cases: int) -> list[str]:
    """Such as "292 lost to follow-up" and "3 left out", of so many cases that include all those without a truth."""
    is_split = dataset.choice.is_graded and not dataset.choice.is_unsplit  # A grade in neither class still counts.
    sizes = {"in neither class" if is_split else "left out": cases}
    if weighting := dataset.weighting:
        allowed_for = dataset.without_truth - sum(dataset.size_of(group.cases) for group in not_stood_for(dataset))
        name = "lost to follow-up" if weighting.kind == "follow-up" else "not verified"
        sizes = {name: allowed_for, "left out": cases - allowed_for}
    return [f"{size:,} {name}" for name, size in sizes.items() if size]


def _among_unverified(dataset: Dataset, result: TestResult) -> Counter[str] | None:
    """How many of the unverified have each kind of gap. None for a test that is worked out for the verified alone."""
    verification = dataset.verification
    if verification is None or verification.handling != "weigh":
        return Counter()
    score = result.test.score
    if not isinstance(score, ColumnScore):
        return None
    return dataset.sizes_by_kind(group for name, group in unverified_gaps(dataset) if name == score.column)


def _neither(result: TestResult, of_unverified: Counter[str] | None) -> list[str]:
    """Such as "3 equivocal" and "81 invalid"."""
    threshold = result.in_use
    parts = []
    for kind, size in (("equivocal", threshold.tally.equivocal), ("invalid", threshold.tally.invalid)):
        is_by_zone = kind == "equivocal" and threshold.zone is not None
        weighting = threshold.specimens.dataset.weighting
        if weighting and weighting.kind == "verification" and (of_unverified is None or is_by_zone):
            if size:
                parts.append(f"{size:,} {kind} among the verified")
        else:
            total = size + of_unverified[kind] if of_unverified else size
            if total:
                parts.append(f"{total:,} {kind}")
    return parts


def case_counts(view: View) -> str:
    """The classes, and then the cases that a shown test leaves out for want of a result."""
    dataset = view.dataset
    sizes = {result: dataset.sizes_by_kind(result.left_out) for result in view.results.shown}
    clauses = [class_counts(dataset, view.words)]
    of_unverified = {result: _among_unverified(dataset, result) for result in view.results.shown}
    for result, more in of_unverified.items():
        sizes[result].update(more or {})
    for result in view.results.shown[:_MOST_GAPS_NAMED]:
        if worded := _neither(result, of_unverified[result]):
            clauses.append(f"{result.name} gave {listed(worded)}")
    if gaps := [f"{by_kind['']:,} of {result.name}" for result, by_kind in sizes.items() if by_kind[""]]:
        named = gaps[:_MOST_GAPS_NAMED]
        if others := len(gaps) - len(named):
            named.append(f"some of {formatting.counted(others, 'other test')}")
        also = "also " if dataset.without_truth and not_stood_for(dataset) else ""
        # The unverified are counted already, and are not left out for this.
        is_of_all = any(more and more[""] for more in of_unverified.values())
        lead = "no result" if is_of_all else f"{also}left out for want of a result"
        clauses.append(f"{lead}: {listed(named)}")
    done = dataset.preparation.done() if dataset.preparation else ()
    lost_by_steps = any(step.removes_rows and len(effect.rows) for step, effect in done)
    if dataset.without_truth or lost_by_steps or any(sizes.values()):
        return "; ".join(clauses)
    return f"{clauses[0]}, 0 left out"


def truth_definition(view: View) -> str:
    """Which labels are positive and which negative, with the user's names for them."""
    truth = view.dataset.truth
    names = view.study.class_names
    cohort = view.dataset.cohort
    follow_up = view.dataset.choice.follow_up
    if cohort and follow_up:
        event = f"{listed(truth.positive_labels, 12)} by {cohort.times.text(follow_up.horizon)}"
        named = f" ({names.positive})" if names.positive else ""
        competing = f", or a competing event ({cohort.competing})," if cohort.competing else ""
        return f"{truth.column}: {event} is positive{named}; being followed that long without it{competing} is negative"
    if view.dataset.choice.is_unsplit:
        return f"the grades in the column {quoted(truth.column or '')}"
    labels = (*truth.positive_labels, "", *truth.negative_labels)
    if truth.column and not any(names) and tuple(map(folded, labels)) == ("positive", "", "negative"):
        return f"the column {quoted(truth.column)}"
    lead = "the column " if truth.column is None else ""
    negatives = ("a blank",) if truth.lists_only_diagnoses else truth.negative_labels
    sides = zip((truth.positive_labels, negatives), ("positive", "negative"), names, strict=True)
    parts = []
    for side_labels, side, name in sides:
        verb = "are" if len(side_labels) > 1 else "is"
        named = f" ({name})" if name else ""
        parts.append(f"{lead}{listed(side_labels, 12)} {verb} {side}{named}")
    return "; ".join(parts) if truth.column is None else f"{truth.column}: {'; '.join(parts)}"


def how_read(table: Table, choice: ColumnChoice, safe_names: Mapping[Treat, str] | None = None) -> list[str]:
    """What was detected or answered when the file was read. An export gives `safe_names`, which hide free text."""
    names = safe_names or {treat: quoted(treat.text) for treat in choice.treats}
    detected = table.found
    parts = []
    if detected.sheet:
        parts.append(f"sheet {quoted(detected.sheet)}")
    if detected.encoding:
        parts.append(f"{detected.encoding.upper()} text")
    if detected.separator:
        parts.append(f"separated by {SEPARATORS.get(detected.separator, quoted(detected.separator))}")
    if detected.decimal:
        parts.append("decimal comma" if detected.decimal == "," else "decimal point")
    if detected.header_row is not None:
        parts.append(f"header in row {detected.header_row}" if detected.header_row else "no header")
    if choice.id:
        parts.append(f"cases named by {quoted(choice.id)}")
    if choice.count:
        parts.append(f"cases counted in {quoted(choice.count)}")
    for treat in choice.treats:
        where = f" in {treat.column}" if treat.column else ""
        parts.append(f"{names[treat]} {_TREATED_AS[treat.treatment]}{where}")
    parts += [f"{levels.column} ordered {' < '.join(levels.grades)}" for levels in choice.levels]
    return parts


def file_facts(role: str, table: Table, dataset: Dataset | None = None) -> Iterator[tuple[str, str]]:
    """What the record says of a file, and of how the cells of its `dataset` count."""
    choice = dataset.choice if dataset else ColumnChoice()
    names = treat_names(dataset) if dataset else None
    yield role, f"{table.source.name}, {formatting.counted(len(table), 'row')}"
    yield "SHA-256", table.sha256
    yield "Read as", "; ".join(how_read(table, choice, names)) or "a statistics file"


def printable(step: S, dataset: Dataset) -> S:
    """The step as an export may word it: without a name that its formula looks for."""
    if not isinstance(step, Condition | Compute):
        return step
    formula = CACHE.of(dataset).get(
        "printable", step.formula, lambda: without_names(step.formula, dataset.table, dataset.choice.id), keep=50
    )
    return replace(step, formula=formula)


def preparation_summary(dataset: Dataset) -> str:
    """The steps in one sentence, or nothing if there are none."""
    if not dataset.preparation:
        return ""
    done = dataset.preparation
    parts = [printable(step, dataset).text for step, _ in done.done() if not isinstance(step, Correct | Exclude)]
    if corrected := len(done.of_kind(Correct)):
        parts.append(f"Corrected {formatting.counted(corrected, 'value')}")
    if excluded := done.of_kind(Exclude):
        reasons = listed(list(dict.fromkeys(step.reason for step, _ in excluded)), 3)
        already = sum(not len(effect.rows) for _, effect in excluded)
        overlap = f", {already:,} of them already out" if already else ""
        parts.append(f"Left out {formatting.counted(len(excluded), 'case')} ({reasons}){overlap}")
    return "; ".join(part if len(part) <= _LONGEST_STEP else part[:_LONGEST_STEP] + "…" for part in parts)


def cross_validated_text(view: View, result: TestResult) -> str:
    """A panel's cross-validated AUC, or "…" while it is being worked out."""
    panel = result.test.score
    assert isinstance(panel, Panel)
    area = view.peek(cross_validated(view.study, panel))
    if area is None:
        return "…"
    return "unknown, with so few clusters" if math.isnan(area) else formatting.index(area)


def auc_method(auc: Auc) -> str:
    """The name of the interval on show."""
    return _AUC_METHODS[auc.method]


def counted_as(reading: CountedAs, words: Glossary) -> str:
    """How equivocal results enter the rates."""
    side = "discordant" if reading == "wrong" and words.is_agreement else reading
    return "left out" if reading == "left-out" else f"counted as {side}"


def equivocal_clause(threshold: ThresholdResult, words: Glossary) -> str:
    """Such as "3 equivocal results counted as wrong", or nothing if there are none."""
    equivocal = threshold.tally.equivocal
    if not equivocal:
        return ""
    return f"{formatting.counted(equivocal, 'equivocal result')} {counted_as(threshold.settings.equivocal, words)}"


def with_equivocal(thresholds: Sequence[ThresholdResult], words: Glossary) -> str:
    """A clause to follow figures at these thresholds, if any of them made an equivocal call."""
    if doubting := [threshold for threshold in thresholds if threshold.tally.equivocal]:
        return f", with equivocal results {counted_as(doubting[0].settings.equivocal, words)}"
    return ""


def zone_text(threshold: ThresholdResult) -> str:
    """The results that its zone takes in, such as "≥ 0.9, < 1.1"."""
    assert threshold.zone is not None
    outer = threshold.scale.rule_text(threshold.zone.cut, threshold.curve)
    if threshold.groups:
        return f"{outer}, up to the group's threshold"
    return f"{outer}, {formatting.rule_text(NEGATED[threshold.cut.rule], _short_value(threshold))}"


def rule_in_full(threshold: ThresholdResult) -> str:
    """All that decides a call: every group's value, and the zone."""
    text = threshold.text_with_unit
    if isinstance(threshold.rule, ByGroup):
        text = ", ".join(
            f"{group.text_with_unit} ({group_label(threshold.grouped_by, group.name)})" for group in threshold.groups
        )
    return f"{text}; equivocal {zone_text(threshold)}" if threshold.zone else text


def band_text(met: ThresholdResult | None, unmet: ThresholdResult | None) -> str:
    """The results that meet one threshold but not the next, such as "≥ 0.08 and < 0.44"."""
    limits = [met.cut_text] if met else []
    if unmet:
        limits.append(formatting.rule_text(NEGATED[unmet.cut.rule], unmet.value_text))
    return " and ".join(limits)


def _short_value(threshold: ThresholdResult) -> str:
    """A threshold's value, shortened if it is long.

    A threshold that was carried to other cases has every digit of the value that was chosen.
    """
    if len(threshold.value_text) <= _LONGEST_VALUE:
        return threshold.value_text
    return threshold.scale.short_text(threshold.cut, threshold.curve)


def call_name(threshold: ThresholdResult, call: Call) -> str:
    """A call's name, with the results that it stands for where those are one stretch of numbers."""
    name = call.text.capitalize()
    if threshold.spelled:
        return name
    if call == Call.POSITIVE:
        return f"{name} ({formatting.rule_text(threshold.cut.rule, _short_value(threshold))})"
    if call == Call.NEGATIVE:
        edge = threshold.zone.cut if threshold.zone else threshold.cut
        value = threshold.scale.short_text(edge, threshold.curve) if threshold.zone else _short_value(threshold)
        return f"{name} ({formatting.rule_text(NEGATED[edge.rule], value)})"
    return f"{name} ({zone_text(threshold)})" if call == Call.EQUIVOCAL and threshold.zone else name


def finding(view: View) -> str:
    """The report's first sentence."""
    words = view.words
    threshold = view.threshold
    counts = threshold.counts
    metrics = threshold.metrics
    reading = equivocal_clause(threshold, words)
    if view.result.is_yes_no and not view.result.test.score.made_from:
        lead = f"With {reading}, " if reading else ""
    else:
        lead = f"At {threshold.text_with_unit}, " + (f"and with {reading}, " if reading else "")

    if not is_complete(counts):
        return f"{lead}{view.result.name} {yield_finding(view)}"
    if counts.is_weighted:
        rates = estimated_rates(threshold, words, view.interval)
        return f"{lead}{view.result.name} has {rates}, from {cases_seen(counts, words)}."
    seen = counts.seen

    def rate(key: str, lead: str = "") -> str:
        return f"{words.rate(key)} {RATE.text(metrics[key], 'value')}, {lead}{RATE.text(metrics[key], 'interval')}"

    return (
        f"{lead}{view.result.name} {words.found} {seen.tp:,} of "
        f"{formatting.counted(seen.positives, 'case')} {words.positives} "
        f"({rate('sensitivity', view.interval + ' ')}) "
        f"and {words.cleared} {seen.tn:,} of {seen.negatives:,} {words.negatives} ({rate('specificity')})."
    )
