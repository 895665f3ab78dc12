"""The steps that a table seems to need, for the user to accept."""

from contextlib import suppress
from itertools import product

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.columns.dilutions import column_of_levels, is_named_like_level
from rocviewer.data.columns.identifiers import is_named_like_id
from rocviewer.data.columns.pooling import names_tests
from rocviewer.data.columns.redcap import record_column
from rocviewer.data.steps.hits import Hits, likely_hits
from rocviewer.data.steps.ids import first_rows, id_codes
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import UNIT_NAMES, Spread
from rocviewer.data.survey import Profile, Survey
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError

_MOST_ROWS = 200_000  # A long table shows its shape in these many of its rows.
_MOST_ID_COLUMNS = 6
_RESULT_WORDS = {"result", "results", "value", "ct", "cq", "conc", "concentration", "od", "signal", "score", "wert"}


def merging_offer(survey: Survey) -> Spread | Replicates | Hits | None:
    """The step to offer where an ID repeats: a spread if a column names a few tests, and otherwise a merge.

    The replicates of a dilution panel are never merged, but its summary has its hits and misses counted.
    """
    table = survey.table
    guess = survey.guess
    if any(is_named_like_level(column.name) for column in table.columns) and (hits := likely_hits(table)):
        return hits
    if table.is_merged or guess.groups or guess.count or guess.scores == (column_of_levels(table),):
        return None
    rows = np.flatnonzero(table.case_rows())[:_MOST_ROWS]
    if records := record_column(table):
        codes = id_codes((records, len(table)))
        codes = codes[codes >= 0]
        return Replicates(records.name) if len(np.unique(codes)) < len(codes) else None
    named = [
        profile.name
        for profile in survey.profiles
        if is_named_like_id(table.column(profile.name)) and profile.kind != "empty"
    ]
    for name in list(dict.fromkeys(filter(None, (guess.id, *named))))[:_MOST_ID_COLUMNS]:
        with suppress(InputError):
            ids = id_codes((table.column(name).picked(rows), len(rows)))
            distinct = np.count_nonzero(first_rows(ids) >= 0)
            if distinct > 1 and (ids >= 0).sum() - distinct > max(1, len(rows) // 50):
                if spread := _spread(survey, name, ids, rows):
                    return spread
                if name == guess.id:
                    return Replicates(name)
    return None


def _spread(survey: Survey, id_name: str, ids: np.ndarray, rows: np.ndarray) -> Spread | None:
    """The spread that the table needs, if any. The tests' names are a column that tells apart the rows of one ID."""
    table = survey.table
    others = [profile for profile in survey.profiles if profile.name != id_name]

    def tells_apart(profile: Profile) -> bool:
        column = table.column(profile.name)
        if folded(profile.name) in UNIT_NAMES or not (profile.kind == "words" or names_tests(column)):
            return False
        if is_named_like_id(column) and not names_tests(column):
            return False
        codes = id_codes((column.picked(rows), len(rows)))
        differs = (codes != codes[first_rows(ids)[ids]]) & (ids >= 0)
        later_rows = len(rows) - np.count_nonzero(first_rows(ids) >= 0)
        return bool(differs.sum() > later_rows / 4) and (names_tests(column) or not _counts_runs(column))

    names = sorted(filter(tells_apart, others), key=lambda profile: not names_tests(table.column(profile.name)))
    results = [
        profile
        for profile in others
        if names and profile is not names[0] and profile.kind in ("numbers", "yes/no", "words")
    ]
    named = [profile for profile in results if _RESULT_WORDS & set(words.name_words(profile.name).split())]
    values = (
        sorted(named, key=lambda profile: profile.kind != "numbers")
        or [profile for profile in results if profile.kind == "numbers"][-1:]
    )
    return Spread(id_name, names[0].name, values[0].name) if values else None


def _counts_runs(column: Column) -> bool:
    return bool(
        {"replicate", "rep", "run", "plate", "operator", "date", "day"} & set(words.name_words(column.name).split())
    )


def likely_join(ours: Table, own_id: str | None, theirs: Table) -> Join:
    """The join by the pair of columns that share the most IDs, or by the first columns if none share any."""

    def candidates(table: Table, preferred: str | None) -> list[tuple[Column, int]]:
        rows = np.flatnonzero(table.case_rows())[:_MOST_ROWS]
        ranked = sorted(table.columns, key=lambda column: (column.name != preferred, not is_named_like_id(column)))
        return [(column.picked(rows), len(rows)) for column in ranked[:_MOST_ID_COLUMNS]]

    def shared(our_part: tuple[Column, int], their_part: tuple[Column, int]) -> int:
        _, our_length = our_part
        with suppress(InputError):
            codes = id_codes(our_part, their_part)
            return int(np.count_nonzero(np.intersect1d(codes[:our_length], codes[our_length:]) >= 0))
        return 0

    our_parts = candidates(ours, own_id)
    their_parts = candidates(theirs, own_id)
    # A column of row numbers or ages shares values with anything, so the named IDs win whenever they match at all.
    if own_id and theirs.has(own_id) and shared(our_parts[0], their_parts[0]):
        our_parts = our_parts[:1]
        their_parts = their_parts[:1]
    elif own_id and any(shared(our_parts[0], part) for part in their_parts):
        our_parts = our_parts[:1]
    (our_column, _), (their_column, _) = max(product(our_parts, their_parts), key=lambda pair: shared(*pair))
    return Join(theirs, our_column.name, their_column.name)
