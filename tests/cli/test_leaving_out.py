"""Many cases left out for one reason, and what a spread keeps."""

import json
import zipfile

import pytest

from tests.support import csv_rows, pairwise_auc, pdf_pages

BULK = "--exclude-where", 'Flag = "HEM"', "Haemolysed specimen"


def flagged(flags):
    """Case n has the result n, and the condition from 10 up, except that 3 and 4 have it too."""
    lines = (f"P{n},{n},{int(n >= 10 or n in (3, 4))},{flags.get(n, '')}" for n in range(20))
    return "\n".join(["id,x,truth,Flag", *lines])


@pytest.fixture
def run(analyze, tmp_path):
    (tmp_path / "data.csv").write_text(flagged({3: "HEM", 4: "HEM", 15: "LIP"}))

    def run(*words, **more):
        status, out, err = analyze(*words, "--json", "-", **more)
        assert status == 0, err
        return json.loads(out)

    return run


def test_page_one_accounts_for_every_row_and_every_exclusion_is_listed(run, tmp_path):
    singles = "--exclude", "P0", "Clotted", "--exclude", "P7", "Leaked"
    result = run("--id", "id", "--where", "x > 1", *BULK, *singles, "--pdf", "r.pdf")
    assert [case["id"] for case in result["preparation"]["excluded"]] == ["P3", "P4", "P0", "P7"]
    assert result["preparation"]["filtered"] == 2
    pages = pdf_pages((tmp_path / "r.pdf").read_bytes())
    assert "20 rows read − 2 filtered out − 3 left out for a stated reason = 15" in pages[0]
    assert "Left out: 2 × Haemolysed specimen" in " ".join(pages)


def test_it_runs_on_a_validation_file_even_where_no_case_meets_it(run, tmp_path):
    for flags, positives in (({12: "HEM"}, 11), ({}, 12)):
        (tmp_path / "other.csv").write_text(flagged(flags).replace("P", "V").replace(",1,", ".5,1,"))
        result = run(*BULK, "--validate", "other.csv")
        assert result["validation"]["classifiers"][0]["positives"] == positives


def test_it_does_not_run_on_a_batch(run, tmp_path):
    (tmp_path / "batch.csv").write_text("id,x,Flag\nN1,12,HEM\nN2,2,\n")
    run(*BULK, "--threshold", "x>=10", "--apply", "batch.csv", "--calls", "calls.csv")
    assert [row["call"] for row in csv_rows(tmp_path / "calls.csv")] == ["positive", "negative"]


def test_leaving_out_another_analyte_does_not_pick_it_for_a_batch(run, tmp_path):
    (tmp_path / "data.csv").write_text(
        flagged({n: "Sodium" if n < 3 else "CRP" for n in range(20)}).replace("Flag", "Analyte")
    )
    (tmp_path / "batch.csv").write_text("id,x,Analyte\nN1,12,CRP\n")
    bulk = "--exclude-where", 'Analyte = "Sodium"', "Another test"
    run(*bulk, "--threshold", "x>=10", "--apply", "batch.csv", "--calls", "calls.csv")
    assert csv_rows(tmp_path / "calls.csv")[0]["call"] == "positive"


@pytest.mark.parametrize(("formula", "is_warned"), [('Flag = "HEM"', True), ("x < 5", False)])
def test_leaving_out_only_wrong_calls_after_seeing_them_is_noticed(run, formula, is_warned):
    run("--threshold", "x>=10", "--keep-column", "Flag", "--save", "p.rocv")
    run("--exclude-where", formula, "Unfit", "--save", "q.rocv", file="p.rocv", columns=())
    notices = json.dumps(run(file="q.rocv", columns=()))
    assert ("wrong about all 2 cases" in notices) == is_warned
    assert ("favourable-exclusions" in notices) == is_warned


def test_a_new_studys_filter_does_not_bring_the_cases_back(run):
    run(*BULK, "--save", "p.rocv")
    result = run("--study", "High", "--where", "x > 1", file="p.rocv", columns=())
    assert result["preparation"]["cases"] == 16


def content_of(path):
    with zipfile.ZipFile(path) as project:
        return b"".join(map(project.read, project.namelist()))


def test_a_copy_to_share_has_neither_the_formula_nor_the_reason(run, tmp_path):
    run(*BULK, "--share", "s.rocv")
    assert b"Haemolysed" not in content_of(tmp_path / "s.rocv")
    assert b"HEM" not in content_of(tmp_path / "s.rocv")
    assert b"2 rows left out by hand" in content_of(tmp_path / "s.rocv")


@pytest.mark.parametrize(
    ("formula", "reason", "message"), [("x >= 0", "Old", "none would"), ("x > 3", " ", "no reason")]
)
def test_it_needs_a_reason_and_some_cases_to_remain(analyze, formula, reason, message):
    status, _, err = analyze("--exclude-where", formula, reason)
    assert status == 2
    assert message in err


@pytest.fixture
def spread(run, tmp_path):
    lines = ["id,Test,Result,Unit,Lot,Flag,Temp,Comment,truth"]
    for n in range(24):
        lines.append(
            f"P{n},PCT,{n * 5 % 24 + n},ng/mL,L{n % 2},{'HEM' if n < 4 else ''},{n}.5,ring Smith{n} now,{n // 12}"
        )
        lines.append(f"P{n},CRP,{n + 1},mg/L,C1,{'HEM' if n == 20 else ''},{n}.25,ask Jones{n} first,{n // 12}")
    (tmp_path / "data.csv").write_text("\n".join(lines))
    columns = "--id", "id", "--long", "Test", "Result", "--truth", "truth", "--score", "PCT"
    return lambda *words: run(*words, columns=columns)


def test_a_spread_keeps_each_tests_flag_lot_and_unit(spread):
    result = spread("--exclude-where", '[PCT Flag] = "HEM"', "Haemolysed", "--where", '[CRP Unit] = "mg/L"')
    expected = pairwise_auc([n >= 12 for n in range(4, 24)], [n * 5 % 24 + n for n in range(4, 24)])
    assert result["classifiers"][0]["auc"]["value"] == pytest.approx(expected)
    assert [group["name"] for group in spread("--group", "PCT Lot")["groups"]] == ["L0", "L1"]


def test_what_a_spread_keeps_is_no_marker_to_screen(spread):
    assert "Temp" not in json.dumps(spread("--screen")["screen"])


def test_free_text_that_a_spread_keeps_stays_out_of_a_saved_project(spread, tmp_path):
    spread("--save", "p.rocv")
    assert b"Smith" not in content_of(tmp_path / "p.rocv")
    assert b"PCT Lot" in content_of(tmp_path / "p.rocv")
