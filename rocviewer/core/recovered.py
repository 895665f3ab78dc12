"""The difference of two estimates, with limits and a test that are recovered from their own limits."""

import math
from collections.abc import Callable

from rocviewer.core.intervals import Estimate, two_sided_p

_NEAREST_Z = 0.001
_FARTHEST_Z = 7.0  # Beyond it, a level of confidence cannot be told from 1.
_STEPS = 6


def recovered_difference(a: Estimate, b: Estimate, correlation: float = 0.0) -> Estimate:
    """A less B, with limits that combine the distances to their own limits as errors combine.

    Zou and Donner (2008), Statistics in Medicine 27: 1693–1702.

    >>> difference = recovered_difference(Estimate(0.9, 0.87, 0.93), Estimate(0.8, 0.76, 0.84))
    >>> round(difference.low, 3), round(difference.high, 3)  # 0.1 ± √(0.03² + 0.04²)
    (0.05, 0.15)
    """
    if a.value is None or b.value is None:
        return Estimate(None)
    difference = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(difference)

    def margin(first: float, second: float) -> float:
        return math.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0.0))

    down = margin(a.value - a.low, b.high - b.value)
    up = margin(a.high - a.value, b.value - b.low)
    return Estimate(difference, difference - down, difference + up)


def recovered_z(interval_at: Callable[[float], Estimate]) -> float:
    """The z of the level of confidence at which a difference's interval just reaches 0.

    This inverts the interval, so that the test and the limits agree. For a difference of 2 with a standard error of 1:

    >>> from rocviewer.core.intervals import normal_quantile
    >>> def interval_at(confidence):
    ...     return Estimate(2.0, 2 - normal_quantile(confidence), 2 + normal_quantile(confidence))
    >>> round(recovered_z(interval_at), 3)
    2.0
    """

    def clearance(z: float) -> float:
        """How far the interval stays from 0."""
        estimate = interval_at(1 - two_sided_p(z))
        return (estimate.low or 0.0) if difference > 0 else -(estimate.high or 0.0)

    difference = interval_at(0.5).value or 0.0
    near = _NEAREST_Z
    near_gap = clearance(_NEAREST_Z)
    if near_gap <= 0:
        return 0.0
    far = _FARTHEST_Z
    far_gap = clearance(_FARTHEST_Z)
    if far_gap >= 0:
        return far * difference / max(abs(difference) - far_gap, 1e-12)
    # The margin is nearly proportional to z, so a few steps of false position (the Illinois variant) are enough.
    for _ in range(_STEPS):
        z = far - far_gap * (far - near) / (far_gap - near_gap)
        gap = clearance(z)
        if gap * far_gap < 0:
            near = far
            near_gap = far_gap
        else:
            near_gap /= 2
        far = z
        far_gap = gap
        if not gap:
            break
    return math.copysign(far, difference)
