"""Which part of the curve counts."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.extras import Extra
from rocviewer.core.summaries import Span
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import folded
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import typed_rate
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class PartialRange(Options):
    """The range of specificity or sensitivity over which the partial AUC is taken."""

    span: Span

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return 0 <= self.span.bound < 1


def parse_range(text: str) -> PartialRange:
    """Reads a range from a text such as `spec:0.9`."""
    axis, _, bound = folded(text).partition(":")
    if axis not in ("spec", "sens") or not 0 <= (value := typed_rate(bound, None)) < 1:
        advice = "Write spec:0.9 or sens:0.9, with a bound below 1."
        raise InputError(f"{quoted(text)} is no range for a partial AUC.", advice)
    return PartialRange(Span("spec" if axis == "spec" else "sens", value))


def _switch(axis: str, text: str) -> Extra:
    def runs_along_axis(study: Study) -> bool:
        chosen = study.chosen(PartialRange)
        return chosen is not None and chosen.span.axis == axis

    return Extra(axis, text, "partial AUC", place=5, value=f"{axis}:0.9", is_chosen=runs_along_axis)


PARTIAL = Flag(
    "partial",
    "the partial AUC where specificity or sensitivity is at least B",
    lambda study, text: study.choosing(parse_range(text)),
    metavar="spec:B|sens:B",
    extras=(
        _switch("spec", "Partial AUC at high &specificity"),
        _switch("sens", "Partial AUC at high s&ensitivity"),
    ),
)
