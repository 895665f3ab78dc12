"""Edits to a study's tests, classes and settings. Each is a function from one study to the next."""

from dataclasses import replace
from typing import Any

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import MIRRORED, Cut
from rocviewer.data.choice import Answer
from rocviewer.data.table import folded
from rocviewer.model.names import checked_name, free_name
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.scores import Panel
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, ClassNames, Study, Test, Threshold
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.remedies import Remedy

_OF_ITS_PARTS = "thresholds", "direction"


def change_test(study: Study, test_id: int, **changes: Any) -> Study:
    """Sets these fields of one test. The other tests stay the same objects, so that their results are kept."""
    old = study.test(test_id)
    if old.score.made_from and any(changes.get(key, getattr(old, key)) != getattr(old, key) for key in _OF_ITS_PARTS):
        parts = quoted_list([study.test(part).name for part in old.score.made_from])
        raise InputError(f"{quoted(old.name)} goes by the thresholds of {parts}.", "Change those instead.")
    tests = tuple(replace(test, **changes) if test.id == test_id else test for test in study.tests)
    return replace(study, tests=tests)


def find_test(study: Study, name: str, flag: str) -> Test:
    """The test that a flag names: by its column, or failing that by the name that it was given in the window."""
    by_name = {folded(test.name): test for test in study.tests}
    by_name |= {folded(test.score.text): test for test in reversed(study.tests)}
    if folded(name) not in by_name:
        tests = quoted_list([test.score.text for test in study.tests])
        raise InputError(
            f"{flag} names {quoted(name)}, which is not one of the tests.",
            f"The tests are {tests}.",
            Remedy.ADD_TEST,
            tests=tests,
        )
    return by_name[folded(name)]


def rename_test(study: Study, test_id: int, name: str) -> Study:
    """Gives a test a name that no other has. A combination that is named after this test follows it."""
    taken = (other.name for other in study.tests if other.id != test_id)
    study = change_test(study, test_id, name=checked_name(name, taken, "test"))
    for test in study.tests:
        score = test.score
        if isinstance(score, Strategy) and test_id in score.tests and test.name == score.name:
            usual = score.usual_name([study.test(part).name for part in score.tests])
            usual = free_name(usual, (other.name for other in study.tests if other.id != test.id))
            study = change_test(study, test.id, name=usual, score=replace(score, name=usual))
    return study


def use_threshold(study: Study, at: Address) -> Study:
    """Makes this the threshold in use for its test."""
    if not study.has(at) or study.test(at.test).in_use == at:
        return study
    return change_test(study, at.test, in_use_id=at.threshold)


def flip_direction(study: Study, test_id: int) -> Study:
    """Turns a test round. Set values stay and their rules turn round; criteria choose again. A zone goes."""
    test = study.test(test_id)
    direction = "lower" if test.direction == "higher" else "higher"
    return change_test(study, test_id, direction=direction, thresholds=tuple(map(_turned_round, test.thresholds)))


def _turned_round(threshold: Threshold) -> Threshold:
    def mirrored(cut: Cut) -> Cut:
        return Cut(MIRRORED[cut.rule], cut.value)

    if groups := threshold.per_group:
        groups = replace(groups, cuts=tuple(replace(group, cut=mirrored(group.cut)) for group in groups.cuts))
    threshold = replace(threshold, zone=None, per_group=groups)
    if isinstance(threshold.setting, Criterion):
        return threshold
    is_chosen = threshold.origin != "fixed"
    return replace(threshold, setting=mirrored(threshold.setting), dragged=is_chosen, rounded_from=None, kept_as="")


def swap_labels(study: Study) -> Study:
    """Positive and negative change places, and each class keeps its name. A panel then predicts the other class."""
    if study.dataset.choice.follow_up:
        raise InputError(
            "An event in time cannot change places with its absence.",
            "Turn the test round, or mark another label as the event where the columns are chosen.",
        )
    if study.dataset.choice.is_dilution:  # Its misses include results that are neither label, such as equivocal ones.
        raise InputError("Hits cannot change places with misses.", "Mark the hits where the columns are chosen.")
    if any(dataset.truth.lists_only_diagnoses for dataset in study.datasets):
        raise InputError("A diagnosis cannot change places with having none.", "Turn the test round instead.")

    def swapped(test: Test) -> Test:
        panel = test.score
        if not isinstance(panel, Panel):
            return test
        return replace(
            test, score=replace(panel, coefficients=tuple(-coefficient for coefficient in panel.coefficients))
        )

    return replace(
        study,
        tests=tuple(map(swapped, study.tests)),
        dataset=study.dataset.with_labels_swapped(),
        class_names=ClassNames(study.class_names.negative, study.class_names.positive),
        options=tuple(options.with_labels_swapped() for options in study.options),
    )


def name_classes(study: Study, positive: str, negative: str) -> Study:
    """Gives the two classes names for print. An empty name brings the file's label back."""
    truth = study.dataset.truth
    positive = checked_name(positive.strip() or truth.positive_name, [], "class")
    negative = checked_name(negative.strip() or truth.negative_name, [positive], "class")
    names = ClassNames(
        "" if positive == truth.positive_name else positive,
        "" if negative == truth.negative_name else negative,
    )
    return replace(study, class_names=names)


def change_settings(study: Study, **changes: Any) -> Study:
    """Sets these fields of the study's settings."""
    return replace(study, settings=replace(study.settings, **changes))


def set_cluster(study: Study, name: str | None) -> Study:
    """Names the column of clusters.

    Cases that share a value of this column come from one patient. With none, IDs that repeat are taken singly.
    """
    column = name and study.dataset.table.column(name).name
    clusters_of(study.dataset, column)
    answers = [answer for answer in study.answers if answer.code != "repeated-ids"]
    if column is None and (repeating := study.dataset.patient_column):
        record = f"{quoted(repeating)} repeats. Answer: Take every row as another patient."
        answers.append(Answer("repeated-ids", "keep", folded(repeating), record))
    return change_settings(replace(study, answers=tuple(answers)), cluster=column, is_cluster_found=False)


def change_cost(study: Study, cost: float) -> Study:
    """Sets what a miss costs. Thresholds that followed the earlier cost follow the new one."""
    old = Criterion("cost", study.settings.cost)
    new = Criterion("cost", cost)
    for test in study.tests:
        thresholds = tuple(
            replace(threshold, setting=new) if threshold.setting == old else threshold for threshold in test.thresholds
        )
        study = change_test(study, test.id, thresholds=thresholds)
    return change_settings(study, cost=cost)
