import json

import pytest

from tests.support import csv_rows, pdf_pages, table_text

TRUTH = [1] * 4 + [0] * 4


@pytest.fixture
def compared(analyze, tmp_path):
    def compared(*flags, **columns):
        (tmp_path / "t.csv").write_text(table_text(TRUTH, **columns))
        tests = [word for name in columns if name != "site" for word in ("--score", name)]
        outputs = ["--json", "a.json", "--csv", "a.csv", "--pdf", "a.pdf"]
        assert analyze(*flags, *outputs, file="t.csv", columns=["--truth", "truth", *tests])[0] == 0
        text = " ".join(pdf_pages((tmp_path / "a.pdf").read_bytes()))
        assert " nan" not in text.lower()
        assert "None" not in text
        return json.loads((tmp_path / "a.json").read_text(encoding="utf-8")), text

    return compared


def test_identical_rankings_and_a_singular_joint_test(compared):
    a = [8, 7, 3, 5, 4, 2, 6, 1]
    result, text = compared(a=a, b=[10 * x for x in a], c=a[::-1])
    assert result["comparisons"][0]["p"] == 1
    assert result["joint"]["p"] is None
    assert "rank these cases alike" in text
    assert result["joint"]["reason"] in text
    assert [test["dominated"] for test in result["classifiers"]] == [False, False, True]


def test_no_shared_cases(compared):
    result, text = compared(a=[3, 4, "", "", 1, 2, "", ""], b=["", "", 3, 4, "", "", 1, 2])
    (pair,) = result["comparisons"]
    assert pair["cases"] == 0
    assert pair["p"] is None
    assert pair["mcnemar"]["sensitivity_p"] is None
    assert "cannot be compared" in text


def test_crossing_curves_and_a_cautious_sentence(compared):
    result, text = compared(
        "--hull",
        "3",
        "--partial",
        "sens:80%",
        "--reference",
        "Insert=92%,0.8",
        a=[9, 8, 1, 2, 3, 4, 5, 6],
        b=[5, 6, 7, 8, 9, 10, 1, 2],
    )
    assert "curves-cross" in {notice["code"] for notice in result["notices"]}
    assert "a real difference is not ruled out" in text
    assert "Insert 92% 80%" in text


def test_groups_that_lack_a_class_or_have_no_results(compared, tmp_path):
    result, text = compared(
        "--group",
        "site",
        "--threshold",
        "a>=5",
        "--prevalence",
        "0.1",
        a=[8, 7, 3, "", 4, 2, 6, 1],
        site=["N", "n", "N", "W", "N", "N", "S", ""],
    )
    north, south, west = (group["classifiers"][0] for group in result["groups"])
    assert north["auc"]["value"] == pytest.approx(5 / 6)
    assert south["auc"] is None
    assert west["excluded"] == 1
    assert [south["thresholds"][0][key] for key in ("tp", "fp", "tn", "fn")] == [0, 1, 0, 0]
    assert "no positives" in text
    assert "for want of a value: 1 case" in text
    assert [row["classifier"] for row in csv_rows(tmp_path / "a.csv") if row["measure"] == "groups.auc"] == [
        "a in N",
        "a in S",
        "a in W",
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--group", "x"], "too many"),
        (["--group", "sx"], "“x”"),
        (["--partial", "spec:1"], "spec:0.9"),
        (["--reference", "A=2"], "0.92"),
    ],
)
def test_refusals(analyze, tmp_path, flags, words):
    (tmp_path / "t.csv").write_text(table_text([0, 1] * 100, x=range(200)))
    status, _, error = analyze(*flags, file="t.csv")
    assert status == 2
    assert words in error
