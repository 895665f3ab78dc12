"""Cohorts and studies side by side, in a paper's tables and figures."""

import json
import random
from statistics import median, variance

import docx
import pytest

from rocviewer.export.illustrations import illustration
from rocviewer.model.edits.project_edits import add_study, remove_study, rename_study
from rocviewer.workflows.exporting import view_of
from rocviewer.workflows.projects import read_project
from tests.support import pairwise_auc, pdf_pages, table_text

STAGES = ["none", "mild", "marked", "end"]
CHANCE = random.Random(4)
ROWS = [
    {
        "stage": STAGES[row % 4],
        "site": "new" if row >= 60 else "old",
        "a": round(CHANCE.gauss(row % 4, 2.5), 2),
        "b": round(CHANCE.gauss(row % 4, 1), 2),
        "age": CHANCE.randrange(20, 90),
        "sex": CHANCE.choice("FMX" if row >= 60 else "FM"),
    }
    for row in range(108)
]
SCORES = "--truth", "truth", "--score", "a", "--score", "b"
CLASSES = "--positive", "marked", "--positive", "end", "--negative", "none", "--negative", "mild"
COHORTS = *CLASSES, "--names", "Ill", "Well", "--validate-where", 'site = "new"'
NEW = [row for row in ROWS if row["site"] == "new"]


@pytest.fixture
def staged(analyze, tmp_path):
    columns = {name: [row[name] for row in ROWS] for name in ("site", "a", "b", "age", "sex")}
    (tmp_path / "s.csv").write_text(table_text([row["stage"] for row in ROWS], **columns))
    return lambda *words: analyze(*words, file="s.csv", columns=SCORES)


def is_ill(row):
    return row["stage"] in ("marked", "end")


def auc(rows, score, is_positive=is_ill):
    return float(pairwise_auc([is_positive(row) for row in rows], [row[score] for row in rows]))


def word_tables(path, first_heading):
    tables = (
        [[cell.text.replace("\n", " ").strip() for cell in row.cells] for row in t.rows]
        for t in docx.Document(path).tables
    )
    return [table for table in tables if first_heading in (row[0] for row in table[:2])]


def measure(table, test, name):
    start = [row[0] for row in table].index(test)
    return next(row[1:] for row in table[start:] if row[0].startswith(name))


def delong_difference(rows):
    """The area of b less that of a, with its 95% interval, from the definition."""
    ill = [row for row in rows if is_ill(row)]
    well = [row for row in rows if not is_ill(row)]

    def gain(x, y):
        return sum(sign * ((x[key] > y[key]) + (x[key] == y[key]) / 2) for sign, key in ((1, "b"), (-1, "a")))

    of_ill = [sum(gain(x, y) for y in well) / len(well) for x in ill]
    of_well = [sum(gain(x, y) for x in ill) / len(ill) for y in well]
    value = sum(of_ill) / len(ill)
    reach = 1.959964 * (variance(of_ill) / len(ill) + variance(of_well) / len(well)) ** 0.5
    return f"{value:.3f} ({value - reach:.3f} to {value + reach:.3f})".replace("-", "−")


def test_both_tables_have_the_cohorts_side_by_side(staged, tmp_path):
    flags = "--panel", "M", "a", "b", "--describe", "age", "--describe", "sex", "--tests-table", "--docx", "r.docx"
    assert staged(*COHORTS, *flags)[0] == 0
    (made,) = [
        table for table in docx.Document(tmp_path / "r.docx").tables if table.cell(0, 0).text == "Test and measure"
    ]
    (test_name,) = [cell.paragraphs[0] for cell in made.columns[0].cells if cell.text == "M"]
    assert test_name.paragraph_format.keep_with_next
    (who,) = word_tables(tmp_path / "r.docx", "Characteristic")
    assert who[0][1:] == ["Development", "Development", "Validation", "Validation"]
    assert who[1][1:] == ["Ill (n = 30)", "Well (n = 30)", "Ill (n = 24)", "Well (n = 24)"]
    assert float(who[2][3].split()[0]) == median(row["age"] for row in NEW if is_ill(row))
    only_there = next(row for row in who if row[0] == "X")
    assert only_there[1] == "0 (0.0%)"
    assert int(only_there[3].split()[0]) == sum(row["sex"] == "X" and is_ill(row) for row in NEW)

    (how,) = word_tables(tmp_path / "r.docx", "Test and measure")
    assert how[0][1:] == ["Development", "Validation"]
    assert measure(how, "a", "AUC")[1].startswith(f"{auc(NEW, 'a'):.3f}")
    assert measure(how, "b", "AUC difference from a") == [delong_difference(ROWS[:60]), delong_difference(NEW)]
    fitted, validated = measure(how, "M", "AUC difference from a")
    assert fitted == "withheld"
    assert " to " in validated
    assert len(set(measure(how, "M", "Positive if"))) == 1


def test_a_second_file_may_lack_a_described_column_and_the_first_test(analyze, staged, tmp_path):
    (tmp_path / "v.csv").write_text(table_text([row["stage"] for row in NEW], a=[""] * 48, b=[row["b"] for row in NEW]))
    status, _, stderr = staged(
        *CLASSES, "--validate", "v.csv", "--describe", "age", "--tests-table", "--docx", "r.docx"
    )
    assert status == 0, stderr
    (who,) = word_tables(tmp_path / "r.docx", "Characteristic")
    assert who[3] == ["Missing", "0", "0", "24", "24"]
    (how,) = word_tables(tmp_path / "r.docx", "Test and measure")
    assert how[1] == ["a", "", "no results"]
    assert measure(how, "b", "AUC difference")[1] == "—"


def test_a_panel_of_the_validation_cohort(staged, tmp_path):
    stderr = staged(*COHORTS, "--figure", "roc+roc@validation=f.svg")[1]
    drawn = (tmp_path / "f.svg").read_text()
    assert drawn.index(">Development<") < drawn.index(f"{auc(NEW, 'b'):.3f}") < drawn.index(">Validation<")
    assert "(A) Development: " in stderr
    assert "(B) Validation: " in stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ((*CLASSES, "--figure", "roc@validation=f.svg"), "no validation cohort"),
        ((*COHORTS, "--figure", "validation@validation=f.svg"), "whole study"),
        ((*CLASSES, "--figure", "roc@study2=f.svg"), "no study 2"),
        ((*CLASSES, "--figure", "roc@later=f.svg"), "may end in @validation"),
        (("--boundaries", "none", "end"), "three or more"),
        (("--boundaries", "none", "end", "END"), "named twice"),
        (("--each-class", "none", "end", "worst"), "“worst”"),
    ],
)
def test_refusals(staged, flags, words):
    status, _, stderr = staged(*flags)
    assert status == 2
    assert words in stderr


def test_a_study_for_each_boundary_in_the_order_given(staged, tmp_path):
    assert staged("--boundaries", *STAGES, "--tests-table", "--save", "p.rocv")[0] == 0
    assert staged("--boundaries", *STAGES, "--tests-table", "--docx", "r.docx", "--pdf", "r.pdf")[0] == 0
    (how,) = word_tables(tmp_path / "r.docx", "Test and measure")
    assert how[0][1:] == ["mild or worse", "marked or worse", "end"]
    expected = [auc(ROWS, "b", lambda row, at=at: STAGES.index(row["stage"]) >= at) for at in (1, 2, 3)]
    assert [cell.split()[0] for cell in measure(how, "b", "AUC")] == [f"{value:.3f}" for value in expected]
    assert " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes())).count("Test and measure") >= 1
    assert len(read_project(tmp_path / "p.rocv").joined_studies) == 3


def test_each_class_leaves_out_a_label_that_is_not_named(analyze, staged):
    assert staged("--each-class", "none", "mild", "end", "--save", "p.rocv")[0] == 0
    result = json.loads(analyze("--study", "mild vs the others", "--json", "-", file="p.rocv", columns=())[1])
    kept = [row for row in ROWS if row["stage"] != "marked"]
    assert result["classifiers"][0]["auc"]["value"] == pytest.approx(auc(kept, "a", lambda row: row["stage"] == "mild"))


def test_a_panel_follows_its_study_through_renaming_and_goes_with_it(staged, tmp_path):
    flags = "--figure", "roc+roc@study3=f.svg", "--report-figures", "--save", "p.rocv"
    assert staged("--boundaries", *STAGES, *flags)[0] == 0
    project = rename_study(read_project(tmp_path / "p.rocv"), 3, "Last stage")
    first = project.studies[0]
    assert "(B) Last stage: " in illustration(view_of(project, first), first.figures[0]).caption
    project = add_study(remove_study(project, 3), project.studies[1])
    assert [part.study for part in project.studies[0].figures[0].parts] == [0]


def test_the_distribution_shows_labels_that_the_study_leaves_out(staged, tmp_path):
    flags = "--positive", "end", "--negative", "none", "--where", 'site = "old"', "--figure", "by-label=f.svg"
    assert staged(*flags, "--report-figures", "--save", "p.rocv")[0] == 0
    project = read_project(tmp_path / "p.rocv")
    (figure,) = illustration(view_of(project, project.current), project.current.figures[0]).parts
    texts = [shape.text for shape in figure.base.shapes if hasattr(shape, "text")]
    names = texts[1::2]
    assert names == ["none", "end", "marked", "mild"]
    assert texts[::2] == ["n = 15"] * 4
    (left, low), *_, (right, high) = figure.base.x.ticks
    low, high = (float(text.replace("−", "-")) for text in (low, high))
    bars = [shape.x[0] for shape in figure.base.shapes if getattr(shape, "width", 0) > 2]
    medians = [median(row["a"] for row in ROWS[:60] if row["stage"] == name) for name in names]
    assert [low + (x - left) / (right - left) * (high - low) for x in bars] == pytest.approx(medians)


def test_why_groups_are_not_compared_stands_under_their_table(analyze, tmp_path):
    (tmp_path / "g.csv").write_text(table_text([0, 1] * 6 + [0] * 6, x=range(18), site=["A"] * 12 + ["B"] * 6))
    assert analyze("--group", "site", "--include", "subgroup-details", "--docx", "r.docx", file="g.csv")[0] == 0
    (pairs,) = word_tables(tmp_path / "r.docx", "Group A")
    assert pairs[1][pairs[0].index("p")] == "—"
    paragraphs = [paragraph.text for paragraph in docx.Document(tmp_path / "r.docx").paragraphs]
    assert "The AUCs are not compared for A vs B: a group lacks positive or negative cases." in paragraphs
