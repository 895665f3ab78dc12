"""What an answer does to the way in which a dataset is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast, get_args

from rocviewer.data.choice import Answer, ColumnChoice, Treat, Treatment
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import without_doubtful
from rocviewer.data.formulas.syntax import column_text, quoted_text
from rocviewer.data.questions import UNVERIFIED, VERIFIED_BY, Choice, Question, Unanswered
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.preparation import in_order, prepared_dataset
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table, folded
from rocviewer.support.progress import Progress, no_progress

Picker = Callable[[Question], Choice | None]  # None leaves it open


def leave_open(_question: Question) -> None:
    """A picker that has no answers."""


def treat_for(question: Question, picked: Choice) -> Treat | None:
    """How the cells in question count, if that is what the choice says."""
    if picked.key not in get_args(Treatment):
        return None
    return Treat(picked.value or question.cells[0], cast(Treatment, picked.key), question.column)


def with_answer_on_unverified(choice: ColumnChoice, answer: Answer | None) -> ColumnChoice:
    """The choice with this answer on the unverified, in the place of any earlier one and the strata that came of it."""
    others = tuple(earlier for earlier in choice.answers if earlier.code != UNVERIFIED)
    return replace(choice, answers=(*others, answer) if answer else others, verified_by=())


@dataclass(frozen=True)
class Makings:
    """All that a dataset is made from."""

    first: Table
    steps: tuple[Step, ...]
    choice: ColumnChoice

    @classmethod
    def of(cls, dataset: Dataset) -> "Makings":
        """What this dataset was made from."""
        return cls(dataset.first_table, dataset.steps, dataset.choice)

    def answered(self, question: Question, picked: Choice) -> "Makings":
        """The makings with this answer applied.

        The first file's mark, a spread and an order of grades are set elsewhere.
        """
        if treat := treat_for(question, picked):
            return replace(self, choice=replace(self.choice, treats=(*self.choice.treats, treat)))
        if picked.key == "weights":
            return replace(self, choice=self.choice.with_weight(question.column))
        if picked.key == "only":
            kept = Filter(f"{column_text(question.column)} = {quoted_text(picked.value)}")
            return replace(self, steps=in_order([*self.steps, kept]))
        choice = replace(self.choice, answers=(*self.choice.answers, question.answer(picked)))
        if question.code == UNVERIFIED:
            return replace(self, choice=with_answer_on_unverified(self.choice, question.answer(picked)))
        if picked.key == "exclude":
            formula = f"{column_text(question.column)} in ({', '.join(map(quoted_text, question.cells))})"
            return Makings(self.first, in_order([*self.steps, Filter(formula, reason=picked.value)]), choice)
        if (question.code, picked.key) == (VERIFIED_BY, "weigh"):
            answer = replace(question.answer(picked), code=UNVERIFIED, about=folded(self.choice.truth or ""))
            return replace(self, choice=with_answer_on_unverified(self.choice, answer))
        if picked.key == "decimal":
            return Makings(self.first, tuple(_in_thousands(step, question) for step in self.steps), choice)
        if picked.key not in ("leave-out", "ignore"):
            return replace(self, choice=choice)
        steps = tuple(step.with_tables(lambda table: without_doubtful(table, question)) for step in self.steps)
        return Makings(without_doubtful(self.first, question), steps, choice)

    def dataset(self, progress: Progress = no_progress, needs_all: bool = True) -> Dataset:
        """Runs the steps on the first table, and builds the dataset of the cases that remain."""
        return prepared_dataset(self.first, self.steps, self.choice, progress, needs_all)


def _in_thousands(step: Step, question: Question) -> Step:
    from rocviewer.data.other_file.points import with_decimal_comma

    return step.with_tables(lambda table: with_decimal_comma(table) if table.sha256 == question.about else table)


def settled(makings: Makings, pick: Picker, progress: Progress = no_progress, needs_all: bool = True) -> Dataset:
    """The dataset, with every answer that `pick` has to the questions about it."""
    while True:
        try:
            dataset = makings.dataset(progress, needs_all)
        except Unanswered as error:
            if (picked := pick(error.question)) is None:
                raise
            makings = makings.answered(error.question, picked)
            continue
        # One change at a time, since the next question may be about rows that it removes.
        picks = [(question, picked) for question in dataset.open_questions if (picked := pick(question))]
        change = next(((question, picked) for question, picked in picks if picked.key != "keep"), None)
        if change is None:
            answers = (*dataset.choice.answers, *(question.answer(picked) for question, picked in picks))
            return replace(dataset, choice=replace(dataset.choice, answers=answers))
        makings = makings.answered(*change)
