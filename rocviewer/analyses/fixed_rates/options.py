"""The rates that are held fixed."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra, Form
from rocviewer.core.criteria import CRITERIA, Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import folded
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import parse_amount, parse_criterion
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class FixedRates(Options):
    """The sensitivities and specificities to hold, while the other rate is made as high as it can be."""

    targets: tuple[Criterion, ...]

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return all(target.key in ("sens", "spec") and 0 < (target.amount or 0) <= 1 for target in self.targets)


def _add_target(study: Study, given: FixedRates | str) -> Study:
    if isinstance(given, FixedRates):
        return study.choosing(given)
    if folded(given).partition(":")[0].strip() not in ("sens", "spec"):
        raise InputError(f"--at cannot use {quoted(given)}.", "Write spec:0.95 or sens:0.9.")
    earlier = study.chosen(FixedRates) or FixedRates(())
    return study.choosing(FixedRates(tuple(dict.fromkeys((*earlier.targets, parse_criterion(given))))))


def _parse_fields(specificity: str, sensitivity: str) -> FixedRates:
    typed = {"spec": specificity, "sens": sensitivity}
    targets = tuple(parse_amount(CRITERIA[key], text) for key, text in typed.items() if text.strip())
    if not targets:
        raise InputError("Give one of the two.")
    return FixedRates(targets)


_FORM = Form(
    "At a fixed rate",
    "Hold one rate, and see the best that the other can be, with its interval. Fill in one or both.",
    lambda words: {words.fill("{Specificity} at least"): "95%", words.fill("{Sensitivity} at least"): ""},
    _parse_fields,
)
AT = Flag(
    "at",
    "the best sensitivity at this specificity, or the reverse",
    _add_target,
    metavar="spec:B|sens:B",
    repeats=True,
    extras=(Extra("at", "Sensitivit&y at a fixed specificity…", "fixed rates", place=3, form=_FORM),),
)
