"""`--save` and `--share`: the projects to write, each with a note on what it holds."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from rocviewer.data.table import folded
from rocviewer.model.project import Project
from rocviewer.support.errors import InputError, listed, nearest, quoted, quoted_list

_MOST_NAMED = 20


@dataclass(frozen=True)
class ToSave:
    """A project to write, with the note that tells the user what its file holds."""

    path: Path
    project: Project
    note: str


def projects_to_save(project: Project, options: Namespace) -> list[ToSave]:
    """The projects that --save and --share ask for."""
    saves = []
    if options.save is not None:
        saves.append(_to_save(project, options))
    elif options.keep_column or options.drop_column:
        raise InputError("--keep-column and --drop-column say what --save writes.", "Add --save, or leave them out.")
    if options.share is not None:
        from rocviewer.workflows.privacy.sharing import about_copy, copy_to_share

        copy = copy_to_share(project)
        saves.append(ToSave(Path(options.share), copy, f"{options.share}: {about_copy(copy)}"))
    return saves


def _to_save(project: Project, options: Namespace) -> ToSave:
    from rocviewer.workflows.privacy.withholding import column_names, identifying_columns

    names = column_names(project)
    kept = [_column(name, names, "--keep-column") for name in options.keep_column]
    dropped = [_column(name, names, "--drop-column") for name in options.drop_column]
    if contested := [name for name in dropped if name in kept]:
        raise InputError(f"{quoted(contested[0])} cannot be both kept and dropped.", "Give it one of the two flags.")
    project = project.choosing_columns(kept, dropped)
    columns = identifying_columns(project)
    if needed := [name for name in dropped if name in columns.in_use]:
        raise InputError(f"{quoted(needed[0])} is in use, so it cannot be dropped.", "Leave out that --drop-column.")
    left_out = [name for name in columns.unused if not project.keeps(name)]
    held = columns.staying(filter(project.keeps, columns.unused))
    note = f"{options.save} contains the case data"
    note += f", with {listed(held, _MOST_NAMED)}." if held else "."
    if left_out:
        note += f" It leaves out {quoted_list(left_out, _MOST_NAMED)}; --keep-column keeps one."
    if clusters := [name for name in columns.clusters if name in left_out]:
        note += f" Stand-ins for {quoted_list(clusters)} keep each patient's rows together."
    return ToSave(Path(options.save), project.choosing_columns([], left_out), note)


def _column(name: str, names: list[str], flag: str) -> str:
    for known in names:
        if folded(known) == folded(name):
            return known
    raise InputError(f"{flag} names {quoted(name)}, which is no column. {nearest(name, names)}")
