"""The calibration plot and the decision curve."""

import math
from functools import partial

import numpy as np

from rocviewer.analyses.risk.options import whole_of, with_risk
from rocviewer.core.criteria import assumed_prevalence
from rocviewer.core.risks import Calibration, benefit_at, net_benefit, risk_cut
from rocviewer.document import phrases
from rocviewer.document.figures.roc import SQUARE_MARGINS, gridded, rate_axis
from rocviewer.document.figures.shapes import (
    Axis,
    Base,
    Dots,
    Figure,
    Label,
    LegendEntry,
    Line,
    Shape,
    Whisker,
    round_ticks,
)
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.view import View
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.support import formatting

_RISKS = np.arange(1, 199) / 200  # where the decision curve is worked out: 0.5% to 99%


def calibration_figure(view: View, calibration: Calibration, colour: str) -> Figure:
    """The share that was observed against the risk that was predicted."""
    top = max(max(risk, share.high or 0) for risk, share in calibration.tenths)
    top = next(end for end in (0.05, 0.1, 0.2, 0.5, 1) if end >= top)
    palette = view.palette
    x = rate_axis("Predicted risk", 0, top)
    y = rate_axis("Observed share", 0, top)
    shapes = [
        *gridded(x, y, palette),
        Line((0, 1), (0, 1), palette.muted, 0.8, (5, 4)),
        Line(*calibration.line, colour, 2),
    ]
    for risk, share in calibration.tenths:
        shapes += [
            Whisker((risk, risk), (share.low or 0, share.high or 0), palette.ink),
            Dots([risk], [share.value or 0], palette.ink, 2.8),
        ]
    caption = f"Observed against predicted risk, by tenths with {view.interval}s and as a smooth line."
    return Figure(Base(x, y, tuple(shapes), palette, SQUARE_MARGINS, True), (), caption)


def threshold_risk(view: View) -> float:
    """The active threshold as a risk, on the scale of 0 to 1."""
    return view.threshold.cut.value / whole_of(view.result)


def decision_figure(view: View) -> Figure:
    """The net benefit of acting on the active test at each risk, beside acting on all and on none."""
    result = view.result
    palette = view.palette
    curve = with_risk(view.results, result).curve
    prevalence = float(assumed_prevalence(curve, view.settings.prevalence))
    colour = palette.colour(result.index)

    def build() -> Base:
        benefits = np.array([benefit_at(curve, whole_of(result), prevalence, risk) for risk in _RISKS.tolist()])
        everyone = [100 * net_benefit(1, 1, prevalence, risk) for risk in _RISKS.tolist()]
        top = 105 * prevalence
        ticks = tuple((tick, formatting.number(tick).replace("-", "−")) for tick in round_ticks(-top / 4, top, 6))
        x = rate_axis("Risk at which to act", 0, 1)
        y = Axis("Net benefit per 100 people", -top / 4, top, ticks)
        shapes: list[Shape] = [Line((0, 1), (tick, tick), palette.grid) for tick, _ in ticks]
        shapes += [Line((0, 1), (0, 0), palette.ink, 1, (1, 2)), Line(_RISKS, everyone, palette.muted, 1.3, (5, 3))]
        legend = (
            LegendEntry("Test", "", colour),
            LegendEntry("All", "", palette.muted, (5, 3)),
            LegendEntry("None", "", palette.ink, (1, 2)),
        )
        return Base(
            x,
            y,
            (*shapes, Line(_RISKS, 100 * benefits, colour, 2)),
            palette,
            (56, 46, 20, 48),
            legend=legend,
            height=380,
        )

    base = view.kept("decision curve", (curve, whole_of(result), colour), build)
    risk = min(max(threshold_risk(view), 0), 1)
    arrows = "" if palette.for_print else "↔ "
    label = Label(
        risk,
        base.y.high,
        arrows + formatting.percent(risk),
        palette.ink,
        "centre" if risk < 0.9 else "right",
        (0, -9),
        True,
        counts=True,
    )
    where = phrases.assumed_prevalence(view.threshold)
    caption = f"Decision curve of {result.name}, beside acting on all and on none, {where}."
    if view.threshold.groups:
        return Figure(base, (), caption)
    return Figure(base, (Line((risk, risk), (base.y.low, base.y.high), colour, 1.6), label), caption)


def risk_handle(view: View) -> Handle:
    """The handle that drags the threshold along the decision curve.

    It moves by whole percents, since a risk to act at is a judgement and not an observed value.
    """
    risk = threshold_risk(view)

    def moved(percent: float) -> Edit:
        whole_percent = min(max(round(percent), 1), 99)
        return partial(drag_threshold, at=view.active, cut=risk_cut(whole_percent / 100, whole_of(view.result)))

    place = min(max(risk, 0), 1) if math.isfinite(risk) else 0
    return Handle(
        view.threshold.text,
        place,
        None,
        lambda x, _: moved(100 * x),
        lambda steps: moved(100 * place + steps),
        view.active,
    )
