"""A test that says yes or no by the thresholds of two others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.calls import Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.core.ranges import Ranges
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset, LeftOut, Scores, Worded
from rocviewer.data.scale import Scale
from rocviewer.data.table import Table
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.rules.strategies import Pair
from rocviewer.model.scores import ColumnScore, Panel, Score

StrategyKind = Literal["either", "both", "reflex"]
YES_NO = Scale("grade", names={0.0: "Negative", 1.0: "Positive"})
CALLED = Cut(">=", 1.0)
_JOINTS = {"either": " or ", "both": " and ", "reflex": ", then "}


@dataclass(frozen=True)
class Strategy(Score):
    """Two tests that are read together.

    A study saves only which tests it is made from. It has results once `analyse` has given it their rules.
    """

    name: str
    tests: tuple[int, ...]  # their ids
    rule: StrategyKind = "either"

    @property
    @override
    def made_from(self) -> tuple[int, ...]:
        return self.tests

    @property
    @override
    def columns(self) -> tuple[str, ...]:
        return ()

    @property
    @override
    def text(self) -> str:
        return self.name

    def usual_name(self, names: Sequence[str]) -> str:
        """Its default name, made from the names of its tests."""
        return _JOINTS[self.rule].join(names)

    @override
    def fits(self, dataset: Dataset) -> bool:
        return not dataset.choice.groups

    @override
    def of(self, dataset: Dataset) -> Scores:
        raise NotImplementedError("a strategy has results only as a RuledStrategy")

    @override
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        raise NotImplementedError("a strategy has results only as a RuledStrategy")


@dataclass(frozen=True, kw_only=True)
class RuledStrategy(Strategy):
    """A strategy that has been given its tests' rules. Its scores are its calls, as 1 and 0."""

    pair: Pair
    parts: tuple[Score, ...]

    @property
    @override
    def recipe(self) -> Score:
        return Strategy(self.name, self.tests, self.rule)

    @property
    @override
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.columns))

    @override
    def fits(self, dataset: Dataset) -> bool:
        return super().fits(dataset) and all(part.fits(dataset) for part in self.parts)

    @override
    def of(self, dataset: Dataset) -> Scores:
        # The cache keeps these scores, so they hold the parts' calls and not the dataset.
        parts = self.pair.parts(Specimens(dataset))
        return _CallsAsScores(lambda: self.pair.counted_of(*parts), dataset.truth.known)

    @override
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        calls = Specimens(study, table).calls(self.pair)
        scores = _CallsAsScores(lambda: calls, table.case_rows())
        return Scores(scores.values, scores.scale, scores.left_out)


class _CallsAsScores(Scores):
    """Calls as 1 and 0. A strategy has new ones at every step of a drag, so they are only written out on demand.

    `dataclasses.replace` refuses them: make plain `Scores` of their values first.
    """

    _make_calls: Callable[[], Calls]
    _wanted: Mask  # the entries for which a reason is given if they have no score

    def __init__(self, calls: Callable[[], Calls], wanted: Mask) -> None:
        vars(self).update(scale=YES_NO, _make_calls=calls, _wanted=wanted)  # `Scores` is frozen.

    @cached_property
    def _calls(self) -> Calls:
        return self._make_calls()

    @cached_property
    @override
    def numbered(self) -> CaseSet:
        return self._calls.positive | self._calls.negative

    @cached_property
    @override
    def all_ranges(self) -> Ranges | None:
        return None

    @cached_property
    @override
    def values(self) -> Floats:
        calls = self._calls
        values = calls.positive.mask(calls.length).astype(np.float64)
        values[~self.numbered.mask(calls.length)] = np.nan
        return values

    @cached_property
    @override
    def worded(self) -> Worded:
        calls = self._calls
        if calls.equivocal.is_empty and calls.invalid.is_empty:
            return Worded(calls.equivocal, calls.invalid)
        wanted = CaseSet.of(self._wanted)
        return Worded(calls.equivocal & wanted, calls.invalid & wanted)

    @cached_property
    @override
    def left_out(self) -> tuple[LeftOut, ...]:
        calls = self._calls

        def listed(entries: CaseSet) -> Ints:
            found = entries.members()
            return found[self._wanted[found]]

        groups = (
            LeftOut("equivocal result", listed(calls.equivocal), "equivocal"),
            LeftOut("invalid result", listed(calls.invalid), "invalid"),
            LeftOut("a result that it needs is missing", listed(calls.without_result)),
        )
        return tuple(group for group in groups if len(group.cases))


# By their tags in a project file.
SCORE_KINDS: dict[str, type[Score]] = {"column": ColumnScore, "panel": Panel, "strategy": Strategy}
