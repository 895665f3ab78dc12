"""The entry point. It picks the window or the command line, and imports only that one."""

import gc
import io
import multiprocessing
import os
import sys
from pathlib import Path

from rocviewer import APP_NAME, __version__
from rocviewer.cli.process import printing, unwind_when_stopped
from rocviewer.cli.remedies import for_command_line
from rocviewer.support.errors import InputError

USAGE = """\
usage: rocviewer [FILE]                  open the window, with a data file if one is named
       rocviewer --sample                open the window on the simulated sample
       rocviewer analyze FILE [options]  analyse a file without the window; see rocviewer analyze --help
       rocviewer plan KIND [options]     say how many cases a study needs; see rocviewer plan --help
       rocviewer verify [--pdf PATH]     check this installation against known answers
       rocviewer --version | --help"""


def main() -> int:
    """Runs the command or the window that the arguments ask for, and gives the exit status."""
    multiprocessing.freeze_support()
    _prepare_streams()
    unwind_when_stopped()
    try:
        try:
            return _dispatch(sys.argv[1:])
        finally:
            with printing():  # for the help and the version, which are still in the buffer
                pass
    except InputError as error:
        print(f"error: {for_command_line(error)}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader of standard error has left
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from rocviewer.support.log import log_unexpected

        print(f"error: {log_unexpected(error)}", file=sys.stderr)
        return 1


def _prepare_streams() -> None:
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write that a full disk cut short would pass for a whole one.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe could not take ≥ otherwise


def _dispatch(words: list[str]) -> int:
    match words:
        case ["analyze", *rest]:
            gc.disable()  # a run is short, and looking for cycles among its imports only slows it
            from rocviewer.cli.analyze import run

            status = run(rest)
            gc.freeze()  # Python would otherwise search everything for cycles as it exits, for a tenth of a large run
            return status
        case ["plan", *rest]:
            from rocviewer.cli.plan import plan

            return plan(rest)
        case ["verify", *rest]:
            from rocviewer.cli.verify import verify

            return verify(rest)
        case ["--version"]:
            print(f"{APP_NAME} {__version__}")
            return 0
        case ["--help" | "-h"]:
            print(USAGE)
            return 0
    is_sample = words == ["--sample"]
    if len(words) > 1 or (words and words[0].startswith("-") and not is_sample):
        print(f"error: cannot use the arguments {' '.join(words)}\n{USAGE}", file=sys.stderr)
        return 2
    from rocviewer.gui.shell.launch import launch

    path = Path(words[0]) if words and not is_sample else None
    return launch(path, sample=is_sample)


if __name__ == "__main__":
    sys.exit(main())
