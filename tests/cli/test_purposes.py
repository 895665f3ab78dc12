"""What a report holds follows from the study's purpose, and the rest comes on request."""

import io
from dataclasses import replace

import docx
import pytest

from rocviewer.model.project import Project, ReportDetails
from rocviewer.workflows.exporting import write_pdf
from rocviewer.workflows.projects import read_project
from rocviewer.workflows.samples import SAMPLES
from tests.support import pdf_pages, table_text


@pytest.fixture
def pages(analyze, tmp_path):
    def printed(*flags, **source):
        assert analyze(*flags, "--pdf", "r.pdf", **source)[0] == 0
        return pdf_pages((tmp_path / "r.pdf").read_bytes())

    return printed


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_one_test_takes_two_pages_and_cites_only_what_it_prints(pages, paper):
    report = pages("--prevalence", "5%", "--paper", paper)
    assert len(report) == 2
    for absent in ("Matthews", "onvex hull", "kappa", "Mann–Whitney"):
        assert absent not in " ".join(report)


def test_everything_comes_on_request(pages):
    text = " ".join(pages("--include", "all", "--omit", "hull"))
    assert "Matthews" in text
    assert "Precision and recall" in text
    assert "onvex hull" not in text


def test_the_predictive_values_that_lead_are_at_the_stated_prevalence(pages):
    first = pages("--prevalence", "5%")[0]
    true_positive_share = 0.05 * 44 / 51
    alarmed = 0.95 * 13 / 58
    assert f"PPV at 5% prevalence {true_positive_share / (true_positive_share + alarmed):.1%}" in first
    assert "PPV in this sample" not in first


def test_criteria_make_a_verification_unless_another_purpose_is_stated(pages):
    assert "Flow of cases" not in " ".join(pages("--require", "sensitivity>=50%"))
    assert "Flow of cases" in " ".join(pages("--require", "sensitivity>=50%", "--purpose", "threshold"))


def test_a_verification_leads_with_the_cohort_that_its_verdict_rests_on(pages, tmp_path):
    (tmp_path / "next.csv").write_text(table_text([1, 1, 1, 0, 0, 0], X=[9, 4, 2, 1, 4.5, 3]))
    text = " ".join(pages("--agreement", "--require", "ppa>=50%", "--validate", "next.csv"))
    title = "against the comparator, Validation cohort"
    assert text.count(title) == 1
    assert text.index(title) < text.index("against the comparator, Development cohort")


def test_a_project_keeps_its_purpose_and_sections(analyze, tmp_path):
    assert analyze("--purpose", "manuscript", "--include", "hull", "--omit", "methods", "--save", "p.rocv")[0] == 0
    project = read_project(tmp_path / "p.rocv")
    assert project.current.purpose == "manuscript"
    assert project.report.included == ("hull",)
    assert project.report.omitted == ("methods",)


def test_a_hull_that_was_drawn_is_printed_unless_the_comparison_was_left_out(pages):
    assert "Convex hull" in " ".join(pages("--hull", "2"))
    assert "Convex hull" not in " ".join(pages("--hull", "2", "--omit", "comparison"))


def test_a_section_cannot_be_both_included_and_omitted(analyze):
    assert analyze("--include", "hull", "--omit", "hull")[0] == 2


def sample_pages(name, purpose, included=()):
    study = replace(SAMPLES[name].open(), purpose=purpose)
    stream = io.BytesIO()
    write_pdf(Project((study,), report=ReportDetails(included=included)), stream)
    return pdf_pages(stream.getvalue())


@pytest.mark.parametrize(
    ("name", "section", "heading"),
    [
        ("screening", "tests", "Bands of Methylation score"),
        ("programme", "cases", "Who was verified"),
        ("follow-up", "in_time", "The outcome in time"),
    ],
)
def test_a_verification_takes_two_pages_and_the_rest_comes_on_request(name, section, heading):
    assert len(sample_pages(name, "verification")) == 2
    text = " ".join(sample_pages(name, "verification", (section, "comparison")))
    assert heading in text
    assert "Comparison of tests" in text


def test_a_verification_still_says_how_losses_to_follow_up_were_weighted():
    assert "Kaplan–Meier" in sample_pages("follow-up", "verification")[-1]


def test_a_verification_compares_its_tests_once_a_margin_is_set(pages):
    flags = "--purpose", "verification", "--score", "y"
    assert "Comparison of tests" not in " ".join(pages(*flags))
    assert "Comparison of tests" in " ".join(pages(*flags, "--non-inferior", "5%"))


def test_the_notes_on_thresholds_stay_with_their_table():
    (page,) = (page for page in sample_pages("screening", "threshold") if "Tests and thresholds" in page)
    assert "HPV load ≥ 28.9: chosen from these data" in page


@pytest.fixture
def two_cohorts(tmp_path):
    """The flags for two small cohorts, in the first of which five positive cases are equivocal."""
    truth = [1] * 20 + [0] * 20
    x = [(7 * case) % 11 + 4 * ill for case, ill in enumerate(truth)]
    z = [(5 * case) % 13 + 3 * ill for case, ill in enumerate(truth)]
    (tmp_path / "data.csv").write_text(table_text(truth, x=["grey"] * 5 + x[5:], z=z))
    (tmp_path / "next.csv").write_text(table_text(truth[8:30], x=x[8:30], z=z[8:30]))
    return "--score", "z", "--treat", "grey=equivocal", "--validate", "next.csv"


def captions(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs if paragraph.style.name == "Caption"]


@pytest.mark.parametrize("more", [(), ("--include", "curve")])
def test_a_verification_with_a_panel_leads_with_the_validation_cohort(analyze, two_cohorts, tmp_path, more):
    flags = "--panel", "Both", "x", "z", "--purpose", "verification", "--docx", "r.docx"
    assert analyze(*two_cohorts, *flags, *more)[0] == 0
    for caption in captions(tmp_path / "r.docx")[:2]:
        assert "Validation cohort" in caption


def test_the_captions_of_page_one_name_their_cohort(analyze, two_cohorts, tmp_path):
    assert analyze(*two_cohorts, "--docx", "r.docx")[0] == 0
    named = captions(tmp_path / "r.docx")
    last = next(place for place, caption in enumerate(named) if "Tests and thresholds" in caption)
    assert [caption for caption in named[: last + 1] if "Development cohort" not in caption] == []


def test_a_notice_names_its_cohort_and_accounts_for_equivocal_results(pages, two_cohorts):
    first = pages(*two_cohorts)[0]
    assert "x (15 positive, 20 negative, besides 5 equivocal)" in first
    assert "z (20 positive, 20 negative) in the Development cohort" in first
    assert "Development cohort: z at ≥ 3: A tie" in first
