"""The results as an Excel workbook. Numbers are numbers, and text is never a formula."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any, BinaryIO

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.together import Together
from rocviewer.core.rules import Cut
from rocviewer.document.common_columns import RULE, columns_of_tests, rate_columns
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.glossary import AGREEMENT_EXPLAINED
from rocviewer.document.kinds import TEXT
from rocviewer.document.rows import FIGURES_HEADER, Cell, Marked, Row
from rocviewer.document.tables import ResultColumn, tabulate
from rocviewer.document.view import View
from rocviewer.export.csv_form import cell_text
from rocviewer.export.long_tables import case_rows, point_rows
from rocviewer.export.report.document import report_title
from rocviewer.export.report.led import leading_finding
from rocviewer.export.report.record import record_facts
from rocviewer.export.workbook_file import new_workbook
from rocviewer.model.project import RUN_DETAILS, ReportDetails
from rocviewer.support.progress import Progress, no_progress

EXCEL_ROWS = 1_048_576
_THRESHOLDS_WITH_CASES = 10  # of each test, since every one lists all of the cases again
_LONGEST_SHEET_NAME = 28  # Excel takes 31 characters, and a long table's further sheets are numbered.


def _summary(analyses: Together, details: ReportDetails) -> Iterator[Row]:
    view = analyses.view
    name, *figures = (column.of(lambda at: at.result) for column in columns_of_tests(view))
    threshold = ResultColumn[View]("", "Threshold", TEXT, lambda at: at.threshold.name)
    rule, *rates = (column.of(lambda at: at.threshold) for column in (RULE, *rate_columns(view)))
    rows = (view.at(placed.address) for placed in view.results.thresholds)
    if analyses.leader:
        yield from (("Finding",), (leading_finding(analyses.leader).text,))
    else:
        yield from tabulate("Summary", [name, threshold, rule, *figures, *rates], rows).sheet_rows(view.interval)
    yield ()
    yield "Title", report_title(details, [view])
    yield from (("Study", view.study.title), ("Analyst", details.analyst), ("Laboratory", details.laboratory))
    yield from ((label, text) for key, label in RUN_DETAILS.items() if (text := getattr(details, key)))
    if view.words.is_agreement:
        yield "Agreement", f"{AGREEMENT_EXPLAINED} On the other sheets they are keyed sensitivity and specificity."
    yield "Key", "tp, fp, tn, fn: true and false positives and negatives. se: the AUC's standard error."
    if view.dataset.weighting:
        yield "Weights", "Counts are the cases seen. Every rate is made of the estimated people: weighted.tp and so on."
    if any(len(test.thresholds) > _THRESHOLDS_WITH_CASES for test in view.results.shown):
        yield (
            "Cases",
            f"That sheet covers each test's first {_THRESHOLDS_WITH_CASES} thresholds. The CSV of cases has all.",
        )
    yield from record_facts(analyses)
    yield from ((notice.code, notice.text) for notice in analyses.all_notices() if notice.is_warning)


def _own_sheet(analysis: Analysis) -> Iterator[Row]:
    for place, table in enumerate(analysis.tables()):
        if place:
            yield ()
            yield (table.title,)
        yield from table.sheet_rows(analysis.view.interval)


def _sheet_name(title: str) -> str:
    """The title without the characters that Excel forbids, and short enough."""
    return re.sub(r"[][:*?/\\]", " ", title)[:_LONGEST_SHEET_NAME]


def _sheets(view: View, details: ReportDetails) -> dict[str, Iterable[Row]]:
    analyses = analyses_of(view)

    def joined(sheet: str) -> Iterator[Row]:
        return (row for analysis in analyses.on if analysis.sheet == sheet for row in analysis.rows())

    with_own_sheet = {_sheet_name(analysis.title): analysis for analysis in analyses.on if not analysis.sheet}
    sheets: dict[str, Iterable[Row]] = {
        "Summary": _summary(analyses, details),
        "Thresholds": chain([FIGURES_HEADER], analyses.test_rows(), joined("Thresholds")),
        "Points": point_rows(view),
        "Comparisons": chain([FIGURES_HEADER], joined("Comparisons")),
        "Cases": case_rows(view, _THRESHOLDS_WITH_CASES),
        **{name: _own_sheet(analysis) for name, analysis in with_own_sheet.items()},
    }
    if analyses.leader:
        del sheets["Points"], sheets["Comparisons"]
    if view.dataset.choice.is_unsplit:  # Their calls would be at a split that nobody chose.
        del sheets["Thresholds"], sheets["Cases"]
    return sheets


def write_workbook(view: View, details: ReportDetails, stream: BinaryIO, progress: Progress = no_progress) -> None:
    """Writes a study's results as a workbook. A table past Excel's limit goes on in further sheets."""
    with new_workbook(stream, progress) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        marked = book.add_format({"bold": True, "bg_color": PRINT.marked})
        for name, table in _sheets(view, details).items():
            rows = iter(table)
            if (header := next(rows, None)) is None:
                continue
            for part in count(1):
                first = list(islice(rows, 1))
                if part > 1 and not first:
                    break
                sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
                sheet.freeze_panes(1, 0)
                sheet.set_column(0, len(header), 20)
                for place, cell in enumerate(header):
                    sheet.write_string(0, place, cell, bold)
                for line, row in enumerate(islice(chain(first, rows), EXCEL_ROWS - 1), 1):
                    if line % 2000 == 0:
                        progress(None)
                    for place, cell in enumerate(row):
                        _write(sheet, line, place, cell, marked)


def _write(sheet: Any, line: int, place: int, cell: Cell, marked: Any) -> None:
    if isinstance(cell, int | float):
        sheet.write_number(line, place, cell, marked if isinstance(cell, Marked) else None)
    elif cell:
        text = cell_text(cell, ".") if isinstance(cell, Cut) else cell
        # XlsxWriter takes a text that ends like this for its own markup.
        sheet.write_string(line, place, f"{text} " if text.endswith("</r>") else text)
