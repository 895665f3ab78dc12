"""Builds the standalone app and its downloads. `dev.py build` runs this inside .venv."""

import hashlib
import json
import platform
import shutil
import struct
import sys
import tarfile
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QIcon

import wine
from environment import ROOT, SetupError, call, require_programs
from rocviewer import APP_NAME, __version__
from rocviewer.assets import resource
from rocviewer.render.fonts import start_drawing
from rocviewer.workflows.licences import BUILT_LIST

PACKAGING = ROOT / "packaging"
BUILD = ROOT / "build"
DIST = ROOT / "dist"
ICON = BUILD / "rocviewer.ico"


def write_icon() -> None:
    """Makes the Windows icon: a short index followed by PNG pictures. Qt would write only one size into it."""
    start_drawing()
    sizes = (16, 24, 32, 48, 64, 256)
    index = b""
    pictures = b""
    for size in sizes:
        buffer = QBuffer()
        QIcon(str(resource("icons", "rocviewer.svg"))).pixmap(size).save(buffer, "PNG")
        picture = bytes(buffer.data().data())
        offset = 6 + 16 * len(sizes) + len(pictures)
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        pictures += picture
    BUILD.mkdir(exist_ok=True)
    ICON.write_bytes(struct.pack("<3H", 0, 1, len(sizes)) + index + pictures)


def freeze(for_wine: bool) -> Path:
    """Runs PyInstaller, adds the licences, and gives the app's folder."""
    parent, work = (DIST / "windows", BUILD / "windows" / "work") if for_wine else (DIST, BUILD / "work")
    arguments: list[str | Path] = ["-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN"]
    arguments += ["--distpath", parent, "--workpath", work, PACKAGING / "rocviewer.spec"]
    if for_wine:
        wine.run_python(arguments)
    else:
        call(sys.executable, *arguments)
    folder = parent / "rocviewer"
    components = json.loads(folder.joinpath("_internal", "rocviewer", "resources", *BUILT_LIST).read_bytes())
    rule = "=" * 79
    notices = (f"{rule}\n{part['name']} {part['version']}\n{rule}\n\n{part['text']}\n\n" for part in components)
    (folder / "THIRD-PARTY-LICENCES.txt").write_text("".join(notices), encoding="utf-8")
    return folder


def tarball(folder: Path) -> Path:
    """Packs the app for Linux or macOS, without the builder's user name."""
    if sys.platform == "linux":
        # Only these carry debugging data; stripping libraries that a wheel has patched can break them.
        patterns = ("libpython*", "**/lib-dynload/*.so")
        call("strip", "--strip-debug", *(path for pattern in patterns for path in (folder / "_internal").glob(pattern)))
        (folder / APP_NAME).symlink_to("rocviewer")
        for path in (*(PACKAGING / "linux").iterdir(), resource("icons", "rocviewer.svg")):
            shutil.copy(path, folder)

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = 0
        member.gid = 0
        member.uname = ""
        member.gname = ""
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    path = DIST / f"rocviewer-{__version__}-{platform.system().lower()}-{platform.machine()}.tar.xz"
    with tarfile.open(path, "w:xz", preset=2) as archive:
        archive.add(folder, folder.name, filter=anonymous)
    return path


def windows_downloads(folder: Path) -> list[Path]:
    """Packs the portable zip and, where NSIS is installed, the installer."""
    stem = DIST / f"rocviewer-{__version__}-windows-x64"
    downloads = [Path(shutil.make_archive(f"{stem}-portable", "zip", folder.parent, folder.name))]
    if not shutil.which("makensis"):
        print("NSIS is not installed, so there is only the portable zip.")
        return downloads
    installer = Path(f"{stem}-setup.exe")
    facts = {"VERSION": __version__, "FOLDER": folder, "ICON": ICON, "OUTPUT": installer}
    call("makensis", "-V2", *(f"-D{key}={value}" for key, value in facts.items()), PACKAGING / "installer.nsi")
    return [*downloads, installer]


def write_checksums() -> None:
    """Lists every download of this version in SHA256SUMS."""
    downloads = sorted(DIST.glob(f"rocviewer-{__version__}-*"))
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in downloads]
    (DIST / "SHA256SUMS").write_text("".join(lines), encoding="utf-8", newline="\n")


def main(for_wine: bool) -> None:
    """Builds for this platform, or under Wine for Windows."""
    if for_wine:
        require_programs({"wine": "wine wine64", "makensis": "nsis", "xvfb-run": "xvfb", "xauth": "xauth"})
        require_programs({"x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64"})
    elif sys.platform == "linux":
        require_programs({"objdump": "binutils"})
    write_icon()
    folder = freeze(for_wine)
    downloads = windows_downloads(folder) if for_wine or sys.platform == "win32" else [tarball(folder)]
    write_checksums()
    for path in downloads:
        print(f"Built {path} ({path.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    try:
        main("--windows" in sys.argv and sys.platform != "win32")
    except SetupError as error:
        sys.exit(str(error))
