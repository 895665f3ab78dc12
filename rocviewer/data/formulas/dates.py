"""Dates as people write them, to numbers of days."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.support.batches import batches

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:[ t,]+[0-9]{1,2}:[0-9]{2}\S*(?: ?[ap]m)?)?"
_COMPACT = re.compile(r"(?P<year>(?:19|20)[0-9]{2})(?P<month>[0-9]{2})(?P<day>[0-9]{2})")
_SERIAL = re.compile(r"([0-9]{4,5})(?:[.,][0-9]+)?")
_SERIAL_ZERO = date(1899, 12, 30).toordinal()
_SERIALS = range(3654, 73051)  # 1910 to 2099. A smaller number is likelier a year or an age.
_NO_DATE_CODE = 9999
_MONTHS_IN_YEAR = 12
_FORMS = tuple(
    re.compile(pattern + _TIME)
    for pattern in (
        # A workbook's date cells are read as text in this first form.
        r"(?P<year>[0-9]{4})(?P<converted>[-/.])(?P<month>[0-9]{1,2})\2(?P<day>[0-9]{1,2})",
        r"(?P<day>[0-9]{1,2})\. ?(?P<month>[0-9]{1,2})\. ?(?P<year>[0-9]{4}|[0-9]{2})",
        r"(?P<a>[0-9]{1,2})([-/])(?P<b>[0-9]{1,2})\2(?P<year>[0-9]{4}|[0-9]{2})",
        r"(?P<day>[0-9]{1,2})[-. /]*(?P<month>[a-z]{3,9})[-., /]*(?P<year>[0-9]{4}|[0-9]{2})",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>[0-9]{1,2}),? (?P<year>[0-9]{4})",
    )
)


def _parts(text: str) -> dict[str, str] | None:
    text = text.strip().casefold()
    return next((match.groupdict() for form in _FORMS if (match := form.fullmatch(text))), None)


def is_date(text: str) -> bool:
    """Whether it is a date when read either day first or month first."""
    parts = _parts(text)
    return parts is not None and not all(np.isnan(_ordinal(parts, order)) for order in (True, False))


def is_date_or_number_for_one(text: str) -> bool:
    """Whether it is a date, or a number that is one where a date is wanted: 20230701, or a spreadsheet's serial."""
    return is_date(text) or not np.isnan(_ordinal(_number_parts(text, True), True))


def _number_parts(text: str, has_serials: bool) -> dict[str, str] | None:
    if compact := _COMPACT.fullmatch(text):
        return compact.groupdict()
    serial = _SERIAL.fullmatch(text) if has_serials else None
    if serial is None or int(serial[1]) not in _SERIALS or int(serial[1]) == _NO_DATE_CODE:
        return None
    day = date.fromordinal(_SERIAL_ZERO + int(serial[1]))
    return {"year": str(day.year), "month": str(day.month), "day": str(day.day), "converted": "yes"}


@dataclass(frozen=True)
class WrittenDates:
    """The distinct texts of one column in one file, each in its parts, or None if it is no date."""

    parts: list[dict[str, str] | None]

    @classmethod
    def of(cls, texts: list[str], has_serials: bool) -> "WrittenDates":
        """Takes these texts apart. With `has_serials`, a spreadsheet's number of a day is a date too."""
        return cls([_parts(text) or _number_parts(text, has_serials) for part in batches(texts) for text in part])

    def orders_shown(self) -> set[bool]:
        """The orders that the dates prove.

        True if a date such as 20/07/2023 has the day first, and False if one such as 07/20/2023 has not.
        """
        pairs = ((int(parts["a"]), int(parts["b"])) for parts in self.parts if parts and "a" in parts)
        return {a > _MONTHS_IN_YEAR for a, b in pairs if (a > _MONTHS_IN_YEAR) != (b > _MONTHS_IN_YEAR)}

    def depend_on_order(self) -> Mask:
        """Which texts would be another date with the month first than with the day first."""
        return np.array([bool(parts and "a" in parts and int(parts["a"]) != int(parts["b"])) for parts in self.parts])

    def look_swapped(self) -> Mask:
        """Which dates seem to have their day and month exchanged.

        A spreadsheet that expects the other order converts 01/07 wrongly, and leaves 20/07 as text.
        """
        converted = [parts if parts and parts.get("converted") else None for parts in self.parts]
        if not self.orders_shown() or any(int(parts["day"]) > _MONTHS_IN_YEAR for parts in converted if parts):
            return np.zeros(len(converted), np.bool_)
        return np.array([bool(parts and int(parts["day"]) != int(parts["month"])) for parts in converted])

    def days(self, day_first: bool, swaps: bool) -> Floats:
        """Each text as a number of days.

        NaN for what is no date. `swaps` exchanges day and month where a spreadsheet has converted them.
        """
        return np.array([_ordinal(_swapped(parts) if swaps else parts, day_first) for parts in self.parts], np.float64)

    def have_short_years(self) -> Mask:
        """Which texts give their year in two digits."""
        return np.array([bool(parts and len(parts["year"]) == 2) for parts in self.parts])


def _swapped(parts: dict[str, str] | None) -> dict[str, str] | None:
    if parts and parts.get("converted"):
        return parts | {"day": parts["month"], "month": parts["day"]}
    return parts


def years_text(days: Iterable[float]) -> str:
    """The years that these days span, such as "1931 to 2019"."""
    years = {date.fromordinal(int(day)).year for day in days}
    return f"{min(years)} to {max(years)}" if len(years) > 1 else str(min(years))


def _ordinal(parts: dict[str, str] | None, day_first: bool) -> float:
    if parts is None:
        return np.nan
    if "a" in parts:
        parts = parts | {"day": parts["a" if day_first else "b"], "month": parts["b" if day_first else "a"]}
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    try:
        month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
        return date(year, month, int(parts["day"])).toordinal()
    except ValueError:
        return np.nan
