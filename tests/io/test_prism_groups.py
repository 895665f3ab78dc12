import io
import json
import zipfile

import pytest

from rocviewer.data.cells import words
from rocviewer.data.choice import GROUP_SCORE, ColumnChoice
from rocviewer.data.columns.guess import survey
from rocviewer.data.table import Reading
from rocviewer.io import limits
from rocviewer.io.prism import read_prism
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from rocviewer.workflows.opening import open_study
from tests.io.test_prism import cells, column, prism, table
from tests.support import source_of

REPLICATES = prism(table("CRP", column("Ill", "5|6", "|7", "8|9"), column("Well", "1|2", "3", "")))


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as target:
        for name, member in members.items():
            target.writestr(name, member if isinstance(member, str) else json.dumps(member))
    return content.getvalue()


def prism_10(values='007,5,"6,5",1,2\nb,7,8,3,\n', data_format="y_replicates"):
    excluding = {"cellAttributes": [{"rows": "1~1", "attributes": ["EXCLUDED"]}]}
    layout = {"uid": "T", "dataFormat": data_format, "rowTitlesDataSet": "R", "dataSets": ["A", "B"]}
    return archive(
        {
            "document.json": {"sheets": {"data": ["S"]}},
            "data/sheets/S/sheet.json": {"title": "CRP", "table": layout},
            "data/tables/T/data.csv": values,
            "data/sets/R.json": {"replicates": [{}]},
            "data/sets/A.json": {"title": {"string": "Ill"}, "replicates": [{}, excluding]},
            "data/sets/B.json": {"title": "Well", "replicate ranges": [{"range": "0~1", "replicate": {}}]},
        }
    )


def pooled(content, *groups):
    return open_study(source_of(content), ColumnChoice(groups=groups)).dataset


def test_a_prism_10_file():
    assert cells(read_table(source_of(prism_10())), 2) == {
        "Row title": ["007", "b"],
        "Ill 1": ["5", "7"],
        "Ill 2": ["6.5", f"8 {words.EXCLUDED_IN_PRISM}"],
        "Well 1": ["1", "3"],
        "Well 2": ["2", ""],
    }


@pytest.mark.parametrize("content", [prism_10()[:-40], prism_10("a,1,2,3,4,5\n")], ids=["cut", "shifted"])
def test_a_damaged_prism_10_file_is_refused(content):
    with pytest.raises(InputError, match="damaged or cut off"):
        read_table(source_of(content))


def test_the_limit_holds_for_what_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="Unpacked"):
        read_prism(prism_10(), Reading())


def test_a_group_pools_its_replicates_and_each_case_knows_its_cell():
    dataset = pooled(REPLICATES, "ill", "Well")
    values = dataset.scores[GROUP_SCORE].values
    assert sorted(values[dataset.truth.positive]) == [5, 6, 7, 8, 9]
    assert sorted(values[dataset.truth.negative]) == [1, 2, 3]
    assert dataset.truth.positive_name == "Ill"
    for case, value in enumerate(values):
        row, name = dataset.cell_of(case, GROUP_SCORE)
        assert dataset.table.column(name).numbers[row] == value


@pytest.mark.parametrize(("titles", "groups"), [(("Controls", "Patients"), ("Patients", "Controls")), ("AB", None)])
def test_groups_are_guessed_only_from_plain_titles(titles, groups):
    content = prism(table("T", *(column(title, "1|2", "3|4") for title in titles)))
    assert survey(read_table(source_of(content))).guess == ColumnChoice(groups=groups)


def test_a_subcolumn_cannot_be_in_both_groups():
    with pytest.raises(InputError, match="“Ill 2” cannot be both"):
        pooled(REPLICATES, "Ill", "Ill 2")


@pytest.mark.parametrize(
    "content",
    [prism_10(data_format="y_sd"), prism(table("T", column("Ill", "5", "1"), column("Well", "2", "1"), y_format="SD"))],
    ids=["prism", "pzfx"],
)
def test_summaries_are_never_pooled(content):
    with pytest.raises(InputError, match=r"no column “Ill”.*“Ill mean”"):
        pooled(content, "Ill", "Well")


def test_two_groups_with_one_title_stay_apart():
    grid = read_prism(prism(table("T", column("A", "1", "2"), column("A", "3", "4"))), Reading())
    assert [column.replicate_of for column in grid.columns] == ["A", "A", "A (2)", "A (2)"]
