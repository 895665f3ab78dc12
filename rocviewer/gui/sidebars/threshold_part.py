"""What the optional parts of a threshold share: a menu entry until the part is used, and then its boxes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button
from rocviewer.gui.widgets.labels import WrappedLabel
from rocviewer.gui.widgets.value_box import ValueBox
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError


class ThresholdPart(QWidget):
    """The base of the editors of a threshold's zone and groups. Each is hidden until it is started or used."""

    finished = Signal()

    def __init__(self, session: Session, name: str, purpose: str) -> None:
        super().__init__()
        self._session = session
        self._name = name
        self._about: object = None
        self._stored: object = None
        self._is_started = False  # Its entry was picked, and nothing is set yet.
        self.entry = QAction(f"{name.capitalize()}: {purpose}", self)
        self.entry.triggered.connect(self._start)
        self.remove = button("×", self._remove, "icon", f"Remove the {name}")
        self.problem = WrappedLabel("error")
        self.problem.hide()

    def is_offered(self) -> bool:
        """Whether the active test can have this part, so that the menu lists it."""
        raise NotImplementedError

    def is_used(self) -> bool:
        """Whether the active threshold has this part now."""
        raise NotImplementedError

    def boxes(self) -> Sequence[ValueBox]:
        """The boxes in which the part's values are typed."""
        raise NotImplementedError

    def show_values(self) -> None:
        """Fills the boxes from the active threshold."""
        raise NotImplementedError

    def removed(self, study: Study, at: Address) -> Study:
        """The study with this part taken off the threshold at this address."""
        raise NotImplementedError

    def forget(self) -> None:
        """Lets go of the threshold that was on show, and of whatever was being typed."""
        self._about = self._stored = None
        self.drop_typing()

    def drop_typing(self) -> None:
        """Abandons what was typed and not yet taken, together with any complaint about it."""
        self._is_started = False
        self._say("")
        for box in self.boxes():
            box.setModified(False)

    def refresh(self) -> None:
        """Shows the part's boxes if it is used or just started, and otherwise its menu entry if it is offered."""
        session = self._session
        about = session.study.id, session.active, session.study.dataset
        stored = session.study.threshold(session.active)
        if about != self._about:
            self.drop_typing()
        elif stored != self._stored:
            self._say("")
        self._about = about
        self._stored = stored
        is_used = self.is_used()
        if is_used:
            self._is_started = False
        is_open = is_used or self._is_started
        self.entry.setVisible(not (is_open or session.is_frozen) and self.is_offered())
        if is_open:
            self.show_values()
        self.setVisible(is_open)

    def _start(self) -> None:
        self._is_started = True
        self.refresh()
        self.setFocus()

    def _remove(self) -> None:
        self.drop_typing()
        self._apply(f"remove {self._name}", self.removed)
        self.refresh()
        self.finished.emit()

    def _say(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.setVisible(bool(problem))

    def _apply(self, label: str, edit: Callable[[Study, Address], Study], is_slow: bool = False) -> None:
        at = self._session.active

        def refused(error: InputError) -> None:
            self._session.announce()  # A box that was changed goes back.
            self._say(str(error))

        self._say("")
        self._session.apply(label, lambda old: edit(old, at), about=at, is_slow=is_slow, refused=refused)

    def _accepts(self, edit: Callable[[Study, Address], Study]) -> bool:
        """Tries a typed value first, so that one that is refused stays in its box to be mended."""
        try:
            edit(self._session.study, self._session.active)
        except InputError as error:
            self._say(str(error))
            return False
        return True
