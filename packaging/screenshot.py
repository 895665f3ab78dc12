"""Remakes the README's pictures from the real window: .venv/bin/python packaging/screenshot.py"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from rocviewer.gui.main_window import MainWindow
from rocviewer.model.results import analyse
from rocviewer.workflows.opening import SAMPLES

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "images"


def main() -> None:
    application = QApplication(["screenshot", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as scratch:
        window = MainWindow(QSettings(f"{scratch}/settings.ini", QSettings.Format.IniFormat))
        window.set_theme("light")
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1440, 900)
        window.show()
        window.session.open(analyse(SAMPLES["screening"].open()))
        for _ in range(3):  # layouts settle one level at a time
            application.processEvents()
        PICTURES.mkdir(exist_ok=True)
        window.grab().save(str(PICTURES / "window.png"))
        window.close()


if __name__ == "__main__":
    main()
