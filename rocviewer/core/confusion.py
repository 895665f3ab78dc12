"""The four counts at a threshold."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Confusion:
    """True and false positives and negatives."""

    tp: int
    fp: int
    tn: int
    fn: int

    @property
    def positives(self) -> int:
        """Cases with the condition."""
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        """Cases without the condition."""
        return self.fp + self.tn

    @property
    def total(self) -> int:
        return self.positives + self.negatives
