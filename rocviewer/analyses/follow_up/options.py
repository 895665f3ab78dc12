"""The horizon, as it is typed and dragged. It is saved with the choice of columns."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from rocviewer.analyses.analysis import Flag
from rocviewer.core.curve import cut_at, point_of
from rocviewer.data.dataset import Cohort
from rocviewer.document.figures.outlines import rates, visible_points
from rocviewer.document.figures.roc import position
from rocviewer.document.figures.shapes import round_step
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.view import View
from rocviewer.model.edits.horizon_edits import set_horizon
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.model.typed import parse_horizon
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_MOST_STEPS = 150
_QUICK_RESULTS = 100_000  # With more cases times tests than this, a step is left to a worker.
_QUICK_TO_READ = 3_000  # The same, where a panel is fitted or a second file read again.


def horizon_of(study: Study) -> float:
    """The time by which the event counts as the true condition, in a study of an outcome in time."""
    assert study.dataset.choice.follow_up is not None
    return study.dataset.choice.follow_up.horizon


def _typed(study: Study, text: str) -> Study:
    return set_horizon(study, parse_horizon(text))


def _emptied(_study: Study) -> Study:
    raise InputError("An outcome in time needs a horizon.", "Type the time by which the event is to be predicted.")


HORIZON = Flag(
    "horizon",
    "the true condition is the event by this time, in the unit of the follow-up",
    _typed,
    metavar="T",
    label="Horizon",
    current=lambda study: formatting.number(horizon_of(study)) if study.dataset.choice.follow_up else "",
    clear=_emptied,
)


def _is_slow(study: Study) -> bool:
    reads = any(isinstance(test.score, Panel) for test in study.tests) or any(kind.datasets for kind in study.options)
    return sum(map(len, study.datasets)) * len(study.tests) > (_QUICK_TO_READ if reads else _QUICK_RESULTS)


def threshold_handles(view: View) -> tuple[Handle, ...]:
    """The active threshold's marker on the ROC curve, if it has one value to move."""
    threshold = view.threshold
    if not threshold.has_one_value:
        return ()
    curve = view.result.curve
    last = point_of(curve, threshold.zone.cut) if threshold.zone else len(curve.scores)

    def at_point(point: int) -> Edit:
        return partial(drag_threshold, at=view.active, cut=cut_at(curve, min(max(point, 0), last)))

    def to(x: float, y: float) -> Edit:
        points = visible_points(curve)
        across, up = rates(curve, points)
        return at_point(int(points[np.hypot(across - x, up - y).argmin()]))

    def by(steps: int) -> Edit:
        return at_point(threshold.point + steps)

    return (Handle(threshold.text, *position(threshold), to, by, view.active),)


def horizon_handle(view: View, cohort: Cohort) -> Handle:
    """The handle that drags the horizon.

    It moves by round steps, and stops where any cohort of the study would lose a class.
    """
    cohorts = [dataset.cohort.times for dataset in view.study.datasets if dataset.cohort]
    step = round_step(cohort.times.last, _MOST_STEPS)
    # In steps. The 1e-9 keeps a time that lies on a step from being rounded to the next.
    first = max(math.ceil(max(times.first_event for times in cohorts) / step - 1e-9), 1)
    last = math.floor(min(times.last for times in cohorts) / step + 1e-9)

    def at_step(study: Study, steps: int) -> Study:
        steps = min(max(steps, first), last)
        # Everybody who is left at the very end may have had the event.
        candidates = [steps, steps - 1] if steps == last else [steps]
        for nearest in candidates:
            with suppress(InputError):
                return set_horizon(study, float(f"{nearest * step:.12g}"))
        return study

    def to(x: float, _y: float) -> Edit:
        return lambda study: at_step(study, round(x / step))

    def by(steps: int) -> Edit:
        rounded = math.floor if steps > 0 else math.ceil
        return lambda study: at_step(study, rounded(round(horizon_of(study) / step, 6)) + steps)

    horizon = horizon_of(view.study)
    name = f"Horizon at {cohort.times.text(horizon)}"
    return Handle(name, horizon, None, to, by, view.active, "move horizon", _is_slow(view.study))
