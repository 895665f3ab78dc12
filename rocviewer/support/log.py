"""The local log of unexpected faults. Nothing in it is sent anywhere."""

import platform
import traceback
from datetime import datetime
from pathlib import Path
from typing import TextIO

from platformdirs import user_log_path

from rocviewer import APP_NAME, __version__

_MOST_BYTES = 1_000_000


def log_path() -> Path:
    """Where this user's log of unexpected faults is kept."""
    return user_log_path(APP_NAME, appauthor=False) / "errors.log"


def open_log() -> TextIO:
    """Opens the log to add to it. One that has grown too large starts afresh."""
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    is_full = path.exists() and path.stat().st_size > _MOST_BYTES
    return path.open("w" if is_full else "a", encoding="utf-8", errors="replace")


def log_unexpected(error: BaseException) -> str:
    """Writes the fault down, and returns what to tell the user."""
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S} {APP_NAME} {__version__} on {platform.platform()}"
    try:
        with open_log() as log:
            log.write(f"{heading}\n{''.join(traceback.format_exception(error))}\n")
    except OSError:
        details = f"The log could not be written; the fault was {type(error).__name__}: {error}"
    else:
        details = f"If it happens again, give this file to whoever supports the program: {log_path()}"
    return f"{APP_NAME} met an unexpected problem and could not finish that step. {details}"
