"""The claimed points."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra, Form
from rocviewer.data.dataset import Dataset
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import parse_target
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class Reference:
    """A sensitivity and specificity that a paper or a package insert claims."""

    name: str
    sensitivity: float
    specificity: float


@dataclass(frozen=True)
class ReferencePoints(Options):
    """The claims that are drawn beside a study's curves."""

    points: tuple[Reference, ...]

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return all(0 <= rate <= 1 for point in self.points for rate in (point.sensitivity, point.specificity))


def parse_reference(name: str, sensitivity: str, specificity: str) -> Reference:
    """Reads a claim from what was typed. One without a name is called "Claimed"."""
    rates = parse_target(sensitivity, "sensitivity"), parse_target(specificity, "specificity")
    return Reference(" ".join(name.split()) or "Claimed", *rates)


def add_reference(study: Study, point: Reference) -> Study:
    """The study with this point after any that it has."""
    earlier = study.chosen(ReferencePoints)
    return study.choosing(ReferencePoints((*(earlier.points if earlier else ()), point)))


def remove_last_reference(study: Study) -> Study:
    """The study without its newest point. Removing the only one turns the analysis off."""
    earlier = study.chosen(ReferencePoints)
    points = earlier.points[:-1] if earlier else ()
    return study.choosing(ReferencePoints(points)) if points else study.without(ReferencePoints)


def _add(study: Study, given: Reference | str) -> Study:
    if isinstance(given, Reference):
        return add_reference(study, given)
    name, _, rates = given.rpartition("=")
    if rates.count(",") != 1:
        raise InputError(f"--reference cannot use {quoted(given)}.", 'Write --reference "Package insert=0.92,0.85".')
    return add_reference(study, parse_reference(name, *rates.split(",")))


_FORM = Form(
    "Reference point",
    "Type what a paper or package insert claims, such as 92%, to see it beside your curves.",
    lambda _: {"Source": "Package insert", "Sensitivity": "", "Specificity": ""},
    parse_reference,
)
REFERENCE = Flag(
    "reference",
    "a claimed sensitivity and specificity",
    _add,
    metavar="NAME=SE,SP",
    repeats=True,
    clear=remove_last_reference,
    extras=(
        Extra("reference", "Add a re&ference point…", "add reference point", place=6, does="add", form=_FORM),
        Extra("no-reference", "Re&move the last reference point", "remove reference point", place=7, does="clear"),
    ),
)
