"""What was detected about a file, each part open to correction."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSpinBox, QWidget

from rocviewer.data.table import SEPARATORS, Reading
from rocviewer.gui.widgets.basics import column, combo, frame, label, row
from rocviewer.gui.widgets.markup import tooltip

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "windows-1252": "Western (Windows)",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "gb18030": "Chinese (simplified)",
    "big5hkscs": "Chinese (traditional)",
    "cp932": "Japanese",
    "cp949": "Korean",
}


class ReadingBar(QWidget):
    """Shows the sheet, header row, separator, decimal mark and encoding, and lets the user change each."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._asked = Reading()
        self.sheet = combo("Sheet", characters=14)
        self.sheet.setPlaceholderText("Choose…")
        self.header = QSpinBox(maximum=9_999_999)
        self.header.setSpecialValueText("None")
        self.header.setKeyboardTracking(False)
        self.header.setAccessibleName("Header row")
        self.header.setToolTip(tooltip("The row with the column names. Choose None if there is no such row."))
        self.separator = combo("Separator", [(name.capitalize(), mark) for mark, name in SEPARATORS.items()])
        self.decimal = combo("Decimal mark", [("Point: 1.5", "."), ("Comma: 1,5", ",")])
        self.decimal.setPlaceholderText("None seen")
        self.decimal.setToolTip(tooltip("Settles numbers such as 1,234 that could mean two things."))
        self.encoding = combo("Encoding", [(name, code) for code, name in _ENCODINGS.items()])
        self.encoding.setPlaceholderText("As in the file")
        self.encoding.setToolTip(tooltip("Change this if letters such as µ or ü look wrong."))
        controls: dict[str, QWidget] = {
            "sheet": self.sheet,
            "header_row": self.header,
            "separator": self.separator,
            "decimal": self.decimal,
            "encoding": self.encoding,
        }
        self._parts: dict[str, QFrame] = {}
        for key, control in controls.items():
            self._parts[key] = frame(row(label(control.accessibleName(), "muted"), control))
            if isinstance(control, QComboBox):
                control.activated.connect(lambda _index, key=key, box=control: self._override(key, box.currentData()))
        self.header.valueChanged.connect(lambda number: self._override("header_row", number))
        self.setLayout(column(row(*self._parts.values(), None, spacing=16)))

    def show_reading(self, asked: Reading, detected: Reading, sheets: tuple[str, ...]) -> None:
        """Shows how the file was read, with only the controls that apply to its format."""
        self._asked = asked
        self.sheet.clear()
        for name in sheets:
            self.sheet.addItem(name, name)
        for box, value in (
            (self.sheet, detected.sheet),
            (self.separator, detected.separator),
            (self.decimal, asked.decimal or detected.decimal),
            (self.encoding, detected.encoding or asked.encoding),
        ):
            if value is not None and box.findData(value) < 0:
                box.addItem(value.upper(), value)
            box.setCurrentIndex(box.findData(value))
        with QSignalBlocker(self.header):
            self.header.setValue(detected.header_row or asked.header_row or 0)
        has_header_row = detected.header_row is not None or detected.separator is not None
        is_statistics_file = not has_header_row and not sheets
        self._parts["sheet"].setVisible(bool(sheets))
        self._parts["header_row"].setVisible(has_header_row)
        self._parts["separator"].setVisible(detected.separator is not None)
        self._parts["encoding"].setVisible(is_statistics_file or bool(detected.encoding or asked.encoding))

    def _override(self, key: str, value: object) -> None:
        asked = replace(self._asked, **{key: value})  # type: ignore[arg-type]
        if key in ("sheet", "separator"):  # These give other rows, so the header is looked for again.
            asked = replace(asked, header_row=None)
        self.changed.emit(asked)
