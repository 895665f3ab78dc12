"""Takes a 2×2 table or a rating table, typed from a paper."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QLineEdit, QRadioButton, QWidget
from typing_extensions import override

from rocviewer.data.choice import Treatment
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets.basics import button, checkbox, clear, column, frame, label, row
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.workflows.counts import WITH, WITHOUT, parse_count, study_from_counts

_MOST_GRADES = 12
_COUNT_WIDTH = 130
_HINTS = ("true positives", "false positives"), ("false negatives", "true negatives")


class CountsDialog(Dialog):
    """A table to type counts into. Once it is accepted, `study` holds the study that they make."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Enter counts", "Analyse")
        self.study: Study | None = None
        self.two_by_two = QRadioButton("A yes/no test (2×2 table)")
        self.ratings = QRadioButton("A test with several grades")
        self.two_by_two.setChecked(True)
        self.two_by_two.toggled.connect(self._start_table)
        self.test = QLineEdit("Test", maxLength=120)
        self.lines: list[tuple[QLineEdit, QLineEdit, QLineEdit]] = []
        self._lines = column()
        self._note = label(role="muted", wrap=True)
        self.add = button("+ Add a grade", lambda: self._add_line(str(len(self.lines) + 1)), "link")
        self.remove = button("− Remove the last", self._remove_line, "link")
        self.agreement = checkbox("The columns are another method's results: report agreement", False)
        self.agreement.toggled.connect(self._name_columns)
        self.neither: dict[Treatment, list[QLineEdit]] = {"equivocal": [], "invalid": []}
        self._neither = frame(column(*map(self._optional_line, self.neither)))
        self._headings = headings = [label(text, "strong") for text in (WITH, WITHOUT)]
        for heading in headings:
            heading.setFixedWidth(_COUNT_WIDTH)
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.arrange(
            row(self.two_by_two, self.ratings, None, spacing=18),
            form(("&Name of the test", self.test)),
            self._note,
            row(label("Test result", "strong"), None, *headings),
            self._lines,
            self._neither,
            row(self.add, self.remove, None, spacing=18),
            self.agreement,
            None,
            self.problem,
            self.buttons(),
        )
        self.test.setMinimumWidth(360)
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # grows and shrinks with its lines
        self._start_table()

    def _optional_line(self, kind: Treatment) -> QLayout:
        for side in (WITH, WITHOUT):
            field = QLineEdit(placeholderText="none")
            self.neither[kind].append(field)
            field.setAccessibleName(f"{side}, {kind}")
            field.setFixedWidth(_COUNT_WIDTH)
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return row(8, label(kind.capitalize(), "muted"), None, *self.neither[kind])

    def _name_columns(self, is_agreement: bool) -> None:
        names = ("Comparator +", "Comparator −") if is_agreement else (WITH, WITHOUT)
        for heading, name in zip(self._headings, names, strict=True):
            heading.setText(name)
        if not self.two_by_two.isChecked():
            return
        for line, hints in zip(self.lines, _HINTS, strict=False):
            for field, hint in zip(line[1:], hints, strict=True):
                field.setPlaceholderText("" if is_agreement else hint)

    def _start_table(self) -> None:
        is_binary = self.two_by_two.isChecked()
        clear(self._lines)
        self.lines.clear()
        if is_binary:
            for name, hints in zip(("Positive", "Negative"), _HINTS, strict=True):
                self._add_line(name, hints)
            self._note.setText("Type the number of cases in each cell.")
        else:
            for grade in range(1, 6):
                self._add_line(str(grade))
            self._note.setText(
                "List the grades from the least to the most suspicious, with the number of cases in each."
            )
        self._name_columns(self.agreement.isChecked())
        self.problem.clear()
        self._neither.setVisible(is_binary)
        self.add.setHidden(is_binary)
        self.remove.setHidden(is_binary)
        self.lines[0][1].setFocus()

    def _add_line(self, name: str, hints: tuple[str, str] = ("", "")) -> None:
        if len(self.lines) == _MOST_GRADES:
            return
        fields = (
            QLineEdit(name, maxLength=60),
            QLineEdit(placeholderText=hints[0]),
            QLineEdit(placeholderText=hints[1]),
        )
        fields[0].setReadOnly(bool(hints[0]))
        fields[0].setFocusPolicy(Qt.FocusPolicy.NoFocus if hints[0] else Qt.FocusPolicy.StrongFocus)
        for field, heading in zip(fields, ("Result", WITH, WITHOUT), strict=True):
            field.setAccessibleName(f"{heading}, line {len(self.lines) + 1}")
        for field in fields[1:]:
            field.setFixedWidth(_COUNT_WIDTH)
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lines.addWidget(frame(row(*fields)))
        self.lines.append(fields)

    def _remove_line(self) -> None:
        if len(self.lines) > 2:
            self.lines.pop()
            clear(self._lines, keep=len(self.lines))

    @override
    def accept(self) -> None:
        try:
            grades = [
                (
                    name.text(),
                    parse_count(ill.text(), f"{name.text()}, {WITH.lower()}"),
                    parse_count(well.text(), f"{name.text()}, {WITHOUT.lower()}"),
                )
                for name, ill, well in self.lines
            ]
            neither: dict[Treatment, tuple[int, int]] = {}
            if self.two_by_two.isChecked():
                grades.reverse()  # A 2×2 table has Positive at the top, but grades run from the least suspicious.
                for kind, (ill, well) in self.neither.items():
                    neither[kind] = parse_count(ill.text() or "0", kind), parse_count(well.text() or "0", kind)
            self.study = study_from_counts(self.test.text(), grades, neither, self.agreement.isChecked())
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
