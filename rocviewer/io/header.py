"""Which of a table's first rows is its header, if any."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import folded
from rocviewer.support.remedies import Remedy

HEAD_ROWS = 500
_COLUMNS_JUDGED = 60
_FEW_ROWS = 12
_DATA_ROWS_THAT_END_SEARCH = 3
_SIGNS_IN_BRACKETS = re.compile(r"[(\[][-+±/−–]+[)\]]")  # such as the weak positive (+), which is no unit
Rows = Sequence[Sequence[str]]


@lru_cache(maxsize=4096)
def _is_number(cell: str) -> bool:
    measurement = read_cell(cell)
    # "25OHD" and "5-HT" are names; a number with a unit has a space or a known unit.
    return measurement is not None and (not measurement.unit or bool(words.UNIT.fullmatch(measurement.unit)))


def _shape(cell: str) -> str:
    """A cell with each run of letters as `a` and each run of digits as `9`, so that S001 is like S002."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell))


@dataclass(frozen=True)
class _Profile:
    """What a column's ordinary cells look like."""

    numeric: bool
    labels: frozenset[str]
    shape: str | None  # of codes such as S001

    @classmethod
    def of(cls, cells: list[str]) -> "_Profile":
        # Titles and headers are at the top, so up to 50 cells of the lower half are judged.
        sample = cells[len(cells) // 2 :: len(cells) // 100 + 1]
        lower = [cell for cell in sample if folded(cell) not in words.MISSING] or cells
        if sum(map(_is_number, lower)) >= len(lower) / 2:
            return cls(True, frozenset(), None)
        tally = Counter(map(folded, cells))
        labels = frozenset(label for label, times in tally.items() if times > 1)
        if sum(tally[label] for label in labels) < len(cells) / 2:
            labels = frozenset()
        shape, times = Counter(map(_shape, lower)).most_common(1)[0]
        return cls(False, labels, shape if "9" in shape and times > len(lower) / 2 else None)

    def fit(self, cell: str) -> int:
        """1 for a cell like the others, -1 for one unlike them, 0 where that cannot be told."""
        word = folded(cell)
        if word in words.MISSING:
            return 0
        if self.numeric:
            if _is_number(cell):
                return 1
            is_result = word in words.UNQUANTIFIED or word in words.MISSING_AMONG_NUMBERS or word in words.LOWEST
            # "No" and "Si" are also names of columns.
            return 0 if is_result and word not in words.YES_OR_NO else -1
        if self.labels:
            return 1 if word in self.labels else -1
        if self.shape is None:
            return 0
        return 1 if _shape(cell) == self.shape else -1


def is_units_row(row: Sequence[str]) -> bool:
    """Whether a row gives the columns' units: it has no number, and a third of its cells or more are units."""
    cells = [cell.strip() for cell in row if cell.strip() and folded(cell) not in words.MISSING | {"-"}]
    cells = [cell for cell in cells if not _SIGNS_IN_BRACKETS.fullmatch(cell)]
    units = sum(bool(words.UNIT.fullmatch(cell)) for cell in cells)
    return units > 0 and units >= len(cells) / 3 and not any(map(_is_number, cells))


def find_header(rows: Rows) -> tuple[int | None, int]:
    """The index of the header row, or None, and the index of the first row of data."""
    filled = {place: [cell.strip() for cell in row] for place, row in enumerate(rows) if any(map(str.strip, row))}
    if not filled:
        return None, len(rows)
    if len(filled) == 1 and not any(map(_is_number, *filled.values())):
        return min(filled), min(filled) + 1
    profiles = _profiles(list(filled.values()))
    best = None
    best_merit = 0
    first_data = None
    data_rows = 0  # since the best header so far
    for place, row in filled.items():
        cells = {column: row[column] for column in profiles if column < len(row) and row[column]}
        if len(cells) <= len(profiles) / 2 and not _could_name_first_columns(cells, profiles):
            continue
        fits = [profiles[column].fit(cell) for column, cell in cells.items()]
        if sum(fits) > 0 and not _names_numbered_columns(cells, profiles, place == next(iter(filled))):
            if first_data is None:
                first_data = place
            data_rows += 1
            if data_rows == _DATA_ROWS_THAT_END_SEARCH:
                break
            continue
        merit = max(1, sum(fit <= 0 for fit in fits) - sum(fit > 0 for fit in fits))
        if not _could_be_names(cells, fits, profiles) or (best is not None and is_units_row(row)):
            continue
        # Of equally good rows the last wins, since titles come first; but after data has begun, only a better one.
        has_data_begun = first_data is not None
        merit_to_beat = max(best_merit, len(profiles) / 2 if has_data_begun else 0)
        is_rival = merit == best_merit and not has_data_begun and -1 in fits
        if merit > merit_to_beat or (is_rival and not _is_odd_case(cells, profiles, len(filled))):
            best = place
            best_merit = merit
            first_data = None
            data_rows = 0
    if best is not None:
        return best, best + 1
    wide = (place for place, row in filled.items() if sum(map(bool, row)) > 1 and not row[0].startswith("#"))
    return None, next(wide, next(iter(filled)))


def _could_be_names(cells: dict[int, str], fits: list[int], profiles: dict[int, _Profile]) -> bool:
    """Whether a row has a word, and a cell unlike its column. Without numbers or labels to differ from, any row may."""
    if -1 in fits:
        return not all(map(_is_number, cells.values()))
    return not any(profile.numeric or profile.labels for profile in profiles.values())


def _profiles(rows: list[list[str]]) -> dict[int, _Profile]:
    """What the cells look like in each column that a sizeable share of the rows use."""
    width = max(map(len, rows))
    profiles: dict[int, _Profile] = {}
    for column in range(width):
        cells = [row[column] for row in rows if column < len(row) and row[column]]
        if len(cells) > max(1, len(rows) / 10) or (cells and len(rows) < 3):
            profiles[column] = _Profile.of(cells)
        if len(profiles) == _COLUMNS_JUDGED:
            break
    return profiles


def _is_odd_case(cells: dict[int, str], profiles: dict[int, _Profile], rows: int) -> bool:
    """Whether a row under a likely header is only a case that is unlike the others, such as `unsure, NA`."""
    # Among a few rows of words, any label may well occur only once.
    if rows < _FEW_ROWS and not any(profile.numeric or profile.shape for profile in profiles.values()):
        return True

    def is_result(column: int, word: str) -> bool:
        if word in words.MISSING or word in words.EQUIVOCAL or word in words.INVALID:
            return True
        # Over numbers, "Positive" names a group.
        return not profiles[column].numeric and (word in words.POSITIVE_RESULTS or word in words.NEGATIVE_RESULTS)

    return sum(is_result(column, folded(cell)) for column, cell in cells.items()) >= len(cells) / 2


def _could_name_first_columns(cells: dict[int, str], profiles: dict[int, _Profile]) -> bool:
    """Whether a short row is all names.

    A header that is too short for its rows must still be found, so that those rows are refused.
    """
    return len(cells) >= 2 and all(profiles[column].fit(cell) < 0 for column, cell in cells.items())


def _names_numbered_columns(cells: dict[int, str], profiles: dict[int, _Profile], is_first: bool) -> bool:
    """Whether the first row is a header though it holds numbers.

    `Sample, Class, 450, 620`: wavelengths or years as names, beside words that no other row has.
    """
    worded = [profiles[column].fit(cell) for column, cell in cells.items() if not _is_number(cell)]
    numbers = [cell for cell in cells.values() if _is_number(cell)]
    in_order = all(cell.isdigit() for cell in numbers) and numbers == sorted(set(numbers), key=int)
    return is_first and -1 in worded and 1 not in worded and in_order


def locate(rows: Rows, header_row: int | None) -> tuple[int | None, int]:
    """The indices of the header and the first row of data, by `header_row` if the user gave it; 0 means no header."""
    if header_row is None:
        return find_header(rows)
    if header_row == 0:
        return None, 0
    if header_row > len(rows) or not any(map(str.strip, rows[header_row - 1])):
        raise ReadingError(
            f"Row {header_row} is empty, so it cannot be the header.",
            "Choose the row with the column names.",
            Remedy.CHOOSE_HEADER_ROW,
        )
    return header_row - 1, header_row
