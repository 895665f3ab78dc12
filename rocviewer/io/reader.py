"""A source to a table, whatever its format."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

from rocviewer.data.encoding_advice import advise
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Reading, Source, Table
from rocviewer.io.files import read_bytes
from rocviewer.io.formats import format_of
from rocviewer.io.grid import to_table
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress


def read_table(source: Source, asked: Reading | None = None, progress: Progress = no_progress) -> Table:
    """The table in a file or pasted text, read as `asked`, with whatever that leaves open detected."""
    asked = asked or Reading()
    try:
        data = read_bytes(source)
        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(hashlib.sha256, data)
            grid = format_of(data).read(data, asked, progress)
        return to_table(grid, source, digest.result().hexdigest(), asked)
    except InputError as error:
        if isinstance(error, ReadingError):
            advise(error, [error.reading_so_far.encoding])
        raise error.within(source.name) from None
