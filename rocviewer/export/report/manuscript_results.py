"""The paragraphs that an author can paste under Results: who was studied, how each test did, and how they differ."""

from collections.abc import Iterator, Sequence

from rocviewer.analyses.accuracy.compute import corrected
from rocviewer.analyses.accuracy.present import Accuracy
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.comparison.present import Comparison
from rocviewer.analyses.together import Together
from rocviewer.analyses.validation.present import Validation
from rocviewer.document import phrases
from rocviewer.document.kinds import INDEX, RATE
from rocviewer.document.people import is_complete
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_MOST_TESTS = 4  # that get a sentence; the table of tests has them all


def results_paragraphs(analyses: Together) -> list[str]:
    """The paragraphs of the Results, without any that has nothing to say."""
    cohorts = analyses.cohorts()
    paragraphs = (_who(analyses), _accuracy(cohorts[0], cohorts[-1]), _differences(cohorts))
    texts = (" ".join(filter(None, sentences)) for sentences in paragraphs)
    return [text for text in texts if text]


def _who(analyses: Together) -> Iterator[str]:
    for view in analyses.cohorts():
        yield _cases(view)
        yield from _missing(view)
        if view.dataset.weighting and view.dataset.weighting.kind == "follow-up":
            yield "The figures are weighted for loss to follow-up."
        # Weights and clusters change what every figure means.
        for analysis in Together(view, ANALYSES).on:
            if not isinstance(analysis, Accuracy | Validation):
                yield from analysis.findings()


def _cases(view: View) -> str:
    dataset = view.dataset
    whole = f"The {view.cohort} cohort" if view.cohort else "The study"
    classes = [f"{dataset.positives:,} {view.words.positives}", f"{dataset.negatives:,} {view.words.negatives}"]
    others = phrases.outside_classes(dataset, dataset.without_truth)
    return f"{whole} had {formatting.counted(dataset.total, 'case')}: {listed([*classes, *others], 4)}."


def _missing(view: View) -> Iterator[str]:
    """Says how many results each test lacks, which explains why its denominators are smaller than the classes."""
    names_by_size: dict[int, list[str]] = {}
    for result in view.results.shown:
        if size := sum(view.dataset.size_of(group.cases) for group in result.left_out if group.kind != "equivocal"):
            names_by_size.setdefault(size, []).append(result.name)
    gaps = [
        f"{size:,} {'each for' if len(names) > 1 else 'for'} {listed(names)}" for size, names in names_by_size.items()
    ]
    if len(gaps) > _MOST_TESTS:
        yield f"Up to {max(names_by_size):,} of these lacked a valid result for any one test."
    elif gaps:
        yield f"Cases without a valid result were left out: {'; '.join(gaps)}."


def _accuracy(development: View, last: View) -> Iterator[str]:
    shown = development.results.shown
    told = shown[:_MOST_TESTS]
    if last.is_validation:
        yield from _origins(development, told, f"in the {development.cohort} cohort")
        yield f"The results that follow are from the {last.cohort} cohort, to which each test was applied unchanged."
    for result in told:
        if last.has(result.id):
            yield _test(last.at(result.test.in_use))
        else:
            yield f"{result.name} could not be validated."
    if others := len(shown) - len(told):
        yield f"The table of tests gives {formatting.counted(others, 'further test')}."
    if not last.is_validation:
        yield from _cautions(development, told)
    if hidden := [test.name for test in development.study.tests if not test.visible]:
        yield f"Also examined, but not reported here: {listed(hidden, len(hidden))}."


def _origins(view: View, results: Sequence[TestResult], where: str) -> Iterator[str]:
    if fitted := [result.name for result in results if result.test.score.is_fitted]:
        yield f"{listed(fitted, _MOST_TESTS)} {'were' if len(fitted) > 1 else 'was'} fitted {where}."
    names_by_aim: dict[str, list[str]] = {}
    for result in results:
        if result.in_use.is_chosen and not result.is_yes_no:  # A strategy has only its parts' thresholds.
            names_by_aim.setdefault(phrases.how_chosen(result.in_use, view.words), []).append(result.name)
    for aim, names in names_by_aim.items():
        whose = "" if len(names) == len(view.results.shown) else f" of {listed(names, _MOST_TESTS)}"
        subject = f"The thresholds{whose} were" if len(names) > 1 else f"The threshold{whose} was"
        yield f"{subject} chosen {where}{aim}."


def _cautions(view: View, results: Sequence[TestResult]) -> Iterator[str]:
    """Warns that, without a validation cohort, what was chosen or fitted is judged on its own cases."""
    origins = list(_origins(view, results, "in these same cases"))
    yield from origins
    if origins or any(result.in_use.is_chosen for result in results):
        yield "Choosing from the same cases flatters the figures, which have not been validated."
    if expected := list(filter(None, (_corrected(view.at(result.test.in_use)) for result in results))):
        rates = f"{view.words.sensitivity} and {view.words.specificity}"
        yield f"Corrected by resampling, {rates} were {'; '.join(expected)}."
    for result in results:
        if result.test.score.is_fitted:
            yield f"The cross-validated AUC of {result.name} was {phrases.cross_validated_text(view, result)}."


def _corrected(view: View) -> str:
    rates = corrected(view, view.threshold) if view.threshold.is_chosen else None
    if rates is None:
        return ""
    return f"{formatting.percent(rates.sensitivity)} and {formatting.percent(rates.specificity)} for {view.result.name}"


def _test(view: View) -> str:
    threshold = view.threshold
    if not is_complete(threshold.counts):
        return phrases.finding(view)
    verb = "was estimated at" if threshold.counts.is_weighted else "was"
    words = view.words
    rates = (
        f"{words.sensitivity} {verb} {_rate(view, 'sensitivity')} and {words.specificity} {_rate(view, 'specificity')}"
    )
    if reading := phrases.equivocal_clause(threshold, view.words):
        rates += f", with {reading}"
    if view.result.is_yes_no:
        sentence = f"For {view.result.name}, {rates}."
    else:
        auc = view.result.auc
        area = f"{INDEX.text(auc, 'value')} ({view.interval} {INDEX.text(auc, 'interval')})"
        sentence = f"{view.result.name} had an AUC of {area}; at {phrases.rule_in_full(threshold)}, {rates}."
    if threshold.at_prevalence and not view.words.is_agreement:
        predictive = " and ".join(phrases.predictive_lines(threshold))
        sentence += f" That gives {predictive} {phrases.assumed_prevalence(threshold)}."
    return sentence


def _rate(view: View, key: str) -> str:
    """A rate with its cases and interval, such as "71.4% (10 of 14; 45.4–88.3%)"."""
    counts = view.threshold.counts
    estimate = view.threshold.metrics[key]
    if estimate.value is None:
        return "unknown"
    value = RATE.text(estimate, "value")
    interval = RATE.text(estimate, "interval")
    if view.result.is_yes_no and key == "sensitivity":  # No AUC has named the interval before it.
        interval = f"{view.interval} {interval}"
    if counts.is_weighted:
        return f"{value} ({interval})"
    seen = counts.seen
    right, total = (seen.tp, seen.positives) if key == "sensitivity" else (seen.tn, seen.negatives)
    return f"{value} ({right:,} of {total:,}; {interval})"


def _differences(cohorts: Sequence[View]) -> Iterator[str]:
    """Says how the tests differ in the validation cohort, unless that has only one of them."""
    comparisons = (Comparison(view, ANALYSES) for view in reversed(cohorts))
    if comparison := next((comparison for comparison in comparisons if comparison.is_on), None):
        if comparison.view is not cohorts[-1]:
            yield f"The tests could be compared only in the {comparison.view.cohort} cohort."
        yield from comparison.summary()
