"""Tells whether a column could identify someone, by its name or by its cells."""

import re
from collections import Counter

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.quoting import is_written_result, may_be_quoted, may_quote_treated
from rocviewer.data.columns.distinct import distinct_texts
from rocviewer.data.columns.identifiers import names_cases
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.groups import MAX_GROUPS
from rocviewer.data.table import Column

_WHOSE = (
    r"(?:patient|pat|pt|subject|participant|person|donor|client|owner|child|baby|mother|father|parent|contact|kin"
    r"|doctor|physician|clinician|gp|first|last|full|given|family|middle|maiden|fore|sur|nick|f|l)(?: ?s)?"
)
_PERSONS_NAME = re.compile(
    rf"(?:names?|nom|nombre|nome|naam)(?: \d+)?|name of .*|.*\b{_WHOSE} ?name\b.*"
    r"|.*\b(?:initials|(?:vor|nach|familien|geburts|patienten)name|pr[eé]nom|nom (?:de famille|du patient)"
    r"|apellidos?|cognome|sobrenome|achternaam|nazwisko|imię|姓名)\b.*"
)
_DETAIL = re.compile(
    r".*\b(?:dob|d o b|born|birth ?(?:date|day|dt)|date ?of ?birth|brthdtc?|geb(?:urts)? ?(?:datum|dat|tag)|geboren"
    r"|date (?:de )?naissance|(?:fecha|data) (?:d[ei] )?(?:nacimiento|nascita|nascimento)|出生日期"
    r"|addr(?:ess)?\d?|street|post(?:al)? ?code|zip(?: ?code)?|adresse|anschrift|stra(?:ss|ß)e|plz|direcci[oó]n"
    r"|indirizzo|endereço|地址|住址|e ?mail|(?:tele|cell)?phone|tel|t[eé]l[eé](?:phone|fono?|fone)|fax|电话"
    r"|mrn|ssn|social security|passport|(?:insurance|chart|mobile|national) (?:id|no|number)"
    r"|病历号|住院号|身份证号?)\b.*"
    r"|mobile|birth|nhs"
)
_LETTERS = re.compile(r"[^\W\d_]{2}")
_DIGITS = re.compile(r"[0-9]+")
_FEWEST_WORDS = 3  # Among words, fewer may be a rare label.
_MOST_READ = 300  # of a column's distinct texts
_MOST_KINDS = 10  # A column called Sample or Case with so few values holds kinds of case, and not IDs.


def is_vocabulary(text: str) -> bool:
    """Whether it is a word that laboratories write as a result."""
    return may_be_quoted(text, 1)


def could_identify(column: Column) -> bool:
    """Whether a column could say who a patient is: it holds names, IDs, personal details or free text."""
    name = words.name_words(column.detail_of or column.name)
    if _DETAIL.fullmatch(name):
        return True
    if column.texts is None and not column.labels and not names_cases(column):
        return False
    texts, numbers = _cells(column)
    if texts and _PERSONS_NAME.fullmatch(name):
        return True
    filled = texts.total() + len(numbers)
    if names_cases(column):
        distinct = len(texts) + len(np.unique(numbers))
        return distinct > _MOST_KINDS or distinct > filled / 2
    share = _share_of_free_text(list(texts))
    distinct_free_texts = share * len(texts)
    is_text = share > 0.5 and texts.total() > filled / 2
    # With several rows to a patient, names are not mostly distinct, but they are still too many to be groups.
    return distinct_free_texts > filled / 2 or (is_text and distinct_free_texts > MAX_GROUPS)


def has_free_text(column: Column) -> bool:
    """Whether a remark stands among its results or labels."""
    if column.texts is None:
        return False
    texts, numbers = _cells(column)
    # Results with a unit differ only in their digits, so one of each shape is enough.
    worded = {_DIGITS.sub("0", text): text for text in texts if _LETTERS.search(text)}
    remarks = [text for text in worded.values() if not (may_quote_treated(text, texts[text]) or is_date(text))]
    if any(len(text.split()) >= _FEWEST_WORDS for text in remarks):
        return True
    others = texts.most_common(_MOST_READ)
    results = len(numbers) + sum(cells for text, cells in others if is_written_result(text) or is_vocabulary(text))
    return bool(remarks) and results > (len(numbers) + sum(cells for _, cells in others)) / 2


def _cells(column: Column) -> tuple[Counter[str], np.ndarray]:
    """How often each text is shown, and the numbers that have no label."""
    texts: Counter[str] = Counter()
    if column.texts is not None:
        codes, distinct = distinct_texts(column)
        for text, uses in zip(distinct, np.bincount(codes).tolist(), strict=True):
            texts[column.text_labels.get(text, text)] += uses
    numbers = np.empty(0) if column.numbers is None else column.numbers[~np.isnan(column.numbers)]
    is_labelled = np.isin(numbers, list(column.labels))
    for code, uses in zip(*np.unique(numbers[is_labelled], return_counts=True), strict=True):
        texts[column.labels[code]] += int(uses)
    filled = {text: uses for text, uses in texts.items() if text.strip().casefold() not in words.MISSING}
    return Counter(filled), numbers[~is_labelled]


def _share_of_free_text(texts: list[str]) -> float:
    """The share of these texts that are no results. Results share one unit, unlike `12 Elm` and `5 Oak`."""
    sample = texts[:: len(texts) // _MOST_READ + 1]
    others = [text.strip() for text in sample if not (is_vocabulary(text) or words.GRADE.fullmatch(text.strip()))]
    units = Counter(measurement.unit for measurement in map(read_cell, others) if measurement)
    results = units.pop("", 0) + max(units.values(), default=0)
    return (len(others) - results) / len(sample) if sample else 0
