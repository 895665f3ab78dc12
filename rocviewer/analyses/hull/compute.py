"""The hull's vertices, and which tests reach them."""

from collections.abc import Sequence
from fractions import Fraction

from rocviewer.core import hull
from rocviewer.core.criteria import as_typed, cost_slope
from rocviewer.core.hull import Vertex
from rocviewer.model.cache import Job
from rocviewer.model.results.curves import cases_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results


def hull_of(results: Results) -> Job[list[Vertex]]:
    """The job that finds the vertices of the convex hull of the shown curves."""
    curves = tuple(result.curve for result in results.shown)
    return results.job("hull", curves, lambda _: hull.convex_hull(curves))


def dominated(results: Results, vertices: Sequence[Vertex]) -> list[TestResult]:
    """The tests that are never the best, at any cost or prevalence."""
    owners = {place for vertex in vertices for place, _ in vertex.owners}
    return [result for place, result in enumerate(results.shown) if place not in owners]


def cheapest(results: Results, vertices: Sequence[Vertex]) -> tuple[list[Vertex], Fraction]:
    """The vertices that cost least, with the most sensitive first, and the slope of the line of equal cost."""
    settings = results.settings
    cases = cases_of(results.study)
    ill, well = map(Fraction, cases.people(cases.classes[0] | cases.classes[1]))
    prevalence = ill / (ill + well)
    if settings.prevalence is not None:
        prevalence = as_typed(settings.prevalence)
    slope = cost_slope(as_typed(settings.cost), prevalence)
    noise = hull.noise_of([result.curve for result in results.shown])
    return hull.cheapest_vertices(vertices, slope, noise), slope
