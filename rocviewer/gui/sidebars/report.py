"""The right sidebar of the Report phase: the report's details and sections."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit
from typing_extensions import override

from rocviewer.analyses.catalogue import purpose_of
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.export.report.cases import MOST_CASE_COLUMNS
from rocviewer.export.report.contents import Kept, offered_sections, sections, ticked
from rocviewer.export.report.document import report_title
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import (
    button,
    checkbox,
    column,
    combo,
    frame,
    label,
    list_columns,
    row,
    scrolled,
    select,
)
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.prompts import PICTURES, Prompts
from rocviewer.gui.widgets.ticks import Ticks
from rocviewer.model.edits.project_edits import change_report
from rocviewer.model.project import LONGEST_NAME, MOST_NOTES, RUN_DETAILS
from rocviewer.model.study import PURPOSES
from rocviewer.support.errors import InputError
from rocviewer.workflows.exporting import read_logo

_DETAILS = ("title", "analyst", "laboratory")


class ReportSidebar(QFrame):
    """The fields for the report's details, and the ticks for its studies, sections and list of cases."""

    def __init__(self, session: Session, prompts: Prompts) -> None:
        super().__init__()
        self._session = session
        self._prompts = prompts
        self._listed_table: object = None
        self._make_details()
        self._make_contents()
        self._details = form(
            *((RUN_DETAILS.get(key) or f"&{key.capitalize()}", field) for key, field in self.lines.items()),
            ("&Notes", self.notes),
            ("Paper", row(self.paper, self.logo, None)),
        )
        self._purpose_row = form(("P&urpose", self.purpose))
        self._study_heading = ElidedLabel("heading")
        self._this_study = frame(column(self._study_heading, self._purpose_row, self.agreement))
        self._studies = frame(column(label("STUDIES", "heading"), self.studies, margins=(0, 8, 0, 0)))
        self._columns = frame(column(self.columns, self.add_column, margins=(22, 0, 0, 0)))
        content = column(
            *(label("DETAILS", "heading"), self._details, self.problem, self._studies, 4, self._this_study, 8),
            *(label("SECTIONS", "heading"), self.sections, self.lists_cases, self._columns, None),
            margins=(16, 14, 16, 8),
        )
        self.setLayout(column(scrolled(content)))
        session.changed.connect(self._refresh)

    def _make_details(self) -> None:
        self.lines = {key: QLineEdit(maxLength=LONGEST_NAME) for key in (*_DETAILS, *RUN_DETAILS)}
        for key, field in self.lines.items():
            field.setAccessibleName(RUN_DETAILS.get(key) or key.capitalize())
            field.textEdited.connect(partial(self._type, key, field))
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.problem = label(role="error", wrap=True)
        self.notes.setAccessibleName("Notes")
        self.notes.setFixedHeight(70)
        self.notes.textChanged.connect(self._type_notes)
        self.problem.hide()
        self.paper = combo("Paper", [("A4", "a4"), ("US Letter", "letter")])
        self.logo = button("", self._choose_logo)
        self.paper.activated.connect(lambda: self._change(paper=self.paper.currentData()))
        self.purpose = combo("Purpose", [(title, key) for key, title in PURPOSES.items()])
        self.purpose.activated.connect(lambda: self._change_study(purpose=self.purpose.currentData()))
        self.agreement = checkbox("No true reference standard: say percent agreement", False)
        self.agreement.setToolTip(tooltip("For a comparison with another method. Predictive values are left out."))
        self.agreement.clicked.connect(lambda is_on: self._change_study(is_agreement=is_on))

    def _make_contents(self) -> None:
        self.studies = Ticks()
        self.sections = Ticks()
        self.columns = Ticks()
        self.studies.toggled.connect(lambda key, is_on: self._include("omitted_studies", key, not is_on))
        self.sections.toggled.connect(self._tick)
        self.columns.toggled.connect(lambda name, is_on: self._include("case_columns", name, is_on))
        self.lists_cases = checkbox("Missed cases and false alarms (case data)", False)
        self.lists_cases.setToolTip(tooltip("Lists each one's row, ID, truth and result, and no other column unasked."))
        self.lists_cases.clicked.connect(lambda is_on: self._change(lists_cases=is_on))
        self.add_column = combo("Add a column to the list of cases", characters=18)
        self.add_column.activated.connect(self._add_column)

    def _change(self, gesture: object = None, **changes: Any) -> None:
        self._session.change("change the report", lambda old, _: change_report(old, **changes), gesture)

    def _change_study(self, **changes: Any) -> None:
        self._session.apply("change the report", lambda old: replace(old, **changes))

    def _include(self, field: str, item: object, is_included: bool) -> None:
        items = [other for other in getattr(self._session.project.report, field) if other != item]
        if is_included:
            items.append(item)
        self._change(None, **{field: tuple(items)})

    def _tick(self, section: str, is_on: bool) -> None:
        self._session.change(
            "change the report", lambda old, _: replace(old, report=ticked(old.report, old.studies, section, is_on))
        )

    def _add_column(self, place: int) -> None:
        if place:
            self._include("case_columns", self._session.study.dataset.table.columns[place - 1].name, True)
        self.add_column.setCurrentIndex(0)

    def _type(self, key: str, gesture: object, text: str) -> None:
        self._change(gesture, **{key: text.strip()})

    def _type_notes(self) -> None:
        text = self.notes.toPlainText()
        if len(text) > MOST_NOTES:
            self._say(f"The notes have {len(text):,} characters; the report takes the first {MOST_NOTES:,}.")
        else:
            self._say("")
        self._type("notes", self.notes, text[:MOST_NOTES])

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _choose_logo(self) -> None:
        self._say("")
        if self._session.project.report.logo:
            self._change(logo=b"")
        elif path := self._prompts.file_to_open(None, "Choose a logo", PICTURES):
            try:
                self._change(logo=read_logo(path))
            except InputError as error:
                self._say(str(error))

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not (self.isVisible() and self._session.is_open):
            self._listed_table = None
        elif not self._session.runner.is_busy:  # What is typed meanwhile is waiting its turn, and must stay.
            self._show_details()
            self._show_contents()

    def _show_details(self) -> None:
        details = self._session.project.report
        study = self._session.study
        for key, field in self.lines.items():
            if field.text().strip() != getattr(details, key):
                field.setText(getattr(details, key))
        has_run = purpose_of(study) == "verification"
        for key in RUN_DETAILS:
            # The next period starts without its lots and dates, which must then be typed.
            is_shown = has_run or key in ("lots", "run_dates") or bool(getattr(details, key))
            self._details.setRowVisible(self.lines[key], is_shown)
        self.lines["title"].setPlaceholderText(report_title(replace(details, title=""), [self._session.view]))
        if self.notes.toPlainText()[:MOST_NOTES].strip() != details.notes:
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(details.notes)
        select(self.paper, details.paper)
        self.logo.setText("Remove the logo" if details.logo else "Add a logo…")
        select(self.purpose, purpose_of(study))
        self.agreement.setChecked(study.is_agreement)
        # Agreement is a setting of the current study, so it is hidden if the report omits it.
        self._this_study.setVisible(study.id not in details.omitted_studies and not leader_of(study))
        self._study_heading.show_text(f"IN THE STUDY {study.title}")
        self._study_heading.setVisible(len(self._session.project.studies) > 1)

    def _show_contents(self) -> None:
        project = self._session.project
        table = self._session.study.dataset.table
        details = project.report
        self._studies.setVisible(len(project.studies) > 1)
        omitted = details.omitted_studies
        self.studies.show_ticks({study.id: (study.title, study.id not in omitted) for study in project.studies})
        leaders = [leader_of(study) for study in project.studies]
        is_all_agreement = all(study.is_agreement for study in project.studies)
        self.lists_cases.setText(
            "More columns of those specimens" if is_all_agreement else "Missed cases and false alarms (case data)"
        )
        offers = [(Kept(details, study), offered_sections(study)) for study in project.studies]
        ticks = {}
        for key, name in sections().items():
            if states := [kept.has(key) for kept, offered in offers if key in offered]:
                ticks[key] = name, any(states)
        self.sections.show_ticks(ticks)
        if all(leaders):
            self.lists_cases.setText("Discordant specimens (case data)")
        self.lists_cases.setVisible(any(leader is None or leader.keeps_matrix for leader in leaders))
        self.lists_cases.setChecked(details.lists_cases)
        self._columns.setVisible(details.lists_cases)
        self.columns.show_ticks({name: (name, True) for name in details.case_columns})
        self.add_column.setVisible(len(details.case_columns) < MOST_CASE_COLUMNS)
        if details.lists_cases and table is not self._listed_table:
            self._listed_table = table
            list_columns(self.add_column, ["Show another column…", *(source.name for source in table.columns)])
