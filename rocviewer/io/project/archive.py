"""The zip of JSON and plain arrays that every format is stored in."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from rocviewer import APP_NAME, __version__
from rocviewer.core.arrays import Texts
from rocviewer.data.table import Source
from rocviewer.io import limits
from rocviewer.io.files import read_bytes
from rocviewer.io.project import format1, format2, format2_to_3
from rocviewer.io.project.ending import FIRST_MEMBER
from rocviewer.io.project.format2 import OptionKinds
from rocviewer.io.project.integrity import check_project
from rocviewer.model.project import Project
from rocviewer.support.batches import batches
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

FORMAT = 3
_DATA = "data.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, TypeError, LookupError, RuntimeError, ArithmeticError)


@dataclass(frozen=True, eq=False)
class Packed:
    """A project, ready to be written. The choices are small, and refer to the data."""

    choices: bytes
    data: bytes
    arrays: dict[str, np.ndarray]

    def has_data_of(self, other: "Packed") -> bool:
        """Whether these choices can be read with the other's data."""
        return self.data == other.data and self._array_identities() == other._array_identities()

    def _array_identities(self) -> list[tuple[str, int]]:
        return [(name, id(array)) for name, array in self.arrays.items()]

    def write(self, stream: BinaryIO, progress: Progress) -> None:
        """Writes the project file to a stream, and refuses one too large to be opened again."""
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(FIRST_MEMBER, self.choices)
            archive.writestr(_DATA, self.data)
            for name, array in self.arrays.items():
                _write_array(archive, name, array, progress)
            _check_size(archive)  # What could not be opened again is never written.


def pack(project: Project, kinds: OptionKinds) -> Packed:
    """A project as the JSON and arrays of the current format."""
    choices, data, arrays = format2.unstructured(project, kinds)
    stamped_choices = {"format": FORMAT, "program": f"{APP_NAME} {__version__}", **choices}
    return Packed(_as_json(stamped_choices), _as_json(data), arrays)


def _as_json(part: dict[str, Any]) -> bytes:
    return json.dumps(part, indent=1, allow_nan=False).encode()


def _write_array(archive: zipfile.ZipFile, name: str, array: np.ndarray, progress: Progress) -> None:
    is_text = array.dtype.kind == "O"
    with archive.open(name, "w") as member:
        if not is_text:
            limits.check_bytes(array.nbytes, "One column of this project is")
            np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
        for batch in batches(array):
            progress(None)
            member.write(json.dumps(batch.tolist()).encode() + b"\n" if is_text else batch.tobytes())


def _check_size(archive: zipfile.ZipFile) -> None:
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, this project is")


def read_archive(
    path: Path,
    kinds: OptionKinds,
    progress: Progress,
    choices: bytes | None,
    completed: Callable[[Project, Progress], Project],
) -> Project:
    """A project of any format up to the current one. `choices` take the place of those in the file.

    `completed` works out what formats 1 and 2 did not store.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(Source(path.name, path)))) as archive:
            _check_size(archive)
            parts = json.loads(choices or archive.read(FIRST_MEMBER), parse_constant=_refuse)
            saved_format = _checked_format(parts["format"])
            parts |= json.loads(archive.read(_DATA), parse_constant=_refuse)
            parts = {key: part for key, part in parts.items() if key not in ("format", "program")}
            fetch = _fetcher(archive, progress)
            if saved_format < 2:
                parts = format1.to_format_2(parts)
            if saved_format < 3:
                parts = format2_to_3.to_format_3(parts, lambda name: len(fetch(name)))
            project = format2.structured(parts, kinds, fetch)
        if saved_format < 3:
            project = completed(project, progress)
        check_project(project)
        if "kept_columns" not in parts:  # It was saved before there was a choice, and loses none until one is made.
            names = (column["name"] for table in parts["tables"] for column in table["columns"])
            project = replace(project, kept_columns=tuple(dict.fromkeys(names)))
    except InputError as error:
        raise error.within(path.name) from None
    except (*_DAMAGE, AttributeError, MemoryError, OSError) as error:
        cause = "cut off or not a project" if isinstance(error, zipfile.BadZipFile) else "not as the program wrote it"
        problem = f"This project is damaged: it is {cause}."
        raise InputError(problem, "Open a backup copy, or the original data file.").within(path.name) from None
    return project


def _refuse(word: str) -> None:
    raise ValueError(word)


def _checked_format(number: Any) -> int:
    if type(number) is not int or number < 1:
        raise ValueError("format")
    if number > FORMAT:
        problem = f"This project was saved by a newer version, in format {number}; this one reads up to {FORMAT}."
        raise InputError(problem, f"Update {APP_NAME} to open it.")
    return number


def _texts(line: bytes) -> Texts:
    texts = json.loads(line)
    if type(texts) is not list or not set(map(type, texts)) <= {str}:
        raise TypeError("not a list of texts")
    return np.array(texts, dtype=object)


def _fetcher(archive: zipfile.ZipFile, progress: Progress) -> Callable[[str], np.ndarray]:
    fetched: dict[str, np.ndarray] = {}  # Each member is read once, so the limit on size holds in memory too.

    def fetch(name: str) -> np.ndarray:
        if name not in fetched:
            progress(len(fetched) / len(archive.filelist))
            content = io.BytesIO(archive.read(name))
            if name.endswith(".npy"):
                fetched[name] = np.lib.format.read_array(content, allow_pickle=False)
            else:
                fetched[name] = np.concatenate([np.empty(0, object), *map(_texts, content)])
        return fetched[name]

    return fetch
