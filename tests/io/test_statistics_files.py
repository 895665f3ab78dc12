import datetime
import io
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.io.statistics_files import read_spss, read_stata
from rocviewer.support.errors import InputError
from tests.support import scores_of, source_of, study_of

FRAME = pd.DataFrame({"truth": [0, 0, 1, 1], "x": [6.1, 0.3, 1e11, 2.5], "note": ["aXb", "YYg", "cafX", ""]})
LABELS = {"truth": {0: "case", 1: "control"}, "x": {7: "iXl"}}


@pytest.fixture
def saved(tmp_path):
    def save(kind, frame=FRAME, **options):
        getattr(pyreadstat, f"write_{kind}")(frame, tmp_path / "a", **options)
        return (tmp_path / "a").read_bytes()

    return save


def by_pandas(frame, **options):
    content = io.BytesIO()
    frame.to_stata(content, write_index=False, **options)
    return content.getvalue()


def accepted_cuts(read, content):
    """A parser's own exception is a refusal too, since it ends the child process."""
    grids = {}
    for size in range(3, len(content)):
        try:
            grids[size] = read(content[:size], Reading())
        except (InputError, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, struct.error):
            continue
    return grids


@pytest.mark.parametrize("version", [114, 118])
def test_single_precision_is_read_as_typed_and_double_stays_exact(version):
    frame = FRAME.assign(x=np.float32([6.1, 0.3, 1e11, np.nan]), y=[0.1 + 0.2, 1, 2, 3])
    study = study_of(by_pandas(frame, version=version), scores=("x", "y"))
    assert scores_of(study) == [6.1, 0.3, 1e11, None]
    assert scores_of(study, "y")[0] == 0.30000000000000004


def test_a_rule_on_a_single_precision_reference_takes_the_value_itself():
    study = study_of(by_pandas(FRAME.assign(truth=np.float32([6.1, 6, 6.2, 5]))), positive=(">=6.1",))
    assert study.dataset.truth.positive.tolist() == [True, False, True, False]


@pytest.mark.parametrize("version", [13, 14])
def test_a_stata_file_cut_anywhere_is_refused(saved, version):
    content = saved("dta", variable_value_labels=LABELS, version=version)
    assert accepted_cuts(read_stata, content) == {}
    with pytest.raises(InputError, match=r"data\.csv: This Stata file is damaged or cut off"):
        read_table(source_of(content[:-60]))


@pytest.mark.parametrize("writer", [8, 10, 12, "<", ">"])
def test_an_old_stata_file_is_refused_unless_cut_between_sets_of_labels_and_never_flips(saved, writer):
    if isinstance(writer, int):
        content = saved("dta", variable_value_labels=LABELS, version=writer)
    else:
        content = by_pandas(FRAME, value_labels=LABELS, version=114, byteorder=writer)
    assert read_stata(content, Reading()).columns[0].labels == LABELS["truth"]
    before_truth, _before_x = accepted_cuts(read_stata, content)
    with pytest.raises(InputError, match="label missing"):
        study_of(content[:before_truth])
    assert study_of(content[:before_truth], positive=("0",)).dataset.truth.positive.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("options", [{}, {"row_compress": True}, {"compress": True}])
def test_an_spss_file_cut_anywhere_is_refused(saved, options):
    assert accepted_cuts(read_spss, saved("sav", variable_value_labels=LABELS, **options)) == {}


@pytest.mark.parametrize("options", [{}, {"row_compress": True}])
def test_an_spss_file_that_states_no_number_of_cases_is_refused_when_cut_inside_one(saved, options):
    content = bytearray(saved("sav", pd.concat([FRAME] * 3), **options))
    struct.pack_into("<i", content, 80, -1)
    assert read_spss(bytes(content), Reading()).length == 12
    lengths = [grid.length for grid in accepted_cuts(read_spss, bytes(content)).values() if grid.length > 2]
    assert lengths == list(range(3, 12))


@pytest.mark.parametrize(("kind", "shown_as"), [("sav", "DATE11"), ("dta", "%td")])
@pytest.mark.parametrize("odd", [9e13, -9e13])
def test_an_impossible_date_spoils_no_other_column(saved, kind, shown_as, odd):
    frame = FRAME.assign(seen=[1, 2, 3, odd], born=[datetime.date(1970, 1, 2)] * 4)
    table = read_table(source_of(saved(kind, frame, variable_format={"seen": shown_as})))
    assert table.column("x").cell(0) == "6.1"
    assert table.column("born").cell(0) == "1970-01-02"


@pytest.mark.parametrize(("kind", "read"), [("sav", read_spss), ("dta", read_stata)])
def test_a_latin_1_byte_is_read_beside_utf_8(saved, kind, read):
    content = saved(
        kind, FRAME.rename(columns={"note": "Größe_à"} if kind == "sav" else {}), variable_value_labels=LABELS
    )
    for old, new in ((b"aXb", b"a\xb5b"), (b"YYg", b"\xb5\xb5g"), (b"cafX", b"caf\xe9"), (b"iXl", "ïl".encode())):
        content = content.replace(old, new)
    _, x, note = read(content, Reading()).columns
    assert note.texts.tolist() == ["aµb", "µµg", "café", ""]
    assert x.labels == {7: "ïl"}
    assert note.name == ("Größe_à" if kind == "sav" else "note")


@pytest.mark.parametrize(("kind", "read"), [("sav", read_spss), ("dta", read_stata)])
@pytest.mark.parametrize("stray", [b"a\xb5b", b"a\x81b"])
def test_a_stray_byte_in_a_note_spoils_no_other_column(saved, kind, read, stray):
    frame = FRAME.assign(note=["aXb", "µg", "", ""], site=["Łódź", "Köln", "北京", ""])
    _, x, _, site = read(saved(kind, frame).replace(b"aXb", stray), Reading()).columns
    assert x.cell(0) == "6.1"
    assert site.texts.tolist() == ["Łódź", "Köln", "北京", ""]


@pytest.mark.parametrize(("kind", "read"), [("sav", read_spss), ("dta", read_stata)])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [("latin-1", "äöü"), ("L1", "äöü"), ("mac-roman", "äöü"), ("cp1251", "нет"), ("euc_kr", "a양")],
)
def test_any_python_name_of_an_encoding(saved, kind, read, encoding, text):
    content = saved(kind).replace(b"aXb", text.encode(encoding))
    assert read(content, Reading(encoding=encoding)).columns[2].cell(0) == text


def test_an_unknown_encoding_is_not_blamed_on_the_file(saved):
    with pytest.raises(InputError, match="“klingon” is not a known encoding"):
        read_table(source_of(saved("sav")), Reading(encoding="klingon"))


def test_the_code_page_that_an_spss_file_declares(saved):
    content = saved("sav").replace(struct.pack("<i", 65001), struct.pack("<i", 1251))
    content = content.replace(struct.pack("<i", 5) + b"UTF-8", struct.pack("<i", 12) + b"windows-1251")
    assert read_spss(content.replace(b"aXb", "нет".encode("cp1251")), Reading()).columns[2].cell(0) == "нет"
