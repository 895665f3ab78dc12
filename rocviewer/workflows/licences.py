"""The third-party parts of this installation, with their licence texts."""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rocviewer.assets import resource

if TYPE_CHECKING:
    from importlib import metadata

BUILT_LIST = ("licences", "third-party.json")  # written by the standalone build, which knows what it holds


@dataclass(frozen=True)
class Component:
    """A third-party part, with the text of its licence."""

    name: str
    version: str
    text: str


def installed_components() -> list[Component]:
    """The third-party parts of this installation: from a standalone build's list, or else from its packages."""
    if resource(*BUILT_LIST).exists():
        return [Component(**entry) for entry in json.loads(resource(*BUILT_LIST).read_text(encoding="utf-8"))]
    return components_of(_needed_by("rocviewer"))


def components_of(distributions: Iterable[str]) -> list[Component]:
    """These installed packages, with Python, the font and the bundled libraries, in the order of their names."""
    from importlib import metadata  # slow to import, and the window's start does not need it

    font = Component("Inter (font)", "4.0", resource("fonts", "OFL.txt").read_text(encoding="utf-8"))
    # Libraries that are compiled into Python, Qt or a wheel, which do not bring their notices along.
    bundled = [
        Component(path.stem, "", path.read_text(encoding="utf-8"))
        for path in resource("licences", "bundled").glob("*.txt")
    ]
    components = [
        _python(),
        font,
        *bundled,
        *(_distribution(metadata.distribution(name)) for name in set(distributions)),
    ]
    return sorted(set(components), key=lambda component: component.name.casefold())


def _needed_by(name: str) -> set[str]:
    from importlib import metadata

    needed = set()
    for requirement in metadata.requires(name) or ():
        other = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement.partition(";")[2] and any(metadata.distributions(name=other)):
            needed |= {other, *_needed_by(other)}
    return needed


def _python() -> Component:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), *Path(sys.base_prefix).glob("LICENSE*.txt"))
    texts = (place.read_text(encoding="utf-8") for place in places if place.exists())
    return Component("Python", platform.python_version(), next(texts, "Python Software Foundation License, version 2"))


def _is_licence(file: "metadata.PackagePath") -> bool:
    folder, *inner = file.parts
    if folder.endswith(".dist-info") and re.search("(?i)licen[cs]e|copying|notice", "/".join(inner)):
        return True
    return file.name.startswith(("LICENSE", "COPYING"))  # beside code that the package took from elsewhere


def _distribution(package: "metadata.Distribution") -> Component:
    if package.name.lower().startswith(("pyside6", "shiboken6")):
        note, *texts = (
            resource("licences", f"{name}.txt").read_text(encoding="utf-8") for name in ("Qt", "LGPL-3.0", "GPL-3.0")
        )
        note = note.format(series=".".join(package.version.split(".")[:2]), version=package.version)
        return Component("Qt and PySide6", package.version, "\n\n".join([note, *texts]))
    files = filter(_is_licence, package.files or ())
    texts = [file.read_binary().decode(errors="replace") for file in files]
    stated = package.metadata.get_all("License") or package.metadata.get_all("License-Expression") or []
    return Component(package.name, package.version, "\n\n".join(texts or stated))
