"""What the PDF report says. Each section is a function in `SECTIONS`, and yields nothing if it has nothing to say."""

from collections.abc import Callable, Iterator
from datetime import date

from rocviewer import APP_NAME, __version__
from rocviewer.model.results import Results
from rocviewer.report.document import Block, Document
from rocviewer.report.sections.cases import left_out, wrong_calls
from rocviewer.report.sections.comparison import by_subgroup, comparison, hull, partial_areas, references
from rocviewer.report.sections.each_test import each_test, validation
from rocviewer.report.sections.overview import overview, title
from rocviewer.report.sections.record import record

SECTIONS: tuple[Callable[[Results], Iterator[Block]], ...] = (
    overview,
    left_out,
    each_test,
    comparison,
    hull,
    partial_areas,
    references,
    by_subgroup,
    validation,
    wrong_calls,
    record,
)


def build_document(results: Results, today: date) -> Document:
    details = results.project.report
    blocks = [*title(results, today), *(block for section in SECTIONS for block in section(results))]
    footer = f"{APP_NAME} {__version__} · {today.isoformat()}"
    return Document(details.title, details.analyst, footer, details.paper, tuple(blocks))
