"""Turns the comparison of grades on."""

from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.graded.compute import graded
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset
from rocviewer.model.edits.study_edits import change_test
from rocviewer.model.study import Options, Study, Test, Threshold


@dataclass(frozen=True)
class Grading(Options):
    """Switches the comparison of grades on. There is nothing to choose: the order of the grades is the test's own."""

    @override
    def settled_in(self, study: Study, earlier: Study) -> Study:
        return at_the_split(study, earlier)


def cut_at_the_split(study: Study, test: Test) -> Cut | None:
    """The rule that calls positive the same grades as the comparator's positive class, if there is such a rule."""
    grading = graded(study.dataset, test.score, study.settings.cluster)
    if isinstance(grading, str):
        return None
    truth = study.dataset.truth
    positive, negative = (grading.pairs.comparator[side[grading.cases]] for side in (truth.positive, truth.negative))
    if not (len(positive) and len(negative)):
        return None
    if positive.min() > negative.max():
        cut = Cut(">=", grading.ladder.ranks[positive.min()])
    elif positive.max() < negative.min():
        cut = Cut("<=", grading.ladder.ranks[positive.max()])
    else:
        return None
    scale = test.score.of(study.dataset).scale
    return cut if np.isfinite(cut.value) and (scale.kind != "grade" or cut.value in scale.names) else None


def at_the_split(study: Study, earlier: Study | None = None) -> Study:
    """The study with each test split where the comparator is, unless the user gave that test a threshold.

    `earlier` is the study when it had another split, so that a threshold which followed that one follows again.
    """
    for test in study.tests:
        threshold, *others = test.thresholds
        followed = [Threshold().setting]
        if earlier and earlier.has(test.in_use):
            before = earlier.test(test.id)
            if before.thresholds[0].setting == cut_at_the_split(earlier, before):
                followed.append(threshold.setting)
        if others or threshold.setting not in followed:
            continue
        if cut := cut_at_the_split(study, test):
            fixed = Threshold(cut, id=threshold.id)
            study = change_test(study, test.id, direction=cut.direction, thresholds=(fixed,))
    return study


def _marked(dataset: Dataset, is_graded: bool) -> Dataset:
    """The dataset, marked as graded or not.

    Once grades are no longer compared, the classes that stood in for a split are named as such.
    """
    choice = dataset.choice
    truth = dataset.truth
    if choice.is_graded == is_graded or choice.groups:
        return dataset
    choice = replace(choice, is_graded=is_graded)
    if not (choice.positive or choice.negative):
        choice = replace(choice, positive=truth.positive_labels, negative=truth.negative_labels)
    set_aside = _marked(dataset.set_aside, is_graded) if dataset.set_aside else dataset.set_aside
    return replace(dataset, choice=choice, set_aside=set_aside)


def with_grading(study: Study) -> Study:
    """The study as a comparison of grades, which makes it one of agreement."""
    return at_the_split(replace(study.choosing(Grading()), dataset=_marked(study.dataset, True), is_agreement=True))


def without_grading(study: Study) -> Study:
    """The study with its grades no longer compared."""
    return replace(study.without(Grading), dataset=_marked(study.dataset, False))


GRADED = Flag(
    "graded",
    "compare the test's grades with the comparator's, grade by grade; implies --agreement, and needs no --positive",
    lambda study, _: with_grading(study),
    "nothing",
    clear=without_grading,
)
