"""The parts of a report that is about one leading analysis."""

from collections.abc import Iterator

from rocviewer.analyses.analysis import Method
from rocviewer.analyses.leader import Leader
from rocviewer.analyses.together import Together
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, subheading
from rocviewer.document.common_columns import rate_columns
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import TEXT
from rocviewer.document.tables import ResultColumn, tabulate
from rocviewer.document.view import View


def leading_finding(leader: Leader) -> Text:
    """The leading analysis's answer, or why it is withheld, under its cohort's name."""
    sentences = leader.withheld or " ".join(leader.findings())
    cohort = leader.view.cohort
    return Text(f"{cohort} cohort: {sentences}" if cohort else sentences, "finding")


def leading_blocks(analyses: Together) -> Iterator[Block]:
    """The leading analysis's finding, figure and table, for each cohort."""
    for cohort in analyses.cohorts():
        leader = Together(cohort, analyses.all[0].kinds).leader
        if leader and cohort.results.shown:
            yield leading_finding(leader)
            if not leader.withheld:
                yield from leader.opening()


def _has_calls(analyses: Together) -> bool:
    """Whether the report has a table of calls. A chosen threshold gets none, unless the verdict rests on it."""
    if (verdict := analyses.find(Verdict)) and verdict.is_about_calls:
        return True
    is_chosen = any(result.in_use.is_chosen for result in analyses.view.results.shown)
    return bool(analyses.leader and analyses.leader.keeps_matrix) and not is_chosen


def calls(analyses: Together) -> Iterator[Block]:
    """How the tests' calls agree with the comparator's, at the thresholds in use."""
    if not _has_calls(analyses):
        return
    view = analyses.cohorts()[-1]
    columns: list[ResultColumn[View]] = [
        ResultColumn("", "Test", TEXT, lambda at: at.result.name, 0.2),
        ResultColumn("", "Positive if", TEXT, lambda at: at.threshold.text_with_unit, 0.18),
        *(column.of(lambda at: at.threshold) for column in rate_columns(view, 0.24)),
    ]
    title = view.titled(f"Calls against the {view.words.truth.lower()}")
    yield subheading(title + phrases.with_equivocal(view.results.thresholds, view.words))
    yield tabulate(title, columns, (view.at(result.test.in_use) for result in view.results.shown))


def led_methods(analyses: Together) -> Iterator[Method]:
    """The methods behind the table of calls, if the report has one."""
    if _has_calls(analyses):
        proportions = inference_of(analyses.view.study).proportions
        yield Method(f"The rates of the calls have {proportions.name} intervals", (proportions.paper,))
