"""Every step, correction and exclusion, in the report and for other programs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.data.notice import Notice
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude, exclusions, filtered_out, left_out_of_validation
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Step
from rocviewer.document import phrases
from rocviewer.document.kinds import COUNT, TEXT
from rocviewer.document.phrases import printable
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.cache import CACHE
from rocviewer.support.errors import listed
from rocviewer.support.formatting import counted

_MOST_ROWS_NAMED = 40


class Steps(Analysis):
    """The analysis that lists what was done to the data before any test was judged."""

    # The steps belong to no section, since a report must not be able to leave out that cases were changed or removed.
    key = "preparation"
    title = "Preparation"
    phase = None
    section = None
    is_about = "cases"
    needs = "verified cases"  # It counts rows, and estimates nothing.

    @property
    def _done(self) -> Preparation:
        return self.view.dataset.preparation or Preparation(self.view.dataset.table, (), ())

    def _counts(self) -> dict[str, int]:
        dataset = self.view.dataset
        done = self._done
        files = [done.first, *(step.table for step, _ in done.of_kind(Append))]
        joins = [effect for _, effect in done.of_kind(Join)]
        return {
            "rows": sum(map(len, files)),
            "cases": dataset.total + (dataset.set_aside.total if dataset.set_aside else 0),
            "unmatched": len(np.unique(np.concatenate([effect.rows for effect in joins]))) if joins else 0,
            "unused": sum(len(effect.unused) for effect in joins),
            "filtered": filtered_out(done),
        }

    def _steps(self) -> ResultTable:
        def outcome(effect: Effect) -> str:
            if len(effect.unused):
                return f"{effect.summary}; {counted(len(effect.unused), 'row')} unused"
            return effect.summary

        def remaining(step: Step, effect: Effect) -> int:
            """The rows after this step, as the flow counts them: without those set aside."""
            return effect.count - len(effect.rows) if isinstance(step, SetAside) else effect.count

        columns: list[ResultColumn[tuple[Step, Effect]]] = [
            ResultColumn("step", "Step", TEXT, lambda done: printable(done[0], self.view.dataset).text, 0.62),
            ResultColumn("effect", "Effect", TEXT, lambda done: outcome(done[1]), 0.26),
            ResultColumn("rows", "", COUNT, lambda done: done[1].count),
            ResultColumn("", "Rows after", COUNT, lambda done: remaining(*done), 0.12, "strong"),
        ]
        general = ((step, effect) for step, effect in self._done.done() if not isinstance(step, Correct | Exclude))
        return tabulate("How the data were prepared", columns, general, "steps")

    def _corrected(self) -> ResultTable:
        table = self.view.dataset.table
        columns: list[ResultColumn[tuple[Correct, Effect]]] = [
            ResultColumn("id", "Case", TEXT, lambda done: done[1].case, 0.18),
            ResultColumn("column", "Column", TEXT, lambda done: table.column(done[0].column).name, 0.18),
            ResultColumn("from", "From", TEXT, lambda done: done[1].old_value, 0.14),
            ResultColumn("to", "To", TEXT, lambda done: done[0].value, 0.14),
            ResultColumn("reason", "Reason", TEXT, lambda done: done[0].reason, 0.36),
        ]
        return tabulate("Corrections", columns, self._done.of_kind(Correct), "corrected")

    def _excluded(self) -> ResultTable:
        def cases(step: Exclude | Filter, effect: Effect) -> str:
            if isinstance(step, Exclude):
                return effect.case
            rows = self.view.dataset.table.rows_text(effect.rows, _MOST_ROWS_NAMED)
            return f"{counted(len(effect.rows), 'case')}: {rows}"

        def when(step: Exclude | Filter, effect: Effect) -> str:
            if not len(effect.rows):
                return "Already out by an earlier step"
            return "After its result was seen" if step.wrong_in or step.right_in else ""

        excluded = [
            (step, effect) for step, effect in exclusions(self._done) if isinstance(step, Exclude) or len(effect.rows)
        ]
        has_timing = any(when(step, effect) for step, effect in excluded)
        has_many = any(isinstance(step, Filter) for step, _ in excluded)
        columns: list[ResultColumn[tuple[Exclude | Filter, Effect]]] = [
            ResultColumn("id", "Case", TEXT, lambda done: cases(*done), 0.54 if has_many else 0.18),
            ResultColumn("reason", "Reason", TEXT, lambda done: done[0].reason, 0.54),
            ResultColumn("", "When" if has_timing else "", TEXT, lambda done: when(*done), 0.28),
        ]
        return tabulate("Cases left out for a stated reason", columns, excluded, "excluded")

    def _excluded_cases(self) -> Iterator[dict[str, str | None]]:
        """A record for each case, where the report has one line for a whole formula."""
        dataset = self.view.dataset
        for step, effect in exclusions(self._done):
            if isinstance(step, Exclude):
                yield {"id": effect.case, "reason": step.reason}
                continue
            for row in effect.rows.tolist():
                name = dataset.id_column.cell(row) if dataset.id_column else ""
                yield {"id": name or dataset.table.rows_text(np.array([row])), "reason": step.reason}

    @property
    def _cases_excluded(self) -> int:
        return sum(1 if isinstance(step, Exclude) else len(effect.rows) for step, effect in exclusions(self._done))

    @override
    def tables(self) -> list[ResultTable]:
        return [table for table in (self._steps(), self._corrected(), self._excluded()) if table.rows]

    @override
    def json(self) -> Json:
        lists = {table.key: table.records() for table in (self._corrected(), self._steps())}
        return {self.key: self._counts() | {"excluded": list(self._excluded_cases())} | lists}

    @override
    def rows(self) -> Iterator[Row]:
        if self.view.dataset.steps:
            single = {"excluded": self._cases_excluded, "corrected": len(self._corrected().rows)}
            yield from figure_rows(Subject(), self._counts() | single, self.key)

    @override
    def methods(self) -> Iterator[Method]:
        parts = []
        if excluded := self._cases_excluded:
            parts.append(f"{counted(excluded, 'case')} left out")
        if corrected := len(self._corrected().rows):
            parts.append(f"{counted(corrected, 'value')} corrected")
        if self.tables():
            single = f", with {listed(parts)} for stated reasons" if parts else ""
            yield Method(f"The data were prepared in the recorded steps that this report lists{single}")

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        for step, _ in self._done.done():
            for table in step.tables:
                yield from phrases.file_facts("Joined file" if isinstance(step, Join) else "Added file", table)

    @override
    def notices(self) -> Iterator[Notice]:
        dataset = self.view.dataset
        done = [(step, effect.rows) for step, effect in exclusions(self._done) if len(effect.rows)]
        if not any(step.wrong_in for step, _ in done):
            return
        is_aside = CACHE.of(dataset).get("left out of validation", (), lambda: left_out_of_validation(dataset))
        if any(is_aside[rows].any() and not is_aside[rows].all() for _, rows in done):
            whose = "Both cohorts"  # A formula's record does not say which of its cases were wrong.
            cohort = "two cohorts"
        else:
            whose = cohort = f"{self.view.study.cohort_names.validation} cohort"
            yield from self._about_favour([step for step, rows in done if not is_aside[rows].any()])
            done = [(step, rows) for step, rows in done if is_aside[rows].all()]
        for notice in self._about_favour([step for step, _ in done]):
            yield replace(notice, message=f"{whose}: {notice.message}", about="validation", cohort=cohort)

    def _about_favour(self, steps: list[Exclude | Filter]) -> Iterator[Notice]:
        for result in self.view.results.shown:
            name = result.test.score.text
            wrong = sum(step.wrong_in.count(name) for step in steps)
            if wrong and not any(name in step.right_in for step in steps):
                verb = "was discordant in" if self.view.words.is_agreement else "was wrong about"
                which = "the one case that was" if wrong == 1 else f"all {wrong:,} cases that were"
                message = (
                    f"{result.name} {verb} {which} left out after the results were seen, so its figures may "
                    "be too good. Check that the same reason was applied to the other cases."
                )
                yield Notice(
                    "favourable-exclusions",
                    message,
                    result.id,
                    subject=result.name,
                    gist=message.removeprefix(f"{result.name} "),
                )
