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

STEPS = int(os.environ.get("ROCVIEWER_STEPS", "240"))
SEED = int(os.environ.get("ROCVIEWER_SEED", "1"))
FEATURES = {"ColumnScore", "Panel", "Strategy", "with steps", "zone", "another reading", "groups", "clusters"}
FEATURES |= {"a later threshold", "validation"}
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
    """The widgets of each class, and the threads, once every page has been seen and the project closed."""
    window = user.window
    user.settle()
    window.session.open(project)
    user.visit_everything()
    window.session.open(None)
    for key in ("sections", "studies", "columns"):
        getattr(window.workspace.report, key).show_ticks({})
    user.settle(window.services.autosave.runner)
    end_all_work()
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    owned = [
        widget
        for widget in window.findChildren(QWidget)
        if not (window.welcome.isAncestorOf(widget) or window.workspace.figure_editor.isAncestorOf(widget))
    ]
    return Counter(type(widget).__name__ for widget in owned), len(QApplication.instance().findChildren(QThread))


@pytest.mark.parametrize(
    ("kinds", "share", "features"),
    [((PLAIN,), 0.5, FEATURES), (WEIGHTED, 0.25, set()), (BENCH, 0.25, set())],
    ids=["plain", "weighted", "bench"],
)
def test_random_actions_keep_the_figures_true_and_leak_nothing(user, data, capsys, kinds, share, features):
    project = Project((study_from(data[0], **data[1]),))
    before = leftovers_after_a_lap(user, project)
    work_in_turns(user, kinds, int(STEPS * share))
    for _ in range(100):  # Workers' timing changes the course, so it goes on until it has met each feature.
        if features <= set(user.checker.checked):
            break
        user.work_on(kinds[0], 30)
    print_counts(user, capsys)
    assert features <= set(user.checker.checked)
    assert leftovers_after_a_lap(user, project) == before


def test_the_window_closes_in_the_middle_of_work(opened):
    opened.menus.actions["band"].trigger()
    QApplication.processEvents()
    assert opened.session.background.is_working  # The fixture now closes the window.
