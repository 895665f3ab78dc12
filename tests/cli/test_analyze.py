import hashlib
import json
import os
import subprocess
import sys

import pytest

from tests.support import RATED_SCORES, RATED_TRUTH, count, csv_rows, pdf_pages, table_text


def test_summary(analyze):
    status, out, _ = analyze()
    assert status == 0
    assert "AUC 0.893 (95% CI 0.812–0.940)" in out
    assert "TP 44   FP 13   TN 45   FN 7" in out


def test_json_keys_and_order_of_thresholds(analyze, tmp_path):
    flags = ["--score", "Y", "--lower", "y", "--choose", "youden", "--threshold", "y < -3", "--json", "-"]
    result = json.loads(analyze(*flags)[1])
    digest = hashlib.sha256((tmp_path / "data.csv").read_bytes()).hexdigest()
    assert result["source"] == {"name": "data.csv", "sha256": digest, "rows": 109}
    assert result["truth"].items() >= {"column": "truth", "positive": ["1"], "negative": ["0"]}.items()
    x, y = result["classifiers"]
    assert x["direction"] == "higher"
    assert y["direction"] == "lower"
    assert set(x["auc"]) == {"value", "low", "high", "se", "p", "method"}
    assert [(threshold["text"], threshold["origin"], threshold["tp"]) for threshold in y["thresholds"]] == [
        ("< -3", "fixed", 44),
        ("≤ -4", "youden", 44),
    ]


def test_every_format_carries_the_same_figures(analyze, tmp_path):
    analyze("--json", "a.json", "--csv", "a.csv", "--points", "p.csv", "--cases", "c.csv", "--pdf", "a.pdf")
    threshold = json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))["classifiers"][0]["thresholds"][0]
    expected = count(RATED_TRUTH, RATED_SCORES, ">=", 4)
    figures = {row["measure"]: row for row in csv_rows(tmp_path / "a.csv")}
    outcomes = [row["outcome"] for row in csv_rows(tmp_path / "c.csv")]
    for key, cases in expected.items():
        assert threshold[key] == int(figures[key]["value"]) == outcomes.count(key) == cases
    assert float(figures["ppv"]["low"]) == threshold["metrics"]["ppv"]["low"]
    points = csv_rows(tmp_path / "p.csv")
    assert len(points) == 6
    for point in points:
        assert {key: int(point[key]) for key in expected} == count(
            RATED_TRUTH, RATED_SCORES, point["rule"], float(point["value"])
        )
    assert "44 of 51" in pdf_pages((tmp_path / "a.pdf").read_bytes())[0]


def test_semicolon_style_and_formulas(analyze, tmp_path):
    (tmp_path / "odd.csv").write_text(table_text([0, 1], **{"=1+1": [-2.5, -1.5]}))
    analyze(
        "--csv", "a.csv", "--csv-style", "semicolon", file="odd.csv", columns=["--truth", "truth", "--score", "=1+1"]
    )
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    row = next(row for row in csv_rows(tmp_path / "a.csv", ";") if row["measure"] == "baseline_accuracy")
    assert row["classifier"] == "'=1+1"
    assert row["rule"] == ">= -1,5"
    assert row["value"] == "0,5"


def test_cases_left_out_are_listed_with_row_and_reason(analyze, tmp_path):
    (tmp_path / "gaps.csv").write_text("truth,x\n1,2\n\n0,1\n,3\n1,clotted\n")
    analyze("--cases", "c.csv", file="gaps.csv")
    left = [(row["row"], row["reason"]) for row in csv_rows(tmp_path / "c.csv") if row["outcome"] == "excluded"]
    assert left == [("5", "no true condition"), ("6", "unreadable result “clotted”")]


def test_values_that_start_with_a_minus(analyze, tmp_path):
    (tmp_path / "signs.csv").write_text("truth,x\n+,2\n-,1\n-,-99\n")
    result = json.loads(analyze("--negative", "-", "--treat", "-99=missing", "--json", "-", file="signs.csv")[1])
    assert result["classifiers"][0]["excluded"] == 1


def test_figures(analyze, tmp_path):
    assert analyze("--figure", "roc=r.svg", "--figure", "distribution:x=d.pdf")[0] == 0
    assert "0.893" in (tmp_path / "r.svg").read_text(encoding="utf-8")
    assert "44 found" in pdf_pages((tmp_path / "d.pdf").read_bytes())[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--score", "xx"], "“x”"),
        (["--positive", "2"], "“0” and “1”"),
        (["--threshold", "x<2"], "--lower"),
        (["--threshold", "x"], "COL>=0.22"),
        (["--threshold", "y>1"], "--score"),
        (["--lower", "y"], "--score"),
        (["--confidence", "150"], "confidence"),
        (["--choose", "best"], "youden"),
        (["--csv", "data.csv"], "never overwritten"),
        (["--csv", "out.json"], "two outputs"),
        (["--csv", "."], "folder"),
        (["--pdf", "nowhere/a.pdf"], "nowhere"),
        (["--figure", "roc=a.gif"], ".png"),
        (["--figure", "distribution:z=a.png"], "“z”"),
        (["--encoding", "klingon"], "--encoding"),
        (["--nonsense"], "--help"),
    ],
)
def test_refusals_name_the_way_out_and_write_nothing(analyze, tmp_path, flags, words):
    (tmp_path / "out.json").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, error = analyze("--json", "out.json", *flags)
    assert status == 2
    assert out == ""
    assert error.startswith("error: ")
    assert words in error
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_without_a_display_it_points_to_analyze(display):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    run = subprocess.run([sys.executable, "-m", "rocviewer"], env=environment | display, capture_output=True, text=True)
    assert run.returncode == 3
    assert "rocviewer analyze" in run.stderr
