"""Tables with a row per result, where one column of numbers holds several different tests."""

import re
from collections.abc import Iterable

from rocviewer.core.arrays import Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.label import Label
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.questions import Choice, Question
from rocviewer.data.table import Column, folded
from rocviewer.support.errors import quoted

_NAMES_TESTS = re.compile(
    r"(?:lab |pcr )?(?:target|analyte?|assay|test|param(?:eter|etre|ètre|etro)?|detector|(?:bio)?marker|gene|measurand"
    r"|component|compound|antigen|analysis|analyse|analito|fluor|reporter|lbtest"
    r"|prueba|antibody|protein|metabolite|dye|variable|model|classifier)"
    r" ?(?P<naming>name|code|cd|id|symbol|description)?"
)
_NAMES_READERS = re.compile(r"(?:reader|rater|observer|radiologist|pathologist|examiner|assessor)(?: (?:name|id|no))?")
_MOST_TESTS = 2000
_MOST_OFFERED = 50
_RESULTS = words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS | words.UNQUANTIFIED


def names_tests(column: Column) -> bool:
    """Whether the column is named like a list of tests."""
    return bool(_NAMES_TESTS.fullmatch(words.name_words(column.name)))


def pooled_tests(columns: Iterable[Column], rows: Mask, ids_repeat: bool = False) -> Question | None:
    """Asks about the first column that is named like a list of tests and has several among these rows.

    Readers who each judged the same cases are such tests too.
    """
    for column in columns:
        is_of_readers = ids_repeat and _NAMES_READERS.fullmatch(words.name_words(column.name))
        labels = _labels(column, rows) if is_of_readers else tests_listed(column, rows)
        if len(labels) > 1:
            return _ask_pooled(column.name, [label.text for label in labels])
    return None


def tests_listed(column: Column, rows: Mask) -> tuple[Label, ...]:
    """The tests that these rows are about, if the column is a list of tests."""
    name = _NAMES_TESTS.fullmatch(words.name_words(column.name))
    if not name:
        return ()
    labels = _labels(column, rows)
    # A column that is just called Test or Target may itself hold results.
    return labels if name["naming"] or sum(map(_is_result, labels)) <= len(labels) / 2 else ()


def _labels(column: Column, rows: Mask) -> tuple[Label, ...]:
    column_labels = read_labels(column, rows, _MOST_TESTS)
    return column_labels.labels if column_labels else ()


def _ask_pooled(column: str, names: list[str]) -> Question:
    seen = f"One curve would pool the results for {len(names):,} different values of {quoted(column)}"
    offered = names[:_MOST_OFFERED]
    choices = (
        Choice("spread", "Give each its own curve"),
        *(Choice("only", f"Keep only {quoted(name, 30)}", name) for name in offered),
        Choice("keep", "They are all one test"),
    )
    about = f"{folded(column)}: {len(names)}"
    return Question("pooled-tests", about, seen, choices, column, tuple(offered), quotes_cells=True)


def _is_result(label: Label) -> bool:
    return label.is_measured or label.key in _RESULTS or bool(words.GRADE.fullmatch(label.key))
