"""The switch between a study's two cohorts, which stands above the page."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from rocviewer.analyses.validation.names import name_cohorts
from rocviewer.gui.dialogs.entry import entered
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts

_WIDEST_NAME = 130  # pixels


class CohortSwitch(QFrame):
    """Two buttons that choose which cohort is on show, with a note on what is frozen and a link to rename them."""

    def __init__(self, session: Session, prompts: Prompts) -> None:
        super().__init__()
        self._session = session
        self._prompts = prompts
        self.development = button("", partial(session.show_cohort, False), "small", "The cases that set the thresholds")
        self.validation = button("", partial(session.show_cohort, True), "small", "The cases that test the thresholds")
        for side in (self.development, self.validation):
            side.setCheckable(True)
        self.note = ElidedLabel("muted")
        self.rename = button("Rename…", self._rename, "link", "Name the two cohorts, as tables and figures call them")
        layout = row(self.development, self.validation, 6, self.note, self.rename, spacing=2)
        layout.setStretchFactor(self.note, 1)
        self.setLayout(layout)

    def refresh(self, is_wanted: bool) -> None:
        """Shows the switch if the study has two cohorts and `is_wanted`, which says that the page has a use for it."""
        session = self._session
        is_shown = is_wanted and session.is_open and bool(session.view.cohort)
        self.setVisible(is_shown)
        if not is_shown:
            return
        names = session.study.cohort_names
        for side, name in zip((self.development, self.validation), names, strict=True):
            side.setText(menu_text(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)))
            side.setAccessibleName(f"Show the {name} cohort")
        self.development.setChecked(not session.is_frozen)
        self.validation.setChecked(session.is_frozen)
        if session.is_frozen:
            self.note.show_text(f"Thresholds and panels are frozen. Move them in {names.development}.")
        elif session.project.place.shows_validation:
            self.note.show_text(f"{session.result.name} has no results in {names.validation}.")
        else:
            self.note.show_text("")

    def _rename(self) -> None:
        study = self._session.study
        fields = dict(zip(("Sets the thresholds", "Tests them"), study.cohort_names, strict=True))
        note = "Tables and figures call the two cohorts by these names."
        if named := entered(self, self._prompts, "Name the cohorts", note, fields, partial(name_cohorts, study)):
            self._session.apply("rename cohorts", lambda old: name_cohorts(old, *named.cohort_names))
