"""Answers questions from --answer, and words the flags that would settle the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.together import open_questions
from rocviewer.cli.remedies import way_out
from rocviewer.data.choice import usual_treats
from rocviewer.data.formulas.syntax import column_text, quoted_text
from rocviewer.data.groups import group_key
from rocviewer.data.questions import (
    CODES,
    DATE_ORDER,
    NEW_GROUP,
    UNMATCHED_TEXT,
    AnswerKey,
    Choice,
    Question,
    Unanswered,
    unplaced_grades,
)
from rocviewer.data.table import folded
from rocviewer.model.edits.study_edits import set_cluster
from rocviewer.model.questions import answered, choices_in
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, listed, quoted, quoted_list
from rocviewer.workflows.questions import new_questions

_ANSWER_KEYS = get_args(AnswerKey)


@dataclass(frozen=True)
class GivenAnswers:
    """The values of --answer and --dates. Each answers every question with its code, in every file of the run."""

    by_code: dict[str, str]
    same_groups: tuple[str, ...] = ()  # each as NEW=KNOWN, by its key

    @classmethod
    def parse(cls, texts: Sequence[str], dates: str | None = None) -> "GivenAnswers":
        """Reads the flags' values. Refuses an unknown code or choice, and two answers to one code."""
        by_code = {DATE_ORDER: dates} if dates else {}
        same_groups = []
        for text in texts:
            code, _, key = (part.strip() for part in folded(text).partition("="))
            if code not in CODES:
                raise InputError(
                    f"--answer knows no question {quoted(code)}.", f"Its codes are {listed(list(CODES), 20)}."
                )
            if code == NEW_GROUP and "=" in key:
                same_groups.append(group_key(key))
                continue
            if key not in CODES[code]:
                takes = [*CODES[code], "NEW=KNOWN"] if code == NEW_GROUP else CODES[code]
                raise InputError(f"{quoted(key)} is no answer to {code}.", f"It takes {quoted_list(takes)}.")
            if by_code.setdefault(code, key) != key:
                raise InputError(f"--answer is given twice for {code}.", "Give it once.")
        return cls(by_code, tuple(same_groups))

    def pick(self, question: Question) -> Choice | None:
        """The choice that the flags make for a question, or None if they leave it open."""
        for choice in question.choices:
            if choice.key == "same-as" and group_key(_same_group(question, choice)) in self.same_groups:
                return choice
        key = self.by_code.get(question.code, "")
        if (question.code, key) == ("risk-scale", "keep"):  # Risks that exceed 1 seem to be in percent.
            key = "percent"
        return question.choice(key)

    def settle(self, study: Study, saved: Study | None) -> Study:
        """The study with its questions answered. Raises Unanswered for one that was not open in the `saved` study."""
        if "repeated-ids" in self.by_code and study.settings.cluster == study.dataset.patient_column:
            study = set_cluster(study, None)
        # What another file's `1` means says nothing of a batch's.
        spoken_for = {question.cells for question in open_questions(study, ANALYSES) if not question.is_optional}
        while pair := next(self._answerable(study, spoken_for), None):
            study = answered(study, *pair)
        if questions := [question for question in new_questions(saved, study) if not question.is_optional]:
            raise Unanswered(questions[0]).within(study.dataset.first_table.source.name)
        return study

    def _answerable(self, study: Study, spoken_for: set[tuple[str, ...]]) -> Iterator[tuple[Question, Choice]]:
        for question in open_questions(study, ANALYSES):
            if question.is_optional and question.cells in spoken_for:
                continue
            picked = self.pick(question)
            if picked and picked in choices_in(study, question):
                yield question, picked


def worded(error: Unanswered) -> str:
    """What was seen, and each way to settle it."""
    question = error.question
    ways = _about_grades(question) if question.code == "grades" else dict.fromkeys(_ways(question))
    lines = [f"{error.problem} [{question.code}] Settle it with one of:", *ways]
    if advice := way_out(error):
        lines.append(advice)
    return "\n  ".join(lines)


def _ways(question: Question) -> Iterator[str]:
    only = [choice for choice in question.choices if choice.key == "only"]
    if question.code == UNMATCHED_TEXT:
        yield "the text in the formula, spelled as in the file"
    for choice in question.choices:
        if choice not in only[1:]:
            yield f"{_flag(question, choice)}  ({choice.label})"
    if question.choice("weigh"):
        yield '--verified-by FORMULA  (Correct for it by the rule that sent people on, such as "HPV >= 1")'
    if question.choice("spread"):
        yield f'--group "{question.column}"  (Show each as a group)'


def _flag(question: Question, choice: Choice) -> str:
    column = question.column
    if choice.key == "weights":
        return f'--weight "{column}" in the place of --count'
    if choice.key in _ANSWER_KEYS:
        return f"--answer {question.code}={choice.key}"
    if choice.key == "same-as":
        return f'--answer "{NEW_GROUP}={_same_group(question, choice)}"'
    if choice.key == "decimal":
        return f"--decimal {choice.value}"
    if choice.key in ("day-first", "month-first"):
        return f"--dates {choice.key}"
    if choice.key == "only":
        return f"--where '{column_text(column)} = {quoted_text(choice.value)}'"
    if choice.key == "spread":
        return f'--id COL --long "{column}" COL'
    if choice.key == "swap-labels":
        if question.cells:
            return f'--positive "{question.cells[0]}" --negative "{question.cells[1]}"'
        return "--positive and --negative, or the two --columns, the other way round"
    if choice.key == "turn-round":
        return f'--lower "{column}"' if choice.value == "lower" else f'no --lower "{column}"'
    return f'--treat "{question.cells[0]}={choice.key}"'


def _same_group(question: Question, choice: Choice) -> str:
    return f"{question.cells[0]}={choice.value}"


def _about_grades(question: Question) -> Iterator[str]:
    grades = question.cells
    if usual := usual_treats(grades, question.column):
        flags = " ".join(f'--{treat.treatment} "{treat.text}"' for treat in usual)
        yield f"{flags}  (If those are neither positive nor negative)"
    yield f'--levels "{question.column}={",".join(grades[:12])}"  (Their order, from lowest to highest)'
    if unplaced := unplaced_grades(question):
        yield f'--treat "{unplaced[0]}=missing"  (If that is no grade)'
