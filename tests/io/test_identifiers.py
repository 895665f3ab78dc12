import pytest

from rocviewer.data.columns.guess import survey
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.io.test_workbooks import workbook
from tests.support import source_of, study_of, table_text

TRUTH = [0, 1] * 10
SCORES = [n + 0.5 for n in range(20)]
TWICE = [f"P{n // 2}" for n in range(20)]
ONCE = [f"S{n}" for n in range(20)]
NAMES = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di") for last in ("Lee", "Ray", "Fox", "Orr", "Poe")]


def dataset(columns, **choice):
    return study_of(table_text(TRUTH, x=SCORES, **columns), **choice).dataset


@pytest.mark.parametrize(
    "name",
    [
        "part_id",
        "PatientID",
        "Patient Nr.",
        "pat_no",
        "PATID",
        "id_patient",
        "USUBJID",
        "Unique Subject ID",
        "Sample #",
        "IDNUM",
        "SEQN",
        "respondent_id",
        "Infant No",
    ],
)
def test_names_of_ids(name):
    cases = dataset({name: TWICE})
    assert cases.repeated_ids.column == name
    assert cases.repeated_ids.count == 10
    assert cases.id_column is None


@pytest.mark.parametrize(
    "name",
    ["Sample type", "Patient group", "site_id", "Plate No", "part", "Lab", "Lipid", "No. of patients", "Hospital ID"],
)
def test_names_of_other_things(name):
    assert dataset({name: TWICE}).repeated_ids is None


def test_kinds_of_sample_are_no_ids():
    assert dataset({"Sample": ["serum", "plasma", "urine", "swab"] * 5}).repeated_ids is None


def test_the_named_column_is_checked_beside_the_recognised_ones():
    columns = {"Patient": TWICE, "Tube": ONCE, "Cage": ["a", "b"] * 10}
    assert dataset(columns, id="tube").repeated_ids.column == "Patient"
    cases = dataset(columns, id=" cage")
    assert cases.id_column.name == "Cage"
    assert cases.repeated_ids.count == 2
    with pytest.raises(InputError, match="no column “Box”"):
        dataset(columns, id="Box")


@pytest.mark.parametrize(
    ("pair", "is_same"),
    [(("ab1", "AB1"), True), ((" A1 ", "A1"), True), (("007", "7"), True), (("A07", "A7"), False), (("", ""), False)],
)
def test_spellings_of_an_id(pair, is_same):
    assert bool(dataset({"Tube": [*pair, *ONCE[2:]]}, id="Tube").repeated_ids) == is_same


def test_a_number_and_its_text_are_one_id():
    rows = [["Tube", "truth", "x"], [7, 1, 2], [8, 0, 1], ["007", 1, 3]]
    content = workbook(Data=lambda sheet: [sheet.write_row(n, 0, row) for n, row in enumerate(rows)])
    assert study_of(content, id="Tube").dataset.repeated_ids.count == 1


@pytest.mark.parametrize(
    ("columns", "offered"),
    [
        ({"Patient name": NAMES, "MRN": ONCE, "Sample ID": ONCE}, "Sample ID"),
        ({"Patient": NAMES}, None),
        ({"ID": [f"{name} 1970" for name in NAMES]}, None),
        ({"Well": ONCE}, None),
        ({"Sample ID": ONCE, "PatientID": TWICE}, "PatientID"),
        ({"Sample ID": ONCE, "Patient": NAMES[:10] * 2}, None),
    ],
)
def test_the_offered_id_is_no_name_and_hides_no_repeats(columns, offered):
    assert survey(read_table(source_of(table_text(TRUTH, x=SCORES, **columns)))).guess.id == offered
