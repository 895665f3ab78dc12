"""A panel's equation, to read and to paste into a spreadsheet."""

import re
from itertools import accumulate, islice

from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.spreadsheet import SpreadsheetTerm
from rocviewer.data.formulas.spreadsheet_cells import InputCell, Notation
from rocviewer.data.formulas.syntax import parse
from rocviewer.data.table import folded
from rocviewer.model.scores import Panel
from rocviewer.support.errors import InputError, quoted

_DIGITS = 12  # A threshold is shown to six digits, and the printed equation must still split the cases alike.
# Excel's limits
_LONGEST_FORMULA = 8192
_DEEPEST_FORMULA = 64
_WAY_OUT = "Compute that part as a column in the Data step and use the column, or score new cases in this program."


def equation_text(panel: Panel) -> str:
    """The equation in the program's own formulas, where a comparison is 1 if it is true and 0 if not."""
    intercept, *weights = panel.coefficients
    total = f"{intercept:.{_DIGITS}g}"
    for weight, part in zip(weights, panel.parts, strict=True):
        factor = part if parse(part).kind in ("column", "call") else f"({part})"
        total += f" {'-' if weight < 0 else '+'} {abs(weight):.{_DIGITS}g} * {factor}"
    return f"1 / (1 + exp(-({total})))"


def spreadsheet_formula(panel: Panel, dataset: Dataset, notation: Notation) -> tuple[list[str], str]:
    """Its columns' headings, and the formula for row 2 of a sheet that has them from A on.

    The formula gives the program's score or an error. Raises InputError where no such formula can be written.
    """
    from xlsxwriter.utility import xl_col_to_name

    table = dataset.table
    rows = dataset.rows_with_truth()
    treats = dataset.choice.treats
    cells = {
        name: InputCell(f"{xl_col_to_name(place)}2", table.column(name), table, rows, treats, notation)
        for place, name in enumerate(dict.fromkeys(map(folded, panel.columns)))
    }
    weights = iter(panel.coefficients)
    summands = [notation.number(next(weights))]
    for term in panel.terms:
        spelled = SpreadsheetTerm(term, cells, table, rows, treats, notation)
        try:
            summands.append(spelled.weighted(list(islice(weights, len(term.parts)))))
        except InputError as error:
            problem = f"The equation was not copied, because of the term {quoted(term.formula)}. {error.problem}"
            raise InputError(problem, _WAY_OUT) from None
    formula = f"=1/(1+EXP(-({'+'.join(summands)})))"
    if len(formula) > _LONGEST_FORMULA or _depth(formula) > _DEEPEST_FORMULA:
        raise InputError(
            "The equation was not copied, because it is too long for a spreadsheet's cell.",
            "Use fewer terms, or score new cases in this program.",
        )
    return [cell.heading for cell in cells.values()], formula


def _depth(formula: str) -> int:
    """How deeply its brackets nest, apart from those in quoted text."""
    brackets = re.findall("[()]", re.sub('"[^"]*"', "", formula))
    return max(accumulate(1 if bracket == "(" else -1 for bracket in brackets))
