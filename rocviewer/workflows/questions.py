"""Finds the questions that an edit leaves open, so that it can wait for their answers."""

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.together import open_questions
from rocviewer.data.questions import Question
from rocviewer.model.project import Project
from rocviewer.model.study import Study


def new_questions(before: Study | None, after: Study) -> list[Question]:
    """The questions that are open after an edit and were not before, so one saved open is not asked again."""
    if before is after:
        return []
    questions = open_questions(after, ANALYSES)
    if not questions:
        return []
    known = {(question.code, question.about) for question in open_questions(before, ANALYSES)} if before else set()
    return [question for question in questions if (question.code, question.about) not in known]


def first_new_question(before: Project, after: Project) -> tuple[Study, Question] | None:
    """The first question that an edit has opened, with the study that it is about.

    A new study is compared with the one that it was copied from.
    """
    earlier = {study.id: study for study in before.studies}
    for study in after.studies:
        if questions := new_questions(earlier.get(study.id, before.current), study):
            return study, questions[0]
    return None
