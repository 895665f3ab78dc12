"""The report for an author, and the sections whose details come on request."""

import re
from dataclasses import replace

import docx
import pytest

from rocviewer.core.rules import Cut
from rocviewer.document.figures.distribution import distribution_overlay
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.figures.shapes import Callout, Label
from rocviewer.export.report.contents import offered_sections
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.study import Threshold
from tests.support import pdf_pages, study_from, table_text, view_of

# At x >= 5 the first site has 8 of 10 found and 9 of 10 cleared, and the second 6 of 10 and 7 of 10.
TRUTH = ([1] * 10 + [0] * 10) * 2
X = [9, 8, 8, 7, 7, 6, 6, 5, 4, 2, 6, 4, 4, 3, 3, 2, 2, 1, 1, 1]
X += [9, 8, 7, 6, 6, 5, 4, 3, 3, 2, 7, 6, 5, 4, 3, 3, 2, 2, 1, 1]
Y = [3, 7, 2, 9, 5, 8, 4, 6, 7, 5, 2, 6, 1, 5, 3, 7, 4, 2, 8, 3] * 2
SITES = ["A"] * 20 + ["B"] * 20
FIXED = "--threshold", "x>=5"
VALIDATED = "--validate-where", 'site = "B"'
PANEL = "--panel", "Model", "x", "y"
MANUSCRIPT = "--purpose", "manuscript"


@pytest.fixture
def report(analyze, tmp_path):
    def report(*flags, x=X):
        (tmp_path / "t.csv").write_text(table_text(TRUTH, x=x, y=Y, site=SITES, weight=[1, 3] * 20))
        assert analyze(*flags, "--pdf", "a.pdf", file="t.csv")[0] == 0
        return pdf_pages((tmp_path / "a.pdf").read_bytes())

    return report


def test_the_results_are_those_of_the_validation_cohort(report):
    page = report(*MANUSCRIPT, *FIXED, *VALIDATED)[0]
    assert "The Validation cohort had 20 cases: 10 with the condition and 10 without it." in page
    assert "sensitivity was 60.0% (6 of 10;" in page
    assert "specificity 70.0% (7 of 10;" in page
    assert "8 of 10" not in page


def test_without_validation_a_chosen_threshold_is_said_to_be_flattered(report):
    assert "flatters the figures, which have not been validated" in report(*MANUSCRIPT)[0]
    assert "flatters" not in report(*MANUSCRIPT, *FIXED)[0]


def test_missing_results_explain_a_smaller_denominator(report):
    page = report(*MANUSCRIPT, *FIXED, x=["", "", *X[2:]])[0]
    assert "left out: 2 for x." in page
    assert "(12 of 18;" in page


def test_weighted_rates_are_estimates_without_a_fraction(report):
    page = report(*MANUSCRIPT, *FIXED, "--weight", "weight")[0]
    assert "sensitivity was estimated at 70.0% (" in page  # 28 of a weight of 40
    assert "14 of 20" not in page


def test_agreement_never_speaks_of_sensitivity(report):
    text = " ".join(report(*MANUSCRIPT, *FIXED, "--agreement"))
    assert "PPA was 70.0% (14 of 20;" in text
    assert "ensitivity" not in text


def test_it_has_both_tables_and_no_signatures_and_ends_with_the_equation(report, tmp_path):
    text = " ".join(report(*MANUSCRIPT, *PANEL, *VALIDATED, "--describe", "y", "--docx", "a.docx"))
    order = [text.index(part) for part in ("Results", "Flow of cases", "Who was studied", "How the tests did")]
    assert order == sorted(order)
    assert text.index("Methods") < text.index("Probability =")
    assert "Signature" not in text
    notices = [
        paragraph for paragraph in docx.Document(tmp_path / "a.docx").paragraphs if paragraph.style.name == "Notice"
    ]
    first_page = text[: text.index("Flow of cases")]
    assert sum(notice.text[:40] in first_page for notice in notices) <= 3


@pytest.mark.parametrize(
    ("flags", "section", "detail"),
    [
        (PANEL, "odds-ratios", "Odds ratios of Model"),
        (VALIDATED, "validation-details", "Median in Validation"),
        (("--group", "site"), "subgroup-details", "Group A Group B"),
        (("--score", "y", "--either", "x", "y"), "strategy-details", "The two tests of"),
    ],
)
def test_details_come_on_request(report, flags, section, detail):
    assert detail not in " ".join(report(*flags))
    assert detail in " ".join(report(*flags, "--include", section))


def test_a_panels_result_is_said_once(report):
    assert " ".join(report(*PANEL)).count("Model, of x and y, has an AUC") == 1


@pytest.mark.parametrize(
    ("flags", "is_corrected"), [((), True), (VALIDATED, False), ((*VALIDATED, "--include", "metrics"), True)]
)
def test_the_methods_name_a_correction_only_where_one_is_printed(report, flags, is_corrected):
    text = " ".join(report(*MANUSCRIPT, *PANEL, *flags))
    assert ("corrected for optimism" in text) == is_corrected
    assert ("A panel's threshold was corrected" in text) == is_corrected


def test_the_methods_name_the_adjustment_of_the_validation_cohort(report):
    assert "Holm's method" in " ".join(report(*MANUSCRIPT, *PANEL, "--score", "y", *VALIDATED))


def test_no_paper_is_cited_twice_in_one_bracket(report):
    assert not re.search(r"\[(\d+), \1\]", " ".join(report("--score", "y", "--weight", "weight")))


def test_a_wide_table_has_a_column_for_each_test_and_no_p_without_a_difference(report, tmp_path):
    report(*MANUSCRIPT, *FIXED, "--score", "y", "--either", "x", "y", "--docx", "a.docx")
    (table,) = (table for table in docx.Document(tmp_path / "a.docx").tables if table.cell(0, 0).text == "Measure")
    rows = {row.cells[0].text: [cell.text for cell in row.cells[1:]] for row in table.rows}
    assert rows["Measure"] == ["x", "y", "x or y"]
    assert rows["Sensitivity"][0].startswith("70.0%")
    assert rows["p"][2] == "—"


def test_a_validated_finding_gives_what_happened_in_place_of_a_forecast(report, tmp_path):
    text = " ".join(report(*VALIDATED, "--docx", "a.docx"))
    (finding,) = (
        paragraph.text
        for paragraph in docx.Document(tmp_path / "a.docx").paragraphs
        if paragraph.style.name == "Finding"
    )
    assert finding.count(". ") == 1
    assert "where the threshold was chosen" in finding
    assert "6 of 10 (60.0%, 95% CI 31.3–83.2%)" in finding  # Wilson's limits
    assert "expect" not in finding
    assert "in new cases, expect about" in text


def test_the_steps_leave_as_many_rows_as_the_flow(report):
    assert "20 set aside 20 " in " ".join(report(*VALIDATED))


def test_a_term_is_printed_without_the_brackets_of_its_formula(report):
    assert "ln(x)" in " ".join(report("--panel", "Model", "ln([x])", "[y]"))


def test_the_people_screened_have_a_key(report):
    assert "found missed false alarms cleared" in report("--prevalence", "0.05")[0]


def test_in_word_the_signatures_stay_with_the_record(report, tmp_path):
    report("--docx", "a.docx")
    record = docx.Document(tmp_path / "a.docx").tables[-2]
    assert record.rows[-1].cells[0].paragraphs[0].paragraph_format.keep_with_next


def test_each_test_is_offered_only_with_something_to_print():
    study = study_from(TRUTH, x=X)
    assert "tests" not in offered_sections(study)
    two = Threshold(Cut(">=", 3)), Threshold(Cut(">=", 6))
    assert "tests" in offered_sections(set_thresholds(study, study.tests[0].id, two))


def test_a_printed_distribution_has_each_count_on_its_side_of_the_line():
    view = replace(view_of(study_from(TRUTH, x=X)), palette=PRINT)
    shapes = distribution_overlay(view)
    (tag,) = (shape for shape in shapes if isinstance(shape, Callout))
    places = [(shape.x, shape.align) for shape in shapes if isinstance(shape, Label) and shape.counts]
    assert places == [(tag.x, "right"), (tag.x, "left")] * 2


def test_the_people_screened_stand_under_their_own_test(report):
    text = " ".join(report("--purpose", "verification", *FIXED, "--score", "y", "--prevalence", "0.05"))
    assert text.index("Per 1,000 screened") < re.search(r" y at ≥ \S+ Metric", text).start()
