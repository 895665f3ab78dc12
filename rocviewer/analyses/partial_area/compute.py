"""A test's partial area with its bootstrap interval."""

from rocviewer.core import Estimate
from rocviewer.core.summaries import Span, partial_interval
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult


def partial_area(view: View, result: TestResult, span: Span) -> Estimate:
    """The area over this span. In the window it has no limits until they have been worked out."""
    curve = result.curve
    results = view.results
    area = results.cache.get("partial area", (curve, span), lambda: span.area(curve.tp, curve.fp))
    inputs = curve, span, view.settings.confidence, view.settings.seed
    limits = view.peek(results.job("partial interval", inputs, lambda tick: partial_interval(*inputs, tick)))
    return Estimate(area, *limits or ())
