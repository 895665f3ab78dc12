from dataclasses import dataclass

from rocviewer.analyses.analysis import Flag
from rocviewer.model.study import Options
from rocviewer.model.typed import parse_target
from rocviewer.support import formatting


@dataclass(frozen=True)
class Percentile(Options):
    share: float

    def is_sound(self, dataset):
        return 0 < self.share <= 1


PERCENTILE = Flag(
    "percentile",
    "the result that this share of each class does not exceed",
    lambda study, text: study.choosing(Percentile(parse_target(text, "percentile"))),
    label="Percentile",
    current=lambda study: formatting.level(chosen.share) if (chosen := study.chosen(Percentile)) else "",
)
