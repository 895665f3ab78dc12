"""The four counts at a threshold."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Confusion:
    """True and false positives and negatives. They are whole numbers, unless they are estimated from weights.

    >>> counts = Confusion(tp=9, fp=2, tn=18, fn=1)
    >>> counts.positives, counts.negatives, counts.total
    (10, 20, 30)
    """

    tp: float
    fp: float
    tn: float
    fn: float

    @property
    def positives(self) -> float:
        """Cases with the condition."""
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        """Cases without the condition."""
        return self.fp + self.tn

    @property
    def total(self) -> float:
        """Cases of both classes."""
        return self.positives + self.negatives

    @property
    def cells(self) -> tuple[float, float, float, float]:
        """The four counts, in the order TP, FP, TN and FN."""
        return self.tp, self.fp, self.tn, self.fn

    @property
    def seen(self) -> "Seen":
        """The cases behind these counts. Say how many there are with these, and make rates of the counts themselves."""
        return Seen(tp=int(self.tp), fp=int(self.fp), tn=int(self.tn), fn=int(self.fn))

    @property
    def is_weighted(self) -> bool:
        """Whether the counts are people estimated from weights, and not cases seen."""
        return False


@dataclass(frozen=True, kw_only=True)
class Seen:
    """How many cases were seen in each cell. It is no `Confusion`, so that no rate can be made of it by mistake."""

    tp: int
    fp: int
    tn: int
    fn: int

    @property
    def positives(self) -> int:
        """Cases seen with the condition."""
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        """Cases seen without the condition."""
        return self.fp + self.tn

    @property
    def total(self) -> int:
        """Cases seen in both classes."""
        return self.positives + self.negatives
