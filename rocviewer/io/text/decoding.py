"""Bytes to text. The text stays in UTF-8 bytes, which is what pandas parses fastest."""

import codecs
import locale
import re

import chardet

from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Reading
from rocviewer.io.files import SAVE_AS_TABLE, damaged_error
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

_JUDGED_AS_BINARY = 1 << 16
_PADDING = b"\x1a\x00"  # old instruments end their files with these
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_CHOOSE = ("Choose the encoding that it was saved in.", Remedy.CHOOSE_ENCODING)
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WINDOWS_PAGE = re.compile(r"cp(?:125[0-8]|874|932|936|949|950)")
# Files that name the first of a pair are written in the second, which has more letters.
_MEANT = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def decoded(data: bytes, encoding: str) -> str:
    """The text, or a refusal that asks for another encoding."""
    try:
        return data.decode(encoding)
    except LookupError:
        error = ReadingError(f"{quoted(encoding)} is not a known encoding.", *_CHOOSE)
    except UnicodeError:
        error = ReadingError(f"The text cannot be read as {encoding}.", *_CHOOSE)
    error.reading_so_far = Reading(encoding=encoding)
    raise error


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with LF or CRLF line ends, and the encoding that it was in."""
    name = encoding or detected(data)
    try:
        text = data if name == "utf-8" and data.isascii() else decoded(data, name).encode()
    except ReadingError:
        if encoding is None:
            if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise damaged_error("text file") from None
            _refuse_binary(data)
        raise
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(_PADDING)
    _refuse_binary(text)
    if b"\r" in text and re.search(rb"\r(?!\n)", text):
        text = re.sub(rb"\r+\n|\r", b"\n", text)
    return text, name


def detected(data: bytes) -> str:
    """The encoding that these bytes are in: Unicode, or the one code page that is likely here.

    With more code pages among the candidates, small Western tables are taken for Cyrillic or Chinese.
    """
    # Padding would pass for binary data. Where zeros are inside the text too, the last belong to a letter.
    bare = data.rstrip(_PADDING)
    if b"\x00" not in bare:
        # An accent as the last byte would pass for half a UTF-8 letter.
        data = bare if bare.endswith(b"\n") else bare + b"\n"
    page = _code_page()
    answer = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=(*_UNICODE, page),
        no_match_encoding=page,
        compat_names=False,
    )
    return known_name(answer["encoding"]) or "utf-8"


def _code_page() -> str:
    """The workstation's own Windows code page, in which its programs save text, or else the Western one."""
    name = locale.getencoding().lower()
    return name if _WINDOWS_PAGE.fullmatch(name) else "cp1252"


def known_name(declared: str | None) -> str | None:
    """An encoding that a file states, as the window's menu names it. None where that tells nothing."""
    try:
        name = codecs.lookup(declared or "ascii").name
    except LookupError:
        return None
    if name == "ascii":
        return None
    return re.sub(r"^cp(?=125)", "windows-", _MEANT.get(name, name)).removesuffix("-sig")


def _refuse_binary(text: bytes) -> None:
    head = text[:_JUDGED_AS_BINARY]
    if b"\x00" in text or len(_CONTROL.findall(head)) > 2 + len(head) / 200:
        raise InputError("This is a binary or damaged file, not a table.", SAVE_AS_TABLE)
