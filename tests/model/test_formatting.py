import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.support import formatting


@pytest.mark.parametrize(
    ("rate", "text"),
    [(0.634146, "63.4%"), (0.9996, "99.96%"), (1, "100.0%"), (0, "0.0%"), (0.00004, "0.004%"), (0.0625, "6.3%")],
)
def test_percent(rate, text):
    assert formatting.percent(rate) == text


def test_near_misses_are_not_shown_as_perfect():
    assert formatting.index(0.99996) == "0.99996"
    assert formatting.p_relation(1e-200) == "< 0.001"
    assert formatting.ratio(0.00123) == "0.0012"


@given(st.floats(allow_nan=False))
def test_numbers_read_back_exactly(value):
    assert float(formatting.number(value)) == value


def test_extreme_ratios_stay_short():
    assert [formatting.ratio(value) for value in (1.23e70, 4.5e-70)] == ["1.2e+70", "4.5e-70"]
