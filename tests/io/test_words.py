"""Positive and negative, in the words and languages of laboratories."""

import pytest

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.questions import Unanswered
from rocviewer.data.steps.preparation import prepared_dataset
from rocviewer.io.reader import read_table
from tests.support import source_of

PAIRS = [
    pair.split("/")
    for pair in (
        *("Detected/Not detected", "Oui/Non", "Ja/Nein", "Sí/No", "Si/No", "Sì/No", "Sim/Não", "SIM/NAO", "是/否"),
        *("Positif/Négatif", "POSITIF/NEGATIF", "Positive/Négative", "positiv/negativ", "Positivo/Negativo"),
        *("Positiva/Negativa", "阳性/阴性", "陽性/陰性"),
    )
]


def dataset(truth, results):
    text = "y,x\n" + "".join(f"{label},{result}\n" for label, result in zip(truth, results, strict=True))
    return prepared_dataset(read_table(source_of(text, "data.csv")), (), ColumnChoice("y", scores=("x",)))


@pytest.mark.parametrize(("yes", "no"), PAIRS)
def test_a_plain_pair_is_a_truth_and_a_result(yes, no):
    cases = dataset([no, yes, yes, no], [yes, yes, no, no])
    assert cases.truth.positive.tolist() == [False, True, True, False]
    assert cases.scores["x"].values.tolist() == [1, 1, 0, 0]


def test_both_genders_are_one_side():
    truth = dataset(["Positivo", "Negativa", "Positiva", "Negativo"], [1, 2, 3, 4]).truth
    assert truth.positive.tolist() == [True, False, True, False]
    assert truth.negative.tolist() == [False, True, False, True]


@pytest.mark.parametrize("word", [word for pair in PAIRS for word in pair])
def test_among_numbers_they_are_asked_about(word):
    with pytest.raises(Unanswered, match="among its numbers"):
        dataset([1, 0, 1, 0, 1], [4.5, 2, word, 1, 7])


def test_silicon_is_still_a_columns_name():
    table = read_table(source_of("No,Si\n1,4.5\n2,3.1\n3,2\n", "data.csv"))
    assert [column.name for column in table.columns] == ["No", "Si"]


@pytest.mark.parametrize(
    "order",
    [
        ["NOT DETECTED", "INDETERMINATE", "DETECTED"],
        ["Non-reactive", "Equivocal", "Weakly reactive", "Reactive", "Strongly reactive"],
        ["négatif", "douteux", "positif"],
        ["nicht nachweisbar", "grenzwertig", "nachweisbar"],
        ["阴性", "弱阳性", "阳性", "强阳性"],
        ["No growth", "Growth"],
        ["negativo", "1+", "2+"],
    ],
)
def test_the_proposed_order_rises(order):
    with pytest.raises(Unanswered) as asked:
        dataset([1, 0] * len(order), sorted(order) * 2)
    assert list(asked.value.question.cells) == order
