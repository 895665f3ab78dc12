from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.core.curve import cut_at
from rocviewer.data.choice import Levels
from rocviewer.model.edits import new_data, study_edits, threshold_edits
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address
from rocviewer.support.errors import InputError
from tests.support import any_scores, cases, count, study_from, study_of, table_text

FIRST = Address()
close_scores = st.integers(0, 30).map(lambda n: 0.1234567 + n * 3e-9)


def first(study):
    return analyse(study).at(FIRST)


@given(cases(st.one_of(any_scores, close_scores), most=8), st.booleans(), st.booleans())
def test_the_printed_threshold_reproduces_the_printed_counts(data, lower, strict):
    study = study_from(data[0], x=data[1])
    study = study_edits.flip_direction(study, 1) if lower else study
    for point in range(len(set(data[1])) + 1):
        moved = threshold_edits.drag_threshold(study, FIRST, cut_at(first(study).curve, point))
        threshold = first(threshold_edits.set_rule(moved, FIRST, "<" if lower else ">") if strict else moved)
        rule, value = threshold.cut_text.split()
        assert asdict(threshold.counts) == count(*data, rule, float(value))


@pytest.mark.parametrize(
    ("scores", "text"),
    [
        ([0.19, 0.22], "≥ 0.22"),
        ([0.1, 0.187448361664191], "≥ 0.187448"),
        ([0.3, 0.30000000000000004], "≥ 0.30000000000000004"),
    ],
)
def test_values_are_shortened_only_past_six_digits(scores, text):
    assert first(study_from([0, 1], x=scores)).text == text


def test_a_typed_value_is_kept_as_typed():
    threshold = first(threshold_edits.type_threshold(study_from([0, 1], x=[0, 2]), FIRST, ">=", "0,123456789"))
    assert threshold.text == "≥ 0.123456789"
    assert threshold.origin == "fixed"


@pytest.mark.parametrize(
    ("text", "words"), [("abc", "not a number"), ("nan", "not a number"), ("1,000", "two"), ("<3", "contradicts")]
)
def test_bad_typed_values(text, words):
    with pytest.raises(InputError, match=words):
        threshold_edits.type_threshold(study_from([0, 1], x=[0, 1]), FIRST, ">=", text)


def test_changing_the_rule_does_not_hide_where_a_value_came_from():
    threshold = first(threshold_edits.set_rule(study_from([0, 1], x=[1, 2]), FIRST, ">"))
    assert threshold.text == "> 2"
    assert threshold.origin == "dragged"
    assert threshold.name == "Threshold 1"


def test_a_threshold_on_a_limit_reads_as_an_analyser_would_take_it():
    threshold = first(study_from([0, 0, 1], x=["5", "2000", ">2000"]))
    assert threshold.text == "> 2000"
    assert threshold.counts.tp == 1
    assert threshold.counts.fp == 0


def test_added_thresholds_get_their_own_place_and_name():
    study = study_from([0, 1] * 10, x=range(20))
    for _ in range(4):
        study = threshold_edits.add_threshold(study, 1)
    thresholds = analyse(study).tests[0].thresholds
    assert len({threshold.point for threshold in thresholds}) == len({threshold.name for threshold in thresholds}) == 5
    with pytest.raises(InputError, match="already"):
        threshold_edits.rename_threshold(study, Address(1, 2), "best balance")


def test_a_grade_threshold_follows_its_grade_when_the_order_changes():
    text = table_text([0, 1, 1], x="abc")
    study = threshold_edits.type_threshold(study_of(text, levels=(Levels("x", ("a", "b", "c")),)), FIRST, ">=", "B")
    reordered = study_of(text, levels=(Levels("x", ("a", "c", "b")),)).dataset
    threshold = first(new_data.change_dataset(study, reordered)[0])
    assert threshold.text == "≥ b"
    assert threshold.counts.tp == 1
