"""A report's notices: the gravest on page 1, and the others at the end."""

from collections.abc import Iterator

from rocviewer.analyses.found.present import NOTICE
from rocviewer.analyses.together import Together
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block, Text, heading
from rocviewer.support.formatting import counted

_MOST_ON_PAGE_ONE = 3
_FURTHER = "Further notices"


def warnings_of(analyses: Together) -> list[Notice]:
    """The warnings, gravest first. What cannot be known is not among them, since page 1's finding says it."""
    return [notice for notice in analyses.notices_for_people() if notice.is_warning and notice.code != NOTICE]


def first_notices(analyses: Together) -> Iterator[Block]:
    """The gravest warnings, for page 1, and a pointer to any others."""
    warnings = warnings_of(analyses)
    yield from (Text(notice.text, "notice") for notice in warnings[:_MOST_ON_PAGE_ONE])
    if others := warnings[_MOST_ON_PAGE_ONE:]:
        yield Text(f"See the end for {counted(len(others), 'further notice')}.", "note")


def further_notices(analyses: Together) -> Iterator[Block]:
    """The section at the end, with the warnings that page 1 had no room for."""
    if others := warnings_of(analyses)[_MOST_ON_PAGE_ONE:]:
        yield heading(_FURTHER)
        yield from (Text(notice.text, "notice") for notice in others)
