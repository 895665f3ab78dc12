import subprocess
import sys
from pathlib import Path

import pytest

from rocviewer.assets import resource
from rocviewer.model.results.results import analyse
from rocviewer.workflows.samples import SAMPLES


def test_the_samples_are_what_their_script_makes(tmp_path):
    subprocess.run([sys.executable, Path(__file__).parents[2] / "packaging" / "make_samples.py", tmp_path], check=True)
    for sample in SAMPLES.values():
        assert (tmp_path / "samples" / sample.file_name).read_bytes() == resource(
            "samples", sample.file_name
        ).read_bytes()


def test_the_screening_sample():
    results = analyse(SAMPLES["screening"].open())
    dataset = results.dataset
    assert dataset.positives == 120
    assert dataset.total == 1200
    assert dataset.table.source.note == "Simulated sample"
    assert [result.is_probability for result in results.tests] == [False, True, False]


def test_the_rating_sample_has_the_published_auc():
    assert analyse(SAMPLES["ratings"].open()).tests[0].auc.value == pytest.approx(0.893, abs=5e-4)
