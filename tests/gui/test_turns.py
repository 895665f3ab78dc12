"""Slow work takes its turn, and nothing that the user asked for is lost."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.model.results import pairs
from rocviewer.support.errors import InputError
from rocviewer.workflows import exporting, showing
from tests.gui.driving import click, open_tab, retype, shown_counts, shown_text
from tests.support import count, pdf_pages


@pytest.fixture
def gate(opened, monkeypatch):
    """Makes every edit that needs a new curve slow, until it is set."""
    gate = threading.Event()
    ready = showing.ready_to_show
    monkeypatch.setattr(showing, "_QUICK_RESULTS", 0)
    monkeypatch.setattr("rocviewer.gui.session.session.ready_to_show", lambda *given: gate.wait() and ready(*given))
    yield gate
    gate.set()


def directions(window):
    return [test.direction for test in window.session.study.tests]


def test_a_second_slow_edit_keeps_the_first_and_one_undo_takes_back_one(opened, settle, gate):
    for card in opened.workspace.study.cards.values():
        click(card.direction)
    assert directions(opened) == ["higher", "higher"]
    gate.set()
    settle()
    assert directions(opened) == ["lower", "lower"]
    click(opened.tools["undo"])
    settle()
    assert directions(opened) == ["lower", "higher"]


def test_undo_during_a_slow_edit_takes_back_only_that_edit(opened, settle, gate, data):
    retype(opened.workspace.threshold.editor.value, "9")
    click(opened.workspace.study.cards[2].direction)
    click(opened.tools["undo"])
    gate.set()
    settle()
    assert directions(opened) == ["higher", "higher"]
    assert shown_counts(opened) == count(data[0], data[1]["a"], ">=", 9)


def test_a_move_during_a_slow_edit_keeps_both(opened, settle, gate):
    click(opened.workspace.study.cards[2].direction)
    QTest.keyClick(opened.workspace.pages.roc, Qt.Key.Key_End)
    gate.set()
    settle()
    assert directions(opened) == ["higher", "lower"]
    assert shown_counts(opened)["tn"] == 0


def test_cancel_stops_only_the_edit_in_hand(opened, settle, gate):
    for card in opened.workspace.study.cards.values():
        click(card.direction)
    opened.activity.cancel.click()
    gate.set()
    settle()
    assert directions(opened) == ["higher", "lower"]


def test_a_second_export_waits_for_the_first(opened, settle, tmp_path, monkeypatch):
    gate = threading.Event()
    report = exporting.report_of
    monkeypatch.setattr(exporting, "report_of", lambda *given: gate.wait() and report(*given))
    for name, value in (("first", "9"), ("second", "14")):
        retype(opened.workspace.threshold.editor.value, value)
        opened.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / f"{name}.pdf"]
        click(opened.tools["export"])
    gate.set()
    settle()
    for name, value in (("first", "9"), ("second", "14")):
        assert f"At ≥ {value}, a found" in pdf_pages((tmp_path / f"{name}.pdf").read_bytes())[0]


def test_a_failed_calculation_is_tried_and_told_once(opened, settle, monkeypatch):
    tries = []

    def fail(*_given):
        tries.append(1)
        raise InputError("No room for this.")

    monkeypatch.setattr(pairs, "_areas", fail)
    page = open_tab(opened, "Tests")
    for _ in range(3):
        settle()
        QTest.keyClick(opened.workspace.pages.distribution, Qt.Key.Key_Right)
    settle()
    assert tries == [1]
    assert opened.prompts.messages == ["No room for this."]
    assert "No room for this." in shown_text(page)
