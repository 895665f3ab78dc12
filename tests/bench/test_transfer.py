"""Carrying a cut-off, from the command line and with the other features."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from rocviewer.cli.analyze import run
from rocviewer.model import transfer
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.edits.transfer_edits import move_old_cut_off, start_transfer
from rocviewer.model.results.results import analyse
from rocviewer.support.errors import InputError
from tests.bench.test_passing_bablok import by_definition
from tests.support import csv_rows, pdf_pages, study_of


def pairs(size=60, seed=2, slope=1.2, shift=0.0):
    random = np.random.default_rng(seed)
    true = random.uniform(1, 10, size)
    old = true + random.normal(0, 0.2, size) + shift
    new = slope * (true + random.normal(0, 0.2, size)) + shift
    return old.round(2).tolist(), new.round(2).tolist()


OLD, NEW = pairs()


def text_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*words, rule=">=5", **columns):
        Path("data.csv").write_text(text_of(**{"Old": OLD, "New": NEW} | columns))
        start = ["data.csv", "--truth", "Old", "--positive", rule, "--score", "New", "--transfer"]
        status = run([*start, "--json", "out.json", *words])
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def carried(command):
    def carried(*words, **how):
        _, printed, problem = command(*words, **how)
        assert Path("out.json").exists(), problem
        whole = json.loads(Path("out.json").read_text())
        test = whole["classifiers"][0]
        return {**test["transfer"], "threshold": test["thresholds"][0], "whole": whole, "printed": printed}

    return carried


def height(at, old=OLD, new=NEW):
    slope, intercept = by_definition(old, new)
    return intercept[0] + slope[0] * at


def codes(result):
    return re.findall(r'"code": "([^"]+)"', json.dumps(result["whole"]))


def test_the_equivalent_is_the_lines_height_and_what_is_printed_makes_the_calls(carried):
    result = carried()
    printed = float(re.search(r"5 on Old is ([\d.]+) \(", result["printed"])[1])
    assert result["equivalent"]["value"] == pytest.approx(height(5))
    assert result["bias"]["value"] == pytest.approx(height(5) / 5 - 1)
    assert result["threshold"]["origin"] == "transfer"
    assert result["threshold"]["value"] == result["cut_off"] == printed
    assert printed == pytest.approx(height(5), abs=0.005)
    pairs = list(zip(OLD, NEW, strict=True))
    assert result["changed_calls"] == sum((old >= 5) != (new >= 5) for old, new in pairs)
    assert result["changed_calls_in_use"] == sum((old >= 5) != (new >= printed) for old, new in pairs)


def test_a_falling_rule_is_carried_as_one(carried):
    result = carried(rule="<=5")
    assert result["threshold"]["rule"] == "<="
    assert result["changed_calls"] == sum((old <= 5) != (new <= 5) for old, new in zip(OLD, NEW, strict=True))


@pytest.mark.parametrize("at", [0, -1])
def test_a_cut_off_that_is_not_above_zero_has_an_equivalent_but_no_bias(carried, at):
    old, new = pairs(shift=-5)
    result = carried("--require", "bias<=50%", "--pdf", "out.pdf", rule=f">={at}", Old=old, New=new)
    assert result["equivalent"]["value"] == pytest.approx(height(at, old, new))
    assert result["bias"]["value"] is None
    assert result["whole"]["acceptance"]["outcome"] == "fails"


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"New": NEW[::-1]}, "does not clearly rise"),
        ({"New": [3] * 60}, "does not clearly rise"),
        ({"Old": OLD[:9], "New": NEW[:9]}, "at least 10 specimens"),
        ({"Old": [old if old < 4.5 else ">6" for old in OLD]}, "lies outside"),
        ({"New": ["<3" if new < 6 else ">9" for new in NEW]}, "at least 10 specimens"),
    ],
)
def test_without_an_equivalent_there_is_a_reason_and_no_best_balance(carried, columns, reason):
    result = carried("--pdf", "out.pdf", **columns)
    report = " ".join(pdf_pages(Path("out.pdf").read_bytes()))
    assert reason in result["reason"]
    assert result["equivalent"]["value"] is None
    assert result["threshold"]["origin"] == "old-cut-off"
    assert result["threshold"]["value"] == 5
    assert "no-equivalent" in codes(result)
    assert "Best balance" not in report + result["printed"]


@pytest.mark.parametrize(
    ("words", "how", "message"),
    [
        (["--negative", "<4"], {}, "gap"),
        ([], {"New": [f"1:{2 ** round(new)}" for new in NEW]}, "titres"),
        ([], {"New": ["Positive" if new > 6 else "Negative" for new in NEW]}, "grades"),
        ([], dict(zip(("Old", "New"), pairs(2001), strict=True)), "at most 2,000"),
        (["--choose", "youden"], {}, "--threshold"),
        (["--old-cut-off", "50"], {}, "both sides"),
    ],
)
def test_what_cannot_be_carried_is_refused_before_any_fit(command, monkeypatch, words, how, message):
    monkeypatch.setattr(transfer, "passing_bablok", None)
    status, _, problem = command(*words, **how)
    assert status == 2
    assert message in problem


def test_limits_and_words_stay_out_of_the_fit(carried):
    result = carried("--treat", "Invalid=invalid", Old=[*OLD, "<1", 9, 2], New=[*NEW, 0.5, ">11", "Invalid"])
    assert result["cases"] == 60
    assert result["limits"] == 2
    assert result["compared_calls"] == 62
    assert result["equivalent"]["value"] == pytest.approx(height(5))


def test_counts_are_repeated_specimens(carried):
    counts = [1, 2, 3] * 20
    counted = carried("--count", "N", N=counts)
    spelled = carried(Old=np.repeat(OLD, counts), New=np.repeat(NEW, counts))
    for key in ("cases", "slope", "equivalent", "changed_calls"):
        assert counted[key] == spelled[key]


def test_copies_of_a_patients_specimen_do_not_narrow_the_interval(carried):
    single = carried()["equivalent"]
    copied = carried("--cluster", "Who", Old=OLD * 4, New=NEW * 4, Who=list(range(60)) * 4)["equivalent"]
    assert copied["high"] - copied["low"] == pytest.approx(single["high"] - single["low"], rel=0.2)


def test_few_patients_give_no_interval(carried):
    result = carried("--cluster", "Who", Who=list("abcdef") * 10)
    assert result["equivalent"]["low"] is result["slope"]["low"] is None
    assert "withheld" in result["printed"]


def test_a_curve_raises_a_notice(carried):
    assert "not-linear" in codes(carried(New=[round(new**2, 2) for new in NEW]))
    assert "not-linear" not in codes(carried())


def test_the_bias_is_judged_without_its_sign_and_the_verdict_is_final(carried):
    new = pairs(slope=0.8)[1]
    result = carried("--require", "bias<=30%", "--require", "bias.high<=30%", "--require", "ppa>=80%", New=new)
    verdict = result["whole"]["acceptance"]
    assert [check["observed"] for check in verdict["checks"][:2]] == [-result["bias"]["value"], -result["bias"]["low"]]
    assert verdict["outcome"] == "meets"


def test_a_given_threshold_stays(carried):
    result = carried("--threshold", "New>=7")
    assert result["threshold"]["origin"] == "fixed"
    assert result["threshold"]["value"] == 7
    assert "in use is set at ≥ 7" in result["printed"]


def test_weights_withhold_it_and_choose_nothing(command):
    command("--weight", "W", W=[1.5, 2] * 30)
    test = json.loads(Path("out.json").read_text())["classifiers"][0]
    assert "transfer" not in test
    assert test["thresholds"][0]["origin"] == "old-cut-off"


def test_validation_and_a_batch_use_the_frozen_equivalent(carried):
    old, new = pairs(seed=9, slope=1.5)
    Path("second.csv").write_text(text_of(Old=old, New=new))
    result = carried("--validate", "second.csv", "--old-cut-off", "4", "--require", "bias<=30%", "--pdf", "out.pdf")
    validated_threshold = result["whole"]["validation"]["classifiers"][0]["thresholds"][0]
    assert validated_threshold["value"] == result["cut_off"] == pytest.approx(height(4), abs=0.005)
    assert validated_threshold["fp"] == sum(a < 4 and b >= result["cut_off"] for a, b in zip(old, new, strict=True))
    observed = result["whole"]["acceptance"]["checks"][0]["observed"]
    assert observed == pytest.approx(height(4, old, new) / result["cut_off"] - 1)
    Path("batch.csv").write_text(text_of(Tube=["a", "b"], New=[result["cut_off"], result["cut_off"] - 0.001]))
    carried("--old-cut-off", "4", "--apply", "batch.csv", "--calls", "calls.csv")
    calls = [" ".join(row.values()).lower() for row in csv_rows(Path("calls.csv"))]
    assert ["positive" in row for row in calls] == [True, False]


def test_every_export_has_it_for_each_test_and_a_project_gives_it_back(carried):
    files = ["--pdf", "out.pdf", "--csv", "out.csv", "--xlsx", "out.xlsx", "--docx", "out.docx", "--save", "out.roc"]
    result = carried("--score", "Other", *files, Other=pairs(slope=0.7)[1])
    pages = pdf_pages(Path("out.pdf").read_bytes())
    assert len(pages) == 2
    assert "on Other" in " ".join(pages)
    rows = [row for row in csv_rows(Path("out.csv")) if row["measure"] == "transfer.equivalent"]
    assert [row["classifier"] for row in rows] == ["New", "Other"]
    assert run(["out.roc", "--json", "again.json"]) == 0
    assert json.loads(Path("again.json").read_text())["classifiers"] == result["whole"]["classifiers"]


def transfer_study(old=OLD, new=NEW):
    return start_transfer(study_of(text_of(Old=old, New=new), truth="Old", positive=(">=5",), scores=("New",)))


def test_moving_the_old_cut_off_fits_nothing(monkeypatch):
    study = transfer_study()
    analyse(study)
    monkeypatch.setattr(transfer, "passing_bablok", None)
    assert analyse(move_old_cut_off(study, 7)).tests[0].in_use.value == pytest.approx(height(7), abs=0.005)


@pytest.mark.parametrize("keeps_values", [True, False])
def test_the_next_period_keeps_the_equivalent_or_finds_its_own(keeps_values):
    old, new = pairs(seed=9, slope=1.3)
    study = replace_data(transfer_study(), transfer_study(old, new).dataset, keeps_values)[0]
    expected = height(5) if keeps_values else height(5, old, new)
    assert analyse(study).tests[0].in_use.value == pytest.approx(expected, abs=0.005)


def test_both_figures_are_saved_and_a_copy_to_share_gives_the_same_line(carried):
    ids = [f"S{number}" for number in range(60)]
    words = ["--id", "Tube", "--exclude", "S0", "Clotted", "--share", "copy.rocv"]
    result = carried(*words, "--figure", "transfer+method-differences=both.svg", Tube=ids)
    assert Path("both.svg").exists()
    assert result["equivalent"]["value"] == pytest.approx(height(5, OLD[1:], NEW[1:]))
    assert run(["copy.rocv", "--json", "again.json"]) == 0
    assert (
        json.loads(Path("again.json").read_text())["classifiers"][0]["transfer"]["equivalent"] == result["equivalent"]
    )


@pytest.mark.parametrize(("first", "second"), [(1.2, 1.0), (1.2, 1.2), (1.08, 0.93)])
def test_a_validation_hides_no_bias_and_is_judged_against_the_cut_off_in_use(carried, first, second):
    old, new = pairs(seed=9, slope=second)
    Path("second.csv").write_text(text_of(Old=old, New=new))
    developed = pairs(slope=first)[1]
    result = carried("--validate", "second.csv", "--require", "bias<=10%", New=developed)
    biases = height(5, OLD, developed) / 5 - 1, height(5, old, new) / result["cut_off"] - 1
    assert result["whole"]["acceptance"]["checks"][0]["observed"] == pytest.approx(max(map(abs, biases)))
    assert not result["whole"]["acceptance"]["passed"]


def test_a_line_that_does_not_hold_near_the_cut_off_carries_nothing(carried):
    bent = [round(old * (1 + 0.3 * np.exp(-((old - 5) ** 2) / 2)), 2) for old in OLD]
    result = carried("--require", "bias<=50%", New=bent)
    assert "does not hold near the cut-off" in result["reason"]
    assert result["cut_off"] is None
    assert not result["whole"]["acceptance"]["passed"]


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [(8, "<1", False), ("<1", 9, False), (2, ">12", False), (5.05, "<5.5", True), (2, "<8", True), (1, "<1", True)],
)
def test_a_limit_far_off_the_line_and_across_the_cut_off_meets_no_criterion(carried, old, new, passes):
    result = carried("--require", "bias<=50%", Old=[*OLD, old], New=[*NEW, new])
    assert result["whole"]["acceptance"]["passed"] == passes
    assert ("(row 62)" in result["printed"]) != passes


def test_no_batch_is_called_by_a_cut_off_that_was_not_carried(command):
    Path("batch.csv").write_text("New\n4\n6\n")
    few = {"Old": OLD[:9], "New": NEW[:9]}
    status, _, problem = command("--apply", "batch.csv", "--calls", "calls.csv", **few)
    assert status == 2
    assert "no cut-off could be carried" in problem
    assert not Path("calls.csv").exists()
    assert command("--apply", "batch.csv", **few)[0] == 0
    assert json.loads(Path("out.json").read_text())["applied"] is None
    assert command("--apply", "batch.csv", "--calls", "calls.csv", "--threshold", "New>=5", **few)[0] == 0


def test_the_next_period_does_not_keep_a_cut_off_that_was_not_carried():
    study = replace_data(transfer_study(OLD[:9], NEW[:9]), transfer_study().dataset, keeps_values=True)[0]
    assert analyse(study).tests[0].in_use.value == pytest.approx(height(5), abs=0.005)


def test_data_that_switch_a_transfer_off_keep_its_cut_off_or_are_refused():
    old, new = pairs(2001)
    too_many = study_of(text_of(Old=old, New=new), truth="Old", positive=(">=5",), scores=("New",)).dataset
    threshold = analyse(replace_data(transfer_study(), too_many, keeps_values=False)[0]).tests[0].in_use
    assert threshold.origin == "fixed"
    assert threshold.value == pytest.approx(height(5), abs=0.005)
    with pytest.raises(InputError, match="without a cut-off"):
        replace_data(transfer_study(OLD[:9], NEW[:9]), too_many, keeps_values=False)
