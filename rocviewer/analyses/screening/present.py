"""The ranking, with a warning about the best of many."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.screening.compute import Screened, by_chance, screened
from rocviewer.analyses.screening.figures import DISCOVERY, ranking_figure
from rocviewer.analyses.screening.options import NEEDS_COLUMNS, SCREEN, ScreenMarkers, toggle_marker
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block, Picture, Text, heading, subheading
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import COUNT, INDEX, SMALL_P, TEXT
from rocviewer.document.rows import Subject
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate, text_table
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed, quoted
from rocviewer.support.progress import no_progress

_BENJAMINI = "Benjamini Y, Hochberg Y. Journal of the Royal Statistical Society B 1995; 57: 289–300."
_IN_REPORT = 20
_IN_SUMMARY = 10
_MOST_NAMED = 6  # of the columns that are not ranked
_NO_MARKERS = "No column of numbers has different results in both classes, so there is nothing to rank."


class Screen(Analysis):
    """The analysis that ranks many markers, and allows for how many were tried."""

    key = "screen"
    title = "Screening of markers"
    page_key = "screen"
    purpose = (
        "Which of many columns tell the two classes apart? This page ranks them all by the "
        "evidence, allows for how many were tried, and lets you tick the ones to go on with."
    )
    options = ScreenMarkers
    flags = (SCREEN,)
    needs = "everyone represented"
    figures: ClassVar[Mapping[str, str]] = {"screen": "Screened &markers"}

    @classmethod
    def with_first_test(cls, study: Study) -> Study:
        """The study with the best marker as its test, if it has none yet."""
        if study.tests:
            return study
        if (weighting := study.dataset.weighting) and weighting.unverified is not None:
            problem = "Markers cannot be ranked, since some kinds of result were never verified."
            raise InputError(problem, "Name a test with --score.")
        ranking = screened(study).get()
        if not ranking.names:
            raise InputError(f"{study.dataset.table.source.name}: {_NO_MARKERS}", "Name a test with --score.")
        return toggle_marker(study, ranking.names[ranking.order[0]], ranking.direction(ranking.order[0]), no_progress)

    @override
    def lacks(self) -> Lack | None:
        if self.withheld:
            return Lack(self.withheld)
        return Lack(NEEDS_COLUMNS) if self.view.dataset.choice.groups else super().lacks()

    @property
    def ranking(self) -> Screened:
        """The markers as ranked, once the screen has run."""
        return self.view.get(screened(self.view.study))

    def table(self, markers: Iterable[int]) -> ResultTable:
        """The ranking's rows for these markers, each given by its place in the file's order."""
        ranking = self.ranking
        columns: list[ResultColumn[int]] = [
            ResultColumn("name", "Marker", TEXT, ranking.names.__getitem__, 2),
            ResultColumn("direction", "Positive if", TEXT, ranking.direction),
            ResultColumn("cases", "Cases", COUNT, ranking.size, 0.7),
            ResultColumn("auc", f"AUC ({self.view.interval})", INDEX, ranking.auc, 2),
            ResultColumn("p", "p", SMALL_P, ranking.p.item),
            ResultColumn("q", "q", SMALL_P, ranking.q.item),
        ]
        return tabulate("Markers by rank", columns, markers, "screen", lambda at: Subject(ranking.names[at]))

    @override
    def tables(self) -> Iterator[ResultTable]:
        yield self.table(self.ranking.order.tolist())
        if self.ranking.apart:
            yield text_table("Columns not ranked", {"Column": 1, "Reason": 3}, self.ranking.apart)

    @override
    def json(self) -> Json:
        apart = [{"name": name, "reason": reason} for name, reason in self.ranking.apart]
        return {"screen": next(self.tables()).records(), "not_screened": apart}

    def outcome(self) -> str:
        """Says how many markers stand out, and which ranks first."""
        ranking = self.ranking
        if not ranking.names:
            return _NO_MARKERS
        best = int(ranking.order[0])
        passed = int(np.count_nonzero(ranking.q < DISCOVERY))
        stand = "stands" if passed == 1 else "stand"
        return (
            f"Of {formatting.counted(len(ranking.names), 'marker')}, {passed:,} {stand} out at a "
            f"false discovery rate (q) under 5%. {ranking.names[best]} ranks first, with an AUC of "
            f"{INDEX.text(ranking.auc(best), 'value')}."
        )

    def not_ranked(self) -> str:
        """Names the columns that could not be ranked, with their reasons. Empty if there are none."""
        apart = self.ranking.apart
        if not apart:
            return ""
        first = [f"{name} ({reason.rstrip('.')})" for name, reason in apart[:_MOST_NAMED]]
        rest = " The workbook lists them all." if len(apart) > _MOST_NAMED else ""
        return f"Not ranked: {listed(first, _MOST_NAMED, len(apart))}.{rest}"

    def _warning(self, ranking: Screened) -> str:
        told = f"The best of {len(ranking.names):,} markers looks better than it is, so confirm it in new cases."
        if ranking.curve_aucs:
            design = "are weighted" if self.view.dataset.weighting else "come in clusters"
            return f"{told} Shuffled labels cannot show by how much, since the cases {design}."
        if (best := self.view.peek(by_chance(self.view.study, ranking))) is None:
            return told
        usual, high = (formatting.index(float(area)) for area in np.quantile(best, (0.5, 0.95)))
        return f"{told} By chance alone, the best AUC would be about {usual}, and seldom (5%) above {high}."

    @override
    def notices(self) -> Iterator[Notice]:
        from rocviewer.data.columns.identifiers import is_named_like_id

        ranking = None if self.view.dataset.choice.groups else self.view.peek(screened(self.view.study))
        if not ranking:
            return
        if len(ranking.names) > 1:
            yield Notice("best-of-many", self._warning(ranking))
        for name in (ranking.names[at] for at in ranking.order[:_IN_REPORT]):
            if is_named_like_id(self.view.dataset.table.column(name)):
                yield Notice("ranked-id", f"{quoted(name)} was ranked as a marker. If it is the ID, choose it as that.")

    @override
    def figure(self, key: str) -> Figure:
        ranking = self.ranking
        if not ranking.names:
            raise InputError(_NO_MARKERS)
        return ranking_figure(self.view, ranking, int(ranking.order[0]))

    @override
    def report(self) -> Iterator[Block]:
        ranking = self.ranking
        yield from (heading(self.title), Text(self.outcome(), keep_with_next=True))
        if ranking.names:
            table = self.table(ranking.order[:_IN_REPORT].tolist())
            yield from (Picture(self.figure("screen"), 190), subheading(table.title), table)
        rest = ""
        if len(ranking.names) > _IN_REPORT:
            rest = f"These are the first {_IN_REPORT}; the CSV and the workbook have all {len(ranking.names):,}. "
        yield Text((rest + self.not_ranked()).strip(), "note")

    @override
    def summary(self) -> Iterator[str]:
        rows = self.table(self.ranking.order[:_IN_SUMMARY].tolist()).texts
        lines = [f"  {name} ({way} is positive): AUC {auc}, q {q}" for name, way, _, auc, _, q in rows]
        if len(self.ranking.names) > _IN_SUMMARY:
            lines.append("  --csv and --json list them all.")
        yield "\n".join(filter(None, [self.outcome(), *lines, self.not_ranked()]))

    @override
    def methods(self) -> Iterator[Method]:
        inference = inference_of(self.view.study)
        test = "the Mann–Whitney rank test" if inference.tests_by_rank else inference.areas.in_full
        if self.view.dataset.weighting:
            test = "the test of their weighted AUC against chance"
        yield Method(
            f"{len(self.ranking.names):,} markers were ranked by {test}, each in the direction of its higher AUC, "
            "with the false discovery rate (q) over all of them",
            (_BENJAMINI,),
        )
