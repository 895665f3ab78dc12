"""Input that could mean two things. The command line stops on a question, and the window asks it in place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rocviewer.data.cells import words
from rocviewer.data.choice import Answer, Treatment
from rocviewer.data.table import Reading, folded
from rocviewer.data.weighting.verification_record import Profile
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.remedies import Remedy

# These are recorded as answers. Of the other keys, most change a setting that is recorded already.
AnswerKey = Literal[
    "keep",
    "leave-out",
    "ignore",
    "swap",
    "fractions",
    "percent",
    "no-result",
    "exclude",
    "weigh",
    "negative",
    "weights",
    "each",
]
ChoiceKey = Literal[
    AnswerKey,
    Treatment,
    "decimal",
    "day-first",
    "month-first",
    "order",
    "only",
    "spread",
    "turn-round",
    "swap-labels",
    "same-as",
]
DATE_ORDER = "date-order"
MIXED_DATES = "mixed-dates"
UNMATCHED_TEXT = "unmatched-text"
NEW_GROUP = "new-group"
UNVERIFIED = "unverified"
VERIFIED_BY = "verified-by"
UNVERIFIED_LABEL = "unverified-label"
COUNTS_OR_WEIGHTS = "counts-or-weights"
ABOUT_FORMULAS = (DATE_ORDER, MIXED_DATES, UNMATCHED_TEXT)
# The answers that each question takes.
CODES: dict[str, tuple[AnswerKey, ...]] = {
    "pooled-tests": ("keep",),
    "pooled-lots": ("each", "keep"),
    "codes": ("keep",),
    "decimal": ("keep",),
    "units": ("keep",),
    "foot-rows": ("keep", "leave-out"),
    "hidden-rows": ("keep", "leave-out"),
    "rounded-ids": ("keep", "ignore"),
    "mixed-dates": ("keep", "swap"),
    "unmatched-text": ("keep", "exclude"),
    "risk-scale": ("keep", "fractions", "percent"),
    "below-chance": ("keep",),
    "repeated-ids": ("keep",),
    "same-cases": ("keep",),
    "not-clustered": ("keep",),
    UNVERIFIED: ("weigh", "negative", "keep"),
    VERIFIED_BY: ("weigh", "keep"),
    UNVERIFIED_LABEL: ("keep",),
    COUNTS_OR_WEIGHTS: ("weights", "keep"),
    NEW_GROUP: ("no-result", "keep"),
}


@dataclass(frozen=True)
class Choice:
    """One way to settle a question."""

    key: ChoiceKey
    label: str  # for the window and the report's record
    value: str = ""  # the decimal mark, the one value whose rows are kept, a known group, or an exclusion's reason


@dataclass(frozen=True)
class Question:
    """A place where the program has reason to doubt its own reading."""

    code: str
    about: str  # An answer holds for the questions that have its code and this subject.
    seen: str  # a sentence without its full stop, which an export may print
    choices: tuple[Choice, ...]  # the likeliest first
    column: str = ""
    cells: tuple[str, ...] = ()  # the texts that it is about
    quotes_cells: bool = False  # to the user alone, since they may be free text
    has_likeliest: bool = True
    test: int = 0  # its id, where the question is about a test rather than a column
    read_as: str = ""  # the choice by which the cells were read. An answer that says otherwise has not reached them.
    row_numbers: tuple[int, ...] = ()  # of the file, where it is about whole rows
    advice: str = ""  # a way out that is none of the choices
    profiles: tuple[Profile, ...] = ()  # to draw, where it is about who was verified
    is_optional: bool = False  # Left open, it withholds calls and says why. So only the window stops for it.

    @property
    def text(self) -> str:
        """What was seen, for the user who is asked."""
        cells = f": {quoted_list(self.cells, 4)}" if self.quotes_cells else ""
        return f"{self.seen}{cells}. {self.advice}".rstrip()

    def within(self, file_name: str) -> "Question":
        """The same question about another file than the study's own."""
        return self if file_name in self.seen else replace(self, seen=f"In {file_name}: {self.seen}")

    def choice(self, key: str) -> Choice | None:
        """The way to settle it that has this key, if it offers one."""
        return next((choice for choice in self.choices if choice.key == key), None)

    def answer(self, choice: Choice) -> Answer:
        """The record that the user settled it with this choice."""
        group = choice.value if choice.key == "same-as" else ""
        return Answer(self.code, choice.key, self.about, f"{self.seen}. Answer: {choice.label}.", group)

    def answer_among(self, answers: Iterable[Answer]) -> Answer | None:
        """The first of these answers that settles it, if any."""
        about_it = (answer for answer in answers if (answer.code, answer.about) == (self.code, self.about))
        return next((answer for answer in about_it if self.read_as in ("", answer.choice)), None)


def unanswered(questions: Iterable[Question], answers: Sequence[Answer]) -> list[Question]:
    """The questions that these answers leave open, each subject once."""
    by_subject: dict[tuple[str, str], Question] = {}
    for question in questions:
        if question.answer_among(answers) is None:
            by_subject.setdefault((question.code, question.about), question)
    return list(by_subject.values())


def about_dates(answers: Iterable[Answer]) -> tuple[Answer, ...]:
    """The answers that say how formulas read dates. Each names its file, so it can be handed on with any other."""
    return tuple(answer for answer in answers if answer.code in (DATE_ORDER, MIXED_DATES))


def about_groups(answers: Iterable[Answer]) -> tuple[Answer, ...]:
    """The answers that say what a new group is. These name their file too."""
    return tuple(answer for answer in answers if answer.code == NEW_GROUP)


class Unanswered(InputError):
    """The work cannot go on until this question is settled."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


def asked_by(error: object, code: str) -> Question | None:
    """The question with this code, if that is what the error is."""
    if isinstance(error, Unanswered) and error.question.code == code:
        return error.question
    return None


class ReadingError(InputError):
    """A fault that another sheet, header row, separator or encoding may mend."""

    row = 0  # where the fault is, if in one place
    reading_so_far = Reading()  # what had been detected before the fault
    sheets: tuple[str, ...] = ()
    first_lines: tuple[str, ...] = ()  # of a text file, to show in place of a table


class TextError(InputError):
    """A column holds free text where results were wanted."""


def ask_sheet(problem: str, sheets: Sequence[str]) -> ReadingError:
    """The error that asks which of a workbook's sheets holds the data."""
    question = ReadingError(problem, "Choose the sheet with your data.", Remedy.CHOOSE_SHEET)
    question.sheets = tuple(sheets)
    return question


def ask_decimal(column: str, example: str) -> Unanswered:
    """Asks whether a number such as `1,234` has a decimal mark or a thousands separator."""
    seen = f"In {quoted(column)}, {quoted(example)} could have a decimal mark or a thousands separator"
    choices = (
        Choice("decimal", "The comma is decimal: 1,5 is 1½", ","),
        Choice("decimal", "The point is decimal: 1,500 is 1500", "."),
    )
    return Unanswered(Question("decimal", column, seen, choices, column, (example,), has_likeliest=False))


def ask_word(column: str, word: str, cases: int) -> Unanswered:
    """Asks how a word among a column's numbers ranks."""
    seen = f"{quoted(column)} has {quoted(word)} among its numbers ({cases:,} ×). Dropping those would bias the curve"
    choices = (
        Choice("low", "Lower than every number"),
        Choice("high", "Higher, as a Ct that never came up is"),
        Choice("missing", "No result"),
    )
    return Unanswered(Question("word", f"{column}: {word}", seen, choices, column, (word,), has_likeliest=False))


def ask_grades(column: str, grades: Sequence[str], unplaced: Sequence[str] = ()) -> Unanswered:
    """Asks for the order of a column's grades. The question's cells are all the grades, in the order to propose."""
    if unplaced:
        seen = f"{quoted(column)} also holds {quoted_list(unplaced)}, which its order of grades lacks"
    else:
        seen = f"{quoted(column)} holds words or grades: {quoted_list(grades)}"
    plain = words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS
    unplaced = unplaced or [grade for grade in grades if folded(grade) not in plain]
    choices = Choice("order", "Use this order"), *(Choice("missing", "Not a grade", grade) for grade in unplaced)
    return Unanswered(Question("grades", column, seen, choices, column, tuple(grades)))


def unplaced_grades(question: Question) -> list[str]:
    """The grades in a question about their order that have no place yet, and are no plain yes or no."""
    return [choice.value for choice in question.choices if choice.key == "missing"]
