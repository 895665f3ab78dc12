import pytest

from rocviewer.analyses.accuracy.lesson import lesson_figure
from rocviewer.core import Confusion
from rocviewer.document.figures.distribution import distribution_of
from rocviewer.document.glossary import Glossary
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.project import Project
from rocviewer.model.study import Address, ClassNames
from tests.gui.driving import click, move, press, release, retype
from tests.support import study_from


def lesson_of(**cells):
    return lesson_figure(Confusion(**cells), Glossary(ClassNames("ill", "well")), colours())


def test_a_good_screening_threshold_is_judged_by_who_is_found():
    assert lesson_of(tp=9, fn=1, fp=15, tn=75).caption == (
        "Accuracy misleads: judge by who is found. Calling everyone negative would score 90.0%, with 0 of 10 found. "
        "This threshold scores 84.0%, with 9 of 10 found and 15 false alarms."
    )


def test_where_the_condition_is_commoner_the_lazy_screener_clears_nobody():
    assert "everyone positive would score 90.0%, with 0 of 10 cleared" in lesson_of(tp=75, fn=15, fp=1, tn=9).caption


@pytest.mark.parametrize(("false_alarms", "is_shown"), [(8, False), (9, True)])
def test_the_lesson_starts_where_accuracy_is_no_better_than_the_baseline(false_alarms, is_shown):
    assert bool(lesson_of(tp=9, fn=1, fp=false_alarms, tn=90 - false_alarms)) == is_shown


def test_a_drag_brings_the_lesson_and_moves_nothing(opened):
    panel = opened.workspace.threshold
    view = opened.workspace.pages.roc
    fixed = panel.matrix, panel.metrics, panel.practice.prevalence
    places = [widget.mapToGlobal(widget.rect().topLeft()) for widget in fixed]
    assert not panel.practice.lesson.isVisible()
    press(view, view.marker_position(Address()))
    move(view, view.frame.point(1, 1))
    assert panel.practice.lesson.isVisible()
    release(view, view.frame.point(1, 1))
    assert [widget.mapToGlobal(widget.rect().topLeft()) for widget in fixed] == places


def test_the_panel_of_a_plain_study_needs_no_scrolling(opened):
    assert opened.workspace.threshold.scroller.verticalScrollBar().maximum() == 0


def test_predictive_values_at_a_stated_prevalence_lead(window):
    window.session.open(Project((study_from([1] * 10 + [0] * 10, x=[1] * 8 + [0] * 11 + [1]),)))
    panel = window.workspace.threshold
    retype(panel.practice.prevalence, "10")
    ppv = panel.metrics.rows["ppv"]
    assert ppv.value_text == f"{0.08 / (0.08 + 0.09):.1%}"
    assert ppv.note == "at 10%"
    click(panel.metrics.more)
    ppv = panel.metrics.in_sample["ppv"]
    assert ppv.value_text == f"{8 / 9:.1%}"
    assert ppv.note == "in this sample"


def test_few_cases_are_drawn_to_one_scale(window):
    window.session.open(Project((study_from([1] * 2 + [0] * 18, x=[3, 3] + [1] * 16 + [2, 2]),)))
    view = window.session.shown
    ill, well = distribution_of(view.results, view.result).bars
    assert ill.boxes[:, 3].max() / -well.boxes[:, 3].min() == pytest.approx(2 / 16)
