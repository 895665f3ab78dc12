"""The active threshold on the first and on the second file."""

from rocviewer.figures.pairs import named_base, named_overlay, validation_curves
from rocviewer.gui.exporter import Exporter
from rocviewer.gui.opener import Opener
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.session import Session
from rocviewer.gui.tables import ReportTable
from rocviewer.gui.tabs.page import CARD_MARGINS, Page, exportable
from rocviewer.gui.theme import colours
from rocviewer.gui.widgets import ElidedLabel, button, column, label, row, scrolled
from rocviewer.model import phrases
from rocviewer.model.validation import validated
from rocviewer.report.threshold_parts import validation_table


class ValidationPage(Page):
    title = "Validation"
    has_distribution = False

    def __init__(self, session: Session, exporter: Exporter, opener: Opener) -> None:
        super().__init__(session)
        self._title, self._about = ElidedLabel("large"), label(role="muted", wrap=True)
        self.view, self.table = FigureView("Both files' curves"), ReportTable("Both files' figures")
        self.view.setMinimumHeight(250)
        self._drawn_from: object = None
        links = (
            button("Another file…", opener.validate, "link"),
            8,
            button("Remove", opener.remove_validation, "link"),
        )
        content = column(
            row(self._title, *links), self._about, self.table, exportable(self.view, "validation", exporter)
        )
        content.setStretch(3, 1)
        self.setLayout(column(scrolled(content), margins=CARD_MARGINS))

    def is_available(self) -> bool:
        return self.session.project.validation is not None

    def forget(self) -> None:
        self._drawn_from = None

    def refresh(self) -> None:
        results, threshold, second = self.session.results, self.session.threshold, validated(self.session.results)
        assert second is not None
        dataset, curves = second.project.dataset, validation_curves(results, threshold.address.classifier)
        self._title.show_text(f"{self.session.classifier.name} at {threshold.text} on {dataset.table.source.name}")
        self._about.setText(
            f"{phrases.case_counts(dataset)}. A threshold moved to suit this file is no longer validated by it."
        )
        self.table.show_table(validation_table(results, second, threshold))
        if (drawn_from := ([one.curve for _, one in curves], colours())) != self._drawn_from:
            self._drawn_from = drawn_from
            self.view.set_base(named_base(curves, colours()))
        self.view.set_overlay(named_overlay(curves, threshold.address.threshold, colours()))
