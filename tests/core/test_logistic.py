"""The fit, against a general optimiser that is given only the definition."""

import numpy as np
import pytest
from scipy.optimize import minimize

from rocviewer.core.cases import Cases
from rocviewer.core.logistic import first_dependent, fit_logistic


def information(design, beta):
    chances = 1 / (1 + np.exp(-beta @ design))
    return (design * chances * (1 - chances)) @ design.T


def optimised(terms, truth, is_penalised):
    design = np.vstack([np.ones(len(truth)), terms])

    def loss(beta):
        penalty = np.linalg.slogdet(information(design, beta))[1] / 2 if is_penalised else 0
        return np.logaddexp(0, np.where(truth, -1, 1) * (beta @ design)).sum() - penalty

    beta = minimize(loss, np.zeros(len(design)), method="BFGS", jac="3-point", tol=1e-8).x
    return beta, np.sqrt(np.diag(np.linalg.inv(information(design, beta))))


@pytest.mark.parametrize(("seed", "cases", "width"), [(1, 40, 1), (2, 200, 4), (3, 1000, 8), (4, 120_000, 2)])
def test_maximum_likelihood(seed, cases, width):
    random = np.random.default_rng(seed)
    terms = random.normal(1, 2, (width, cases))
    truth = random.random(cases) < 1 / (1 + np.exp(1 - random.normal(0, 0.4, width) @ terms))
    fit = fit_logistic(terms, Cases(truth, ~truth))
    (beta, errors) = optimised(terms, truth, False)
    assert fit.method == "ml"
    assert fit.coefficients == pytest.approx(beta, abs=1e-5)
    assert fit.errors == pytest.approx(errors, rel=1e-4)
    assert fit_logistic(terms * 1e9, Cases(truth, ~truth)).coefficients[1:] * 1e9 == pytest.approx(fit.coefficients[1:])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_complete", [True, False])
def test_separation_gives_firths_fit(seed, is_complete):
    random = np.random.default_rng(seed)
    truth = np.arange(60) < 25
    terms = random.normal(size=(2, 60))
    terms[0] = truth + random.random(60) * 0.9 if is_complete else np.arange(60) < 3
    fit = fit_logistic(terms, Cases(truth, ~truth))
    assert fit.method == "firth"
    assert fit.coefficients == pytest.approx(optimised(terms, truth, True)[0], abs=2e-3)


def test_the_first_constant_or_dependent_term_is_found():
    a, b = np.random.default_rng(1).normal(size=(2, 30))
    assert [first_dependent(np.array(rows)) for rows in ([a, b], [a, 0 * a + 0.1, b], [a, b, a - 2 * b + 1])] == [
        None,
        1,
        2,
    ]


def test_a_resample_with_fewer_cases_than_terms_settles_in_few_steps():
    terms = np.random.default_rng(1).normal(size=(3, 3))[:, [0, 0, 1, 1, 2, 2]]
    steps = []
    truth = np.arange(6) < 2
    fit = fit_logistic(terms, Cases(truth, ~truth), lambda: steps.append(1))
    assert len(steps) < 70
    assert fit.coefficients[3] == 0
    assert fit.coefficients[:3] == pytest.approx(optimised(terms[:2], truth, True)[0], abs=2e-3)


def test_firths_fit_of_many_terms_settles_in_few_steps():
    random = np.random.default_rng(1)
    truth = random.random(60) < 0.4
    terms = random.normal(0.5 * truth, size=(30, 60))
    steps = []
    fit = fit_logistic(terms, Cases(truth, ~truth), lambda: steps.append(1))
    design = np.vstack([np.ones(60), terms])
    chances = 1 / (1 + np.exp(-fit.coefficients @ design))
    weighted = design * np.sqrt(chances * (1 - chances))
    leverages = np.diag(weighted.T @ np.linalg.inv(weighted @ weighted.T) @ weighted)
    assert design @ (truth - chances + leverages * (0.5 - chances)) == pytest.approx(0, abs=1e-6)  # Firth's equations
    assert len(steps) < 60
