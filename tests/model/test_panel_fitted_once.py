"""A panel's notices rest on the same fit as its table."""

from dataclasses import replace

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.panels.present import Panels
from rocviewer.model import panels
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.study_edits import change_settings
from tests.support import study_of, table_text, view_of


def test_the_notices_of_a_clustered_panel_need_no_second_fit(monkeypatch):
    text = table_text(
        [0, 1] * 8, x=[n % 5 for n in range(16)], y=[n % 3 for n in range(16)], who=[n // 2 for n in range(16)]
    )
    study = change_settings(set_panel(study_of(text), "Both", ("x", "y")), cluster="who")
    reopened = replace(study, dataset=replace(study.dataset))  # Nothing is cached for a new dataset.
    analysis = Panels(view_of(reopened), ANALYSES)
    analysis.json()

    def fit_again(*_):
        raise AssertionError("The panel was fitted again.")

    monkeypatch.setattr(panels, "fit_logistic", fit_again)
    assert "few-events" in {notice.code for notice in analysis.notices()}
