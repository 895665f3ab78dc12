"""The page and the part of the report that say who was verified, and what the correction changed."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.core import Confusion
from rocviewer.core.metrics import METRICS
from rocviewer.data.questions import UNVERIFIED
from rocviewer.data.weighting.record import Stratum
from rocviewer.data.weighting.verification import UNREPRESENTED
from rocviewer.data.weighting.verification_record import Verification
from rocviewer.document.blocks import Block, Picture, Text, heading
from rocviewer.document.figures.verified import shares_verified
from rocviewer.document.kinds import COUNT, INDEX, RATE, TEXT, Absent, Kind, Typed
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.questions import answers_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted

_BEGG = "Begg CB, Greenes RA. Biometrics 1983; 39: 207–215."
_WEIGHT = Kind(lambda weight: f"{weight:,.2f}")
_RATES = "sensitivity", "specificity", "ppv", "npv"
_MOST_TESTS = 4
_WHY = (
    "Those who were sent on to be verified are not typical of everyone tested, so figures from them alone would be "
    "wrong. Here the cases are sorted into strata by what decided who was sent on, and each verified case stands for "
    "its share of its whole stratum."
)
_ASSUMPTION = (
    "This assumes that within a stratum the verified are like the rest. If something else also decided who was "
    "verified, such as symptoms or age, the figures are still biased until it is added to the strata."
)


class _Change(NamedTuple):
    test: str
    figure: str
    corrected: Typed
    uncorrected: Typed


class WhoWasVerified(Analysis):
    """The analysis that explains a correction for partial verification, or the lack of one."""

    key = "verification"
    title = "Who was verified"
    phase = "threshold"
    section = None
    needs = "verified cases"
    reports_each_cohort = True
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return any(dataset.verification for dataset in study.datasets)

    @property
    @override
    def is_wanted(self) -> bool:
        # The validation cohort alone may be corrected, and the report must still say how.
        return self._is_settled or bool(self._formulas)

    @property
    def _formulas(self) -> list[str]:
        """The formulas that give the strata, in every cohort that is corrected."""
        corrected = (dataset for dataset in self.view.study.datasets if dataset.verification)
        return list(dict.fromkeys(formula for dataset in corrected for formula in dataset.choice.verified_by))

    @property
    def _is_settled(self) -> bool:
        """Whether it is decided what becomes of the unverified. An open question has a notice of its own."""
        verification = self.view.dataset.verification
        if verification is None:
            return False
        return self._is_corrected or any(answer.code == UNVERIFIED for answer in answers_of(self.view.study))

    @override
    def lacks(self) -> Lack | None:
        return None if self.view.dataset.verification else Lack("These cases need no correction for who was verified.")

    @property
    def _verification(self) -> Verification:
        assert self.view.dataset.verification is not None
        return self.view.dataset.verification

    @property
    def _is_corrected(self) -> bool:
        verification = self.view.dataset.verification
        return verification is not None and verification.handling == "weigh"

    @property
    def _has_unrepresented(self) -> bool:
        weighting = self.view.dataset.weighting
        return weighting is not None and weighting.unverified is not None

    @property
    def _strata(self) -> tuple[Stratum, ...]:
        weighting = self.view.dataset.weighting
        return weighting.strata if weighting else ()

    def _in_brief(self) -> str:
        if self._is_corrected:
            verified = sum(stratum.verified for stratum in self._strata)
            cases = sum(stratum.cases for stratum in self._strata)
            opening = f"Only {verified:,} of {cases:,} cases were verified"
            if self._has_unrepresented:
                return f"{opening}. Some kinds of result were never verified, so not every figure can be known."
            if len(self._strata) == 1:
                return f"{opening}, but the rule given puts all in one stratum, so it corrects nothing."
            return f"{opening}, and the figures are corrected for that."
        dataset = self.view.dataset
        size = self.view.kept("blank truths", (), lambda: dataset.size_of(self._verification.blank))
        lacking = f"{formatting.counted(size, 'case')} with nothing in {quoted(dataset.truth.column or '', 40)}"
        if self._verification.handling == "negative":
            return f"The {lacking} count as negative, so any missed among them make the sensitivity too high."
        return f"The {lacking} are left out. They differ from the rest, and the figures are not corrected for that."

    def _pictures(self) -> Iterator[Picture]:
        for profile in self._verification.profiles:
            figure = self.view.kept(
                ("shares verified", profile.test), profile, partial(shares_verified, profile, self.view.palette)
            )
            yield Picture(figure, figure.base.height)

    def _strata_table(self) -> ResultTable:
        columns: list[ResultColumn[Stratum]] = [
            ResultColumn("", "Stratum", TEXT, lambda stratum: stratum.name, 0.52),
            ResultColumn("", "Cases", COUNT, lambda stratum: stratum.cases, 0.14),
            ResultColumn("", "Verified", COUNT, lambda stratum: stratum.verified, 0.14),
            ResultColumn("", "Each stands for", _WEIGHT, lambda stratum: stratum.weight or Absent("–"), 0.2, "strong"),
        ]
        return tabulate("Strata", columns, self._strata)

    def _changes(self, result: TestResult) -> Iterator[_Change]:
        view = self.view
        threshold = result.in_use
        cases = threshold.counts.seen
        unweighted = Confusion(tp=cases.tp, fp=cases.fp, tn=cases.tn, fn=cases.fn)
        name = f"{result.name} at {threshold.text_with_unit}"
        for metric in (metric for metric in view.words.metrics if metric.key in _RATES):
            seen = METRICS[metric.key].estimate(unweighted, view.settings.confidence, "wilson")
            corrected = threshold.metrics[metric.key]
            yield _Change(name, view.words.label(metric, True), Typed(RATE, corrected.value), Typed(RATE, seen.value))
            name = ""
        if not (result.has_one_point or result.test.score.made_from):
            yield _Change(name, "AUC", Typed(INDEX, result.known_auc.value), Typed(INDEX, result.curve.seen.auc.value))

    def _changes_table(self, results: list[TestResult]) -> ResultTable:
        columns: list[ResultColumn[_Change]] = [
            ResultColumn("", "Test", TEXT, lambda change: change.test, 0.36),
            ResultColumn("", "Figure", TEXT, lambda change: change.figure, 0.2),
            ResultColumn("", "Corrected", RATE, lambda change: change.corrected, 0.16, "strong"),
            ResultColumn("", "Uncorrected", RATE, lambda change: change.uncorrected, 0.28, "muted"),
        ]
        changes = (change for result in results for change in self._changes(result))
        return tabulate("What the correction changes", columns, changes)

    def _nobody_verified(self) -> Iterator[Text]:
        dataset = self.view.dataset
        groups = (group for group in dataset.truth.left_out if group.reason == UNREPRESENTED)
        if size := sum(dataset.size_of(group.cases) for group in groups):
            cases = f"Nobody was verified in the strata of {formatting.counted(size, 'case')}"
            if self._has_unrepresented:
                unknown = "so how many of them have the condition cannot be known, nor any figure that rests on it"
                yield Text(f"{cases}, {unknown}.")
            else:
                yield Text(f"{cases}, which are left out.", "note")

    def _correction(self, results: list[TestResult]) -> Iterator[Block]:
        if not self._has_unrepresented:
            yield self._changes_table(results)
        yield from self._pictures()
        yield self._strata_table()
        yield from self._nobody_verified()
        yield Text(_ASSUMPTION, "note")

    @override
    def page(self) -> Iterator[Block]:
        yield Text(self._in_brief(), "finding")
        if self._is_corrected:
            yield Text(_WHY)
            yield from self._correction([self.view.result])
        else:
            yield from self._pictures()

    @override
    def report(self) -> Iterator[Block]:
        if not self._is_corrected:
            return
        view = self.view
        yield heading(self.title)
        # Page 1 has said it in brief, but only of the study's own cases.
        yield Text(f"{self._in_brief()} {_WHY}" if view.is_validation else _WHY, keep_with_next=True)
        others = [result for result in view.results.listed if result.id != view.result.id]
        yield from self._correction([view.result, *others][:_MOST_TESTS])

    @override
    def json(self) -> Json:
        if not self._is_corrected:
            return {}
        return {"verified_by": list(self.view.dataset.choice.verified_by)}

    @override
    def findings(self) -> Iterator[str]:
        if self._is_settled:
            yield self._in_brief()

    @override
    def beside_threshold(self) -> Iterator[str]:
        if self._is_settled:
            yield self._in_brief()

    @override
    def summary(self) -> Iterator[str]:
        if not self._is_settled:
            return
        lines = [self._in_brief()]
        if self._is_corrected:
            for stratum in self._strata:
                weight = f", each for {_WEIGHT.text(stratum.weight)}" if stratum.weight else ""
                lines.append(f"  {stratum.name}: {stratum.verified:,} of {stratum.cases:,} verified{weight}")
        yield "\n".join(lines)

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        if self._formulas:
            yield "Verified by", "; ".join(self._formulas)

    @override
    def methods(self) -> Iterator[Method]:
        if self._formulas:
            formulas = [quoted(formula, 200) for formula in self._formulas]
            sentence = (
                "Partial verification was corrected for by weighting each verified case by the inverse of the share "
                f"verified in its stratum of {listed(formulas, len(formulas))}, which assumes that verification was "
                "random within strata"
            )
            yield Method(sentence, (_BEGG,))
        elif self._verification.handling == "negative":
            yield Method("Cases without a recorded diagnosis were counted as free of the condition")
        else:
            yield Method("Cases that were not verified were left out, with no correction for partial verification")
