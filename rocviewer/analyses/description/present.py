"""The table of who was studied."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.description.compute import Described, Summary, described, described_if_there
from rocviewer.analyses.description.decimals import quartile_text, row_decimals
from rocviewer.analyses.description.options import DESCRIBE, DescribedColumns, columns_described
from rocviewer.analyses.together import Together
from rocviewer.data.cells.label import label_key
from rocviewer.data.table import folded
from rocviewer.document.blocks import Block
from rocviewer.document.kinds import COUNT, RATE, TEXT
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.side_by_side import CaseGroup, in_tables, tabled_studies
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.labels import name_of, unit_of
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

Line = tuple[str, ...]
_SIDES = "positive", "negative"
_CAPTION = "Characteristics of the cases"
_MOST_GROUPS = 3  # in one table, each with two columns
_WEIGHTED_TO = {
    "given": "the population sampled",
    "verification": "everyone tested, whether verified or not",
    "follow-up": "the whole cohort, with those lost to follow-up",
}


def _middle(side: Summary, unit: str, decimals: int) -> str:
    """One class's median with its quartiles, such as "54 (47–62)"."""
    if not (side.cases and side.quartiles):
        return formatting.DASH
    q1, median, q3 = (quartile_text(value, side.signs.get(key, ""), decimals) for key, value in side.quartiles.items())
    # A dash would run into a minus or a limit's sign.
    between = "–" if q1.lstrip("<")[0].isdigit() and q3[0].isdigit() else " to "
    return f"{median} ({q1}{between}{q3}) {unit}".strip()


def _share(side: Summary, key: str) -> str:
    """One class's count and percentage of the label that has this key."""
    if not (side.cases and side.counts):
        return formatting.DASH
    count = sum(count for label, count in side.counts.items() if label_key(label) == key)
    share = count / side.cases
    if side.shares is not None:
        share = sum(part for label, part in side.shares.items() if label_key(label) == key)
    return f"{COUNT.text(count)} ({RATE.text(share)})"


def _is_counted(column: Sequence[Described]) -> bool:
    """Whether the column is given as counts.

    Measurements stay measurements in a group that happens to have only two different ones.
    """
    sides = [side for group in column for side in group.sides]
    return any(side.counts for side in sides) and not any(side.quartiles and not side.counts for side in sides)


def _row_name(column: str, study: Study) -> str:
    """The column's name for print, with a capital if it is a plain word."""
    if (name := name_of(study, column)) != column:
        return name
    is_plain_word = column.isascii() and column.isalpha() and column.islower()
    return column.capitalize() if is_plain_word else column


def _lines(study: Study, column: Sequence[Described]) -> Iterator[Line]:
    """One column of the data, as it is in each group of cases."""
    name = _row_name(column[0].name, study)
    sides = [side for group in column for side in group.sides]
    if _is_counted(column):
        yield f"{name}, n (%)", *("" for _ in sides)
        labels: dict[str, str] = {}
        for side in sides:
            for label in side.counts:
                labels.setdefault(label_key(label), label)
        for key, label in labels.items():
            yield f"\u2003{label}", *(_share(side, key) for side in sides)
    else:
        units = {group.unit for group in column if group.unit}
        shared_unit = f" ({min(units)})" if len(units) == 1 else ""
        typed = unit_of(study, column[0].name)
        if typed and len(units) <= 1:
            shared_unit = f" ({typed})"
        decimals = row_decimals(sides)
        cells = (_middle(side, "" if shared_unit else group.unit, decimals) for group in column for side in group.sides)
        yield f"{name}{shared_unit}, median (IQR)", *cells
    if any(side.missing for side in sides):
        yield "\u2003Missing", *(COUNT.text(side.missing) for side in sides)


def _whose(group: CaseGroup) -> str:
    """The group's name above its columns, which is only its cohort where the study's title repeats the classes."""
    classes = group.view.words.classes
    return group.view.cohort if group.study_title in (" vs ".join(classes), classes.positive) else group.name


def _headings(group: CaseGroup) -> Iterator[str]:
    view = group.view
    for name, size in zip(view.words.classes, (view.dataset.positives, view.dataset.negatives), strict=True):
        yield ": ".join(filter(None, (_whose(group), f"{name} (n = {size:,})")))


def _whom(group: CaseGroup) -> str:
    """The people whom its weighted figures describe. Nothing, where its cases have no weights."""
    weighting = group.view.dataset.weighting
    if weighting is None:
        return ""
    if weighting.unverified is not None:
        return "those with results of which some were verified, and not everyone tested"
    return _WEIGHTED_TO[weighting.kind]


def _about_weights(groups: Sequence[CaseGroup]) -> Iterator[str]:
    for whom in dict.fromkeys(filter(None, map(_whom, groups))):
        names = [group.name for group in groups if _whom(group) == whom]
        where = f" of {listed(names, _MOST_GROUPS)}" if len(names) < len(groups) else ""
        yield f"Each n counts the cases seen, while the medians and percentages{where} are weighted to describe {whom}."


def _notes(columns: Sequence[Sequence[Described]], groups: Sequence[CaseGroup]) -> Iterator[str]:
    if len({group.study_title for group in groups}) > 1:
        yield "Each pair of columns is one comparison, so a case may be counted in more than one pair."
    yield from _about_weights(groups)
    if not all(map(_is_counted, columns)):
        yield "IQR, interquartile range."
    if any(map(_is_counted, columns)):
        yield "Percentages are of the cases that have a value."
    limits = [
        f"{column[0].name} has {_limits_by_group(column, groups)}"
        for column in columns
        if any(group.limits for group in column)
    ]
    if limits:
        yield f"A result given as a limit, such as <5 or >1000, ranks at that limit: {'; '.join(limits)}."


def _limits_by_group(column: Sequence[Described], groups: Sequence[CaseGroup]) -> str:
    parts = (
        formatting.counted(summary.limits, "such result") + (f" in {group.name}" if group.name else "")
        for summary, group in zip(column, groups, strict=True)
        if summary.limits
    )
    return listed(list(parts))


def _record(side: Summary) -> Json:
    record: Json = {"cases": side.cases, "missing": side.missing, **side.quartiles}
    if side.counts:
        record["counts"] = side.counts
    if side.shares:
        record["shares"] = side.shares
    return record


class Description(Analysis):
    """The table of who was studied: chosen columns, summarised in each class of each cohort."""

    key = "description"
    title = "Who was studied"
    phase = "report"
    page_key = "tables"
    is_about = "cases"
    purpose = "A paper starts with a table of who was studied. Choose its columns, such as age and sex."
    options = DescribedColumns
    flags = (DESCRIBE,)
    needs = "verified cases"

    @override
    def lacks(self) -> Lack | None:
        return None if self._names() else Lack(self.purpose)

    def _names(self) -> list[str]:
        """The columns that any study in the table describes."""
        names = (name for study in tabled_studies(self.view) for name in columns_described(study))
        return list({folded(name): name for name in names}.values())

    @property
    def _described(self) -> list[Described]:
        return [self.view.get(described(self.view.dataset, name)) for name in self.chosen(DescribedColumns).names]

    @override
    def tables(self) -> Iterator[ResultTable]:
        for title, groups in in_tables(self.title, Together(self.view, self.kinds).case_groups(), _MOST_GROUPS):
            yield self._table(title, groups)

    def _table(self, title: str, groups: Sequence[CaseGroup]) -> ResultTable:
        data_columns = [
            [self.view.get(described_if_there(group.view.dataset, name)) for group in groups] for name in self._names()
        ]
        headings = [heading for group in groups for heading in _headings(group)]
        columns: list[ResultColumn[Line]] = [
            ResultColumn("", "Characteristic", TEXT, itemgetter(0), 1.5),
            *(ResultColumn[Line]("", heading, COUNT, itemgetter(place)) for place, heading in enumerate(headings, 1)),
        ]
        study = groups[0].view.study
        lines = (line for column in data_columns for line in _lines(study, column))
        table = tabulate(title, columns, lines)
        spanners = ("", *(_whose(group) for group in groups for _ in _SIDES))
        return replace(table, note=" ".join(_notes(data_columns, groups)), caption=_CAPTION, spanners=spanners)

    @override
    def page(self) -> Iterator[Block]:
        for block in super().page():
            yield block.stacked() if isinstance(block, ResultTable) else block

    @override
    def summary(self) -> Iterator[str]:
        if self.view.is_validation:  # The development cohort's table already holds these cases.
            return
        for table in self.tables():
            lines = (table.headings, *table.texts)
            yield "\n".join(f"{name}: {' | '.join(cells)}" if cells[0] else name for name, *cells in lines)
        yield from _about_weights(Together(self.view, self.kinds).case_groups())

    @override
    def json(self) -> Json:
        records = []
        for column in self._described:
            positive, negative = map(_record, column.sides)
            records.append({"name": column.name, "positive": positive, "negative": negative})
        return {self.key: records}

    @override
    def rows(self) -> Iterator[Row]:
        for column in self._described:
            for key, side in zip(_SIDES, column.sides, strict=True):
                figures = {"cases": side.cases, "missing": side.missing} | side.quartiles
                prefix = f"{self.key}.{key}"
                yield from figure_rows(Subject(column.name), figures, prefix)
                for label, count in side.counts.items():
                    share = {"share": side.shares[label]} if side.shares else {}
                    yield from figure_rows(Subject(column.name, label), {"count": count, **share}, prefix)

    @override
    def methods(self) -> Iterator[Method]:
        if self.view.dataset.weighting:
            yield Method("Cases are described by weighted medians and quartiles, or by counts with weighted shares")
        else:
            yield Method("Cases are described by medians with linearly interpolated quartiles, or by counts")
