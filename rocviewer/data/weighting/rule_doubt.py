"""Asks where the rule that the user gave for who was verified does not fit the cases."""

from contextlib import suppress

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.columns.truth import MAX_LABELS
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import UNVERIFIED_LABEL, VERIFIED_BY, Choice, Question
from rocviewer.data.weighting.strata_search import found_formulas, unexplained_by
from rocviewer.data.weighting.verification_doubt import subject_of
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted


def about_given_rule(dataset: Dataset, blank: Mask) -> Question | None:
    """Asks if, within one stratum of the user's rule, verification still clearly depends on a result."""
    name = unexplained_by(dataset, blank)
    if name is None:
        return None
    given = "; ".join(dataset.choice.verified_by)
    seen = (
        f"The rule {quoted(given, 80)} does not account for who was verified: among cases that it takes as alike, "
        f"that still depends on {quoted(name, 40)}"
    )
    better = "the rule that the program finds"
    with suppress(InputError):  # A word in it may need a rank, which is asked once it is chosen.
        better = "; ".join(found_formulas(dataset, blank, may_ask=False)) or better
    choices = Choice("weigh", f"Correct by {better}"), Choice("keep", "Keep my rule")
    return Question(VERIFIED_BY, given, seen, choices, advice="The corrected figures would be biased.")


def about_left_out_label(dataset: Dataset, blank: Mask) -> Question | None:
    """Asks about a label that is left out and commoner than blanks, as the rule may have been meant for it."""
    truth = dataset.truth
    rows = dataset.table.case_rows() & ~truth.known & ~blank
    if truth.column is None or dataset.size_of(rows) <= dataset.size_of(blank):
        return None
    labels = read_labels(dataset.table.column(truth.column), rows, MAX_LABELS)
    if labels is None or not labels.labels:
        return None
    sizes = [dataset.size_of(labels.codes == code) for code in range(len(labels.labels))]
    if max(sizes) <= dataset.size_of(blank):
        return None
    label = labels.labels[int(np.argmax(sizes))]
    seen = (
        f"There is a rule for who was verified, but {formatting.counted(dataset.size_of(blank), 'case')} without a "
        f"true condition to correct for, while {max(sizes):,} are left out by a label in {quoted(truth.column, 40)}"
    )
    choices = Choice("missing", "That label means not verified"), Choice("keep", "They were verified: leave them out")
    about = f"{subject_of(dataset)}: {label.key}"
    return Question(UNVERIFIED_LABEL, about, seen, choices, truth.column, (label.text,), quotes_cells=True)


def refuse_idle_rule(dataset: Dataset) -> None:
    """Refuses a rule for who was verified that has nothing to correct for, in a new study with no other file.

    Of several cohorts, one may well be verified in full.
    """
    is_used = any(cohort and cohort.verification for cohort in (dataset, dataset.set_aside))
    is_asked = any(question.code == UNVERIFIED_LABEL for question in dataset.all_questions)
    if dataset.choice.verified_by and not (is_used or is_asked):
        problem = f"Every case has a label in {quoted(dataset.truth.column or '')}, so there is nothing to correct for."
        raise InputError(problem, "Add the cases that were not verified, with that cell blank, or give no rule.")
