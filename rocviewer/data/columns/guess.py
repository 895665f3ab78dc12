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
_FEW_VALUES = 12  # A profile lists a column's values only up to so many.
_CELLS_READ = 40  # of the sampled texts, to tell dates and numbers from words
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
    """Looks at a sample of a table's rows, and guesses what its columns mean."""
    cases = np.flatnonzero(table.case_rows())
    rows = cases[np.unique(np.linspace(0, len(cases) - 1, _SAMPLED_ROWS).astype(np.int64))] if len(cases) else cases
    profiles = []
    for done, column in enumerate(table.columns):
        progress(done / len(table.columns))
        profile = _profile(column, rows, is_first=done == 0)
        has_blanks = len(profile.values) == 1 and not all(map(column.cell, rows))
        profiles.append(replace(profile, has_blanks=has_blanks, is_mostly_empty=_is_mostly_empty(column, rows)))
    return Survey(table, tuple(profiles), _with_id(table, _guess(table, profiles)))


def guess_with_truth(surveyed: Survey, name: str) -> ColumnChoice:
    """The guess again, given the column of the truth."""
    return _with_id(surveyed.table, _guess(surveyed.table, list(surveyed.profiles), name))


def _with_id(table: Table, guess: ColumnChoice) -> ColumnChoice:
    if guess.groups or guess.count or guess.is_dilution:
        return guess
    unused = [column for column in table.columns if column.name not in (guess.truth, *guess.scores)]
    return replace(guess, id=likely_id(unused, table.case_rows()))


def truth_labels(table: Table, name: str) -> tuple[Label, ...] | None:
    """A column's labels with their numbers of rows, or None where there are too many to list."""
    column_labels = read_labels(table.column(name), table.case_rows(), MAX_LABELS)
    return column_labels.labels if column_labels else None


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
    known = truth_labels(whole, choice.truth) if whole else None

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
        return _profile_of_numbers(column, column.numbers[rows], is_first)
    return _profile_of_texts(column, rows)


def _profile_of_numbers(column: Column, sample: np.ndarray, is_first: bool) -> Profile:
    numbers = sample[~np.isnan(sample)]
    distinct = np.unique(numbers)
    are_whole_and_unique = len(distinct) == len(numbers) > 10 and bool((distinct == np.round(distinct)).all())
    is_serial = are_whole_and_unique and is_first and (bool((np.diff(numbers) > 0).all()) or distinct[0] > 5000)
    values = frozenset(f"{value:g}" for value in distinct) if len(distinct) <= _FEW_VALUES else frozenset()
    earliest, latest = _COMPACT_DATES
    kind: ColumnKind
    if len(distinct) and earliest < distinct[0] <= distinct[-1] < latest and _are_compact_dates(distinct):
        kind = "dates"
    elif is_serial or (is_named_like_id(column) and not values):
        kind = "ID"
    elif values == {"0", "1"}:
        kind = "yes/no"
    else:
        kind = "numbers" if len(distinct) else "empty"
    return Profile(column.name, kind, values)


def _profile_of_texts(column: Column, rows: np.ndarray) -> Profile:
    sample = (words.plain(folded(column.cell(row))) for row in rows)
    cells = [cell for cell in sample if cell not in words.MISSING]
    texts = set(cells)
    values = frozenset(texts) if len(texts) <= _FEW_VALUES else frozenset()
    first_cells = cells[:_CELLS_READ]
    stride = len(cells) // _CELLS_READ + 1
    kind: ColumnKind
    if not cells:
        kind = "empty"
    elif texts <= words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS or texts in ({"0", "1"}, {"0.0", "1.0"}):
        kind = "yes/no"
    elif sum(map(is_date, first_cells)) > len(first_cells) / 2:
        kind = "dates"
    elif is_named_like_id(column) and (not values or len(texts) == len(cells)):
        kind = "ID"
    elif stride * sum(read_cell(cell) is not None for cell in cells[::stride]) > len(cells) / 4:
        kind = "numbers"
    else:
        kind = "words" if values else "text"
    return Profile(column.name, kind, values)


def _is_mostly_empty(column: Column, rows: np.ndarray) -> bool:
    if column.texts is None and column.numbers is not None:
        return bool(np.isnan(column.numbers[rows]).sum() > len(rows) / 2)
    return sum(folded(column.cell(row)) in words.MISSING for row in rows) > len(rows) / 2


def _are_compact_dates(numbers: np.ndarray) -> bool:
    """Whether all are dates such as 20250301."""
    return all(
        number % 1 == 0 and is_date(f"{number // 10000:.0f}-{number // 100 % 100:.0f}-{number % 100:.0f}")
        for number in numbers.tolist()
    )


def _describes_run(profile: Profile) -> bool:
    return profile.kind == "dates" or bool(_RUN_DETAILS.search(words.name_words(profile.name)))


def _is_follow_up(profile: Profile) -> bool:
    # It is only known afterwards, so it is no test, and no true condition by itself.
    return profile.kind == "numbers" and is_named_like_follow_up(profile.name)


def _is_covariate(profile: Profile) -> bool:
    return bool(profile.values) and is_named_like_covariate(profile.name)


def _is_toss_up(truth: Profile, profiles: list[Profile]) -> bool:
    """Whether it has only its two values to speak for it, and another column has as much."""
    merit = _truth_merit(truth, False)
    return 2 <= merit <= 2.5 and sum(_truth_merit(other, False) == merit for other in profiles) > 1


def _truth_merit(profile: Profile, is_last: bool) -> float:
    """How much speaks for this column as the truth: its name most, and then having just two values. 0 is nothing."""
    name = folded(profile.name)
    if _is_covariate(profile) and not _STRONG_TRUTH.search(name):
        return 0
    named = 0
    if _STRONG_TRUTH.search(name):
        named = 4
    elif _WEAK_TRUTH.search(name):
        named = 3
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
    merit: float = named
    if len(profile.values) == 2:
        merit += 2
    if profile.kind == "yes/no":
        merit += 0.5
    if is_last:
        merit += 0.25
    return merit


def _named_groups(titles: list[str]) -> ColumnChoice:
    """The positive and the negative group, but only where their titles say which has the condition."""
    positives = [title for title in titles if _POSITIVE_GROUP.fullmatch(folded(title))]
    negatives = [title for title in titles if _NEGATIVE_GROUP.fullmatch(folded(title))]
    is_plain = len(positives) == len(negatives) == 1
    return ColumnChoice(groups=(positives[0], negatives[0])) if is_plain else ColumnChoice()


def _guess(table: Table, profiles: list[Profile], likely_truth: str = "") -> ColumnChoice:
    if not likely_truth and len(titles := group_titles(table)) > 1:
        return _named_groups(titles)
    every_column = profiles
    pooled = pooled_tests(table.columns, table.case_rows())
    pooling = pooled.column if pooled else None
    details = {column.name for column in table.columns if column.detail_of} - {likely_truth}
    profiles = [profile for profile in profiles if profile.name not in details]
    profiles = [profile for profile in profiles if not _describes_run(profile) and profile.name != pooling] or profiles
    profiles = [profile for profile in profiles if not _is_follow_up(profile)] or profiles
    profiles = [profile for profile in profiles if not is_named_like_sampling_weight(profile.name)] or profiles
    measured = [profile.name for profile in profiles if profile.kind == "numbers"]
    truth = max(
        profiles, key=lambda profile: (profile.name == likely_truth, _truth_merit(profile, profile is profiles[-1]))
    )
    if panel := _dilution_panel(table, profiles, truth):
        return panel
    if not _truth_merit(truth, False) or (not likely_truth and _is_toss_up(truth, profiles)):
        by_group = _named_groups(measured)
        if by_group.groups:
            return by_group
        return ColumnChoice(scores=_tests(table, [profile for profile in profiles if profile.kind == "numbers"]))
    count = next((name for name in measured if _is_count(table, name)), None)
    scores = _tests_beside(table, every_column, (truth.name, count, pooling))
    return with_plain_pair(ColumnChoice(truth.name, scores=scores, count=count), truth_labels(table, truth.name))


def with_likely_tests(surveyed: Survey, choice: ColumnChoice) -> ColumnChoice:
    """The choice with the tests that are likely now that the user has said which column is the truth."""
    taken = choice.truth, choice.count, *choice.weight_roles
    return replace(choice, scores=_tests_beside(surveyed.table, list(surveyed.profiles), taken))


def _tests_beside(table: Table, profiles: list[Profile], taken: tuple[str | None, ...]) -> tuple[str, ...]:
    others = [profile for profile in profiles if profile.name not in taken]
    if len(others) == 1 and others[0].kind in ("numbers", "yes/no", "words"):
        return (others[0].name,)  # The file holds nothing else, so even an age is meant as its test.
    details = {column.name for column in table.columns if column.detail_of}
    candidates = [
        profile
        for profile in others
        if not (
            profile.name in details
            or _describes_run(profile)
            or _is_follow_up(profile)
            or is_named_like_sampling_weight(profile.name)
        )
    ]
    return _tests(table, [profile for profile in candidates if len(profile.values) != 1] or candidates)


def _tests(table: Table, candidates: list[Profile]) -> tuple[str, ...]:
    candidates = [profile for profile in candidates if not is_named_like_id(table.column(profile.name))]
    capitals_stand_out = not all(column.name.isupper() for column in table.columns)
    return likely_tests(candidates, table.is_merged, capitals_stand_out)


def _dilution_panel(table: Table, profiles: list[Profile], truth: Profile) -> ColumnChoice | None:
    """The choice for a dilution panel, if the table seems to be one.

    The level is the only test, and the truth is the result or else the signal. A diagnosis makes it no panel.
    """
    count = next(
        (profile.name for profile in profiles if profile.kind == "numbers" and _is_count(table, profile.name)), None
    )
    level = column_of_levels(table, count)
    hits = [
        profile.name
        for profile in profiles
        if not profile.has_blanks and list(profile.values) in (["detected"], ["positive"])
    ]
    levels = [profile.name for profile in profiles if profile.kind == "numbers" and is_named_like_level(profile.name)]
    if hits and levels and _truth_merit(truth, False) <= 1:  # The check of a claimed limit often has no miss.
        return ColumnChoice(hits[0], scores=(level or levels[0],), count=count)
    if level is None:
        return None
    is_result = truth.name != level and _truth_merit(truth, False) > 1
    if is_result and _STRONG_TRUTH.search(folded(truth.name)):
        return None
    signals = [profile.name for profile in profiles if profile.name != level and is_named_like_cycle(profile.name)]
    if is_result and truth.name not in signals:
        if not (_HIT_OR_MISS.search(folded(truth.name)) or any("detect" in value for value in truth.values)):
            return None
        return with_plain_pair(ColumnChoice(truth.name, scores=(level,), count=count), truth_labels(table, truth.name))
    return ColumnChoice(signals[0], scores=(level,), count=count, is_dilution=True) if signals else None


def _is_count(table: Table, name: str) -> bool:
    """Whether it is named like counts, in a small table whose other columns never repeat a combination."""
    if not _COUNT.fullmatch(folded(name)) or len(table) > 200 or len(table.columns) > 4:
        return False
    others = [column for column in table.columns if column.name != name]
    combinations = {tuple(column.cell(row) for column in others) for row in range(len(table))}
    return len(others) > 1 and len(combinations) == len(table) and not any(map(is_named_like_id, others))
