import subprocess
import sys

STARTING = """
import sys
import rocviewer.gui.shell.application
from rocviewer.workflows.opening import load_reader
print(*sorted({"pandas", "scipy", "cattrs", "xlsxwriter"} & sys.modules.keys()))
load_reader()
print("pandas" in sys.modules)
"""


def test_the_window_starts_without_the_heavy_libraries_and_then_loads_the_reader():
    assert subprocess.run([sys.executable, "-c", STARTING], capture_output=True, text=True).stdout == "\nTrue\n"
