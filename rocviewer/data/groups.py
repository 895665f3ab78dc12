"""Sorts a table's rows into groups: by a column's values, or by stretches of its numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.choice import Answer
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import table_key
from rocviewer.data.formulas.values import Numbers, column_numbers
from rocviewer.data.other_file.units import check_units
from rocviewer.data.questions import NEW_GROUP, Choice, Question, about_groups
from rocviewer.data.table import Column, Table, folded
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

MAX_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups into which one column sorts a table's rows."""

    column: str
    names: tuple[str, ...]
    codes: Ints  # each table row's index into the names, or -1


def group_key(name: str) -> str:
    """One key for the spellings of a group: `Postmenopausal` and `post menopausal`."""
    return label_key(name).replace(" ", "")


def group_label(column: str, name: str) -> str:
    """A group's name as it is shown. A bare code, or a stretch of numbers, says nothing without its column."""
    if formatting.typed_number(name) is not None:
        return f"{column} = {name}"
    return f"{column} {name}" if name.startswith(("<", "≥", *"0123456789")) else name


def rows_in_use(dataset: Dataset) -> Mask:
    """The rows that the steps keep, so that a value found only in the others makes no group."""
    rows = dataset.table.case_rows()
    if dataset.table_rows is None:
        return rows
    return rows & np.isin(np.arange(len(rows)), dataset.table_rows, kind="table")


def read_groups(dataset: Dataset, name: str, edges: Sequence[float] = (), other: Table | None = None) -> Groups:
    """The groups that a column makes in the dataset's table, or in another that is read in the same way.

    Each stretch starts at its edge.
    """
    table, rows = (dataset.table, rows_in_use(dataset)) if other is None else (other, other.case_rows())
    try:
        if edges:
            if other is not None:
                check_units(dataset, (), other, rows, cut=[name])
            return _by_edges(table.column(name).name, measured(dataset, table, name, rows), rows, edges)
        return _by_labels(table, name, rows, dataset.choice.answers)
    except InputError as error:
        raise error.within(table.source.name) from None


def measured(dataset: Dataset, table: Table, name: str, rows: Mask) -> Numbers | None:
    """A column's numbers, read with the dataset's treats. None unless they are measurements."""
    numbers = column_numbers(table, table.column(name), rows, dataset.choice.treats)
    return numbers if numbers and numbers.is_measured else None


def _by_labels(table: Table, name: str, rows: Mask, answers: Iterable[Answer]) -> Groups:
    from rocviewer.data.columns.labels import read_labels

    column = table.column(name)
    if column.name in table.differing:
        problem = f"{quoted(column.name)} differs between the rows of the ID {quoted(table.differing[column.name])}."
        raise InputError(problem, "Choose a column that has one value for each case.")
    column_labels = read_labels(column, rows, MAX_GROUPS)
    if column_labels is None or not column_labels.labels:
        problem = (
            f"has more than {MAX_GROUPS} different values, too many for subgroups"
            if column_labels is None
            else "is empty"
        )
        advice = "Choose a column with a few, such as sex or site."
        raise InputError(f"{quoted(column.name)} {problem}.", advice, Remedy.CHOOSE_FEWER_GROUPS)
    return _as_answered(
        Groups(column.name, tuple(label.text for label in column_labels.labels), column_labels.codes), table, answers
    )


def _as_answered(groups: Groups, table: Table, answers: Iterable[Answer]) -> Groups:
    """The groups with each spelling under the one that the user said it is, or in none."""
    meant = {answer.about: answer.value for answer in about_groups(answers) if answer.choice != "keep"}
    names = [meant.get(_subject(table, groups.column, name), name) for name in groups.names]
    spellings: dict[str, str] = {}
    for name in filter(None, names):
        spellings.setdefault(group_key(name), name)
    if tuple(spellings.values()) == groups.names:
        return groups
    keys = list(spellings)
    places = np.array([*(keys.index(group_key(name)) if name else -1 for name in names), -1])
    return Groups(groups.column, tuple(spellings.values()), places[groups.codes])


def _subject(table: Table, column: str, group: str) -> str:
    # An answer holds for one file, since `1` may be a woman in this one and a man in the next.
    return table_key(table, f"{folded(column)}: {group_key(group)}")


def about_new_groups(
    dataset: Dataset, column: str, known: Sequence[str], own_threshold: str, batch: Table | None = None
) -> Iterator[Question]:
    """Asks about each group of the dataset, or of its batch, that is none of the known.

    `own_threshold` says what a new one would get, if any.
    """
    groups = read_groups(dataset, column, other=batch)
    codes = groups.codes[dataset.rows_in_table(np.arange(len(dataset)))] if batch is None else groups.codes
    known_keys = set(map(group_key, known))
    choices = [Choice("same-as", f"It is {quoted(name, 40)}", name) for name in known]
    if own_threshold:
        choices.append(Choice("keep", f"It is a group of its own, with {own_threshold}"))
    choices.append(Choice("no-result", "It is none of these: leave those cases without a result"))
    for code, name in enumerate(groups.names):
        is_member = codes == code
        cases = dataset.size_of(is_member & dataset.truth.known) if batch is None else int(is_member.sum())
        if cases and group_key(name) not in known_keys:
            is_printable = may_quote_treated(name, cases)
            seen = (
                f"A threshold goes by {quoted(groups.column)}, which has {quoted(name) if is_printable else 'a value'} "
                f"in {formatting.counted(cases, 'new case')}. The study never met that group"
            )
            yield Question(
                NEW_GROUP,
                _subject(dataset.table if batch is None else batch, column, name),
                seen,
                tuple(choices),
                groups.column,
                (name,),
                quotes_cells=not is_printable,
                has_likeliest=False,
                is_optional=batch is not None,
            )


def with_groups_as_answered(dataset: Dataset, batch: Table | None = None) -> Table:
    """The dataset's table, or its batch, with the answers on new groups in the cells, for a copy in another file."""
    table = dataset.table if batch is None else batch
    subjects = [answer.about for answer in about_groups(dataset.choice.answers) if answer.choice != "keep"]

    def respelled(column: Column) -> Column:
        if not any(subject.startswith(_subject(table, column.name, "")) for subject in subjects):
            return column
        groups = read_groups(dataset, column.name, other=batch)
        return Column(column.name, None, np.array([*groups.names, ""], object)[groups.codes])

    return replace(table, columns=tuple(map(respelled, table.columns))) if subjects else table


def _by_edges(name: str, numbers: Numbers | None, rows: Mask, edges: Sequence[float]) -> Groups:
    if numbers is None:
        raise InputError(f"{quoted(name)} holds no numbers, so it cannot be cut at values.", "Choose another column.")
    texts = list(map(formatting.number, edges))
    names = f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"
    codes = np.where(rows & ~np.isnan(numbers.ranks), np.searchsorted(edges, numbers.ranks, "right"), -1)
    return Groups(name, names, codes)


def shared_columns(dataset: Dataset, chosen: str) -> list[str]:
    """The columns to offer for grouping: not the truth, nor one that names single cases."""
    from rocviewer.data.columns.identifiers import names_cases

    taken = dataset.choice.id, dataset.choice.count, dataset.truth.column, *dataset.choice.weight_roles
    columns = dataset.table.columns
    return [
        column.name for column in columns if column.name == chosen or not (column.name in taken or names_cases(column))
    ]
