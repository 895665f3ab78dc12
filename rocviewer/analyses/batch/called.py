"""What one test makes of each case of a batch: its call, and all that a laboratory needs to act on it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Mask, Texts
from rocviewer.core.calls import Call
from rocviewer.core.ranges import picked
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.dataset import Scores
from rocviewer.data.groups import group_key, group_label
from rocviewer.data.other_file.exclusions import exclusion_remarks
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.steps.compute import Compute
from rocviewer.data.table import folded
from rocviewer.document.phrases import band_text
from rocviewer.document.rows import Cell, cell_shown, score_cell
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.scores import ColumnScore
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed

FREE_TEXT = "(text)"
_FEWEST_DIGITS = 4
_MOST_DIGITS = 16


class Called:
    """A batch as one test calls it, by its threshold in use."""

    def __init__(self, results: Results, cases: Unlabelled, result: TestResult) -> None:
        self.result = result
        self._results = results
        self._cases = cases
        self._length = len(cases.table)
        self.specimens = Specimens(results.dataset, cases.table, cases.scores)

    @cached_property
    def problem(self) -> str:
        """Why no case can be called. A panel or groups that came after the batch may need a column that it lacks."""
        rule = self.result.in_use.rule

        def check() -> str:
            try:
                self.specimens.calls(rule)
            except InputError as error:
                return str(error)
            return ""

        return self._results.cache.get("unread batch", (rule.subject, self._cases), check, keep=60)

    @cached_property
    def _is_other_test(self) -> Mask:
        """The rows that hold the result of another test than the study's.

        Their cells are blank, but a formula with `missing()` could still give them a score.
        """
        rows = np.zeros(self._length, np.bool_)
        if self._cases.other_tests:
            rows[self._cases.other_tests.cases] = True
        return rows

    @cached_property
    def scores(self) -> Scores:
        """The test's score for each case, which is NaN where it has none."""
        if self.problem:
            return Scores(np.full(self._length, np.nan), self.result.scale)
        scores = self.specimens.scores(self.result.test.score)
        if self._cases.other_tests is None:
            return scores
        return replace(scores, values=np.where(self._is_other_test, np.nan, scores.values))

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        """Each case's `Call`. A failed run is no result."""
        if self.problem:
            return np.full(self._length, Call.NO_RESULT, np.int8)
        codes = self.specimens.calls(self.result.in_use.rule).codes
        return np.where((codes == Call.INVALID) | self._is_other_test, np.int8(Call.NO_RESULT), codes)

    def call(self, row: int) -> str:
        """This row's call, in words."""
        return Call(self.codes.item(row)).text

    def score(self, row: int) -> Cell:
        """The result, or else what stands in its place."""
        score = score_cell(self.scores.scale, self.scores.values.item(row))
        recipe = self.result.test.score
        if score is None and isinstance(recipe, ColumnScore):
            return self.cell(recipe.text, row) or None
        return score

    def score_text(self, row: int) -> str:
        """The result for people: a measured one as the file has it, and a calculated one to a few digits."""
        score = self.score(row)
        if not isinstance(score, float):
            return cell_shown(score)
        if ranges := picked(self.scores.ranges, np.array([row])):
            return self._range_text(ranges.low.item(), ranges.high.item())
        written = "" if self._operands else self.cell(self.result.test.score.text, row)
        return written if formatting.typed_number(written) == score else self.rounded(score)

    def _range_text(self, low: float, high: float) -> str:
        """The range of a result that was worked out from a limit, in words."""
        if math.isinf(low) and math.isinf(high):
            return "unknown"
        if math.isinf(high):
            return f"{self.rounded(low)} or more"
        if math.isinf(low):
            return f"up to {self.rounded(high)}"
        return f"{self.rounded(low)} to {self.rounded(high)}"

    def rounded(self, value: float) -> str:
        """The value to a few digits, but never so few that it would seem to lie on a threshold or beyond it."""
        written = formatting.level if self.result.scale.is_fitted_probability else formatting.number
        whole_digits = len(f"{abs(value):.0f}")
        for digits in range(max(_FEWEST_DIGITS, whole_digits), _MOST_DIGITS):
            shorter = float(f"{value:.{digits}g}")
            if all((shorter < edge, shorter > edge) == (value < edge, value > edge) for edge in self._edges):
                return written(shorter)
        return written(value)

    @cached_property
    def _edges(self) -> list[float]:
        """The values at which a call changes: those of every threshold and equivocal zone."""
        thresholds = [part for whole in self.result.thresholds for part in (whole, *whole.groups)]
        return [
            *(threshold.cut.value for threshold in thresholds),
            *(threshold.zone.cut.value for threshold in thresholds if threshold.zone),
        ]

    def cell(self, name: str, row: int) -> str:
        """A cell of the batch, unless it is free text, which can name a patient."""
        table = self._cases.table
        if not table.has(name):
            return ""
        column = table.column(name)
        text = column.cell(row)
        if not text or column.texts is None or not column.texts[row] or column.texts[row] in column.text_labels:
            return text
        return text if may_quote_treated(text, self._uses_in_study(name)[label_key(text)]) else FREE_TEXT

    def _uses_in_study(self, name: str) -> Counter[str]:
        """How often the study has each text. A batch is no guide, since it may repeat one patient's remark."""
        table = self._results.dataset.table

        def count() -> Counter[str]:
            uses: Counter[str] = Counter()
            if table.has(name) and (texts := table.column(name).texts) is not None:
                for text, cells in Counter(texts.tolist()).items():
                    uses[label_key(text)] += cells
            return uses

        return self._results.cache.get("texts in use", name, count, keep=20)

    @cached_property
    def parts(self) -> list["Called"]:
        """A strategy's two tests."""
        by_id = {result.id: result for result in self._results.tests}
        return [Called(self._results, self._cases, by_id[test]) for test in self.result.test.score.made_from]

    @cached_property
    def _operands(self) -> tuple[str, ...]:
        """The columns that a panel or a formula works from."""
        score = self.result.test.score
        if not isinstance(score, ColumnScore):
            return () if self.parts else score.columns
        formulas = (step for step in self._results.dataset.steps if isinstance(step, Compute) and step.is_on)
        operands = (name for step in formulas if folded(step.name) == folded(score.text) for name in step.operands)
        return tuple(dict.fromkeys(operands))

    @cached_property
    def inputs(self) -> list[str]:
        """The names of the operands that may be shown: a date of birth gives an age, but stays out."""
        table = self._cases.table
        names = (table.column(name).name for name in self._operands if table.has(name))
        return [name for name in names if not self._could_identify(name)]

    def _could_identify(self, name: str) -> bool:
        from rocviewer.data.columns.identifying import could_identify

        study = self._results.dataset.table
        column = (study if study.has(name) else self._cases.table).column(name)
        return self._results.cache.get("identifies", column, lambda: could_identify(column), keep=40)

    @cached_property
    def groups(self) -> Texts:
        """The group whose threshold called each case."""
        rule = self.result.in_use.rule
        if self.parts:
            of_parts = zip(*(part.groups for part in self.parts), strict=True)
            return np.array([", ".join(dict.fromkeys(filter(None, names))) for names in of_parts], object)
        if self.problem or not isinstance(rule, ByGroup):
            return self._blanks()
        known = {group_key(name): group_label(rule.column, name) for name, _ in rule.cutoffs}
        names, codes = self.specimens.groups(rule.column, rule.edges)
        labels = [known.get(group_key(name), "") for name in names]
        groups: Texts = np.array([*labels, ""], object)[codes]  # The last is for the cases in no group.
        return groups

    @cached_property
    def bands(self) -> Texts:
        """Between which of the test's thresholds each result lies. A limit that spans one of them has no band."""
        singles = {threshold.cut: threshold for threshold in self.result.thresholds if threshold.is_single}
        if self.problem or len(singles) < 2:
            return self._blanks()
        thresholds = sorted(singles.values(), key=_strictness)
        # Without their zones, which withhold a call but move no result to another band.
        cutoffs = (Cutoff(self.result.test.score, threshold.cut) for threshold in thresholds)
        codes = np.array([self.specimens.calls(cutoff).codes for cutoff in cutoffs])
        is_placed = np.isin(codes, (Call.POSITIVE, Call.NEGATIVE)).all(axis=0) & ~self._is_other_test
        names = []
        for met, unmet in pairwise([None, *thresholds, None]):
            text = band_text(met, unmet)
            names.append(f"grey zone ({text})" if met and unmet and self.result.has_grey_zone else text)
        thresholds_met = (codes == Call.POSITIVE).sum(axis=0)
        return np.where(is_placed, np.array(names, object)[thresholds_met], "")

    def remark(self, row: int) -> str:
        """All that its line in the list says about the call."""
        return "; ".join(filter(None, (self.reason(row), self.exclusions[row])))

    @cached_property
    def exclusions(self) -> Texts:
        """What to say of each specimen of a kind that the study leaves out. It is called all the same."""
        study = self._results.dataset
        table = self._cases.table
        return self._results.cache.get("batch exclusions", table, lambda: exclusion_remarks(study, table), keep=2)

    def reason(self, row: int) -> str:
        """Why the case is neither positive nor negative, or nothing if it is."""
        from rocviewer.data.columns.distinct import NO_RESULT

        if self.codes.item(row) in (Call.POSITIVE, Call.NEGATIVE):
            return ""
        if self._cases.other_tests and self._is_other_test[row]:
            reason = self._cases.other_tests.reason
            return "not the study's test" if reason == NO_RESULT else reason
        if self.problem:
            return "the batch lacks what this test needs"
        if self.parts:
            of_parts = ((part.result.name, part.reason(row)) for part in self.parts)
            return "; ".join(f"{name}: {why}" for name, why in of_parts if why)
        stated: str = self._stated_reasons[row]
        if stated and stated != NO_RESULT:
            return stated
        if not self._operands:
            return "no value"
        blank = [name for name in self._operands if self._cases.table.has(name) and not self.cell(name, row)]
        return f"no value for {listed(blank)}" if blank else f"cannot be worked out from {listed(list(self._operands))}"

    @cached_property
    def _stated_reasons(self) -> Texts:
        reasons = self._blanks()
        for reason, rows in self.result.in_use.rule.reasons(self.specimens):
            reasons[rows] = reason
        for group in self.scores.left_out:
            reasons[group.cases] = group.reason
        return reasons

    def with_parts(self) -> Iterator["Called"]:
        """The tests that it is made from, and then itself."""
        for part in self.parts:
            yield from part.with_parts()
        yield self

    def _blanks(self) -> Texts:
        return np.full(self._length, "", object)


def _strictness(threshold: ThresholdResult) -> tuple[float, bool]:
    """Sorts from the threshold that the most results meet to the one that the fewest do."""
    cut = threshold.cut
    value = cut.value if cut.direction == "higher" else -cut.value
    is_exclusive = cut.rule in ("<", ">")
    return value, is_exclusive
