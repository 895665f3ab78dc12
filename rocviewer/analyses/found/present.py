"""What can still be said of each threshold, and why the rest cannot."""

from collections.abc import Iterator
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.core.metrics import METRICS
from rocviewer.core.yields import PER
from rocviewer.data.notice import Notice
from rocviewer.document.kinds import RATE, TEXT
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.unknown import PER_THOUSAND, what_is_unknown, yield_lines
from rocviewer.document.view import View

NOTICE = "never-verified"


def yields_table(view: View) -> ResultTable:
    """The table of what screening yields, with a row for each threshold of each shown test."""

    def test(at: View) -> str:
        return view.keyed_name(at.result) if at.active == at.result.test.in_use else ""

    def rule(at: View) -> str:
        if len(at.result.thresholds) == 1:
            return at.threshold.text_with_unit
        use = ", in use" if at.active == at.result.test.in_use else ""
        return f"{at.threshold.text_with_unit} ({at.threshold.name}{use})"

    ppv = view.words.label(METRICS["ppv"])
    columns: list[ResultColumn[View]] = [
        ResultColumn("", "Test", TEXT, test, 0.19),
        ResultColumn("", "Positive if", TEXT, rule, 0.17),
        ResultColumn("", f"Found per {PER:,}", PER_THOUSAND, lambda at: at.threshold.yields.true_positives, 0.2),
        ResultColumn("", f"False alarms per {PER:,}", PER_THOUSAND, lambda at: at.threshold.yields.false_alarms, 0.24),
        ResultColumn("", f"{ppv} ({view.interval})", RATE, lambda at: at.threshold.metrics["ppv"], 0.2),
    ]
    rows = (view.at(threshold.address) for result in view.results.listed for threshold in result.listed_thresholds)
    return tabulate("Tests and thresholds", columns, rows)


class Found(Analysis):
    """The cases found and the false alarms, where some kind of result was never verified.

    Its figures stand on page 1 and with each threshold in the JSON, so it has no section of its own.
    """

    key = "unknown"
    title = "Found and false alarms"
    phase = None
    section = None
    needs = "verified cases"
    json_when_off: ClassVar[Json] = {}

    @property
    @override
    def is_wanted(self) -> bool:
        return self.view.results.has_unverified_strata

    @override
    def json(self) -> Json:
        return {self.key: {"reason": what_is_unknown(self.view)}}

    @override
    def beside_threshold(self) -> Iterator[str]:
        return yield_lines(self.view)

    @override
    def findings(self) -> Iterator[str]:
        yield what_is_unknown(self.view)

    @override
    def notices(self) -> Iterator[Notice]:
        yield Notice(NOTICE, what_is_unknown(self.view))

    @override
    def methods(self) -> Iterator[Method]:
        yield Method(
            "Since some strata had nobody verified, sensitivity, specificity and the AUC were not estimated. For "
            "thresholds whose positives all lay in other strata, the cases found and the false alarms are given per "
            f"{PER:,} people screened with a result"
        )
