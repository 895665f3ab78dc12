"""The hull on the ROC figure, in the report and in the JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.hull.compute import cheapest, dominated, hull_of
from rocviewer.analyses.hull.options import HULL, ShowHull
from rocviewer.core.hull import Vertex
from rocviewer.document.blocks import Block, Picture, Text, heading
from rocviewer.document.figures.roc import RocLayer, roc_base
from rocviewer.document.figures.shapes import Dots, Figure, Line, Shape
from rocviewer.document.kinds import RATE, TEXT
from rocviewer.document.tables import ResultColumn, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_PROVOST = "Provost F, Fawcett T. Machine Learning 2001; 42: 203–231."
_MOST_MARKED_VERTICES = 40


class Hull(Analysis):
    """The convex hull of the shown curves: which tests are never the best, and which threshold costs least."""

    key = "hull"
    title = "Convex hull"
    phase = None
    section = "comparison"
    options = ShowHull
    flags = (HULL,)
    needs = "everyone represented"
    on_request: ClassVar[Mapping[str, str]] = {"hull": "Convex hull"}

    @classmethod
    @override
    def sections_in(cls, study: Study) -> list[str]:
        return [] if study.is_agreement or study.dataset.has_unverified_strata else ["hull"]

    @classmethod
    @override
    def is_usual_in(cls, study: Study, section: str) -> bool:
        return study.chosen(ShowHull) is not None

    @property
    @override
    def is_wanted(self) -> bool:
        # The JSON always has the hull. The options only add it to the ROC figure, with the line of equal cost.
        return True

    @property
    def _is_drawn(self) -> bool:
        return self.view.study.chosen(ShowHull) is not None

    @override
    def json(self) -> Json:
        columns: list[ResultColumn[Vertex]] = [
            ResultColumn("classifier", "Test", TEXT, lambda vertex: _owner(self.view.results, vertex).name),
            ResultColumn("fpr", "False positive rate", RATE, lambda vertex: float(vertex.fpr)),
            ResultColumn("tpr", "True positive rate", RATE, lambda vertex: float(vertex.tpr)),
        ]
        return {"hull": tabulate(self.title, columns, self.view.get(hull_of(self.view.results))).records()}

    @override
    def test_json(self, result: TestResult) -> Json:
        if not self.is_on:
            return {"dominated": None}
        return {"dominated": result in dominated(self.view.results, self.view.get(hull_of(self.view.results)))}

    @override
    def roc_layer(self) -> RocLayer | None:
        view = self.view
        vertices = view.peek(hull_of(view.results)) if self._is_drawn else None
        if vertices is None:
            return None
        caption = "The red dashed line of equal cost touches the convex hull."
        inputs = tuple((result.curve, result.index) for result in view.results.shown)
        return view.kept("hull's layer", inputs, lambda: RocLayer(over=_shapes(view, vertices, True), caption=caption))

    @override
    def requested(self, section: str) -> Iterator[Block]:
        view = self.view.briefly_named
        results = view.results
        vertices = view.get(hull_of(view.results))
        sentences = [
            "The convex hull is the outer line: the best that any of the tests can do.",
            _verdict(results, vertices),
        ]
        if self._is_drawn:
            miss = formatting.number(view.settings.cost)
            sentences.append(f"The red dashed line is of equal cost, if one miss costs {miss} × a false alarm.")
            sentences.append(cheapest_verdict(results, vertices))
        yield heading(self.title)
        yield Text(" ".join(sentences), keep_with_next=True)
        roc = roc_base(view, [RocLayer(over=_shapes(view, vertices, self._is_drawn))], highlights=False)
        yield Picture(Figure(roc, (), "The ROC curves with their convex hull."), 260)

    @override
    def requested_methods(self, section: str) -> Iterator[Method]:
        yield Method("Tests that are never the best were identified from the ROC convex hull", (_PROVOST,))

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        if self._is_drawn:
            yield (
                "Cost of a miss",
                f"{formatting.number(self.view.settings.cost)} × that of a false alarm, for the convex hull",
            )


def _owner(results: Results, vertex: Vertex) -> TestResult:
    """The first of the shown tests that reach this vertex."""
    place, _ = vertex.owners[0]
    return results.shown[place]


def _shapes(view: View, vertices: Sequence[Vertex], with_cost: bool) -> tuple[Shape, ...]:
    """The hull's line and vertices, and `with_cost` the line of equal cost through the cheapest of them."""
    palette = view.palette
    x = [0, *(float(vertex.fpr) for vertex in vertices), 1]
    y = [0, *(float(vertex.tpr) for vertex in vertices), 1]
    shapes: list[Shape] = [Line(x, y, palette.ink, 1.3)]
    if len(vertices) <= _MOST_MARKED_VERTICES:
        for vertex in vertices:
            colour = palette.colour(_owner(view.results, vertex).index)
            shapes.append(Dots([float(vertex.fpr)], [float(vertex.tpr)], colour, 3))
    if with_cost:
        touching, slope = cheapest(view.results, vertices)
        best = touching[0]
        across = np.array([-1, 1]) * min(1, 1 / float(slope))
        shapes.append(Line(float(best.fpr) + across, float(best.tpr) + across * float(slope), palette.tp, 1.3, (6, 3)))
        shapes.append(Dots([float(best.fpr)], [float(best.tpr)], palette.tp, 5, "diamond"))
    return tuple(shapes)


def _verdict(results: Results, vertices: Sequence[Vertex]) -> str:
    if never := [result.name for result in dominated(results, vertices)]:
        return f"Never the best in these data, at any cost or prevalence: {listed(never)}."
    return "Each test touches the hull, so is the best at some cost and prevalence, if perhaps an extreme one."


def cheapest_verdict(results: Results, vertices: Sequence[Vertex]) -> str:
    """Which test and threshold cost least."""
    touching, _ = cheapest(results, vertices)
    best = touching[0]
    stated = results.settings.prevalence
    lead = "At the estimated prevalence" if results.dataset.weighting else "At this sample's prevalence"
    if stated is not None:
        lead = f"At {formatting.level(stated)} prevalence"
    if not best.owners:
        return f"{lead}, no test costs less than calling everyone {'positive' if best.tpr else 'negative'}."
    place, point = best.owners[0]
    test = results.shown[place]
    rule = test.scale.point_text(test.curve, point)
    ties = sum(len(vertex.owners) for vertex in touching) - 1
    tied = f" It ties with {formatting.counted(ties, 'other threshold')}, and misses no more." if ties else ""
    return f"{lead}, {test.name} at {rule} costs least.{tied}"
