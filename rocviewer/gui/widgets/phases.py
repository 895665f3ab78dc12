"""The five phases, which users know as steps. They are places, not a wizard: the user may go to any at any time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from rocviewer.gui.widgets.markup import tooltip

# Each phase's name and what it is for, by its key.
PHASES = {
    "data": ("Data", "See the table, bring in other files, and leave out or correct cases"),
    "threshold": ("Threshold", "Choose where each test calls a case positive"),
    "compare": ("Compare", "Compare tests, or groups of cases"),
    "verify": ("Verify", "Judge a test by your criteria, validate it, or call a new batch"),
    "report": ("Report", "Preview the report, and choose what it holds"),
}


def tab_bar(name: str) -> QTabBar:
    """An empty bar of tabs, which a click does not focus. `name` is for a screen reader."""
    bar = QTabBar()
    bar.setAccessibleName(name)
    bar.setDrawBase(False)
    bar.setExpanding(False)
    bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return bar


def phase_bar() -> QTabBar:
    """A tab for each phase."""
    bar = tab_bar("Steps")
    bar.setProperty("role", "phases")
    bar.setUsesScrollButtons(False)
    for number, (name, purpose) in enumerate(PHASES.values(), 1):
        bar.setTabToolTip(bar.addTab(name), tooltip(f"{purpose} (Ctrl+{number})"))
    return bar
