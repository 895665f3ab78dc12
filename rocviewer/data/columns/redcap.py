"""REDCap exports a row for each event or repeated form, so a record's truth and results may lie in different rows."""

import numpy as np

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.identifiers import is_named_like_id
from rocviewer.data.steps.ids import id_codes
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

_ROW_KINDS = ("redcap_event_name", "redcap_repeat_instrument")
_LABELLED_ROW_KINDS = ("Event Name", "Repeat Instrument")  # in the export with labels


def record_column(table: Table) -> Column | None:
    """The column of record IDs, which REDCap puts first, if the table has rows for events or forms."""
    if table.is_merged:
        return None
    ids = table.column("record_id") if table.has("record_id") else table.columns[0]
    is_labelled = any(map(table.has, _LABELLED_ROW_KINDS)) and is_named_like_id(ids)
    return ids if is_labelled or any(map(table.has, _ROW_KINDS)) else None


def refuse_parted_records(table: Table, choice: ColumnChoice) -> None:
    """Refuses where a record would be lost although it has both a truth and a result."""
    ids = record_column(table)
    if ids is None or choice.truth is None:
        return
    records = id_codes((ids, len(table)))
    truth = table.column(choice.truth)
    has_truth = truth.filled(len(table)) & (records >= 0)
    if len(np.unique(records[has_truth])) < np.count_nonzero(has_truth):
        return  # Each visit has a truth of its own, so each row is a case.
    for test in map(table.column, choice.scores):
        has_result = test.filled(len(table))
        with_both = np.intersect1d(records[has_truth], records[has_result])
        if np.setdiff1d(with_both, records[has_truth & has_result]).size:
            raise InputError(
                f"REDCap put a record's {quoted(truth.name)} and {quoted(test.name)} in different rows, "
                "one for each event or form.",
                "Combine each record's rows, as offered above the table.",
                Remedy.COMBINE_RECORDS,
                column=ids.name,
            )
