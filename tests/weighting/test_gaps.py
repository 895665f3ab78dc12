"""Unverified people with a word for a result, registries, guesses, copies to share, and a perfect marker."""

import io
import json

import numpy as np
import pytest

from rocviewer.analyses.catalogue import ANALYSES, analyses_of
from rocviewer.analyses.together import open_questions
from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.projects import project_from
from rocviewer.data.choice import Answer, Treat
from rocviewer.data.columns.guess import survey
from rocviewer.data.questions import Unanswered
from rocviewer.export.json_form import json_bytes
from rocviewer.export.report.record import record_facts
from rocviewer.io.reader import read_table
from rocviewer.model.edits.study_edits import change_settings, swap_labels
from rocviewer.model.project import Project
from rocviewer.model.questions import answered
from rocviewer.model.results.reach import reach_of
from rocviewer.model.results.results import analyse
from rocviewer.support.errors import InputError
from rocviewer.support.progress import no_progress
from rocviewer.workflows.exporting import write_pdf
from rocviewer.workflows.privacy.sharing import copy_to_share
from rocviewer.workflows.projects import read_project, write_project
from tests.support import pdf_pages, source_of, study_of, table_text, view_of
from tests.weighting.test_found import at, positives_only
from tests.weighting.test_verified import spect_text

NO_DIAGNOSIS = (Answer("unverified", "negative", "truth"),)


def exported(study):
    return json.loads(json_bytes(view_of(study)))


def shared(study):
    return copy_to_share(Project((study,))).studies[0]


def reopened(study, folder):
    write_project(Project((study,)), folder / "saved.rocproj", no_progress)
    return read_project(folder / "saved.rocproj", no_progress).studies[0]


def report_of(study):
    file = io.BytesIO()
    write_pdf(Project((study,)), file, no_progress)
    return " ".join(" ".join(pdf_pages(file.getvalue())).split())


def from_flags(folder, text, *flags):
    (folder / "data.csv").write_text(text)
    return project_from(parse_arguments([str(folder / "data.csv"), "--truth", "truth", *flags]))[0].studies[0]


def with_words(numbers=60):
    """10 found and 20 false alarms. Nobody else was verified: some numbers, 10 equivocal results and 5 failed runs."""
    rows = [(1, 5, 1)] * 6 + [(1, 4, 1)] * 4 + [(0, 4, 1)] * 15 + [(0, 3, 1)] * 5
    rows += [("", 1, 0)] * numbers + [("", "grey", 0)] * 10 + [("", "failed", 0)] * 5
    truth, x, sent = zip(*rows, strict=True)
    treats = Treat("grey", "equivocal"), Treat("failed", "invalid")
    return at(study_of(table_text(truth, x=x, sent=sent), treats=treats, verified_by=("sent",)), 3)


def yields(study, counted_as):
    return analyse(change_settings(study, equivocal=counted_as)).tests[0].in_use.yields


@pytest.mark.parametrize("counted_as", ["negative", "left-out"])
def test_the_unverified_with_an_equivocal_word_were_screened(counted_as, tmp_path):
    for study in (with_words(), shared(with_words()), reopened(with_words(), tmp_path)):
        assert reach_of(analyse(study).tests[0].ranked).screened == 100
        assert yields(study, counted_as).true_positives.value == pytest.approx(100)
        assert yields(study, counted_as).false_alarms.value == pytest.approx(200)


@pytest.mark.parametrize("counted_as", ["positive", "wrong"])
def test_they_make_the_false_alarms_unknown_where_they_count_as_alarms(counted_as):
    assert yields(with_words(), counted_as).false_alarms.value is None


def test_a_stratum_with_only_words_is_one_with_nobody_verified():
    dataset = with_words(numbers=0).dataset
    assert dataset.size_of(dataset.weighting.unverified) == 15


def registry(label="cancer", blanks=6):
    """The results say nothing about who has a diagnosis."""
    return table_text([label] * 6 + [""] * blanks, x=[1, 2, 3, 4, 5, 6, *[1, 2, 3, 4, 5, 6][:blanks]])


@pytest.mark.parametrize(
    "choice", [{}, {"positive": ("cancer",)}, {"answers": (Answer("unverified", "keep", "truth"),)}]
)
@pytest.mark.parametrize("blanks", [1, 6])
def test_one_label_and_blanks_is_asked_about(choice, blanks):
    with pytest.raises(Unanswered) as raised:
        study_of(registry(blanks=blanks), **choice)
    assert raised.value.question.code == "unverified"
    assert [choice.key for choice in raised.value.question.choices] == ["negative"]


def test_the_answer_makes_the_blanks_negative(tmp_path):
    first = from_flags(tmp_path, registry(blanks=4), "--score", "x", "--answer", "unverified=negative")
    for study in (first, shared(first), reopened(first, tmp_path)):
        assert (study.dataset.positives, study.dataset.negatives) == (6, 4)
        assert exported(study)["classifiers"][0]["auc"]["value"] == pytest.approx(16 / 24)
        assert not open_questions(study, ANALYSES)
    assert "truth: cancer is positive; a blank is negative" in dict(record_facts(analyses_of(view_of(first)))).values()
    with pytest.raises(InputError, match="cannot change places"):
        swap_labels(first)


def test_a_registry_may_have_several_diagnoses():
    text = table_text(["lung", "colon", "", ""], x=[4, 3, 2, 1])
    assert study_of(text, positive=("lung", "colon"), answers=NO_DIAGNOSIS).dataset.negatives == 2


@pytest.mark.parametrize("text", [registry("negative"), registry("0"), registry(blanks=0)])
def test_a_column_that_lacks_a_class_is_still_refused(text):
    with pytest.raises(InputError, match="holds only"):
        study_of(text, answers=NO_DIAGNOSIS)


def guessed(*names, **others):
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 2, 40).tolist() for name in names} | others
    rows = (",".join(map(str, row)) for row in (columns, *zip(*columns.values(), strict=True)))
    return survey(read_table(source_of("\n".join(rows)))).guess


MEASURED = [round(1.37 * (7 * row % 11), 2) for row in range(40)]


@pytest.mark.parametrize("name", ["Over60", "Male", "age_group", "Age>=65", "under 50", "Smoking status", "is_female"])
def test_a_covariate_is_neither_the_truth_nor_a_test(name):
    assert guessed(name, x=MEASURED).truth is None
    guess = guessed("Scan", "CAD", name)
    assert guess.truth == "CAD"
    assert guess.scores == ("Scan",)


def test_blanks_do_not_count_against_a_column():
    assert guessed("Scan", "Drug", CAD=[1, 0, "", ""] * 10).truth == "CAD"
    assert guessed("Scan", Diagnosis=["cancer", "", "", ""] * 10).truth == "Diagnosis"


def test_no_truth_is_guessed_among_columns_with_equal_claims():
    assert guessed("Scan", "Drug", x=MEASURED).truth is None
    assert guessed("Scan", x=MEASURED).truth == "Scan"


@pytest.mark.parametrize("name", ["sample_weight", "SamplingWeight", "pweight", "IPW", "FINALWT", "WTMEC2YR"])
def test_a_sampling_weight_is_not_proposed_as_a_test(name):
    assert guessed("y", x=MEASURED, **{name: MEASURED}).scores == ("x",)


@pytest.mark.parametrize("is_answered_later", [False, True])
def test_a_copy_to_share_keeps_the_warning_about_bias(is_answered_later):
    study = study_of(spect_text(), answers=() if is_answered_later else (Answer("unverified", "keep", "truth"),))
    for question in open_questions(study, ANALYSES):
        study = answered(study, question, question.choice("keep"))
    copy = shared(study)
    assert not open_questions(copy, ANALYSES)
    assert copy.dataset.verification.profiles == study.dataset.verification.profiles
    assert exported(copy)["classifiers"] == exported(study)["classifiers"]
    assert "figures are not corrected for that" in report_of(study)
    assert "figures are not corrected for that" in report_of(copy)


def test_no_threshold_is_chosen_within_groups_where_negatives_were_never_verified(tmp_path):
    x = list(range(40))
    text = table_text([row % 3 // 2 if row >= 20 else "" for row in x], x=x, site=["a", "b"] * 20)
    with pytest.raises(InputError, match="chosen within each group"):
        from_flags(tmp_path, text, "--score", "x", "--verified-by", "x >= 20", "--group", "site", "--per-group")


def test_the_record_names_no_interval_for_an_auc_that_cannot_be_known():
    assert "AUC" not in dict(record_facts(analyses_of(view_of(positives_only()))))["Intervals"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_marker_ranks_first_with_clusters(tmp_path, sign):
    random = np.random.default_rng(0)
    truth = np.repeat([1, 0], 30)
    markers = {
        "noise": random.normal(size=60),
        "good": random.normal(2.5 * truth),
        "perfect": sign * (random.random(60) + 2 * truth),
    }
    text = table_text(truth, patient=np.arange(60) // 2, **markers)
    ranked = exported(from_flags(tmp_path, text, "--screen", "--cluster", "patient"))["screen"]
    assert [marker["name"] for marker in ranked] == ["perfect", "good", "noise"]
    assert ranked[0]["p"] < 0.001
