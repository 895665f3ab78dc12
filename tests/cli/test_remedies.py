"""Only the command line knows how its flags are spelled."""

import pickle
import re
from pathlib import Path

import pytest

import rocviewer
from rocviewer.cli.remedies import IN_FLAGS, for_command_line
from rocviewer.data.notice import KINDS
from rocviewer.support.errors import InputError
from rocviewer.support.remedies import Remedy


@pytest.mark.parametrize("folder", ["data", "io", "model", "support"])
def test_the_lower_layers_spell_no_flag(folder):
    paths = list((Path(rocviewer.__file__).parent / folder).rglob("*.py"))
    assert paths
    assert [path.name for path in paths if re.search(r"(?<!-)--[a-z{]", path.read_text(encoding="utf-8"))] == []


def test_every_remedy_is_worded():
    of_notices = {Remedy.ANSWER, *(kind.remedy for kind in KINDS.values())}
    assert set(IN_FLAGS) == set(Remedy) - of_notices


def test_a_way_out_survives_the_process_that_reads_workbooks():
    error = InputError("Rows are parted.", "Combine them.", Remedy.COMBINE_RECORDS, column="{id}")
    assert '--id "{id}"' in for_command_line(pickle.loads(pickle.dumps(error)))


def test_a_consequence_keeps_the_way_out():
    error = InputError("No sheet “Ż”.", "Choose one.", Remedy.CHOOSE_SHEET)
    error.may_be_garbled = True
    explained = error.explaining("It no longer fits.")
    assert "--sheet" in for_command_line(explained)
    assert "--encoding" in for_command_line(explained)
    assert "--" not in str(explained)
