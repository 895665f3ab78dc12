"""A user who does anything at any time, and checks the matrix after each action."""

import random
from collections import Counter

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QPushButton

from rocviewer.core.rules import SYMBOLS, Cut
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Reading, Source
from rocviewer.export.json_form import json_form
from rocviewer.gui.dialogs.importing.dialog import ImportDialog
from rocviewer.gui.dialogs.second_file import SecondFileDialog
from rocviewer.gui.dialogs.steps.dialog import Made
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.workflows import showing
from rocviewer.workflows.exporting import view_of
from rocviewer.workflows.opening import read_other
from rocviewer.workflows.projects import read_project, write_project
from tests.gui import raw_counts
from tests.gui.driving import (
    add_to_threshold,
    choose,
    click,
    click_open,
    move,
    offered_pages,
    open_tab,
    press,
    release,
    retype,
    shown_counts,
    shown_rule,
)
from tests.support import printed_number, table_text

MENU_KEYS = (
    "undo undo redo swap add remove band hull spec sens next previous next-tab log "
    "phase-data phase-threshold phase-compare phase-verify phase-report "
    "zoom-in zoom-out copy dark light close new-data new-data export save-as"
)
PURPOSES = "It validates the study", "It is the next period"
FURTHER_KEYS = "panel panel strategy strategy change-panel remove-panel remove-strategy agreement smooth"
_RULES = {symbol: rule for rule, symbol in SYMBOLS.items()}


class RandomUser:
    def __init__(self, window, settle, folder, seed):
        self.window = window
        self.settle = settle
        self.folder = folder
        self.random = random.Random(seed)
        self.checked = Counter()
        numbers = np.random.default_rng(1)
        for cases in (6, 40, 400, 20):
            truth = [0, 1, 0, 1, *numbers.integers(0, 2, cases - 4).tolist()]
            skewed = np.exp(numbers.normal(truth, 2)).round(2).tolist()
            columns = {
                "a": [*skewed[:-1], ""],
                "b": (numbers.integers(1, 5, cases) + truth).tolist(),
                "c": numbers.normal(truth).tolist(),
                "ID": [f"{'MS'[cases != 20]}-{row}" for row in range(cases)],
                "site": [("North", "South", "North", "East", "South", "South", "")[row % 7] for row in range(cases)],
                "ward": [f"ward {row // 2 % 9}" for row in range(cases)],
            }
            (folder / f"{cases}.csv").write_text(table_text(truth, **columns))
        (folder / "ages.csv").write_text("ID,age\n" + "".join(f"S-{row},{20 + row * 7 % 60}\n" for row in range(380)))
        prompts = window.prompts
        prompts.file_to_open = self.choose_file
        prompts.choose = lambda _title, _message, answers: self.random.choice([one for one in answers if one != "Save"])
        prompts.text = lambda *_: self.random.choice(["A", "B", "", None])
        prompts.run = self.run_dialog
        prompts.file_to_save = lambda _title, suggested, _kinds: folder / f"saved{suggested.suffix}"
        prompts.ask = lambda *_: self.random.random() < 0.5

    def choose_file(self, _folder, title="", _kinds=""):
        """Replacing the data asks for each step's file again."""
        own = [name for name in ("ages.csv", "20.csv") if name in title]
        return self.folder / self.random.choice(own or ["6.csv", "40.csv", "400.csv", "absent.csv"])

    def run_dialog(self, dialog):
        dialog.show()
        if isinstance(dialog, SecondFileDialog):
            answers = [button for button in dialog.findChildren(QPushButton) if button.text() in PURPOSES]
            click(self.random.choice(answers))
        elif self.random.random() < 0.9:
            self.wait_for(dialog)
            if isinstance(dialog, ImportDialog) and not dialog.choice.scores:
                self.tick_tests(dialog)
            dialog.accept()
            self.wait_for(dialog)
        if dialog.isVisible():
            dialog.reject()
        dialog.deleteLater()
        return dialog.result() == QDialog.DialogCode.Accepted

    def tick_tests(self, dialog):
        """Nothing in these files shows which columns are tests, so none is ticked at first."""
        view = dialog.tests.list
        for line, column in enumerate(dialog.tests.listed):
            if column.name in ("a", "b", "c"):
                spot = view.visualRect(view.lazy.index(line, 0)).center()
                QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
                self.wait_for(dialog)

    def wait_for(self, dialog):
        while hasattr(dialog, "runner") and dialog.runner.is_busy:
            QTest.qWait(1)

    def open(self):
        click_open(self.window)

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
            commands.remove(old) if self.random.random() < 0.5 else commands.switch(old, not old.is_on)
            return
        more, ages = (read_other(Source(name, self.folder / name), Reading()) for name in ("20.csv", "ages.csv"))
        case = CaseName("ID", f"S-{self.random.randrange(12)}")
        made = [
            Made(Append(more)),
            Made(Join(ages, "ID", "ID")),
            Made(Correct(case, "a", "7.5", "mistyped")),
            Made(Compute("d", "[a] - [c]"), tests=("d",)),
            Made(Filter(self.random.choice(["[c] > -1", "[age] >= 30"]))),
            Made(Exclude(case, "clotted")),
            Made(SetAside("[c] > 1.2")),
        ]
        commands._change("add step", None, self.random.choice(made))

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
        self.random.choice([desk.add, desk.remove, bool, bool, bool])()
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
            assert json_form(view_of(again, again.current)) == json_form(view_of(project, project.current))
            assert again.current.figures == project.current.figures
            self.checked["reopened"] += 1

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
        press(view, self.random.choice(starts))
        for _ in range(2):
            end = QPointF(self.random.uniform(-20, view.width() + 20), self.random.uniform(-20, view.height() + 20))
            move(view, end)
            self.check()
            if self.random.random() < 0.1:
                self.menu()  # a shortcut in the middle of a drag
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
        return self.window.workspace.threshold.editor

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
        keys = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_PageUp, Qt.Key.Key_Home, Qt.Key.Key_End]
        QTest.keyClick(self.window.workspace.pages.distribution, self.random.choice(keys))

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

    def _rule_on_show(self):
        """As the boxes give it. A strategy has none, and is read from its tests' rules."""
        session = self.window.session
        editor = self.window.workspace.threshold.editor
        score = session.result.test.score
        stored = session.study.threshold(session.active)
        if session.result.is_yes_no:
            return session.threshold.rule
        zone = None
        if stored.zone:
            outer = editor.zone.low if session.result.test.direction == "higher" else editor.zone.high
            zone = Cut(stored.zone.cut.rule, printed_number(outer.text()))
        if not stored.per_group:
            symbol, value = shown_rule(self.window)
            return Cutoff(score, Cut(_RULES[symbol], printed_number(value)), zone)
        cutoffs = (
            (line.group, Cutoff(score, Cut(_RULES[line.rule.text()[-1]], printed_number(line.value.text())), zone))
            for line in editor.groups.rows
        )
        return ByGroup(score, stored.per_group.column, stored.per_group.edges, tuple(cutoffs))

    def check(self):
        session = self.window.session
        if not (session.has_test and self.window.workspace.threshold.isVisible()):
            return
        assert session.active == session.study.test(session.active.test).in_use
        dataset = session.study.dataset
        settings = session.study.settings
        threshold = session.threshold
        rows = raw_counts.prepared_rows(self.folder, dataset)
        positive = int(dataset.truth.positive_labels[0])
        if session.is_frozen:
            rows = raw_counts.validation_rows(self.folder, session.study)
        rule = self._rule_on_show()
        fewest, most = (raw_counts.counts(rows, positive, rule, settings.equivocal, slack) for slack in (-1e-12, 1e-12))
        for key, shown in shown_counts(self.window).items():
            assert min(fewest[key], most[key]) <= shown <= max(fewest[key], most[key])
        met = {
            type(session.study.test(session.active.test).score).__name__: True,
            "with steps": dataset.steps,
            "zone": threshold.tally.equivocal,
            "another reading": threshold.tally.equivocal and settings.equivocal != "wrong",
            "groups": threshold.groups,
            "validation": session.is_frozen,
            "clusters": settings.cluster,
            "a later threshold": threshold is not session.result.thresholds[0],
        }
        self.checked.update(kind for kind, is_met in met.items() if is_met)

    def act(self):
        actions = [
            self.open,
            self.cancel,
            self.criterion,
            self.data_size,
            self.study,
            self.reopen,
            *[self.step, self.further_menu] * 4,
            self.answer,
            self.cluster,
            *[self.cohort] * 3,
            *[self.figure, self.reading, self.activate] * 2,
            *[self.zone, self.groups] * 3,
            *[self.menu] * 8,
            *[self.drag] * 4,
            *[self.type, self.key, self.card, self.tab] * 2,
        ]
        (self.random.choice(actions) if self.window.session.is_open else self.open)()
        if self.random.random() < 0.5 or not self.window.session.is_open:
            self.settle()  # otherwise the next action meets background work
        QApplication.processEvents()
        self.check()
