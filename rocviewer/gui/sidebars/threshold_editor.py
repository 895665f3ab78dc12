"""The active threshold's rule, value and criterion, with its zone and its groups."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget
from typing_extensions import override

from rocviewer.analyses.accuracy.sentences import criterion_detail, target_met
from rocviewer.core.criteria import CRITERIA, Criterion
from rocviewer.core.rules import RULES, SYMBOLS, Cut, Sign
from rocviewer.document import phrases
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.groups_editor import GroupsEditor
from rocviewer.gui.sidebars.rounding_question import RoundingQuestion
from rocviewer.gui.sidebars.zone_editor import ZoneEditor
from rocviewer.gui.widgets.basics import button, column, combo, frame, label, row, set_role
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.model.edits import threshold_edits
from rocviewer.model.results.reach import EDGE_NAMES, binding_reach
from rocviewer.model.transfer import can_carry
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import criterion_amount


class ThresholdEditor(QWidget):
    """The fields in which the active threshold is typed or chosen. `is_wide` lays them out above a page.

    `finished` says that the user is done typing, so that the keys can go back to the figure.
    """

    finished = Signal()

    def __init__(self, session: Session, commands: Commands, is_wide: bool = False) -> None:
        super().__init__()
        self._session = session
        self._commands = commands
        self._shown: object = None
        self._refusal = ""  # why the text in the field is not the threshold
        self.title = ElidedLabel("large")
        self.rule = combo("Rule", [("", None), ("", None)])
        self.rule.setFixedWidth(50)
        self.rule.setToolTip(tooltip("Whether a result equal to the value counts as positive"))
        self.rule.activated.connect(self._choose_rule)
        self.rule.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.value = QLineEdit()
        self.value.setAccessibleName("Threshold value")
        self.value.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.value.setToolTip(tooltip("Type a value and press Enter. ↑ and ↓ step through the observed values."))
        self.value.editingFinished.connect(self._take_value)
        self.value.returnPressed.connect(self._confirm)
        self.criterion = button("", role="menu", tip="Let the program choose this threshold")
        self.criterion.setAccessibleName("Criterion")
        self.criterion.setFixedWidth(170)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.criterion.setMenu(self.menu)
        self.origin = label(role="muted", wrap=True)
        self.origin.setFixedHeight(34)  # two lines, so that the matrix never moves
        self.made = ElidedLabel("strong")  # stands in place of the fields, for a test that only says yes or no
        self._one_value = frame(row(label("Positive if"), self.rule, self.value, self.made))
        self.groups = GroupsEditor(session)
        self.zone = ZoneEditor(session)
        self._parts = self.groups, self.zone
        for part in self._parts:
            part.finished.connect(self.finished)
        self.question = RoundingQuestion(session, commands)
        self.more_menu = QMenu(self)
        self.grey_zone = self.more_menu.addAction(
            "Grey zone: find two thresholds, to rule out and to rule in", commands.add_grey_zone
        )
        self.more_menu.addActions([self.zone.entry, self.groups.entry])
        self.more = button("+ Zone or groups", self._offer_more, "link")
        how = row(self.criterion, self.origin, spacing=10)
        how.setStretch(1, 1)
        values = self._one_value, self.groups, self.question, self.zone
        if is_wide:
            self.title.setFixedHeight(34)
            how.addWidget(self.more)
            line = row(column(self.title, None), column(*values, None, spacing=3), column(how, None), spacing=14)
            for place, share in enumerate((5, 0, 11)):
                line.setStretch(place, share)
            self._one_value.setFixedHeight(34)
            self.value.setMinimumWidth(70)
            self.value.setMaximumWidth(110)
            self.origin.setMinimumWidth(140)  # In a narrow window the title gives way, since it can be shortened.
            self.groups.setMinimumWidth(320)
            self.setLayout(line)
        else:
            self.setLayout(column(self.title, 3, *values, how, row(self.more, None), spacing=3))

    def _offer_more(self) -> None:
        self.more_menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def forget(self) -> None:
        """Lets go of the threshold that was on show, and of whatever was being typed."""
        self._shown = None
        for part in self._parts:
            part.forget()

    def refresh(self) -> None:
        """Shows the active threshold. What is being typed stays, unless the threshold has changed."""
        view = self._session.view
        result = self._session.result
        threshold = self._session.threshold
        self.title.show_text(result.name if result.is_yes_no else f"{result.name} · {threshold.name}")
        self.setEnabled(not self._session.is_frozen)
        self._show_value()
        for part in self._parts:
            part.refresh()
        self.grey_zone.setVisible(not (self._session.is_frozen or result.is_yes_no or binding_reach(result.ranked)))
        self.more.setVisible(any(entry.isVisible() for entry in self.more_menu.actions()))
        self.question.refresh()
        criterion = threshold.criterion
        self.criterion.setText(
            view.words.fill(criterion.kind.label, criterion_amount(criterion)) if criterion else "Choose for me"
        )
        self.criterion.setAccessibleDescription(self.criterion.text())
        origin = "\n".join(filter(None, (phrases.origin(threshold), criterion_detail(threshold))))
        if self._session.is_frozen:
            origin = f"Frozen as set in the {view.cohort} cohort"
        self._say(self._refusal or origin, is_error=bool(self._refusal))
        self.origin.setToolTip(tooltip(f"{phrases.origin_in_full(threshold, view.words)}.", target_met(view)))

    def _show_value(self) -> None:
        threshold = self._session.threshold
        rules = RULES[threshold.curve.direction]
        for place, rule in enumerate(rules):
            self.rule.setItemText(place, SYMBOLS[rule])
        self.rule.setCurrentIndex(rules.index(threshold.cut.rule))
        shown = threshold.address, threshold.curve, threshold.cut, threshold.spelled
        # A bootstrap that finishes must not undo what is being typed.
        if self._shown != shown or not self.value.isModified():
            self._shown = shown
            self._refusal = ""
            self.value.setText(threshold.value_text if threshold.has_one_value else "")
            self.value.setCursorPosition(0)
        self.made.show_text(threshold.spelled)
        self.made.setHidden(threshold.has_one_value)
        for field in (self.rule, self.value):
            field.setVisible(threshold.has_one_value)
        self._one_value.setHidden(bool(threshold.groups))

    def _say(self, text: str, is_error: bool) -> None:
        self.origin.setText(text)
        self.criterion.setHidden(is_error or self._session.result.is_yes_no)
        set_role(self.origin, "error" if is_error else "muted")
        set_role(self.value, "true" if is_error else "false", "invalid")

    def _chosen_rule(self) -> Sign:
        return RULES[self._session.result.curve.direction][self.rule.currentIndex()]

    def _choose_rule(self) -> None:
        rule = self._chosen_rule()
        self._commands.edit_threshold("change rule", partial(threshold_edits.set_rule, rule=rule))

    def _take_value(self) -> None:
        if self._session.is_open and self.value.isModified() and not self._session.is_frozen:
            self._type(self._chosen_rule(), self.value.text())

    def _confirm(self) -> None:
        self._take_value()
        if not self.value.isModified():
            self.finished.emit()

    def _type(self, rule: Sign, text: str) -> None:
        try:
            threshold_edits.typed_cut(self._session.study, self._session.active.test, rule, text)
        except InputError as error:
            self._refusal = f"{error} The figures are still for {self._session.threshold.text}."
            self._say(self._refusal, is_error=True)
            return
        self.value.setModified(False)
        self._commands.edit_threshold("type threshold", partial(threshold_edits.type_threshold, rule=rule, text=text))
        self.refresh()

    def _fill_menu(self) -> None:
        self.menu.clear()
        current = self._session.threshold.criterion
        words = self._session.view.words
        reach = binding_reach(self._session.result.ranked)
        # Against a comparator, nothing is an error or has a cost.
        kinds = [kind for kind in CRITERIA.values() if not (words.is_agreement and kind.depends_on_prevalence)]
        if reach:  # Only its edge is offered, below.
            kinds = []
        carries = can_carry(self._session.study, self._session.result.test)
        for kind in kinds:
            if kind.promises and self._session.study.dataset.weighting:
                continue
            text = words.fill(kind.purpose) + (" …" if kind.amount else "")
            is_followed = current is not None and current.kind is kind
            if carries and kind is Criterion().kind:  # In a transfer, the default is the equivalent.
                text = "The equivalent of the old cut-off"
                is_followed = self._session.threshold.follows_transfer
            action = self.menu.addAction(text, partial(self._commands.follow, kind))
            action.setCheckable(True)
            action.setChecked(is_followed)
        self.menu.addSeparator()
        if reach:
            to_edge = partial(self._commands.edit_threshold, "choose threshold", threshold_edits.go_to_edge)
            self.menu.addAction(f"The {EDGE_NAMES[reach.edge[1]].lower()} threshold", to_edge)
        if self._session.result.is_probability and not self._session.threshold.groups:
            cut = Cut(RULES[self._session.result.curve.direction][1], 0.5)
            usual = partial(threshold_edits.fix_threshold, cut=cut)
            self.menu.addAction(
                f"Probability {cut.rule} 0.5", lambda: self._commands.edit_threshold("type threshold", usual)
            )
        self.menu.addSeparator()
        declared = self.menu.addAction(
            "This value was set beforehand, not chosen from these data", self._commands.declare_fixed
        )
        declared.setCheckable(True)
        declared.setChecked(self._session.threshold.is_declared and not self._session.threshold.is_chosen)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        upwards = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Escape:
            self.value.setModified(False)
            for part in self._parts:
                part.drop_typing()
            self.refresh()
            self.finished.emit()
        elif upwards and self.value.hasFocus():
            is_higher = self._session.result.curve.direction == "higher"
            self._session.move_to(self._session.threshold.point + (-upwards if is_higher else upwards))
        else:
            event.ignore()
