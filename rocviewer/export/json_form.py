"""The results as strict JSON. Its keys are a public promise: add to them, and change one only with a new `FORMAT`."""

import json

from rocviewer.analyses.analysis import Json
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.document.view import View

FORMAT = 2


def json_bytes(view: View) -> bytes:
    """The JSON file of a study's results, in UTF-8."""
    text = json.dumps(json_form(view), indent=2, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode(errors="replace")


def json_form(view: View) -> Json:
    """A study's results as the data of its JSON file."""
    analyses = analyses_of(view)
    truth = view.dataset.truth
    labels = {"positive": [*truth.positive_labels], "negative": [*truth.negative_labels]}
    return {
        "format": FORMAT,
        "source": analyses.source_json(),
        "study": view.study.title,
        "truth": {"column": truth.column, **labels, "names": view.study.classes._asdict()},
        "settings": _settings_json(view),
        "answers": [
            {"code": code, "choice": choice}
            for code, choice in dict.fromkeys((answer.code, answer.choice) for answer in analyses.answers())
        ],
        "classifiers": analyses.tests_json(),
        **analyses.parts_json(),
        "notices": [
            {
                "code": notice.code,
                "classifier": None if notice.test is None else view.results.test(notice.test).name,
                "message": notice.text,
            }
            for notice in analyses.all_notices()
        ],
    }


def _settings_json(view: View) -> Json:
    keys = "confidence", "interval", "prevalence", "seed", "auc_interval", "cluster"
    settings = {key: getattr(view.settings, key) for key in keys}
    if view.dataset.weighting:  # It has one interval of each kind, whichever was chosen.
        settings |= {"interval": "weighted", "auc_interval": "weighted"}
    return settings
