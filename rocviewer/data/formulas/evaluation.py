"""A formula's value for every row of a table."""

from dataclasses import replace
from functools import reduce

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.ranges import Ranges, joined, kept, unbounded
from rocviewer.data.cells.precision import as_spreadsheet_shows
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.bounds import Bounds, at_cases, cases_of, inexact, of_choice, through
from rocviewer.data.formulas.dating import DateReader
from rocviewer.data.formulas.logic import both, compared, either, negated
from rocviewer.data.formulas.met_words import without_names
from rocviewer.data.formulas.operands import Operand, Operands, constant
from rocviewer.data.formulas.syntax import COMPARISONS, Node, parse
from rocviewer.data.formulas.values import Numbers, Words, plain, where_known
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.steps.step import History
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import listed, quoted
from rocviewer.support.formatting import counted
from rocviewer.support.progress import WINDOW_PRIORITY

_ARITHMETIC: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_OF_ONE: dict[str, np.ufunc] = {
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
}
_OF_MANY: dict[str, np.ufunc] = {"min": np.minimum, "max": np.maximum}
_SHAPES = {"if": "if(test, then, else)", "missing": "missing(x)", "days": "days(from, to)"} | {
    name: f"{name}(x)" for name in _OF_ONE
}
LIMITS_AS_RANGES = "The curve goes by the limit's number. A call is equivocal if the true value could change it."
FUNCTIONS = (*_OF_ONE, *_OF_MANY, "if", "missing", "days")


class Evaluation:
    """Works out one formula over a table. Constants are arrays of one value, which numpy spreads over the rows."""

    def __init__(
        self,
        formula: str,
        table: Table,
        rows: Mask,
        treats: tuple[Treat, ...] = (),
        day_first: bool | None = None,
        history: History | None = None,
    ) -> None:
        """Every row gets a value, but only `rows` raise questions and cautions."""
        self._formula = formula
        self._table = table
        self._rows = rows
        self._dates = DateReader(table, rows, history, day_first)
        self._read = Operands(formula, table, rows, treats, self._dates)
        self._failed = np.zeros(len(table), np.bool_)
        self._had_limit = np.zeros(len(table), np.bool_)
        self._result = self._evaluate(parse(formula), rows)

    def is_true(self) -> Mask:
        """The rows that meet the formula. One for which it is missing does not."""
        met: Mask = np.broadcast_to(self._read.truths(self._result).values == 1, len(self._table))
        return met

    def column(self, name: str) -> Column:
        """The result as a column, rounded if it was calculated. True and false are 1 and 0."""
        value = self._result.value
        length = len(self._table)
        if isinstance(value, Column):
            return replace(value, name=name)
        if isinstance(value, Words):
            texts = np.array([*value.texts, ""], object)[np.broadcast_to(value.codes, length)]
            return Column(name, None, texts, ranges=value.ranges)
        numbers = self._calculated(np.positive, self._rows, self._result)
        values = np.broadcast_to(_rounded(numbers.values), length).copy()
        ranges = inexact(numbers.ranges, values) if numbers.ranges else None
        return Column(name, values, None, ranges=ranges)

    @property
    def is_bare_column(self) -> bool:
        """Whether the formula only names a column, and works nothing out."""
        return isinstance(self._result.value, Column)

    @property
    def failed_rows(self) -> Ints:
        """Where a calculation had its values and still gave nothing, as with a division by zero."""
        return np.flatnonzero(self._failed)

    @property
    def treated(self) -> tuple[str, ...]:
        """The keys of the treated words, codes and marks that it met."""
        return tuple(self._read.treated)

    @property
    def questions(self) -> tuple[Question, ...]:
        """The doubts about the dates and the numbers that it read."""
        return (*self.date_questions, *dict.fromkeys(self._read.questions))

    @property
    def date_questions(self) -> tuple[Question, ...]:
        """The doubts about the order of day and month in the dates that it read."""
        return tuple(dict.fromkeys(self._dates.questions))

    @property
    def unmatched(self) -> tuple[Question, ...]:
        """The questions about its texts that no case has. They are asked only of a formula that is newly entered."""
        return tuple(dict.fromkeys(self._read.unmatched))

    def cautions(self, made: Column | None = None) -> tuple[Notice, ...]:
        """What to know before its result is trusted.

        `made` is the result, if it is kept as a column. A filter or a panel goes by the numbers alone.
        """
        notices = list(dict.fromkeys([*self._read.cautions, *self._dates.cautions]))
        if len(rows := self.failed_rows):
            cause = "such as a division by zero or the logarithm of zero"
            message = f"{self._called(made)} cannot be computed for {counted(len(rows), 'case')}, for a reason {cause}"
            notices.append(
                Notice("not-computable", f"{message}, and is missing there ({self._table.rows_text(rows)}).")
            )
        had_limit = self._had_limit.copy()
        if made and made.ranges and not self.is_bare_column:
            had_limit[made.ranges.cases] = True
        if len(rows := np.flatnonzero(had_limit & self._rows)):
            cases = f"{counted(len(rows), 'case')} ({self._table.rows_text(rows)})"
            message = f"In {self._called(made)}, a limit such as <5 entered as that number for {cases}."
            if made:
                message = f"{self._called(made)} comes from a limit such as <5 for {cases}. {LIMITS_AS_RANGES}"
            notices.append(Notice("limits-in-formula", message))
        return tuple(notices)

    def _called(self, made: Column | None) -> str:
        """What a notice calls it. Exports print notices, so a patient's name stays out."""
        return quoted(made.name if made else without_names(self._formula, self._table))

    def _evaluate(self, node: Node, live: Mask) -> Operand:
        """The value of one part of the formula.

        `live` are the rows for which this part matters, which in a branch of `if` are those that take it.
        """
        WINDOW_PRIORITY.give_way()
        if node.kind == "number":
            return Operand(node, constant(float(node.text)))
        if node.kind == "text":
            return Operand(node, Words(np.array([0 if node.text.strip() else -1]), [node.text.strip()]))
        if node.kind == "column":
            return Operand(node, self._read.column(node))
        if node.kind == "call":
            return Operand(node, self._call(node, live))
        first = self._evaluate(node.parts[0], live)
        if node.text == "(":
            return first
        if node.text == "not":
            return Operand(node, negated(self._read.truths(first)))
        if node.kind == "sign":
            return Operand(node, self._calculated(np.negative if node.text == "-" else np.positive, live, first))
        if node.kind == "in":
            matches = (self._compared("=", first, self._evaluate(part, live)) for part in node.parts[1:])
            return Operand(node, reduce(either, matches))
        for sign, part in zip(node.signs, node.parts[1:], strict=True):
            first = Operand(node, self._combined(sign, first, self._evaluate(part, live), live))
        return first

    def _combined(self, sign: str, left: Operand, right: Operand, live: Mask) -> Numbers:
        if sign in _ARITHMETIC:
            return self._calculated(_ARITHMETIC[sign], live, left, right)
        if sign in COMPARISONS:
            return self._compared(sign, left, right)
        combine = either if sign == "or" else both
        return combine(self._read.truths(left), self._read.truths(right))

    def _calculated(self, function: np.ufunc, live: Mask, *operands: Operand) -> Numbers:
        # A word that ranks beyond every number has no number to calculate with.
        given = [self._read.numbers(operand) for operand in operands]
        with np.errstate(all="ignore"):
            values = function(given[0].values) if function.nin == 1 else reduce(function, (x.values for x in given))
        is_known = reduce(np.logical_and, (~np.isnan(numbers.values) for numbers in given))
        is_good = reduce(np.logical_and, (np.isfinite(numbers.values) for numbers in given), np.isfinite(values))
        self._failed |= live & is_known & ~is_good
        for numbers in given:
            if numbers.ranks is not numbers.values:  # One array serves as both unless there may be limits.
                self._had_limit |= live & is_good & numbers.is_limit
        return plain(np.where(is_good, values, np.nan), _bounds_of(function, given))

    def _compared(self, sign: str, left: Operand, right: Operand) -> Numbers:
        read = self._read
        if any(read.is_dated(side) and read.could_be_dated(other) for side, other in ((left, right), (right, left))):
            return compared(sign, read.days(left), read.days(right))
        if sign in ("=", "!="):
            if not isinstance(left.value, Column):
                left, right = right, left
            if (
                isinstance(right.value, Words)
                or isinstance(left.value, Words)
                or not all(map(read.numbers_if_any, (left, right)))
            ):
                return read.same_words(left, right) if sign == "=" else negated(read.same_words(left, right))
        return compared(
            sign, self._ranks(left), self._ranks(right), read.numbers(left).ranges, read.numbers(right).ranges
        )

    def _ranks(self, operand: Operand) -> Floats:
        numbers = self._read.numbers(operand)
        if operand.node.kind in ("column", "number", "text"):
            return numbers.ranks
        if numbers.ranks is numbers.values:
            return _rounded(numbers.ranks)
        return np.where(numbers.is_limit, numbers.ranks, _rounded(numbers.ranks))

    def _call(self, node: Node, live: Mask) -> Numbers | Words:
        name = node.text
        read = self._read
        if name == "log":
            raise read.error(
                node, "programs disagree on what “log” means.", "Write ln for the natural logarithm, or log10."
            )
        if name not in FUNCTIONS:
            raise read.error(node, "there is no such function.", f"There are {listed(FUNCTIONS, len(FUNCTIONS))}.")
        if name in _SHAPES and len(node.parts) != _SHAPES[name].count(",") + 1:
            raise read.error(
                node,
                f"it has {counted(len(node.parts), 'value')}.",
                f"Write {_SHAPES[name]}, and decimals with a point.",
            )
        if name == "if":
            return self._chosen(node, live)
        operands = [self._evaluate(part, live) for part in node.parts]
        if name == "missing":
            return plain(read.is_missing(operands[0]).astype(np.float64))
        if name == "days":
            return plain(read.days(operands[1]) - read.days(operands[0]))
        return self._calculated(_OF_ONE.get(name) or _OF_MANY[name], live, *operands)

    def _chosen(self, node: Node, live: Mask) -> Numbers | Words:
        truths = self._read.truths(self._evaluate(node.parts[0], live))
        test = truths.values
        yes = self._evaluate(node.parts[1], live & (test == 1))
        no = self._evaluate(node.parts[2], live & (test == 0))

        def picked(when_true: np.ndarray, when_false: np.ndarray, missing: float) -> np.ndarray:
            return np.where(test == 1, when_true, np.where(test == 0, when_false, missing))

        if_so = self._branch_numbers(yes)
        if_not = self._branch_numbers(no)
        if if_so and if_not:
            values = picked(if_so.values, if_not.values, np.nan)
            ranks = picked(if_so.ranks, if_not.ranks, np.nan)
            cases = cases_of(truths.bounds, if_so.bounds, if_not.bounds)
            bounds = None if cases is None else of_choice(*(part.bounds_at(cases) for part in (truths, if_so, if_not)))
            return Numbers(values, ranks, calculated_bounds=where_known(bounds, values))
        ours = self._read.words(yes)
        theirs = self._read.words(no)
        shifted = np.where(theirs.codes < 0, -1, theirs.codes + len(ours.texts))
        codes = picked(ours.codes, shifted, -1)
        return Words(codes, ours.texts + theirs.texts, ranges=_ranges_of_words(truths, ours, theirs))

    def _branch_numbers(self, branch: Operand) -> Numbers | None:
        """One branch of `if` as numbers, unless it is words. An empty text stands for no value, beside numbers too."""
        if branch.node.kind == "text" and not branch.node.text.strip():
            return constant(np.nan)
        if isinstance(branch.value, Words):
            return None
        return self._read.numbers_if_any(branch)


def _bounds_of(function: np.ufunc, given: list[Numbers]) -> Bounds | None:
    cases = cases_of(*(numbers.bounds for numbers in given))
    if cases is None:
        return None
    operands = [numbers.bounds_at(cases) for numbers in given]
    if function.nin == 1:
        return through(function, operands)
    return reduce(lambda left, right: through(function, [left, right]), operands)


def _ranges_of_words(test: Numbers, if_so: Words, if_not: Words) -> Ranges | None:
    # Words have no order yet, so where the test could go either way, the result could be any.
    unsure = inexact(test.ranges, test.values) if test.ranges else None
    ranges = unbounded(unsure.cases) if unsure else None
    for branch, taken_at in ((if_so.ranges, 1), (if_not.ranges, 0)):
        taken = kept(branch, at_cases(test.values, branch.cases) == taken_at) if branch else None
        ranges = joined(ranges, taken)
    return ranges


def _rounded(values: Floats) -> Floats:
    """The values to 15 digits, as in a spreadsheet, so that 0.3 / 0.1 >= 3 is true."""
    return as_spreadsheet_shows(values) + 0.0
