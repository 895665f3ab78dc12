"""The table's columns."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.core.metrics import METRICS
from rocviewer.data.dataset import Dataset
from rocviewer.model.study import Options, Study
from rocviewer.support.errors import InputError, quoted

# By their keys, in the table's order.
COLUMNS = {"cases": "Cases", "auc": "AUC", "threshold": "Threshold", "counts": "TP, FP, TN and FN"}
COLUMNS |= {key: metric.label for key, metric in METRICS.items()}
COLUMNS |= {"difference": "Difference from the first test's AUC", "p": "p against the first test"}
_MOST_COLUMNS = 11


@dataclass(frozen=True)
class PerformanceTable(Options):
    """The columns that were chosen for the table. Choosing any puts it in the report."""

    columns: tuple[str, ...] = (
        "cases",
        "auc",
        "threshold",
        "sensitivity",
        "specificity",
        "ppv",
        "npv",
        "lr_positive",
        "lr_negative",
        "difference",
        "p",
    )

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return 0 < len(self.columns) <= _MOST_COLUMNS and set(self.columns) <= set(COLUMNS)


def columns_of(study: Study) -> tuple[str, ...]:
    """The keys of the columns that this study chose, or else of the usual ones."""
    return (study.chosen(PerformanceTable) or PerformanceTable()).columns


def _add(study: Study, key: str) -> Study:
    if key not in COLUMNS:
        raise InputError(f"The table of tests has no column {quoted(key)}.", f"Its columns are {', '.join(COLUMNS)}.")
    earlier = study.chosen(PerformanceTable)
    wanted = {key, *earlier.columns} if earlier else {key}
    columns = tuple(column for column in COLUMNS if column in wanted)
    if len(columns) > _MOST_COLUMNS:
        raise InputError(f"A page has room for {_MOST_COLUMNS} columns beside the test's name.", "Choose fewer.")
    return study.choosing(PerformanceTable(columns))


TABLE_COLUMN = Flag(
    "table-column",
    "a column of the table of how the tests did, such as auc, sensitivity or p",
    _add,
    metavar="KEY",
    repeats=True,
    label="Choose the tests' columns…",
    choices=lambda _: COLUMNS,
    ticked=columns_of,
)
TESTS_TABLE = Flag(
    "tests-table",
    "add the table of how the tests did to the report",
    lambda study, _: study.choosing(PerformanceTable(columns_of(study))),
    "nothing",
    label="Put “How the tests did” in the report",
    current=lambda study: "" if study.chosen(PerformanceTable) is None else "on",
    is_offered=lambda study: study.purpose != "manuscript",  # which always has it
)
