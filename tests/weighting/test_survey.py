"""Given weights, and what all three sources share in records, files and copies to share."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from rocviewer.cli.analyze import run
from rocviewer.core import measure
from rocviewer.core.curve import counts_between
from rocviewer.data.answering import Makings
from rocviewer.data.groups import shared_columns
from rocviewer.data.other_file.recipe import Purpose
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.table import Reading, Source
from rocviewer.document.case_listing import CaseListing
from rocviewer.export.long_tables import point_rows
from rocviewer.model.edits.horizon_edits import set_horizon
from rocviewer.model.project import Project
from rocviewer.model.results.listing import sorted_cases
from rocviewer.model.screened import columns_with_roles
from rocviewer.support.errors import InputError
from rocviewer.support.progress import no_progress
from rocviewer.workflows.next_batch import with_next_batch
from rocviewer.workflows.opening import read_as
from rocviewer.workflows.projects import read_project, write_project
from tests.support import pdf_pages, study_of, table_text, view_of

COLUMNS = ["--truth", "truth", "--positive", "1", "--score", "x", "--threshold", "x>=0.5"]
SOURCES = {
    "given": ["--weight", "w"],
    "verification": ["--truth", "biopsy", "--verified-by", "x >= 0", "--verified-by", "site"],
    "follow-up": ["--time", "months", "--horizon", "10"],
}
UNREPRESENTED = ["--truth", "referred", "--verified-by", "x >= 0"]
REGISTRY = ["--truth", "biopsy", "--answer", "unverified=negative"]


def cohort_columns(size=160, seed=1):
    random = np.random.default_rng(seed)
    truth = (random.random(size) < 0.4).astype(int)
    x = (random.normal(size=size) + truth - 0.3).round(1)
    is_verified = random.random(size) < np.where(x >= 0, 0.95, 0.3)
    return {
        "truth": truth,
        "x": x,
        "w": random.integers(0, 6, size),
        "biopsy": np.where(is_verified, truth.astype(str), ""),
        "referred": np.where(x >= 0, truth.astype(str), ""),
        "months": random.integers(1, 25, size),
        "site": random.choice(["north", "south"], size),
        "age": random.integers(20, 80, size),
        "Surname": [f"Secret{seed}x{place}" for place in range(size)],
    }


def cohort_text(without=None, **how):
    return table_text(**{name: cells for name, cells in cohort_columns(**how).items() if name != without})


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    """Gives the JSON, or the message of a refusal."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(cohort_text())

    def analyze(*words):
        status = run([*words, "--json", "-"])
        output, errors = capsys.readouterr()
        return errors if status else json.loads(output)

    return analyze


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def figures_in(part):
    """All of it in a row, but for the number of rows left out, which stay behind."""
    if isinstance(part, dict):
        part = [value for key, value in part.items() if key != "excluded"]
    return [figure for item in part for figure in figures_in(item)] if isinstance(part, list) else [part]


def weighted(weights, **choice):
    return study_of(table_text([1, 1, 1, 0, 0, 0], x=[6, 5, "", 4, 2, 1], w=weights), weight="w", **choice)


def test_blank_and_zero_weights_are_left_out_once():
    dataset = weighted([2.5, 0, "", "NA", 1, 3]).dataset
    groups = {group.reason: dataset.row_numbers(group.cases).tolist() for _, group in dataset.left_out()}
    assert groups == {"no sampling weight": [4, 5], "sampling weight of zero": [3]}
    assert (dataset.positives, dataset.negatives) == (1, 2)


@pytest.mark.parametrize("cell", ["-2", "inf", "heavy", "<5", "Undetermined", "positive", "1e200", "1e-200"])
def test_a_bad_weight_is_refused_with_its_place(cell):
    with pytest.raises(InputError, match=r"data\.csv: The sampling weight in row 3 of “w”"):
        weighted([2, cell, 1, 1, 1, 3])


def test_a_column_of_words_is_no_weights():
    with pytest.raises(InputError, match="row 2 of “w”"):
        weighted(["low", "high"] * 3)


def test_a_class_without_weights_is_refused():
    with pytest.raises(InputError, match="has a weight above zero"):
        weighted([0, 0, "", 1, 1, 1])


def test_a_code_for_the_tests_is_still_a_weight(analyze, tmp_path):
    (tmp_path / "codes.csv").write_text(table_text([1, 1, 0, 0, 0], x=[3, 2, 1, 0, 0], w=[999, 5, 5, 5, -99]))
    outcome = analyze("codes.csv", *COLUMNS, "--weight", "w", "--treat", "999=missing", "--treat=-99=missing")
    assert outcome["weighting"]["prevalence"] == pytest.approx(1004 / 1014)


@pytest.mark.parametrize("flags", [["--weight", "x"], ["--weight", "TRUTH"], ["--weight", "w", "--count", "w"]])
def test_the_weights_have_no_other_role(analyze, flags):
    assert "cannot be both the sampling weights and" in analyze("data.csv", *COLUMNS, *flags)


def test_a_column_for_each_group_has_no_weights(analyze):
    assert "a row is not one case" in analyze("data.csv", "--columns", "x,age", "--weight", "w")


@pytest.mark.parametrize("name", ["Weight", "sample_weight", "WTMEC2YR", "FINALWT", "pweight"])
def test_counts_named_like_weights_are_asked_about(analyze, tmp_path, name):
    (tmp_path / "few.csv").write_text(table_text([1, 1, 0, 0], x=[1, 0, 1, 0], **{name: [9, 2, 3, 8]}))
    flags = "few.csv", *COLUMNS, "--count", name
    assert f'--weight "{name}"' in analyze(*flags)
    assert analyze(*flags, "--answer", "counts-or-weights=keep")["classifiers"][0]["positives"] == 11
    assert analyze(*flags, "--answer", "counts-or-weights=weights")["classifiers"][0]["positives"] == 2


def test_other_counts_are_not_asked_about(analyze):
    assert analyze("data.csv", *COLUMNS, "--count", "w")["weighting"] is None


def test_fractional_counts_name_the_flag_for_weights(analyze, tmp_path):
    (tmp_path / "few.csv").write_text(table_text([1, 0], x=[1, 0], n=[1.5, 2]))
    assert '--weight "n"' in analyze("few.csv", *COLUMNS, "--count", "n")


@pytest.mark.parametrize("method", ["mean", "first"])
@pytest.mark.parametrize("weight", [["--weight", "w"], ["--compute", "v=1/w", "--weight", "v"]])
def test_replicates_keep_one_weight_or_are_refused(analyze, tmp_path, method, weight):
    def merged(weights):
        text = table_text([1, 1, 0, 0], id=list("aabb"), x=[1, 2, 0, 0.2], w=weights)
        (tmp_path / "twice.csv").write_text(text)
        return analyze("twice.csv", *COLUMNS, "--id", "id", "--replicates", method, *weight)

    assert merged([4, 4, 4, 4])["weighting"]["prevalence"] == 0.5
    assert "“w” differs between the rows of the ID “a”" in merged([4, 5, 4, 4])


@pytest.mark.parametrize("flag", ["--append", "--validate"])
@pytest.mark.parametrize(("kind", "column"), [("given", "w"), ("follow-up", "months")])
def test_another_file_needs_the_column(analyze, tmp_path, flag, kind, column):
    (tmp_path / "other.csv").write_text(cohort_text(without=column, seed=2))
    refusal = analyze("data.csv", *COLUMNS, *SOURCES[kind], flag, "other.csv")
    assert f"other.csv: It has no column “{column}”" in refusal


@pytest.mark.parametrize("source", [*SOURCES.values(), UNREPRESENTED])
def test_a_batch_needs_only_its_results(analyze, tmp_path, source):
    (tmp_path / "batch.csv").write_text("id,x\na,0.9\nb,0.1\nc,2\n")
    outcome = analyze("data.csv", *COLUMNS, *source, "--apply", "batch.csv", "--pdf", "a.pdf")
    assert outcome["applied"]["classifiers"][0]["positive"] == 2


@pytest.mark.parametrize("kind", SOURCES)
def test_the_report_names_only_weighted_methods(analyze, tmp_path, kind):
    outcome = analyze("data.csv", *COLUMNS, *SOURCES[kind], "--score", "age", "--interval", "exact", "--pdf", "a.pdf")
    text = " ".join(" ".join(pdf_pages((tmp_path / "a.pdf").read_bytes())).split())
    assert outcome["weighting"]["kind"] == kind
    assert outcome["settings"]["interval"] == "weighted"
    assert "unused-setting" in [notice["code"] for notice in outcome["notices"]]
    assert "Fay MP" in text
    assert [name for name in ("Wilson", "DeLong", "McNemar", "Mann", "Clopper", "cautious") if name in text] == []


def test_the_prevalence_and_each_case_have_their_weights(analyze, tmp_path):
    outcome = analyze("data.csv", *COLUMNS, "--weight", "w", "--csv", "a.csv", "--cases", "cases.csv")
    columns = cohort_columns()
    prevalence = np.average(columns["truth"], weights=columns["w"])
    figures = {row["measure"]: row["value"] for row in rows_of(tmp_path / "a.csv")}
    assert outcome["weighting"]["prevalence"] == pytest.approx(prevalence)
    assert float(figures["weighting.prevalence"]) == pytest.approx(prevalence)
    assert [float(row["weight"] or 0) for row in rows_of(tmp_path / "cases.csv")] == columns["w"].tolist()


def test_the_list_of_cases_sorts_by_weight():
    view = view_of(weighted([9, 2.5, 1, 4, 3, 7]))
    cases = sorted_cases(view.results, view.result, "weight").get().with_outcome(view.threshold, None)
    assert [row[3] for row in CaseListing(view, cases).rows()] == ["w", 2.5, 3, 4, 7, 9]


def test_every_point_has_the_figures_of_its_threshold():
    view = view_of(study_of(cohort_text(), weight="w"))
    header, *rows = point_rows(view)
    columns = cohort_columns()
    for point, row in enumerate(dict(zip(header, cells, strict=True)) for cells in rows):
        is_found = (columns["truth"] == 1) & (columns["w"] > 0) & (columns["x"] >= (row["value"] if point else 99))
        assert row["tp"] == is_found.sum()
        assert row["weighted_tp"] == columns["w"][is_found].sum()
        measured = measure(counts_between(view.result.curve, 0, point))
        for key in ("sensitivity", "specificity", "ppv", "npv"):
            expected = measured[key].value, measured[key].low, measured[key].high
            assert (row[key], row[f"{key}_low"], row[f"{key}_high"]) == pytest.approx(expected)


def test_points_give_only_what_can_be_known(analyze, tmp_path):
    columns = cohort_columns()
    unseen = (columns["x"] < 0.5) & (columns["site"] == "north")
    columns["truth"] = np.where(unseen, "", columns["truth"].astype(str))
    (tmp_path / "data.csv").write_text(table_text(**columns))
    strata = "--verified-by", 'x < 0.5 and site = "north"'
    assert analyze("data.csv", *COLUMNS, *strata, "--points", "points.csv")["weighting"]["prevalence"] is None
    rows = rows_of(tmp_path / "points.csv")[1:]
    assert {row[key] for row in rows for key in ("sensitivity", "specificity", "npv", "youden")} == {""}
    assert [bool(row["ppv"]) for row in rows] == [float(row["value"]) > columns["x"][unseen].max() for row in rows]


@pytest.mark.parametrize("scale", ["1", "0.001", "1/3"])
def test_who_was_studied_is_as_with_repeated_rows(analyze, scale):
    flags = "--compute", f"v=w*{scale}", "--weight", "v", "--describe", "age", "--describe", "site"
    age, site = analyze("data.csv", *COLUMNS, *flags)["description"]
    columns = cohort_columns()
    repeats = columns["w"] * columns["truth"]
    quartiles = np.quantile(columns["age"].repeat(repeats), [0.25, 0.5, 0.75], method="averaged_inverted_cdf")
    assert [age["positive"][key] for key in ("q1", "median", "q3")] == quartiles.tolist()
    assert age["positive"]["cases"] == np.count_nonzero(repeats)
    assert site["positive"]["shares"]["north"] == pytest.approx(np.mean(columns["site"].repeat(repeats) == "north"))


@pytest.mark.parametrize("source", [*SOURCES.values(), UNREPRESENTED, REGISTRY])
@pytest.mark.parametrize("extra", [[], ["--validate-where", "age > 55", "--cluster", "age", "--where", "age > 22"]])
def test_a_project_and_a_copy_to_share_give_the_same_figures(analyze, tmp_path, source, extra):
    first = analyze("data.csv", *COLUMNS, *source, *extra, "--save", "a.rocv", "--share", "shared.rocv")
    assert analyze("a.rocv") == first
    shared = analyze("shared.rocv")
    for key in ("classifiers", "weighting"):
        assert figures_in(shared[key]) == pytest.approx(figures_in(first[key]))
    if extra and first["validation"]:
        before, after = (figures_in(result["validation"]["classifiers"]) for result in (first, shared))
        assert after == pytest.approx(before)
    dataset = read_project(tmp_path / "shared.rocv").current.dataset
    rebuilt = Makings.of(dataset).dataset()
    assert not dataset.table.has("Surname")
    assert not rebuilt.open_questions
    assert rebuilt.truth.known.tolist() == dataset.truth.known.tolist()
    if dataset.weighting:
        assert rebuilt.weighting.weights.tolist() == dataset.weighting.weights.tolist()


def test_a_column_that_decided_who_was_verified_stays_in_a_project(analyze, tmp_path):
    flags = "--truth", "biopsy", "--verified-by", "x >= 0 or [age] > 70", "--answer", "verified-by=keep"
    analyze("data.csv", *COLUMNS, *flags, "--save", "a.rocv")
    project = replace(read_project(tmp_path / "a.rocv"), left_out_columns=("age", "site"))
    with (tmp_path / "b.rocv").open("wb") as file:
        write_project(project, file)
    table = read_project(tmp_path / "b.rocv").current.dataset.table
    assert table.has("age")
    assert not table.has("site")


@pytest.mark.parametrize("name", ["a.rocv", "shared.rocv"])
def test_the_horizon_of_a_reopened_project_moves(analyze, tmp_path, name):
    analyze("data.csv", *COLUMNS, *SOURCES["follow-up"], "--save", "a.rocv", "--share", "shared.rocv")
    study = read_project(tmp_path / name).current
    columns = cohort_columns()
    assert set_horizon(study, 20).dataset.positives == np.sum((columns["truth"] == 1) & (columns["months"] <= 20))


@pytest.mark.parametrize(
    "damage",
    [
        lambda weighting: None,
        lambda weighting: replace(weighting, kind="follow-up"),
        lambda weighting: replace(weighting, weights=weighting.weights[1:]),
        lambda weighting: replace(weighting, weights=-weighting.weights),
        lambda weighting: replace(weighting, weights=weighting.weights * np.nan),
        lambda weighting: replace(weighting, unverified=weighting.weights > 0),
    ],
)
def test_damaged_weights_are_refused(tmp_path, damage):
    study = weighted([1, 2, 3, 4, 5, 6])
    damaged = replace(study, dataset=replace(study.dataset, weighting=damage(study.dataset.weighting)))
    with (tmp_path / "a.rocv").open("wb") as file:
        write_project(Project((damaged,)), file)
    with pytest.raises(InputError, match="damaged"):
        read_project(tmp_path / "a.rocv")


@pytest.mark.parametrize("source", [SOURCES["given"], SOURCES["verification"]])
def test_a_copied_study_takes_weights(analyze, source):
    analyze("data.csv", *COLUMNS, "--save", "a.rocv")
    assert "add a study under a new name" in analyze("a.rocv", *source[-2:])
    copied = analyze("a.rocv", "--study", "Weighted", "--positive", "1", *source)
    assert copied["classifiers"] == analyze("data.csv", *COLUMNS, *source)["classifiers"]


@pytest.mark.parametrize("source", SOURCES.values())
def test_the_next_period_has_its_own_weights(analyze, tmp_path, source):
    (tmp_path / "next.csv").write_text(cohort_text(seed=2))
    analyze("data.csv", *COLUMNS, *source, "--save", "a.rocv")
    first = read_project(tmp_path / "a.rocv")
    table = read_as(Source("next.csv", tmp_path / "next.csv"), Reading(), no_progress)
    batch = dataset_like(first.current.dataset, table, purpose=Purpose.NEXT_PERIOD)
    with (tmp_path / "b.rocv").open("wb") as file:
        write_project(with_next_batch(first, batch, {}, True, no_progress)[0], file)
    assert analyze("b.rocv")["weighting"] == analyze("next.csv", *COLUMNS, *source)["weighting"]


def test_the_weights_are_no_marker_group_or_term(analyze):
    study = study_of(cohort_text(), weight="w")
    assert "w" in columns_with_roles(study)
    assert "w" not in shared_columns(study.dataset, "")
    assert "holds the sampling weights" in analyze("data.csv", *COLUMNS, "--weight", "w", "--panel", "P", "x", "w")


def test_steps_and_clusters_are_reported(analyze, tmp_path):
    flags = "--weight", "w", "--where", "age > 30", "--cluster", "age", "--pdf", "a.pdf"
    outcome = analyze("data.csv", *COLUMNS, *flags)
    columns = cohort_columns()
    ages = columns["age"][(columns["age"] > 30) & (columns["w"] > 0)]
    text = " ".join(" ".join(pdf_pages((tmp_path / "a.pdf").read_bytes())).split())
    assert outcome["preparation"]["filtered"] == np.sum(columns["age"] <= 30)
    assert f"{len(ages)} cases coming from {len(set(ages))} patients" in text


@pytest.mark.parametrize("source", [*SOURCES.values(), UNREPRESENTED, REGISTRY])
def test_a_copy_to_share_holds_no_remark_name_or_file(analyze, tmp_path, source):
    for name, seed in (("SecretA.csv", 1), ("SecretB.csv", 2)):
        columns = cohort_columns(seed=seed)
        columns["x"] = columns["x"].astype(object)
        columns["x"][np.flatnonzero(columns["biopsy"] == "")[0]] = "ask Mrs Secret about it"
        (tmp_path / name).write_text(table_text(**columns))
    flags = "--validate", "SecretB.csv", "--treat", "ask Mrs Secret about it=missing", "--share", "shared.rocv"
    first = analyze("SecretA.csv", *COLUMNS, *source, *flags)
    with zipfile.ZipFile(tmp_path / "shared.rocv") as archive:
        assert [name for name in archive.namelist() if b"secret" in archive.read(name).lower()] == []
    assert figures_in(analyze("shared.rocv")["classifiers"]) == pytest.approx(figures_in(first["classifiers"]))


def test_swapping_the_labels_brings_back_no_case_without_a_weight(analyze, tmp_path):
    analyze("data.csv", *COLUMNS, *REGISTRY, "--weight", "w", "--save", "a.rocv", "--share", "shared.rocv")
    for name in ("a.rocv", "shared.rocv"):
        swapped = read_project(tmp_path / name).current.dataset.with_labels_swapped()
        assert swapped.positives + swapped.negatives == np.count_nonzero(cohort_columns()["w"])
