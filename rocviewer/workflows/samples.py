"""The samples that come with the program."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rocviewer.analyses.graded.options import with_grading
from rocviewer.analyses.hit_rate.options import HIT_RATE
from rocviewer.analyses.screening.options import SCREEN
from rocviewer.analyses.subgroups.options import read_grouping
from rocviewer.analyses.verdict.options import parse_requirement, requiring
from rocviewer.assets import resource
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.choice import ColumnChoice, FollowUp, Levels, Treat
from rocviewer.data.table import Source
from rocviewer.model.edits import study_edits
from rocviewer.model.edits.combination_edits import set_strategy
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.edits.transfer_edits import start_transfer
from rocviewer.model.study import Purpose, Study, Threshold
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.opening import open_study


@dataclass(frozen=True)
class Sample:
    """A sample file with its columns chosen. Its key is also that of its words in `SAMPLE_NAMES`."""

    file_name: str
    note: str
    choice: ColumnChoice
    set_up: Callable[[Study], Study] = lambda study: study
    page: str = ""  # the id of the page that it opens on, if not the first
    purpose: Purpose | None = None  # also that of the user's own data, opened from its card

    def open(self, progress: Progress = no_progress) -> Study:
        """Reads the sample into a study that is set up to show what it is about."""
        source = Source(self.file_name, resource("samples", self.file_name), note=self.note)
        return replace(self.set_up(open_study(source, self.choice, progress=progress)), purpose=self.purpose)


def _screening(study: Study) -> Study:
    study = set_thresholds(study, 1, (Threshold(Criterion("sens", 0.9)), Threshold(Criterion("spec", 0.98))))
    return study_edits.change_settings(study, prevalence=0.02)


def _programme(study: Study) -> Study:
    """Each test stands at the cut that sent women for a biopsy."""
    for test in (1, 2):
        study = set_thresholds(study, test, (Threshold(Cut(">=", 1.0)),))
    return study


def _verification(study: Study) -> Study:
    for text in ("ppa>=90%", "ppa.low>=80%", "npa>=95%", "positives>=50"):
        study = requiring(study, parse_requirement(text))
    return replace(study, is_agreement=True)


def _dipsticks(study: Study) -> Study:
    study = with_grading(study)
    for text in ("within_one>=95%", "weighted_kappa>=0.7"):
        study = requiring(study, parse_requirement(text))
    return study


def _dilutions(study: Study) -> Study:
    return requiring(HIT_RATE.apply(study, True), parse_requirement("c95<=60"))


def _markers(study: Study) -> Study:
    for test in (1, 2):
        study = set_thresholds(study, test, (Threshold(Criterion("spec", 0.95)),))
    study = set_strategy(set_panel(study, "Panel", ("ln([Marker A])", "ln([Marker B])", "[Age]")), "either", 1, 2)
    return SCREEN.apply(study.choosing(read_grouping(study.dataset, "Site")), True)


SAMPLES = {
    "screening": Sample(
        "cervical-screening.csv",
        "Simulated sample",
        ColumnChoice("Biopsy", ("CIN2+",), ("Normal",), ("Methylation score", "Image model", "HPV load")),
        _screening,
        purpose="threshold",
    ),
    "programme": Sample(
        "cervical-programme.csv",
        "Simulated sample",
        ColumnChoice(
            "Biopsy",
            ("CIN2+",),
            ("Normal",),
            ("HPV", "Cytology"),
            levels=(Levels("Cytology", ("NILM", "ASC-US", "LSIL", "HSIL")),),
            verified_by=('HPV >= 1 or Cytology != "NILM"',),
        ),
        _programme,
    ),
    "verification": Sample(
        "assay-verification.csv",
        "Simulated sample",
        ColumnChoice(
            "Old assay",
            scores=("New assay",),
            treats=(Treat("Equivocal", "equivocal", "New assay"), Treat("Invalid", "invalid", "New assay")),
            id="Specimen",
        ),
        _verification,
        "verdict",
        "verification",
    ),
    "lots": Sample(
        "reagent-lots.csv",
        "Simulated sample",
        ColumnChoice("Old lot", (">=14",), scores=("New lot",), id="Specimen"),
        lambda study: requiring(start_transfer(study), parse_requirement("bias.high<=20%")),
        "transfer",
    ),
    "grades": Sample(
        "dipstick-grades.csv",
        "Simulated sample",
        ColumnChoice(
            "Visual reading",
            scores=("Strip reader",),
            treats=(Treat("Invalid", "invalid", "Strip reader"),),
            levels=(Levels("Strip reader", ("Negative", "Trace", "1+", "2+", "3+")),),
            id="Specimen",
            is_graded=True,
        ),
        _dipsticks,
        "graded",
    ),
    "detection": Sample(
        "dilution-panel.csv",
        "Simulated sample",
        ColumnChoice("Ct", ("<=40",), scores=("Copies per mL",), is_dilution=True),
        _dilutions,
        "hit_rate",
    ),
    "markers": Sample(
        "tumour-markers.csv",
        "Simulated sample",
        ColumnChoice("Diagnosis", ("Cancer",), ("Benign",), ("Marker A", "Marker B"), id="Patient"),
        _markers,
        "tests",
        "manuscript",
    ),
    "follow-up": Sample(
        "relapse-follow-up.csv",
        "Simulated sample",
        ColumnChoice(
            "Outcome",
            ("Relapse",),
            ("Well",),
            ("Serum marker", "Gene score"),
            id="Patient",
            follow_up=FollowUp("Follow-up months", 36, ("Died",)),
        ),
        page="in_time",
    ),
    "ratings": Sample(
        "hanley-mcneil-1982.csv",
        "Hanley and McNeil 1982",
        ColumnChoice(
            "Truth",
            scores=("Rating",),
            count="Cases",
            levels=(
                Levels(
                    "Rating",
                    (
                        "Definitely normal",
                        "Probably normal",
                        "Questionable",
                        "Probably abnormal",
                        "Definitely abnormal",
                    ),
                ),
            ),
        ),
    ),
}
