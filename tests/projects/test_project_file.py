import base64
import io
import json
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocviewer.analyses.confidence_band.options import ShowBand
from rocviewer.analyses.hull.options import ShowHull
from rocviewer.analyses.partial_area.options import PartialRange
from rocviewer.analyses.references.options import Reference, ReferencePoints
from rocviewer.analyses.subgroups.options import read_grouping
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.core.summaries import Span
from rocviewer.export.json_form import json_form
from rocviewer.export.long_tables import case_rows
from rocviewer.model.edits import study_edits, threshold_edits
from rocviewer.model.edits.project_edits import add_study
from rocviewer.model.project import Project, ReportDetails
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address, ClassNames, Settings, Threshold
from rocviewer.support.errors import InputError
from rocviewer.workflows import exporting
from rocviewer.workflows.projects import read_project, write_project
from tests.support import any_scores, count, pairwise_auc, study_of, table_text, view_of

FORMAT_1 = Path(__file__).with_name("format-1.rocv")
names = st.text(max_size=8)
thresholds = st.builds(
    Threshold,
    st.builds(Cut, st.sampled_from([">=", ">"]), any_scores)
    | st.sampled_from([Criterion(), Criterion("sens", 0.9), Criterion("cost", 2.5)]),
    st.booleans(),
    names,
)


@st.composite
def studies(draw):
    cells = draw(st.lists(any_scores | st.sampled_from(["", "<0.5", ">ULOQ", "clotted"]), max_size=8))
    truth = [1, 0, *draw(st.lists(st.sampled_from([0, 1, ""]), min_size=len(cells), max_size=len(cells)))]
    study = study_of(
        table_text([1, 0] * 4 + truth, x=[*range(8), 2, 1, *cells], site=["Nørd", "Süd"] * 5 + ["a\nb"] * len(cells))
    )
    study = threshold_edits.set_thresholds(study, 1, tuple(draw(st.lists(thresholds, min_size=1, max_size=3))))
    for edit in draw(
        st.lists(st.sampled_from([study_edits.swap_labels, lambda old: study_edits.flip_direction(old, 1)]), max_size=2)
    ):
        study = edit(study)
    options = (
        PartialRange(Span("sens", 0.8)),
        SecondFile(study.dataset),
        read_grouping(study.dataset, "site"),
        ReferencePoints((Reference(draw(names), 0.9, 0.8),)),
        ShowHull(),
    )
    for chosen in draw(st.lists(st.sampled_from(options), max_size=4)):
        study = study.choosing(chosen)
    own = Settings(0.9, "exact", draw(st.none() | st.just(0.02)), draw(st.integers(0, 9)))
    return replace(study, settings=own, class_names=ClassNames(draw(names), ""), is_agreement=draw(st.booleans()))


@st.composite
def projects(draw):
    details = ReportDetails(draw(names), notes=draw(names), logo=draw(st.binary(max_size=8)), omitted=("methods",))
    project = Project((draw(studies()),), details)
    return add_study(project, study_edits.swap_labels(project.current)) if draw(st.booleans()) else project


def saved(project, path):
    with path.open("wb") as stream:
        write_project(project, stream)
    return path


@settings(max_examples=30)
@given(projects())
def test_random_projects_come_back_whole(tmp_path_factory, project):
    again = read_project(saved(project, tmp_path_factory.mktemp("saved") / "a.rocv"))
    assert (again.report, again.place) == (project.report, project.place)
    for ours, theirs in zip(again.studies, project.studies, strict=True):
        assert replace(ours, dataset=None, options=()) == replace(theirs, dataset=None, options=())
        assert json_form(view_of(ours)) == json_form(view_of(theirs))
        assert list(case_rows(view_of(ours))) == list(case_rows(view_of(theirs)))
    assert len({study.dataset.table for study in again.studies}) == 1


def test_format_1_opens_for_good():
    """format-1.rocv is simulated and uses every feature. It is never remade: later versions must go on opening it."""
    project = read_project(FORMAT_1)
    with zipfile.ZipFile(FORMAT_1) as archive:
        stored = json.loads(archive.read("project.json"))
    (study,) = project.studies
    old = stored["settings"]
    report = stored["report"]
    for test, was in zip(study.tests, stored["classifiers"], strict=True):
        thresholds = [
            {"setting": vars(one.setting), "dragged": one.dragged, "name": one.name} for one in test.thresholds
        ]
        assert (vars(test) | {"column": test.score.column, "thresholds": thresholds}).items() >= was.items()
    assert study.settings == Settings(
        **{key: old[key] for key in ("confidence", "interval", "prevalence", "seed", "cost")}
    )
    assert vars(study.chosen(PartialRange).span) == old["partial"]
    assert (bool(study.chosen(ShowBand)), bool(study.chosen(ShowHull))) == (old["band"], old["hull"])
    assert [vars(point) for point in study.chosen(ReferencePoints).points] == stored["references"]
    for key in ("title", "analyst", "laboratory", "notes", "paper", "lists_cases"):
        assert getattr(project.report, key) == report[key]
    assert (list(project.report.omitted), study.is_agreement) == (report["omitted"], report["agreement"])
    assert project.report.logo == base64.b64decode(report["logo"])
    featured = study.tests[report["featured"]["classifier"]]
    # It opens at the test of its first page, and at the threshold that its calls went by.
    assert exporting.view_of(project, study).active == (featured.id, featured.thresholds[0].id)
    results = analyse(study)
    table = study.dataset.table
    rows = [
        (table.column("Biopsy").cell(row) != "Normal", float(table.column("Assay").cell(row).replace(",", ".")))
        for row in range(len(table))
        if table.column("Biopsy").cell(row) in ("Normal", "CIN2", "CIN3") and table.column("Assay").cell(row)
        for _ in range(int(table.column("Cases").cell(row)))
    ]
    truth, scores = zip(*rows, strict=True)
    assert results.tests[0].auc.value == float(pairwise_auc(truth, scores))
    assert vars(results.at(Address()).counts) == count(truth, scores, ">", 50.5)
    assert [one.scale.kind for one in results.tests] == ["number", "number", "titre", "grade", "number"]
    whole = json_form(view_of(study))
    assert whole["validation"]
    assert len(whole["groups"]) == 2
    assert len(whole["classifiers"]) == 4


def rewritten(change, path=FORMAT_1):
    content = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return content.getvalue()


def with_text(old, new):
    return lambda: rewritten(lambda name, data: data.replace(old, new) if name.endswith(".json") else data)


def with_arrays(array):
    def make():
        stream = io.BytesIO()
        np.save(stream, array)
        return rewritten(lambda name, data: stream.getvalue() if name.endswith("3.npy") else data)

    return make


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: FORMAT_1.read_bytes()[:4000], "cut off"),
        (lambda: b"", "cut off"),
        (lambda: FORMAT_1.read_bytes()[:300] + b"damage" + FORMAT_1.read_bytes()[306:], "damaged"),
        (with_text(b'"format": 1', b'"format": 3'), "newer version"),
        (with_text(b'"seed"', b'"sowing": 1, "seed"'), "field “sowing”"),
        (with_text(b'"sha256"', b'"md5": "", "sha256"'), "field “md5”"),
        (with_text(b'"confidence": 0.9', b'"confidence": 90'), "damaged"),
        (with_text(b'"rule": ">"', b'"rule": "<"'), "damaged"),
        (with_text(b'"visible": true', b'"visible": "yes"'), "damaged"),
        (with_arrays(np.zeros(2)), "damaged"),
        (with_arrays(np.array([print], dtype=object)), "damaged"),
    ],
)
def test_a_damaged_or_newer_project_is_refused_and_left_alone(tmp_path, make, words):
    path, content = tmp_path / "study.rocv", make()
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"study\.rocv: .*{words}"):
        read_project(path)
    assert path.read_bytes() == content


def test_a_migrated_project_saves_in_format_3_with_the_same_results(tmp_path):
    old = read_project(FORMAT_1)
    with zipfile.ZipFile(path := saved(old, tmp_path / "a.rocv")) as archive:
        assert json.loads(archive.read("project.json"))["format"] == 3
    assert json_form(view_of(read_project(path).current)) == json_form(view_of(old.current))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"studies"', b'"steps": [], "studies"', "field “steps”"),
        (b'"dragged"', b'"weight": 2, "dragged"', "field “weight”"),
        (b'"positive": ""', b'"positive": "", "equivocal": ""', "field “equivocal”"),
        (b'"non_case_rows"', b'"colours": [], "non_case_rows"', "field “colours”"),
        (b'"kind": "column"', b'"kind": "forest"', "kind of choice “forest”"),
        (b'"kind": "hull"', b'"kind": "calibration"', "kind of choice “calibration”"),
        (b'"key": "youden"', b'"key": "luckiest"', "criterion “luckiest”"),
        (b'"is_agreement": false', b'"is_agreement": "no"', "damaged"),
        (b'"dataset": 0', b'"dataset": 7', "damaged"),
        (b'"id": 1', b'"id": 0', "damaged"),
    ],
)
def test_what_format_2_does_not_know_is_refused_by_name(tmp_path, old, new, words):
    path = saved(Project((study_of(table_text([0, 1], x=[1, 2])).choosing(ShowHull()),)), tmp_path / "study.rocv")
    path.write_bytes(rewritten(lambda name, data: data.replace(old, new) if name.endswith(".json") else data, path))
    with pytest.raises(InputError, match=rf"study\.rocv: .*{words}"):
        read_project(path)


STALLING_SAVE = """
import sys, time
from pathlib import Path
from rocviewer.io.atomic import write_all
from rocviewer.workflows.projects import read_project, write_project

path = Path(sys.argv[1])
def write(stream):
    def stall(_share):
        if stream.tell() > 3000:
            stream.flush()
            path.with_name("midway").touch()
            time.sleep(60)
    write_project(read_project(path), stream, stall)
write_all([(path, write)])
"""


def test_a_save_that_is_killed_midway_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "study.rocv"
    path.write_bytes(FORMAT_1.read_bytes())
    with subprocess.Popen([sys.executable, "-c", STALLING_SAVE, path]) as saving:
        while not (tmp_path / "midway").exists():
            assert saving.poll() is None
            time.sleep(0.02)
        saving.kill()
    assert path.read_bytes() == FORMAT_1.read_bytes()
    assert any(part.stat().st_size for part in tmp_path.glob("*.part"))
