"""What the user says the columns of a table mean."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from rocviewer.data.cells import words
from rocviewer.data.table import folded

Treatment = Literal["low", "high", "missing", "equivocal", "invalid"]
NEITHER = ("equivocal", "invalid")
MAX_TESTS = 50
GROUP_SCORE = "Score"  # the one test of data kept as a column per group


@dataclass(frozen=True)
class Treat:
    """How to rank a word or code found among scores; in every column unless one is named."""

    text: str
    treatment: Treatment
    column: str | None = None


def usual_treats(texts: Iterable[str], column: str) -> list[Treat]:
    """A treat for each of these words that usually means an equivocal result or a failed run."""
    kinds: dict[Treatment, frozenset[str]] = {"equivocal": words.EQUIVOCAL, "invalid": words.INVALID}
    return [Treat(text, kind, column) for text in texts for kind, usual in kinds.items() if folded(text) in usual]


@dataclass(frozen=True)
class Levels:
    """A column's grades, from lowest to highest."""

    column: str
    grades: tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    """What the user said to a question."""

    code: str
    choice: str
    about: str  # the question's subject
    record: str = field(default="", compare=False)  # the question and this answer, as the report prints them
    value: str = ""  # the known group that a new one is


@dataclass(frozen=True)
class FollowUp:
    """The truth says whether an event happened, and a column when it did or when follow-up ended."""

    time: str
    horizon: float
    competing: tuple[str, ...] = ()  # the truth's labels for events that rule it out


@dataclass(frozen=True)
class ColumnChoice:
    """Which columns hold the truth, the tests, the IDs and the weights, and how their cells are to be read."""

    truth: str | None = None
    positive: tuple[str, ...] = ()  # labels, or one rule such as ">=6.5"
    negative: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    count: str | None = None
    groups: tuple[str, str] | None = None  # instead of truth and scores: the positives' and the negatives' column
    treats: tuple[Treat, ...] = ()
    levels: tuple[Levels, ...] = ()
    id: str | None = None  # the column that names each case
    needs_scores: bool = True  # False where the study's tests may all be panels
    answers: tuple[Answer, ...] = ()
    # The three sources of weights, of which a study has at most one.
    weight: str | None = None  # the column of sampling weights
    verified_by: tuple[str, ...] = ()  # formulas for what decided who was verified
    follow_up: FollowUp | None = None
    is_dilution: bool = False  # The rows are replicates of a panel, where a result without a signal is a miss.
    is_graded: bool = False  # The truth has the tests' own grades, which need not be split into two classes.

    @property
    def is_unsplit(self) -> bool:
        """Whether the user left the grades whole. The classes are then the lowest grade and the rest."""
        return self.is_graded and not (self.positive or self.negative)

    @property
    def weight_roles(self) -> dict[str, str]:
        """The column of weights or of follow-up times, with what it holds. Neither is ever a test, term or group."""
        roles = {} if self.weight is None else {self.weight: "sampling weights"}
        if self.follow_up:
            roles[self.follow_up.time] = "follow-up times"
        return roles

    @property
    def finds_who_was_verified(self) -> bool:
        """Whether `verified_by` is the program's finding, which holds only for the cases that it was found in."""
        return any((answer.code, answer.choice) == ("unverified", "weigh") for answer in self.answers)

    def with_verified_by(self, formulas: tuple[str, ...]) -> "ColumnChoice":
        """The choice with the user's own rule for who was verified, in the place of any answer about that."""
        answers = tuple(answer for answer in self.answers if answer.code != "unverified")
        return replace(self, answers=answers, verified_by=formulas)

    def with_truth(self, name: str) -> "ColumnChoice":
        """The choice with another column for the true condition, whose labels are yet to be marked."""
        scores = tuple(score for score in self.scores if score != name)
        count = None if self.count == name else self.count
        weight = None if self.weight == name else self.weight
        unmarked = replace(self, truth=name, positive=(), negative=(), groups=None, follow_up=None, is_dilution=False)
        return replace(unmarked, scores=scores, count=count, weight=weight)

    def with_weight(self, name: str) -> "ColumnChoice":
        """The choice with this column as the sampling weights, and no longer as a test or the counts."""
        scores = tuple(score for score in self.scores if folded(score) != folded(name))
        count = None if folded(self.count or "") == folded(name) else self.count
        return replace(self, weight=name, scores=scores, count=count)

    def treats_for(self, column: str) -> dict[str, Treatment]:
        """How each treated word or code counts in this column, by its text."""
        return {
            treat.text: treat.treatment
            for treat in self.treats
            if treat.column is None or folded(treat.column) == folded(column)
        }

    def levels_for(self, column: str) -> tuple[str, ...] | None:
        """The order that was given for this column's grades, from the lowest, or None."""
        return next((levels.grades for levels in self.levels if folded(levels.column) == folded(column)), None)
