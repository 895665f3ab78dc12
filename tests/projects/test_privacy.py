"""Names are planted in every file, and every byte of what is saved is searched for them."""

import csv
import json
import shlex
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rocviewer.cli.analyze import run
from rocviewer.data.columns.identifying import could_identify
from rocviewer.data.table import Column, Table
from rocviewer.export.json_form import json_bytes
from rocviewer.model.edits.step_edits import with_steps
from rocviewer.model.results.results import analyse
from rocviewer.workflows.exporting import report_of, view_of
from rocviewer.workflows.privacy.sharing import copy_to_share
from rocviewer.workflows.privacy.walking import rewritten
from rocviewer.workflows.privacy.withholding import identifying_columns
from rocviewer.workflows.projects import read_project, write_project

FORMAT_2 = Path(__file__).with_name("format-2.rocv")
PHONE = 4_155_550_000
# Where the cases came from, and how many were left out on the way, is not in a copy to share.
NOT_FIGURES = {"source", "preparation", "notices", "excluded"}


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return b"\n".join(archive.read(name) for name in archive.namelist())


def found_in(path, *planted):
    content = unzipped(path).lower()
    texts = [text for text in planted if isinstance(text, str) and text.lower().encode() in content]
    numbers = [number for number in planted if not isinstance(number, str)]
    return texts + [number for number in numbers if np.float64(number).tobytes().lower() in content]


def numbers_in(part, at=""):
    if isinstance(part, dict | list):
        items = part.items() if isinstance(part, dict) else enumerate(part)
        inner = (numbers_in(item, f"{at}.{key}") for key, item in items if key not in NOT_FIGURES)
        return {place: number for numbers in inner for place, number in numbers.items()}
    return {at: part} if isinstance(part, int | float) else {}


def json_of(project):
    return [json.loads(json_bytes(view_of(project, study))) for study in project.studies]


def assert_same_figures(copy, original):
    figures = numbers_in(original)
    assert len(figures) > 30
    assert numbers_in(copy) == pytest.approx(figures, rel=1e-9)


def saved(project, path):
    with path.open("wb") as stream:
        write_project(project, stream)
    return read_project(path)


def rerun(project):
    for study in project.studies:
        changed, misfits = with_steps(study, study.dataset.steps)
        assert misfits == []
        project = project.with_study(changed)
    return project


@pytest.fixture(scope="module")
def everything():
    """The project with every kind of step and option, with names in each of its tables."""

    def planted(part):
        if not isinstance(part, Table):
            return part
        names = np.array([f"PLANTED {part.column('ID').cell(row)[-3:]}" for row in range(len(part))], object)
        return replace(part, columns=(Column("Who", None, names), *part.columns))

    return rewritten(read_project(FORMAT_2), planted)


@pytest.fixture(scope="module")
def its_json(everything):
    return json_of(everything)


def curves(project):
    """Quicker than the JSON, with its bootstraps. The standard errors follow the clusters."""
    tests = (test for study in project.studies for test in analyse(study).tests)
    return [figure for test in tests for figure in (test.curve.positives, test.auc.value, test.auc.se)]


def test_every_table_loses_its_names_and_no_figure_changes(everything, its_json, tmp_path):
    columns = identifying_columns(everything)
    assert (columns.unused, columns.clusters) == (("Who", "Patient"), ("Patient",))
    reopened = saved(everything.choosing_columns([], columns.unused), tmp_path / "p.rocv")
    assert found_in(tmp_path / "p.rocv", "PLANTED", '"P1"', "SIM-004") == ["SIM-004"]
    assert json_of(reopened) == its_json
    assert curves(rerun(reopened)) == curves(rerun(everything))


def test_a_copy_of_every_kind_of_step_and_option(everything, its_json, tmp_path):
    copy = saved(copy_to_share(everything), tmp_path / "p.rocv")
    planted = "PLANTED", '"P1"', "SIM-", "W-0", "simulated-", ".csv", "mistyped", "haemolysed", ': "Notes"'
    assert found_in(tmp_path / "p.rocv", *planted, everything.current.dataset.table.sha256) == []
    assert_same_figures(json_of(copy), its_json)
    assert curves(rerun(copy)) == pytest.approx(curves(everything))
    assert copy.studies[0].dataset.table.source.note.endswith("1 row left out by hand and 1 value corrected")
    assert report_of(copy).title == "Format 2 (simulated data)"


def write_rows(path, rows):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def visits(first, count=90):
    """Three rows to a patient, in no order."""
    random = np.random.default_rng(first)
    patients = random.permutation(np.arange(count) // 3) + first
    return [
        {
            "Name": f"PLANTED{patient:03}, Anne",
            "Phone": PHONE + patient,
            "Tube": f"TUBE-{first + row}",
            "Comment": f"GOSSIP about {first + row}" if row % 9 == 0 else "",
            "Ward": "WARD-" + "AB"[row % 2],
            "Age": 20 + row % 50,
            "y": "UNSURE, ask Dr Who" if row == 4 else "yes" if patient % 2 else "no",
            "x": {7: "ring RELATIVE", 8: "see DOCTOR", 9: "Equivocal"}.get(
                row, round(random.normal(5 + patient % 2), 2)
            ),
            "z": round(random.normal(5 + patient % 2), 2),
        }
        for row, patient in enumerate(patients.tolist())
    ]


@pytest.fixture
def analyze(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, first in (("SMITH-may.csv", 100), ("SMITH-june.csv", 200), ("SMITH-july.csv", 300)):
        write_rows(name, visits(first))
    joined = [{"Tube": row["Tube"], "Name": row["Name"], "Ward": row["Ward"].lower()} for row in visits(100)]
    write_rows("SMITH-wards.csv", joined)

    def analyze(*words):
        columns = ("--truth", "y", "--positive", "yes", "--negative", "no", "--score", "x", "--score", "z")
        is_project = words[0].endswith(".rocv")
        assert run([*(() if is_project else ("SMITH-may.csv", *columns)), *words, "--json", "out.json"]) == 0
        return json.loads(Path("out.json").read_text())

    return analyze


WAYS = {
    "plain": "--id Tube",
    "clusters": "--cluster Name --where Age>30 --band --at spec:0.9",
    "numbers as clusters": "--cluster Phone --where Age>30 --panel P z Age",
    "files as groups": "--append SMITH-june.csv --group File --cluster Name",
    "a renamed column": "--id Tube --join SMITH-wards.csv --group 'Ward (SMITH-wards)'",
    "other files": "--id Tube --cluster Name --validate SMITH-june.csv --apply SMITH-july.csv",
    "set aside": "--id Tube --cluster Name --validate-where Age>50",
    "treated texts": "--id Tube --equivocal Equivocal --invalid 'see DOCTOR' --treat 'ring RELATIVE=missing'",
    "by hand": "--id Tube --exclude TUBE-120 'REASON one' --correct TUBE-121 x 4 'REASON two'",
    "described": "--describe Age --describe Ward --panel P x Ward",
}


@pytest.mark.parametrize("way", WAYS)
def test_what_the_command_line_saves_and_shares(analyze, way):
    original = analyze(*shlex.split(WAYS[way]), "--save", "p.rocv", "--share", "s.rocv")
    private = "PLANTED", "GOSSIP", *range(PHONE + 100, PHONE + 330)
    assert found_in("p.rocv", *private, "WARD-A") == ["WARD-A"]
    assert numbers_in(analyze("p.rocv")) == numbers_in(original)
    assert_same_figures(json_of(rerun(read_project(Path("p.rocv")))), [original])
    assert found_in("s.rocv", *private, "TUBE-", "SMITH", "RELATIVE", "DOCTOR", "UNSURE", "REASON ") == []
    assert_same_figures(analyze("s.rocv"), original)
    assert_same_figures(json_of(rerun(read_project(Path("s.rocv")))), [original])


def test_a_copy_holds_only_the_cases_and_columns_in_use(analyze):
    analyze("--id", "Tube", "--where", "Age >= 60", "--share", "s.rocv")
    table = read_project(Path("s.rocv")).current.dataset.table
    assert [column.name for column in table.columns] == ["Tube", "y", "x", "z"]
    assert table.column("Tube").numbers.tolist() == list(range(1, 11))


def test_a_screened_record_number_is_shared_as_ranks(analyze):
    original = analyze("--id", "Tube", "--screen", "--share", "s.rocv")
    assert "Phone" in [marker["name"] for marker in original["screen"]]
    assert found_in("s.rocv", *range(PHONE + 100, PHONE + 130)) == []
    assert analyze("s.rocv")["screen"] == original["screen"]


def test_a_copy_of_a_column_for_each_group(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text("Name,ill,well\nPLANTED A,5,1\nPLANTED B,ring RELATIVE,4\nPLANTED C,3,2\nPLANTED D,6,\n")
    assert run(["d.csv", "--columns", "ill,well", "--share", "s.rocv"]) == 0
    assert found_in("s.rocv", "PLANTED", "RELATIVE") == []
    copy = read_project(Path("s.rocv"))
    assert [json_of(one)[0]["classifiers"][0]["auc"]["value"] for one in (copy, rerun(copy))] == [8 / 9] * 2


def test_what_a_step_said_of_a_column_goes_with_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"ID": row // 2, "Phone": "PLANTED's mother" if row == 3 else PHONE + row, "y": row // 2 % 2, "x": row}
        for row in range(60)
    ]
    write_rows("d.csv", rows)
    words = ["d.csv", "--truth", "y", "--score", "x", "--id", "ID", "--replicates", "mean"]
    assert run([*words, "--save", "p.rocv"]) == 0
    assert found_in("p.rocv", "PLANTED", PHONE + 0.5, PHONE + 1) == []


def test_stand_ins_match_nothing_in_a_later_file(analyze):
    analyze("--cluster", "Name", "--save", "p.rocv")
    dataset = read_project(Path("p.rocv")).current.dataset
    stand_ins = dataset.table.column("Name").texts
    names = [row["Name"] for row in visits(100)]
    assert len(set(zip(names, stand_ins, strict=True))) == len(set(stand_ins)) == 30
    assert not set(stand_ins) & set(names)


def test_a_placeholder_for_a_patient_still_stands_alone(analyze):
    rows = [row | {"Patient ID": "NL" if at % 4 == 0 else f"PLANTED{at // 3}"} for at, row in enumerate(visits(100))]
    write_rows("SMITH-may.csv", rows)
    original = analyze("--save", "p.rocv", "--share", "s.rocv")
    for name in ("p.rocv", "s.rocv"):
        assert found_in(name, "PLANTED") == []
        assert read_project(Path(name)).current.settings.cluster == "Patient ID"
        assert_same_figures(json_of(rerun(read_project(Path(name)))), [original])


def test_a_kept_column_stays_until_it_is_dropped(analyze, capsys):
    analyze("--keep-column", "name", "--save", "a.rocv")
    assert "leaves out “Phone”, “Tube” and “Comment”" in capsys.readouterr().err
    analyze("a.rocv", "--save", "b.rocv")
    assert found_in("b.rocv", "PLANTED", "GOSSIP") == ["PLANTED"]
    analyze("b.rocv", "--drop-column", "Name", "--save", "c.rocv")
    assert found_in("c.rocv", "PLANTED") == []
    assert run(["b.rocv", "--drop-column", "x", "--save", "d.rocv"]) == 2
    assert run(["b.rocv", "--keep-column", "Nmae", "--save", "d.rocv"]) == 2


def test_a_column_in_a_formula_or_the_report_is_in_use(analyze):
    analyze("--where", "missing(Comment)", "--pdf-column", "Name", "--save", "p.rocv")
    assert found_in("p.rocv", "PLANTED", "GOSSIP", "TUBE-") == ["PLANTED", "GOSSIP"]


def test_an_older_project_keeps_its_columns(analyze):
    analyze(str(FORMAT_2), "--save", "p.rocv")
    assert found_in("p.rocv", '"P1"') == ['"P1"']


def texts(name, cells):
    return Column(name, None, np.array(cells, object))


@pytest.mark.parametrize("name", ["Name", "PatientName", "LAST_NAME", "Nachname", "DOB", "Date of birth", "Address 2"])
def test_columns_that_identify_by_their_name(name):
    assert could_identify(texts(name, ["a", "b"] * 20))


@pytest.mark.parametrize(
    ("column", "identifies"),
    [
        (Column("MRN", np.arange(40.0), None), True),
        (Column("Hospital no", np.arange(40.0), None), True),
        (texts("Who", [f"Smith {row // 3}x" for row in range(120)]), True),
        (texts("Remark", ["ring her son", *[""] * 99]), True),
        (Column("Coded", np.arange(3.0), None, {0.0: "Anne", 1.0: "Bert", 2.0: "Cleo"}), True),
        (Column("Birth weight", np.arange(40.0), None), False),
        (Column("Case", np.arange(40.0) % 2, None), False),
        (texts("Test name", ["CRP", "PCT"] * 20), False),
        (texts("Sample", ["serum", "plasma"] * 20), False),
        (texts("CRP", ["<5", "QNS", *(f"{row}.5 mg/L" for row in range(40))]), False),
    ],
)
def test_columns_that_identify_by_their_cells(column, identifies):
    assert could_identify(column) == identifies
