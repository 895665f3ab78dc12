"""An analysis is one folder, here tests/example_analysis, and one entry in the list."""

import json
import re
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.cli.analyze import run
from rocviewer.model.project import Project
from tests import example_analysis
from tests.example_analysis.present import Percentiles
from tests.gui.driving import click, open_tab, retype, shown_table, shown_text
from tests.support import csv_rows, pdf_pages, study_from, table_text

# Three quarters of the positives are at 17.25 or below, and three quarters of the negatives at 3.5 or below.
TRUTH = [1] * 4 + [0] * 4
SCORES = [11, 17.25, 12, 19, 1, 3.5, 14, 2]


@pytest.fixture
def listed():
    ANALYSES.append(Percentiles)
    yield
    ANALYSES.remove(Percentiles)


def test_it_reaches_the_command_line_the_project_and_every_output(listed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(table_text(TRUTH, x=SCORES))
    data = ["a.csv", "--truth", "truth", "--score", "x", "--names", "Ill", "Well"]
    assert run([*data, "--json", "off.json"]) == run([*data, "--percentile", "75%", "--save", "a.rocv"]) == 0
    assert json.loads(Path("off.json").read_bytes())["percentiles"] is None
    outputs = [word for kind in ("json", "csv", "pdf", "xlsx") for word in (f"--{kind}", f"out.{kind}")]
    assert run(["a.rocv", *outputs]) == run(["a.rocv", "--omit", "percentiles", "--pdf", "short.pdf"]) == 0

    table = {"by_class": [{"classifier": "x", "positive": 17.25, "negative": 3.5}]}
    assert json.loads(Path("out.json").read_bytes())["percentiles"] == table
    rows = {row["measure"]: (row["classifier"], row["value"]) for row in csv_rows(Path("out.csv"))}
    assert rows["percentiles.by_class.positive"] == ("x", "17.25")
    assert rows["percentiles.by_class.negative"] == ("x", "3.5")
    sheet = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_name("Percentiles").to_python()
    assert sheet == [["Test", "Ill", "Well"], ["x", 17.25, 3.5]]
    assert "Percentiles By class Test Ill Well x 17.25 3.5" in " ".join(pdf_pages(Path("out.pdf").read_bytes()))
    assert "Percentiles" not in " ".join(pdf_pages(Path("short.pdf").read_bytes()))


def test_it_gets_a_page_with_its_control(listed, window, settle):
    window.session.open(Project((study_from(TRUTH, x=SCORES),)))
    page = open_tab(window, "Percentiles")
    assert "Type a percentile" in shown_text(page)
    retype(page.controls[0].field, "175")
    settle()
    assert "cannot be a percentile" in shown_text(page)
    retype(page.controls[0].field, "75")
    settle()
    assert shown_table(page, "By class") == (("x", "17.25", "3.5"),)
    open_tab(window, "Preview")
    assert window.workspace.report.sections.boxes["percentiles"].isChecked()
    open_tab(window, "Percentiles")
    click(window.tools["undo"])
    assert "Type a percentile" in shown_text(page)
    assert page.controls[0].field.text() == ""


def test_the_manual_prints_this_very_example():
    manual = (Path(__file__).parents[2] / "docs" / "development.md").read_text(encoding="utf-8")
    for name in ("options", "compute", "present"):
        code = Path(example_analysis.__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
        assert re.sub(r"(?m)^(from|import) .*\n", "", code).strip() in manual
