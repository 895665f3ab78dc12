"""Works out a formula by a spreadsheet's rules: a blank is 0, text ranks above numbers, and errors spread."""

import ast
import math
import operator
import re
from datetime import date

SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def serial(year, month, day):
    return (date(year, month, day) - date(1899, 12, 30)).days


def as_text(value):
    if isinstance(value, bool):
        return str(value).upper()
    if value is None:
        return ""
    return value if isinstance(value, str) else f"{value:.15g}"


def is_number(value):
    return type(value) in (int, float)


FUNCTIONS = {
    "LN": math.log,
    "LOG10": math.log10,
    "LOG": math.log,
    "EXP": math.exp,
    "SQRT": math.sqrt,
    "ABS": abs,
    "MIN": min,
    "MAX": max,
    "INT": math.floor,
    "DATE": serial,
    "NOT": operator.not_,
    "ISNUMBER": is_number,
    "NA": lambda: 1 / 0,
    "TRUE": lambda: True,
    "FALSE": lambda: False,
    "N": lambda value: value if is_number(value) else 0,
    "AND": lambda *values: all(values),
    "OR": lambda *values: any(values),
    "ISLOGICAL": lambda value: isinstance(value, bool),
    "EXACT": lambda first, second: as_text(first) == as_text(second),
    "TRIM": lambda value: " ".join(as_text(value).split()),
    "LOWER": str.lower,
}


def recalculated(formula, cells):
    """With `cells` in row 2 from A on. None stands for a blank cell, and in the result for an error."""

    def value_of(node):
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(address):
                return cells[ord(address[0]) - ord("A")]
            case ast.Call(ast.Name("IF"), [test, then, otherwise]):
                return value_of(then if value_of(test) else otherwise)
            case ast.Call(ast.Name(name), values):
                return FUNCTIONS[name](*map(value_of, values))
            case ast.UnaryOp(sign, part):
                return SIGNS[type(sign)](float(value_of(part) or 0))
            case ast.BinOp(left, sign, right):
                return SIGNS[type(sign)](float(value_of(left) or 0), float(value_of(right) or 0))
            case ast.Compare(left, [sign], [right]):
                return SIGNS[type(sign)](rank(value_of(left)), rank(value_of(right)))
        raise NotImplementedError(ast.dump(node))

    def rank(value):
        return (1, value.lower()) if isinstance(value, str) else (0, value or 0)

    def in_python(token):
        text = token[0]
        if text.startswith('"'):
            return repr(text[1:-1].replace('""', '"'))
        return {"^": "**", "=": "==", "<>": "!="}.get(text, text)

    python = re.sub(r'"(?:[^"]|"")*"|[<>]=|<>|[=^]', in_python, formula.removeprefix("="))
    try:
        return value_of(ast.parse(python, mode="eval").body)
    except (ArithmeticError, ValueError):
        return None
