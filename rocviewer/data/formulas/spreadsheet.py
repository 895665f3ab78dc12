"""A panel's terms as a spreadsheet spells them, so that each gives the program's value or an error.

A part that depends on one column of words is not translated: the program works it out, and the formula lists it.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.spreadsheet_cells import NO_VALUE, InputCell, Notation
from rocviewer.data.formulas.syntax import COMPARISONS, Node, parse, unbracketed
from rocviewer.data.table import Table, folded
from rocviewer.data.terms import Term, read_term
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted

_SAME_FUNCTIONS = ("ln", "log10", "exp", "sqrt", "abs", "min", "max")


class SpreadsheetTerm:
    """Spells one term of a panel as a spreadsheet's formula.

    `cells` has the cell of each column, by its folded name. What cannot be spelled raises InputError.
    """

    def __init__(
        self,
        term: Term,
        cells: Mapping[str, InputCell],
        table: Table,
        rows: Mask,
        treats: tuple[Treat, ...],
        notation: Notation,
    ) -> None:
        self._term = term
        self._cells = cells
        self._table = table
        self._rows = rows
        self._treats = treats
        self._notation = notation
        self._call = notation.call

    def weighted(self, weights: Sequence[float]) -> str:
        """What the term adds to the log odds."""
        return self._weighted(parse(self._term.formula), weights)

    def _weighted(self, node: Node, weights: Sequence[float]) -> str:
        node = unbracketed(node)
        if self._is_listed(node):
            part = Term(self._text(node), self._term.levels)
            numbers = read_term(part, self._table, self._rows, self._treats).numbers()
            return self._listed(node, np.array(weights) @ np.array(numbers))
        if not self._term.levels:
            return f"{self._notation.number(weights[0])}*{self._number(node)}"
        if not _is_call(node, "if"):
            raise self._refusal(node)
        test, *branches = node.parts
        return self._call("IF", self._truth(test), *(self._weighted(branch, weights) for branch in branches))

    def _text(self, node: Node) -> str:
        return self._term.formula[node.span[0] : self._end(node)]

    def _end(self, node: Node) -> int:
        """Where this part ends in the formula. A call's span is only its name."""
        return self._term.formula.index(")", self._end(node.parts[-1])) + 1 if node.kind == "call" else node.span[1]

    def _refusal(self, node: Node) -> InputError:
        return InputError(f"A spreadsheet would not work out {quoted(self._text(node))} as this program does.")

    def _cells_in(self, node: Node) -> set[InputCell]:
        if node.kind == "column":
            return {self._cells[folded(node.text)]}
        return {cell for part in node.parts for cell in self._cells_in(part)}

    def _bare_cell(self, node: Node, *kinds: str) -> InputCell | None:
        """The cell, if this part is just a column of one of these kinds."""
        node = unbracketed(node)
        cell = self._cells[folded(node.text)] if node.kind == "column" else None
        return cell if cell and cell.kind in kinds else None

    def _is_listed(self, node: Node) -> bool:
        """Whether it has few enough values to list: it is constant, or depends on one column of words."""
        return [cell.kind for cell in self._cells_in(node)] in ([], ["listed"])

    def _listed(self, node: Node, values: Floats) -> str:
        cells = self._cells_in(node)
        return cells.pop().looked_up(values) if cells else self._notation.number(values[0])

    def _worked_out(self, node: Node, pattern: str) -> Floats:
        """The program's values for this part, in the place of the pattern's braces."""
        try:
            evaluation = Evaluation(pattern.format(self._text(node)), self._table, self._rows, self._treats)
        except InputError:
            raise self._refusal(node) from None
        values = evaluation.column("").numbers
        assert values is not None
        return values

    def _number(self, node: Node) -> str:
        """This part as a number.

        Signs bind otherwise in a spreadsheet, so the result is bracketed wherever it has one.
        """
        node = unbracketed(node)
        if node.kind == "text":
            if node.text.strip():
                raise self._refusal(node)
            return NO_VALUE
        if self._is_listed(node):
            values = self._worked_out(node, "({}) + 0")
            if node.kind == "column" or _is_call(node, "if"):
                for listed in self._cells_in(node):  # A limit has one value in a sum, and another in a comparison.
                    values = np.where(listed.is_limit, np.nan, values)
            return self._listed(node, values)
        if cell := self._bare_cell(node, "number"):
            return cell.number()
        if node.kind == "call":
            return self._function(node)
        if _is_condition(node):
            return f"(1*{self._truth(node)})"
        if node.kind == "sign":
            return f"({node.text}{self._number(node.parts[0])})"
        if node.kind == "chain":
            return self._arithmetic(node)
        raise self._refusal(node)

    def _arithmetic(self, node: Node) -> str:
        first, *others = map(self._number, node.parts)
        if node.signs == ("^",) and not others[0].strip("(-)").isdigit():
            first = self._call("IF", f"{first}<0", NO_VALUE, first)  # LibreOffice would give the cube root of -8.
        return f"({first}{''.join(sign + other for sign, other in zip(node.signs, others, strict=True))})"

    def _function(self, node: Node) -> str:
        if node.text == "if":
            return self._call("IF", self._truth(node.parts[0]), *map(self._number, node.parts[1:]))
        if node.text == "days":
            return f"({self._day(node.parts[1])}-{self._day(node.parts[0])})"
        if node.text == "missing" and (cell := self._bare_cell(node.parts[0], "number", "date")):
            return cell.is_missing()
        if node.text == "log2":
            return self._call("LOG", self._number(node.parts[0]), "2")
        if node.text in _SAME_FUNCTIONS:
            return self._call(node.text.upper(), *map(self._number, node.parts))
        raise self._refusal(node)

    def _day(self, node: Node) -> str:
        if cell := self._bare_cell(node, "date", "number"):
            return cell.day()
        if self._cells_in(node):
            raise self._refusal(node)
        days = self._worked_out(node, 'days("2000-01-01", {})')[0]
        return f"({self._call('DATE', '2000', '1', '1')}+{self._notation.number(days)})"

    def _truth(self, node: Node) -> str:
        node = unbracketed(node)
        if self._is_listed(node):
            return self._listed(node, self._worked_out(node, "if({}, 1, 0)"))
        if _is_call(node, "missing"):
            return self._number(node)
        if not _is_condition(node):  # A spreadsheet takes any number but 0 for true.
            number = self._number(node)
            return self._call("IF", f"{number}=1", "1", self._call("IF", f"{number}=0", "0", NO_VALUE))
        if node.kind == "in":
            return self._call("OR", *(self._compared(node.parts[0], "=", part) for part in node.parts[1:]))
        if node.kind == "sign":
            return self._call("NOT", self._truth(node.parts[0]))
        if node.signs[0] in COMPARISONS:
            return self._compared(node.parts[0], node.signs[0], node.parts[1])
        return self._call(node.signs[0].upper(), *map(self._truth, node.parts))

    def _compared(self, left: Node, sign: str, right: Node) -> str:
        """The program compares 15 digits, as EXACT does. A spreadsheet's own signs may overlook the last of them."""
        if self._is_dated(left) or self._is_dated(right):
            return f"({self._day(left)}{sign.replace('!=', '<>')}{self._day(right)})"
        first = self._side(left, right)
        second = self._side(right, left)
        if_equal = "1" if sign in ("=", "<=", ">=") else "0"
        if _may_cancel(left) or _may_cancel(right):
            if_equal = self._call("IF", f"{second}=0", NO_VALUE, if_equal)
        if sign == "=":
            otherwise = "0"
        elif sign == "!=":
            otherwise = "1"
        else:
            otherwise = self._call("IF", f"{first}={second}", NO_VALUE, f"{first}{sign}{second}")
        return self._call("IF", self._call("EXACT", first, second), if_equal, otherwise)

    def _is_dated(self, node: Node) -> bool:
        return bool(self._bare_cell(node, "date")) or (node.kind == "text" and is_date(node.text))

    def _side(self, node: Node, other: Node) -> str:
        """One side of a comparison. Beside a column of numbers, a quoted number is that number."""
        is_quoted_number = node.kind == "text" and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", node.text)
        if is_quoted_number and self._bare_cell(other, "number"):
            number = float(node.text)
            if label_key(node.text) == formatting.number(number):
                return self._notation.number(number)
        return self._number(node)


def _is_call(node: Node, function: str) -> bool:
    return node.kind == "call" and node.text == function


def _is_condition(node: Node) -> bool:
    if node.kind == "chain":
        return node.signs[0] in (*COMPARISONS, "and", "or")
    return node.kind == "in" or (node.kind == "sign" and node.text == "not")


def _may_cancel(node: Node) -> bool:
    """Whether it has a sum such as 0.3 - 0.1 - 0.2, which a spreadsheet makes 0 and the program nearly 0."""
    is_sum = node.kind == "chain" and node.signs[0] in ("+", "-")
    if is_sum and (len(node.parts) > 2 or any(part.parts for part in node.parts)):
        return True
    return any(map(_may_cancel, node.parts))
