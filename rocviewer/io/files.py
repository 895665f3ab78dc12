"""File to bytes, and what kind of file the bytes are. The extension is never trusted."""

import re
import stat
from typing import Literal

from rocviewer.io import limits
from rocviewer.model.errors import InputError
from rocviewer.model.table import Source

Kind = Literal["text", "workbook", "spss", "stata"]
SAVE_AS_TABLE = "Save the data as a CSV file or an Excel workbook, and open that."
_NO_TABLES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "a word-processor document",
}


def read_bytes(source: Source) -> bytes:
    if source.content is not None or source.path is None:
        return source.content or b""
    try:
        status = source.path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "no ordinary file"
            raise InputError(f"This is {what}.", "Choose the data file itself.")
        limits.check_bytes(status.st_size)
        return source.path.read_bytes()
    except FileNotFoundError:
        folder = source.path.absolute().parent
        raise InputError(f"There is no such file in {folder}.", "Check its name and folder.") from None
    except OSError as error:
        advice = "Close it in other programs, check that you may read it, and try again."
        raise InputError(f"The file cannot be read ({error.strerror}).", advice) from None


def kind_of(data: bytes) -> Kind:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if data.startswith((b"$FL2", b"$FL3")):
        return "spss"
    if re.match(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", data):
        return "stata"
    if data[8:17] == b"ENCRYPTED":
        raise password_error()
    for signature, what in _NO_TABLES.items():
        if data.startswith(signature):
            raise InputError(f"This is {what}, not a table.", SAVE_AS_TABLE)
    if re.match(rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)", data[:200]):
        raise InputError("This is a web page or an XML file.", f"Open it in your spreadsheet. {SAVE_AS_TABLE}")
    return "text"


def password_error() -> InputError:
    return InputError("The file is protected by a password.", "Save a copy without the password, and open that.")


def damaged_error(what: str) -> InputError:
    return InputError(f"This {what} is damaged or cut off.", "Copy or export it again from where it was made.")
