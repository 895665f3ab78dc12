"""Which of a file's sheets is read. A text's sections and Prism's tables are sheets too."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rocviewer.data.questions import ReadingError, ask_sheet
from rocviewer.data.table import folded
from rocviewer.support.errors import InputError, quoted, quoted_list

FEWEST_ROWS = 3  # a header and two cases


def choose_sheet(sheets: Sequence[str], asked: str | None, holds_table: Callable[[str], bool]) -> str:
    """The sheet that was asked for, or else the only one with a table."""
    if asked is not None:
        name = next((sheet for sheet in sheets if folded(asked) in (folded(sheet), f"[{folded(sheet)}]")), None)
        if name is None:
            raise ask_sheet(f"There is no sheet {quoted(asked)}; the file has {quoted_list(sheets)}.", sheets)
        return name
    tables = list(filter(holds_table, sheets))
    if len(tables) == 1:
        return tables[0]
    if tables:
        raise ask_sheet(f"Several sheets hold a table: {quoted_list(tables)}.", sheets)
    raise InputError("No sheet of this file holds a table.", "A table needs at least two columns and two cases.")


def is_table(rows: Iterable[Sequence[object]]) -> bool:
    """Whether enough rows have several filled cells."""
    filled_cells = (sum(cell != "" for cell in row) for row in rows)
    return sum(count > 1 for count in filled_cells) >= FEWEST_ROWS


def told_apart(names: Iterable[str]) -> Iterator[str]:
    """The names made unique, so that each sheet can be chosen: a second `Results` becomes `Results (2)`."""
    times: Counter[str] = Counter()
    for name in names:
        unique = name
        while times[folded(unique)]:
            times[folded(name)] += 1
            unique = f"{name} ({times[folded(name)]})"
        times[folded(unique)] = 1
        yield unique


@contextmanager
def on_sheet(name: str | None, sheets: tuple[str, ...]) -> Iterator[None]:
    """Adds the sheet and the file's other sheets to a fault in reading it, so that another can be chosen."""
    try:
        yield
    except ReadingError as error:
        error.reading_so_far = replace(error.reading_so_far, sheet=name)
        error.sheets = sheets
        raise
