"""A panel's odds ratios, and whether its further terms add anything to a smaller panel."""

import math
from dataclasses import dataclass

from rocviewer.core import Estimate
from rocviewer.core.intervals import normal_quantile, two_sided_p
from rocviewer.core.logistic import Fit, fit_logistic
from rocviewer.data.formulas.syntax import Node, columns_in, parse
from rocviewer.data.table import folded
from rocviewer.model.cache import Job
from rocviewer.model.panels import design_of, formulas_of
from rocviewer.model.results.results import Results
from rocviewer.model.scores import Panel
from rocviewer.model.screened import screened_columns
from rocviewer.model.study import Study
from rocviewer.support.progress import Progress

_LARGEST_LOG = 700  # A little beyond this, `math.exp` overflows.
_NO_RATIO = Estimate(None)


@dataclass(frozen=True)
class Weight:
    """One term's coefficient in a panel, with its test and its odds ratio."""

    term: str
    coefficient: float
    se: float | None = None
    p: float | None = None
    odds_ratio: Estimate = _NO_RATIO


@dataclass(frozen=True)
class AddedValue:
    """The likelihood-ratio test of whether a larger panel fits better than one within it."""

    cases: int
    chi2: float | None
    df: int
    p: float | None
    reason: str | None = None  # why the test is not valid


def weights_of(panel: Panel, fit: Fit | None, confidence: float) -> list[Weight]:
    """Each term's weight. Without a fit, as for a panel fitted to an earlier file, there are no standard errors."""

    def odds(log: float) -> float | None:
        return math.exp(log) if abs(log) < _LARGEST_LOG else None

    weights = []
    for place, (term, value) in enumerate(zip(panel.parts, panel.coefficients[1:], strict=True), 1):
        se = 0.0 if fit is None else float(fit.errors[place])
        if not se:
            weights.append(Weight(term, value, odds_ratio=Estimate(odds(value))))
            continue
        margin = normal_quantile(confidence) * se
        odds_ratio = Estimate(odds(value), odds(value - margin), odds(value + margin))
        weights.append(Weight(term, value, se, two_sided_p(value / se), odds_ratio))
    return weights


def _key(formula: str) -> object:
    """What identifies a term, which is the same for two spellings of it."""

    def shape(node: Node) -> object:
        return node.kind, folded(node.text), node.signs, tuple(map(shape, node.parts))

    return shape(parse(formula))


def is_within(smaller: Panel, larger: Panel) -> bool:
    """Whether the larger panel has every term of the smaller one, and more."""
    return set(map(_key, formulas_of(smaller))) < set(map(_key, formulas_of(larger)))


def part_alone(panel: Panel, column: str) -> Panel | None:
    """The panel's own terms of this one column, if it has those and others."""
    terms = tuple(term for term in panel.terms if set(map(folded, columns_in(term.formula))) == {folded(column)})
    return Panel(column, terms, ()) if 0 < len(terms) < len(panel.terms) else None


def further_terms(smaller: Panel, larger: Panel) -> list[str]:
    """The formulas of the terms that only the larger panel has."""
    in_smaller = set(map(_key, formulas_of(smaller)))
    return [formula for formula in formulas_of(larger) if _key(formula) not in in_smaller]


def _why_not_valid(study: Study, larger: Panel) -> str | None:
    if study.settings.cluster:
        return "the likelihood ratio needs independent cases"
    if study.dataset.weighting:
        return "the likelihood ratio needs cases of equal weight"
    if screened_columns(study, larger):
        return "the likelihood ratio does not hold for markers that were screened on the same cases"
    return None


def added_value(results: Results, smaller: Panel, larger: Panel) -> Job[AddedValue]:
    """The likelihood-ratio test, with both fitted to the larger one's cases."""
    reason = _why_not_valid(results.study, larger)

    def compute(progress: Progress) -> AddedValue:
        from scipy.special import chdtrc

        design = design_of(results.dataset, formulas_of(larger))
        in_smaller = set(map(_key, formulas_of(smaller)))
        shared = [_key(term.formula) in in_smaller for term in design.terms for _ in term.parts]
        if reason:
            return AddedValue(len(design.cases), None, shared.count(False), None, reason)
        larger_fit = fit_logistic(design.values, design.cases, lambda: progress(None))
        smaller_fit = fit_logistic(design.values[shared], design.cases, lambda: progress(None))
        chi2 = max(2 * (larger_fit.log_likelihood - smaller_fit.log_likelihood), 0)
        df = shared.count(False)
        return AddedValue(len(design.cases), chi2, df, float(chdtrc(df, chi2)))

    return results.job("added value", (formulas_of(smaller), formulas_of(larger), reason), compute)
