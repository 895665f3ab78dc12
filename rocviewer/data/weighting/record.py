"""How many people each case that was seen stands for, and why."""

from dataclasses import dataclass
from typing import Literal

from rocviewer.core.arrays import Floats, Mask


@dataclass(frozen=True)
class Stratum:
    """Cases that had the same chance of being verified."""

    name: str
    cases: int
    verified: int

    @property
    def weight(self) -> float | None:
        """How many cases each verified one stands for. None if nobody was verified."""
        return self.cases / self.verified if self.verified else None


@dataclass(frozen=True, eq=False)
class Weighting:
    """How many people each case stands for, and where those weights came from."""

    kind: Literal["verification", "given", "follow-up"]
    weights: Floats  # for each entry: above zero where its truth is known, and otherwise zero
    strata: tuple[Stratum, ...] = ()
    unverified: Mask | None = None  # the entries of strata where nobody was verified, unless those are mere strays
    lost: int | None = None  # the cases whose follow-up ended before the horizon
