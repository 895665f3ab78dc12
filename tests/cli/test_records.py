import json
import re
import zipfile

import pytest
from PySide6.QtGui import QImage
from python_calamine import CalamineWorkbook

from rocviewer.export import workbook
from tests.support import pdf_pages, table_text


def report(tmp_path):
    return " ".join(pdf_pages((tmp_path / "a.pdf").read_bytes()))


def test_a_saved_project_needs_no_data_file_and_takes_further_flags(analyze, tmp_path):
    first = analyze("--threshold", "x>2", "--prevalence", "2%", "--save", "study.rocv", "--json", "-")
    (tmp_path / "data.csv").unlink()
    assert "contains the case data" in first[2]
    assert analyze("--json", "-", file="study.rocv", columns=())[1] == first[1]
    changed = json.loads(analyze("--interval", "exact", "--json", "-", file="study.rocv", columns=())[1])
    assert (
        changed["settings"].items() >= {"confidence": 0.95, "interval": "exact", "prevalence": 0.02, "seed": 1}.items()
    )
    assert "Leave out --truth" in analyze(file="study.rocv")[2]


def test_methods_name_only_what_was_used(analyze, tmp_path):
    analyze("--threshold", "x>2", "--interval", "exact", "--pdf", "a.pdf")
    text = report(tmp_path)
    assert "Clopper" in text
    assert "Reviewer" in text
    assert "Test positive: 65" in text
    assert not re.search("Wilson|Harrell|Holm|McNemar|Mercaldo|Youden WJ", text)


def test_agreement_wording_spares_the_users_own_words(analyze, tmp_path):
    flags = [
        "--score",
        "y",
        "--lower",
        "y",
        "--prevalence",
        "5%",
        "--choose",
        "sens:0.9",
        "--choose",
        "youden",
        "--validate",
        "data.csv",
    ]
    analyze(*flags, "--agreement", "--include", "all", "--notes", "High-sensitivity kit", "--pdf", "a.pdf")
    text = report(tmp_path)
    assert "positive percent agreement" in text.lower()
    assert "PPA" in text
    assert "High-sensitivity kit" in text
    assert re.findall(r"(?i)sensitivity|specificity|PPV|NPV|predictive|true positive|true condition", text) == [
        "sensitivity"
    ]


def test_a_workbook_splits_long_tables_and_holds_no_formula(analyze, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 31)
    (tmp_path / "t.csv").write_text(table_text([0, 1] * 30, **{"=1+1": range(60)}))
    analyze("--xlsx", "a.xlsx", file="t.csv", columns=["--truth", "truth", "--score", "=1+1"])
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert [name for name in book.sheet_names if name.startswith("Cases")] == ["Cases", "Cases 2"]
    rows = [row for name in ("Cases", "Cases 2") for row in book.get_sheet_by_name(name).to_python()[1:]]
    assert [(row[0], row[5]) for row in rows] == [("=1+1", score) for score in range(60)]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_figure_at_a_journals_size_in_grey(analyze, tmp_path):
    analyze("--figure", "roc=a.png", "--figure", "roc=a.svg", "--figure-width", "85", "--figure-dpi", "600", "--grey")
    image = QImage(str(tmp_path / "a.png"))
    assert image.width() == pytest.approx(85 / 25.4 * 600, abs=1)
    assert image.isGrayscale()
    colours = set(re.findall("#([0-9a-f]{6})", (tmp_path / "a.svg").read_text(encoding="utf-8")))
    assert all(colour == colour[:2] * 3 for colour in colours)
