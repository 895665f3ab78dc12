"""First guesses at an outcome in time, for the user to confirm."""

import re

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.cells.label import Label
from rocviewer.data.table import Column

_UNIT = r"(?:hours?|hrs?|days?|weeks?|wks?|months?|mos?|mths?|years?|yrs?)"
_LENGTH = rf"(?:time|duration|length|{_UNIT})"
_EVENT = r"(?:event|death|relapse|recurrence|progression|diagnosis|censoring|outcome|failure|last (?:contact|visit))"
_FOLLOWED = r"(?:follow(?:ed)? ?up|fu|f u|fup|survival|surv|event|censor(?:ing)?|os|pfs|dfs|rfs|efs|dss)"
# A clotting time and a time to positivity are tests, so the name must be about following a patient.
_PLAINLY = re.compile(
    rf"(?:(?:overall|\w+ free) )?{_FOLLOWED} ?{_LENGTH}|{_LENGTH} (?:of )?{_FOLLOWED}|{_LENGTH} (?:to|until) {_EVENT}"
    r"|follow ?up|(?:(?:overall|\w+ free) )?survival|[sf]time|tte"
)
_PERHAPS = re.compile(r"time|days|weeks|months|years")
_WITH_UNIT = re.compile(rf" (?:in )?(?:{_UNIT}|[dmy])$")
_STATUS = re.compile(r"status|event|dead|death|died|cens|relapse|recur|progress|surviv|^(?:os|pfs|dfs|delta)$")
_NO_EVENT = re.compile(r"0|no|none|false|(?:no event|event.free|disease.free|censor|alive|living|lost|well|healthy).*")


def _spellings(name: str) -> tuple[str, str]:
    named = words.name_words(name)
    return named, _WITH_UNIT.sub("", named)


def is_named_like_follow_up(name: str) -> bool:
    """Whether a column is named like the time for which each patient was followed."""
    return any(pattern.fullmatch(named) for named in _spellings(name) for pattern in (_PLAINLY, _PERHAPS))


def is_surely_follow_up(time: str, truth: str | None) -> bool:
    """Whether the column `time` holds follow-up times beyond doubt.

    A column that is only called Time might be the time of day, unless the truth is named like a patient's fate.
    """
    return any(map(_PLAINLY.fullmatch, _spellings(time))) or bool(_STATUS.search(words.name_words(truth or "")))


def means_no_event(label: Label) -> bool:
    """Whether a label of the truth, such as 0 or "Censored", says that the event did not happen."""
    return bool(_NO_EVENT.fullmatch(label.key))


def usual_horizon(column: Column) -> float | None:
    """The round time at or below the median, to which at least half were followed."""
    times = np.empty(0) if column.numbers is None else column.numbers[np.isfinite(column.numbers)]
    if not len(times) or (median := float(np.median(times))) <= 0:
        return None
    power = 10.0 ** np.floor(np.log10(median))
    # The margin allows for the rounding of `power`.
    factor = max(factor for factor in (1, 2, 3, 5) if factor * power <= median * (1 + 1e-9))
    return float(f"{factor * power:.3g}")
