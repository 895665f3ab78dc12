"""format-3.rocv is simulated and uses the whole format. It is never remade: later versions must go on opening it.

Its study "Rare choices" was given its fields directly, since no one file and no run of gestures leads to them all.
"""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from rocviewer.analyses.batch.options import Batch
from rocviewer.analyses.hit_rate.options import DilutionPanel
from rocviewer.analyses.references.options import Reference, ReferencePoints
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.analyses.verdict.options import Requirement, Requirements
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.choice import Answer, FollowUp
from rocviewer.export.json_form import json_form
from rocviewer.io.project.archive import FORMAT
from rocviewer.model.figure_plans import CurveLook, FigurePart
from rocviewer.model.project import Place, ReportDetails
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address, ColumnLabel, GroupCut, Nearby, PerGroup, Settings, Threshold, ZoneEdge
from rocviewer.workflows.exporting import json_bytes, write_pdf
from rocviewer.workflows.projects import read_project, write_project
from tests.projects.saved_parts import parts_in, plain, possible_parts
from tests.projects.test_format_2 import assert_holds, contents
from tests.support import pdf_pages, view_of

FORMAT_3 = Path(__file__).with_name("format-3.rocv")
WHAT_TO_DO = (
    "Format 3 is frozen, and the program can now save something that its example lacks. Raise FORMAT in "
    "io/project/archive.py, add a migration from format 3, and point this test at a new example. See docs/projects.md."
)
# The first test's sensitivity, specificity and AUC, counted from the raw rows without the program.
COUNTED = {
    "Markers": (0.863636, 0.933333, 0.935606),
    "Criteria": (0.85, 0.933333, 0.939167),
    "Long export": (0.75, 0.5, 0.8125),
    "Replicates": (0.7, 0.7, 0.82),
    "Clusters": (0.75, 0.65, 0.7975),
    "Titres": (0.8, 0.8, 0.92),
    "Sampling weights": (0.816667, 0.724138, 0.878807),
    "Partly verified": (36 / 56, 180 / 204, 0.762605),
    "Registry": (30 / 32, 198 / 228, 0.902961),
    "Follow-up": (0.84375, 0.792453, 0.932193),
    "Workbook": (0.7, 0.7, 0.82),
    "Biopsy = 1 vs Biopsy = 0 (2)": (30 / 32, 18 / 38, 0.705592),
    "Rare choices": (0.85, 0.933333, 0.939167),
}
OTHERS = ("Words", "Grades", "Transfer", "Hit rate", "Never verified", "Signals")


@pytest.fixture(scope="module")
def project():
    return read_project(FORMAT_3)


@pytest.fixture(scope="module")
def studies(project):
    return {study.title: study for study in project.studies}


def first_test(study):
    return json_form(view_of(study))["classifiers"][0]


def test_it_holds_every_class_field_and_value_that_can_be_saved(project):
    with zipfile.ZipFile(FORMAT_3) as archive:
        choices = archive.read("project.json")
    assert json.loads(choices)["format"] == FORMAT, WHAT_TO_DO
    on_a4 = read_project(FORMAT_3, choices=choices.replace(b'"letter"', b'"a4"'))  # A project has only one paper.
    held = {*parts_in(project), *parts_in(on_a4.report)}
    assert possible_parts() - held == set(), WHAT_TO_DO


def test_what_is_saved_again_is_the_same(project, tmp_path):
    path = tmp_path / "again.rocv"
    with path.open("wb") as stream:
        write_project(project, stream)
    assert_holds(contents(path), contents(FORMAT_3))
    assert plain(read_project(path)) == plain(project)


def test_the_report_and_the_place_are_as_they_were_chosen(project, studies):
    assert set(studies) == {*COUNTED, *OTHERS}
    assert project.report.logo.startswith(b"\x89PNG")
    assert replace(project.report, logo=b"") == ReportDetails(
        title="Format 3 (simulated data)",
        analyst="A. Analyst",
        laboratory="Example laboratory",
        notes="Simulated.",
        instrument="Analyser 1",
        lots="L1, L2",
        specimen_type="Serum",
        run_dates="May 2030",
        paper="letter",
        omitted=("methods",),
        omitted_studies=tuple(range(3, 20)),
        joins_tables=True,
        lists_cases=True,
        case_columns=("Site",),
        protocol="P-7",
        comparator="Histology",
        included=("metrics",),
    )
    assert project.place == Place(2, Address(2, 3), ((1, Address(2, 1)),), shows_validation=True)
    assert (project.kept_columns, project.left_out_columns) == (("ID",), ("Name",))


def test_the_studies_are_as_they_were_chosen(studies):
    markers = studies["Markers"]
    assert (markers.class_names, markers.cohort_names) == (("Malignant", "Harmless"), ("Training", "Later"))
    assert markers.settings == Settings(0.9, "exact", prevalence=0.1, seed=7, cost=3, auc_interval="cautious")
    assert markers.column_labels == (ColumnLabel("A", "Marker A", "ng/mL"),)
    assert markers.test(1).name == "Marker A"
    assert [test.score.rule for test in markers.tests[4:]] == ["either", "both", "reflex"]
    steps = [type(step).__name__ for step in markers.dataset.steps]
    assert sorted(steps) == ["Append", "Compute", "Correct", "Exclude", "Filter", "Filter", "Join", "SetAside"]
    assert markers.chosen(Requirements).items[1] == Requirement("specificity", ">", 0.5, "low")
    assert markers.chosen(ReferencePoints).points == (Reference("Claim", 0.85, 0.75),)
    assert len(markers.chosen(Batch).cases.table) == 6
    figure = markers.figures[0]
    assert (figure.width_mm, figure.height_mm, figure.dpi, figure.font) == (174, 90, 600, "Inter")
    assert figure.parts[0] == FigurePart("roc", 1, 1, "Later cases", "False alarms", "Found", is_validation=True)
    assert figure.looks[0] == CurveLook("test 1", "#aa3300", "dashed", has_markers=False)
    assert len(studies["Criteria"].chosen(SecondFile).dataset) == 30
    assert studies["Hit rate"].chosen(DilutionPanel) == DilutionPanel(0.8, 0.9, "Lot")
    assert studies["Follow-up"].dataset.choice.follow_up == FollowUp("Months", 10, ("Death",))
    assert studies["Rare choices"].answers == (Answer("new-group", "same-as", "East", value="North"),)


def test_the_thresholds_are_as_they_were_set(studies):
    sites = GroupCut("North", Cut(">=", 5), dragged=True), GroupCut("South", Cut(">=", 7), near=Nearby("7.2"))
    zone = ZoneEdge(Cut(">=", 4), dragged=True)
    assert studies["Workbook"].test(1).thresholds == (
        Threshold(Cut(">=", 5), dragged=True, name="Dragged", formerly=Criterion("closest"), zone=zone, id=2),
        Threshold(Cut(">=", 6), is_declared=True, kept_as="Last year's", id=1),
        Threshold(Cut(">=", 7), rounded_from=Criterion("spec", 0.9), printed_as=7, id=3),
        Threshold(Cut(">=", 8), near=Nearby("8.1", Criterion("youden")), id=4),
        Threshold(Cut(">=", 6), per_group=PerGroup("Site", cuts=sites, is_closed=True), id=5),
        Threshold(per_group=PerGroup("Age", (60,), criterion=Criterion("youden"), met=("< 60",)), id=6),
    )


@pytest.mark.parametrize("title", COUNTED)
def test_a_study_gives_the_figures_that_were_counted(studies, title):
    test = analyse(studies[title]).tests[0]
    metrics = test.in_use.metrics
    figures = metrics["sensitivity"].value, metrics["specificity"].value, test.auc.value
    assert figures == pytest.approx(COUNTED[title], abs=5e-7)


def test_the_other_studies_give_the_figures_that_were_worked_by_hand(studies):
    # Equivocal results count as positive: 20 + 5 + 2 above the zone, 3 in it and 1 word; 2 above it and 4 in it.
    words = analyse(studies["Words"]).tests[0].in_use.counts
    assert (words.tp, words.fn, words.fp, words.tn) == (31, 2, 6, 24)
    assert first_test(studies["Grades"])["graded"]["table"] == [[10, 1, 1], [2, 8, 1], [0, 3, 9]]
    # The new method reads 1.1 × old + 2, and the old cut-off is 10.
    assert first_test(studies["Transfer"])["transfer"]["equivalent"]["value"] == pytest.approx(13)
    # 5%, 50% and 95% were detected at 1, 10 and 100.
    assert first_test(studies["Hit rate"])["hit_rate"]["c95"]["value"] == pytest.approx(100)
    assert [level["hits"] for level in first_test(studies["Signals"])["hit_rate"]["levels"]] == [1, 4, 7]
    partly = first_test(studies["Never verified"])["thresholds"][0]
    assert (partly["tp"], partly["fp"], partly["metrics"]["sensitivity"]["value"]) == (20 + 6, 10 + 14, None)


@pytest.mark.parametrize("title", [*COUNTED, *OTHERS])
def test_a_study_can_be_exported(project, studies, title):
    study = studies[title]
    assert json.loads(json_bytes(view_of(study)))["study"] == title
    others = tuple(other.id for other in project.studies if other is not study)
    write_pdf(replace(project, report=replace(project.report, omitted_studies=others)), written := io.BytesIO())
    assert "Format 3 (simulated data)" in pdf_pages(written.getvalue())[0]
