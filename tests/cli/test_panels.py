import json
import math
import re

import numpy as np
import pytest

from tests.support import count, csv_rows, pairwise_auc, pdf_pages, printed_number, table_text


def simulated(seed, cases=150):
    random = np.random.default_rng(seed)
    truth = (random.random(cases) < 0.4).astype(int)
    return truth.tolist(), {
        "a": np.exp(random.normal(truth, 1)).round(2).tolist(),
        "b c": random.normal(5 - 0.7 * truth).round(1).tolist(),
        "site": random.choice(["North", "north ", "South", "East"], cases).tolist(),
    }


@pytest.fixture
def run(analyze, tmp_path):
    for name, seed in (("data.csv", 1), ("next.csv", 2)):
        truth, columns = simulated(seed)
        (tmp_path / name).write_text(table_text(truth, **columns))

    def run(*words, file="data.csv", columns=("--truth", "truth", "--panel", "P", "ln(a)", "b c", "site")):
        status, out, err = analyze(*words, "--json", "-", file=file, columns=columns)
        assert status == 0, err
        return json.loads(out)

    return run


def by_the_printed_equation(path, columns):
    """Typed into a calculator, one case at a time."""
    (equation,) = re.findall(r"Probability = (1 / .*?\)\)\)\))", " ".join(pdf_pages(path.read_bytes())))
    python = equation.replace("[b c]", "b").replace(" = ", " == ")
    return [
        eval(python, {"exp": math.exp, "ln": math.log, "a": a, "b": b, "site": site.strip().capitalize()})
        for a, b, site in zip(*columns.values(), strict=True)
    ]


@pytest.mark.parametrize("criterion", ["sens:0.9", "spec:0.9"])
def test_a_chosen_probability_is_the_shortest_percentage_and_calls_a_batch(run, tmp_path, criterion):
    (threshold,) = run("--choose", criterion, "--pdf", "r.pdf")["classifiers"][0]["thresholds"]
    _, columns = simulated(1)
    scores = by_the_printed_equation(tmp_path / "r.pdf", columns)
    lowest_positive = sorted(scores)[-(threshold["tp"] + threshold["fp"])]
    highest_negative = max(score for score in scores if score < lowest_positive)
    decimals = next(
        places
        for places in range(6)
        if any(highest_negative < step / 10 ** (places + 2) <= lowest_positive for step in range(10 ** (places + 2)))
    )
    printed = threshold["text"].split()[1]
    assert len(printed.removesuffix("%").partition(".")[2]) == decimals
    assert printed.endswith("%")
    assert threshold["value"] == printed_number(printed)

    # These cases lie close enough together for some to fall between the round value and the nearest fitted one.
    batch = {"a": [round(0.05 * 1.001**step, 7) for step in range(7000)], "b c": [5] * 7000, "site": ["North"] * 7000}
    (tmp_path / "batch.csv").write_text(table_text([0] * 7000, **batch))
    run("--choose", criterion, "--apply", "batch.csv", "--calls", "calls.csv")
    chances = by_the_printed_equation(tmp_path / "r.pdf", batch)
    assert any(printed_number(printed) <= chance < lowest_positive for chance in chances)
    called = [row["call"] == "positive" for row in csv_rows(tmp_path / "calls.csv")]
    assert called == [chance >= printed_number(printed) for chance in chances]


@pytest.mark.parametrize("strategy", [(), ("--either", "P", "a")])
def test_mcnemar_is_withheld_for_a_panel_on_its_own_cases_only(run, strategy):
    result = run("--score", "a", *strategy, "--validate", "next.csv")
    assert {p for pair in result["comparisons"] for p in pair["mcnemar"].values()} == {None}
    assert {pair["sensitivity_difference"]["low"] for pair in result["comparisons"]} == {None}
    assert None not in {p for pair in result["validation"]["comparisons"] for p in pair["mcnemar"].values()}


def test_the_printed_equation_gives_the_printed_counts_here_and_in_other_cases(run, tmp_path):
    result = run("--pdf", "r.pdf", "--validate", "next.csv", "--apply", "next.csv", "--calls", "calls.csv")
    assert [term["term"] for term in result["panels"][0]["terms"]] == [
        "ln(a)",
        "[b c]",
        'site = "East"',
        'site = "South"',
    ]
    printed = printed_number(result["classifiers"][0]["thresholds"][0]["text"].split()[1])
    for part, seed in ((result, 1), (result["validation"], 2)):
        truth, columns = simulated(seed)
        scores = by_the_printed_equation(tmp_path / "r.pdf", columns)
        test = part["classifiers"][0]
        expected = count(truth, scores, ">=", printed)
        assert {key: test["thresholds"][0][key] for key in expected} == expected
        assert test["auc"]["value"] == pytest.approx(pairwise_auc(truth, scores))
    assert [row["call"] == "positive" for row in csv_rows(tmp_path / "calls.csv")] == [
        score >= printed for score in scores
    ]


def test_a_panel_survives_a_project_and_is_fitted_again_after_a_step(run):
    result = run("--require", "auc>=0.6", "--save", "p.rocv")
    assert run(file="p.rocv", columns=()) == result
    assert result["acceptance"]["outcome"] == "provisional"
    assert (
        run("--where", "a > 0.5", file="p.rocv", columns=())["panels"]
        == run("--where", "a > 0.5")["panels"]
        != result["panels"]
    )


def test_noise_looks_good_only_in_its_own_cases(run, tmp_path):
    noise = dict(zip("abcdefghijkl", np.random.default_rng(3).normal(size=(12, 60)).round(3).tolist(), strict=True))
    (tmp_path / "data.csv").write_text(table_text([0, 1] * 30, **noise))
    result = run(columns=("--truth", "truth", "--panel", "P", *noise))
    panel = result["classifiers"][0]
    assert panel["auc"]["value"] > 0.7
    assert result["panels"][0]["cross_validated"]["auc"] < 0.6
    sums = [
        sum(part[key]["value"] if "ppv" in part else part[key] for key in ("sensitivity", "specificity"))
        for part in (panel["thresholds"][0]["metrics"], panel["thresholds"][0]["corrected"])
    ]
    assert sums[0] - sums[1] > 0.2  # The threshold alone would account for about half of that.


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        (("a", "a * 2 + 1"), "“a * 2 + 1” follows from"),
        (("a", "a > 0"), "“a > 0” is the same in every case"),
        (("a", "truth + a"), "holds the truth"),
        (("a", "ln(P)"), "holds the panel itself"),
        (("aa",), "no column “aa”"),
        ((), "no term"),
    ],
)
def test_a_term_that_cannot_be_used_is_named(analyze, run, terms, message):
    status, _, err = analyze(columns=("--truth", "truth", "--panel", "P", *terms))
    assert status == 2
    assert "Panel “P”" in err
    assert message in err


def test_saving_alone_fits_a_panel_only_once(analyze, monkeypatch):
    monkeypatch.setattr("rocviewer.core.refitting.fit_logistic", lambda *_: pytest.fail("It was fitted again."))
    assert analyze("--panel", "P", "x", "--save", "p.rocv")[0] == 0
