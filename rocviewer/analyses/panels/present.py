"""Each panel's fit, its cross-validated AUC, and what its terms add."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import ClassVar, NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.panels.compute import (
    AddedValue,
    Weight,
    added_value,
    further_terms,
    is_within,
    part_alone,
    weights_of,
)
from rocviewer.analyses.panels.equation import equation_text
from rocviewer.analyses.panels.forest import odds_figure
from rocviewer.core.refitting import FOLDS, MANY_CASES, REFITS, repeats_for
from rocviewer.data.notice import Notice
from rocviewer.data.table import folded
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, Text, heading, subheading
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, P_VALUE, RATIO, TEXT, Kind
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.document.weighted_methods import MACKINNON, WEIGHTED_ERRORS
from rocviewer.model.cache import Job
from rocviewer.model.labels import name_of, term_name
from rocviewer.model.panels import Fitted, cross_validated, fitted, formulas_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.scores import ColumnScore, Panel
from rocviewer.model.screened import is_screened
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_FIRTH = "Firth D. Biometrika 1993; 80: 27–38."
_DEMLER = "Demler OV, Pencina MJ, D'Agostino RB. Statistics in Medicine 2012; 31: 2577–2587."
_ODDS = replace(RATIO, unbounded="")  # A panel that was fitted to an earlier file has no limits here.
_FOUR_DIGITS = Kind(lambda value: f"{value:.4g}".replace("-", "−", 1 if value < 0 else 0))
_HOW_TO_ASK = (
    "Each row refits both to the same cases. To ask whether a panel adds to another test, make that test a term of it."
)
_CASES_FOR_EACH = 10


class Nested(NamedTuple):
    """Two tests, of which the larger has every term of the smaller, and what its further terms add."""

    smaller: TestResult
    larger: TestResult
    added: AddedValue


class Panels(Analysis):
    """The analysis that shows each panel's equation, its odds ratios and its worth in new cases."""

    key = "panels"
    title = "Panels"
    page_key = "combine"
    purpose = (
        "A panel combines several markers into one probability, which is then a test like any other. To see whether "
        "markers add anything to a test, put them in one panel with it."
    )
    needs = "everyone represented"
    commands = "panel", "change-panel", "copy-equation", "remove-panel"
    figures: ClassVar[Mapping[str, str]] = {"odds-ratios": "A panel's &odds ratios"}
    on_request: ClassVar[Mapping[str, str]] = {"odds-ratios": "Figures of panels' odds ratios"}
    json_when_off: ClassVar[Json] = {"panels": None, "added_value": None}

    @classmethod
    @override
    def sections_in(cls, study: Study) -> Iterable[str]:
        return super().sections_in(study) if cls.has_options_in(study) else ()

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return any(isinstance(test.score, Panel) and test.visible for test in study.tests)

    @override
    def lacks(self) -> Lack | None:
        shown = self.view.combination
        return None if shown in self._panels else Lack("" if shown else self.purpose, "panel")

    @property
    def _panels(self) -> dict[TestResult, Panel]:
        return {result: result.test.score for result in self.view.results.shown if isinstance(result.test.score, Panel)}

    def _active(self) -> TestResult:
        return self.view.result if self.view.result in self._panels else next(iter(self._panels))

    def _fit_job(self, panel: Panel) -> Job[Fitted]:
        return fitted(self.view.dataset, formulas_of(panel), self.view.settings.cluster)

    def _fitted(self, panel: Panel) -> Fitted | None:
        return self.view.get(self._fit_job(panel)) if panel.is_fitted else None

    def _weights(self, panel: Panel) -> list[Weight]:
        model = self._fitted(panel)
        return weights_of(panel, model.fit if model else None, self.view.settings.confidence)

    def _terms_table(self, result: TestResult) -> ResultTable:
        columns: list[ResultColumn[Weight]] = [
            ResultColumn("term", "", TEXT, lambda weight: weight.term),
            ResultColumn("", "Term", TEXT, lambda weight: term_name(self.view.study, weight.term), 0.32),
            ResultColumn("coefficient", "Coefficient", _FOUR_DIGITS, lambda weight: weight.coefficient, 0.15),
            ResultColumn("se", "Standard error", _FOUR_DIGITS, lambda weight: weight.se, 0.16),
            ResultColumn("p", "p", P_VALUE, lambda weight: weight.p, 0.11),
            ResultColumn(
                "odds_ratio", f"Odds ratio ({self.view.interval})", _ODDS, lambda weight: weight.odds_ratio, 0.26
            ),
        ]
        weights = self._weights(self._panels[result])
        return tabulate(
            f"Terms of {result.name}", columns, weights, "terms", lambda weight: Subject(result.name, weight.term)
        )

    def _nested(self) -> list[Nested]:
        fitted_here = [(result, panel) for result, panel in self._panels.items() if panel.is_fitted]
        return [
            Nested(smaller, larger, self.view.get(added_value(self.view.results, smaller_panel, larger_panel)))
            for (smaller, smaller_panel), (larger, larger_panel) in permutations(fitted_here, 2)
            if is_within(smaller_panel, larger_panel)
        ]

    def _beyond(self, result: TestResult) -> list[Nested]:
        """The panel against each shown test that is one of its terms."""
        panel = self._panels[result]
        results = self.view.results
        if not panel.is_fitted:
            return []
        rows = []
        for marker in results.shown:
            score = marker.test.score
            if isinstance(score, ColumnScore) and (part := part_alone(panel, score.text)):
                rows.append(Nested(marker, result, self.view.get(added_value(results, part, panel))))
        return rows

    def _added_table(self, rows: Sequence[Nested] | None = None) -> ResultTable:
        columns: list[ResultColumn[Nested]] = [
            ResultColumn("smaller", "Only this", TEXT, lambda row: row.smaller.name, 2),
            ResultColumn("larger", "Against all of", TEXT, lambda row: row.larger.name, 2),
            ResultColumn("cases", "Cases", COUNT, lambda row: row.added.cases),
            ResultColumn("chi2", "χ²", _FOUR_DIGITS, lambda row: row.added.chi2),
            ResultColumn("df", "df", COUNT, lambda row: row.added.df),
            ResultColumn("p", "p", P_VALUE, lambda row: row.added.p, 1, "strong"),
            ResultColumn("reason", "", TEXT, lambda row: row.added.reason),
        ]
        return tabulate("What the further terms add", columns, self._nested() if rows is None else rows, "added_value")

    @override
    def tables(self) -> list[ResultTable]:
        return [table for table in (*map(self._terms_table, self._panels), self._added_table()) if table.rows]

    def _figure(self, result: TestResult) -> Figure:
        view = self.view
        panel = self._panels[result]
        weights = self._weights(panel)
        colour = view.palette.colour(result.index)
        names = tuple(term_name(view.study, weight.term) for weight in weights)
        return view.kept("odds ratios", (panel, colour, names), lambda: odds_figure(view, weights, colour))

    @override
    def figure(self, key: str) -> Figure:
        return self._figure(self._active())

    def _worth(self, result: TestResult) -> str:
        area = formatting.index(result.known_auc.value)
        panel = self._panels[result]
        if not panel.is_fitted:
            return f"{result.name} was fitted to {panel.frozen_from}, and has an AUC of {area} in these cases."
        columns = [name_of(self.view.study, column) for column in panel.columns]
        how = " with its markers picked again in each fold" if is_screened(self.view.study, result.test) else ""
        return (
            f"{result.name}, of {listed(columns, 10)}, has an AUC of {area} in the "
            f"cases that it was fitted to, which flatters it. "
            f"Cross-validated{how}, it is {phrases.cross_validated_text(self.view, result)}."
            f"{self._beyond_sentence(result)}"
        )

    def _coding(self, panel: Panel) -> Iterator[Text]:
        references = [
            f"{term_name(self.view.study, term.formula)} is set against {term.levels[0]}"
            for term in panel.terms
            if term.levels
        ]
        sentences = [f"{listed(references)}."] if references else []
        if any("=" in part for part in panel.parts):
            sentences.append("A comparison counts as 1 if it is true, and 0 if not.")
        if sentences:
            yield Text(" ".join(sentences), "note")

    def _added(self, panels: Iterable[TestResult]) -> Iterator[Block]:
        wanted = list(panels)
        nested = [row for row in self._nested() if row.smaller in wanted or row.larger in wanted]
        rows = [row for result in wanted for row in self._beyond(result)] + nested
        if tested := [row for row in rows if not row.added.reason]:
            table = self._added_table(tested)
            yield from (subheading(table.title), table, Text(_HOW_TO_ASK, "note"))
        for reason in dict.fromkeys(row.added.reason for row in rows if row.added.reason):
            names = dict.fromkeys(row.larger.name for row in rows if row.added.reason == reason)
            yield Text(f"What each term adds to {listed(list(names))} is not tested: {reason}.", "note")

    def _beyond_sentence(self, result: TestResult) -> str:
        tested = [
            (part.name, added.p < 1 - self.view.settings.confidence)
            for part, _, added in self._beyond(result)
            if added.p is not None
        ]
        adds_to = [name for name, is_clear in tested if is_clear]
        others = [name for name, is_clear in tested if not is_clear]
        clauses = []
        if adds_to:
            clauses.append(f"adds to {listed(adds_to)} alone")
        if others:
            clauses.append(f"is not shown to add to {listed(others)} alone")
        return f" By a likelihood-ratio test, it {', and '.join(clauses)}." if clauses else ""

    def _added_sentences(self) -> Iterator[str]:
        for smaller, larger, added in self._nested():
            if added.p is None:
                yield f"{larger.name} is not tested against {smaller.name}: {added.reason}."
                continue
            further = further_terms(self._panels[smaller], self._panels[larger])
            terms = [term_name(self.view.study, term) for term in further]
            adds = "improves" if added.p < 1 - self.view.settings.confidence else "is not shown to improve"
            yield (
                f"Adding {listed(terms, 6)} {adds} {smaller.name} (likelihood "
                f"ratio, p {formatting.p_relation(added.p)})."
            )

    @override
    def page(self) -> Iterator[Block]:
        yield Text(self._worth(self._active()), "finding")
        figure = self._figure(self._active())
        panel = self._panels[self._active()]
        yield Picture(figure, figure.base.height, kind="odds-ratios")
        yield self._terms_table(self._active())
        yield Text(f"Probability = {equation_text(panel)}")
        yield from self._coding(panel)
        yield from self._added([self._active()])
        yield from map(Text, self._added_sentences())

    @override
    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        yield from (Text(sentence, keep_with_next=True) for sentence in self.verdicts())
        for result, panel in self._panels.items():
            table = self._terms_table(result)
            yield subheading(table.title)
            yield table
            yield from self._coding(panel)
        yield from self._added(self._panels)

    @override
    def requested(self, section: str) -> Iterator[Block]:
        for result in self._panels:
            figure = self._figure(result)
            yield subheading(f"Odds ratios of {result.name}")
            yield Picture(figure, figure.base.height * 0.84)

    @override
    def appendix(self) -> Iterator[Block]:
        yield heading("Equations" if len(self._panels) > 1 else "Equation")
        for result, panel in self._panels.items():
            yield Text(f"{result.name}: Probability = {equation_text(panel)}")

    @override
    def verdicts(self) -> Iterator[str]:
        yield from map(self._worth, self._panels)
        yield from self._added_sentences()

    @override
    def summary(self) -> Iterator[str]:
        yield from self.verdicts()
        yield from (f"{result.name} = {equation_text(panel)}" for result, panel in self._panels.items())

    @override
    def roc_layer(self) -> RocLayer | None:
        fitted_here = [result for result, panel in self._panels.items() if panel.is_fitted]
        areas = [phrases.cross_validated_text(self.view, result) for result in fitted_here]
        named = listed([f"{area} for {result.name}" for area, result in zip(areas, fitted_here, strict=True)], 6)
        layer = RocLayer(caption=f"The cross-validated AUC is {named}.")
        return self.view.kept("panel layer", named, lambda: layer) if fitted_here else None

    def _record(self, result: TestResult) -> Json:
        panel = self._panels[result]
        model = self._fitted(panel)
        return {
            "name": result.name,
            "cases": model and model.cases,
            "method": model and model.fit.method,
            "intercept": panel.coefficients[0],
            "terms": self._terms_table(result).records(),
            "beyond_its_parts": self._added_table(self._beyond(result)).records(),
            "cross_validated": model and {"auc": _cross_validated_auc(self.view, result)},
        }

    @override
    def json(self) -> Json:
        return {"panels": list(map(self._record, self._panels)), "added_value": self._added_table().records()}

    @override
    def rows(self) -> Iterator[Row]:
        for result, panel in self._panels.items():
            figures = {
                "intercept": panel.coefficients[0],
                "cross_validated.auc": _cross_validated_auc(self.view, result),
            }
            yield from figure_rows(Subject(result.name), figures, self.key)
            yield from self._terms_table(result).figure_rows("panels.terms")
        yield from self._added_table().figure_rows()

    @override
    def methods(self) -> Iterator[Method]:
        fits = [model for panel in self._panels.values() if (model := self._fitted(panel))]
        if not fits:
            yield Method("Panels were logistic equations that had been fitted to earlier data")
            return
        is_firth = any(model.fit.method == "firth" for model in fits)
        firth = ", with Firth's penalty where the classes were separated" if is_firth else ""
        is_weighted = self.view.dataset.weighting is not None
        regression = "weighted logistic regression" if is_weighted else "logistic regression"
        yield Method(
            f"Panels were fitted by {regression} to the cases with every term{firth}", (_FIRTH,) if is_firth else ()
        )
        repeats = formatting.counted(min(repeats_for(model.cases) for model in fits), "repeat")
        mean = "weighted mean" if is_weighted else "mean"
        yield Method(f"Their cross-validated AUC is the {mean} over {repeats} of up to {FOLDS} stratified folds")
        is_chosen = any(threshold.criterion for result in self._panels for threshold in result.thresholds)
        if is_chosen and fits[0].cases <= MANY_CASES:
            yield Method(
                f"A panel's threshold was corrected with {REFITS} resamples instead, each with a new fit",
                is_correction=True,
            )
        if screened := [result.name for result in self._panels if is_screened(self.view.study, result.test)]:
            yield Method(
                f"For {listed(screened, 6)}, each fold and resample ranked the markers again and took those at the "
                "same ranks"
            )
        added = [*self._nested(), *(row for result in self._panels for row in self._beyond(result))]
        if is_weighted:
            folds = ", and each fold held whole clusters" if self.view.settings.cluster else ""
            yield Method(f"Their standard errors are {WEIGHTED_ERRORS}{folds}", (MACKINNON,))
        elif self.view.settings.cluster:
            yield Method("Their standard errors are sandwich estimates, and each fold held whole clusters")
        elif any(row.added.p is not None for row in added):
            yield Method("Nested panels were compared by the likelihood-ratio test", (_DEMLER,))

    @override
    def notices(self) -> Iterator[Notice]:
        for result, panel in self._panels.items():
            if not panel.is_fitted:
                continue
            columns = set(map(folded, panel.columns))
            parts = [
                other.name
                for other in self.view.results.shown
                if other is not result
                and not other.test.score.made_from
                and set(map(folded, other.test.score.columns)) <= columns
            ]
            model = self.view.peek(self._fit_job(panel))
            told = list(_about_fit(model, len(panel.parts))) if model else []
            if parts:
                why = f"it was fitted to these data, so its AUC is not tested against its parts ({listed(parts, 4)})"
                told.append(("fitted-comparison", f"{why}. Go by its cross-validated AUC, or by validation."))
            yield from (Notice(code, message, result.id).of(result.name) for code, message in told)


def _cross_validated_auc(view: View, result: TestResult) -> float | None:
    """A panel's cross-validated AUC. None if it was not fitted to these cases, and while the window waits for it."""
    panel = result.test.score
    if not (isinstance(panel, Panel) and panel.is_fitted):
        return None
    area = view.peek(cross_validated(view.study, panel))
    return None if area is None or math.isnan(area) else area


def _about_fit(model: Fitted, coefficients: int) -> Iterator[tuple[str, str]]:
    yield from ((caution.code, caution.message) for caution in model.cautions)
    if model.fit.method == "firth":
        yield "separation", "its terms separate some cases perfectly, so Firth's method keeps the coefficients finite."
    if model.rarer < _CASES_FOR_EACH * coefficients:
        few = f"the smaller class has {model.rarer:,} cases, which is under {_CASES_FOR_EACH} for each coefficient"
        yield "few-events", f"{few}, so the equation is unsteady. Go by the cross-validated AUC."
