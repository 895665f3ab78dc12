"""What the import dialog makes of a choice's outcome, which is a dataset or the error that stood in its way."""

import re

from rocviewer.data.choice import Treat, usual_treats
from rocviewer.data.dataset import Dataset
from rocviewer.data.grade_order import is_yes_or_no
from rocviewer.data.questions import Question, Unanswered, asked_by, unanswered
from rocviewer.data.table import folded
from rocviewer.data.weighting.given import about_unused_weights
from rocviewer.document import phrases
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted

_COMPARATOR = re.compile(r"comparator|predicate|\b(?:old|current|existing) (?:assay|method|test|kit)")


def first_question(outcome: Dataset | InputError, is_new: bool, group_column: str | None) -> Question | None:
    """The question that must be answered next, if there is one.

    Only new data are asked about unused weights. Tests that the study shows as groups are not pooled unawares, so
    that question is not asked of `group_column`.
    """
    if isinstance(outcome, InputError):
        return outcome.question if isinstance(outcome, Unanswered) else None
    grouped = ("pooled-tests", group_column)
    questions = outcome.open_questions
    if is_new and (about_weights := about_unused_weights(outcome)):
        questions += unanswered([about_weights], outcome.choice.answers)
    return next((question for question in questions if (question.code, question.column) != grouped), None)


def likely_treats(outcome: Dataset | InputError) -> list[Treat]:
    """How to count the words among the results, such as Equivocal and Invalid, that are no grades."""
    if isinstance(outcome, Dataset):
        unread = {name: scores.unreadable for name, scores in outcome.scores.items()}
    else:
        question = asked_by(outcome, "grades")
        unread = {question.column: question.cells} if question else {}
    return [treat for name, texts in unread.items() for treat in usual_treats(texts, name)]


def has_yes_no_test(dataset: Dataset) -> bool:
    """Whether a test only says yes or no. Only such a test is likely to be set against another method."""
    return any(scores.scale.kind == "grade" and is_yes_or_no(scores.scale) for scores in dataset.scores.values())


def has_comparator(dataset: Dataset) -> bool:
    """Whether the true condition's column is named like another method, and not like a reference standard."""
    return bool(_COMPARATOR.search(folded(dataset.truth.column or "")))


def counts_text(dataset: Dataset) -> str:
    """How many cases each class has, and how many results cannot be used."""
    left_out = dataset.left_out()
    gaps = sum(dataset.size_of(group.cases) for column, group in left_out if column and not group.kind)
    neither = sum(dataset.size_of(group.cases) for _, group in left_out if group.kind)
    text = phrases.class_counts(dataset)
    if neither:
        text += f"; {neither:,} equivocal or invalid"
    if gaps:
        text += f"; {counted(gaps, 'result')} missing or unusable"
    return text
