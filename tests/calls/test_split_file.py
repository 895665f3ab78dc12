"""However a file is split in two, each case of the second half gets the call that it has in the whole."""

import csv
import json
import random
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import mean

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rocviewer.cli.analyze import run

CASES = 60
THRESHOLDS = {"F": 10.02, "M": 14.02}
RATIO_THRESHOLD = 0.80301
LAYOUTS = {
    "wide": ("--score", "Result"),
    "filtered": ("--score", "Result", "--where", 'Analyte = "CRP"'),
    "replicates": ("--score", "Result", "--replicates", "mean"),
    "long": ("--score", "CRP", "--long", "Analyte", "Result", "--replicates", "mean"),
}


def make_case(number, layout, chance):
    is_ill = number % 2
    is_repeated = layout in ("replicates", "long")
    repeats = 2 if is_repeated else 1
    centre = 16 if is_ill else 10
    values = [round(max(chance.gauss(centre, 4), 2), chance.choice([0, 1])) for _ in range(repeats)]
    odd = None if is_repeated or chance.random() < 0.8 else chance.choice(["<2", ">40", "ND", "invalid", ""])
    sex = "FM"[number // 2 % 2]
    return {"id": f"S{number}", "ill": is_ill, "sex": sex, "age": chance.randint(20, 80), "values": values, "odd": odd}


def write(name, cases, layout, separator):
    lines = [("id", "ill", "Sex", "Age", "Analyte", "Result", "Unit")]
    for case in cases:
        start = case["id"], case["ill"], case["sex"], case["age"]
        for value in case["values"]:
            text = f"{value:g}".replace(".", "," if separator == ";" else ".")
            lines.append((*start, "CRP", text if case["odd"] is None else case["odd"], "mg/L"))
        if layout in ("filtered", "long"):
            lines.append((*start, "Sodium", 140, "mmol/L"))
    Path(name).write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))


def expected_calls(case):
    """For the result at its group's threshold, and for the formula."""
    if case["odd"] in ("", "invalid", "ND"):
        return {"": "no result", "invalid": "no result", "ND": "negative"}[case["odd"]], None
    value = {"<2": 1, ">40": 41}.get(case["odd"], mean(case["values"]))
    ratio = value / (10 if case["sex"] == "F" else 20)
    meets = value >= THRESHOLDS[case["sex"]], ratio >= RATIO_THRESHOLD
    return tuple("positive" if is_met else "negative" for is_met in meets)


def calls_of(file):
    assert run(["study.rocv", "--apply", file, "--calls", "calls.csv"]) == 0
    with Path("calls.csv").open(encoding="utf-8-sig") as stream:
        return {(row["id"], row["classifier"]): (row["score"], row["call"]) for row in csv.DictReader(stream)}


@settings(max_examples=16, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    seed=st.integers(0, 10**6),
    layout=st.sampled_from(list(LAYOUTS)),
    separator=st.sampled_from([",", ";"]),
    second_half=st.lists(st.integers(0, CASES - 1), min_size=1, max_size=CASES // 2, unique=True),
)
def test_the_second_half_is_called_as_in_the_whole(tmp_path_factory, seed, layout, separator, second_half):
    chance = random.Random(seed)
    cases = [make_case(number, layout, chance) for number in range(CASES)]
    second = [cases[number] for number in second_half]
    name = LAYOUTS[layout][1]
    words = [
        *("--truth", "ill", "--id", "id", *LAYOUTS[layout], "--treat", "ND=low", "--invalid", "invalid"),
        *("--compute", f'r=if(Sex = "F", {name} / 10, {name} / 20)', "--score", "r"),
        *("--threshold", f"r>={RATIO_THRESHOLD}", "--threshold", f"{name}>=12", "--threshold", "M>=0.5"),
        *("--panel", "M", name, "Age", "Sex", "--group", "Sex"),
        *(word for sex, value in THRESHOLDS.items() for word in ("--group-threshold", sex, f"{name}>={value}")),
    ]
    with chdir(tmp_path_factory.mktemp("split")):
        write("whole.csv", cases, layout, separator)
        write("first.csv", [case for case in cases if case not in second], layout, separator)
        write("second.csv", second, layout, separator)
        assert run(["first.csv", *words, "--save", "study.rocv"]) == 0
        in_whole = calls_of("whole.csv")
        alone = calls_of("second.csv")
        assert len(alone) == 3 * len(second)
        assert alone == {key: in_whole[key] for key in alone}
        for case in second:
            of_result, of_ratio = expected_calls(case)
            assert alone[case["id"], name][1] == of_result
            assert of_ratio in (None, alone[case["id"], "r"][1])
        if len({case["ill"] for case in second if case["odd"] is None}) == 2:
            assert_validation_counts(second, alone)


def assert_validation_counts(cases, calls):
    assert run(["study.rocv", "--validate", "second.csv", "--json", "found.json"]) == 0
    for test in json.loads(Path("found.json").read_text())["validation"]["classifiers"]:
        outcomes = Counter((case["ill"], calls[case["id"], test["name"]][1]) for case in cases)
        counts = test["thresholds"][0]
        assert (counts["tp"], counts["tn"]) == (outcomes[1, "positive"], outcomes[0, "negative"])
