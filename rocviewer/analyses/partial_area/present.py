"""The partial areas as a table, and as a strip on the ROC figure."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.partial_area.compute import partial_area
from rocviewer.analyses.partial_area.options import PARTIAL, PartialRange
from rocviewer.core.summaries import Span
from rocviewer.document.blocks import Block, subheading
from rocviewer.document.figures.outlines import outline
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Area, Label, Line, Shape
from rocviewer.document.kinds import INDEX, SMALL_AREA, TEXT
from rocviewer.document.rows import Row
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.document.weighted_methods import widened_for_weights
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.support import formatting

_MCCLISH = "McClish DK. Medical Decision Making 1989; 9: 190–195."
_LAYER = RocLayer(shades=True, caption="The strip up to the dotted line is the partial AUC.")
_ABOVE_PLOT = -10  # No curve crosses a label that lies this many pixels above the plot.


class PartialArea(Analysis):
    """The analysis that gives each test's AUC over just the high specificities or sensitivities."""

    key = "partial"
    title = "Partial AUC"
    page_key = "tests"
    section = "comparison"
    options = PartialRange
    flags = (PARTIAL,)
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study)

    @property
    def _span(self) -> Span:
        return self.chosen(PartialRange).span

    @override
    def page(self) -> Iterable[Block]:
        table = partial_table(self.view, self._span, self.view.results.listed)
        return subheading(span_title(self.view, self._span)), table

    @override
    def report(self) -> Iterable[Block]:
        return self.page()

    @override
    def test_json(self, result: TestResult) -> Json:
        if not self.is_on:
            return {"partial_auc": None}
        record = partial_table(self.view, self._span, [result]).records()[0]
        return {"partial_auc": record["area"] | {"standardized": record["standardized"]}}

    @override
    def test_rows(self, result: TestResult) -> Iterable[Row]:
        return partial_table(self.view, self._span, [result]).figure_rows()

    @override
    def methods(self) -> Iterator[Method]:
        intervals = "percentile bootstrap intervals" + widened_for_weights(self.view)
        sentence = f"Partial AUCs have {intervals} and were standardised by McClish's formula"
        yield Method(sentence, (_MCCLISH,))

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Range", span_title(self.view, self._span)

    @override
    def roc_layer(self) -> RocLayer:
        return _LAYER

    @override
    def roc_overlay(self) -> Iterator[Shape]:
        view = self.view
        bound = self._span.bound
        edge = 1 - bound
        x, y = outline(view.result.curve)
        colour = view.palette.colour(view.result.index)
        ink = view.palette.ink
        if self._span.axis == "spec":
            inside = x <= edge
            yield Area([*x[inside], edge, edge], [*y[inside], float(np.interp(edge, x, y)), 0], colour, 0.28)
            yield Line((edge, edge), (0, 1), ink, 1.4, (2, 2))
            yield Label(
                edge, 1, f"↔ {_limit(view, self._span)}", ink, "left" if edge < 0.5 else "right", (-6, _ABOVE_PLOT)
            )
        else:
            inside = y >= bound
            yield Area([float(np.interp(bound, y, x)), *x[inside], 1], [bound, *y[inside], bound], colour, 0.28)
            yield Line((0, 1), (bound, bound), ink, 1.4, (2, 2))
            offset = -5, 10 if bound > 0.1 else -10
            yield Label(1, bound, f"↕ {_limit(view, self._span)}", ink, "right", offset, backed=True)


def _limit(view: View, span: Span) -> str:
    rate = view.words.specificity if span.axis == "spec" else view.words.sensitivity
    return f"{rate} ≥ {formatting.level(span.bound)}"


def span_title(view: View, span: Span) -> str:
    """A heading that says which range the partial AUC covers."""
    return f"Partial AUC for {_limit(view, span)}"


def partial_table(view: View, span: Span, tests: Iterable[TestResult]) -> ResultTable:
    """Each test's name, its area, and that area standardised."""

    def standardized(result: TestResult) -> float:
        return span.standardized(partial_area(view, result, span).value or 0)

    area = f"Area of {1 - span.bound:.4g} possible ({view.interval})"
    columns: list[ResultColumn[TestResult]] = [
        ResultColumn("name", "Test", TEXT, lambda result: result.name, 0.36),
        ResultColumn(
            "area", area, SMALL_AREA, lambda result: partial_area(view, result, span), 0.36, measure="partial_auc"
        ),
        ResultColumn(
            "standardized",
            "Standardised (0.5 is chance)",
            INDEX,
            standardized,
            0.28,
            measure="partial_auc.standardized",
        ),
    ]
    return tabulate("Partial areas", columns, tests)
