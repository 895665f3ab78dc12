"""The flags that say how a file is read and what its columns mean."""

import csv
import re
from argparse import Namespace
from dataclasses import replace
from typing import cast, get_args

from rocviewer.analyses.hit_rate.options import HIT_RATE, LEVEL_FOR
from rocviewer.cli.follow_up import follow_up_from
from rocviewer.data.choice import ColumnChoice, FollowUp, Levels, Treat, Treatment
from rocviewer.data.steps import hits
from rocviewer.data.table import Reading, folded
from rocviewer.support.errors import InputError, quoted

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


def reading_from(options: Namespace) -> Reading:
    """How the flags ask for the file to be read. What they leave open is detected."""
    separator = _SEPARATORS.get(options.separator)
    return Reading(options.sheet, options.header_row, separator, options.decimal, options.encoding)


def choice_from(options: Namespace, follow_up: FollowUp | None = None) -> ColumnChoice:
    """The columns' roles as the flags give them. `follow_up` is that of a study which is being copied."""
    groups = None
    if options.columns is not None:
        if options.truth or options.score or options.count or options.positive or options.negative:
            raise InputError(
                "--columns takes the place of --truth, its labels, --score and --count.", "Leave those out."
            )
        names = comma_separated(options.columns)
        if len(names) != 2:
            raise InputError(
                "--columns needs two columns, the positive group first.", "Write --columns Patients,Controls."
            )
        groups = (names[0], names[1])
    treats = tuple(map(_treat, options.treat))
    levels = tuple(map(_levels, options.levels))
    treats += tuple(Treat(text.strip(), "equivocal") for text in options.equivocal)
    treats += tuple(Treat(text.strip(), "invalid") for text in options.invalid)
    if contested := set(map(folded, options.equivocal)) & set(map(folded, options.invalid)):
        raise InputError(f"{quoted(min(contested))} cannot be both equivocal and invalid.", "Name it once.")
    scores = tuple(options.score)
    choice = ColumnChoice(
        options.truth,
        tuple(options.positive),
        tuple(options.negative),
        scores,
        options.count,
        groups,
        treats,
        levels,
        options.id,
        needs_scores=bool(scores or not (options.panel or options.screen)),
        weight=options.weight,
        follow_up=follow_up_from(options, follow_up),
        verified_by=tuple(options.verified_by),
        is_dilution=any(getattr(options, flag.name) is not None for flag in (HIT_RATE, LEVEL_FOR)),
        is_graded=bool(options.graded),
    )
    return _with_hits(choice, options)


def _with_hits(choice: ColumnChoice, options: Namespace) -> ColumnChoice:
    """The choice with the truth and the counts that the step of --hits makes, if that flag is given."""
    if options.hits is None:
        if options.out_of is not None:
            raise InputError("--out-of needs the column of the hits.", "Name that with --hits.")
        return choice
    if choice.truth or choice.count or choice.positive or choice.negative or choice.groups:
        raise InputError("--hits takes the place of --truth, its labels and --count.", "Leave those out.")
    return replace(choice, truth=hits.RESULT, positive=(hits.HIT,), negative=(hits.MISS,), count=hits.COUNT)


def changed_choice(earlier: ColumnChoice, options: Namespace) -> ColumnChoice:
    """A copied study's columns, with those that the flags name in their place. Labels are replaced together."""
    is_same_truth = options.truth is None or folded(options.truth) == folded(earlier.truth or "")
    choice = earlier if is_same_truth else earlier.with_truth(options.truth)
    given = choice_from(options, choice.follow_up)
    choice = replace(choice, follow_up=given.follow_up, is_graded=choice.is_graded or given.is_graded)
    if given.verified_by:
        choice = choice.with_verified_by(given.verified_by)
    if given.weight is not None:
        choice = choice.with_weight(given.weight)
    if choice.groups and (given.positive or given.negative or given.scores):
        raise InputError(
            "This project has one column for each group, so it has no labels or tests to choose.", "Add --truth."
        )
    if given.positive or given.negative:
        choice = replace(choice, positive=given.positive, negative=given.negative)
    treats = (*choice.treats, *given.treats)
    levels = (*given.levels, *choice.levels)
    return replace(choice, scores=given.scores or choice.scores, treats=treats, levels=levels)


def comma_separated(text: str) -> tuple[str, ...]:
    """The items of a flag's list. An item that holds a comma is put in double quotes."""
    return tuple(item.strip() for item in next(csv.reader([" ".join(text.split())], skipinitialspace=True), []))


def _treat(text: str) -> Treat:
    word, _, treatment = text.rpartition("=")
    if not word.strip() or folded(treatment) not in get_args(Treatment):
        raise InputError(
            f"--treat cannot use {quoted(text)}.", 'Write --treat "TEXT=low", "TEXT=high" or "TEXT=missing".'
        )
    return Treat(word.strip(), cast(Treatment, folded(treatment)))


def _levels(text: str) -> Levels:
    parts = re.fullmatch(r"(.+?)=(.+)", text)
    if parts is None or len(comma_separated(parts[2])) < 2:
        raise InputError(f"--levels cannot use {quoted(text)}.", 'Write --levels "COL=lowest,middle,highest".')
    return Levels(parts[1], comma_separated(parts[2]))
