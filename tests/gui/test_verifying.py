import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.assets import resource
from rocviewer.gui.widgets.listing_table import ListingTable
from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.model.project import Project
from tests.gui.driving import (
    add_criterion,
    click,
    close_tooltip,
    drop,
    find_button,
    move,
    open_tab,
    pick,
    pick_from_menu,
    press,
    release,
    retype,
    set_zone,
    shortcut,
    shown_counts,
    shown_table,
    shown_text,
)
from tests.support import count, csv_rows, pdf_pages, study_from, table_text


@pytest.fixture
def assay(window, settle):
    """The sample's file. Of its 64 valid positives 61 agree and 2 are equivocal, and of 114 negatives 112 and 1."""

    def accept(dialog):
        settle(dialog.runner)
        pick(dialog.truth.column, "Old assay")
        settle(dialog.runner)
        assert dialog.truth.kind.isVisible()
        assert dialog.choice.scores == ("New assay",)
        click(dialog.ok)

    window.prompts.answers = [accept]
    window.opener.open_path(resource("samples", "assay-verification.csv"))
    settle()
    return window


def test_an_assay_opens_on_its_table_and_gets_a_verdict_from_menus(assay):
    assert assay.workspace.pages.page.title == "Verdict"
    assert assay.session.study.is_agreement
    assert shown_table(assay.workspace.pages.page, "New assay against the comparator")[1] == (
        "Equivocal",
        "2",
        "1",
        "3",
    )
    page = add_criterion(assay, "Positive agreement", "96")
    assert "FAILS" in page.headline.text()
    assert page.rows[0].observed.text() == "95.3%"
    assert shown_counts(assay) == {"tp": 61, "fn": 3, "fp": 2, "tn": 112}
    assert assay.workspace.threshold.metrics.rows["sensitivity"].value_text == "95.3%"
    pick(page.reading, "left out")
    assert "MEETS" in page.headline.text()
    assert page.rows[0].observed.text() == "98.4%"
    shortcut(assay, Qt.Key.Key_Z)
    assert "FAILS" in page.headline.text()
    click(find_button(page.rows[0], "×"))
    assert not page.headline.isVisible()


def test_no_page_of_an_agreement_study_claims_accuracy(assay, settle):
    add_criterion(assay)
    for title in (page.title for page in assay.workspace.pages.pages.values() if page.is_offered(assay.session.study)):
        open_tab(assay, title)
        settle()
        text = shown_text(assay).lower()
        assert [word for word in ("sensitiv", "specificity", "missed", "false alarm", "screened") if word in text] == []


def test_a_rate_over_100_percent_is_refused_where_it_is_typed(assay):
    def answer(dialog):
        retype(dialog.value, "150")
        assert dialog.isVisible()
        assert "0 to 100%" in dialog.problem.text()

    assay.prompts.answers = [answer]
    click(assay.workspace.pages.page.add)
    assert assay.workspace.pages.page.rows == []


def test_a_narrow_verdict_says_how_many_more_would_settle_it_and_a_hopeless_one_that_none_would(assay, settle):
    def read(dialog):
        settle(dialog.runner)
        assert f"{dialog.plan.positives - 64} more than now" in dialog.sizes.text()
        assert "at least 90%" in dialog.sentence.text()

    page = add_criterion(assay)
    assay.prompts.answers = [read]
    click(page.settle["sensitivity"])
    add_criterion(assay, "Negative agreement", "99")
    click(page.settle["specificity"])
    assert "no number of further cases" in assay.prompts.messages[-1]


def test_the_verdict_follows_a_drag_and_the_shaded_region_is_where_it_is_met(opened, data):
    add_criterion(opened, "Sensitivity", "70")
    add_criterion(opened, "Specificity", "60")
    opened.services.commands.show_test(2, False)
    open_tab(opened, "ROC")
    view = opened.workspace.pages.distribution
    seen = set()
    (layer,) = analyses_of(opened.session.view).roc_layers()
    right = max(layer.under[0].x)
    bottom = min(layer.under[0].y)
    press(view, view.line_position(opened.session.active))
    for share in range(20, 80, 2):
        move(view, view.frame.point(share / 100, 0))
        counts = count(data[0], data[1]["a"], ">=", float(opened.workspace.threshold.editor.value.text()))
        x, y = counts["fp"] / (counts["fp"] + counts["tn"]), counts["tp"] / (counts["tp"] + counts["fn"])
        meets = y >= 0.7 and x <= 0.4
        seen.add(meets)
        assert ("provisional pass" in opened.workspace.threshold.lines.text()) == meets
        is_in_target = x <= right and y >= bottom
        assert is_in_target == meets
    release(view, QPointF())
    assert seen == {True, False}


def test_both_edges_of_a_zone_drag(opened, data):
    page = open_tab(opened, "Verdict")
    view = opened.workspace.pages.distribution
    set_zone(opened, "10", "11")
    QTest.qWait(10)
    for start, shift in ((view.zone_position(), -40), (view.line_position(opened.session.active), 40)):
        press(view, start)
        move(view, start + QPointF(shift, 0))
        release(view, start + QPointF(shift, 0))
    low, high = opened.session.threshold.zone.cut.value, opened.session.threshold.cut.value
    inside = [ill for ill, score in zip(data[0], data[1]["a"], strict=True) if low <= score < high]
    assert low < 10
    assert high > 11
    QTest.keyClick(view, Qt.Key.Key_Home)
    assert opened.session.threshold.cut.value == low  # One edge stops at the other.
    shortcut(opened, Qt.Key.Key_Z)
    assert shown_table(page, "a against the true condition")[1][1:3] == (str(inside.count(1)), str(inside.count(0)))


def test_a_batch_that_is_dropped_on_its_page_is_called_exported_and_printed(opened, settle, tmp_path):
    retype(opened.workspace.threshold.editor.value, "12")
    (tmp_path / "batch.csv").write_text(table_text("xyz", a=[11.9, "", 12], chance=[0.1, 0.2, 0.3]))
    page = open_tab(opened, "New batch")
    drop(opened, tmp_path / "batch.csv")
    settle()
    assert shown_table(page, "Calls")[0] == ("a", "≥ 12", "1", "1", "0", "1")
    for text, name in (("Export the calls", "calls.csv"), ("Print the calls", "calls.pdf")):
        opened.prompts.answers = [tmp_path / name]
        click(find_button(page, text))
        settle()
    assert [row["call"] for row in csv_rows(tmp_path / "calls.csv")][:3] == ["negative", "no result", "positive"]
    printed = pdf_pages((tmp_path / "calls.pdf").read_bytes())[0]
    assert "2 11.9 negative" in printed
    assert "a: no value" in printed
    calls = page.findChild(ListingTable).lazy
    assert [calls.cell(2, place) for place in range(5)] == ["3", "a", "", "no result", "no value"]
    assert not opened.workspace.threshold.isVisible()
    open_tab(opened, "ROC")
    assert opened.workspace.threshold.isVisible()


def test_the_last_call_of_a_long_batch_can_be_reached(opened, settle, tmp_path):
    retype(opened.workspace.threshold.editor.value, "12")
    (tmp_path / "batch.csv").write_text("a,chance\n" + "9.5,0.4\n" * 1999 + "13.5,\n")
    page = open_tab(opened, "New batch")
    drop(opened, tmp_path / "batch.csv")
    settle()
    table = page.findChild(ListingTable)
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton)
    QTest.keyClick(table, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    last = table.currentIndex()
    assert table.viewport().rect().intersects(table.visualRect(last))
    assert [table.lazy.cell(last.row() - 1, place) for place in range(4)] == ["2001", "a", "13.5", "POSITIVE"]
    assert table.lazy.cell(last.row(), 4) == "no value"


def test_a_promise_that_the_cases_cannot_back_is_refused_in_its_dialog(opened):
    def answer(dialog):
        retype(dialog.fields[0], "99")
        assert "at least 368 positive cases" in dialog.problem.text()
        retype(dialog.fields[0], "80")

    opened.prompts.answers = [answer]
    pick_from_menu(opened.workspace.threshold.editor.menu, "A promise for new cases: sens")
    assert opened.session.threshold.origin == "sure-sens:0.8"


def test_a_study_is_planned_from_the_welcome_page(window, settle):
    def answer(dialog):
        pick(dialog.kind, "Show that a rate")
        retype(dialog.fields["above"], "99", False)
        settle(dialog.runner)
        assert "No number of cases" in dialog.sentence.text()
        assert not dialog.copy.isEnabled()
        retype(dialog.fields["above"], "80", False)
        retype(dialog.fields["second_above"], "85", False)
        settle(dialog.runner)
        assert "at least 80%" in dialog.sentence.text().partition("specificity")[0]
        assert "at least 85%" in dialog.sentence.text().partition("specificity")[2]
        pick(dialog.kind, "Estimate")
        retype(dialog.fields["sensitivity"], "90", False)
        settle(dialog.runner)
        assert "196 positive cases" in dialog.sizes.text()

    window.prompts.answers = [answer]
    click(find_button(window.welcome, "Plan a study"))


def test_typed_counts_take_equivocal_and_invalid_rows(window, settle):
    def answer(dialog):
        fields = [
            *dialog.lines[0][1:],
            *dialog.lines[1][1:],
            *dialog.neither["equivocal"],
            dialog.neither["invalid"][1],
        ]
        for field, cases in zip(fields, (57, 4, 2, 141, 3, 5, 2), strict=True):
            retype(field, str(cases), False)
        click(dialog.agreement)
        click(dialog.ok)

    window.prompts.answers = [answer]
    click(find_button(window.welcome, "Enter counts"))
    settle()
    assert shown_table(window.workspace.pages.page, "Test against the comparator")[-1] == ("Total", "62", "152", "214")


def test_the_sample_meets_its_criteria(window, settle):
    click(window.welcome.sample_buttons["verification"])
    settle()
    assert "MEETS all 4" in window.workspace.pages.page.headline.text()


def test_the_verdict_page_is_whole_after_typing_a_title(opened):
    open_tab(opened, "Preview")
    retype(opened.workspace.report.lines["title"], "abc", False)
    page = open_tab(opened, "Verdict")
    assert page.reading.itemText(0) == "counted as wrong"
    assert not page.reading.isVisible()


def test_a_rate_exactly_on_its_floor_is_not_said_to_fail(window, settle):
    window.session.open(Project((study_from([1] * 50 + [0] * 50, x=[1] * 45 + [0] * 55),)))
    settle()
    click(add_criterion(window, "Sensitivity", "90").settle["sensitivity"])
    assert "so it meets the criterion" in window.prompts.messages[-1]


def test_the_missed_cases_include_the_equivocal_ones(assay, settle):
    page = open_tab(assay, "Cases")
    settle()
    click(page.filters["fn"])
    outcomes = [page.table.lazy.cell(line, 1) for line in range(page.table.lazy.length)]
    assert sorted("Equivocal" in outcome for outcome in outcomes) == [False, True, True]


def test_invalid_results_can_be_a_criterion(assay):
    assert add_criterion(assay, "Invalid results", "1").rows[0].observed.text() == "1.1%"  # 2 of 180


def test_a_copy_lacks_the_columns_that_an_agreement_study_hides(opened):
    opened.menus.actions["agreement"].trigger()
    open_tab(opened, "By threshold").table.copy_all()
    close_tooltip()
    header = QApplication.clipboard().text().splitlines()[0]
    QApplication.clipboard().clear()
    assert "PPA" in header
    assert "PPV" not in header


def test_the_equivocal_cases_are_listed_with_their_comparator_result(assay):
    def read(dialog):
        model = dialog.table.lazy
        assert model.header[-1] == "Old assay"
        rows = [(model.cell(line, 2), model.cell(line, 4)) for line in range(model.length)]
        assert sorted(truth for reason, truth in rows if "equivocal" in reason) == ["Negative", "Positive", "Positive"]

    assay.prompts.answers = [read]
    click(find_button(assay.workspace.study, "List the cases"))
    assert not assay.prompts.answers


def test_both_files_figures_fit_a_small_screen(window, settle, tmp_path):
    truth = [1] * 20 + [0] * 20
    scores = [*range(16, 36), *range(20)]
    path = tmp_path / "next.csv"
    path.write_text(table_text(truth, x=scores[::-1]))
    window.session.open(Project((study_from(truth, x=scores),)))
    page = open_tab(window, "Validate")
    window.prompts.answers = [path]
    click(find_button(page, "second file"))
    settle()
    table = next(table for table in page.findChildren(ReportTable) if table.table.title == "Both cohorts' figures")
    assert table.table.headings[-1] == "Validation"
    assert table.horizontalHeader().length() <= table.viewport().width()
