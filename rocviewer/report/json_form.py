"""The results as strict JSON. Its keys are a public promise: add to them, never change them."""

import json
from dataclasses import asdict
from typing import Any

from rocviewer.core.compare import Difference
from rocviewer.model import comparisons, resampled
from rocviewer.model.bands import bands_of
from rocviewer.model.notices import all_notices
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult
from rocviewer.model.subgroups import Subgroup, group_differences, subgroups
from rocviewer.model.validation import validated

FORMAT = 1


def json_bytes(results: Results) -> bytes:
    return (json.dumps(json_form(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode(
        errors="replace"
    )


def json_form(results: Results) -> dict[str, Any]:
    truth, settings, second = results.project.dataset.truth, results.project.settings, validated(results)
    return {
        "format": FORMAT,
        "source": _source(results),
        "truth": {"column": truth.column, "positive": [*truth.positive_labels], "negative": [*truth.negative_labels]},
        "settings": {key: getattr(settings, key) for key in ("confidence", "interval", "prevalence", "seed")},
        "classifiers": [_classifier(results, result) for result in results.shown],
        **comparison_forms(results),
        **_group_forms(results),
        "validation": second
        and {"source": _source(second), "classifiers": [_classifier(second, one) for one in second.shown]},
        "notices": [
            {
                "code": notice.code,
                "classifier": None if notice.classifier is None else results.classifiers[notice.classifier].name,
                "message": notice.message,
            }
            for notice in all_notices(results)
        ],
    }


def _source(results: Results) -> dict[str, Any]:
    table = results.project.dataset.table
    return {"name": table.source.name, "sha256": table.sha256, "rows": len(table)}


def _classifier(results: Results, result: ClassifierResult) -> dict[str, Any]:
    return {
        "name": result.name,
        "direction": result.curve.direction,
        "positives": result.curve.positives,
        "negatives": result.curve.negatives,
        "excluded": result.excluded,
        "auc": asdict(result.auc),
        "average_precision": resampled.precision_of(results, result),
        "partial_auc": partial_form(results, result),
        "dominated": result in comparisons.dominated(results, comparisons.hull_of(results).get()),
        "thresholds": [_threshold(results, threshold) for threshold in result.thresholds],
        "bands": [asdict(band) for band in bands_of(result)],
    }


def _threshold(results: Results, threshold: ThresholdResult) -> dict[str, Any]:
    return {
        "name": threshold.name,
        "rule": threshold.cut.rule,
        "value": threshold.scale.plain_value(threshold.cut.value),
        "text": threshold.text,
        "origin": threshold.origin,
        **asdict(threshold.counts),
        "metrics": {key: asdict(estimate) for key, estimate in threshold.metrics.items()},
        "at_prevalence": threshold.at_prevalence and {key: asdict(one) for key, one in threshold.at_prevalence.items()},
        "corrected": corrected_form(results, threshold),
    }


def corrected_form(results: Results, threshold: ThresholdResult) -> dict[str, float | None] | None:
    slow = resampled.optimism(results, threshold)
    if slow is None:
        return None
    corrected = slow.get()
    low, high = map(threshold.scale.plain_value, resampled.threshold_range(threshold, corrected))
    return {"sensitivity": corrected.sensitivity, "specificity": corrected.specificity, "low": low, "high": high}


def partial_form(results: Results, result: ClassifierResult) -> dict[str, float] | None:
    span, slow = results.project.settings.partial, resampled.partial_interval(results, result)
    if span is None or slow is None:
        return None
    area, (low, high) = span.area(result.curve.tp, result.curve.fp), slow.get()
    return {"value": area, "low": low, "high": high, "standardized": span.standardized(area)}


def _difference(one: Difference) -> dict[str, Any]:
    return {"difference": asdict(one.estimate), "z": one.z, "p": one.p, "reason": one.reason or None}


def comparison_forms(results: Results) -> dict[str, Any]:
    slow, names = comparisons.comparison(results), [result.name for result in results.shown]
    pairs, joint = (slow.get().pairs, slow.get().joint) if slow else ((), None)
    return {
        "comparisons": [
            {
                "a": names[pair.a],
                "b": names[pair.b],
                "cases": pair.cases,
                **_difference(pair.difference),
                "p_adjusted": pair.p_adjusted,
                "mcnemar": dict(
                    zip(("sensitivity_p", "specificity_p"), comparisons.mcnemar_p(results, pair), strict=True)
                ),
            }
            for pair in pairs
        ],
        "joint": joint and asdict(joint) | {"reason": joint.reason or None},
        "hull": [
            {"classifier": names[vertex.owners[0][0]], "fpr": float(vertex.fpr), "tpr": float(vertex.tpr)}
            for vertex in comparisons.hull_of(results).get()
        ],
    }


def _group_forms(results: Results) -> dict[str, Any]:
    grouping, confidence = results.project.grouping, results.project.settings.confidence
    if grouping is None:
        return {"groups": None, "group_comparisons": None}
    split = [(result, slow.get()) for result in results.shown if (slow := subgroups(results, result))]
    return {
        "groups": [
            {"name": name, "classifiers": [_in_group(results, result, groups[place]) for result, groups in split]}
            for place, name in enumerate(grouping.names)
        ],
        "group_comparisons": [
            {"classifier": result.name, "a": a.name, "b": b.name, **_difference(difference)}
            for result, groups in split
            for a, b, difference in group_differences(groups, confidence)
        ],
    }


def _in_group(results: Results, result: ClassifierResult, group: Subgroup) -> dict[str, Any]:
    return {
        "name": result.name,
        "direction": group.curve.direction,
        "positives": group.curve.positives,
        "negatives": group.curve.negatives,
        "excluded": group.excluded,
        "auc": group.auc and asdict(group.auc),
        "thresholds": [_threshold(results, group.at(threshold)) for threshold in result.thresholds],
    }
