"""The window around a leading analysis."""

import re
import subprocess
import sys

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from rocviewer.analyses.verdict.options import requirements_of
from rocviewer.assets import resource
from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.workflows.samples import SAMPLES
from tests.bench.bench_files import METHODS, PANEL
from tests.gui.conftest import settle, window  # noqa: F401
from tests.gui.driving import (
    add_criterion,
    answer_with,
    click,
    find_button,
    offered_pages,
    open_tab,
    presses,
    shown_text,
)
from tests.support import pdf_pages

# ruff: noqa: F811


@pytest.fixture
def open_file(window, settle, tmp_path):
    def open_file(content, page="", answer=lambda dialog: None):
        def accept(dialog):
            settle(dialog.runner)
            answer(dialog)
            settle(dialog.runner)
            click(dialog.ok)

        (tmp_path / "own.csv").write_text(content)
        window.prompts.answers = [tmp_path / "own.csv", accept]
        window.opener.choose_file(page)
        settle()
        return window.workspace.pages

    return open_file


def test_a_panel_is_offered_its_job_and_undo_brings_the_curve_back(window, settle, open_file):
    pages = open_file(PANEL)
    assert pages.page.id == "roc"
    click(pages.offer.take)
    settle()
    assert pages.page.id == "hit_rate"
    assert not pages.offer.isVisible()
    click(window.tools["undo"])
    settle()
    assert pages.page.id == "roc"
    assert window.menus.actions["add"].isVisible()


def test_a_hit_rate_shows_no_curve_or_matrix(window, settle, open_file):
    pages = open_file(PANEL, "hit_rate")
    assert {page.id for page in offered_pages(window)} == {
        "table",
        "hit_rate",
        "verdict",
        "validate",
        "preview",
        "figures",
    }
    assert not window.menus.actions["add"].isVisible()
    for title in [page.title for page in offered_pages(window)]:
        open_tab(window, title)
        settle()
        shown = " ".join(label.text() for label in window.findChildren(QLabel) if label.isVisible())
        assert [word for word in ("AUC", "ensitivity", "Best balance") if word in shown] == []
        assert not window.workspace.threshold.isVisible()
        assert not pages.distribution.isVisible()


@pytest.mark.parametrize(("agrees", "left"), [(True, 0), (False, 1)])
def test_turning_a_job_off_asks_before_its_criteria_go(window, settle, open_file, agrees, left):
    open_file(PANEL, "hit_rate")

    def answer(dialog):
        QTest.keyClicks(dialog.value, "100")  # It starts at the limit of detection.
        click(dialog.ok)

    window.prompts.answers = [answer]
    page = open_tab(window, "Verdict")
    click(page.add)
    settle()
    assert "MEETS" in page.headline.text()
    window.prompts.answers = [agrees]
    window.menus.actions["lead-hit_rate"].trigger()
    settle()
    assert "C95 ≤ 100" in window.prompts.messages[-1]
    assert len(requirements_of(window.session.study)) == left
    assert (window.session.leader is None) == agrees


def test_a_transfer_needs_only_the_old_cut_off(window, settle, open_file):
    def answer(dialog):
        assert dialog.choice.truth == "Old"
        assert dialog.choice.scores == ("New",)
        assert not dialog.truth.kind.isVisible()
        QTest.keyClicks(dialog.truth.value, "5")

    assert open_file(METHODS, "transfer", answer).page.id == "transfer"
    phases = window.workspace.pages.phases
    assert phases.tabRect(3).left() == phases.tabRect(1).right() + 1  # Compare leaves no gap.
    page = add_criterion(window)
    settle()
    assert "FAILS" in page.headline.text()
    assert "Bias" in page.reasons.text()


@pytest.mark.parametrize("name", ["Ct", "signal"])
def test_a_ct_that_never_came_up_is_negative_by_default(window, settle, open_file, name):
    def answer(dialog):
        QTest.keyClicks(dialog.truth.value, "35")
        for _ in range(2):
            settle(dialog.runner)
            answer_with(dialog, "Higher, as a Ct that never came up is")

    rows = "".join(f"{20 + n}.5,{21 + n}.{n % 3}\n" for n in range(19)) + "Undetermined,Undetermined\n" * 5
    open_file(f"Old {name},New {name}\n{rows}", "transfer", answer)
    study = window.session.study
    assert study.dataset.choice.positive == ("<=35",)
    assert study.dataset.negatives == 4 + 5
    assert study.tests[0].direction == "lower"


def test_a_panel_without_a_miss_opens_every_page(window, settle, open_file):
    pages = open_file("Level,Result\n" + "50,Detected\n" * 20, "hit_rate")
    assert pages.page.id == "hit_rate"
    assert "Every replicate was detected" in shown_text(pages.page)
    for title in [page.title for page in offered_pages(window)]:
        open_tab(window, title)
        settle()
    window.menus.actions["lead-hit_rate"].trigger()
    settle()
    assert window.session.leader is not None


def test_the_window_asks_about_lots(window, settle, open_file):
    lines = PANEL.splitlines()
    text = f"Lot,{lines[0]}\n" + "".join(f"{lot},{line}\n" for lot in "AB" for line in lines[1:])
    open_file(text, "hit_rate")

    def require(dialog):
        QTest.keyClicks(dialog.value, "100")
        click(dialog.ok)

    window.prompts.answers = [require]
    page = open_tab(window, "Verdict")
    click(page.add)
    settle()
    assert "whether the lots are pooled" in page.reasons.text()
    window.prompts.answers = [lambda dialog: answer_with(dialog, "Judge each lot")]
    click(find_button(window, "Answer…"))
    settle()
    assert "MEETS" in page.headline.text()
    assert "the worst of 2" in shown_text(open_tab(window, "Hit rate"))


def test_verifying_an_assay_always_asks_about_the_comparator(open_file):
    asked = []
    open_file("truth,x\n1,3\n0,1\n1,2\n0,2.5\n", "verdict", lambda dialog: asked.append(dialog.truth.kind.isVisible()))
    assert asked == [True]


def test_each_job_has_a_sample_on_the_welcome_page(window, settle):
    leaders = set()
    for sample in window.welcome.sample_buttons.values():
        if sample.parent().parent() is window.welcome.sample_buttons["verification"].parent().parent():
            click(sample)
            settle()
            leaders.add(window.session.leader and window.session.leader.key)
            window.menus.actions["close"].trigger()
    assert leaders == {None, "transfer", "hit_rate", "graded"}


def test_a_plan_is_saved_as_a_page(window, settle, tmp_path):
    def save(dialog):
        settle(dialog.runner)
        click(dialog.save)

    window.prompts.answers = [save, tmp_path / "plan.pdf"]
    click(find_button(window.welcome, "Plan a study"))
    settle()
    assert "Study plan" in pdf_pages((tmp_path / "plan.pdf").read_bytes())[0]


def test_the_welcome_page_waits_for_neither_pandas_nor_the_plots():
    code = "import sys, rocviewer.gui.shell.main_window; print({'pandas', 'pyqtgraph'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


@pytest.mark.parametrize("key", ["lots", "detection", "grades"])
def test_new_data_validate_a_bench_job_on_its_own_page(window, settle, tmp_path, key):
    sample = SAMPLES[key]
    lines = resource("samples", sample.file_name).read_text(encoding="utf-8").splitlines()
    others = [re.sub(r"(\.\d+)", r"\g<1>1", line).replace("SIM-", "VAL-") for line in lines[1::2]]
    (tmp_path / "second.csv").write_text("\n".join([lines[0], *others]), encoding="utf-8")
    window.opener.open_sample(key)
    settle()
    pages = window.workspace.pages
    home = pages.page
    before = shown_text(home)
    window.prompts.answers = [tmp_path / "second.csv", presses("It validates")]
    window.menus.actions["new-data"].trigger()
    settle()
    assert pages.page is home
    assert shown_text(home) != before
    if not home.fills_page:
        assert pages.cohorts.validation.isChecked()
        window.services.steps.leave_out(0, window.session.result.name)
        assert "a case of second.csv" in window.prompts.messages[-1]
        click(pages.cohorts.development)
        settle()
        assert shown_text(home) == before
    page = open_tab(window, "Validate")
    assert page.findChildren(ReportTable) == []
    click(find_button(page, "Remove it"))
    settle()
    assert len(window.session.study.datasets) == 1
