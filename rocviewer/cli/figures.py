"""The flags that ask for figures."""

import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from rocviewer.export.illustrations import figure_names
from rocviewer.model.edits.study_edits import find_test
from rocviewer.model.figure_plans import MOST_PARTS, FigurePart, FigurePlan, typed_size
from rocviewer.model.project import Project
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, listed, quoted
from rocviewer.workflows.exporting import figure_format

_PANEL = re.compile(r"(?P<kind>[a-z-]+)(@study(?P<study>[0-9]{1,3}))?(@(?P<cohort>development|validation))?")


def _parsed(text: str) -> tuple[list[str], str, str]:
    """The panels, the test and the path."""
    subject, _, target = text.rpartition("=")
    named, _, column = subject.partition(":")
    kinds = named.split("+")
    panels = map(_PANEL.fullmatch, kinds)
    if not (named.isdecimal() or all(panel and panel["kind"] in figure_names() for panel in panels)):
        advice = (
            f"Write --figure KIND=PATH or KIND+KIND:COL=PATH; the kinds are {listed([*figure_names()], 40)}. "
            "A kind may end in @validation, @study2 or @study2@validation."
        )
        raise InputError(f"--figure cannot use {quoted(text)}.", advice)
    if len(kinds) > MOST_PARTS:
        raise InputError(f"A figure has at most {MOST_PARTS} panels.", "Make two figures.")
    figure_format(Path(target))
    return kinds, column, target


def _look(options: Namespace) -> dict[str, Any]:
    sizes = {"width_mm": options.figure_width, "height_mm": options.figure_height, "dpi": options.figure_dpi}
    given: dict[str, Any] = {field: typed_size(field, text) for field, text in sizes.items()}
    given |= {"grey": options.grey, "font": options.figure_font, "in_fractions": options.figure_fractions}
    return {field: value for field, value in given.items() if value}


def figure_targets(options: Namespace) -> list[str]:
    """The path of each --figure. Mistyped flags are refused here, before a large file is read."""
    _look(options)
    return [_parsed(text)[2] for text in options.figure]


def figure_plans(options: Namespace, project: Project, study: Study) -> list[FigurePlan]:
    """The plan of each --figure, with the size and look that the other flags give."""
    plans = []
    for text in options.figure:
        kinds, column, _ = _parsed(text)
        plans.append(replace(_plan(project, study, kinds, column), **_look(options)))
    return plans


def _plan(project: Project, study: Study, kinds: list[str], column: str) -> FigurePlan:
    if kinds[0].isdecimal():
        number = int(kinds[0][:9])  # Python refuses to convert thousands of digits.
        if not 0 < number <= len(study.figures):
            advice = "Name a kind, such as roc, or make the figure in the window under Report, Figures."
            raise InputError(f"This study keeps no figure {kinds[0]}.", advice)
        return study.figures[number - 1]
    return FigurePlan(tuple(_part(project, study, text, column) for text in kinds))


def _part(project: Project, home: Study, text: str, column: str) -> FigurePart:
    panel = _PANEL.fullmatch(text)
    assert panel is not None
    study = home
    if panel["study"]:
        number = int(panel["study"])
        if not 0 < number <= len(project.reported):
            studies = [f"{place} {quoted(other.title)}" for place, other in enumerate(project.reported, 1)]
            raise InputError(f"The report has no study {number}.", f"It has {listed(studies, 30)}.")
        study = project.reported[number - 1]
    first = next((test for test in study.tests if test.visible), study.tests[0])
    test = find_test(study, column, "--figure") if column else first
    return FigurePart(
        panel["kind"],
        *test.in_use,
        is_validation=panel["cohort"] == "validation",
        study=0 if study.id == home.id else study.id,
    )


def with_figures(study: Study, plans: list[FigurePlan]) -> Study:
    """The study with these figures in its report."""
    reported = [replace(plan, is_reported=True) for plan in plans]
    others = (plan for plan in study.figures if replace(plan, is_reported=True) not in reported)
    return replace(study, figures=(*others, *reported))
