"""The claimed points on the ROC figure and in the report."""

from collections.abc import Iterator
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json
from rocviewer.analyses.references.options import REFERENCE, Reference, ReferencePoints
from rocviewer.core.metrics import METRICS
from rocviewer.document.blocks import Block, subheading
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Dots, Label, Shape
from rocviewer.document.kinds import STATED_RATE, TEXT
from rocviewer.document.tables import ResultColumn, tabulate


class References(Analysis):
    """The analysis that sets claimed rates beside the measured curves."""

    key = "references"
    title = "Reference points"
    phase = None
    section = "comparison"
    options = ReferencePoints
    flags = (REFERENCE,)
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {}

    @override
    def roc_layer(self) -> RocLayer:
        return self.view.kept(
            "references' layer", self.chosen(ReferencePoints), lambda: RocLayer(over=(*self._shapes(),))
        )

    def _shapes(self) -> Iterator[Shape]:
        ink = self.view.palette.ink
        for point in self.chosen(ReferencePoints).points:
            x, y = 1 - point.specificity, point.sensitivity
            offset = 9 if x < 0.6 else -9, 9 if y > 0.1 else -9
            yield Dots([x], [y], ink, 6, "diamond")
            yield Label(x, y, point.name, ink, "left" if x < 0.6 else "right", offset, room=130, backed=True)

    @override
    def report(self) -> Iterator[Block]:
        label = self.view.words.label
        columns: list[ResultColumn[Reference]] = [
            ResultColumn("", "Source", TEXT, lambda point: point.name, 3),
            ResultColumn("", label(METRICS["sensitivity"]), STATED_RATE, lambda point: point.sensitivity),
            ResultColumn("", label(METRICS["specificity"]), STATED_RATE, lambda point: point.specificity),
        ]
        yield subheading("Reference points, as entered")
        yield tabulate(self.title, columns, self.chosen(ReferencePoints).points)
