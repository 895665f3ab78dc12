"""Each strategy's plot, its counts beside those of its parts, and a reflex's flow."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, get_args

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Flag, Json, Lack, Method
from rocviewer.analyses.strategies import sentences
from rocviewer.analyses.strategies.compute import Combined
from rocviewer.analyses.strategies.scatter import cases_within, scatter_figure, scatter_handles
from rocviewer.core import Confusion
from rocviewer.core.metrics import METRICS
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.common_columns import count_column, metric_column, weighted_column
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, RATE, TEXT, Absent, Value
from rocviewer.document.people import UNKNOWN, known_amount
from rocviewer.document.rows import Row, Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.edits.combination_edits import set_strategy
from rocviewer.model.edits.study_edits import find_test
from rocviewer.model.strategy import Strategy, StrategyKind
from rocviewer.model.study import Study

_HELP = {
    "either": "a test that is positive if A or B is",
    "both": "a test that is positive if A and B are",
    "reflex": "B decides for A's positives, or between A's two thresholds",
}
_HOW = "Click a dot, or draw a box, to list cases."


def _add(rule: StrategyKind, study: Study, names: Sequence[str]) -> Study:
    first, second = (find_test(study, name, f"--{rule}").id for name in names)
    return set_strategy(study, rule, first, second)


def _rate(counts: Confusion, right: str, wrong: str) -> Value:
    hits = known_amount(counts, right)
    people = known_amount(counts, right, wrong)
    if hits is None or people is None:
        return Absent(UNKNOWN)
    return hits / people if people else None


class Strategies(Analysis):
    """The analysis that shows what reading two tests together gains and costs."""

    key = "strategies"
    title = "Strategies"
    page_key = "combine"
    purpose = "A strategy reads two tests together: either, both, or the second only where the first calls for it."
    flags = tuple(
        Flag(rule, _HELP[rule], partial(_add, rule), metavar=("A", "B"), repeats=True)
        for rule in get_args(StrategyKind)
    )
    needs = "verified cases"
    commands = "strategy", "change-strategy", "remove-strategy"
    figures: ClassVar[Mapping[str, str]] = {"scatter": "A strateg&y's two tests"}
    on_request: ClassVar[Mapping[str, str]] = {"strategy-details": "Figures of strategies"}

    @classmethod
    @override
    def sections_in(cls, study: Study) -> Iterable[str]:
        return super().sections_in(study) if cls.has_options_in(study) else ()

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return any(isinstance(test.score, Strategy) and test.visible for test in study.tests)

    @classmethod
    @override
    def configured(cls, study: Study, given: Mapping[str, Sequence[Any]]) -> Study:
        # They are added in the order of the command line, whichever flag each has.
        wanted = ((words.place, flag, words) for flag in cls.flags for words in given[flag.name])
        for _, flag, words in sorted(wanted, key=lambda entry: entry[0]):
            study = flag.apply(study, words)
        return study

    @cached_property
    def _all(self) -> list[Combined]:
        results = self.view.results
        return [
            Combined(results, result, result.test.score)
            for result in results.shown
            if isinstance(result.test.score, Strategy)
        ]

    def _active(self) -> Combined | None:
        shown = self.view.combination
        return next((combined for combined in self._all if combined.result is shown), None)

    @override
    def lacks(self) -> Lack | None:
        if self._active():
            return None
        return Lack("" if self.view.combination else self.purpose, "strategy")

    @override
    def figure(self, key: str) -> Figure:
        return scatter_figure(self.view, self._active() or self._all[0])

    def _beside(self, combined: Combined) -> ResultTable:
        words = self.view.words
        counts = combined.counts

        def amount(heading: str, outcome: str, width: float) -> ResultColumn[Confusion]:
            def people(row: Confusion) -> Value:
                known = known_amount(row, outcome)
                if known is None:
                    return Absent(UNKNOWN)
                return sentences.amount(combined, known) if row.is_weighted else known

            return ResultColumn("", heading, COUNT, people, width)

        def rate(key: str, right: str, wrong: str) -> ResultColumn[Confusion]:
            return ResultColumn("", words.label(METRICS[key]), RATE, lambda row: _rate(row, right, wrong), 1.2)

        rates = [rate("sensitivity", "tp", "fn"), rate("specificity", "tn", "fp")]
        if self.view.results.has_unverified_strata:
            rates = [rate("ppv", "tp", "fp")]
        among = "Estimated per 1,000 screened" if counts.is_weighted else f"Same {counts.seen.total:,} cases"
        figures = [amount(words.filters.tp, "tp", 1), amount(words.filters.fp, "fp", 1.3), *rates]
        columns: list[ResultColumn[tuple[str, Confusion]]] = [
            ResultColumn("", among, TEXT, lambda row: row[0], 2),
            *(column.of(lambda row: row[1]) for column in figures),
        ]
        return tabulate("Alone and together", columns, [*combined.alone, ("Together", counts)])

    def _flow(self, combined: Combined) -> Iterator[Block]:
        """A reflex's flow. It needs everyone's class, so where some were never verified it is just a share."""
        if combined.strategy.rule != "reflex":
            return
        if self.view.results.has_unverified_strata:
            yield Text(sentences.share_retested(combined))
        elif combined.result.in_use.has_both_classes:
            yield sentences.reflex_flow(self.view, combined)

    @override
    def page(self) -> Iterator[Block]:
        view = self.view
        combined = self._active()
        assert combined is not None
        picture = Picture(
            scatter_figure(view, combined),
            400,
            kind="scatter",
            fills=True,
            handles=scatter_handles(view, combined),
            pick=partial(cases_within, view, combined),
        )
        yield Text(f"{sentences.rule(combined)} {sentences.gain(view, combined)}", "finding")
        how = _HOW if self.view.is_validation else f"Drag either line. {_HOW}"
        yield from (picture, Text(f"{sentences.key(combined)} {how}", "note"), self._beside(combined))
        yield from self._flow(combined)

    @override
    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        yield from (Text(sentence, keep_with_next=True) for sentence in self.verdicts())
        for combined in self._all:
            table = replace(self._beside(combined), title=combined.result.name)
            yield subheading(table.title)
            yield table
            if combined.strategy.rule == "reflex":
                yield Text(sentences.share_retested(combined), "note")

    @override
    def requested(self, section: str) -> Iterator[Block]:
        for combined in self._all:
            yield subheading(f"The two tests of {combined.result.name}")
            picture = Picture(scatter_figure(self.view, combined), 290)
            yield SideBySide((picture,), (Text(sentences.key(combined), "note"),), 0.6)
            if not self.view.results.has_unverified_strata:
                yield from self._flow(combined)

    @override
    def verdicts(self) -> Iterator[str]:
        return (
            f"{combined.result.name}: {sentences.rule(combined)} {sentences.gain(self.view, combined)}"
            for combined in self._all
        )

    @override
    def beside_threshold(self) -> Iterator[str]:
        return (sentences.rule(combined) for combined in self._all if combined.result is self.view.result)

    def _table(self) -> ResultTable:
        def second_tests(combined: Combined) -> int | None:
            return combined.second_tests if combined.strategy.rule == "reflex" else None

        def share_retested(combined: Combined) -> float | None:
            return combined.share_retested if combined.strategy.rule == "reflex" else None

        figures = [
            *map(count_column, ("tp", "fp", "tn", "fn")),
            *map(weighted_column, ("tp", "fp", "tn", "fn")),
            *(metric_column(self.view, metric) for metric in METRICS.values()),
        ]
        columns: list[ResultColumn[Combined]] = [
            ResultColumn("name", "", TEXT, lambda combined: combined.result.name),
            ResultColumn("kind", "", TEXT, lambda combined: combined.strategy.rule),
            ResultColumn("cases", "", COUNT, lambda combined: combined.counts.seen.total),
            *(column.of(lambda combined: combined.result.in_use) for column in figures),
            ResultColumn("second_tests", "", COUNT, second_tests),
        ]
        if self.view.dataset.weighting:
            columns.append(ResultColumn("share_retested", "", RATE, share_retested))
        return tabulate(self.title, columns, self._all, self.key, lambda combined: Subject(combined.result.name))

    @override
    def json(self) -> Json:
        records = zip(self._table().records(), self._all, strict=True)
        return {self.key: [record | {"tests": [part.name for part in combined.parts]} for record, combined in records]}

    @override
    def rows(self) -> Iterator[Row]:
        # Only those about second tests, since a strategy's counts and metrics are already in the tests' rows.
        measures = "strategies.second_tests", "strategies.share_retested"
        return (row for row in self._table().figure_rows() if row[3] in measures)

    @override
    def methods(self) -> Iterator[Method]:
        yield Method(
            "Strategies read each test at its threshold in use, in the cases that had every result they needed"
        )
