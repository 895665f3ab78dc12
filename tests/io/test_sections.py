import pytest

from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.support.errors import InputError
from tests.support import left_out, scores_of, source_of, study_of

SETTINGS = "* Block = 96 wells\n* Date = 2 Jan, 2024\n* Run by = A B\n\n"
CURVES = "[Amplification Data]\nWell\tCycle\tRn\n" + "".join(f"1\t{n}\t0.{n}\n" for n in range(1200)) + "\n"
RESULTS = "[Results]\nWell\ttruth\tx\n1\tpos\t25.5\n2\tneg\t31\n3\tpos\tNA\n4\tneg\t38\n\n"
RUN = SETTINGS + CURVES + RESULTS + "[Melt]\nWell\tTm\n1\t80\n2\t81\n"


def row_of(start):
    return next(number for number, line in enumerate(RUN.split("\n"), 1) if line.startswith(start))


def test_several_sections_are_a_question():
    with pytest.raises(InputError, match="“Amplification Data”, “Results” and “Melt”") as question:
        study_of(RUN)
    assert question.value.sheets == ("Amplification Data", "Results", "Melt")


@pytest.mark.parametrize(
    "content",
    [
        RUN,
        RUN.replace("\n", "\r\n").encode("utf-16"),
        RUN.replace("\t", ";").replace("]\n", "];;\n").replace("\n\n", "\n;;\n"),
        RUN.replace("\t", ",").replace("[", '"[').replace("]", ']"'),
        RUN.replace("\t", "   "),
        RUN.replace("[", "  ["),
    ],
)
@pytest.mark.parametrize("header_row", [None, row_of("Well\ttruth")])
def test_a_section_keeps_the_row_numbers_of_the_file(content, header_row):
    study = study_of(content, Reading(sheet="results", header_row=header_row))
    assert scores_of(study) == [25.5, 31, None, 38]
    assert left_out(study) == {"no result": [row_of("3\tpos")]}
    assert study.dataset.table.found.header_row == row_of("Well\ttruth")


def test_sections_with_no_blank_line_between_them_are_not_pooled():
    content = ("Export 2\n" + RESULTS + RESULTS.replace("Results", "Controls").replace("25.5", "9")).replace(
        "\n\n", "\n"
    )
    with pytest.raises(InputError, match="“Results” and “Controls”"):
        study_of(content)
    assert scores_of(study_of(content, Reading(sheet="Results"))) == [25.5, 31, None, 38]


def test_a_fault_names_its_row_and_leaves_the_other_sections_to_choose():
    row = row_of("2\tneg")
    with pytest.raises(InputError, match=f"Row {row} has 4 cells") as fault:
        study_of(RUN.replace("neg\t31", "neg\t31\t5"), Reading(sheet="[Results]"))
    assert fault.value.reading_so_far.sheet == "Results"
    assert len(fault.value.sheets) == 3


def test_the_only_section_with_a_table_is_read_unasked():
    assert scores_of(study_of(SETTINGS + RESULTS + "[End]")) == [25.5, 31, None, 38]


def test_sections_of_one_name_and_a_table_above_them_can_each_be_chosen():
    content = "truth\tx\n1\t2\n0\t1\n\n" + RESULTS + RESULTS.replace("25.5", "20")
    assert scores_of(study_of(content, Reading(sheet="Results (2)")))[0] == 20
    assert scores_of(study_of(content, Reading(sheet="Top of the file"))) == [2, 1]


@pytest.mark.parametrize(
    "content",
    [
        "x,truth\n[mg/L],\n5,1\n4,1\n6,1\n3,0\n2,0\n1,0\n",
        "x,truth\n\n[Cases]\n5,1\n4,1\n6,1\n\n[Controls]\n3,0\n2,0\n1,0\n",
        "x,truth\n[Cases]\n5,1\n4,1\n6,1\n[Controls]\n3,0\n2,0\n1,0\n",
        "x\ttruth\tnote\n\n5\t1\t[redone]\n4\t1\n6\t1\n3\t0\n2\t0\n1\t0\n",
        "x,truth\n5,1\n4,1\n6,1\n3,0\n2,0\n1,0\n\n[End of report]\n",
    ],
)
def test_brackets_in_a_plain_table_make_no_sections(content):
    table = read_table(source_of(content))
    assert table.sheets == ()
    assert {"5", "1"} <= {table.column("x").cell(row) for row in range(len(table))}
