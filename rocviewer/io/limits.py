"""The largest input that is read, and the refusals past it."""

from rocviewer.support.errors import InputError

MAX_BYTES = 2 * 1024**3
MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000


def check_bytes(size: int, lead_in: str = "The file is") -> None:
    """Refuses a size in bytes past the limit. `lead_in` is the message's words before the size."""
    if size > MAX_BYTES:
        raise InputError(
            f"{lead_in} {size / 1024**3:,.1f} GB, and the limit is {MAX_BYTES // 1024**3} GB.",
            "Save only the columns that you need in a new file.",
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuses a table with more rows or columns than the limits."""
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.", "Split it into parts.")
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.",
            "Save only the columns that you need in a new file.",
        )
