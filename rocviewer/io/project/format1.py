"""The frozen reader of format 1, and its migration to format 2.

It works on parsed JSON and imports none of today's classes, so those are free to change. Never edit it to follow them:
add a migration from the format that they leave behind.
"""

from typing import Any

from rocviewer.io.project.unknown import unknown_error

Json = dict[str, Any]
_REQUIRED = object()
_USUAL_TITLE = "Diagnostic accuracy report"
_FIRST = {"classifier": 0, "threshold": 0}
# The fields of the objects whose shape changed, each with the value that a missing one stood for.
_FIELDS: dict[str, Json] = {
    "project": {"dataset": _REQUIRED, "classifiers": _REQUIRED, "settings": {}, "report": {}, "validation": None}
    | {"grouping": None, "references": [], "active": None},
    "classifier": {"column": _REQUIRED, "name": _REQUIRED, "direction": "higher", "thresholds": [{}], "visible": True}
    | {"log_axis": None},
    "threshold": {"setting": {"key": "youden"}, "dragged": False, "name": ""},
    "address": _FIRST,
    "settings": {"confidence": 0.95, "interval": "wilson", "prevalence": None, "seed": 1, "cost": 1.0}
    | {"band": False, "hull": False, "partial": None},
    "report": {"title": _USUAL_TITLE, "analyst": "", "paper": "a4", "featured": _FIRST, "lists_cases": False}
    | {"laboratory": "", "notes": "", "logo": "", "omitted": [], "agreement": False},
}


def _read(kind: str, given: Json) -> Json:
    if unknown := given.keys() - _FIELDS[kind].keys():
        raise unknown_error("field", min(unknown))
    return {key: given[key] if usual is _REQUIRED else given.get(key, usual) for key, usual in _FIELDS[kind].items()}


def to_format_2(parts: Json) -> Json:
    """A project of format 1 in format 2.

    The project becomes one study. Tests and thresholds get their positions, counted from 1, as ids.
    """
    project = _read("project", parts)
    settings = _read("settings", project["settings"])
    report = _read("report", project["report"])
    saved_datasets = filter(None, (project["dataset"], project["validation"]))
    datasets = [_renamed(dataset, "doubts", "readings_to_check") for dataset in saved_datasets]
    tests = [_test(number, classifier) for number, classifier in enumerate(project["classifiers"], 1)]
    featured = _address(report.pop("featured"), tests)
    active = _address(project["active"], tests)
    first = next((_address({"classifier": at}, tests) for at, test in enumerate(tests) if test["visible"]), None)
    options = _options(project, settings)
    study = {
        "dataset": 0,
        "tests": tests,
        "settings": settings,
        "options": options,
        "is_agreement": report.pop("agreement"),
    }
    # Page 1 now follows the active threshold unless one is featured, and it must stay about the same one.
    study["featured"] = None if featured == active else featured or first
    return {
        "studies": [study],
        "report": report | {"title": "" if report["title"] == _USUAL_TITLE else report["title"]},
        "place": {"study": 1, "active": active},
        "tables": [_renamed(dataset["table"], "asides", "non_case_rows") for dataset in datasets],
        "datasets": [dataset | {"table": place, "scores": _scores(dataset)} for place, dataset in enumerate(datasets)],
    }


def _renamed(given: Json, old: str, new: str) -> Json:
    return {new if key == old else key: value for key, value in given.items()}


def _scores(dataset: Json) -> list[list[Any]]:
    return [[column, _renamed(scores, "doubts", "readings_to_check")] for column, scores in dataset["scores"]]


def _test(number: int, given: Json) -> Json:
    test = _read("classifier", given)
    thresholds = [_threshold(place, threshold) for place, threshold in enumerate(test["thresholds"], 1)]
    score = {"kind": "column", "column": test.pop("column")}
    return test | {"id": number, "score": score, "thresholds": thresholds}


def _threshold(number: int, given: Json) -> Json:
    threshold = _read("threshold", given)
    setting = threshold["setting"]
    return threshold | {"id": number, "setting": {"kind": "cut" if "rule" in setting else "criterion", **setting}}


def _address(given: Json | None, tests: list[Json]) -> Json | None:
    """The ids of a test and threshold given by position. None if it no longer exists, which format 1 allowed."""
    if given is None:
        return None
    test, threshold = _read("address", given).values()
    exists = 0 <= test < len(tests) and 0 <= threshold < len(tests[test]["thresholds"])
    return {"test": test + 1, "threshold": threshold + 1} if exists else None


def _options(project: Json, settings: Json) -> list[Json]:
    """Takes what now belongs to an analysis out of the settings."""
    band = settings.pop("band")
    hull = settings.pop("hull")
    span = settings.pop("partial")
    chosen = {
        "groups": project["grouping"],
        "partial": span and {"span": span},
        "references": {"points": project["references"]} if project["references"] else None,
        "validation": project["validation"] and {"dataset": 1},
        "band": {} if band else None,
        "hull": {} if hull else None,
    }
    return [{"kind": kind, **options} for kind, options in chosen.items() if options is not None]
