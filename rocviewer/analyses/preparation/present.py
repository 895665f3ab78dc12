"""Every step, correction and exclusion, in the report and for other programs."""

from collections.abc import Iterator

import numpy as np

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.data.notice import Notice
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Step
from rocviewer.document import phrases
from rocviewer.document.kinds import COUNT, TEXT
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.support.errors import listed
from rocviewer.support.formatting import counted


class Steps(Analysis):
    # The steps belong to no section, since a report must not be able to leave out that cases were changed or removed.
    key, title, phase, section = "preparation", "Preparation", None, None

    @property
    def _done(self) -> Preparation:
        return self.view.dataset.preparation or Preparation(self.view.dataset.table, (), ())

    def _counts(self) -> dict[str, int]:
        dataset, done = self.view.dataset, self._done
        files = [done.first, *(step.table for step, _ in done.of_kind(Append))]
        joins = [effect for _, effect in done.of_kind(Join)]
        return {
            "rows": sum(map(len, files)),
            "cases": dataset.total + (dataset.set_aside.total if dataset.set_aside else 0),
            "unmatched": len(np.unique(np.concatenate([effect.rows for effect in joins]))) if joins else 0,
            "unused": sum(len(effect.unused) for effect in joins),
            "filtered": sum(len(effect.rows) for _, effect in done.of_kind(Filter)),
        }

    def _steps(self) -> ResultTable:
        def outcome(effect: Effect) -> str:
            return effect.summary + f"; {counted(len(effect.unused), 'row')} unused" * bool(len(effect.unused))

        columns: list[ResultColumn[tuple[Step, Effect]]] = [
            ResultColumn("step", "Step", TEXT, lambda one: one[0].text, 0.62),
            ResultColumn("effect", "Effect", TEXT, lambda one: outcome(one[1]), 0.26),
            ResultColumn("rows", "Rows after", COUNT, lambda one: one[1].count, 0.12, "strong"),
        ]
        general = (one for one in self._done.done() if not isinstance(one[0], Correct | Exclude))
        return tabulate("How the data were prepared", columns, general, "steps")

    def _corrected(self) -> ResultTable:
        table = self.view.dataset.table
        columns: list[ResultColumn[tuple[Correct, Effect]]] = [
            ResultColumn("id", "Case", TEXT, lambda one: one[1].case, 0.18),
            ResultColumn("column", "Column", TEXT, lambda one: table.column(one[0].column).name, 0.18),
            ResultColumn("from", "From", TEXT, lambda one: one[1].old_value, 0.14),
            ResultColumn("to", "To", TEXT, lambda one: one[0].value, 0.14),
            ResultColumn("reason", "Reason", TEXT, lambda one: one[0].reason, 0.36),
        ]
        return tabulate("Corrections", columns, self._done.of_kind(Correct), "corrected")

    def _excluded(self) -> ResultTable:
        def when(step: Exclude) -> str:
            return "After its result was seen" if step.wrong_in or step.right_in else ""

        excluded = [one for one in self._done.of_kind(Exclude) if len(one[1].rows)]
        columns: list[ResultColumn[tuple[Exclude, Effect]]] = [
            ResultColumn("id", "Case", TEXT, lambda one: one[1].case, 0.18),
            ResultColumn("reason", "Reason", TEXT, lambda one: one[0].reason, 0.54),
            ResultColumn("", "When" * any(when(step) for step, _ in excluded), TEXT, lambda one: when(one[0]), 0.28),
        ]
        return tabulate("Cases left out for a stated reason", columns, excluded, "excluded")

    def tables(self) -> list[ResultTable]:
        return [table for table in (self._steps(), self._corrected(), self._excluded()) if table.rows]

    def json(self) -> Json:
        lists = {table.key: table.records() for table in (self._excluded(), self._corrected(), self._steps())}
        return {self.key: self._counts() | lists}

    def rows(self) -> Iterator[Row]:
        if self.view.dataset.steps:
            single = {table.key: len(table.rows) for table in (self._excluded(), self._corrected())}
            yield from figure_rows(Subject(), self._counts() | single, self.key)

    def methods(self) -> Iterator[Method]:
        excluded, corrected = len(self._excluded().rows), len(self._corrected().rows)
        parts = [f"{counted(excluded, 'case')} left out"] * bool(excluded) + [
            f"{counted(corrected, 'value')} corrected"
        ] * bool(corrected)
        if self.tables():
            single = f", with {listed(parts)} for stated reasons" if parts else ""
            yield Method(f"The data were prepared in the recorded steps that this report lists{single}")

    def facts(self) -> Iterator[tuple[str, str]]:
        for step, _ in self._done.done():
            for table in step.tables:
                yield from phrases.file_facts("Joined file" if isinstance(step, Join) else "Added file", table)

    def notices(self) -> Iterator[Notice]:
        steps = [step for step, effect in self._done.of_kind(Exclude) if len(effect.rows)]
        for result in self.view.results.shown:
            name = result.test.score.text
            if (wrong := sum(name in step.wrong_in for step in steps)) and not any(
                name in step.right_in for step in steps
            ):
                verb = "was discordant in" if self.view.words.is_agreement else "was wrong about"
                which = "the one case that was" if wrong == 1 else f"all {wrong:,} cases that were"
                message = (
                    f"{result.name} {verb} {which} left out after the results were seen, so its figures may "
                    "be too good. Check that the same reason was applied to the other cases."
                )
                yield Notice("favourable-exclusions", message, result.id)
