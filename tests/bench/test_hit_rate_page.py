"""A dilution panel in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.hit_rate.options import DilutionPanel
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.model.project import Project
from rocviewer.workflows.samples import SAMPLES
from tests.bench.test_hit_rate import HITS, SUMMARIES, panel
from tests.gui.conftest import settle, window  # noqa: F401
from tests.gui.driving import click, find_button, move, open_tab, press, release, retype, shown_table, shown_text
from tests.support import view_of

# ruff: noqa: F811


@pytest.fixture
def page(window, settle):
    window.session.open(Project((SAMPLES["detection"].open(),)))
    settle()
    return open_tab(window, "Hit rate")


def read_at(window):
    return window.session.study.chosen(DilutionPanel).read_at


def test_either_line_drags_along_the_curve_and_undo_brings_it_back(window, settle, page):
    plot = page.findChild(HandleView)
    c50 = shown_table(page, "From the probit curve")[1][2].split()[0]
    press(plot, plot.frame.point(0.1, 0.95))
    move(plot, plot.frame.point(0.1, 0.7))
    move(plot, plot.frame.point(0.1, 0.5))
    assert page.controls[0].field.text() == "50%"
    release(plot, plot.frame.point(0.1, 0.5))
    settle()
    assert f"50% of replicates are detected at {c50} copies per mL" in shown_text(page)

    # The curve passes close to the observed 19 of 24 at the fourth level.
    fourth = plot.picture.figure.base.x.ticks[3][0]
    press(plot, plot.frame.point(plot.picture.handles[0].x, 0.1))
    move(plot, plot.frame.point(fourth, 0.1))
    release(plot, plot.frame.point(fourth, 0.1))
    settle()
    assert read_at(window) == pytest.approx(19 / 24, abs=0.07)
    click(window.tools["undo"])
    assert read_at(window) == 0.5


def test_the_keys_move_it_by_a_percent_and_stop_short_of_certainty(window, settle, page):
    plot = page.findChild(HandleView)
    plot.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_Left)
    assert read_at(window) == 0.94
    QTest.keyClick(plot, Qt.Key.Key_PageUp)
    settle()
    assert read_at(window) == 0.999
    assert "which is above the tested levels" in shown_text(page)


def test_a_drag_leaves_the_report_as_it_was(window, settle, page):
    QTest.keyClick(page.findChild(HandleView), Qt.Key.Key_Left)
    settle()
    leader = analyses_of(view_of(window.session.study)).leader
    assert read_at(window) == 0.94
    assert [row[0] for row in next(leader.tables()).texts] == ["C5", "C50", "C95"]


def test_hits_and_misses_are_not_swapped_since_an_equivocal_result_would_become_a_hit(window, settle, page):
    before = window.session.study
    window.menus.actions["swap"].trigger()
    settle()
    assert "Mark the hits" in window.prompts.messages[-1]
    assert window.session.study is before


def test_a_typed_rate_that_no_curve_reaches_is_refused(window, settle, page):
    retype(page.controls[0].field, "100%")
    settle()
    assert "no level for a hit rate" in shown_text(page)
    assert read_at(window) == 0.95


def test_every_phase_is_in_view_again_in_an_ordinary_study(window, settle, page):
    window.session.open(Project((SAMPLES["ratings"].open(),)))
    settle()
    QTest.qWait(1)
    phases = window.workspace.pages.phases
    assert phases.tabRect(phases.count() - 1).right() <= phases.width()


def imported(window, settle, tmp_path, text, answer):
    path = tmp_path / "panel.csv"
    path.write_text(text)

    def go_on(dialog):
        settle(dialog.runner, dialog.step_runner)
        answer(dialog)
        settle(dialog.runner, dialog.step_runner)
        click(find_button(dialog, "Continue"))
        settle(dialog.runner, dialog.step_runner)

    window.prompts.answers = [go_on]
    window.opener.open_path(path, "hit_rate")
    settle()
    return [(row[1], row[2]) for row in shown_table(window.workspace.pages.page, "Hits at each level")]


def test_a_summary_is_counted_with_one_click(window, settle, tmp_path):
    def count(dialog):
        click(find_button(dialog, "Count hits and misses"))

    rows = imported(window, settle, tmp_path, SUMMARIES["two columns"][0], count)
    assert rows == [(str(hits), "20") for hits in HITS.values()]


def test_a_ct_needs_only_its_cut_off(window, settle, tmp_path):
    text = panel(header="Copies,Ct", hit="33.1", miss="Undetermined") + "8,35\n8,39\n"
    rows = imported(window, settle, tmp_path, text, lambda dialog: retype(dialog.truth.value, "38", enter=False))
    assert rows[3] == ("14", "22")
