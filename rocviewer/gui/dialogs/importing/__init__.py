"""The dialog that turns a file into a dataset."""

from rocviewer.gui.dialogs.importing.dialog import ImportDialog

__all__ = ["ImportDialog"]
