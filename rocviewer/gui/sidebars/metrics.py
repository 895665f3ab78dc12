"""The metrics at the active threshold."""

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget
from typing_extensions import override

from rocviewer.core import Confusion, Estimate
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.document import phrases
from rocviewer.document.glossary import Glossary
from rocviewer.document.kinds import metric_kind
from rocviewer.document.people import why_unknown
from rocviewer.document.view import View
from rocviewer.gui.widgets.basics import button, column, label, row
from rocviewer.gui.widgets.explained import Explained
from rocviewer.gui.widgets.keyboard import reveal
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.fonts import Face, text_width
from rocviewer.render.shapes import tint
from rocviewer.render.text import draw_line, draw_number
from rocviewer.support import formatting

_VALUE_LEFT = 120
_VALUE_RIGHT = 178
_RANGE_ROOM = 84
_NAME = Face(13)
_NOTE = Face(11)
_VALUE = Face(13, bold=True, tabular=True)
_RANGE = Face(12, tabular=True)
_IN_SAMPLE = "in this sample"
_IN_POPULATION = "in this population"
_MORE = "▶ More"
_LEADING = "sensitivity", "specificity", "ppv", "npv"
_LEADING_IN_AGREEMENT = "sensitivity", "specificity", "accuracy"
_KEY_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_Space: 0, Qt.Key.Key_Return: 0}


class MetricRow(Explained):
    """One metric's name, value and interval, with a bar if it is a rate. Its tooltip works the figure out."""

    def __init__(self, metric: Metric) -> None:
        super().__init__()
        self._metric = metric
        self._estimate = Estimate(None)
        self._colour = ""
        self._kind = metric_kind(metric)
        self._counts = Confusion(tp=0, fp=0, tn=0, fn=0)
        self._name = metric.short_label
        self._title = metric.label
        self._meaning = metric.meaning
        self.value_text = self.range_text = ""
        self._prevalence: float | None = None  # the stated one, if the figure holds at that
        self.setFixedHeight(21)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Qt need not paint what is beneath.
        self.setAccessibleName(metric.label)

    def show_words(self, words: Glossary) -> None:
        """Names and explains the metric in this study's words."""
        metric = self._metric
        self._name = words.label(metric)
        self._title = words.label(metric, False)
        self._meaning = words.meaning(metric)
        self.setAccessibleName(self._title)
        self.update()

    def show_figure(self, counts: Confusion, estimate: Estimate, colour: str, prevalence: float | None = None) -> None:
        """Shows the estimate from these counts. `prevalence` is the stated one, if the figure holds at that."""
        earlier = (self._estimate, self._colour, self.value_text, self._kind)
        if counts.is_weighted != self._counts.is_weighted or prevalence != self._prevalence:
            self.update()  # The note beside its name changes.
        self._kind = metric_kind(self._metric, counts)
        self._counts = counts
        self._estimate = estimate
        self._colour = colour
        self._prevalence = prevalence
        self.value_text = self._kind.text(estimate, "value")
        if (self._estimate, self._colour, self.value_text, self._kind) != earlier:
            self.range_text = self._kind.text(self._estimate, "interval")
            self.update(_VALUE_LEFT, 0, self.width() - _VALUE_LEFT, self.height())
        self.setAccessibleDescription(f"{self.value_text} {self.range_text} {self.note}".strip())

    @property
    def note(self) -> str:
        """The words beside a predictive value that say where it holds. Other metrics have none."""
        if not self._metric.depends_on_prevalence:
            return ""
        if self._prevalence is not None:
            return f"at {formatting.level(self._prevalence)}"
        return _IN_POPULATION if self._counts.is_weighted else _IN_SAMPLE

    @override
    def explanation(self, at: QPoint) -> list[str]:
        metric = self._metric
        counts = self._counts
        if self._prevalence is not None:
            meaning = self._meaning.partition(". ")[0]  # The rest is about the sample.
            worked = f"From the sensitivity, the specificity and that prevalence: {self.value_text}"
            return [f"{self._title} {self.note} prevalence", f"{meaning}.", "", worked]
        name = f"{self._title} {phrases.sample_prevalence(counts)}" if metric.depends_on_prevalence else self._title
        worked = f"= {phrases.filled_formula(metric, counts)} = {self._kind.text(self._estimate, 'value')}"
        if not metric.is_knowable(counts):
            return [name, self._meaning, "", metric.formula, f"It cannot be known, since {why_unknown(counts)}."]
        if counts.is_weighted:
            return [name, self._meaning, "", f"{metric.formula}, in estimated people", worked]
        return [name, self._meaning, "", metric.formula, worked]

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            QToolTip.showText(
                self.mapToGlobal(self.rect().bottomLeft()), "Space explains it; ↑ ↓ go to the others.", self
            )

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        QToolTip.hideText()
        super().focusOutEvent(event)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colours()
        box = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), tint(palette.paper, 1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.fillRect(box, tint(palette.accent, 0.22))
            if event.rect().left() < _VALUE_LEFT:  # a drag leaves the name as it is
                self._paint_name(painter, box.center().y())
            self._paint_figures(painter, box)

    def _paint_name(self, painter: QPainter, level: float) -> None:
        name = self._name
        draw_number(painter, QRectF(0, 0, _VALUE_LEFT, 2 * level), name, _NAME, colours().ink, "left")
        if note := self.note:
            draw_line(painter, text_width(name, _NAME) + 5, level + 0.7, note, _NOTE, colours().muted)

    def _paint_figures(self, painter: QPainter, box: QRectF) -> None:
        value_box = QRectF(_VALUE_LEFT, 0, _VALUE_RIGHT - _VALUE_LEFT, box.height())
        draw_number(painter, value_box, self.value_text, _VALUE, colours().ink, "right")
        rest = box.adjusted(_VALUE_RIGHT + 12, 0, 0, 0)
        if self._metric.style == "rate" and self._estimate.value is not None:
            self._paint_bar(painter, rest.left(), rest.width() - _RANGE_ROOM - 8, box.height() / 2)
            rest.setLeft(rest.right() - _RANGE_ROOM)
        draw_number(painter, rest, self.range_text, _RANGE, colours().muted, "right")

    def _paint_bar(self, painter: QPainter, left: float, width: float, level: float) -> None:
        value = self._estimate.value or 0
        low = self._estimate.low
        high = self._estimate.high
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colours().border, 0.6))
        painter.drawRoundedRect(QRectF(left, level - 2, width, 4), 2, 2)
        if low is not None and high is not None:
            painter.setBrush(tint(self._colour, 0.45))
            painter.drawRoundedRect(QRectF(left + low * width, level - 3, (high - low) * width, 6), 3, 3)
        painter.setBrush(tint(self._colour, 1))
        painter.drawEllipse(QPointF(left + value * width, level), 3.4, 3.4)


class MetricsView(QWidget):
    """The leading metrics, and the others on request.

    The list is a single stop for Tab. Within it, ↑ and ↓ go through the metrics and explain each.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows = {key: MetricRow(metric) for key, metric in METRICS.items()}
        # With a stated prevalence, the predictive values of the sample come on request.
        self.in_sample = {key: MetricRow(metric) for key, metric in METRICS.items() if metric.depends_on_prevalence}
        self._view: View | None = None
        self._arranged_for: tuple[Glossary, bool, bool] | None = None
        self._shown_rows: list[MetricRow] = []
        self._shows_all = False
        self._interval = label(role="muted")
        leading = [self.rows[key] for key in _LEADING]
        rest = [line for line in self.rows.values() if line not in leading]
        self._all_rows = [*leading, *self.in_sample.values(), *rest]
        leading[0].setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more = button(_MORE, self._toggle, "link", "Accuracy, likelihood ratios, kappa and the other metrics")
        heading = row(label("METRICS", "heading"), self.more, None, self._interval)
        self.setLayout(column(heading, *self._all_rows, spacing=0))

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self.more.setText("▲ Fewer" if self._shows_all else _MORE)
        if self._view:
            self.show_view(self._view)

    def forget(self) -> None:
        """Lets go of the results that were on show."""
        self._view = None

    def show_view(self, view: View) -> None:
        """Shows the metrics at this view's threshold."""
        self._view = view
        threshold = view.threshold
        stated = threshold.at_prevalence or {}
        self._arrange(view.words, bool(stated))
        self._interval.setText(view.interval)
        colour = view.palette.colour(view.result.index)
        for key, line in (*self.rows.items(), *self.in_sample.items()):
            if line.isHidden():
                continue
            if key in stated and line is self.rows[key]:
                line.show_figure(threshold.counts, stated[key], colour, threshold.settings.prevalence)
            else:
                line.show_figure(threshold.counts, threshold.metrics[key], colour)

    def _arrange(self, words: Glossary, has_prevalence: bool) -> None:
        wanted = words, has_prevalence, self._shows_all
        if wanted == self._arranged_for:
            return
        self._arranged_for = wanted
        leading = _LEADING_IN_AGREEMENT if words.is_agreement else _LEADING
        keys = [metric.key for metric in words.metrics if self._shows_all or metric.key in leading]
        shown = [self.rows[key] for key in keys]
        if has_prevalence and self._shows_all:
            shown += [line for key, line in self.in_sample.items() if key in keys]
        self._shown_rows = [line for line in self._all_rows if line in shown]
        for line in self._all_rows:
            line.show_words(words)
            line.setHidden(line not in shown)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _KEY_STEPS.get(Qt.Key(event.key()))
        rows = self._shown_rows
        place = next((place for place, line in enumerate(rows) if line.hasFocus()), None)
        if step is None or place is None:
            event.ignore()
            return
        line = rows[min(max(place + step, 0), len(rows) - 1)]
        line.setFocus()
        reveal(line)
        line.explain(line.rect().bottomLeft())
