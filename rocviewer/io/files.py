"""File to bytes, and the refusals that the formats share."""

from __future__ import annotations

import stat
from typing import TYPE_CHECKING

from rocviewer.io import limits
from rocviewer.support.errors import InputError

if TYPE_CHECKING:
    from rocviewer.data.table import Source

SAVE_AS_TABLE = "Save the data as a CSV file or an Excel workbook, and open that."


def read_bytes(source: Source) -> bytes:
    """All of a source's content, or a refusal that says why its file cannot be read."""
    if source.content is not None or source.path is None:
        return source.content or b""
    try:
        status = source.path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "no ordinary file"
            raise InputError(f"This is {kind}.", "Choose the data file itself.")
        limits.check_bytes(status.st_size)
        return source.path.read_bytes()
    except FileNotFoundError:
        folder = source.path.absolute().parent
        raise InputError(f"There is no such file in {folder}.", "Check its name and folder.") from None
    except OSError as error:
        advice = "Close it in other programs, check that you may read it, and try again."
        raise InputError(f"The file cannot be read ({error.strerror}).", advice) from None


def password_error() -> InputError:
    """The refusal of a file that is protected by a password."""
    return InputError("The file is protected by a password.", "Save a copy without the password, and open that.")


def damaged_error(file_kind: str) -> InputError:
    """The refusal of a damaged file. `file_kind` names it, as in "workbook"."""
    return InputError(f"This {file_kind} is damaged or cut off.", "Copy or export it again from where it was made.")
