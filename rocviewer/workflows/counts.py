"""A typed table of counts, such as a paper's 2×2 table, to a study."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rocviewer.data.cells import words
from rocviewer.data.choice import ColumnChoice, Levels, Treat, Treatment
from rocviewer.data.table import Reading, Source, folded
from rocviewer.model.edits.threshold_edits import checked_cut, set_thresholds
from rocviewer.model.study import Study, Threshold
from rocviewer.support.errors import InputError, quoted
from rocviewer.workflows.opening import open_study

WITH = "With condition"
WITHOUT = "Without condition"
_LABELS = ("Condition", "No condition")
_TRUTH = "True condition"
_COUNT = "Number of cases"


def parse_count(text: str, where: str) -> int:
    """A typed whole number of cases, which may have thousands separators. `where` names its cell in a refusal."""
    if not re.fullmatch(r"[0-9]{1,9}|[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,2}", text.strip()):
        problem = f"{quoted(text)} is not a count" if text.strip() else "A count is missing"
        raise InputError(f"{problem} ({where}).", "Type a whole number, or 0 for none.")
    return int(re.sub("[, ]", "", text.strip()))


def study_from_counts(
    test: str,
    grades: Sequence[tuple[str, int, int]],
    neither: Mapping[Treatment, tuple[int, int]] | None = None,
    is_agreement: bool = False,
) -> Study:
    """A study of one test, from the counts of its results.

    `grades` run from least to most suspicious, each with its cases with and without the condition.
    `neither` has the same two counts of equivocal and of invalid results.
    """
    names = tuple(" ".join(name.split()) for name, _, _ in grades)
    test = " ".join(test.split()) or "Test"
    if not all(names) or len(set(map(folded, names))) < len(names):
        raise InputError("Each result needs a name of its own.", "Fill in the empty or repeated names.")
    if blank := next((name for name in names if folded(name) in words.MISSING), None):
        raise InputError(f"{quoted(blank)} stands for a missing result.", "Give that result another name.")
    if folded(test) in (folded("Comparator" if is_agreement else _TRUTH), folded(_COUNT)):
        raise InputError(f"A test cannot be called {quoted(test)}.", "Choose another name.")
    text = io.StringIO()
    others = {kind: counts for kind, counts in (neither or {}).items() if any(counts)}
    lines = [*grades, *((kind.capitalize(), *counts) for kind, counts in others.items())]
    column, labels = ("Comparator", ("Positive", "Negative")) if is_agreement else (_TRUTH, _LABELS)
    rows = [(truth, name, counts[side]) for side, truth in enumerate(labels) for name, *counts in lines]
    csv.writer(text).writerows([(column, test, _COUNT), *rows])
    treats = tuple(Treat(kind.capitalize(), kind, test) for kind in others)
    choice = ColumnChoice(column, labels[:1], labels[1:], (test,), _COUNT, treats=treats, levels=(Levels(test, names),))
    source = Source("Typed counts", content=text.getvalue().encode())
    study = replace(open_study(source, choice, Reading(header_row=1, separator=",")), is_agreement=is_agreement)
    if len(grades) > 2:
        return study
    # A 2×2 table's threshold was set by whoever made the table, even if another would look better.
    return set_thresholds(study, 1, [Threshold(checked_cut(study, 1, ">=", names[1]), name="As reported")])
