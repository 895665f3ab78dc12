"""Makes .venv from the pinned constraints, and sees to the system libraries that Qt needs. Standard library only."""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# Library: Debian package. Drawing needs the first group even with no display.
DRAWING_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


class SetupError(Exception):
    """A failure to report in one message, with no traceback."""


def tool(name: str) -> str:
    """The path of a program in .venv."""
    return str(VENV / "Scripts" / f"{name}.exe" if os.name == "nt" else VENV / "bin" / name)


def call(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT) -> None:
    """Runs a command with these further variables, and raises SetupError if it fails."""
    words = list(map(str, command))
    status = subprocess.call(words, cwd=cwd, env={**os.environ, **(env or {})})
    if status:
        raise SetupError(f"Failed with status {status}: {' '.join(words)}")


def missing_packages(libraries: Mapping[str, str]) -> list[str]:
    """The Debian packages of those libraries that cannot be loaded. Other systems never lack any."""

    def loads(library: str) -> bool:
        try:
            ctypes.CDLL(library)
        except OSError:
            return False
        return True

    return [package for library, package in libraries.items() if sys.platform == "linux" and not loads(library)]


def qt_packages(with_window: bool) -> list[str]:
    """The Debian packages that Qt still needs here, to draw or also to open a window."""
    return missing_packages(DRAWING_LIBRARIES | WINDOW_LIBRARIES if with_window else DRAWING_LIBRARIES)


def require_programs(programs: Mapping[str, str]) -> None:
    """Installs the programs that are not on the path. Each is given with its Debian packages."""
    missing = [packages for program, packages in programs.items() if not shutil.which(program)]
    install_system_packages(" ".join(missing).split())


def install_system_packages(packages: Iterable[str]) -> None:
    """Installs Debian packages as root, and otherwise stops with the command that would."""
    names = list(packages)
    if not names:
        return
    if not shutil.which("apt-get"):
        raise SetupError(
            f"Install your system's equivalents of these Debian packages, then try again: {' '.join(names)}"
        )
    if sys.platform != "linux" or os.geteuid() != 0:
        command = f"sudo apt-get update && sudo apt-get install -y {' '.join(names)}"
        raise SetupError(f"Some system packages are missing. Run this once, then try again:\n\n    {command}")
    print(f"Installing system packages: {' '.join(names)}", flush=True)
    subprocess.call(["apt-get", "update", "-qq"])  # an unrelated source may fail without harm
    call(
        "apt-get", "install", "-y", "-qq", "--no-install-recommends", *names, env={"DEBIAN_FRONTEND": "noninteractive"}
    )


def set_up(extras: str, with_window: bool) -> None:
    """Makes .venv hold the program and these extras. It is quick when nothing has changed since the last time."""
    packages = qt_packages(with_window)
    has_pip = Path(tool("pip")).exists() and Path(tool("python")).exists()
    if not has_pip and importlib.util.find_spec("ensurepip") is None:
        packages.append(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
    install_system_packages(packages)

    recipe = CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed-{extras or 'base'}"
    digest = hashlib.sha256(recipe).hexdigest()
    if has_pip and stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting up .venv. This takes a minute or two, once.", flush=True)
    if not has_pip:
        call(sys.executable, "-m", "venv", "--clear", VENV)
    pip = [tool("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint"]
    call(*pip, CONSTRAINTS, "hatchling", "editables")
    call(*pip, CONSTRAINTS, "--no-build-isolation", "--editable", f".[{extras}]" if extras else ".")
    for done in {stamp, VENV / "installed-base"}:
        done.write_text(digest)
