"""First guesses at what a table's columns mean, for the user to confirm."""

import re
from dataclasses import replace

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.cells.label import Label, with_plain_pair
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.dilutions import column_of_levels, is_named_like_cycle, is_named_like_level
from rocviewer.data.columns.identifiers import is_named_like_id, likely_id, names_cases
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.columns.likely_tests import likely_tests
from rocviewer.data.columns.named_like import (
    is_named_like_condition,
    is_named_like_covariate,
    is_named_like_sampling_weight,
)
from rocviewer.data.columns.pooling import pooled_tests
from rocviewer.data.columns.truth import MAX_LABELS
from rocviewer.data.doubtful_rows import is_rounded
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.subcolumns import group_titles
from rocviewer.data.survey import ColumnKind, Profile, Survey
from rocviewer.data.table import Column, Table, folded
from rocviewer.data.weighting.follow_up_guess import is_named_like_follow_up
from rocviewer.support.progress import Progress, no_progress

_SAMPLED_ROWS = 400
_COMPACT_DATES = 19_000_000, 21_000_000
_STRONG_TRUTH = re.compile(
    r"truth|true|outcome|diagnos|disease|reference|gold|biops|histolog|condition|culture|actual|comparator|predicate"
)
_WEAK_TRUTH = re.compile(r"status|class|label|result|group|type|categor|target|cancer|^d$|^y$")
_BACKGROUND = re.compile(r"sex|gender|age|year|date|site|batch|lot|plate")
# These say who measured, when and on what. They are never the truth, nor a test.
_RUN_DETAILS = re.compile(
    r"\b(?:operator|technician|tech|technologist|user|analyst|initials|(?:performed|run|tested|entered|verified) by"
    r"|instrument|analy[sz]er|device|run|rack|position|well|replicate|rep|date|datum|time ?stamp|units?)$"
    r"|^(?:date|run)\b"
)
_COUNT = re.compile(r"counts?|cases|n|freq|frequency|number of cases|replicates")
_HIT_OR_MISS = re.compile(r"result|hit|detect|call|interpret")
_POSITIVE_GROUP = re.compile(r"patients?|cases?|diseased?|pos(itives?)?|abnormal|malignant|affected|sick")
_NEGATIVE_GROUP = re.compile(r"controls?|healthy|neg(atives?)?|normals?|benign|unaffected")


def survey(table: Table, progress: Progress = no_progress) -> Survey:
    cases = np.flatnonzero(table.case_rows())
    rows = cases[np.unique(np.linspace(0, len(cases) - 1, _SAMPLED_ROWS).astype(np.int64))] if len(cases) else cases
    profiles = []
    for done, column in enumerate(table.columns):
        progress(done / len(table.columns))
        profile = _profile(column, rows, is_first=done == 0)
        has_blanks = len(profile.values) == 1 and not all(map(column.cell, rows))
        profiles.append(replace(profile, has_blanks=has_blanks, is_mostly_empty=_is_mostly_empty(column, rows)))
    return Survey(table, tuple(profiles), _with_id(table, _guess(table, profiles)))


def guess_with_truth(found: Survey, name: str) -> ColumnChoice:
    """The guess again, given the column of the truth."""
    return _with_id(found.table, _guess(found.table, list(found.profiles), name))


def _with_id(table: Table, guess: ColumnChoice) -> ColumnChoice:
    if guess.groups or guess.count or guess.is_dilution:
        return guess
    unused = [column for column in table.columns if column.name not in (guess.truth, *guess.scores)]
    return replace(guess, id=likely_id(unused, table.case_rows()))


def truth_labels(table: Table, name: str) -> tuple[Label, ...] | None:
    """A column's labels with their numbers of rows, or None where there are too many to list."""
    found = read_labels(table.column(name), table.case_rows(), MAX_LABELS)
    return found.labels if found else None


def with_labels_in(table: Table, choice: ColumnChoice, whole: Table | None = None) -> ColumnChoice:
    """Drops the chosen labels that this table lacks. One that `whole` lacks too is kept, so that it is refused."""
    if (
        choice.groups
        or choice.truth is None
        or not table.has(choice.truth)
        or (max(len(choice.positive), len(choice.negative)) < 2 and choice.follow_up is None)
    ):
        return choice
    present = truth_labels(table, choice.truth) or ()
    known = whole and truth_labels(whole, choice.truth)

    def is_lacking(text: str) -> bool:
        is_known = whole is None or any(label.answers_to(text) for label in known or ())
        return is_known and not any(label.answers_to(text) for label in present)

    def kept(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(text for text in texts if not is_lacking(text)) or texts

    if follow_up := choice.follow_up:
        # A cohort may well have no competing event, or nobody without an event.
        competing = tuple(text for text in follow_up.competing if not is_lacking(text))
        choice = replace(choice, follow_up=replace(follow_up, competing=competing))
    return replace(choice, positive=kept(choice.positive), negative=kept(choice.negative))


def _profile(column: Column, rows: np.ndarray, is_first: bool) -> Profile:
    if names_cases(column) and len(rows) and is_rounded(column.cell(rows[0])):
        return Profile(column.name, "ID", frozenset())
    if column.texts is None and column.numbers is not None and not column.labels:
        numbers = column.numbers[rows]
        numbers = numbers[~np.isnan(numbers)]
        distinct = np.unique(numbers)
        whole = len(distinct) == len(numbers) > 10 and bool((distinct == np.round(distinct)).all())
        is_serial = whole and is_first and (bool((np.diff(numbers) > 0).all()) or distinct[0] > 5000)
        values = frozenset(f"{value:g}" for value in distinct) if len(distinct) <= 12 else frozenset()
        kind: ColumnKind = "yes/no" if values == {"0", "1"} else "numbers" if len(distinct) else "empty"
        if (
            len(distinct)
            and _COMPACT_DATES[0] < distinct[0] <= distinct[-1] < _COMPACT_DATES[1]
            and _are_compact_dates(distinct)
        ):
            return Profile(column.name, "dates", values)
        return Profile(column.name, "ID" if is_serial or (is_named_like_id(column) and not values) else kind, values)
    cells = [cell for cell in (words.plain(folded(column.cell(row))) for row in rows) if cell not in words.MISSING]
    texts = set(cells)
    values = frozenset(texts) if len(texts) <= 12 else frozenset()
    if not cells:
        kind = "empty"
    elif texts <= words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS or texts in ({"0", "1"}, {"0.0", "1.0"}):
        kind = "yes/no"
    elif sum(map(is_date, cells[:40])) > len(cells[:40]) / 2:
        kind = "dates"
    elif is_named_like_id(column) and (not values or len(texts) == len(cells)):
        kind = "ID"
    elif sum(read_cell(cell) is not None for cell in cells[:: len(cells) // 40 + 1]) * (len(cells) // 40 + 1) > (
        len(cells) / 4
    ):
        kind = "numbers"
    else:
        kind = "words" if values else "text"
    return Profile(column.name, kind, values)


def _is_mostly_empty(column: Column, rows: np.ndarray) -> bool:
    if column.texts is None and column.numbers is not None:
        return bool(np.isnan(column.numbers[rows]).sum() > len(rows) / 2)
    return sum(folded(column.cell(row)) in words.MISSING for row in rows) > len(rows) / 2


def _are_compact_dates(numbers: np.ndarray) -> bool:
    """Such as 20250301."""
    return all(
        number % 1 == 0 and is_date(f"{number // 10000:.0f}-{number // 100 % 100:.0f}-{number % 100:.0f}")
        for number in numbers.tolist()
    )


def _describes_run(profile: Profile) -> bool:
    return profile.kind == "dates" or bool(_RUN_DETAILS.search(words.name_words(profile.name)))


def _is_follow_up(profile: Profile) -> bool:
    """It is only known afterwards, so it is no test, and no true condition by itself."""
    return profile.kind == "numbers" and is_named_like_follow_up(profile.name)


def _is_covariate(profile: Profile) -> bool:
    return bool(profile.values) and is_named_like_covariate(profile.name)


def _is_toss_up(truth: Profile, profiles: list[Profile]) -> bool:
    """Whether it has only its two values to speak for it, and another column has as much."""
    merit = _truth_merit(truth, False)
    return 2 <= merit <= 2.5 and sum(_truth_merit(other, False) == merit for other in profiles) > 1


def _truth_merit(profile: Profile, is_last: bool) -> float:
    name = folded(profile.name)
    if _is_covariate(profile) and not _STRONG_TRUTH.search(name):
        return 0
    named = 4 if _STRONG_TRUTH.search(name) else 3 if _WEAK_TRUTH.search(name) else 0
    if len(profile.values) == 1 and profile.has_blanks and (named or is_named_like_condition(profile.name)):
        return (named or 1) + 1.75  # A registry leaves the other class blank.
    if len(profile.values) == 1 and _STRONG_TRUTH.search(name):
        return 0.1  # if nothing better is found, the user is told that a class is missing
    if len(profile.values) < 2 or _BACKGROUND.fullmatch(name) or profile.kind == "ID":
        return 0
    if not named and len(profile.values) == 2 and is_named_like_condition(profile.name):
        named = 1
    if len(profile.values) > 2 and not named:
        return 0.5 if profile.kind == "words" else 0
    return named + 2 * (len(profile.values) == 2) + 0.5 * (profile.kind == "yes/no") + 0.25 * is_last


def _prism_groups(titles: list[str]) -> ColumnChoice:
    """Only where their titles say which has the condition."""
    positives = [title for title in titles if _POSITIVE_GROUP.fullmatch(folded(title))]
    negatives = [title for title in titles if _NEGATIVE_GROUP.fullmatch(folded(title))]
    is_plain = len(positives) == len(negatives) == 1
    return ColumnChoice(groups=(positives[0], negatives[0])) if is_plain else ColumnChoice()


def _guess(table: Table, profiles: list[Profile], likely_truth: str = "") -> ColumnChoice:
    if not likely_truth and len(titles := group_titles(table)) > 1:
        return _prism_groups(titles)
    every_column = profiles
    names = pooled_tests(table.columns, table.case_rows())
    details = {column.name for column in table.columns if column.detail_of} - {likely_truth}
    profiles = [one for one in profiles if one.name not in details]
    profiles = [
        one for one in profiles if not _describes_run(one) and not (names and one.name == names.column)
    ] or profiles
    profiles = [one for one in profiles if not _is_follow_up(one)] or profiles
    profiles = [one for one in profiles if not is_named_like_sampling_weight(one.name)] or profiles
    measured = [profile.name for profile in profiles if profile.kind == "numbers"]
    truth = max(profiles, key=lambda one: (one.name == likely_truth, _truth_merit(one, one is profiles[-1])))
    if panel := _dilution_panel(table, profiles, truth):
        return panel
    if not _truth_merit(truth, False) or (not likely_truth and _is_toss_up(truth, profiles)):
        sides = [
            [name for name in measured if side.fullmatch(folded(name))] for side in (_POSITIVE_GROUP, _NEGATIVE_GROUP)
        ]
        if len(sides[0]) == len(sides[1]) == 1:
            return ColumnChoice(groups=(sides[0][0], sides[1][0]))
        return ColumnChoice(scores=_tests(table, [one for one in profiles if one.kind == "numbers"]))
    count = next((name for name in measured if _is_count(table, name)), None)
    pooling = names.column if names else None
    scores = _tests_beside(table, every_column, (truth.name, count, pooling))
    return with_plain_pair(ColumnChoice(truth.name, scores=scores, count=count), truth_labels(table, truth.name))


def with_likely_tests(found: Survey, choice: ColumnChoice) -> ColumnChoice:
    """With the tests that are likely now that the user has said which column is the truth."""
    taken = choice.truth, choice.count, *choice.weight_roles
    return replace(choice, scores=_tests_beside(found.table, list(found.profiles), taken))


def _tests_beside(table: Table, profiles: list[Profile], taken: tuple[str | None, ...]) -> tuple[str, ...]:
    others = [one for one in profiles if one.name not in taken]
    if len(others) == 1 and others[0].kind in ("numbers", "yes/no", "words"):
        return (others[0].name,)  # The file holds nothing else, so even an age is meant as its test.
    details = {column.name for column in table.columns if column.detail_of}
    candidates = [
        one
        for one in others
        if not (
            one.name in details or _describes_run(one) or _is_follow_up(one) or is_named_like_sampling_weight(one.name)
        )
    ]
    return _tests(table, [one for one in candidates if len(one.values) != 1] or candidates)


def _tests(table: Table, candidates: list[Profile]) -> tuple[str, ...]:
    candidates = [one for one in candidates if not is_named_like_id(table.column(one.name))]
    capitals_stand_out = not all(column.name.isupper() for column in table.columns)
    return likely_tests(candidates, table.is_merged, capitals_stand_out)


def _dilution_panel(table: Table, profiles: list[Profile], truth: Profile) -> ColumnChoice | None:
    """The level is the only test, and the truth is the result or else the signal. A diagnosis makes it no panel."""
    count = next((one.name for one in profiles if one.kind == "numbers" and _is_count(table, one.name)), None)
    level = column_of_levels(table, count)
    hits = [one.name for one in profiles if not one.has_blanks and list(one.values) in (["detected"], ["positive"])]
    levels = [one.name for one in profiles if one.kind == "numbers" and is_named_like_level(one.name)]
    if hits and levels and _truth_merit(truth, False) <= 1:  # The check of a claimed limit often has no miss.
        return ColumnChoice(hits[0], scores=(level or levels[0],), count=count)
    if level is None:
        return None
    is_result = truth.name != level and _truth_merit(truth, False) > 1
    if is_result and _STRONG_TRUTH.search(folded(truth.name)):
        return None
    signals = [one.name for one in profiles if one.name != level and is_named_like_cycle(one.name)]
    if is_result and truth.name not in signals:
        if not (_HIT_OR_MISS.search(folded(truth.name)) or any("detect" in value for value in truth.values)):
            return None
        return with_plain_pair(ColumnChoice(truth.name, scores=(level,), count=count), truth_labels(table, truth.name))
    return ColumnChoice(signals[0], scores=(level,), count=count, is_dilution=True) if signals else None


def _is_count(table: Table, name: str) -> bool:
    """Named like one, in a small table whose other columns never repeat a combination."""
    if not _COUNT.fullmatch(folded(name)) or len(table) > 200 or len(table.columns) > 4:
        return False
    others = [column for column in table.columns if column.name != name]
    combinations = {tuple(column.cell(row) for column in others) for row in range(len(table))}
    return len(others) > 1 and len(combinations) == len(table) and not any(map(is_named_like_id, others))
