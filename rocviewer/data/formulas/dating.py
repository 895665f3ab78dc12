"""Reads a formula's dates file by file, since each has its own order of day and month."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.formulas.dates import WrittenDates, years_text
from rocviewer.data.formulas.values import Words, column_words
from rocviewer.data.notice import Notice
from rocviewer.data.questions import DATE_ORDER, MIXED_DATES, Choice, Question, Unanswered
from rocviewer.data.steps.origins import Origin, origins_of
from rocviewer.data.steps.step import History
from rocviewer.data.table import Table, folded
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted

# These programs count their days from other years than a spreadsheet does.
_WITHOUT_SERIALS = (".sav", ".zsav", ".por", ".dta", ".xpt", ".sas7bdat", ".rds", ".rdata", ".rda")
_ORDERS = Choice("day-first", "Day first: 03/04 is 3 April"), Choice("month-first", "Month first: 03/04 is March 4")


@dataclass
class DateReader:
    """Turns a formula's dates into numbers of days, and collects the doubts about them.

    Until its question is answered, a date is read day first and unswapped. Without a history it is refused.
    """

    table: Table
    rows: Mask  # Only these raise questions and cautions.
    history: History | None
    day_first: bool | None
    questions: list[Question] = field(default_factory=list)
    cautions: list[Notice] = field(default_factory=list)

    def of_constant(self, text: str) -> Floats:
        """The day of a date that the formula itself gives, as an array of one value."""
        dates = WrittenDates.of([text], has_serials=True)
        day_first = _only(dates.orders_shown())
        if day_first is None and dates.depend_on_order().any():
            seen = f"The formula's date {quoted(text)} could have the day or the month first"
            day_first = self._order(Question(DATE_ORDER, text, seen, _ORDERS, has_likeliest=False))
        days = dates.days(bool(day_first), swaps=False)
        self._note_short_years(text, days[dates.have_short_years()])
        return days

    def of_cells(self, name: str, cells: Words) -> Floats:
        """The day in each row of a column of dates, or NaN where there is none."""
        codes = np.broadcast_to(cells.codes, len(self.table))
        days = np.full(len(self.table), np.nan)
        for origin in origins_of(self.table, name, self.history.steps if self.history else ()):
            rows = origin.rows & (codes >= 0)
            present, places = np.unique(codes[rows], return_inverse=True)
            if len(present):
                is_used = np.isin(present, codes[rows & self.rows])
                texts = [cells.texts[code] for code in present.tolist()]
                days[rows] = self._in_file(name, origin, texts, is_used)[places]
        if len(unread := np.flatnonzero(self.rows & (codes >= 0) & np.isnan(days))):
            message = f"{name}: {counted(len(unread), 'cell')} could not be read as a date, and counted as missing"
            self.cautions.append(Notice("unreadable", f"{message} ({self.table.rows_text(unread)})."))
        return days

    def _in_file(self, name: str, origin: Origin, texts: list[str], is_used: Mask) -> Floats:
        file = origin.file
        # A joined file's rows that found no case show its order too.
        others = column_words(origin.column, len(file), ()).texts if origin.column else []
        has_serials = PurePath(file.source.name).suffix.casefold() not in _WITHOUT_SERIALS
        dates = WrittenDates.of([*texts, *others], has_serials)
        is_used = np.pad(is_used, (0, len(others)))
        subject = f"{folded(name)}: {file.sha256} {file.found.sheet or ''}"
        place = f"{quoted(name)} of {file.source.name}"
        day_first = _only(dates.orders_shown())
        if day_first is None and len(doubtful := np.flatnonzero(dates.depend_on_order() & is_used)):
            seen = f"The dates in {place} could have the day or the month first"
            examples = tuple(texts[index] for index in doubtful[:3])
            question = Question(
                DATE_ORDER, subject, seen, _ORDERS, name, examples, quotes_cells=True, has_likeliest=False
            )
            day_first = self._order(question)
        swaps = False
        if (dates.look_swapped() & is_used).any():
            swaps = self._answer(_ask_swap(name, place, subject), "keep") == "swap"
        days = dates.days(bool(day_first), swaps)
        self._note_short_years(name, days[dates.have_short_years() & is_used])
        return days

    def _order(self, question: Question) -> bool:
        if self.day_first is not None:
            return self.day_first
        return self._answer(question, "day-first") == "day-first"

    def _answer(self, question: Question, meanwhile: str) -> str:
        if self.history is None:
            raise Unanswered(question)
        answer = question.answer_among(self.history.answers)
        choice = answer.choice if answer else meanwhile
        self.questions.append(replace(question, read_as=choice))
        return choice

    def _note_short_years(self, name: str, days: Floats) -> None:
        if len(days := days[~np.isnan(days)]):
            self.cautions.append(Notice("short-years", f"{name}: years of two digits were read as {years_text(days)}."))


def _only(orders: set[bool]) -> bool | None:
    return next(iter(orders)) if len(orders) == 1 else None


def _ask_swap(name: str, place: str, subject: str) -> Question:
    seen = (
        f"{place} mixes date cells with dates left as text, and no date cell is after the 12th of its month. "
        "A spreadsheet has probably swapped their day and month"
    )
    choices = (
        Choice("swap", "Swap them back: a cell of 7 January means 1 July"),
        Choice("keep", "The date cells are right"),
    )
    return Question(MIXED_DATES, subject, seen, choices, name)
