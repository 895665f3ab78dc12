"""Adding, duplicating, renaming and removing studies, and the menu that offers them."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from rocviewer.data.dataset import Dataset
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import project_edits, study_edits
from rocviewer.model.edits.new_data import another_question
from rocviewer.model.project import Project
from rocviewer.support.errors import quoted
from rocviewer.support.progress import Progress


class StudyCommands(QObject):
    said = Signal(str)

    def __init__(self, parent: QObject, session: Session, prompts: Prompts, changer: DataChanger) -> None:
        super().__init__(parent)
        self._session, self._prompts, self._changer = session, prompts, changer

    def fill(self, menu: QMenu) -> None:
        """Lists the studies to go to, and then what can be done with them."""
        menu.clear()
        studies = self._session.project.studies if self._session.is_open else ()
        for study in studies:
            action = menu.addAction(menu_text(study.title), partial(self._session.go_to_study, study.id))
            action.setCheckable(True)
            action.setChecked(study.id == self._session.study.id)
        menu.addSeparator()
        for text, run, fewest in (
            ("&Add a study with other groups or tests…", self.add, 1),
            ("&Duplicate this study", self.duplicate, 1),
            ("Re&name this study…", self.rename, 1),
            ("&Remove this study", self.remove, 2),
        ):
            menu.addAction(text, run).setEnabled(len(studies) >= fewest)

    def add(self) -> None:
        study = self._session.study

        def take(dataset: Dataset) -> None:
            def edit(project: Project, progress: Progress) -> Project:
                return project_edits.add_study(project, another_question(study, dataset, progress))

            self._session.change("add study", edit, is_slow=True)

        self._changer.ask_for_columns(take, "Add a study: choose its groups and tests", "Add study")

    def duplicate(self) -> None:
        def edit(project: Project, _progress: Progress) -> Project:
            return project_edits.add_study(project, project.current)

        self._session.change("duplicate study", edit)

    def rename(self) -> None:
        if (name := self._prompts.text("Rename study", self._session.study.title)) is not None:
            self._session.change("rename study", lambda old, _: project_edits.rename_study(old, old.current.id, name))

    def remove(self) -> None:
        study = self._session.study
        self._session.change(
            "remove study",
            lambda old, _: project_edits.remove_study(old, study.id),
            then=lambda: self.said.emit(f"The study {quoted(study.title)} is removed. Undo brings it back."),
        )

    def name_class(self, is_positive: bool, name: str) -> None:
        side = "positive" if is_positive else "negative"
        self._session.apply(
            "rename class", lambda old: study_edits.name_classes(old, *old.class_names._replace(**{side: name}))
        )
