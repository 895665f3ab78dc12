"""What a panel could be made of."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.syntax import column_text
from rocviewer.data.formulas.values import Words
from rocviewer.data.terms import Term, read_term
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

_MOST_CANDIDATES = 500
_SKEWED = 1.5


@dataclass(frozen=True)
class Candidate:
    """A column that could be a term of a panel, with what helps the user to choose it."""

    name: str
    known: int  # the cases that have a value
    logged: str = ""  # its term on the log scale, if it can have one
    is_skewed: bool = False
    has_words: bool = False


def candidates(dataset: Dataset, progress: Progress) -> list[Candidate]:
    """The study's tests, and then the other columns of numbers or of a few words."""
    from rocviewer.data.columns.guess import survey

    taken = dataset.truth.column, dataset.choice.id, dataset.choice.count
    profiles = survey(dataset.table, progress).profiles
    others = (profile.name for profile in profiles if profile.kind in ("numbers", "yes/no", "words"))
    names = [name for name in dict.fromkeys((*dataset.scores, *others)) if name not in taken]
    return [_candidate(dataset, name, progress) for name in names[:_MOST_CANDIDATES]]


def _candidate(dataset: Dataset, name: str, progress: Progress) -> Candidate:
    progress(None)
    rows = dataset.rows_with_truth()
    formula = column_text(name)
    try:
        read = read_term(Term(formula), dataset.table, rows, dataset.choice.treats)
    except InputError:  # Fitting it says what is wrong.
        return Candidate(name, 0)
    known = int(np.count_nonzero(rows & read.is_known))
    if isinstance(read.cells, Words):
        return Candidate(name, known, has_words=True)
    values = read.cells[rows & read.is_known]
    # Its logarithm must also exist in the cases that are set aside.
    everyone = rows | dataset.set_aside.rows_with_truth() if dataset.set_aside else rows
    with suppress(InputError):
        read = read_term(Term(formula), dataset.table, everyone, dataset.choice.treats)
    lowest = -1 if isinstance(read.cells, Words) else read.cells[everyone & read.is_known].min(initial=np.inf)
    if not known or lowest < 0 or np.isin(values, (values.min(), values.max())).all():
        return Candidate(name, known)
    centred = values / values.max() - np.mean(values / values.max())
    is_skewed = bool(np.mean(centred**3) > _SKEWED * centred.std() ** 3)
    logged = f"ln({formula} + 1)" if lowest == 0 else f"ln({formula})"
    return Candidate(name, known, logged, is_skewed)
