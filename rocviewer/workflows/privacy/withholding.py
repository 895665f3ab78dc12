"""Leaves out of a saved project the unused columns that could identify someone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any
from weakref import WeakKeyDictionary

from rocviewer.data.columns.identifying import could_identify, has_free_text
from rocviewer.data.dataset import Dataset
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Column, Table, folded
from rocviewer.model.project import Project
from rocviewer.support.errors import quoted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.privacy.stand_ins import with_stand_ins
from rocviewer.workflows.privacy.used import columns_named_in, ranked_markers
from rocviewer.workflows.privacy.walking import parts_of, rewritten

_IDENTIFIES: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()  # so that only the first save reads the cells
_HAS_FREE_TEXT: WeakKeyDictionary[Column, bool] = WeakKeyDictionary()


@dataclass(frozen=True)
class Identifying:
    """The names of a project's columns that could identify someone."""

    unused: tuple[str, ...]  # These can be left out.
    clusters: tuple[str, ...]  # those of the unused for which stand-ins would be saved
    in_use: tuple[str, ...]
    with_free_text: tuple[str, ...] = ()  # other columns that stay, and have a remark among their results

    def staying(self, kept: Iterable[str] = ()) -> list[str]:
        """What the project holds, with these unused columns, as the user is told."""
        return [*map(quoted, (*self.in_use, *kept)), *(f"free text in {quoted(name)}" for name in self.with_free_text)]


class _Columns:
    """A project's columns by key. One that a join or a spread has named anew goes with the one it came from."""

    def __init__(self, project: Project, progress: Progress) -> None:
        parts = [part for _, part in parts_of(project, lambda part, _: not isinstance(part, Table))]
        tables = dict.fromkeys(part for part in parts if isinstance(part, Table))
        self.all = list(dict.fromkeys(column for table in tables for column in table.columns))
        self._origins = {folded(column.name): folded(column.detail_of) for column in self.all if column.detail_of}
        # Whether a join fills columns in or adds them under new names depends on all of its columns.
        self.shaping: set[str] = set()
        for join in {part for part in parts if isinstance(part, Join)}:
            self._note_renamed(join)
        used = columns_named_in((project.studies, project.report.case_columns))
        used = used.union(*(ranked_markers(study, progress) for study in project.studies))
        used |= {column.name for column in self.all if column.replicate_of and folded(column.replicate_of) in used}
        self.used = self.keys(used)
        # IDs that repeat are what the user may yet choose as the cluster.
        repeats = (part.repeated_ids.column for part in parts if isinstance(part, Dataset) and part.repeated_ids)
        self.clusters = self.keys(filter(None, (*repeats, *(study.settings.cluster for study in project.studies))))

    def _note_renamed(self, join: Join) -> None:
        tag = folded(f"({PurePath(join.table.source.name).stem})")
        for column in self.all:
            origin, has_tag, _ = folded(column.name).rpartition(f" {tag}")
            if has_tag and join.table.has(origin):
                self._origins[folded(column.name)] = origin
                self.shaping.update(folded(joined.name) for joined in join.table.columns)

    def key(self, name: str) -> str:
        return self._origins.get(folded(name), folded(name))

    def keys(self, names: Iterable[str]) -> set[str]:
        return set(map(self.key, names))


def identifying_columns(project: Project, progress: Progress = no_progress) -> Identifying:
    """The columns in any of a project's tables that could identify someone, or that the user has left out."""
    columns = _Columns(project, progress)
    left_out = columns.keys(project.left_out_columns)
    names: dict[str, str] = {}
    # A spread's columns for single tests are judged by the whole column, where the project holds that.
    held = {column.name for column in columns.all}
    whole = [column for column in columns.all if column.detail_of not in held or not column.detail_of]
    for column in whole:
        progress(None)
        if column not in _IDENTIFIES:
            _IDENTIFIES[column] = could_identify(column)
        if _IDENTIFIES[column] or columns.key(column.name) in left_out:
            names.setdefault(columns.key(column.name), column.name)
    unused = {key: name for key, name in names.items() if key not in columns.used}
    others = [column for column in whole if columns.key(column.name) not in names]
    for column in others:
        progress(None)
        if column not in _HAS_FREE_TEXT:
            _HAS_FREE_TEXT[column] = has_free_text(column)
    return Identifying(
        tuple(unused.values()),
        tuple(name for key, name in unused.items() if key in columns.clusters),
        tuple(name for key, name in names.items() if key in columns.used),
        tuple(dict.fromkeys(column.name for column in others if _HAS_FREE_TEXT[column])),
    )


def column_names(project: Project) -> list[str]:
    """The name of each column in any of the project's tables, once."""
    tables = (part for _, part in parts_of(project, lambda part, _: not isinstance(part, Table)))
    return list(dict.fromkeys(column.name for table in tables if isinstance(table, Table) for column in table.columns))


def without_left_out_columns(project: Project, progress: Progress = no_progress) -> Project:
    """The project as it is saved. A column that has come into use since it was left out stays."""
    if not project.left_out_columns:
        return project
    columns = _Columns(project, progress)
    hidden = columns.keys(project.left_out_columns) - columns.used
    dropped = hidden - columns.clusters - columns.shaping
    openings = tuple(f"{column.name}: " for column in columns.all if columns.key(column.name) in hidden)

    def is_dropped(name: str) -> bool:
        """Whether a column is dropped, also under a name such as `PCT Lot` that a spread gave it."""
        return columns.key(name) in dropped or any(folded(name).endswith(f" {key}") for key in dropped)

    def saved_table(table: Table) -> Table:
        kept = (
            with_stand_ins(column, len(table), progress) if columns.key(column.name) in hidden else column
            for column in table.columns
            if columns.key(column.name) not in dropped
        )
        differing = {name: case for name, case in table.differing.items() if not is_dropped(name)}
        return replace(table, columns=tuple(kept), differing=differing)

    def is_about_hidden(part: object) -> bool:
        """Whether this is about a hidden column.

        Notices and questions may quote cells. A step's notice about a column starts with its name.
        """
        if isinstance(part, Question):
            return columns.key(part.column) in hidden
        return isinstance(part, Notice) and part.message.startswith(openings)

    def change(part: Any) -> Any:
        if isinstance(part, Table):
            return saved_table(part)
        if isinstance(part, tuple) and any(map(is_about_hidden, part)):
            return tuple(item for item in part if not is_about_hidden(item))
        return part

    return rewritten(project, change)
