"""format-2.rocv is simulated and uses every feature. It is never remade: later versions must go on opening it."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.model.results.results import analyse
from rocviewer.support.errors import InputError
from rocviewer.workflows.exporting import report_of
from rocviewer.workflows.projects import read_project, write_project
from tests.support import view_of

FORMAT_2 = Path(__file__).with_name("format-2.rocv")
STEPS = "append spread replicates join correct compute filter exclude set-aside"
SCORES = "column panel strategy by-group"
OPTIONS = (
    "band hull partial references groups validation acceptance applied comparison at smooth risk description "
    "performance screen"
)


def contents(file):
    """Its choices and data, with each array's bytes in place of its name."""
    with zipfile.ZipFile(file) as archive:

        def filled(part):
            if isinstance(part, dict):
                return {key: filled(value) for key, value in part.items() if key not in ("format", "program")}
            if isinstance(part, list):
                return list(map(filled, part))
            return archive.read(part) if isinstance(part, str) and part.startswith("arrays/") else part

        return filled(json.loads(archive.read("project.json")) | json.loads(archive.read("data.json")))


def assert_holds(new, old):
    """A later version may add fields."""
    if isinstance(old, dict):
        for key, value in old.items():
            if value or key in new:  # An empty field has nothing to lose.
                assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def test_it_has_every_kind_of_step_score_and_option():
    stored = repr(contents(FORMAT_2))
    assert [kind for kind in f"{STEPS} {SCORES} {OPTIONS}".split() if f"'kind': '{kind}'" not in stored] == []


def test_nothing_in_it_is_lost_by_opening_and_saving():
    write_project(read_project(FORMAT_2), written := io.BytesIO())
    assert_holds(contents(written), contents(FORMAT_2))


def test_it_gives_the_figures_that_were_counted_from_its_raw_files():
    project = read_project(FORMAT_2)
    first = analyse(project.studies[0]).tests[0]
    counts = first.thresholds[0].counts
    assert (counts.positives, counts.negatives, counts.tp, counts.fp) == (38, 64, 33, 15)
    assert first.auc.value == pytest.approx(2214.5 / (38 * 64))
    assert report_of(project).title == "Format 2 (simulated data)"


@pytest.mark.parametrize(
    "field", ["interval", "auc_interval", "equivocal", "direction", "rule", "key", "paper", "line", "part", "kind"]
)
def test_a_value_that_this_version_does_not_know_is_named(field):
    with zipfile.ZipFile(FORMAT_2) as archive:
        choices = re.sub(f'"{field}": "[^"]*"', f'"{field}": "newer"', archive.read("project.json").decode(), count=1)
    with pytest.raises(InputError, match=r"format-2.rocv: .*“newer”, which this version does not know"):
        read_project(FORMAT_2, choices=choices.encode())


def test_its_doubts_open_unasked_as_notices_that_name_nobody():
    """The file was saved by the release that wrote format 2, from simulated cases."""
    notices = analyses_of(view_of(read_project(FORMAT_2.with_name("format-2-doubts.rocv")).current)).all_notices()
    assert [notice.code for notice in notices if notice.question] == ["pooled-tests", "codes", "codes"]
    assert "3 cases found no row in wards.csv. 1 row of that file found no case." in [one.message for one in notices]
    assert "Secret" not in " ".join(notice.message for notice in notices)
