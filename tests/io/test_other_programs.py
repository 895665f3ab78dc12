import locale

import pytest

from rocviewer.cli.analyze import run
from rocviewer.cli.remedies import for_command_line
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from rocviewer.workflows.opening import open_study
from tests.io.test_prism_groups import archive
from tests.support import notices_of, scores_of, source_of, study_of

ROWS = "truth,x\n1,5\n0,1\n1,4\n0,2\n"
COUNTS = "truth,x\n1,61\n0,62\n1,63\n0,64\n"
REDCAP = "record_id,redcap_event_name,truth,x\n" + "".join(
    f"{record},enrol_arm_1,{record % 2},\n{record},lab_arm_1,,{x}\n" for record, x in enumerate([1.5, 5.5, 2.5, 4.5], 1)
)


@pytest.mark.parametrize(
    ("members", "program"), [(["xdata.json"], "jamovi"), (["xdata.json", "analyses.json"], "JASP")]
)
def test_jamovi_and_jasp_are_named(members, program):
    with pytest.raises(InputError, match=f"a {program} file.*Export.*CSV"):
        read_table(source_of(archive(dict.fromkeys(members, ""))))


@pytest.mark.parametrize(
    ("first", "second", "sheets"),
    [
        ('"DataType:","Median"', '"DataType:","Count"', ("Median", "Count")),
        ("DataType:,Median,,,", "DataType:,Net MFI,,,", ("Median", "Net MFI")),
        ("Plate: 1", "Plate: 2", ("Plate 1", "Plate 2")),
    ],
)
def test_blocks_are_sheets(first, second, sheets):
    content = f"Program,Reader\n\n{first}\n{ROWS}\n{second}\n{COUNTS}"
    with pytest.raises(InputError, match=f"“{sheets[0]}” and “{sheets[1]}”"):
        study_of(content)
    assert scores_of(study_of(content, Reading(sheet=sheets[0]))) == [5, 1, 4, 2]
    assert scores_of(study_of(content, Reading(sheet=sheets[1]))) == [61, 62, 63, 64]


def test_lines_of_details_above_one_table_make_no_sheets():
    assert read_table(source_of(f"Note:,first\n\nNote:,second\nOperator:,AB\n{ROWS}")).sheets == ()


def test_redcap_s_rows_are_refused_until_they_are_combined():
    with pytest.raises(InputError, match="REDCap") as refusal:
        study_of(REDCAP)
    assert '--id "record_id" --replicates first' in for_command_line(refusal.value)
    choice = ColumnChoice("truth", scores=("x",))
    study = open_study(source_of(REDCAP), choice, steps=[Replicates("record_id", "first")])
    assert scores_of(study) == [1.5, 5.5, 2.5, 4.5]


def test_redcap_s_visits_with_a_truth_of_their_own_are_cases():
    content = "record_id,redcap_event_name,truth,x\n1,a,1,5\n1,b,0,1\n2,a,1,\n2,b,,2\n3,a,0,3\n"
    assert study_of(content).dataset.positives == 2


@pytest.mark.parametrize(("page", "name"), [("cp1250", "Stężenie"), ("cp1251", "Маркер"), ("cp936", "标志物")])
@pytest.mark.parametrize("is_unicode", [False, True])
def test_the_workstation_s_code_page_is_detected(monkeypatch, page, name, is_unicode):
    monkeypatch.setattr(locale, "getencoding", lambda: page)
    content = ROWS.replace("x", name).encode("utf-8" if is_unicode else page)
    assert read_table(source_of(content)).columns[1].name == name


def test_an_error_that_quotes_doubtful_letters_names_the_way_out(monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    with pytest.raises(InputError) as refusal:
        study_of(ROWS.replace("x", "Stężenie").encode("cp1250"))
    assert for_command_line(refusal.value).count("with --encoding") == 1
    assert "Encoding" in str(refusal.value)


@pytest.mark.parametrize(
    "content", [ROWS.replace("x", "Größe").encode(), f"µ\n{ROWS.replace('x', 'y')}".encode("cp1252")]
)
def test_other_errors_do_not(content):
    with pytest.raises(InputError) as refusal:
        study_of(content)
    assert "--encoding" not in for_command_line(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_notice_that_quotes_doubtful_letters_names_the_way_out(encoding, tmp_path, capsys):
    rows = "".join(f"{row % 2},{row}\n" for row in range(60)) + "1,hämolytisch\n" * 3
    content = f"truth,x\n{rows}".encode(encoding)
    message = notices_of(study_of(content))["unreadable"]
    assert ("another encoding" in message) == (encoding == "cp1252")
    assert "--encoding" not in message

    (tmp_path / "data.csv").write_bytes(content)
    assert run([str(tmp_path / "data.csv"), "--truth", "truth", "--score", "x"]) == 0
    [line] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("notice [unreadable]")]
    assert ("--encoding" in line) == (encoding == "cp1252")


def test_the_second_of_two_names_that_differ_in_case_never_gives_the_first():
    table = read_table(source_of("truth,CRP,crp\n1,5,50\n0,1,10\n"))
    with pytest.raises(InputError, match=r"called “crp \(2\)”"):
        table.column("crp")
    assert table.column("CRP").cell(0) == "5"
    assert table.column("TRUTH").cell(0) == "1"
