"""Asks how the labels of the true condition make several studies, and in which order they stand."""

from collections.abc import Container, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from rocviewer.data.columns.splits import Split, boundaries, each_class
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import button, column, combo, label, row
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_VALUE = Qt.ItemDataRole.UserRole


class SplitsDialog(Dialog):
    """Lists the labels to put in order, over the studies that they would make."""

    def __init__(self, parent: QWidget, truth: str, sizes: Mapping[str, int], ticked: Container[str]) -> None:
        """`sizes` has each label's number of cases, in the order that is shown first."""
        super().__init__(parent, "A study for each boundary or class", "Add the studies")
        self._truth = truth
        self._sizes = sizes
        self._offered: list[Split] = []
        self.way = combo("A study for", [("Each boundary of an order", True), ("Each class against the others", False)])
        self._advice = label(wrap=True)
        self.labels = QListWidget()
        self.labels.setAccessibleName("Labels")
        for text, size in sizes.items():
            item = _add_ticked(self.labels, f"{text} ({formatting.counted(size, 'case')})")
            item.setData(_VALUE, text)
            if text not in ticked:
                item.setCheckState(Qt.CheckState.Unchecked)
        self.labels.setCurrentRow(0)
        self.up = button("Move up", lambda: self._move(-1))
        self.down = button("Move down", lambda: self._move(1))
        self.studies = QListWidget()
        self.studies.setAccessibleName("Studies to add")
        self.way.currentIndexChanged.connect(self._list_studies)
        self.labels.itemChanged.connect(self._list_studies)
        self.studies.itemChanged.connect(lambda: self.ok.setEnabled(bool(self.splits())))
        self.arrange(
            self.way,
            self._advice,
            row(self.labels, column(self.up, self.down, None)),
            label("STUDIES TO ADD", "heading"),
            self.studies,
            self.problem,
            self.buttons(),
        )
        self.resize(560, 520)
        self._list_studies()

    def splits(self) -> list[Split]:
        """The studies that are ticked, each as its positive and negative labels."""
        return [self._offered[place] for place in _ticked(self.studies)]

    def _move(self, by: int) -> None:
        place = self.labels.currentRow()
        if 0 <= place + by < self.labels.count():
            self.labels.insertItem(place + by, self.labels.takeItem(place))
            self.labels.setCurrentRow(place + by)
            self._list_studies()

    def _list_studies(self) -> None:
        is_ordered = self.way.currentData()
        order = "Check the order, which must run from the mildest at the top to the gravest. " if is_ordered else ""
        self._advice.setText(f"{order}Untick a label to leave its cases out.")
        self.up.setEnabled(is_ordered)
        self.down.setEnabled(is_ordered)
        labels = [self.labels.item(place).data(_VALUE) for place in _ticked(self.labels)]
        make_splits = boundaries if is_ordered else each_class
        try:
            self._offered = make_splits(self._truth, labels)
            self.problem.clear()
        except InputError as error:
            self._offered = []
            self.problem.setText(str(error))
        self.studies.clear()
        for split in self._offered:
            positives = sum(self._sizes[text] for text in split.positive)
            negatives = sum(self._sizes[text] for text in split.negative)
            _add_ticked(self.studies, f"{split.title} ({positives:,} and {negatives:,} cases)")
        self.ok.setEnabled(bool(self._offered))


def _add_ticked(listing: QListWidget, text: str) -> QListWidgetItem:
    item = QListWidgetItem(text)
    item.setCheckState(Qt.CheckState.Checked)
    listing.addItem(item)
    return item


def _ticked(listing: QListWidget) -> list[int]:
    return [place for place in range(listing.count()) if listing.item(place).checkState() == Qt.CheckState.Checked]
