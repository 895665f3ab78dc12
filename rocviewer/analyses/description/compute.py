"""One column, summarised in each class."""

import math
from dataclasses import dataclass, field

import numpy as np

from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import Numbers
from rocviewer.data.groups import MAX_GROUPS, measured, read_groups
from rocviewer.model.cache import CACHE, Job
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress

QUARTILES = {"q1": 0.25, "median": 0.5, "q3": 0.75}
_ROUNDING = 1e-11  # of a sum of weights


@dataclass(frozen=True)
class Summary:
    """One column in one class: its quartiles if it is measured, and its counts if it holds labels."""

    cases: int  # those that have a value
    missing: int
    quartiles: dict[str, float | None]  # None where it falls on a result such as "not detected"
    counts: dict[str, int]  # of the cases seen
    signs: dict[str, str] = field(default_factory=dict)  # "<" or ">", for the quartiles that rest on a limit
    shares: dict[str, float] | None = None  # by label, of the people whom weighted cases stand for


@dataclass(frozen=True)
class Described:
    """One column of the data, summarised in both classes."""

    name: str
    unit: str
    sides: tuple[Summary, Summary]  # the positives, and then the negatives
    limits: int  # how many results are like <5


def _quartiles(values: Floats, weights: Ints) -> dict[str, float | None]:
    """The quartiles by R's type 7, as if each value stood there as often as its weight says."""
    order = values.argsort()
    values = values[order]
    through = weights[order].cumsum()

    def at(share: float) -> float | None:
        if not len(through) or not through[-1]:
            return None
        place = share * (int(through[-1]) - 1)
        low, high = values[through.searchsorted([math.floor(place), math.ceil(place)], "right")].tolist()
        return low + (high - low) * (place % 1) if math.isfinite(low + high) else None

    return {key: at(share) for key, share in QUARTILES.items()}


def _weighted_quartiles(values: Floats, people: Floats) -> dict[str, float | None]:
    """The quartiles by R's type 2, which unlike type 7 does not depend on the scale of the weights."""
    order = values.argsort()
    ordered = values[order]
    through = people[order].cumsum()

    def at(share: float) -> float | None:
        if not len(through) or not through[-1]:
            return None
        middle = float(ordered[_weighted_pair(through, share)].mean())
        return middle if math.isfinite(middle) else None

    return {key: at(share) for key, share in QUARTILES.items()}


def _weighted_pair(through: Floats, share: float) -> Ints:
    """The places on either side of this share of the people."""
    pair: Ints = through.searchsorted(share * through[-1] * np.array([1 - _ROUNDING, 1 + _ROUNDING]))
    return pair


def _signs(values: Floats, ranks: Floats, amounts: Amounts) -> dict[str, str]:
    """The sign, "<" or ">", of each quartile that rests on a limit.

    A limit ranks just beside its value, so counting it there gives the quartiles that it decides.
    """
    if (values == ranks).all() or not amounts.sum():
        return {}
    order = ranks.argsort()
    through = amounts[order].cumsum()
    signs = {}
    for key, share in QUARTILES.items():
        if through.dtype.kind == "f":
            pair = order[_weighted_pair(through, share)]
        else:
            place = share * (int(through[-1]) - 1)
            pair = order[through.searchsorted([math.floor(place), math.ceil(place)], "right")]
        is_below = (ranks[pair] < values[pair]).any()
        is_above = (ranks[pair] > values[pair]).any()
        if is_below and not is_above:
            signs[key] = "<"
        elif is_above and not is_below:
            signs[key] = ">"
    return signs


def _labels(dataset: Dataset, name: str) -> tuple[tuple[str, ...], Ints]:
    try:
        groups = read_groups(dataset, name)
    except InputError:
        problem = f"{quoted(name)} holds neither numbers nor 1 to {MAX_GROUPS} labels, so it cannot be summarised."
        raise InputError(problem, "Choose a column such as age, sex or site.") from None
    return groups.names, groups.codes


def _describe(dataset: Dataset, name: str) -> Described:
    table = dataset.table
    rows = dataset.rows_in_table(np.arange(len(dataset)))
    name = table.column(name).name
    weights = np.ones(len(dataset), np.int64) if dataset.counts is None else dataset.counts
    numbers: Numbers | None = measured(dataset, table, name, dataset.rows_with_truth())
    values = numbers.values[rows] if numbers else np.full(len(rows), np.nan)
    present = values[dataset.truth.known & ~np.isnan(values)]
    # A column of two codes, such as 0 and 1, is read best as counts.
    is_label = not len(present) or np.isin(present, (present.min(), present.max())).all()
    labels, codes = _labels(dataset, name) if is_label else ((), rows)
    has_value = ~np.isnan(values) if len(present) else codes[rows] >= 0

    def summary(side: Mask) -> Summary:
        used = side & has_value
        counts = {label: dataset.size_of(used & (codes[rows] == code)) for code, label in enumerate(labels)}
        cases = dataset.size_of(used)
        missing = dataset.size_of(side & ~has_value)
        people: Amounts = weights[used]
        if dataset.weighting is not None:
            people = weights[used] * dataset.weighting.weights[used]
        signs = _signs(values[used], numbers.ranks[rows][used], people) if numbers and len(present) else {}
        if dataset.weighting is None:
            quartiles = _quartiles(values[used], weights[used]) if len(present) else {}
            return Summary(cases, missing, quartiles, counts, signs)
        shares = {}
        if total := float(people.sum()):
            shares = {label: float(people @ (codes[rows][used] == code)) / total for code, label in enumerate(labels)}
        quartiles = _weighted_quartiles(values[used], people) if len(present) else {}
        return Summary(cases, missing, quartiles, counts, signs, shares)

    limits = dataset.size_of(numbers.is_limit[rows] & dataset.truth.known) if numbers else 0
    sides = summary(dataset.truth.positive), summary(dataset.truth.negative)
    return Described(name, numbers.unit if numbers else "", sides, limits)


def described(dataset: Dataset, name: str) -> Job[Described]:
    """The job that summarises this column in each class."""
    return Job(CACHE.of(dataset), "description", name, lambda _: _describe(dataset, name))


def described_if_there(dataset: Dataset, name: str) -> Job[Described]:
    """Like `described`, for another cohort or study, which may lack the column or leave it empty.

    All its cases are then missing.
    """

    def compute(progress: Progress) -> Described:
        try:
            return described(dataset, name).get(progress)
        except InputError:
            sides = Summary(0, dataset.positives, {}, {}), Summary(0, dataset.negatives, {}, {})
            return Described(name, "", sides, 0)

    return Job(CACHE.of(dataset), "description if there", name, compute)
