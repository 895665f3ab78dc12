"""The part of the catalogue that lists the leaders.

It stands apart because the verdict, which is itself in the catalogue, reads a criterion on their measures before there
is any view to ask for them.
"""

from rocviewer.analyses.graded.present import Grades
from rocviewer.analyses.hit_rate.present import HitRates
from rocviewer.analyses.leader import Leader
from rocviewer.analyses.transfer.present import CarriedCutOff
from rocviewer.model.study import Study

LEADERS: list[type[Leader]] = [CarriedCutOff, HitRates, Grades]


def leader_of(study: Study) -> type[Leader] | None:
    """The analysis that this study is about, if any."""
    return next((kind for kind in LEADERS if kind.has_options_in(study)), None)
