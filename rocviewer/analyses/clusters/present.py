"""The flag, and what the report says of clusters."""

from collections.abc import Iterator
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Flag, Json, Method
from rocviewer.core.clustered_curve import ClusteredCurve
from rocviewer.core.weighted_curve import WeightedCurve
from rocviewer.data.notice import Notice
from rocviewer.model.edits.study_edits import set_cluster
from rocviewer.model.notices import SMALL_CLASS
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import quoted

_RAO = "Rao JNK, Scott AJ. Biometrics 1992; 48: 577–585."


class Clusters(Analysis):
    """Tells the reader that the intervals allow for several results from one patient."""

    key = "clusters"
    title = "Clusters"
    phase = None
    section = None
    flags = (
        Flag("cluster", "cases that share this column's value come from one patient", set_cluster, "column", "COL"),
    )
    needs = "verified cases"
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return study.settings.cluster is not None

    @property
    def _clusters(self) -> int:
        curve = self.view.result.curve
        return curve.clusters if isinstance(curve, ClusteredCurve | WeightedCurve) else 0

    def _about(self) -> str:
        cases = formatting.counted(self.view.threshold.counts.seen.total, "case")
        return f"Intervals allow for {cases} coming from {self._clusters:,} patients, by {self.view.settings.cluster}."

    @override
    def findings(self) -> Iterator[str]:
        yield self._about()

    @override
    def beside_threshold(self) -> Iterator[str]:
        yield self._about()

    @override
    def summary(self) -> Iterator[str]:
        yield self._about()

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Clusters", f"{self._clusters:,} patients, by {self.view.settings.cluster}"

    @override
    def methods(self) -> Iterator[Method]:
        sentence = (
            f"Cases with the same {self.view.settings.cluster} formed a cluster: the intervals of rates and ratios "
            "were widened by the design effect, and resampling drew whole clusters"
        )
        yield Method(sentence, (_RAO,))

    @override
    def notices(self) -> Iterator[Notice]:
        if 0 < self._clusters < SMALL_CLASS:
            few = f"{quoted(self.view.settings.cluster or '')} has only {formatting.counted(self._clusters, 'value')}"
            doubt = "Does it really name the patient? With so few, the intervals may be much too narrow."
            yield Notice("few-clusters", f"{few}. {doubt}")
