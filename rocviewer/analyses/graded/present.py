"""The table of grades, its three measures, and the specimens that lie far from its diagonal."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Json, Method
from rocviewer.analyses.graded import tables
from rocviewer.analyses.graded.compute import Graded, graded
from rocviewer.analyses.graded.ladder import FEWEST_GRADES
from rocviewer.analyses.graded.options import GRADED, Grading
from rocviewer.analyses.leader import Leader, Measure
from rocviewer.analyses.together import Together
from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Listing, Text, heading, subheading
from rocviewer.document.kinds import RATE
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultTable
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.support.errors import listed, quoted_list
from rocviewer.support.formatting import counted

_COHEN = "Cohen J. Psychological Bulletin 1968; 70: 213–220."
_FLEISS = "Fleiss JL, Cohen J, Everitt BS. Psychological Bulletin 1969; 72: 323–327."
_RAO = "Rao JNK, Scott AJ. Biometrics 1992; 48: 577–585."
_ROWS_LOOKED_AT = 1000
_MOST_SPELLINGS = 60
_MOST_PRINTED = 20  # specimens, so that the report keeps to two pages
_MOST_ON_THE_PAGE = 40  # More than these go in a list that scrolls.


class Grades(Leader):
    """Compares each test with the comparator grade by grade: exact and near agreement, and weighted kappa."""

    key = "graded"
    title = "Grades"
    phase = "verify"
    section = None
    purpose = "Compare the test's grades with the comparator's, grade by grade."
    options = Grading
    flags = (GRADED,)
    report_title = "Agreement of grades"
    fills_page = True
    reports_each_cohort = True
    measures: ClassVar = {
        "exact": Measure("Exact agreement", "rate"),
        "within_one": Measure("Agreement within one grade", "rate"),
        "weighted_kappa": Measure("Weighted kappa", "index"),
    }
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def is_offered_in(cls, study: Study) -> bool:
        dataset = study.dataset
        if dataset.weighting or dataset.truth.column is None:
            return False
        # The window asks at every opening, so a look at some rows rules out most data.
        comparator = dataset.table.column(dataset.truth.column)
        looked_at = range(0, len(dataset.table), len(dataset.table) // _ROWS_LOOKED_AT + 1)
        if not FEWEST_GRADES <= len(set(map(comparator.cell, looked_at))) <= _MOST_SPELLINGS:
            return False
        for test in study.tests:
            grading = graded(study.dataset, test.score, study.settings.cluster)
            if isinstance(grading, Graded):
                table = grading.pairs.table
                is_used_by_both = table.any(axis=0) & table.any(axis=1)
                if np.count_nonzero(is_used_by_both) >= FEWEST_GRADES:
                    return True
        return False

    def _of(self, result: TestResult) -> Graded | str:
        return graded(result.in_use.specimens.dataset, result.test.score, result.in_use.settings.cluster)

    def _graded_tests(self) -> Iterator[tuple[TestResult, Graded]]:
        """The shown tests that have a table."""
        for result in self.view.results.shown:
            grading = self._of(result)
            if isinstance(grading, Graded):
                yield result, grading

    @override
    def measure(self, result: TestResult, key: str) -> Estimate:
        grading = self._of(result)
        if isinstance(grading, str) or self.withheld:
            return Estimate(None)
        settings = self.view.settings
        if key == "weighted_kappa":
            return grading.pairs.weighted_kappa(settings.confidence)
        return grading.pairs.agreement(tables.STEPS[key], settings.confidence, settings.interval)

    def _estimates(self, result: TestResult) -> dict[str, Estimate]:
        return {key: self.measure(result, key) for key in self.measures}

    @property
    def _comparator(self) -> str:
        return self.view.dataset.truth.column or "the comparator"

    def _finding(self, result: TestResult) -> str:
        grading = self._of(result)
        if isinstance(grading, str):
            return f"{result.name} cannot be compared grade by grade. {grading}"
        pairs = grading.pairs
        estimates = self._estimates(result)
        sentence = (
            f"{result.name} gave the same grade as {self._comparator} in {pairs.within(0):,} of "
            f"{counted(pairs.total, 'specimen')} ({RATE.text(estimates['exact'], 'value')}), and was within one grade "
            f"in {pairs.within(1):,} ({RATE.text(estimates['within_one'], 'value')})."
        )
        if estimates["weighted_kappa"].value is not None:
            sentence += f" Weighted kappa is {tables.KAPPA.text(estimates['weighted_kappa'], 'value')}."
        if ungraded := self._ungraded(grading):
            sentence += f" Another {ungraded:,} had no grade on one side or both."
        return sentence

    def _ungraded(self, grading: Graded) -> int:
        return sum(self.view.dataset.size_of(group.cases) for group in grading.ungraded)

    @override
    def findings(self) -> Iterator[str]:
        return map(self._finding, self.view.results.shown)

    def _cross_table(self, result: TestResult, grading: Graded) -> ResultTable:
        title = self.view.titled(f"{result.name} (rows) against {self._comparator} (columns)")
        return tables.cross_table(title, result.name, grading)

    def _measures_table(self, result: TestResult, grading: Graded) -> ResultTable:
        total = grading.pairs.total
        lines = []
        for key, estimate in self._estimates(result).items():
            fraction = (grading.pairs.within(tables.STEPS[key]), total) if key in tables.STEPS else None
            lines.append(tables.Line(self.measures[key].label, estimate, fraction))
        if self._shows_split:
            threshold = result.in_use
            counts = threshold.counts.seen
            fractions = {"sensitivity": (counts.tp, counts.positives), "specificity": (counts.tn, counts.negatives)}
            for key, fraction in fractions.items():
                lines.append(tables.Line(self.view.words.label(METRICS[key]), threshold.metrics[key], fraction))
        return tables.measures_table(self._named("Agreement", result), lines, self.view.interval)

    def _named(self, title: str, result: TestResult) -> str:
        return self.view.titled(f"{title}: {result.name}" if len(self.view.results.shown) > 1 else title)

    @property
    def _shows_split(self) -> bool:
        return not self.view.dataset.choice.is_unsplit

    def _about_split(self, result: TestResult) -> str:
        truth = self.view.dataset.truth
        threshold = result.in_use
        rates = listed([self.view.words.label(METRICS[key]) for key in ("sensitivity", "specificity")])
        positive, negative = (
            listed(labels, 12).replace(">=", "≥").replace("<=", "≤")
            for labels in (truth.positive_labels, truth.negative_labels)
        )
        sentence = (
            f"For {rates}, {self._comparator} is positive at {positive} and negative at {negative}; "
            f"{result.name} is positive at {phrases.rule_in_full(threshold)}"
        )
        if threshold.is_chosen:
            sentence += ", which was chosen on these specimens"
        return f"{sentence}{phrases.with_equivocal([threshold], self.view.words)}."

    def _about_table(self, result: TestResult, grading: Graded) -> str:
        pairs = grading.pairs
        higher = pairs.size_of(pairs.steps > 0)
        lower = pairs.size_of(pairs.steps < 0)
        sentences = [
            "The marked diagonal is exact agreement.",
            f"{result.name} read higher than {self._comparator} in {higher:,}, and lower in {lower:,}.",
        ]
        is_unused = ~(pairs.table.any(axis=0) | pairs.table.any(axis=1))
        if unused := [grading.grades[place] for place in np.flatnonzero(is_unused)]:
            counts = "it still counts as a step" if len(unused) == 1 else "they still count as steps"
            sentences.append(f"No specimen has {quoted_list(unused)}, but {counts}.")
        return " ".join(sentences)

    def _account(self, grading: Graded) -> str:
        """Sentences that account for the specimens that are in no cell."""
        dataset = self.view.dataset
        pairs = grading.pairs
        parts = [
            f"{dataset.size_of(group.cases):,} {group.kind} on {group.column} "
            f"({dataset.table_by_case.rows_text(group.cases, 5)})"
            for group in grading.ungraded
        ]
        sentence = f"Of {counted(pairs.total + self._ungraded(grading), 'specimen')}, the table and its three measures"
        sentence += f" leave out {listed(parts)}."
        doubts = [group for group in grading.ungraded if group.kind == "equivocal" and not group.is_comparator]
        if equivocal := sum(dataset.size_of(group.cases) for group in doubts):
            exact, near = (RATE.text(pairs.within(steps) / (pairs.total + equivocal)) for steps in (0, 1))
            sentence += (
                f" With the test's equivocal results as disagreements, exact agreement would be {exact}, "
                f"and agreement within one grade {near}."
            )
        return sentence

    def _blocks(self, result: TestResult, grading: Graded) -> Iterator[Block]:
        table = self._cross_table(result, grading)
        yield from (subheading(table.title), table, Text(self._about_table(result, grading), "note"))
        if grading.ungraded:
            yield Text(self._account(grading), "note")
        measures = self._measures_table(result, grading)
        yield from (subheading(measures.title), measures)
        if self._shows_split:
            yield Text(self._about_split(result), "note")

    def _far_title(self, result: TestResult, grading: Graded) -> str:
        far = grading.pairs.total - grading.pairs.within(1)
        return self._named(f"More than one grade apart ({counted(far, 'specimen') if far else 'none'})", result)

    def _far_apart(self, result: TestResult, grading: Graded, most: int | None = None) -> ResultTable:
        return tables.far_apart(self._far_title(result, grading), self.view.dataset, result.name, grading, most)

    def _far_listing(self, result: TestResult, grading: Graded) -> Listing:
        """The specimens that lie far apart, as a list that scrolls."""
        far = grading.far_apart
        columns = tables.specimen_columns(self.view.dataset, result.name, grading)

        def cell(line: int, place: int) -> str:
            column = columns[place]
            return column.kind.text(column.value(int(far[line])))

        return Listing(self._far_title(result, grading), tuple(column.heading for column in columns), len(far), cell)

    def _of_each_cohort(self) -> list["Grades"]:
        return [Grades(cohort, self.kinds) for cohort in Together(self.view, self.kinds).cohorts()]

    @override
    def tables(self) -> Iterator[ResultTable]:
        return Together(self.view, self.kinds).leader_tables()

    @override
    def page(self) -> Iterator[Block]:
        # A validation cohort comes first, since it is what the verdict judges.
        return (block for cohort in reversed(self._of_each_cohort()) for block in cohort._page())

    @override
    def cohort_tables(self) -> Iterator[ResultTable]:
        for result in self.view.results.shown:
            grading = self._of(result)
            if isinstance(grading, str):
                yield tables.sentence_table(result.name, "Reason", grading)
                continue
            table = self._cross_table(result, grading)
            # A sheet has no title over its first table.
            yield replace(table, columns=(replace(table.columns[0], heading=table.title), *table.columns[1:]))
            yield self._measures_table(result, grading)
            notes = [self._about_table(result, grading)]
            if grading.ungraded:
                notes.append(self._account(grading))
            if self._shows_split:
                notes.append(self._about_split(result))
            yield tables.sentence_table(self._named("Notes", result), "Note", *notes)
            if len(grading.far_apart):
                yield self._far_apart(result, grading)

    def _page(self) -> Iterator[Block]:
        lead = f"{self.view.cohort} cohort: " if self.view.cohort else ""
        for result in self.view.results.shown:
            grading = self._of(result)
            yield Text(lead + self._finding(result), "notice" if isinstance(grading, str) else "finding")
            if isinstance(grading, str):
                continue
            yield from self._blocks(result, grading)
            yield subheading(self._far_title(result, grading))
            far = len(grading.far_apart)
            if far > _MOST_ON_THE_PAGE:
                yield self._far_listing(result, grading)
            elif far:
                yield self._far_apart(result, grading)

    @override
    def opening(self) -> Iterator[Block]:
        for result, grading in self._graded_tests():
            yield from self._blocks(result, grading)

    @override
    def report(self) -> Iterator[Block]:
        for result, grading in self._graded_tests():
            far = len(grading.far_apart)
            title = self._far_title(result, grading)
            yield heading(title) if far else Text(f"{title}.")
            if far > _MOST_PRINTED:
                yield Text(f"These are the {_MOST_PRINTED} farthest apart; the workbook lists all.", "note", True)
            if far:
                yield self._far_apart(result, grading, _MOST_PRINTED)

    @override
    def summary(self) -> Iterator[str]:
        for result in self.view.results.shown:
            lines = [self._finding(result)]
            grading = self._of(result)
            if isinstance(grading, Graded):
                table = self._cross_table(result, grading)
                lines += ["", table.title, *tables.as_text(table), ""]
                lines += tables.as_text(self._measures_table(result, grading))
                if self._shows_split:
                    lines.append(self._about_split(result))
                if grading.ungraded:
                    lines.append(self._account(grading))
                far = grading.far_apart
                if len(far):
                    rows = self.view.dataset.table_by_case.rows_text(np.sort(grading.cases[far]), _MOST_PRINTED)
                    lines.append(f"More than one grade apart: {rows}.")
            yield "\n".join(lines)

    @override
    def json(self) -> Json:
        return {}

    def _ungraded_counts(self, grading: Graded) -> dict[str, dict[str, int]]:
        sides = {side: {"equivocal": 0, "invalid": 0, "no_result": 0} for side in ("test", "comparator")}
        for group in grading.ungraded:
            side = sides["comparator" if group.is_comparator else "test"]
            side[group.kind if group.kind in side else "no_result"] += self.view.dataset.size_of(group.cases)
        return sides

    @override
    def test_json(self, result: TestResult) -> Json:
        if not self.is_wanted:
            return {}
        grading = self.withheld or self._of(result)
        figures: Json = {key: vars(estimate) for key, estimate in self._estimates(result).items()}
        if isinstance(grading, str):
            empty = dict.fromkeys(("grades", "table", "cases", *figures, "far_apart_rows", "left_out"))
            return {self.key: empty | {"reason": grading}}
        return {
            self.key: {
                "grades": list(grading.grades),
                "table": grading.pairs.table.tolist(),
                "cases": grading.pairs.total,
                **figures,
                "far_apart_rows": self.view.dataset.row_numbers(grading.cases[grading.far_apart]).tolist(),
                "left_out": self._ungraded_counts(grading),
                "reason": None,
            }
        }

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        grading = self._of(result)
        yield from figure_rows(Subject(result.name), self._estimates(result), self.key)
        if isinstance(grading, str):
            return
        yield from figure_rows(Subject(result.name), {"cases": grading.pairs.total}, self.key)
        for side, counts in self._ungraded_counts(grading).items():
            yield from figure_rows(Subject(result.name), counts, f"{self.key}.left_out.{side}")
        for ours, row in zip(grading.grades, grading.pairs.table.tolist(), strict=True):
            for theirs, cases in zip(grading.grades, row, strict=True):
                cell = f"{result.name} {ours}, {self._comparator} {theirs}"
                yield from figure_rows(Subject(result.name, cell), {"table": cases}, self.key)

    @override
    def methods(self) -> Iterator[Method]:
        is_exact = self.view.settings.interval == "exact" and self.view.results.cases.are_independent
        yield Method(
            "Grades were matched by name. Exact agreement and agreement within one grade are shares of the specimens "
            f"that both methods graded, with {'Clopper–Pearson' if is_exact else 'Wilson'} intervals"
        )
        yield Method(
            "Kappa has linear weights, and the large-sample variance of Fleiss, Cohen and Everitt", (_COHEN, _FLEISS)
        )
        if cluster := self.view.settings.cluster:
            yield Method(
                f"Cases with the same {cluster} formed a cluster, and intervals were widened by the design effect",
                (_RAO,),
            )

    @override
    def basis(self) -> str:
        ungraded = max((self._ungraded(grading) for _, grading in self._graded_tests()), default=0)
        if ungraded:
            most = "up to " if len(self.view.results.shown) > 1 else ""
            return f"The measures of grades leave out {most}{counted(ungraded, 'specimen')} without both grades."
        return ""

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        for grades in dict.fromkeys(grading.grades for _, grading in self._graded_tests()):
            yield "Grades", f"From the lowest: {', '.join(grades)}"
