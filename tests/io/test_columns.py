import math

import pytest

from rocviewer.data.choice import ColumnChoice, Levels, Treat
from rocviewer.data.columns.guess import survey
from rocviewer.data.table import Reading
from rocviewer.io.reader import read_table
from rocviewer.support import batches
from rocviewer.support.errors import InputError
from tests.asking import asks
from tests.support import left_out, scores_of, source_of, study_of, table_text


def column(cells, decimal=None, **choice):
    rows = "".join(f"{place % 2}\t{cell}\n" for place, cell in enumerate(cells))
    return study_of("truth\tx\n" + rows, Reading(header_row=1, decimal=decimal), **choice)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1.234", "999"], [1.234, 999]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["1,234", "<0,01"], [1.234, math.nextafter(0.01, 0)]),
        (["１.５", "\u200b2"], [1.5, 2]),
        (["45%", "7 %"], [45, 7]),
        (["12 ug/l", "3,5µg/L", "4"], [12, 3.5, 4]),
        (["≤1", ">=9", "inf", "-inf"], [1, 9, math.inf, -math.inf]),
        (["1", "2", "NA", "#N/A", "?", ".", "-", "None", "#DIV/0!"], [1, 2, *[None] * 7]),
        (["0.3", "0.30000000000000004"], [0.3, 0.30000000000000004]),
    ],
)
def test_numbers(cells, expected):
    study = column(cells)
    assert scores_of(study) == expected
    assert study.dataset.scores["x"].unreadable == ()


@pytest.mark.parametrize(
    "ascending",
    [
        ["<LOD", "<0.01", "0.01", "1000", ">1000", ">ULOQ"],
        ["BLQ", "-5", "< 0", "0"],
        ["<1:20", "1:20", "1:160", "1:1280", ">1:1280"],
        ["Negative", "Positive"],
        ["-", "+"],
        ["not detected", "Detected"],
    ],
)
def test_results_rank_in_order_and_show_as_typed(ascending):
    study = column(ascending)
    ranks = scores_of(study)
    assert ranks == sorted(set(ranks))
    assert list(map(study.dataset.scores["x"].scale.text, ranks)) == ascending


def test_the_file_settles_what_a_column_cannot():
    assert scores_of(study_of("truth;x;y\n1;1.234;2,5\n0;2.000;3\n")) == [1234, 2000]
    assert scores_of(study_of("truth;x;y\n1;1,234;2.5\n0;2,000;3\n")) == [1234, 2000]


@pytest.mark.parametrize("cells", [["1,234", "999"], ["1.5", "2,5", "1.234"]])
def test_an_ambiguous_number_is_a_question(cells):
    with asks("decimal"):
        column(cells)


def test_the_answer_settles_it():
    assert scores_of(column(["1,234", "9"], ",")) == [1.234, 9]
    assert scores_of(column(["1,234", "9"], ".")) == [1234, 9]


@pytest.mark.parametrize("word", ["Undetermined", "ND", "not detected", "No Ct", "Neg", "< cutoff"])
def test_words_that_would_bias_the_curve_are_a_question(word):
    with asks("word"):
        column(["30", "31", word, word, word])
    for treatment, rank in (("low", -math.inf), ("high", math.inf), ("missing", None)):
        assert scores_of(column(["30", "31", word], treats=(Treat(word.upper(), treatment),)))[2] == rank


def test_a_code_is_matched_however_it_is_spelled():
    study = column(["1.5", "2", "-99", "-99.0"], treats=(Treat("-99", "missing"),))
    assert left_out(study) == {"“-99” set as missing": [4, 5]}


@pytest.mark.parametrize(
    "grades", [["NILM", "LSIL", "HSIL"], ["0", "1+", "2+"], ["None", "Mild", "Severe"], ["3", "4a", "5"]]
)
def test_grades_need_an_order(grades):
    with asks("grades"):
        column(grades)
    with asks("grades", match="lacks"):
        column(grades, levels=(Levels("x", tuple(grades[:2])),))
    assert scores_of(column(grades[::-1], levels=(Levels("X", tuple(grades)),))) == [2, 1, 0]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1 ng/mL", "2 pmol/L"], "mixes the units"),
        (["1:40", "0.15"], "mixes titres"),
        (["1:160", "01:20:00"], "mixes titres"),
        (["2 L", "500 mL"], "mixes the units"),
    ],
)
def test_mixtures_are_refused(cells, words):
    with pytest.raises(InputError, match=words):
        column(cells)


def class_letter(is_positive, is_negative):
    if is_positive:
        return "P"
    return "N" if is_negative else "."


def truth(labels, **choice):
    classes = study_of(table_text(labels, x=range(len(labels))), Reading(header_row=1), **choice).dataset.truth
    return "".join(class_letter(*case) for case in zip(classes.positive, classes.negative, strict=True))


@pytest.mark.parametrize(
    ("labels", "choice", "expected"),
    [
        (["1", "1.0", "0", "-", ""], {}, "PPN.."),
        (["POS", " pos ", "Neg", "NA"], {}, "PPN."),
        (["+", "−", "-"], {}, "PNN"),
        (["bénin", "be\u0301nin", "malin"], {"positive": ("malin",)}, "NNP"),
        (["TRUE", "false"], {}, "PN"),
        (["1", "2"], {"positive": ("2",)}, "NP"),
        (["None", "Mild"], {"negative": ("none",)}, "NP"),
        (["a", "b", "c", "d"], {"positive": ("a", "b"), "negative": ("c",)}, "PPN."),
        (["6.4", "6.5", ">14", "", ">5"], {"positive": (">=6.5",)}, "NPP.."),
        (["5", "6", "7"], {"positive": (">=6.5",), "negative": ("<5.7",)}, "N.P"),
        ([">50K", "<=50K"], {"positive": (">50K",)}, "PN"),
    ],
)
def test_truth(labels, choice, expected):
    assert truth(labels, **choice) == expected


@pytest.mark.parametrize(
    ("labels", "choice", "words"),
    [
        (["1", "2"], {}, "not plain"),
        (["pos", "neg", "poss"], {}, "more than two"),
        (["a", "b", "c"], {"positive": ("a",)}, "more than two"),
        (["1", "1"], {}, "no negative"),
        (["no", "no"], {}, "no positive"),
        (["1", "2"], {"positive": (">5",)}, "no positive"),
        (["a", "b"], {"positive": ("a",), "negative": ("A",)}, "both"),
    ],
)
def test_truth_is_never_guessed(labels, choice, words):
    with pytest.raises(InputError, match=words):
        truth(labels, **choice)


def test_one_column_per_group():
    study = study_of("Controls,Patients\n1,5\n2,\n3,7\n4,\n", groups=("Patients", "Controls"))
    assert scores_of(study, "Score") == [5, None, 7, 1, 2, 3, 4]
    assert study.dataset.positives == 3
    assert left_out(study) == {"no result": [3]}


def test_counts_weigh_cases_left_out_but_not_totals():
    dataset = study_of("truth,x,n\n1,2,10\n0,1,20\n,1,5\n1,1,0\nTotal,,35\n", count="n").dataset
    assert dataset.positives == 10
    assert dataset.negatives == 20
    assert dataset.without_truth == 6


@pytest.mark.parametrize("cell", ["2.5", "-1", "", "many"])
def test_bad_counts_name_their_row(cell):
    with pytest.raises(InputError, match="row 3"):
        study_of(f"truth,x,n\n1,2,10\n0,1,{cell}\n0,3,4\n", count="n")


def test_too_many_tests():
    columns = {f"t{number}": [1, 2] for number in range(51)}
    with pytest.raises(InputError, match="limit is 50"):
        study_of(table_text([0, 1], **columns), scores=tuple(columns))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Sample ID,Sex,Age,Diagnosis,CRP\n"
            + "".join(f"{n + 50},{'FM'[n % 2]},{30 + n},{'yes' if n < 7 else 'no'},{n}.5\n" for n in range(20)),
            ColumnChoice("Diagnosis", ("yes",), ("no",), ("CRP",), id="Sample ID"),
        ),
        ("Controls,Patients\n1.5,5\n2,6\n3,7\n", ColumnChoice(groups=("Patients", "Controls"))),
        ("truth,grade,cases\n1,1,4\n1,2,9\n0,1,7\n0,2,3\n", ColumnChoice("truth", ("1",), ("0",), ("grade",), "cases")),
    ],
)
def test_guesses(content, expected):
    assert survey(read_table(source_of(content))).guess == expected


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1.250", "819", "550"], "1.250 among whole numbers"),
        (["1.25 g/L", "819", "550"], "only 1 of 3"),
        (["2.2%", "3%", "0.125"], "only 2 of 3"),
        (["-99", "5", "7", "-99"], "-99 in 2 cases"),
        (["999", "5", "7"], "999 in 1 case"),
        (["998", "999", "5", "7"], "999 in 1 case"),
        (["-99", "-2.5", "0.3", "1.7"], "-99 in 1 case"),
        (["-1", "0.5", "3.1", "1.7"], "-1 in 1 case"),
        (["-1", "0", "1", "2", "3"], None),
        (["99", "40", "70"], None),
        ([*"0101010101", "9"], "otherwise 0 or 1"),
        ([*"01201201"], None),
        (["-99", "-5", "999", "700"], None),
    ],
)
def test_doubtful_readings_are_asked_about(cells, words):
    questions = column(cells).dataset.scores["x"].questions
    assert words in questions[0].seen if words else questions == ()


def test_high_and_low_flags_are_no_units():
    study = column(["30.1 H", "1.2 L", "5", "40*", "50 (H)"])
    assert scores_of(study) == [30.1, 1.2, 5, 40, 50]
    assert study.dataset.scores["x"].scale.unit == ""


def test_batches_of_texts_join_up(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2)
    study = study_of("id;truth;x\nA;pos;<1\nB;neg;2\nC;neg;<1\nD;pos;1,250\nB;pos;7,5\n")
    assert scores_of(study) == [math.nextafter(1, 0), 2, math.nextafter(1, 0), 1.25, 7.5]
    assert study.dataset.truth.positive.tolist() == [True, False, False, True, True]
    assert study.dataset.repeated_ids.count == 1
