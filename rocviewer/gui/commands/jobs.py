"""The words for the jobs at the bench. The welcome page shows them before any analysis is loaded."""

from typing import NamedTuple


class Job(NamedTuple):
    """How the window speaks of an analysis that leads a study."""

    title: str
    sentence: str  # on the welcome page
    offer: str  # for data that look like it
    truth: str  # what the import dialog calls the true condition
    tests: str
    sample: str  # the key of the sample that shows it


# By the analyses' keys.
JOBS = {
    "transfer": Job(
        "Carry a cut-off over",
        "To a new lot, method or analyser.",
        "These look like the same specimens, measured by two methods.",
        "Old method",
        "New method",
        "lots",
    ),
    "hit_rate": Job(
        "Limit of detection",
        "From a dilution series.",
        "These look like replicates at known levels, about which a curve says little.",
        "Result",
        "Level",
        "detection",
    ),
    "graded": Job(
        "Grades against grades",
        "Such as dipstick readings.",
        "The test and the comparator share their grades, which a curve forces into two.",
        "Comparator",
        "Tests",
        "grades",
    ),
}
