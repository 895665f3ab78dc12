"""One row for each test, at its threshold in use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from rocviewer.analyses.analysis import Analysis, Json, Lack
from rocviewer.analyses.performance.options import TABLE_COLUMN, TESTS_TABLE, PerformanceTable, columns_of
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.document import phrases
from rocviewer.document.common_columns import printed_auc
from rocviewer.document.kinds import COUNT, INDEX, P_VALUE, TEXT, Value, metric_kind
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.pairs import compared
from rocviewer.support.errors import listed

Column = ResultColumn[View]


class Performance(Analysis):
    key, title, phase, page_key = "performance", "How the tests did", "report", "tables"
    options, flags = PerformanceTable, (TABLE_COLUMN, TESTS_TABLE)
    commands = ("tables",)
    json_when_off: ClassVar[Json] = {}

    def lacks(self) -> Lack | None:
        return None

    @property
    def _tests(self) -> list[View]:
        return [self.view.at(result.test.in_use) for result in self.view.results.shown]

    def _keys(self) -> list[str]:
        words = self.view.words
        keys = (key for key in columns_of(self.view.study) if key not in METRICS or METRICS[key] in words.metrics)
        return [key for key in keys if key != "p" or len(self._tests) > 1]

    def _metric(self, metric: Metric) -> Column:
        def value(at: View) -> Value:
            return (at.threshold.at_prevalence or {}).get(metric.key) or at.threshold.metrics[metric.key]

        return Column(
            "", self.view.words.label(metric, True), replace(metric_kind(metric), undefined="", unbounded=""), value
        )

    def _p(self, at: View) -> Value:
        place = self.view.results.shown.index(at.test)
        if not place:
            return None
        return self.view.get(compared(self.view.results)).pairs[place - 1].difference.p

    def tables(self) -> Iterator[ResultTable]:
        def counts(at: View) -> str:
            return ", ".join(COUNT.text(getattr(at.threshold.counts, key)) for key in ("tp", "fp", "tn", "fn"))

        own = {
            "cases": Column("", "Cases", COUNT, lambda at: at.threshold.counts.total, 0.5),
            "auc": Column("", "AUC", INDEX, lambda at: printed_auc(at.test), 1.1),
            "threshold": Column(
                "", "Positive if", replace(TEXT, is_number=True), lambda at: at.threshold.text_with_unit, 0.8
            ),
            "counts": Column("", "TP, FP, TN, FN", COUNT, counts),
            "p": Column("", "p", P_VALUE, self._p, 0.7),
        }
        columns = [own.get(key) or self._metric(METRICS[key]) for key in self._keys()]
        # It has no key, since the JSON's `classifiers` and `comparisons` already hold its figures.
        table = tabulate(self.title, [Column("", "Test", TEXT, lambda at: at.test.name, 1.2), *columns], self._tests)
        yield replace(table, note=" ".join(self._notes()))

    def _notes(self) -> Iterator[str]:
        tests, keys, first = self._tests, self._keys(), self._tests[0]
        yield f"Brackets hold {self.view.interval}s."
        if chosen := [at.test.name for at in tests if at.threshold.is_chosen]:
            whose = "The thresholds" if len(chosen) == len(tests) else f"The thresholds of {listed(chosen, 50)}"
            yield f"{whose} were chosen from these data, which flatters their rates."
        for at in tests:
            if at.test.test.score.is_fitted:
                honest = phrases.cross_validated_text(at, at.test)
                yield f"{at.test.name} was fitted to these cases; its cross-validated AUC is {honest}."
            if reading := phrases.equivocal_clause(at.threshold, at.words):
                yield f"{at.test.name} has {reading}."
        if {"ppv", "npv"} & set(keys):
            where = phrases.assumed_prevalence(first.threshold) if first.threshold.at_prevalence else "in this sample"
            yield f"Predictive values hold only {where}."
        if "p" in keys:
            yield f"p compares each AUC with that of {first.test.name} on their shared cases, and is not adjusted."
        if "p" in keys and any(at.test.test.score.is_fitted for at in tests):
            yield "It is not valid for a panel on the cases that it was fitted to."
