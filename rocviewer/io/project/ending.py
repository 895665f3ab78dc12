"""Tells a project from a data file, without loading what reads one."""

import io
from pathlib import Path

ENDING = ".rocv"
FIRST_MEMBER = "project.json"
_ZIP_HEADER_SIZE = 30  # the bytes before the first member's name


def is_project(path: Path) -> bool:
    """Whether a file is a project, by its ending or by its first member, which even a cut-off file still shows."""
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            start = file.read(_ZIP_HEADER_SIZE + len(FIRST_MEMBER))
    except OSError:
        start = b""
    return path.suffix.lower() == ENDING or (start.startswith(b"PK") and start.endswith(FIRST_MEMBER.encode()))
