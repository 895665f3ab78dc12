"""The results of a dilution panel as a truth. Leaving out a replicate without a number would hide a miss."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.dilutions import is_named_like_cycle
from rocviewer.data.columns.labels import distinct_cells, read_labels
from rocviewer.data.columns.truth import MAX_LABELS, is_rule, read_truth
from rocviewer.data.dataset import LeftOut, Truth
from rocviewer.data.table import Table

_WITHOUT_SIGNAL = words.NO_SIGNAL | words.NEGATIVE_RESULTS | words.MISSING | words.MISSING_AMONG_NUMBERS


def read_panel_results(table: Table, choice: ColumnChoice, cases: Mask) -> Truth:
    """Which replicates of a dilution panel were detected.

    A valid replicate that is no hit is a miss. Under a rule on a signal, only a failed run is left out.
    """
    column = table.column(choice.truth or "")
    is_signal = is_rule(choice, read_labels(column, cases, MAX_LABELS))
    codes, cells = distinct_cells(column, len(table))
    keys = [label_key(text) for text, _ in cells]
    treats = {label_key(text): kind for text, kind in choice.treats_for(column.name).items()}
    named = set(map(label_key, (*choice.positive, *choice.negative)))

    def rows_with(wanted: frozenset[str], treated_as: str = "") -> Mask:
        is_wanted = [(key in wanted or treats.get(key) == treated_as) and key not in named for key in keys]
        rows: Mask = np.array(is_wanted)[codes] & cases
        return rows

    invalid = rows_with(words.INVALID | frozenset(filter(words.is_excluded, keys)), "invalid")
    misses = rows_with(words.EQUIVOCAL, "equivocal")
    if is_signal:
        misses |= rows_with(_WITHOUT_SIGNAL)
        if is_named_like_cycle(column.name):  # Some instruments write 0 or −1 where nothing amplified.
            misses |= rows_with(frozenset(("0", "-1")))
    misses &= ~invalid
    truth = read_truth(table, choice, cases & ~invalid & ~misses)
    unmarked = cases & ~invalid & ~truth.known
    misses |= unmarked if is_signal else unmarked & rows_with(words.NO_SIGNAL)
    remaining = (replace(group, cases=group.cases[~misses[group.cases]]) for group in truth.left_out)
    left_out = (*remaining, LeftOut("invalid run", np.flatnonzero(invalid)))
    return replace(
        truth,
        negative=truth.negative | misses,
        left_out=tuple(group for group in left_out if len(group.cases)),
        treated=tuple(sorted({*truth.treated, *(treats.keys() & set(keys))})),
        implied_misses=misses,
    )
