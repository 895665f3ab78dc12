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
    test = inference_of(view.study).paired_rates.in_full
    note = (
        f"Differences are in percentage points, on the cases that both tests have. Each p is from {test}, not adjusted."
    )
    if any(result.test.score.is_fitted for result in view.results.tests):
        note += " It is withheld, with the interval, for a panel on the cases of its fit, where it is not valid."
    return note


def name_in_sentence(result: TestResult) -> str:
    """A name such as "A or B" is quoted, or it would read as part of the sentence."""
    return quoted(result.name) if result.test.score.made_from else result.name


def reading_of(view: View, pair: Pair) -> str:
    return with_equivocal([view.results.shown[place].in_use for place in (pair.a, pair.b)], view.words)


def rates_verdict(view: View, pair: Pair) -> str:
    """Equal AUCs do not mean equal rates at the thresholds in use."""
    a, b = (name_in_sentence(view.results.shown[place]) for place in (pair.a, pair.b))
    clear = [
        (
            f"{POINTS.text(abs(gap))} points {'more' if gap > 0 else 'less'} "
            f"{view.words.rate(key)} (p {formatting.p_relation(one.p)})"
        )
        for key, one in zip(("sensitivity", "specificity"), rates_of(view.results, pair), strict=True)
        if one.p is not None and one.p < 1 - view.settings.confidence and (gap := one.difference.value)
    ]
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
    if view.results.has_unverified_strata:
        points = formatting.level(margin)[:-1]
        yield f"Whether one test is non-inferior to another within {points} points {CANNOT_BE_KNOWN}."
        return
    for pair in pairs:
        yield from _both_ways(view, pair, margin)


def _both_ways(view: View, pair: Pair, margin: float) -> Iterator[str]:
    """Both ways round, since either may be the new test. The active one comes first."""
    tests = [view.results.shown[place] for place in (pair.a, pair.b)]
    found = shown_differences(view.results, pair)
    ways = (tests, "low", 1), (tests[::-1], "high", -1)
    for (own, other), end, sign in sorted(ways, key=lambda way: way[0][0].id != view.result.id):
        limits = {"AUC" if key == "auc" else view.words.rate(key): getattr(one, end) for key, one in found.items()}
        shown = [name for name, limit in limits.items() if limit is not None and sign * limit > -margin]
        rest = [name for name in limits if name not in shown]
        answers = [f"Yes in {listed(shown)}."] * bool(shown) + [f"Not established in {listed(rest)}."] * bool(rest)
        points = formatting.level(margin)[:-1]
        question = f"Is {name_in_sentence(own)} non-inferior to {name_in_sentence(other)} within {points} points"
        yield " ".join([f"{question}{reading_of(view, pair)}?", *answers])


def cautions(results: Results) -> str:
    kinds = {one.has_one_point for one in results.shown if not one.is_yes_no and one.ranked.cases.unverified is None}
    is_fitted = any(one.test.score.is_fitted for one in results.shown)
    return " ".join([_FITTED] * is_fitted + [_ONE_POINT] * (len(kinds) > 1))


def verdict(results: Results, found: Compared) -> str:
    """What the data support about the AUCs, by the adjusted p. Nothing unless two tests have a curve."""
    pairs = with_curves(results, found.pairs)
    if not pairs:
        return ""
    tested = sorted((pair for pair in pairs if pair.p_adjusted is not None), key=lambda pair: pair.p_adjusted or 0)
    if not tested:
        reasons = [pair.difference.reason for pair in pairs if pair.difference.reason != FLATTERED]
        return (
            f"These tests cannot be compared: {reasons[0]}."
            if reasons
            else "These data cannot say fairly which is better."
        )
    curves = [place for place, result in enumerate(results.shown) if not result.is_yes_no]
    fair = [place for place in curves if not results.shown[place].test.score.is_fitted]
    aside = "Fitted panels are not judged here. " * (len(fair) < len(curves))
    if len(fair) > _MOST_TO_NAME:
        return aside + _verdict_on_many(results, fair, tested)
    return aside + _verdict_on_few(results, tested, sum(pair.p_adjusted is not None for pair in found.pairs))


def _verdict_on_few(results: Results, tested: Sequence[Pair], adjusted_for: int) -> str:
    alpha = 1 - results.settings.confidence
    many = adjusted_for > 1

    def p_of(pair: Pair) -> str:
        return f"{'adjusted ' * many}p {formatting.p_relation(pair.p_adjusted or 0)}"

    def better_first(pair: Pair) -> list[str]:
        places = (pair.a, pair.b) if (pair.difference.estimate.value or 0) >= 0 else (pair.b, pair.a)
        return [name_in_sentence(results.shown[place]) for place in places]

    clear = [pair for pair in tested if (pair.p_adjusted or 0) < alpha]
    claims = ["for {} than for {}".format(*better_first(pair)) + f" ({p_of(pair)})" for pair in clear[:3]]
    more = f", and a difference in {formatting.counted(len(clear) - 3, 'more pair')}" if len(clear) > 3 else ""
    supported = f"The data support a higher AUC {listed(claims)}{more}" if clear else ""
    if len(clear) == len(tested):
        return f"{supported}."
    nearest = tested[len(clear)]
    others = len(tested) - len(clear) - 1
    undecided = "{} or {}".format(*better_first(nearest)) + f" is better ({p_of(nearest)})"
    if (nearest.difference.p or 0) < alpha:
        undecided += f" once the {adjusted_for} comparisons are allowed for"
    undecided += f", nor for {'the' if others == 1 else 'any'} other pair" if others else ""
    return f"{f'{supported}; they' if clear else 'The data'} cannot tell whether {undecided}, {_NOT_EQUAL}."


def _verdict_on_many(results: Results, places: Sequence[int], tested: Sequence[Pair]) -> str:
    alpha = 1 - results.settings.confidence
    best = max(places, key=lambda place: results.shown[place].known_auc.value)
    beaten = {
        pair.a + pair.b - best
        for pair in tested
        if (pair.p_adjusted or 0) < alpha and best == (pair.a if (pair.difference.estimate.value or 0) > 0 else pair.b)
    }
    close = [results.shown[place].name for place in places if place != best and place not in beaten]
    lead = f"{results.shown[best].name} has the highest AUC. Allowing for the number of comparisons, it is above"
    if not close:
        return f"{lead} every other test."
    others = f"{len(beaten) or 'none'} of the other {len(places) - 1}"
    return f"{lead} {others}; the data cannot tell it apart from {listed(close, 4)}, {_NOT_EQUAL}."


def pair_notes(results: Results, found: Compared, pairs: Sequence[Pair]) -> str:
    """The method, the joint test, and why any of these pairs has no p-value."""
    tested = sum(pair.p_adjusted is not None for pair in found.pairs)
    holm = f"; Holm's adjustment allows for {tested:,} pairs" if tested > 1 else ""
    if holm and any(result.is_yes_no for result in results.shown):
        holm += ", counting those with a yes/no test"
    notes = [f"{inference_of(results.study).areas.in_full} on the cases that both tests have{holm}."]
    if (joint := found.joint) and not any(result.is_yes_no for result in results.shown):
        outcome = (
            f"not possible, since {joint.reason}"
            if joint.p is None
            else f"χ² = {joint.chi2:.2f}, {joint.df} df, p {formatting.p_relation(joint.p)}"
        )
        cases = formatting.counted(found.joint_cases, "case")
        notes.append(f"Joint test that all the AUCs are equal, on {cases}: {outcome}.")
    untested = [pair for pair in pairs if pair.difference.reason not in ("", FLATTERED)][:_MOST_REASONS]
    notes += [
        f"{results.shown[one.a].name} and {results.shown[one.b].name}: {one.difference.reason}." for one in untested
    ]
    return " ".join(notes)


def where_each_leads(view: View, pair: Pair) -> str:
    """Where along the curves each of the two is furthest ahead."""
    leads = leads_of(view.results)
    tests = view.results.shown
    words = view.words

    def rates_in_use(test: TestResult) -> str:
        threshold = test.in_use
        found, cleared = (
            formatting.percent(threshold.metrics[key].value or 0) for key in ("sensitivity", "specificity")
        )
        at = "" if test.is_yes_no else f" at {threshold.text}"
        return f"{test.name}{at} has {found} {words.sensitivity} and {cleared} {words.specificity}"

    # A yes/no test has one setting, and no curve to lead along.
    if not has_curves(view.results, pair) or tests[pair.a].has_one_point or tests[pair.b].has_one_point:
        return "; ".join(rates_in_use(tests[place]) for place in (pair.a, pair.b)) + "."
    parts = [
        f"{tests[a].name} leads {tests[b].name} most at {formatting.percent(1 - leads.at_fpr[a, b], 0)} "
        f"{words.specificity}, by {100 * leads.most[a, b]:.0f} points of {words.sensitivity}"
        if leads.most[a, b] >= _CLEAR_LEAD
        else f"{tests[a].name} is nowhere clearly ahead of {tests[b].name}"
        for a, b in sorted([(pair.a, pair.b), (pair.b, pair.a)], key=lambda order: -tests[order[0]].known_auc.value)
    ]
    return "; ".join(parts) + "."
