"""The flags that prepare the table."""

from argparse import Namespace
from pathlib import Path

from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import in_order
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Reading, Source, Table
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy
from rocviewer.workflows.opening import read_other


def source_named(name: str) -> Source:
    """The source for a path that was typed, which messages call by its file's name."""
    return Source(Path(name).name or name, Path(name))


def steps_from(options: Namespace, id_column: str | None, reading: Reading) -> tuple[Step, ...]:
    """The steps that the flags ask for, in the order in which they run. `reading` is the first file's."""
    needing = [flag for flag in ("long", "replicates", "join", "correct", "exclude") if getattr(options, flag)]
    if needing and id_column is None:
        raise InputError(f"--{needing[0]} needs to know which column names the cases.", "Name it with --id.")
    ids = id_column or ""
    steps: list[Step] = [Append(read_other(source_named(name), reading)) for name in options.append]
    if options.long:
        steps.append(Spread(ids, options.long[0], options.long[1], options.replicates))
    elif options.replicates:
        steps.append(Replicates(ids, options.replicates))
    if options.hits is not None:
        steps.append(Hits(options.hits, options.out_of))
    for name, their_id, sheet in zip(
        options.join, _for_each_join(options, "id"), _for_each_join(options, "sheet"), strict=True
    ):
        steps.append(Join(_joined(name, sheet), ids, their_id or ids))
    steps += [Correct(CaseName(ids, case), column, value, reason) for case, column, value, reason in options.correct]
    steps += [_compute(text) for text in options.compute]
    steps += [Filter(formula, is_new=True) for formula in options.where]
    steps += [Filter(formula, reason=reason, is_new=True) for formula, reason in options.exclude_where]
    steps += [Exclude(CaseName(ids, case), reason) for case, reason in options.exclude]
    if options.validate_where is not None:
        steps.append(SetAside(options.validate_where, is_new=True))
    return in_order(steps)


def _joined(name: str, sheet: str | None) -> Table:
    from rocviewer.io.reader import read_table

    try:
        return read_table(source_named(name), Reading(sheet))
    except InputError as error:
        if error.remedy is Remedy.CHOOSE_SHEET:
            error.remedy = Remedy.CHOOSE_JOINED_SHEET
        raise


def _for_each_join(options: Namespace, setting: str) -> list[str | None]:
    """The value of --join-id or --join-sheet for each --join.

    One value holds for every joined file; otherwise each has its own, in the same order.
    """
    given = getattr(options, f"join_{setting}")
    joins = len(options.join)
    if len(given) > joins or len(given) not in (0, 1, joins):
        raise InputError(
            f"--join-{setting} is given {len(given)} times for {joins} of --join.", "Give it once, or once for each."
        )
    if len(given) == joins:
        return list(given)
    for_all = given[0] if given else None
    return [for_all for _ in options.join]


def _compute(text: str) -> Compute:
    name, sign, formula = text.partition("=")
    if not sign or name.rstrip().endswith(("<", ">", "!")):
        raise InputError(f"--compute cannot use {quoted(text)}.", 'Write --compute "NAME=FORMULA".')
    name = name.strip()
    return Compute(name[1:-1] if name.startswith("[") and name.endswith("]") else name, formula.strip(), is_new=True)
