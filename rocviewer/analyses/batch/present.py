"""The calls, counted, listed and drawn over the study's scores."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.batch.called import Called
from rocviewer.analyses.batch.listing import by_case, by_case_and_test
from rocviewer.analyses.batch.options import APPLY, Batch
from rocviewer.core.calls import Call
from rocviewer.core.curve import ascending_scores
from rocviewer.data.cells.label import label_key
from rocviewer.data.formulas.values import column_words
from rocviewer.data.notice import Notice
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.questions import Question
from rocviewer.data.table import folded
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading
from rocviewer.document.figures.distribution import distribution_with
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, TEXT
from rocviewer.document.rows import Row, cell_shown, rule_cell, score_cell
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.new_groups import batch_group_questions
from rocviewer.model.panels import operands_read
from rocviewer.model.questions import panel_codes, wrong_way_questions
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.rules.cutoff import EITHER_SIDE, IN_ZONE
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.model.transfer import NOT_CARRIED
from rocviewer.support.errors import quoted_list
from rocviewer.support.formatting import counted

CALLS_HEADER = ("id", "row", "classifier", "score", "rule", "call", "group", "band", "reason")


class NewBatch(Analysis):
    """Calls each case of a file that has no truth, by the thresholds in use."""

    key = "applied"
    title = "New batch"
    phase = "verify"
    is_about = "calls"
    purpose = (
        "Use the test: every case of a file with no true condition is called by the threshold in use. "
        "Drop that file here, or choose it."
    )
    options = Batch
    flags = (APPLY,)
    commands = ("export-calls", "print-calls")
    fills_page = True
    needs = "verified cases"  # A call needs no weight.
    figures: ClassVar[Mapping[str, str]] = {"batch": "The new &batch's scores"}

    @classmethod
    @override
    def questions(cls, study: Study) -> Iterator[Question]:
        batch = study.chosen(Batch)
        assert batch is not None
        questions = batch.cases.all_questions
        for panel in (test.score for test in study.tests if isinstance(test.score, Panel)):
            questions += operands_read(study.dataset, panel, batch.cases.table).questions
            for name in panel.columns:
                questions += batch.cases.column_questions.get(folded(name), ())
        questions += panel_codes(study, batch.cases.table, study.dataset.choice.treats)
        questions += batch_group_questions(study, batch.cases.table)
        yield from (question.within(batch.cases.first.source.name) for question in questions)
        yield from wrong_way_questions(study)

    @property
    @override
    def withheld(self) -> str:
        lacking = [result.name for result in self.view.results.shown if result.in_use.origin == NOT_CARRIED]
        if lacking:
            return f"No batch is called: no cut-off could be carried to {quoted_list(lacking)}. Set a threshold first."
        return super().withheld

    @property
    def _cases(self) -> Unlabelled:
        return self.chosen(Batch).cases

    def _called(self, result: TestResult) -> Called:
        return Called(self.view.results, self._cases, result)

    @cached_property
    def _shown(self) -> list[Called]:
        return [self._called(result) for result in self.view.results.shown]

    @override
    def tables(self) -> Iterator[ResultTable]:
        sizes = {test.result: np.bincount(test.codes, minlength=len(Call)).tolist() for test in self._shown}

        def column(call: Call) -> ResultColumn[TestResult]:
            return ResultColumn(call.name.lower(), call.text.capitalize(), COUNT, lambda result: sizes[result][call])

        columns: list[ResultColumn[TestResult]] = [
            ResultColumn("name", "Test", TEXT, lambda result: result.name, 2),
            ResultColumn("", "Positive if", TEXT, lambda result: phrases.rule_in_full(result.in_use), 1.5),
            *map(column, (Call.POSITIVE, Call.NEGATIVE, Call.EQUIVOCAL, Call.NO_RESULT)),
        ]
        yield tabulate("Calls", columns, sizes, "classifiers")

    def call_rows(self, result: TestResult) -> Iterator[Row]:
        """A row for each case, with this test's call, under `CALLS_HEADER`."""
        table = self._cases.table
        test = self._called(result)
        ids = table.column(self._cases.id) if self._cases.id else None
        threshold = result.in_use
        is_plain = threshold.is_single and not threshold.zone
        rule = rule_cell(result.scale, threshold.cut) if is_plain else phrases.rule_in_full(threshold)
        for row in range(len(table)):
            case = ids.cell(row) if ids else None, table.row_numbers.item(row)
            details = test.groups[row], test.bands[row], test.remark(row)
            yield *case, result.name, test.score(row), rule, test.call(row), *(text or None for text in details)

    def printed_lists(self) -> Iterator[ResultTable]:
        """The tables that list each case's calls by the shown tests, for print."""
        return by_case(self._cases, self._shown)

    def about(self) -> str:
        """The batch's file and number of cases, in a line."""
        return f"{self._cases.first.source.name}: {counted(len(self._cases.table), 'case')}."

    @override
    def figure(self, key: str) -> Figure:
        view = self.view.at(self.view.result.test.in_use)
        return distribution_with(view, self._called(view.result).scores, "New batch")

    def _caption(self) -> Text:
        """Says whose cases the picture shows.

        The picture's counts of missed and found are not the batch's, which has no true condition.
        """
        whose = f"the {self.view.cohort} cohort's" if self.view.cohort else "the study's"
        return Text(
            f"The picture shows the batch's results of {self.view.result.name} above {whose} own cases.", "note"
        )

    @override
    def page(self) -> Iterator[Block]:
        counts: tuple[Block, ...] = Text(self.about(), "finding"), *self.tables(), self._caption()
        yield SideBySide(counts, (Picture(self.figure("batch"), 210, kind="batch"),), 0.55)
        yield by_case_and_test(self._cases, self._shown)

    @override
    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        yield Text(self.about(), keep_with_next=True)
        yield from self.tables()
        yield Picture(self.figure("batch"), 190, keep_with_next=True)
        yield self._caption()

    @override
    def json(self) -> Json:
        first = self._cases.first
        source = {"name": first.source.name, "sha256": first.sha256, "rows": len(first)}
        return {self.key: {"source": source, "classifiers": next(self.tables()).records()}}

    @override
    def summary(self) -> Iterator[str]:
        table = next(self.tables())
        lines = [f"New batch {self.about()}"]
        calls = table.headings[2:]  # after the test and its rule
        for name, _rule, *sizes in table.texts:
            counts = ", ".join(f"{size} {call.lower()}" for call, size in zip(calls, sizes, strict=True))
            lines.append(f"  {name}: {counts}")
        yield "\n".join(lines)

    @override
    def methods(self) -> Iterator[Method]:
        yield Method("The new batch was called by each test's threshold in use, unchanged")

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        return phrases.file_facts("New batch", self._cases.first)

    @override
    def notices(self) -> Iterator[Notice]:
        for caution in self._cases.cautions:
            yield Notice(caution.code, f"In the new batch: {caution.message}", None, about="batch")
        for result in self.view.results.shown:
            for code, message in self._about_test(result):
                yield Notice(code, f"In the new batch: {result.name}: {message}", result.id, about="batch")

    def _beyond_range(self, test: Called) -> Iterator[tuple[str, str]]:
        """The code and message of a notice, if some results are lower or higher than any in the study."""
        known = ascending_scores(test.result.curve)
        values = test.scores.values
        rows = np.flatnonzero((values < known[0]) | (values > known[-1]))
        if not len(rows):
            return
        scale = test.result.scale
        ends = known[[0, -1]].tolist()
        if scale.is_fitted_probability:
            span = " to ".join(map(test.rounded, ends))
        else:
            span = " to ".join(cell_shown(score_cell(scale, end)) for end in ends)
        where = self._cases.table.rows_text(rows)
        yield "outside-range", f"{counted(len(rows), 'result')} beyond the study's range of {span} ({where})."

    def _about_test(self, result: TestResult) -> Iterator[tuple[str, str]]:
        """The code and message of each notice about this test's results in the batch."""
        test = self._called(result)
        scores = test.scores
        table = self._cases.table
        if result.scale.kind != "grade":
            yield from self._beyond_range(test)
        if problem := test.problem:
            yield "unreadable", f"no case can be called. {problem}"
        if scores.unreadable:
            unknown = map(label_key, scores.unreadable)
            rows = np.flatnonzero(column_words(table.column(result.test.score.text), len(table), ()).among(unknown))
            yield "unreadable", f"text that is not among the study's results gives no call ({table.rows_text(rows)})."
        if marks := [mark.text for mark in scores.marks if mark.treatment is None]:
            yield "flagged", f"results marked {quoted_list(marks, 4)} were called by their number."
        if problem:
            return
        for reason, rows in result.in_use.rule.reasons(test.specimens):
            if len(rows) and reason != IN_ZONE:
                code = "mixed-limits" if reason == EITHER_SIDE else "excluded"
                yield code, f"neither positive nor negative, as {reason}: {table.rows_text(rows)}."
