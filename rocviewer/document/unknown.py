"""What is said where some kind of result was never verified: what cannot be known, and what can."""

from collections.abc import Iterator

from rocviewer.core.metrics import METRICS
from rocviewer.core.yields import PER
from rocviewer.document.kinds import RATE, TEXT, Kind, Typed, metric_kind
from rocviewer.document.people import NEVER_VERIFIED
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.reach import LOOSEST
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting
from rocviewer.support.errors import listed


def _per_thousand(people: float) -> str:
    return f"{people:,.2f}" if 0 < people < 1 else f"{people:,.1f}"


PER_THOUSAND = Kind(_per_thousand, undefined=NEVER_VERIFIED)


def what_is_unknown(view: View) -> str:
    """What cannot be known, why, and what would make it known."""
    weighting = view.dataset.weighting
    assert weighting is not None
    assert weighting.unverified is not None
    cases = formatting.counted(view.dataset.size_of(weighting.unverified), "case")
    strata = listed([f"“{stratum.name}”" for stratum in weighting.strata if not stratum.verified], 3)
    words = view.words
    return (
        f"{words.sensitivity.capitalize()}, {words.specificity} and the AUC cannot be known, since nobody was verified "
        f"among the {cases} listed as {strata}. Verifying a random sample of those would make them known."
    )


def edge_origin(threshold: ThresholdResult) -> str:
    """How a threshold came to stand at the edge of what is known."""
    if threshold.origin == LOOSEST:
        return "The loosest whose positives can be known"
    return "The strictest whose negatives can be known"


def _beyond(threshold: ThresholdResult) -> str:
    text = "positives of a kind that was never verified, so what it finds cannot be known."
    if METRICS["npv"].is_knowable(threshold.counts):
        text += f" Its NPV is {RATE.text(threshold.metrics['npv'])}."
    return text


def yield_lines(view: View) -> Iterator[str]:
    """What the active threshold finds and its false alarms, among the screened, or why that is unknown."""
    yields = view.threshold.yields
    if yields.true_positives.value is None:
        yield f"This threshold has {_beyond(view.threshold)}"
        return
    yield f"Found per {PER:,} screened: {PER_THOUSAND.text(yields.true_positives)}"
    yield f"False alarms per {PER:,} screened: {PER_THOUSAND.text(yields.false_alarms)}"


def known_figures(view: View) -> ResultTable:
    """What can be known of the active threshold. It stands in for the metrics, nearly all of which are empty."""
    threshold = view.threshold
    rows = [
        (f"Found per {PER:,}", Typed(PER_THOUSAND, threshold.yields.true_positives)),
        (f"False alarms per {PER:,}", Typed(PER_THOUSAND, threshold.yields.false_alarms)),
    ]
    for metric in view.words.metrics:
        if metric.is_knowable(threshold.counts):
            rows.append((view.words.label(metric), Typed(metric_kind(metric), threshold.metrics[metric.key])))
    columns: list[ResultColumn[tuple[str, Typed]]] = [
        ResultColumn("", "Metric", TEXT, lambda row: row[0], 0.5),
        ResultColumn("", "Value", RATE, lambda row: row[1], 0.17, "strong", "value"),
        ResultColumn("", view.interval, RATE, lambda row: row[1], 0.33, part="interval"),
    ]
    return tabulate(f"What can be known of {view.result.name} at {threshold.text}", columns, rows)


def yield_finding(view: View) -> str:
    """The report's first sentence, from after the test's name."""
    threshold = view.threshold
    yields = threshold.yields
    if yields.true_positives.value is None:
        return f"has {_beyond(threshold)}"
    found_text = PER_THOUSAND.text(yields.true_positives, "value")
    interval = PER_THOUSAND.text(yields.true_positives, "interval")
    ppv = threshold.metrics["ppv"]
    predictive = "" if ppv.value is None else f" Its PPV is {RATE.text(ppv)}."
    return (
        f"finds {found_text} cases {view.words.positives} per {PER:,} screened ({view.interval} {interval}), "
        f"and raises {PER_THOUSAND.text(yields.false_alarms)} false alarms.{predictive}"
    )
