import json
import zipfile
from statistics import quantiles

import docx
import numpy as np
import pytest
from pypdf import PdfReader
from scipy import stats

from rocviewer.render.pages import Pages
from rocviewer.workflows.exporting import report_of
from rocviewer.workflows.projects import read_project
from tests.support import csv_rows, pairwise_auc, pdf_pages, table_text

TRUTH = ("--truth", "truth")


@pytest.fixture
def cohort(tmp_path):
    random = np.random.default_rng(2)
    truth = np.arange(90) % 3 == 0
    columns = {f"m{at}": random.normal(truth * (at - 3) / 3).round(1).tolist() for at in range(8)}
    columns["m1"] = ["" if at % 7 == 0 else value for at, value in enumerate(columns["m1"])]
    others = {"age": random.integers(20, 80, 90).tolist(), "sex": ["F", "m", "M ", "f", ""] * 18}
    others |= {"same": [1] * 90, "ill only": ["3" if ill else "" for ill in truth], "id": range(90)}
    (tmp_path / "c.csv").write_text(table_text(truth.astype(int), **columns, **others))
    return truth.tolist(), columns | others


def test_word_holds_the_pdfs_text_with_real_styles(analyze, tmp_path):
    title = "A <w:b/> & \x07 more"
    flags = "--tests-table", "--figure", "roc=f.svg", "--report-figures", "--include", "metrics"
    assert analyze("--docx", "r.docx", "--title", title, *flags)[0] == 0
    word = docx.Document(tmp_path / "r.docx")
    styled = [(paragraph.style.name, paragraph.text) for paragraph in word.paragraphs]
    assert styled[0] == ("Title", "A <w:b/> &   more")
    assert ("Heading 1", "Methods") in styled
    assert any(style == "Caption" and ". Performance of " in text for style, text in styled)
    assert any("DeLong ER" in text for _, text in styled)
    rows = [[cell.text for cell in row.cells] for table in word.tables for row in table.rows]
    assert ["Positive", "44", "13", "57"] in rows
    assert ["Sensitivity", "86.3%", "74.3–93.2%"] in rows
    assert len(word.inline_shapes) == 4
    for shape in word.inline_shapes:
        picture = word.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed].image
        assert picture.px_width / shape.width.inches >= 300
        assert len(shape._inline.docPr.get("descr")) > 20
    assert b"tblHeader" in zipfile.ZipFile(tmp_path / "r.docx").read("word/document.xml")


def test_who_was_studied(analyze, cohort, tmp_path):
    truth, columns = cohort
    analyze(
        "--describe", "M1", "--describe", "sex", "--save", "p.rocv", file="c.csv", columns=(*TRUTH, "--score", "m7")
    )
    number, label = json.loads(analyze("--json", "-", "--pdf", "r.pdf", file="p.rocv", columns=())[1])["description"]
    for side, is_ill in (("positive", True), ("negative", False)):
        class_columns = {
            name: [cell for cell, ill in zip(columns[name], truth, strict=True) if ill == is_ill] for name in columns
        }
        known = [value for value in class_columns["m1"] if value != ""]
        expected = dict(zip(("q1", "median", "q3"), quantiles(known, method="inclusive"), strict=True))
        assert number[side] == pytest.approx(
            {"cases": len(known), "missing": class_columns["m1"].count(""), **expected}
        )
        sexes = [sex.strip().upper() for sex in class_columns["sex"]]
        assert {key.upper(): n for key, n in label[side]["counts"].items()} == {key: sexes.count(key) for key in "FM"}
    assert "Who was studied" in " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))
    assert (
        "names single cases"
        in analyze("--describe", "id", "--id", "id", file="c.csv", columns=(*TRUTH, "--score", "m7"))[2]
    )


def test_rows_that_stand_for_several_cases_count_as_those(analyze, tmp_path):
    rows = [(1, 5, 2, 3), (1, 3, 4, 1), (1, 9, 1, 2), (0, 1, 2, 4), (0, 4, 7, 1), (0, 9, 9, 0)]
    (tmp_path / "n.csv").write_text("truth,x,y,n\n" + "".join(f"{t},{x},{y},{n}\n" for t, x, y, n in rows))
    (tmp_path / "l.csv").write_text("truth,x,y\n" + "".join(f"{t},{x},{y}\n" * n for t, x, y, n in rows))
    flags = "--describe", "x", "--screen", "--json", "-"
    counted = json.loads(analyze(*flags, "--count", "n", file="n.csv")[1])
    listed = json.loads(analyze(*flags, file="l.csv")[1])
    assert counted["description"] == listed["description"]
    assert counted["screen"] == listed["screen"]


def test_screening_follows_the_rank_test_and_benjamini_hochberg(analyze, cohort):
    truth, columns = cohort
    result = json.loads(analyze("--screen", "--id", "id", "--json", "-", file="c.csv", columns=TRUTH)[1])
    expected = {}
    for name in [*(f"m{at}" for at in range(8)), "age"]:
        kept_truth, scores = zip(
            *(pair for pair in zip(truth, columns[name], strict=True) if pair[1] != ""), strict=True
        )
        sides = (
            [score for ill, score in zip(kept_truth, scores, strict=True) if ill == side] for side in (True, False)
        )
        expected[name] = (
            stats.mannwhitneyu(*sides, use_continuity=False).pvalue,
            float(pairwise_auc(kept_truth, scores)),
        )
    q = dict(zip(expected, stats.false_discovery_control([p for p, _ in expected.values()]), strict=True))
    assert [marker["name"] for marker in result["screen"]] == sorted(expected, key=expected.get)
    for marker in result["screen"]:
        p, auc = expected[marker["name"]]
        assert (marker["p"], marker["q"], marker["auc"]["value"]) == pytest.approx(
            (p, q[marker["name"]], max(auc, 1 - auc))
        )
        assert marker["direction"] == ("higher" if auc >= 0.5 else "lower")
    assert {marker["name"]: marker["reason"] for marker in result["not_screened"]} == {
        "same": "constant",
        "ill only": "lacks a class",
    }
    (test,) = result["classifiers"]
    assert test["name"] == result["screen"][0]["name"]
    assert [test["auc"][key] for key in ("low", "high")] == pytest.approx(
        [result["screen"][0]["auc"][key] for key in ("low", "high")]
    )
    assert "best-of-many" in [notice["code"] for notice in result["notices"]]


def test_the_best_marker_keeps_its_direction_and_a_code_is_no_result(analyze, tmp_path):
    (tmp_path / "d.csv").write_text(
        table_text([1, 1, 1, 0, 0, 0, 1], a=[1, 2, 3, 4, 5, 6, 99], g=[1, 1, 1, 2, 2, 2, 1])
    )
    result = json.loads(
        analyze("--screen", "--group", "g", "--treat", "99=missing", "--json", "-", file="d.csv", columns=TRUTH)[1]
    )
    assert [(marker["name"], marker["auc"]["value"], marker["cases"]) for marker in result["screen"]] == [("a", 1, 6)]
    assert result["classifiers"][0]["direction"] == "lower"


def test_points_gain_ratios_and_intervals(analyze, tmp_path):
    analyze("--points", "w.csv")
    analyze("--points", "e.csv", "--interval", "exact")
    wilson, exact = ({row["value"]: row for row in csv_rows(tmp_path / name)[1:]}["4"] for name in ("w.csv", "e.csv"))
    assert list(wilson)[9:12] == ["ppv", "npv", "lr_positive"]
    figures = [float(wilson[key]) for key in ("lr_positive", "lr_negative", "youden")]
    assert figures == pytest.approx([44 / 51 / (13 / 58), 7 / 51 / (45 / 58), 44 / 51 - 13 / 58])
    for row, method in ((wilson, "wilson"), (exact, "exact")):
        for rate, share in (("sensitivity", (44, 51)), ("specificity", (45, 58)), ("ppv", (44, 57)), ("npv", (45, 52))):
            limits = float(row[f"{rate}_low"]), float(row[f"{rate}_high"])
            assert limits == pytest.approx(tuple(stats.binomtest(*share).proportion_ci(method=method)))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--figure", "roc=f.eps"], ".tiff"),
        (["--figure", "roc+pie=f.png"], "the kinds are"),
        (["--figure", "1=f.png"], "keeps no figure 1"),
        (["--figure", "roc=f.png", "--figure-height", "36"], "too small"),
        (["--figure", "roc=f.tif", "--figure-width", "300", "--figure-dpi", "1200"], "Use at most"),
        (["--table-column", "power"], "lr_positive"),
    ],
)
def test_a_refused_export_replaces_nothing_and_leaves_nothing(analyze, tmp_path, words, message):
    (tmp_path / "r.docx").write_text("earlier")
    status, _, error = analyze("--docx", "r.docx", *words)
    assert status == 2
    assert message in error
    assert {path.name for path in tmp_path.iterdir()} == {"data.csv", "r.docx"}
    assert (tmp_path / "r.docx").read_text() == "earlier"


def test_a_kept_figure_comes_out_of_its_project(analyze, tmp_path):
    out = analyze("--figure", "roc+flow=a.svg", "--figure-width", "two-column", "--report-figures", "--save", "p.rocv")[
        1
    ]
    assert "Caption of a.svg: (A) ROC curve of x" in out
    assert "(B) The flow" in out
    assert analyze("--figure", "1=b.svg", file="p.rocv", columns=())[0] == 0
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


@pytest.mark.parametrize("tests", [3, 8])
def test_a_long_report_has_contents_and_bookmarks_and_no_empty_thirds(analyze, cohort, tmp_path, tests):
    flags = [word for at in range(tests) for word in ("--score", f"m{at}")]
    flags += [
        "--screen",
        "--group",
        "sex",
        "--non-inferior",
        "0.1",
        "--include",
        "all",
        "--tests-table",
        "--pdf",
        "r.pdf",
        "--save",
        "p.rocv",
    ]
    assert analyze(*flags, file="c.csv", columns=TRUTH)[0] == 0
    reader = PdfReader(tmp_path / "r.pdf")
    texts = pdf_pages((tmp_path / "r.pdf").read_bytes())
    marks = {mark.title: reader.get_destination_page_number(mark) for mark in reader.outline}
    for title in ("Methods", "Screening of markers", "All metrics of m2"):
        assert title in texts[marks[title]]
        assert f"{title} {marks[title] + 1}" in texts[marks["Contents"]]
    pages = Pages(report_of(read_project(tmp_path / "p.rocv")))
    for index in range(len(pages) - 1):
        image = pages.image(index, 280)
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(280, -1)[:266]  # above the footer
        assert np.flatnonzero((rows < 250).any(axis=1))[-1] > 280 * 0.64, index


def test_a_simple_report_stays_short(analyze, tmp_path):
    analyze("--pdf", "r.pdf")
    pages = pdf_pages((tmp_path / "r.pdf").read_bytes())
    assert len(pages) <= 3
    assert "Contents" not in " ".join(pages)


def test_limits_read_like_the_numbers_beside_them(analyze, tmp_path):
    cells = ["<0,5", "1,5", ">9,5", "2,5", "<0,5", ">9,5", "3,5", "0,7"]
    (tmp_path / "d.csv").write_text("truth;x\n" + "".join(f"{int(at < 4)};{cell}\n" for at, cell in enumerate(cells)))
    analyze("--choose", "sens:1", "--choose", "spec:1", "--pdf", "r.pdf", "--pdf-column", "x", file="d.csv")
    text = " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))
    assert "above >9.5" in text
    assert "<0.5 or above" in text
    assert not any(slip in text for slip in ("0,5", "9,5", "3,5", "> >", "≥ <"))
