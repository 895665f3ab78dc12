"""Sets each specimen's grade on a test against its grade on the comparator, and accounts for those that lack one.

The readers of columns are imported where they are used: they bring in pandas, which the window does not wait for.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from rocviewer.analyses.graded.ladder import FEWEST_GRADES, MOST_GRADES, Ladder, ladder_of, rank_of
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.graded import GradedPairs
from rocviewer.data.cells.label import Label
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.questions import asked_by, unplaced_grades
from rocviewer.data.scale import Scale
from rocviewer.model.cache import CACHE
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.scores import ColumnScore, Score
from rocviewer.support.errors import InputError, listed, quoted, quoted_list
from rocviewer.support.formatting import counted

if TYPE_CHECKING:
    from rocviewer.data.columns.labels import Labels

_MOST_LABELS = 200
_KINDS = {"equivocal": "equivocal", "invalid": "invalid"}
_NO_RESULT = "without a result"
_WAY_OUT = "Spell the grades alike, or add what is missing to the test's order of grades."


@dataclass(frozen=True, eq=False)
class Ungraded:
    """Specimens that are in no cell of the table."""

    column: str
    is_comparator: bool
    kind: str  # equivocal, invalid, or without a result
    cases: Ints


@dataclass(frozen=True, eq=False)
class Graded:
    """One test's grades paired with the comparator's, and the specimens that lack either."""

    ladder: Ladder
    pairs: GradedPairs
    cases: Ints  # the dataset's index of each pair
    ungraded: tuple[Ungraded, ...]  # each specimen once: under the comparator if it lacks both grades

    @property
    def grades(self) -> tuple[str, ...]:
        """The names of the grades, from the lowest."""
        return self.ladder.names

    @property
    def far_apart(self) -> Ints:
        """The pairs that differ by more than one grade, the farthest first."""
        distances = np.abs(self.pairs.steps)
        far = np.flatnonzero(distances > 1)
        return far[np.argsort(-distances[far], kind="stable")]


def graded(dataset: Dataset, score: Score, cluster: str | None = None) -> Graded | str:
    """The table of one test, or the reason why there is none."""

    def compute() -> Graded | str:
        try:
            return _graded(dataset, score, cluster)
        except InputError as error:
            return str(error)

    return CACHE.of(dataset).of_score("graded", score, compute, cluster)


def _graded(dataset: Dataset, score: Score, cluster: str | None) -> Graded:
    from rocviewer.data.columns.labels import read_labels

    comparator = dataset.truth.column
    if comparator is None:
        raise InputError("Grades are compared specimen by specimen, which needs a row with both results for each.")
    if not isinstance(score, ColumnScore):
        raise InputError("A combination of tests has no grades.")
    name = score.text
    rows = dataset.table_by_case.case_rows()
    if dataset.counts is not None:
        rows = rows & (dataset.counts > 0)
    labels = read_labels(dataset.table_by_case.column(comparator), rows, _MOST_LABELS)
    if labels is None:
        raise _too_many(comparator)
    scores = _test_results(dataset, name, rows & (labels.codes >= 0))
    theirs, kinds, given = _comparator_ranks(dataset, labels, name, scores.scale)
    ungraded = [Ungraded(comparator, True, _NO_RESULT, np.flatnonzero(rows & (labels.codes < 0)))]
    for kind, codes in kinds.items():
        ungraded.append(Ungraded(comparator, True, kind, np.flatnonzero(labels.rows_with(codes))))
    lacking = ~np.isnan(theirs) & np.isnan(scores.values)
    for group in scores.left_out:
        if group.kind:
            ungraded.append(Ungraded(name, False, group.kind, group.cases[lacking[group.cases]]))
            lacking[group.cases] = False
    ungraded.append(Ungraded(name, False, _NO_RESULT, np.flatnonzero(lacking)))
    cases = np.flatnonzero(~np.isnan(theirs) & ~np.isnan(scores.values))
    _check_counts(dataset, cases)
    ladder = _ladder(name, comparator, scores.scale, np.unique(scores.values[cases]).tolist(), given)
    clusters = clusters_of(dataset, cluster)
    pairs = GradedPairs(
        len(ladder.ranks),
        np.searchsorted(ladder.ranks, scores.values[cases]),
        np.searchsorted(ladder.ranks, theirs[cases]),
        np.ones(len(cases), np.int64) if dataset.counts is None else dataset.counts[cases],
        None if clusters is None else clusters[cases],
    )
    return Graded(ladder, pairs, cases, _merged(ungraded))


def _merged(groups: list[Ungraded]) -> tuple[Ungraded, ...]:
    """One group for each column and kind, however many words it has."""
    merged: dict[tuple[bool, str], Ungraded] = {}
    for group in groups:
        if not len(group.cases):
            continue
        earlier = merged.get((group.is_comparator, group.kind), group)
        merged[group.is_comparator, group.kind] = replace(group, cases=np.union1d(earlier.cases, group.cases))
    return tuple(merged.values())


def _test_results(dataset: Dataset, name: str, wanted: Mask) -> Scores:
    """The test's scores in the wanted rows.

    The study read only those of its two classes, so any whose comparator's grade is in neither are read here.
    """
    from rocviewer.data.columns.labels import read_labels
    from rocviewer.data.columns.scores import read_scores

    scores = dataset.scores[name]
    choice = dataset.choice
    column = dataset.table_by_case.column(name)
    if (wanted & ~dataset.truth.known).any():
        try:
            scores = read_scores(
                dataset.table_by_case, column, wanted, choice.treats_for(name), choice.levels_for(name)
            )
        except InputError as error:
            if (question := asked_by(error, "grades")) is None:
                raise
            labels = read_labels(column, wanted, _MOST_LABELS)
            unplaced = unplaced_grades(question) or question.cells
            strangers = [label for label in (labels.labels if labels else ()) if label.text in unplaced]
            problem = f"{quoted(name)} also has {_named(dataset, strangers, labels)}, which its order of grades lacks."
            raise InputError(problem, _WAY_OUT) from None
    if scores.scale.kind == "grade" and column.labels and choice.levels_for(name) is None:
        # A statistics file lists its grades itself, but codes beyond those in use often mean "not done".
        ranks = [rank for rank in scores.scale.names if np.isfinite(rank)]
        if all(column.labels.get(rank) == scores.scale.names[rank] for rank in ranks):
            between = {code: text for code, text in column.labels.items() if min(ranks) < code < max(ranks)}
            between = {code: text for code, text in between.items() if text not in choice.treats_for(name)}
            scores = replace(scores, scale=replace(scores.scale, names={**between, **scores.scale.names}))
    return scores


def _comparator_ranks(
    dataset: Dataset, labels: "Labels", test: str, scale: Scale
) -> tuple[Floats, dict[str, list[int]], dict[float, str]]:
    """Each row's rank on the test's scale, the labels that are no grade by their kind, and each rank's label."""
    from rocviewer.data.columns.grades import set_aside_as

    comparator = dataset.truth.column or ""
    ranks = np.full(len(labels.labels) + 1, np.nan)  # A gap's code is −1.
    kinds: dict[str, list[int]] = {}
    given: dict[float, str] = {}
    strangers = []
    for index, label in enumerate(labels.labels):
        rank = rank_of(label, scale)
        kind = set_aside_as(label, dataset.choice, is_listed=rank is not None)
        if kind in ("low", "high"):
            rank = -np.inf if kind == "low" else np.inf
        elif kind:
            kinds.setdefault(_KINDS.get(kind, _NO_RESULT), []).append(index)
            continue
        if rank is None or (scale.kind == "grade" and rank not in scale.names):
            strangers.append(label)
        else:
            ranks[index] = rank
            given.setdefault(rank, label.text)
    if len(strangers) > MOST_GRADES:
        raise _too_many(comparator)
    if strangers:
        ours = [scale.names[rank] for rank in sorted(scale.names)]
        has = f"those of {quoted(test)} are {quoted_list(ours, 12)}"
        if scale.kind != "grade":
            has = f"{quoted(test)} holds {scale.kind}s"
        problem = f"The grades do not match: {quoted(comparator)} has {_named(dataset, strangers, labels)}, but {has}."
        raise InputError(problem, _WAY_OUT)
    return ranks[labels.codes], kinds, given


def _named(dataset: Dataset, strangers: list[Label], labels: "Labels | None") -> str:
    """Labels that fit no grade, listed for a message.

    A rare text could name a patient, so it goes by its rows, unless the user has made it a class.
    """
    from rocviewer.data.columns.grades import may_name_grade

    classes = (*dataset.choice.positive, *dataset.choice.negative)
    named = [label for label in strangers if may_name_grade(label) or any(map(label.answers_to, classes))]
    parts = [quoted(label.text, 30) for label in named]
    if labels and len(named) < len(strangers):
        others = [labels.labels.index(label) for label in strangers if label not in named]
        parts.append(f"other text in {dataset.table_by_case.rows_text(np.flatnonzero(labels.rows_with(others)), 5)}")
    return listed(parts, 12)


def _too_many(column: str) -> InputError:
    return InputError(f"{quoted(column)} has more than {MOST_GRADES} different results, which is too many for grades.")


def _check_counts(dataset: Dataset, cases: Ints) -> None:
    """Refuse a count that is no whole number. Only those of the two classes were checked when the file was read."""
    from rocviewer.data.columns.scores import read_scores

    if dataset.choice.count is None or dataset.counts is None or dataset.truth.known[cases].all():
        return
    column = dataset.table_by_case.column(dataset.choice.count)
    written = read_scores(dataset.table_by_case, column, dataset.table_by_case.case_rows(), {}, None).values
    bad = cases[written[cases] != dataset.counts[cases]]
    if len(bad):
        raise InputError(f"{quoted(column.name)} has no whole number in {dataset.table_by_case.rows_text(bad, 5)}.")


def _ladder(test: str, comparator: str, scale: Scale, ours: list[float], theirs: dict[float, str]) -> Ladder:
    if not ours:
        raise InputError(f"No specimen has a grade from both {quoted(test)} and {quoted(comparator)}.")
    for column, ranks in ((test, ours), (comparator, theirs)):
        if len(ranks) > MOST_GRADES:
            raise _too_many(column)
    ladder = ladder_of(scale, ours, theirs)
    only_ours = [scale.text(rank) for rank in ours if rank not in theirs]
    only_theirs = [name for rank, name in theirs.items() if rank not in ours]
    # Numbers have no listed order to vouch for them, so two scales that hardly meet are not taken for one.
    shared = len(ours) - len(only_ours)
    if scale.kind == "number" and shared < min(len(only_ours), len(only_theirs)):
        raise InputError(
            f"The grades do not match: only {quoted(test)} has {quoted_list(only_ours)}, and only "
            f"{quoted(comparator)} has {quoted_list(only_theirs)}.",
            "If they are one scale, give the test's order of grades.",
        )
    if len(ladder.ranks) > MOST_GRADES:
        raise InputError(f"There are {len(ladder.ranks)} grades, and the table holds at most {MOST_GRADES}.")
    if len(ladder.ranks) < FEWEST_GRADES:
        raise InputError(
            f"There {'is' if len(ladder.ranks) == 1 else 'are'} only {counted(len(ladder.ranks), 'grade')}, "
            f"{quoted_list(ladder.names)}, so every result is within one grade.",
            "Judge such a test by its positive and negative agreement.",
        )
    return ladder
