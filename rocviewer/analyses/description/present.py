"""The table of who was studied."""

from collections.abc import Iterator
from dataclasses import replace

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.description.compute import Described, Summary, described
from rocviewer.analyses.description.options import DESCRIBE, DescribedColumns
from rocviewer.document.kinds import COUNT, RATE, TEXT
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.support import formatting
from rocviewer.support.errors import listed

Line = tuple[str, ...]
_SIDES = "positive", "negative"


def _figure(value: float | None) -> str:
    if value is None:
        return formatting.DASH
    return formatting.number(float(f"{value:.0f}" if abs(value) >= 1e4 else f"{value:.4g}")).replace("-", "−")


def _middle(side: Summary) -> str:
    q1, median, q3 = map(_figure, side.quartiles.values())
    return f"{median} ({q1}{'–' if q1[0].isdigit() and q3[0].isdigit() else ' to '}{q3})" if side.cases else median


def _lines(one: Described) -> Iterator[Line]:
    if one.sides[0].counts:
        yield f"{one.name}, n (%)", "", ""
    else:
        yield f"{one.name}{f' ({one.unit})' * bool(one.unit)}, median (quartiles)", *map(_middle, one.sides)
    for label in one.sides[0].counts:
        shares = (f" ({RATE.text(side.counts[label] / side.cases)})" if side.cases else "" for side in one.sides)
        yield f"\u2003{label}", *(COUNT.text(side.counts[label]) + next(shares) for side in one.sides)
    if any(side.missing for side in one.sides):
        yield "\u2003missing", *(COUNT.text(side.missing) for side in one.sides)


def _record(side: Summary) -> Json:
    return {
        "cases": side.cases,
        "missing": side.missing,
        **side.quartiles,
        **({"counts": side.counts} if side.counts else {}),
    }


class Description(Analysis):
    key, title, phase, page_key = "description", "Who was studied", "report", "tables"
    purpose = "A paper starts with a table of who was studied. Choose its columns, such as age and sex."
    options, flags = DescribedColumns, (DESCRIBE,)

    @property
    def _found(self) -> list[Described]:
        return [self.view.get(described(self.view.dataset, name)) for name in self.chosen(DescribedColumns).names]

    def tables(self) -> Iterator[ResultTable]:
        dataset, names = self.view.dataset, self.view.words.classes
        columns: list[ResultColumn[Line]] = [
            ResultColumn("", "Characteristic", TEXT, lambda line: line[0], 1.5),
            ResultColumn("", f"{names.positive} (n = {dataset.positives:,})", COUNT, lambda line: line[1]),
            ResultColumn("", f"{names.negative} (n = {dataset.negatives:,})", COUNT, lambda line: line[2]),
        ]
        table = tabulate(self.title, columns, (line for one in self._found for line in _lines(one)))
        yield replace(table, note=" ".join(self._notes()))

    def _notes(self) -> Iterator[str]:
        if any(described.sides[0].counts for described in self._found):
            yield "Shares are of the cases that have a value."
        if limits := [f"{described.limits:,} of {described.name}" for described in self._found if described.limits]:
            yield f"Results beyond a limit, such as <5 or >1000, count as that limit: {listed(limits, 60)}."

    def summary(self) -> Iterator[str]:
        table = next(self.tables())
        yield "\n".join(
            f"{name}: {ill} | {well}" if ill else name for name, ill, well in (table.headings, *table.texts)
        )

    def json(self) -> Json:
        return {
            self.key: [
                {"name": one.name, **dict(zip(_SIDES, map(_record, one.sides), strict=True))} for one in self._found
            ]
        }

    def rows(self) -> Iterator[Row]:
        for one in self._found:
            for key, side in zip(_SIDES, one.sides, strict=True):
                figures, prefix = {"cases": side.cases, "missing": side.missing} | side.quartiles, f"{self.key}.{key}"
                yield from figure_rows(Subject(one.name), figures, prefix)
                for label, count in side.counts.items():
                    yield from figure_rows(Subject(one.name, label), {"count": count}, prefix)

    def methods(self) -> Iterator[Method]:
        yield Method("Cases are described by medians with linearly interpolated quartiles, or by counts")
