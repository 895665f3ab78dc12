"""The margin of non-inferiority."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.data.dataset import Dataset
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class Margin(Options):
    """How much worse than another a test may be, and still count as non-inferior."""

    amount: float

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return 0 <= self.amount < 1


def _set_margin(study: Study, text: str) -> Study:
    amount = typed_rate(text, None)
    if not 0 <= amount < 1:
        advice = "Say how much worse a test may be, from 0 to below 100%, such as 5% or 0.05."
        raise InputError(f"{quoted(text)} cannot be a margin.", advice)
    return study.choosing(Margin(amount))


NON_INFERIOR = Flag(
    "non-inferior",
    "say whether each test is shown to be no worse than the other by more than this, such as 5%",
    _set_margin,
    metavar="D",
    label="Non-inferiority margin",
    current=lambda study: formatting.level(margin.amount) if (margin := study.chosen(Margin)) else "",
    is_offered=lambda study: sum(test.visible for test in study.tests) > 1,
)
