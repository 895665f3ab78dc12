"""A test that says yes or no by the thresholds of two others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Mask
from rocviewer.core.calls import Calls
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset, LeftOut, Scores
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
        return _as_scores(self.pair.counted(Specimens(dataset)), dataset.truth.known)

    @override
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        return _as_scores(Specimens(study, table).calls(self.pair), table.case_rows())


def _as_scores(calls: Calls, wanted: Mask) -> Scores:
    values = calls.positive.mask(calls.length).astype(np.float64)
    undecided = np.flatnonzero(~(calls.positive | calls.negative).mask(calls.length))
    values[undecided] = np.nan
    undecided = undecided[wanted[undecided]]
    is_equivocal = calls.equivocal.mask(calls.length)[undecided]
    is_invalid = calls.invalid.mask(calls.length)[undecided]
    left_out = (
        LeftOut("equivocal result", undecided[is_equivocal], "equivocal"),
        LeftOut("invalid result", undecided[is_invalid], "invalid"),
        LeftOut("a result that it needs is missing", undecided[~is_equivocal & ~is_invalid]),
    )
    return Scores(values, YES_NO, tuple(group for group in left_out if len(group.cases)))


# By their tags in a project file.
SCORE_KINDS: dict[str, type[Score]] = {"column": ColumnScore, "panel": Panel, "strategy": Strategy}
