"""Sorts cases into strata, by the values of the formulas that say what decided who was verified."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import COMPARISONS, Node, parse
from rocviewer.data.questions import Question
from rocviewer.support.errors import InputError, quoted

MAX_STRATA = 50
_OPPOSITES = {"=": "≠", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_FEWER = "Give the rule that sent people on, such as HPV >= 1, rather than the measurement itself."


@dataclass(frozen=True, eq=False)
class Sorting:
    """Which stratum each entry lies in, and what the strata are called."""

    codes: Ints  # each entry's index into the names. It means nothing for an entry that was not sorted.
    names: tuple[str, ...]
    questions: tuple[Question, ...] = ()


def sorted_by(dataset: Dataset, formulas: Sequence[str], entries: Mask) -> Sorting:
    """Sorts these entries into strata, one for each combination of the formulas' values that occurs among them."""
    codes = np.zeros(len(dataset), np.int64)
    names = [""]
    questions: list[Question] = []
    for formula in formulas:
        try:
            values = _by_formula(dataset, formula, entries, is_alone=len(formulas) == 1)
        except InputError as error:
            raise error.within("What decided who was verified") from None
        width = len(values.names)
        pairs = codes * width + values.codes
        occurs = np.bincount(pairs[entries], minlength=len(names) * width) > 0
        if np.count_nonzero(occurs) > MAX_STRATA:
            problem = f"What decided who was verified makes more than {MAX_STRATA} strata."
            raise InputError(problem, "Use fewer formulas, or ones with fewer values.")
        codes = np.maximum(np.cumsum(occurs) - 1, 0)[pairs]
        parts = ((names[pair // width], values.names[pair % width]) for pair in np.flatnonzero(occurs).tolist())
        names = ["; ".join(filter(None, part)) for part in parts]
        questions += values.questions
    return Sorting(codes, tuple(names), tuple(questions))


def _by_formula(dataset: Dataset, formula: str, entries: Mask, is_alone: bool) -> Sorting:
    """The strata of one formula's values, with missing as the last."""
    evaluation = Evaluation(formula, dataset.table, entries, dataset.choice.treats, history=dataset.history)
    labels = read_labels(evaluation.column(formula), entries, MAX_STRATA)
    if labels is None:
        raise InputError(f"{quoted(formula)} has more than {MAX_STRATA} values, which are too many strata.", _FEWER)
    if _is_condition(parse(formula)):
        names = [formula if label.key == "1" else _opposite(formula, is_alone) for label in labels.labels]
    else:
        names = [f"{formula}: {label.text}" for label in labels.labels]
    codes = np.where(labels.codes < 0, len(names), labels.codes)
    return Sorting(codes, (*names, f"{formula}: missing"), evaluation.questions + evaluation.unmatched)


def _opposite(formula: str, is_alone: bool) -> str:
    """A name for those who do not meet a condition, such as "HPV < 1"."""
    signs = parse(formula).signs
    if len(signs) == 1 and signs[0] in _OPPOSITES and formula.count(signs[0]) == 1:
        return formula.replace(signs[0], _OPPOSITES[signs[0]])
    return "Everyone else" if is_alone else f"not ({formula})"


def _is_condition(node: Node) -> bool:
    if node.kind == "in" or (node.kind, node.text) == ("call", "missing"):
        return True
    if node.kind in ("number", "text", "column", "call"):
        return False
    if node.text == "(":
        return _is_condition(node.parts[0])
    return node.text == "not" or any(sign in (*COMPARISONS, "and", "or") for sign in node.signs)
