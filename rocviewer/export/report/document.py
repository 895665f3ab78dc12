"""Puts a report together from its studies and sections."""

from collections.abc import Iterator, Sequence
from datetime import date

from rocviewer import APP_NAME, __version__
from rocviewer.analyses.accuracy.methods import about_kappa
from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.catalogue import ANALYSES, analyses_of, purpose_of
from rocviewer.analyses.full_table.present import FullTable
from rocviewer.analyses.leader import Leader
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.analyses.panels.present import Panels
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.document.blocks import Block, Contents, Document, NewPage, Picture, Signatures, Text, heading, subheading
from rocviewer.document.side_by_side import tabled_studies
from rocviewer.document.tables import ResultTable, facts_table
from rocviewer.document.view import View
from rocviewer.export.illustrations import reported_figures
from rocviewer.export.report.cases import discordant, flow, left_out, wrong_calls
from rocviewer.export.report.contents import Kept
from rocviewer.export.report.led import calls, led_methods
from rocviewer.export.report.manuscript import manuscript
from rocviewer.export.report.methods import methods, methods_of
from rocviewer.export.report.notices import further_notices
from rocviewer.export.report.overview import judged_cohort, overview, studies_compared, study_facts, title
from rocviewer.export.report.parts import analysis_parts, named, said_once
from rocviewer.export.report.record import record
from rocviewer.model.project import ReportDetails
from rocviewer.model.study import Study

_APPROVAL = "Approved for use: yes / no"
_FOR_AUTHORS = "For the authors: warnings that are not part of the tables"


def report_title(details: ReportDetails, views: Sequence[View]) -> str:
    """The title that the user gave, or else the usual one for these studies."""
    if details.title:
        return details.title
    leaders = {leader_of(view.study) for view in views}
    if len(leaders) == 1 and (leader := leaders.pop()):
        return leader.report_title or leader.title
    # It is a report of agreement only if every study is one.
    naming = next((view for view in views if not view.words.is_agreement), views[0])
    return naming.words.report_title


def build_document(details: ReportDetails, views: Sequence[View], today: date) -> Document:
    """A report of these studies, each seen at the threshold that its first page is about."""
    name = report_title(details, views)
    is_single = len(views) == 1
    blocks = [*title(name, details, today, study_facts(views[0]) if is_single else ())]
    if not is_single:
        blocks += [*studies_compared(views, details), Contents()]
    # Joined tables stand once, before the studies.
    joined = [] if is_single or not details.joins_tables else _paper_tables()
    for kind in joined:
        if kind.key not in details.omitted and any(kind.has_options_in(view.study) for view in views):
            blocks += kind(views[0], ANALYSES).report()
    for number, view in enumerate(views, 1):
        if not is_single:
            part = f"Study {number}: {view.study.title}"
            blocks += [NewPage(part, may_run_on=True), Text(part, "title")]
        blocks += said_once(_study(view, details, is_single, joined), analyses_of(view))
    if any(Kept(details, view.study).has("record") for view in views):
        decision = _APPROVAL if any(_needs_approval(view.study) for view in views) else ""
        blocks.append(Signatures(("Analyst", "Reviewer"), decision))
    for view in views:
        if details.lists_cases and not view.words.is_agreement and leader_of(view.study) is None:
            blocks += wrong_calls(view, details.case_columns, "" if is_single else f"{view.study.title}: ")
    return _document(name, details, today, blocks)


def _needs_approval(study: Study) -> bool:
    return purpose_of(study) == "verification" or Verdict.has_options_in(study)


def _paper_tables() -> list[type[Analysis]]:
    return [kind for kind in ANALYSES if kind.phase == "report"]


def tables_document(details: ReportDetails, view: View, today: date) -> Document:
    """A paper's tables, each on its own page, followed by any warnings for its authors."""
    analyses = (kind(view, ANALYSES) for kind in _paper_tables())
    blocks: list[Block] = []
    for table in (table for analysis in analyses if not analysis.lacks() for table in analysis.tables()):
        if blocks:
            blocks.append(NewPage(table.title))
        blocks.append(table)
        if table.note:
            blocks.append(Text(table.note, "note"))
    studies = tabled_studies(view)
    warnings = []
    for study in studies:
        whose = f"{study.title}: " if len(studies) > 1 else ""
        notices = analyses_of(view.of_study(study)).all_notices()
        warnings += [Text(whose + notice.text) for notice in notices if notice.is_warning and notice.about != "batch"]
    if warnings:
        blocks += [NewPage(_FOR_AUTHORS), heading(_FOR_AUTHORS), *warnings]
    return _document(report_title(details, [view]), details, today, blocks)


def _document(name: str, details: ReportDetails, today: date, blocks: Sequence[Block]) -> Document:
    footer = f"{APP_NAME} {__version__} · {today.isoformat()}"
    return Document(name, details.analyst, footer, details.paper, tuple(blocks))


def _study(view: View, details: ReportDetails, is_single: bool, joined: Sequence[type[Analysis]]) -> Iterator[Block]:
    analyses = analyses_of(view)
    kept = Kept(details, view.study)
    notes = details.notes if is_single else ""
    if not is_single:
        yield facts_table("About this study", study_facts(view, with_name=False))
    if analyses.leader:
        yield from overview(analyses, kept, notes)
        yield from _led_study(analyses, analyses.leader, kept, joined)
    elif purpose_of(view.study) == "manuscript":
        yield from manuscript(analyses, kept, notes, joined)
    else:
        yield from _plain_study(analyses, kept, notes, joined, is_single)
    for analysis in filter(kept.holds, analyses.on):
        yield from analysis.appendix()
    if kept.has("record"):
        yield heading("Record")
        yield record(analyses)


def _plain_study(
    analyses: Together, kept: Kept, notes: str, joined: Sequence[type[Analysis]], is_single: bool
) -> Iterator[Block]:
    """A study that is about its tests' calls: a threshold, or a verification."""
    view = analyses.view
    details = kept.details
    with_curve = _shows_curve(analyses, kept)
    yield from overview(analyses, kept, notes, with_curve)
    if is_single:
        yield Contents()
    if with_curve and kept.is_verification and judged_cohort(analyses) is not analyses:
        # Page 1 has the other cohort's curve, which lacks what was drawn on this one.
        yield from named([subheading("ROC curves"), Picture(analyses.roc_figure(), 300)], view)
    # The full table of a yes/no assay already accounts for every case, unless steps came before it.
    if kept.has("cases") and (with_curve or view.dataset.steps or "cases" in details.included):
        yield from named(flow(view), view)
    elif "cases" not in details.omitted:
        yield from named(left_out(view), view)
    yield from analysis_parts(analyses, kept, joined) if with_curve else _after_table(analyses, kept, joined)
    if view.words.is_agreement and (details.lists_cases or kept.has("discordant")):
        # A verdict rests on the last cohort, so its specimens are the ones to look into.
        for cohort in analyses.cohorts() if details.lists_cases else analyses.cohorts()[-1:]:
            listing = discordant(cohort, details.case_columns if details.lists_cases else (), details.lists_cases)
            yield from named(listing, cohort)
    yield from reported_figures(view)
    yield from further_notices(analyses)
    yield from methods_of(analyses, kept, () if with_curve else about_kappa(view))


def _after_table(analyses: Together, kept: Kept, joined: Sequence[type[Analysis]]) -> Iterator[Block]:
    """The sections that follow a page 1 with a full table, which is not printed again."""
    judged = judged_cohort(analyses)
    on_page_one = []
    if judged is not analyses:
        on_page_one = [_content(block) for block in _full_tables(judged)]
        yield from named(_full_tables(analyses), analyses.view)
    parts = analysis_parts(analyses, kept, [*joined, FullTable])
    yield from (block for block in parts if _content(block) not in on_page_one)


def _full_tables(analyses: Together) -> Iterator[Block]:
    if full_table := analyses.find(FullTable):
        yield from full_table.leading()


def _content(block: Block) -> object:
    """What a text or table says, by which it can be compared."""
    if isinstance(block, ResultTable):
        return block.title, block.texts
    return block if isinstance(block, Text) else id(block)


def _shows_curve(analyses: Together, kept: Kept) -> bool:
    """Whether page 1 has the ROC curve.

    A verification has its table instead, unless something is drawn on the curve or the table cannot be known.
    """
    results = analyses.view.results
    if results.leads_with_table:
        return False
    if not kept.is_verification or kept.has("curve") or results.has_unverified_strata:
        return True
    # A panel adds only a caption, with a forecast that a validation cohort makes needless.
    is_validated = judged_cohort(analyses) is not analyses
    return any(analysis.roc_layer() for analysis in analyses.on if not (is_validated and isinstance(analysis, Panels)))


def _led_study(analyses: Together, leader: Leader, kept: Kept, joined: Sequence[type[Analysis]]) -> Iterator[Block]:
    """What follows page 1 of a study that is about one analysis."""
    view = analyses.view
    if leader in analyses.on and kept.holds(leader):
        for cohort in analyses.cohorts() if leader.reports_each_cohort else [view]:
            yield from named(type(leader)(cohort, ANALYSES).report(), cohort)
    yield from calls(analyses)
    yield from analysis_parts(analyses, kept, [*joined, type(leader), FullTable])
    if kept.details.lists_cases and leader.keeps_matrix:
        yield from discordant(view, kept.details.case_columns, True)
    yield from reported_figures(view)
    yield from further_notices(analyses)
    if kept.has("methods"):
        yield from methods(view, analyses.on, led_methods(analyses))
