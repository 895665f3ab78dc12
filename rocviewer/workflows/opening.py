"""From a source to a study.

The reader's modules are imported where they are used: they bring in pandas, which takes longer to import than the
window takes to open.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from rocviewer.data.cells.label import Label
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare, prepared_dataset
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.subcolumns import has_group
from rocviewer.data.survey import Survey
from rocviewer.data.table import Reading, Source, Table
from rocviewer.model.study import Study, new_study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress


def load_reader() -> None:
    """Imports the reader ahead of need, while the user is still looking for a file."""
    for module in ("rocviewer.io.text.delimited", "rocviewer.data.columns.guess"):
        import_module(module)


def open_study(
    source: Source,
    choice: ColumnChoice,
    reading: Reading | None = None,
    progress: Progress = no_progress,
    steps: Sequence[Step] = (),
) -> Study:
    """Reads the file, runs the steps and gives each chosen column a test."""
    return new_study(prepared_dataset(read_as(source, reading or Reading(), progress), steps, choice, progress))


def read_other(source: Source, like: Reading, progress: Progress = no_progress) -> Table:
    """Reads a further file in the way that the first was read or, failing that, in the way that is detected."""
    for reading in dict.fromkeys((like, Reading(decimal=like.decimal))):
        if reading != Reading():
            with suppress(InputError):
                return read_as(source, reading, progress)
    return read_as(source, Reading(), progress)


def read_as(source: Source, reading: Reading, progress: Progress) -> Table:
    """The table in a source. It is `read_table`, imported only when it is needed."""
    from rocviewer.io.reader import read_table

    return read_table(source, reading, progress)


def likely_join(ours: Table, own_id: str | None, theirs: Table) -> Join:
    """The step that joins their table to ours, by the columns that most likely hold the IDs."""
    from rocviewer.data.steps import offers

    return offers.likely_join(ours, own_id, theirs)


def survey_of(first: Table, steps: Sequence[Step], earlier: ColumnChoice | None, progress: Progress) -> Survey:
    """What the columns hold after these steps, with a guess at their roles.

    What is left of an `earlier` choice takes the place of the guess.
    """
    from rocviewer.data.columns.guess import survey
    from rocviewer.data.steps.offers import merging_offer

    treats = earlier.treats if earlier else ()
    answers = earlier.answers if earlier else ()
    stage, preparation = prepare(first, steps, treats, progress, answers)
    table = stage.table
    surveyed = replace(survey(table, progress), preparation=preparation if steps else None)
    guess = replace(_with_joined_truth(surveyed, progress), treats=treats, answers=answers)
    if earlier and _truth_still_fits(earlier, table):
        scores = tuple(filter(table.has, earlier.scores))
        if not scores:
            scores = tuple(name for name in guess.scores if name != earlier.truth)
        id_is_gone = earlier.id and not table.has(earlier.id)
        guess = replace(earlier, scores=scores, id=guess.id if id_is_gone else earlier.id)
    merged_by = (step.id for step in steps if isinstance(step, Spread | Replicates | Join) and step.is_on)
    surveyed = replace(surveyed, guess=replace(guess, id=guess.id or next(merged_by, None)))
    return replace(surveyed, offer=merging_offer(surveyed))


def _truth_still_fits(choice: ColumnChoice, table: Table) -> bool:
    """Whether the table has the columns that a choice takes its truth, counts and weights from."""
    if not (choice.truth or choice.groups):
        return False
    names = choice.groups or (choice.truth, choice.count)
    return all(has_group(table, name) for name in names if name) and all(map(table.has, choice.weight_roles))


def with_ticks(surveyed: Survey, ticked: Sequence[str]) -> Survey:
    """The survey with the ticked tests in the place of the guessed ones, as far as the table still has them."""
    guess = surveyed.guess
    taken = guess.truth, guess.count, *guess.weight_roles
    scores = tuple(name for name in ticked if surveyed.table.has(name) and name not in taken)
    if not scores or guess.groups:
        return surveyed
    return replace(surveyed, guess=replace(guess, scores=scores))


def _with_joined_truth(surveyed: Survey, progress: Progress) -> ColumnChoice:
    """The guess, with its truth from a file that was joined, which is the likelier place for it."""
    from rocviewer.data.columns.guess import guess_with_truth, survey

    joins = [step for step in surveyed.steps if isinstance(step, Join) and step.is_on]
    theirs = survey(joins[-1].table, progress).guess.truth if joins else None
    return guess_with_truth(surveyed, theirs) if theirs and surveyed.table.has(theirs) else surveyed.guess


def survey_source(
    source: Source,
    reading: Reading,
    progress: Progress,
    earlier: ColumnChoice | None = None,
    steps: Sequence[Step] = (),
) -> Survey:
    """Reads a file and surveys its columns. Steps that do not fit this reading of it are dropped."""
    table = read_as(source, reading, progress)
    with suppress(InputError):
        return survey_of(table, steps, earlier, progress)
    return survey_of(table, (), earlier, progress)


def truth_labels(table: Table, name: str) -> tuple[Label, ...] | None:
    """A column's labels with their numbers of rows, or None if it has too many to offer as a truth."""
    from rocviewer.data.columns import guess

    return guess.truth_labels(table, name)


def with_likely_tests(surveyed: Survey, choice: ColumnChoice) -> ColumnChoice:
    """The choice with the columns that are likely to be tests, given its truth."""
    from rocviewer.data.columns import guess

    return guess.with_likely_tests(surveyed, choice)
