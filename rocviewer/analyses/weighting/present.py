"""What the report and other programs are told of the weights, whichever their source."""

from collections.abc import Iterator
from typing import NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.data.dataset import Dataset
from rocviewer.data.notice import Notice
from rocviewer.data.weighting.record import Stratum, Weighting
from rocviewer.document.citations import ZOU
from rocviewer.document.inference import inference_of
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.model.results.curves import cases_in
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed, quoted


class _Overall(NamedTuple):
    """The weights of all the cases that have a class, summed up."""

    lightest: float
    heaviest: float
    worth: float  # as how many cases of equal weight they count (Kish)
    prevalence: float


def _overall(dataset: Dataset) -> _Overall:
    cases = cases_in(dataset, None)
    assert cases.weights is not None
    entries = cases.members(cases.known)
    weights = cases.weights[entries]
    people = weights * cases.sizes_of(entries)
    total = float(people.sum())
    return _Overall(
        lightest=float(weights.min()),
        heaviest=float(weights.max()),
        worth=total**2 / float(people @ weights),
        prevalence=float(people @ cases.positive[entries]) / total,
    )


def _figures_of(stratum: Stratum) -> dict[str, float | None]:
    return {"cases": stratum.cases, "verified": stratum.verified, "weight": stratum.weight}


class Weights(Analysis):
    """The analysis that tells a reader that the cases are weighted, and how."""

    # It belongs to no section, since a report must not be able to leave out that its figures are estimates.
    key = "weighting"
    title = "Weights"
    phase = None
    section = None
    needs = "verified cases"

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return study.dataset.weighting is not None

    @property
    def _weighting(self) -> Weighting:
        assert self.view.dataset.weighting is not None
        return self.view.dataset.weighting

    @property
    def _column(self) -> str | None:
        dataset = self.view.dataset
        return dataset.choice.weight and dataset.table.column(dataset.choice.weight).name

    def _figures(self) -> dict[str, float | None]:
        overall = _overall(self.view.dataset)
        follow_up = self.view.dataset.choice.follow_up
        return {
            "prevalence": overall.prevalence if self._weighting.unverified is None else None,
            "effective_cases": overall.worth,
            "horizon": follow_up.horizon if follow_up else None,
            "lost": self._weighting.lost,
        }

    @override
    def json(self) -> Json:
        strata = [{"name": stratum.name, **_figures_of(stratum)} for stratum in self._weighting.strata]
        return {self.key: {"kind": self._weighting.kind, "column": self._column, **self._figures(), "strata": strata}}

    @override
    def rows(self) -> Iterator[Row]:
        yield from figure_rows(Subject(), self._figures(), self.key)
        for stratum in self._weighting.strata:
            yield from figure_rows(Subject(stratum.name), _figures_of(stratum), f"{self.key}.strata")

    def _in_brief(self) -> Iterator[str]:
        """Says that a column gives the weights. The other two sources have analyses that explain them."""
        if column := self._column:
            yield f"Each case is weighted by {quoted(column, 40)}, so the figures are for the population sampled."

    @override
    def findings(self) -> Iterator[str]:
        return self._in_brief()

    @override
    def beside_threshold(self) -> Iterator[str]:
        return self._in_brief()

    @override
    def summary(self) -> Iterator[str]:
        return self._in_brief()

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        dataset = self.view.dataset
        overall = _overall(dataset)
        sources = {
            "given": f"from {quoted(self._column or '')}",
            "verification": "for who was verified",
            "follow-up": "for loss to follow-up",
        }
        span = " to ".join(dict.fromkeys(map(formatting.weight_text, (overall.lightest, overall.heaviest))))
        cases = formatting.counted(dataset.positives + dataset.negatives, "case")
        worth = f"{cases} count as {overall.worth:,.0f} of equal weight"
        yield "Weights", f"{sources[self._weighting.kind]}: {span}; {worth}"

    @override
    def methods(self) -> Iterator[Method]:
        if column := self._column:
            yield Method(
                f"Cases were weighted by the sampling weights in {quoted(column)}, which were taken as fixed; "
                "any strata of the sampling design were not used"
            )
        inference = inference_of(self.view.study)
        yield Method(
            "Weighted proportions have Fay's intervals, which allow for a heavily weighted case that happened not to "
            "be drawn",
            (inference.proportions.paper,),
        )
        if self._weighting.unverified is not None:
            return
        if not self.view.words.is_agreement:
            yield Method("The limits of likelihood and odds ratios were recovered from those of their rates", (ZOU,))
        if not self.view.results.leads_with_table:
            yield Method(
                "The area under the weighted ROC curve (AUC) has a linearised standard error and an interval on the "
                "logit scale, widened to span those with half a case of the heaviest weight added to either class",
                (inference.areas.paper,),
            )

    @override
    def notices(self) -> Iterator[Notice]:
        settings = self.view.settings
        is_asked_for = {
            "exact intervals": settings.interval == "exact",
            "DeLong's interval": settings.auc_interval == "delong",
        }
        if asked := [name for name, is_asked in is_asked_for.items() if is_asked]:
            message = f"Weighted cases have intervals of their own, so the choice of {listed(asked)} changes nothing."
            yield Notice("unused-setting", message)
