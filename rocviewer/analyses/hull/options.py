"""Whether the hull is drawn. The cost is one of the study's settings, since a criterion uses it too."""

from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import parse_cost


@dataclass(frozen=True)
class ShowHull(Options):
    """Adds the hull and the line of equal cost to the ROC figure."""


def _show_hull(study: Study, cost: str | None) -> Study:
    """The study with its hull drawn. Without a cost, the study keeps the one that it has."""
    if cost is not None:
        study = change_settings(study, cost=parse_cost(cost))
    return study.choosing(ShowHull())


HULL = Flag(
    "hull",
    "draw the convex hull, and the line where one miss is worth COST false alarms",
    _show_hull,
    metavar="COST",
    extras=(Extra("hull", "Convex &hull", "convex hull", place=4, value=None),),
)
