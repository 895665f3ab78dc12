"""The words that offer each sample. They stand apart, so that the welcome page can show them before the model loads."""

from typing import NamedTuple


class SampleName(NamedTuple):
    """A sample's entry in the menu, and the tip of its link."""

    title: str
    description: str


# By the keys of `SAMPLES`, in the order of the menu.
SAMPLE_NAMES = {
    "screening": SampleName("Cervical screening", "Simulated: 1,200 cases, 10% prevalence, three tests"),
    "programme": SampleName(
        "A screening programme, partly verified",
        "Simulated: HPV and cytology in 12,000 women, with a biopsy for the positives and some of the rest",
    ),
    "verification": SampleName("Verifying a new assay", "Simulated: 180 specimens against the old assay"),
    "lots": SampleName("A new reagent lot", "Simulated: 100 specimens on the old lot and the new"),
    "grades": SampleName("A dipstick's grades", "Simulated: 150 urines, read by eye and by a strip reader"),
    "detection": SampleName("A limit of detection", "Simulated: a PCR at six levels and a blank, 24 replicates each"),
    "markers": SampleName("Tumour markers", "Simulated: 360 patients at two sites, with twelve markers"),
    "follow-up": SampleName("Relapse in time", "Simulated: 500 patients followed for up to seven years"),
    "ratings": SampleName("CT image ratings", "Hanley and McNeil 1982: 109 cases, five grades"),
}
