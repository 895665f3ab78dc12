"""A study's plan as one page, to sign and to file with the protocol."""

from datetime import date
from typing import BinaryIO

from rocviewer import APP_NAME, __version__
from rocviewer.document.blocks import Block, Document, Picture, Signatures, Text, subheading
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.tables import facts_table
from rocviewer.export.report.overview import title
from rocviewer.model.project import ReportDetails
from rocviewer.workflows.planning import Plan, plan_figure

_TITLE = "Study plan"


def plan_document(plan: Plan, details: ReportDetails, today: date) -> Document:
    """The plan's page, with only those of the report's details that are known before any run."""
    people = ReportDetails(
        analyst=details.analyst, laboratory=details.laboratory, logo=details.logo, protocol=details.protocol
    )
    sizes = ("Positive cases", plan.positives), ("Negative cases", plan.negatives), ("In all", plan.total)
    blocks: list[Block] = [
        *title(_TITLE, people, today, ()),
        Text(plan.sentence, "finding"),
        subheading("Cases needed"),
        facts_table("Cases needed", [(name, f"{size:,}") for name, size in sizes if size]),
        Picture(plan_figure(plan, PRINT), 300),
        Text("The dashed line is the aim, and each ring is the number of cases that reaches it.", "note"),
        Signatures(("Planned by", "Reviewer")),
    ]
    footer = f"{APP_NAME} {__version__} · {today.isoformat()}"
    return Document(_TITLE, details.analyst, footer, details.paper, tuple(blocks))


def write_plan(plan: Plan, details: ReportDetails, stream: BinaryIO) -> None:
    """Writes the plan's page as a PDF, dated today."""
    from rocviewer.render.outputs import document_pdf  # Qt is loaded only for what is drawn.

    stream.write(document_pdf(plan_document(plan, details, date.today())))
