"""The analyses' parts of a report, for every purpose."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.together import Together
from rocviewer.document.blocks import Block, Picture, SideBySide, Text
from rocviewer.document.tables import ResultTable
from rocviewer.document.view import View
from rocviewer.export.report.contents import Kept


def analysis_parts(analyses: Together, kept: Kept, printed: Sequence[type[Analysis]] = ()) -> Iterator[Block]:
    """The kept sections of the analyses that are on. Of those already `printed`, only what comes on request."""
    for analysis in analyses.on:
        is_due = kept.holds(analysis) and type(analysis) not in printed
        yield from part_of(analysis, analyses.cohorts(), is_due, kept.requested(analysis))


def part_of(
    analysis: Analysis, cohorts: Sequence[View], with_report: bool = True, requested: Sequence[str] = ()
) -> Iterator[Block]:
    """An analysis's part of the report. Those that verify or describe the study name their cohorts themselves."""

    def blocks(of_cohort: Analysis) -> Iterator[Block]:
        if with_report:
            yield from of_cohort.report()
        for key in requested:
            yield from of_cohort.requested(key)

    if analysis.phase in ("verify", "report"):
        yield from blocks(analysis)
        return
    yield from named(blocks(analysis), analysis.view)
    for view in cohorts[1:] if analysis.reports_each_cohort else ():
        again = type(analysis)(view, analysis.kinds)
        if view.results.shown and again.is_on:
            yield from named(blocks(again), view)


def said_once(blocks: Iterable[Block], analyses: Together) -> Iterator[Block]:
    """The blocks, without any that repeats a verdict that an earlier page gave."""
    verdicts = {sentence for analysis in analyses.on for sentence in analysis.verdicts()}
    given: set[str] = set()
    for block in blocks:
        if isinstance(block, Text) and block.text in verdicts:
            if block.text in given:
                continue
            given.add(block.text)
        yield block


def named(blocks: Iterable[Block], view: View) -> Iterator[Block]:
    """The blocks with the cohort's name in every heading and caption, since a section may run over several pages."""
    for block in blocks:
        if isinstance(block, Text) and block.style in ("heading", "subheading"):
            is_named = block.text.endswith(view.titled(""))
            yield block if is_named else replace(block, text=view.titled(block.text))
        elif isinstance(block, ResultTable) and not block.title.endswith(view.titled("")):
            yield replace(block, title=view.titled(block.title))
        elif isinstance(block, Picture) and view.cohort not in block.figure.caption:
            caption = f"{view.cohort} cohort. {block.figure.caption}"
            yield replace(block, figure=replace(block.figure, caption=caption))
        elif isinstance(block, SideBySide):
            yield replace(block, left=tuple(named(block.left, view)), right=tuple(named(block.right, view)))
        else:
            yield block
