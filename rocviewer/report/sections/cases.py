"""The cases that were left out and, if asked for, those that were called wrongly."""

from collections.abc import Iterator

from rocviewer.model import phrases
from rocviewer.model.cases import sorted_cases
from rocviewer.model.results import Results
from rocviewer.report.case_listing import CaseListing
from rocviewer.report.document import Block, Table, Text
from rocviewer.report.sections.shared import featured

_MOST_CASES, _MOST_CASE_COLUMNS = 500, 8


def left_out(results: Results) -> Iterator[Block]:
    dataset = results.project.dataset
    names = {None: "All tests"} | {result.classifier.column: result.name for result in results.shown}
    rows = tuple(
        (names[column], group.reason, phrases.rows_of(dataset, group, 10), f"{dataset.size_of(group.cases):,}")
        for column, group in dataset.left_out()
        if column in names
    )
    if rows:
        yield Text("Cases left out", "heading", keep_with_next=True)
        yield Table(("From", "Reason", "Where in the file", "Cases"), rows, (0.22, 0.28, 0.4, 0.1), "lllb")


def wrong_calls(results: Results) -> Iterator[Block]:
    if not results.project.report.lists_cases:
        return
    threshold = featured(results)
    result = results.classifiers[threshold.address.classifier]
    yield Text(f"Cases that {result.name} called wrongly at {threshold.text_with_unit}", "heading", keep_with_next=True)
    yield Text("This section holds data on single cases.", "note", keep_with_next=True)
    for outcome, title in (("fn", "Missed"), ("fp", "False alarms")):
        cases = sorted_cases(results.project.dataset, result).get().with_outcome(threshold.cut, outcome)
        listing = CaseListing(results.project.dataset, result, threshold.cut, cases)
        shown = [place for place, key in enumerate(listing.keys) if key != "outcome"][:_MOST_CASE_COLUMNS]
        lines = range(min(len(cases), _MOST_CASES))
        rows = tuple(tuple(listing.text(line, place)[:60] for place in shown) for line in lines)
        more = f" (the first {_MOST_CASES} rows; export the cases as CSV for all)" if len(cases) > _MOST_CASES else ""
        yield Text(f"{title}: {getattr(threshold.counts, outcome):,}{more}", "subheading", keep_with_next=bool(rows))
        if rows:
            yield Table(
                tuple(listing.header[place] for place in shown), rows, (1 / len(shown),) * len(shown), "l" * len(shown)
            )
