import pytest

from rocviewer.data.table import Reading, Source
from rocviewer.io import limits
from rocviewer.io.reader import read_table
from rocviewer.io.text import blocks
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Cancelled
from tests.support import left_out, scores_of, source_of, study_of

PLAIN = "id,truth,x\nS1,pos,1.5\nS2,neg,2\nS3,pos,30.25\nS4,neg,0.5\n"
SCORES = [1.5, 2, 30.25, 0.5]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def names(content, **reading):
    return [column.name for column in read_table(source_of(content), Reading(**reading)).columns]


@pytest.mark.parametrize(
    "content",
    [
        GERMAN,
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", ", "),
        GERMAN.replace(";", "   "),
        "sep=!\n" + PLAIN.replace(",", "!"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace("5\n", "5,\n"),
        PLAIN.replace("\n", ",\n").replace("x,", "x"),
        PLAIN.replace(",", ",,"),
        PLAIN.replace("\n", "\n\n,,\n \n"),
        PLAIN.replace("S2", '"S2, with\na ""note"""'),
        PLAIN.replace("S2", '5" tube'),
        "".join(f'"{line}"\n' for line in PLAIN.splitlines()),
        "Run 7, plate 2\n# exported\n\nOperator:,AB\n" + PLAIN,
        "Instrument,Model 5,Lab 2\nDate,2026,12\n\n" + PLAIN,
        "Prüfbericht, Gerät 2;;\n;;\n" + GERMAN,
        PLAIN.replace("truth", " TRUTH "),
        PLAIN + "\x1a",
        ("µ\n" + PLAIN).encode("cp1252") + bytes(40),
        *(("µ\n" + PLAIN).encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
    ],
)
def test_a_file_as_saved_reads_like_a_clean_one(content):
    study = study_of(content)
    assert scores_of(study) == SCORES
    assert left_out(study) == {}


def test_other_encodings_are_named():
    assert names(PLAIN.replace("id", "Проба").encode("cp1251"), encoding="cp1251")[0] == "Проба"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (PLAIN.split("\n", 1)[1], ["Column 1", "Column 2", "Column 3"]),
        ("pos,HSIL\nneg,NILM\npos,HSIL\nneg,NILM\n", ["Column 1", "Column 2"]),
        ("pos;1,5\nneg;2,5\npos;3,5\nneg;4,5\n", ["Column 1", "Column 2"]),
        ("S0,pos,clotted\n" + PLAIN.split("\n", 1)[1], ["Column 1", "Column 2", "Column 3"]),
        ("Biopsy,Smear\npos,HSIL\nneg,NILM\npos,LSIL\nneg,NILM\n", ["Biopsy", "Smear"]),
        ("truth,CRP,crp,CRP (2)\n1,1,2,3\n0,4,5,6\n", ["truth", "CRP", "crp (3)", "CRP (2)"]),
        (",truth,x\n1,pos,2\n2,neg,3\n", ["Column 1", "truth", "x"]),
        ("class,450,620,700\npos,1.5,2,3\nneg,2.5,3,4\npos,1,2,3\nneg,5,5,5\n", ["class", "450", "620", "700"]),
        ("Operator,AB\nRun,2\ntruth,x\n1,5\n0,3\n1,4\n0,2\n", ["truth", "x"]),
        ("truth,25OHD\n1,5\n0,3\n1,4\n0,2\n", ["truth", "25OHD"]),
    ],
)
def test_header_is_found_or_known_to_be_absent(content, expected):
    assert names(content) == expected


def test_header_row_overrides():
    assert names(PLAIN, header_row=2) == ["S1", "pos", "1.5"]
    assert names(PLAIN, header_row=0)[0] == "Column 1"
    with pytest.raises(InputError, match="Row 9 is empty"):
        names(PLAIN, header_row=9)


def test_aligned_columns_keep_their_place_round_a_gap():
    content = """\
Sample no  truth  y      x
S 1        pos    7.5    1.5
S 2        neg           2
S 3        neg    9      3
"""
    study = study_of(content, scores=("x", "y"))
    assert scores_of(study) == [1.5, 2, 3]
    assert scores_of(study, "y") == [7.5, None, 9]


def test_units_and_summary_rows_are_left_out_and_counted():
    study = study_of("id,truth,x\n,,µg/L\na,1,5\nb,0,3\nc,1,4\n\nMean,0.67,4\nMax,1,5\nEnd of report\n")
    assert scores_of(study) == [5, 3, 4]
    assert left_out(study) == {"a units row": [2], "a summary row": [7, 8], "a note under the table": [9]}
    assert study.dataset.scores["x"].scale.unit == "µg/L"


def test_a_patient_called_max_is_a_case():
    assert scores_of(study_of("name,truth,x\nAnn,1,5\nBo,0,3\nCy,0,2\nMax,1,9\n")) == [5, 3, 2, 9]


def test_identifiers_keep_their_digits():
    table = read_table(source_of("id,code,x\n007,12345678901234567891,1\n010,12345678901234567892,2\n"))
    assert [column.cell(0) for column in table.columns] == ["007", "12345678901234567891", "1"]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 16)


@pytest.mark.parametrize("row", range(2, 8))
def test_a_row_with_a_cell_too_many_is_named_wherever_it_is(small_blocks, row):
    lines = ["id,truth,x", *(f"S{n},{n % 2},{n}.5" for n in range(6))]
    lines[row - 1] = "S9,1,1,5"
    with pytest.raises(InputError, match=f"Row {row} has 4 cells"):
        study_of("\n".join(lines))


def test_a_header_shorter_than_every_row_is_refused():
    with pytest.raises(InputError, match="Row 2 has 3 cells"):
        study_of("truth,x\n1,1,5\n0,2,5\n1,3,5\n0,4,5\n")


def test_a_note_beside_a_spreadsheet_table_is_only_a_column():
    assert scores_of(study_of("truth,x,\n1,5,\n0,3,repeat\n1,4,\n")) == [5, 3, 4]


def test_quoted_line_breaks_survive_block_edges(small_blocks):
    study = study_of('truth,x,note\n1,5,"' + "long\n" * 20 + '"\n0,3,\n1,,\n')
    assert scores_of(study) == [5, 3, None]
    assert left_out(study) == {"no result": [4]}


@pytest.mark.parametrize("slips", [("S2",), ("S2", "S4")])
def test_stray_quotes_never_swallow_rows(slips):
    content = PLAIN
    for name in slips:
        content = content.replace(name, '"' + name)
    with pytest.raises(InputError, match="Row 3 opens a quotation mark"):
        study_of(content)


@pytest.mark.parametrize("block", [64, 1 << 21])
@pytest.mark.parametrize(("last", "first"), [("2,5", 1234), ("2.5", 1.234)])
def test_evidence_comes_from_the_whole_column(monkeypatch, block, last, first):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block)
    assert scores_of(study_of("truth;x\n" + "1;1.234\n" * 700 + f"0;{last}\n"))[0] == first


def test_cancel_stops_the_reader():
    def cancel(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source_of(PLAIN), progress=cancel)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"truth,x\n", "no rows"),
        (b"truth,x,y1,y2\n", "no rows"),
        (bytes(range(256)) * 4, "binary"),
        (b"%PDF-1.4", "PDF"),
        (b"<html><p>Log in", "web page"),
        (PLAIN.encode("utf-16")[:-1], "cut off"),
        (",".join(["1"] * 100_001) + "\n", "100,000"),
    ],
)
def test_refusals_name_the_file_and_the_cause(content, words):
    with pytest.raises(InputError, match=f"data.csv: .*{words}"):
        read_table(source_of(content))


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (tmp_path / "big").write_text(PLAIN)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    for name, words in (("absent", "no such file"), ("", "a folder"), ("big", "the limit")):
        with pytest.raises(InputError, match=words):
            read_table(Source("name", tmp_path / name))


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        read_table(source_of(PLAIN))


CASES = "id,truth,x\n" + "".join(f"S{n},{'pos' if n % 2 else 'neg'},{n}\n" for n in range(8))


@pytest.mark.parametrize(
    "content",
    [
        CASES + "Mean,pos,4\nSD,pos,2\nMean,neg,3\nSD,neg,2\n",
        CASES + "Mean pos,pos,4\nMean neg,neg,3\n",
        CASES.replace("S4,", "Average,pos,2\nS4,"),
        CASES.replace("S4,", "id,truth,x\nS4,"),
        CASES + "\nPrinted by JS, Lab 2, Main Hospital, 2 Jan 2024\n",
    ],
)
def test_rows_that_are_no_cases_never_count_whatever_their_label(content):
    study = study_of(content)
    assert scores_of(study) == list(range(8))
    assert left_out(study)


def test_a_second_header_in_another_order_is_refused():
    with pytest.raises(InputError, match="Row 4 is a second header"):
        study_of("id,truth,x,y\na,1,2,3\nb,0,1,5\nid,truth,y,x\nc,1,2,3\nd,0,4,5\ne,0,4,5\n", Reading(header_row=1))


def test_unnamed_rows_apart_from_the_table_are_doubted():
    assert study_of(CASES).dataset.questions == ()
    assert "row 11" in study_of(CASES + "\n,pos,3.5\n").dataset.questions[0].seen


def test_a_decimal_comma_that_spills_into_a_blank_last_column_is_refused():
    with pytest.raises(InputError, match=r"Row 3 .*“2,5” is one number"):
        study_of("truth,x,note\npos,3,\npos,2,5,\nneg,1,\nneg,0,75,\n")


@pytest.mark.parametrize(
    "rows", ["pos,3,4,\nneg,1,2,\nneg,2,9,\n", "pos,3,4\nneg,1,2,\nneg,2,\n", "pos,3,\nneg,1,,\nneg,2,ok,\n"]
)
def test_commas_that_merely_trail_are_not_taken_for_decimals(rows):
    assert scores_of(study_of("truth,x,y\n" + rows)) == [3, 1, 2]


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "utf-8"), ("cp1252", "windows-1252")])
def test_the_only_accent_may_be_the_last_letter_of_a_long_file(encoding, shown):
    table = read_table(source_of(("x,note\n" + "1,plain\n" * 40_000 + "2,café").encode(encoding)))
    assert table.column("note").cell(40_000) == "café"
    assert table.found.encoding == shown


@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3", "RIFF", "OTTO", "BZh", "FLV"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_a_first_name_like_the_signature_of_another_format(name, encoding):
    assert names(PLAIN.replace("id", name).replace("x", "µg").encode(encoding)) == [name, "truth", "µg"]


def test_text_stays_exact():
    assert scores_of(study_of("truth,x\n1,2.9999999999999996\n0,3\n")) == [2.9999999999999996, 3]


@pytest.mark.parametrize(("encoding", "note"), [("utf-8", "µµµ"), ("utf-8", ""), ("cp1252", ""), ("utf-16", "µ")])
def test_the_encoding_of_a_long_file_is_found_wherever_its_accents_are(encoding, note):
    rows = "".join(f"{row % 2},{row},{note}\n" for row in range(120_000))
    study = study_of(f"truth,x,note\n{rows}1,5,Müller\n".encode(encoding))
    assert study.dataset.table.column("note").cell(120_000) == "Müller"
