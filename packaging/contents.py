"""What goes into the standalone build and what stays out. The spec calls this."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module, metadata
from pathlib import Path

from rocviewer import APP_NAME, __version__
from rocviewer.workflows.licences import BUILT_LIST, Component, components_of

Entry = tuple[str, str, str]  # name in the build, source, kind

HIDDEN_IMPORTS = ["pyreadstat._readstat_writer", "pyreadstat.worker", "narwhals.stable.v2"]
_UNUSED_SCIPY = "cluster fft fftpack integrate interpolate io ndimage odr optimize signal sparse spatial stats"
EXCLUDED_MODULES = [
    *("tkinter", "ssl", "_ssl", "sqlite3", "readline", "curses", "pydoc_data", "setuptools", "pkg_resources"),
    *("pytest", "_pytest", "hypothesis", "mypy", "rich", "pygments", "click", "yaml", "fontTools", "PIL", "sklearn"),
    *("pandas.tests", "xarray.tests", "pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("lxml.objectify", "lxml.html", "lxml.isoschematron", "lxml.sax", "lxml.builder"),
    *(f"scipy.{name}" for name in _UNUSED_SCIPY.split()),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Test", "DBus", "Xml", "Sql", "UiTools")),
]
_PLUGINS = re.compile(
    r"/plugins/(platforms/(lib)?q(xcb|offscreen|windows|cocoa)|imageformats/(lib)?q(svg|jpeg|tiff)|iconengines/|printsupport/"
    r"|platformthemes/libqxdgdesktopportal|platforminputcontexts/lib(compose|ibus))"
)
# Every desktop, or Windows itself, has these, and they must match its own settings and drivers.
_FROM_THE_DESKTOP = re.compile(
    r"lib(cups|fontconfig|freetype|X11|dbus-1|glib-2\.0|gthread-2\.0|xkbcommon)\.so|bcryptprimitives"
)


def _posix(name: str) -> str:
    return name.replace("\\", "/")


def wanted_binaries(binaries: list[Entry]) -> list[Entry]:
    """Extension modules and the plugins in use, with just the libraries that they need."""
    get_imports = import_module("PyInstaller.depend.bindepend").get_imports
    libraries = {Path(entry[0]).name.lower(): entry for entry in binaries if not _FROM_THE_DESKTOP.match(entry[0])}
    libraries = {name: entry for name, entry in libraries.items() if entry[2] == "BINARY"}
    if "libxkbcommon-x11.so.0" in libraries:  # these two share private structures, so they go together
        libraries |= {entry[0]: entry for entry in binaries if entry[0] == "libxkbcommon.so.0"}
    waiting = [
        entry
        for entry in binaries
        if entry[2] == "EXTENSION"
        or _PLUGINS.search(_posix(entry[0]))
        or re.match(r"(lib)?python3|Python$", Path(entry[0]).name)
        or ".libs/" in _posix(entry[0])
    ]
    kept = set(waiting)
    while waiting:
        for name, _ in get_imports(waiting.pop()[1]):
            needed = Path(name).name.lower()
            new = {entry for entry in binaries if needed in libraries and Path(entry[0]).name.lower() == needed} - kept
            kept |= new
            waiting += [entry for entry in new if entry[2] != "SYMLINK"]
    return sorted(kept)


def wanted_data(datas: list[Entry], binaries: list[Entry]) -> list[Entry]:
    """The data files without translations, tests, stubs, and links to libraries that were left out."""
    names = {entry[0] for entry in binaries}
    unused = re.compile(r"/translations/|/tests/|pyqtgraph/(colors/maps|icons/peegee)/|\.pyi$")
    return [
        entry for entry in datas if not unused.search(_posix(entry[0])) and (entry[2] != "SYMLINK" or entry[1] in names)
    ]


def licence_entries(modules: list[Entry], binaries: list[Entry], folder: Path) -> list[Entry]:
    """Lists the licence of everything in the build, for Help → About. A missing one stops the build."""
    owners = metadata.packages_distributions()
    packages = {re.split(r"[./\\]", entry[0])[0] for entry in (*modules, *binaries)} - {"rocviewer"}
    distributions = {owner for package in packages for owner in owners.get(package, ())} | {"pyinstaller"}
    loose = [Path(entry[1]) for entry in binaries if entry[2] == "BINARY" and "site-packages" not in entry[1]]
    components = {*components_of(distributions), *_debian_components(loose), *_conda_components(loose)}
    if empty := [component.name for component in components if len(component.text) < 40]:
        raise SystemExit(f"No licence text was found for: {', '.join(empty)}")
    listing = folder / BUILT_LIST[-1]
    ordered = sorted(components, key=lambda component: component.name.casefold())
    listing.write_text(json.dumps([asdict(component) for component in ordered]), encoding="utf-8")
    return [("/".join(("rocviewer", "resources", *BUILT_LIST)), str(listing), "DATA")]


def _debian_components(libraries: list[Path]) -> Iterator[Component]:
    def query(*words: str) -> str:
        return subprocess.run(["dpkg-query", *words], capture_output=True, text=True, check=False).stdout

    for library in libraries if shutil.which("dpkg-query") else ():
        if package := query("--search", f"*/{library.resolve().name}").partition(":")[0]:
            text = Path("/usr/share/doc", package, "copyright").read_text(encoding="utf-8", errors="replace")
            # Debian's notices point to the full texts instead of holding them.
            cited = sorted(
                {Path(path.rstrip(".")) for path in re.findall(r"/usr/share/common-licenses/[\w.+-]+", text)}
            )
            texts = [text, *(path.read_text(encoding="utf-8") for path in cited if path.is_file())]
            yield Component(package, query("--show", "--showformat=${Version}", package), "\n\n".join(texts))


def _conda_components(libraries: list[Path]) -> Iterator[Component]:
    names = {library.name.lower() for library in libraries}
    for record in Path(sys.base_prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        if package["name"] != "python" and names & {Path(file).name.lower() for file in package["files"]}:
            files = sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
            texts = [
                file.read_text(encoding="utf-8", errors="replace")
                for file in files
                if file.suffix.lower() not in (".rtf", ".docx") and file.is_file()
            ]
            stated = f"{package['name']} is distributed under these terms: {package['license']}"
            yield Component(package["name"], package["version"], "\n\n".join([stated, *texts]))


def windows_version(name: str, folder: Path) -> str:
    """The file that gives an executable its name and version in Explorer."""
    numbers = tuple(map(int, f"{__version__}.0".split(".")))
    facts = {"ProductName": APP_NAME, "FileDescription": APP_NAME, "OriginalFilename": f"{name}.exe"}
    facts |= {"ProductVersion": __version__, "FileVersion": __version__}
    strings = ", ".join(f"StringStruct({key!r}, {value!r})" for key, value in facts.items())
    path = folder / f"{name}-version.txt"
    path.write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), kids=["
        f"StringFileInfo([StringTable('040904B0', [{strings}])]), "
        "VarFileInfo([VarStruct('Translation', [1033, 1200])])])"
    )
    return str(path)
