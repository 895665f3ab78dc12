"""Against a comparator, the right words are used from the start."""

from dataclasses import replace

import pytest

from rocviewer.core.criteria import CRITERIA
from rocviewer.document.glossary import glossary_of
from rocviewer.io.project.format2_to_3 import to_format_3
from tests.support import notices_of, study_of

ROWS = "truth,x\n1,5\n0,1\n1,4\n0,2\n"


def in_agreement(study):
    return replace(study, is_agreement=True)


@pytest.mark.parametrize(
    ("label", "rows", "reason"),
    [
        ("", 1, "no comparator result"),
        ("unsure", 9, "comparator result “unsure”"),
        ("seen by Dr Smith at home on 3 May 2024", 1, "another comparator result"),
    ],
)
def test_a_case_of_neither_class_has_no_true_condition_to_lack(label, rows, reason):
    study = study_of(ROWS + f"{label},3\n" * rows, positive=("1",), negative=("0",))
    assert reason in notices_of(in_agreement(study))["excluded"]
    assert "true condition" in notices_of(study)["excluded"]


def test_an_older_project_gains_those_reasons():
    reasons = ["no true condition", "another true condition", "excluded in Prism"]
    groups = [{"reason": reason, "cases": "arrays/0.npy"} for reason in reasons]
    to_format_3({"datasets": [{"truth": {"left_out": groups}, "scores": []}], "studies": []}, len)
    expected = ["no comparator result", "another comparator result", None]
    assert [group.get("agreement_reason") for group in groups] == expected


def test_a_criterion_is_worded_for_the_study():
    study = study_of(ROWS)
    label = CRITERIA["sens"].label
    assert glossary_of(study).fill(label, "95%") == "Sensitivity ≥ 95%"
    assert glossary_of(in_agreement(study)).fill(label, "95%") == "PPA ≥ 95%"
    assert glossary_of(study).fill(CRITERIA["spec"].amount_label) == "Specificity at least"
    assert glossary_of(in_agreement(study)).fill(CRITERIA["spec"].amount_label) == "NPA at least"
