"""Random actions on the real window. ROCVIEWER_STEPS=10000 makes a long run of it, and ROCVIEWER_SEED another one."""

import os
from collections import Counter

from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication, QWidget

from rocviewer.gui.session.tasks import end_all_work
from rocviewer.model.project import Project
from rocviewer.workflows import showing
from tests.gui.random_user import RandomUser
from tests.support import study_from

STEPS = int(os.environ.get("ROCVIEWER_STEPS", "250"))
SEED = int(os.environ.get("ROCVIEWER_SEED", "1"))
KINDS = {"ColumnScore", "Panel", "Strategy", "with steps", "reopened"}
KINDS |= {"zone", "another reading", "groups", "clusters", "a later threshold", "validation"}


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
        one
        for one in window.findChildren(QWidget)
        if not (window.welcome.isAncestorOf(one) or window.workspace.figure_editor.isAncestorOf(one))
    ]
    return Counter(type(widget).__name__ for widget in owned), len(QApplication.instance().findChildren(QThread))


def test_random_actions_keep_the_matrix_true_and_leak_nothing(window, settle, data, tmp_path, monkeypatch):
    monkeypatch.setattr(showing, "_QUICK_RESULTS", 10**6)
    user = RandomUser(window, settle, tmp_path, SEED)
    project = Project((study_from(data[0], **data[1]),))
    before = leftovers_after_a_lap(user, project)
    for done in range(STEPS + 2000):  # Workers' timing changes the course, so it goes on until it has met each kind.
        if done >= STEPS and set(user.checked) >= KINDS:
            break
        user.act()
    assert set(user.checked) >= KINDS
    assert leftovers_after_a_lap(user, project) == before
    while not window.session.has_test:
        user.open()
        settle()
    del window.prompts.choose
    window.menus.actions["band"].trigger()
    QApplication.processEvents()
    assert window.session.background.is_working  # the fixture now closes the window in the middle of it
