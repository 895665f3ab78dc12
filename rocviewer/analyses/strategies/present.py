"""Each strategy's plot, its counts beside those of its parts, and a reflex's flow."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, get_args

from rocviewer.analyses.analysis import Analysis, Flag, Json, Lack, Method
from rocviewer.analyses.strategies import sentences
from rocviewer.analyses.strategies.compute import Combined
from rocviewer.analyses.strategies.scatter import cases_within, scatter_figure, scatter_handles
from rocviewer.core import Confusion
from rocviewer.core.metrics import METRICS
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.common_columns import count_column, metric_column
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, RATE, TEXT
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


def _rate(right: int, cases: int) -> float | None:
    return right / cases if cases else None


class Strategies(Analysis):
    key, title, page_key = "strategies", "Strategies", "combine"
    purpose = "A strategy reads two tests together: either, both, or the second only where the first calls for it."
    flags = tuple(
        Flag(rule, _HELP[rule], partial(_add, rule), metavar=("A", "B"), repeats=True)
        for rule in get_args(StrategyKind)
    )
    commands = "strategy", "change-strategy", "remove-strategy"
    figures: ClassVar[Mapping[str, str]] = {"scatter": "A strateg&y's two tests"}

    @classmethod
    def has_options_in(cls, study: Study) -> bool:
        return any(isinstance(test.score, Strategy) and test.visible for test in study.tests)

    @classmethod
    def configured(cls, study: Study, given: Mapping[str, Sequence[Any]]) -> Study:
        """In the order of the command line, whichever flag each has."""
        wanted = ((words.place, flag, words) for flag in cls.flags for words in given[flag.name])
        for _, flag, words in sorted(wanted, key=lambda one: one[0]):
            study = flag.apply(study, words)
        return study

    @cached_property
    def _all(self) -> list[Combined]:
        results = self.view.results
        return [Combined(results, one, one.test.score) for one in results.shown if isinstance(one.test.score, Strategy)]

    def _active(self) -> Combined | None:
        shown = self.view.combination
        return next((one for one in self._all if one.result is shown), None)

    def lacks(self) -> Lack | None:
        if self._active():
            return None
        return Lack("" if self.view.combination else self.purpose, "strategy")

    def figure(self, key: str) -> Figure:
        return scatter_figure(self.view, self._active() or self._all[0])

    def _beside(self, combined: Combined) -> ResultTable:
        words, rows = self.view.words, [*combined.alone(), ("Together", combined.counts)]
        columns: list[ResultColumn[tuple[str, Confusion]]] = [
            ResultColumn("", f"Same {combined.counts.total:,} cases", TEXT, lambda one: one[0], 2),
            ResultColumn("", words.filters.tp, COUNT, lambda one: one[1].tp),
            ResultColumn("", words.filters.fp, COUNT, lambda one: one[1].fp, 1.3),
        ]
        rates: list[ResultColumn[tuple[str, Confusion]]] = [
            ResultColumn(
                "", words.label(METRICS["sensitivity"]), RATE, lambda one: _rate(one[1].tp, one[1].positives), 1.2
            ),
            ResultColumn(
                "", words.label(METRICS["specificity"]), RATE, lambda one: _rate(one[1].tn, one[1].negatives), 1.2
            ),
        ]
        return tabulate("Alone and together", [*columns, *rates], rows)

    def page(self) -> Iterator[Block]:
        view, combined = self.view, self._active()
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
        if combined.strategy.rule == "reflex" and combined.result.in_use.has_both_classes:
            yield sentences.reflex_flow(view, combined)

    def report(self) -> Iterator[Block]:
        view = self.view
        yield heading(self.title)
        for combined in self._all:
            told = (
                Text(f"{sentences.rule(combined)} {sentences.gain(view, combined)}"),
                self._beside(combined),
                Text(sentences.key(combined), "note"),
            )
            yield subheading(combined.result.name)
            yield SideBySide((Picture(scatter_figure(view, combined), 290),), told, 0.48)
            if combined.strategy.rule == "reflex" and combined.result.in_use.has_both_classes:
                yield sentences.reflex_flow(view, combined)

    def verdicts(self) -> Iterator[str]:
        return (f"{one.result.name}: {sentences.rule(one)} {sentences.gain(self.view, one)}" for one in self._all)

    def beside_threshold(self) -> Iterator[str]:
        return (sentences.rule(one) for one in self._all if one.result is self.view.test)

    def _table(self) -> ResultTable:
        def second_tests(one: Combined) -> int | None:
            return sum(one.retested) if one.strategy.rule == "reflex" else None

        figures = [
            *map(count_column, ("tp", "fp", "tn", "fn")),
            *(metric_column(self.view, one) for one in METRICS.values()),
        ]
        columns: list[ResultColumn[Combined]] = [
            ResultColumn("name", "", TEXT, lambda one: one.result.name),
            ResultColumn("kind", "", TEXT, lambda one: one.strategy.rule),
            ResultColumn("cases", "", COUNT, lambda one: one.counts.total),
            *(column.of(lambda one: one.result.in_use) for column in figures),
            ResultColumn("second_tests", "", COUNT, second_tests),
        ]
        return tabulate(self.title, columns, self._all, self.key, lambda one: Subject(one.result.name))

    def json(self) -> Json:
        records = zip(self._table().records(), self._all, strict=True)
        return {self.key: [record | {"tests": [part.name for part in one.parts]} for record, one in records]}

    def rows(self) -> Iterator[Row]:
        """Only the number of second tests, since a strategy's counts and metrics are already in the tests' rows."""
        return (row for row in self._table().figure_rows() if row[3] == "strategies.second_tests")

    def methods(self) -> Iterator[Method]:
        yield Method(
            "Strategies read each test at its threshold in use, in the cases that had every result they needed"
        )
