"""A correction or an exclusion follows its case, not its ID."""

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.exclude import Exclude
from rocviewer.document.case_flow import flow_of_cases
from rocviewer.model.edits.step_edits import change_step
from tests.gui.driving import click, open_tab, presses, shown_text
from tests.gui.test_new_data import new_data
from tests.gui.test_next_period import NEXT, start, write  # noqa: F401
from tests.gui.test_preparing import in_dialog  # noqa: F401
from tests.support import table_text

# ruff: noqa: F811

IDS = [f"J{row}" for row in range(12)]
TRUTH = [0, 1] * 6
JANUARY = [5.5 + row for row in range(12)]
FEBRUARY = [20.25 - row for row in range(12)]
LEAVING_OUT = "--id", "ID", "--threshold", "x>=10", "--exclude", "J6", "Clotted"


def export(name, results, day="1 May"):
    return write(name, table_text(TRUTH, ID=IDS, x=results, Age=[round(3 * x) for x in results], Printed=[day] * 12))


def results(window):
    return sorted(window.session.study.dataset.scores["x"].values.tolist())


def test_the_next_periods_case_with_the_same_id_stays(window, start, settle):
    export("own.csv", JANUARY)
    start(*LEAVING_OUT)
    new_data(window, settle, export("new.csv", FEBRUARY), presses(NEXT))
    assert results(window) == sorted(FEBRUARY)
    assert "Left out J6: Clotted" in window.prompts.messages[-1]


def test_a_correction_does_not_reach_another_case_with_the_same_old_value(window, start, settle):
    export("own.csv", JANUARY)
    start("--id", "ID", "--threshold", "x>=10", "--correct", "J6", "truth", "1", "Biopsy")
    new_data(window, settle, export("new.csv", FEBRUARY), presses(NEXT))
    assert window.session.study.dataset.positives == 6


@pytest.mark.parametrize("day", ["1 May", "2 May"])
@pytest.mark.parametrize("changed", [2, 6])
def test_a_corrected_export_keeps_its_exclusion(window, start, settle, changed, day):
    export("own.csv", JANUARY)
    start(*LEAVING_OUT)
    corrected = [x - 0.01 if row == changed else x for row, x in enumerate(JANUARY)]
    new_data(window, settle, export("new.csv", corrected, day), presses(NEXT))
    assert results(window) == corrected[:6] + corrected[7:]


def test_an_added_case_with_the_same_id_is_neither_left_out_nor_corrected(window, start, settle, in_dialog):
    export("own.csv", JANUARY)
    start(*LEAVING_OUT, "--correct", "J0", "x", "1", "Mistyped")
    new_data(window, settle, export("new.csv", FEBRUARY), presses("It adds cases"), in_dialog())
    assert results(window) == sorted([1, *JANUARY[1:6], *JANUARY[7:], *FEBRUARY])


def test_a_case_left_out_of_the_validation_cohort_is_told_there(window, start, settle):
    sites = ["A"] * 8 + ["B"] * 4
    write("own.csv", table_text(TRUTH, ID=IDS, x=JANUARY, Site=sites))
    start("--id", "ID", "--threshold", "x>=10", "--validate-where", 'Site = "B"')
    window.session.change(
        "add step", lambda old, _: change_step(old, None, Exclude(CaseName("ID", "J8"), "Clotted"))[0]
    )
    settle()
    click(window.workspace.pages.cohorts.validation)
    settle()
    notices = analyses_of(window.session.view).study_notices()
    (favour,) = (notice for notice in notices if notice.code == "favourable-exclusions")
    assert favour.text.startswith("Validation cohort: x was wrong")
    assert "Development cohort: Validation" not in shown_text(window)
    model = open_tab(window, "Table").table.lazy
    assert [model.is_struck(line) for line in range(model.length)] == [True, False, False, False]
    assert "No case is left out." not in shown_text(open_tab(window, "Flow of cases"))
    flow = repr(flow_of_cases(window.session.shown))
    assert "Meant for validation: 4 rows" in flow
    assert "1 × Clotted" in flow
