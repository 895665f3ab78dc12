"""What a comparison shows, in words."""

from collections.abc import Iterator, Sequence

from rocviewer.analyses.comparison.compute import has_curves, leads_of, shown_differences, with_curves
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import POINTS
from rocviewer.document.people import CANNOT_BE_KNOWN
from rocviewer.document.phrases import with_equivocal
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.pairs import FLATTERED, Compared, Pair, is_flattered, rates_of
from rocviewer.model.results.results import Results
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted

_CLEAR_LEAD = 0.05
_MOST_TO_NAME = 4
_MOST_REASONS = 10
_MOST_TOLD = 3
_NOT_EQUAL = "though a real difference is not ruled out"
_FITTED = (
    "A panel is flattered by its own cases, so neither its AUC nor its rates are tested here: "
    "go by its own tests or new data."
)
_ONE_POINT = "A test with only two results has one point and no curve, so judge it by its two rates."


def rates_note(view: View) -> str:
    """The note beside the table of differences in rates: their unit, their cases and their test."""
    test = inference_of(view.study).paired_rates.in_full
    note = (
        f"Differences are in percentage points, on the cases that both tests have. Each p is from {test}, not adjusted."
    )
    if any(result.test.score.is_fitted for result in view.results.tests):
        note += " It is withheld, with the interval, for a panel on the cases of its fit, where it is not valid."
    return note


def name_in_sentence(result: TestResult) -> str:
    """The test's name, quoted if it is one such as "A or B", which would read as part of the sentence."""
    return quoted(result.name) if result.test.score.made_from else result.name


def reading_of(view: View, pair: Pair) -> str:
    """A clause on how the pair's equivocal calls were counted, if they have any."""
    return with_equivocal([view.results.shown[place].in_use for place in (pair.a, pair.b)], view.words)


def rates_verdict(view: View, pair: Pair) -> str:
    """A sentence on the rates in which the pair clearly differ at their thresholds in use, or nothing.

    Equal AUCs do not mean equal rates.
    """
    a, b = (name_in_sentence(view.results.shown[place]) for place in (pair.a, pair.b))
    alpha = 1 - view.settings.confidence
    clear = []
    for key, rate in zip(("sensitivity", "specificity"), rates_of(view.results, pair), strict=True):
        gap = rate.difference.value
        if gap and rate.p is not None and rate.p < alpha:
            amount = f"{POINTS.text(abs(gap))} points {'more' if gap > 0 else 'less'}"
            clear.append(f"{amount} {view.words.rate(key)} (p {formatting.p_relation(rate.p)})")
    if not clear:
        return ""
    claim = f"{a} has {listed(clear)} than {b}"
    if all(view.results.shown[place].is_yes_no for place in (pair.a, pair.b)):
        return f"{claim}{reading_of(view, pair)}."
    return f"At the thresholds in use{reading_of(view, pair)}, {claim}."


def yes_no_verdict(view: View, pairs: Sequence[Pair]) -> str:
    """What the two rates say of the pairs that have a yes/no test. The active test's pairs come first."""
    results = view.results
    active = results.shown.index(view.result)
    by_rates = [pair for pair in pairs if not has_curves(results, pair)]
    by_rates.sort(key=lambda pair: active not in (pair.a, pair.b))
    sentences = [rates_verdict(view, pair) or _no_clear_difference(view, pair) for pair in by_rates[:_MOST_TOLD]]
    if len(by_rates) > _MOST_TOLD:
        sentences.append("The table of rates has the other pairs.")
    if len(by_rates) > 1:
        sentences.append("The p-values of rates are not adjusted for the number of pairs.")
    return " ".join(sentences)


def _no_clear_difference(view: View, pair: Pair) -> str:
    a, b = (name_in_sentence(view.results.shown[place]) for place in (pair.a, pair.b))
    rates = " or ".join(map(view.words.rate, ("sensitivity", "specificity")))
    if is_flattered(view.results, pair):
        return f"These data cannot say fairly whether {a} and {b} differ in {rates}."
    return f"The data cannot tell {a} from {b} in {rates}{reading_of(view, pair)}, {_NOT_EQUAL}."


def non_inferiority(view: View, pairs: Sequence[Pair], margin: float) -> Iterator[str]:
    """For each test of each pair, ask and answer whether it is within the margin of the other."""
    if view.results.has_unverified_strata:
        points = formatting.level(margin)[:-1]
        yield f"Whether one test is non-inferior to another within {points} points {CANNOT_BE_KNOWN}."
        return
    for pair in pairs:
        yield from _both_ways(view, pair, margin)


def _both_ways(view: View, pair: Pair, margin: float) -> Iterator[str]:
    """The question of non-inferiority both ways round, since either may be the new test. The active one is first."""
    a, b = (view.results.shown[place] for place in (pair.a, pair.b))
    # The lower limit of each difference, as A less B and as B less A.
    a_limits: dict[str, float | None] = {}
    b_limits: dict[str, float | None] = {}
    for key, difference in shown_differences(view.results, pair).items():
        name = "AUC" if key == "auc" else view.words.rate(key)
        a_limits[name] = difference.low
        b_limits[name] = None if difference.high is None else -difference.high
    ways = [(a, b, a_limits), (b, a, b_limits)]
    if b.id == view.result.id:
        ways.reverse()
    points = formatting.level(margin)[:-1]
    for test, other, limits in ways:
        shown = [name for name, limit in limits.items() if limit is not None and limit > -margin]
        rest = [name for name in limits if name not in shown]
        question = f"Is {name_in_sentence(test)} non-inferior to {name_in_sentence(other)} within {points} points"
        sentences = [f"{question}{reading_of(view, pair)}?"]
        if shown:
            sentences.append(f"Yes in {listed(shown)}.")
        if rest:
            sentences.append(f"Not established in {listed(rest)}.")
        yield " ".join(sentences)


def cautions(results: Results) -> str:
    """What to bear in mind when the shown tests include a fitted panel, or mix single points with curves."""
    kinds = {
        result.has_one_point
        for result in results.shown
        if not result.is_yes_no and result.ranked.cases.unverified is None
    }
    sentences = []
    if any(result.test.score.is_fitted for result in results.shown):
        sentences.append(_FITTED)
    if len(kinds) > 1:
        sentences.append(_ONE_POINT)
    return " ".join(sentences)


def verdict(results: Results, comparison: Compared) -> str:
    """What the data support about the AUCs, by the adjusted p. Nothing unless two tests have a curve."""
    pairs = with_curves(results, comparison.pairs)
    if not pairs:
        return ""
    tested = sorted((pair for pair in pairs if pair.p_adjusted is not None), key=lambda pair: pair.p_adjusted or 0)
    if not tested:
        reasons = [pair.difference.reason for pair in pairs if pair.difference.reason != FLATTERED]
        if reasons:
            return f"These tests cannot be compared: {reasons[0]}."
        return "These data cannot say fairly which is better."
    curves = [place for place, result in enumerate(results.shown) if not result.is_yes_no]
    fair = [place for place in curves if not results.shown[place].test.score.is_fitted]
    aside = "Fitted panels are not judged here. " if len(fair) < len(curves) else ""
    if len(fair) > _MOST_TO_NAME:
        return aside + _verdict_on_many(results, fair, tested)
    return aside + _verdict_on_few(results, tested, sum(pair.p_adjusted is not None for pair in comparison.pairs))


def _verdict_on_few(results: Results, tested: Sequence[Pair], adjusted_for: int) -> str:
    alpha = 1 - results.settings.confidence
    p_name = "adjusted p" if adjusted_for > 1 else "p"

    def p_of(pair: Pair) -> str:
        return f"{p_name} {formatting.p_relation(pair.p_adjusted or 0)}"

    def better_first(pair: Pair) -> list[str]:
        places = (pair.a, pair.b) if (pair.difference.estimate.value or 0) >= 0 else (pair.b, pair.a)
        return [name_in_sentence(results.shown[place]) for place in places]

    def claim(pair: Pair) -> str:
        better, worse = better_first(pair)
        return f"for {better} than for {worse} ({p_of(pair)})"

    clear = [pair for pair in tested if (pair.p_adjusted or 0) < alpha]
    claims = [claim(pair) for pair in clear[:_MOST_TOLD]]
    untold = len(clear) - len(claims)
    more = f", and a difference in {formatting.counted(untold, 'more pair')}" if untold else ""
    supported = f"The data support a higher AUC {listed(claims)}{more}" if clear else ""
    if len(clear) == len(tested):
        return f"{supported}."
    nearest = tested[len(clear)]
    others = len(tested) - len(clear) - 1
    undecided = f"{' or '.join(better_first(nearest))} is better ({p_of(nearest)})"
    if (nearest.difference.p or 0) < alpha:
        undecided += f" once the {adjusted_for} comparisons are allowed for"
    if others:
        undecided += f", nor for {'the' if others == 1 else 'any'} other pair"
    lead = f"{supported}; they" if clear else "The data"
    return f"{lead} cannot tell whether {undecided}, {_NOT_EQUAL}."


def _verdict_on_many(results: Results, places: Sequence[int], tested: Sequence[Pair]) -> str:
    alpha = 1 - results.settings.confidence
    best = max(places, key=lambda place: results.shown[place].known_auc.value)
    beaten = set()
    for pair in tested:
        a_is_higher = (pair.difference.estimate.value or 0) > 0
        higher, lower = (pair.a, pair.b) if a_is_higher else (pair.b, pair.a)
        if higher == best and (pair.p_adjusted or 0) < alpha:
            beaten.add(lower)
    close = [results.shown[place].name for place in places if place != best and place not in beaten]
    lead = f"{results.shown[best].name} has the highest AUC. Allowing for the number of comparisons, it is above"
    if not close:
        return f"{lead} every other test."
    others = f"{len(beaten) or 'none'} of the other {len(places) - 1}"
    return f"{lead} {others}; the data cannot tell it apart from {listed(close, 4)}, {_NOT_EQUAL}."


def pair_notes(results: Results, comparison: Compared, pairs: Sequence[Pair]) -> str:
    """The method, the joint test, and why any of these pairs has no p-value."""
    tested = sum(pair.p_adjusted is not None for pair in comparison.pairs)
    holm = f"; Holm's adjustment allows for {tested:,} pairs" if tested > 1 else ""
    if holm and any(result.is_yes_no for result in results.shown):
        holm += ", counting those with a yes/no test"
    notes = [f"{inference_of(results.study).areas.in_full} on the cases that both tests have{holm}."]
    joint = comparison.joint
    if joint and not any(result.is_yes_no for result in results.shown):
        outcome = (
            f"not possible, since {joint.reason}"
            if joint.p is None
            else f"χ² = {joint.chi2:.2f}, {joint.df} df, p {formatting.p_relation(joint.p)}"
        )
        cases = formatting.counted(comparison.joint_cases, "case")
        notes.append(f"Joint test that all the AUCs are equal, on {cases}: {outcome}.")
    untested = [pair for pair in pairs if pair.difference.reason not in ("", FLATTERED)][:_MOST_REASONS]
    for pair in untested:
        notes.append(f"{results.shown[pair.a].name} and {results.shown[pair.b].name}: {pair.difference.reason}.")
    return " ".join(notes)


def where_each_leads(view: View, pair: Pair) -> str:
    """Where along the curves each of the two is furthest ahead."""
    leads = leads_of(view.results)
    tests = view.results.shown
    words = view.words

    def rates_in_use(test: TestResult) -> str:
        threshold = test.in_use
        sensitivity = formatting.percent(threshold.metrics["sensitivity"].value or 0)
        specificity = formatting.percent(threshold.metrics["specificity"].value or 0)
        at = "" if test.is_yes_no else f" at {threshold.text}"
        return f"{test.name}{at} has {sensitivity} {words.sensitivity} and {specificity} {words.specificity}"

    def lead(a: int, b: int) -> str:
        if leads.most[a, b] >= _CLEAR_LEAD:
            return (
                f"{tests[a].name} leads {tests[b].name} most at {formatting.percent(1 - leads.at_fpr[a, b], 0)} "
                f"{words.specificity}, by {100 * leads.most[a, b]:.0f} points of {words.sensitivity}"
            )
        return f"{tests[a].name} is nowhere clearly ahead of {tests[b].name}"

    # A yes/no test has one setting, and no curve to lead along.
    if not has_curves(view.results, pair) or tests[pair.a].has_one_point or tests[pair.b].has_one_point:
        return "; ".join(rates_in_use(tests[place]) for place in (pair.a, pair.b)) + "."
    higher, lower = sorted((pair.a, pair.b), key=lambda place: -tests[place].known_auc.value)
    return f"{lead(higher, lower)}; {lead(lower, higher)}."
