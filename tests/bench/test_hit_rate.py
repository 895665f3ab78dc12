"""Dilution panels as laboratories write them, from the command line."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from rocviewer.analyses.hit_rate.compute import detection_of
from rocviewer.analyses.hit_rate.options import HIT_RATE
from rocviewer.analyses.hit_rate.present import HitRates
from rocviewer.analyses.hit_rate.sentences import observed
from rocviewer.cli.analyze import run
from rocviewer.data.columns.guess import survey
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.offers import merging_offer
from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from tests.support import csv_rows, pdf_pages, source_of, study_of, view_of

HITS = {0: 0, 2: 2, 4: 7, 8: 13, 16: 18, 32: 20}
COUNTS = [(level, hits, 20) for level, hits in HITS.items()]
COLUMNS = ["--truth", "Result", "--score", "Level"]
BY_CT = ["--truth", "Ct", "--positive", "<=38", "--score", "Level"]


def panel(hits=HITS, header="Level,Result", hit="Detected", miss="Not detected"):
    rows = (f"{level},{hit if place < count else miss}\n" for level, count in hits.items() for place in range(20))
    return f"{header}\n{''.join(rows)}"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer(text, *flags, columns=COLUMNS):
    Path("a.csv").write_text(text)
    assert run(["a.csv", *columns, "--hit-rate", *flags, "--json", "a.json"]) == 0
    return json.loads(Path("a.json").read_bytes())


def rates(result):
    return result["classifiers"][0]["hit_rate"]


def counts(result):
    return [(level["level"], level["hits"], level["replicates"]) for level in rates(result)["levels"]]


def codes(result):
    return {notice["code"] for notice in result["notices"]}


def refusal(capsys, text, *flags):
    Path("a.csv").write_text(text)
    assert run(["a.csv", *flags, "--hit-rate"]) == 2
    return capsys.readouterr().err


def test_a_row_for_each_replicate():
    result = answer(panel(), "--require", "c95<=40")
    assert counts(result) == COUNTS
    assert rates(result)["lowest_95"] == 32
    assert result["acceptance"]["outcome"] == "meets"
    assert codes(result) == set()


def test_a_study_that_did_not_ask_has_no_trace_of_it():
    Path("a.csv").write_text(panel())
    assert run(["a.csv", *COLUMNS, "--json", "a.json"]) == 0
    assert "hit_rate" not in Path("a.json").read_text()


SUMMARIES = {
    "counts": (
        "Level,Result,n\n" + "".join(f"{at},pos,{hits}\n{at},neg,{20 - hits}\n" for at, hits in HITS.items()),
        [*COLUMNS, "--count", "n"],
    ),
    "two columns": (
        "Level,Tested,Detected\n" + "".join(f"{at},20,{hits}\n" for at, hits in HITS.items()),
        ["--score", "Level", "--hits", "Detected", "--out-of", "Tested"],
    ),
    "fractions": (
        "Level,Hits\n" + "".join(f"{at},{hits}/20\n" for at, hits in HITS.items()),
        ["--score", "Level", "--hits", "Hits"],
    ),
}


@pytest.mark.parametrize("layout", SUMMARIES)
def test_a_summary_gives_the_same_and_survives_saving_and_sharing(layout):
    text, columns = SUMMARIES[layout]
    expected = rates(answer(panel()))
    assert rates(answer(text, "--save", "a.rocv", "--share", "b.rocv", columns=columns)) == expected
    for project in ("a.rocv", "b.rocv"):
        assert run([project, "--json", "b.json"]) == 0
        assert rates(json.loads(Path("b.json").read_bytes())) == expected


@pytest.mark.parametrize(("cell", "words"), [("21/20", "more hits than"), ("95%", "Write it as 19/20"), ("", "empty")])
def test_a_summary_with_a_bad_cell_is_refused_with_its_row(capsys, cell, words):
    error = refusal(capsys, f"Level,Hits\n1,3/20\n2,{cell}\n4,20/20\n", "--score", "Level", "--hits", "Hits")
    assert words in error
    assert "row 3" in error


@pytest.mark.parametrize("miss", ["Undetermined", "", "N/A", "0", "39.5", ">35", "no signal at all"])
@pytest.mark.parametrize("treat", [[], ["--treat", "Undetermined=missing"], ["--treat", "Undetermined=low"]])
def test_a_replicate_without_a_signal_is_a_miss(miss, treat):
    text = panel(header="Level,Ct", hit="33.1", miss=miss) + "8,Invalid\n8,Undetermined\n"
    result = answer(text, *treat, columns=BY_CT)
    assert counts(result) == [(level, hits, 20 + (level == 8)) for level, hits in HITS.items()]
    assert [level["invalid"] for level in rates(result)["levels"]] == [0, 0, 0, 1, 0, 0]


def test_a_copy_to_share_keeps_the_replicates_without_a_signal():
    answer(panel(header="Level,Ct", hit="33.1", miss=""), "--share", "b.rocv", columns=BY_CT)
    assert run(["b.rocv", "--json", "b.json"]) == 0
    assert counts(json.loads(Path("b.json").read_bytes())) == COUNTS


def test_an_equivocal_result_is_a_miss_and_a_failed_run_is_left_out():
    result = answer(panel() + "32,Equivocal\n32,Invalid\n32,\n32,IC fail\n", "--invalid", "IC fail")
    assert counts(result)[-1] == (32, 20, 21)
    assert rates(result)["levels"][-1]["invalid"] == 3
    assert "unused-option" not in codes(result)


def test_replicates_that_are_set_aside_leave_the_table():
    replicates = product((1, 2), ("Detected", "Not detected"), (1, 2, 3))
    rows = "".join(f"{level},{result},{day}\n" for level, result, day in replicates)
    result = answer(f"Level,Result,Day\n{rows}", "--validate-where", "Day = 3")
    assert [(level["hits"], level["replicates"]) for level in rates(result)["levels"]] == [(2, 4), (2, 4)]


def test_switching_it_on_and_off_reads_the_results_again():
    labels = {"positive": ("Detected",), "negative": ("Not detected",)}
    study = study_of(panel() + "32,Equivocal\n", truth="Result", scores=("Level",), **labels)
    switched_on = HIT_RATE.apply(study, True)
    assert switched_on.dataset.negatives == 61
    assert HIT_RATE.clear(switched_on).dataset.negatives == 60


@pytest.mark.parametrize(
    ("hits", "words"),
    [
        ({1: 0, 10: 20, 100: 20}, "Under two levels"),
        ({1: 18, 10: 10, 100: 1}, "falls"),
        ({1: 10, 10: 9, 100: 11}, "does not clearly rise"),
        ({-2: 2, 1: 10, 2: 19}, "negative level"),
        ({"<1": 2, 2: 10, 4: 19}, "a word or a limit"),
        ({"≤1": 2, 2: 10, 4: 19}, "only a limit"),
        ({"Stock": 20, 1: 2, 2: 10, 4: 19}, "a word or a limit"),
        ({"1:10": 19, "1:100": 10, "1:1000": 2}, "holds dilutions"),
        ({level: level // 2 for level in range(1, 40)}, "39 different values"),
    ],
)
def test_a_reason_stands_in_place_of_a_fit_and_no_criterion_is_met(hits, words):
    result = answer(panel(hits), "--require", "c95<=1e6", "--pdf", "a.pdf", "--xlsx", "a.xlsx", "--csv", "b.csv")
    assert words in rates(result)["reason"]
    assert rates(result)["c95"]["value"] is None
    assert not result["acceptance"]["passed"]
    assert words in " ".join(pdf_pages(Path("a.pdf").read_bytes()))


def test_levels_that_are_logs_are_not_logged_twice():
    text = panel({1: 2, 2: 10, 3: 19}, "log10 copies,Result")
    assert "logarithm" in rates(answer(text, columns=["--truth", "Result", "--score", "log10 copies"]))["reason"]
    columns = ["--truth", "Result", "--compute", "Level=10^[log10 copies]", "--score", "Level"]
    assert rates(answer(text, columns=columns))["c95"] == rates(answer(panel({10: 2, 100: 10, 1000: 19})))["c95"]


@pytest.mark.parametrize(
    ("hits", "code"), [({1: 2, 2: 8, 4: 14}, "extrapolated"), ({1: 0, 2: 2, 4: 20, 8: 20, 16: 17, 32: 20}, "poor-fit")]
)
def test_a_limit_that_the_panel_has_not_shown_meets_no_criterion(hits, code):
    result = answer(panel(hits), "--require", "c95<=1e6")
    assert rates(result)["c95"]["value"] < 1e6
    assert code in codes(result)
    assert not result["acceptance"]["passed"]


def test_blanks_stay_out_of_the_fit_and_their_hits_are_told():
    result = answer(panel(HITS | {0: 3}))
    assert rates(result)["c95"] == rates(answer(panel()))["c95"]
    assert "blank-hits" in codes(result)


def test_a_panel_without_a_hit_says_where_the_limit_lies(capsys):
    assert "No replicate was detected" in refusal(capsys, panel({10: 0, 20: 0}), *COLUMNS)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (panel({50: 20}), COLUMNS),
        (panel({50: 20, 100: 20}, "Level,Ct", "33.1"), BY_CT),
        ("Level,Hits\n50,20/20\n", SUMMARIES["fractions"][1]),
    ],
)
def test_a_panel_without_a_miss_has_a_reason_and_a_report(text, columns):
    outputs = ["--pdf", "a.pdf", "--csv", "b.csv", "--xlsx", "a.xlsx", "--docx", "a.docx", "--save", "a.rocv"]
    result = answer(text, *outputs, "--share", "b.rocv", columns=columns)
    assert rates(result)["lowest_95"] == 50
    assert "Every replicate was detected" in rates(result)["reason"]
    assert "20 of 20" in pdf_pages(Path("a.pdf").read_bytes())[0]
    assert codes(result) == set()
    for project in ("a.rocv", "b.rocv"):
        assert run([project, "--json", "b.json"]) == 0
        assert rates(json.loads(Path("b.json").read_bytes())) == rates(result)


@pytest.mark.parametrize(("first", "second"), [(HITS, {50: 20}), ({50: 20}, HITS)])
def test_either_cohort_may_lack_a_miss(first, second):
    Path("second.csv").write_text(panel(second))
    result = answer(panel(first), "--validate", "second.csv", "--pdf", "a.pdf", "--xlsx", "a.xlsx", "--csv", "b.csv")
    assert rates(result["validation"])["lowest_95"] == max(second)


def two_lots():
    """Lot B needs twice the level of lot A."""
    lots = {"A": HITS, "B": {2 * level: hits for level, hits in HITS.items()}}
    return panel(
        {f"{lot},{level}": hits for lot, hits_by_level in lots.items() for level, hits in hits_by_level.items()},
        "Lot,Level,Result",
    )


@pytest.mark.parametrize("flags", [["--group", "Lot"], ["--answer", "pooled-lots=each"]])
def test_the_verdict_goes_by_the_worst_lot(flags):
    alone = rates(answer(panel()))["c95"]["value"]
    result = answer(two_lots(), *flags, "--require", f"c95<={1.9 * alone}", "--pdf", "a.pdf", "--share", "b.rocv")
    assert [lot["c95"]["value"] for lot in rates(result)["lots"]] == pytest.approx([alone, 2 * alone])
    assert result["acceptance"]["checks"][0]["observed"] == pytest.approx(2 * alone)
    assert not result["acceptance"]["passed"]
    assert "withheld" not in codes(result)
    assert "Lot B, the worst of 2" in pdf_pages(Path("a.pdf").read_bytes())[0]
    assert run(["b.rocv", "--json", "b.json"]) == 0
    assert rates(json.loads(Path("b.json").read_bytes())) == rates(result)


def test_lots_are_pooled_only_on_request(capsys):
    assert "pooled-lots" in refusal(capsys, two_lots(), *COLUMNS)
    assert rates(answer(two_lots(), "--answer", "pooled-lots=keep"))["lots"] == []


# At a rate of 5%, 3 or more of 20 has a chance of 0.075, and 4 or more of 0.016.
@pytest.mark.parametrize(("hits", "passes"), [(3, True), (4, False)])
def test_no_limit_is_met_where_blanks_are_clearly_detected(hits, passes):
    assert answer(panel(HITS | {0: hits}), "--require", "c95<=40")["acceptance"]["passed"] == passes


@pytest.mark.parametrize("word", ["NTC", "blank", "Negative control"])
def test_a_level_named_as_a_blank_is_one(word):
    assert counts(answer(panel({level or word: hits for level, hits in HITS.items()}))) == COUNTS


def test_a_level_that_is_a_log_is_printed_as_one_and_its_zero_is_no_blank(capsys):
    Path("a.csv").write_text(panel({0: 3, 1.5: 9, 2.5: 19}, "Log10 copies/mL,Result"))
    assert run(["a.csv", "--truth", "Result", "--score", "Log10 copies/mL", "--hit-rate"]) == 0
    printed = capsys.readouterr().out
    assert "From 2.5 log10 copies/mL on" in printed
    assert "No blanks were tested" in printed


def test_runs_are_allowed_for_but_the_name_of_a_pool_is_no_cluster():
    lines = panel().splitlines()[1:]
    text = "Level,Result,Run,Sample ID\n"
    text += "".join(f"{line},{place % 20 // 4},P{place // 20}\n" for place, line in enumerate(lines))
    plain = rates(answer(panel()))
    assert rates(answer(text)) == plain
    assert rates(answer(text, "--cluster", "Sample ID")) == plain
    by_run = rates(answer(text, "--cluster", "Run"))
    assert by_run["c95"]["high"] > 1.5 * plain["c95"]["high"]
    assert by_run["levels"][3]["rate"]["low"] < plain["levels"][3]["rate"]["low"] - 0.1


def test_a_second_panel_is_the_one_that_is_judged():
    Path("second.csv").write_text(panel({2 * level: hits for level, hits in HITS.items()}, "Level,Ct", "30", ""))
    text = panel(header="Level,Ct", hit="33.1", miss="Undetermined")
    assert answer(text, "--require", "c95<=30", columns=BY_CT)["acceptance"]["passed"]
    assert not answer(text, "--require", "c95<=30", "--validate", "second.csv", columns=BY_CT)["acceptance"]["passed"]


def test_a_second_summary_is_counted_as_the_first_was(capsys):
    text, columns = SUMMARIES["fractions"]
    Path("second.csv").write_text("Level,Hits\n" + "".join(f"{2 * at},{hits}/20\n" for at, hits in HITS.items()))
    result = answer(text, "--require", "c95<=30", "--validate", "second.csv", columns=columns)
    assert f"is not met: it is {2 * rates(result)['c95']['value']:.1f}" in capsys.readouterr().out


def test_with_weights_it_is_withheld_and_no_criterion_is_met():
    text = panel(header="Level,Result,W", hit="Detected,1", miss="Not detected,2")
    result = answer(text, "--weight", "W", "--require", "c95<=1e6")
    assert rates(result) is None
    assert not result["acceptance"]["passed"]


def test_no_batch_is_called_by_a_level(capsys):
    Path("batch.csv").write_text("Level\n1\n5\n")
    assert "no threshold" in refusal(capsys, panel(), *COLUMNS, "--apply", "batch.csv", "--calls", "calls.csv")


def test_every_output_has_the_limit():
    outputs = ["--pdf", "a.pdf", "--csv", "b.csv", "--xlsx", "a.xlsx", "--docx", "a.docx", "--level-for", "90%"]
    limit = rates(answer(panel(), *outputs))["c95"]["value"]
    pages = pdf_pages(Path("a.pdf").read_bytes())
    assert len(pages) <= 2
    assert f"The limit of detection (C95) is {limit:.1f}" in pages[0]
    assert "C90" in pages[0]
    assert not [word for word in ("Best balance", "Sensitivity", "AUC") if word in " ".join(pages)]
    assert {row["measure"]: row["value"] for row in csv_rows(Path("b.csv"))}["hit_rate.c95"] == repr(limit)
    book = CalamineWorkbook.from_path("a.xlsx")
    cells = [cell for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python() for cell in row]
    assert pytest.approx(limit) in cells


def surveyed(text):
    return survey(read_table(source_of(text), Reading()))


def test_the_guess_takes_the_level_as_the_only_test():
    guess = surveyed(panel(header="Conc (IU/mL),Ct,Result", hit="33.1,Detected", miss=",Not detected")).guess
    assert guess.truth == "Result"
    assert guess.positive == ("Detected",)
    assert guess.scores == ("Conc (IU/mL)",)
    guess = surveyed(SUMMARIES["counts"][0]).guess
    assert guess.truth == "Result"
    assert guess.scores == ("Level",)
    assert guess.count == "n"
    guess = surveyed(panel(header="Copies,Ct", hit="33.1", miss="Undetermined")).guess
    assert guess.truth == "Ct"
    assert guess.scores == ("Copies",)
    assert guess.is_dilution is True


def test_the_import_offers_to_count_a_summary_and_never_to_merge_replicates():
    assert merging_offer(surveyed(SUMMARIES["two columns"][0])) == Hits("Detected", "Tested")
    assert merging_offer(surveyed(SUMMARIES["fractions"][0])) == Hits("Hits")
    pools = {f"P{level},{level}": hits for level, hits in HITS.items()}
    assert merging_offer(surveyed(panel(pools, "Sample ID,Level,Result"))) is None


@pytest.mark.parametrize(
    ("name", "is_offered"), [("Level", True), ("cp/mL", True), ("Risk level", False), ("Rating", False)]
)
def test_it_is_offered_where_the_test_is_named_like_a_level(name, is_offered):
    study = study_of(panel(header=f"{name},Result"), truth="Result", scores=(name,))
    assert HitRates.is_offered_in(study) == is_offered


def test_it_is_not_offered_for_measured_levels():
    text = "Level,Result\n" + "".join(f"{value},{value % 2}\n" for value in range(25))
    assert not HitRates.is_offered_in(study_of(text, truth="Result", scores=("Level",)))


def test_a_second_test_raises_no_notice_about_a_comparison_that_nobody_asked_for():
    header, *rows = panel().splitlines()
    text = "\n".join([f"{header},Other", *(f"{row},{row.split(',')[1]}" for row in rows)])
    result = answer(text, "--score", "Other")
    assert len(result["classifiers"]) == 2
    assert "withheld" not in codes(result)


def test_a_panel_without_a_valid_replicate_says_only_that_it_has_no_blanks():
    view = view_of(HIT_RATE.apply(study_of(panel(), truth="Result", scores=("Level",)), True))
    detection = detection_of(view.results, view.result)
    invalid = tuple(replace(level, hits=0, replicates=0, invalid=20) for level in detection.levels)
    assert observed(replace(detection, levels=invalid, lowest_95=None)) == "No blanks were tested."
