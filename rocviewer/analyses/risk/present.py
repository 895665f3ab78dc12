"""Each risk's calibration and net benefit, in figures, tables and words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.risk.figures import calibration_figure, decision_figure, risk_handle, threshold_risk
from rocviewer.analyses.risk.options import (
    RISK,
    RISKS,
    RiskLevels,
    is_risk,
    levels_of,
    scale_questions,
    whole_of,
    why_no_risk,
    with_risk,
)
from rocviewer.core.criteria import assumed_prevalence
from rocviewer.core.risks import Calibration, benefit_at, calibration, net_benefit
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, INDEX, STATED_RATE, Kind
from rocviewer.document.rows import Row, Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.document.weighted_methods import MACKINNON, WEIGHTED_ERRORS
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_COX = "Cox DR. Biometrika 1958; 45: 562–565."
_VICKERS = "Vickers AJ, Elkin EB. Medical Decision Making 2006; 26: 565–574."
_PER_HUNDRED = Kind(lambda value: formatting.decimals(100 * value, 1))
_THOUSANDTHS = Kind(lambda value: formatting.decimals(round(value, 3) + 0, 3))
_FITTED = replace(_THOUSANDTHS, undefined="the fit does not settle")
_IDEAL = (
    "Risks that come true lie on the diagonal, with intercept 0, slope 1 and as many positives as expected. "
    "Dots are tenths of the cases. The Brier score is the mean squared error."
)


def _calibration(view: View, result: TestResult) -> Calibration:
    inputs = with_risk(view.results, result).curve, whole_of(result), view.settings.confidence, view.settings.interval
    return view.get(view.results.job("calibration", inputs, lambda _: calibration(*inputs)))


def _calibration_table(view: View, result: TestResult) -> ResultTable:
    columns: list[ResultColumn[Calibration]] = [
        ResultColumn("brier", "Brier score", INDEX, lambda fit: fit.brier),
        ResultColumn("observed_expected", "Observed / expected", _THOUSANDTHS, lambda fit: fit.observed_expected, 1.4),
        ResultColumn("intercept", f"Intercept ({view.interval})", _FITTED, lambda fit: fit.intercept, 2),
        ResultColumn("slope", f"Slope ({view.interval})", _FITTED, lambda fit: fit.slope, 2),
        ResultColumn("certain", "", COUNT, lambda fit: fit.certain),
    ]
    return tabulate("Calibration", columns, [_calibration(view, result)], "calibration", lambda _: Subject(result.name))


def _benefit_table(view: View, result: TestResult) -> ResultTable:
    curve = with_risk(view.results, result).curve
    prevalence = float(assumed_prevalence(curve, view.settings.prevalence))
    columns: list[ResultColumn[float]] = [
        ResultColumn("risk", "Act at a risk of", STATED_RATE, lambda risk: risk, measure=""),
        ResultColumn(
            "test",
            "Net benefit per 100",
            _PER_HUNDRED,
            lambda risk: benefit_at(curve, whole_of(result), prevalence, risk),
        ),
        ResultColumn("all", "Acting on all", _PER_HUNDRED, lambda risk: net_benefit(1, 1, prevalence, risk)),
    ]
    return tabulate(
        "Net benefit",
        columns,
        levels_of(view.study),
        "net_benefit",
        lambda risk: Subject(result.name, formatting.level(risk)),
    )


def _decision(view: View) -> str:
    curve = with_risk(view.results, view.result).curve
    counts = view.threshold.among(with_risk(view.results, view.result)).counts
    risk = threshold_risk(view)
    if view.threshold.groups or not (counts.positives and counts.negatives):
        return "This threshold is no single risk, so the table below weighs acting at some that are."
    prevalence = float(assumed_prevalence(curve, view.settings.prevalence))
    spared = (1 - prevalence) * counts.tn / counts.negatives
    missed = prevalence * counts.fn / counts.positives
    shown = formatting.percent(risk) if 0 <= risk <= 1 else view.threshold.text
    told = (
        f"Per 100 people {phrases.assumed_prevalence(view.threshold)}, acting only from a risk of {shown} "
        f"spares {_PER_HUNDRED.text(spared)} a needless test or treatment, and misses {_PER_HUNDRED.text(missed)} "
        f"{view.words.positives}."
    )
    if not 0 < risk < 1:
        return told
    benefit = net_benefit(counts.tp / counts.positives, counts.fp / counts.negatives, prevalence, risk)
    other, who = max((net_benefit(1, 1, prevalence, risk), "all"), (0, "none"))
    outcome = "beats acting on all or on none" if benefit > other else f"is no better than acting on {who}"
    worth = formatting.decimals((1 - risk) / risk, 1)
    return f"{told} That {outcome}, if one miss is as bad as {worth} needless ones."


def _how_calibrated(fit: Calibration) -> str:
    faults = []
    for estimate, ideal, if_below, if_above in (
        (fit.intercept, 0, "too high on average", "too low on average"),
        (fit.slope, 1, "too extreme", "too close together"),
    ):
        if (estimate.high or ideal) < ideal:
            faults.append(if_below)
        if (estimate.low or ideal) > ideal:
            faults.append(if_above)
    if faults:
        return f"These risks are {' and '.join(faults)}."
    return "" if fit.slope.value is None else "The intercept and slope show no fault in these risks."


def _left_out(view: View, result: TestResult) -> str:
    """The cases that the calibration cannot use."""
    sentences = []
    curve = with_risk(view.results, result).curve
    if strays := sum(result.curve.cases) - sum(curve.cases):
        sentences.append(f"Left out, as beyond any risk: {formatting.counted(strays, 'result')}.")
    if certain := _calibration(view, result).certain:
        sentences.append(
            f"The intercept and slope leave out {formatting.counted(certain, 'risk')} of exactly 0 or 100%."
        )
    return " ".join(sentences)


class Risk(Analysis):
    """The analysis that asks whether predicted risks come true, and whether acting on them helps."""

    key = "risk"
    title = "Risk"
    sheet = "Thresholds"
    purpose = (
        "A model can rank well and still tell a patient 30% when the truth is "
        "10%. For a panel, or a test whose results "
        "are probabilities, this page shows whether the risks come true (calibration), and whether acting on them "
        "helps (decision curve)."
    )
    options = RiskLevels
    flags = (RISK, RISKS)
    figures: ClassVar[Mapping[str, str]] = {"calibration": "Cali&bration of risks", "decision": "Dec&ision curve"}
    reports_each_cohort = True
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return any(is_risk(test) and test.visible for test in study.tests)

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study)

    @classmethod
    @override
    def is_usual_in(cls, study: Study, section: str) -> bool:
        # Every panel gives risks, although nobody asked about them.
        is_declared = any(is_risk(test) and test.visible and not isinstance(test.score, Panel) for test in study.tests)
        return is_declared or study.chosen(RiskLevels) is not None

    @classmethod
    @override
    def questions(cls, study: Study) -> Iterator[Question]:
        return scale_questions(study)

    @property
    def _tests(self) -> list[TestResult]:
        return [result for result in self.view.results.shown if is_risk(result.test) and not why_no_risk(result)]

    @override
    def lacks(self) -> Lack | None:
        if self.view.result in self._tests:
            return None
        others = f" Choose {self._tests[0].name} on the left to see its own." if self._tests else ""
        why = why_no_risk(self.view.result)
        return Lack(f"{self.purpose} {why}{others}", "panel" if why else "risk")

    def _cautions(self, result: TestResult) -> Iterator[str]:
        score = result.test.score
        if score.is_fitted:
            yield "A panel fits its own cases by construction, so only validation data can show a fault."
        if isinstance(score, Panel):
            yield "A panel's risks hold only at the prevalence of the cases that it was fitted to."
        if self.view.settings.prevalence is not None:
            yield "Risks made at another prevalence than the one that you typed mislead in the decision curve."

    def _calibration_figure(self, result: TestResult) -> Figure:
        fit = _calibration(self.view, result)
        colour = self.view.palette.colour(result.index)
        return self.view.kept("calibration plot", (fit, colour), lambda: calibration_figure(self.view, fit, colour))

    @override
    def figure(self, key: str) -> Figure:
        if self.withheld:
            raise InputError(self.withheld)
        if not self._tests:
            raise InputError(f"This study has nothing for the {key} figure.", self.purpose)
        view = self.view if self.view.result in self._tests else self.view.at(self._tests[0].test.in_use)
        return decision_figure(view) if key == "decision" else self._calibration_figure(view.result)

    def _key(self, view: View, on_page: bool) -> str:
        """How to read the figures, which a report explains just once."""
        is_first = view.result is self._tests[0] and not view.is_validation
        return _IDEAL if on_page or is_first else ""

    def _blocks(self, view: View, on_page: bool) -> Iterator[Block]:
        calibration_plot = Picture(self._calibration_figure(view.result), 290)
        decision_curve = Picture(decision_figure(view), 290)
        if on_page:
            handles = () if view.threshold.groups else (risk_handle(view),)
            calibration_plot = replace(calibration_plot, kind="calibration")
            decision_curve = replace(decision_curve, kind="decision", fills=True, handles=handles)
        yield Text(_decision(view), "finding" if on_page else "body", keep_with_next=True)
        left = subheading(view.titled("Calibration")), calibration_plot
        right = subheading(view.titled("Decision curve")), decision_curve
        yield SideBySide(left, right, 0.48)
        outcome = "" if view.result.test.score.is_fitted else _how_calibrated(_calibration(view, view.result))
        notes = outcome, _left_out(view, view.result), *self._cautions(view.result), self._key(view, on_page)
        yield Text(" ".join(filter(None, notes)), "note", keep_with_next=True)
        yield _calibration_table(view, view.result)
        yield _benefit_table(view, view.result)

    @override
    def page(self) -> Iterator[Block]:
        return self._blocks(self.view, on_page=True)

    @override
    def report(self) -> Iterator[Block]:
        if self._tests:
            yield heading("Predicted risks")
        for result in self._tests:
            yield subheading(result.name)
            view = self.view if result is self.view.result else self.view.at(result.test.in_use)
            yield from self._blocks(view, on_page=False)

    @override
    def summary(self) -> Iterator[str]:
        for result in self._tests:
            table = _calibration_table(self.view, result)
            yield f"{result.name}: " + "; ".join(map(" ".join, zip(table.headings, table.texts[0], strict=True)))

    @override
    def test_json(self, result: TestResult) -> Json:
        if self.withheld or result not in self._tests:
            return {"calibration": None, "net_benefit": None}
        return {
            "calibration": _calibration_table(self.view, result).records()[0],
            "net_benefit": _benefit_table(self.view, result).records(),
        }

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        if result in self._tests:
            yield from _calibration_table(self.view, result).figure_rows()
            yield from _benefit_table(self.view, result).figure_rows()

    @override
    def methods(self) -> Iterator[Method]:
        if self.view.dataset.weighting:
            fits = f"weighted logistic fits on the logit of the risk, whose standard errors are {WEIGHTED_ERRORS}"
            yield Method(f"Calibration was measured by {fits}", (_COX, MACKINNON))
        else:
            yield Method("Calibration was measured by logistic fits on the logit of the risk", (_COX,))
        yield Method("Decision curves give the net benefit", (_VICKERS,))

    @override
    def notices(self) -> Iterator[Notice]:
        for result in self.view.results.shown:
            if result.test.is_risk and (why := why_no_risk(result)):
                yield Notice("no-risk", f"{why} So it has no calibration.", result.id)
