"""Finds the questions that an edit leaves open, so that it can wait for their answers."""

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.together import open_questions
from rocviewer.data.questions import Question
from rocviewer.model.project import Project
from rocviewer.model.study import Study


def new_questions(before: Study | None, after: Study) -> list[Question]:
    """Those that were not open already. A project that was saved with an open question goes on unasked."""
    if before is after or not (questions := open_questions(after, ANALYSES)):
        return []
    known = {(question.code, question.about) for question in open_questions(before, ANALYSES)} if before else set()
    return [question for question in questions if (question.code, question.about) not in known]


def first_new_question(before: Project, after: Project) -> tuple[Study, Question] | None:
    """With the study that it is about. A new study is compared with the one that it was copied from."""
    earlier = {study.id: study for study in before.studies}
    for study in after.studies:
        if questions := new_questions(earlier.get(study.id, before.current), study):
            return study, questions[0]
    return None
