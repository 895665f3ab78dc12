import json
import re

import pytest

from rocviewer.cli.plan import plan
from tests.preparing.tables import text_of
from tests.support import csv_rows, pdf_pages, table_text

# The assay's results by the comparator's.
TABLE = {
    "pos": {"pos": 40, "Equivocal": 2, "neg": 1, "Invalid": 1},
    "neg": {"pos": 3, "equivocal ": 4, "neg": 60, "": 1},
}
ASSAY = ("--truth", "old", "--score", "new", "--agreement", "--equivocal", "equivocal", "--invalid", "INVALID")


@pytest.fixture
def run(analyze):
    def run(*words, **how):
        status, out, err = analyze(*words, "--json", "-", **how)
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def assay(run, tmp_path):
    pairs = [(old, new) for old, row in TABLE.items() for new, size in row.items() for _ in range(size)]
    pairs += [("unclear", "pos"), ("", "Equivocal")]
    (tmp_path / "assay.csv").write_text(
        text_of(["id", "old", "new"], [(f"S{n}", *pair) for n, pair in enumerate(pairs)])
    )
    labels = "--positive", "pos", "--negative", "neg"
    return lambda *words: run(*labels, *words, file="assay.csv", columns=ASSAY)


def cells(reading):
    return [reading[key] for key in ("tp", "fn", "fp", "tn")]


def codes(result):
    return {notice["code"] for notice in result["notices"]}


def test_equivocal_results_are_read_in_four_ways(assay):
    (test,) = assay()["classifiers"]
    equivocal = test["equivocal"]
    assert [equivocal[key] for key in ("positives", "negatives", "invalid")] == [2, 4, 1]
    assert equivocal["rate"]["value"] == 6 / 110
    assert [cells(equivocal[key]) for key in ("wrong", "positive", "negative", "left_out")] == [
        *([40, 3, 7, 60], [42, 1, 7, 60], [40, 3, 3, 64], [40, 1, 3, 60])
    ]
    assert cells(test["thresholds"][0]) == [40, 3, 7, 60]


def test_the_report_of_an_assay_is_two_pages_that_account_for_every_specimen(assay, tmp_path):
    result = assay("--require", "ppa>=90%", "--require", "npa>=0.9", "--id", "id", "--lots", "L7", "--pdf", "a.pdf")
    assert [check["passed"] for check in result["acceptance"]["checks"]] == [True, False]
    first, second = pdf_pages((tmp_path / "a.pdf").read_bytes())
    assert "FAILS 1 of 2" in first
    assert "60 of 67; the test called 3 positive and gave 4 equivocal" in first
    assert "L7" in first
    assert "Total 44 68 1 1 114" in first
    assert "Equivocal 2 4 1 0 7" in first
    assert "4 discordant, 6 equivocal, 1 invalid and 1 no result" in second
    assert second.index("S42") < second.index("Signature")
    claims = ("sensitiv", "specific", "accura", "wrong", "missed", "false", "true condition")
    assert [word for word in claims if word in f"{first} {second}".lower()] == []
    assay("--id", "id", "--omit", "discordant", "--pdf", "b.pdf")
    assert "S42" not in " ".join(pdf_pages((tmp_path / "b.pdf").read_bytes()))


@pytest.mark.parametrize(("lower", "expected"), [((), [33, 18, 13, 45]), (("--lower", "x"), [3, 48, 39, 19])])
def test_a_zone_holds_its_negative_end_and_not_its_positive_one(run, lower, expected):
    zone = ("4", "5") if not lower else ("1", "2")
    classifier = run(*lower, "--equivocal-zone", "x", *zone, "--count-equivocal", "wrong")["classifiers"][0]
    # Hanley and McNeil's ratings 1 to 5: 33, 6, 6, 11, 2 without the condition, and 3, 2, 2, 11, 33 with it.
    assert cells(classifier["equivocal"]["wrong"]) == expected
    assert [(threshold["rule"], threshold["value"]) for threshold in classifier["thresholds"]] == [
        ("<=", 1) if lower else (">=", 5)
    ]


def test_a_near_miss_is_printed_with_the_digits_that_show_it(analyze, tmp_path):
    (tmp_path / "data.csv").write_text("truth,x,n\n1,1,18999\n1,0,1001\n0,0,50\n")
    assert "it is 94.995%" in analyze("--count", "n", "--require", "sensitivity>=95%")[1]


def test_a_verdict_on_a_chosen_threshold_is_provisional_unless_it_is_validated(run, tmp_path):
    (tmp_path / "next.csv").write_text(table_text([1, 1, 0], x=[5, 1, 1]))
    verdict = run("--require", "sensitivity>=0.5")["acceptance"]
    assert verdict["outcome"] == "provisional"
    assert verdict["passed"] is False
    assert run("--require", "sensitivity>=0.5", "--validate", "next.csv")["acceptance"]["outcome"] == "meets"
    validated = run("--require", "sensitivity>0.5", "--validate", "next.csv")
    assert validated["acceptance"]["outcome"] == "fails"
    assert validated["acceptance"]["checks"] == [
        {"classifier": "x", "requirement": "sensitivity>0.5", "observed": 0.5, "passed": False}
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--require", "specifcity>=0.9"), "nearest are “specificity”"),
        (("--require", "ppa>=150%"), "0 to 100%"),
        (("--require", "positives.low>=5"), "no confidence limit"),
        (("--require", "ppa=0.9"), "in quotes"),
        (("--equivocal-zone", "x", "4", "2"), "lower end first"),
        (("--choose", "sure-sens:0.95"), "at least 72 positive cases, and there are 51"),
        (("--calls", "calls.csv"), "--apply"),
    ],
)
def test_what_cannot_be_required_is_refused(analyze, words, message):
    status, _, err = analyze(*words)
    assert status == 2
    assert message in err


@pytest.fixture
def saved(run, tmp_path):
    rows = [(int(n > 4), f"{n * 10} mg/L", 2, "North") for n in range(1, 10)]
    (tmp_path / "study.csv").write_text(text_of(["truth", "x", "by", "site"], rows))
    steps = "--compute", "half=x/by", "--where", 'site = "North"', "--score", "half", "--threshold", "half>=25"
    run(*steps, "--equivocal-zone", "x", "40", "95", "--save", "p.rocv", file="study.csv")


def test_a_batch_is_called_case_by_case_and_never_negative_for_want_of_a_result(run, saved, tmp_path):
    results = {"12": "negative", "40": "equivocal", "95": "positive", "<5": "negative", "Indeterminate": "equivocal"}
    results |= dict.fromkeys(("", "Undetermined", "QNS", "clotted"), "no result")
    results |= dict.fromkeys((">50", "<60"), "equivocal")
    rows = [(f"B{n}", text, 2, "South") for n, text in enumerate(results)]
    (tmp_path / "batch.csv").write_text(text_of(["Sample ID", "X", "by", "site"], rows))
    result = run("--apply", "batch.csv", "--calls", "calls.csv", "--save", "q.rocv", file="p.rocv", columns=())
    calls = csv_rows(tmp_path / "calls.csv")
    assert [(row["id"], row["call"]) for row in calls[:11]] == [
        (f"B{n}", call) for n, call in enumerate(results.values())
    ]
    assert [row["call"] for row in calls[11:14]] == ["negative", "negative", "positive"]
    assert result["applied"]["classifiers"][0] == {
        "name": "x",
        "positive": 1,
        "negative": 2,
        "equivocal": 4,
        "no_result": 4,
    }
    assert "outside-range" in codes(result)
    (tmp_path / "batch.csv").unlink()
    assert run(file="q.rocv", columns=()) == result


@pytest.mark.parametrize(("text", "message"), [("y,by\n1,2\n", "no column “x”"), ("x,by\n1 g/L,2\n", "in g/L here")])
def test_a_batch_without_the_column_or_in_another_unit_is_refused(analyze, saved, tmp_path, text, message):
    (tmp_path / "batch.csv").write_text(text)
    status, _, err = analyze("--apply", "batch.csv", file="p.rocv", columns=())
    assert status == 2
    assert "batch.csv" in err
    assert message in err


def test_planning_gives_wilsons_sizes_and_the_consecutive_cases_that_hold_them(capsys):
    words = "margin --sensitivity 90% --specificity 0.85 --within 0.1 --prevalence 20% --json -"
    assert plan(words.split()) == 0
    result = json.loads(capsys.readouterr().out)
    # 1.96² × 0.8 × 0.2 / 0.1² is 61.5, and the same for 0.75 is 72.03. At 0.9 itself it is 34.6.
    assert (result["positives"], result["negatives"], result["total"]) == (62, 73, 310)
    assert "for the Wald interval, gives 35." in result["sentence"]


@pytest.mark.parametrize(("above", "limits"), [("0.8", ["80", "80"]), ("0,8", ["80", "80"]), ("80%,0.7", ["80", "70"])])
def test_two_rates_share_a_limit_or_have_one_each(capsys, above, limits):
    assert plan(f"at-least --sensitivity 0.9 --specificity 0.9 --above {above} --json -".split()) == 0
    result = json.loads(capsys.readouterr().out)
    assert re.findall("at least ([0-9]+)%", result["sentence"]) == limits
    assert result["positives"] == 143


@pytest.mark.parametrize(
    "words",
    [
        *("margin --within 5%", "margin --sensitivity 150% --within 5%", "auc --auc 0.5", "auc --auc 0.8 --ratio 0"),
        *("at-least --specificity 0.9 --above 0.9", "at-least --specificity 0.9001 --above 0.9", "other"),
    ],
)
def test_a_plan_that_cannot_succeed_is_refused(capsys, words):
    assert plan(words.split()) == 2
    assert capsys.readouterr().err.startswith("error: ")
