"""Grades against grades, from the command line to each export."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.graded.options import with_grading
from rocviewer.cli.analyze import run
from rocviewer.data.choice import Levels
from rocviewer.io.alike import read_alike
from rocviewer.model.edits.new_data import replace_data
from tests.support import csv_rows, pdf_pages, source_of, study_of, view_of

LEVELS = "--levels", "New=Negative,Trace,1+,2+"
SPLIT = "--negative", "Negative", "--positive", "1+", "--positive", "2+"  # Trace is in neither class.
# As Old,New. Rows 12 and 13 are more than one grade apart.
PAIRS = (
    "Negative,Negative|Negative,Negative|Negative,Trace|Trace,Trace|Trace,1+|Trace,Trace|1+,1+|1+,1+|2+,2+|2+,1+|"
    "2+,Trace|Negative,2+"
)
TABLE = [[2, 0, 0, 0], [1, 2, 0, 1], [0, 1, 2, 1], [1, 0, 0, 1]]


def write(rows, name="data.csv", header="Old,New"):
    Path(name).write_text("\n".join([header, *rows.split("|")]) + "\n", encoding="utf-8")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(rows, *words, header="Old,New", status=0):
        write(rows, header=header)
        returned = run(["data.csv", "--truth", "Old", "--score", "New", "--graded", *words])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed.out + printed.err

    return command


@pytest.fixture
def answer(command):
    def answer(rows, *words, **how):
        command(rows, *words, "--json", "out.json", **how)
        return json.loads(Path("out.json").read_text(encoding="utf-8"))

    return answer


@pytest.fixture
def graded(answer):
    return lambda *given, **how: answer(*given, **how)["classifiers"][0]["graded"]


def test_the_table_needs_no_split(graded):
    agreement = graded(PAIRS, *LEVELS)
    assert agreement["table"] == TABLE
    assert agreement["exact"]["value"] == 7 / 12
    assert agreement["within_one"]["value"] == 10 / 12
    assert agreement["far_apart_rows"] == [13, 12]


@pytest.mark.parametrize("split", [(), SPLIT])
def test_rows_that_a_step_leaves_out_are_in_no_cell_and_shift_no_row(graded, split):
    # The first two rows go, so the pairs that are far apart are in rows 14 and 15, and one without a result in 16.
    pairs = ["2+,Negative", "1+,1+", *PAIRS.split("|"), "1+,"]
    rows = "|".join(f"{pair},{row},S-{row}" for row, pair in enumerate(pairs, 2))
    words = *LEVELS, *split, "--id", "ID", "--where", "Run > 3"
    agreement = graded(rows, *words, "--pdf", "out.pdf", header="Old,New,Run,ID")
    assert agreement["table"] == TABLE
    assert agreement["far_apart_rows"] == [15, 14]
    report = " ".join(pdf_pages(Path("out.pdf").read_bytes()))
    assert "15 S-15 Negative 2+" in report
    assert "on New (row 16)" in report


def test_a_grade_in_neither_class_enters_the_table(graded, command):
    assert graded(PAIRS, *LEVELS, *SPLIT)["table"] == TABLE
    assert "left out" not in command(PAIRS, *LEVELS, *SPLIT)


def test_grades_match_whatever_their_case_and_spacing(graded):
    agreement = graded(f"{PAIRS}|TRACE, trace |1 +,1+|2+,2 +", *LEVELS)
    assert [row[place] for place, row in enumerate(agreement["table"])] == [2, 3, 3, 2]


@pytest.mark.parametrize(
    ("rows", "grades", "near"),
    [
        ("0,0|1,1|1,3|3,3|4,4", ["0", "1", "2", "3", "4"], 4),
        ("0,0|30,30|30,100|100,100|300,300", ["0", "30", "100", "300"], 5),
        ("1,1|2,2|2,8|8,8|16,16", ["1", "2", "4", "8", "16"], 4),
        ("0,0|1,1|2,2|3,2|0,1", ["0", "1", "2", "3"], 5),
        ("<1:20,<1:20|1:20,1:20|1:40,1:160|1:160,1:160|1:40,1:40", ["<1:20", "1:20", "1:40", "1:80", "1:160"], 4),
        ("<1:20,1:40|1:40,1:40|1:80,1:80|1:160,1:160|1:80,1:40", ["<1:20", "1:20", "1:40", "1:80", "1:160"], 4),
    ],
)
def test_numbers_and_titres_have_every_step_of_their_series(graded, rows, grades, near):
    agreement = graded(rows)
    assert agreement["grades"] == grades
    assert agreement["within_one"]["value"] == near / 5


def test_a_listed_grade_that_nobody_gave_is_a_step(graded):
    agreement = graded("a,a|a,c|c,c|d,d", "--levels", "New=a,b,c,d")
    assert agreement["within_one"]["value"] == 3 / 4


def test_the_proposed_order_has_the_grades_that_only_the_comparator_gave(command):
    assert "Negative,Trace,1+,2+,3+" in command(f"{PAIRS}|3+,2+", status=2)


@pytest.mark.parametrize(
    ("rows", "words", "named"),
    [
        (f"{PAIRS}|3+,2+", LEVELS, "3+"),
        (f"{PAIRS}|Trace,4+", (*LEVELS, *SPLIT), "4+"),
        ("0,10|1,20|2,30", (), "20"),
        ("1:20,1:20|1:40,1:40|>1:40,1:160", (), ">1:40"),
        ("0,0|1,1|0,1", (), "only 2 grades"),
    ],
)
def test_grades_that_do_not_match_get_a_reason_and_no_pass(answer, rows, words, named):
    result = answer(
        rows, *words, "--require", "exact>=1%", "--pdf", "out.pdf", "--xlsx", "out.xlsx", "--csv", "out.csv"
    )
    assert named in result["classifiers"][0]["graded"]["reason"]
    assert result["classifiers"][0]["graded"]["exact"] is None
    assert not result["acceptance"]["passed"]


def test_a_reason_quotes_no_rare_free_text(graded):
    reason = graded(f"{PAIRS}|ring Mrs Smith,2+", *LEVELS)["reason"]
    assert "Smith" not in reason
    assert "row 14" in reason


def test_every_specimen_without_a_grade_is_accounted_for(graded, command):
    rows = f"{PAIRS}|1+,Equivocal|Trace,Invalid|2+,|,1+|Invalid,1+|Equivocal,Invalid"
    words = *LEVELS, "--equivocal", "Equivocal", "--invalid", "Invalid"
    for split in ((), SPLIT):
        agreement = graded(rows, *words, *split)
        assert agreement["table"] == TABLE
        assert agreement["left_out"]["test"] == {"equivocal": 1, "invalid": 1, "no_result": 1}
        assert agreement["left_out"]["comparator"] == {"equivocal": 1, "invalid": 1, "no_result": 1}
    assert "exact agreement would be 53.8%" in command(rows, *words)  # 7 of 13


def test_counts_stand_for_their_specimens(graded):
    agreement = graded("0,0,5|1,1,3|2,0,2|2,2,4|1,2,0", "--count", "N", header="Old,New,N")
    assert agreement["table"] == [[5, 0, 2], [0, 3, 0], [0, 0, 4]]


def test_a_chosen_threshold_leaves_the_verdict_firm(answer):
    result = answer(PAIRS, *LEVELS, *SPLIT, "--choose", "sens:0.9", "--require", "within_one>=80%")
    assert result["acceptance"]["outcome"] == "meets"


def test_ppa_is_at_the_split_that_the_user_chose(answer):
    check = answer(PAIRS, *LEVELS, *SPLIT, "--require", "ppa>=80%")["acceptance"]
    assert check["checks"][0]["observed"] == 4 / 5
    assert check["outcome"] == "meets"


def test_ppa_cannot_be_required_without_a_split(command):
    assert "which of the comparator's grades are positive" in command(PAIRS, *LEVELS, "--require", "ppa>=80%", status=2)


def test_a_validation_cohort_is_what_is_judged(answer):
    write("|".join(["Negative,Negative|Trace,Trace|2+,2+|2+,1+"] * 3), "second.csv")
    result = answer(PAIRS, *LEVELS, "--validate", "second.csv", "--require", "exact>=70%", "--pdf", "out.pdf")
    assert result["acceptance"]["checks"][0]["observed"] == 3 / 4
    assert "apart (none), Validation cohort" in " ".join(pdf_pages(Path("out.pdf").read_bytes()))


@pytest.mark.parametrize("split", [(), SPLIT])
@pytest.mark.parametrize("flag", ["--save", "--share"])
def test_a_project_and_a_shared_copy_give_the_same_table(command, split, flag):
    command(PAIRS, *LEVELS, *split, flag, "kept.rocv")
    assert run(["kept.rocv", "--json", "again.json"]) == 0
    assert json.loads(Path("again.json").read_text(encoding="utf-8"))["classifiers"][0]["graded"]["table"] == TABLE


def test_each_export_has_the_table_with_its_diagonal(command):
    command(PAIRS, *LEVELS, "--pdf", "out.pdf", "--docx", "out.docx", "--xlsx", "out.xlsx", "--csv", "out.csv")
    pages = pdf_pages(Path("out.pdf").read_bytes())
    text = " ".join(pages)
    assert len(pages) <= 2
    assert "58.3%" in text
    for misleading in ("Best balance", "PPA", "are positive"):
        assert misleading not in text
    with zipfile.ZipFile("out.docx") as word:
        assert word.read("word/document.xml").count(b"<w:shd ") == 4
    with zipfile.ZipFile("out.xlsx") as book:
        sheets = re.findall(r'<sheet name="(.*?)"', book.read("xl/workbook.xml").decode())
        sheet = book.read(f"xl/worksheets/sheet{sheets.index('Grades') + 1}.xml").decode()
    filled = re.findall(r'<c r="(\w+)" s="\d+"><v>', sheet)  # the numbers that have a style
    assert filled == ["B2", "C3", "D4", "E5"]
    cells = [int(row["value"]) for row in csv_rows(Path("out.csv")) if row["measure"] == "graded.table"]
    assert cells == [cell for row in TABLE for cell in row]


def test_specimens_go_by_their_ids_only_if_a_column_of_them_is_chosen(command):
    rows = "|".join(f"{pair},lab{number}x" for number, pair in enumerate(PAIRS.split("|")))
    for words in ((), ("--id", "Code")):
        command(rows, *LEVELS, *words, "--pdf", "out.pdf", header="Old,New,Code")
        assert ("lab11x" in " ".join(pdf_pages(Path("out.pdf").read_bytes()))) == bool(words)


def test_a_limit_keeps_its_sign_as_a_grade(graded):
    agreement = graded("<=0.25,<=0.25|<=0.25,0.5|0.5,0.5|1,1|1,4|4,4|>4,>4")
    assert agreement["grades"] == ["≤0.25", "0.5", "1", "2", "4", ">4"]


def test_a_limit_that_takes_in_the_other_sides_grades_is_a_reason(graded):
    assert "takes in" in graded("<=0.5,0.25|<=0.5,0.5|1,1|2,2|4,4")["reason"]


def test_the_verdict_says_how_many_specimens_it_leaves_out(command):
    assert "leave out 2 specimens without" in command(f"{PAIRS}|1+,|,2+", *LEVELS, "--require", "exact>=50%")


def test_clusters_widen_the_intervals_and_the_report_says_so(graded):
    rows = "|".join(f"{pair},P{number}" for number, pair in enumerate(PAIRS.split("|")) for _ in range(4))
    agreement = graded(rows, *LEVELS, "--cluster", "Patient", "--pdf", "out.pdf", header="Old,New,Patient")
    assert agreement["exact"]["low"] < 0.33  # Wilson's limit is 0.32 for 7 of 12, and 0.44 for 28 of 48.
    assert "design effect" in " ".join(pdf_pages(Path("out.pdf").read_bytes()))


def test_a_batch_is_not_called_at_a_split_that_nobody_chose(command):
    write(PAIRS, "batch.csv")
    assert "positive" in command(PAIRS, *LEVELS, "--apply", "batch.csv", "--calls", "calls.csv", status=2)


def test_the_next_period_is_compared_whole_although_it_lacks_the_lowest_grade():
    choice = {"truth": "Old", "scores": ("New",), "levels": (Levels("New", ("a", "b", "c", "d")),), "is_graded": True}
    study = with_grading(study_of("Old,New\n" + "a,a\nb,b\nc,d\nd,d\n" * 3, **choice))
    later = read_alike(study.dataset, source_of("Old,New\n" + "b,b\nb,d\nc,c\nd,d\n" * 3, "later.csv"))
    changed, _ = replace_data(study, later, keeps_values=True)
    assert changed.dataset.choice.is_unsplit
    assert analyses_of(view_of(changed)).tests_json()[0]["graded"]["within_one"]["value"] == 3 / 4


@pytest.mark.parametrize(
    ("listed", "steps"),
    [
        ("Negative,Trace,2+,3+", "Negative,Trace,1+,2+,3+"),
        ("-,+,+++", "-,+,++,+++"),
        ("Normal,CIN 1,CIN 3", "Normal,CIN 1,CIN 2,CIN 3"),
        ("4+,1+,Negative", "4+,3+,2+,1+,Negative"),
        ("Negative,Weak,2+", "Negative,Weak,2+"),
    ],
)
def test_a_gap_in_a_run_of_grades_is_a_step(answer, listed, steps):
    rows = "|".join(f"{grade},{grade}" for grade in listed.split(",") * 2)
    assert answer(rows, "--levels", f"New={listed}")["classifiers"][0]["graded"]["grades"] == steps.split(",")


def test_pluses_match_their_numbers(answer):
    spelled = {"Negative": "neg", "Trace": "trace", "1+": "+", "2+": "++"}
    rows = "|".join(f"{old},{spelled[new]}" for old, new in (pair.split(",") for pair in PAIRS.split("|")))
    assert answer(rows, "--levels", "New=neg,trace,+,++")["classifiers"][0]["graded"]["table"] == TABLE


def test_a_failed_run_is_not_proposed_as_a_grade(command, answer):
    assert "Invalid" not in command(f"{PAIRS}|1+,Invalid", status=2)
    assert answer(f"{PAIRS}|1+,Invalid", *LEVELS)["classifiers"][0]["graded"]["left_out"]["test"]["invalid"] == 1


def test_the_terminal_gives_each_cohort_once_under_its_own_name(command):
    write("|".join(["Negative,Negative|Trace,Trace|2+,2+|2+,1+"] * 2), "second.csv")
    development, validation = command(PAIRS, *LEVELS, "--validate", "second.csv").split("In the Validation cohort:")
    assert re.findall(r"same grade as Old in (\d+ of \d+)", development) == ["7 of 12"]
    assert re.findall(r"same grade as Old in (\d+ of \d+)", validation) == ["6 of 8"]
