"""Columns set out with spaces, rewritten with tabs so that the rest of the reader need not know."""

import re
from collections import Counter
from itertools import islice, pairwise

from rocviewer.data.questions import ReadingError

_WORD = re.compile(r'"[^"]*"|[^ ]+')
_WIDE_GAP = re.compile(r" {2,}")
_RULED = re.compile(r"[-=_ ]*[-=_]{3}[-=_ ]*")


def with_tabs(text: bytes) -> bytes:
    """The text with a tab between its cells. Refuses one whose cells cannot be placed in columns."""
    lines = ["" if _RULED.fullmatch(line) else line.rstrip() for line in text.decode().expandtabs().splitlines()]
    words = [_WORD.findall(line) for line in lines]
    widths = Counter(len(row) for row in words if row)
    if not widths:
        return b""
    width = widths.most_common(1)[0][0]
    first = _first_table_line(words, width)
    body = [line for line in lines[first:] if line]
    if all(len(row) in (0, width) for row in words[first:]) and not _words_hide_gaps(body, width):
        rows = [_WIDE_GAP.split(line.strip()) for line in lines[:first]] + words[first:]
    else:
        # An empty cell or a space inside one: only the position on the line says which column a word is in.
        edges = _column_edges(body)
        _check_alignment(lines, words, first, width, edges)
        rows = []
        for place, line in enumerate(lines):
            if place >= first or _keeps_to(line, edges):
                rows.append([line[start:end].strip() for start, end in pairwise(edges)])
            else:
                rows.append(_WIDE_GAP.split(line.strip()))
    return "\n".join("\t".join(row) for row in rows).encode()


def _first_table_line(words: list[list[str]], width: int) -> int:
    """The index of the first line under the titles, even one that happens to have as many words as a row."""
    full = list(islice((place for place, row in enumerate(words) if len(row) == width), 1000))
    return next((place for place, following in pairwise(full) if following == place + 1), full[0] if full else 0)


def _words_hide_gaps(body: list[str], width: int) -> bool:
    """Whether only wide gaps separate the cells and single spaces do not, as in `S1   12 ng/mL`."""
    wide = Counter(len(_WIDE_GAP.split(line.strip())) for line in body[:200])
    units = sum(bool(re.search(r"[0-9] (?:%|[^\W\d]+/)|[<>≤≥] [0-9]", line)) for line in body[:200])
    return 1 < wide.most_common(1)[0][0] < width and units > len(body[:200]) / 2


def _column_edges(body: list[str]) -> list[int]:
    """Where each column starts, and lastly a place beyond the end of every line."""
    inked = 0  # a bit for each position at which any line has a letter
    for line in body:
        inked |= int(re.sub("[^ ]", "1", line).replace(" ", "0")[::-1], 2)
    profile = f"{inked:b}"[::-1]
    starts = [gap.end() for gap in re.finditer("(?<=1)0+", profile) if _is_gutter(gap, body)]
    return [0, *starts, len(profile) + 1000]


def _is_gutter(gap: re.Match[str], body: list[str]) -> bool:
    """Whether a gap lies between columns. One of a single space does not where it parts a number from its unit."""
    if len(gap[0]) > 1:
        return True
    return not any(re.match(r"[0-9] (?:%|[^\W\d]+/)", line[gap.start() - 1 :]) for line in body[1:20])


def _keeps_to(line: str, edges: list[int]) -> bool:
    return not any(line[edge - 1 : edge].strip() and line[edge : edge + 1].strip() for edge in edges[1:-1])


def _check_alignment(lines: list[str], words: list[list[str]], first: int, width: int, edges: list[int]) -> None:
    wide = Counter(len(_WIDE_GAP.split(line.strip())) for line in lines[first : first + 200] if line)
    usual_cells = wide.most_common(1)[0][0]
    expected_columns = width if usual_cells == 1 else usual_cells
    if len(edges) - 1 >= expected_columns:
        return
    odd = next((place for place in range(first, len(words)) if len(words[place]) not in (0, width)), first)
    raise ReadingError(
        f"Row {odd + 1} has {len(words[odd])} cells between its spaces where most rows have {width}, and the columns "
        "do not line up, so its cells cannot be placed.",
        "Fill its empty cells with NA, or save the file with commas or tabs.",
    )
