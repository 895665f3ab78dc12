"""The left sidebar: the study, its two classes, and the list of tests."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy
from typing_extensions import override

from rocviewer.analyses.hull.compute import dominated, hull_of
from rocviewer.analyses.hull.options import ShowHull
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.commands.studies import StudyCommands
from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.card import TestCard
from rocviewer.gui.sidebars.class_row import ClassRow
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, row, scrolled
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text, tooltip
from rocviewer.model.results.results import in_listed_order
from rocviewer.support import formatting

_AUC = "Area under the curve: the chance that a positive case outranks a negative one. 0.5 is guessing."
_CAUTIOUS = (
    "The cautious interval is DeLong's, widened where cases are few or the AUC is high. Settings has the plain one."
)


class StudySidebar(QFrame):
    """The menu of studies, the current one's classes, and a card for each of its tests."""

    def __init__(
        self,
        session: Session,
        commands: Commands,
        studies: StudyCommands,
        changer: DataChanger,
    ) -> None:
        super().__init__()
        self._session = session
        self._commands = commands
        self._shown: object = None
        self.menu = QMenu(self)
        self.study = button("", role="study")
        self.menu.aboutToShow.connect(lambda: studies.fill(self.menu))
        self.study.setMenu(self.menu)
        self.study.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._heading = label("STUDY", "heading")
        self._about = ElidedLabel("muted")
        self.classes = ClassRow("positive"), ClassRow("negative")
        self.classes[0].renamed.connect(lambda name: studies.name_class(True, name))
        self.classes[1].renamed.connect(lambda name: studies.name_class(False, name))
        self._left_out = button("List the cases left out…", commands.list_left_out, "link")
        self._interval = label(role="muted")
        self._cards = column(spacing=2)
        self.cards: dict[int, TestCard] = {}  # by the tests' ids, in the order of the list
        summary = column(
            *(self._heading, self.study, self._about, column(*self.classes, spacing=0)),
            row(self._left_out, None),
            row(button("Change columns…", changer.change_columns, "link"), None),
            *(4, frame(role="rule"), 4),
            row(label("TESTS", "heading"), None, self._interval),
            margins=(8, 0, 8, 0),
        )
        self.setLayout(column(scrolled(column(summary, self._cards, None, margins=(8, 14, 8, 8)))))
        self.setMinimumWidth(240)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        order = [result.id for result in in_listed_order(session.results.tests)] if session.is_open else []
        if order != list(self.cards):
            clear(self._cards)
            self.cards = {test_id: TestCard(test_id, session, self._commands) for test_id in order}
            for card in self.cards.values():
                self._cards.addWidget(card)
        if not order:
            self._shown = None
            return
        self._interval.setHidden(bool(session.leader) or all(result.is_yes_no for result in session.results.tests))
        never_best = self._never_best()
        for test_id, card in self.cards.items():
            moving = (test_id, *session.study.test(test_id).score.made_from)
            if session.active.test in moving or not session.is_mid_gesture:
                card.refresh(test_id in never_best)
        study = session.study
        view = session.shown
        shown = (
            view.dataset,
            view.cohort,
            study.dataset,
            study.title,
            len(study.tests),
            study.id,
            len(session.project.studies),
            view.words,
            view.settings,
            view.palette,
            session.leader,
        )
        if shown != self._shown:
            self._shown = shown
            self._describe()

    def _never_best(self) -> set[int]:
        view = self._session.shown
        if view.results.has_unverified_strata or self._session.leader:
            return set()
        vertices = view.peek(hull_of(view.results)) if view.results.shown and view.study.chosen(ShowHull) else None
        return set() if vertices is None else {result.id for result in dominated(view.results, vertices)}

    def _describe(self) -> None:
        view = self._session.shown
        studies = self._session.project.studies
        dataset = view.dataset
        names = view.words.classes
        source = dataset.table.source
        truth = dataset.truth
        place = [study.id for study in studies].index(self._session.study.id) + 1
        self._heading.setText(f"STUDY {place} OF {len(studies)}" if len(studies) > 1 else "STUDY")
        self._show_title()
        about = view.cohort, source.note or source.name, formatting.counted(dataset.total, "case")
        self._about.show_text(" · ".join(filter(None, about)))
        self.classes[0].show_class(names.positive, truth.positive_name, dataset.positives, view.palette.tp)
        self.classes[1].show_class(names.negative, truth.negative_name, dataset.negatives, view.palette.tn)
        for class_row in self.classes:
            class_row.setHidden(dataset.choice.is_unsplit)
        self._left_out.setVisible(dataset.leaves_any_out)
        is_cautious = view.settings.auc_interval == "cautious" and dataset.weighting is None
        self._interval.setText(f"AUC (cautious {view.interval})" if is_cautious else f"AUC ({view.interval})")
        self._interval.setToolTip(tooltip(_AUC, _CAUTIOUS if is_cautious else ""))

    def _show_title(self) -> None:
        study = self._session.study
        title = study.title
        self.study.ensurePolished()
        metrics = self.study.fontMetrics()
        room = self.width() - 72
        shown = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, room)
        if shown != title and not study.name and not study.dataset.choice.is_unsplit:
            # Each class is shortened by itself, so that the title still says that two are compared.
            ending = title.removeprefix(" vs ".join(study.classes))
            half = (room - metrics.horizontalAdvance(f" vs {ending}")) // 2
            names = (name.rpartition(" = ")[2] for name in study.classes)
            shown = " vs ".join(metrics.elidedText(name, Qt.TextElideMode.ElideRight, half) for name in names) + ending
        self.study.setText(f"  {menu_text(shown)}")  # Qt ignores the left padding of a button that has a menu.
        self.study.setAccessibleName(f"Study: {title}")
        self.study.setToolTip(tooltip(title, "Go to another study, or ask another question of these data."))

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._session.is_open:
            self._show_title()
