"""format-2.rocv is simulated and uses every feature. It is never remade: later versions must go on opening it."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.export.json_form import json_form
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
    new = contents(written)
    old = contents(FORMAT_2)
    for study, former in zip(new["studies"], old["studies"], strict=True):
        former.pop("featured")  # Page 1 is no longer pinned: the project opens there.
        for test, was in zip(study["tests"], former.pop("tests"), strict=True):
            if was["score"]["kind"] != "by-group":
                assert_test_holds(test, was)
    assert_holds(new, old)


def assert_test_holds(test, was):
    """Its zone and its groups now belong to thresholds, and the groups may have made one more."""
    assert test["thresholds"][0]["zone"] == was.pop("zone")
    if groups := was.pop("per_group"):
        (by_group,) = (threshold["per_group"] for threshold in test["thresholds"] if threshold["per_group"])
        assert bool(by_group["criterion"]) == groups.pop("chooses")
        assert_holds(by_group, groups)
    former_ids = [threshold["id"] for threshold in was["thresholds"]]
    assert_holds(test | {"thresholds": [kept for kept in test["thresholds"] if kept["id"] in former_ids]}, was)


def test_it_gives_the_figures_that_were_counted_from_its_raw_files():
    project = read_project(FORMAT_2)
    first = analyse(project.studies[0]).tests[0]
    counts = first.in_use.counts
    assert (counts.positives, counts.negatives, counts.tp, counts.fp) == (38, 64, 33, 15)
    assert first.auc.value == pytest.approx(2214.5 / (38 * 64))
    assert report_of(project).title == "Format 2 (simulated data)"


def test_a_test_that_went_by_groups_gives_the_calls_that_it_gave():
    """The counts are those that the release which wrote the file reports for it."""
    by_group = [analyse(study).test(6) for study in read_project(FORMAT_2).studies[:2]]
    assert [test.name for test in by_group] == ["A by group", "A by group"]
    assert [(test.in_use.counts.tp, test.in_use.counts.fp) for test in by_group] == [(37, 32), (36, 9)]


@pytest.mark.parametrize(
    ("cuts", "has_own_test", "in_use"),
    [
        ({"North": 10, "South": 14}, False, "≥ 10 (North), ≥ 14 (South)"),
        ({"North": 10, "South": 14}, True, "≥ 12"),
        ({}, False, "≥ 12"),
    ],
)
def test_groups_come_into_use_where_one_value_for_all_was_wrong(cuts, has_own_test, in_use):
    with zipfile.ZipFile(FORMAT_2) as archive:
        choices = json.loads(archive.read("project.json"))
    tests = choices["studies"][0]["tests"]
    tests[0]["per_group"]["cuts"] = [
        {"group": group, "cut": {"rule": ">=", "value": value}} for group, value in cuts.items()
    ]
    if not has_own_test:
        del tests[5]
    study = read_project(FORMAT_2, choices=json.dumps(choices).encode()).studies[0]
    test = analyse(study).test(1)
    assert test.in_use.text == in_use
    assert "≥ 12" in [threshold.text for threshold in test.thresholds]
    assert json_form(view_of(study))["classifiers"][0]["per_group"]["groups"]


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
