"""The list of analyses. Everything else finds them here."""

from rocviewer.analyses.accuracy.present import Accuracy
from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.bands.present import Bands
from rocviewer.analyses.batch.present import NewBatch
from rocviewer.analyses.clusters.present import Clusters
from rocviewer.analyses.comparison.present import Comparison
from rocviewer.analyses.confidence_band.present import ConfidenceBand
from rocviewer.analyses.description.present import Description
from rocviewer.analyses.fixed_rates.present import AtFixedRates
from rocviewer.analyses.follow_up.present import InTime
from rocviewer.analyses.found.present import Found
from rocviewer.analyses.full_table.present import FullTable
from rocviewer.analyses.hull.present import Hull
from rocviewer.analyses.leader_catalogue import LEADERS, leader_of
from rocviewer.analyses.panels.present import Panels
from rocviewer.analyses.partial_area.present import PartialArea
from rocviewer.analyses.performance.present import Performance
from rocviewer.analyses.preparation.present import Steps
from rocviewer.analyses.references.present import References
from rocviewer.analyses.risk.present import Risk
from rocviewer.analyses.screening.present import Screen
from rocviewer.analyses.smooth.present import Smooth
from rocviewer.analyses.strategies.present import Strategies
from rocviewer.analyses.subgroups.per_group import GroupThresholds
from rocviewer.analyses.subgroups.present import Subgroups
from rocviewer.analyses.together import Together
from rocviewer.analyses.validation.present import Validation
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.analyses.verification.present import WhoWasVerified
from rocviewer.analyses.weighting.present import Weights
from rocviewer.document.view import View
from rocviewer.model.study import Options, Purpose, Study

# In the order of the report.
ANALYSES: list[type[Analysis]] = [
    Verdict,
    *LEADERS,
    WhoWasVerified,
    Steps,
    Description,
    Performance,
    FullTable,
    Accuracy,
    Found,
    InTime,
    Weights,
    Clusters,
    AtFixedRates,
    Smooth,
    Bands,
    ConfidenceBand,
    Comparison,
    Hull,
    PartialArea,
    References,
    GroupThresholds,
    Subgroups,
    Panels,
    Strategies,
    Risk,
    Screen,
    Validation,
    NewBatch,
]


def analyses_of(view: View) -> Together:
    """Every analysis of this view."""
    return Together(view, ANALYSES)


def purpose_of(study: Study) -> Purpose:
    """What the study is for: as stated, or else a verification if it has criteria or is about agreement."""
    if study.purpose:
        return study.purpose
    is_verification = study.is_agreement or Verdict.has_options_in(study) or leader_of(study) is not None
    return "verification" if is_verification else "threshold"


def option_kinds() -> dict[str, type[Options]]:
    """The class of each analysis's options, by its tag in a project file."""
    return {kind.key: kind.options for kind in ANALYSES if kind.options}


def figure_kinds() -> dict[str, type[Analysis]]:
    """The analysis that draws each figure, by the figure's key."""
    return {key: kind for kind in ANALYSES for key in kind.figures}
