"""Numbers whose sign cannot be told. A spreadsheet may show -4.5 as (4.5) or 4.5-, and a laboratory marks 4.5 so."""

import re
from collections.abc import Iterable

from rocviewer.support.errors import InputError, quoted, quoted_list

_MAY_BE_NEGATIVE = re.compile(r"\([0-9][0-9.,'’ ]*%?\)|[0-9][0-9.,'’]*%?[-−–]")
_FEWEST_FOR_A_STYLE = 3  # fewer are slips, which are left out like other stray text


def check_signs(column: str, texts: Iterable[str]) -> None:
    """Refuses a column with numbers such as (4.5) or 4.5-, since leaving out its negatives would bias the curve."""
    doubtful = list(dict.fromkeys(filter(_MAY_BE_NEGATIVE.fullmatch, texts)))
    if len(doubtful) >= _FEWEST_FOR_A_STYLE:
        raise InputError(
            f"{quoted(column)} has results such as {quoted_list(doubtful[:3])}, which may or may not be negative.",
            "Save negative numbers with a minus sign in front, and other numbers without brackets or a dash.",
        )
