"""The columns that a study's weights rest on, and whether its steps and other files bring them along whole."""

from collections.abc import Sequence

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.other_file.units import columns_behind
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table
from rocviewer.support.errors import InputError, quoted


def weighting_columns(choice: ColumnChoice) -> list[str]:
    """The columns that the weights rest on, whichever their source.

    Those that decided who was verified are often tests as well.
    """
    deciding = (name for formula in choice.verified_by for name in columns_in(formula))
    return [*choice.weight_roles, *deciding]


def check_added_files(first: Table, steps: Sequence[Step], choice: ColumnChoice) -> None:
    """Refuses a column of weights or times that only some files have, or a whole file's cases would be left out."""
    tables = [first, *(step.table for step in steps if isinstance(step, Append) and step.is_on)]
    for name, role in choice.weight_roles.items():
        for behind in columns_behind([name], steps):
            lacking = [table for table in tables if not table.has(behind)]
            if 0 < len(lacking) < len(tables):
                raise _lacks(behind, role).within(lacking[0].source.name)


def check_other_file(table: Table, choice: ColumnChoice) -> None:
    """Refuses another file without the columns for weights of its own, as its figures would not be comparable."""
    needed = [] if choice.finds_who_was_verified else weighting_columns(choice)
    roles = dict.fromkeys(needed, "correction for who was verified") | choice.weight_roles
    for name, role in roles.items():
        if not table.has(name) and not table.differing:  # A column that a step could not keep has its own message.
            raise _lacks(name, role).within(table.source.name)


def check_unmerged(table: Table, steps: Sequence[Step], choice: ColumnChoice) -> None:
    """Refuses a weight that differs between the merged rows of one ID.

    A weight belongs to a case, so where its rows disagree, neither their mean nor the first is right.
    """
    for name in columns_behind([choice.weight] if choice.weight else [], steps):
        if table.has(name) and (case := table.differing.get(table.column(name).name)) is not None:
            problem = f"{quoted(name)} differs between the rows of the ID {quoted(case)}, which has one weight."
            raise InputError(problem, "Give all its rows the same value in the file.").within(table.source.name)


def _lacks(name: str, role: str) -> InputError:
    return InputError(
        f"It has no column {quoted(name)}, which the study needs for its {role}.",
        "Add that column to the file, under the same name.",
    )
