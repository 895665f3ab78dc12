"""Turns the complete list of notices into the short one that people read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rocviewer.data.notice import Notice, Rank
from rocviewer.support.errors import listed

_MOST_NAMED = 6


def one_for_each_cause(notices: Iterable[Notice]) -> list[Notice]:
    """One notice for each cause, the gravest first, without those that only a script wants or the flow tells."""
    causes: dict[object, list[Notice]] = {}
    for notice in sorted(notices, key=lambda notice: notice.rank):
        if notice.is_warning and notice.rank is not Rank.IN_THE_FLOW:
            cause = notice.code, notice.question, notice.about == "batch", bool(notice.subject)
            causes.setdefault(cause, []).append(notice)
    return [_merged(list(dict.fromkeys(alike))) for alike in causes.values()]


def _merged(alike: Sequence[Notice]) -> Notice:
    if len(alike) == 1:
        return alike[0]
    # Only the study's own cases can be mended, so the remedy goes by those.
    mendable = [notice for notice in alike if notice.about == "study"] or alike
    tests = tuple(dict.fromkeys(test for notice in mendable for test in notice.tests))
    return replace(
        mendable[0],
        message=_shared_message(alike),
        test=tests[0] if len(tests) == 1 else None,
        shared_by=tests,
        own_rank=alike[0].rank,
        may_be_garbled=any(notice.may_be_garbled for notice in alike),
    )


def _shared_message(alike: Sequence[Notice]) -> str:
    first = alike[0]
    if not first.subject:
        return " ".join(dict.fromkeys(notice.message for notice in alike))
    same_words = _grouped(alike, by_detail=False)
    if len(same_words) == 1 or not first.shared_wording:
        return " ".join(f"{_subjects(group)}{_where(group[0])}: {group[0].gist}" for group in same_words)
    cohorts = dict.fromkeys(notice.cohort for notice in alike)
    parts = (_with_details([notice for notice in alike if notice.cohort == cohort]) for cohort in cohorts)
    return first.shared_wording.format("; ".join(parts))


def _with_details(of_one_cohort: Sequence[Notice]) -> str:
    """Such as "a and b (12 cases), c (3 cases) in the Validation cohort"."""
    groups = _grouped(of_one_cohort, by_detail=True)
    parts = [_subjects(group) + (f" ({group[0].detail})" if group[0].detail else "") for group in groups]
    if len(parts) > _MOST_NAMED:
        parts[_MOST_NAMED:] = [f"and {sum(map(len, groups[_MOST_NAMED:]))} more"]
    return ", ".join(parts) + _where(of_one_cohort[0])


def _grouped(alike: Sequence[Notice], by_detail: bool) -> list[list[Notice]]:
    """Those of one cohort that have the same figures, or the very same words."""
    groups: dict[tuple[str, str], list[Notice]] = {}
    for notice in alike:
        groups.setdefault((notice.cohort, notice.detail if by_detail else notice.gist), []).append(notice)
    return list(groups.values())


def _subjects(group: Sequence[Notice]) -> str:
    return listed(list(dict.fromkeys(notice.subject for notice in group)), _MOST_NAMED)


def _where(notice: Notice) -> str:
    return f" in the {notice.cohort}" if notice.cohort else ""
