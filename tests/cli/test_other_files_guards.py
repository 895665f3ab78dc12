"""A second file that differs from the study's in a way that would change a call."""

import pytest
from docx import Document

from tests.support import pdf_pages

COLUMNS = "--truth", "y", "--score", "x"


@pytest.fixture
def run(analyze, tmp_path):
    def run(extra, study_cells, new_file, *words):
        rows = [f"{row % 2},{row + 20 * (row % 2)},{study_cells(row)}" for row in range(40)]
        (tmp_path / "own.csv").write_text("\n".join([f"y,x,{extra}", *rows]))
        (tmp_path / "new.csv").write_text(new_file)
        return analyze(*words, file="own.csv", columns=COLUMNS)

    return run


def test_an_age_in_months_is_not_cut_at_years(run):
    words = "--group", "Age", "--group-at", "50", "--per-group", "--apply", "new.csv", "--calls", "-"
    status, _, told = run("Age", lambda row: 30 + row, "x,Age\n12,60 months\n14,61\n", *words)
    assert status == 2
    assert "months" in told


@pytest.mark.parametrize("heading", ["UOM", "Result Units", "Einheit"])
def test_a_column_of_units_goes_by_other_names(run, heading):
    status, _, told = run(heading, lambda _: "mg/L", f"x,{heading}\n9,mg/dL\n", "--apply", "new.csv")
    assert status == 2
    assert "in mg/dL here, but in mg/L" in told


def test_the_same_unit_by_another_name_is_taken(run):
    assert run("Unit", lambda _: "ng/mL", "x,Unit\n9,ug/L\n", "--apply", "new.csv")[0] == 0


def test_another_analyte_under_another_heading_is_asked_about(run):
    status, _, told = run("Analyte", lambda _: "CRP", "Test,x\nSodium,140\nSodium,138\n", "--apply", "new.csv")
    assert status == 2
    assert "pooled-tests" in told


def test_new_words_do_not_slip_past_an_exclusion(run):
    new = "y,x,Hem\n" + "\n".join(f"{row % 2},{row}.5,{'N' if row % 3 else 'Y'}" for row in range(12))
    words = "--exclude-where", 'Hem = "yes"', "haemolysed", "--validate", "new.csv"
    cells = ["yes", "no", "no", "no", "no"]
    status, _, told = run("Hem", lambda row: cells[row % 5], new, *words)
    assert status == 2
    assert "An exclusion goes by “Hem”" in told
    assert run("Hem", lambda row: cells[row % 5], new, *words, "--answer", "unmatched-text=keep")[0] == 0


def test_a_name_in_a_formula_stays_out_of_the_exports(run, tmp_path):
    outputs = "--pdf", "r.pdf", "--json", "r.json", "--csv", "r.csv"
    words = "--exclude-where", 'Name = "Smith10 Jo"', "withdrew consent", *outputs
    _, printed, _ = run("Name", lambda row: f"Smith{row} Jo", "", *words)
    report = " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))
    assert "withdrew consent" in report
    for text in (report, printed, (tmp_path / "r.json").read_text(), (tmp_path / "r.csv").read_text()):
        assert "Smith" not in text


def test_a_word_caption_says_whose_cases_it_is_about(run, tmp_path):
    new = "y,x,z\n" + "\n".join(f"{row % 2},{row}.5,{row * 5 % 7}" for row in range(12))
    words = "--score", "z", "--validate", "new.csv", "--docx", "r.docx", "--include", "all"
    assert run("z", lambda row: row * 3 % 11, new, *words)[0] == 0
    paragraphs = Document(tmp_path / "r.docx").paragraphs
    captions = [paragraph.text for paragraph in paragraphs if paragraph.style.name == "Caption"]
    figures = [caption for caption in captions if "Validation cohort" in caption and caption.startswith("Figure")]
    assert figures
    assert any("Validation cohort" in caption for caption in captions if caption.startswith("Table"))


def test_a_doubtful_point_in_added_cases_is_asked_about(analyze, tmp_path):
    rows = [f"{row % 2};{row + 20 * (row % 2)},5" for row in range(40)]
    (tmp_path / "own.csv").write_text("\n".join(["y;x", *rows]))
    (tmp_path / "new.csv").write_text("y;x\n1;1.250\n0;2.125\n")
    status, _, told = analyze("--append", "new.csv", file="own.csv", columns=COLUMNS)
    assert status == 2
    assert "nothing shows whether that point is decimal" in told
    assert analyze("--append", "new.csv", "--answer", "decimal=keep", file="own.csv", columns=COLUMNS)[0] == 0
    _, points, _ = analyze("--append", "new.csv", "--decimal", ",", "--points", "-", file="own.csv", columns=COLUMNS)
    assert ",2125" in points


@pytest.mark.parametrize("test", [(), ("--compute", "twice=2 * z", "--score", "twice"), ("--panel", "P", "x", "z")])
def test_a_code_in_added_cases_is_judged_by_the_studys_results(run, test):
    """Beside 400, a 999 is not far out. The study's results, all under 60, show it up."""
    new = "y,x,z\n1,400,3\n0,999,4\n1,30,5" if not test else "y,x,z\n1,3,400\n0,4,999\n1,5,30"
    status, _, told = run("z", lambda row: row * 7 % 40, new, "--append", "new.csv", *test)
    assert status == 2
    assert "has 999 in 1 case, far beyond the study's results" in told


def test_a_word_that_only_added_cases_have_gives_no_result(run):
    formulas = "--compute", 'w=if(Sex = "F", x, 2 * x)', "--compute", 'v=if(File = "own.csv", x, 2 * x)'
    new = "y,x,Sex\n1,30,Female\n0,4,M"
    status, _, told = run("Sex", lambda row: "FMM"[row % 3], new, "--append", "new.csv", *formulas, "--score", "w")
    assert status == 0
    assert "“w” is missing for 1 case with a value of “Sex” that the study never met" in told
    assert "“v” is missing" not in told
