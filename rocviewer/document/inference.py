"""The names of the tests and intervals that a study's design calls for, so that no sentence need ask what it is."""

from dataclasses import dataclass
from typing import NamedTuple

from rocviewer.document.citations import DELONG, OBUCHOWSKI
from rocviewer.model.study import Study

_MCNEMAR = "McNemar Q. Psychometrika 1947; 12: 153–157."
_DURKALSKI = "Durkalski VL, Palesch YY, Lipsitz SR, Rust PF. Statistics in Medicine 2003; 22: 2417–2428."
_WILSON = "Wilson EB. Journal of the American Statistical Association 1927; 22: 209–212."
_CLOPPER = "Clopper CJ, Pearson ES. Biometrika 1934; 26: 404–413."
_FAY = "Fay MP. Communications in Statistics: Theory and Methods 1999; 28: 2141–2160."
_BINDER = "Binder DA. International Statistical Review 1983; 51: 279–292."


class Technique(NamedTuple):
    """A test or an interval, and the paper to cite for it."""

    name: str
    in_full: str
    paper: str


@dataclass(frozen=True)
class Inference:
    """The technique that a study's design calls for, for each kind of figure."""

    proportions: Technique
    areas: Technique  # an AUC's variance, and the test of two AUCs
    paired_rates: Technique
    tests_by_rank: bool  # whether an AUC may be tested against chance by the Mann–Whitney test


_WILSON_INTERVAL = Technique("Wilson", "Wilson", _WILSON)
_PROPORTIONS = {"wilson": _WILSON_INTERVAL, "exact": Technique("exact", "exact (Clopper–Pearson)", _CLOPPER)}


def inference_of(study: Study) -> Inference:
    """What the report should name for these cases."""
    settings = study.settings
    if study.dataset.weighting:
        wald = "Wald's test for weights and clusters" if settings.cluster else "Wald's weighted test"
        return Inference(
            proportions=Technique("Fay", "Fay's weighted", _FAY),
            areas=Technique("linearised", wald, _BINDER),
            paired_rates=Technique(wald, wald, _BINDER),
            tests_by_rank=False,
        )
    if settings.cluster:
        return Inference(
            proportions=_WILSON_INTERVAL,
            areas=Technique("Obuchowski", "Obuchowski's test", OBUCHOWSKI),
            paired_rates=Technique("Durkalski's test", "Durkalski's test for clusters", _DURKALSKI),
            tests_by_rank=False,
        )
    return Inference(
        proportions=_PROPORTIONS[settings.interval],
        areas=Technique("DeLong", "DeLong's test", DELONG),
        paired_rates=Technique("McNemar's exact test", "McNemar's exact test", _MCNEMAR),
        tests_by_rank=True,
    )
