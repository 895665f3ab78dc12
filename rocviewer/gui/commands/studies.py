"""Adding, duplicating, renaming and removing studies, and the menu that offers them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from rocviewer.data.columns.splits import FEWEST_LABELS, MOST_LABELS, truth_labels
from rocviewer.data.dataset import Dataset
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.dialogs.splits import SplitsDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import project_edits, study_edits
from rocviewer.model.edits.new_data import another_question
from rocviewer.model.edits.split_edits import add_splits
from rocviewer.model.project import Project
from rocviewer.support.errors import quoted
from rocviewer.support.progress import Progress


def ask_for_name(session: Session, prompts: Prompts, study_id: int) -> None:
    """Renames a study, which need not be the one on show."""
    name = prompts.text("Rename study", session.project.study(study_id).title)
    if name is not None:
        session.change("rename study", lambda old, _: project_edits.rename_study(old, study_id, name))


class StudyCommands(QObject):
    """The edits to the project's list of studies, and to the names of their classes."""

    status_message = Signal(str)

    def __init__(self, parent: QWidget, session: Session, prompts: Prompts, changer: DataChanger) -> None:
        super().__init__(parent)
        self._window = parent
        self._session = session
        self._prompts = prompts
        self._changer = changer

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
            ("A study for each &boundary or class…", self.add_for_labels, 1),
            ("&Duplicate this study", self.duplicate, 1),
            ("Re&name this study…", self.rename, 1),
            ("&Remove this study", self.remove, 2),
        ):
            menu.addAction(text, run).setEnabled(len(studies) >= fewest)

    def add(self) -> None:
        """Asks for other columns of the same data, and adds a study of them."""
        study = self._session.study

        def take(dataset: Dataset) -> None:
            def edit(project: Project, progress: Progress) -> Project:
                return project_edits.add_study(project, another_question(study, dataset, progress))

            self._session.change("add study", edit, is_slow=True)

        self._changer.ask_for_columns(take, "Add a study: choose its groups and tests", "Add study")

    def add_for_labels(self) -> None:
        """Offers a study for each boundary or class of a true condition with several labels."""
        study = self._session.study
        dataset = study.dataset
        labels = truth_labels(dataset)
        if labels is None or len(labels.labels) < FEWEST_LABELS:
            need = f"This needs a true condition with {FEWEST_LABELS} to {MOST_LABELS} labels, such as stages."
            self._prompts.tell("No studies to add", f"{need} Choose such a column with Change columns.")
            return
        codes = labels.codes[dataset.rows_in_table(np.arange(len(dataset)))]
        sizes = {label.text: dataset.size_of(codes == code) for code, label in enumerate(labels.labels)}
        in_use = {*dataset.truth.positive_labels, *dataset.truth.negative_labels}
        # Labels that the user has left out stay out, as long as enough remain.
        ticked = in_use if len(in_use) >= FEWEST_LABELS else set(sizes)
        dialog = SplitsDialog(self._window, dataset.truth.column or "", sizes, ticked)
        if not self._prompts.run(dialog):
            return
        splits = dialog.splits()
        before = len(self._session.project.studies)

        def say() -> None:
            added = len(self._session.project.studies) - before
            outcome = f"Added {added} of {len(splits)}: the project had the rest." if added < len(splits) else "Added."
            self.status_message.emit(f"{outcome} Report → Tables has the studies side by side.")

        self._changer.refit("add studies", lambda old, progress: add_splits(old, study, splits, progress), say)

    def duplicate(self) -> None:
        """Adds a copy of the current study."""

        def edit(project: Project, _progress: Progress) -> Project:
            return project_edits.add_study(project, project.current)

        self._session.change("duplicate study", edit)

    def rename(self) -> None:
        """Asks for the current study's new name."""
        ask_for_name(self._session, self._prompts, self._session.study.id)

    def remove(self) -> None:
        """Removes the current study, and says how to get it back."""
        study = self._session.study
        self._session.change(
            "remove study",
            lambda old, _: project_edits.remove_study(old, study.id),
            then=lambda: self.status_message.emit(f"The study {quoted(study.title)} is removed. Undo brings it back."),
        )

    def name_class(self, is_positive: bool, name: str) -> None:
        """Sets what the positive or the negative class is called."""
        side = "positive" if is_positive else "negative"
        self._session.apply(
            "rename class", lambda old: study_edits.name_classes(old, *old.class_names._replace(**{side: name}))
        )
