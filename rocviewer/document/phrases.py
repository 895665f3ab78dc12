"""Sentences about the data and a threshold, which the window and the reports share."""

import math
import re
from collections.abc import Iterator, Sequence

from rocviewer.core import Auc, Confusion, Estimate
from rocviewer.core.criteria import Criterion
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.core.rules import NEGATED
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.table import SEPARATORS, Table, folded
from rocviewer.document.glossary import Glossary
from rocviewer.document.kinds import RATE, metric_kind
from rocviewer.document.view import View
from rocviewer.model.derived import ByGroup, Strategy
from rocviewer.model.panels import cross_validated
from rocviewer.model.results.calls import has_neither, is_qualitative, readings_of
from rocviewer.model.results.results import TestResult, ThresholdResult
from rocviewer.model.scores import Panel
from rocviewer.model.study import CountedAs
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted

_MOST_GAPS_NAMED = 3
_LONGEST_STEP, _LONGEST_VALUE = 120, 12


def sample_prevalence(counts: Confusion) -> str:
    return f"in this sample, at {formatting.percent(counts.positives / counts.total)} prevalence"


def assumed_prevalence(threshold: ThresholdResult) -> str:
    stated = threshold.settings.prevalence
    return sample_prevalence(threshold.counts) if stated is None else f"at {formatting.level(stated)} prevalence"


def crowd_outcomes(crowd: Confusion, words: Glossary) -> str:
    return " · ".join(words.tally(outcome, getattr(crowd, outcome)) for outcome in ("tp", "fn", "fp", "tn"))


def predictive_lines(threshold: ThresholdResult) -> list[str]:
    """The PPV and NPV at the stated prevalence."""
    values = (threshold.at_prevalence or {}).items()
    return [f"{METRICS[key].short_label} {metric_kind(METRICS[key]).text(estimate)}" for key, estimate in values]


def origin(threshold: ThresholdResult) -> str:
    if threshold.is_chosen:
        return "Chosen from these data"
    if threshold.is_declared:
        return "Set before these data were seen"
    return "A fixed value" if threshold.origin == "fixed" else "Set by the test's two results"


def purpose(criterion: Criterion, words: Glossary) -> str:
    """What a criterion looks for."""
    amount = formatting.criterion_amount(criterion)
    return criterion.kind.meaning.format(amount=amount, sensitivity=words.sensitivity, specificity=words.specificity)


def how_chosen(threshold: ThresholdResult, words: Glossary) -> str:
    """What follows "chosen from these data", with its leading space, if a criterion did the choosing."""
    criterion = threshold.criterion or threshold.rounded_from
    if criterion is None or not threshold.is_chosen:
        return ""
    if threshold.rounded_from:
        return f" for {purpose(criterion, words)}, and then rounded{' below that' * threshold.misses_target}"
    assuming = f", {assumed_prevalence(threshold)}" if criterion.kind.amount == "cost" else ""
    return f" for {purpose(criterion, words)}{assuming}"


def origin_in_full(threshold: ThresholdResult, words: Glossary) -> str:
    return origin(threshold) + how_chosen(threshold, words)


def filled_formula(metric: Metric, counts: Confusion) -> str:
    return re.sub("[TF][PN]", lambda name: f"{getattr(counts, name[0].lower()):,}", metric.formula)


def class_counts(dataset: Dataset, words: Glossary | None = None) -> str:
    """Such as "120 rows: 20 positive, 97 negative, 3 left out"."""
    names = words.classes if words and words.has_named_classes else ("positive", "negative")
    whole = formatting.counted(
        dataset.total, "row" if dataset.total == len(dataset.table) and not dataset.steps else "case"
    )
    left_out = f", {dataset.without_truth:,} left out" if dataset.without_truth else ""
    return f"{whole}: {dataset.positives:,} {names[0]}, {dataset.negatives:,} {names[1]}{left_out}"


def case_counts(view: View) -> str:
    """The classes, and then the cases that a shown test leaves out for want of a result."""
    dataset, counts = view.dataset, class_counts(view.dataset, view.words)
    sizes = {
        one: [(group.kind, dataset.size_of(group.cases)) for group in one.scores.left_out] for one in view.results.shown
    }
    gaps = [(one.name, gap) for one, own in sizes.items() if (gap := sum(size for kind, size in own if not kind))]
    for one, own in list(sizes.items())[:_MOST_GAPS_NAMED]:
        kinds = {kind: sum(size for other, size in own if other == kind) for kind, _ in own if kind}
        counts += f"; {one.name} gave {listed([f'{size:,} {kind}' for kind, size in kinds.items()])}" * bool(kinds)
    if not gaps and any(sizes.values()):
        return counts
    if not gaps:
        return counts if dataset.without_truth else f"{counts}, 0 left out"
    others = [f"some of {formatting.counted(len(gaps) - _MOST_GAPS_NAMED, 'other test')}"] * (
        len(gaps) > _MOST_GAPS_NAMED
    )
    named = listed([*(f"{gap:,} of {name}" for name, gap in gaps[:_MOST_GAPS_NAMED]), *others])
    return f"{counts}; {'also ' * bool(dataset.without_truth)}left out for want of a result: {named}"


def truth_definition(view: View) -> str:
    """Which labels are positive and which negative, with the user's names for them."""
    truth, names = view.dataset.truth, view.study.class_names
    labels = (*truth.positive_labels, "", *truth.negative_labels)
    if truth.column and not any(names) and tuple(map(folded, labels)) == ("positive", "", "negative"):
        return f"the column {quoted(truth.column)}"
    lead = "the column " if truth.column is None else ""
    sides = zip((truth.positive_labels, truth.negative_labels), ("positive", "negative"), names, strict=True)
    parts = [
        f"{lead}{listed(own, 12)} {'are' if len(own) > 1 else 'is'} {side}{f' ({name})' if name else ''}"
        for own, side, name in sides
    ]
    return "; ".join(parts) if truth.column is None else f"{truth.column}: {'; '.join(parts)}"


def how_read(table: Table, choice: ColumnChoice) -> list[str]:
    """What was detected or answered when the file was read."""
    found = table.found
    ranks = {"low": "ranks lowest", "high": "ranks highest", "missing": "is missing"}
    ranks |= {"equivocal": "is equivocal", "invalid": "is a failed run"}
    parts = [
        found.sheet and f"sheet {quoted(found.sheet)}",
        found.encoding and f"{found.encoding.upper()} text",
        found.separator and f"separated by {SEPARATORS.get(found.separator, quoted(found.separator))}",
        found.decimal and f"decimal {'comma' if found.decimal == ',' else 'point'}",
        None if found.header_row is None else f"header in row {found.header_row}" if found.header_row else "no header",
        choice.id and f"cases named by {quoted(choice.id)}",
        choice.count and f"cases counted in {quoted(choice.count)}",
        *(
            f"{quoted(one.text)} {ranks[one.treatment]}{f' in {one.column}' if one.column else ''}"
            for one in choice.treats
        ),
        *(f"{one.column} ordered {' < '.join(one.grades)}" for one in choice.levels),
    ]
    return list(filter(None, parts))


def file_facts(role: str, table: Table, choice: ColumnChoice | None = None) -> Iterator[tuple[str, str]]:
    """What the record says of a file."""
    yield role, f"{table.source.name}, {formatting.counted(len(table), 'row')}"
    yield "SHA-256", table.sha256
    yield "Read as", "; ".join(how_read(table, choice or ColumnChoice())) or "a statistics file"


def preparation_summary(dataset: Dataset) -> str:
    """The steps in one sentence, or nothing if there are none."""
    if not dataset.preparation:
        return ""
    done = dataset.preparation
    parts = [step.text for step, _ in done.done() if not isinstance(step, Correct | Exclude)]
    corrected, excluded = len(done.of_kind(Correct)), sum(bool(len(one.rows)) for _, one in done.of_kind(Exclude))
    reasons = list(dict.fromkeys(step.reason for step, one in done.of_kind(Exclude) if len(one.rows)))
    parts += [f"Corrected {formatting.counted(corrected, 'value')}"] * bool(corrected)
    parts += [f"Left out {formatting.counted(excluded, 'case')} ({listed(reasons, 3)})"] * bool(excluded)
    return "; ".join(part if len(part) <= _LONGEST_STEP else part[:_LONGEST_STEP] + "…" for part in parts)


def cross_validated_auc(view: View, result: TestResult) -> float | None:
    """None for a test that was not fitted to these cases, and while the window waits for it."""
    panel = result.test.score
    if not (isinstance(panel, Panel) and panel.is_fitted):
        return None
    area = view.peek(cross_validated(view.study, panel))
    return None if area is None or math.isnan(area) else area


def cross_validated_text(view: View, result: TestResult) -> str:
    panel = result.test.score
    assert isinstance(panel, Panel)
    area = view.peek(cross_validated(view.study, panel))
    return "…" if area is None else "unknown, with so few clusters" if math.isnan(area) else formatting.index(area)


def featured_combination(view: View) -> TestResult | None:
    """The panel or strategy that the Combine page is about: the active test, or else the nearest to it."""
    shown = [one for one in view.results.shown if isinstance(one.test.score, Panel | Strategy)]
    return min(
        shown, key=lambda one: (one is not view.test, view.test.id not in one.test.score.made_from), default=None
    )


def grouped_test(view: View) -> TestResult | None:
    """The test whose thresholds for each group are on show: the active one, or the one that it is made from."""
    score = view.test.test.score
    result = view.results.test(score.tests[0]) if isinstance(score, ByGroup) else view.test
    return result if result.test.per_group else None


def auc_method(auc: Auc) -> str:
    """The name of the interval on show."""
    names = {"delong": "DeLong", "obuchowski": "Obuchowski", "score": "score method", "widened": "cautious interval"}
    return names[auc.method]


def counted_as(reading: CountedAs, words: Glossary) -> str:
    """How equivocal results enter the rates."""
    side = "discordant" if reading == "wrong" and words.is_agreement else reading
    return "left out" if reading == "left-out" else f"counted as {side}"


def by_threshold_alone(tests: Sequence[TestResult]) -> str:
    """A clause on what becomes of these tests' equivocal results where only the threshold counts, if they have any."""
    has_words = any(group.kind == "equivocal" for one in tests for group in one.scores.left_out)
    has_zone = any(one.test.zone for one in tests)
    ways = [f"equivocal {'words' if has_zone else 'results'} left out"] * has_words
    ways += ["the equivocal zone as negative"] * has_zone
    return f", with {listed(ways)}" * bool(ways)


def positive_if(result: TestResult) -> str:
    """The rule by which a test is judged and applied."""
    cut = result.own_cut
    return (
        result.thresholds[0].text_with_unit
        if cut is None or result.thresholds[0].rule
        else result.scale.names.get(cut.value, result.scale.text(cut.value))
    )


def call_name(result: TestResult, call: str) -> str:
    """With the results that it stands for, where those are numbers."""
    first, zone = result.thresholds[0], result.test.zone
    if result.own_cut or call in ("invalid", "no result") or (call == "equivocal" and not zone):
        return call.capitalize()
    # A threshold that was carried to other cases has every digit of the value that was chosen.
    short = result.scale.short_text
    value = first.value_text if len(first.value_text) <= _LONGEST_VALUE else short(first.cut, result.curve)
    edges = [
        (first.cut.rule, value),
        (zone.cut.rule, short(zone.cut, result.curve)) if zone else (first.cut.rule, value),
    ]
    positive, outer = (formatting.rule_text(rule, text) for rule, text in edges)
    inner, opposite = (formatting.rule_text(NEGATED[rule], text) for rule, text in edges)
    return f"{call.capitalize()} ({ {'positive': positive, 'negative': opposite}.get(call, f'{outer}, {inner}') })"


def lead_figures(view: View, judges_own: bool = True) -> tuple[Confusion, dict[str, Estimate], str]:
    """The counts and metrics that lead page 1, with how they count equivocal results, if there are any.

    With `judges_own`, a yes/no test is counted at its own positive result even if its marker lies elsewhere. The
    window turns that off, since its figures must follow the marker.
    """
    is_judged = view.active == view.test.test.first and (has_neither(view.test) or leads_with_table(view))
    if not is_judged or (view.test.own_cut and not judges_own and view.threshold.point != 1):
        return view.threshold.counts, view.threshold.metrics, ""
    found = readings_of(view.results, view.test)
    reading = (
        f"{formatting.counted(found.equivocal, 'equivocal result')} {counted_as(view.settings.equivocal, view.words)}"
    )
    return found.counts(), found.metrics, reading * bool(found.equivocal)


def leads_with_table(view: View) -> bool:
    """Whether this is a study of yes/no assays, about which a curve says nothing."""
    return is_qualitative(view.results) and (view.words.is_agreement or any(map(has_neither, view.results.shown)))


def finding(view: View) -> str:
    """The report's first sentence."""
    words, (counts, metrics, reading) = view.words, lead_figures(view)
    lead = f"With {reading}, " if reading else "" if leads_with_table(view) else f"At {view.threshold.text_with_unit}, "
    if reading and not leads_with_table(view):
        lead = f"At {view.threshold.text_with_unit}, and with {reading}, "

    def rate(key: str, lead: str = "") -> str:
        return f"{words.rate(key)} {RATE.text(metrics[key], 'value')}, {lead}{RATE.text(metrics[key], 'interval')}"

    return (
        f"{lead}{view.test.name} {words.found} {counts.tp:,} of "
        f"{formatting.counted(counts.positives, 'case')} {words.positives} "
        f"({rate('sensitivity', view.interval + ' ')}) "
        f"and {words.cleared} {counts.tn:,} of {counts.negatives:,} {words.negatives} ({rate('specificity')})."
    )
