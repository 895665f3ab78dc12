"""One new record is all that a metric, a criterion or a file format takes."""

import io
import json

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from rocviewer.cli.analyze import run
from rocviewer.core import Estimate
from rocviewer.core.criteria import CRITERIA, CriterionKind
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.data.table import Column, Reading
from rocviewer.gui.widgets.prompts import data_files
from rocviewer.io import formats
from rocviewer.io.grid import Grid
from tests.gui.driving import click, shown_counts
from tests.support import csv_rows, pdf_pages


def read_pairs(data, _asked, _progress):
    truth, scores = np.loadtxt(io.BytesIO(data), skiprows=1).T
    return Grid((Column("truth", truth, None), Column("x", scores, None)), 1, len(truth), Reading())


@pytest.fixture
def extended(monkeypatch):
    called = Metric("called", "Share called", "Called", "", "TP + FP", lambda c, *_: Estimate((c.tp + c.fp) / c.total))
    thrice = CriterionKind(
        "thrice", "Thrice", "Thrice the misses", "Thrice", "few misses", lambda tp, fp, _: 3 * tp - fp
    )
    monkeypatch.setitem(METRICS, called.key, called)
    monkeypatch.setitem(CRITERIA, thrice.key, thrice)
    formats.FORMATS.append(formats.Format(("Pairs",), "pairs", b"PAIRS", read_pairs))
    yield
    formats.FORMATS.pop()


def test_they_reach_the_command_line_and_every_output(extended, tmp_path):
    (tmp_path / "a").write_text("PAIRS\n1 5\n0 4\n0 3\n1 2\n0 1\n")
    outputs = [word for kind in ("json", "csv", "pdf") for word in (f"--{kind}", str(tmp_path / kind))]
    flags = "--truth", "truth", "--score", "x", "--choose", "thrice", "--include", "metrics"
    assert run([str(tmp_path / "a"), *flags, *outputs]) == 0
    (threshold,) = json.loads((tmp_path / "json").read_text())["classifiers"][0]["thresholds"]
    assert threshold["text"] == "≥ 2"
    assert threshold["metrics"]["called"]["value"] == 0.8
    assert [row["value"] for row in csv_rows(tmp_path / "csv") if row["measure"] == "called"] == ["0.8"]
    report = " ".join(pdf_pages((tmp_path / "pdf").read_bytes()))
    assert all(text in report for text in ("Share called", "for few misses"))


def test_they_reach_the_window(extended, opened, settle):
    menu = opened.workspace.threshold.editor.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Thrice the misses").trigger()
    click(opened.workspace.threshold.metrics.more)
    counts = shown_counts(opened)
    assert opened.workspace.threshold.editor.criterion.text() == "Thrice"
    assert opened.workspace.threshold.metrics.rows["called"].value_text == f"{(counts['tp'] + counts['fp']) / 300:.1%}"
    assert "*.pairs" in data_files()
    assert any("or Pairs" in label.text() for label in opened.welcome.findChildren(QLabel))
