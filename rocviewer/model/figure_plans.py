"""The figures that a study keeps for a manuscript: what each shows, at which size and in which look."""

import re
from dataclasses import dataclass
from typing import Literal

from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import number, typed_number

LineStyle = Literal["", "solid", "dashed", "dotted", "dash-dot"]
Element = Literal["markers", "intervals", "labels", "legend", "grid"]
PRESETS = {"one-column": 85, "one-and-a-half": 114, "two-column": 174, "slide": 254}  # widths in mm
MOST_PARTS = 6
MOST_FIGURES = 20
_LIMITS = {
    "width_mm": ("width in mm", 70, 300),
    "height_mm": ("height in mm", 35, 300),
    "dpi": ("dots per inch", 72, 1200),
}


@dataclass(frozen=True)
class FigurePart:
    """One lettered panel. An empty text leaves the usual one."""

    kind: str
    test: int = 0  # This and the next are ids. If that test or threshold has been removed, the first is drawn.
    threshold: int = 0
    title: str = ""
    x_title: str = ""
    y_title: str = ""
    is_validation: bool = False  # It shows the validation cohort.
    study: int = 0  # the id of another study whose cases it shows


@dataclass(frozen=True)
class CurveLook:
    """How the user wants one curve drawn. An empty colour or line leaves the usual one."""

    curve: str  # "test 3" for a test, by its id; any other goes by its name in the legend
    colour: str = ""
    line: LineStyle = ""
    has_markers: bool = True


def curve_key(test_id: int) -> str:
    """The name by which a `CurveLook` refers to a test's curve."""
    return f"test {test_id}"


@dataclass(frozen=True)
class FigurePlan:
    """One figure for a manuscript: its panels, size and look. A size of None follows what the figure shows."""

    parts: tuple[FigurePart, ...] = ()
    width_mm: float | None = None
    height_mm: float | None = None
    dpi: float = 300
    grey: bool = False
    font: str = ""
    in_fractions: bool = False  # rates run to 1, not to 100%
    hidden: tuple[Element, ...] = ("grid",)
    looks: tuple[CurveLook, ...] = ()
    is_reported: bool = False

    def look(self, curve: str) -> CurveLook:
        """The look that was chosen for this curve, or else the usual one."""
        return next((look for look in self.looks if look.curve == curve), CurveLook(curve))

    @property
    def is_sound(self) -> bool:
        """Whether the values from a project file are ones that the program could have saved."""
        sizes = ((getattr(self, field), low, high) for field, (_, low, high) in _LIMITS.items())
        return (
            0 < len(self.parts) <= MOST_PARTS
            and all(size is None or low <= size <= high for size, low, high in sizes)
            and all(re.fullmatch("(#[0-9a-f]{6})?", look.colour) for look in self.looks)
        )


def typed_size(field: str, text: str) -> float | None:
    """The width, height or resolution that was typed for this field of a plan. Nothing typed gives None."""
    label, low, high = _LIMITS[field]
    presets = PRESETS if field == "width_mm" else {}
    value = presets.get(text.strip().lower()) or typed_number(text.lower().strip().removesuffix("mm"))
    if text.strip() and (value is None or not low <= value <= high):
        named = "".join(f", {name} ({number(width)})" for name, width in presets.items())
        raise InputError(f"{quoted(text)} cannot be the figure's {label}.", f"Use {low} to {high}{named}.")
    return value
