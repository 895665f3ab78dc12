"""Edits of what is made of the cases that were not verified."""

from dataclasses import replace

from rocviewer.data.answering import Makings, with_answer_on_unverified
from rocviewer.data.choice import Answer, ColumnChoice
from rocviewer.data.questions import UNVERIFIED
from rocviewer.data.weighting.verification_doubt import CHOICES, subject_of
from rocviewer.data.weighting.verification_record import Handling
from rocviewer.model.questions import remade
from rocviewer.model.study import Study
from rocviewer.support.progress import Progress, no_progress


def handle_unverified(study: Study, handling: Handling, progress: Progress = no_progress) -> Study:
    """Sets what is made of the unverified, in place of the earlier answer. To weigh, the strata are found afresh."""
    dataset = study.dataset
    picked = next(choice for choice in CHOICES if choice.key == handling)
    question = next((question for question in dataset.truth.questions if question.code == UNVERIFIED), None)
    record = f"Some cases were not verified. Answer: {picked.label}."
    answer = question.answer(picked) if question else Answer(UNVERIFIED, handling, subject_of(dataset), record)
    return _with_choice(study, with_answer_on_unverified(dataset.choice, answer), progress)


def set_verified_by(study: Study, formulas: tuple[str, ...], progress: Progress = no_progress) -> Study:
    """Sets the formulas that say who was verified. With no formula left, the program finds its own again."""
    if not formulas:
        return handle_unverified(study, "weigh", progress)
    return _with_choice(study, study.dataset.choice.with_verified_by(formulas), progress)


def _with_choice(study: Study, choice: ColumnChoice, progress: Progress) -> Study:
    answers = tuple(answer for answer in study.answers if answer.code != UNVERIFIED)
    return remade(replace(study, answers=answers), replace(Makings.of(study.dataset), choice=choice), progress)
