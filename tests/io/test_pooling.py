import pytest

from tests.support import study_of, table_text


def pooled(name, values):
    return study_of(table_text([0, 1] * 3, x=range(6), **{name: values * 3})).dataset.questions


@pytest.mark.parametrize("name", ["variable", "Antibody", "Dye", "model_name", "PARAMCD"])
def test_names_of_a_column_of_tests(name):
    assert pooled(name, ["a", "b"])[0].cells == ("a", "b")


@pytest.mark.parametrize("values", [["1.5", "20"], ["pos", "neg"], ["trace", "2+"], ["+", "++"]])
def test_such_a_column_may_hold_results_of_its_own(values):
    assert pooled("Protein", values) == ()
