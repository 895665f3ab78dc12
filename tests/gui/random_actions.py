"""What the random user can do in the window. Each action picks its own details, and may find nothing to do."""

import random
from contextlib import contextmanager

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox
from shiboken6 import isValid

from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Reading, Source
from rocviewer.export.json_form import json_form
from rocviewer.gui.dialogs.steps.dialog import Made
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.gui.plot.picked_cases import PickedCases
from rocviewer.workflows import showing
from rocviewer.workflows.exporting import view_of
from rocviewer.workflows.opening import read_other
from rocviewer.workflows.projects import read_project, write_project
from tests.gui.driving import (
    add_to_threshold,
    choose,
    click,
    click_open,
    editor_of,
    move,
    offered_pages,
    open_tab,
    press,
    release,
    retype,
)
from tests.gui.random_checks import Checker, kind_of
from tests.gui.random_files import AGES, BENCH, kind_of_file, more_cases_for, write_files
from tests.gui.random_prompts import RandomPrompts

MENU_KEYS = (
    "undo undo redo swap add remove band hull spec sens next previous next-tab log "
    "phase-data phase-threshold phase-compare phase-verify phase-report "
    "zoom-in zoom-out copy dark light close new-data new-data export save-as"
)
FURTHER_KEYS = "panel panel strategy strategy change-panel remove-panel remove-strategy agreement smooth"
# For each kind with a page of its own: its id, and what is typed in its field.
OWN_PAGES = {
    "verification": ("verification", ["b >= 4", "b", "c > 0.5", "site", "ward", "a >= 1", "", "z > 1"]),
    "time": ("in_time", ["6", "12", "18,5", "30", "45", "0", "1000", "soon", ""]),
    "transfer": ("transfer", ["1", "2,5", "3.25", "4", "99", "<2", "x", ""]),
    "hit_rate": ("hit_rate", ["50%", "90%", "0.99", "100%", "x", ""]),
}
_KEYS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_PageUp, Qt.Key.Key_Home, Qt.Key.Key_End


def _as_json(project):
    return json_form(view_of(project, project.current))


class RandomActions:
    """The actions on one window, with files in `folder`. Those that last for several steps check after each."""

    def __init__(self, window, settle, folder, seed):
        self.window = window
        self.settle = settle
        self.folder = folder
        self.random = random.Random(seed)
        self.prompts = RandomPrompts(window.prompts, folder, self.random)
        self.checker = Checker(window, folder)
        write_files(folder)

    def _kind_on_show(self):
        return kind_of(self.window.session) if self.window.session.is_open else None

    @contextmanager
    def _carefully(self):
        self.settle()
        self.prompts.is_careful = True
        yield
        self.settle()
        self.prompts.is_careful = False

    def set_up(self):
        with self._carefully():
            self.open()
        assert self._kind_on_show() == self.prompts.kind, self.window.prompts.messages[-1:]

    def open(self):
        if self.prompts.kind in BENCH:
            self.window.opener.choose_file(self.prompts.kind)  # as the job's link on the welcome page does
        else:
            click_open(self.window)

    def save_and_reopen(self):
        session = self.window.session
        with self._carefully():
            self.window.menus.actions["save-as"].trigger()
        saved = session.project
        before = self._kind_on_show(), session.threshold.text, session.threshold.counts
        with self._carefully():
            self.window.opener.open_path(self.folder / "saved.rocv")
        assert session.project is not saved, self.window.prompts.messages[-1:]
        assert (self._kind_on_show(), session.threshold.text, session.threshold.counts) == before
        self.checker.checked[f"{self._kind_on_show()} reopened"] += 1

    def undo(self):
        for key in self.random.choice([["undo"], ["undo", "undo", "redo"]]):
            self.window.menus.actions[key].trigger()

    def new_data(self):
        self.window.menus.actions["new-data"].trigger()

    def kind_of_study(self):
        """Turns the job at the bench off or on, or tries one that may not suit these data."""
        self.window.menus.actions[f"lead-{self.random.choice(BENCH)}"].trigger()

    def own_edit(self):
        """Types or drags on the page that only this kind of study has. Any other kind has its threshold dragged."""
        if not (self.window.session.has_test and self._kind_on_show() in OWN_PAGES):
            self.drag()
            return
        page_id, texts = OWN_PAGES[self._kind_on_show()]
        self.window.workspace.pages.show_page(page_id)
        QApplication.processEvents()
        page = self.window.workspace.pages.page
        if page.id != page_id:  # An edit that was under way has turned it.
            return
        views = [view for view in page.findChildren(HandleView) if view.isVisible() and view.picture.handles]
        fields = page.fields if page_id == "verification" else [page.controls[0].field]
        fields = [field for field in fields if field.isVisible()]
        chance = self.random.random()
        if views and chance < 0.5:
            self._drag_handle(self.random.choice(views))
        elif views and chance < 0.6:
            QTest.keyClick(self.random.choice(views), self.random.choice(_KEYS))
        elif page_id == "verification" and chance < 0.15:
            self.use(page.handling)
        elif fields:
            field = self.random.choice(fields)
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Delete)
            retype(field, self.random.choice(texts))

    def _drag_handle(self, view):
        if not view.frame:
            return
        handle = self.random.choice(view.picture.handles)
        start = view.frame.point(handle.x or 0, handle.y or 0)
        # A line is held at its middle.
        if handle.x is None:
            start.setX(view.frame.plot.center().x())
        if handle.y is None:
            start.setY(view.frame.plot.center().y())
        self._drag_from(view, start)
        for popup in self.window.findChildren(PickedCases):  # A press that misses the handle picks cases.
            popup.close()

    def cancel(self):
        for runner in self.window.runners:
            runner.cancel()

    def menu(self):
        session = self.window.session
        services = self.window.services
        runs = [self.window.menus.actions[key].trigger for key in MENU_KEYS.split()]
        if session.has_test:
            grey_zone = self.window.workspace.threshold.editor.grey_zone
            runs += [services.commands.flip_direction, services.changer.change_columns]
            runs += [grey_zone.trigger] if self.window.workspace.threshold.isVisible() else []
        self.random.choice(runs)()

    def further_menu(self):
        runs = [self.window.menus.actions[key].trigger for key in FURTHER_KEYS.split()]
        runs += [self.window.services.verify.ask_criterion] if self.window.session.has_test else []
        self.random.choice(runs)()

    def step(self):
        commands = self.window.services.steps
        steps = self.window.session.study.dataset.steps
        if steps and self.random.random() < 0.4:
            old = self.random.choice(steps)
            if self.random.random() < 0.5:
                commands.remove(old)
            else:
                commands.switch(old, not old.is_on)
            return
        kind = kind_of_file(self.window.session.study.dataset.first_table.source.name)
        case = CaseName("ID", f"S-{self.random.randrange(12)}")
        made = [
            Made(Append(self._table(more_cases_for(kind)))),
            Made(Join(self._table(AGES), "ID", "ID")),
            Made(Correct(case, "a", "7.5", "mistyped")),
            Made(Compute("d", "[a] - [c]"), tests=("d",)),
            Made(Filter(self.random.choice(["[c] > -1", "[age] >= 30"]))),
            Made(Exclude(case, "clotted")),
            Made(SetAside("[c] > 1.2")),
        ]
        commands._change("add step", None, self.random.choice(made))

    def _table(self, name):
        return read_other(Source(name, self.folder / name), Reading())

    def figure(self):
        if not self.window.session.has_test:
            return
        self.window.workspace.pages.show_page("figures")
        editor = self.window.workspace.figure_editor
        desk = self.window.services.figures
        if not hasattr(editor, "kind"):
            return
        boxes = editor.preset, editor.kind, editor.test, editor.curves, editor.line
        ticks = *editor.switches.values(), *editor.elements.values()
        self.use(self.random.choice([*boxes, *ticks, editor.add_part, editor.remove_part]))
        if self.random.random() < 0.4:
            self.random.choice([desk.add, desk.remove])()
        self.window.workspace.pages.show_page(self.random.choice(["figures", "roc", "roc"]))

    def use(self, control):
        if isinstance(control, QComboBox):
            QTest.keyClick(control, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        else:
            control.click()

    def reopen(self):
        project = self.window.session.project
        path = self.folder / "again.rocv"
        if self.window.session.has_test:
            with path.open("wb") as stream:
                write_project(project, stream)
            again = read_project(path)
            assert _as_json(again) == _as_json(project)
            assert again.current.figures == project.current.figures

    def criterion(self):
        if self.window.session.has_test:
            menu = self.window.workspace.threshold.editor.menu
            menu.aboutToShow.emit()
            self.random.choice(menu.actions()).trigger()

    def study(self):
        menu = self.window.workspace.study.menu
        menu.aboutToShow.emit()
        self.random.choice([action for action in menu.actions() if action.text()]).trigger()

    def data_size(self):
        """Large data take another path, on which edits arrive late."""
        showing._QUICK_RESULTS = self.random.choice([0, 10**6])

    def drag(self):
        figures = self.window.workspace.pages
        view = getattr(figures.page, "view", figures.distribution)
        view = view if hasattr(view, "grip_at") else figures.distribution
        if not (view.isVisible() and view.frame and self.window.session.has_test):
            return
        at = getattr(view, "marker_position", None) or view.line_position
        starts = [at(threshold.address) for threshold in self.window.session.shown.result.thresholds]
        if hasattr(view, "lines"):
            starts = [line.handle for line in view.lines()]
        self._drag_from(view, self.random.choice(starts))

    def _drag_from(self, view, start):
        press(view, start)
        for _ in range(2):
            end = QPointF(self.random.uniform(-20, view.width() + 20), self.random.uniform(-20, view.height() + 20))
            move(view, end)
            self.checker.check()
            if self.random.random() < 0.1:
                self.menu()  # a shortcut in the middle of a drag
            if not isValid(view):  # Its page has been built again, and the button comes up elsewhere.
                QTest.mouseRelease(self.window, Qt.MouseButton.LeftButton)
                return
        release(view, end)

    def type(self):
        sidebar = self.window.workspace.threshold
        if sidebar.matrix.isVisible():
            fields = [sidebar.editor.value, sidebar.practice.prevalence, *sidebar.editor.groups.boxes()[1:]]
            field = self.random.choice(
                [field for field in fields if field.isVisible() and field.isEnabled()] or fields[1:2]
            )
            retype(field, self.random.choice(["0", "0,5", "2", "-1", "1e9", "0.01", "inf", "x", " ", "150"]))
            QTest.keyClick(sidebar.editor, Qt.Key.Key_Escape)

    def _editor(self):
        """Goes to a page and a cohort that let it be used."""
        if self.window.session.has_test and not self.window.workspace.threshold.isVisible():
            self.window.workspace.pages.show_page("roc")
        if self.window.session.is_frozen:
            self._may_click(self.window.workspace.pages.cohorts.development)
        return editor_of(self.window)

    def _may_click(self, button):
        if button.isVisible() and button.isEnabled():
            click(button)

    def zone(self):
        zone = self._editor().zone
        if self.random.random() < 0.25:
            self._may_click(zone.remove)
            return
        if zone.entry.isVisible() and self._editor().more.isVisible():
            add_to_threshold(self.window, "Equivocal zone")
        ends = sorted(self.random.sample(["-0.5", "0.2", "0.4", "0.7", "1.5", "3", "4"], 2), key=float)
        for box, text in zip(zone.boxes(), ends, strict=True):
            if box.isVisible() and box.isEnabled() and self.random.random() < 0.8:
                retype(box, text, enter=False)
        if zone.isVisible():
            QTest.keyClick(self.window.focusWidget() or zone, Qt.Key.Key_Return)
            QTest.keyClick(zone, Qt.Key.Key_Escape)

    def groups(self):
        groups = self._editor().groups
        if self.random.random() < 0.25:
            self._may_click(groups.remove)
            return
        if groups.entry.isVisible() and self._editor().more.isVisible():
            add_to_threshold(self.window, "Value for each group")
        if groups.edges.isVisible() and self.random.random() < 0.5:
            retype(groups.edges, self.random.choice(["0", "0.5, 3", "2, 40", "3, 1", ""]))
        elif groups.column.isVisible():
            offered = [name for name in ("site", "b", "c", "age") if groups.column.findText(name) > 0]
            choose(groups.column, self.random.choice(offered))

    def answer(self):
        question = self._editor().question
        self._may_click(self.random.choice([question.beforehand, question.rounded]))

    def reading(self):
        if self.window.session.has_test:
            pages = self.window.workspace.pages
            pages.show_page("verdict")
            if pages.page.reading.isVisible():
                self.use(pages.page.reading)

    def cohort(self):
        """Mostly goes back, since the validation cohort lets few other actions through."""
        switch = self.window.workspace.pages.cohorts
        if not self.window.session.view.cohort and self.random.random() < 0.3:
            self.window.services.steps._change("add step", None, Made(SetAside("[c] > 1.2")))
        self._may_click(switch.development if self.window.session.is_frozen else switch.validation)

    def cluster(self):
        self.window.services.commands.cluster_by(self.random.choice(["ward", None]))

    def activate(self):
        if self.window.session.has_test:
            card = self.window.workspace.study.cards[self.window.session.active.test]
            self._may_click(self.random.choice([card.add, *(line.entry for line in card.rows)]))

    def key(self):
        QTest.keyClick(self.window.workspace.pages.distribution, self.random.choice(_KEYS))

    def card(self):
        if self.window.session.is_open:
            card = self.random.choice(list(self.window.workspace.study.cards.values()))
            part = self.random.choice([card.tick, card.entry, card.entry, card.direction])
            if part.isVisible() and part.isEnabled():  # a strategy has no direction
                click(part)

    def tab(self):
        if self.window.session.has_test:
            pages = self.window.workspace.pages
            pages.show_page(self.random.choice(list(pages.pages)))  # An edit that is under way may turn it again.

    def visit_everything(self):
        for page in offered_pages(self.window):
            open_tab(self.window, page.title)
            self.settle()
