"""Text to a tree. Python's parser cannot read `[a name]`, `=`, `^` or `if(…)`, nor say where a mistake is in them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from rocviewer.data.table import folded
from rocviewer.support.errors import InputError, quoted

LONGEST = 2000
DEEPEST = 50
Span = tuple[int, int]
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))|(?P<word>\w+(?:\.\w+)*)"""
    r"""|(?P<column>\[(?:[^\]]|\]\])*\])|(?P<text>"(?:[^"]|"")*"|'[^']*'|[“„][^“”]*[”“])"""
    r"""|(?P<sign><=|>=|!=|<>|==|[-+*/^=<>(),;≤≥≠−×÷])|(?P<space>\s+)"""
)
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "−": "-", "×": "*", "÷": "/", ";": ","}
_KEYWORDS = ("and", "or", "not", "in")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")


class FormulaError(InputError):
    """A mistake in a formula, with the span of characters at fault."""

    span: Span = (0, 0)


def mistake(formula: str, span: Span, problem: str, advice: str = "") -> FormulaError:
    """An error that says where in the formula it is."""
    part = formula[span[0] : span[1]]
    where = f"At character {span[0] + 1} ({quoted(part, 40)})" if part.strip() else "At the end of the formula"
    error = FormulaError(f"{where}: {problem}", advice)
    error.span = span
    return error


@dataclass(frozen=True)
class Node:
    """One part of a formula's tree.

    A run such as `a - b + c` is one chain, whose `signs` stand between its parts, so that length is not depth.
    """

    kind: Literal["number", "text", "column", "call", "sign", "chain", "in"]
    span: Span
    text: str = ""
    parts: tuple["Node", ...] = ()
    signs: tuple[str, ...] = ()


def unbracketed(node: Node) -> Node:
    """What stands inside any brackets around this node."""
    return unbracketed(node.parts[0]) if node.kind == "sign" and node.text == "(" else node


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    span: Span


def column_text(name: str) -> str:
    """How a formula names this column."""
    is_bare = re.fullmatch(r"[^\W\d]\w*", name) and name.casefold() not in (*_KEYWORDS, "true", "false")
    return name if is_bare else f"[{name.replace(']', ']]')}]"


def quoted_text(text: str) -> str:
    """How a formula spells this text."""
    return '"' + text.replace('"', '""') + '"'


def _tokens(formula: str) -> list[_Token]:
    tokens = []
    place = 0
    while place < len(formula):
        match = _TOKEN.match(formula, place)
        if match is None:
            if formula[place] in "[\"'“„":
                raise mistake(
                    formula, (place, len(formula)), "this is never closed.", "Add its closing bracket or quote."
                )
            advice = "Put a column's name in [brackets], and text in quotes."
            raise mistake(formula, (place, place + 1), "this sign means nothing in a formula.", advice)
        kind = match.lastgroup or ""
        text = match[0]
        place = match.end()
        if kind == "sign" or (kind == "word" and text.casefold() in _KEYWORDS):
            kind = "sign"
            text = _SPELLINGS.get(text, text.casefold())
        elif kind in ("column", "text"):
            text = text[1:-1].replace(text[-1] * 2, text[-1])
        if kind != "space":
            tokens.append(_Token(kind, text, match.span()))
    return [*tokens, _Token("end", "", (len(formula), len(formula)))]


def parse(formula: str) -> Node:
    """A formula's tree. Raises FormulaError for anything that is no formula."""
    if len(formula) > LONGEST:
        problem = f"a formula can have at most {LONGEST:,} characters."
        raise mistake(formula, (LONGEST, len(formula)), problem, "Compute a part of it as a column first.")
    return _Parser(formula).whole()


def columns_in(formula: str) -> list[str]:
    """The names of the columns that a formula uses."""
    return [column.text for column in column_nodes(parse(formula))]


def column_nodes(node: Node) -> list[Node]:
    """The parts of this tree that name a column, from left to right."""
    return [node] if node.kind == "column" else [column for part in node.parts for column in column_nodes(part)]


def with_columns_replaced(
    formula: str, stand_ins: Mapping[str, str], written: Callable[[str], str] = column_text
) -> str:
    """The same formula of other columns. `stand_ins` goes by the folded names of those that it has now."""
    for column in sorted(column_nodes(parse(formula)), key=lambda node: node.span, reverse=True):
        if stand_in := stand_ins.get(folded(column.text)):
            start, end = column.span
            formula = formula[:start] + written(stand_in) + formula[end:]
    return formula


class _Parser:
    """Makes a formula's tree, with a method for each level of binding.

    From the loosest binding to the tightest: or, and, not, comparisons, sums, products, signs, powers.
    """

    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._tokens = _tokens(formula)
        self._place = 0
        self._depth = 0

    @property
    def _next(self) -> _Token:
        return self._tokens[self._place]

    def _take(self, *signs: str) -> str:
        """The next token if it is one of these signs, and otherwise nothing."""
        if self._next.kind != "sign" or self._next.text not in signs:
            return ""
        self._place += 1
        return self._tokens[self._place - 1].text

    def _since(self, start: int) -> Span:
        return start, self._tokens[self._place - 1].span[1]

    def _unexpected(self, problem: str, advice: str = "") -> FormulaError:
        return mistake(self._formula, self._next.span, problem, advice)

    def whole(self) -> Node:
        self._take("=")  # as a spreadsheet's formula starts
        node = self._either()
        if self._next.kind != "end":
            if self._next.text == ",":
                raise self._unexpected("a comma only separates a function's values.", "Write decimals with a point.")
            raise self._unexpected(
                "this was not expected here.", "Put a name with spaces in [brackets], and check the signs and brackets."
            )
        return node

    def _deeper(self, rule: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > DEEPEST:
            raise self._unexpected(f"a formula can be at most {DEEPEST} levels deep.", "Compute a part of it first.")
        node = rule()
        self._depth -= 1
        return node

    def _chain(self, part: Callable[[], Node], *allowed: str) -> Node:
        start = self._next.span[0]
        parts = [part()]
        signs = []
        while sign := self._take(*allowed):
            signs.append(sign)
            parts.append(part())
        return Node("chain", self._since(start), "", tuple(parts), tuple(signs)) if signs else parts[0]

    def _either(self) -> Node:
        return self._chain(lambda: self._chain(self._negation, "and"), "or")

    def _negation(self) -> Node:
        start = self._next.span[0]
        if self._take("not"):
            part = self._deeper(self._negation)
            return Node("sign", self._since(start), "not", (part,))
        return self._comparison()

    def _comparison(self) -> Node:
        start = self._next.span[0]
        node = self._chain(self._sum, *COMPARISONS)
        if node.kind == "chain" and len(node.signs) > 1 and node.signs[0] in COMPARISONS:
            raise mistake(self._formula, node.span, "comparisons cannot be chained.", "Write 1 < x and x < 5.")
        is_negated = self._take("not")
        if self._take("in"):
            if not self._take("("):
                raise self._unexpected("a list is expected after “in”.", 'Write in ("North", "East").')
            parts = (node, *self._values())
            node = Node("in", self._since(start), "", parts)
            return Node("sign", node.span, "not", (node,)) if is_negated else node
        if is_negated:
            raise self._unexpected("“in” is expected after “not”.", "Join two conditions with “and” or “or”.")
        return node

    def _sum(self) -> Node:
        return self._chain(lambda: self._chain(self._signed, "*", "/"), "+", "-")

    def _signed(self) -> Node:
        start = self._next.span[0]
        if sign := self._take("-", "+"):
            part = self._deeper(self._signed)
            return Node("sign", self._since(start), sign, (part,))
        base = self._atom()
        if not self._take("^"):
            return base
        power = self._deeper(self._signed)
        return Node("chain", self._since(start), "", (base, power), ("^",))

    def _values(self) -> tuple[Node, ...]:
        """A list of values, read up to and including its closing bracket."""
        parts = [self._deeper(self._either)]
        while self._take(","):
            parts.append(self._deeper(self._either))
        if not self._take(")"):
            raise self._unexpected("a closing bracket is expected.", "Check the brackets and the commas.")
        return tuple(parts)

    def _atom(self) -> Node:
        token = self._next
        if self._take("("):
            first, *others = self._values()
            if others:
                raise mistake(
                    self._formula,
                    self._since(token.span[0]),
                    "a list belongs after “in”.",
                    "Write decimals with a point.",
                )
            return Node("sign", self._since(token.span[0]), "(", (first,))
        if token.kind in ("sign", "end"):
            raise self._unexpected("a column, a number or a text is expected.")
        self._place += 1
        if token.kind == "word" and self._take("("):
            return Node("call", token.span, token.text.casefold(), self._values())
        if token.kind == "word" and token.text.casefold() in ("true", "false"):
            return Node("number", token.span, "1" if token.text.casefold() == "true" else "0")
        if token.kind == "number":
            return Node("number", token.span, token.text)
        return Node("text" if token.kind == "text" else "column", token.span, token.text)
