"""The live plot of cases found against false alarms."""

from typing_extensions import override

from rocviewer.core.arrays import Floats
from rocviewer.core.sweep import Along
from rocviewer.document.figures.found import (
    found_base,
    found_limits,
    found_markers,
    found_position,
    per_thousand,
    track_of,
)
from rocviewer.gui.plot.curve_view import CurveView
from rocviewer.gui.session.session import Session
from rocviewer.model.results.threshold import ThresholdResult


class FoundView(CurveView):
    """Stands in for the ROC plot where some strata were never verified, so that the rates cannot be known."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Cases found against false alarms")

    @override
    def suits_the_study(self) -> bool:
        return self.session.shown.results.has_unverified_strata

    @override
    def place_of(self, threshold: ThresholdResult) -> tuple[float, float] | None:
        return found_position(threshold)

    @override
    def places_along(self, counts: Along) -> tuple[Floats, Floats]:
        return per_thousand(self.session.shown.result, counts.fp, counts.tp)

    @override
    def base_key(self) -> object:
        return super().base_key(), found_limits(self.session.shown)

    @override
    def redraw(self, with_base: bool) -> None:
        view = self.session.shown
        if with_base:
            self.set_curves(found_base(view))
            self.tracks = {result.id: track for result in view.results.shown if (track := track_of(result))}
        self.set_markers(found_markers(view))
