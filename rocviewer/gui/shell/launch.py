"""Opens the window, or says why it cannot. Qt would abort the process instead."""

import gc
import os
import sys
from pathlib import Path

NO_DISPLAY = 3  # the exit status
_WITHOUT_WINDOW = "To analyse a file without the window, use: rocviewer analyze FILE (see rocviewer analyze --help)."


def _refuse(reason: str) -> int:
    print(f"The window cannot open: {reason}\n{_WITHOUT_WINDOW}", file=sys.stderr, flush=True)
    return NO_DISPLAY


def cannot_open(reason: str) -> int:
    """Prints why there is no window, and gives the exit status. Missing libraries take the place of Qt's reason."""
    from rocviewer.gui.shell.libraries import how_to_install, missing_libraries

    if missing := missing_libraries():
        lack = "a system library is missing" if len(missing) == 1 else "these system libraries are missing"
        reason = f"{lack}: {', '.join(missing)}.\n{how_to_install(missing)}"
    return _refuse(reason)


def launch(path: Path | None, sample: bool) -> int:
    """Runs the window on a file, the sample or the welcome page, and gives the exit status."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return _refuse("there is no display.")
    gc.disable()  # Start-up makes little garbage. `show_window` switches collection on again.
    try:
        from rocviewer.gui.shell.application import run
    except ImportError as error:
        if ".so" not in str(error):
            raise
        return cannot_open(f"a library cannot be loaded ({error}).")
    return run(path, sample, cannot_open)
