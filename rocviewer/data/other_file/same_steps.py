"""Which of a table's steps also run on another file."""

from collections.abc import Sequence

from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import SetAside
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress


def steps_for_validation(first: Dataset, table: Table) -> tuple[Step, ...]:
    """Those that shape and select cases. A file that already has a step's columns does not need them joined."""

    def applies(step: Step) -> bool:
        if isinstance(step, Join):
            return not any(table.has(one.name) for one in step.table.columns if one.name in _used(first))
        return step.is_on and not isinstance(step, Append | Correct | Exclude | SetAside)

    return tuple(step.for_other_file() for step in first.steps if applies(step))


def _used(dataset: Dataset) -> set[str]:
    return {dataset.truth.column or "", *dataset.scores}


def steps_for_next_batch(
    earlier: Dataset, steps: Sequence[Step], table: Table, treats: tuple[Treat, ...], progress: Progress
) -> tuple[Step, ...]:
    """An exclusion stays if its ID is in the new data, and a correction if that cell also still has the old value."""
    old_values = {step: effect.old_value for step, effect in earlier.preparation.done()} if earlier.preparation else {}
    kept = [step.for_other_file() for step in steps if not (isinstance(step, Correct | Exclude) and step.case.row)]
    while True:
        try:
            done = prepare(table, kept, treats, progress)[1].of_kind(Correct)
        except InputError as error:
            if not isinstance(error.step, Correct | Exclude):
                raise
            kept.remove(error.step)
            continue
        stale = [step for step, effect in done if effect.old_value != old_values.get(step)]
        return tuple(step for step in kept if step not in stale)
