"""Page 1, which stands alone."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from rocviewer.analyses.accuracy.crowd import crowd_figure
from rocviewer.analyses.accuracy.lesson import lesson_figure
from rocviewer.analyses.accuracy.sentences import has_crowd
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.full_table.present import FullTable
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.core.metrics import Metric
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Logo, Matrix, Picture, SideBySide, Text, subheading
from rocviewer.document.case_flow import rows_accounted_for
from rocviewer.document.common_columns import metrics_table
from rocviewer.document.glossary import AGREEMENT_EXPLAINED, ESTIMATES_EXPLAINED
from rocviewer.document.people import is_complete
from rocviewer.document.tables import ResultTable, facts_table
from rocviewer.document.unknown import known_figures
from rocviewer.document.view import View
from rocviewer.export.report.contents import Kept
from rocviewer.export.report.each_test import each_test, tests_table
from rocviewer.export.report.led import leading_blocks, leading_finding
from rocviewer.export.report.notices import first_notices, warnings_of
from rocviewer.export.report.parts import named
from rocviewer.export.report.record import truth_fact
from rocviewer.model.notices import baseline_sentence
from rocviewer.model.project import RUN_DETAILS, ReportDetails


def title(name: str, details: ReportDetails, today: date, facts: Iterable[tuple[str, str]]) -> Iterator[Block]:
    """The title, with who made the report and these facts under it."""
    text = Text(name, "title")
    yield SideBySide((text,), (Logo(details.logo),), 0.76) if details.logo else text
    people = ("Laboratory", details.laboratory), ("Analyst", details.analyst)
    run = ((name, getattr(details, key)) for key, name in RUN_DETAILS.items())
    yield facts_table("About this report", [*people, ("Date", today.isoformat()), *run, *facts])


def study_facts(view: View, with_name: bool = True) -> Iterator[tuple[str, str]]:
    """Which cases a study is about."""
    source = view.dataset.table.source
    yield "Study", view.study.name if with_name else ""
    yield "Data", f"{source.name} ({source.note})" if source.note else source.name
    yield "Prepared", phrases.preparation_summary(view.dataset)
    yield "Rows", rows_accounted_for(view.dataset)
    yield "Cases", f"{view.cohort} cohort: {phrases.case_counts(view)}" if view.cohort else phrases.case_counts(view)
    for leader in analyses_of(view).leaders():  # A job at the bench gives its validation on the same page.
        if leader.view.is_validation and not view.is_validation:
            yield "", f"{leader.view.cohort} cohort: {phrases.case_counts(leader.view)}"
    yield truth_fact(view)


def studies_compared(views: Sequence[View], details: ReportDetails) -> Iterator[Block]:
    """The first page of a report on several studies: each one's finding and its tests."""
    for number, view in enumerate(views, 1):
        yield Text(f"Study {number}: {view.study.title}", "heading", keep_with_next=True)
        source = view.titled(view.dataset.table.source.name)
        yield Text(f"{source}, {phrases.case_counts(view)}.", "note", keep_with_next=True)
        chosen = " This threshold was chosen from these data." if view.threshold.is_chosen else ""
        if verdict := analyses_of(view).find(Verdict):
            yield next(verdict.opening())
        if leader := analyses_of(view).leader:
            yield leading_finding(leader)
        else:
            yield Text(phrases.finding(view) + chosen, "finding", keep_with_next=True)
            yield from named([tests_table(view)], view)
            if reading := phrases.with_equivocal(view.results.thresholds, view.words):
                yield Text(f"The table gives the rates{reading}.", "note")
        if warnings := len(warnings_of(analyses_of(view))):
            notices = "notice" if warnings == 1 else f"{warnings} notices"
            yield Text(f"Read the {notices} in this study's own part.", "note")
    yield from _notes(details.notes)


def overview(analyses: Together, kept: Kept, notes: str, with_curve: bool = True) -> Iterator[Block]:
    """A study's answer in words and then in figures, with its gravest notices."""
    view = analyses.view
    if verdict := analyses.find(Verdict):
        yield from verdict.opening()
    if analyses.leader:
        yield from (*leading_blocks(analyses), *first_notices(analyses), *_notes(notes))
        return
    yield Text(" ".join(sentence for analysis in analyses.on for sentence in analysis.findings()), "finding")
    # Straight after the answer, where a long table cannot push them off the page.
    yield from first_notices(analyses)
    if with_curve and not view.results.leads_with_table:
        leading = judged_cohort(analyses) if kept.is_verification else analyses
        yield from _curve_and_matrix(leading)
        yield from _people_screened(leading.view)
    else:
        yield from _tables_alone(judged_cohort(analyses), with_lesson=view.results.leads_with_table)
    if not view.results.leads_with_table:
        yield from each_test(analyses, filter(kept.holds, analyses.on) if kept.is_verification else analyses.on)
    yield from _notes(notes)


def judged_cohort(analyses: Together) -> Together:
    """The cases whose table leads a verification. A verdict rests on the validation cohort, where there is one."""
    last = analyses.cohorts()[-1]
    return analyses_of(last) if last.is_validation and last.results.shown else analyses


def _curve_and_matrix(analyses: Together) -> Iterator[Block]:
    view = analyses.view
    threshold = view.threshold
    reading = phrases.equivocal_clause(threshold, view.words)
    captions = [f"Circles mark the thresholds; the box spans the {view.interval}s."]
    if reading:
        captions.append("The curve ranks the numbers; a marker stands at its rates with equivocal results counted.")
    if view.cohort:
        captions.insert(0, f"{view.cohort} cohort.")
    captions += [layer.caption for layer in analyses.roc_layers() if layer.caption]
    metrics = _leading_metrics(view, [metric for metric in view.words.metrics if metric.headline])
    if view.results.has_unverified_strata:
        metrics = known_figures(view)
    rule = f"{view.result.name} at {threshold.text_with_unit}"
    picture = Picture(analyses_of(view.briefly_named).roc_figure(), 352)
    yield SideBySide(
        (*named([picture], view), Text(" ".join(captions), "note")),
        (
            subheading(view.titled(f"{rule}, {reading}" if reading else rule)),
            Matrix(threshold.counts, view.words, cohort=view.cohort),
            *named([metrics], view),
        ),
        0.57,
    )
    yield _lesson_and_caveats(view)


def _leading_metrics(view: View, metrics: Sequence[Metric]) -> ResultTable:
    """Page 1's table of metrics. With a stated prevalence, the predictive values are at that prevalence."""
    return metrics_table(view, metrics, short=True, at_stated_prevalence=has_crowd(view))


def _people_screened(view: View) -> Iterator[Block]:
    if not has_crowd(view):
        return
    crowd = view.threshold.crowd
    title = f"Per {crowd.total:,} screened {phrases.assumed_prevalence(view.threshold)}"
    picture = Picture(crowd_figure(crowd, view.words, view.palette), 80)
    counts = Text(phrases.crowd_outcomes(crowd, view.words), keep_with_next=True)
    yield SideBySide((subheading(view.titled(title)), counts), (picture,), 0.47)


def _tables_alone(analyses: Together, with_lesson: bool) -> Iterator[Block]:
    """Page 1 without a curve. Where a curve can be asked for, the lesson's picture comes only with that."""
    view = analyses.view
    if full_table := analyses.find(FullTable):
        yield from full_table.leading()
    wanted = [metric for metric in view.words.metrics if metric.headline or metric.key == "kappa"]
    half = (len(wanted) + 1) // 2
    for at in (view.at(result.test.in_use) for result in view.results.shown):
        reading = phrases.equivocal_clause(at.threshold, view.words)
        name = at.result.name if at.result.is_yes_no else f"{at.result.name} at {at.threshold.text_with_unit}"
        yield subheading(view.titled(f"{name}, with {reading}" if reading else name))
        halves = SideBySide((_leading_metrics(at, wanted[:half]),), (_leading_metrics(at, wanted[half:]),))
        yield from named([halves], view)
        if at.result is view.result:  # Under another test's name, they would be read as that test's.
            yield _lesson_and_caveats(view) if with_lesson else Text(_caveats(view), "note")
            yield from _people_screened(view)


def _notes(notes: str) -> Iterator[Block]:
    if notes:
        yield subheading("Notes")
        yield from map(Text, filter(str.strip, notes.splitlines()))


def _lesson_and_caveats(view: View) -> Block:
    caveats = Text(_caveats(view), "note")
    lesson = lesson_figure(view.threshold.counts, view.words, view.palette)
    if lesson is None or view.words.is_agreement:
        return caveats
    return SideBySide((Picture(lesson, lesson.base.height),), (caveats,), 0.57)


def _caveats(view: View) -> str:
    counts = view.threshold.counts
    baseline = f"{baseline_sentence(counts)}: that is the baseline." if counts.total and is_complete(counts) else ""
    if counts.is_weighted:
        baseline = f"{ESTIMATES_EXPLAINED} {baseline}".strip()
    if view.words.is_agreement:
        return f"{AGREEMENT_EXPLAINED} {baseline}"
    if has_crowd(view):
        return f"{baseline} It and the accuracy hold only {phrases.sample_prevalence(counts)}."
    if counts.is_weighted:
        return f"{baseline} Predictive values hold only {phrases.sample_prevalence(counts)}."
    return (
        f"{baseline} The PPV and NPV in the table hold only {phrases.sample_prevalence(counts)}. "
        "Those of a case–control sample do not carry over to practice."
    )
