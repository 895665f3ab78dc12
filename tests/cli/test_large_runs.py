"""What a run does to be quick changes nothing that it writes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import RATED_SCORES, RATED_TRUTH, table_text

AS_IF_LARGE = """
import sys
from rocviewer.__main__ import main
from rocviewer.cli import analyze

analyze._MANY_CASES = 0
sys.exit(main())
"""


# With exact intervals the main thread imports SciPy too, while the other is doing so.
@pytest.mark.parametrize("interval", ["wilson", "exact"])
def test_importing_beside_the_curves_changes_no_result(tmp_path, interval):
    data = tmp_path / "data.csv"
    data.write_text(table_text(RATED_TRUTH, x=RATED_SCORES, y=[-score for score in RATED_SCORES]))
    words = ["analyze", data, "--truth", "truth", "--score", "x", "--score", "y", "--interval", interval, "--json", "-"]
    usual, large = (
        subprocess.run([sys.executable, *start, *words], cwd=Path(__file__).parents[2], capture_output=True, check=True)
        for start in (["-m", "rocviewer"], ["-c", AS_IF_LARGE])
    )
    assert (large.stdout, large.stderr) == (usual.stdout, usual.stderr)
    assert json.loads(large.stdout)["classifiers"][0]["auc"]["value"] == pytest.approx(0.8931710615281)  # from pROC
