"""The control for one flag of an analysis."""

from collections.abc import Callable
from functools import reduce

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QWidget

from rocviewer.analyses.analysis import Analysis, Flag
from rocviewer.data.groups import shared_columns
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.dialogs.ticks import TicksDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, checkbox, combo, label, list_columns, row, select_column
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.project_edits import sharing_options
from rocviewer.model.project import Project
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress


class Control(QWidget):
    """The field, tick, list or button that sets a flag in the current study.

    An empty field, an empty tick, "Nothing" and "Remove it" all clear the flag.
    """

    def __init__(
        self,
        session: Session,
        changer: DataChanger,
        prompts: Prompts,
        kind: type[Analysis],
        flag: Flag,
        say: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._session = session
        self._kind = kind
        self._flag = flag
        self._say = say
        self._prompts = prompts
        self._listed: object = None
        self.remove = button("Remove it", lambda: self._choose(None), "link")
        self.field = self._make_field(changer)
        self.field.setAccessibleName(flag.label)
        self.field.setToolTip(tooltip(flag.help[0].upper() + flag.help[1:]))
        name = [label(flag.label)] if flag.takes in ("text", "column") and not flag.choices else []
        self.setLayout(row(*name, self.field, self.remove, spacing=8))
        self.remove.hide()

    def _make_field(self, changer: DataChanger) -> QCheckBox | QComboBox | QLineEdit | QPushButton:
        flag = self._flag
        if flag.takes_file:
            return button(flag.label, lambda: changer.choose_file(flag, self._kind.page_id()))
        if flag.choices:
            return button(flag.label, self._pick)
        if flag.takes == "nothing":
            tick = checkbox(flag.label, False)
            tick.clicked.connect(lambda is_on: self._choose(is_on or None))
            return tick
        if flag.takes == "column":
            box = combo(flag.label, characters=18)
            box.activated.connect(lambda place: self._choose(box.currentText() if place else None))
            return box
        line = QLineEdit(maxLength=200)
        line.setMaximumWidth(230)
        line.setMinimumWidth(190 if "," in flag.metavar else 0)
        line.editingFinished.connect(lambda: self._choose(line.text().strip() or None) if line.isModified() else None)
        return line

    def _pick(self) -> None:
        flag = self._flag
        study = self._session.study
        assert flag.choices is not None
        dialog = TicksDialog(self, flag.label.removesuffix("…"), flag.choices(study), flag.ticked(study))
        if self._prompts.run(dialog):
            self._choose(dialog.ticked() or None)

    def _choose(self, value: object) -> None:
        flag = self._flag
        options = self._kind.options
        if isinstance(self.field, QLineEdit):
            self.field.setModified(False)
        self._say("")
        if not self._session.is_open or value == flag.current(self._session.study):
            return

        def edit(project: Project, _progress: Progress) -> Project:
            changed = in_current_study(project)
            return sharing_options(changed, options) if options and self._kind.phase == "report" else changed

        def in_current_study(project: Project) -> Project:
            if value is None and flag.clear:
                return project.with_study(flag.clear(project.current))
            if value is None:
                return project.with_study(project.current.without(options)) if options else project
            if isinstance(value, list) and options:
                return project.with_study(reduce(flag.apply, value, project.current.without(options)))
            return project.with_study(flag.apply(project.current, value))

        def refused(error: InputError) -> None:
            self.refresh()
            self._say(str(error))

        self._session.change(
            f"change {self._kind.title.lower()}", edit, is_slow=value is not None or bool(flag.clear), refused=refused
        )

    def forget(self) -> None:
        """Lets go of the dataset whose columns were listed."""
        self._listed = None

    def refresh(self) -> None:
        """Shows the flag's value in the study, unless it is being typed. A flag that is not offered is hidden."""
        study = self._session.study
        field = self.field
        current = self._flag.current(study)
        self.setVisible(self._flag.is_offered(study))
        if isinstance(field, QComboBox):
            if study.dataset is not self._listed:
                self._listed = study.dataset
                list_columns(field, ["Nothing", *shared_columns(study.dataset, current)])
            select_column(field, current or None, first=1)
        elif isinstance(field, QCheckBox):
            field.setChecked(bool(current))
        elif isinstance(field, QPushButton):
            self.remove.setVisible(bool(current))
        elif not field.isModified():
            field.setText(current)
            field.setCursorPosition(0)
