import gc
import math
import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from rocviewer.gui.dialogs.importing.answers import GradeList
from rocviewer.gui.pages.notice_strip import NoticeStrip
from rocviewer.gui.session.tasks import end_all_work
from tests.gui.driving import (
    LEFT,
    answer_with,
    click,
    click_open,
    find_button,
    pick,
    retype,
    shortcut,
    shown_counts,
    shown_rule,
)
from tests.io.test_workbooks import table_at, workbook
from tests.support import scores_of, table_text

TABLE = "ID,outcome,x,y\n" + "".join(f"S{n},{'Poor' if n > 5 else 'Good'},{n}.5,{20 - n}\n" for n in range(12))


@pytest.fixture
def open_file(window, settle, tmp_path):
    """Opens the content through the Open button, does each step in the dialog, and presses Enter."""

    def open_file(content, *steps):
        def answer(dialog):
            for step in steps:
                settle(dialog.runner)
                step(dialog)
            settle(dialog.runner)
            QTest.keyClick(dialog, Qt.Key.Key_Return)

        path = tmp_path / "lab.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        window.prompts.answers += [path, answer]
        click_open(window)
        settle()
        return path

    return open_file


def mark(label, side=0):
    return lambda dialog: click(dialog.truth.side_buttons[label][side])


def line_of(dialog, name):
    view = dialog.tests.list
    return view.visualRect(view.lazy.index([test.name for test in dialog.tests.listed].index(name), 0))


def tick(name):
    def step(dialog):
        view = dialog.tests.list
        QTest.mouseClick(view.viewport(), LEFT, pos=line_of(dialog, name).center())

    return step


def says(text):
    def step(dialog):
        assert text in dialog.summary.text()

    return step


def answer(text):
    return lambda dialog: click(find_button(dialog.answers, text))


def test_open_by_dialog_then_from_the_recent_list(window, open_file, settle):
    open_file(
        TABLE, says("Mark that one"), mark("Poor"), says("Tick"), tick("x"), says("12 rows: 6 positive, 6 negative")
    )
    assert [card.entry.name for card in window.workspace.study.cards.values()] == ["x"]
    assert shown_rule(window) == (
        "≥",
        "6.5",
    )
    window.menus.actions["close"].trigger()
    window.prompts.answers.append(lambda dialog: (settle(dialog.runner), says("Mark that one")(dialog)))
    click(find_button(window.welcome, "lab.csv"))
    settle()
    assert not window.session.is_open


def test_open_by_dropping(window, settle, tmp_path):
    (tmp_path / "drop.csv").write_text("truth,x\n1,2\n0,1\n1,3\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(tmp_path / "drop.csv"))])
    window.prompts.answers.append(lambda dialog: (click(dialog.ok), settle(dialog.runner)))
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(300, 300), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(window, event)
    QApplication.processEvents()
    settle()
    assert scores_of(window.session.study) == [2, 1, 3]


def test_paste(window, settle):
    QApplication.clipboard().setText("truth\tx\nyes\t2,5\nno\t1\nno\t1,25\n")
    window.prompts.answers.append(lambda dialog: (settle(dialog.runner), click(dialog.ok)))
    click(find_button(window.welcome, "Paste cells"))
    settle()
    assert scores_of(window.session.study) == [2.5, 1, 1.25]


@pytest.mark.parametrize(("job", "page"), [("screening", "ROC"), ("verification", "Verdict"), ("markers", "Tests")])
def test_a_job_starts_on_its_own_page_with_a_sample_or_a_file(window, settle, tmp_path, job, page):
    sample = window.welcome.sample_buttons[job]
    click(sample)
    settle()
    assert window.workspace.pages.page.title == page
    window.menus.actions["close"].trigger()
    (tmp_path / "own.csv").write_text("truth,x\n1,3\n0,1\n1,2\n0,2.5\n")
    window.prompts.answers = [tmp_path / "own.csv", lambda dialog: (settle(dialog.runner), click(dialog.ok))]
    click(find_button(sample.parent(), "Open data"))
    settle()
    page = "ROC" if page == "Tests" else page  # One test has none to be compared with.
    assert window.workspace.pages.page.title == page
    assert window.session.study.dataset.total == 4


def test_samples(window, settle):
    window.menus.actions["ratings"].trigger()
    settle()
    assert window.workspace.study.cards[1].entry.figure == "0.893"
    assert shown_rule(window) == ("≥", "Probably abnormal")


@pytest.mark.parametrize(("content", "words"), [(None, "no such file"), (b"", "empty"), (bytes(range(256)), "binary")])
def test_bad_files_leave_what_was_open(opened, settle, tmp_path, content, words):
    before = opened.session.project
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    opened.opener.open_path(tmp_path / "bad.csv")
    settle()
    assert "bad.csv" in opened.prompts.messages[0]
    assert words in opened.prompts.messages[0]
    assert opened.session.project is before


def test_one_class_cannot_be_accepted(window, open_file):
    open_file("truth,x\n1,2\n1,3\n1,4\n", says("no negative cases"))
    assert not window.session.is_open


def test_edits_are_not_discarded_unasked(opened):
    retype(opened.workspace.threshold.editor.value, "11")
    opened.prompts.answers.append("Cancel")
    assert not opened.close()


def test_changing_columns_keeps_thresholds(window, open_file, settle):
    open_file(TABLE, mark("Poor"), tick("x"))
    retype(window.workspace.threshold.editor.value, "3")
    window.prompts.answers.append(
        lambda dialog: (settle(dialog.runner), tick("y")(dialog), settle(dialog.runner), click(dialog.ok))
    )
    click(find_button(window.workspace.study, "Change columns"))
    settle()
    assert [card.entry.name for card in window.workspace.study.cards.values()] == ["x", "y"]
    assert shown_rule(window) == (
        "≥",
        "3",
    )


def test_an_ambiguous_number_is_asked_in_place(window, open_file):
    open_file(
        "truth\tx\n1\t2,500\n0\t1,250\n1\t3,000\n",
        says("Answer the question"),
        lambda dialog: answer_with(dialog, "The point is decimal"),
    )
    assert scores_of(window.session.study) == [2500, 1250, 3000]


def test_a_word_is_asked_in_place_and_problem_cells_are_marked(window, open_file):
    def marks(*expected):
        def step(dialog):
            assert [dialog.preview.model().problem(row, 1) for row in range(4)] == list(expected)

        return step

    open_file(
        "truth,x\n1,20\n0,No Ct\n0,clotted\n1,25\n",
        marks("", "Needs your answer below", "", ""),
        lambda dialog: answer_with(dialog, "Higher"),
        marks("", "", "Left out: unreadable result “clotted”", ""),
    )
    assert scores_of(window.session.study) == [20, float("inf"), None, 25]

    def read_list(dialog):
        click(find_button(dialog, "Copy all"))
        assert "4\tx\tunreadable result “clotted”" in QApplication.clipboard().text()

    window.prompts.answers.append(read_list)
    click(find_button(window.workspace.study, "left out"))


def test_grades_are_put_in_order(window, open_file):
    def check_order(dialog):
        assert dialog.answers.findChild(GradeList).grades() == ("b", "a", "c")

    open_file("truth,x\n1,c\n0,b\n1,a\n0,b\n", answer("Move down"), check_order, answer("Use this order"))
    assert shown_rule(window) == ("≥", "a")
    assert shown_counts(window) == {"tp": 2, "fp": 0, "tn": 2, "fn": 0}


def test_a_sheet_is_chosen_in_place(window, open_file):
    open_file(
        workbook(May=table_at(), June=table_at(2)),
        says("Several sheets"),
        lambda dialog: pick(dialog.reading.sheet, "June"),
    )
    assert window.session.study.dataset.table.found.sheet == "June"


def test_overrides_update_the_preview(window, open_file):
    def header_is(text):
        def step(dialog):
            assert dialog.preview.model().header[1] == text

        return step

    content = "truth,Ж\n1,2\n0,1\n1,3\n".encode("cp1251")
    open_file(content, header_is("Æ"), lambda dialog: pick(dialog.reading.encoding, "Cyrillic"), header_is("Ж"))
    assert window.session.result.name == "Ж"


def test_truth_from_a_numeric_reference(window, open_file):
    open_file(
        TABLE,
        lambda dialog: pick(dialog.truth.column, "y"),
        lambda dialog: retype(dialog.truth.value, "17,5", enter=False),
        says("3 positive, 9 negative"),
    )
    assert window.session.study.dataset.truth.positive_name == "y ≥ 17.5"


def test_a_two_by_two_table_keeps_its_own_threshold(window, settle):
    def type_counts(dialog):
        for field, text in zip(
            (field for line in dialog.lines for field in line[1:]), ("3", "6", "7", "x"), strict=True
        ):
            retype(field, text, enter=False)
        click(dialog.ok)
        assert "“x” is not a count" in dialog.problem.text()
        retype(dialog.lines[1][2], "4")

    window.prompts.answers.append(type_counts)
    click(find_button(window.welcome, "Enter counts"))
    settle()
    assert shown_counts(window) == {"tp": 3, "fp": 6, "fn": 7, "tn": 4}


def test_a_typed_rating_table(window, settle):
    def type_counts(dialog):
        click(dialog.ratings)
        for line, ill, well in zip(dialog.lines, (3, 2, 2, 11, 33), (33, 6, 6, 11, 2), strict=True):
            retype(line[1], str(ill), enter=False)
            retype(line[2], str(well), enter=False)
        click(dialog.ok)

    window.prompts.answers.append(type_counts)
    click(find_button(window.welcome, "Enter counts"))
    settle()
    assert window.workspace.study.cards[1].entry.figure == "0.893"
    assert window.isWindowModified()


def test_cancel_and_newer_requests_drop_late_results(window, qtbot, settle):
    gate = threading.Event()
    results = []
    runner = window.opener.runner
    runner.start("Reading", lambda _: gate.wait() and "cancelled", results.append, results.append)
    qtbot.waitUntil(window.activity.isVisible)
    click(window.activity.cancel)
    runner.start("Reading", lambda _: gate.wait() and "older", results.append, results.append)
    runner.start("Reading", lambda _: gate.wait() and "newer", results.append, results.append)
    gate.set()
    settle()
    end_all_work()
    settle()
    assert results == ["newer"]


def test_a_box_unticks_by_mouse_and_ticks_by_keyboard(window, open_file):
    def click_box(dialog):
        view = dialog.tests.list
        line = line_of(dialog, "x")
        QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(line.left() + 10, line.center().y()))
        assert dialog.choice.scores == ("y",)
        shortcut(dialog, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier)

    open_file(TABLE, mark("Poor"), tick("x"), tick("y"), click_box)
    assert [card.entry.name for card in window.workspace.study.cards.values()] == ["y", "x"]


def test_garbage_is_never_collected_on_a_worker(window, settle):
    seen = []
    window.opener.runner.start("Working", lambda _: gc.isenabled(), seen.append, seen.append)
    settle()
    assert seen == [False]
    assert gc.isenabled()


def count_mark(mark, treatment):
    def step(dialog):
        boxes = [box for box in dialog.answers.findChildren(QComboBox) if box.isVisible()]
        pick(next(box for box in boxes if f"mark {mark} " in box.accessibleName()), treatment)

    return step


def test_each_mark_has_its_line_and_the_notice_leads_back_to_it(window, open_file, settle):
    steps = count_mark("*", "Lowest"), count_mark("**", "Missing"), count_mark("H", "Highest")
    open_file("truth,x\n1,**9\n0,*5\n1,4\n0,6\n1,2\n0,1 H\n1,3\n0,**7\n", *steps, count_mark("H", "As its number"))
    assert scores_of(window.session.study) == [None, -math.inf, 4, 6, 2, 1, 3, None]

    def change(dialog):
        settle(dialog.runner)
        count_mark("*", "As its number")(dialog)
        settle(dialog.runner)
        click(dialog.ok)

    window.prompts.answers.append(change)
    click(find_button(window.findChild(NoticeStrip), "Change…"))
    settle()
    assert scores_of(window.session.study) == [None, 5, 4, 6, 2, 1, 3, None]


@pytest.mark.parametrize(("picked", "expected"), [(None, "ID"), ("None", None), ("y", "y")])
def test_the_case_id_is_offered_and_can_be_changed(window, open_file, picked, expected):
    open_file(TABLE, mark("Poor"), tick("x"), lambda dialog: picked and pick(dialog.tests.id, picked))
    assert window.session.study.dataset.choice.id == expected


def test_a_titre_can_be_typed_as_the_rule(window, open_file):
    def type_rule(dialog):
        assert dialog.truth.value.isVisible()
        QTest.keyClicks(dialog.truth.value, "1:40")

    open_file("Reference,x\n<1:20,1.5\n1:20,2.5\n1:40,3.5\n1:160,2\n1:20,1\n", type_rule)
    truth = window.session.study.dataset.truth
    assert truth.positive_name == "Reference ≥ 1:40"
    assert truth.positive.tolist() == [False, False, True, True, False]


def test_a_two_column_file_takes_three_clicks_to_a_curve_and_two_more_to_a_pdf(window, settle, tmp_path):
    """Choosing the file is the second click."""

    def accept(dialog):
        settle(*filter(None, [getattr(dialog, "runner", None)]))
        click(dialog.ok)

    (tmp_path / "two.csv").write_text(
        "diagnosis,result\n" + "".join(f"disease,{n + 9}\nhealthy,{n}\n" for n in range(40))
    )
    window.prompts.answers = [tmp_path / "two.csv", accept, accept, tmp_path / "two.pdf"]
    click(find_button(window.welcome, "Open a file"))
    settle()
    assert window.workspace.pages.page.title == "ROC"
    assert not window.workspace.pages.notices.isVisible()
    click(window.tools["export"])
    settle()
    assert (tmp_path / "two.pdf").exists()
    assert not window.prompts.messages


def test_many_markers_can_be_ranked_straight_from_the_dialog(window, settle, tmp_path):
    def rank(dialog):
        settle(dialog.runner)
        click(dialog.tests.rank)
        settle(dialog.runner)

    markers = {f"m{k}": [n * k % 7 for n in range(40)] for k in range(1, 11)} | {"best": range(40, 0, -1)}
    (tmp_path / "many.csv").write_text(table_text([0] * 20 + [1] * 20, **markers))
    window.prompts.answers = [tmp_path / "many.csv", rank]
    click_open(window)
    settle()
    assert window.workspace.pages.page.title == "Screen"
    assert [(test.name, test.direction) for test in window.session.study.tests] == [("best", "lower")]


def test_a_long_class_name_keeps_the_label_that_tells_it_apart(window, open_file):
    open_file("Result of the reference method,x\nPositive,3\nNegative,1\nPositive,2\nNegative,2.5\n")
    shown = [row.name.shown_text() for row in window.workspace.study.classes]
    assert [name.split("… = ")[1] for name in shown] == ["Positive", "Negative"]
