"""A column to scores: numbers, limits, titres, words and grades."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.ranges import Ranges, joined, kept, unbounded
from rocviewer.core.rules import Cut
from rocviewer.data.cells import numbers, percent, signs, titres, words
from rocviewer.data.cells.label import label_key, mark_key
from rocviewer.data.cells.measurement import Measurement, read_cell, unit_key
from rocviewer.data.choice import NEITHER, Treatment
from rocviewer.data.columns import doubts
from rocviewer.data.columns.distinct import (
    EXCLUDED,
    NO_RESULT,
    distinct_texts,
    left_out_by_text,
    ranked_name,
    treated_reason,
    unreadable_reason,
)
from rocviewer.data.columns.grades import graded_scores, labelled_scale
from rocviewer.data.columns.neither import neither
from rocviewer.data.dataset import UNREADABLE, LeftOut, Mark, Scores
from rocviewer.data.questions import Question, ask_decimal, ask_word
from rocviewer.data.scale import Scale, limit_ranges, limit_rank
from rocviewer.data.table import Column, DecimalMark, Table, folded, tidied
from rocviewer.support.errors import InputError, quoted, quoted_list

_RANKS: dict[Treatment, float] = {"low": -math.inf, "high": math.inf, "missing": math.nan}
_POWER_OF_TEN = re.compile(r"[x×*]10[^/]*")
_PLAIN = {None: r"-?[0-9]+", ".": r"-?[0-9]+(?:\.[0-9]+)?", ",": r"-?[0-9]+(?:,[0-9]+)?"}


@dataclass
class _Tally:
    """What a column's distinct texts turn out to be."""

    column: Column
    mark: DecimalMark | None
    treatments: Mapping[str, Treatment]  # by label key
    texts: list[str]
    uses: Ints
    ranks: Floats
    names: dict[float, list[str]] = field(default_factory=dict)
    limits: dict[Cut, None] = field(default_factory=dict)
    inclusive_limits: dict[int, Cut] = field(default_factory=dict)  # by code: `≤5` ranks with a real 5
    units: dict[str, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)
    other_words: list[int] = field(default_factory=list)
    with_unit: list[int] = field(default_factory=list)
    has_titres: bool = False
    lettered: dict[int, Measurement] = field(default_factory=dict)
    marks: Counter[str] = field(default_factory=Counter)
    treated: set[str] = field(default_factory=set)
    to_treat: list[tuple[int, str, str, bool]] = field(default_factory=list)

    @cached_property
    def keys_by_mark(self) -> dict[str, str]:
        return {mark_key(key): key for key in self.treatments}

    def treat(self, code: int, key: str, text: str, is_mark: bool = False) -> None:
        self.treated.add(key)
        self.to_treat.append((code, key, text, is_mark))

    def settle_treated(self) -> None:
        """Ranks or leaves out the treated texts.

        Only once all are counted is it known which of these texts may be quoted.
        """
        cells = Counter[str]()
        for code, key, _, _ in self.to_treat:
            cells[key] += int(self.uses[code])
        for code, key, text, is_mark in self.to_treat:
            treatment = self.treatments[key]
            if treatment == "missing":
                reason = treated_reason(text, cells[key])
                self.reasons[code] = f"results marked {reason}" if is_mark else reason
            else:
                self.place(
                    code, _RANKS[treatment], ranked_name(text, cells[key], treatment, "marked " if is_mark else "")
                )

    def place(self, code: int, rank: float, name: str) -> None:
        self.ranks[code] = rank
        spellings = self.names.setdefault(rank, [])
        if not spellings or (math.isinf(rank) and folded(name) not in map(folded, spellings)):
            spellings.append(name)


def read_scores(
    table: Table, column: Column, wanted: Mask, treats: Mapping[str, Treatment], grades: tuple[str, ...] | None
) -> Scores:
    """A column's results as ranks on a scale.

    Only the `wanted` rows count, so a stray word in a row that is left out anyway raises no question.
    """
    groups = dict(neither(column, wanted, {text: kind for text, kind in treats.items() if kind in NEITHER}))
    is_ranked = wanted.copy() if groups else wanted
    for group in groups.values():
        is_ranked[group.cases] = False
    scores = _ranked(
        table, column, is_ranked, {text: kind for text, kind in treats.items() if kind not in NEITHER}, grades
    )
    if groups:
        values = np.where(wanted & ~is_ranked, np.nan, scores.values)
        left_out = (*groups.values(), *scores.left_out)
        scores = replace(scores, values=values, left_out=left_out, treated=(*scores.treated, *groups))
    return _with_ranges(scores, column)


def _with_ranges(scores: Scores, column: Column) -> Scores:
    """The scores with the ranges of the column's calculated cells, and none for a case that has no number."""
    inclusive = scores.ranges
    if inclusive:  # Only now is it known whether there are negatives, other than codes such as -99.
        inclusive = limit_ranges(scores.values, inclusive.cases, np.isfinite(inclusive.high))
    ranges = joined(column.ranges, inclusive)
    if ranges and scores.scale.kind == "grade":
        ranges = unbounded(ranges.cases)
    return replace(scores, ranges=kept(ranges, np.isfinite(scores.values[ranges.cases]))) if ranges else scores


def _ranked(
    table: Table, column: Column, wanted: Mask, treats: Mapping[str, Treatment], grades: tuple[str, ...] | None
) -> Scores:
    treatments = {label_key(text): treatment for text, treatment in treats.items()}
    if grades is not None:
        return graded_scores(column, wanted, treatments, grades)
    if column.texts is None:
        values = np.full(len(wanted), np.nan) if column.numbers is None else column.numbers
        scale = labelled_scale(column, wanted) or Scale(unit=column.unit, decimal_comma=table.found.decimal == ",")
        if scale.kind == "grade" and set(map(label_key, scale.names.values())) <= _YES_OR_NO:
            return graded_scores(column, wanted, treatments, None)
        if scale.kind == "number":
            titres.check_not_times(column.name, values if wanted.all() else values[wanted])
        scores = Scores(values, scale, _gaps(wanted & np.isnan(values)))
    else:
        scores = _read_texts(table, column, wanted, treatments)
    scores = _with_codes_treated(scores, column, wanted, treats)
    if scores.scale.kind != "number":
        return scores
    if column.holds_fractions and scores.scale.unit in ("", "%"):
        scores = replace(scores, scale=replace(scores.scale, unit="", is_fraction=True))
    questions = doubts.about_values(table, column, scores.values, wanted)
    return replace(scores, questions=(*scores.questions, *questions))


_YES_OR_NO = words.POSITIVE_RESULTS | words.NEGATIVE_RESULTS


def _gaps(rows: Mask, reason: str = NO_RESULT) -> tuple[LeftOut, ...]:
    return (LeftOut(reason, np.flatnonzero(rows)),) if rows.any() else ()


def _read_texts(table: Table, column: Column, wanted: Mask, treatments: Mapping[str, Treatment]) -> Scores:
    codes, texts = distinct_texts(column)
    uses = np.bincount(codes[wanted], minlength=len(texts))
    mark = _decimal_mark(table, texts)
    tally = _Tally(column, mark, treatments, texts, uses, _plain_numbers(texts, mark))
    for code in np.flatnonzero(np.isnan(tally.ranks) & (uses > 0)).tolist():
        _read_text(tally, code, tidied(texts[code]))
    _settle_letters(tally, wanted)
    tally.settle_treated()
    values = tally.ranks[codes]
    if column.numbers is not None:
        values = np.where(np.isnan(column.numbers), values, column.numbers)
    others = {code: words.plain(folded(texts[code])) for code in tally.other_words}
    measured = values[wanted & ~np.isin(values, list(tally.names))]
    titres.check_not_times(column.name, measured, others.values(), tally.has_titres)
    if _holds_grades(others, uses, int(np.count_nonzero(np.isfinite(values) & wanted))):
        return graded_scores(column, wanted, treatments, None)
    signs.check_signs(column.name, others.values())
    unreadable = []
    cells_with = Counter[str]()
    for code, word in others.items():
        cells_with[word] += int(uses[code])
    for code, word in others.items():
        if word in words.UNQUANTIFIED or words.UNQUANTIFIED_PHRASE.fullmatch(word):
            raise ask_word(column.name, texts[code].strip(), cells_with[word])
        if word in words.MISSING_AMONG_NUMBERS:
            tally.reasons[code] = NO_RESULT
        else:
            tally.reasons[code] = unreadable_reason(texts[code], cells_with[word])
            unreadable.append(texts[code].strip())
    left_out = left_out_by_text(codes, wanted & np.isnan(values), tally.reasons, UNREADABLE)
    scale = _scale(tally)
    doubted: tuple[Question, ...] = ()
    if tally.units:
        doubted = _unit_doubts(tally, scale.unit, values[wanted], np.isin(codes[wanted], tally.with_unit))
    return Scores(
        values,
        scale,
        left_out=tuple(left_out),
        unreadable=tuple(dict.fromkeys(unreadable)),
        questions=doubted,
        marks=_marks(tally),
        treated=tuple(sorted(tally.treated)),
        ranges=_inclusive_ranges(tally, codes, values),
    )


def _inclusive_ranges(tally: _Tally, codes: Ints, values: Floats) -> Ranges | None:
    if not tally.inclusive_limits:
        return None
    cases = np.flatnonzero(np.isin(codes, list(tally.inclusive_limits)))
    upper_limits = [code for code, limit in tally.inclusive_limits.items() if limit.rule == "<="]
    return limit_ranges(values, cases, np.isin(codes[cases], upper_limits))


def _settle_letters(tally: _Tally, wanted: Mask) -> None:
    """Reads the numbers that have a lone letter.

    `2.5 L` is in litres if every number has that letter, or others are in `mL`. Otherwise it is marked as low.
    """
    if not tally.lettered:
        return
    letters = {measurement.letter for measurement in tally.lettered.values()}
    typed = tally.column.numbers
    is_bare_text = np.isfinite(tally.ranks) & ~np.isin(tally.ranks, list(tally.names))
    has_bare = tally.uses[is_bare_text].any() or (typed is not None and np.isfinite(typed[wanted]).any())
    is_one_unit = len(set(map(unit_key, letters))) == 1 and letters != {"H"}
    is_unit = is_one_unit and (not has_bare or unit_key(tally.column.unit) == unit_key(min(letters)))
    if tally.units:
        is_unit = any(map(str.isalpha, tally.units))  # litres and hours are never mixed with concentrations
    for code, measurement in tally.lettered.items():
        _read_measurement(tally, code, measurement.settled(is_unit))


def _marks(tally: _Tally) -> tuple[Mark, ...]:
    """The column's marks, the commonest first, each in its commonest spelling."""
    marks: dict[str, Mark] = {}
    for text, cells in tally.marks.most_common():
        key = tally.keys_by_mark.get(mark_key(text))
        mark = marks.get(mark_key(text), Mark(text, 0, tally.treatments[key] if key else None))
        marks[mark_key(text)] = replace(mark, cells=mark.cells + cells)
    return tuple(marks.values())


def _mixed_units(column: Column, units: list[str]) -> InputError:
    problem = f"{quoted(column.name)} mixes the units {quoted_list(units)}."
    return InputError(problem, "Convert the results to one unit first.")


def _unit_doubts(tally: _Tally, unit: str, values: Floats, has_unit: Mask) -> tuple[Question, ...]:
    """Asks about the numbers without a unit, beside those with one.

    Refuses them where they must be on another scale.
    """
    bare = values[~has_unit & np.isfinite(values) & ~np.isin(values, list(tally.names))]
    cases = int(np.count_nonzero(has_unit))
    stated = tally.column.unit
    if bare.any() and unit_key(unit) != unit_key(stated):
        if stated:
            raise _mixed_units(tally.column, [stated, unit])
        if _POWER_OF_TEN.fullmatch(unit):
            problem = f"{quoted(tally.column.name)} has some results with {quoted(unit)} and some without."
            raise InputError(problem, "Write them all as plain numbers, such as 150000 or 1.5E5.")
    is_scaled = _POWER_OF_TEN.match(unit) and bare.any() and not stated
    if len(bare) > cases or is_scaled or (unit == "%" and len(bare) and 0 < bare.max() <= 1):
        return (doubts.ask_unit(tally.column.name, unit, cases, cases + len(bare)),)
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


def _read_text(tally: _Tally, code: int, text: str) -> None:
    word = text.casefold()
    key = label_key(text) if tally.treatments else ""
    measurement = read_cell(text)
    if words.is_excluded(text):
        tally.reasons[code] = EXCLUDED
    elif key in tally.treatments and not (measurement and measurement.is_bare and not measurement.is_titre):
        tally.treat(code, key, text)
    elif measurement and measurement.letter:
        tally.lettered[code] = measurement
    elif measurement:
        _read_measurement(tally, code, measurement)
    elif word in words.MISSING:
        tally.reasons[code] = NO_RESULT
    elif word.replace(" ", "") in words.LOWEST | words.HIGHEST:
        tally.place(code, -math.inf if word.replace(" ", "") in words.LOWEST else math.inf, text)
    else:
        tally.other_words.append(code)


def _read_measurement(tally: _Tally, code: int, measurement: Measurement) -> None:
    if tally.column.holds_fractions:
        measurement = percent.as_fraction(measurement)
    tally.has_titres |= measurement.is_titre
    if measurement.unit and label_key(measurement.unit) in tally.treatments:
        tally.treat(code, label_key(measurement.unit), measurement.unit, is_mark=True)
        return
    if measurement.unit:
        tally.units.setdefault(unit_key(measurement.unit), measurement.unit)
        tally.with_unit.append(code)
    for mark in dict.fromkeys(measurement.marks):
        tally.marks[mark] += int(tally.uses[code])
    treated = {}
    for mark in measurement.marks:
        if key := tally.keys_by_mark.get(mark_key(mark)):
            treated[key] = mark
    if treated:
        tally.treated.update(treated)
        key = min(treated, key=lambda key: tally.treatments[key] != "missing")  # a dropped result has no rank
        tally.treat(code, key, treated[key], is_mark=True)
        return
    if measurement.is_ambiguous and tally.mark is None:
        raise ask_decimal(tally.column.name, tidied(tally.texts[code]))
    value = measurement.readings.get(tally.mark or ".", next(iter(measurement.readings.values())))
    if measurement.limit is None or math.isinf(value):
        tally.ranks[code] = value
        return
    limit = Cut(measurement.limit, value)
    tally.limits[limit] = None
    if limit_rank(limit) == value:
        tally.inclusive_limits[code] = limit
        tally.ranks[code] = value
    else:
        tally.place(code, limit_rank(limit), measurement.text)


def _holds_grades(others: dict[int, str], uses: Ints, measured: int) -> bool:
    """Whether words are the results themselves: they outnumber the numbers, or look like `2+` and `4a`."""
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


def _scale(tally: _Tally) -> Scale:
    column = tally.column
    units = list(tally.units.values())
    if len(units) > 1:
        raise _mixed_units(column, units)
    if tally.has_titres and units:
        raise titres.times_error(f"{quoted(column.name)} mixes titres with times or other measurements.")
    names = {rank: " / ".join(spellings) for rank, spellings in tally.names.items()}
    unit = units[0] if units else column.unit
    return Scale("titre" if tally.has_titres else "number", unit, names, tuple(tally.limits), tally.mark == ",")


def _with_codes_treated(scores: Scores, column: Column, wanted: Mask, treats: Mapping[str, Treatment]) -> Scores:
    """The scores with their treated codes ranked or left out.

    Codes such as -99 are numbers, however they were spelled, so they are matched by value.
    """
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
        cells = int(np.count_nonzero(hit))
        if treatment == "missing":
            left_out += _gaps(hit, treated_reason(text, cells))
        else:
            names.setdefault(_RANKS[treatment], ranked_name(text, cells, treatment))
        values = np.where(hit, _RANKS[treatment], scores.values)
        scale = replace(scores.scale, names=names)
        treated = (*scores.treated, label_key(text))
        scores = replace(scores, values=values, scale=scale, left_out=left_out, treated=treated)
    return scores
