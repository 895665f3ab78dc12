"""Bytes to text. The text stays in UTF-8 bytes, which is what pandas parses fastest."""

import codecs
import re

from rocviewer.io.files import SAVE_AS_TABLE, damaged_error
from rocviewer.io.questions import ReadingError
from rocviewer.model.errors import InputError, quoted
from rocviewer.model.table import Reading

_SNIFFED = 1 << 16
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_CHOOSE = ("Choose the encoding that it was saved in.", "Name the one that it was saved in with --encoding.")


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text with `\\n` or `\\r\\n` line ends, and the encoding that it was in."""
    name = encoding or _detect(data)
    try:
        text = data if encoding is None and name == "utf-8" else data.decode(name).encode()
    except LookupError:
        raise ReadingError(f"{quoted(name)} is not a known encoding.", *_CHOOSE) from None
    except UnicodeError:
        if encoding is None and name.startswith(("utf-16", "utf-32")):
            raise damaged_error("text file") from None
        _refuse_binary(data if encoding is None else b"")
        error = ReadingError(f"The text cannot be read as {name}.", *_CHOOSE)
        error.found = Reading(encoding=name)
        raise error from None
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a\x00")  # old instruments pad the end
    _refuse_binary(text)
    if b"\r" in text and re.search(rb"\r(?!\n)", text):
        text = re.sub(rb"\r+\n|\r", b"\n", text)
    return text, name


def _detect(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    head = data[:_SNIFFED]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError:
        return "windows-1252"
    return "utf-8"


def _refuse_binary(text: bytes) -> None:
    head = text[:_SNIFFED]
    if b"\x00" in text or len(_CONTROL.findall(head)) > 2 + len(head) / 200:
        raise InputError("This is a binary or damaged file, not a table.", SAVE_AS_TABLE)
