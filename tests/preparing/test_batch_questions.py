"""What a batch does with a question that one of the study's steps raises."""

import pytest

from rocviewer.data.other_file import unlabelled
from rocviewer.data.questions import MIXED_DATES, Question, Unanswered
from tests.support import study_from


def test_a_question_that_quotes_no_cell_reaches_the_user(monkeypatch):
    dataset = study_from([0, 1], x=[1, 2]).dataset
    question = Question(MIXED_DATES, "drawn", "Drawn mixes date cells with text", ())

    def ask(*_):
        raise Unanswered(question)

    monkeypatch.setattr(unlabelled, "prepare", ask)
    with pytest.raises(Unanswered) as raised:
        unlabelled.read_unlabelled(dataset, dataset.first_table)
    assert raised.value.question == question
