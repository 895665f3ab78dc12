import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # There the offscreen platform finds no fonts by itself.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["WINDIR"], "Fonts"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support", "tests.gui.driving")


def pytest_collection_finish():
    gc.freeze()  # The modules and the collected tests last, so the collector need not search them again and again.


@pytest.fixture(scope="session", autouse=True)
def _widgets_application(qapp):
    """Made first, since drawing a report would otherwise start an application that cannot hold widgets."""
    yield
    qapp.clipboard().clear()  # The offscreen platform would free its content after Python has ended, and crash.
