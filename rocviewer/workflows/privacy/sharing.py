"""A copy to share: the same figures, from only the cases and columns that they rest on."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from rocviewer.analyses.batch.options import Batch
from rocviewer.analyses.graded.compute import graded
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.data.cells.label import label_key
from rocviewer.data.columns.distinct import distinct_texts
from rocviewer.data.columns.identifying import could_identify
from rocviewer.data.dataset import Dataset
from rocviewer.data.groups import with_groups_as_answered
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import exclusions
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Column, Source, folded
from rocviewer.data.weighting.columns import weighting_columns
from rocviewer.model.project import Project
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.results import analyse
from rocviewer.model.scores import Panel
from rocviewer.model.study import Options, PerGroup, Study, Test, Threshold
from rocviewer.support.errors import InputError, listed, quoted, quoted_list
from rocviewer.support.formatting import counted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.privacy.shared_cases import Needs, cases_in_order, shared_batch, shared_dataset
from rocviewer.workflows.privacy.used import columns_named_in, ranked_markers
from rocviewer.workflows.privacy.walking import parts_of, rewritten

_MOST_NAMED = 20
_EARLIER_FILE = "an earlier file"
_NAMES_A_FILE = re.compile(r"(?<= in ).+$")  # as the next period names a threshold that keeps its value


def copy_to_share(project: Project, progress: Progress = no_progress) -> Project:
    """A project with the same figures that holds only what they rest on. Refuses if any would differ.

    Its steps are done and gone, since they need other columns and rows, and hold names of files and reasons.
    """
    studies = tuple(_shared_study(study, progress) for study in project.studies)
    report = replace(project.report, notes="", case_columns=())
    copy = _without_file_names(Project(studies, report, project.place), project)
    for study, shared in zip(project.studies, copy.studies, strict=True):
        _check_same_scores(study, shared)
        _check_same_weights(study, shared)
        _check_same_grades(study, shared)
    return copy


def about_copy(copy: Project) -> str:
    """What a copy to share holds, for the user to check before it goes out."""
    columns = [column for table in copy.tables_read for column in table.columns]
    unchanged = set().union(*map(_columns_needed, copy.studies))
    ids = (name for study in copy.studies for name in (study.dataset.choice.id, study.settings.cluster))
    numbered = list(dict.fromkeys(name for name in ids if name and folded(name) not in unchanged))
    others = list(dict.fromkeys(column.name for column in columns if column.name not in numbered))
    risky = (column.name for column in columns if folded(column.name) in unchanged and could_identify(column))
    sentences = [f"The copy gives the same figures, from only the cases in use and {quoted_list(others, _MOST_NAMED)}."]
    if numbered:
        sentences.append(f"Numbers take the place of {quoted_list(numbered)}.")
    sentences.append(
        "File names, steps, reasons and notes are left out; the title, analyst, laboratory and other details stay."
    )
    if identifying := list(dict.fromkeys(risky)):
        sentences.append(f"The results need {quoted_list(identifying)}, which could identify someone.")
    return " ".join(sentences)


def _recipes(study: Study) -> object:
    """Its tests, and those of its options that hold no other file."""
    return study.tests, tuple(options for options in study.options if not (options.datasets or options.tables))


def _columns_needed(study: Study) -> set[str]:
    choice = study.dataset.choice
    # A second file finds its own strata, which may rest on other columns.
    for_weights = tuple(name for dataset in study.datasets for name in weighting_columns(dataset.choice))
    return columns_named_in((_recipes(study), choice.truth, choice.scores, choice.count, choice.groups, for_weights))


def _shared_study(study: Study, progress: Progress) -> Study:
    dataset = study.dataset
    choice = study.dataset.choice
    needs = Needs(
        _columns_needed(study),
        ranked_markers(study, progress),
        {label_key(part) for _, part in parts_of(_recipes(study)) if isinstance(part, str)},
        study.settings.cluster,
        progress,
    )
    shared = shared_dataset(dataset, needs, _source("Shared cases", dataset))
    elsewhere = replace(needs, markers=set())

    def second_file(second: Dataset, steps_of: Dataset | None) -> SecondFile:
        return SecondFile(shared_dataset(second, elsewhere, _source("Shared validation cases", steps_of)))

    def shared_options(options: Options) -> Options:
        if isinstance(options, SecondFile):
            return second_file(options.dataset, options.dataset)
        if isinstance(options, Batch):
            for_calls = replace(elsewhere, columns=columns_named_in(study.tests), cluster=None)
            cases = replace(options.cases, table=with_groups_as_answered(dataset, options.cases.table))
            return Batch(shared_batch(cases, choice, for_calls, _source("Shared batch", None)))
        return options.for_dataset(shared, progress)

    copy = replace(study, dataset=shared, options=tuple(map(shared_options, study.options)))
    # Without the step that set them aside, these cases would rejoin the others at the next edit.
    return copy.choosing(second_file(dataset.set_aside, None)) if dataset.set_aside else copy


def _source(name: str, dataset: Dataset | None) -> Source:
    """A source whose note tells the reader of the copy how many cases were left out or changed."""
    if dataset is None:
        return Source(name)
    done = list(dataset.preparation.done()) if dataset.preparation else []
    by_hand = sum(len(effect.rows) for _, effect in exclusions(dataset.preparation))
    by_filter = sum(len(effect.rows) for step, effect in done if step.removes_rows) - by_hand
    dropped = dataset.total - dataset.size_of(cases_in_order(dataset, None))
    kinds = {"given": " or a weight", "follow-up": " or a time"}
    lacking = "a true condition" + (kinds.get(dataset.weighting.kind, "") if dataset.weighting else "")
    fates = (
        (by_filter, "row", "filtered out"),
        (by_hand, "row", "left out by hand"),
        (dropped, "row", f"without {lacking} left out"),
        (sum(isinstance(step, Correct) for step, _ in done), "value", "corrected"),
    )
    changes = listed([f"{counted(number, noun)} {fate}" for number, noun, fate in fates if number])
    notes = [dataset.table.source.note]
    if changes:
        notes.append(f"before sharing, {changes}")
    return Source(name, note="; ".join(filter(None, notes)))


def _without_file_names(copy: Project, original: Project) -> Project:
    """The copy with `File 1` and the like for the original's file names.

    They can be the cells of an added column, and so groups or classes, and part of a joined column's name.
    """
    ordered = sorted((name for name in original.file_names if PurePath(name).suffix), key=folded)  # as groups are
    digits = len(str(len(ordered)))
    plain = {name: f"File {number:0{digits}}" for number, name in enumerate(ordered, 1)}
    steps = (step for study in original.studies for dataset in study.datasets for step in dataset.steps)
    for name in {step.table.source.name for step in steps if isinstance(step, Join)}:
        plain[f" ({PurePath(name).stem})"] = f" ({plain.get(name, 'joined').lower()})"
    longest_first = map(re.escape, sorted(plain, key=len, reverse=True))
    pattern = re.compile("|".join(longest_first) or "(?!)", re.IGNORECASE)  # (?!) never matches
    by_key = {folded(name): stand_in for name, stand_in in plain.items()}

    def renamed(text: str) -> str:
        return pattern.sub(lambda match: by_key[folded(match[0])], text)

    def change(part: Any) -> Any:
        if isinstance(part, str):
            return renamed(part)
        if isinstance(part, Column) and part.texts is not None:
            codes, texts = distinct_texts(part)
            return replace(part, texts=np.array(list(map(renamed, texts)), object)[codes])
        if isinstance(part, Panel):  # Its questions list a column's values.
            return replace(part, frozen_from=_EARLIER_FILE if part.frozen_from else "", unmatched=())
        if isinstance(part, PerGroup):
            return replace(part, met=())
        if isinstance(part, Threshold):
            return replace(part, kept_as=_NAMES_A_FILE.sub(_EARLIER_FILE, part.kept_as))
        return part

    return rewritten(copy, change)


def _check_same_scores(study: Study, shared: Study) -> None:
    """Refuses a copy whose clusters or scores differ.

    Clusters and panels are worked out again from the cells, and fewer cells could be read in another way.
    """
    cases = cases_in_order(study.dataset, study.settings.cluster)
    before = clusters_of(study.dataset, study.settings.cluster)
    after = clusters_of(shared.dataset, shared.settings.cluster)
    if before is not None and after is not None and len(np.unique(before[cases])) != len(np.unique(after)):
        raise InputError(
            "Without the rows that a copy to share leaves out, one patient's ID would be taken for a placeholder.",
            "Share the project itself, or an export.",
        )
    counted_here = shared.dataset.truth.known
    if shared.dataset.weighting and shared.dataset.weighting.unverified is not None:
        counted_here = counted_here | shared.dataset.weighting.unverified
    for old, new in zip(analyse(study).tests, analyse(shared).tests, strict=True):
        if not np.array_equal(old.scores.values[cases][counted_here], new.scores.values[counted_here], equal_nan=True):
            raise _other_results(old.name)
    for test, copied in zip(study.tests, shared.tests, strict=True):
        if isinstance(test.score, Panel) and _risks_elsewhere(study, test) != _risks_elsewhere(shared, copied):
            raise _other_results(test.name)


def _check_same_weights(study: Study, shared: Study) -> None:
    """Refuses a copy whose weights differ. They are worked out again, from cells that have lost their free text."""
    for old, new in zip(study.datasets, shared.datasets, strict=True):
        if old.weighting is None:
            continue
        before = old.weighting.weights[cases_in_order(old, study.settings.cluster)]
        if new.weighting is None or not np.allclose(before, new.weighting.weights, rtol=1e-12, atol=0):
            raise InputError(
                "The cases would have other weights without the cells that a copy to share leaves out.",
                "Compute what decided who was verified as a column first, or share an export.",
            )


def _check_same_grades(study: Study, shared: Study) -> None:
    """Refuses a copy whose tables of grades differ.

    A grade that does not match must not vanish with the rows that stay behind.
    """

    def table(holder: Study, test: Test) -> list[list[int]] | None:
        grades = graded(holder.dataset, test.score)
        return None if isinstance(grades, str) else grades.pairs.table.tolist()

    if not study.dataset.choice.is_graded:
        return
    for test, copied in zip(study.tests, shared.tests, strict=True):
        if table(study, test) != table(shared, copied):
            raise InputError(
                f"{quoted(test.name)} would have another table of grades without the cells that a copy leaves out.",
                "Make its grades match the comparator's first, or share an export.",
            )


def _risks_elsewhere(study: Study, test: Test) -> list[list[float]]:
    """A panel's results in the validation cases and in the batch, in rising order."""
    scores = [test.score.of(other).values[other.truth.known] for other in study.datasets[1:] if test.score.fits(other)]
    if batch := study.chosen(Batch):
        with suppress(InputError):
            scores.append(test.score.of_rows(study.dataset, batch.cases.table).values)
    return [np.sort(values[~np.isnan(values)]).tolist() for values in scores]


def _other_results(test: str) -> InputError:
    return InputError(
        f"{quoted(test)} would give other results without the cells that a copy to share leaves out.",
        "Compute its terms as columns first, or remove that test.",
    )
