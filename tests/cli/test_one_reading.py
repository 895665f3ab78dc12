"""A report's statements do not contradict its verdict."""

import json

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.verdict.options import parse_requirement, requiring
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.edits.panel_edits import set_panel
from tests.support import count, pdf_pages, study_from, table_text, view_of

TRUTH = [1] * 20 + [0] * 20
PLAIN = [*range(16, 36), *range(20)]
WORDED = [*PLAIN[:15], *["equivocal"] * 5, *PLAIN[20:]]
OTHER = [(7 * place) % 11 for place in range(40)]


@pytest.fixture
def report(analyze, tmp_path):
    def report(*words, x=WORDED, columns=("--truth", "truth", "--score", "x")):
        (tmp_path / "own.csv").write_text(table_text(TRUTH, x=x, y=PLAIN, z=OTHER))
        status, _, err = analyze(*words, "--pdf", "report.pdf", file="own.csv", columns=columns)
        assert status == 0, err
        return pdf_pages((tmp_path / "report.pdf").read_bytes())

    return report


def test_validation_counts_equivocal_results_as_the_study_does(report, tmp_path):
    (tmp_path / "next.csv").write_text(table_text(TRUTH, x=WORDED))
    flags = "--choose", "sens:1", "--validate", "next.csv", "--include", "validation-details"
    text = " ".join(report("--equivocal", "equivocal", *flags, x=PLAIN))
    assert "with 5 equivocal results counted as wrong, it found 15 of 20 (75.0%, 95% CI 53.1–" in text
    assert "is clearly below the target" in text
    assert "Equivocal results none 5" in text


def test_what_follows_the_finding_counts_equivocal_results_too(report):
    page = report("--equivocal", "equivocal", "--threshold", "x>=16", "--prevalence", "10%")[0]
    assert "counted as wrong" in page
    assert "75 found · 25 missed" in page  # 15 of 20, among the 100 in 1,000 who have the condition


def test_non_inferiority_counts_equivocal_results_against_a_test(analyze, tmp_path):
    (tmp_path / "own.csv").write_text(table_text(TRUTH, y=PLAIN, x=WORDED))
    words = "--equivocal", "equivocal", "--threshold", "x>=16", "--threshold", "y>=16", "--non-inferior", "10%"
    columns = "--truth", "truth", "--score", "y", "--score", "x"
    (pair,) = json.loads(analyze(*words, "--json", "-", file="own.csv", columns=columns)[1])["comparisons"]
    assert abs(pair["sensitivity_difference"]["value"]) == 5 / 20


def test_a_criterion_for_ppv_is_judged_at_the_stated_prevalence(report):
    page = report("--threshold", "x>=16", "--require", "ppv>=80%", "--prevalence", "1%", x=PLAIN)[0]
    assert "PPV at 1% prevalence ≥ 80% 4.8%" in page  # 0.01 / (0.01 + 0.99 × 4 / 20); it is 83.3% in the sample
    assert "FAILS" in page


def test_a_second_file_that_can_validate_no_test(report, tmp_path):
    (tmp_path / "next.csv").write_text(table_text(TRUTH, y=[""] * 20 + PLAIN[20:], z=OTHER))
    panel = "--truth", "truth", "--panel", "P", "y", "z"
    outputs = "--json", "a.json", "--csv", "a.csv", "--xlsx", "a.xlsx", "--docx", "a.docx"
    page = report("--validate", "next.csv", "--require", "auc>=0.5", *outputs, columns=panel)[0]
    assert "P could not be validated" in page
    assert "FAILS" in page


def layers(*criteria):
    study = study_from(TRUTH, x=PLAIN)
    for text in criteria:
        study = requiring(study, parse_requirement(text))
    return analyses_of(view_of(study)).roc_layers()


def test_the_region_of_an_odds_ratio_is_where_it_exists_and_is_met():
    (layer,) = layers("odds_ratio>=10")
    x, y = layer.under[0].x, layer.under[0].y
    lowest = dict(zip((int(20 * rate + 1e-9) for rate in x[1:-2]), y[1:-2], strict=True))
    for cut in range(10, 30):
        c = count(TRUTH, PLAIN, ">=", cut)
        is_met = c["fp"] * c["fn"] > 0 and c["tp"] * c["tn"] >= 10 * c["fp"] * c["fn"]
        assert (lowest.get(c["fp"], 2) < c["tp"] / 20 < max(y)) == is_met


def test_the_region_claims_only_what_a_threshold_can_decide():
    assert layers("sensitivity>=80%", "auc>=0.999")[0].caption.endswith("that depend on the threshold.")
    assert not layers("sensitivity<=80%")


def test_a_panel_from_an_earlier_file_has_plain_odds_ratios():
    first, second = (study_from(TRUTH, y=PLAIN, z=other) for other in (OTHER, OTHER[::-1]))
    study, _ = replace_data(set_panel(first, "P", ("y", "z")), second.dataset, True)
    (panels,) = (analysis for analysis in analyses_of(view_of(study)).on if analysis.key == "panels")
    odds = [row[-1] for row in next(iter(panels.tables())).texts if row[0].strip("[]") in ("y", "z")]
    assert len(odds) == 2
    assert all(float(text) > 0 for text in odds)


@pytest.mark.parametrize(
    ("criterion", "reading", "value"),
    [
        ("sens:0.7", "wrong", 17),  # 14 of 20
        ("sens:0.7", "left-out", 20),  # 11 of 15
        ("sens:0.7", "positive", 22),  # 9 and the 5 equivocal ones of 20
    ],
)
def test_a_criterion_counts_equivocal_results_as_the_study_does(analyze, tmp_path, criterion, reading, value):
    (tmp_path / "own.csv").write_text(table_text(TRUTH, x=[*WORDED[:20], *(place + 0.5 for place in range(12, 32))]))
    words = "--equivocal", "equivocal", "--choose", criterion, "--count-equivocal", reading, "--json", "-"
    result = json.loads(analyze(*words, file="own.csv", columns=("--truth", "truth", "--score", "x"))[1])
    assert result["classifiers"][0]["thresholds"][0]["value"] == value


def test_a_target_that_equivocal_results_put_out_of_reach_is_reported(report):
    page = report("--equivocal", "equivocal", "--choose", "sens:0.9")[0]
    assert "75.0%, which does not meet 90%" in page


def test_a_verdict_on_a_second_file_names_it_and_prints_its_full_table(report, tmp_path):
    (tmp_path / "next.csv").write_text(table_text(TRUTH, x=WORDED))
    options = "--equivocal", "equivocal", "--threshold", "x>=18", "--require", "sensitivity>=0.9"
    pages = report(*options, "--validate", "next.csv", x=PLAIN)
    assert "FAILS its criterion in the validation data" in pages[0]
    assert "Judged on the Validation cohort (next.csv)" in pages[0]
    table = " ".join(pages).split("x against the true condition, Validation cohort")[1]
    assert "Positive (≥ 18) 13 2 15 Equivocal 5 0 5 Negative (< 18) 2 18 20" in table


def test_no_figure_at_a_threshold_leaves_equivocal_results_out_unasked(report):
    text = " ".join(report("--equivocal", "equivocal", "--threshold", "x>=18"))
    assert "with equivocal results left out" not in text
    assert "13 of 20" in text
    assert "zone" not in text


@pytest.mark.parametrize("others", [2, 5])
def test_a_comparison_says_that_it_does_not_judge_a_fitted_panel(others):
    columns = {f"t{step}": [(step * place) % 11 + 2 * ill for place, ill in enumerate(TRUTH)] for step in range(2, 7)}
    study = study_from(TRUTH, **dict(list(columns.items())[:others]))
    analyses = analyses_of(view_of(set_panel(study, "Both", ("t2", "t3"))))
    comparison = next(analysis for analysis in analyses.on if analysis.key == "comparison")
    sentence = next(iter(comparison.verdicts()))
    assert sentence.startswith("Fitted panels are not judged here.")
    assert "Both" not in sentence
    assert next(comparison.tables()).texts[-1][1] == "Both (fitted)"
    assert comparison.json()["comparisons"][-1]["b"] == "Both"
