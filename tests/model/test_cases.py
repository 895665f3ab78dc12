import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rocviewer.core.case_set import CaseSet
from rocviewer.core.rules import Cut
from rocviewer.model.edits.study_edits import flip_direction
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.results.listing import sorted_cases
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address
from rocviewer.support import batches
from tests.support import COMPARE, cases, study_from, study_of, table_text, tied_scores


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 9)), min_size=1, max_size=300))
def test_sets_of_cases_are_pythons_sets(rows):
    first, second, counts = map(np.array, zip(*rows, strict=True))
    a, b = (set(np.flatnonzero(mask).tolist()) for mask in (first, second))
    for actual, expected in (
        (CaseSet.of(first) & CaseSet.of(second), a & b),
        (CaseSet.of(first) - CaseSet.of(second), a - b),
    ):
        assert [actual.member(rank) for rank in range(actual.size(None))] == sorted(expected)
        assert actual.size(counts) == sum(counts[case] for case in expected)


@pytest.mark.parametrize("rule", [">=", ">", "<=", "<"])
@given(data=cases(tied_scores, most=80), value=tied_scores)
def test_each_outcome_lists_its_cases_in_either_order(rule, data, value):
    assume(set(data[1]) != {0, 1})  # That is a yes/no test, whose threshold cannot move.
    study = study_from(data[0], x=data[1])
    if rule.startswith("<"):
        study = flip_direction(study, 1)
    results = analyse(drag_threshold(study, Address(), Cut(rule, value)))
    threshold = results.at(Address())
    calls = [(ill, COMPARE[rule](score, value)) for ill, score in zip(*data, strict=True)]
    grouped = []
    for outcome, kind in {"tn": (0, False), "fp": (0, True), "fn": (1, False), "tp": (1, True)}.items():
        expected = [case for case, call in enumerate(calls) if call == kind]
        listed = sorted_cases(results, results.tests[0]).get().with_outcome(threshold, outcome)
        assert list(listed) == expected
        assert list(listed.reversed()) == expected[::-1]
        grouped += expected
    assert list(sorted_cases(results, results.tests[0], "outcome").get().with_outcome(threshold, None)) == grouped


def test_texts_sort_by_the_number_that_they_spell_then_by_word_with_blanks_last(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 3)
    notes = ["b", "", "10", "Äb", "9", "A longer one", "-1", "a"]
    results = analyse(study_of(table_text([0, 1] * 4, x=range(8), note=notes)))
    dataset = results.study.dataset
    order = sorted_cases(results, results.tests[0], dataset.table.column("note")).get().cases
    assert [notes[case] for case in order] == ["-1", "9", "10", "a", "A longer one", "b", "Äb", ""]
