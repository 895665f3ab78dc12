"""Writes that either happen whole or leave the earlier files as they were."""

import errno
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from rocviewer.io.drafts import Draft, clear_stale_drafts
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress

Writer = Callable[[BinaryIO], object]
_ANOTHER_NAME = "Choose another name."


def check_targets(targets: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuses what is sure to fail or to do harm, before any work is spent on it."""
    sources = list(inputs)
    for place, target in enumerate(targets):
        try:
            if any(_same_file(target, source) for source in sources):
                raise InputError(f"{target} is the data file itself, which is never overwritten.", _ANOTHER_NAME)
            if any(_same_file(target, other) for other in targets[:place]):
                raise InputError(f"{target} is named for two outputs.", "Give each its own name.")
            if not target.parent.is_dir():
                advice = "Create that folder, or choose another."
                raise InputError(f"{target} cannot be written: there is no folder {target.parent}.", advice)
            if target.exists() and not target.is_file():
                raise InputError(f"{target} is a folder or a device, not a file.", _ANOTHER_NAME)
            if target.exists():
                target.open("r+b").close()  # fails if it is read-only, or on Windows open in another program
        except OSError as error:
            raise _write_error(target, error) from None


def _same_file(path: Path, other: Path) -> bool:
    if os.path.realpath(path) == os.path.realpath(other):
        return True
    return path.exists() and other.exists() and path.samefile(other)


def write_all(
    outputs: Sequence[tuple[Path, Writer]],
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
    last_check: Callable[[], object] | None = None,
) -> list[object]:
    """Writes all the outputs or none, and gives what each writer returned.

    No target is replaced until every output has been written beside its target and has reached the disk.
    `last_check` runs just before they are replaced, and may refuse.
    """
    check_targets([target for target, _ in outputs], inputs)
    drafts: list[Draft] = []
    returned = []
    target = Path()
    try:
        for folder in {path.resolve().parent for path, _ in outputs}:
            clear_stale_drafts(folder)
        for target, write in outputs:
            draft = Draft(target.resolve())
            drafts.append(draft)
            returned.append(write(draft.stream))
            draft.finish()
        progress(None)  # the last chance to cancel
        if last_check:
            last_check()
        for draft in drafts:
            target = draft.target
            draft.put_in_place()
    except OSError as error:
        raise _write_error(target, error) from None
    finally:
        for draft in drafts:
            draft.discard()
    return returned


def _write_error(target: Path, error: OSError) -> InputError:
    if error.errno == errno.ENOSPC:
        cause = "the disk is full"
        advice = "Free some space, or choose another drive."
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        cause = "it is open in another program, or it or its folder is read-only"
        advice = "Close it there, or choose another name or folder."
    else:
        cause = str(error.strerror or error).lower()
        advice = "Choose another name or folder."
    return InputError(f"{target} cannot be written: {cause}.", advice)
