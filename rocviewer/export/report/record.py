"""What was read, and with which settings."""

from collections.abc import Iterator

import numpy as np

from rocviewer import APP_NAME, __version__
from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.analyses.together import Together
from rocviewer.core.bootstrap import ROUNDS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, SideBySide
from rocviewer.document.inference import inference_of
from rocviewer.document.tables import facts_table
from rocviewer.document.view import View
from rocviewer.support import formatting


def truth_fact(view: View) -> tuple[str, str]:
    """What the tests are set against. Where no call is judged, that is a result and no true condition."""
    leader = leader_of(view.study)
    name = "Result" if leader and not leader.judges_calls else view.words.truth
    return name, phrases.truth_definition(view)


def record_facts(analyses: Together) -> Iterator[tuple[str, str]]:
    """All that someone needs to get the same numbers again."""
    view = analyses.view
    settings = analyses.view.settings
    yield from phrases.file_facts("File", view.dataset.first_table, view.dataset)
    yield "Answers", " ".join(answer.record for answer in analyses.answers())
    yield truth_fact(view)
    method = inference_of(view.study).proportions.in_full
    yield "Intervals", f"{formatting.level(settings.confidence)}; {method} for proportions{_for_areas(view)}"
    stated = settings.prevalence
    # A report of yes/no assays resamples nothing, and a leading analysis that does gives its own fact.
    is_brief = view.results.leads_with_table or analyses.leader is not None
    if not (view.words.is_agreement or analyses.leader):
        unstated = "the sample's"
        if weighting := view.dataset.weighting:
            unstated = "the weighted sample's" if weighting.unverified is None else "cannot be known"
        yield "Prevalence", unstated if stated is None else f"{formatting.level(stated)}, as stated"
    yield from (fact for analysis in analyses.all if _is_recorded(analysis, analyses) for fact in analysis.facts())
    yield "Resampling", "" if is_brief else f"{ROUNDS:,} rounds, seed {settings.seed}, numpy {np.__version__}"
    yield "Program", f"{APP_NAME} {__version__}"


def _is_recorded(analysis: Analysis, analyses: Together) -> bool:
    """Whether its facts are recorded. A validation's are, even where a leading analysis reports on it instead."""
    return analysis in analyses.on or (analysis.is_on and analysis.validation_cohort() is not None)


def _for_areas(view: View) -> str:
    if view.results.leads_with_table or view.dataset.has_unverified_strata or leader_of(view.study):
        return ""
    if view.dataset.weighting:
        return f"; {inference_of(view.study).areas.name} for AUCs"
    return "; cautious for AUCs" if view.settings.auc_interval == "cautious" else ""


def record(analyses: Together) -> Block:
    """The table of the record. `SideBySide` keeps it in one piece, on the same page as the lines to sign."""
    return SideBySide((facts_table("Record", record_facts(analyses)),), (), 1, keep_with_next=True)
