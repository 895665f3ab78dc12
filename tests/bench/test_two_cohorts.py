"""With a validation cohort, every output of a bench job gives both cohorts' figures, and says whose they are."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from rocviewer.cli.analyze import run
from tests.bench.bench_files import GRADES, METHODS, PANEL
from tests.support import csv_rows, pdf_pages


def panel(hits_by_level):
    results = ((level, n < hits) for level, hits in hits_by_level.items() for n in range(24))
    return "Level,Result\n" + "".join(f"{level},{'Detected' if hit else 'Not detected'}\n" for level, hit in results)


SECOND_METHODS = "New,Old\n" + "".join(f"{1.3 * n / 2 + 0.02 * (n % 3 - 1):.3f},{n / 2}\n" for n in range(2, 26))
_PAIRS = {"Negative,Negative": 5, "1+,1+": 4, "2+,2+": 3, "3+,3+": 3, "2+,1+": 4, "3+,1+": 1}
SECOND_GRADES = "Old,New\n" + "".join(f"{pair}\n" * size for pair, size in _PAIRS.items())
# Each job's two files, its flags, and a figure that does not depend on the first file.
JOBS = {
    "hit_rate": (
        PANEL,
        panel({0: 0, 3: 3, 6: 9, 12: 16, 24: 22, 48: 24}),
        ["--truth", "Result", "--positive", "Detected", "--score", "Level", "--hit-rate"],
        "c95",
    ),
    "transfer": (
        METHODS,
        SECOND_METHODS,
        ["--truth", "Old", "--positive", ">=5", "--score", "New", "--transfer"],
        "slope",
    ),
    "graded": (
        GRADES,
        SECOND_GRADES,
        ["--truth", "Old", "--score", "New", "--graded", "--levels", "New=Negative,1+,2+,3+"],
        "weighted_kappa",
    ),
}
VALIDATE = "--validate", "second.csv", "--cohort-names", "Pilot", "Repeat"
each_job = pytest.mark.parametrize("job", JOBS)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def analyze(job, *words, file="first.csv", first=None, second=None):
    Path("first.csv").write_text(first or JOBS[job][0])
    Path("second.csv").write_text(second or JOBS[job][1])
    assert run([file, *JOBS[job][2], *words, "--json", "out.json", "--csv", "out.csv"]) == 0
    return json.loads(Path("out.json").read_bytes())


def alone(job, file):
    return analyze(job, file=file)["classifiers"][0][job][JOBS[job][3]]["value"]


def in_csv(measure):
    return [row["value"] for row in csv_rows(Path("out.csv")) if row["measure"] == measure]


def sheet(name):
    return CalamineWorkbook.from_path("out.xlsx").get_sheet_by_name(name).to_python()


@each_job
def test_the_csv_and_the_json_give_what_each_file_gives_alone(job):
    first, second = alone(job, "first.csv"), alone(job, "second.csv")
    key = JOBS[job][3]
    result = analyze(job, *VALIDATE)
    assert first != pytest.approx(second)
    assert result["classifiers"][0][job][key]["value"] == first
    assert result["validation"]["classifiers"][0][job][key]["value"] == second
    assert list(map(float, in_csv(f"{job}.{key}"))) == [first]
    assert list(map(float, in_csv(f"validation.{job}.{key}"))) == [second]


def test_the_figure_that_was_judged_is_in_the_csv():
    analyze("graded", *VALIDATE, "--require", "exact>=70%")
    assert in_csv("acceptance.checks.observed") == in_csv("validation.graded.exact") == [str(15 / 20)]
    assert in_csv("graded.exact") == [str(34 / 40)]


@pytest.mark.parametrize(
    ("job", "name"), [("hit_rate", "Hit rate"), ("transfer", "Carry a cut-off"), ("graded", "Grades")]
)
def test_a_jobs_sheet_has_each_cohort_under_its_name(job, name):
    expected = {"Pilot": alone(job, "first.csv"), "Repeat": alone(job, "second.csv")}
    analyze(job, *VALIDATE, "--xlsx", "out.xlsx")
    found = {}
    cohort = None
    for row in sheet(name):
        if named := re.search(r"(\w+) cohort$", str(row[0])):
            cohort = named[1]
        if row[0] in ("C95", "Slope", "Weighted kappa"):
            found[cohort] = row[1 if job == "transfer" else 2]
    assert found == pytest.approx(expected)


def test_the_sheet_of_thresholds_has_the_validation_rows():
    analyze("transfer", *VALIDATE, "--xlsx", "out.xlsx")
    values = {row[3]: row[4] for row in sheet("Thresholds")}
    assert (values["transfer.cases"], values["validation.transfer.cases"]) == (30, 24)


@pytest.mark.parametrize(
    ("job", "first", "second"),
    [
        ("hit_rate", "19 of 20", "22 of 24"),
        ("transfer", "Specimens fitted: 30", "Specimens fitted: 24"),
        ("graded", "34 of 40", "15 of 20"),
    ],
)
def test_the_terminal_names_each_cohort(job, first, second, capsys):
    analyze(job, *VALIDATE)
    _, pilot, repeat = re.split("In the (?:Pilot|Repeat) cohort:", capsys.readouterr().out)
    assert first in pilot
    assert second in repeat
    assert "second.csv" in repeat


@pytest.mark.parametrize(
    ("job", "wanted"),
    [
        ("hit_rate", ["{} cohort. Hit rate against Level"]),
        ("transfer", ["{} cohort. New against Old", "Calls that would change: New, {} cohort"]),
        ("graded", ["Agreement, {} cohort", "), {} cohort"]),
    ],
)
def test_the_reports_say_whose_each_figure_and_list_is(job, wanted):
    analyze(job, *VALIDATE, "--pdf", "out.pdf", "--docx", "out.docx")
    with zipfile.ZipFile("out.docx") as word:
        in_word = re.sub("<[^>]+>", "", word.read("word/document.xml").decode())
    for text in (" ".join(pdf_pages(Path("out.pdf").read_bytes())), in_word):
        phrases = [phrase.format(cohort) for phrase in wanted for cohort in ("Pilot", "Repeat")]
        assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize(("which", "cohort"), [("first", "Pilot"), ("second", "Repeat")])
def test_a_poor_fit_is_told_of_the_cohort_that_has_it(which, cohort):
    zigzag = panel({2: 2, 4: 20, 8: 5, 16: 23, 32: 14, 64: 24})
    notices = analyze("hit_rate", *VALIDATE, **{which: zigzag})["notices"]
    assert [notice["message"].split(":")[0] for notice in notices if notice["code"] == "poor-fit"] == [
        f"{cohort} cohort"
    ]


def test_a_bias_from_the_first_cohort_is_not_put_down_to_the_second(capsys):
    # New is 1.2 times Old in the first file, and 1.3 in the second: 20% from the old cut-off, and 8% from the new.
    result = analyze("transfer", *VALIDATE, "--require", "bias<=15%")
    assert result["acceptance"]["checks"][0]["observed"] == pytest.approx(0.2, abs=0.01)
    (headline,) = (line for line in capsys.readouterr().out.splitlines() if "its criterion" in line)
    assert headline.endswith("across both cohorts")


@each_job
def test_a_bench_job_exports_no_area_under_a_curve(job):
    result = analyze(job, *VALIDATE)
    for test in (*result["classifiers"], *result["validation"]["classifiers"]):
        assert test["auc"] == dict.fromkeys(("value", "low", "high", "se", "p", "method"))
        assert test["average_precision"] is None
    for measure in ("auc", "se", "p", "average_precision"):
        assert in_csv(measure) == in_csv(f"validation.{measure}") == [""]


def test_nor_the_areas_of_a_comparison_or_of_groups():
    header, *rows = METHODS.splitlines()
    place = header.split(",").index("New")
    wider = [f"{row},{row.split(',')[place]},{'AB'[number % 2]}" for number, row in enumerate(rows)]
    result = analyze(
        "transfer", "--score", "Other", "--group", "Site", first="\n".join([f"{header},Other,Site", *wider])
    )
    assert len(result["classifiers"]) == 2
    assert (result["comparisons"], result["groups"]) == ([], None)


def test_a_report_with_no_room_for_every_changed_call_keeps_the_gravest():
    crowded = "".join(f"{1.2 * old:.3f},{old}\n" for old in (4.2 + step / 20 for step in range(14)))
    analyze("transfer", "--pdf", "out.pdf", first=f"{METHODS}{crowded}<0.5,13.7\n")
    text = " ".join(pdf_pages(Path("out.pdf").read_bytes()))
    assert "more, less grave than these" in text
    assert "13.7 <0.5 → negative → negative" in text


@each_job
def test_the_first_page_counts_the_cases_of_both_cohorts(job):
    analyze(job, *VALIDATE, "--pdf", "out.pdf")
    rows = len(JOBS[job][1].splitlines()) - 1
    assert f"Repeat cohort: {rows} rows" in pdf_pages(Path("out.pdf").read_bytes())[0]


def test_nor_an_area_that_was_asked_for_and_is_left_out():
    test = analyze("transfer", "--partial", "spec:0.9")["classifiers"][0]
    assert test["partial_auc"] == dict.fromkeys(("value", "low", "high", "standardized"))
    assert {row["value"] for row in csv_rows(Path("out.csv")) if "auc" in row["measure"]} == {""}


def test_replicates_that_were_set_aside_are_exported_though_the_others_have_no_miss():
    rows = [*["50,Detected,A"] * 20, *["50,Detected,B"] * 17, *["50,Not detected,B"] * 3]
    reports = "--pdf", "out.pdf", "--xlsx", "out.xlsx"
    result = analyze(
        "hit_rate", "--validate-where", 'Site = "B"', *reports, first="\n".join(["Level,Result,Site", *rows])
    )
    assert result["validation"]["classifiers"][0]["hit_rate"]["levels"][0]["hits"] == 17
    assert (in_csv("hit_rate.levels.hits"), in_csv("validation.hit_rate.levels.hits")) == (["20"], ["17"])
