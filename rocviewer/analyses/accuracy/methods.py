"""What the Methods paragraph says of the curves, the intervals and the choice of thresholds."""

from collections.abc import Iterator, Sequence

from rocviewer.analyses.accuracy.compute import corrected
from rocviewer.analyses.analysis import Method
from rocviewer.core.bootstrap import ROUNDS
from rocviewer.document import phrases
from rocviewer.document.citations import DELONG, OBUCHOWSKI
from rocviewer.document.inference import inference_of
from rocviewer.document.view import View
from rocviewer.model.notices import not_stood_for
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_FDA = "US FDA. Statistical guidance on reporting results from studies evaluating diagnostic tests. 2007."
_NEWCOMBE = "Newcombe RG. Statistics in Medicine 2006; 25: 559–573."
_MANN = "Mann HB, Whitney DR. Annals of Mathematical Statistics 1947; 18: 50–60."
_SIMEL = "Simel DL, Samsa GP, Matchar DB. Journal of Clinical Epidemiology 1991; 44: 763–770."
_FLEISS = "Fleiss JL, Cohen J, Everitt BS. Psychological Bulletin 1969; 72: 323–327."
_HARRELL = "Harrell FE, Lee KL, Mark DB. Statistics in Medicine 1996; 15: 361–387."
_MERCALDO = "Mercaldo ND, Lau KF, Zhou XH. Statistics in Medicine 2007; 26: 2170–2183."
_CRITERIA = {"youden": "Youden WJ. Cancer 1950; 3: 32–35."}


def accuracy_methods(cohorts: Sequence[View]) -> Iterator[Method]:
    """The methods behind the tests' own figures, naming only those that were used."""
    view = cohorts[0]
    settings = view.settings
    words = view.words
    is_brief = view.results.leads_with_table
    has_unverified = view.results.has_unverified_strata
    if words.is_agreement:
        yield Method(
            "With no reference standard, results are given as positive and negative percent agreement", (_FDA,)
        )
    if view.dataset.weighting is None:  # The weights' own analysis names their intervals.
        yield from _about_intervals(cohorts)
    if view.dataset.without_truth and not_stood_for(view.dataset):
        yield Method("Cases in neither class were left out")
    if any(not group.kind for result in view.results.shown for group in result.left_out):
        yield Method("Cases without a result for a test were left out of that test's figures")
    if not is_brief:
        yield from _about_thresholds(view)
    if settings.prevalence is not None and not (words.is_agreement or has_unverified):
        bayes = f"Predictive values at {formatting.level(settings.prevalence)} prevalence follow from Bayes' rule"
        if view.dataset.weighting:
            yield Method(f"{bayes}, with limits from those of the likelihood ratios")
        else:
            yield Method(f"{bayes}, with logit intervals", (_MERCALDO,))


def metrics_methods(view: View) -> Iterator[Method]:
    """The methods behind the figures that only the table of all metrics has."""
    has_areas = any(result.auc and not result.is_yes_no for result in view.results.shown)
    if has_areas and view.settings.auc_interval == "cautious" and inference_of(view.study).tests_by_rank:
        yield Method("AUCs were tested against chance by the Mann–Whitney rank test", (_MANN,))
    if view.dataset.weighting is None and not view.words.is_agreement:
        yield Method("Odds ratios have intervals on the log scale", (_SIMEL,))
    yield from about_kappa(view)


def about_kappa(view: View) -> Iterator[Method]:
    """How the interval of Cohen's kappa was made, where it has one."""
    if view.dataset.weighting is None:
        yield Method("Cohen's kappa has a large-sample interval", (_FLEISS,))
    elif not view.results.has_unverified_strata:
        yield Method("Cohen's kappa has a linearised interval")


def _about_intervals(cohorts: Sequence[View]) -> Iterator[Method]:
    view = cohorts[0]
    if not view.results.leads_with_table:
        if view.settings.auc_interval == "cautious":
            yield from _about_cautious_areas(cohorts)
        else:
            yield from _about_plain_areas(view)
    proportions = inference_of(view.study).proportions
    yield Method(f"Proportions have {proportions.name} intervals", (proportions.paper,))
    if not view.words.is_agreement:
        yield Method("Likelihood ratios have intervals on the log scale", (_SIMEL,))


def _widened(view: View) -> str:
    """The tests whose AUC has a wider interval in this cohort."""
    curves = (result for result in view.results.shown if result.auc and not result.is_yes_no)
    names = [result.name for result in curves if result.known_auc.method in ("widened", "score")]
    if not names:
        return ""
    return f"{listed(names, 6)} in the {view.cohort} cohort" if view.cohort else listed(names, 6)


def _about_cautious_areas(cohorts: Sequence[View]) -> Iterator[Method]:
    inference = inference_of(cohorts[0].study)
    wider = ", and to ".join(filter(None, map(_widened, cohorts)))
    applied = f"That applied to {wider}" if wider else "That applied to no test's overall AUC"
    yield Method(
        f"The area under the empirical ROC curve (AUC) has a cautious interval. This is {inference.areas.name}'s, "
        "except that with few cases or a high AUC it is widened to span a logit interval and a score interval. "
        f"{applied}",
        (inference.areas.paper, _NEWCOMBE),
    )


def _about_plain_areas(view: View) -> Iterator[Method]:
    used = {result.known_auc.method for result in view.results.shown}
    if "obuchowski" in used:
        yield Method("The area under the empirical ROC curve (AUC) is given with Obuchowski's interval", (OBUCHOWSKI,))
    if "delong" in used:
        yield Method("The area under the empirical ROC curve (AUC) is given with DeLong's interval", (DELONG,))
    if "score" in used:
        yield Method(
            "Where an area under the ROC curve (AUC) has no standard error, it has a score interval", (_NEWCOMBE,)
        )


def _about_rounding(chosen: Sequence[ThresholdResult]) -> str:
    """The clause that says whether all or some of these thresholds were rounded."""
    rounded = sum(bool(threshold.rounded_from) for threshold in chosen)
    if not rounded:
        return ""
    return ", and then rounded" if rounded == len(chosen) else "; some were then rounded"


def _about_correction(view: View, chosen: Sequence[ThresholdResult]) -> Iterator[Method]:
    done = [threshold for threshold in chosen if corrected(view, threshold)]
    if not done:
        return
    rates = f"{view.words.sensitivity} and {view.words.specificity}"
    is_all = len(done) == sum(bool(threshold.criterion or threshold.rounded_from) for threshold in chosen)
    names = [f"{view.results.test(threshold.address.test).name} at {threshold.text}" for threshold in done]
    whose = "" if is_all else f" of {listed(names, 6)}"
    yield Method(
        f"The {rates}{whose} to expect in new cases were corrected for optimism with {ROUNDS:,} stratified "
        "resamples; the tables give the observed rates",
        (_HARRELL,),
        is_correction=True,
    )


def _about_thresholds(view: View) -> Iterator[Method]:
    thresholds = [threshold for threshold in view.results.thresholds if threshold.is_single or threshold.groups]
    chosen = [threshold for threshold in thresholds if threshold.is_chosen]
    chosen_by = (threshold.criterion or threshold.rounded_from for threshold in chosen)
    criteria = list(dict.fromkeys(filter(None, chosen_by)))
    if criteria:
        purposes = listed([f"for {phrases.purpose(criterion, view.words)}" for criterion in criteria], 20)
        papers = tuple(_CRITERIA[criterion.key] for criterion in criteria if criterion.key in _CRITERIA)
        yield Method(f"Thresholds were chosen from these data {purposes}{_about_rounding(chosen)}", papers)
    yield from _about_correction(view, chosen)
    fixed = [threshold for threshold in thresholds if threshold.origin == "fixed"]
    if any(threshold.is_at_edge for threshold in thresholds):
        yield Method("Thresholds named loosest or strictest known lie at the edge of the strata with verified cases")
    if any(threshold.origin == "dragged" for threshold in chosen):
        if criteria:
            which = "Other"
        elif fixed:
            which = "Some"
        else:
            which = "The"
        yield Method(f"{which} thresholds were chosen by inspecting the curve")
    if fixed:
        which = "Thresholds" if len(fixed) == len(thresholds) else "The remaining thresholds"
        if all(threshold.is_declared for threshold in fixed):
            yield Method(f"{which} were set before these data were seen, as the analyst declares")
        else:
            yield Method(f"{which} were fixed values, not chosen by the program from these data")
