"""The table of bands."""

from collections.abc import Iterable, Iterator

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack
from rocviewer.analyses.bands.compute import ScoreBand, bands_of, have_crossed
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, subheading
from rocviewer.document.kinds import COUNT, RATE, RATIO, TEXT
from rocviewer.document.rows import Row, Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import RULE_IN, RULE_OUT, Study
from rocviewer.support.formatting import DASH

_PURPOSE = (
    "Two thresholds cut the results into bands: one to rule out, one to rule in, and a grey zone "
    "between them for the cases that need another test. This test has only one threshold so far."
)
_HOW = (
    "A case is Negative if it meets none of the thresholds and Positive if it meets all of them. The results between "
    "are shaded below. A likelihood ratio near 1 means that the band tells you little."
)


def _has_several_thresholds(result: TestResult) -> bool:
    return sum(threshold.is_single for threshold in result.thresholds) > 1


class Bands(Analysis):
    """The bands between a test's thresholds, each with its share of the cases and its likelihood ratio."""

    key = "bands"
    title = "Bands"
    phase = "threshold"
    section = "tests"
    sheet = "Thresholds"
    shows_distribution = True
    needs = "everyone represented"

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return any(test.visible and len(test.thresholds) > 1 for test in study.tests)

    @classmethod
    @override
    def sections_in(cls, study: Study) -> Iterable[str]:
        return super().sections_in(study) if cls.has_page_in(study) and not study.is_agreement else ()

    @override
    def lacks(self) -> Lack | None:
        if self.view.result.is_yes_no:
            return Lack(f"{self.view.result.name} only says yes or no, so its results fall into no bands.")
        return None if _has_several_thresholds(self.view.result) else Lack(_PURPOSE)

    def _table(self, result: TestResult) -> ResultTable:
        classes = self.view.words.classes
        ratio = f"Likelihood ratio ({self.view.interval})"
        seen = ", seen" if result.curve.is_weighted else ""
        columns: list[ResultColumn[ScoreBand]] = [
            ResultColumn("name", "", TEXT, lambda band: band.name),
            ResultColumn("", "Band", TEXT, lambda band: band.label, 0.11),
            ResultColumn("text", "Results", TEXT, lambda band: band.text, 0.22),
            ResultColumn("positives", classes.positive + seen, COUNT, lambda band: band.positives, 0.11),
            ResultColumn("negatives", classes.negative + seen, COUNT, lambda band: band.negatives, 0.11),
            ResultColumn("share", "Share", RATE, lambda band: band.share, 0.09),
            ResultColumn("likelihood_ratio", ratio, RATIO, lambda band: band.likelihood_ratio, 0.24),
            ResultColumn("probability", "Probability", RATE, lambda band: band.probability, 0.12, "strong"),
        ]
        return tabulate(
            "Bands", columns, bands_of(result), "bands", lambda band: Subject(result.name, band.name, band.text)
        )

    def _notes(self, result: TestResult) -> Iterator[Text]:
        if have_crossed(result):
            crossed = f"“{RULE_OUT}” lies beyond “{RULE_IN}”, so the cases between them are ruled both out and in."
            yield Text(crossed, "notice", keep_with_next=True)
        assumed = phrases.assumed_prevalence(result.in_use)
        note = f"Each band's share of all results, and the chance that a case in it is positive, are {assumed}."
        if result.curve.is_weighted:
            note += " They and the ratios are made of the estimated people, not of the cases seen."
        if any(DASH in cell for row in self._table(result).texts for cell in row):
            note += f" {DASH} marks a ratio or probability with no cases to divide by."
        yield Text(note, "note", keep_with_next=True)

    @override
    def page(self) -> Iterable[Block]:
        result = self.view.result
        return subheading(f"Bands of {result.name}"), Text(_HOW), self._table(result), *self._notes(result)

    @override
    def test_report(self, result: TestResult) -> Iterable[Block]:
        if len(result.distinct_thresholds) < 2 or self.view.words.is_agreement:
            return ()
        return subheading(f"Bands of {result.name}"), *self._notes(result), self._table(result)

    @override
    def test_json(self, result: TestResult) -> Json:
        if self.withheld:
            return {"bands": None}
        return {"bands": self._table(result).records() if self.view.dataset.negatives else []}

    @override
    def test_rows(self, result: TestResult) -> Iterable[Row]:
        return self._table(result).figure_rows() if _has_several_thresholds(result) else ()
