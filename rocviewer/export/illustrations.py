"""Draws the figure that a plan describes."""

from collections.abc import Iterator
from dataclasses import replace

from rocviewer.analyses.catalogue import ANALYSES, analyses_of, figure_kinds
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.document.blocks import Block, Illustration, Text, heading
from rocviewer.document.case_flow import flow_of_cases
from rocviewer.document.figures.restyle import palette_for, restyled
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.view import View
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

FLOW = "flow"
OF_WHOLE_STUDY = ("validation", "shift", "batch", "screen", "odds-ratios")  # no one cohort has such a figure
# These need the truth of the negatives too.
_OF_EVERYONE = ("by-label", "precision-recall", "by-threshold", "screened")
_OF_EVERY_TEST = ("roc", "precision-recall", "forest", "differences")


def figure_names() -> dict[str, str]:
    """Every kind of figure by its key, with its name in the menus."""
    return {key: kind.figures[key] for key, kind in figure_kinds().items()} | {FLOW: "F&low of cases"}


def can_draw(key: str, study: Study) -> bool:
    """Whether the study has the options that this figure needs."""
    if key in _OF_EVERYONE and study.dataset.has_unverified_strata:
        return False
    leader = leader_of(study)
    if leader and not (leader.keeps_matrix if key == FLOW else leader.has_place_for(figure_kinds()[key])):
        return False
    return key == FLOW or figure_kinds()[key].has_options_in(study)


def figure_of(view: View, key: str) -> Figure:
    """The figure that has this key. Raises InputError, with the way out, if the study has nothing for it."""
    kind = figure_kinds()[key]
    if not kind.has_options_in(view.study):
        problem = f"This study has nothing for the {key} figure."
        if not kind.flags:
            raise InputError(problem, kind.purpose)
        flag = kind.flags[0]
        value = "" if flag.takes == "nothing" else f" {flag.metavar}"
        raise InputError(problem, kind.purpose, Remedy.SWITCH_ON, option=flag.name + value)
    return kind(view, ANALYSES).figure(key)


def illustration(view: View, plan: FigurePlan) -> Illustration:
    """Draws each panel of a plan. Its title and caption say whose cases it shows, unless there is only one answer."""
    spans_studies = any(part.study for part in plan.parts)
    parts = []
    drawings = []
    owners = []
    for part in plan.parts:
        at = _view_of(view, plan, part)
        cohort = "" if part.kind in OF_WHOLE_STUDY else at.cohort
        whose = ", ".join(filter(None, (at.study.title if spans_studies else "", cohort)))
        parts.append(replace(part, title=part.title or whose))
        drawings.append(flow_of_cases(at) if part.kind == FLOW else restyled(figure_of(at, part.kind), plan, part))
        owners.append(whose)
    return Illustration(replace(plan, parts=tuple(parts)), tuple(drawings), tuple(owners))


def _view_of(view: View, plan: FigurePlan, part: FigurePart) -> View:
    """The view that one panel is drawn from. A panel that names no test is about the view's own threshold."""
    home = view.of_study(_study_of(view, part))
    shown = home.results.shown
    test = next((result for result in shown if result.id == part.test), shown[0]).test
    wanted = Address(test.id, part.threshold)
    if part.test:
        home = home.at(wanted if home.study.has(wanted) else test.in_use)
    at = _validation_of(home, part.kind) if part.is_validation else home
    return replace(at, palette=palette_for(plan, at.study, home.study))


def _study_of(view: View, part: FigurePart) -> Study:
    current = (view.development or view).study
    if part.study in (0, current.id):
        return current
    for study in view.project.reported if view.project else ():
        if study.id == part.study:
            return study
    raise InputError("A panel is about a study that the report does not cover.", "Tick that study for the report.")


def _validation_of(home: View, kind: str) -> View:
    if kind in OF_WHOLE_STUDY:
        raise InputError(f"The {kind} figure is about the whole study.", "Choose no cohort for it.")
    cohort = analyses_of(home).cohorts()[-1]
    if not cohort.is_validation:
        problem = f"{quoted(home.study.title)} has no validation cohort to draw."
        raise InputError(problem, "Validate it first, under Verify.", Remedy.SWITCH_ON, option="validate FILE")
    if not cohort.results.shown or (kind not in _OF_EVERY_TEST and not cohort.has(home.result.id)):
        raise InputError(f"{cohort.cohort} has no results of {quoted(home.result.name)}.", "Choose another test.")
    return cohort


def reported_figures(view: View) -> Iterator[Block]:
    """The figures that the user put in the report. One that can no longer be drawn says why."""
    plans = [(number, plan) for number, plan in enumerate(view.study.figures, 1) if plan.is_reported]
    if plans:
        yield heading("Figures")
    for number, plan in plans:
        try:
            drawn = illustration(view, plan)
            yield from (drawn, Text(f"Figure {number}. {drawn.caption}", "caption"))
        except InputError as error:
            yield Text(f"Figure {number} is left out. {error.problem}", "note")
