"""A Windows Python under Wine, for building the Windows app on Debian."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

from environment import CONSTRAINTS, ROOT, SetupError, call

HOME = ROOT / "build" / "windows"
PYTHON = HOME / "python"
PREFIX = HOME / "prefix"
# pip judges markers by the machine that it runs on, so it would leave these out.
_WINDOWS_ONLY = ("pefile", "pywin32-ctypes", "tzdata", "colorama")
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=",  # Wine's own C runtime lacks functions that numpy needs
    "WINEQT_QPA_PLATFORM": "offscreen",  # Wine drops QT_*; Qt's windows plugin crashes under Wine 8
}


def windows_path(path: str | Path) -> str:
    """A path as programs under Wine see it. Any other argument stays as it is."""
    return "Z:" + str(path).replace("/", "\\") if isinstance(path, Path) else path


def _set_up() -> None:
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / "installed"
    digest = hashlib.sha256(CONSTRAINTS.read_bytes() + project).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    if not shutil.which("micromamba"):
        raise SetupError("The Windows build takes its Python from conda-forge. Install micromamba, then try again.")
    if sys.version_info >= (3, 14):
        raise SetupError("Run the Windows build with Python 3.11 to 3.13, for which the pinned Qt is chosen.")
    shutil.rmtree(PYTHON, ignore_errors=True)
    channel = ("--override-channels", "--channel", "conda-forge")
    call(
        "micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, "--platform", "win-64", *channel, "python=3.11"
    )
    call(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-compile", "--constraint", CONSTRAINTS),
        *("--target", PYTHON / "Lib" / "site-packages", "--only-binary=:all:"),
        *("--platform", "win_amd64", "--python-version", "3.11"),
        *(*tomllib.loads(project.decode())["project"]["dependencies"], "pyinstaller", *_WINDOWS_ONLY),
    )
    call("xvfb-run", "--auto-servernum", "sh", "-c", "wine winecfg -v win10 && wineserver -w", env=ENVIRONMENT)
    shutil.copy(PYTHON / "ucrtbase.dll", PREFIX / "drive_c" / "windows" / "system32")
    _supply_random_numbers()
    stamp.write_text(digest)


def _supply_random_numbers() -> None:
    """The workbook parser needs a library that Windows 10 has and Wine 8 lacks. This stand-in is never shipped."""
    library = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        exports = HOME / "random.def"
        exports.write_text(f"LIBRARY {library.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        call("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports)


def run_python(arguments: Sequence[str | Path]) -> None:
    """Runs the Windows Python, which is set up first if need be."""
    _set_up()
    # Libraries such as ffi-8.dll lie here. Only the build may see them, or a missing one would go unnoticed.
    environment = {**os.environ, **ENVIRONMENT, "WINEPATH": windows_path(PYTHON / "Library" / "bin")}
    # Debian's Wine has no preloader, so with random addresses a child process now and then fails to start.
    command = [
        "xvfb-run",
        "--auto-servernum",
        "setarch",
        "-R",
        "wine",
        str(PYTHON / "python.exe"),
        *map(windows_path, arguments),
    ]
    # Python under Wine needs pipes for its standard streams.
    done = subprocess.run(
        command, env=environment, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    output = done.stdout.decode(errors="replace")
    print(output)
    if done.returncode or "Library not found" in output:
        raise SetupError("The Windows build failed, or lacks a library; see above.")
