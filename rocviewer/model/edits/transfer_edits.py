"""Edits to a study that carries a cut-off to a new method."""

from dataclasses import replace

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import split_rule
from rocviewer.data.steps.preparation import prepared_dataset
from rocviewer.model.edits.new_data import change_dataset
from rocviewer.model.edits.study_edits import flip_direction
from rocviewer.model.study import Study
from rocviewer.model.transfer import Transfer, can_carry, check_transfer, comparator_of
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import no_progress


def start_transfer(study: Study) -> Study:
    """Starts carrying the comparator's cut-off to the tests.

    Both methods measure the same thing, so a test without a set value takes the old rule's direction.
    """
    check_transfer(study.dataset)
    study = replace(study.choosing(Transfer()), is_agreement=True)
    direction = comparator_of(study.dataset).cut.direction
    for test in study.tests:
        is_unset = all(isinstance(threshold.setting, Criterion) for threshold in test.thresholds)
        if is_unset and test.direction != direction and can_carry(study, test):
            study = flip_direction(study, test.id)
    return study


def move_old_cut_off(study: Study, value: float) -> Study:
    """Gives the comparator another cut-off. The comparator calls its specimens anew, those for validation too."""
    old = study.dataset
    comparator = comparator_of(old)
    if value == comparator.cut.value:
        return study
    choice = replace(old.choice, positive=(comparator.cut.rule + formatting.number(value),), negative=())
    changed, misfits = change_dataset(study, prepared_dataset(old.first_table, old.steps, choice, no_progress))
    if misfits:
        raise misfits[0]
    return replace(changed, class_names=study.class_names)


def type_old_cut_off(study: Study, text: str) -> Study:
    """Moves the comparator's cut-off to a typed value. Its rule cannot change."""
    comparator = comparator_of(study.dataset)
    rule, number = split_rule(text)
    if rule not in (None, comparator.cut.rule):
        raise InputError(f"{quoted(text)} has another rule than the comparator's.", "Type only the value.")
    value = replace(comparator.scores.scale, names={}).parse(number)
    try:
        return move_old_cut_off(study, value)
    except InputError as error:
        raise InputError(error.problem, "Type a cut-off that has specimens on both sides.") from None
