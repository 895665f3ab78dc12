"""Asks where a typed value came from, when it lies near one that these data chose."""

from functools import partial

from PySide6.QtWidgets import QFrame

from rocviewer.data.groups import group_label
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text, tooltip
from rocviewer.model.edits import group_edits, threshold_edits
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.by_group import ByGroup


class RoundingQuestion(QFrame):
    """Offers two answers: the value was set beforehand, or rounded. Of several groups, it takes one at a time."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._commands = commands
        self.setProperty("role", "notice")
        self.about_group = ElidedLabel()
        self.about_value = ElidedLabel()
        self.beforehand = button("Set beforehand", partial(self._answer, is_rounded=False), "small")
        self.beforehand.setToolTip(tooltip("It comes from a protocol, a package insert or other data."))
        self.rounded = button("", partial(self._answer, is_rounded=True), "small")
        self.rounded.setToolTip(tooltip("These data chose it, so it may do worse in new cases."))
        answers = row(self.about_value, self.beforehand, self.rounded, spacing=4)
        self.setLayout(column(self.about_group, answers, spacing=2, margins=(8, 3, 3, 3)))

    def _in_doubt(self) -> ThresholdResult | None:
        if self._session.result.test.score.made_from:  # Its tests are asked about under their own values.
            return None
        threshold = self._session.threshold
        return next((part for part in threshold.groups or [threshold] if part.near), None)

    def refresh(self) -> None:
        """Shows the question if the active threshold, or one of its groups, is in doubt, and hides it if not."""
        part = self._in_doubt()
        self.setVisible(part is not None)
        if part is None or part.near is None:
            return
        rule = self._session.threshold.rule
        self.about_group.setVisible(isinstance(rule, ByGroup))
        if isinstance(rule, ByGroup):
            self.about_group.show_text(f"For {group_label(rule.column, part.name)}:")
        self.about_value.show_text(f"{part.value_text} was")
        self.rounded.setText(menu_text(f"Rounded from {part.near.text}"))

    def _answer(self, is_rounded: bool) -> None:
        if (part := self._in_doubt()) is None:
            return
        label = "declare threshold as rounded" if is_rounded else "declare threshold as set beforehand"
        if self._session.threshold.groups:
            edit = partial(group_edits.set_group_cut, group=part.name, cut=part.cut, dragged=is_rounded)
            self._commands.edit_threshold(label, edit)
        elif is_rounded:
            self._commands.edit_threshold(label, threshold_edits.declare_rounded)
        else:
            self._commands.edit_threshold(label, threshold_edits.fix_threshold)
