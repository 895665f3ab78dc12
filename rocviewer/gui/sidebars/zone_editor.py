"""The two ends of the active threshold's equivocal zone."""

from collections.abc import Sequence
from functools import partial

from typing_extensions import override

from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.threshold_part import ThresholdPart
from rocviewer.gui.widgets.basics import column, label, row
from rocviewer.gui.widgets.labels import WrappedLabel
from rocviewer.gui.widgets.value_box import ValueBox
from rocviewer.model.edits import zone_edits
from rocviewer.model.study import Address, Study


class ZoneEditor(ThresholdPart):
    """Two boxes in which the equivocal zone is typed, as the range from its lower end to its upper one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "equivocal zone", "type the range that your assay reports as equivocal")
        self.low = ValueBox("Equivocal from")
        self.high = ValueBox("Equivocal to")
        for box in self.boxes():
            box.editingFinished.connect(partial(self._leave, box))
            box.returnPressed.connect(self._confirm)
        self.empty = WrappedLabel("muted")
        self.empty.show_text("It is empty, since the threshold has reached its other end.")
        ends = row(label("Equivocal from"), self.low, label("to"), self.high, self.remove)
        self.setLayout(column(ends, self.empty, self.problem, spacing=2))

    @override
    def is_offered(self) -> bool:
        test = self._session.result
        return not test.is_yes_no and test.scale.kind != "grade"

    @override
    def is_used(self) -> bool:
        return self._session.threshold.zone is not None

    @override
    def boxes(self) -> Sequence[ValueBox]:
        return self.low, self.high

    @override
    def removed(self, study: Study, at: Address) -> Study:
        return zone_edits.remove_zone(study, at)

    def _outer_and_inner(self) -> Sequence[ValueBox]:
        """The boxes of the zone's outer end and of its inner one, which is the threshold itself."""
        return self.boxes() if self._session.result.curve.direction == "higher" else self.boxes()[::-1]

    @override
    def show_values(self) -> None:
        threshold = self._session.threshold
        zone = threshold.zone
        outer, inner = self._outer_and_inner()
        outer.show_value(threshold.scale.short_text(zone.cut, threshold.curve) if zone else "")
        inner.show_value("group's value" if threshold.groups else threshold.value_text)
        outer.setEnabled(True)  # It was the inner end for a test of the other direction.
        inner.setEnabled(not threshold.groups)
        self.empty.setVisible(zone is not None and not zone_edits.has_room(threshold, zone.cut))
        self.setFocusProxy(outer)

    def _leave(self, left: ValueBox) -> None:
        """Takes the two ends once the focus has left both, since one alone may lie beyond where the other still is."""
        if not any(box.hasFocus() for box in self.boxes() if box is not left):
            self._take()

    def _confirm(self) -> None:
        self._take()
        if self.is_used() and not self.problem.text():
            self.finished.emit()

    def _take(self) -> None:
        if not (self._session.has_test and any(box.isModified() for box in self.boxes())):
            return
        outer, inner = self._outer_and_inner()
        if not (outer.text().strip() and inner.text().strip()):
            self._say("Type both of its ends.")
            return
        if inner.isModified():
            edit = partial(zone_edits.set_zone, low=self.low.text(), high=self.high.text())
        else:
            edit = partial(zone_edits.type_outer_end, text=outer.text())
        if self._accepts(edit):
            for box in self.boxes():
                box.setModified(False)
            self._apply("set equivocal zone", edit)
