"""A panel of markers that were picked by screening the same cases."""

import json
from dataclasses import replace

import numpy as np
import pytest

from rocviewer.analyses.screening.options import ScreenMarkers
from rocviewer.analyses.validation.compute import validated
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.formulas.syntax import with_columns_replaced
from rocviewer.data.table import Source
from rocviewer.model import study as study_module
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.panels import fit_panel
from rocviewer.model.results.pairs import compared
from rocviewer.model.results.results import analyse
from rocviewer.model.screened import is_screened
from rocviewer.workflows.opening import open_study
from tests.support import pdf_pages, table_text

CASES = 80
TRUTH = np.arange(CASES) % 2


def markers(seed, real=0, gaps=0.0):
    """200 positive markers, of which the first few are real."""
    random = np.random.default_rng(seed)
    values = np.exp(random.normal(np.outer(np.arange(200) < real, TRUTH) * 1.5)).round(3).astype(object)
    values[random.random(values.shape) < gaps] = ""
    return {f"m{at}": row.tolist() for at, row in enumerate(values)}


@pytest.fixture
def run(analyze, tmp_path):
    def run(columns, *words):
        (tmp_path / "data.csv").write_text(table_text(TRUTH.tolist(), **columns))
        status, out, err = analyze(*words, "--json", "-", columns=("--truth", "truth"))
        assert status == 0, err
        return json.loads(out)

    return run


def best_three(run, columns, *words):
    return [marker["name"] for marker in run(columns, "--screen", *words)["screen"][:3]]


def honest_auc(answer):
    return answer["panels"][0]["cross_validated"]["auc"]


def expected_youden(answer):
    corrected = answer["classifiers"][-1]["thresholds"][0]["corrected"]
    return corrected["sensitivity"] + corrected["specificity"] - 1


def test_the_best_of_many_noise_columns_are_cross_validated_near_chance(run):
    naive = []
    honest = []
    for seed in range(4):
        columns = markers(seed)
        first, second, third = best_three(run, columns)
        panel = "--panel", "P", f"ln({first})", f"ln({second})", third
        naive.append(run(columns, *panel))
        honest.append(run(columns, "--screen", *panel))
    assert np.mean([honest_auc(answer) for answer in naive]) > 0.72
    assert np.mean([honest_auc(answer) for answer in honest]) == pytest.approx(0.5, abs=0.08)
    assert np.mean(list(map(expected_youden, honest))) < np.mean(list(map(expected_youden, naive))) - 0.1


@pytest.mark.parametrize(
    ("extra", "words", "gaps"),
    [
        ({}, (), 0),
        ({}, (), 0.1),
        ({"n": [1, 1, 2, 2] * 20}, ("--count", "n"), 0),
        ({"patient": [f"p{at // 2}" for at in range(CASES)]}, ("--cluster", "patient"), 0.05),
    ],
)
def test_real_markers_keep_their_auc(run, extra, words, gaps):
    columns = markers(1, real=3, gaps=gaps) | extra
    panel = "--panel", "P", "ln(m0)", "ln(m1)", "ln(m2)"
    naive = honest_auc(run(columns, *panel, *words))
    assert naive > 0.9
    assert honest_auc(run(columns, "--screen", *panel, *words)) == pytest.approx(naive, abs=0.03)


def test_a_term_of_words_stays_while_the_markers_change(run):
    smoker = np.where((TRUTH == 1) ^ (np.arange(CASES) % 10 < 1), "current", "never")
    columns = markers(2) | {"smoker": smoker.tolist()}
    assert honest_auc(run(columns, "--screen", "--panel", "P", best_three(run, columns)[0], "smoker")) > 0.85


def test_a_formula_keeps_its_form_on_the_markers_that_stand_in():
    formula = with_columns_replaced('ln(A / [b c]) + (a) * (ab = "a")', {"a": "b c", "b c": "A"})
    assert formula.replace("([b c])", "[b c]") == 'ln([b c] / A) + [b c] * (ab = "a")'


def test_the_likelihood_ratio_test_is_withheld_with_its_reason(run, tmp_path):
    words = "--score", "m0", "--panel", "Two", "m0", "m1", "--panel", "Three", "m0", "m1", "m2"
    assert run(markers(1, real=3), *words)["added_value"][0]["p"] < 0.05
    answer = run(markers(1, real=3), "--screen", *words, "--pdf", "r.pdf")
    for test in (answer["added_value"][0], answer["panels"][0]["beyond_its_parts"][0]):
        assert (test["chi2"], test["p"]) == (None, None)
        assert "screened" in test["reason"]
    report = " ".join(" ".join(pdf_pages((tmp_path / "r.pdf").read_bytes())).split())
    assert "Three is not tested against Two" in report
    assert "compared by the likelihood-ratio test" not in report


def test_a_panels_auc_is_not_tested_on_the_cases_of_its_fit(run):
    words = "--score", "m0", "--score", "m1", "--panel", "P", "m0", "m1", "--non-inferior", "0.05"
    answer = run(markers(1, real=2), *words)
    plain, *with_panel = answer["comparisons"]
    assert plain["p_adjusted"] == plain["p"] > 0
    for pair in with_panel:
        assert [pair["z"], pair["p"], pair["p_adjusted"], pair["difference"]["low"]] == [None] * 4
        assert pair["non_inferior"]["auc"] is None
        assert "fitted" in pair["reason"]
    assert answer["joint"]["p"] is None
    assert "fitted" in answer["joint"]["reason"]


def study_of(seed):
    source = Source(f"{seed}.csv", content=table_text(TRUTH.tolist(), **markers(seed)).encode())
    return open_study(source, ColumnChoice("truth", scores=("m0",)))


def test_a_marker_is_screened_only_on_the_cases_that_ranked_it():
    plain = study_of(1)
    study = plain.choosing(ScreenMarkers())
    replaced, _ = replace_data(study, study_of(2).dataset, keeps_values=True)
    validation = validated(analyse(study), study_of(2).dataset).study
    assert is_screened(study, study.tests[0])
    assert not is_screened(plain, plain.tests[0])
    assert not is_screened(replaced, replaced.tests[0])
    assert not is_screened(validation, validation.tests[0])


def test_a_panels_auc_is_tested_in_validation_data():
    study = study_of(1)
    panel = study_module.Test(2, "P", fit_panel(study.dataset, "P", ["m0", "m1"]))
    results = analyse(replace(study, tests=(*study.tests, panel)))
    assert compared(results).get().pairs[0].difference.p is None
    assert 0 < compared(validated(results, study_of(2).dataset)).get().pairs[0].difference.p < 1
