"""A column to the true condition: by its labels, or by a rule on a numeric reference."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.core.rules import NEGATED, SYMBOLS, Cut, split_rule
from rocviewer.data.cells import words
from rocviewer.data.cells.label import MOST_NUMERIC_LABELS, Label, label_key, plain_pair
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.quoting import may_be_quoted
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.distinct import NO_RESULT, distinct_texts
from rocviewer.data.columns.grades import MAX_GRADES, comparator_grades
from rocviewer.data.columns.labels import Labels, read_labels
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import LeftOut, Truth
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.remedies import Remedy

MAX_LABELS = 200
NO_TRUTH = "no true condition"
_NO_DIAGNOSIS = "No diagnosis"
_NO_HIT = "Not detected"
_NO_COMPARATOR = "no comparator result"
_ANOTHER_TRUTH = "another true condition"
_UNSURE = "a reference limit that could lie on either side of the rule"
_MEANINGLESS_ALONE = words.ANSWERS


def read_truth(table: Table, choice: ColumnChoice, cases: Mask) -> Truth:
    """Who is positive and who negative among these rows, by the chosen labels or rule."""
    column = table.column(choice.truth or "")
    if column.name in table.differing:
        problem = f"{quoted(column.name)} differs between the rows of the ID {quoted(table.differing[column.name])}"
        raise InputError(
            f"{problem}, so it cannot be the true condition.", "Give all its rows the same one in the file."
        )
    column_labels = read_labels(column, cases, MAX_LABELS, words.MISSING | _not_verified(column, choice))
    if is_rule(choice, column_labels):
        if choice.follow_up and choice.follow_up.competing:
            raise InputError("A rule for the true condition cannot have competing labels.", "Name labels instead.")
        return _by_rule(table, column, choice, cases)
    if choice.is_unsplit and (column_labels is None or len(column_labels.labels) > MAX_GRADES):
        raise InputError(
            f"{quoted(column.name)} has too many different values to be grades.",
            "Choose the column with the comparator's grades.",
        )
    if column_labels is None:
        raise InputError(
            f"{quoted(column.name)} has too many different values to be labels of the true condition.",
            "Choose another column or, if it is a numeric reference, give its rule.",
            Remedy.CHANGE_TRUTH,
        )
    truth = _by_labels(column, column_labels, choice, cases)
    declared = _not_verified(column, choice).intersection(map(label_key, choice.treats_for(column.name)))
    every = read_labels(column, cases, MAX_LABELS) if declared else None
    return replace(truth, treated=tuple(key for key in declared if every and every.find(key) is not None))


def _not_verified(column: Column, choice: ColumnChoice) -> frozenset[str]:
    """The keys of the labels that count as blanks: the usual words, and those that the user set as missing."""
    classes = *choice.positive, *choice.negative, *(choice.follow_up.competing if choice.follow_up else ())
    # Until both classes are named, a code that is missing among the results could be one of them.
    is_safe = bool(choice.verified_by or (choice.positive and choice.negative))
    treats = choice.treats_for(column.name).items() if is_safe else ()
    declared = {label_key(text) for text, treatment in treats if treatment == "missing"}
    if not (choice.positive and choice.negative):
        declared -= words.ANSWERS
    return (words.NOT_VERIFIED | declared) - set(map(label_key, classes))


def is_rule(choice: ColumnChoice, column_labels: Labels | None) -> bool:
    """Whether the classes are given by a rule on the truth's numbers.

    `>=6.5` and `>=1:40` are rules, unless they are among the column's labels and are used as such.
    """
    texts = choice.positive or choice.negative
    if len(texts) != 1 or not _reads_as_rule(texts[0]):
        return False
    if column_labels is None or any(column_labels.find(text) is None for text in (*choice.positive, *choice.negative)):
        return True
    has_values = any(label.is_measured and not _reads_as_rule(label.text) for label in column_labels.labels)
    return has_values and len(choice.negative) < 2 and all(map(_reads_as_rule, choice.negative))


def _reads_as_rule(text: str) -> bool:
    measurement = read_cell(text.rstrip("% "))
    return measurement is not None and measurement.limit is not None


def _by_rule(table: Table, column: Column, choice: ColumnChoice, cases: Mask) -> Truth:
    unverified = np.zeros_like(cases)
    if column.texts is not None:
        codes, texts = distinct_texts(column)
        treats = choice.treats_for(column.name).items()
        ranked = {label_key(text) for text, treatment in treats if treatment != "missing"}
        declared = {label_key(text) for text, _ in treats} if choice.verified_by else set()
        keys = ((words.NOT_VERIFIED - words.UNQUANTIFIED) | declared) - ranked
        unverified = cases & np.array([folded(text) in keys for text in texts], np.bool_)[codes]
        cases = cases & ~unverified
    reference = read_scores(table, column, cases, choice.treats_for(column.name), None)
    if reference.scale.kind == "grade":
        raise InputError(f"{quoted(column.name)} holds words, so a rule cannot apply to it.", "Choose labels instead.")

    def cut_of(texts: tuple[str, ...]) -> Cut | None:
        if not texts:
            return None
        rule, value = split_rule(texts[0])
        if rule is None or len(texts) > 1:
            raise InputError("A rule for the true condition cannot be mixed with labels.", "Give one rule a side.")
        return Cut(rule, reference.scale.parse(value if reference.scale.is_fraction else value.rstrip("% ")))

    yes = cut_of(choice.positive)
    no = cut_of(choice.negative)
    given = yes or no
    assert given is not None
    rest = Cut(NEGATED[given.rule], given.value)
    yes = yes or rest
    no = no or rest
    positive, negative = (cases & cut.calls(reference.values) for cut in (yes, no))
    unsure = np.zeros_like(cases)
    if ranges := reference.all_ranges:
        for cut, side in ((yes, positive), (no, negative)):
            side[ranges.cases] = cut.calls(ranges.low)
            unsure[ranges.cases] |= cut.calls(ranges.low) != cut.calls(ranges.high)
        unsure &= cases
        positive &= cases & ~unsure
        negative &= cases & ~unsure
    if (positive & negative).any():
        raise InputError("Some cases meet both the positive and the negative rule.", "Make the two rules exclusive.")
    between = cases & ~unsure & ~positive & ~negative & ~np.isnan(reference.values)
    left_out = [
        *map(_as_lack_of_truth, reference.left_out),
        LeftOut(NO_TRUTH, np.flatnonzero(unverified), agreement_reason=_NO_COMPARATOR),
        LeftOut(_UNSURE, np.flatnonzero(unsure)),
        LeftOut("a reference value between the two rules", np.flatnonzero(between)),
    ]
    spelled = replace(reference.scale, names={}).text
    kept = tuple(group for group in left_out if len(group.cases))
    return Truth(
        column.name,
        positive_labels=(yes.rule + spelled(yes.value),),
        negative_labels=(no.rule + spelled(no.value),),
        positive_name=f"{column.name} {SYMBOLS[yes.rule]} {spelled(yes.value)}",
        negative_name=f"{column.name} {SYMBOLS[no.rule]} {spelled(no.value)}",
        positive=positive,
        negative=negative,
        left_out=kept,
        marks=reference.marks,
        treated=reference.treated,
        questions=reference.questions,
    )


def _as_lack_of_truth(group: LeftOut) -> LeftOut:
    """A case without a result in the reference has no true condition. Any other reason stays as it is."""
    if group.reason == NO_RESULT:
        return LeftOut(NO_TRUTH, group.cases, agreement_reason=_NO_COMPARATOR)
    return group


def _in_neither_class(column_labels: Labels, rows: Mask, marked: Container[int]) -> tuple[LeftOut, ...]:
    """These rows by their label, each with its reason against a true condition and against a comparator."""
    reasons = {}
    in_agreement = {NO_TRUTH: _NO_COMPARATOR, _ANOTHER_TRUTH: "another comparator result"}
    for index, label in enumerate(column_labels.labels):
        if index not in marked and may_be_quoted(label.text, label.rows):
            quote = quoted(label.text, 30)
            reasons[index] = f"true condition {quote}"
            in_agreement[reasons[index]] = f"comparator result {quote}"
    groups = column_labels.left_out(rows, NO_TRUTH, reasons, _ANOTHER_TRUTH)
    return tuple(replace(group, agreement_reason=in_agreement.get(group.reason, "")) for group in groups)


def _by_labels(column: Column, column_labels: Labels, choice: ColumnChoice, cases: Mask) -> Truth:
    if _lists_only_diagnoses(column_labels, choice, cases):
        yes = list(range(len(column_labels.labels)))
        no = list[int]()
    else:
        yes, no = (
            _sides_in_time(column, column_labels, choice) if choice.follow_up else _sides(column, column_labels, choice)
        )
    positive = column_labels.rows_with(yes)
    negative = column_labels.rows_with(no) if no else np.zeros_like(positive)
    left_out = _in_neither_class(column_labels, cases & ~positive & ~negative, yes + no)
    if column.ranges:  # A formula such as HbA1c >= 6.5 gave these labels, from a limit that leaves them open.
        unsure = column.ranges.cases[(positive | negative)[column.ranges.cases]]
        positive[unsure] = False
        negative[unsure] = False
        if len(unsure):
            left_out = (*left_out, LeftOut(_UNSURE, unsure))
    sides = [[column_labels.labels[index] for index in side] for side in (yes, no)]
    texts = [tuple(label.text for label in side) for side in sides]
    names = [class_name(column, side) if side else _NO_DIAGNOSIS for side in sides]
    if choice.is_dilution and not no and not _lists_only_diagnoses(column_labels, choice, cases):
        texts[1] = choice.negative or (_NO_HIT,)
        names[1] = ", ".join(texts[1])
    return Truth(column.name, texts[0], texts[1], names[0], names[1], positive, negative, left_out)


def _lists_only_diagnoses(column_labels: Labels, choice: ColumnChoice, cases: Mask) -> bool:
    """Whether every label is positive and the other cases are blank. What a blank means is asked afterwards."""
    if choice.negative or (choice.follow_up and choice.follow_up.competing):
        return False
    if choice.positive:
        are_positive = set(map(column_labels.find, choice.positive)) == set(range(len(column_labels.labels)))
    else:
        are_positive = len(column_labels.labels) == 1 and column_labels.labels[0].key not in words.NEGATIVE_RESULTS | {
            "0"
        }
    blank = cases & (column_labels.codes < 0)
    return are_positive and bool((blank if column_labels.excluded is None else blank & ~column_labels.excluded).any())


def class_name(column: Column, labels: list[Label]) -> str:
    """The name of the class that has these labels: with its column, where they would mean nothing alone."""
    name = ", ".join(label.text for label in labels)
    is_bare = all(label.is_number or label.key in _MEANINGLESS_ALONE or len(label.key) == 1 for label in labels)
    return f"{column.name} = {name}" if is_bare else name


def _sides(column: Column, column_labels: Labels, choice: ColumnChoice) -> tuple[list[int], list[int]]:
    """The indices of the positive and of the negative labels."""
    labels = column_labels.labels
    name = quoted(column.name)
    everything = quoted_list([label.text for label in labels], 12)
    if not labels:
        raise InputError(f"{name} is empty.", "Choose the column that holds the true condition.")

    is_all_hits = set(map(column_labels.find, choice.positive)) == set(range(len(labels)))

    def indices(texts: tuple[str, ...]) -> list[int]:
        for text in texts:
            if column_labels.find(text) is None and not (choice.is_dilution and is_all_hits):
                lacking = "positive" if texts is choice.positive else "negative"
                raise InputError(f"{name} has no {lacking} label {quoted(text)}.", f"Its labels are {everything}.")
        return list(dict.fromkeys(index for text in texts if (index := column_labels.find(text)) is not None))

    if choice.is_unsplit:
        grades = [labels.index(label) for label in comparator_grades(labels, choice)]
        if len(grades) < 2:
            raise InputError(f"{name} has fewer than two grades.", "Choose the column with the comparator's grades.")
        return grades[1:], grades[:1]
    yes = indices(choice.positive)
    no = indices(choice.negative)
    if on_both_sides := [labels[index].text for index in yes if index in no]:
        raise InputError(
            f"{quoted_list(on_both_sides)} cannot be both positive and negative.", "Put each label on one side."
        )
    rest = [index for index in range(len(labels)) if index not in yes + no]
    if len(labels) == 1 or not (rest or (yes and no)):
        only_negative = bool(no) or (not yes and labels[0].key in words.NEGATIVE_RESULTS | {"0"})
        known = yes or no or labels[0].key in words.POSITIVE_RESULTS | {"1"} or only_negative
        if choice.is_dilution and known and not only_negative:
            return list(range(len(labels))), []
        raise one_class_error(f"{name} holds only {everything}", "positive" if only_negative else "negative", known)
    pair = None if yes or no else plain_pair(labels)
    if pair and len(pair[0]) + len(pair[1]) == len(labels):
        return list(map(labels.index, pair[0])), list(map(labels.index, pair[1]))
    if len(labels) == 2:
        if yes or no:
            return yes or rest, no or rest
        raise InputError(
            f"{name} holds {everything}, and it is not plain which means that the condition is present.",
            "Mark that one as positive.",
            Remedy.CHOOSE_POSITIVE,
        )
    if not (yes or no) and len(labels) > MOST_NUMERIC_LABELS and labels[len(labels) // 2].is_measured:
        raise InputError(
            f"{name} holds measurements rather than labels.",
            "Type the value from which a case has the condition, or choose another column.",
            Remedy.GIVE_TRUTH_RULE,
        )
    if not (yes and no):
        raise InputError(
            f"{name} has more than two labels: {everything}.",
            "Mark at least one as positive and one as negative.",
            Remedy.CHOOSE_BOTH_CLASSES,
        )
    return yes, no


def _sides_in_time(column: Column, column_labels: Labels, choice: ColumnChoice) -> tuple[list[int], list[int]]:
    """The indices of the event's labels, and of the others.

    Competing events are negative. Nobody needs a label for no event: those who had it later are negative too.
    """
    assert choice.follow_up is not None
    competing = []
    for text in choice.follow_up.competing:
        if (index := column_labels.find(text)) is None:
            labels = quoted_list([label.text for label in column_labels.labels], 12)
            raise InputError(
                f"{quoted(column.name)} has no competing label {quoted(text)}.", f"Its labels are {labels}."
            )
        competing.append(index)
    events = [column_labels.find(text) for text in choice.positive]
    if on_both_sides := [column_labels.labels[index].text for index in competing if index in events]:
        raise InputError(
            f"{quoted_list(on_both_sides)} cannot be both the event and a competing one.", "Name each label once."
        )
    others = [index for index in range(len(column_labels.labels)) if index not in competing]
    if events and set(events) == set(others) and all(column_labels.find(text) in competing for text in choice.negative):
        return others, sorted(set(competing))
    negative = tuple(text for text in choice.negative if column_labels.find(text) not in competing)
    rest = replace(column_labels, labels=tuple(column_labels.labels[index] for index in others))
    yes, no = _sides(column, rest, replace(choice, negative=negative))
    return [others[index] for index in yes], sorted({*(others[index] for index in no), *competing})


class OneClassError(InputError):
    """The cases all lie on one side."""

    lacking = ""  # "positive" or "negative", where that is known


def one_class_error(cause: str, lacking: str, is_known: object = True) -> InputError:
    """The error for cases that all lie on one side. `lacking` is the other side, and is only named if `is_known`."""
    consequence = (
        f"there are no {lacking} cases" if is_known else "either the positive or the negative cases are missing"
    )
    error = OneClassError(f"{cause}, so {consequence}.", "A ROC curve needs cases both with and without the condition.")
    error.lacking = lacking if is_known else ""
    return error
