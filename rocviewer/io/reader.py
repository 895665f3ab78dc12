"""A source to a table, whatever its format."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

from rocviewer.io.files import kind_of, read_bytes
from rocviewer.io.grid import Grid, to_table
from rocviewer.io.isolation import parse_isolated
from rocviewer.model.errors import InputError
from rocviewer.model.progress import Progress, no_progress
from rocviewer.model.table import Reading, Source, Table


def read_table(source: Source, asked: Reading | None = None, progress: Progress = no_progress) -> Table:
    asked = asked or Reading()
    try:
        data = read_bytes(source)
        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(hashlib.sha256, data)
            grid = _grid(data, asked, progress)
        return to_table(grid, source, digest.result().hexdigest(), asked)
    except InputError as error:
        raise error.within(source.name) from None


def _grid(data: bytes, asked: Reading, progress: Progress) -> Grid:
    """Each format's library is imported only when such a file is read."""
    kind = kind_of(data)
    if kind == "text":
        from rocviewer.io.delimited import read_delimited

        return read_delimited(data, asked, progress)
    if kind == "workbook":
        from rocviewer.io.workbook import read_workbook

        return parse_isolated(read_workbook, data, asked, "workbook", progress)
    from rocviewer.io.statistics_files import read_spss, read_stata

    parser, what = (read_spss, "SPSS file") if kind == "spss" else (read_stata, "Stata file")
    return parse_isolated(parser, data, asked, what, progress)
