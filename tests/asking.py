"""Expects work to stop on a question."""

import pytest

from rocviewer.data.questions import Unanswered


def asks(code, match=None):
    return pytest.raises(Unanswered, match=match, check=lambda error: error.question.code == code)
