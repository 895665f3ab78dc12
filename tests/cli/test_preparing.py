import json
import re

import pytest

from tests.preparing.laboratory import Month
from tests.support import count, csv_rows, mean, pairwise_auc, pdf_pages, wins


@pytest.fixture
def may(tmp_path):
    return Month(tmp_path)


@pytest.fixture
def prepared(analyze, may):
    def prepared(*words, test="PCT"):
        steps = "--id", "Specimen", "--long", "Analyte", "Result", "--join", may.cultures.name, "--join-id", "Lab no"
        columns = *steps, "--truth", "Culture", "--score", test
        status, out, err = analyze(*words, "--json", "-", file=may.results.name, columns=columns)
        assert status == 0, err
        return json.loads(out)

    return prepared


EVERY_KIND = (
    *("--correct", "102", "PCT", "4.5", "Typing error", "--compute", "Ratio=PCT / CRP"),
    *("--where", 'Site = "north"', "--exclude", "104", "Haemolysed", "--validate-where", "Specimen >= 140"),
)


def test_every_step_is_counted_and_the_counts_add_up(prepared, may, tmp_path):
    old = may.values["PCT"]["00102"]
    may.values["PCT"]["00102"] = 4.5
    result = prepared(*EVERY_KIND, "--pdf", "report.pdf", "--cases", "cases.csv", test="Ratio")
    record = result["preparation"]
    assert [record[key] for key in ("rows", "cases", "unmatched", "unused", "filtered")] == [120, 29, 3, 1, 30]
    assert record["excluded"] == [{"id": "00104", "reason": "Haemolysed"}]
    assert record["corrected"] == [
        {"id": "00102", "column": "PCT", "from": str(old), "to": "4.5", "reason": "Typing error"}
    ]
    may.values["Ratio"] = {case: may.values["PCT"][case] / may.values["CRP"][case] for case in may.ids}
    for part, is_later in ((result, False), (result["validation"], True)):
        kept = [case for case in may.ids[::2] if case != "00104" and (int(case) >= 140) == is_later]
        assert part["classifiers"][0]["auc"]["value"] == pytest.approx(
            pairwise_auc(*may.cases("Ratio", kept.__contains__))
        )
    assert "00104" not in {row["id"] for row in csv_rows(tmp_path / "cases.csv") if row["outcome"] != "excluded"}
    text = " ".join(pdf_pages((tmp_path / "report.pdf").read_bytes()))
    flow = r"120 rows.*Filtered out: 30.*Remaining: 30.*reason: 1.*Remaining: 29.*validation: 10.*Remaining: 19"
    assert re.search(flow, text)
    assert "00104 Haemolysed" in text
    assert f"00102 PCT {old} 4.5 Typing error" in text


def test_a_project_keeps_its_steps_and_their_files(prepared, analyze, may):
    before = prepared(*EVERY_KIND, "--group", "CRP", "--group-at", "11", "--shared-controls", "--save", "p.rocv")
    may.results.unlink()
    may.cultures.unlink()
    assert json.loads(analyze("--json", "-", file="p.rocv", columns=())[1]) == before
    south = json.loads(
        analyze("--json", "-", "--study", "S", "--where", 'Site = "South"', file="p.rocv", columns=())[1]
    )
    assert south["preparation"]["cases"] == 30
    assert south["preparation"]["excluded"] == [{"id": "00104", "reason": "Haemolysed"}]


def test_an_export_never_replaces_a_joined_file(analyze, may):
    steps = "--id", "Specimen", "--long", "Analyte", "Result", "--join", may.cultures.name, "--join-id", "Lab no"
    kept = may.cultures.read_bytes()
    columns = *steps, "--truth", "Culture", "--score", "PCT"
    assert analyze("--csv", may.cultures.name, file=may.results.name, columns=columns)[0] == 2
    assert may.cultures.read_bytes() == kept


def test_groups_from_a_number_start_at_their_edge(prepared, may):
    edge = may.values["CRP"]["00103"]
    result = prepared("--group", "CRP", "--group-at", str(edge), "--threshold", "PCT>=11")
    for group, is_high in zip(result["groups"], (False, True), strict=True):
        members = [case for case in may.ids if (may.values["CRP"][case] >= edge) == is_high]
        expected = count(*may.cases("PCT", members.__contains__), ">=", 11)
        assert {key: group["classifiers"][0]["thresholds"][0][key] for key in expected} == expected


def test_groups_with_shared_controls_are_compared_by_delongs_placements(prepared, may):
    result = prepared("--group", "Site", "--shared-controls")
    a, b = (
        wins(*may.cases("PCT", lambda case, site=site: not may.truth[case] or may.sites[case] == site))
        for site in ("North", "South")
    )

    def variance_of_mean(values):
        return sum((value - mean(values)) ** 2 for value in values) / (len(values) - 1) / len(values)

    by_negative = [
        mean(ours) - mean(theirs) for ours, theirs in zip(zip(*a, strict=True), zip(*b, strict=True), strict=True)
    ]
    variance = sum(map(variance_of_mean, (list(map(mean, a)), list(map(mean, b)), by_negative)))
    assert result["group_comparisons"][0]["z"] == pytest.approx(float(mean(by_negative)) / float(variance) ** 0.5)


def test_a_quotient_on_its_threshold_meets_it(analyze, tmp_path):
    (tmp_path / "data.csv").write_text("truth,a,b\n1,0.3,0.1\n1,9,1\n0,1,1\n0,2,1\n")
    columns = "--truth", "truth", "--compute", "x=a/b", "--score", "x"
    result = json.loads(analyze("--threshold", "x>=3", "--json", "-", columns=columns)[1])
    assert result["classifiers"][0]["thresholds"][0]["tp"] == 2


def test_a_stored_result_that_misses_its_threshold_by_rounding_is_pointed_out(analyze, tmp_path):
    (tmp_path / "data.csv").write_text("truth,x\n1,2.9999999999999996\n1,9\n0,1\n0,2\n")
    columns = "--truth", "truth", "--score", "x"
    assert "differ only by the rounding" in analyze("--threshold", "x>=3", columns=columns)[2]
    assert "rounding" not in analyze("--threshold", "x>=2.9", columns=columns)[2]
