"""The rule for who was verified is found over every column, found again for other cases, and doubted when given."""

from dataclasses import replace

import numpy as np
import pytest

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.together import open_questions
from rocviewer.cli import analyze as command
from rocviewer.core.weighted_counts import WeightedCounts
from rocviewer.data.choice import Answer
from rocviewer.data.other_file.recipe import Purpose
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.table import Reading
from rocviewer.data.weighting.verification import gaps_by_column
from rocviewer.document.people import amount_text
from rocviewer.model.edits.verification_edits import set_verified_by
from rocviewer.model.questions import answered
from rocviewer.support.progress import no_progress
from rocviewer.workflows.opening import read_as
from tests.support import source_of, study_of, table_text

WEIGH = (Answer("unverified", "weigh", "truth"),)


def screened(cut=6, share=0.2, seed=0, size=2000, blank="", by_smear=True):
    """The truths as the file has them, its columns, and who was verified and ill."""
    random = np.random.default_rng(seed)
    ill = random.random(size) < 0.2
    x = (5 + random.normal(size=size) + 1.5 * ill).round(1)
    smear = random.random(size) < np.where(ill, 0.6, 0.08)
    verified = (x >= cut) | (smear & by_smear) | (random.random(size) < share)
    truth = np.where(verified, ill.astype(int).astype(str), blank)
    return truth, {"x": x, "c": smear.astype(int)}, verified, ill


def study(truth, columns, **choice):
    return study_of(table_text(truth, **columns), **{"scores": ("x",)} | choice)


def asked(study):
    return {question.code: question for question in open_questions(study, ANALYSES)}


@pytest.fixture
def run(tmp_path, capsys):
    def analyze(text, *flags):
        (tmp_path / "cases.csv").write_text(text)
        command.run([str(tmp_path / "cases.csv"), "--truth", "truth", "--score", "x", *flags])
        printed = capsys.readouterr()
        return printed.out + printed.err

    return analyze


def test_a_column_that_is_no_test_can_have_decided():
    truth, columns, _, _ = screened(share=0)
    dataset = study(truth, columns, answers=WEIGH).dataset
    assert dataset.choice.verified_by == ("x >= 6 or c = 1",)
    assert dataset.has_unverified_strata


def test_so_can_a_few_words():
    truth, columns, _, _ = screened()
    columns["c"] = np.where(columns["c"], "odd", np.where(np.arange(2000) % 2, "clear", "plain"))
    assert study(truth, columns, answers=WEIGH).dataset.choice.verified_by == ('x >= 6 or c = "odd"',)


def test_a_graded_copy_does_not_win_over_the_column_that_decided():
    truth, columns, verified, ill = screened(share=0, by_smear=False)
    b = np.random.default_rng(1).normal(5, 1, 2000).round(1)
    truth = np.where(verified | (b >= 6), ill.astype(int).astype(str), "")
    columns |= {"grade": np.where(b > 6, "high", "low"), "b": b}
    assert study(truth, columns, answers=WEIGH).dataset.choice.verified_by == ("x >= 6 or b >= 6",)


@pytest.mark.parametrize("kind", ["flag", "filled in", "copy", "whole truth", "size", "day", "note"])
def test_what_verification_wrote_did_not_decide_it(kind):
    truth, columns, verified, ill = screened()
    sizes = np.random.default_rng(1).integers(1, 90, 2000)
    columns["other"] = {
        "flag": np.where(verified, "yes", "no"),
        "filled in": np.where(verified, sizes.astype(str), ""),
        "copy": (verified & ill).astype(int),
        "whole truth": ill.astype(int),
        "size": sizes * (verified & ill),
        "day": np.where(verified, "2025-03-04", "2025-01-02"),
        "note": [f"{'seen' if is_seen else 'home'} by nurse n{place}" for place, is_seen in enumerate(verified)],
    }[kind]
    assert study(truth, columns, answers=WEIGH).dataset.choice.verified_by == ("x >= 6 or c = 1",)


def test_the_deciding_column_is_found_among_hundreds():
    truth, columns, _, _ = screened(size=1000)
    noise = np.random.default_rng(1).normal(size=(300, 1000)).round(2)
    columns = {f"m{place}": values for place, values in enumerate(noise)} | columns
    assert study(truth, columns, answers=WEIGH).dataset.choice.verified_by == ("x >= 6 or c = 1",)


@pytest.mark.parametrize("purpose", [Purpose.VALIDATION, Purpose.NEXT_PERIOD])
def test_a_found_rule_is_found_again_and_a_given_one_is_doubted(purpose):
    truth, columns, _, _ = screened()
    weighted = study(truth, columns, answers=WEIGH)
    truth, columns, _, _ = screened(cut=5, seed=1, by_smear=False)
    table = read_as(source_of(table_text(truth, x=columns["x"])), Reading(), no_progress)
    assert dataset_like(weighted.dataset, table, purpose=purpose).choice.verified_by == ("x >= 5",)
    given = replace(weighted.dataset, choice=weighted.dataset.choice.with_verified_by(("x >= 6",)))
    other = dataset_like(given, table, purpose=purpose)
    assert other.choice.verified_by == ("x >= 6",)
    assert [question.code for question in other.open_questions] == ["verified-by"]


def test_a_rule_that_does_not_fit_is_asked_about_with_the_better_one():
    truth, columns, _, _ = screened()
    given = set_verified_by(study(truth, columns, answers=WEIGH), ("x >= 6",))
    assert given.dataset.choice.verified_by == ("x >= 6",)
    question = asked(given)["verified-by"]
    assert "x >= 6 or c = 1" in question.choice("weigh").label
    mended = answered(given, question, question.choice("weigh"))
    assert mended.dataset.choice.verified_by == ("x >= 6 or c = 1",)
    assert not asked(mended)
    assert not asked(answered(given, question, question.choice("keep")))
    assert not asked(study(truth, columns, verified_by=("x >= 6 or c = 1",)))


@pytest.mark.parametrize("classes", [{}, {"positive": ("1",), "negative": ("0",)}, {"positive": (">=1",)}])
def test_not_done_is_a_blank(classes):
    truth, columns, verified, _ = screened(blank="Not done")
    assert "unverified" in asked(study(truth, columns, **classes))
    strata = study(truth, columns, answers=WEIGH, **classes).dataset.weighting.strata
    assert sum(stratum.cases for stratum in strata) == len(verified)


def test_any_label_can_be_declared_not_verified(run):
    truth, columns, verified, _ = screened(blank="Sent home")
    flags = "--positive", "1", "--negative", "0", "--verified-by", "x >= 6 or c = 1"
    assert '--treat "Sent home=missing"' in run(table_text(truth, **columns), *flags)
    printed = run(table_text(truth, **columns), *flags, "--treat", "Sent home=missing")
    assert f"Only {verified.sum():,} of 2,000 cases were verified" in printed
    assert "Sent home" not in printed


def test_a_rule_with_nobody_to_correct_for_is_not_ignored(run):
    truth, columns, _, _ = screened(share=1, size=100)
    assert "nothing to correct" in run(table_text(truth, **columns), "--verified-by", "x >= 6")


@pytest.mark.parametrize(("negatives_seen", "verdict"), [(2, "More of those called negative"), (900, "MEETS")])
@pytest.mark.parametrize("criterion", ["sensitivity>=0.95", "auc>=0.95"])
def test_a_pass_that_one_heavy_case_would_undo_is_provisional(run, negatives_seen, verdict, criterion):
    text = f"truth,x,n\n1,1,100\n0,1,50\n0,0,{negatives_seen}\n,0,{2000 - negatives_seen}\n"
    assert verdict in run(text, "--count", "n", "--verified-by", "x", "--require", criterion)


def test_results_are_counted_and_marked_among_everyone_screened(run):
    truth, columns, verified, _ = screened()
    columns["x"] = np.where(np.arange(2000) < 80, "Invalid", columns["x"].astype(str))
    columns["x"][80:130] = ""
    printed = run(table_text(truth, **columns), "--invalid", "Invalid", "--answer", "unverified=weigh")
    assert "x gave 80 invalid; no result: 50 of x" in printed
    columns["x"][:80] = ""
    gaps = gaps_by_column(study(truth, columns, answers=WEIGH).dataset)
    marked = {name: sum(len(group.cases) for column, group in gaps if column == name) for name, _ in gaps}
    assert marked == {"truth": (~verified).sum(), "x": 130}


def test_incidence_goes_by_the_call(run):
    rows = [(1, 9, 1)] * 6 + [(0, 9, 9)] * 4 + [(1, 5, 1)] * 3 + [(0, 5, 9)] * 7 + [(1, 1, 1)] + [(0, 1, 9)] * 9
    text = "truth,x,t\n" + "".join(f"{truth},{x},{time}\n" for truth, x, time in rows)
    printed = run(text, "--time", "t", "--horizon", "5", "--equivocal-zone", "x", "4", "6")
    assert "60.0% of those called positive, 10.0% of those called negative and 30.0% of those with an eq" in printed


def test_a_horizon_is_refused_in_numbers_that_can_be_typed(run):
    text = "truth,x,t\n1,2,0.490100000000012\n0,1,11.99999\n1,3,4\n"
    assert "from 0.4902 to 11.99." in run(text, "--time", "t", "--horizon", "50")


def test_a_total_is_the_sum_of_its_printed_cells():
    counts = WeightedCounts(tp=101.4, fp=20.0, tn=50.0, fn=30.4, cases=None, squares=(), heaviest=())
    assert amount_text(counts, "tp", "fn") == "≈ 131"


def test_small_weights_stay_as_given_so_that_their_sums_can_be_checked():
    weighted = study_of("truth,x,w\n1,2,0.001\n1,3,0.003\n0,1,0.002\n0,2,0.002\n", weight="w")
    assert weighted.dataset.weighting.weights == pytest.approx([0.001, 0.003, 0.002, 0.002])
