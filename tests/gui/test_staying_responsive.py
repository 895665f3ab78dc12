"""What keeps the window quick must not change what it shows or keeps."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.gui.session.tasks import Runner, end_all_work
from rocviewer.gui.widgets.phases import PHASES
from rocviewer.model.study import Address
from rocviewer.support import progress
from rocviewer.workflows import showing
from tests.gui.driving import add_to_threshold, change_columns, click, move, open_tab, press, presses, release, retype
from tests.gui.test_questions import picks
from tests.support import table_text


def pixels(picture):
    return bytes(picture.toImage().convertToFormat(QImage.Format.Format_RGB32).constBits())


@pytest.mark.parametrize("title", ["ROC", "Precision–recall", "By threshold", "Tests", "Cases"])
def test_repainting_only_what_moved_leaves_no_trace(opened, settle, title):
    opened.menus.actions["add"].trigger()
    view = getattr(open_tab(opened, title), "view", opened.workspace.pages.distribution)
    opened.workspace.pages.cases.show_outcome("fp")
    settle()
    QTest.qWait(20)
    press(view, (getattr(view, "marker_position", None) or view.line_position)(Address(1, 2)))
    for x, y in ((0.02, 0.1), (0.1, 0.8), (0.11, 0.82), (0.5, 0.99), (1, 1), (0.3, 0.9), (0, 0)):
        move(view, view.frame.point(x, y))
        QTest.qWait(40)
        on_screen = pixels(opened.screen().grabWindow(opened.winId()))
        opened.repaint()
        assert on_screen == pixels(opened.screen().grabWindow(opened.winId()))
    release(view, view.frame.point(0, 0))


def test_closing_lets_go_of_the_data_without_a_collection(window, settle, data, tmp_path, monkeypatch):
    monkeypatch.setattr(gc, "enable", lambda: None)
    monkeypatch.setattr(gc, "collect", lambda: None)
    path = tmp_path / "a.csv"
    actions = window.menus.actions
    path.write_text(table_text(data[0], CRP=data[1]["a"], risk=data[1]["chance"], site=["x", "y"] * 150))

    def accept(dialog):
        QTest.qWait(250)
        settle(dialog.runner)
        click(dialog.ok)

    window.prompts.answers += [
        accept,
        path,
        presses("It validates"),
        picks("They are other cases"),
        lambda dialog: click(dialog.ok),
        tmp_path / "a.pdf",
        "Don't save",
    ]
    window.opener.open_path(path)
    visits = [key for phase in PHASES for key in (f"phase-{phase}", *["next-tab"] * 4)]
    settle()
    add_to_threshold(window, "Grey zone")
    settle()
    for key in ("band", "hull", "spec", "new-data", *visits, "export"):
        actions[key].trigger()
        settle()
    dataset = window.session.study.dataset
    held = [weakref.ref(held_object) for held_object in (dataset, dataset.table, window.session.result.curve)]
    del dataset
    actions["close"].trigger()
    settle(window.services.autosave.runner)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [reference() for reference in held] == [None] * 3
    monkeypatch.undo()
    gc.enable()


def test_a_dialog_closes_without_waiting_for_its_work(opened, settle):
    gate = threading.Event()
    late = []

    def cancel_while_busy(dialog):
        dialog.runner.start("Previewing", lambda _: gate.wait(), late.append)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    opened.prompts.answers.append(cancel_while_busy)
    change_columns(opened)
    QTest.qWait(1)
    while opened.prompts.answers:
        QTest.qWait(1)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gate.set()
    end_all_work()
    settle()
    assert late == []


def test_writers_take_turns(window, settle):
    gate = threading.Event()
    order = []
    runner = Runner(window, in_turn=True)
    runner.start("First", lambda _: (gate.wait(), order.append("first")))
    runner.start("Second", lambda _: order.append("second"))
    QTest.qWait(30)
    gate.set()
    settle(runner)
    assert order == ["first", "second"]


def test_on_large_data_a_criterion_is_followed_in_the_background(opened, settle, monkeypatch):
    monkeypatch.setattr(showing, "_QUICK_RESULTS", 0)
    retype(opened.workspace.threshold.editor.value, "11")
    add_to_threshold(opened, "Grey zone")
    assert opened.session.runner.is_busy
    settle()
    assert opened.session.result.has_grey_zone
    assert opened.workspace.pages.page.title == "Bands"


def test_a_worker_pauses_only_while_the_window_is_briefly_late(monkeypatch):
    clock_time = [100.0]
    pulse = progress.WindowPriority()
    clock = SimpleNamespace(
        monotonic=lambda: clock_time[0], sleep=lambda seconds: clock_time.append(clock_time.pop() + seconds)
    )
    monkeypatch.setattr(progress, "time", clock)

    def pause_after(lateness, on_worker=True):
        pulse.beat()
        clock_time[0] = start = clock_time[0] + lateness
        with ThreadPoolExecutor(1) as pool:
            if on_worker:
                pool.submit(pulse.give_way).result()
            else:
                pulse.give_way()
        return clock_time[0] - start

    assert pause_after(0.005) == pause_after(1) == pause_after(0.05, on_worker=False) == 0
    assert pause_after(0.05) == pytest.approx(0.15, abs=0.009)
    pulse.claim()
    assert pause_after(0.005) > 0.03
