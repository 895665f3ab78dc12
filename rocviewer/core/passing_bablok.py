"""The line between two methods that both measure with error.

Passing H, Bablok W. A new biometrical procedure for testing the equality of measurements from two different analytical
methods. J Clin Chem Clin Biochem 1983;21:709-720.

Every pair of specimens gives a slope. Identical specimens give none, a slope of −1 is dropped, and equal x gives an
infinite one. The line's slope is their median, shifted by the number below −1, and its intercept is the median of
y − slope × x. Here the slopes below −1 are ranked last instead, which is the same shift.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.bootstrap import Tick
from rocviewer.core.intervals import Estimate, normal_quantile

ROUNDS = 1000
_NOISE = 1e-13  # Decimals are not exact in binary, so sums within this share of their terms are zero.
_BATCH_CELLS = 1_000_000
_CUSUM_LIMIT = 1.36  # of Kolmogorov and Smirnov's statistic, at 5%
_NEIGHBOURS = 6, 12, 24, 48
_LEAST_DEPARTURE = 0.02  # of the line's height
_CLEARLY = 0.99  # the confidence with which the methods must rise together
_FEWEST_RISING = 2  # pairs of specimens, for each pair that falls


@dataclass(frozen=True)
class Fit:
    """The line of one method's results on another's, and whether the data bear it out."""

    slope: Estimate
    intercept: Estimate
    rises: bool  # Without this the line means nothing: unrelated methods give a shifted median near 1 too.
    is_linear: bool = True  # by the cusum test

    def at(self, x: float) -> float:
        """The line's height at this x. There must be a line."""
        assert self.slope.value is not None
        assert self.intercept.value is not None
        return self.intercept.value + self.slope.value * x


@dataclass(frozen=True, eq=False)
class _Pairs:
    first: Ints
    second: Ints
    keys: Floats  # They rise with the slope from −1 to the vertical, and go on through the slopes below −1.
    rising: int  # the pairs whose slope is above zero, and finite
    falling: int

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "_Pairs":
        first, second = (side.astype(np.int32) for side in np.triu_indices(len(x), 1))
        across = x[second] - x[first]
        up = y[second] - y[first]
        signs = np.sign(across) * np.sign(up)
        size = np.abs(x) + np.abs(y)
        along = across + up
        kept = np.abs(along) > _NOISE * (size[first] + size[second])
        return cls(
            first[kept], second[kept], -across[kept] / along[kept], int((signs > 0).sum()), int((signs < 0).sum())
        )

    def slopes(self, x: Floats, y: Floats, places: Ints) -> Floats:
        """The slopes of the pairs at these places. One at or past the vertical is infinite."""
        first = self.first[places]
        second = self.second[places]
        with np.errstate(divide="ignore"):
            return np.where(self.keys[places] < 0, (y[second] - y[first]) / (x[second] - x[first]), np.inf)


def _tidy(value: float) -> float:
    """The value without the noise of binary fractions, so that a slope of 1 is 1."""
    return float(f"{value:.12g}")


def _intercept(x: Floats, y: Floats, slope: float) -> float:
    middle = float(np.median(y - slope * x))
    return 0.0 if abs(middle) <= 10 * _NOISE * float(np.median(np.abs(y))) else _tidy(middle)


def passing_bablok(x: Floats, y: Floats, confidence: float) -> Fit:
    """The line of Passing and Bablok (1983) with their intervals, which take the specimens as independent.

    >>> fit = passing_bablok(np.array([1.0, 2, 3]), np.array([1.0, 3, 4]), 0.95)  # The slopes are 1, 1.5 and 2.
    >>> fit.slope.value, fit.intercept.value, fit.at(5)
    (1.5, -0.5, 7.0)
    """
    pairs = _Pairs.of(x, y)
    count = len(pairs.keys)
    no_line = Fit(Estimate(None), Estimate(None), rises=False)
    if not count:
        return no_line
    spread = math.sqrt(len(x) * (len(x) - 1) * (2 * len(x) + 5) / 18)  # the standard deviation of Kendall's sum
    outer = math.floor((count - normal_quantile(confidence) * spread) / 2 + 0.5)
    ranks = np.array([(count - 1) // 2, count // 2, outer - 1, count - outer]).clip(0, count - 1)
    lower, upper, low, high = pairs.slopes(x, y, np.argpartition(pairs.keys, ranks)[ranks]).tolist()
    slope = _tidy((lower + upper) / 2)
    if math.isinf(slope):
        return no_line
    intercept = _intercept(x, y, slope)
    # Kendall's test alone would pass the faintest relation among many specimens.
    is_related = pairs.rising - pairs.falling > normal_quantile(_CLEARLY) * spread
    rises = slope > 0 and is_related and pairs.rising >= _FEWEST_RISING * pairs.falling
    is_linear = not rises or passes_cusum(x, y, slope, intercept)
    if outer < 1 or math.isinf(high):
        return Fit(Estimate(slope), Estimate(intercept), rises and low > 0, is_linear)
    # Results below zero turn the intercept's limits round.
    limits = sorted([_intercept(x, y, high), intercept, _intercept(x, y, low)])
    slopes = Estimate(slope, _tidy(low), _tidy(high))
    return Fit(slopes, Estimate(intercept, limits[0], limits[-1]), rises and low > 0, is_linear)


def passes_cusum(x: Floats, y: Floats, slope: float, intercept: float) -> bool:
    """Whether the specimens above and below a line are mixed at random along it: the paper's test, at 5%.

    The cusum is √(above × below) times Kolmogorov and Smirnov's distance between the places of the two kinds, so its
    limit grows with √(above + below). The √(below + 1) that is often quoted rejects too many straight lines.

    >>> x = np.arange(1.0, 21)
    >>> passes_cusum(x, x + np.tile([0.1, -0.1], 10), slope=1, intercept=0)
    True
    >>> passes_cusum(x, x + np.repeat([0.1, -0.1], 10), slope=1, intercept=0)  # A run of 10 is past 1.36 × √20.
    False
    """
    residuals = y - intercept - slope * x
    sides = np.sign(residuals) * (np.abs(residuals) > 1e-10 * (np.abs(y) + abs(intercept)))
    above = int((sides > 0).sum())
    below = int((sides < 0).sum())
    if not (above and below):
        return True
    scores = np.where(sides > 0, math.sqrt(below / above), math.sqrt(above / below)) * sides
    along = y + x / slope
    order = np.argsort(along)
    # Specimens at one place along the line count together, so the order of the rows has no say.
    is_last = np.append(np.diff(along[order]) > 0, True)
    return float(np.abs(np.cumsum(scores[order])[is_last]).max()) < _CUSUM_LIMIT * math.sqrt(above + below)


def residuals_around(x: Floats, y: Floats, fit: Fit, at: float) -> Floats:
    """Each distinct specimen's height above the line, from the nearest to this x, taken from both sides in turn.

    Places are along the line, since choosing by x alone would choose by its error too.

    >>> identity = Fit(slope=Estimate(1.0), intercept=Estimate(0.0), rises=True)
    >>> residuals_around(np.array([1.0, 2, 3, 4]), np.array([1, 2.5, 3, 3.75]), identity, at=3.5).tolist()
    [0.0, -0.25, 0.5, 0.0]
    """
    assert fit.slope.value is not None
    assert fit.intercept.value is not None
    x, y = np.unique(np.column_stack([x, y]), axis=0).T
    along = y + fit.slope.value * x
    order = np.argsort(along, kind="stable")
    middle = np.searchsorted(along[order], fit.at(at) + fit.slope.value * at) - 0.5
    nearest = order[np.argsort(np.abs(np.arange(len(x)) - middle), kind="stable")]
    residuals: Floats = (y - fit.intercept.value - fit.slope.value * x)[nearest]
    return residuals


def departure_at(x: Floats, y: Floats, fit: Fit, at: float) -> float:
    """How far above the line the specimens near this x lie. Zero unless that is beyond chance and matters.

    The mean residual of ever more neighbours gets Student's test: at 0.1%, or at 5% once the cusum has shown a curve.

    This check is the program's own, and not the paper's.

    >>> identity = Fit(slope=Estimate(1.0), intercept=Estimate(0.0), rises=True)
    >>> x = np.arange(1.0, 7)
    >>> departure_at(x, x + 2, identity, at=3), departure_at(x, x, identity, at=3)
    (2.0, 0.0)
    """
    residuals = residuals_around(x, y, fit, at)
    step = max(recording_step(y), recording_step(x) * (fit.slope.value or 0))
    least = max(_LEAST_DEPARTURE * abs(fit.at(at)), step, 1e-9 * float(np.ptp(y)))
    for size in _NEIGHBOURS:
        near = residuals[:size]
        if len(near) < size:
            continue
        mean = float(near.mean())
        if abs(mean) <= least:
            continue
        from scipy.special import stdtrit  # slow to import, and most runs never need it

        tail = (0.001 if fit.is_linear else 0.05) / 2
        if abs(mean) * math.sqrt(size) > float(stdtrit(size - 1, 1 - tail)) * float(near.std(ddof=1)):
            return mean
    return 0.0


def weighted_lines(x: Floats, y: Floats, times: Ints, tick: Tick) -> tuple[Floats, Floats]:
    """The slope and intercept for each row of `times`, which says how often each specimen is taken. NaN for no line.

    The pairs are sorted once. A pair then counts as the product of its specimens' times, one product of matrices gives
    the count before the middle pair, and each row's median is a short walk from there.

    >>> times = np.array([[1, 1, 1], [1, 1, 0]])  # all three specimens, and then only the first two
    >>> slopes, intercepts = weighted_lines(np.array([1.0, 2, 3]), np.array([1.0, 3, 4]), times, lambda done: None)
    >>> slopes.tolist(), intercepts.tolist()
    ([1.5, 2.0], [-0.5, -1.0])
    """
    pairs = _Pairs.of(x, y)
    tick(0)
    order = np.argsort(pairs.keys)
    first = pairs.first[order]
    second = pairs.second[order]
    middle = len(order) // 2
    halves = np.zeros((2, len(x), len(x)), np.float32)
    halves[0, first[:middle], second[:middle]] = 1
    halves[1, first[middle:], second[middle:]] = 1
    stride = max(32, round(len(x) ** 1.5 / 8))
    batch = max(1, _BATCH_CELLS // stride)
    slopes = np.full(len(times), np.nan)
    intercepts = np.full(len(times), np.nan)
    for start in range(0, len(times), batch):
        tick(start / len(times))
        taken = times[start : start + batch].astype(np.int32)
        before, after = ((taken.astype(np.float32) @ halves).astype(np.int64) * taken).sum(axis=2)
        total = before + after
        medians = []
        for rank in ((total + 1) // 2, total // 2 + 1):
            places = np.zeros(len(taken), np.int64)
            later = (rank > before) & (total > 0)
            earlier = (rank <= before) & (total > 0)
            places[later] = middle + _walk(
                first[middle:], second[middle:], taken[later], (rank - before)[later], stride
            )
            back = first[:middle][::-1], second[:middle][::-1]
            places[earlier] = middle - 1 - _walk(*back, taken[earlier], (before - rank + 1)[earlier], stride)
            medians.append(pairs.slopes(x, y, order[places]))
        slope = (medians[0] + medians[1]) / 2
        slope[(total == 0) | np.isinf(slope)] = np.nan
        slopes[start : start + batch] = slope
        intercepts[start : start + batch] = _medians(y - slope[:, None] * x, times[start : start + batch])
    return slopes, intercepts


def _walk(first: Ints, second: Ints, times: Ints, wanted: Ints, stride: int) -> Ints:
    """For each row, the place of the pair at which the running count reaches what is wanted."""
    places = np.zeros(len(times), np.int64)
    rows = np.arange(len(times))
    for start in range(0, len(first), stride):
        if not len(rows):
            break
        taken = times[rows]
        counts = taken.take(first[start : start + stride], 1) * taken.take(second[start : start + stride], 1)
        running = counts.cumsum(axis=1)
        places[rows] = start + (running < wanted[:, None]).sum(axis=1)
        goes_on = running[:, -1] < wanted
        wanted = (wanted - running[:, -1])[goes_on]
        rows = rows[goes_on]
    return places


def _medians(values: Floats, times: Ints) -> Floats:
    """Each row's median, with each value taken as often as `times` says."""
    order = np.argsort(values, axis=1)
    running = np.take_along_axis(times, order, 1).cumsum(axis=1)
    total = running[:, -1:]
    rows = np.arange(len(values))
    lower, upper = (order[rows, (running < rank).sum(axis=1)] for rank in ((total + 1) // 2, total // 2 + 1))
    medians: Floats = (values[rows, lower] + values[rows, upper]) / 2
    return medians


def recording_step(values: Floats) -> float:
    """The step in which these results were recorded, such as 0.1 or 5. Zero if they were not rounded.

    >>> recording_step(np.array([0.5, 1.5, 4.0])), recording_step(np.array([1 / 3, 1.0]))
    (0.5, 0.0)
    """
    for places in range(9):
        scaled = values * 10.0**places
        if np.abs(scaled).max() < 1e12 and np.allclose(scaled, scaled.round(), rtol=1e-14, atol=1e-9):
            return float(np.gcd.reduce(scaled.round().astype(np.int64))) / 10.0**places
    return 0.0


@dataclass(frozen=True, eq=False)
class Resampled:
    """Each resample's line, from which the interval at any level follows without another fit."""

    slopes: Floats
    intercepts: Floats
    units: int  # the specimens, or the patients, that were drawn
    step: float  # in which the results were recorded, in the units of y

    def _percentiles(self, values: Floats, confidence: float) -> tuple[Floats, Floats]:
        """Hesterberg's expanded percentiles (Am Stat 2015;69:371), since plain ones are too narrow in small samples."""
        from scipy.special import stdtrit  # slow to import, and most runs never need it

        freedom = self.units - 2
        tail = NormalDist().cdf(math.sqrt(self.units / freedom) * float(stdtrit(freedom, (1 - confidence) / 2)))
        # A resample that has no line could lie on either side.
        tail = max(tail * ROUNDS - (ROUNDS - len(values)) / 2, 0) / len(values)
        low, high = np.quantile(values, [tail, 1 - tail], axis=0)
        return low, high

    def band(self, fit: Fit, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        """The limits of the line's height at each x.

        Medians of rounded results stick to the steps of the rounding, in every resample alike. So each limit's
        distance is combined with half a step, as independent errors are.
        """
        low, high = self._percentiles(self.intercepts[:, None] + self.slopes[:, None] * x, confidence)
        line = np.array([fit.at(level) for level in x.tolist()])
        below = np.hypot((line - low).clip(0), self.step / 2)
        above = np.hypot((high - line).clip(0), self.step / 2)
        return line - below, line + above

    def coefficients(self, fit: Fit, confidence: float) -> tuple[Estimate, Estimate]:
        """The slope and the intercept, for specimens in clusters, where the paper's intervals do not hold."""
        low, high = self._percentiles(np.column_stack([self.slopes, self.intercepts]), confidence)
        slope = Estimate(fit.slope.value, float(low[0]), float(high[0]))
        return slope, Estimate(fit.intercept.value, float(low[1]), float(high[1]))


def resampled(x: Floats, y: Floats, fit: Fit, clusters: Ints | None, seed: int, tick: Tick) -> Resampled:
    """The lines of bootstrap resamples of the specimens, or of whole clusters. The rows' order has no say.

    Here every resample has the same line, so the band is only half of the recording step of 2 on either side.

    >>> x = np.arange(1.0, 9)
    >>> fit = passing_bablok(x, 2 * x, 0.95)
    >>> low, high = resampled(x, 2 * x, fit, None, seed=1, tick=lambda done: None).band(fit, np.array([3.0]), 0.95)
    >>> low.tolist(), high.tolist()
    ([5.0], [7.0])
    """
    order = np.lexsort((y, x))
    units = np.arange(len(x)) if clusters is None else np.unique(clusters[order], return_inverse=True)[1]
    count = int(units.max()) + 1
    draws = np.random.default_rng(seed).integers(count, size=(ROUNDS, count))
    draws += count * np.arange(ROUNDS)[:, None]
    times = np.bincount(draws.ravel(), minlength=ROUNDS * count).reshape(ROUNDS, count)[:, units]
    slopes, intercepts = weighted_lines(x[order], y[order], times, tick)
    has_line = ~np.isnan(slopes)
    step = max(recording_step(y), recording_step(x) * (fit.slope.value or 0))
    return Resampled(slopes[has_line], intercepts[has_line], count, step)
