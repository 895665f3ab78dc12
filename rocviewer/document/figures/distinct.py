"""More colours and dashes, for a figure with more curves than a palette names."""

from functools import cache
from itertools import product

import numpy as np

from rocviewer.core.arrays import Floats

Dash = tuple[float, ...]  # the lengths of strokes and gaps, in widths of the line
_DASHES: tuple[Dash, ...] = ((), (4, 2), (1, 1.4), (5, 1.5, 1, 1.5), (9, 2.5), (2, 3.5), (3, 1.2, 1, 1.2, 1, 1.2))
_LEVELS = range(0, 256, 32)
_LEAST_CONTRAST = 0.3  # in lightness, against the paper
_LEAST_FROM_INK = 0.17  # Thin lines that are nearly black, or nearly white, all look alike.

# Ottosson's Oklab, in which equal distances look about equally different.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def dash_at(index: int) -> Dash:
    """The dashes of the curve at this place.

    No two are the same: after the usual ones come strokes of three lengths, with ever more dots between.
    """
    if index < len(_DASHES):
        return _DASHES[index]
    dots, length = divmod(index - len(_DASHES), 3)
    return (13 - 4 * length, 1.5, *(2.5, 1.5) * (dots + 1))


def _oklab(colours: list[str]) -> Floats:
    light = (np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255) ** 2.2
    places: Floats = np.cbrt(light @ _TO_CONES.T) @ _TO_OKLAB.T
    return places


@cache
def extended(series: tuple[str, ...], paper: str, ink: str) -> tuple[str, ...]:
    """The series, and then every colour that shows on this paper, each as unlike all before it as can be."""
    offered = ["#" + bytes(levels).hex() for levels in product(_LEVELS, repeat=3)]
    places = _oklab(offered)
    taken = _oklab([paper, ink, *series])
    distances = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1)
    distances[abs(places[:, 0] - taken[0, 0]) < _LEAST_CONTRAST] = 0
    distances[abs(places[:, 0] - taken[1, 0]) < _LEAST_FROM_INK] = 0
    colours = list(series)
    while distances.max() > 0:
        furthest = int(distances.argmax())
        colours.append(offered[furthest])
        distances = np.minimum(distances, np.linalg.norm(places - places[furthest], axis=1))
    return tuple(colours)
