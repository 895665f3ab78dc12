"""The rates that are held fixed."""

from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import folded
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import parse_criterion
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class FixedRates(Options):
    targets: tuple[Criterion, ...]

    def is_sound(self, dataset: Dataset) -> bool:
        return all(one.key in ("sens", "spec") and 0 < (one.amount or 0) <= 1 for one in self.targets)


def _add_target(study: Study, text: str) -> Study:
    if folded(text).partition(":")[0].strip() not in ("sens", "spec"):
        raise InputError(f"--at cannot use {quoted(text)}.", "Write spec:0.95 or sens:0.9.")
    earlier = study.chosen(FixedRates) or FixedRates(())
    return study.choosing(FixedRates(tuple(dict.fromkeys((*earlier.targets, parse_criterion(text))))))


AT = Flag(
    "at", "the best sensitivity at this specificity, or the reverse", _add_target, metavar="spec:B|sens:B", repeats=True
)
