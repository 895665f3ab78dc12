"""The short list of notices that people read."""

import re
from pathlib import Path

import rocviewer
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.notice import KINDS, Notice
from rocviewer.document.ranked_notices import one_for_each_cause
from tests.support import study_from, view_of

TRUTH = [0] * 40 + [1] * 40
RISING = [float(case % 40 + 15 * ill) for case, ill in enumerate(TRUTH)]


def analyses(truth, **scores):
    return analyses_of(view_of(study_from(truth, **scores)))


def with_gaps(cases):
    return ["" if case in cases else score for case, score in enumerate(RISING)]


def test_every_code_has_a_rank():
    sources = "".join(path.read_text("utf-8") for path in Path(rocviewer.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\b[nN]otice\(\s*"([a-z-]+)"', sources)) <= set(KINDS)


def test_tests_that_share_a_cause_share_a_notice():
    together = analyses([0, 0, 1, 0, 1, 1], a=[1, 2, 3, 4, 5, 6], b=[2, 1, 3, 4, 6, 5])
    (notice,) = [notice for notice in together.notices_for_people() if notice.code == "small-sample"]
    assert notice.message.startswith("a and b: with 3 positive and 3 negative cases")
    assert [notice.code for notice in together.all_notices()].count("small-sample") == 2


def test_a_shared_notice_keeps_the_figures_of_each_test_and_cohort():
    first = Notice("small-sample", "few.", 1, detail="9 positive").of("a")
    second = Notice("small-sample", "fewer.", 1, "validation", cohort="validation cohort", detail="4 positive").of("a")
    (notice,) = one_for_each_cause([first, second])
    assert "a (9 positive); a (4 positive) in the validation cohort" in notice.message


def test_a_missed_target_comes_before_a_small_sample():
    notices = one_for_each_cause([Notice("small-sample", "Few."), Notice("target-missed", "Missed.")])
    assert [notice.code for notice in notices] == ["target-missed", "small-sample"]


def test_a_few_gaps_are_left_to_the_flow():
    together = analyses(TRUTH, a=with_gaps({3, 50}))
    assert "excluded" in [notice.code for notice in together.all_notices()]
    assert "excluded" not in [notice.code for notice in together.notices_for_people()]


def test_gaps_that_could_bias_are_told():
    for gaps in ({41, 42, 43, 44, 45}, {1, 2, 3, 4, 41, 42, 43, 44}):
        assert "excluded" in [notice.code for notice in analyses(TRUTH, a=with_gaps(gaps)).notices_for_people()]


def test_uneven_gaps_are_told_once():
    codes = [notice.code for notice in analyses(TRUTH, a=with_gaps(range(40, 50))).notices_for_people()]
    assert "uneven-gaps" in codes
    assert "excluded" not in codes
