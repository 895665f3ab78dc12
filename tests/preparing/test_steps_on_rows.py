"""Steps against a plain definition, one row at a time."""

import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.data.choice import Treat
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName, name_of_row
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.support.errors import InputError
from rocviewer.workflows.opening import likely_join, survey_of
from tests.preparing.tables import records, table_of

SPELLINGS = {"7": ["7", "007", " 07"], "12": ["12", "012"], "s-1": ["S-1", "s-1 "], "a07": ["A07"], "a7": ["a7"]}
MERGED = {"mean": statistics.mean, "median": statistics.median, "min": min, "max": max}
MERGED_IN_ORDER = {"first": lambda values: values[0], "last": lambda values: values[-1]}
spelled_ids = st.sampled_from([text for texts in SPELLINGS.values() for text in texts])
results = st.lists(
    st.tuples(spelled_ids, st.sampled_from(["CRP", "PCT"]), st.none() | st.integers(-40, 900).map(lambda n: n / 10)),
    min_size=2,
    max_size=25,
).filter(lambda rows: any(value is not None for *_, value in rows))


def key_of(text):
    return next((key for key, texts in SPELLINGS.items() if text.strip() in map(str.strip, texts)), None)


def spread(rows, method):
    prepared = records(table_of(["id", "test", "value"], rows), Spread("id", "test", "value", method))
    assert len(prepared) == len({key_of(row[0]) for row in rows})
    return {
        (key_of(row["id"]), test): float(row[test]) for row in prepared for test in row if test != "id" and row[test]
    }


@given(results, st.sampled_from([*MERGED, *MERGED_IN_ORDER]))
def test_spreading_merges_each_ids_results_for_each_test(rows, method):
    groups = {}
    for case, test, value in (row for row in rows if row[2] is not None):
        groups.setdefault((key_of(case), test), []).append(value)
    merge = (MERGED | MERGED_IN_ORDER)[method]
    assert spread(rows, method) == pytest.approx({key: merge(values) for key, values in groups.items()})


@given(results, st.sampled_from(list(MERGED)), st.randoms())
def test_the_order_of_long_rows_changes_no_digit(rows, method, random):
    assert spread(random.sample(rows, len(rows)), method) == spread(rows, method)


@given(results, st.sampled_from([*MERGED, *MERGED_IN_ORDER]))
def test_replicates_become_one_result(rows, method):
    groups = {key_of(row[0]): [] for row in rows}
    for case, _, value in rows:
        if value is not None:
            groups[key_of(case)].append(value)
    prepared = records(table_of(["id", "x"], [row[::2] for row in rows]), Replicates("id", method))
    expected = {key: (MERGED | MERGED_IN_ORDER)[method](values) if values else None for key, values in groups.items()}
    assert {key_of(row["id"]): float(row["x"]) if row["x"] else None for row in prepared} == pytest.approx(expected)


@given(st.lists(spelled_ids | st.just(""), min_size=1, max_size=12), st.lists(spelled_ids | st.just("")), st.randoms())
def test_a_join_gives_each_case_its_own_row_whatever_the_order_of_either_file(ours, theirs, random):
    ours = [*enumerate([*ours, "7"])]
    theirs = [(text, f"of {key_of(text)}") for text in [*theirs, "007"]]
    known = {key_of(text) for text, _ in theirs} - {None}
    wanted = {key_of(text) for _, text in ours} - {None}
    expected = {str(number): f"of {key_of(text)}" if key_of(text) in known else "" for number, text in ours}
    for _ in range(2):
        first = table_of(["n", "id"], ours)
        step = Join(table_of(["key", "note"], theirs, "other.csv"), "id", "key")
        assert {row["n"]: row["note"] for row in records(first, step)} == expected
        (effect,) = prepare(first, [step])[1].effects
        assert len(effect.rows) == list(expected.values()).count("")
        assert len(effect.unused) == sum(key_of(text) not in wanted for text, _ in theirs)
        ours = random.sample(ours, len(ours))
        theirs = random.sample(theirs, len(theirs))


def test_appended_files_are_matched_by_the_names_of_their_columns():
    first = table_of(["id", "x", "y"], [("a", 1, 2)])
    second = table_of(["Z", "X", "ID"], [(9, "<3", "b")], "june.csv")
    assert records(first, Append(second)) == [
        {"id": "a", "x": "1", "y": "2", "Z": "", "File": "data.csv"},
        {"id": "b", "x": "<3", "y": "", "Z": "9", "File": "june.csv"},
    ]
    assert {caution.code for caution in prepare(first, [Append(second)])[1].effects[0].cautions} == {"columns-differ"}


@pytest.mark.parametrize(("method", "expected"), [("min", "<0.5"), ("max", "2.5"), ("first", "0.5"), ("mean", "1")])
def test_a_limit_stays_a_limit_unless_it_is_averaged(method, expected):
    table = table_of(["id", "x"], [("a", 0.5), ("a", "<0.5"), ("a", 2.5), ("a", 0.5)])
    assert records(table, Replicates("id", method)) == [{"id": "a", "x": expected}]


def test_a_well_that_never_came_up_is_not_averaged_away():
    table = table_of(["id", "ct"], [("a", 38), ("a", "Undetermined"), ("b", 20), ("b", 22)])
    merged = [
        [row["ct"] for row in records(table, Replicates("id"), treats=(Treat("Undetermined", answer),))]
        for answer in ("high", "missing")
    ]
    assert merged == [["Undetermined", "21"], ["38", "21"]]


LONG = table_of(
    ["id", "test", "value", "Unit"], [("a", "CRP", 1, "mg/L"), ("a", "CRP", 2, "mg/L"), ("b", "CRP", 3, "")]
)
OTHER = table_of(["id", "truth"], [("a", "pos"), ("A", "neg")], "other.csv")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Spread("id", "test", "value"), r"“a” has 2 results for “CRP” \(rows 2 and 3\)"),
        (Join(OTHER, "id", "id"), "two different rows for the ID “a”"),
        (Join(table_of(["id", "truth"], [("z", "pos")]), "id", "id"), "No ID is in both"),
        (Exclude(CaseName("id", "c"), "Clotted"), "no case “c”"),
        (Exclude(CaseName("id", "b"), " "), "no reason"),
        (Correct(CaseName("id", "a"), "value", "4", "Typo"), "has 2 rows"),
        (Correct(CaseName("id", "b"), "value", "1,234", "Typo"), "two different numbers"),
        (Compute("value", "1"), "already a column"),
    ],
)
def test_a_step_that_cannot_run_names_itself_and_the_cause(step, words):
    with pytest.raises(InputError, match=f"data.csv: Step “{step.text[:10]}.*{words}"):
        records(LONG, step)


def test_a_case_whose_id_repeats_goes_by_its_row():
    assert [row["value"] for row in records(LONG, Exclude(name_of_row(LONG, 1, "id"), "Clotted"))] == ["1", "3"]
    assert name_of_row(LONG, 2, "id") == CaseName("id", "b")


def test_editing_a_later_step_runs_no_earlier_one_again(monkeypatch):
    runs = []
    apply = Spread.apply
    monkeypatch.setattr(Spread, "apply", lambda *given: runs.append(1) or apply(*given))
    first = Spread("id", "test", "value", "mean")
    assert [len(records(LONG, first, Filter(f"CRP > {least}"))) for least in (0, 2)] == [2, 1]
    assert runs == [1]


def surveyed(header, rows):
    return survey_of(table_of(header, rows), (), None, lambda _: None)


def test_a_long_export_is_offered_a_spread_and_triplicates_a_merge():
    rows = [(f"S{case}", test, case + 0.5, "mg/L") for case in range(20) for test in ("CRP", "PCT")]
    assert surveyed(["Specimen", "Analyte", "Result", "Units"], rows).offer == Spread("Specimen", "Analyte", "Result")
    wells = [(f"S{case}", case % 2, case + well / 10) for case in range(20) for well in range(3)]
    assert surveyed(["Sample ID", "Disease", "OD"], wells).offer == Replicates("Sample ID")
    assert surveyed(["Sample ID", "Disease", "OD"], wells[::3]).offer is None


def test_a_join_proposes_the_columns_that_share_ids():
    ours = table_of(["Age", "Specimen"], [(40 + case, f"00{case + 500}") for case in range(20)])
    theirs = table_of(["Years", "Lab no", "Culture"], [(40 + case, case + 503, "pos") for case in range(20)])
    assert likely_join(ours, "Specimen", theirs) == Join(theirs, "Specimen", "Lab no")


def test_an_operator_is_no_truth_and_a_run_date_is_no_test():
    rows = [(20250301 + case % 9, case + 0.5, "abc"[case % 3], "AB"[case % 2]) for case in range(30)]
    guess = surveyed(["Run", "CRP", "Histology", "Operator"], rows).guess
    assert guess.truth == "Histology"
    assert guess.scores == ("CRP",)


def test_a_second_months_diagnoses_fill_the_same_column_and_replace_nothing():
    first = table_of(["id", "x"], [("a", 1), ("b", 2), ("c", 3)])
    may, june, again = (
        Join(table_of(["id", "truth"], [row], "m.csv"), "id", "id") for row in (("a", "pos"), ("b", 0), ("a", "neg"))
    )
    assert [row["truth"] for row in records(first, may, june)] == ["pos", "0", ""]
    assert [effect.rows.tolist() for effect in prepare(first, [may, june])[1].effects] == [[], [2]]
    assert records(first, may, again)[0] == {"id": "a", "x": "1", "truth": "pos", "truth (m)": "neg"}
