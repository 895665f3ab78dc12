"""The file in a drop or on the clipboard."""

from pathlib import Path

from PySide6.QtCore import QMimeData


def dropped_file(content: QMimeData) -> Path | None:
    """The first local file among what was dropped or copied, if there is one."""
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
