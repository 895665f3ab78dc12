"""Finds the system libraries that the window needs and Linux lacks, and says how to install them."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6

_NOT_FOUND = re.compile(r"^\s*(\S+) => not found", re.MULTILINE)
_GLIB = re.compile(r"libg(?:lib|thread|object|module|io)-2\.0")


def missing_libraries() -> list[str]:
    """The libraries that Qt needs and the loader cannot find.

    Qt itself blames libxcb-cursor whatever is missing, and an import names only the first.
    """
    if sys.platform != "linux" or not shutil.which("ldd"):
        return []
    qt = Path(PySide6.__file__).parent / "Qt"
    needed = qt / "plugins" / "platforms" / "libqxcb.so", qt / "lib" / "libQt6Widgets.so.6"
    listing = subprocess.run(["ldd", *needed], capture_output=True, text=True, errors="replace", check=False)
    return sorted(set(_NOT_FOUND.findall(listing.stdout)))


def how_to_install(libraries: list[str]) -> str:
    """A sentence that gives this system's command for installing these libraries."""
    if shutil.which("apt-get"):
        packages = dict.fromkeys(map(_debian_package, libraries))
        return f"To install: sudo apt-get install {' '.join(packages)}"
    if manager := next(filter(shutil.which, ("dnf", "zypper")), None):
        return f"To install: sudo {manager} install {shlex.join(f'{library}()(64bit)' for library in libraries)}"
    return "Install with your system's package manager."


def _debian_package(library: str) -> str:
    """The package that holds a library, which Debian names after it: libxcb-cursor.so.0 is in libxcb-cursor0."""
    name, _, version = library.lower().partition(".so.")
    if _GLIB.fullmatch(name):
        return "libglib2.0-0"
    return f"{name}-{version}" if name[-1].isdigit() else f"{name}{version}"
