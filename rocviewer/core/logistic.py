"""Logistic regression: by maximum likelihood, or by Firth's (1993) method where the classes are separated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.core.cases import Cases
from rocviewer.core.clusters import sandwich
from rocviewer.core.criteria import WEIGHTED_NOISE

FitMethod = Literal["ml", "firth"]
# Under separation Newton's steps never shrink, while a likelihood that has a maximum reaches it in far fewer.
_MOST_STEPS: dict[FitMethod, int] = {"ml": 30, "firth": 500}
_SETTLED = 1e-7
_DEPENDENT = 1e-10
_RIDGE = 1e-13
_CASES_AT_ONCE = 20_000
_ENOUGH_TO_START = 100_000
_FEW_CASES_FOR_EACH = 20  # coefficient. With more, Firth's penalty hardly bends the likelihood.
_MOST_LEVERAGE = 0.99
_NEAR = 0.01  # a step's length. From further off, exact steps can jump to another of the objective's maxima.


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted logistic model, with its coefficients in the terms' own units."""

    coefficients: Floats  # the intercept first
    errors: Floats  # Wald's, or with weights or clusters a sandwich's
    log_likelihood: float
    method: FitMethod


def probabilities(log_odds: Floats) -> Floats:
    """The probabilities that these log odds stand for.

    >>> probabilities(np.log([1.0, 3.0])).round(6).tolist()
    [0.5, 0.75]
    """
    with np.errstate(over="ignore"):
        chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def standardised(terms: Floats) -> tuple[Floats, Floats, Floats]:
    """The design matrix (a row of ones, then each term centred and scaled), with the terms' means and spreads.

    >>> design, means, spreads = standardised(np.array([[1.0, 5.0]]))
    >>> design.tolist(), means.tolist(), spreads.tolist()
    ([[1.0, 1.0], [-1.0, 1.0]], [3.0], [2.0])
    """
    means = terms.mean(axis=1)
    design = np.ones((len(terms) + 1, terms.shape[1]))
    np.subtract(terms, means[:, None], out=design[1:])
    spreads = np.sqrt(np.einsum("ij,ij->i", design[1:], design[1:]) / terms.shape[1])
    design[1:] /= np.where(spreads > 0, spreads, 1)[:, None]
    return design, means, spreads


def first_dependent(terms: Floats) -> int | None:
    """The first term that is constant, or that follows from those before it.

    >>> first_dependent(np.array([[1.0, 2, 3], [1, 0, 1], [2, 4, 6]]))  # The last is twice the first.
    2
    """
    design = standardised(terms)[0][1:]
    unexplained = design @ design.T / terms.shape[1]
    for place, row in enumerate(terms):
        if row.min() == row.max() or not unexplained[place, place] > _DEPENDENT:
            return place
        unexplained = unexplained - np.outer(unexplained[place], unexplained[place]) / unexplained[place, place]
    return None


class _Sample(NamedTuple):
    design: Floats
    truth: Mask
    weights: Floats  # with a mean of 1, so that their scale has no say in Firth's penalty


class _Point(NamedTuple):
    objective: float
    likelihood: float
    score: Floats
    information: Floats
    curvature: Floats  # of the objective, near enough to take a step by


def _at(sample: _Sample, beta: Floats, method: FitMethod, is_near: bool = False) -> _Point:
    """The objective and its derivatives at `beta`, summed in blocks that fit the processor's cache."""
    design, truth, weights = sample
    likelihood = 0.0
    score = np.zeros(len(beta))
    information = np.zeros((len(beta), len(beta)))
    for start in range(0, len(truth), _CASES_AT_ONCE):
        x = design[:, start : start + _CASES_AT_ONCE]
        sign = np.where(truth[start : start + _CASES_AT_ONCE], 1.0, -1.0)
        margins = sign * (beta @ x)
        small = np.exp(-np.abs(margins))
        weight = weights[start : start + _CASES_AT_ONCE]
        likelihood += float((np.minimum(margins, 0) * weight).sum() - (np.log1p(small) * weight).sum())
        score += x @ (sign * weight * np.where(margins < 0, 1, small) / (1 + small))
        information += (x * (weight * small / (1 + small) ** 2)) @ x.T
    if method == "ml":
        return _Point(likelihood, likelihood, score, information, information)
    # The ridge keeps the matrix invertible when a term is constant within a fold of the cases.
    information += _RIDGE * np.eye(len(beta))
    chances = probabilities(beta @ design)
    variances = chances * (1 - chances)
    solved = np.linalg.inv(information) @ design
    leverages = weights * variances * np.einsum("ij,ij->j", design, solved)
    penalty = float(np.linalg.slogdet(information)[1]) / 2
    curvature = None
    if is_near and len(truth) <= _FEW_CASES_FOR_EACH * len(beta):
        curvature = _exact_curvature(sample, information, solved, chances, leverages)
    if curvature is None:
        # The penalty counts each case 1 + its leverage times. Steps by the information alone would overshoot.
        curvature = information + (design * (leverages * variances)) @ design.T
    return _Point(
        likelihood + penalty, likelihood, score + design @ (leverages * (0.5 - chances)), information, curvature
    )


def _exact_curvature(
    sample: _Sample, information: Floats, solved: Floats, chances: Floats, leverages: Floats
) -> Floats | None:
    """Minus the Hessian of Firth's objective, which saves hundreds of steps. None where that is not concave."""
    design = sample.design
    variances = chances * (1 - chances)
    slopes = design * (sample.weights * variances * (1 - 2 * chances))
    of_pairs = slopes @ np.square(design.T @ solved) @ slopes.T
    of_cases = (design * (leverages * (1 - 6 * variances))) @ design.T
    curvature: Floats = information + (of_pairs - of_cases) / 2
    try:
        np.linalg.cholesky(curvature)
    except np.linalg.LinAlgError:
        return None
    return curvature


def _newton(
    sample: _Sample, beta: Floats, method: FitMethod, tick: Callable[[], None]
) -> tuple[Floats, float, Floats, bool]:
    """The coefficients, their log likelihood and information, and whether they have settled."""
    design = sample.design
    lightest = sample.weights.min()
    objective, likelihood, score, information, curvature = _at(sample, beta, method)
    for _ in range(_MOST_STEPS[method]):
        tick()
        if method == "ml" and likelihood > -np.log(2) * lightest:
            break  # Every case is then on its own side, so the classes are separated.
        # A term that is zero throughout takes no step. It is only looked for where the information shows one.
        used = np.ones(len(beta), np.bool_) if information.diagonal().all() else np.abs(design).max(axis=1) > 0
        step = np.zeros(len(beta))
        try:
            step[used] = np.linalg.solve(curvature[np.ix_(used, used)], score[used])
        except np.linalg.LinAlgError:
            break
        size = np.abs(step).max()
        if size < _SETTLED:
            return beta + step, likelihood, information, True
        if not np.isfinite(size):
            break
        step *= min(1, (5 + np.abs(beta).max()) / size)
        for _ in range(30):  # The step is halved until the objective does not fall.
            reached = _at(sample, beta + step, method, size < _NEAR)
            if reached.objective >= objective - 1e-12 * abs(objective):
                break
            step /= 2
        beta = beta + step
        objective, likelihood, score, information, curvature = reached
    return beta, likelihood, information, False


def weighted_covariance(design: Floats, chances: Floats, cases: Cases) -> Floats:
    """The sandwich covariance of a weighted fit's coefficients. Every entry of `cases` is in a class.

    The plain sandwich is far too small where a few heavy cases decide the fit. So each residual is scaled up by its
    leverage (HC3), and half a case of the heaviest weight is added among the heavy ones, in the class opposite theirs.

    HC3 is from MacKinnon and White (1985), Journal of Econometrics 29: 305–325. The half case is this program's own.

    For an intercept alone and four equal cases, the information is 1. Each residual is 0.5/(1 − 1/4), and the half case
    adds 0.5²/2.

    >>> ill = np.array([True, True, False, False])
    >>> covariance = weighted_covariance(np.ones((1, 4)), np.full(4, 0.5), Cases(ill, ~ill, weights=np.ones(4)))
    >>> round(covariance.item(), 3)  # 16/9 + 1/8
    1.903
    """
    assert cases.weights is not None
    weights = cases.weights / cases.weights.max()
    counts = np.ones(len(cases)) if cases.counts is None else cases.counts
    variances = weights * chances * (1 - chances)
    inverse = np.linalg.pinv((design * (counts * variances)) @ design.T, 1e-18, hermitian=True)
    leverages = variances * np.einsum("ij,ij->j", design, inverse @ design)
    residuals = weights * (cases.positive - chances)
    heavy = (weights > 0.5 - WEIGHTED_NOISE) * weights * counts
    if cases.clusters is None:
        residuals /= 1 - leverages.clip(0, _MOST_LEVERAGE)
        spread = (design * (counts * residuals**2)) @ design.T
        extra = 1.0
    else:
        scores = np.array([np.bincount(cases.clusters, term * counts * residuals) for term in design])
        scores = scores / (1 - np.bincount(cases.clusters, counts * leverages).clip(0, _MOST_LEVERAGE))
        spread = scores @ scores.T
        # In a cluster, the case that was not drawn would have brought others like it.
        extra = float(np.square(np.bincount(cases.clusters, heavy)).sum() / (heavy @ weights))
    of_own_class = np.where(cases.positive, chances, 1 - chances)
    places = heavy * (1 - of_own_class)
    if places.any():
        spread += (design * (places / places.sum() * (extra * of_own_class) ** 2 / 2)) @ design.T
    covariance: Floats = inverse @ spread @ inverse
    return covariance


def fit_logistic(terms: Floats, cases: Cases, tick: Callable[[], None] = lambda: None) -> Fit:
    """Fit the log odds of the condition as a constant plus a multiple of each term.

    The fit is by maximum likelihood or, where the classes are separated, by Firth (1993), Biometrika 80: 27–38. `terms`
    has one row per term, and each entry is one case. A term that adds nothing gets a coefficient of zero. Clusters
    change only the errors, and the scale of the weights changes nothing.

    With one term of 0 or 1, the fit gives the odds at 0 and the odds ratio of the two-by-two table.

    >>> ill = np.array([1, 0, 0, 0, 1, 1, 1, 0], bool)
    >>> fit = fit_logistic(np.array([[0.0, 0, 0, 0, 1, 1, 1, 1]]), Cases(ill, ~ill))
    >>> np.exp(fit.coefficients).round(3).tolist(), fit.method
    ([0.333, 9.0], 'ml')
    >>> round(float(fit.errors[1]), 3)  # √(1/1 + 1/3 + 1/3 + 1/1)
    1.633
    """
    assert cases.counts is None
    truth = cases.positive
    weights = np.ones(len(cases)) if cases.weights is None else cases.weights / cases.weights.mean()
    design, means, spreads = standardised(terms)
    sample = _Sample(design, truth, weights)
    zero = np.zeros(len(design))
    prevalence = float(weights @ truth / weights.sum())
    zero[0] = np.log(prevalence / (1 - prevalence))
    start = zero
    if len(truth) > _ENOUGH_TO_START:
        # A few of the cases lead close to the answer, which saves most of the passes over all of them.
        stride = len(truth) // _CASES_AT_ONCE
        few = _Sample(design[:, ::stride].copy(), truth[::stride], weights[::stride])
        rough, _, _, has_settled = _newton(few, zero, "ml", tick)
        start = rough if has_settled else zero
    method: FitMethod = "ml"
    beta, likelihood, information, has_settled = _newton(sample, start, method, tick)
    if not has_settled:
        method = "firth"
        kept = list(range(len(terms)))
        # In a resample of few cases one term can follow from the others, and the fit would never settle.
        while (place := first_dependent(terms[kept])) is not None:
            design[1 + kept.pop(place)] = 0
        beta, likelihood, information, _ = _newton(sample, zero, method, tick)
    scale = 1 / np.where(spreads > 0, spreads, np.inf)
    to_own_units = np.diag([1, *scale])
    to_own_units[0, 1:] = -means * scale
    covariance = np.linalg.pinv(information, 1e-18, hermitian=True)
    if cases.weights is not None:
        covariance = weighted_covariance(design, probabilities(beta @ design), cases)
    elif cases.clusters is not None:
        residuals = truth - probabilities(beta @ design)
        scores: Floats = np.array([np.bincount(cases.clusters, term * residuals) for term in design])
        covariance = sandwich(information, scores)
    errors = np.sqrt(np.diag(to_own_units @ covariance @ to_own_units.T).clip(0))
    return Fit(to_own_units @ beta, errors, likelihood, method)
