"""Whether the smooth curves are drawn."""

from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra
from rocviewer.model.study import Options


@dataclass(frozen=True)
class ShowSmooth(Options):
    """The choice to fit and draw a binormal curve for each test."""


SMOOTH = Flag(
    "smooth",
    "fit and draw a binormal curve",
    lambda study, _: study.choosing(ShowSmooth()),
    "nothing",
    extras=(Extra("smooth", "Smooth binormal &curve", "smooth binormal curve", place=2),),
)
