"""Analysis settings."""

from PySide6.QtWidgets import QWidget

from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets import combo, label, select
from rocviewer.model import formatting
from rocviewer.model.errors import InputError
from rocviewer.model.project import Settings, parse_confidence


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent, "Analysis settings", "Apply")
        self.settings = settings
        self.confidence = combo("Confidence level", [(level, None) for level in ("90%", "95%", "99%")])
        self.confidence.setEditable(True)
        self.confidence.setCompleter(None)  # type: ignore[arg-type]
        self.confidence.setCurrentText(formatting.level(settings.confidence))
        self.interval = combo("Intervals", [("Wilson (recommended)", "wilson"), ("Exact (Clopper–Pearson)", "exact")])
        select(self.interval, settings.interval)
        note = "The method applies to sensitivity, specificity and the other proportions. Exact intervals are wider."
        fields = form(("&Confidence level", self.confidence), ("&Intervals", self.interval))
        self.arrange(fields, label(note, "muted", wrap=True), self.problem, self.buttons())
        self.setMinimumWidth(420)

    def accept(self) -> None:
        try:
            self.settings = Settings(parse_confidence(self.confidence.currentText()), self.interval.currentData())
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
