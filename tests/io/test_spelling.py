"""An ID keeps its spelling, whatever its column is called; and each column has its own decimal mark."""

import pytest

from rocviewer.data.cells.numbers import is_mark_open
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.clusters import read_clusters
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.ids import groups_by
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare, prepared_dataset
from rocviewer.io.reader import read_table
from rocviewer.io.text import spelling
from rocviewer.model.project import Project
from rocviewer.workflows.projects import read_project, write_project
from tests.preparing.tables import records
from tests.support import source_of, study_of

MANY = [f"{rack}.{place}" for rack in range(1, 300) for place in range(1, 10)]


def table_of(text):
    return read_table(source_of(text, "data.csv"))


def tubes(ids, name="x", separator=","):
    rows = [("Tube", f"y{name}", name), *((tube, str(row % 2), str(row)) for row, tube in enumerate(ids))]
    return table_of("\n".join(map(separator.join, rows)))


def cells(table, name="Tube"):
    return [table.column(name).cell(row) for row in range(len(table))]


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    "ids",
    [
        ["6.10", "6.11", "6.12", "6.20"],
        ["1.1", "1.2", "2.10", "3"],
        ["10e4", "100000", "1000e2", "7"],
        ["2.04568E+11", "2.04568E+11", "204568000000", "5"],
        [*MANY, "1.10", "300.1"],
        [*map(str, range(1, 3000)), "10e2", "3001"],
    ],
)
def test_cells_read_as_they_were_written(ids, is_large, monkeypatch):
    if is_large:
        monkeypatch.setattr(spelling, "WHOLLY_READ_BYTES", 16)
        monkeypatch.setattr(spelling, "_SAMPLED_CELLS", 0)
    assert cells(tubes(ids)) == ids


def test_measurements_stay_numbers():
    column = tubes(["4.50", "3", "2.25", "1.2e-05"]).column("Tube")
    assert column.numbers.tolist() == [4.5, 3, 2.25, 1.2e-05]


def test_a_join_goes_by_the_spelling():
    join = Join(tubes(["6.10", "6.11", "6.20"], "z"), "Tube", "Tube")
    assert [row["z"] for row in records(tubes(["6.1", "6.2", "6.11"]), join)] == ["", "", "1"]


def test_whole_numbers_join_however_a_program_wrote_them():
    join = Join(tubes(["7.0", "8.0", "1e+05"], "z"), "Tube", "Tube")
    assert [row["z"] for row in records(tubes(["100000", "7", "8"]), join)] == ["2", "0", "1"]


def test_ids_with_a_decimal_comma_join_as_numbers_and_as_texts():
    join = Join(tubes(["6,10", "6,1", "A7"], "z", ";"), "Tube", "Tube")
    assert [row["z"] for row in records(tubes(["6,1", "6,10", "6,2"], separator=";"), join)] == ["1", "0", ""]


def test_appended_ids_stay_apart():
    first = tubes(["1.1", "1.2", "1.11"])
    steps = [Append(tubes(["1.10", "1.11", "1.20"]))]
    table = prepare(first, steps, ())[0].table
    assert groups_by(table.column("Tube"), 6).codes.tolist() == [0, 1, 2, 3, 2, 4]
    assert CaseName("Tube", "1.10").rows_in(table).tolist() == [3]
    assert CaseName("Tube", "1.1").rows_in(table).tolist() == [0]
    clusters = read_clusters(prepared_dataset(first, steps, ColumnChoice("yx", scores=("x",))), "Tube")
    assert len(set(clusters.tolist())) == 5
    assert clusters[2] == clusters[4]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_saved_project_keeps_the_spelling(is_large, monkeypatch, tmp_path):
    if is_large:
        monkeypatch.setattr(spelling, "WHOLLY_READ_BYTES", 16)
    study = study_of("Tube,truth,x\n6.10,1,4\n6.11,0,3\n6.20,1,5\n6.21,0,1\n", id="Tube")
    with (tmp_path / "a.rocv").open("wb") as stream:
        write_project(Project((study,)), stream)
    assert cells(read_project(tmp_path / "a.rocv").current.dataset.table) == ["6.10", "6.11", "6.20", "6.21"]


BOTH_MARKS = "y;point;comma;open\n1;2.5;8,66;1.250\n0;3;1,61;980\n1;6.25;7;2.100\n0;1;2,5;700\n"


def test_each_column_of_a_file_with_both_marks_has_its_own():
    table = table_of(BOTH_MARKS)
    scores = prepared_dataset(table, (), ColumnChoice("y", scores=("point", "comma"))).scores
    assert scores["point"].values.tolist() == [2.5, 3, 6.25, 1]
    assert scores["comma"].values.tolist() == [8.66, 1.61, 7, 2.5]
    assert [column.name for column in table.columns[1:] if is_mark_open(table, column)] == ["open"]


def test_both_marks_are_told_from_none():
    assert table_of(BOTH_MARKS).shows_both_marks
    assert not table_of("y;x\n1;1.250\n0;980\n1;700\n").shows_both_marks


def test_an_appended_file_with_both_marks_goes_column_by_column():
    first = table_of("y;a;b\n1;<0,5;<0,5\n0;1,5;1,5\n")
    second = table_of("y;a;b\n1;<0.25;<0,25\n0;1.234;1,234\n")
    scores = prepared_dataset(first, [Append(second)], ColumnChoice("y", scores=("a", "b"))).scores
    assert scores["a"].values[3] == 1.234
    assert scores["b"].values[3] == 1.234
