import json

import pytest

from tests.support import pairwise_auc, pdf_pages, table_text

LABELS = list("cccbbbhhh")
X = [9, 7, 4, 8, 5, 3, 1, 6, 2]
Y = [1, 2, 6, 3, 4, 5, 7, 8, 9]


def area(negative, scores):
    rows = [(label == "c", score) for label, score in zip(LABELS, scores, strict=True) if label in ("c", negative)]
    return pytest.approx(pairwise_auc(*zip(*rows, strict=True)))


@pytest.fixture
def project(analyze, tmp_path):
    (tmp_path / "t.csv").write_text(table_text(LABELS, x=X, y=Y))
    labels = "--positive", "c", "--negative", "h", "--names", "Cancer", "Healthy"
    assert analyze(*labels, "--study", "Screen", "--save", "a.rocv", file="t.csv")[0] == 0
    (tmp_path / "t.csv").unlink()

    def project(*flags):
        return analyze(*flags, file="a.rocv", columns=())

    changes = "--positive", "c", "--negative", "b", "--score", "y", "--lower", "y"
    assert project("--study", "Benign", *changes, "--save", "b.rocv")[0] == 0
    (tmp_path / "b.rocv").replace(tmp_path / "a.rocv")
    return project


def test_a_study_is_picked_by_name_and_the_first_by_default(project):
    first, second = (json.loads(project(*flags, "--json", "-")[1]) for flags in ([], ["--study", "benign"]))
    assert first["study"] == "Screen"
    assert first["classifiers"][0]["auc"]["value"] == area("h", X)
    assert second["study"] == "Benign"
    assert second["classifiers"][0]["auc"]["value"] == area("b", [-y for y in Y])


def test_a_name_stays_only_with_the_labels_that_it_was_given_to(project):
    names = json.loads(project("--study", "Benign", "--json", "-")[1])["truth"]["names"]
    assert names["positive"] == "Cancer"
    assert "Healthy" not in names["negative"]


@pytest.mark.parametrize(
    ("flags", "covered"),
    [
        ([], "Screen Benign"),
        (["--study", "Benign"], "Benign"),
        (["--study", "Benign", "--report-study", "screen"], "Screen"),
    ],
)
def test_which_studies_the_report_covers(project, tmp_path, flags, covered):
    project(*flags, "--pdf", "a.pdf")
    page = pdf_pages((tmp_path / "a.pdf").read_bytes())[0]
    assert [name for name in ("Screen", "Benign") if name in page] == covered.split()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--study", "Benign", "--negative", "h"], "under a new name"),
        (["--study", " "], "needs a name"),
        (["--report-study", "Other"], "“Screen” and “Benign”"),
        (["--study", "New", "--sheet", "A"], "Leave out --sheet"),
        (["--study", "New", "--score", "z"], "no column “z”"),
        (["--names", "Same", "same"], "already called"),
    ],
)
def test_refusals(project, flags, words):
    status, _, stderr = project(*flags)
    assert status == 2
    assert words in stderr
