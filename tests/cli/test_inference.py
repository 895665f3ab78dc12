import json

import numpy as np
import pytest

from tests.support import pdf_pages, table_text

RANDOM = np.random.default_rng(3)
TRUTH = (RANDOM.random(150) < 0.4).astype(int)
COLUMNS = {
    "x": RANDOM.normal(TRUTH).round(1).tolist(),
    "risk": (100 / (1 + np.exp(-RANDOM.normal(TRUTH)))).round().tolist(),
    "site": ["A", "B", "C"] * 50,
    "patient_id": [f"p{number}" for number in range(150)],
    "ward": ["W"] * 150,
}
EVERYTHING = (
    *("--score", "risk", "--risk", "risk", "--threshold", "x>=0.5", "--threshold", "risk>=60", "--group", "site"),
    *("--at", "spec:0.8", "--smooth", "--non-inferior", "10%", "--partial", "spec:0.7", "--prevalence", "5%"),
    *("--panel", "P", "x", "risk", "--either", "x", "risk", "--group-threshold", "A", "x>=0"),
)


@pytest.fixture
def run(analyze, tmp_path):
    (tmp_path / "data.csv").write_text(table_text(TRUTH.tolist(), **COLUMNS))
    shouted = COLUMNS | {"patient_id": [name.upper() for name in COLUMNS["patient_id"]]}
    twice = {name: [*COLUMNS[name], *shouted[name], *COLUMNS[name], *shouted[name]] for name in COLUMNS}
    (tmp_path / "repeated.csv").write_text(table_text(TRUTH.tolist() * 4, **twice))

    def run(*words, **how):
        status, out, err = analyze(*words, "--json", "-", **how)
        return json.loads(out) if status == 0 else err

    return run


def widths(part, path=""):
    if isinstance(part, dict) and part.get("low") is not None and "value" in part:
        yield path, part["high"] - part["low"]
    if isinstance(part, dict):
        for key, inner in part.items():
            yield from widths(inner, f"{path}.{key}")
    elif isinstance(part, list):
        for place, inner in enumerate(part):
            yield from widths(inner, f"{path}.{place}")


def test_no_interval_narrows_when_each_patient_is_listed_four_times(run):
    once = dict(widths(run(*EVERYTHING)))
    result = run(*EVERYTHING, "--cluster", "patient_id", "--save", "p.rocv", "--pdf", "r.pdf", file="repeated.csv")
    assert len(once) > 200
    assert {path: width / once[path] for path, width in widths(result) if width < 0.7 * once[path]} == {}
    assert result["group_comparisons"][0]["sensitivity_p"] is None
    assert run(file="p.rocv", columns=()) == result


def test_readings_of_equivocal_results_allow_for_clusters(run):
    words = "--equivocal-zone", "x", "0", "1", "--require", "sensitivity.low>=10%"
    once = run(*words)
    repeated = run(*words, "--cluster", "patient_id", file="repeated.csv")
    assert dict(widths(repeated)) == pytest.approx(dict(widths(once)), rel=0.06)


def test_a_new_study_prints_the_cautious_interval_unless_told_otherwise(run, tmp_path):
    (tmp_path / "data.csv").write_text(table_text([0] * 15 + [1] * 5, x=[*range(15), 9.5, 16, 17, 18, 19]))
    lows = {}
    for words, method in (((), "widened"), (("--auc-interval", "delong"), "delong")):
        auc = run(*words, "--pdf", "r.pdf", "--csv", "r.csv")["classifiers"][0]["auc"]
        assert auc["method"] == method
        assert f"0.933 ({auc['low']:.3f}–{auc['high']:.3f})" in pdf_pages((tmp_path / "r.pdf").read_bytes())[0]
        assert f",auc,{auc['value']},{auc['low']}," in (tmp_path / "r.csv").read_text()
        lows[method] = auc["low"]
    assert lows["widened"] < lows["delong"] - 0.1


def test_groups_with_equal_aucs_and_other_rates_are_said_to_differ(analyze, tmp_path):
    scores = COLUMNS["x"] + [score + 1.5 for score in COLUMNS["x"]]
    (tmp_path / "data.csv").write_text(table_text(TRUTH.tolist() * 2, x=scores, site=["A"] * 150 + ["B"] * 150))
    _, out, err = analyze("--group", "site", "--threshold", "x>=1")
    assert "The groups differ in sensitivity at ≥ 1 (p < 0.001) and specificity" in out
    assert "[confounded]" in err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (("--cluster", "ward"), "“ward” has one value"),
        (("--risk", "x"), "“x” runs from"),
        (("--non-inferior", "-5%"), "cannot be a margin"),
        (("--risks", "0.1,150%"), "not a list of risks"),
        (("--at", "youden"), "spec:0.95"),
    ],
)
def test_bad_input_gets_a_reason(run, words, told):
    assert told in run(*words)
