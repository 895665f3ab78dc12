"""Remakes the pictures and the sample report from the real window. Run it with the Python of .venv."""

import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.assets import resource
from rocviewer.export.illustrations import illustration
from rocviewer.gui.shell.main_window import MainWindow
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.project import Project, ReportDetails
from rocviewer.render.figure_files import figure_image
from rocviewer.workflows.exporting import write_pdf
from rocviewer.workflows.samples import SAMPLES

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "images"
# By the picture's name: the sample and the page's id. The report is of the last.
SHOTS = {
    "compare": ("markers", "combine"),
    "verdict": ("verification", "verdict"),
    "figures": ("screening", "figures"),
    "window": ("screening", "roc"),
}


def main() -> None:
    """Grabs each picture from a window off screen, and then writes the report of the last."""
    _application = QApplication(["screenshot", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as scratch:
        window = MainWindow(QSettings(f"{scratch}/settings.ini", QSettings.Format.IniFormat))
        window.services.set_theme("light")
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1440, 900)
        window.show()
        PICTURES.mkdir(exist_ok=True)
        for name, (sample, page) in SHOTS.items():
            window.session.open(Project((SAMPLES[sample].open(),)))
            window.workspace.pages.show_page(page)
            QTest.qWait(600)  # layouts settle one level at a time, and slow pages start late
            while window.session.background.is_working or any(runner.is_busy for runner in window.runners):
                QTest.qWait(600)
            window.grab().save(str(PICTURES / f"{name}.png"))
        figure = illustration(window.session.view, FigurePlan((FigurePart("roc"),)))
        picture = figure_image(figure).scaledToWidth(840, Qt.TransformationMode.SmoothTransformation)
        picture.save(str(resource("help", "roc.png")))
        with (PICTURES.parent / "sample-report.pdf").open("wb") as stream:
            report = ReportDetails("Cervical screening (simulated data)")
            write_pdf(replace(window.session.project, report=report), stream)
        window.close()


if __name__ == "__main__":
    main()
