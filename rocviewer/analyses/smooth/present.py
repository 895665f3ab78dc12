"""Each test's fitted curve, or why it has none."""

from collections.abc import Iterator
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.smooth.options import SMOOTH, ShowSmooth
from rocviewer.core.binormal import Binormal, fit_binormal
from rocviewer.document.blocks import Block, Text
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Line
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting

_PAPERS = (
    "Dorfman DD, Alf E. Journal of Mathematical Psychology 1969; 6: 487–496.",
    "Metz CE, Herman BA, Shen JH. Statistics in Medicine 1998; 17: 1033–1053.",
)


class Smooth(Analysis):
    """The analysis that fits a binormal curve to each test."""

    key = "smooth"
    title = "Smooth curve"
    phase = None
    section = "tests"
    options = ShowSmooth
    flags = (SMOOTH,)
    sheet = "Thresholds"
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    def _fit(self, result: TestResult) -> Binormal | str | None:
        """The fitted curve, or why there is none. None while the window waits for it."""
        return self.view.peek(self.view.results.job("binormal", result.curve, lambda _: fit_binormal(result.curve)))

    def _sentence(self, result: TestResult) -> str:
        fit = self._fit(result)
        if not isinstance(fit, Binormal):
            return f"There is no smooth curve: {fit}." if fit else "Fitting the smooth curve…"
        a, b, area = map(formatting.index, (fit.a, fit.b, fit.auc))
        return f"The smooth (binormal) curve has an AUC of {area}, with intercept a = {a} and slope b = {b}."

    def _figures(self, result: TestResult) -> dict[str, float | None]:
        fit = self._fit(result)
        return {key: getattr(fit, key) if isinstance(fit, Binormal) else None for key in ("a", "b", "auc")}

    @override
    def beside_threshold(self) -> Iterator[str]:
        yield self._sentence(self.view.result)

    @override
    def test_report(self, result: TestResult) -> Iterator[Block]:
        yield Text(self._sentence(result))

    @override
    def summary(self) -> Iterator[str]:
        return (f"{result.name}: {self._sentence(result)}" for result in self.view.results.shown)

    @override
    def test_json(self, result: TestResult) -> Json:
        if not self.is_on:
            return {self.key: None}
        figures = self._figures(result)
        fit = self._fit(result)
        return {self.key: figures | {"reason": fit if isinstance(fit, str) else None}}

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        return figure_rows(Subject(result.name), self._figures(result), self.key)

    @override
    def methods(self) -> Iterator[Method]:
        likelihood = "weighted likelihood" if self.view.dataset.weighting else "likelihood"
        yield Method(f"Smooth curves are binormal, fitted to the ranks by maximum {likelihood}", _PAPERS)

    @override
    def roc_layer(self) -> RocLayer:
        view = self.view
        tried = ((result.index, self._fit(result)) for result in view.results.shown)
        fits = tuple((index, fit) for index, fit in tried if isinstance(fit, Binormal))

        def build() -> RocLayer:
            lines = tuple(Line(*fit.outline(), view.palette.colour(index), 1.1, (6, 4)) for index, fit in fits)
            return RocLayer(
                over=lines,
                legend_note="thin dashes: smooth fit" if lines else "",
                caption="Thin dashed curves are binormal fits." if lines else "",
            )

        return view.kept("smooth curves", fits, build)
