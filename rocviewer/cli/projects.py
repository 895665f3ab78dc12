"""Arguments to a project."""

import csv
import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from rocviewer.core.rules import split_rule
from rocviewer.model import edits
from rocviewer.model.choice import ColumnChoice, Levels, Treat, Treatment
from rocviewer.model.errors import InputError, quoted, quoted_list
from rocviewer.model.project import Project, Reference, ReportDetails, Settings, Threshold
from rocviewer.model.table import Reading, Source, folded
from rocviewer.model.typed import (
    parse_confidence,
    parse_cost,
    parse_criterion,
    parse_prevalence,
    parse_reference,
    parse_seed,
    parse_span,
)
from rocviewer.workflows.opening import grouping_of, open_project
from rocviewer.workflows.validating import read_second

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


def project_from(options: Namespace) -> Project:
    settings = _settings(options)
    chosen = tuple(map(Threshold, dict.fromkeys(map(parse_criterion, options.choose))))
    reading = Reading(
        options.sheet, options.header_row, _SEPARATORS.get(options.separator), options.decimal, options.encoding
    )
    choice = _choice(options)
    project = open_project(_source(options.file), choice, reading)
    for levels in choice.levels:
        find_test(project, levels.column, "--levels")
    for index in {find_test(project, name, "--lower") for name in options.lower}:
        project = edits.flip_direction(project, index)
    fixed = [_fixed_threshold(project, text) for text in options.threshold]
    for index in range(len(project.classifiers)):
        thresholds = (*(threshold for owner, threshold in fixed if owner == index), *chosen)
        project = edits.with_thresholds(project, index, thresholds or (Threshold(),))
    second = None if options.validate is None else read_second(project.dataset, _source(options.validate))
    report = ReportDetails(options.title, options.analyst, options.paper, lists_cases=options.pdf_cases)
    grouping = None if options.group is None else grouping_of(project.dataset.table, options.group)
    references = tuple(map(_reference, options.reference))
    return replace(
        project, settings=settings, report=report, validation=second, grouping=grouping, references=references
    )


def _reference(text: str) -> Reference:
    name, _, rates = text.rpartition("=")
    if rates.count(",") != 1:
        raise InputError(f"--reference cannot use {quoted(text)}.", 'Write --reference "Package insert=0.92,0.85".')
    return parse_reference(name, *rates.split(","))


def _source(name: str) -> Source:
    return Source(Path(name).name or name, Path(name))


def _settings(options: Namespace) -> Settings:
    prevalence = None if options.prevalence is None else parse_prevalence(options.prevalence, bare_is_percent=False)
    return Settings(
        parse_confidence(options.confidence),
        options.interval,
        prevalence,
        parse_seed(options.seed),
        options.band,
        options.hull is not None,
        parse_cost(options.hull or "1"),
        None if options.partial is None else parse_span(options.partial),
    )


def find_test(project: Project, name: str, flag: str) -> int:
    columns = [classifier.column for classifier in project.classifiers]
    if folded(name) not in map(folded, columns):
        advice = f"The tests are {quoted_list(columns)}; add others with --score."
        raise InputError(f"{flag} names {quoted(name)}, which is not one of the tests.", advice)
    return [folded(column) for column in columns].index(folded(name))


def _items(text: str) -> tuple[str, ...]:
    """Comma-separated; an item that holds a comma is put in double quotes."""
    return tuple(item.strip() for item in next(csv.reader([" ".join(text.split())], skipinitialspace=True), []))


def _choice(options: Namespace) -> ColumnChoice:
    groups = None
    if options.columns is not None:
        if options.truth or options.score or options.count or options.positive or options.negative:
            raise InputError(
                "--columns takes the place of --truth, its labels, --score and --count.", "Leave those out."
            )
        names = _items(options.columns)
        if len(names) != 2:
            raise InputError(
                "--columns needs two columns, the positive group first.", "Write --columns Patients,Controls."
            )
        groups = (names[0], names[1])
    treats, levels = tuple(map(_treat, options.treat)), tuple(map(_levels, options.levels))
    labels = tuple(options.positive), tuple(options.negative)
    return ColumnChoice(options.truth, *labels, tuple(options.score), options.count, groups, treats, levels)


def _treat(text: str) -> Treat:
    word, _, treatment = text.rpartition("=")
    if not word.strip() or folded(treatment) not in get_args(Treatment):
        raise InputError(
            f"--treat cannot use {quoted(text)}.", 'Write --treat "TEXT=low", "TEXT=high" or "TEXT=missing".'
        )
    return Treat(word.strip(), cast(Treatment, folded(treatment)))


def _levels(text: str) -> Levels:
    parts = re.fullmatch(r"(.+?)=(.+)", text)
    if parts is None or len(_items(parts[2])) < 2:
        raise InputError(f"--levels cannot use {quoted(text)}.", 'Write --levels "COL=lowest,middle,highest".')
    return Levels(parts[1], _items(parts[2]))


def _fixed_threshold(project: Project, text: str) -> tuple[int, Threshold]:
    """A column's name may itself hold < or >, so each is tried as the start of the rule, the last first."""
    columns = {folded(classifier.column) for classifier in project.classifiers}
    starts = [sign.start() for sign in re.finditer("[<>≤≥]", text)]
    if not starts:
        raise InputError(
            f"--threshold cannot use {quoted(text)}.", 'Write it in quotes, as "COL>=0.22", with >=, >, <= or <.'
        )
    start = next((place for place in reversed(starts) if folded(text[:place]) in columns), starts[0])
    index = find_test(project, text[:start], "--threshold")
    rule, value = split_rule(text[start:])
    assert rule is not None
    return index, Threshold(edits.checked_cut(project, index, rule, value))
