"""How many cases a study needs."""

import math
from bisect import bisect_left
from statistics import NormalDist

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.auc import with_interval
from rocviewer.core.intervals import normal_quantile

STUDIES = 10_000  # simulated for one size
MOST_SIMULATED = 150  # in the smaller class. With more, the area is as good as normal, and its interval DeLong's.


def for_margin(rate: float, within: float, confidence: float) -> int:
    """The cases with which Wilson's interval lies within the margin. It is longer on the side that faces one half.

    At a limit of Wilson's (1927) interval the standard error is that of the limit itself, so Buderer's formula applies
    there.

    >>> for_margin(0.9, within=0.05, confidence=0.95)  # 1.96² × 0.85 × 0.15 / 0.05² = 195.9
    196
    """
    nearest_half = min(max(0.5, rate - within), rate + within)
    return by_buderer(nearest_half, within, confidence)


def wilson_margin(cases: Ints, rate: float, confidence: float) -> Floats:
    """How far the longer side of Wilson's interval reaches from the rate.

    >>> wilson_margin(np.array([10]), 1.0, 0.95).round(4).tolist()  # z² / (10 + z²)
    [0.2775]
    """
    pull = normal_quantile(confidence) ** 2 / cases
    margin: Floats = (pull * abs(rate - 0.5) + np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)
    return margin


def by_buderer(rate: float, within: float, confidence: float) -> int:
    """The cases with which the Wald interval of a rate lies within the margin (Buderer 1996).

    >>> by_buderer(0.9, within=0.05, confidence=0.95)  # 1.96² × 0.9 × 0.1 / 0.05² = 138.3
    139
    """
    return math.ceil(normal_quantile(confidence) ** 2 * rate * (1 - rate) / within**2)


def fewest_hits(cases: Ints, above: float, confidence: float) -> Ints:
    """The fewest right calls among so many whose exact lower limit reaches `above`; one more than all if none does.

    The limit is Clopper and Pearson's (1934). 0.9³⁵ is just over 0.025, so 35 of 35 are not enough, while 36 of 36 are.

    >>> fewest_hits(np.array([35, 36]), above=0.9, confidence=0.95).tolist()
    [36, 36]
    """
    from scipy.special import betainc

    # A bisection for every size at once: `low` hits are too few, and `high` are enough.
    low = np.zeros_like(cases)
    high = cases + 1
    while (is_open := high - low > 1).any():
        middle = (low + high) // 2
        reaches = betainc(np.maximum(middle, 1), cases - middle + 1, above) <= (1 - confidence) / 2
        low = np.where(is_open & ~reaches, middle, low)
        high = np.where(is_open & reaches, middle, high)
    return high


def fewest_cases(above: float, confidence: float) -> int:
    """The fewest cases whose exact lower limit can reach `above`, which takes a study without an error.

    >>> fewest_cases(0.9, 0.95)  # ln 0.025 / ln 0.9 = 35.01
    36
    """
    return math.ceil(math.log((1 - confidence) / 2) / math.log(above))


def power_to_exceed(cases: Ints, rate: float, above: float, confidence: float) -> Floats:
    """The chance that the exact lower limit reaches `above`, if `rate` is the truth.

    >>> power_to_exceed(np.array([35, 36]), 0.99, above=0.9, confidence=0.95).round(3).tolist()  # 0.99³⁶ for 36
    [0.0, 0.696]
    """
    from scipy.special import betainc

    hits = fewest_hits(cases, above, confidence)
    return np.where(hits > cases, 0, betainc(hits, np.maximum(cases - hits + 1, 1), rate))


def roughly_to_exceed(rate: float, above: float, power: float, confidence: float) -> float:
    """The size that `to_exceed` seeks by the normal approximation, which says how far it must search.

    >>> round(roughly_to_exceed(0.9, above=0.8, power=0.8, confidence=0.95), 1)  # ((1.96 × 0.4 + 0.8416 × 0.3) / 0.1)²
    107.4
    """
    spread = normal_quantile(confidence) * math.sqrt(above * (1 - above))
    return ((spread + NormalDist().inv_cdf(power) * math.sqrt(rate * (1 - rate))) / (rate - above)) ** 2


def to_exceed(rate: float, above: float, power: float, confidence: float) -> int:
    """The cases needed for the exact lower limit to reach `above` with this power, if `rate` is the truth.

    Power rises in a saw-tooth, so this is the size from which on it never falls below `power`.

    >>> to_exceed(1.0, above=0.9, power=0.8, confidence=0.95)  # A test that never errs needs only `fewest_cases`.
    36
    """
    furthest = 3 * max(roughly_to_exceed(rate, above, power, confidence), fewest_cases(above, confidence)) + 100
    cases = np.arange(1, math.ceil(furthest))
    return int(cases[power_to_exceed(cases, rate, above, confidence) < power].max(initial=0)) + 1


def _auc_spreads(auc: float, ratio: float) -> tuple[float, float]:
    """An AUC's standard error times √positives: under chance, and at this AUC."""
    a = math.sqrt(2) * NormalDist().inv_cdf(auc)
    variance = 0.0099 * math.exp(-a * a / 2) * (5 * a * a + 8 + (a * a + 8) / ratio)
    return math.sqrt(0.0792 * (1 + 1 / ratio)), math.sqrt(variance)


def positives_for_auc(auc: float, ratio: float, power: float, confidence: float) -> float:
    """The positives needed to tell this AUC from 0.5, not rounded. `ratio` is the negatives for each.

    Obuchowski, Lieber and Wians (2004). Their variances here are 0.1584 under chance and 0.1194 at 0.8.

    >>> round(positives_for_auc(0.8, 1, 0.8, 0.95), 1)  # ((1.96 × √0.1584 + 0.8416 × √0.1194) / 0.3)²
    12.7
    """
    null, real = _auc_spreads(auc, ratio)
    return ((normal_quantile(confidence) * null + NormalDist().inv_cdf(power) * real) / (auc - 0.5)) ** 2


def sizes_for_auc(auc: float, ratio: float, power: float, confidence: float) -> tuple[int, int]:
    """The fewest positives and negatives, from Obuchowski's up, that reach the power by the cautious interval.

    With n in each class, an AUC of 0.55 has a variance of 0.16456/(n − 0.5), and 0.05 must be 1.96 + 0.8416 standard
    errors. That makes n 517.1.

    >>> sizes_for_auc(0.55, ratio=1, power=0.8, confidence=0.95)
    (518, 518)
    """
    smaller = math.ceil(positives_for_auc(auc, ratio, power, confidence) * min(ratio, 1))
    while True:
        larger = math.ceil(round(smaller * max(ratio, 1 / ratio), 9))
        if power_for_auc(smaller, larger, auc, confidence) >= power:
            return (smaller, larger) if ratio >= 1 else (larger, smaller)
        smaller += 1


def power_for_auc(positives: int, negatives: int, auc: float, confidence: float, studies: int = STUDIES) -> float:
    """How often the cautious lower limit exceeds 0.5, where both classes are normal with the same spread.

    Small studies are simulated, and large ones follow from the normal approximation.

    >>> round(power_for_auc(200, 200, auc=0.5, confidence=0.95), 3)  # A useless test passes by one tail's chance.
    0.025
    """
    smaller, larger = sorted((positives, negatives))  # The classes can change places, by symmetry.
    if smaller > MOST_SIMULATED:
        return NormalDist().cdf((auc - 0.5) / _binormal_se(smaller, larger, auc) - normal_quantile(confidence))
    areas, errors = _simulated(smaller, larger, auc, studies)

    def failures(area: float, rising_errors: list[float]) -> int:
        def fails(se: float) -> bool:
            return with_interval(area, se or None, smaller, larger, confidence, "cautious").low <= 0.5

        return len(rising_errors) - bisect_left(rising_errors, True, key=fails)

    # At one area the limit falls as the standard error rises, so most studies need no interval of their own.
    order = np.lexsort((errors, areas))
    distinct, starts = np.unique(areas[order], return_index=True)
    groups = (group.tolist() for group in np.split(errors[order], starts[1:]))
    return 1 - sum(map(failures, distinct.tolist(), groups)) / studies


def _simulated(positives: int, negatives: int, auc: float, studies: int) -> tuple[Floats, Floats]:
    """Each study's area and DeLong's standard error, which is 0 where it has none.

    Only the number of negatives between each two positives is drawn, so their class may be as large as it likes.
    """
    from scipy.special import ndtr

    random = np.random.default_rng(1)
    scores = np.sort(random.normal(math.sqrt(2) * NormalDist().inv_cdf(auc), size=(studies, positives)))
    between = random.multinomial(negatives, np.diff(ndtr(scores), prepend=0, append=1))
    beaten = between.cumsum(axis=1)[:, :-1]
    areas = beaten.sum(axis=1) / (positives * negatives)
    if positives < 2:
        return areas, np.zeros(studies)
    of_positives = (beaten / negatives).var(axis=1, ddof=1)
    beaten_by = np.linspace(1, 0, positives + 1)
    of_negatives = (between * (beaten_by - areas[:, None]) ** 2).sum(axis=1) / (negatives - 1)
    return areas, np.sqrt(of_positives / positives + of_negatives / negatives)


def _binormal_se(positives: int, negatives: int, auc: float) -> float:
    """Hanley and McNeil's (1982) formula, with the binormal chance that one case beats two of the other class."""
    from scipy.special import owens_t

    beats_two = auc - 2 * float(owens_t(NormalDist().inv_cdf(auc), 1 / math.sqrt(3)))
    return math.sqrt((auc * (1 - auc) + (positives + negatives - 2) * (beats_two - auc**2)) / (positives * negatives))
