"""A notice carries its rank and its remedy, whoever raised it."""

from dataclasses import replace

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.support.remedies import Remedy
from tests.support import study_of, view_of


def test_the_gravest_notice_comes_first():
    study = study_of("truth,x\n1,1\n1,2\n1,5\n0,4\n0,6\n0,7\n,3\n")
    notices = analyses_of(view_of(study)).study_notices()
    assert [(notice.code, notice.remedy) for notice in notices] == [
        ("below-chance", Remedy.TURN_ROUND),
        ("excluded", Remedy.LIST_LEFT_OUT),
        ("small-sample", None),
    ]


def test_an_open_question_outranks_a_notice_of_the_same_code():
    told = Notice("below-chance", "The AUC is 0.2.")
    asked = replace(told, question=Question("below-chance", "x", "The AUC is 0.2", ()))
    assert asked.rank < told.rank
    assert asked.remedy is Remedy.ANSWER


@pytest.mark.parametrize(
    ("code", "about", "remedy"),
    [
        ("below-chance", "validation", None),
        ("excluded", "validation", Remedy.LIST_LEFT_OUT),
        ("unreadable", "batch", None),
        ("excluded", "batch", None),  # The list is of a study's cases, and a batch's are not among them.
    ],
)
def test_a_notice_about_another_file_offers_nothing_that_acts_on_the_study(code, about, remedy):
    assert Notice(code, "", about=about).remedy is remedy
