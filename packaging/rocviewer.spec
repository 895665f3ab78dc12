# One folder, because Qt is LGPL and because a single file would unpack itself on every start.
# Run through `python packaging/dev.py build`, which makes the icon first.
import sys
from pathlib import Path

ROOT = Path(SPECPATH).parent
sys.path[:0] = [str(ROOT), SPECPATH]

import contents
from rocviewer import APP_NAME

analysis = Analysis(
    [str(ROOT / "rocviewer" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "rocviewer/resources")],
    hiddenimports=contents.HIDDEN_IMPORTS,
    excludes=contents.EXCLUDED_MODULES,
    optimize=2,  # Without the libraries' docstrings the downloads are several MB smaller.
    module_collection_mode={
        "docx.parts": "pyz+py",  # python-docx finds its templates by a path through its own folders.
        # Each program holds its own copy of the archive, and shares these large, seldom used libraries as files.
        **dict.fromkeys(("narwhals", "pypdf", "xarray"), "pyc"),
    },
)
binaries = contents.wanted_binaries(analysis.binaries)
modules = [*analysis.pure, *(entry for entry in analysis.datas if entry[0].endswith(".pyc"))]
datas = contents.wanted_data(analysis.datas, binaries) + contents.licence_entries(modules, binaries, Path(workpath))
archive = PYZ(analysis.pure)


def executable(name, console):
    is_windows = sys.platform == "win32"
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,
        icon=str(ROOT / "build" / "rocviewer.ico") if is_windows else None,
        version=contents.windows_version(name, Path(workpath)) if is_windows else None,
    )


# Only Windows and macOS tell windowed programs from console ones; on Linux the second name is a link.
programs = [executable("rocviewer", True)] + ([] if sys.platform == "linux" else [executable(APP_NAME, False)])
COLLECT(*programs, binaries, datas, name="rocviewer", upx=False)
