"""The one error that bad input raises, worded for people who do not program."""

import difflib
import re
from collections.abc import Iterable, Sequence

from typing_extensions import override

from rocviewer.support.remedies import Remedy

_ABOUT_LETTERS = "If letters look wrong, choose another Encoding above the file's preview."


class InputError(Exception):
    """A refusal of bad input. `problem` names the cause and the place, and `advice` the way out.

    Where the advice suits only the window, `remedy` and its `details` give the way out for the command line to word.
    """

    step: object = None  # the step of preparation that failed, if one did
    may_be_garbled = False  # it quotes letters that another encoding would read differently

    def __init__(self, problem: str, advice: str = "", remedy: Remedy | None = None, **details: str) -> None:
        super().__init__(problem, advice, remedy)
        self.problem = problem
        self.cause = problem  # without the file and the step, for a dialog that is about them
        self.main_advice = advice
        self.remedy = remedy
        self.details = details

    @override
    def __str__(self) -> str:
        return f"{self.problem} {self.advice}".strip()

    @property
    def advice(self) -> str:
        """The way out, as the window gives it."""
        if self.may_be_garbled:
            return f"{self.main_advice} {_ABOUT_LETTERS}".strip()
        return self.main_advice

    def explaining(self, consequence: str) -> "InputError":
        """A plain error that says what this one leads to, and has the same way out."""
        error = InputError(f"{consequence} {self.problem}", self.main_advice, self.remedy, **self.details)
        error.may_be_garbled = self.may_be_garbled
        return error

    def within(self, place: str) -> "InputError":
        """Puts the file, step or term that the error is about in front of its problem, and returns the error."""
        self.problem = f"{place}: {self.problem.removeprefix(f'{place}: ')}"
        return self


def quoted(text: str, longest: int = 60) -> str:
    """A user's text for a message: in quotation marks, on one line, and cut to `longest` characters."""
    text = " ".join(text.split())
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    return f"“{text}”"


def listed(items: Sequence[str], most: int = 8, total: int | None = None) -> str:
    """Items as words in a sentence: `a, b and c`, or past `most` of them, `a, b and 7 more`."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    if rest:
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted_list(texts: Sequence[str], most: int = 8) -> str:
    """A user's texts as a list in a sentence, each in quotation marks."""
    return listed([quoted(text) for text in texts[:most]], most, len(texts))


def refuse_twin(wanted: str, first: str, known: Iterable[str]) -> None:
    """Refuses a column's name that matches another only when letter case is ignored.

    Of the columns `CRP` and `crp` the second became `crp (2)`, so `crp` must not quietly give the first.
    """
    for name in known:
        if re.fullmatch(rf"{re.escape(wanted)} \([0-9]+\)", name):
            raise InputError(
                f"The columns {quoted(first)} and {quoted(wanted)} differ only in letter case, "
                f"so the second is called {quoted(name)}.",
                f"Write {quoted(first)} or {quoted(name)}.",
            )


def nearest(wanted: str, known: Sequence[str]) -> str:
    """The known names most like a mistyped one, as a sentence."""
    folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(wanted.casefold(), folded, n=3, cutoff=0.5)
    if close and len(known) > 8:
        return f"The nearest are {quoted_list([folded[name] for name in close])}."
    ranked = [folded[name] for name in close] + [name for name in known if name.casefold() not in close]
    return f"It has {quoted_list(ranked)}."
