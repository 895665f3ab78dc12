"""A column to scores: numbers, limits, titres, words and grades."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.rules import Cut
from rocviewer.io import doubts, numbers, words
from rocviewer.io.cells import Measurement, read_cell, unit_key
from rocviewer.io.distinct import NO_RESULT, distinct_texts, left_out_by_text, treated_reason, unreadable_reason
from rocviewer.io.grades import graded_scores, labelled_scale
from rocviewer.io.label import label_key
from rocviewer.io.questions import ask_decimal, ask_word
from rocviewer.model.choice import Treatment
from rocviewer.model.dataset import LeftOut, Scores
from rocviewer.model.errors import InputError, quoted, quoted_list
from rocviewer.model.scale import Scale, limit_rank
from rocviewer.model.table import Column, DecimalMark, Table, folded, tidied

_RANKS: dict[Treatment, float] = {"low": -math.inf, "high": math.inf, "missing": math.nan}
_PLAIN = {None: r"-?[0-9]+", ".": r"-?[0-9]+(?:\.[0-9]+)?", ",": r"-?[0-9]+(?:,[0-9]+)?"}


@dataclass
class _Tally:
    """What a column's distinct texts turn out to be."""

    ranks: Floats
    names: dict[float, list[str]] = field(default_factory=dict)
    limits: dict[Cut, None] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)
    other_words: list[int] = field(default_factory=list)
    with_unit: list[int] = field(default_factory=list)
    has_titres: bool = False

    def place(self, code: int, rank: float, name: str) -> None:
        self.ranks[code] = rank
        spellings = self.names.setdefault(rank, [])
        if not spellings or (math.isinf(rank) and folded(name) not in map(folded, spellings)):
            spellings.append(name)


def read_scores(
    table: Table, column: Column, wanted: Mask, treats: Mapping[str, Treatment], grades: tuple[str, ...] | None
) -> Scores:
    """Only the `wanted` rows count, so a stray word in a row that is left out anyway raises no question."""
    treatments = {label_key(text): treatment for text, treatment in treats.items()}
    if grades is not None:
        return graded_scores(column, wanted, treatments, grades)
    if column.texts is None:
        values = np.full(len(wanted), np.nan) if column.numbers is None else column.numbers
        scale = labelled_scale(column, wanted) or Scale(unit=column.unit, decimal_comma=table.found.decimal == ",")
        if scale.kind == "grade" and set(map(label_key, scale.names.values())) <= _YES_OR_NO:
            return graded_scores(column, wanted, treatments, None)
        scores = Scores(values, scale, _gaps(wanted & np.isnan(values)))
    else:
        scores = _read_texts(table, column, wanted, treatments)
    scores = _with_codes_treated(scores, column, wanted, treats)
    if scores.scale.kind != "number":
        return scores
    return replace(scores, doubts=(*scores.doubts, *doubts.about_values(table, scores.values, wanted)))


_YES_OR_NO = words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS


def _gaps(rows: Mask, reason: str = NO_RESULT) -> tuple[LeftOut, ...]:
    return (LeftOut(reason, np.flatnonzero(rows)),) if rows.any() else ()


def _read_texts(table: Table, column: Column, wanted: Mask, treatments: Mapping[str, Treatment]) -> Scores:
    codes, texts = distinct_texts(column)
    uses = np.bincount(codes[wanted], minlength=len(texts))
    mark = _decimal_mark(table, texts)
    tally = _Tally(_plain_numbers(texts, mark))
    for code in np.flatnonzero(np.isnan(tally.ranks) & (uses > 0)).tolist():
        _read_text(tally, code, tidied(texts[code]), mark, treatments, column.name)
    values = tally.ranks[codes]
    if column.numbers is not None:
        values = np.where(np.isnan(column.numbers), values, column.numbers)
    others = {code: words.plain(folded(texts[code])) for code in tally.other_words}
    if tally.has_titres and any(re.fullmatch(r"[0-9]+:[0-9]{2}:[0-9]{2}", word) for word in others.values()):
        raise _mixed_titres_error(column)
    if _holds_grades(others, uses, int(np.count_nonzero(np.isfinite(values) & wanted))):
        return graded_scores(column, wanted, treatments, None)
    unreadable = []
    for code, word in others.items():
        if word in words.UNQUANTIFIED or words.UNQUANTIFIED_PHRASE.fullmatch(word):
            cases = sum(int(uses[same]) for same, other in others.items() if other == word)
            raise ask_word(column.name, texts[code].strip(), cases)
        if word in words.MISSING_AMONG_NUMBERS:
            tally.reasons[code] = NO_RESULT
        else:
            tally.reasons[code] = unreadable_reason(texts[code])
            unreadable.append(texts[code].strip())
    left_out = left_out_by_text(codes, wanted & np.isnan(values), tally.reasons, "unreadable result")
    if set(tally.units) <= words.FLAGS:
        tally.units.clear()
    scale = _scale(tally, column, values[wanted], mark)
    doubted = (
        _unit_doubts(tally, scale.unit, values[wanted], np.isin(codes[wanted], tally.with_unit)) if tally.units else ()
    )
    return Scores(values, scale, tuple(left_out), tuple(dict.fromkeys(unreadable)), doubted)


def _unit_doubts(tally: _Tally, unit: str, values: Floats, has_unit: Mask) -> tuple[str, ...]:
    bare = values[~has_unit & np.isfinite(values) & ~np.isin(values, list(tally.names))]
    cases = int(np.count_nonzero(has_unit))
    if len(bare) > cases or (unit == "%" and len(bare) and 0 < bare.max() <= 1):
        share = f"{cases:,} of {cases + len(bare):,}"
        return (f"only {share} results are written with {quoted(unit)}. Check that the others are on the same scale.",)
    return ()


def _decimal_mark(table: Table, texts: list[str]) -> DecimalMark | None:
    """The column's own evidence comes first, then the file's. None leaves `1,234` an open question."""
    proved = numbers.marks_proved(texts)
    if len(proved) == 2:
        return table.asked.decimal
    mark = numbers.settled(proved) or table.found.decimal
    return mark or (None if any("," in text and read_cell(text) for text in texts) else ".")


def _plain_numbers(texts: list[str], mark: DecimalMark | None) -> Floats:
    is_plain = re.compile(_PLAIN[mark]).fullmatch
    return np.array([float(text.replace(",", ".")) if is_plain(text) else math.nan for text in texts])


def _read_text(
    tally: _Tally, code: int, text: str, mark: DecimalMark | None, treatments: Mapping[str, Treatment], column: str
) -> None:
    word = text.casefold()
    treatment = treatments.get(label_key(text)) if treatments else None
    measurement = read_cell(text)
    if treatment and not (measurement and measurement.limit is None and not measurement.unit):
        if treatment == "missing":
            tally.reasons[code] = treated_reason(text)
        else:
            tally.place(code, _RANKS[treatment], text)
    elif measurement:
        _read_measurement(tally, code, text, measurement, mark, column)
    elif word in words.MISSING:
        tally.reasons[code] = NO_RESULT
    elif word.replace(" ", "") in words.LOWEST | words.HIGHEST:
        tally.place(code, -math.inf if word.replace(" ", "") in words.LOWEST else math.inf, text)
    else:
        tally.other_words.append(code)


def _read_measurement(
    tally: _Tally, code: int, text: str, measurement: Measurement, mark: DecimalMark | None, column: str
) -> None:
    if measurement.is_ambiguous and mark is None:
        raise ask_decimal(column, text)
    value = measurement.readings.get(mark or ".", next(iter(measurement.readings.values())))
    tally.has_titres |= measurement.is_titre
    if measurement.unit:
        tally.units.setdefault(unit_key(measurement.unit), measurement.unit)
        tally.with_unit.append(code)
    if measurement.limit is None or math.isinf(value):
        tally.ranks[code] = value
        return
    limit = Cut(measurement.limit, value)
    tally.limits[limit] = None
    if limit_rank(limit) == value:
        tally.ranks[code] = value
    else:
        tally.place(code, limit_rank(limit), text.removesuffix(measurement.unit).strip())


def _holds_grades(others: dict[int, str], uses: Ints, measured: int) -> bool:
    """Words are the results themselves where they outnumber the numbers, or look like `2+` and `4a`."""
    if not measured:
        return bool(others)
    known = words.UNQUANTIFIED | words.MISSING_AMONG_NUMBERS
    unknown = {
        code: word
        for code, word in others.items()
        if word not in known and not words.UNQUANTIFIED_PHRASE.fullmatch(word)
    }
    few_values = int(np.count_nonzero(uses)) <= 20
    return few_values and (
        any(words.GRADE.fullmatch(word) for word in unknown.values()) or int(uses[list(unknown)].sum()) > measured
    )


def _scale(tally: _Tally, column: Column, values: Floats, mark: DecimalMark | None) -> Scale:
    units = list(tally.units.values())
    if len(units) > 1:
        raise InputError(
            f"{quoted(column.name)} mixes the units {quoted_list(units)}.", "Convert the results to one unit first."
        )
    names = {rank: " / ".join(spellings) for rank, spellings in tally.names.items()}
    if tally.has_titres:
        plain = values[np.isfinite(values) & ~np.isin(values, list(names))]
        if units or (plain != np.round(plain)).any():
            raise _mixed_titres_error(column)
    unit = units[0] if units else column.unit
    return Scale("titre" if tally.has_titres else "number", unit, names, tuple(tally.limits), mark == ",")


def _mixed_titres_error(column: Column) -> InputError:
    return InputError(
        f"{quoted(column.name)} mixes titres with times or other measurements.",
        "A spreadsheet turns 1:40 into a time of day. Format the column as text, and type those titres again.",
    )


def _with_codes_treated(scores: Scores, column: Column, wanted: Mask, treats: Mapping[str, Treatment]) -> Scores:
    """Codes such as -99 are numbers, however they were spelled, so they are matched by value."""
    by_label = {label_key(label): code for code, label in column.labels.items()}
    for text, treatment in treats.items():
        mark: DecimalMark = "," if scores.scale.decimal_comma else "."
        spelled = numbers.readings(text.strip())
        code = spelled.get(mark, next(iter(spelled.values()), by_label.get(label_key(text))))
        if code is None or (scores.scale.kind == "grade" and not column.labels):
            continue
        hit = wanted & (scores.values == code)
        if not hit.any():
            continue
        names = {rank: name for rank, name in scores.scale.names.items() if rank != code}
        left_out = scores.left_out
        if treatment == "missing":
            left_out += _gaps(hit, treated_reason(text))
        else:
            names.setdefault(_RANKS[treatment], text)
        values = np.where(hit, _RANKS[treatment], scores.values)
        scores = replace(scores, values=values, scale=replace(scores.scale, names=names), left_out=left_out)
    return scores
