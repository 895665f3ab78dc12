"""Random actions on the real window. ROCVIEWER_STEPS=10000 makes a long run of it, and ROCVIEWER_SEED another one."""

import os
from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication, QWidget

from rocviewer.gui.session.tasks import end_all_work
from rocviewer.model.project import Project
from rocviewer.workflows import showing
from tests.gui.random_files import BENCH, PLAIN, WEIGHTED
from tests.gui.random_user import RandomUser
from tests.support import study_from

STEPS = int(os.environ.get("ROCVIEWER_STEPS", "170"))
SEED = int(os.environ.get("ROCVIEWER_SEED", "1"))
_TURN = 100  # actions in one kind of study, before the next has its turn


@pytest.fixture
def user(window, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(showing, "_QUICK_RESULTS", 10**6)  # The user changes it, and this puts it back.
    user = RandomUser(window, settle, tmp_path, SEED)
    yield user
    print("The last actions:", *user.latest, sep="\n  ")
    del window.prompts.choose


def work_in_turns(user, kinds, actions):
    """Shares the actions among the kinds of study, each of which must then have been checked and reopened."""
    share = actions // len(kinds)
    for done in range(0, share, _TURN):
        for kind in kinds:
            user.work_on(kind, min(_TURN, share - done))
    for kind in kinds:
        assert user.actions[kind] >= share
        assert user.checker.checked[kind] >= share / 4
        assert user.checker.checked[f"{kind} reopened"]


def print_counts(user, capsys):
    with capsys.disabled():
        for kind in filter(None, user.actions):
            print(f"\n{kind}: {user.actions[kind]} actions, {user.checker.checked[kind]} checks", end="")


def leftovers_after_a_lap(user, project):
    """The widgets and threads of each class, once every page has been seen and the project closed."""
    window = user.window
    user.settle()
    window.session.open(project)
    user.visit_everything()
    window.session.open(None)
    for key in ("sections", "studies", "columns"):
        getattr(window.workspace.report, key).show_ticks({})
    window.workspace.pages.pages["verification"]._list_formulas(())
    user.settle(window.services.autosave.runner)
    end_all_work()
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    owned = [
        widget
        for widget in window.findChildren(QWidget)
        if not (window.welcome.isAncestorOf(widget) or window.workspace.figure_editor.isAncestorOf(widget))
    ]
    threads = QApplication.instance().findChildren(QThread)
    return Counter(type(leftover).__name__ for leftover in (*owned, *threads))


@pytest.mark.parametrize(
    ("kinds", "share"), [((PLAIN,), 0.5), (WEIGHTED, 0.25), (BENCH, 0.25)], ids=["plain", "weighted", "bench"]
)
def test_random_actions_keep_the_figures_true_and_leak_nothing(qtbot, user, data, capsys, kinds, share):
    project = Project((study_from(data[0], **data[1]),))
    before = leftovers_after_a_lap(user, project)
    with qtbot.captureExceptions() as user.exceptions:
        work_in_turns(user, kinds, int(STEPS * share))
        if kinds == (PLAIN,):
            user.use_every_feature()
    assert user.exceptions == []
    print_counts(user, capsys)
    assert leftovers_after_a_lap(user, project) == before


def test_the_window_closes_in_the_middle_of_work(opened):
    opened.menus.actions["band"].trigger()
    QApplication.processEvents()
    assert opened.session.background.is_working  # The fixture now closes the window.
