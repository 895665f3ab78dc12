"""The page on which the horizon drags, and what the report says of an outcome in time."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.follow_up.compute import auc_in_time, incidences_at_horizon
from rocviewer.analyses.follow_up.figures import auc_figure, incidence_figure, small_roc_figure
from rocviewer.analyses.follow_up.options import HORIZON, horizon_handle, horizon_of, threshold_handles
from rocviewer.core import Auc
from rocviewer.data.dataset import Cohort
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import INDEX, NUMBER, TEXT
from rocviewer.document.rows import Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed

_UNO = "Uno H, Cai T, Tian L, Wei LJ. Journal of the American Statistical Association 2007; 102: 527–537."
_BLANCHE = "Blanche P, Dartigues JF, Jacqmin-Gadda H. Statistics in Medicine 2013; 32: 5381–5397."
_GROUPS = "those called positive", "those called negative", "those with an equivocal result"
_HOW = "Drag the upright line to move the horizon, and the dot on the ROC curve to move the threshold."


class _Line(NamedTuple):
    """A row of the table of AUCs."""

    test: str
    horizon: float
    auc: Auc


class InTime(Analysis):
    """For an event by a horizon: each test's AUC as the horizon moves, and the cumulative incidence by call."""

    key = "in_time"
    title = "In time"
    purpose = "It needs a column of follow-up times."
    phase = "threshold"
    flags = (HORIZON,)
    figures: ClassVar[Mapping[str, str]] = {"auc-in-time": "AUC against ti&me", "incidence": "Cumulative incidence"}
    needs = "verified cases"
    reports_each_cohort = True
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return study.dataset.choice.follow_up is not None

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study)

    @property
    def _cohort(self) -> Cohort:
        cohort = self.view.dataset.cohort
        if cohort is None:
            raise InputError("This study's outcome is not one in time.", self.purpose)
        return cohort

    @property
    def _by_then(self) -> str:
        return self._cohort.times.text(horizon_of(self.view.study))

    def _finding(self) -> str:
        groups = zip(_GROUPS, incidences_at_horizon(self.view), strict=False)
        shares = [f"{formatting.percent(share.value)} of {who}" for who, share in groups if share.value is not None]
        if not shares:
            return "This threshold calls nobody positive or negative."
        test = f"{self.view.result.name} at {self.view.threshold.text_with_unit}"
        event = self._cohort.ever.positive_name
        return f"By {self._by_then}, {listed(shares)} had the event ({event}), going by {test}."

    def _explanation(self) -> str:
        weighting = self.view.dataset.weighting
        assert weighting is not None
        if weighting.lost:
            sentences = [
                f"Follow-up of {formatting.counted(weighting.lost, 'case')} ended before {self._by_then} without an "
                "event, so those who were followed longer stand for them. That assumes that leaving early has nothing "
                "to do with the result or the risk."
            ]
        else:
            sentences = [f"Nobody was lost to follow-up before {self._by_then}."]
        if self._cohort.competing:
            sentences.append(f"Those with a competing event ({self._cohort.competing}) count as negative.")
        if any(result.test.score.is_fitted for result in self.view.results.shown):
            sentences.append(f"A panel is fitted for {self._by_then}, and its line shows that one equation.")
        return " ".join(sentences)

    @override
    def figure(self, key: str) -> Figure:
        draw = incidence_figure if key == "incidence" else auc_figure
        return draw(self.view, self._cohort)

    @override
    def page(self) -> Iterator[Block]:
        handles = (horizon_handle(self.view, self._cohort),)
        areas, incidence = (
            Picture(self.figure(key), 200, kind=key, fills=True, handles=handles) for key in self.figures
        )
        yield SideBySide((areas,), (incidence,))
        words = Text(self._finding(), "finding"), Text(f"{self._explanation()} {_HOW}", "note")
        yield SideBySide((Picture(small_roc_figure(self.view), 200, handles=threshold_handles(self.view)),), words)

    @override
    def report(self) -> Iterator[Block]:
        view = self.view
        yield heading("The outcome in time")
        yield Text(f"{self._finding()} {self._explanation()}", keep_with_next=True)
        left = subheading(view.titled("AUC at each horizon")), Picture(self.figure("auc-in-time"), 250)
        right = subheading(view.titled("Cumulative incidence")), Picture(self.figure("incidence"), 250)
        yield SideBySide(left, right, keep_with_next=True)
        yield Text(
            f"Bands and whiskers are {view.interval}s, and the upright line is the horizon. Each incidence is "
            "worked out with that time as the horizon, so losses can make it dip a little.",
            "note",
        )

    @override
    def tables(self) -> Iterator[ResultTable]:
        rows: list[_Line] = []
        for result in self.view.results.shown:
            line = self.view.get(auc_in_time(self.view.results, result, self._cohort))
            rows += [_Line(result.name, horizon, area) for horizon, area in zip(line.horizons, line.areas, strict=True)]
        columns: list[ResultColumn[_Line]] = [
            ResultColumn("classifier", "Test", TEXT, lambda row: row.test, measure=""),
            ResultColumn("horizon", "Horizon", NUMBER, lambda row: row.horizon, measure=""),
            ResultColumn("auc", f"AUC ({self.view.interval})", INDEX, lambda row: row.auc),
        ]
        yield tabulate(
            "AUC at each horizon",
            columns,
            rows,
            "auc",
            lambda row: Subject(row.test, self._cohort.times.text(row.horizon)),
        )

    @override
    def summary(self) -> Iterator[str]:
        yield f"{self._finding()} {self._explanation()}"

    @override
    def methods(self) -> Iterator[Method]:
        cohort = self._cohort
        yield Method(
            f"The true condition was the event by {self._by_then}; cases lost to follow-up before then were left out, "
            "and the others weighted by the inverse of the Kaplan–Meier probability of still being followed",
            (_UNO, _BLANCHE),
        )
        if cohort.competing:
            yield Method(f"Cases with a competing event ({cohort.competing}) counted as negative", (_BLANCHE,))

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        cohort = self._cohort
        competing = f"; competing: {cohort.competing}" if cohort.competing else ""
        yield "Follow-up", f"{cohort.times.column}, with the horizon at {self._by_then}{competing}"
