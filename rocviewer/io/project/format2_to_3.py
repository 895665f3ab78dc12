"""Takes a project from format 2 to format 3, as parsed JSON.

Format 2 held doubts as finished sentences. Each becomes a question that is still open, so the project opens unasked and
says what it said. Its notices could also quote IDs and free text, which no export may now do.

A test held its zone and its groups' thresholds, and a second test could call cases by those. Both now belong to a
threshold. The first is the one that verdicts and calls went by, and so opens as the one in use.
"""

import re
from collections.abc import Callable
from typing import Any

from rocviewer.data.cells.quoting import may_be_quoted

Json = dict[str, Any]
LengthOf = Callable[[str], int]
_DOUBTS = {
    "code for no result": "codes",
    "decimal mark": "decimal",
    "written with": "units",
    "foot of the": "foot-rows",
}
_CODE = re.compile(r"(-?[0-9]+) \(")
_QUOTING_REASON = re.compile(r"(unreadable result|true condition) “(.*)”")
_ABOUT_TRUTH = re.compile("(no |another )?true condition")
_YOUDEN = {"kind": "criterion", "key": "youden"}
_KEPT_NAME = re.compile(
    r"(?:Screening|Confirming|Promised \w+|Best balance|Closest to corner|Fewest errors|Least cost)"
    r"(?: \(\d+\))? in .+\.\w+"
)
_PLAIN_REASONS = {"unreadable result": "unreadable result", "true condition": "another true condition"}


def to_format_3(parts: Json, length_of: LengthOf) -> Json:
    """Changes a project of format 2 to format 3 in place, and gives it.

    `length_of` gives the length of a stored array.
    """
    for dataset in parts["datasets"]:
        _dataset(dataset, length_of)
    for study in parts["studies"]:
        _thresholds_in_use(study)
        _featured(study, parts.setdefault("place", {}))
        for options in study.get("options", ()):
            if options["kind"] == "applied":
                _scores(options["cases"], length_of)
                _cautions(options["cases"])
    return parts


def _dataset(dataset: Json, length_of: LengthOf) -> None:
    dataset["questions"] = [_question(text, "") for text in dataset.pop("readings_to_check", ())]
    if pooled := dataset.pop("pooled_tests", None):
        seen = f"One curve pools the results for {len(pooled['names']):,} different values of “{pooled['column']}”"
        dataset["questions"].append(_open("pooled-tests", seen, pooled["column"]))
    if repeated := dataset.get("repeated_ids"):
        del repeated["examples"]
    _reasons(dataset["truth"], length_of)
    _scores(dataset, length_of)
    preparation = dataset.get("preparation") or {}
    for effect in filter(None, preparation.get("effects", ())):
        _cautions(effect)


def _scores(holder: Json, length_of: LengthOf) -> None:
    for column, scores in holder["scores"]:
        scores["questions"] = [_question(text, column) for text in scores.pop("readings_to_check", ())]
        _reasons(scores, length_of)


def _question(text: str, column: str) -> Json:
    code = next((code for words, code in _DOUBTS.items() if words in text), "units")
    seen = re.sub("written with “.*”", "followed by a unit or a word", text).partition(". ")[0]
    question = _open(code, f"{column}: {seen}" if column else seen, column)
    if value := _CODE.match(text):
        question["cells"] = [value[1]]
        question["choices"].insert(0, {"key": "missing", "label": "It is a code for no result"})
    return question


def _open(code: str, seen: str, column: str) -> Json:
    choices = [{"key": "keep", "label": "The data are as they seem"}]
    return {"code": code, "about": seen, "seen": seen, "choices": choices, "column": column}


def _reasons(holder: Json, length_of: LengthOf) -> None:
    for group in holder.get("left_out", ()):
        quoting = _QUOTING_REASON.fullmatch(group["reason"])
        if quoting and not may_be_quoted(quoting[2], length_of(group["cases"])):
            group["reason"] = _PLAIN_REASONS[quoting[1]]
        if _ABOUT_TRUTH.match(group["reason"]):
            group["agreement_reason"] = group["reason"].replace("true condition", "comparator result", 1)


def _cautions(holder: Json) -> None:
    kept = []
    for caution in holder.get("cautions", ()):
        code = caution["code"]
        message = caution["message"]
        column, _, rest = message.partition(": ")
        if code == "check-reading" and any(words in rest for words in _DOUBTS):
            holder.setdefault("questions", []).append(_question(rest, column))
            continue
        if code == "unmatched":
            message = re.sub("(?:, such as|:) “.*?”[.](?= [0-9]|$)", ".", message)
        elif code == "unreadable":
            message = re.sub(": “.*”(?: and [0-9,]+ more)? could not", ": some text could not", message)
        kept.append({"code": code, "message": message})
    holder["cautions"] = kept


def _thresholds_in_use(study: Json) -> None:
    tests = {test["id"]: test for test in study["tests"]}
    followers = [test for test in tests.values() if test["score"]["kind"] == "by-group"]
    followed = {test["score"]["tests"][0] for test in followers}
    by_group = {}
    for test in tests.values():
        test["score"].pop("parts", None)
        thresholds = test.setdefault("thresholds", [{"id": 1}])
        for threshold in thresholds:
            if _KEPT_NAME.fullmatch(threshold.get("name", "")):
                threshold["kept_as"] = threshold.pop("name")
        thresholds[0]["zone"] = test.pop("zone", None)
        if groups := test.pop("per_group", None):
            by_group[test["id"]] = _add_groups(thresholds, groups, test["id"] in followed)
    for test in followers:
        source = tests[test["score"]["tests"][0]]
        # It knew nothing of its source's zone.
        test["thresholds"] = [by_group[source["id"]] | {"id": test["thresholds"][0]["id"], "zone": None}]
        test |= {key: source[key] for key in ("score", "direction", "log_axis") if key in source}


def _add_groups(thresholds: list[Json], groups: Json, has_own_test: bool) -> Json:
    """Adds the threshold that differs by group, and gives it.

    It comes first, and so into use, where the user gave the groups values, or left it to the data either way: calling
    everyone by one value was then wrong.
    """
    first = thresholds[0]
    settings = [threshold.get("setting", _YOUDEN) for threshold in thresholds]
    if groups.pop("chooses", False):
        criterion = next((setting for setting in settings if setting["kind"] == "criterion"), _YOUDEN)
        groups["criterion"] = {key: value for key, value in criterion.items() if key != "kind"}
    is_set = settings[0]["kind"] == "cut"
    added = first | {"per_group": groups, "name": "", "kept_as": ""}
    added["id"] = max(threshold["id"] for threshold in thresholds) + 1
    if has_own_test or (is_set and not groups.get("cuts")):
        thresholds.append(added)
    elif is_set or first.get("name"):
        thresholds.insert(0, added)
    else:
        first["per_group"] = groups
    return added


def _featured(study: Json, place: Json) -> None:
    """Puts the user at the test that page 1 was pinned to, since that page now goes by where the user is."""
    featured = study.pop("featured", None)
    if not featured:
        return
    study_id = study.get("id", 1)
    if place.get("study", 1) == study_id:
        place["active"] = featured
    else:
        in_other_studies = [pair for pair in place.get("left", ()) if pair[0] != study_id]
        place["left"] = [*in_other_studies, [study_id, featured]]
