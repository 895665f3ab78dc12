"""Shares strips out among pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QPainter

from rocviewer.document.blocks import Text

Paint = Callable[[QPainter, float, float], None]
_EMPTIEST = 0.3  # the share of a page that may stay empty to keep strips together


@dataclass(frozen=True)
class Strip:
    """A piece of known height that a page break never cuts."""

    height: float
    paint: Paint
    space_above: float = 0  # dropped at the top of a page
    keep_with_next: bool = False
    may_end_page: bool = False  # Although it is kept with the next, it can end a page that would be too empty.
    never_alone: bool = False  # It takes the strip before it to its page: a signature must show what was signed.
    header: "Strip | None" = None  # repeated if this strip starts a page
    starts_page: bool = False
    may_run_on: bool = False  # It starts no page if the last would then be too empty.
    footer: str = ""
    heading: Text | None = None  # for the list of contents
    lowered: "Callable[[float], Strip] | None" = None  # the same, with its pictures less tall by this much


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.space_above + strip.height for strip in strips)


def _chain(pieces: Sequence[Strip], start: int) -> list[Strip]:
    """The strip at `start`, with those after it that should share its page."""
    end = start
    while end + 1 < len(pieces) and (pieces[end].keep_with_next or pieces[end + 1].never_alone):
        end += 1
    return list(pieces[start : end + 1])


def _squeezed(chain: list[Strip], left: float) -> list[Strip]:
    """As much of the chain as fits in what is left of a page, where a picture may shrink to help.

    It never ends in a heading or a table's first row.
    """
    for end in range(len(chain), 0, -1):
        part = chain[:end]
        last = chain[end - 1]
        if end < len(chain) and (chain[end].never_alone or not (last.lowered or last.may_end_page)):
            continue
        over = _height(part) - left
        tallest = max(part, key=lambda strip: strip.height)
        if 0 < over < tallest.height * 0.45 and tallest.lowered:
            part[part.index(tallest)] = tallest.lowered(over + 2)
        if _height(part) <= left:
            return part
    return []


def paginate(pieces: Sequence[Strip], room: float) -> list[list[tuple[Strip, float]]]:
    """Each page's strips with their distance from the top."""
    pages: list[list[tuple[Strip, float]]] = [[]]
    top = 0.0
    place = 0
    while place < len(pieces):
        chain = _chain(pieces, place)
        has_gap = room - top > _EMPTIEST * room
        starts_page = chain[0].starts_page and not (has_gap and chain[0].may_run_on)
        if starts_page or top + _height(chain) > room:
            has_gap = has_gap and not starts_page
            part = _squeezed(chain, room - top) if has_gap else []
            # A chain that no page could hold may as well begin to fill this one.
            begins_here = has_gap and _height(chain) > room and top + _height(chain[:1]) <= room
            if part:
                chain = part
            elif not top or begins_here:
                chain = chain[:1]
            else:
                header = chain[0].header
                pages.append([(header, 0.0)] if header else [])
                top = header.height if header else 0.0
                if top + _height(chain) > room:
                    chain = _squeezed(chain, room - top) or chain[:1]
        for strip in chain:
            top += strip.space_above if top else 0
            pages[-1].append((strip, top))
            top += strip.height
        place += len(chain)
    return pages
