"""Draws the figure that a plan describes."""

from collections.abc import Iterator
from dataclasses import replace

from rocviewer.analyses.catalogue import ANALYSES, figure_kinds
from rocviewer.document.blocks import Block, Flow, Illustration, Text, heading
from rocviewer.document.case_flow import flow_of_cases
from rocviewer.document.figures.restyle import palette_for, restyled
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.view import View
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError
from rocviewer.support.remedies import Remedy

FLOW = "flow"


def figure_names() -> dict[str, str]:
    """Every kind of figure by its key, with its name in the menus."""
    return {key: kind.figures[key] for key, kind in figure_kinds().items()} | {FLOW: "F&low of cases"}


def can_draw(key: str, study: Study) -> bool:
    """Whether the study has the options that this figure needs."""
    return key == FLOW or figure_kinds()[key].has_options_in(study)


def figure_of(view: View, key: str) -> Figure:
    kind = figure_kinds()[key]
    if not can_draw(key, view.study):
        problem = f"This study has nothing for the {key} figure."
        if not kind.flags:
            raise InputError(problem, kind.purpose)
        flag = kind.flags[0]
        value = "" if flag.takes == "nothing" else f" {flag.metavar}"
        raise InputError(problem, kind.purpose, Remedy.SWITCH_ON, option=flag.name + value)
    return kind(view, ANALYSES).figure(key)


def illustration(view: View, plan: FigurePlan) -> Illustration:
    """A part that names no test is about the view's own threshold."""
    view = replace(view, palette=palette_for(plan, view.study))

    def drawn(part: FigurePart) -> Figure | Flow:
        shown = view.results.shown
        test = next((one for one in shown if one.id == part.test), shown[0]).test
        wanted = Address(test.id, part.threshold)
        at = view.at(wanted if view.study.has(wanted) else test.in_use) if part.test else view
        return flow_of_cases(at) if part.kind == FLOW else restyled(figure_of(at, part.kind), plan, part)

    return Illustration(plan, tuple(map(drawn, plan.parts)))


def reported_figures(view: View) -> Iterator[Block]:
    """Those that the user put in the report. One that can no longer be drawn says why."""
    plans = [(number, plan) for number, plan in enumerate(view.study.figures, 1) if plan.is_reported]
    yield from [heading("Figures")] * bool(plans)
    for number, plan in plans:
        try:
            drawn = illustration(view, plan)
            yield from (drawn, Text(f"Figure {number}. {drawn.caption}", "caption"))
        except InputError as error:
            yield Text(f"Figure {number} is left out. {error.problem}", "note")
