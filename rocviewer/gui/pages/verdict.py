"""The criteria, whether each is met, and the full table under them."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget
from typing_extensions import override

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.full_table.present import FullTable
from rocviewer.analyses.verdict import sentences
from rocviewer.analyses.verdict.compute import Check, outcome_of
from rocviewer.analyses.verdict.options import Requirement
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.core.calls import CountedAs
from rocviewer.document import phrases
from rocviewer.document.view import View
from rocviewer.gui.commands.verifying import VerifyCommands, can_be_settled
from rocviewer.gui.pages.blocks_view import BlocksView
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, clear, column, combo, frame, label, row, scrolled, select, set_role
from rocviewer.gui.widgets.labels import ElidedLabel, WrappedLabel
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.shapes import pen, tint

_READINGS: tuple[CountedAs, ...] = get_args(CountedAs)
_ROLES = {"meets": ("pass", "passed"), "fails": ("fail", "failed"), "provisional": ("provisional", "unsettled")}
_LINE_ROLES = {"meets": "good", "fails": "bad", "provisional": "doubtful"}


def _has_equivocal(view: View) -> bool:
    return any(threshold.zone or threshold.tally.equivocal for threshold in view.results.thresholds)


class Gauge(QWidget):
    """The figure with its interval, against a tick at the required value."""

    def __init__(self) -> None:
        super().__init__()
        self.check: Check | None = None
        self.setFixedSize(96, 20)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        check = self.check
        palette = colours()
        if check is None or check.observed is None or check.requirement.style == "count":
            return
        estimate = check.estimate
        wanted = check.requirement.value
        known = [value for value in (estimate.low, estimate.value, estimate.high) if value is not None]
        reach = max(0.15, *(1.1 * abs(value - wanted) for value in known))

        def at(value: float) -> float:
            return self.width() / 2 + (value - wanted) / reach * (self.width() / 2 - 4)

        inks = {"meets": palette.good, "fails": palette.positive_ink, "provisional": palette.warning_ink}
        colour = inks[outcome_of([check])]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(0, 9.5, self.width(), 1), tint(palette.border, 1))
            painter.fillRect(QRectF(at(known[0]), 7, at(known[-1]) - at(known[0]), 6), tint(colour, 0.35))
            painter.setPen(pen(palette.ink, 1.2))
            painter.drawLine(QPointF(at(wanted), 2), QPointF(at(wanted), 18))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(colour, 1))
            painter.drawEllipse(QPointF(at(check.observed), 10), 3.6, 3.6)


class CheckRow(QFrame):
    """One criterion, with the figure observed, a gauge, the outcome, and buttons to change or remove it."""

    def __init__(self, requirement: Requirement, commands: VerifyCommands) -> None:
        super().__init__()
        self.text = WrappedLabel()
        self.observed = ElidedLabel("strong")
        self.outcome = ElidedLabel()
        self.gauge = Gauge()
        self.observed.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        figures = frame(row(self.observed, self.gauge, self.outcome, spacing=10))
        figures.setFixedWidth(270)
        self.observed.setFixedWidth(62)
        change = button("Change…", partial(commands.ask_criterion, requirement), "quiet")
        remove = button("×", partial(commands.remove_criterion, requirement), "icon", "Remove this criterion")
        layout = row(self.text, figures, change, remove)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_check(self, check: Check, view: View) -> None:
        """Shows how the criterion fared, in this view's words."""
        self.text.show_text(sentences.criterion_text(check.requirement, view))
        self.observed.show_text(sentences.observed_text(check))
        self.outcome.show_text(sentences.outcome_text(check))
        set_role(self.outcome, _LINE_ROLES[outcome_of([check])])
        self.gauge.check = check
        self.gauge.update()


class VerdictPage(Page):
    """The study's verdict, with a row for each criterion of the active test."""

    id = "verdict"
    is_about = "cases"
    title = "Verdict"
    phase = "verify"
    has_matrix = False
    has_threshold_line = True

    def __init__(self, session: Session, commands: VerifyCommands) -> None:
        super().__init__(session)
        self._commands = commands
        self._unsettled: dict[str, Check] = {}
        self._listed: list[Requirement] = []
        self.rows: list[CheckRow] = []
        self.headline = WrappedLabel()
        self.reasons = WrappedLabel()
        self.basis = WrappedLabel("muted")
        self.banner = frame(column(self.headline, margins=(12, 8, 12, 8)))
        self._rows = column(spacing=2)
        self.add = button("+ Add a criterion…", commands.ask_criterion)
        self.settle = {key: button("", partial(self._settle, key), "link") for key in ("sensitivity", "specificity")}
        self.reading = combo("Equivocal results are", [("", reading) for reading in _READINGS], characters=19)
        self.reading.activated.connect(lambda: commands.count_equivocal(self.reading.currentData()))
        self._counted = frame(row(label("Equivocal results are"), self.reading))
        self.blocks = BlocksView(session, lambda view, _: view)
        content = column(
            self.banner,
            self.reasons,
            self._rows,
            self.basis,
            row(self.add, None, *self.settle.values(), spacing=14),
            frame(role="rule"),
            row(self._counted, None, spacing=14),
            self.blocks,
            spacing=8,
            margins=(0, 0, 4, 0),
        )
        content.setStretchFactor(self.blocks, 1)
        self.setLayout(column(scrolled(content), margins=CARD_MARGINS))

    @property
    @override
    def has_distribution(self) -> bool:  # type: ignore[override]
        return self.session.has_test and not self.session.result.is_yes_no

    @override
    def forget(self) -> None:
        self._unsettled = {}
        self.blocks.show_blocks([])

    def _settle(self, key: str) -> None:
        self._commands.settle(self._unsettled[key])

    @override
    def refresh(self) -> None:
        view = self.session.view
        verdict = Verdict(view, ANALYSES)
        checks = [check for check in verdict.checks if check.test == view.result.name] if verdict.is_on else []
        listed = [check.requirement for check in checks]
        if listed != self._listed:
            clear(self._rows)
            self.rows = [CheckRow(requirement, self._commands) for requirement in listed]
            self._listed = listed
            for line in self.rows:
                self._rows.addWidget(line)
        for line, check in zip(self.rows, checks, strict=True):
            line.show_check(check, view)
        self._show_verdict(verdict)
        # Of one rate's criteria, the one that failed, or else the highest.
        ranked = sorted(filter(can_be_settled, checks), key=lambda check: (not check.passed, check.requirement.value))
        self._unsettled = {check.requirement.key: check for check in ranked}
        for key, link in self.settle.items():
            link.setText(f"How many would settle {view.words.rate(key)}?")
            link.setVisible(key in self._unsettled)
        judged = verdict.judged if verdict.is_on else self.session.shown
        has_calls = verdict.is_about_calls or (
            self.session.shows_calls and not (self.session.leader and view.threshold.is_chosen)
        )
        if not self.session.is_mid_gesture:
            self._show_equivocal(view, judged, has_calls)
        self.blocks.show_blocks(list(FullTable(judged, ANALYSES).beside_verdict()) if has_calls else [])

    def _show_verdict(self, verdict: Verdict) -> None:
        self.banner.setVisible(verdict.is_on)
        self.basis.setVisible(verdict.is_on)
        self.reasons.show_text("\n".join(verdict.reasons()) if verdict.is_on else verdict.purpose)
        self.reasons.setVisible(bool(self.reasons.text()))
        if verdict.is_on:
            banner, headline = _ROLES[verdict.outcome]
            set_role(self.banner, banner)
            set_role(self.headline, headline)
            self.headline.show_text(verdict.headline())
            basis = verdict.basis()
            if len(verdict.view.results.shown) > 1:
                basis += f" The lines above are for {verdict.view.result.name}."
            self.basis.show_text(basis)

    def _show_equivocal(self, view: View, judged: View, has_calls: bool) -> None:
        for place, reading in enumerate(_READINGS):
            self.reading.setItemText(place, phrases.counted_as(reading, view.words))
        select(self.reading, view.settings.equivocal)
        self._counted.setVisible(has_calls and (_has_equivocal(view) or _has_equivocal(judged)))
