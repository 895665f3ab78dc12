"""The page on who was verified, with the controls that change the answer and the strata."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis
from rocviewer.data.formulas.syntax import LONGEST, column_text
from rocviewer.data.groups import shared_columns
from rocviewer.data.weighting.verification_doubt import CHOICES
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.analysis import AnalysisPage
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, clear, column, combo, frame, label, list_columns, row, select
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.verification_edits import handle_unverified, set_verified_by
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

_FORMULA = "What decided who was verified"


class VerificationPage(AnalysisPage):
    """The verification's page, with how unverified cases are handled and the rules that decided who was."""

    id = "verification"

    def __init__(
        self,
        session: Session,
        kinds: Sequence[type[Analysis]],
        figures: FigureDesk,
        changer: DataChanger,
        prompts: Prompts,
    ) -> None:
        super().__init__(session, kinds, figures, changer, prompts)
        self._listed: object = None
        self.fields: list[QLineEdit] = []
        self.handling = combo("Cases that were not verified", [(choice.label, choice.key) for choice in CHOICES])
        self.handling.activated.connect(self._handle)
        self.also = combo("Another column that decided who was verified", characters=16)
        self.also.activated.connect(self._add_column)
        self._formulas = column(spacing=4)
        self._strata = frame(column(self._formulas, spacing=4))
        answer = row(label("Cases not verified"), self.handling, self.also, None, spacing=8)
        self._own_tools = frame(column(answer, self._strata))
        self._content.insertWidget(0, self._own_tools)

    def _edit(self, edit: Callable[[Study, Progress], Study]) -> None:
        def refused(error: InputError) -> None:
            self._say(str(error))
            self._show_handling()

        self._say("")
        self.session.change(
            "change who was verified",
            lambda project, progress: project.with_study(edit(project.current, progress)),
            is_slow=True,
            refused=refused,
        )

    def _handle(self) -> None:
        handling = self.handling.currentData()
        verification = self.session.study.dataset.verification
        if handling == "keep" or not verification or handling != verification.handling:
            self._edit(lambda study, progress: handle_unverified(study, handling, progress))

    def _set(self, formulas: Sequence[str]) -> None:
        wanted = tuple(dict.fromkeys(filter(None, map(str.strip, formulas))))
        if wanted != self.session.study.dataset.choice.verified_by:
            self._edit(lambda study, progress: set_verified_by(study, wanted, progress))

    def _take_typed(self) -> None:
        if self.session.is_open and any(field.isModified() for field in self.fields):
            for field in self.fields:
                field.setModified(False)
            self._set([field.text() for field in self.fields])

    def _add_column(self, place: int) -> None:
        name = self.also.itemText(place)
        self.also.setCurrentIndex(0)
        if place:
            self._set([*self.session.study.dataset.choice.verified_by, column_text(name)])

    def _show_handling(self) -> None:
        if verification := self.session.study.dataset.verification:
            select(self.handling, verification.handling)

    def _list_formulas(self, formulas: tuple[str, ...]) -> None:
        self.fields = []
        clear(self._formulas)
        for place, formula in enumerate((*formulas, "")):
            field = QLineEdit(formula, maxLength=LONGEST, placeholderText="Another rule, such as Age >= 50")
            field.setAccessibleName(_FORMULA)
            field.setCursorPosition(0)
            field.editingFinished.connect(self._take_typed)
            self.fields.append(field)
            name = label("and by" if place else "Decided by")
            name.setFixedWidth(name.fontMetrics().horizontalAdvance("Cases not verified") + 2)
            line = row(name, field, spacing=8)
            if formula:
                others = [other for other in formulas if other != formula]
                tip = "Remove this rule" if others else "Remove this rule, and let the program find one"
                line.addWidget(button("×", partial(self._set, others), "icon", tip))
            self._formulas.addWidget(frame(line))

    @override
    def forget(self) -> None:
        super().forget()
        self._listed = None

    @override
    def refresh(self) -> None:
        super().refresh()
        if self.session.is_mid_gesture:
            return
        dataset = self.session.study.dataset
        formulas = dataset.choice.verified_by
        self._own_tools.setVisible(dataset.verification is not None or bool(formulas))
        self._strata.setVisible(bool(formulas))
        self.also.setVisible(bool(formulas))
        self._show_handling()
        if dataset is not self._listed:
            self._listed = dataset
            self._list_formulas(formulas)
            list_columns(self.also, ["Also decided by…", *shared_columns(dataset, "")])
