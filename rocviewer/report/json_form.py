"""The results as strict JSON. Its keys are a public promise: add to them, never change them."""

import json
from dataclasses import asdict
from typing import Any

from rocviewer.model.notices import all_notices
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult

FORMAT = 1


def json_bytes(results: Results) -> bytes:
    return (json.dumps(json_form(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode(
        errors="replace"
    )


def json_form(results: Results) -> dict[str, Any]:
    dataset, settings = results.project.dataset, results.project.settings
    truth, table = dataset.truth, dataset.table
    return {
        "format": FORMAT,
        "source": {"name": table.source.name, "sha256": table.sha256, "rows": len(table)},
        "truth": {"column": truth.column, "positive": [*truth.positive_labels], "negative": [*truth.negative_labels]},
        "settings": {"confidence": settings.confidence, "interval": settings.interval},
        "classifiers": [_classifier(result) for result in results.shown],
        "notices": [
            {
                "code": notice.code,
                "classifier": None if notice.classifier is None else results.classifiers[notice.classifier].name,
                "message": notice.message,
            }
            for notice in all_notices(results)
        ],
    }


def _classifier(result: ClassifierResult) -> dict[str, Any]:
    return {
        "name": result.name,
        "direction": result.curve.direction,
        "positives": result.curve.positives,
        "negatives": result.curve.negatives,
        "excluded": result.excluded,
        "auc": asdict(result.auc),
        "thresholds": [_threshold(threshold) for threshold in result.thresholds],
    }


def _threshold(threshold: ThresholdResult) -> dict[str, Any]:
    return {
        "name": threshold.name,
        "rule": threshold.cut.rule,
        "value": threshold.scale.plain_value(threshold.cut.value),
        "text": threshold.text,
        "origin": threshold.origin,
        **asdict(threshold.counts),
        "metrics": {key: asdict(estimate) for key, estimate in threshold.metrics.items()},
    }
