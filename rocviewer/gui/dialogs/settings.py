"""Analysis settings."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget
from typing_extensions import override

from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets.basics import combo, label, list_columns, select, select_column
from rocviewer.model.study import Study
from rocviewer.model.typed import parse_confidence, parse_seed
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_ABOUT_INTERVALS = (
    "Exact intervals for rates such as sensitivity are wider. The cautious interval is DeLong's, widened where "
    "cases are few or the AUC is high, because DeLong's then misses the truth too often."
)
_ABOUT_WEIGHTS = "These cases are weighted, so rates and AUCs have intervals that allow for the weights."


class SettingsDialog(Dialog):
    """Asks how a study's intervals are worked out. Once it is accepted, `settings` holds the answers."""

    def __init__(self, parent: QWidget, study: Study) -> None:
        super().__init__(parent, "Analysis settings", "Apply")
        self.settings = settings = study.settings
        self.auc_interval = combo(
            "Interval of the AUC", [("Cautious (recommended)", "cautious"), ("DeLong's", "delong")]
        )
        select(self.auc_interval, settings.auc_interval)
        self.cluster = combo("Same patient", characters=22)
        names = [column.name for column in study.dataset.table.columns]
        list_columns(self.cluster, ["No: every case is another patient", *names])
        select_column(self.cluster, settings.cluster, first=1)
        self.confidence = combo("Confidence level", [(level, None) for level in ("90%", "95%", "99%")])
        self.confidence.setEditable(True)
        self.confidence.setCompleter(None)  # type: ignore[arg-type]
        self.confidence.setCurrentText(formatting.level(settings.confidence))
        self.interval = combo("Intervals", [("Wilson (recommended)", "wilson"), ("Exact (Clopper–Pearson)", "exact")])
        select(self.interval, settings.interval)
        self.seed = QLineEdit(str(settings.seed))
        is_weighted = all(dataset.weighting for dataset in study.datasets)
        note = (
            f"{_ABOUT_WEIGHTS if is_weighted else _ABOUT_INTERVALS} If a patient gave "
            "several cases, name the column of patients, and every interval allows for that. "
            "The same seed always gives the same resampled figures."
        )
        fields = form(
            ("&Confidence level", self.confidence),
            ("&Intervals of rates", self.interval),
            ("Interval of the &AUC", self.auc_interval),
            ("Cases share a &patient", self.cluster),
            ("Random &seed", self.seed),
        )
        for choice in (self.interval, self.auc_interval):
            fields.setRowVisible(choice, not is_weighted)
        self.arrange(fields, label(note, "muted", wrap=True), self.problem, self.buttons())
        self.setMinimumWidth(480)

    @override
    def accept(self) -> None:
        try:
            self.settings = replace(
                self.settings,
                confidence=parse_confidence(self.confidence.currentText()),
                interval=self.interval.currentData(),
                auc_interval=self.auc_interval.currentData(),
                cluster=self.cluster.currentText() if self.cluster.currentIndex() else None,
                seed=parse_seed(self.seed.text()),
            )
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
