"""Runs a native file parser in a child process.

Such parsers hold the interpreter's lock, which would freeze the window; cannot be interrupted; and may abort on a
damaged file. A child process can be ended by Cancel, and its crash is only a refusal.
"""

import io
import multiprocessing
import os
import pickle
from collections.abc import Callable

from typing_extensions import override

from rocviewer.data.table import Reading
from rocviewer.io.files import damaged_error
from rocviewer.io.grid import Grid
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress

Parser = Callable[[bytes, Reading], Grid]


class _Unhurried(io.BytesIO):
    """A stream to unpickle from without freezing the window.

    Overriding `read` makes unpickling run Python code for each frame, which lets the window's thread run.
    """

    @override
    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def parse_isolated(parser: Parser, data: bytes, asked: Reading, file_kind: str, progress: Progress) -> Grid:
    """The grid that a parser makes in a child process. If that dies, the file is refused as a damaged `file_kind`."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(sender.send_bytes, parser, data, asked), daemon=True)
    child.start()
    sender.close()
    try:
        while not receiver.poll(0.02):
            progress(None)
        answer = pickle.load(_Unhurried(receiver.recv_bytes()))  # written by our own child, never read from a file
    except (EOFError, OSError):
        answer = None
    finally:
        child.kill()
        child.join()
        child.close()
        receiver.close()
    if isinstance(answer, Grid):
        return answer
    if isinstance(answer, InputError):
        raise answer
    raise damaged_error(file_kind)


def _serve(send: Callable[[bytes], None], parser: Parser, data: bytes, asked: Reading) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a parser's dying words are not for users
    answer: Grid | InputError
    try:
        answer = parser(data, asked)
    except InputError as error:
        answer = error
    except MemoryError:
        answer = InputError("There is not enough memory to read this file.", "Save the data as a CSV file instead.")
    send(pickle.dumps(answer))
