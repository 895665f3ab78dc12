"""Finds the notices about a study's cases, tests and thresholds."""

from collections.abc import Iterator

import numpy as np

from rocviewer.core import Confusion, RocCurve
from rocviewer.core.curve import ascending_scores
from rocviewer.core.metrics import METRICS
from rocviewer.core.rules import Cut
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import UNREADABLE, Dataset, LeftOut, Mark, is_unreadable
from rocviewer.data.notice import Notice, Rank
from rocviewer.data.scale import limit_rank, splits
from rocviewer.data.treat_names import treat_name
from rocviewer.data.weighting.follow_up_cohort import LOST
from rocviewer.data.weighting.verification import REPRESENTED, UNREPRESENTED
from rocviewer.model.cache import CACHE
from rocviewer.model.panels import operands_read
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.promises import NO_PROMISE
from rocviewer.model.results.reach import binding_reach
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.scores import Panel
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted, quoted_list

SMALL_CLASS = 30
_MOST_REASONS = 4
_UNEVEN_POINTS = 20
_FEWEST_FOR_A_PATTERN = 5
_SHARE_THAT_COULD_BIAS = 0.1
_POOR_EITHER_WAY = 0.4  # Turning round a test with a higher AUC than this would not make it useful.
_MARKED_AS = {None: "read as the number", "low": "ranked lowest", "high": "ranked highest", "missing": "left out"}


def data_notices(results: Results) -> list[Notice]:
    """What there is to say about the cases and each shown test, wherever the thresholds lie."""
    dataset = results.dataset
    confidence = results.settings.confidence
    # Swapped labels would turn every test round.
    trusts_labels = any(result.auc and result.auc.low > 0.5 for result in results.shown)

    def about(result: TestResult) -> tuple[Notice, ...]:
        inputs = result.curve, result.name, result.id, result.auc, trusts_labels
        return results.cache.get(
            "notices",
            inputs,
            lambda: tuple(_about_test(dataset, result, confidence, trusts_labels)),
            4 * len(results.tests),
        )

    kind = results.study.is_agreement, results.settings.cluster, results.settings.is_cluster_found
    general = results.cache.get("notices of the cases", kind, lambda: tuple(_about_cases(dataset, *kind)))
    of_tests = (notice for result in results.shown for notice in (*about(result), *_ungrouped(dataset, result)))
    return list(dict.fromkeys([*general, *of_tests]))


def _ungrouped(dataset: Dataset, result: TestResult) -> Iterator[Notice]:
    if groups := result.in_use.ungrouped:
        advice = "Check how their group is written."
        yield Notice("no-group", f"{_reasons(dataset, groups)} {advice}", result.id).of(result.name)


def treat_names(dataset: Dataset) -> dict[Treat, str]:
    """What an export calls each text that the user ranked or set aside."""
    treats = dataset.choice.treats
    return CACHE.of(dataset).get("treat names", treats, lambda: {treat: treat_name(dataset, treat) for treat in treats})


def unused_options(results: Results) -> Iterator[Notice]:
    """A notice of the treatments that matched no text. A treatment is in use if any of the study's files needs it."""
    datasets = results.study.datasets
    unused = [text for text in datasets[0].unused_treats if all(text in other.unused_treats for other in datasets)]
    panels = [test.score for test in results.study.tests if isinstance(test.score, Panel)]
    for panel in panels:
        if not unused:
            break
        treated = {key for dataset in datasets for key in operands_read(dataset, panel).treated}
        unused = [text for text in unused if label_key(text) not in treated]
    if unused:
        names = list({name: None for treat, name in treat_names(datasets[0]).items() if treat.text in unused})
        message = f"No result, code or mark matches {listed(names)}, so saying how it counts changed nothing."
        yield Notice("unused-option", message)


def _reasons(dataset: Dataset, groups: tuple[LeftOut, ...], is_agreement: bool = False) -> str:
    total = sum(dataset.size_of(group.cases) for group in groups)
    most_rows = 5 if len(groups) == 1 else 3
    parts = []
    for group in groups[:_MOST_REASONS]:
        times = f"{dataset.size_of(group.cases):,} × " if len(groups) > 1 else ""
        parts.append(f"{times}{group.why(is_agreement)} ({dataset.rows_text(group, most_rows)})")
    if len(groups) > _MOST_REASONS:
        parts.append(f"and {formatting.counted(len(groups) - _MOST_REASONS, 'other reason')}")
    return f"{formatting.counted(total, 'case')} left out{_one_class(dataset, groups, total)}: {'; '.join(parts)}."


def _one_class(dataset: Dataset, groups: tuple[LeftOut, ...], total: int) -> str:
    """A clause that says so if every gap lies in one class. Gaps that all lie in one class are seldom chance."""
    if total < _FEWEST_FOR_A_PATTERN:
        return ""
    for name, side in (("positive", dataset.truth.positive), ("negative", dataset.truth.negative)):
        if all(side[group.cases].all() for group in groups):
            return f", all of them {name} cases"
    return ""


def _rank_of_gaps(dataset: Dataset, groups: tuple[LeftOut, ...]) -> Rank:
    """How grave these gaps are. Left-out cases could bias the figures if they are many, or all of one class."""
    total = sum(dataset.size_of(group.cases) for group in groups)
    everyone = dataset.positives + dataset.negatives
    everyone += sum(dataset.size_of(group.cases) for group in dataset.truth.left_out)
    if total >= _SHARE_THAT_COULD_BIAS * everyone or _one_class(dataset, groups, total):
        return Rank.MANY_LEFT_OUT
    return Rank.IN_THE_FLOW


def _marks(marks: tuple[Mark, ...]) -> str:
    parts = (f"{quoted(mark.text)} on {mark.cells:,} ({_MARKED_AS[mark.treatment]})" for mark in marks)
    advice = (
        "" if all(mark.treatment for mark in marks) else " If a mark means out of range or invalid, say how it counts."
    )
    return f"some results carry a mark: {', '.join(parts)}.{advice}"


def _uneven_gaps(dataset: Dataset, result: TestResult) -> tuple[str, str] | None:
    """If one class lacks far more results than the other, the message and its figures in a few words."""
    positives = dataset.positives
    negatives = dataset.negatives
    ill, well = result.ranked.valid
    ill_failed, well_failed = result.ranked.cases.split(result.scores.worded.invalid)
    ill_gaps = positives - ill - ill_failed
    well_gaps = negatives - well - well_failed
    if dataset.weighting:
        return _uneven_weighted_gaps(result) if ill_gaps or well_gaps else None
    # The difference of the two shares, multiplied out so that it stays in whole numbers.
    if 100 * abs(ill_gaps * negatives - well_gaps * positives) < _UNEVEN_POINTS * positives * negatives:
        return None
    return (
        f"results are missing for {formatting.percent(ill_gaps / positives)} of the positive cases "
        f"({ill_gaps:,} of {positives:,}) and {formatting.percent(well_gaps / negatives)} of the negative ones "
        f"({well_gaps:,} of {negatives:,}). If the gaps depend on the result, the figures are biased.",
        _shares_missing(ill_gaps / positives, well_gaps / negatives),
    )


def _shares_missing(ill: float, well: float) -> str:
    return f"{formatting.percent(round(ill, 9))} of positives, {formatting.percent(round(well, 9))} of negatives"


def _uneven_weighted_gaps(result: TestResult) -> tuple[str, str] | None:
    """The same in estimated people.

    Gaps that are uneven only among the cases seen come of who was seen, which the weights have allowed for.
    """
    cases = result.ranked.cases
    if cases.unverified is not None:
        return None
    scores = result.scores
    everyone = cases.people(cases.classes[0] | cases.classes[1])
    tested = cases.people(scores.numbered | scores.worded.equivocal | scores.worded.invalid)
    ill, well = (max(1 - part / whole, 0.0) for part, whole in zip(tested, everyone, strict=True))
    if 100 * abs(ill - well) < _UNEVEN_POINTS:
        return None
    return (
        f"results are missing for an estimated {formatting.percent(round(ill, 9))} of the positive cases and "
        f"{formatting.percent(round(well, 9))} of the negative ones. "
        "If the gaps depend on the result, the figures are biased.",
        _shares_missing(ill, well),
    )


def _heavy_cases(curve: RocCurve) -> str | None:
    """A message if enough cases were seen, but so few carry a class's weight that it is as uncertain as a small one."""
    for name, seen, worth in zip(("positive", "negative"), curve.cases, curve.worth, strict=True):
        if worth < min(SMALL_CLASS, seen / 2):
            return (
                f"a few heavy cases carry the {name} class: its {seen:,} cases seen are worth about {round(worth):,} "
                "of equal weight, so go by the intervals."
            )
    return None


def not_stood_for(dataset: Dataset) -> tuple[LeftOut, ...]:
    """The cases without a truth, but for those whom the weights allow for or whose absence has a notice of its own."""
    weighting = dataset.weighting
    if weighting is None:
        return dataset.truth.left_out
    allowed_for = (REPRESENTED, LOST) if weighting.unverified is None else (REPRESENTED, UNREPRESENTED)
    return tuple(group for group in dataset.truth.left_out if not group.reason.startswith(allowed_for))


def _about_cases(dataset: Dataset, is_agreement: bool, cluster: str | None, is_cluster_found: bool) -> Iterator[Notice]:
    if dataset.preparation:
        for _, effect in dataset.preparation.done():
            yield from effect.cautions
    # A table of grades takes in those of neither class, and itself accounts for the rest.
    if (left_out := not_stood_for(dataset)) and not dataset.choice.is_graded:
        yield Notice("excluded", _reasons(dataset, left_out, is_agreement), own_rank=_rank_of_gaps(dataset, left_out))
    if dataset.truth.marks:
        yield Notice("flagged", f"{dataset.truth.column}: {_marks(dataset.truth.marks)}")
    if (repeated := dataset.repeated_ids) and (is_cluster_found or cluster is None):
        seen = f"{quoted(repeated.column)} has {formatting.counted(repeated.count, 'value')} more than once"
        if cluster:
            message = f"{seen}, so the intervals allow for several results from one patient."
            yield Notice("repeated-ids", message, own_rank=Rank.ORDINARY)
        else:
            yield Notice("repeated-ids", f"{seen}. The intervals take every row as another patient.")


def _about_test(dataset: Dataset, result: TestResult, confidence: float, trusts_labels: bool) -> Iterator[Notice]:
    def notice(code: str, message: str, detail: str = "", rank: Rank | None = None) -> Notice:
        return Notice(code, message, result.id, own_rank=rank, detail=detail).of(result.name)

    curve = result.curve
    scores = result.scores
    auc = result.auc
    area = auc.value if auc else 0.5  # An AUC that cannot be known raises no doubt.
    if auc and area < 0.5 <= auc.high:
        suspects = "its direction is" if trusts_labels else "its direction or the labels are"
        yield notice(
            "below-chance",
            f"the AUC is {formatting.index(area)}, which may be mere chance. Otherwise {suspects} wrong.",
            formatting.index(area),
            Rank.MAY_BE_CHANCE if area >= _POOR_EITHER_WAY else None,
        )
    elif area < 0.5:
        other = "lower" if curve.direction == "higher" else "higher"
        labels = "" if trusts_labels else ", or the labels are swapped"
        yield notice(
            "below-chance",
            f"the AUC is {formatting.index(area)}, worse than chance. "
            f"Perhaps {other} values indicate the condition{labels}.",
            formatting.index(area),
        )
    if len(curve.scores) == 1 and not binding_reach(result.ranked):
        only = result.scale.text(float(curve.scores[0]))
        yield notice("no-variation", f"every result is {only}, so this test cannot tell the cases apart.")
    if area in (0, 1):
        yield notice(
            "perfect-separation",
            f"the AUC is exactly {area:.0f}. Check that this score was not derived from the classes.",
        )
    if unread := [group for group in scores.left_out if is_unreadable(group.reason)]:
        cases = formatting.counted(sum(dataset.size_of(group.cases) for group in unread), "case")
        quotes = (group.reason.removeprefix(UNREADABLE).strip() for group in unread)
        words = [quote for quote in quotes if quote]
        examples = f" such as {listed(words, 4)}" if words else ""
        yield notice("unreadable", f"text{examples} could not be read as a result, which leaves out {cases}.", cases)
    if scores.marks:
        yield notice("flagged", _marks(scores.marks))
    if not dataset.negatives:  # A panel without a miss has no curve to speak of.
        return
    if uneven := _uneven_gaps(dataset, result):
        yield notice("uneven-gaps", *uneven)
    if gaps := tuple(group for group in scores.left_out if not group.kind):
        # Gaps that have a graver notice of their own need no second one.
        unexplained = () if uneven else tuple(group for group in gaps if group not in unread)
        cases = formatting.counted(sum(dataset.size_of(group.cases) for group in gaps), "case")
        yield notice("excluded", _reasons(dataset, gaps), cases, _rank_of_gaps(dataset, unexplained))
    if overlapped := [limit for limit in result.scale.limits if _has_results_beyond(result, limit)]:
        limits = quoted_list([_limit_text(result.in_use, limit) for limit in overlapped], 4)
        yield notice("mixed-limits", f"other results lie beyond the limit {limits}, so their order is uncertain.")
    if heavy := _heavy_cases(curve):
        yield notice("heavy-cases", heavy)
    if min(curve.cases) < SMALL_CLASS:
        ill, well = curve.cases
        seen = " seen" if curve.is_weighted else ""
        if worded := [f"{size:,} {kind}" for kind, size in dataset.sizes_by_kind(scores.left_out).items() if kind]:
            seen += f", besides {listed(worded)}"
        told = f"with {ill:,} positive and {well:,} negative cases{seen}, the figures are uncertain."
        cautious = curve.auc_at(confidence)
        if auc and cautious.method != auc.method:
            low, high = map(formatting.index, (cautious.low, cautious.high))
            told += (
                f" By a method suited to small samples, the AUC's "
                f"{formatting.level(confidence)} interval is {low}–{high}."
            )
        yield notice("small-sample", told, f"{ill:,} positive, {well:,} negative{seen}")


def _limit_text(threshold: ThresholdResult, limit: Cut) -> str:
    return threshold.scale.names.get(limit_rank(limit)) or threshold.scale.rule_text(limit, threshold.curve)


def _has_results_beyond(result: TestResult, limit: Cut) -> bool:
    scores = ascending_scores(result.curve)
    finite = scores[np.searchsorted(scores, -np.inf, "right") : np.searchsorted(scores, np.inf)]
    return bool(finite[0] < limit_rank(limit) if limit.direction == "lower" else finite[-1] > limit_rank(limit))


def baseline_sentence(counts: Confusion) -> str:
    """What giving everyone the commoner answer would score."""
    commoner = "positive" if counts.positives > counts.negatives else "negative"
    share = formatting.percent(max(counts.positives, counts.negatives) / counts.total)
    return f"Calling everyone {commoner} would score {share}"


def _parted_by_rounding(threshold: ThresholdResult) -> str:
    """The value, if a result such as 0.3 / 0.1 is on another side of the threshold than the 3 that it stands for."""
    if threshold.scale.kind != "number" or not threshold.is_single:
        return ""
    near = threshold.curve.scores[max(threshold.point - 1, 0) : threshold.point + 1].tolist()
    limits = set(map(limit_rank, threshold.scale.limits))
    cut = threshold.cut
    rounded = [float(f"{score:.15g}") for score in near]
    is_twin = len(near) == 2 and rounded[0] == rounded[1]
    if limits.intersection(near):
        return ""
    for score, plain in zip(near, rounded, strict=True):
        stands_for_cut = score != cut.value and plain == cut.value
        if is_twin or (stands_for_cut and cut.is_met_by(score) != cut.is_met_by(plain)):
            return formatting.number(plain)
    return ""


def _split_limits(threshold: ThresholdResult) -> list[str]:
    if not threshold.tally.equivocal:
        return []
    return [_limit_text(threshold, limit) for limit in threshold.scale.limits if splits(threshold.cut, limit)]


def threshold_notices(threshold: ThresholdResult) -> Iterator[Notice]:
    """What there is to say about where this threshold lies."""
    counts = threshold.counts
    curve = threshold.curve
    test = threshold.address.test
    if threshold.choice and threshold.point in (0, len(curve.scores)):
        who = "everybody" if threshold.point else "nobody"
        yield Notice("trivial-threshold", f"No threshold suits this purpose better than calling {who} positive.", test)
    if threshold.choice and len(threshold.choice.tied):
        tied = threshold.choice.tied
        others = [threshold.scale.point_text(curve, int(point)) for point in tied[::-1][:4]]
        message = (
            f"A tie: {listed(others, 4, len(tied))} would do equally well. This one calls the most cases positive."
        )
        yield Notice("tied-thresholds", message, test)
    if threshold.is_single and (split := _split_limits(threshold)):
        message = f"Results reported as {quoted_list(split, 4)} could lie on either side of it, so they are equivocal."
        yield Notice("mixed-limits", message, test)
    if promise := threshold.withdrawn_promise:
        rate = formatting.level(promise.amount or 0)
        yield Notice("no-promise", f"{NO_PROMISE} So it aims at {rate} in these cases, and promises nothing.", test)
    if threshold.broken_promise:
        yield Notice("no-promise", threshold.broken_promise, test)
    if (wanted := threshold.missed_target) and wanted.kind.guards:
        reached = formatting.percent(threshold.metrics[wanted.kind.guards].value or 0)
        cause = "After rounding" if threshold.rounded_from else "With its equivocal calls"
        verb = "promise" if wanted.kind.promises else "meet"
        message = f"{cause} it reaches {reached}, which does not {verb} {formatting.level(wanted.amount or 0)}."
        yield Notice("target-missed", message, test)
    if twin := _parted_by_rounding(threshold):
        message = (
            f"Results of {twin} differ only by the rounding of a calculation, yet straddle or just miss this "
            "threshold. Move it a little."
        )
        yield Notice("rounding-ties", message, test)
    has_accuracy = counts.total and METRICS["accuracy"].is_knowable(counts)
    if has_accuracy and counts.tp + counts.tn <= max(counts.positives, counts.negatives):
        accuracy = formatting.percent((counts.tp + counts.tn) / counts.total)
        message = (
            f"Accuracy is {accuracy}. {baseline_sentence(counts)}, so judge by sensitivity and specificity instead."
        )
        yield Notice("accuracy-misleads", message, test)
