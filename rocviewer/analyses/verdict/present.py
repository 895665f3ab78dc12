"""The verdict, which opens page 1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict import sentences
from rocviewer.analyses.verdict.compute import (
    Check,
    Outcome,
    checks_of,
    class_sizes,
    meeting_region,
    outcome_of,
    rewards_accuracy,
)
from rocviewer.analyses.verdict.options import REQUIRE, Requirements, requirements_of
from rocviewer.core.metrics import METRICS
from rocviewer.data.questions import Question
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, TextStyle
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Area, Line
from rocviewer.document.kinds import INDEX, NUMBER, RATE, RATIO, TEXT, Kind
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.questions import wrong_way_questions
from rocviewer.model.study import Study
from rocviewer.support.errors import listed

_MOST_REASONS = 4
_STYLES: dict[Outcome, TextStyle] = {"meets": "pass", "fails": "fail", "provisional": "provisional"}


class Verdict(Analysis):
    """The analysis that holds each test against the criteria that were set beforehand."""

    # It belongs to no section, since a report must not be able to leave out a verdict.
    key = "acceptance"
    title = "Verdict"
    phase = "verify"
    section = None
    is_about = "cases"
    page_key = "verdict"
    purpose = "Say what the test must reach, as your protocol set it beforehand, to get a verdict."
    options = Requirements
    flags = (REQUIRE,)
    needs = "verified cases"

    @classmethod
    @override
    def questions(cls, study: Study) -> Iterator[Question]:
        if leader_of(study) and all(item.analysis for item in requirements_of(study)):
            return iter(())  # No call is judged.
        return wrong_way_questions(study)

    @cached_property
    def judged(self) -> View:
        """The cohort that the verdict is about: the validation data, where there are any."""
        return Together(self.view, self.kinds).cohorts()[-1]

    @cached_property
    def checks(self) -> list[Check]:
        """Every shown test against every criterion."""
        development = self.view.development or self.view
        leader = Together(self.judged, self.kinds).leader
        return checks_of(development.results, self.judged.results, self.chosen(Requirements).items, leader)

    @property
    def is_about_calls(self) -> bool:
        """Whether any criterion is about the tests' calls, and not about a leading analysis."""
        study = self.view.study
        return any(not (item.analysis or item.misfit_in(study)) for item in requirements_of(study))

    @property
    def outcome(self) -> Outcome:
        """The verdict over all the shown tests."""
        return outcome_of(self.checks)

    def checks_for(self, test: str) -> list[Check]:
        """The checks of the test that has this name."""
        return [check for check in self.checks if check.test == test]

    def _spanning_cohorts(self) -> list[str]:
        """The required measures of which the worse of both cohorts is judged."""
        items = requirements_of(self.view.study)
        return list(dict.fromkeys(item.key for item in items if item.of_analysis and item.of_analysis.spans_cohorts))

    @property
    def _where(self) -> str:
        if not self.judged.is_validation:
            return ""
        of_both = self._spanning_cohorts()
        if of_both and not self.is_about_calls:
            return " across both cohorts"
        also = f", with {listed(of_both)} across both cohorts" if of_both else ""
        return f" in the validation data{also}"

    @property
    def _source(self) -> str:
        return "the cases set aside" if self.view.dataset.set_aside else self.judged.dataset.table.source.name

    def _subject(self, test: str) -> str:
        """What the verdict calls a test. Where no call is judged, its column is no assay but, say, a dilution."""
        leader = leader_of(self.view.study)
        return "The assay" if leader and not leader.judges_calls and len(self.view.results.shown) == 1 else test

    def headline(self) -> str:
        """The verdict in one line, with a clause for each test."""
        names = [result.name for result in self.view.results.shown]
        verdicts = (f"{self._subject(name)} {sentences.headline(self.checks_for(name))}" for name in names)
        return f"{sentences.SIGNS[self.outcome]} {'; '.join(verdicts)}{self._where}"

    def reasons(self) -> list[str]:
        """Why criteria fail, and why a pass is provisional."""
        shown = self.view.results.shown
        failed = [check for check in self.checks if not (check.passed or check.is_pending)]
        reasons = [sentences.reason(check, self.view, len(shown) > 1) for check in failed[:_MOST_REASONS]]
        for result in shown:
            if why := sentences.what_settles(self.checks_for(result.name)):
                reasons.append(f"{result.name}: {why}" if len(shown) > 1 else why)
        return reasons

    def basis(self) -> str:
        """What was judged, and how."""
        view = self.view
        shown = self.judged.results.shown
        cases = f"the {self.judged.cohort} cohort ({self._source})" if self.judged.is_validation else "these data"
        cuts = [
            f"{result.name} {phrases.rule_in_full(result.in_use)}"
            for result in view.results.shown
            if result.test.score.made_from or not result.is_yes_no
        ]
        equivocal = phrases.with_equivocal([result.in_use for result in shown], view.words)
        narrow = sentences.about_intervals(self.checks)
        leader = Together(self.judged, self.kinds).leader
        if leader and leader.is_on and (of_leader := leader.basis()):
            narrow = f" {of_leader}{narrow}"
        if not self.is_about_calls:
            if self.judged.is_validation and self._spanning_cohorts():
                cases = f"the {view.study.cohort_names.development} cohort and {cases}"
            return f"Judged on {cases}.{narrow}"
        at_cuts = f" at {listed(cuts, 4)}" if cuts else ""
        return f"Judged on {cases}{at_cuts}{equivocal}.{self._about_weights()}{narrow}"

    def _about_weights(self) -> str:
        if self.judged.dataset.weighting is None:
            return ""
        if any(check.requirement.style == "count" for check in self.checks):
            return " Rates and their limits are weighted estimates; numbers of cases are those seen."
        return " Rates and their limits are weighted estimates."

    @override
    def tables(self) -> Iterator[ResultTable]:
        view = self.view

        def interval(check: Check) -> str:
            kinds = {"rate": RATE, "ratio": RATIO, "level": Kind(sentences.level_text)}
            return kinds.get(check.requirement.style, INDEX).text(check.estimate, "interval")

        def cases(check: Check) -> str:
            return "{:,} of {:,}".format(*check.fraction) if check.fraction else ""

        has_cases = self.is_about_calls and not self.judged.dataset.weighting
        right = replace(TEXT, is_number=True)
        columns: list[ResultColumn[Check]] = [
            ResultColumn(
                "classifier", "Test" if len(view.results.shown) > 1 else "", TEXT, lambda check: check.test, 0.2
            ),
            ResultColumn("requirement", "", TEXT, lambda check: check.requirement.code),
            ResultColumn("", "Criterion", TEXT, lambda check: sentences.criterion_text(check.requirement, view), 0.4),
            ResultColumn("", "Cases" if has_cases else "", right, cases, 0.15),
            ResultColumn("observed", "", NUMBER, lambda check: check.observed),
            ResultColumn("", "Observed", right, sentences.observed_text, 0.13, "strong"),
            ResultColumn("", view.interval, right, interval, 0.17),
            ResultColumn("passed", "", TEXT, lambda check: check.passed),
            ResultColumn("", "Result", right, sentences.outcome_text, 0.15, "strong"),
        ]
        yield tabulate("Criteria", columns, self.checks, "checks")

    def opening(self) -> Iterator[Block]:
        """What comes first on page 1."""
        yield Text(self.headline(), _STYLES[self.outcome])
        yield from map(Text, self.reasons())
        yield from self.tables()
        yield Text(self.basis(), "note")

    @override
    def report(self) -> tuple[()]:
        return ()

    @override
    def beside_threshold(self) -> Iterator[str]:
        checks = self.checks_for(self.view.result.name)
        yield f"{sentences.SIGNS[outcome_of(checks)]} {self.view.result.name} {sentences.headline(checks)}{self._where}"

    @override
    def summary(self) -> Iterator[str]:
        yield "\n".join([self.headline(), *self.reasons(), self.basis()])

    @override
    def json(self) -> Json:
        return {
            self.key: {
                "outcome": self.outcome,
                "passed": self.outcome == "meets",
                "checks": next(self.tables()).records(),
            }
        }

    @override
    def rows(self) -> Iterator[Row]:
        yield from figure_rows(
            Subject(),
            {"passed": int(self.outcome == "meets"), "provisional": int(self.outcome == "provisional")},
            self.key,
        )
        for check in self.checks:
            figures = {"observed": check.observed, "passed": int(check.passed)}
            yield from figure_rows(Subject(check.test, check.requirement.code), figures, f"{self.key}.checks")

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Verdict", self.headline()

    @override
    def methods(self) -> Iterator[Method]:
        yield Method("Each criterion was applied to the unrounded figure")

    @override
    def roc_layer(self) -> RocLayer | None:
        view = self.view
        wanted = tuple(item for item in self.chosen(Requirements).items if item.key in METRICS)
        # With validation data, no point of this plot is what is judged.
        if not wanted or self.judged is not view or not view.threshold.has_both_classes:
            return None
        # A ceiling on a rate that should be high, such as sensitivity ≤ 80%, has no such region.
        if not all(map(rewards_accuracy, wanted)):
            return None
        if view.results.has_unverified_strata:
            return None
        # With clusters or weights, a rate's limits depend on more than its place in the plot.
        is_plain = view.results.cases.are_independent and view.dataset.weighting is None
        if not is_plain and any(item.part != "value" for item in wanted):
            return None

        has_others = len(wanted) < len(self.chosen(Requirements).items)

        def build() -> RocLayer:
            x, y = meeting_region(view.threshold, wanted)
            if not x:
                return RocLayer(caption="With these numbers of cases, no threshold could meet the criteria.")
            shapes = Area(x, y, view.palette.good, 0.22), Line(x[:-1], y[:-1], view.palette.good, 1.2)
            which = " that depend on the threshold" if has_others else ""
            return RocLayer(shapes, caption=f"The green region meets the criteria{which}.")

        sizes = class_sizes(view.threshold.counts)
        return view.kept("meeting region", (sizes, wanted, has_others), build)
