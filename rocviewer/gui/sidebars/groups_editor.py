"""The column by which the active threshold differs, and its value in each group."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget
from typing_extensions import override

from rocviewer.analyses.subgroups.options import can_be_cut, parse_edges, usual_grouping
from rocviewer.core.rules import SYMBOLS
from rocviewer.data.groups import group_label, shared_columns
from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.threshold_part import ThresholdPart
from rocviewer.gui.widgets.basics import clear, column, combo, frame, label, list_columns, row, scrolled, select_column
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.value_box import ValueBox
from rocviewer.model.edits import group_edits
from rocviewer.model.study import Address, PerGroup, Study
from rocviewer.support import formatting

_ROW_HEIGHT = 30
_MOST_ROWS = 3.5  # Half a row shows that there are more.


class GroupRow(QWidget):
    """One group's name and rule, with a box for its value of the threshold."""

    def __init__(self, group: str, name: str) -> None:
        super().__init__()
        self.group = group
        self.name = ElidedLabel()
        self.name.show_text(name)
        self.rule = label()
        self.value = ValueBox(f"Threshold for {name}")
        self.value.setFixedWidth(96)
        self.setFixedHeight(_ROW_HEIGHT)
        self.setLayout(row(self.name, self.rule, self.value))


class GroupsEditor(ThresholdPart):
    """Lets the active threshold differ by a column, with a value to type for each group."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "value for each group", "by sex, age or another column")
        self._listed: object = None
        self._rows_for: object = None
        self.rows: list[GroupRow] = []
        self.column = combo("Column of the groups", characters=8)
        self.column.activated.connect(self._choose_column)
        self.edges = ValueBox("Cut the groups at")
        self.edges.setFixedWidth(88)
        self.edges.setToolTip(tooltip("Such as 50, 65. Each group starts at its value."))
        self.edges.editingFinished.connect(self._take_edges)
        self._cutting = frame(row(label("cut at"), self.edges))
        self._rows = column(spacing=0)
        self._area = scrolled(self._rows)
        top = row(label("Differs by"), self.column, self._cutting, self.remove)
        top.setStretchFactor(self.column, 1)
        self.setLayout(column(top, self._area, self.problem, spacing=2))
        self.setFocusProxy(self.column)

    @override
    def is_offered(self) -> bool:
        return not (self._session.result.is_yes_no or self._session.study.dataset.choice.groups)

    @override
    def is_used(self) -> bool:
        return bool(self._session.threshold.groups)

    @override
    def boxes(self) -> Sequence[ValueBox]:
        return [self.edges, *(line.value for line in self.rows)]

    @override
    def removed(self, study: Study, at: Address) -> Study:
        return group_edits.set_per_group(study, at, None)

    @override
    def forget(self) -> None:
        super().forget()
        self._listed = None
        self._make_rows("", [])

    def _per_group(self) -> PerGroup | None:
        return self._session.study.threshold(self._session.active).per_group

    @override
    def show_values(self) -> None:
        dataset = self._session.study.dataset
        groups = self._session.threshold.groups
        per_group = self._per_group() or PerGroup("")
        if self._listed != (dataset, per_group.column):
            self._listed = dataset, per_group.column
            list_columns(self.column, ["Choose a column…", *shared_columns(dataset, per_group.column)])
        select_column(self.column, per_group.column or None, first=1)
        names = [group.name for group in groups]
        self._cutting.setVisible(can_be_cut(names, per_group.edges))
        self.edges.show_value(", ".join(map(formatting.number, per_group.edges)))
        self._make_rows(per_group.column, names)
        for line, group in zip(self.rows, groups, strict=True):
            line.rule.setText(f"positive if {SYMBOLS[group.cut.rule]}")
            line.value.show_value(group.value_text)

    def _make_rows(self, column_name: str, names: list[str]) -> None:
        if self._rows_for == (column_name, names):
            return
        self._rows_for = column_name, names
        for line in self.rows:
            line.value.setModified(False)  # Or it would be taken as it loses the keyboard.
        clear(self._rows)
        self.rows = [GroupRow(name, group_label(column_name, name)) for name in names]
        for line in self.rows:
            line.value.editingFinished.connect(self._take_values)
            line.value.returnPressed.connect(self._confirm)
            self._rows.addWidget(line)
        self._area.setFixedHeight(round(_ROW_HEIGHT * min(len(names), _MOST_ROWS)))

    def _choose_column(self, place: int) -> None:
        per_group = self._per_group()
        name = self.column.currentText()
        if not place or (per_group and per_group.column == name):
            self.refresh()
        else:
            self._regroup(name, "")

    def _take_edges(self) -> None:
        if self._session.has_test and self.edges.isModified() and (per_group := self._per_group()):
            self.edges.setModified(False)
            self._regroup(per_group.column, self.edges.text().strip())

    def _regroup(self, name: str, typed_edges: str) -> None:
        def edit(study: Study, at: Address) -> Study:
            edges = parse_edges(typed_edges) if typed_edges else usual_grouping(study.dataset, name).edges
            return group_edits.differ_by(study, at, name, edges)

        self._apply("let the threshold differ by group", edit, is_slow=True)

    def _confirm(self) -> None:
        self._take_values()
        if not self.problem.text():
            self.finished.emit()

    def _take_values(self) -> None:
        for line in self.rows:
            if not (self._session.has_test and line.value.isModified()):
                continue
            edit = partial(group_edits.type_group_cut, group=line.group, text=line.value.text())
            if not self._accepts(edit):
                return
            line.value.setModified(False)
            self._apply("type threshold", edit)
