import json

import numpy as np
import pytest

from tests.support import csv_rows, pdf_pages, table_text

A = ("--threshold", "a>=11")
B = ("--threshold", "b<=5")


def reflex_call(a, b):
    if a is None:
        return None
    if a < 11:
        return False
    return None if b is None else b <= 5


RULES = {
    "either": lambda a, b: None if None in (a, b) else a >= 11 or b <= 5,
    "both": lambda a, b: None if None in (a, b) else a >= 11 and b <= 5,
    "reflex": reflex_call,
}


def simulated(seed, cases=200):
    random = np.random.default_rng(seed)
    truth = (random.random(cases) < 0.4).astype(int)

    def with_gaps(values):
        return [None if random.random() < 0.1 else value for value in values.round().tolist()]

    a = with_gaps(random.normal(10 + 2 * truth, 2))
    b = with_gaps(random.normal(6 - 2 * truth, 2))
    return truth.tolist(), {"a": a, "b": b, "sex": random.choice(["F", "M", "m ", ""], cases).tolist()}


def cells(truth, calls):
    pairs = list(zip(truth, calls, strict=True))
    keys = {"tp": (1, True), "fp": (0, True), "tn": (0, False), "fn": (1, False)}
    return {key: pairs.count(pair) for key, pair in keys.items()}


def counts_in(record):
    return {key: record[key] for key in ("tp", "fp", "tn", "fn")}


def by_sex(columns, cuts):
    pairs = zip(columns["a"], columns["sex"], strict=True)
    return [None if a is None or not sex else a >= cuts[sex.strip().upper()] for a, sex in pairs]


@pytest.fixture
def run(analyze, tmp_path):
    for name, seed in (("data.csv", 1), ("next.csv", 2)):
        truth, columns = simulated(seed)
        (tmp_path / name).write_text(table_text(truth, **columns))

    def run(*words, file="data.csv", columns=("--truth", "truth", "--score", "a", "--score", "b", "--lower", "b")):
        status, out, err = analyze(*words, "--json", "-", file=file, columns=columns)
        return json.loads(out) if status == 0 else err

    return run


def test_strategies_count_as_their_definitions_do_in_the_order_given(run):
    truth, columns = simulated(1)
    result = run(*A, *B, "--reflex", "a", "b", "--either", "a", "b", "--both", "a", "b", "--either", "b", "a")
    assert [strategy["kind"] for strategy in result["strategies"]] == ["reflex", "either", "both", "either"]
    for strategy, test in zip(result["strategies"], result["classifiers"][2:], strict=True):
        expected = cells(truth, map(RULES[strategy["kind"]], columns["a"], columns["b"]))
        assert counts_in(strategy) == counts_in(test["thresholds"][0]) == expected
    retested = sum(None not in pair and pair[0] >= 11 for pair in zip(columns["a"], columns["b"], strict=True))
    assert [strategy["second_tests"] for strategy in result["strategies"]] == [retested, None, None, None]


@pytest.mark.parametrize(
    "edges", [("--threshold", "a>=13", "--threshold", "a>=9"), ("--equivocal-zone", "a", "9", "13")]
)
def test_the_second_test_decides_only_between_two_edges(run, edges):
    truth, columns = simulated(1)

    def call(a, b):
        if a is None:
            return None
        if not 9 <= a < 13:
            return a >= 13
        return None if b is None else b <= 5

    result = run(*edges, *B, "--reflex", "a", "b")
    assert counts_in(result["strategies"][0]) == cells(truth, map(call, columns["a"], columns["b"]))


def test_a_strategy_is_validated_judged_applied_and_saved(run, tmp_path):
    truth, columns = simulated(2)
    calls = list(map(RULES["reflex"], columns["a"], columns["b"]))
    more = "--validate", "next.csv", "--apply", "next.csv", "--calls", "calls.csv", "--require", "sensitivity>=10%"
    result = run(*A, *B, "--reflex", "a", "b", *more, "--save", "p.rocv", "--pdf", "r.pdf", "--xlsx", "r.xlsx")
    expected = cells(truth, calls)
    assert counts_in(result["validation"]["classifiers"][2]["thresholds"][0]) == expected
    assert result["acceptance"]["checks"][2]["observed"] == expected["tp"] / (expected["tp"] + expected["fn"])
    listed = [row["call"] for row in csv_rows(tmp_path / "calls.csv") if row["classifier"] == "a, then b"]
    assert listed == [{None: "no result", True: "positive", False: "negative"}[call] for call in calls]
    assert "Where a ≥ 11, b is done" in " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))
    assert run(file="p.rocv", columns=()) == result


def test_a_strategy_of_chosen_thresholds_counts_as_chosen(run, tmp_path):
    result = run("--either", "a", "b", "--choose", "youden", "--require", "sensitivity>=10%", "--pdf", "r.pdf")
    assert result["acceptance"]["outcome"] == "provisional"
    assert "a or b has a provisional pass" in " ".join(pdf_pages((tmp_path / "r.pdf").read_bytes()))


def test_each_group_has_its_own_threshold_here_in_new_cases_and_in_a_batch(run, tmp_path):
    group_flags = "--group", "sex", "--group-threshold", "f", "a>=9", *A
    result = run(*group_flags, "--validate", "next.csv", "--apply", "next.csv", "--save", "p.rocv", "--pdf", "r.pdf")
    for part, seed in ((result, 1), (result["validation"], 2)):
        truth, columns = simulated(seed)
        calls = by_sex(columns, {"F": 9, "M": 11})
        assert counts_in(part["classifiers"][0]["per_group"]) == cells(truth, calls)
        assert counts_in(part["classifiers"][0]["thresholds"][0]) == cells(truth, calls)
    assert result["applied"]["classifiers"][0]["no_result"] == calls.count(None)
    assert result["classifiers"][1]["per_group"] is None
    assert run(file="p.rocv", columns=()) == result


def test_a_criterion_chooses_within_each_group(run):
    truth, columns = simulated(1)
    for group in run("--group", "sex", "--per-group")["classifiers"][0]["per_group"]["groups"]:
        in_group = [sex.strip().upper() == group["name"].upper() for sex in columns["sex"]]

        def youden(value, in_group=in_group):
            pairs = zip(columns["a"], in_group, strict=True)
            c = cells(truth, [a >= value if inside and a is not None else None for a, inside in pairs])
            return c["tp"] / (c["tp"] + c["fn"]) - c["fp"] / (c["fp"] + c["tn"])

        assert youden(group["value"]) == pytest.approx(max(map(youden, range(25))))


def test_a_batch_that_lacks_the_groups_is_named_once(analyze, run, tmp_path):
    (tmp_path / "bare.csv").write_text("a\n9\n12\n")
    words = "--group", "sex", "--per-group", "--apply", "bare.csv"
    status, _, told = analyze(*words, file="next.csv", columns=("--truth", "truth", "--score", "a"))
    assert status == 2
    assert told.count("bare.csv") == 1
    assert "“sex”" in told


def test_a_batch_goes_by_the_thresholds_that_were_chosen_within_groups(run, tmp_path):
    result = run("--group", "sex", "--per-group", "--apply", "next.csv", "--calls", "calls.csv")
    cuts = {group["name"].upper(): group["value"] for group in result["classifiers"][0]["per_group"]["groups"]}
    words = {None: "no result", True: "positive", False: "negative"}
    listed = [row["call"] for row in csv_rows(tmp_path / "calls.csv") if row["classifier"] == "a"]
    assert listed == [words[call] for call in by_sex(simulated(2)[1], cuts)]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (("--either", "a", "a"), "two different tests"),
        (("--both", "a", "c"), "“c”, which is not one of the tests"),
        (("--both", "a", "b", "--either", "a and b", "a"), "“a and b” is itself made from thresholds"),
        (("--per-group",), "--group"),
        (("--group", "sex", "--group-threshold", "X", "a>=3"), "“X” is no group of “sex”"),
        (("--group", "sex", "--group-threshold", "F", "a<=3"), "contradicts"),
        (("--group", "sex", "--group-threshold", "F", "a>=3"), "“a” has no threshold where “sex” is “m”"),
    ],
)
def test_what_cannot_be_combined_is_refused_by_name(run, words, told):
    assert told in run(*words)
