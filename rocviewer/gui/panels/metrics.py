"""The metrics at the active threshold."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.gui.theme import colours
from rocviewer.gui.widgets import button, column, frame, label, row, tooltip
from rocviewer.model import formatting, phrases
from rocviewer.model.results import ThresholdResult
from rocviewer.render.fonts import font, text_width
from rocviewer.render.shapes import tint
from rocviewer.render.text import draw_fitted, draw_line, draw_number

_VALUE_RIGHT = 178
_RANGE_ROOM = 84


class MetricRow(QWidget):
    def __init__(self, metric: Metric) -> None:
        super().__init__()
        self._metric, self._estimate, self._colour = metric, Estimate(None), ""
        self.value_text = self.range_text = ""
        self._is_baseline = metric.key == "baseline_accuracy"
        self.setFixedHeight(18 if self._is_baseline else 23)
        self.setAccessibleName(metric.label)

    def show_threshold(self, threshold: ThresholdResult) -> None:
        metric, counts = self._metric, threshold.counts
        self._estimate, self._colour = threshold.metrics[metric.key], colours().colour(threshold.address.classifier)
        value = formatting.metric_value(metric, self._estimate)
        self.value_text = phrases.baseline(counts) if self._is_baseline else value
        self.range_text = formatting.metric_range(metric, self._estimate)
        self.setAccessibleDescription(f"{self.value_text} {self.range_text}")
        name = f"{metric.label} {phrases.sample_prevalence(counts)}" if metric.depends_on_prevalence else metric.label
        self.setToolTip(
            tooltip(name, metric.meaning, "", metric.formula, f"= {phrases.filled_formula(metric, counts)} = {value}")
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, box, metric = colours(), QRectF(self.rect()), self._metric
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_baseline:
                draw_fitted(painter, box.adjusted(0, -6, 0, 0), self.value_text, font(12), palette.muted, "left")
                return
            draw_line(painter, 0, box.center().y(), metric.short_label, font(13), palette.ink)
            if metric.depends_on_prevalence:
                after = text_width(metric.short_label, font(13)) + 5
                draw_line(painter, after, box.center().y() + 0.7, "in this sample", font(11), palette.muted)
            value_box = QRectF(_VALUE_RIGHT - 60, 0, 60, box.height())
            draw_number(painter, value_box, self.value_text, font(13, True, True), palette.ink, "right")
            rest = box.adjusted(_VALUE_RIGHT + 12, 0, 0, 0)
            if metric.style == "rate" and self._estimate.value is not None:
                self._paint_bar(painter, QRectF(rest.left(), rest.center().y() - 2, rest.width() - _RANGE_ROOM - 8, 4))
                rest.setLeft(rest.right() - _RANGE_ROOM)
            draw_number(painter, rest, self.range_text, font(12, tabular=True), palette.muted, "right")

    def _paint_bar(self, painter: QPainter, track: QRectF) -> None:
        value, low, high = self._estimate.value or 0, self._estimate.low, self._estimate.high
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colours().border, 0.6))
        painter.drawRoundedRect(track, 2, 2)
        if low is not None and high is not None:
            painter.setBrush(tint(self._colour, 0.45))
            painter.drawRoundedRect(track.adjusted(low * track.width(), -1, (high - 1) * track.width(), 1), 3, 3)
        painter.setBrush(QColor(self._colour))
        painter.drawEllipse(QPointF(track.left() + value * track.width(), track.center().y()), 3.4, 3.4)


class MetricsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows = {key: MetricRow(metric) for key, metric in METRICS.items()}
        self._interval = label(role="muted")
        groups = [[self.rows[key] for key, one in METRICS.items() if one.headline == first] for first in (True, False)]
        self._others = frame(column(*groups[1], spacing=0))
        self.more = button("", self._toggle, "link")
        heading = row(label("METRICS", "heading"), None, self._interval)
        self.setLayout(column(heading, 2, *groups[0], self._others, 2, row(self.more, None), spacing=0))
        self._toggle()

    def _toggle(self) -> None:
        self._others.setHidden(not self._others.isHidden())
        self.more.setText("▶ More: FPR, FNR, odds ratio, F1, MCC" if self._others.isHidden() else "▲ Fewer")

    def show_threshold(self, threshold: ThresholdResult) -> None:
        self._interval.setText(phrases.interval_heading(threshold.settings))
        for line in self.rows.values():
            line.show_threshold(threshold)
