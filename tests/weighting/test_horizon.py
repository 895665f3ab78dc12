"""An outcome in time, against Aalen and Johansen's estimate and a fresh reading of the file."""

import gc
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rocviewer.analyses.follow_up.compute import auc_in_time, incidences
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.cli.analyze import run
from rocviewer.core.calls import Call
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.choice import FollowUp
from rocviewer.data.columns.guess import survey
from rocviewer.data.other_file.recipe import Purpose
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.weighting.follow_up_guess import is_named_like_follow_up
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.horizon_edits import set_horizon
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.study_edits import change_settings, name_classes, swap_labels
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Threshold, ZoneEdge
from rocviewer.support.errors import InputError
from tests.support import left_out, pdf_pages, study_of, table_text, view_of

FLAGS = ["--truth", "truth", "--positive", "1", "--competing", "2", "--score", "x", "--time", "months"]


def cohort_text(size=120, seed=1):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(2, size)).round(2)
    times = np.array([random.uniform(1, 30, size), random.exponential(25 * np.exp(-x)), random.exponential(90, size)])
    results = ["" if place % 17 == 0 else score for place, score in enumerate(x)]
    site = ["AB"[place % 2] for place in range(size)]
    return table_text(times.argmin(axis=0), x=results, y=y, months=np.ceil(times.min(axis=0)), site=site)


def followed(text, horizon, competing=("2",), **choice):
    return study_of(text, positive=("1",), follow_up=FollowUp("months", horizon, competing), **choice)


def aalen_johansen(rows, horizon):
    free = 1.0
    incidence = 0.0
    for time in sorted({time for _, time in rows if time <= horizon}):
        at_risk = sum(other >= time for _, other in rows)
        incidence += free * rows.count((1, time)) / at_risk
        free *= 1 - (rows.count((1, time)) + rows.count((2, time))) / at_risk
    return incidence


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(cohort_text())

    def analyze(*words):
        status = run(list(words))
        return status, *capsys.readouterr()

    return analyze


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 8)), max_size=25), st.integers(2, 16))
def test_the_weighted_prevalence_is_aalen_and_johansens(rows, halves):
    rows += [(1, 1), (2, 3), (0, 8)]
    truth, times = zip(*rows, strict=True)
    curve = analyse(followed(table_text(truth, x=range(len(rows)), months=times), halves / 2)).tests[0].curve
    assert curve.positives / (curve.positives + curve.negatives) == pytest.approx(aalen_johansen(rows, halves / 2))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 6), st.integers(0, 4), st.integers(0, 3)), max_size=12))
def test_counts_are_repeated_rows(rows):
    rows += [(1, 1, 3, 1), (2, 3, 1, 1), (0, 6, 2, 2)]
    assume(len(set(rows)) > 3)
    truth, times, x, counts = zip(*rows, strict=True)
    counted = followed(table_text(truth, x=x, months=times, n=counts), 4, count="n")
    truth, times, x = (np.repeat(column, counts) for column in (truth, times, x))
    repeated = followed(table_text(truth, x=x, months=times), 4)
    assert counted.dataset.weighting.lost == repeated.dataset.weighting.lost
    ours, theirs = (analyse(study).tests[0].auc for study in (counted, repeated))
    assert (ours.value, ours.low) == pytest.approx((theirs.value, theirs.low))


def test_each_case_is_left_out_once_with_its_reason():
    study = followed("truth,x,months\n1,5,2\n0,1,9\n0,,3\n0,2,\n2,3,1\n1,,8\n1,4,7\n", 5)
    assert left_out(study) == {"no follow-up time": [5], "lost to follow-up before 5 months": [4], "no result": [7]}
    assert study.classes == ("Event by 5 months", "No event by 5 months")


def test_nobody_needs_to_have_been_spared():
    study = followed("truth,x,months\n1,5,2\n1,1,9\n1,2,7\n", 5, competing=())
    assert (study.dataset.positives, study.dataset.negatives) == (1, 2)


@pytest.mark.parametrize(
    ("cell", "horizon", "message"),
    [
        ("-1", 5, "data.csv: The follow-up time in row 4 of “months” is “-1”. A time cannot be negative"),
        (">60", 5, "row 4 of “months” is “>60”"),
        ("moved away", 5, "row 4 of “months” is “moved away”"),
        ("3", 10, "Nobody was followed to 10 months"),
        ("3", 1, "Nobody had the event by 1 month:"),
    ],
)
def test_bad_times_are_refused(cell, horizon, message):
    with pytest.raises(InputError, match=message):
        followed(f"truth,x,months\n1,5,2\n0,1,9\n0,2,{cell}\n2,3,4\n0,1,8\n", horizon)


@pytest.mark.parametrize("dates", [("2021-03-04", "2022-05-06"), ("20210304", "20220506")])
def test_dates_get_a_way_out(dates):
    with pytest.raises(InputError, match=r"holds dates.*days\("):
        followed(table_text([1, 0], x=[2, 1], months=dates), 5, competing=())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (FLAGS, "--horizon 5"),
        ([*FLAGS[:-2], "--horizon", "5"], "Name it with --time"),
        ([*FLAGS, "--horizon", "99"], "Give a --horizon from 1 to"),
        ([*FLAGS, "--horizon", "nan"], "cannot be the horizon"),
        ([*FLAGS, "--horizon", "5", "--competing", "1"], "both the event and a competing one"),
        ([*FLAGS, "--horizon", "5", "--competing", "7"], "no competing label “7”"),
        ([*FLAGS, "--horizon", "5", "--score", "months"], "cannot also be a test"),
        ([*FLAGS, "--horizon", "5", "--panel", "P", "x", "months"], "only known afterwards"),
        ([*FLAGS, "--horizon", "5", "--boundaries", "0", "1", "2"], "Add a study for each event"),
    ],
)
def test_flags_that_do_not_fit_are_refused(analyze, words, message):
    status, _, errors = analyze("data.csv", *words)
    assert status != 0
    assert message in errors


def test_labels_cannot_be_swapped():
    with pytest.raises(InputError, match="cannot change places"):
        swap_labels(followed(cohort_text(), 5))


def test_a_moved_horizon_gives_what_a_fresh_reading_does():
    def study_at(horizon):
        return set_panel(followed(cohort_text(), horizon), "Both", ("x", "y"))

    moved = set_horizon(study_at(5), 14)
    fresh = study_at(14)
    assert moved.tests == fresh.tests
    assert moved.dataset.choice == fresh.dataset.choice
    assert left_out(moved) == left_out(fresh)
    for ours, theirs in zip(analyse(moved).tests, analyse(fresh).tests, strict=True):
        assert ours.auc == theirs.auc
        assert ours.in_use.cut == theirs.in_use.cut


def test_the_kept_order_gives_the_curve_that_sorting_does():
    results = analyse(change_settings(followed(cohort_text(), 12), cluster="site"))
    kept = results.tests[0]
    plain = results.cases.curve(kept.scores.values, "higher")
    assert kept.curve.tp == pytest.approx(plain.tp)
    assert kept.curve.auc.low == pytest.approx(plain.auc.low)


def test_a_second_file_has_its_own_weights_and_moves_too():
    study = followed(cohort_text(), 5)
    other = followed(cohort_text(60, seed=2), 14).dataset
    moved = set_horizon(study.choosing(SecondFile(dataset_like(study.dataset, other.table))), 14)
    assert moved.datasets[1].weighting.weights == pytest.approx(other.weighting.weights)


def test_a_horizon_that_the_second_file_lacks_is_refused():
    study = followed(cohort_text(), 5)
    short = followed("truth,x,months\n1,2,2\n0,1,9\n0,0,3\n", 5, competing=()).dataset.table
    with pytest.raises(InputError, match=r"second file.*Nobody was followed to 14 months"):
        set_horizon(study.choosing(SecondFile(dataset_like(study.dataset, short))), 14)


def test_nothing_goes_on_naming_the_old_horizon():
    study = name_classes(followed(cohort_text(), 5), "Stage 5 relapse by 5 months", "Well")
    study = set_thresholds(study, 1, (Threshold(Cut(">=", 0.5), rounded_from=Criterion()),))
    moved = set_horizon(replace(study, name="5-month risk"), 12)
    assert moved.name == "12-month risk"
    assert moved.classes.positive == "Stage 5 relapse by 12 months"
    assert analyse(moved).tests[0].in_use.origin == "dragged"


@pytest.mark.parametrize("counted_as", ["wrong", "positive", "negative", "left-out"])
def test_the_lines_are_what_each_horizon_would_give(counted_as):
    study = change_settings(followed(cohort_text() + "1,2,2,,A\n", 5), equivocal=counted_as)
    study = set_thresholds(study, 1, (Threshold(Cut(">=", 0.5), zone=ZoneEdge(Cut(">=", 0))),))
    view = view_of(study)
    cohort = study.dataset.cohort
    times, among_positive, among_negative, *among_equivocal = incidences(view, cohort)
    assert len(among_equivocal) == (counted_as in ("wrong", "left-out"))
    line = auc_in_time(view.results, view.result, cohort).get()
    for horizon in (4, 10, 20):
        validation = analyse(followed(cohort_text(), horizon)).tests[0]
        assert line.areas[line.horizons.index(horizon)] == validation.auc
        threshold = analyse(set_horizon(study, horizon)).tests[0].in_use
        metrics = threshold.metrics_as("left-out" if counted_as == "wrong" else counted_as)
        place = times.tolist().index(horizon)
        assert among_positive[place] == pytest.approx(metrics["ppv"].value)
        assert among_negative[place] == pytest.approx(1 - metrics["npv"].value)
        ill, well = (side[Call.EQUIVOCAL] for side in threshold.tally.people)
        assert all(shares[place] == pytest.approx(ill / (ill + well)) for shares in among_equivocal)


def test_the_history_of_horizons_holds_no_arrays():
    size = 20_000
    history = [followed(cohort_text(size), 5)]

    def held_after(horizons):
        for horizon in horizons:
            history.append(set_horizon(history[-1], horizon))
            analyse(history[-1])
        CACHE.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before = held_after([6, 6.2, 6.4, 6.6])
    after = held_after([*range(7, 23), 6, 6.2, 6.4, 6.6])
    tracemalloc.stop()
    assert (after - before) / 20 < size / 2


def test_a_copied_study_takes_another_horizon(analyze, tmp_path):
    assert analyze("data.csv", *FLAGS, "--horizon", "5", "--validate-where", 'site = "B"', "--save", "a.rocv")[0] == 0
    copied = json.loads(analyze("a.rocv", "--study", "Later", "--horizon", "14", "--json", "-")[1])
    fresh = analyze("data.csv", *FLAGS, "--horizon", "14", "--validate-where", 'site = "B"', "--json", "-")[1]
    for key in ("classifiers", "validation", "in_time"):
        assert copied[key] == json.loads(fresh)[key]


def test_the_report_explains_and_cites(analyze, tmp_path):
    assert analyze("data.csv", *FLAGS, "--horizon", "12", "--pdf", "a.pdf")[0] == 0
    text = " ".join(pdf_pages((tmp_path / "a.pdf").read_bytes()))
    for words in ("those who were followed longer stand for them", "Cumulative incidence", "Uno H", "Blanche P"):
        assert words in text


@pytest.mark.parametrize("name", ["time", "futime", "OS_months", "Follow-up (years)", "SurvivalTime", "days_to_death"])
def test_a_follow_up_time_is_never_proposed_as_a_test(name):
    table = study_of(f"truth,x,{name}\n1,5,2\n0,1,9\n0,2,3\n").dataset.table
    assert survey(table).guess.scores == ("x",)


@pytest.mark.parametrize("name", ["Prothrombin time", "Time to positivity", "Age (years)", "PT time", "FUT2"])
def test_other_times_are_tests(name):
    assert not is_named_like_follow_up(name)


def test_a_new_period_stays_on_the_first_scale_when_its_horizon_moves():
    study = followed(cohort_text(), 5)
    table = followed(cohort_text(60, seed=2).replace("truth,x", "truth,X", 1), 5).dataset.table
    later, _ = replace_data(study, dataset_like(study.dataset, table, purpose=Purpose.NEXT_PERIOD), keeps_values=True)
    assert list(set_horizon(later, 12).dataset.scores) == ["x"]


def test_a_shared_project_keeps_the_lost_for_an_earlier_horizon(analyze):
    assert analyze("data.csv", *FLAGS, "--horizon", "20", "--share", "a.rocv")[0] == 0
    shared = json.loads(analyze("a.rocv", "--horizon", "6", "--json", "-")[1])
    fresh = json.loads(analyze("data.csv", *FLAGS, "--horizon", "6", "--json", "-")[1])
    assert shared["classifiers"][0]["auc"] == pytest.approx(fresh["classifiers"][0]["auc"])
