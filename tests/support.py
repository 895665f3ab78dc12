"""Builders, and the brute-force definitions that expected values come from."""

import csv
import io
import math
import operator
from contextlib import closing
from fractions import Fraction

from hypothesis import strategies as st
from pypdfium2 import PdfDocument
from pypdfium2 import raw as pdfium

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Reading, Source
from rocviewer.document.view import export_view
from rocviewer.export.illustrations import illustration
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.results.results import analyse
from rocviewer.workflows.opening import open_study

COMPARE = {">=": operator.ge, "≥": operator.ge, ">": operator.gt, "<=": operator.le, "≤": operator.le, "<": operator.lt}

# Hanley and McNeil (1982), table I.
RATED_TRUTH = [0] * 58 + [1] * 51
RATED_SCORES = [
    rating for row in ((33, 6, 6, 11, 2), (3, 2, 2, 11, 33)) for rating, n in enumerate(row, 1) for _ in range(n)
]

tied_scores = st.integers(-3, 4).map(float)
any_scores = st.one_of(tied_scores, st.floats(allow_nan=False), st.floats(0, 1))


@st.composite
def cases(draw, scores=any_scores, most=20):
    positives = draw(st.lists(scores, min_size=1, max_size=most))
    negatives = draw(st.lists(scores, min_size=1, max_size=most))
    return [1] * len(positives) + [0] * len(negatives), positives + negatives


def count(truth, scores, rule, value):
    calls = [(bool(ill), COMPARE[rule](score, value)) for ill, score in zip(truth, scores, strict=True)]
    kinds = {"tp": (True, True), "fp": (False, True), "tn": (False, False), "fn": (True, False)}
    return {key: calls.count(kind) for key, kind in kinds.items()}


def wins(truth, scores):
    """One row per positive case, one column per negative one."""
    positives, negatives = ([x for ill, x in zip(truth, scores, strict=True) if ill == side] for side in (1, 0))

    def win(positive, negative):
        if positive == negative:
            return Fraction(1, 2)
        return Fraction(1 if positive > negative else 0)

    return [[win(p, n) for n in negatives] for p in positives]


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def pairwise_auc(truth, scores):
    return mean(map(mean, wins(truth, scores)))


def source_of(content, name="data.csv"):
    return Source(name, content=content.encode() if isinstance(content, str) else content)


def study_of(content, reading=None, **choice):
    choice = {"truth": "truth", "scores": ("x",)} | choice
    return open_study(source_of(content), ColumnChoice(**choice), reading or Reading())


def table_text(truth, **columns):
    rows = zip(truth, *columns.values(), strict=True)
    text = io.StringIO()
    csv.writer(text).writerows([("truth", *columns), *rows])
    return text.getvalue()


def study_from(truth, **columns):
    return study_of(table_text(truth, **columns), Reading(header_row=1, separator=","), scores=tuple(columns))


def view_of(study, **how):
    return export_view(analyse(study), **how)


def drawn(study, *kinds, **look):
    return illustration(view_of(study), FigurePlan(tuple(map(FigurePart, kinds)), **look))


def notices_of(study):
    return {notice.code: notice.text for notice in analyses_of(view_of(study)).all_notices()}


def scores_of(study, column="x"):
    values = study.dataset.scores[column].values[study.dataset.truth.known]
    return [None if math.isnan(value) else value for value in values.tolist()]


def left_out(study):
    dataset = study.dataset
    return {group.reason: dataset.row_numbers(group.cases).tolist() for _, group in dataset.left_out()}


def pdf_pages(content):
    with closing(PdfDocument(content)) as document:
        return [" ".join(_page_text(page.get_textpage()).split()) for page in document]


def _page_text(text):
    """PDFium takes a page with little on it for vertical writing, and then puts breaks between letters that touch."""
    letters = []
    for place in range(text.count_chars()):
        if not pdfium.FPDFText_IsGenerated(text, place):
            letters.append(chr(pdfium.FPDFText_GetUnicode(text, place)))
            last_real = place
        elif letters and not pdfium.FPDFText_IsGenerated(text, place + 1):
            _, bottom, right, _ = text.get_charbox(last_real, loose=True)
            next_left, next_bottom, _, _ = text.get_charbox(place + 1, loose=True)
            if abs(next_left - right) > 1 or abs(next_bottom - bottom) > 1:
                letters.append(" ")
    return "".join(letters)


def csv_rows(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def printed_number(text):
    """A threshold as someone would read it off the page, where 51% is 0.51."""
    text = text.replace("−", "-").replace("∞", "inf")
    return float(text.removesuffix("%") + "e-2") if text.endswith("%") else float(text)
