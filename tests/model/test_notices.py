import pytest

from rocviewer.analyses.validation.options import SecondFile
from rocviewer.data.choice import Treat
from rocviewer.io.alike import read_alike
from rocviewer.model.edits import threshold_edits
from rocviewer.model.study import Address
from tests.support import RATED_SCORES, RATED_TRUTH, notices_of, source_of, study_from, study_of, table_text


def test_sound_data_raise_nothing():
    assert notices_of(study_from(RATED_TRUTH, x=RATED_SCORES)) == {}


@pytest.mark.parametrize(
    ("scores", "code", "words"),
    [
        ([4, 2, 3, 1], "below-chance", "0.250"),
        ([1, 2, 3, 4], "perfect-separation", "exactly 1"),
        ([1, 2, 3, 4], "small-sample", "2 positive and 2 negative"),
        ([7, 7, 7, 7], "no-variation", "every result is 7"),
        ([7, 7, 7, 7], "trivial-threshold", "everybody"),
        ([7, 7, 7, 7], "accuracy-misleads", "50.0%"),
        ([1, 3, 2, 4], "tied-thresholds", "≥ 4"),
        ([1, "", 3, 4], "excluded", "row 3"),
        ([1, "clotted", 3, 4], "unreadable", "clotted"),
        ([1, "<2", 3, 4], "mixed-limits", "<2"),
    ],
)
def test_each_notice_has_its_numbers(scores, code, words):
    assert words in notices_of(study_from([0, 0, 1, 1], x=scores))[code]


@pytest.mark.parametrize(
    ("rule", "value", "uncertain"), [(">=", "1", True), (">=", "2", False), (">", "9", False), (">=", "9.5", True)]
)
def test_a_threshold_beyond_a_limit_is_uncertain(rule, value, uncertain):
    study = threshold_edits.type_threshold(study_from([0, 0, 1, 1], x=["<2", 3, 4, ">9"]), Address(), rule, value)
    assert ("mixed-limits" in notices_of(study)) == uncertain


@pytest.mark.parametrize(
    ("name", "ids", "raised"),
    [
        ("Patient ID", "abcda", True),
        ("Patient ID", "abcde", False),
        ("Site", "abcda", False),
        ("id", ["a", "b", "c", "", ""], False),
    ],
)
def test_repeated_ids(name, ids, raised):
    study = study_of(table_text([0, 1, 0, 1, 0], x=range(5), **{name: ids}))
    assert ("repeated-ids" in notices_of(study)) == raised


@pytest.mark.parametrize(
    ("name", "values", "raised"),
    [
        ("Target Name", ["N1", "RP"] * 3, True),
        ("analyte", ["CRP", "PCT"] * 3, True),
        ("TestCode", [101, 102] * 3, True),
        ("Target Name", ["N1", "n1 "] * 3, False),
        ("Target Name", ["N1"] * 5 + ["RP"], False),  # that row has no result
        ("target", [0, 1] * 3, False),
        ("Test", ["pos", "neg"] * 3, False),
        ("Test site", ["North", "South"] * 3, False),
    ],
)
def test_pooled_tests(name, values, raised):
    study = study_of(table_text([0, 1] * 3, x=[1, 2, 3, 4, 5, ""], **{name: values}))
    assert (f"2 different values of “{name}”" in notices_of(study).get("pooled-tests", "")) == raised


@pytest.mark.parametrize(("gaps", "shares"), [((3, 2), ("30.0%", "10.0%")), ((0, 4), ("0.0%", "20.0%")), ((3, 3), ())])
def test_gaps_are_uneven_from_twenty_points(gaps, shares):
    scores = []
    for size, gap_count in zip((10, 20), gaps, strict=True):
        scores += [""] * gap_count
        scores += range(size - gap_count)
    message = notices_of(study_from([1] * 10 + [0] * 20, x=scores)).get("uneven-gaps")
    assert (
        f"{shares[0]} of the positive" in message and f"{shares[1]} of the negative" in message
        if shares
        else not message
    )


def test_an_answer_is_used_if_either_file_needs_it():
    study = study_of(table_text([0, 1], x=[1, 2]), treats=(Treat("ND", "low"),))
    second = read_alike(study.dataset, source_of(table_text([0, 1, 0], x=[1, 2, "ND"])))
    assert "unused-option" in notices_of(study)
    assert "unused-option" not in notices_of(study.choosing(SecondFile(second)))


def test_gaps_that_all_lie_in_one_class_are_said_to():
    truth = [0, 1] * 20
    scores = list(range(40))
    assert "all of them positive" in notices_of(study_from(truth, x=[0, ""] * 5 + scores[10:]))["excluded"]
    assert "all of them" not in notices_of(study_from(truth, x=[""] * 5 + scores[5:]))["excluded"]
