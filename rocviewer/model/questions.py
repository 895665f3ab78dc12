"""The questions about a study's data, and what an answer does to the study."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rocviewer.data.answering import Makings
from rocviewer.data.choice import Answer, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import table_key, without_doubtful
from rocviewer.data.other_file.evidence import about_added_codes, about_codes
from rocviewer.data.other_file.same_cases import about_clusters, about_same_cases
from rocviewer.data.other_file.same_columns import on_scales_of
from rocviewer.data.questions import UNMATCHED_TEXT, VERIFIED_BY, Choice, Question
from rocviewer.data.steps.append import Append
from rocviewer.data.table import Table, folded
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.new_data import change_dataset, panel_columns
from rocviewer.model.edits.study_edits import change_test, flip_direction, swap_labels
from rocviewer.model.new_groups import group_questions
from rocviewer.model.panels import operands_read
from rocviewer.model.results.results import analyse_test
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress


def data_questions(study: Study) -> Iterator[Question]:
    """Every doubt about how its files were read, answered or not."""
    groups = {folded(options.group_column) for options in study.options if options.group_column}
    panels = [test.score for test in study.tests if isinstance(test.score, Panel)]
    yield from (question for panel in panels for question in panel.unmatched)
    for dataset in study.datasets:
        of_panels = (question for panel in panels for question in operands_read(dataset, panel).questions)
        is_other_file = dataset.table is not study.dataset.table
        for question in (*dataset.all_questions, *of_panels):
            # Tests that are shown as groups are not pooled unawares.
            if not (question.code == "pooled-tests" and folded(question.column) in groups):
                yield question.within(dataset.table.source.name) if is_other_file else question
    if columns := tuple(panel_columns(study)):
        yield from CACHE.of(study.dataset).get(
            "added codes", columns, lambda: about_added_codes(study.dataset, columns)
        )
    yield from group_questions(study)
    for other in study.datasets[1:]:
        yield from _about_validation(study, other)
        for question in panel_codes(study, other.table, other.choice.treats):
            yield question.within(other.table.source.name)


def panel_codes(study: Study, table: Table, treats: tuple[Treat, ...]) -> list[Question]:
    """The questions about codes in another file, in the columns that the study's panels rest on."""
    columns = tuple(panel_columns(study))
    if not columns or table is study.dataset.table:
        return []

    def ask() -> list[Question]:
        return list(about_codes(study.dataset, columns, table, table.case_rows(), treats))

    return CACHE.of(study.dataset).get("codes in another file", (table, columns, treats), ask, keep=4)


def _about_validation(study: Study, other: Dataset) -> list[Question]:
    """The questions about a validation cohort. They are asked for after every edit, so they are worked out once."""
    cluster = study.settings.cluster
    added = (step.table for step in study.dataset.steps if isinstance(step, Append) and step.is_on)
    tables = () if other is study.dataset.set_aside else (study.dataset.first_table, *added)

    def ask() -> list[Question]:
        repeats = [question for table in tables for question in about_same_cases(table, other.first_table)]
        return [*repeats, *(about_clusters(cluster, other) if cluster else ())]

    return CACHE.of(other).get("questions beside the study", (tables, cluster), ask)


def wrong_way_questions(study: Study) -> Iterator[Question]:
    """A question for each test that points the wrong way beyond doubt, in a study that calls or judges cases."""
    for test in study.tests:
        if not test.visible or test.score.made_from:
            continue
        auc = analyse_test(study, test.id).auc
        if auc and auc.value < 0.5 and auc.high < 0.5:
            other = "lower" if test.direction == "higher" else "higher"
            seen = (
                f"{quoted(test.name)} has an AUC of {formatting.index(auc.value)}, so calling its {test.direction} "
                "results positive is worse than chance"
            )
            truth = study.dataset.truth
            choices = [Choice("turn-round", f"The test runs the other way: call its {other} results positive", other)]
            # A panel turns round with the labels, and an event in time has no opposite.
            if not (isinstance(test.score, Panel) or study.dataset.choice.follow_up or truth.lists_only_diagnoses):
                positive = quoted(truth.negative_name, 40)
                choices.append(Choice("swap-labels", f"The labels are swapped: the positive cases are {positive}"))
            choices.append(Choice("keep", "Leave it so"))
            is_pair = truth.column and len(truth.positive_labels) == len(truth.negative_labels) == 1
            # The figures cannot tell which of the two is wrong, and the other remedy would reverse every call.
            yield Question(
                "below-chance",
                f"{test.id}: {test.direction}",
                seen,
                tuple(choices),
                test.score.text,
                (*truth.negative_labels, *truth.positive_labels) if is_pair else (),
                has_likeliest=False,
                test=test.id,
            )


def answers_of(study: Study) -> list[Answer]:
    """All that the user has said about this study and its files."""
    return [*study.answers, *(answer for dataset in study.datasets for answer in dataset.choice.answers)]


def choices_in(study: Study, question: Question) -> tuple[Choice, ...]:
    """The choices that `answered` can make. The others need a file to be read again, or a dialog of their own."""
    possible = {
        "keep",
        "fractions",
        "percent",
        "turn-round",
        "swap-labels",
        "low",
        "high",
        "missing",
        "swap",
        "day-first",
        "month-first",
        "same-as",
        "no-result",
        "exclude",
        "each",
    }
    if question.code == VERIFIED_BY:  # The program then finds a rule for each cohort.
        possible.add("weigh")
    if question in study.dataset.all_questions:
        possible |= {"leave-out", "ignore", "only", "weigh", "negative", "weights"}
        if any(isinstance(step, Append) and step.table.sha256 == question.about for step in study.dataset.steps):
            possible.add("decimal")
    elif _is_about_batch(study, question):
        possible |= {"leave-out", "only"}
    if question.code == "grades":
        return ()
    return tuple(choice for choice in question.choices if choice.key in possible)


def _is_about_batch(study: Study, question: Question) -> bool:
    """Whether it is about a file that an analysis holds without a truth."""
    tables = (table for options in study.options if not options.datasets for table in options.tables)
    return any(question.about == table_key(table, question.column) for table in tables)


def answered(study: Study, question: Question, picked: Choice, progress: Progress = no_progress) -> Study:
    """The study once this choice is made."""
    if picked.key == "turn-round":
        return flip_direction(study, question.test)
    if picked.key == "swap-labels":
        return swap_labels(study)
    if picked.key == "leave-out" and question not in study.dataset.all_questions:
        change = partial(without_doubtful, question=question)
        options = tuple(chosen.with_tables(change, study.dataset, progress) for chosen in study.options)
        study = replace(study, options=options)
    elif picked.key == "fractions" or picked.key == "percent":
        study = change_test(study, question.test, risk_scale=picked.key)
    elif picked.key == "each":
        return replace(study, options=tuple(chosen.split_by(question.column) for chosen in study.options))
    elif picked.key == "exclude":
        return _leaving_out(study, question, picked, progress)
    elif picked.key != "keep":
        return remade(study, Makings.of(study.dataset).answered(question, picked), progress)
    return replace(study, answers=(*study.answers, question.answer(picked)))


def _leaving_out(study: Study, question: Question, picked: Choice, progress: Progress) -> Study:
    """Keeps the questions that only the last period's values could raise, since those are gone by now."""
    changed = remade(study, Makings.of(study.dataset).answered(question, picked), progress)
    dataset = changed.dataset
    raised = {(other.code, other.about) for other in (question, *dataset.all_questions)}
    lost = (
        other
        for other in study.dataset.questions
        if other.code in ("codes", UNMATCHED_TEXT) and (other.code, other.about) not in raised
    )
    return replace(changed, dataset=replace(dataset, questions=(*dataset.questions, *lost)))


def remade(study: Study, makings: Makings, progress: Progress) -> Study:
    """The study on the dataset that these makings give. Raises InputError if anything in it no longer fits."""
    dataset = makings.dataset(progress)
    with suppress(InputError):  # A grade that no remaining case has stays on the scale.
        dataset = on_scales_of(study.dataset, dataset)
    changed, misfits = change_dataset(study, dataset, progress)
    if misfits:
        raise misfits[0]
    return replace(changed, class_names=study.class_names)
