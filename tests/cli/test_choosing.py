import json

import pytest

from tests.support import csv_rows, pdf_pages, table_text


def test_bands_count_the_cases_between_thresholds(analyze):
    result = json.loads(analyze("--threshold", "x>=5", "--threshold", "x>=2", "--threshold", "x>4", "--json", "-")[1])
    bands = result["classifiers"][0]["bands"]
    assert [(band["text"], band["positives"], band["negatives"]) for band in bands] == [
        ("< 2", 3, 33),
        ("≥ 2 and < 5", 15, 23),
        ("≥ 5", 33, 2),
    ]
    assert bands[2]["likelihood_ratio"]["value"] == pytest.approx((33 / 51) / (2 / 58))
    assert (bands[2]["probability"], bands[2]["share"]) == pytest.approx((33 / 35, 35 / 109))


def test_validation_keeps_the_threshold_and_reaches_every_output(analyze, tmp_path):
    (tmp_path / "next.csv").write_text(table_text([1, 1, 1, 0, 0, "unsure"], X=[9, 4, 2, 1, 4.5, 3]))
    flags = ["--validate", "next.csv", "--prevalence", "5%", "--choose", "sens:85%", "--band", "--include", "metrics"]
    assert (
        analyze(*flags, "--json", "a.json", "--csv", "a.csv", "--pdf", "a.pdf", "--figure", "validation=v.svg")[0] == 0
    )
    result = json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))
    first, second = (part["classifiers"][0]["thresholds"][0] for part in (result, result["validation"]))
    assert first["origin"] == "sens:0.85"
    assert second["origin"] == "fixed"
    assert second["corrected"] is None
    assert [second[key] for key in ("value", "tp", "fn", "fp", "tn")] == [4, 2, 1, 1, 1]
    assert any("next.csv" in notice["message"] and "(row 7)" in notice["message"] for notice in result["notices"])
    rows = {row["measure"]: row["value"] for row in csv_rows(tmp_path / "a.csv")}
    assert rows["validation.tp"] == "2"
    assert float(rows["corrected.sensitivity"]) == first["corrected"]["sensitivity"]
    text = " ".join(pdf_pages((tmp_path / "a.pdf").read_bytes()))
    for words in ("2 of 3", "Per 1,000 screened at 5% prevalence", "only new data", "as low as 74.3%"):
        assert words in text


def test_cases_enter_the_pdf_only_if_asked_for(analyze, tmp_path):
    (tmp_path / "named.csv").write_text(
        table_text([1, 1, 1, 0, 0], x=[9, 8, 1, 2, 3], code=["A1", "A2", "QX77", "B", "C"])
    )
    for flags, is_listed in (([], False), (["--pdf-cases"], True)):
        analyze("--pdf", "a.pdf", "--id", "code", *flags, file="named.csv")
        assert ("QX77" in " ".join(pdf_pages((tmp_path / "a.pdf").read_bytes()))) == is_listed


def test_large_classes_skip_the_correction_and_say_so(analyze, tmp_path):
    (tmp_path / "large.csv").write_text("truth,x,n\n1,3,4000\n1,2,2000\n0,2,3000\n0,1,9000\n")
    assert "too small to need correcting" in analyze("--count", "n", file="large.csv")[1]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--prevalence", "150%"], "prevalence"),
        (["--prevalence", "5"], "0.02 or 2%"),
        (["--prevalence", "0"], "prevalence"),
        (["--choose", "cost:-2"], "cost"),
        (["--choose", "sens:101"], "sensitivity"),
        (["--choose", "sens"], "sens:0.95"),
        (["--seed", "1.5"], "seed"),
        (["--validate", "other.csv"], "other.csv: There is no column “x”"),
        (["--validate", "titres.csv"], "same scales"),
        (["--validate", "other.csv", "--csv", "other.csv"], "other.csv"),
        (["--figure", "validation=v.png"], "--validate"),
    ],
)
def test_refusals(analyze, tmp_path, flags, words):
    (tmp_path / "other.csv").write_text(table_text([0, 1], z=[1, 2]))
    (tmp_path / "titres.csv").write_text(table_text([0, 1], x=["1:20", "1:40"]))
    status, _, error = analyze(*flags)
    assert status == 2
    assert words in error


def test_an_output_never_replaces_the_second_file(analyze, tmp_path):
    (tmp_path / "next.csv").write_text(table_text([0, 1], x=[1, 2]))
    assert "never overwritten" in analyze("--validate", "next.csv", "--csv", "next.csv")[2]
