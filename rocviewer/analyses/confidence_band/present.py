"""The band on the ROC figure."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.confidence_band.options import BAND, ShowBand
from rocviewer.core.bootstrap import ROUNDS, confidence_band
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Area
from rocviewer.document.weighted_methods import widened_for_weights


class ConfidenceBand(Analysis):
    """Draws a pointwise bootstrap interval round the active test's ROC curve."""

    key = "band"
    title = "Confidence band"
    phase = None
    section = None
    options = ShowBand
    flags = (BAND,)
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    @override
    def roc_layer(self) -> RocLayer | None:
        view = self.view
        result = self.view.result
        if result.is_yes_no:
            return None
        inputs = result.curve, view.settings.confidence, view.settings.seed
        band = view.peek(view.results.job("band", inputs, lambda tick: confidence_band(*inputs, tick)))

        def build() -> RocLayer:
            areas: tuple[Area, ...] = ()
            if band:
                # Out along the upper limit, and back along the lower.
                x = np.append(band.fpr, band.fpr[::-1])
                y = np.append(band.high, band.low[::-1])
                areas = (Area(x, y, view.palette.colour(result.index), 0.16),)
            caption = "The band is a pointwise bootstrap interval."
            return RocLayer(areas, (), True, f"Band: pointwise {view.interval}", caption)

        return view.kept("band's layer", (band, result.index), build)

    @override
    def methods(self) -> Iterator[Method]:
        sentence = f"The band round the curve is a pointwise percentile interval from {ROUNDS:,} stratified resamples"
        yield Method(sentence + widened_for_weights(self.view))
