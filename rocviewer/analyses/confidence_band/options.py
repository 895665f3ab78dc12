"""Whether the band is drawn."""

from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra
from rocviewer.model.study import Options


@dataclass(frozen=True)
class ShowBand(Options):
    """Switches the confidence band on. There is nothing else to choose."""


BAND = Flag(
    "band",
    "draw a bootstrap confidence band round the curve",
    lambda study, _: study.choosing(ShowBand()),
    "nothing",
    extras=(Extra("band", "Confidence &band", "confidence band", place=1),),
)
