"""A new batch's calls, as a CSV file's rows and as pages to print."""

from collections.abc import Iterator
from datetime import date
from itertools import chain

from rocviewer import APP_NAME, __version__
from rocviewer.analyses.batch.called import Called
from rocviewer.analyses.batch.options import Batch
from rocviewer.analyses.batch.present import CALLS_HEADER, NewBatch
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.core.calls import Call
from rocviewer.data.table import Source
from rocviewer.document.blocks import Block, Document, Signatures, Text, heading
from rocviewer.document.rows import Row
from rocviewer.document.view import View
from rocviewer.export.report.overview import title
from rocviewer.model.project import ReportDetails
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted
from rocviewer.support.remedies import Remedy

MOST_PRINTED = 5000


def has_batch(study: Study) -> bool:
    """Whether the study has a file of new results to call."""
    return NewBatch.has_options_in(study)


def batch_source(view: View) -> Source:
    """Where the study's batch was read from. Raises InputError if it has none that can be called."""
    return _batch(view).chosen(Batch).cases.first.source


def _batch(view: View) -> NewBatch:
    if not has_batch(view.study):
        raise InputError("There is no batch to call.", "Choose one first.", Remedy.CHOOSE_BATCH)
    leader = leader_of(view.study)
    if leader and not leader.judges_calls:
        raise InputError(f"A study of “{leader.title}” has no threshold to call a batch by.", "Leave the batch out.")
    if view.dataset.choice.is_unsplit:
        raise InputError(
            "A batch cannot be called, since it is not known which grades are positive.",
            "Mark at least one as positive and one as negative.",
            Remedy.CHOOSE_BOTH_CLASSES,
        )
    batch = NewBatch(view, ANALYSES)
    if batch.withheld:
        raise InputError(batch.withheld)
    return batch


def about_changed_calls(before: Study, after: Study) -> str:
    """What to tell the user if a change to the study's data has changed the calls of a batch that it already had."""
    old = before.chosen(Batch)
    new = after.chosen(Batch)
    if old is None or new is None or len(old.cases.table) != len(new.cases.table):
        return ""
    old_results = analyse(before)
    new_results = analyse(after)
    earlier = {result.id: Called(old_results, old.cases, result).codes for result in old_results.shown}
    lines = []
    for result in new_results.shown:
        codes = Called(new_results, new.cases, result).codes
        if result.id not in earlier:
            continue
        if changed := int((codes != earlier[result.id]).sum()):
            positives = f"from {(earlier[result.id] == Call.POSITIVE).sum():,} to {(codes == Call.POSITIVE).sum():,}"
            lines.append(f"{result.name}: {counted(changed, 'call')} changed, and the positives went {positives}.")
    if not lines:
        return ""
    opening = (
        f"Thresholds or panels followed the study's data, so {new.cases.first.source.name} is now called otherwise."
    )
    return "\n\n".join([opening, "\n".join(lines), "Undo brings the earlier calls back."])


def call_rows(view: View) -> Iterator[Row]:
    """The rows of the CSV of calls: its header, and then the batch's calls by each test on show."""
    batch = _batch(view)
    return chain([CALLS_HEADER], *map(batch.call_rows, view.results.shown))


def calls_document(view: View, details: ReportDetails) -> Document:
    """The batch's calls as pages to print and sign. Refuses a batch that is too long for that."""
    batch = _batch(view)
    if len(batch.chosen(Batch).cases.table) > MOST_PRINTED:
        raise InputError(f"The batch has more than {MOST_PRINTED:,} cases to print.", "Export the calls instead.")
    name = "Calls for a new batch"
    today = date.today()
    blocks: list[Block] = [*title(name, details, today, [("Batch", batch.about()), ("Study", view.study.title)])]
    blocks += [*batch.tables(), *(Text(notice.text, "notice") for notice in batch.notices())]
    for table in batch.printed_lists():
        blocks += heading(table.title), table
    footer = f"{APP_NAME} {__version__} · {today.isoformat()}"
    return Document(name, details.analyst, footer, details.paper, (*blocks, Signatures(("Analyst",))))
