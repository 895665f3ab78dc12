"""The verdict, which opens page 1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict import sentences
from rocviewer.analyses.verdict.compute import Check, checks_of, meeting_region, rewards_accuracy
from rocviewer.analyses.verdict.options import REQUIRE, Requirements
from rocviewer.core.metrics import METRICS
from rocviewer.data.questions import Question
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text
from rocviewer.document.figures.roc import RocLayer
from rocviewer.document.figures.shapes import Area, Line
from rocviewer.document.kinds import INDEX, NUMBER, RATE, RATIO, TEXT
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.notices import Notice
from rocviewer.model.questions import wrong_way_questions
from rocviewer.model.results.calls import has_neither, readings_of
from rocviewer.model.study import Study
from rocviewer.support.errors import listed

_MOST_REASONS = 4


class Verdict(Analysis):
    # It belongs to no section, since a report must not be able to leave out a verdict.
    key, title, phase, section = "acceptance", "Verdict", "verify", None
    page_key = "verdict"
    purpose = "Say what the test must reach, as your protocol set it beforehand, to get a verdict of pass or fail."
    options, flags = Requirements, (REQUIRE,)

    @classmethod
    def questions(cls, study: Study) -> Iterator[Question]:
        return wrong_way_questions(study)

    @cached_property
    def judged(self) -> View:
        """The validation data where there are any."""
        others = (analysis.new_cases() for analysis in Together(self.view, self.kinds).on)
        return next(filter(None, others), self.view)

    @cached_property
    def checks(self) -> list[Check]:
        return checks_of(self.view.results, self.judged.results, self.chosen(Requirements).items)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def _where(self) -> str:
        return " in the validation data" * (self.judged is not self.view)

    def headline(self) -> str:
        """Each test has its own verdict."""
        names = [result.name for result in self.view.results.shown]
        own = (f"{name} {sentences.headline([one for one in self.checks if one.test == name])}" for name in names)
        return f"{'✓' if self.passed else '✗'} {'; '.join(own)}{self._where}"

    def reasons(self) -> list[str]:
        failed, several = [one for one in self.checks if not one.passed], len(self.view.results.shown) > 1
        return [sentences.reason(check, self.view, several) for check in failed[:_MOST_REASONS]]

    def basis(self) -> str:
        """What was judged, and how."""
        view, shown = self.view, self.judged.results.shown
        cases = self.judged.validated_on or "these data"
        cuts = [
            f"{one.name} {one.thresholds[0].text_with_unit}"
            for one in view.results.shown
            if one.thresholds[0].rule or not one.own_cut
        ]
        reading = phrases.counted_as(view.settings.equivocal, view.words)
        equivocal = f", with equivocal results {reading}" * any(map(has_neither, shown))
        narrow = " “Narrowly” means that the interval also reaches values that fail." * any(
            one.is_narrow for one in self.checks
        )
        return f"Judged on {cases}{f' at {listed(cuts, 4)}' * bool(cuts)}{equivocal}.{narrow}"

    def tables(self) -> Iterator[ResultTable]:
        view = self.view

        def interval(check: Check) -> str:
            kind = {"rate": RATE, "ratio": RATIO}.get(check.requirement.style, INDEX)
            return kind.text(check.estimate, "interval")

        def cases(check: Check) -> str:
            return "{:,} of {:,}".format(*check.fraction) if check.fraction else ""

        right = replace(TEXT, is_number=True)
        columns: list[ResultColumn[Check]] = [
            ResultColumn("classifier", "Test" * (len(view.results.shown) > 1), TEXT, lambda one: one.test, 0.2),
            ResultColumn("requirement", "", TEXT, lambda one: one.requirement.code),
            ResultColumn("", "Criterion", TEXT, lambda one: sentences.criterion_text(one.requirement, view), 0.4),
            ResultColumn("", "Cases", right, cases, 0.15),
            ResultColumn("observed", "", NUMBER, lambda one: one.observed),
            ResultColumn("", "Observed", right, sentences.observed_text, 0.13, "strong"),
            ResultColumn("", view.interval, right, interval, 0.17),
            ResultColumn("passed", "", TEXT, lambda one: one.passed),
            ResultColumn("", "Result", right, sentences.outcome_text, 0.15, "strong"),
        ]
        yield tabulate("Criteria", columns, self.checks, "checks")

    def opening(self) -> Iterator[Block]:
        yield Text(self.headline(), "pass" if self.passed else "fail")
        yield from map(Text, self.reasons())
        yield from self.tables()
        yield Text(self.basis(), "note")
        yield from (Text(notice.message, "notice") for notice in self.notices())

    def report(self) -> tuple[()]:
        return ()

    def beside_threshold(self) -> Iterator[str]:
        own = [check for check in self.checks if check.test == self.view.test.name]
        yield f"{'✓' if all(check.passed for check in own) else '✗'} {sentences.headline(own)}{self._where}"

    def summary(self) -> Iterator[str]:
        yield "\n".join([self.headline(), *self.reasons(), self.basis()])

    def json(self) -> Json:
        return {self.key: {"passed": self.passed, "checks": next(self.tables()).records()}}

    def rows(self) -> Iterator[Row]:
        yield from figure_rows(Subject(), {"passed": int(self.passed)}, self.key)
        for check in self.checks:
            figures = {"observed": check.observed, "passed": int(check.passed)}
            yield from figure_rows(Subject(check.test, check.requirement.code), figures, f"{self.key}.checks")

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Verdict", self.headline()

    def methods(self) -> Iterator[Method]:
        yield Method("Each criterion was applied to the unrounded figure")

    def notices(self) -> Iterator[Notice]:
        for result in self.view.results.shown if self.judged is self.view else ():
            zone = result.test.zone
            is_fitted = result.test.score.is_fitted
            can_move = result.test.score.made_from or not result.own_cut
            if is_fitted or (can_move and (result.thresholds[0].is_chosen or (zone and zone.dragged))):
                how = "it was fitted to" if is_fitted else "its threshold was chosen on"
                message = (
                    f"{result.name}: {how} the data that are being judged, so the verdict may be "
                    "too kind. Judge a threshold that was set beforehand, or validate it on other cases."
                )
                yield Notice("verdict-on-chosen-threshold", message, result.id)

    def roc_layer(self) -> RocLayer | None:
        view, wanted = self.view, tuple(one for one in self.chosen(Requirements).items if one.key in METRICS)
        # With a zone or with validation data, no point of this curve is what is judged.
        if not wanted or view.test.test.zone or self.judged is not view:
            return None
        # A ceiling on a rate that should be high, such as sensitivity ≤ 80%, has no such region.
        if not all(map(rewards_accuracy, wanted)):
            return None
        # With clusters, a rate's limits depend on more than its place in the plot.
        if view.settings.cluster and any(one.part != "value" for one in wanted):
            return None

        has_others = len(wanted) < len(self.chosen(Requirements).items)

        def build() -> RocLayer:
            x, y = meeting_region(readings_of(view.results, view.test), wanted)
            if not x:
                return RocLayer(caption="With these numbers of cases, no threshold could meet the criteria.")
            shapes = Area(x, y, view.palette.good, 0.22), Line(x[:-1], y[:-1], view.palette.good, 1.2)
            which = " that depend on the threshold" * has_others
            return RocLayer(shapes, caption=f"The green region meets the criteria{which}.")

        return view.kept("meeting region", (view.test.curve, wanted, has_others), build)
