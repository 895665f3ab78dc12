"""The blocks that a report, or a page of the window, is made of. All their text is plain text."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from string import ascii_uppercase
from typing import Literal

from rocviewer.core import Confusion
from rocviewer.core.arrays import Ints
from rocviewer.document.figures.shapes import Box, Figure
from rocviewer.document.glossary import Glossary
from rocviewer.document.handles import Handle
from rocviewer.document.tables import ResultTable
from rocviewer.model.figure_plans import PRESETS, FigurePlan
from rocviewer.model.project import Paper

FLOW_CAPTION = "The flow of cases, from the file to the test's calls."

TextStyle = Literal[
    "title",
    "heading",
    "subheading",
    "finding",
    "prose",
    "body",
    "caption",
    "note",
    "notice",
    "pass",
    "fail",
    "provisional",
]


@dataclass(frozen=True)
class Text:
    """A paragraph in one style."""

    text: str
    style: TextStyle = "body"
    keep_with_next: bool = False


def heading(text: str) -> Text:
    """The title of a section, which stays on the page of what follows."""
    return Text(text, "heading", keep_with_next=True)


def subheading(text: str) -> Text:
    """The title of a part of a section, which stays on the page of what follows."""
    return Text(text, "subheading", keep_with_next=True)


@dataclass(frozen=True)
class Picture:
    """A figure in its place on a page, with what can be dragged or picked on it."""

    figure: Figure
    height: float  # in the window, a square figure grows beyond this to fill the page
    keep_with_next: bool = False
    kind: str = ""  # the key under which the window saves it
    fills: bool = False  # It grows in the window although it is not square.
    handles: tuple[Handle, ...] = ()
    pick: Callable[[Box], Ints] | None = None  # finds the cases in a part of the plot


@dataclass(frozen=True)
class Listing:
    """For the window only: a table of any length, whose cells are made as they come into view."""

    title: str
    headings: tuple[str, ...]
    length: int
    cell: Callable[[int, int], str]  # by line and column
    wide: tuple[int, ...] = ()  # the columns whose first lines may not show how long their texts get


@dataclass(frozen=True)
class Matrix:
    """A confusion matrix, drawn with these words."""

    counts: Confusion
    words: Glossary
    cohort: str = ""  # for its caption in Word, where the study has two


@dataclass(frozen=True)
class SideBySide:
    """Two columns of blocks."""

    left: tuple["Block", ...]
    right: tuple["Block", ...]
    left_share: float = 0.5
    keep_with_next: bool = False


@dataclass(frozen=True)
class Signatures:
    """Lines on which each of these roles signs a report."""

    roles: tuple[str, ...]
    decision: str = ""  # a line for the signers to fill in


@dataclass(frozen=True)
class Flow:
    """One box of the flow diagram, with the boxes that its cases go on to."""

    text: str
    branches: tuple["Flow", ...] = ()
    left_out: str = ""  # what drops out between this box and its branches


@dataclass(frozen=True)
class Illustration:
    """A figure for a manuscript, with a drawing for each part of its plan."""

    plan: FigurePlan
    parts: tuple[Figure | Flow, ...]
    owners: tuple[str, ...] = ()  # for each part, the study or cohort whose cases it shows

    @property
    def width_mm(self) -> float:
        """How wide it is printed: as planned, or else as suits what it shows."""
        is_square = len(self.parts) == 1 and isinstance(self.parts[0], Figure) and self.parts[0].base.square
        return self.plan.width_mm or PRESETS["one-and-a-half" if is_square else "two-column"]

    def letter(self, place: int) -> str:
        """The letter of the part at this place. A figure of one part has none."""
        return ascii_uppercase[place] if len(self.parts) > 1 else ""

    @property
    def caption(self) -> str:
        """The captions of its parts, each after its letter and its owner."""
        captions = (part.caption if isinstance(part, Figure) else FLOW_CAPTION for part in self.parts)
        texts = [f"{owner}: {text}" if owner else text for owner, text in zip_longest(self.owners, captions)]
        if len(self.parts) > 1:
            texts = [f"({self.letter(place)}) {text}" for place, text in enumerate(texts)]
        return " ".join(texts)


@dataclass(frozen=True)
class Contents:
    """Where a long report lists its headings."""


@dataclass(frozen=True)
class Logo:
    """The laboratory's picture at the head of a report."""

    png: bytes


@dataclass(frozen=True)
class NewPage:
    """Where a report starts another page."""

    footer: str = ""  # stands after the title, on this page and those that follow
    may_run_on: bool = False  # What follows stays on a page that would otherwise be too empty.


Block = (
    Contents
    | Illustration
    | Flow
    | Logo
    | Text
    | ResultTable
    | Listing
    | Picture
    | Matrix
    | SideBySide
    | Signatures
    | NewPage
)


def is_note_on(block: Block | None, above: Block | None) -> bool:
    """Whether this text explains the table or figure above it, and so belongs on its page."""
    is_note = isinstance(block, Text) and block.style == "note" and not block.keep_with_next
    return is_note and isinstance(above, ResultTable | Picture | Flow | Matrix)


@dataclass(frozen=True)
class Document:
    """A whole report, ready to be laid out on paper."""

    title: str
    author: str
    footer: str
    paper: Paper
    blocks: tuple[Block, ...]
