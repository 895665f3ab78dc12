"""Who has the condition and how many people each row stands for, by the definitions in docs/weighting.md."""

import math
import re
from collections import Counter
from typing import NamedTuple

from tests.support import COMPARE

_SIGNS = COMPARE | {"=": lambda cell, value: cell == value}


class Case(NamedTuple):
    """A row that has a class."""

    row: dict
    is_ill: bool
    weight: float = 1


def _is_blank(cell):
    return cell == "" or (isinstance(cell, float) and math.isnan(cell))


def _has_label(cell, labels):
    """Whether a cell is one of these labels, or meets one that is a rule such as >=2.5."""
    for label in labels:
        rule = re.fullmatch(r"([<>]=?)(.+)", label)
        if COMPARE[rule[1]](cell, float(rule[2])) if rule else cell == label:
            return True
    return False


def _labelled(rows, truth, further_negatives):
    cases = []
    for row in rows:
        cell = row[truth.column]
        if _has_label(cell, truth.positive_labels):
            cases.append(Case(row, True))
        elif _has_label(cell, truth.negative_labels) or cell in further_negatives:
            cases.append(Case(row, False))
    return cases


def _stratum_by(formula, row):
    """What a formula gives for a row, or None for a blank. It is a column, or compares one with a value."""
    name, sign, value = re.fullmatch(r"\[?(\w+)\]?(?: ([<>]=?|=) (\S+))?", formula).groups()
    cell = row[name]
    if _is_blank(cell):
        return None
    if sign is None:
        return cell
    return _SIGNS[sign](cell, value.strip('"') if isinstance(cell, str) else float(value))


def _standing_for_the_unverified(cases, unverified, formulas):
    """If 10 of a stratum's 100 were verified, each stands for 10."""

    def stratum(row):
        return tuple(_stratum_by(formula, row) for formula in formulas)

    verified = Counter(stratum(case.row) for case in cases)
    everyone = verified + Counter(map(stratum, unverified))
    return [case._replace(weight=everyone[stratum(case.row)] / verified[stratum(case.row)]) for case in cases]


def _standing_for_the_lost(cases, column, follow_up):
    """Each case by the horizon, weighted by the inverse of the Kaplan–Meier chance of still being followed."""
    followed = [case for case in cases if not _is_blank(case.row[follow_up.time])]
    times = [case.row[follow_up.time] for case in followed]
    had_event = [case.is_ill or case.row[column] in follow_up.competing for case in followed]
    losses = Counter(time for time, has_ended in zip(times, had_event, strict=True) if not has_ended)
    # At a tie events come first, so those cases are no longer at risk of being lost.
    later = {moment: sum(time > moment for time in times) for moment in losses}
    staying = {moment: later[moment] / (later[moment] + lost) for moment, lost in losses.items()}

    def weight_at(time):
        return 1 / math.prod(chance for moment, chance in staying.items() if moment < time)

    weighted = []
    for case, time, has_ended in zip(followed, times, had_event, strict=True):
        if has_ended and time <= follow_up.horizon:
            weighted.append(Case(case.row, case.is_ill, weight_at(time)))
        elif time >= follow_up.horizon:
            weighted.append(Case(case.row, False, weight_at(follow_up.horizon)))
    return weighted


def cases_among(rows, study, cohort):
    """The rows that have a class, with their weights.

    Only choices are read from the study, and from the cohort's dataset, which has its own rule for who was verified.
    """
    truth = study.dataset.truth
    choice = study.dataset.choice
    further_negatives = []
    if any((answer.code, answer.choice) == ("unverified", "negative") for answer in cohort.choice.answers):
        further_negatives.append("")
    if choice.is_dilution:
        further_negatives.append("Equivocal")  # It is a miss.
    cases = _labelled(rows, truth, further_negatives)
    if choice.weight:
        return [case._replace(weight=case.row[choice.weight]) for case in cases if case.row[choice.weight] > 0]
    if choice.follow_up:
        return _standing_for_the_lost(cases, truth.column, choice.follow_up)
    if cohort.choice.verified_by:
        unverified = [row for row in rows if _is_blank(row[truth.column])]
        return _standing_for_the_unverified(cases, unverified, cohort.choice.verified_by)
    return cases
