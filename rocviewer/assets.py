"""Finds `resources/` in a checkout, a wheel and a frozen build."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """The path of a file or folder under `resources/`."""
    package = Path(__file__).resolve().parent
    # Wheels and frozen builds carry the folder inside the package; a checkout has it alongside.
    root = package if (package / "resources").is_dir() else package.parent
    return root.joinpath("resources", *parts)
