"""The report for an author: all that follows the title."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.comparison.present import Comparison
from rocviewer.analyses.full_table.present import FullTable
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.glossary import AGREEMENT_EXPLAINED
from rocviewer.document.view import View
from rocviewer.export.illustrations import reported_figures
from rocviewer.export.report.cases import discordant, flow
from rocviewer.export.report.contents import Kept
from rocviewer.export.report.each_test import tests_table
from rocviewer.export.report.manuscript_results import results_paragraphs
from rocviewer.export.report.methods import methods_of
from rocviewer.export.report.notices import first_notices, further_notices
from rocviewer.export.report.parts import named, part_of

_CURVES_HEIGHT = 340


def manuscript(analyses: Together, kept: Kept, notes: str, joined: Sequence[type[Analysis]]) -> Iterator[Block]:
    """One study's results, figures, tables and methods, in a paper's order.

    The `joined` analyses have been printed once for all studies. The record follows only if it is ticked.
    """
    view = analyses.view
    details = kept.details
    if verdict := analyses.find(Verdict):
        yield from verdict.opening()
    yield heading("Results")
    yield from (Text(paragraph, "prose") for paragraph in results_paragraphs(analyses))
    if view.words.is_agreement:
        yield Text(AGREEMENT_EXPLAINED, "note")
    yield from first_notices(analyses)
    yield from _curves_or_table(analyses)
    if notes:
        yield subheading("Notes")
        yield from map(Text, filter(str.strip, notes.splitlines()))
    for cohort in analyses.cohorts() if kept.has("cases") else ():
        if cohort.results.shown:
            yield from named(flow(cohort), cohort)
    yield from _sections(analyses, kept, joined)
    yield from _further_thresholds(analyses)
    if view.words.is_agreement and (details.lists_cases or kept.has("discordant")):
        yield from discordant(view, details.case_columns if details.lists_cases else (), details.lists_cases)
    yield from reported_figures(view)
    # The results of a validation cohort stand in place of the rates corrected for optimism.
    with_corrections = len(analyses.cohorts()) == 1 or kept.has("metrics")
    yield from methods_of(analyses, kept, with_corrections=with_corrections)
    yield from further_notices(analyses)


def _sections(analyses: Together, kept: Kept, joined: Sequence[type[Analysis]]) -> Iterator[Block]:
    """The analyses' parts. Tests are compared where they were validated, since the table of tests has both cohorts."""
    cohorts = analyses.cohorts()
    for analysis in analyses.on:
        is_due = kept.holds(analysis) and type(analysis) not in joined
        if isinstance(analysis, Comparison) and (validated := Comparison(cohorts[-1], analysis.kinds)).is_on:
            told = list(validated.summary())  # under Results
            blocks = part_of(validated, cohorts[-1:], is_due)
            yield from (block for block in blocks if not (isinstance(block, Text) and block.text in told))
            is_due = False
        yield from part_of(analysis, cohorts, is_due, kept.requested(analysis))


def _curves_or_table(analyses: Together) -> Iterator[Block]:
    """Each cohort's curves. Tests that only say yes or no have their table instead."""
    view = analyses.view
    if view.results.leads_with_table:
        if full_table := analyses.find(FullTable):
            yield from full_table.leading()
        return
    figures = [tuple(_curves(cohort)) for cohort in analyses.cohorts() if cohort.results.shown]
    if len(figures) > 1:
        yield SideBySide(figures[0], figures[1])
    else:
        picture, caption = figures[0]
        yield SideBySide((picture,), (caption,), 0.6)
    yield Text(f"Circles mark the thresholds; the box spans the {view.interval}s.", "note")
    if view.briefly_named is not view:
        yield Text("; ".join(map(view.keyed_name, view.results.shown)) + ".", "note")


def _curves(view: View) -> Iterator[Block]:
    figure = analyses_of(view.briefly_named).roc_figure()
    if view.cohort and view.cohort not in figure.caption:
        figure = replace(figure, caption=f"{view.cohort} cohort. {figure.caption}")
    yield Picture(figure, _CURVES_HEIGHT)
    yield Text(figure.caption, "caption")


def _further_thresholds(analyses: Together) -> Iterator[Block]:
    """A table of every threshold, where the table of tests lacks some. A validation lists them all itself."""
    view = analyses.view
    if len(analyses.cohorts()) > 1 or all(len(result.listed_thresholds) == 1 for result in view.results.shown):
        return
    table = replace(tests_table(view), title="Every threshold")
    yield heading(table.title)
    yield table
    if reading := phrases.with_equivocal(view.results.thresholds, view.words):
        yield Text(f"The table gives the rates{reading}.", "note")
