"""What was read, and with which settings."""

from collections.abc import Iterator

import numpy as np

from rocviewer import APP_NAME, __version__
from rocviewer.analyses.together import Together
from rocviewer.core.bootstrap import ROUNDS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, SideBySide
from rocviewer.document.inference import inference_of
from rocviewer.document.tables import facts_table
from rocviewer.support import formatting


def record_facts(analyses: Together) -> Iterator[tuple[str, str]]:
    """All that someone needs to get the same numbers again."""
    view, settings = analyses.view, analyses.view.settings
    yield from phrases.file_facts("File", view.dataset.first_table, view.dataset)
    yield "Answers", " ".join(answer.record for answer in analyses.answers())
    yield view.words.truth, phrases.truth_definition(view)
    method = inference_of(settings).proportions.in_full
    cautious = "; cautious for AUCs" * (settings.auc_interval == "cautious" and not view.results.leads_with_table)
    yield "Intervals", f"{formatting.level(settings.confidence)}; {method} for proportions{cautious}"
    stated = settings.prevalence
    is_brief = view.results.leads_with_table  # Such a report resamples nothing.
    if not view.words.is_agreement:
        yield "Prevalence", "the sample's" if stated is None else f"{formatting.level(stated)}, as stated"
    yield from (fact for analysis in analyses.on for fact in analysis.facts())
    yield "Resampling", f"{ROUNDS:,} rounds, seed {settings.seed}, numpy {np.__version__}" * (not is_brief)
    yield "Program", f"{APP_NAME} {__version__}"


def record(analyses: Together) -> Block:
    """`SideBySide` keeps the table in one piece, on the same page as the lines to sign."""
    return SideBySide((facts_table("Record", record_facts(analyses)),), (), 1, keep_with_next=True)
