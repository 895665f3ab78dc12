"""The results as strict JSON. Its keys are a public promise: add to them, never change them."""

import json
from dataclasses import asdict
from typing import Any

from rocviewer.model import resampled
from rocviewer.model.bands import bands_of
from rocviewer.model.notices import all_notices
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult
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
