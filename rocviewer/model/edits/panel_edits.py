"""Adding and changing panels."""

from collections.abc import Sequence

from rocviewer.data.other_file.units import check_units
from rocviewer.model.edits.combination_edits import with_test
from rocviewer.model.edits.study_edits import change_test, rename_test
from rocviewer.model.names import checked_name
from rocviewer.model.panels import fit_panel
from rocviewer.model.study import Study, Test
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress


def set_panel(
    study: Study, name: str, terms: Sequence[str], test_id: int | None = None, progress: Progress = no_progress
) -> Study:
    """Adds a panel or, given `test_id`, gives that one other terms and keeps its thresholds."""
    others = [text for test in study.tests if test.id != test_id for text in (test.name, test.score.text)]
    name = checked_name(name, others, "test")
    if study.dataset.table.has(name):
        raise InputError(f"A column is already called {quoted(name)}.", "Give the panel another name.")
    panel = fit_panel(study.dataset, name, terms, progress)
    for other in study.datasets[1:]:
        check_units(study.dataset, panel.columns, other.table, other.rows_with_truth(), other.first_table)
    if test_id is not None:
        return rename_test(change_test(study, test_id, score=panel, chooses_round_values=True), test_id, name)
    return with_test(study, Test(0, name, panel, chooses_round_values=True))
