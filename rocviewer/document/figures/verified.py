"""The share of cases that were verified at each level of a test, as bars."""

from rocviewer.data.weighting.verification_record import Profile
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.shapes import Axis, Base, Boxes, Figure, Label, Shape

_NAME_ROOM = 96
_FIGURE_ROOM = 118


def shares_verified(profile: Profile, palette: Palette) -> Figure:
    """A bar for each level of a test, filled as far as its cases were verified."""
    rows = len(profile.shares)
    shapes: list[Shape] = []
    for place, share in enumerate(profile.shares):
        top = place + 0.14
        middle = place + 0.5
        bottom = place + 0.86
        shapes += [
            Boxes([(0, bottom, 1, top)], palette.grid),
            Boxes([(0, bottom, share.verified / share.cases, top)], palette.accent),
            Label(0, middle, share.level, palette.ink, "right", (-8, 0), room=_NAME_ROOM - 10, side="left"),
            Label(1, middle, f"{share.verified:,} of {share.cases:,}", palette.ink, offset=(8, 0), side="right"),
        ]
    x = Axis(f"Share verified, by {profile.test}", 0, 1, ((0, "0%"), (0.5, "50%"), (1, "100%")))
    margins = _NAME_ROOM, 4, _FIGURE_ROOM, 44
    base = Base(x, Axis("", rows, 0), tuple(shapes), palette, margins, height=max(18 * rows, 48) + 48)
    return Figure(base, caption=f"The share of cases that were verified at each level of {profile.test}.")
