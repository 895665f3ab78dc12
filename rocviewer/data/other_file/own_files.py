"""Says which joined or added files another file may have its own version of, so that the window can ask for them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import Purpose, needs_join
from rocviewer.data.other_file.units import columns_behind
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.ids import id_codes
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Table, folded


@dataclass(frozen=True)
class WantedFile:
    """A file that the study joined or added, and whether the new data need their own version of it."""

    table: Table  # the study's
    need: Literal["needed", "same may serve", "optional"]
    is_added: bool = False  # rather than joined


def files_wanted(study: Dataset, table: Table, purpose: Purpose) -> list[WantedFile]:
    """The files to ask for along with this table.

    IDs that match prove nothing, since laboratories use their numbers again. So even then the user is asked.
    """
    wanted = []
    lacking = {folded(name) for name in columns_behind([study.truth.column or "", *study.scores], study.steps)}
    lacking = {name for name in lacking if not table.has(name)}
    for step in (step for step in study.steps if step.is_on):
        if isinstance(step, Append) and purpose is Purpose.NEXT_PERIOD:
            wanted.append(WantedFile(step.table, "optional", is_added=True))
        elif isinstance(step, Join) and (purpose is Purpose.NEXT_PERIOD or needs_join(study, table, step)):
            if _shares_ids(table, step):
                wanted.append(WantedFile(step.table, "same may serve"))
            else:
                wanted.append(WantedFile(step.table, "needed" if lacking & step.added_names else "optional"))
            lacking -= step.added_names
    return wanted


def _shares_ids(table: Table, join: Join) -> bool:
    if not table.has(join.id):
        return True  # An earlier join may bring that column.
    codes = id_codes((table.column(join.id), len(table)), (join.table.column(join.their_id), len(join.table)))
    return bool((np.intersect1d(codes[: len(table)], codes[len(table) :]) >= 0).any())
