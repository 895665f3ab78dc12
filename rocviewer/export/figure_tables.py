"""The figures as rows for a spreadsheet."""

from collections.abc import Callable, Iterator
from functools import partial

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.people import MATRIX_ROWS, UNKNOWN, known_amount
from rocviewer.document.rows import FIGURES_HEADER, Row
from rocviewer.document.view import View


def all_figures(view: View) -> Iterator[Row]:
    """Every figure of every analysis, one to a row."""
    analyses = analyses_of(view)
    yield FIGURES_HEADER
    yield from analyses.test_rows()
    yield from (row for analysis in analyses.on for row in analysis.rows())


def _matrix_rows(sum_of: Callable[..., float | None]) -> Iterator[Row]:
    for name, ill, well in MATRIX_ROWS:
        amounts = sum_of(*ill), sum_of(*well), sum_of(*ill, *well)
        label = name if name == "Total" else f"Test {name.lower()}"
        yield label, *(UNKNOWN if amount is None else amount for amount in amounts)
    yield ()


def threshold_rows(view: View) -> Iterator[Row]:
    """The active threshold's matrix and metrics, laid out for a person."""
    threshold = view.threshold
    counts = threshold.counts
    metrics = threshold.metrics
    reading = phrases.equivocal_clause(threshold, view.words)
    yield view.titled(view.result.name), threshold.name, phrases.rule_in_full(threshold), *filter(None, [reading])
    if counts.is_weighted:
        yield "Estimated people", *view.words.classes, "Total"
        yield from _matrix_rows(partial(known_amount, counts))
    yield "Cases seen" if counts.is_weighted else None, *view.words.classes, "Total"
    yield from _matrix_rows(lambda *outcomes: sum(getattr(counts.seen, outcome) for outcome in outcomes))
    yield "Metric", "Value", f"{view.interval} from", f"{view.interval} to"
    for metric in view.words.metrics:
        where = f" {phrases.sample_prevalence(counts)}" if metric.depends_on_prevalence else ""
        estimate = metrics[metric.key]
        yield view.words.label(metric, short=False) + where, estimate.value, estimate.low, estimate.high
    for key, estimate in (threshold.at_prevalence or {}).items():
        name = f"{METRICS[key].label} {phrases.assumed_prevalence(threshold)}"
        yield name, estimate.value, estimate.low, estimate.high
