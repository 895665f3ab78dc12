"""The tables of pairs, and the page and section that hold them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.comparison.compute import differences, leads_of, with_curves
from rocviewer.analyses.comparison.forest import differences_figure, forest_figure
from rocviewer.analyses.comparison.options import NON_INFERIOR, Margin
from rocviewer.analyses.comparison.ratios import RATIOS_METHOD, ratio_columns, ratio_sentences, ratios_note
from rocviewer.analyses.comparison.sentences import (
    cautions,
    non_inferiority,
    pair_notes,
    rates_note,
    rates_verdict,
    verdict,
    where_each_leads,
    yes_no_verdict,
)
from rocviewer.core.compare import Joint
from rocviewer.core.metrics import METRICS
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block, Picture, Text, heading, subheading
from rocviewer.document.citations import HOLM
from rocviewer.document.common_columns import RULE, metric_column, rate_columns
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import COUNT, DIFFERENCE, INDEX, NUMBER, P_VALUE, POINTS, TEXT, Value
from rocviewer.document.people import CANNOT_BE_KNOWN
from rocviewer.document.rows import Row, Subject
from rocviewer.document.tables import NOT_APPLICABLE, ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.pairs import Pair, compared, rates_of
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, listed

_TANGO = "Tango T. Statistics in Medicine 1998; 17: 891–908."
_PURPOSE = "This page says which of your tests is better, and whether the data can tell. It needs two or more tests."
_CROSSING_LEAD = 0.1
_MOST_TREES = 13  # in one plot of the report, which a page break cannot cut
_TREES_PER_PAIR = 4  # its name, and its three differences
_PRINTED_SCALE = 0.84  # of a forest plot's height on screen
_MOST_PAIRS_ON_PAGE = 10
_MOST_LEADS_ON_PAGE = 3
_MOST_LEADS_IN_REPORT = 6


class Comparison(Analysis):
    """Compares each pair of shown tests on the cases that they share, by their AUCs and their thresholds in use."""

    key = "comparison"
    title = "Comparison"
    page_key = "tests"
    sheet = "Comparisons"
    shows_distribution = True
    figures: ClassVar[Mapping[str, str]] = {
        "forest": "&Forest plot of AUCs",
        "differences": "Differe&nces between tests",
    }
    options = Margin
    flags = (NON_INFERIOR,)
    reports_each_cohort = True
    needs = "verified cases"
    on_request: ClassVar[Mapping[str, str]] = {"leads": "Where each test leads, with a forest plot"}
    json_when_off: ClassVar[Json] = {"comparisons": [], "joint": None}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return True

    @classmethod
    @override
    def sections_in(cls, study: Study) -> list[str]:
        if sum(test.visible for test in study.tests) < 2:
            return []
        return [cls.key] if study.dataset.has_unverified_strata else [cls.key, *cls.on_request]

    @property
    def _margin(self) -> float | None:
        margin = self.view.study.chosen(Margin)
        return margin.amount if margin else None

    @property
    @override
    def is_wanted(self) -> bool:
        return len(self.view.results.shown) > 1

    @property
    def _has_only_ratios(self) -> bool:
        """Whether the tests can be compared only by ratios, since some kinds of result were never verified."""
        return self.view.results.has_unverified_strata

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return len(study.tests) > 1

    @override
    def lacks(self) -> Lack | None:
        return None if self.is_on else Lack(f"{_PURPOSE} Tick another in the list on the left.")

    @override
    def figure(self, key: str) -> Figure:
        if self._has_only_ratios:
            raise InputError(f"AUCs and differences between tests {CANNOT_BE_KNOWN}.", "Choose another figure.")
        if key == "forest":
            if self.view.results.are_all_yes_no:
                raise InputError("Tests that only say yes or no have no AUC to draw.", "Choose another figure.")
            return forest_figure(self.view)
        if not self.is_on:
            raise InputError("There are no differences to draw.", _PURPOSE)
        return differences_figure(
            self.view, self.view.get(compared(self.view.results)).pairs[:_MOST_PAIRS_ON_PAGE], self._margin
        )

    def _beside_margin(self, view: View, pairs: Sequence[Pair], on_page: bool) -> Iterator[Block]:
        if (margin := self._margin) is None:
            return
        answers = "\n".join(non_inferiority(view, pairs, margin))
        yield subheading("Non-inferiority")
        yield Text(answers, keep_with_next=not self._has_only_ratios)
        if not self._has_only_ratios:
            figure = differences_figure(view, pairs, margin)
            if on_page:
                yield Picture(figure, figure.base.height, kind="differences")
            else:
                yield Picture(figure, figure.base.height * _PRINTED_SCALE)

    @override
    def tables(self) -> Iterator[ResultTable]:
        view = self.view
        comparison = self.view.get(compared(self.view.results))
        # A study without weights shows no ratios, not even in a workbook.
        ratios = [column if view.dataset.weighting else replace(column, heading="") for column in ratio_columns(view)]
        figures = [*_auc_columns(view), *_rate_columns(view), *ratios, *_margin_columns(view, self._margin)]
        yield _pairs_table(view, figures, comparison.pairs)
        columns: list[ResultColumn[Joint]] = [
            ResultColumn("chi2", "χ²", NUMBER, lambda joint: joint.chi2),
            ResultColumn("df", "df", COUNT, lambda joint: joint.df),
            ResultColumn("p", "p", P_VALUE, lambda joint: joint.p),
            ResultColumn("reason", "", TEXT, lambda joint: joint.reason or None),
        ]
        yield tabulate("Joint test", columns, filter(None, [comparison.joint]), "joint", lambda _: Subject())

    @override
    def json(self) -> Json:
        pairs, joint = self.tables()
        return {"comparisons": pairs.records(), "joint": next(iter(joint.records()), None)}

    @override
    def rows(self) -> Iterator[Row]:
        return (row for table in self.tables() for row in table.figure_rows())

    @override
    def page(self) -> Iterator[Block]:
        view = self.view
        results = self.view.results
        comparison = view.get(compared(results))
        active = results.shown.index(view.result)
        of_active = [pair for pair in comparison.pairs if active in (pair.a, pair.b)]
        pairs = comparison.pairs if len(comparison.pairs) <= _MOST_PAIRS_ON_PAGE else of_active
        by_auc = [] if self._has_only_ratios else with_curves(results, pairs)

        def still_blocks() -> tuple[Block, ...]:
            forest = forest_figure(view)
            # Where every test has every case, the plot already gives their AUCs, and a small window has no room.
            repeated = () if any(result.excluded for result in results.shown) else ("auc_a", "auc_b")
            columns = [column for column in _auc_columns(view) if column.key not in repeated]
            return (
                Picture(forest, forest.base.height, kind="forest"),
                _pairs_table(view, columns, by_auc),
                Text(pair_notes(results, comparison, by_auc), "note"),
            )

        margin = self._beside_margin(view, of_active[:_MOST_LEADS_ON_PAGE], on_page=True)
        if not self._has_only_ratios:
            yield from margin
        yield Text(_finding(view), "finding")
        if caution := cautions(results):
            yield Text(caution, "note")
        if pairs is of_active:
            yield Text(f"Only the pairs with {view.result.name} are listed; the report has all.", "note")
        if by_auc:
            names = ((result.name, result.index) for result in results.shown)
            yield from view.kept("comparison's page", (comparison, active, *names), still_blocks)
            described = (
                by_auc if len(by_auc) <= _MOST_LEADS_ON_PAGE else with_curves(results, of_active)[:_MOST_LEADS_ON_PAGE]
            )
            yield Text("\n".join(where_each_leads(view, pair) for pair in described))
        yield subheading(_rates_heading(view))
        name = ResultColumn[TestResult]("", "Test", TEXT, lambda result: result.name)
        figures = [metric_column(view, METRICS["ppv"])] if self._has_only_ratios else rate_columns(view)
        in_use = [column.of(lambda result: result.in_use) for column in (RULE, *figures)]
        yield tabulate("Thresholds in use", [name, *in_use], results.listed)
        if not self._has_only_ratios:
            yield _pairs_table(view, _rate_columns(view), pairs, "Differences in rates")
            yield Text(rates_note(view), "note")
        yield from _ratios(view, pairs)
        if self._has_only_ratios:
            yield from margin

    @override
    def report(self) -> Iterator[Block]:
        view = self.view.briefly_named
        results = view.results
        comparison = view.get(compared(view.results))
        yield heading("Comparison of tests")
        if view.is_validation:  # Page 1 gives the finding in the study's own cases.
            yield Text(f"{_finding(view)} {cautions(results)}".strip(), keep_with_next=True)
        by_auc = [] if self._has_only_ratios else with_curves(results, comparison.pairs)
        if view is not self.view:
            yield Text("\n".join(map(self.view.keyed_name, self.view.results.shown)), "note")
        if by_auc:
            yield _pairs_table(view, _auc_columns(view), by_auc)
            yield Text(pair_notes(results, comparison, by_auc), "note")
        yield subheading(_rates_heading(view))
        if not self._has_only_ratios:
            yield Text(rates_note(view), "note", keep_with_next=True)
            yield _pairs_table(view, _rate_columns(view), comparison.pairs, "Differences in rates")
        yield from _ratios(view, comparison.pairs)
        at_once = len(comparison.pairs) if self._has_only_ratios else _MOST_TREES // _TREES_PER_PAIR
        for start in range(0, len(comparison.pairs), at_once):
            yield from self._beside_margin(view, comparison.pairs[start : start + at_once], on_page=False)

    @override
    def requested(self, section: str) -> Iterator[Block]:
        view = self.view.briefly_named
        pairs = view.get(compared(view.results)).pairs
        blocks: list[Block] = []
        curves = sum(not result.is_yes_no for result in view.results.shown) if with_curves(view.results, pairs) else 0
        for first in range(0, curves, _MOST_TREES):
            forest = forest_figure(view, slice(first, first + _MOST_TREES))
            blocks.append(Picture(forest, forest.base.height * _PRINTED_SCALE))
        if len(pairs) <= _MOST_LEADS_IN_REPORT:
            blocks += [Text(where_each_leads(view, pair)) for pair in pairs]
        if blocks:
            yield heading("Where each test leads")
            yield from blocks

    def _sentences(self, view: View) -> Iterator[str]:
        comparison = view.get(compared(view.results))
        margin = self._margin
        yield f"{_finding(view)} {cautions(view.results)}".strip()
        if len(comparison.pairs) == 1:
            for pair in with_curves(view.results, comparison.pairs):
                if about_rates := rates_verdict(view, pair):
                    yield about_rates
        if margin is not None and len(comparison.pairs) <= _MOST_LEADS_ON_PAGE:
            yield from non_inferiority(view, comparison.pairs, margin)

    @override
    def verdicts(self) -> Iterator[str]:
        return self._sentences(self.view.briefly_named)

    @override
    def summary(self) -> Iterator[str]:
        return self._sentences(self.view)

    @override
    def methods(self) -> Iterator[Method]:
        if self._has_only_ratios:
            yield RATIOS_METHOD
            return
        shown = self.view.results.shown
        inference = inference_of(self.view.study)
        of_areas = inference.areas.in_full
        of_rates = inference.paired_rates.name
        papers = inference.areas.paper, inference.paired_rates.paper
        has_areas = sum(not result.is_yes_no for result in shown) > 1
        fair = sum(not result.test.score.is_fitted for result in shown)
        caveat = "" if fair == len(shown) else "; a panel was not tested on the cases of its fit"
        if has_areas and of_areas == of_rates:
            yield Method(f"AUCs and thresholds were compared on shared cases by {of_areas}{caveat}", papers)
        elif has_areas:
            yield Method(
                f"AUCs were compared on shared cases by {of_areas}, and thresholds by {of_rates}{caveat}", papers
            )
        else:
            yield Method(f"Rates were compared on shared cases by {of_rates}{caveat}", papers[1:])
        if self.view.dataset.weighting:
            yield Method("Differences have linearised intervals, widened for a heavy case that was not drawn")
            yield RATIOS_METHOD
        else:
            yield Method("Differences in rates have Tango's score intervals", (_TANGO,))
        if self._margin is not None:
            yield Method(f"A test was non-inferior where the lower limit of its difference lay above −{self._margin:g}")
        tested = len(shown) if self.view.cohort else fair  # A validation cohort tests the panels too.
        if has_areas and tested > 2:
            yield Method("The p-values for AUCs were adjusted over all pairs by Holm's method", (HOLM,))

    @override
    def notices(self) -> Iterator[Notice]:
        if self._has_only_ratios:
            return
        shown = self.view.results.shown
        far_ahead = leads_of(self.view.results).most >= _CROSSING_LEAD
        has_curve = np.array([not result.is_yes_no for result in shown])
        far_ahead &= np.outer(has_curve, has_curve)
        pairs = np.argwhere(np.triu(far_ahead & far_ahead.T))  # Each is far ahead of the other somewhere.
        if len(pairs):
            names = listed([f"{shown[a].name} with {shown[b].name}" for a, b in pairs[:3]], 3, len(pairs))
            yield Notice("curves-cross", f"Curves cross, so the higher AUC is not better everywhere: {names}.")


def _finding(view: View) -> str:
    comparison = view.get(compared(view.results))
    if view.results.has_unverified_strata:
        return " ".join(ratio_sentences(view, comparison.pairs))
    return f"{verdict(view.results, comparison)} {yes_no_verdict(view, comparison.pairs)}".strip()


def _ratios(view: View, pairs: Sequence[Pair]) -> Iterator[Block]:
    if view.dataset.weighting:
        yield _pairs_table(view, ratio_columns(view), pairs, "Ratios of rates")
        yield Text(ratios_note(view), "note")


def _rates_heading(view: View) -> str:
    return "Their two rates" if view.results.are_all_yes_no else "At the thresholds in use"


def _pairs_table(
    view: View, figures: Sequence[ResultColumn[Pair]], pairs: Sequence[Pair], title: str = "Pairs of tests"
) -> ResultTable:
    names = [result.name for result in view.results.shown]
    marked = [
        f"{result.name} (fitted)" if result.test.score.is_fitted else result.name for result in view.results.shown
    ]
    columns: list[ResultColumn[Pair]] = [
        ResultColumn("a", "", TEXT, lambda pair: names[pair.a]),
        ResultColumn("b", "", TEXT, lambda pair: names[pair.b]),
        ResultColumn("", "Test A", TEXT, lambda pair: marked[pair.a], 0.19),
        ResultColumn("", "Test B", TEXT, lambda pair: marked[pair.b], 0.19),
    ]
    return tabulate(
        title, [*columns, *figures], pairs, "comparisons", lambda pair: Subject(f"{names[pair.a]} vs {names[pair.b]}")
    )


def _auc_columns(view: View) -> list[ResultColumn[Pair]]:
    return [
        ResultColumn("cases", "Cases", COUNT, lambda pair: pair.cases, 0.08),
        ResultColumn("auc_a", "AUC A", INDEX, lambda pair: pair.areas[0], 0.08),
        ResultColumn("auc_b", "AUC B", INDEX, lambda pair: pair.areas[1], 0.08),
        ResultColumn("difference", f"A − B ({view.interval})", DIFFERENCE, lambda pair: pair.difference.estimate, 0.25),
        ResultColumn("z", "", NUMBER, lambda pair: pair.difference.z),
        ResultColumn("p", "p", P_VALUE, lambda pair: pair.difference.p, 0.09),
        ResultColumn("reason", "", TEXT, lambda pair: pair.difference.reason or None),
        ResultColumn("p_adjusted", "Adjusted p", P_VALUE, lambda pair: pair.p_adjusted, 0.11, "strong"),
    ]


def _rate_columns(view: View) -> list[ResultColumn[Pair]]:
    def columns(place: int, rate: str) -> tuple[ResultColumn[Pair], ...]:
        name = f"{view.words.label(METRICS[rate])} A − B ({view.interval})"
        return (
            ResultColumn(
                f"{rate}_difference", name, POINTS, lambda pair: rates_of(view.results, pair)[place].difference, 0.24
            ),
            ResultColumn(f"mcnemar.{rate}_p", "p", P_VALUE, lambda pair: rates_of(view.results, pair)[place].p, 0.08),
        )

    return [*columns(0, "sensitivity"), *columns(1, "specificity")]


def _margin_columns(view: View, margin: float | None) -> list[ResultColumn[Pair]]:
    def column(key: str) -> ResultColumn[Pair]:
        def holds(pair: Pair) -> Value:
            low = differences(view.results, pair)[key].low
            if margin is None:
                return NOT_APPLICABLE
            return None if low is None else low > -margin

        return ResultColumn(f"non_inferior.{key}", "", COUNT, holds)

    return list(map(column, ("auc", "sensitivity", "specificity")))
