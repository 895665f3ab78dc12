"""The notices above the figures, each with the buttons that mend it."""

from functools import partial, reduce

from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.notice import Notice
from rocviewer.data.steps.replicates import Replicates
from rocviewer.gui.commands.services import Services
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, row, scrolled
from rocviewer.model.edits import study_edits
from rocviewer.support.remedies import Remedy


class NoticeStrip(QFrame):
    """Shows the gravest notice; the others unfold on request."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._session = services.session
        self._commands = services.commands
        self._changer = services.changer
        self._roc = services.roc
        self._steps = services.steps
        self.notices: list[Notice] = []
        self._unfolded = False
        self._cohort = ""
        self._lines = column(spacing=0)
        self.setProperty("role", "notice")
        self.setAccessibleName("Notices")
        self.setLayout(self._lines)
        self.hide()
        self._session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._session.is_mid_gesture:
            return
        notices = []
        if self._session.is_open:
            # A threshold's notices stand beside its matrix. Here they would shift the plot as it is moved.
            notices = analyses_of(self._session.view).notices_for_people(of_thresholds=False)
        # Above validation cases, a notice about the others says whose it is.
        cohort = self._session.view.cohort if self._session.is_frozen else ""
        if notices != self.notices or cohort != self._cohort:
            self._cohort = cohort
            self.notices = notices
            self._rebuild()

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self._rebuild()

    def _rebuild(self) -> None:
        clear(self._lines)
        self.setVisible(bool(self.notices))
        if not self.notices:
            return
        first, *others = self.notices
        text = "Fewer ▲" if self._unfolded else f"{len(others)} more ▼"
        self._lines.addWidget(self._line(first, [button(text, self._toggle, "link")] if others else []))
        if self._unfolded and others:
            lines = [self._line(notice, []) for notice in others]
            area: QScrollArea = scrolled(column(*lines, None, spacing=0))
            area.setStyleSheet("QScrollArea, QScrollArea > QWidget > QFrame { background: transparent }")
            layouts = [line.layout() for line in lines]
            needed = sum(layout.totalHeightForWidth(self.width() - 12) for layout in layouts if layout)
            area.setFixedHeight(min(needed, self.window().height() // 9))
            self._lines.addWidget(area)

    def _line(self, notice: Notice, extra: list[QPushButton]) -> QFrame:
        whose = f"{self._cohort} cohort: " if self._cohort and notice.about != "validation" else ""
        layout = row(label(whose + notice.text, wrap=True), *self._remedies(notice), *extra, margins=(10, 6, 10, 6))
        layout.setStretch(0, 1)
        return frame(layout)

    def _remedies(self, notice: Notice) -> list[QPushButton]:
        match notice.remedy:
            case Remedy.ANSWER if notice.question:
                return [button("Answer…", partial(self._session.answer, notice.question), "small")]
            case Remedy.LIST_LEFT_OUT:
                return [button("List them", partial(self._list_left_out, notice), "small")]
            case Remedy.TURN_ROUND if notice.tests:
                return self._turning_round(notice.tests)
            case Remedy.SHOW_HULL:
                show_hull = partial(self._roc.run, "hull")
                return [button("Which is best where", show_hull, "small", "Show or hide the convex hull")]
            case Remedy.TREAT_RESULTS:
                return [button("Change…", self._changer.change_columns, "small", "Say how these results should count")]
            case Remedy.SETTLE_REPEATS if repeated := self._session.study.dataset.repeated_ids:
                return self._settling_repeats(repeated.column)
        return []

    def _list_left_out(self, notice: Notice) -> None:
        self._commands.list_left_out(analyses_of(self._session.view).cases_of(notice))

    def _turning_round(self, tests: tuple[int, ...]) -> list[QPushButton]:
        study = self._session.study
        directions = {study.test(test).direction for test in tests}
        other_way = "lower" if directions == {"higher"} else "higher"
        text = f"Try {other_way} is positive" if len(directions) == 1 else "Try the other direction"
        whose = "For this test alone" if len(tests) == 1 else "For each of these tests"
        flip = button(text, partial(self._flip, tests), "small", whose)
        # Swapping the labels turns every test round, so it is no remedy unless most point the wrong way.
        if study.dataset.choice.follow_up or 2 * len(tests) <= len(self._session.results.shown):
            return [flip]
        swap = button(
            "Swap labels", self._commands.swap_labels, "small", "Exchange positive and negative for all tests"
        )
        return [flip, swap] if len(tests) == 1 else [swap, flip]

    def _flip(self, tests: tuple[int, ...]) -> None:
        self._session.apply("switch direction", lambda study: reduce(study_edits.flip_direction, tests, study))

    def _settling_repeats(self, id_column: str) -> list[QPushButton]:
        combine = button("Combine…", partial(self._steps.add, Replicates), "small", "Make one case of each ID's rows")
        if self._session.study.settings.cluster:
            singly = partial(self._commands.cluster_by, None)
            return [combine, button("They are different patients", singly, "small", "Take every row singly")]
        cluster = partial(self._commands.cluster_by, id_column)
        return [button("Allow for it", cluster, "small", "Keep every case, and widen the intervals"), combine]
