"""A workbook being written, which leaves nothing behind however the writing ends."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress


class _Outlet:
    """Lets packing be cancelled, and drops the index that an abandoned archive writes when it is garbage-collected."""

    def __init__(self, stream: BinaryIO, progress: Progress) -> None:
        self._stream = stream
        self._progress = progress
        self.is_open = True
        self.has_failed = False

    def write(self, content: bytes) -> int:
        if self.is_open:
            self._progress(None)
            try:
                self._stream.write(content)
            except OSError:
                self.has_failed = True
                raise
        return len(content)

    def flush(self) -> None:
        """The stream's owner flushes it."""


@contextmanager
def new_workbook(stream: BinaryIO, progress: Progress) -> Iterator[Any]:
    """An XlsxWriter workbook. Its rows wait in a private temporary folder, and are packed only if all goes well."""
    import xlsxwriter

    outlet = _Outlet(stream, progress)
    try:
        with tempfile.TemporaryDirectory(prefix="rocviewer-", ignore_cleanup_errors=True) as folder:
            book = xlsxwriter.Workbook(outlet, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
            try:
                yield book
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise error.args[0] from None
            finally:
                outlet.is_open = False
                for file in (file for sheet in book.worksheets() for file in (sheet.row_data_fh, sheet.fh)):
                    with suppress(OSError):
                        file.close()  # Windows cannot remove an open file
    except OSError as error:
        if outlet.has_failed:
            raise
        raise InputError(
            f"The workbook cannot be put together in the temporary folder {tempfile.tempdir or 'of this computer'}: "
            f"{str(error.strerror or error).lower()}.",
            "Free some space there, or export CSV files instead.",
        ) from None
