"""Whether the study is a dilution panel, and the rate at which its curve is read."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.data.answering import Makings
from rocviewer.data.dataset import Dataset
from rocviewer.model.questions import remade
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import no_progress

LOWEST_RATE = 0.001
HIGHEST_RATE = 0.999


@dataclass(frozen=True)
class DilutionPanel(Options):
    """Marks the study as replicates at known levels, and says where its curve is read."""

    read_at: float = 0.95  # where the line stands; C5, C50 and C95 do not depend on it
    asked_for: float = 0.95  # the rate that was typed. Exports go by it, since a drag only explores.
    lots: str | None = None  # the column whose groups are judged one by one

    @property
    @override
    def group_column(self) -> str | None:
        return self.lots

    @override
    def split_by(self, column: str) -> Self:
        return replace(self, lots=column)

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return all(LOWEST_RATE <= rate <= HIGHEST_RATE for rate in (self.read_at, self.asked_for))


def panel_of(study: Study) -> DilutionPanel:
    """The study's options for a dilution panel, or the defaults if it has none."""
    return study.chosen(DilutionPanel) or DilutionPanel()


def _reread(study: Study, is_dilution: bool) -> Study:
    """The study with its data read as a panel, or no longer so.

    A panel counts as misses some rows that another study leaves out.
    """
    choice = study.dataset.choice
    if choice.is_dilution == is_dilution or choice.groups:
        return study
    makings = replace(Makings.of(study.dataset), choice=replace(choice, is_dilution=is_dilution))
    return remade(study, makings, no_progress)


def _switched_on(study: Study, _: object) -> Study:
    return _reread(study, True).choosing(panel_of(study))


def _switched_off(study: Study) -> Study:
    if not study.dataset.negatives:
        raise InputError("Every replicate was detected, so these data can give only a hit rate.")
    study = study.without(DilutionPanel)
    with suppress(InputError):  # Its only negatives may be the replicates without a signal.
        return _reread(study, False)
    return study


def _read_at(study: Study, text: str) -> Study:
    rate = typed_rate(text, None)
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise InputError(
            f"The curve has no level for a hit rate of {quoted(text)}.", "Give one from 0.1% to 99.9%, such as 90%."
        )
    return _reread(study, True).choosing(replace(panel_of(study), read_at=rate, asked_for=rate))


HIT_RATE = Flag(
    "hit-rate",
    "for replicates at known levels: the hit rate at each, and the limit of detection. The truth is the result, "
    "and the test is the level",
    _switched_on,
    takes="nothing",
    clear=_switched_off,
)
LEVEL_FOR = Flag(
    "level-for",
    "also read from the probit curve the level that is detected this often, such as 90%; implies --hit-rate",
    _read_at,
    metavar="RATE",
    label="Read the level for",
    current=lambda study: formatting.level(chosen.read_at) if (chosen := study.chosen(DilutionPanel)) else "",
    clear=lambda study: study.choosing(DilutionPanel(lots=panel_of(study).lots)),
)
