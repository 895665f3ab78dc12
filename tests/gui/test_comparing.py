import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.analyses.partial_area.options import PartialRange
from rocviewer.core.summaries import Span
from rocviewer.document.figures.palette import LIGHT
from rocviewer.model.project import Project
from rocviewer.model.study import Address
from tests.core.test_choosing import best_by_definition
from tests.gui.driving import (
    assert_matrix_is_a_brute_force_count,
    click,
    move,
    open_tab,
    pick,
    press,
    release,
    retype,
    shown_rule,
    shown_table,
    shown_text,
)
from tests.support import count, pairwise_auc, study_from, study_of, table_text


def test_the_compare_tab_speaks_and_follows_the_threshold(opened, settle):
    page = open_tab(opened, "Tests")
    settle()
    assert "The data support a higher AUC for a than for chance" in shown_text(page)
    before = shown_table(page, "Differences in rates")
    QTest.keyClick(opened.workspace.pages.distribution, Qt.Key.Key_End)
    assert shown_table(page, "Differences in rates") != before
    assert shown_table(page, "Thresholds in use")[0][2].startswith("0.0%")
    click(opened.workspace.study.cards[2].tick)
    assert "Tick another" in shown_text(page)


def test_the_hull_marks_a_useless_test_and_offers_the_cheapest_threshold(window, data, settle):
    truth = data[0]
    a = data[1]["a"]
    window.session.open(Project((study_from(truth, worse=[-x for x in a], a=a),)))
    window.menus.actions["hull"].trigger()
    window.prompts.answers.append(lambda dialog: retype(dialog.fields[0], "6"))
    settle()
    click(window.workspace.pages.first.cost)
    click(window.workspace.pages.first.adopt)
    assert [card.dominated.isVisible() for card in window.workspace.study.cards.values()] == [True, False]
    assert window.session.active == Address(2, 2)
    assert float(shown_rule(window)[1]) == best_by_definition(truth, a, "cost", "6")[-1][1]


def test_the_partial_areas_edge_is_dragged_in_one_step(opened, settle):
    opened.menus.actions["spec"].trigger()
    settle()
    view = opened.workspace.pages.roc
    press(view, view.frame.point(0.1, 0.05))
    for x in (0.2, 0.3):
        move(view, view.frame.point(x, 0.05))
    release(view, view.frame.point(0.3, 0.05))
    settle()
    assert opened.session.study.chosen(PartialRange).span == Span("spec", 0.7)
    assert "–" in opened.workspace.pages.first.partial.text()
    click(opened.tools["undo"])
    assert opened.session.study.chosen(PartialRange).span == Span("spec", 0.9)


def test_markers_drag_on_the_precision_recall_curve(opened, data):
    view = open_tab(opened, "Precision–recall").view
    seen = set()
    press(view, view.marker_position(Address()))
    for recall in (0.2, 0.5, 0.95):
        move(view, view.frame.point(recall, 0.8))
        assert_matrix_is_a_brute_force_count(opened, data[0], data[1]["a"])
        seen.add(shown_rule(opened))
    release(view, view.frame.point(0.95, 0.8))
    assert len(seen) == 3


def test_subgroups_share_the_threshold(window, data, settle):
    truth = data[0]
    a = data[1]["a"]
    window.session.open(Project((study_of(table_text(truth, x=a, site="NS" * 150)),)))
    retype(window.workspace.threshold.editor.value, "12")
    page = open_tab(window, "Subgroups")
    pick(page.controls[0].field, "x")
    settle()
    assert float(page.controls[1].field.text()) == sorted(a)[150]
    pick(page.controls[0].field, "site")
    settle()
    name, area, *cells = shown_table(page, "Groups")[1][:6]
    expected = count(truth[1::2], a[1::2], ">=", 12)
    assert name == "S"
    assert cells == [str(expected[key]) for key in ("tp", "fn", "fp", "tn")]
    assert area.startswith(f"{float(pairwise_auc(truth[1::2], a[1::2])):.3f}")


def test_a_reference_point(opened):
    def enter(dialog):
        retype(dialog.fields[1], "92", enter=False)
        retype(dialog.fields[2], "185")
        assert "specificity" in dialog.problem.text()
        retype(dialog.fields[2], "75%")

    opened.prompts.answers.append(enter)
    opened.menus.actions["reference"].trigger()
    (label,) = (
        shape
        for shape in opened.workspace.pages.roc.frame.base.shapes
        if getattr(shape, "text", "") == "Package insert"
    )
    assert (label.x, label.y) == (0.25, 0.92)


def test_dozens_of_tests_sort_by_auc_and_stay_distinct(window, data, settle):
    random = np.random.default_rng(1)
    truth = np.array(data[0])
    columns = {f"t{n}": random.normal(truth * (n % 7) / 3).round(3) for n in range(30)}
    window.session.open(Project((study_from(data[0], **columns),)))
    settle()
    listed = [card.entry.figure for card in sorted(window.workspace.study.cards.values(), key=lambda card: card.y())]
    assert listed == sorted(listed, reverse=True)
    assert len({(LIGHT.colour(n), LIGHT.dash(n)) for n in range(50)}) == 50
    assert window.workspace.pages.roc.name_at(window.workspace.pages.roc.marker_position(Address(7))).startswith(
        "t6 at"
    )
