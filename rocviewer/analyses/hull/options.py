"""Whether the hull is drawn. The cost is one of the study's settings, since a criterion uses it too."""

from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.model.study import Options
from rocviewer.model.typed import parse_cost


@dataclass(frozen=True)
class ShowHull(Options):
    pass


HULL = Flag(
    "hull",
    "draw the convex hull, and the line where one miss is worth COST false alarms",
    lambda study, text: change_settings(study, cost=parse_cost(text)).choosing(ShowHull()),
    metavar="COST",
)
