"""Takes a project from format 2 to format 3, as parsed JSON.

Format 2 held doubts as finished sentences. Each becomes a question that is still open, so the project opens unasked and
says what it said. Its notices could also quote IDs and free text, which no export may now do.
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
_PLAIN_REASONS = {"unreadable result": "unreadable result", "true condition": "another true condition"}


def to_format_3(parts: Json, length_of: LengthOf) -> Json:
    """`length_of` gives the length of a stored array."""
    for dataset in parts["datasets"]:
        _dataset(dataset, length_of)
    for study in parts["studies"]:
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
    for effect in filter(None, (dataset.get("preparation") or {}).get("effects", ())):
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


def _cautions(holder: Json) -> None:
    kept = []
    for caution in holder.get("cautions", ()):
        code, message = caution["code"], caution["message"]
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
