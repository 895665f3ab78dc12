"""What the cohorts are called."""

from dataclasses import replace

from rocviewer.analyses.analysis import Flag
from rocviewer.model.names import checked_name
from rocviewer.model.study import CohortNames, Study


def name_cohorts(study: Study, development: str, validation: str) -> Study:
    """The study with these names for its cohorts. Raises InputError for a name that cannot be used."""
    development = checked_name(development, (), "cohort")
    validation = checked_name(validation, (development,), "cohort")
    return replace(study, cohort_names=CohortNames(development, validation))


COHORT_NAMES = Flag(
    "cohort-names",
    "what to call the two cohorts (default Development Validation)",
    lambda study, names: name_cohorts(study, *names),
    metavar=("A", "B"),
)
