"""What an analysis is. docs/development.md adds one step by step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

from rocviewer.analyses.extras import Extra
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.document.blocks import Block, Text, heading, subheading
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Figure, Shape
from rocviewer.document.rows import Row
from rocviewer.document.tables import ResultTable
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Options, Study

Chosen = TypeVar("Chosen", bound=Options)
Json = dict[str, Any]
Phase = Literal["threshold", "compare", "verify", "report"]


@dataclass(frozen=True)
class Flag:
    """One thing to choose: a flag of the command line, and a control on the analysis's page."""

    name: str  # without its dashes
    help: str
    apply: Callable[[Study, Any], Study]  # raises InputError for a value that it cannot use
    # What `apply` gets: True, the typed text, a column's name, a file's cases read by the study's columns, or the
    # results of a file that has no truth.
    takes: Literal["nothing", "text", "column", "cases", "results"] = "text"
    metavar: str | tuple[str, ...] = "VALUE"  # several for a flag that takes as many words
    repeats: bool = False
    label: str = ""  # of the control; a flag without one has none
    purpose: tuple[str, str] | None = None  # for a file: its answer under New data, and what that means
    extras: tuple[Extra, ...] = ()  # for what is added to the ROC plot, its menu entries
    current: Callable[[Study], str] = lambda _: ""  # what the control shows
    clear: Callable[[Study], Study] | None = None  # for an emptied control; by default the analysis is switched off
    is_offered: Callable[[Study], bool] = lambda _: True
    # The control of a repeated flag that has these is a list of ticks: each value's text, and those now ticked.
    choices: Callable[[Study], Mapping[str, str]] | None = None
    ticked: Callable[[Study], Sequence[str]] = lambda _: ()

    @property
    def takes_file(self) -> bool:
        """Whether the flag's value is read from a file."""
        return self.takes in ("cases", "results")


class Words(list[str]):
    """The value of a repeated flag that takes several words."""

    place = 0  # among all such values on the command line, so that different flags apply in the order typed


class Lack(NamedTuple):
    """What a page needs before it can run, and the key of the menu command that supplies it."""

    sentence: str
    command: str = ""


class Method(NamedTuple):
    """A sentence of the Methods paragraph, without its full stop, and the papers that it cites."""

    sentence: str
    citations: tuple[str, ...] = ()
    is_correction: bool = False  # for optimism, which a report with no corrected rate does not name


def _with_note(table: ResultTable) -> Iterable[Block]:
    """The table, and under it any note that it has."""
    yield table
    if table.note:
        yield Text(table.note, "note")


class Analysis:
    """One analysis of one view of a study. A subclass needs only `key`, `title` and `tables`.

    The page, the report's section, the sheet, the JSON and the CSV's rows then follow from those tables. Override any
    of them to say more, or to keep a shape that has been released.
    """

    key: ClassVar[str]  # in the JSON, in a project file and after --omit, so it never changes
    title: ClassVar[str]
    purpose: ClassVar[str] = ""  # what its page says until its options are chosen
    options: ClassVar[type[Options] | None] = None  # if it has any, it is off until they are chosen
    flags: ClassVar[tuple[Flag, ...]] = ()
    phase: ClassVar[Phase | None] = "compare"  # where its page is in the window; None for no page
    page_key: ClassVar[str] = ""  # the id of its page, if not its own key; analyses with the same one share a page
    shows_distribution: ClassVar[bool] = False  # under its page
    fills_page: ClassVar[bool] = False  # It is about other cases than the study's, whose matrix steps aside.
    section: ClassVar[str | None] = ""  # the key of the report's section, if not its own; None for none
    on_request: ClassVar[Mapping[str, str]] = {}  # the titles of further sections, which come by a tick, by their keys
    reports_each_cohort: ClassVar[bool] = False  # Its section is printed again for a validation cohort.
    sheet: ClassVar[str] = ""  # the workbook's sheet of CSV rows that it joins, instead of having its own
    figures: ClassVar[Mapping[str, str]] = {}  # the keys for --figure, with their names in the menus
    commands: ClassVar[tuple[str, ...]] = ()  # the keys of menu commands that its page offers while it is on
    # What it rests on. It is withheld from a study whose cases are weighted unless it says that it honours weights,
    # and from one where some kind of case was never verified unless it needs only the verified.
    needs: ClassVar[Literal["equal weights", "everyone represented", "verified cases"]] = "equal weights"
    # Beside a `Leader`, what is about curves goes, and what is about calls stays only with the matrix.
    is_about: ClassVar[Literal["cases", "calls", "curves"]] = "curves"
    json_when_off: ClassVar[Json | None] = None  # by default its key, with null

    def __init__(self, view: View, kinds: Sequence[type["Analysis"]]) -> None:
        """Bind the analysis to a view.

        `kinds` are all the analyses, for one that shows what the others add or runs them on other cases.
        """
        self.view = view
        self.kinds = kinds

    @classmethod
    def configured(cls, study: Study, given: Mapping[str, Sequence[Any]]) -> Study:
        """The study with the command line's values for its flags, which are given by name."""
        for flag in cls.flags:
            for value in given[flag.name]:
                study = flag.apply(study, value)
        return study

    @classmethod
    def has_options_in(cls, study: Study) -> bool:
        """Whether the study switches this analysis on. Unlike `is_on`, it needs no results."""
        return cls.options is None or study.chosen(cls.options) is not None

    @classmethod
    def has_page_in(cls, study: Study) -> bool:
        """Whether it gets a tab: not in a study that its page could never have anything to say about."""
        return True

    @classmethod
    def sections_in(cls, study: Study) -> Iterable[str]:
        """The keys of the report's sections to which it can add something, in a study that switches it on."""
        main_section = [] if cls.section is None else [cls.section or cls.key]
        return [*main_section, *cls.on_request]

    @classmethod
    def is_usual_in(cls, study: Study, section: str) -> bool:
        """Whether the report holds this section of its own without a tick. What the user turned on always is."""
        return section not in cls.on_request

    @classmethod
    def questions(cls, study: Study) -> Iterable[Question]:
        """What must be settled before it is trusted, in a study that switches it on."""
        return ()

    @classmethod
    def page_id(cls) -> str:
        """What its page is asked for by, and the page's anchor in the guide."""
        return cls.page_key or cls.key

    @property
    def is_wanted(self) -> bool:
        """Whether the study asks for it."""
        return self.has_options_in(self.view.study)

    @property
    def needs_negatives(self) -> bool:
        """Whether it needs both classes among the study's own cases. Only a dilution panel can lack one."""
        options = self.view.study.chosen(self.options) if self.options else None
        brings_own_cases = bool(options and options.datasets)
        return self.is_about != "cases" and not brings_own_cases

    @property
    def withheld(self) -> str:
        """Why these cases cannot give it, if they cannot."""
        if self.needs_negatives and not self.view.dataset.negatives:
            return f"“{self.title}” is withheld: every replicate was detected."
        weighting = self.view.dataset.weighting
        if weighting and self.needs == "equal weights":
            return f"“{self.title}” is withheld: its method cannot allow for weights."
        if weighting and weighting.unverified is not None and self.needs != "verified cases":
            return f"“{self.title}” cannot be known, since some kinds of result were never verified."
        return ""

    @property
    def is_on(self) -> bool:
        """Whether the study asks for it, and its cases can give it.

        While it is off, the JSON still uses `test_json` and `json_when_off`. Its page goes by `lacks` instead.
        """
        return self.is_wanted and not self.withheld

    def chosen(self, kind: type[Chosen]) -> Chosen:
        """Its options, which it has whenever it is on."""
        options = self.view.study.chosen(kind)
        assert options is not None
        return options

    def lacks(self) -> Lack | None:
        """What its page needs first."""
        return None if self.is_on else Lack(self.purpose)

    def tables(self) -> Iterable[ResultTable]:
        """Its results. A table without a key is for people only: it stays out of the JSON and the CSV."""
        return ()

    def page(self) -> Iterable[Block]:
        """What the window shows. It is asked for at every step of a drag, so slow parts belong in jobs."""
        for table in self.tables():
            yield subheading(table.title)
            yield from _with_note(table)

    def report(self) -> Iterable[Block]:
        """Its part of the PDF. Only a section has a heading."""
        tables = list(self.tables())
        if tables and self.section is not None:
            yield heading(self.title)
        for table in tables:
            if table.title != self.title:
                yield subheading(table.title)
            yield from _with_note(table)

    def requested(self, section: str) -> Iterable[Block]:
        """The blocks of one of its sections `on_request`."""
        raise KeyError(section)

    def appendix(self) -> Iterable[Block]:
        """What belongs to its section, but is too long to stand before the end of the report."""
        return ()

    def requested_methods(self, section: str) -> Iterable[Method]:
        """The methods that only this section uses."""
        return ()

    def json(self) -> Json:
        """Its keys at the top of the JSON."""
        tables = {table.key: table.records() for table in self.tables() if table.key}
        return {self.key: tables} if tables else {}

    def rows(self) -> Iterable[Row]:
        """Its rows of the CSV, whose measures start with its key and then the table's, if that is another."""
        for table in self.tables():
            if table.key == self.key:
                yield from table.figure_rows()
            elif table.key:
                yield from table.figure_rows(f"{self.key}.{table.key}")

    def test_report(self, result: TestResult) -> Iterable[Block]:
        """What it adds to this test's part of the PDF."""
        return ()

    def test_json(self, result: TestResult) -> Json:
        """What it adds to this test in the JSON."""
        return {}

    def test_rows(self, result: TestResult) -> Iterable[Row]:
        """What it adds to this test's rows of the CSV."""
        return ()

    def beside_threshold(self) -> Iterable[str]:
        """Short lines under the window's matrix, which follow a drag."""
        return ()

    def validation_cohort(self) -> View | None:
        """The study on cases that had no say in its thresholds, if this analysis holds any. Others ask `Together`."""
        return None

    def findings(self) -> Iterable[str]:
        """Sentences about the active threshold, for the box at the top of page 1."""
        return ()

    def verdicts(self) -> Iterable[str]:
        """Sentences for page 1, under its table of tests."""
        return ()

    def summary(self) -> Iterable[str]:
        """Paragraphs for the command line's own output."""
        return self.verdicts()

    def methods(self) -> Iterable[Method]:
        """Its sentences of the report's Methods paragraph."""
        return ()

    def facts(self) -> Iterable[tuple[str, str]]:
        """Its lines of the record."""
        return ()

    def notices(self) -> Iterable[Notice]:
        """What to know before trusting it. The window asks after every edit, so this must not wait for a job."""
        return ()

    def figure(self, key: str) -> Figure:
        """Draw the one of its `figures` that has this key."""
        raise KeyError(key)

    def roc_layer(self) -> RocLayer | None:
        """What it adds to the ROC figure. Use `View.kept`, or the window will draw every curve at every step."""
        return None

    def roc_overlay(self) -> Iterable[Shape]:
        """What it adds to the ROC figure that can be dragged."""
        return ()
