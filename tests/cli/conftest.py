import pytest

from rocviewer.cli.analyze import run
from tests.support import RATED_SCORES, RATED_TRUTH, table_text


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds data.csv, the rating table."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(table_text(RATED_TRUTH, x=RATED_SCORES, y=[-score for score in RATED_SCORES]))

    def analyze(*words, file="data.csv", columns=("--truth", "truth", "--score", "x")):
        status = run([file, *columns, *words])
        return status, *capsys.readouterr()

    return analyze
