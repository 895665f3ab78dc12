"""Finds the cuts in Stata and SPSS files that pyreadstat passes over in silence."""

import struct

_STATA_SIZES = {251: 1, 252: 2, 253: 4, 254: 4, 255: 8}  # any other type is a text of that length
_STATA_HEADER_SIZE = 109
_SPSS_DICTIONARY_END = struct.pack("<ii", 999, 0)
_SPSS_PADDING = 0
_SPSS_END = 252
_SPSS_VALUE_FOLLOWS = 253


def has_end_mark(stata: bytes) -> bool:
    """Whether a Stata file should end in a closing tag. Files since Stata 13 do; older ones just stop."""
    return stata.startswith(b"<stata_dta>")


def stata_is_cut(data: bytes) -> bool:
    """Whether a Stata file ends too soon.

    The value labels come last, and without them the codes 0 and 1 may mean the opposite.
    """
    if has_end_mark(data):
        return b"</stata_dta>" not in data
    version = data[0]
    if version < 111:
        return False
    # The layout is that of Stata's `help dta_115`.
    order = ">" if data[1] == 1 else "<"
    columns, rows = struct.unpack_from(f"{order}HI", data, 4)
    kinds = data[_STATA_HEADER_SIZE : _STATA_HEADER_SIZE + columns]
    row_size = sum(_STATA_SIZES.get(kind, kind) for kind in kinds)
    format_size = 49 if version >= 114 else 12
    # Each column has a type, a name, a place in the sort order, a format, the name of its value labels, and a label.
    descriptor_size = 1 + 33 + 2 + format_size + 33 + 81
    place = _STATA_HEADER_SIZE + columns * descriptor_size + 2
    is_expansion_field = True
    while is_expansion_field:
        is_expansion_field, size = struct.unpack_from(f"{order}BI", data, place)
        place += 5 + size
    place += rows * row_size
    while place + 4 <= len(data):
        size = struct.unpack_from(f"{order}I", data, place)[0]
        if not size:
            break
        place += 4 + 33 + 3 + size  # a set of value labels: its size, its name, padding, and the labels
    return place > len(data) or any(data[place:]) or 0 < len(data) - place < 4


def spss_is_cut(data: bytes, rows_read: int) -> bool:
    """Whether an SPSS file that states no number of cases ends inside a case.

    pyreadstat holds a file to its stated number of cases, but one written as a stream states none.
    """
    layout, _, compression, _, stated = struct.unpack_from("<5i", data, 64)
    if stated >= 0 or layout not in (2, 3) or compression > 1 or not rows_read:
        return False
    place = data.index(_SPSS_DICTIONARY_END) + 8
    if not compression:
        return (len(data) - place) % (8 * rows_read) != 0
    values = 0
    while place < len(data):
        codes = data[place : place + 8]
        if _SPSS_END in codes:
            return place + 8 * (1 + codes.count(_SPSS_VALUE_FOLLOWS)) > len(data)
        values += 8 - codes.count(_SPSS_PADDING)
        place += 8 * (1 + codes.count(_SPSS_VALUE_FOLLOWS))
    return place > len(data) or values % rows_read != 0
