"""What a formula's parts stand for, and how each is read as a number, a word or a date."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.bounds import cases_of, of_truths
from rocviewer.data.formulas.dates import is_date, is_date_or_number_for_one
from rocviewer.data.formulas.dating import DateReader
from rocviewer.data.formulas.met_words import without_names
from rocviewer.data.formulas.syntax import FormulaError, Node, mistake
from rocviewer.data.formulas.unmatched import ask_unmatched
from rocviewer.data.formulas.values import Numbers, Words, column_numbers, column_words, plain
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.table import Column, Table
from rocviewer.support import formatting
from rocviewer.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Operand:
    """One part of a formula with its value.

    A column stays a column until it is known whether its numbers or its words are wanted.
    """

    node: Node
    value: Numbers | Words | Column


class Operands:
    """Reads the parts of one formula, each column once, and collects what there is to say about them."""

    def __init__(self, formula: str, table: Table, rows: Mask, treats: tuple[Treat, ...], dates: DateReader) -> None:
        self._formula = formula
        self._table = table
        self._rows = rows
        self._treats = treats
        self._dates = dates
        self._numbers: dict[Column, Numbers | None] = {}
        self._words: dict[Column, Words] = {}
        self.cautions: list[Notice] = []
        self.treated: list[str] = []
        self.questions: list[Question] = []
        self.unmatched: list[Question] = []

    def error(self, node: Node, problem: str, advice: str = "") -> FormulaError:
        """An error that points at this part of the formula."""
        return mistake(self._formula, node.span, problem, advice)

    def column(self, node: Node) -> Column:
        """The column that this part names. Raises FormulaError if the table has none."""
        try:
            return self._table.column(node.text)
        except InputError as error:
            problem = error.problem[0].lower() + error.problem[1:]
            raise self.error(
                node, problem, error.advice or "Put a name with spaces or signs in [brackets], and text in quotes."
            ) from None

    def numbers_if_any(self, operand: Operand) -> Numbers | None:
        """The part as numbers, or None if it is words."""
        value = operand.value
        if isinstance(value, Column):
            if value not in self._numbers:
                numbers = column_numbers(self._table, value, self._rows, self._treats)
                self._numbers[value] = numbers
                if numbers:
                    self.cautions += numbers.cautions
                    self.treated += numbers.treated
                    self.questions += numbers.questions
            return self._numbers[value]
        if isinstance(value, Words) and operand.node.kind == "text":
            cell = read_cell(value.texts[0])
            if cell and cell.is_bare:
                return constant(cell.readings.get(".", min(cell.readings.values())))  # a quoted number, or a titre
        return value if isinstance(value, Numbers) else None

    def numbers(self, operand: Operand) -> Numbers:
        """The part as numbers. Raises FormulaError if it is words."""
        numbers = self.numbers_if_any(operand)
        if numbers is None:
            advice = 'Compare it with a text, as in Site = "North", or use days(from, to) for dates.'
            raise self.error(operand.node, "this is text, and a number is needed.", advice)
        return numbers

    def truths(self, operand: Operand) -> Numbers:
        """The part as a condition: 1 for true, 0 for false and NaN for missing."""
        numbers = self.numbers_if_any(operand)
        if isinstance(operand.value, Column) and operand.value.labels and numbers and not numbers.is_measured:
            numbers = None  # A statistics file may code yes as 1 and no as 2, or the other way round.
        if (
            numbers is None
            or not ((numbers.values == 0) | (numbers.values == 1) | np.isnan(numbers.values) | ~self._rows).all()
        ):
            raise self.error(operand.node, "this is not true or false.", "Make it a comparison, such as Age >= 50.")
        return numbers

    def words(self, operand: Operand) -> Words:
        """The part as words, in which a number is its text."""
        value = operand.value
        if isinstance(value, Column):
            if value not in self._words:
                self._words[value] = column_words(value, len(self._table), self._treats)
            return self._words[value]
        if isinstance(value, Words):
            return value
        distinct, codes = np.unique(value.values, return_inverse=True)
        texts = list(map(formatting.number, distinct.tolist()))
        return Words(np.where(np.isnan(value.values), -1, codes), texts, ranges=value.ranges)

    def is_missing(self, operand: Operand) -> Mask:
        """The rows in which the part has no value.

        A word such as Undetermined is a result, so asking for gaps raises no question about it.
        """
        value = operand.value
        if isinstance(value, Column) and value.texts is not None:
            try:
                numbers = self.numbers_if_any(operand)
            except InputError:
                numbers = None
        else:
            numbers = None if isinstance(value, Words) else self.numbers_if_any(operand)
        missing: Mask = self.words(operand).codes < 0 if numbers is None else np.isnan(numbers.ranks)
        return missing

    def is_dated(self, operand: Operand) -> bool:
        """Whether it is plainly a date, so that what it is compared with should be one too."""
        if isinstance(operand.value, Numbers) or (isinstance(operand.value, Column) and operand.value.texts is None):
            return False
        return any(map(is_date, self._some_texts(operand))) and self.could_be_dated(operand)

    def could_be_dated(self, operand: Operand) -> bool:
        """Whether most of its first values could be read as dates."""
        texts = self._some_texts(operand)
        return sum(map(is_date_or_number_for_one, texts)) > len(texts) / 2

    def _some_texts(self, operand: Operand) -> list[str]:
        return [text for text in self.words(operand).texts[:50] if text]

    def days(self, operand: Operand) -> Floats:
        """The part as numbers of days. Raises FormulaError if it holds no dates."""
        if not self.could_be_dated(operand):
            raise self.error(operand.node, "this is no date.", 'Use a column of dates, or write one as "2025-03-01".')
        cells = self.words(operand)
        if operand.node.kind in ("text", "number"):
            return self._dates.of_constant(cells.texts[0])
        return self._dates.of_cells(self._name(operand), cells)

    def _name(self, operand: Operand) -> str:
        if isinstance(operand.value, Column):
            return operand.value.name
        start, end = operand.node.span
        if operand.node.kind == "call":
            return f"{operand.node.text}(…)"
        return without_names(self._formula[start:end], self._table)

    def _ask_unmatched(self, text: str, other: Operand) -> Question:
        from rocviewer.data.columns.identifying import could_identify

        is_private = isinstance(other.value, Column) and could_identify(other.value)
        return ask_unmatched(text, self._name(other), self.words(other), is_private)

    def same_words(self, left: Operand, right: Operand) -> Numbers:
        """Whether they say the same, whatever the letter case and spacing."""
        ours = self.words(left)
        theirs = self.words(right)
        known: dict[str, int] = {}

        def numbered(side: Words) -> np.ndarray:
            return np.array([*(known.setdefault(key, len(known)) for key in side.keys), -1])[side.codes]

        our_codes = numbered(ours)
        their_codes = numbered(theirs)
        same = our_codes == their_codes
        if ours.aliases:
            same |= numbered(Words(ours.codes, ours.aliases)) == their_codes
        # Cases that a filter left out count too, since they show that the text is spelled as in the file.
        for text, other in ((right, left), (left, right)):
            is_typed = text.node.kind == "text" and text.node.text.strip()
            if is_typed and other.node.kind not in ("text", "number") and not same.any():
                self.unmatched.append(self._ask_unmatched(text.node.text.strip(), other))
        values = np.where((our_codes < 0) | (their_codes < 0), np.nan, same)
        unsure = cases_of(ours.ranges, theirs.ranges)
        if unsure is None:
            return plain(values)
        return plain(values, of_truths(unsure, np.zeros(len(unsure), np.bool_), np.ones(len(unsure), np.bool_)))


def constant(value: float) -> Numbers:
    """A number that is the same in every row."""
    return plain(np.array([value]))
