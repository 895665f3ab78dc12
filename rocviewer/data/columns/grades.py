"""Scores that are words: yes/no tests and ordered grades."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.grade_runs import grade_meaning
from rocviewer.data.cells.label import Label, grade_key, label_key
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.choice import ColumnChoice, Treatment, usual_treats
from rocviewer.data.columns.distinct import NO_RESULT, ranked_name, treated_reason
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.dataset import Scores
from rocviewer.data.questions import Question, TextError, Unanswered, ask_grades
from rocviewer.data.scale import Scale
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted

MAX_GRADES = 50
# Only a starting order for the user to confirm, never applied unasked.
_USUAL_ORDER = (
    *("-", "none", "absent", "neg", "negative", "normal", "benign", "nilm", "±", "+/-", "trace", "+", "++", "+++"),
    *("asc-us", "ascus", "equivocal", "borderline", "weak", "low", "mild", "lsil", "asc-h", "medium", "intermediate"),
    *("moderate", "hsil", "high", "strong", "severe", "pos", "positive", "malignant"),
)
_DENIAL = re.compile(
    r"\b(?:not|non|no|nicht|keine?|n[aã]o|pas|sans|sin|sem|without)[ _-]|^non|^un(?:det|reac)|^[未无無非不]"
)
_DOUBT = re.compile(r"[eé]qu[ií]voc|[eé]quivoque|ind[eé]termin|grenzwertig|fraglich|douteu|dudos|duvidos|dubbi|可疑")
_STRONG = re.compile(r"strong|high|stark|fort|fuerte|[强強]")


def labelled_scale(column: Column, wanted: Mask) -> Scale | None:
    """The scale of a statistics file's codes, in their own order, under their labels. None unless all have one."""
    if not column.labels or column.numbers is None:
        return None
    present = [value for value in np.unique(column.numbers[wanted]).tolist() if not math.isnan(value)]
    if not present or not all(value in column.labels for value in present):
        return None
    return Scale("grade", names={value: column.labels[value] for value in present})


def graded_scores(
    column: Column, wanted: Mask, treatments: Mapping[str, Treatment], grades: Sequence[str] | None
) -> Scores:
    """A column of words as scores: in the order of `grades` or, without any, as yes and no."""
    column_labels = read_labels(column, wanted, MAX_GRADES)
    if column_labels is None:
        raise _free_text_error(column, wanted)
    treated = {
        index: treatments[label.key] for index, label in enumerate(column_labels.labels) if label.key in treatments
    }
    results = {index: label for index, label in enumerate(column_labels.labels) if index not in treated}
    ranks, names = _yes_or_no(column, results) if grades is None else _in_order(column, results, grades)
    reasons = {}
    for index, treatment in treated.items():
        label = column_labels.labels[index]
        if treatment == "missing":
            reasons[index] = treated_reason(label.text, label.rows)
        else:
            ranks[index] = -math.inf if treatment == "low" else math.inf
            names.setdefault(ranks[index], ranked_name(label.text, label.rows, treatment))
    lookup = np.array([*(ranks.get(index, math.nan) for index in range(len(column_labels.labels))), math.nan])
    values = lookup[column_labels.codes]
    left_out = column_labels.left_out(wanted & np.isnan(values), NO_RESULT, reasons, "set as missing")
    keys = tuple(column_labels.labels[index].key for index in treated)
    return Scores(values, Scale("grade", names=names), left_out, treated=keys)


def _free_text_error(column: Column, wanted: Mask) -> InputError:
    example = next(filter(None, map(column.cell, map(int, np.flatnonzero(wanted)))), "")
    return TextError(
        f"{quoted(column.name)} holds text such as {quoted(example)}, with too many different values to be grades.",
        "Choose a column of test results instead.",
    )


def _yes_or_no(column: Column, results: dict[int, Label]) -> tuple[dict[int, float], dict[float, str]]:
    if not all(label.key in words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS for label in results.values()):
        raise ask_grades(column.name, _likely_order([label.text for label in results.values()]))
    ranks = {index: float(label.key in words.POSITIVE_RESULTS) for index, label in results.items()}
    by_use = sorted(results, key=lambda index: results[index].rows)
    return ranks, {ranks[index]: results[index].text for index in by_use}


def _in_order(
    column: Column, results: dict[int, Label], grades: Sequence[str]
) -> tuple[dict[int, float], dict[float, str]]:
    if len(set(map(label_key, grades))) < len(grades):
        raise InputError(f"The order of grades for {quoted(column.name)} names one of them twice.", "List each once.")
    names = {float(rank): grade.strip() for rank, grade in enumerate(grades)}
    ranks = {
        index: rank for index, label in results.items() for rank, grade in names.items() if label.answers_to(grade)
    }
    spelled = names | {rank: results[index].text for index, rank in ranks.items()}
    unspaced = {grade_key(grade): rank for rank, grade in names.items()}
    for index, label in results.items():
        if index not in ranks and grade_key(label.text) in unspaced:
            ranks[index] = unspaced[grade_key(label.text)]
    if unplaced := [label.text for index, label in results.items() if index not in ranks]:
        raise ask_grades(column.name, [*grades, *unplaced], unplaced)
    return ranks, spelled


def may_name_grade(label: Label) -> bool:
    """Whether an export may quote this label. A rare free text could name a patient."""
    return may_quote_treated(label.text, label.rows) or label.key in _USUAL_ORDER


def set_aside_as(label: Label, choice: ColumnChoice, is_listed: bool) -> Treatment | None:
    """How a label of a graded comparator counts, if not as a grade. A word that the test's order lists is a grade."""
    column = choice.truth or ""
    for text, treatment in choice.treats_for(column).items():
        if label.answers_to(text):
            return treatment
    if is_listed:
        return None
    for treat in (*choice.treats, *usual_treats([label.text], column)):  # What a word means in a test, it means here.
        if label.answers_to(treat.text):
            return treat.treatment
    return None


def with_failed_runs(table: Table, choice: ColumnChoice) -> ColumnChoice:
    """Where grades are compared, a word such as "Invalid" is a failed run, unless the user has placed it."""
    treats = list(choice.treats)
    for column in map(table.column, choice.scores):
        labels = read_labels(column, table.case_rows(), MAX_GRADES)
        placed = set(map(label_key, (*choice.treats_for(column.name), *(choice.levels_for(column.name) or ()))))
        unplaced = [label.text for label in (labels.labels if labels else ()) if label.key not in placed]
        treats += [treat for treat in usual_treats(unplaced, column.name) if treat.treatment == "invalid"]
    return replace(choice, treats=tuple(treats))


def comparator_grades(labels: Sequence[Label], choice: ColumnChoice) -> list[Label]:
    """Those of a graded comparator's labels that are grades, from the lowest: in a test's order where one is given."""
    order = next(filter(None, map(choice.levels_for, choice.scores)), ())
    places = {grade_meaning(grade): place for place, grade in enumerate(order)}
    grades = []
    for label in labels:
        is_listed = grade_meaning(label.text) in places
        if (is_listed or may_name_grade(label)) and set_aside_as(label, choice, is_listed) in (None, "low", "high"):
            grades.append(label)
    if all(label.is_measured or label.key in words.NEGATIVE_RESULTS for label in grades):
        grades.sort(key=lambda label: label.is_measured)  # Numbers and titres come in their order already.
    else:
        likely = list(map(grade_key, _likely_order([label.text for label in grades])))
        grades.sort(key=lambda label: likely.index(grade_key(label.text)))
    return sorted(grades, key=lambda label: places.get(grade_meaning(label.text), len(places)))


def with_grades_of(comparator: Sequence[Label], question: Question) -> Unanswered:
    """A question about a test's order that also lists the grades that only its comparator gave."""
    of_test = set(map(grade_meaning, question.cells))
    theirs = [label.text for label in comparator if grade_meaning(label.text) not in of_test]
    is_same_scale = len(comparator) - len(theirs) > len(theirs)
    cells = _likely_order([*question.cells, *theirs]) if theirs and is_same_scale else question.cells
    return Unanswered(replace(question, cells=tuple(cells)))


def _likely_order(grades: list[str]) -> list[str]:
    """The grades in the order to propose. Of spellings that differ only in their spaces, it has the shortest."""
    grades = list({grade_key(grade): grade for grade in sorted(grades, key=len, reverse=True)}.values())

    def place(grade: str) -> tuple[float, float, str]:
        key = label_key(grade)
        leading = re.match(r"[0-9]+", key)
        if (usual := _usual_place(key)) is not None:
            return -1, usual, key
        number = int(leading[0]) if leading else math.inf
        pluses = len(key) if set(key) == {"+"} else 0
        return number, pluses, key

    return sorted(grades, key=place)


def _usual_place(key: str) -> float | None:
    """Where a word usually lies among grades. One that denies something lies with the negatives."""
    place = _USUAL_ORDER.index
    if key in _USUAL_ORDER:
        return place(key)
    if key[:1].isdigit():
        return None
    parts = set(re.findall(r"\w+", key))
    if key in words.NEGATIVE_RESULTS or _DENIAL.search(key) or parts & words.NEGATIVE_RESULTS:
        return place("negative")
    if key in words.EQUIVOCAL or _DOUBT.match(key):
        return place("equivocal")
    if key in words.POSITIVE_RESULTS:
        return place("positive")
    if parts & words.POSITIVE_RESULTS or key[1:] in words.POSITIVE_RESULTS:  # such as "weakly reactive"
        return place("positive") + (0.5 if _STRONG.search(key) else -0.5)
    return None
