"""The command line stops where the program doubts its own reading, and each answer gives the right figures."""

import json
import math
import random
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from tests.support import csv_rows, pairwise_auc, pdf_pages, table_text

TRUTH = [1, 0, 0] * 20
_random = random.Random(3)
X = [round(_random.gauss(10 + 3 * ill, 2), 1) for ill in TRUTH]
CODED = [*X[:-1], -99]


@pytest.fixture
def results(analyze):
    def results(*words, **how):
        status, printed, errors = analyze(*words, "--json", "-", **how)
        assert status == 0, errors
        return json.loads(printed)

    return results


@pytest.fixture
def refusal(analyze):
    def refusal(*words, **how):
        status, _, errors = analyze(*words, **how)
        assert status == 2
        return errors

    return refusal


def save(name="data.csv", truth=TRUTH, **columns):
    Path(name).write_text(table_text(truth, **columns))


def auc(result):
    return result["classifiers"][0]["auc"]["value"]


def is_auc_of(truth, scores):
    return pytest.approx(float(pairwise_auc(truth, scores)))


def test_a_code_stops_the_run_and_names_both_ways_out(refusal):
    save(x=CODED)
    errors = refusal()
    for words in ("data.csv", "[codes]", '--treat "-99=missing"', "--answer codes=keep"):
        assert words in errors


def test_a_code_that_is_set_as_missing_needs_no_answer(results):
    save(x=CODED)
    result = results("--treat=-99=missing")
    assert auc(result) == is_auc_of(TRUTH[:-1], X[:-1])
    assert result["answers"] == []


def test_an_answer_is_printed_and_saved(results):
    save(x=CODED)
    result = results("--answer", "codes=keep", "--save", "kept.rocv", "--pdf", "report.pdf")
    assert auc(result) == is_auc_of(TRUTH, CODED)
    assert result["answers"] == [{"code": "codes", "choice": "keep"}]
    assert "Answer: It is a real result" in " ".join(pdf_pages(Path("report.pdf").read_bytes()))
    assert results(file="kept.rocv", columns=())["answers"] == result["answers"]


def test_an_answer_to_no_question_is_not_recorded(results):
    save(x=X)
    assert results("--answer", "codes=keep")["answers"] == []


def test_a_saved_answer_does_not_settle_another_code_in_a_later_file(results, refusal):
    save(x=CODED)
    save("second.csv", x=[*X[:-1], 999])
    results("--answer", "codes=keep", "--save", "kept.rocv")
    assert "In second.csv: “x” has 999" in refusal("--validate", "second.csv", file="kept.rocv", columns=())


@pytest.mark.parametrize("answer", ["codes=maybe", "colds=keep", "codes"])
def test_a_mistyped_answer_is_refused(refusal, answer):
    assert "--answer" in refusal("--answer", answer) or "is no answer" in refusal("--answer", answer)


@pytest.mark.parametrize(
    "columns",
    [
        ("--truth", "truth", "--compute", "r=coded / 2", "--score", "r"),
        ("--truth", "truth", "--score", "x", "--where", "coded < 12"),
        ("--truth", "truth", "--panel", "Both", "coded", "x"),
        ("--truth", "coded", "--positive", ">=11", "--score", "x"),
        ("--truth", "truth", "--score", "coded", "--id", "pair", "--replicates", "mean"),
    ],
)
def test_a_code_is_asked_about_wherever_it_enters(refusal, columns):
    save(x=X[::-1], coded=CODED, pair=[f"{ill}-{row // 6}" for row, ill in enumerate(TRUTH)])
    assert "[codes]" in refusal(columns=columns)


def test_a_code_in_a_column_that_is_not_used_raises_nothing(results):
    save(x=X, coded=CODED, pair=[f"{ill}-{row // 6}" for row, ill in enumerate(TRUTH)])
    assert results("--id", "pair", "--replicates", "mean")["answers"] == []


def test_a_code_in_a_batch_is_never_called_unasked(analyze, refusal):
    save(x=X)
    Path("batch.csv").write_text("x\n14.2\n999\n7.5\n")
    assert "[codes]" in refusal("--apply", "batch.csv")
    analyze("--apply", "batch.csv", "--treat", "999=missing", "--threshold", "x>=11", "--calls", "calls.csv")
    assert [row["call"] for row in csv_rows(Path("calls.csv"))] == ["positive", "no result", "negative"]


def test_a_treatment_that_matches_a_panels_term_is_in_use(results):
    save(coded=CODED)
    result = results("--treat=-99=missing", columns=("--truth", "truth", "--panel", "Model", "coded"))
    assert "unused-option" not in [notice["code"] for notice in result["notices"]]


def test_a_word_after_a_few_numbers(results, refusal):
    save(x=["0 error", "3 error", *X[2:]])
    assert '--treat "error=missing"' in refusal()
    assert auc(results("--treat", "error=missing")) == is_auc_of(TRUTH[2:], X[2:])


def test_a_point_that_may_separate_thousands(results, refusal):
    Path("data.csv").write_text("truth;x\n1;1.250\n1;900\n0;600\n0;700\n")
    assert "[decimal]" in refusal()
    assert auc(results("--decimal", ",")) == 1
    assert auc(results("--answer", "decimal=keep")) == 0.5


def test_sums_at_the_foot(results, refusal):
    rows = "".join(f"{ill},{well}\n" for ill, well in zip(X[:20], X[20:40], strict=True))
    Path("data.csv").write_text(f"ill,well\n{rows},\n215.5,220.1\n")
    columns = "--columns", "ill,well"
    assert "[foot-rows]" in refusal(columns=columns)
    result = results("--answer", "foot-rows=leave-out", columns=columns)
    assert auc(result) == is_auc_of([1] * 20 + [0] * 20, X[:40])
    assert result["answers"] == [{"code": "foot-rows", "choice": "leave-out"}]


def test_a_last_case_with_its_own_id_is_no_sum(results):
    rows = "".join(f"S{row},{ill},{x}\n" for row, (ill, x) in enumerate(zip(TRUTH, X, strict=True)))
    Path("data.csv").write_text(f"Sample ID,truth,x\n{rows},,\nS99,1,12.5\n")
    assert results()["classifiers"][0]["positives"] == 21


def hiding(name, hidden):
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("truth", "x"), *zip(TRUTH, X, strict=True)]):
            sheet.write_row(row, 0, cells)
            sheet.set_row(row, None, None, {"hidden": row in hidden})


def test_hidden_rows(results, refusal):
    hiding("data.xlsx", {1, 2, 3})
    assert "hides 3 rows of its table (rows 2, 3 and 4)" in refusal(file="data.xlsx")
    assert auc(results("--answer", "hidden-rows=keep", file="data.xlsx")) == is_auc_of(TRUTH, X)
    assert auc(results("--answer", "hidden-rows=leave-out", file="data.xlsx")) == is_auc_of(TRUTH[3:], X[3:])


@pytest.mark.parametrize("flag", ["--append", "--validate"])
def test_hidden_rows_of_another_file(results, refusal, flag):
    save(x=X)
    hiding("other.xlsx", {1, 2, 3})
    assert "other.xlsx hides 3 rows" in refusal(flag, "other.xlsx")
    result = results(flag, "other.xlsx", "--answer", "hidden-rows=leave-out", "--answer", "same-cases=keep")
    test = (result["validation"] or result)["classifiers"][0]
    assert test["positives"] + test["negatives"] == {"--append": 117, "--validate": 57}[flag]


def test_ids_that_a_spreadsheet_rounded(results, refusal):
    save(x=X, SampleID=[f"2.0456{row % 9}E+11" for row in range(60)])
    assert "[rounded-ids]" in refusal("--id", "SampleID", "--replicates", "mean")
    result = results("--id", "SampleID", "--replicates", "mean", "--answer", "rounded-ids=ignore")
    assert auc(result) == is_auc_of(TRUTH, X)
    assert result["settings"]["cluster"] is None


def test_pooled_tests_and_each_way_to_settle_them(results, refusal):
    save(x=X, Analyte=["CRP"] * 30 + ["PCT"] * 30)
    assert "--where 'Analyte = \"CRP\"'" in refusal()
    assert auc(results("--where", 'Analyte = "CRP"')) == is_auc_of(TRUTH[:30], X[:30])
    assert [group["name"] for group in results("--group", "Analyte")["groups"]] == ["CRP", "PCT"]


def test_readers_are_pooled_only_where_they_read_the_same_cases(results, refusal):
    readers = ["Ames"] * 30 + ["Byrd"] * 30
    save(x=X, Reader=readers, PatientID=[f"P{row % 30}" for row in range(60)])
    assert "[pooled-tests]" in refusal()
    save(x=X, Reader=readers, PatientID=[f"P{row}" for row in range(60)])
    assert results()["answers"] == []


def test_a_test_that_points_the_wrong_way_gives_no_verdict_or_calls_unasked(results, refusal):
    save(x=[-x for x in X])
    Path("batch.csv").write_text("x\n-14.2\n-7.5\n")
    assert '--lower "x"' in refusal("--require", "auc>=0.5")
    assert "[below-chance]" in refusal("--apply", "batch.csv")
    assert auc(results()) < 0.5
    assert auc(results("--apply", "batch.csv", "--lower", "x")) == is_auc_of(TRUTH, X)


RISKS = [round(1 / (1 + math.exp(11.5 - x)), 3) for x in X]


def calibration(result):
    return result["classifiers"][0]["calibration"]


def test_one_risk_above_one(results, refusal):
    save(x=[*RISKS[:-1], 1.2])
    assert "[risk-scale]" in refusal("--risk", "x")
    as_fractions = calibration(results("--risk", "x", "--answer", "risk-scale=fractions"))
    assert as_fractions["observed_expected"] == pytest.approx(sum(TRUTH[:-1]) / sum(RISKS[:-1]))
    as_percent = calibration(results("--risk", "x", "--answer", "risk-scale=percent"))
    assert as_percent["observed_expected"] == pytest.approx(100 * sum(TRUTH) / (sum(RISKS[:-1]) + 1.2))


def test_risks_with_a_percent_sign_are_in_percent_however_small(results):
    save(x=[f"{risk}%" for risk in RISKS])
    assert calibration(results("--risk", "x"))["observed_expected"] == pytest.approx(100 * sum(TRUTH) / sum(RISKS))


def test_certain_risks_have_no_say_in_the_slope(results):
    save(x=RISKS)
    without = calibration(results("--risk", "x"))
    save(truth=[*TRUTH, 1, 0], x=[*RISKS, 0, 1])
    calibrated = calibration(results("--risk", "x"))
    assert calibrated["slope"] == pytest.approx(without["slope"])
    assert calibrated["intercept"] == pytest.approx(without["intercept"])
    assert calibrated["certain"] == without["certain"] + 2


def test_counts_are_never_averaged(refusal):
    save(x=X, n=[2] * 60, tube=[row // 2 for row in range(60)])
    assert "--count" in refusal("--count", "n", "--id", "tube", "--replicates", "mean")


def test_a_file_is_not_appended_to_itself(refusal):
    assert "count twice" in refusal("--append", "data.csv")


def test_repeated_patients_become_clusters(results):
    save(truth=TRUTH * 3, x=X * 3, PatientID=[f"P{row}" for row in range(60)] * 3, Tube=range(180))
    thrice = results("--id", "Tube")
    singly = results("--answer", "repeated-ids=keep")
    save(x=X)
    once = results()["classifiers"][0]["auc"]["se"]
    assert thrice["settings"]["cluster"] == "PatientID"
    assert thrice["classifiers"][0]["auc"]["se"] == pytest.approx(once)
    assert singly["classifiers"][0]["auc"]["se"] < once / 1.7
    assert singly["answers"] == [{"code": "repeated-ids", "choice": "keep"}]


def test_repeated_patients_in_the_validation_file_alone_become_clusters(results):
    save(x=X, PatientID=[f"P{row}" for row in range(60)])
    save("second.csv", TRUTH * 3, x=X * 3, PatientID=[f"Q{row}" for row in range(60)] * 3)
    result = results("--validate", "second.csv")
    validation_se = result["validation"]["classifiers"][0]["auc"]["se"]
    assert validation_se == pytest.approx(result["classifiers"][0]["auc"]["se"])


def test_a_rare_repeat_only_gets_the_notice(results):
    save(x=X, PatientID=[f"P{row % 59}" for row in range(60)])
    result = results()
    assert result["settings"]["cluster"] is None
    assert "repeated-ids" in [notice["code"] for notice in result["notices"]]


@pytest.mark.parametrize("placeholder", ["NL", "0", "999999", "control"])
def test_each_row_of_a_placeholder_stands_alone(results, placeholder):
    patients = [f"P{row // 2}" for row in range(40)]
    save(x=X, PatientID=patients + [placeholder] * 20)
    shared = results()
    save(x=X, PatientID=patients + [f"Q{row}" for row in range(20)])
    assert shared["classifiers"][0]["auc"] == results()["classifiers"][0]["auc"]


def test_swapped_labels_are_named_as_a_way_out(refusal):
    save(x=[-x for x in X])
    assert '--positive "0" --negative "1"' in refusal("--require", "auc>=0.5")


@pytest.mark.parametrize("codes", [(999, 666, 666), (9999, 7777, 555), (99, 98), (-9, -8, -7), (333, 333)])
def test_one_code_does_not_hide_another(results, refusal, codes):
    save(x=[*X[: -len(codes)], *codes])
    treats = []
    for _ in set(codes):
        treats.append("--treat=" + refusal(*treats).split('--treat "')[1].split('"')[0])
    assert auc(results(*treats)) == is_auc_of(TRUTH[: -len(codes)], X[: -len(codes)])


def test_one_outlier_of_equal_digits_is_no_code(results):
    save(x=[*X[:-1], 111])
    assert results()["answers"] == []


def test_rows_that_one_copy_of_a_file_left_out_are_asked_about_in_another(results, refusal):
    hiding("data.xlsx", {1, 2, 3})
    Path("copy.xlsx").write_bytes(Path("data.xlsx").read_bytes())
    results("--answer", "hidden-rows=leave-out", "--save", "kept.rocv", file="data.xlsx")
    project = {"file": "kept.rocv", "columns": ()}
    assert "[hidden-rows]" in refusal("--validate", "copy.xlsx", **project)
    result = results(
        "--validate", "copy.xlsx", "--answer", "hidden-rows=leave-out", "--answer", "same-cases=keep", **project
    )
    assert result["validation"]["classifiers"][0]["negatives"] == TRUTH[3:].count(0)


REMARK = "ring RELATIVE on 555 0100"


def text_of(name):
    if name.endswith(".pdf"):
        return " ".join(pdf_pages(Path(name).read_bytes()))
    if not zipfile.is_zipfile(name):
        return Path(name).read_text(encoding="utf-8")
    with zipfile.ZipFile(name) as archive:
        return " ".join(archive.read(member).decode(errors="replace") for member in archive.namelist())


@pytest.mark.parametrize(
    ("column", "flags"),
    [
        *(([*X[:-1], REMARK], ("--treat", f"{REMARK}={how}")) for how in ("missing", "high", "low")),
        ([*X[:-1], REMARK], ("--invalid", REMARK)),
        ([*X[:-1], "5 RELATIVE"], ("--treat", "RELATIVE=high")),
        ([*("pos" if x > 11 else "neg" for x in X[:-1]), REMARK], ("--treat", f"{REMARK}=high")),
        ([*X[:-1], REMARK], ("--treat", f"{REMARK}=high", "--where", "n < 59")),
    ],
)
def test_free_text_that_is_treated_stays_out_of_exports(results, column, flags):
    save(x=column, n=range(60))
    files = {"--pdf": "out.pdf", "--xlsx": "out.xlsx", "--docx": "out.docx", "--csv": "out.csv"}
    result = results(*flags, *(word for pair in files.items() for word in pair))
    assert "RELATIVE" not in json.dumps(result)
    assert [name for name in files.values() if "RELATIVE" in text_of(name)] == []
    assert "the text in row 61 of x" in " ".join(text_of("out.pdf").split())


def test_a_copy_to_share_keeps_the_rank_of_free_text_but_not_its_words(results):
    save(x=[*X[:-1], REMARK])
    results("--treat", f"{REMARK}=high", "--share", "copy.rocv")
    assert "RELATIVE" not in text_of("copy.rocv")
    assert auc(results(file="copy.rocv", columns=())) == is_auc_of(TRUTH, [*X[:-1], 1000])


def test_a_treated_word_in_three_cells_is_quoted(results):
    save(x=[*X[:-3], "XQZ", "xqz", "XQZ"])
    results("--treat", "XQZ=missing", "--pdf", "out.pdf")
    assert "“XQZ” is missing" in " ".join(text_of("out.pdf").split())


@pytest.mark.parametrize(("last", "is_named"), [(REMARK, True), ("Smith", True), ("haemolysed", False), ("<2", False)])
def test_a_project_says_that_it_holds_free_text(analyze, last, is_named):
    save(x=[*X[:-1], last])
    assert ("free text in “x”" in analyze("--save", "kept.rocv")[2]) == is_named
