"""Makes the import dialog's parts work together, and rebuilds the dataset in the background after each change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, cast

from PySide6.QtWidgets import QWidget
from typing_extensions import override

from rocviewer.data.answering import Makings, with_answer_on_unverified
from rocviewer.data.cells.label import Label, with_plain_pair
from rocviewer.data.choice import Answer, ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import UNVERIFIED, Choice, Question, ReadingError, Unanswered
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepared_dataset
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.survey import Survey
from rocviewer.data.table import DecimalMark, Reading, Source
from rocviewer.gui.dialogs.importing.layout import ImportLayout
from rocviewer.gui.dialogs.importing.outcome import (
    counts_text,
    first_question,
    has_comparator,
    has_yes_no_test,
    likely_treats,
)
from rocviewer.gui.dialogs.left_out import LeftOutDialog
from rocviewer.gui.dialogs.steps.asking import Asker, Wish
from rocviewer.gui.dialogs.steps.dialog import Made
from rocviewer.gui.session.tasks import take_turn
from rocviewer.gui.widgets.basics import set_role
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.table_preview import PreviewModel, PreviewTable
from rocviewer.model.edits.step_edits import exchanged
from rocviewer.support.errors import InputError, quoted
from rocviewer.workflows import opening


class ImportDialog(ImportLayout):
    """Asks which columns hold the true condition and the tests, and gives the dataset that they make."""

    def __init__(
        self, parent: QWidget, prompts: Prompts, source: Source, verb: str = "Show curves", title: str = ""
    ) -> None:
        super().__init__(parent, title or f"Choose the columns of {source.name}", verb)
        self._verb = verb
        self._needs_all = True
        self._prompts = prompts
        self._source = source
        self._asked = Reading()
        self._survey: Survey | None = None
        self._model: PreviewModel | None = None
        self._dataset: Dataset | None = None
        self._sheets: tuple[str, ...] = ()
        self._accept_when_ready = False
        self._has_labels = False
        self.choice = ColumnChoice()
        self._proposed: set[Treat] = set()
        self._is_new = True
        self._truth_role = "true condition"
        self.guess: Callable[[Survey], ColumnChoice] = lambda survey: survey.guess
        self.asks_kind: Literal["always", "if likely", "never"] = "if likely"  # whether the truth is a true reference
        self.group_column: str | None = None  # Tests that the study shows as groups are not pooled unawares.
        self.is_for_agreement = False  # The study or the job is one of agreement already, so nobody is asked.
        self._is_settled = False  # The choice is the user's own, and no longer a guess.
        self._has_own_ticks = False  # They outlast a new guess at the truth.
        self._shown_question: Question | None = None
        self._can_read_again = bool(source.path or source.content)  # a saved project holds the table, not the file
        self.reading.setEnabled(self._can_read_again)
        self._connect()

    def _connect(self) -> None:
        self.left_out_wanted.connect(self._list_left_out)
        self.reading.changed.connect(self._read_again)
        self.answers.answered.connect(self._answer)
        self.answers.withdrawn.connect(self._withdraw)
        self.truth.column_picked.connect(self._pick_truth)
        self.follow_up.changed.connect(self._choose)
        self.follow_up.changed.connect(self._withdraw_acceptance)
        self.tests.ranking_wanted.connect(self._rank)
        self.tests.pointed_at.connect(self._scroll_to)
        self.tests.changed.connect(self._note_ticks)
        for part in (self.truth, self.tests, self.answers):
            part.changed.connect(self._choose)
        for change in (self.truth.changed, self.tests.changed, self.answers.changed, self.truth.column_picked):
            change.connect(self._withdraw_acceptance)
        for change in (self.truth.changed, self.truth.column_picked):
            change.connect(self._settle)
        self.truth.file_wanted.connect(lambda: self._ask_for_step(Wish(Join), guesses_again=True))
        self.steps.offer_taken.connect(self._take_offer)
        self.steps.edit_wanted.connect(lambda step: self._ask_for_step(Wish(type(step), step)))
        self.steps.removal_wanted.connect(lambda step: self._change_step(step, None))

    def ask(self, first: Survey | ReadingError, is_settled: bool = False) -> Dataset | None:
        """Runs the dialog, and gives its dataset, or None if the user cancels.

        A choice that `is_settled` is not guessed again after a step.
        """
        self._is_settled = is_settled
        self._is_new = not is_settled
        self._has_own_ticks = is_settled
        take_turn()
        if isinstance(first, Survey):
            self._asked = first.table.asked
            self._show_survey(first)
            self.truth.column.setFocus()
        else:
            self._show_unreadable(first)
        take_turn()
        is_accepted = self._prompts.run(self)
        dataset = self._dataset
        self._dataset = None
        return dataset if is_accepted else None

    def set_job(self, truth: str, tests: str, guess: Callable[[Survey], ColumnChoice]) -> None:
        """Fits the dialog to data that an analysis will lead, with its names for the two pickers and its guess."""
        self.asks_kind = "never"
        self.guess = guess
        self._truth_role = truth.lower()
        self.truth.heading.setText(f"1  {truth}")
        self.truth.shape.hide()  # Each of these needs both results of a specimen in one row.
        self.tests.heading = f"2  {tests}"

    def allow_only_answers(self, needs_all: bool) -> None:
        """Locks the columns, for a file that must have another's, and perhaps results for every one of its tests."""
        self._needs_all = needs_all
        self.truth.setEnabled(False)
        self.steps.setEnabled(False)
        self.follow_up.setEnabled(False)
        self.tests.list.setEnabled(False)
        self.tests.all.hide()
        self.tests.none.hide()

    def _read_again(self, asked: Reading) -> None:
        self.step_runner.cancel()
        self._asked = asked
        self._dataset = None
        # A fresh reading has the rows that an answer removed, so that question is asked again.
        kept = tuple(answer for answer in self.choice.answers if answer.choice == "keep" or not self._can_read_again)
        earlier = replace(self.choice, answers=kept)
        steps = self._survey.steps if self._survey else ()
        work = partial(opening.survey_source, self._source, asked, earlier=earlier, steps=steps)
        if self._survey and not self._can_read_again:
            table = self._survey.first_table
            settled = replace(table, asked=asked, found=replace(table.found, decimal=asked.decimal))
            work = partial(opening.survey_of, settled, steps, earlier)
        self._pickers.setEnabled(False)
        self.runner.start("Reading", work, self._show_survey, self._show_unreadable)

    def _answer(self, question: Question, picked: Choice) -> None:
        assert self._survey is not None
        self._withdraw_acceptance()
        survey = self._survey
        if picked.key == "decimal":
            self._read_again(replace(self._asked, decimal=cast(DecimalMark, picked.value)))
            return
        if picked.key == "spread":
            if isinstance(survey.offer, Spread):
                self._take_offer(survey.offer)
            else:
                self._ask_for_step(Wish(Spread))
            return
        makings = Makings(survey.first_table, survey.steps, self.choice).answered(question, picked)
        if makings.first is survey.first_table and makings.steps == survey.steps:
            self._choose(self.truth.with_default_rule(makings.choice))
            return
        work = partial(opening.survey_of, makings.first, makings.steps, makings.choice)
        self.step_runner.start("Preparing", work, self._show_survey, self._refuse_steps)

    def _withdraw(self, answer: Answer) -> None:
        """Forgets an answer. Rows that it removed come back by reading the file again."""
        answers = tuple(other for other in self.choice.answers if other != answer)
        if answer.code == UNVERIFIED:
            self._choose(with_answer_on_unverified(self.choice, None))
        elif answer.choice == "keep":
            self._choose(replace(self.choice, answers=answers))
        else:
            self._read_again(self._asked)

    def _refuse_steps(self, error: InputError) -> None:
        self._prompts.tell("The steps cannot be changed", str(error))

    def _settle(self) -> None:
        self._is_settled = True

    def _pick_truth(self, name: str) -> None:
        assert self._survey is not None
        choice = self.truth.with_column(name)
        if not (choice.scores or self._has_own_ticks):
            # Once the truth is known, another column may be the only one left that could be a test.
            choice = opening.with_likely_tests(self._survey, choice)
        self._show_truth(choice)

    def _note_ticks(self, choice: ColumnChoice) -> None:
        if choice.scores != self.choice.scores:
            self._has_own_ticks = True

    def _rank(self) -> None:
        self._choose(replace(self.choice, scores=(), needs_scores=False))
        self.accept()

    def _take_offer(self, step: Step) -> None:
        """Adds the step that was offered. Spreading asks nothing unless it fails, but replicates always ask how."""
        ask = partial(self._ask_for_step, Wish(type(step), start=step))
        if isinstance(step, Hits):  # The columns that were chosen give way to its own.
            self._is_settled = False
            self._has_own_ticks = False
        if isinstance(step, Spread | Hits):
            self._change_step(None, Made(step), refused=lambda _: ask())
        else:
            ask()

    def _ask_for_step(self, wish: Wish, guesses_again: bool = False) -> None:
        def take(made: Made) -> None:
            if guesses_again:
                self._is_settled = False
            self._change_step(wish.old, made)

        if survey := self._survey:
            self._withdraw_acceptance()
            Asker(self, self._prompts, self.step_runner).ask(survey.first_table, survey.steps, self.choice, wish, take)

    def _change_step(
        self, old: Step | None, made: Made | None, refused: Callable[[InputError], object] | None = None
    ) -> None:
        assert self._survey is not None
        treats = self.choice.treats
        answers = self.choice.answers
        if made:
            treats = (*treats, *made.treats)
            answers = (*answers, *made.answers)
        earlier = replace(self.choice if self._is_settled else ColumnChoice(), treats=treats, answers=answers)
        steps = exchanged(self._survey.steps, old, made.step if made else None)
        ticked = self.choice.scores if self._has_own_ticks else ()
        self.step_runner.start(
            "Preparing",
            partial(opening.survey_of, self._survey.first_table, steps, earlier),
            lambda survey: self._show_survey(opening.with_ticks(survey, ticked)),
            refused or self._refuse_steps,
        )

    def _withdraw_acceptance(self) -> None:
        """Forgets an Enter that was pressed during a check, which would accept when the check ends."""
        self._accept_when_ready = False

    def _show_unreadable(self, error: InputError) -> None:
        self._survey = self._model = None
        self.steps.show_survey(None)
        if isinstance(error, ReadingError):
            self._sheets = error.sheets or self._sheets
            self.reading.show_reading(self._asked, error.reading_so_far, self._sheets)
        self._show_lines(error)
        self._say(error)

    def _show_survey(self, survey: Survey) -> None:
        self._withdraw_acceptance()
        self._survey = survey
        self._model = PreviewModel(survey.table, has_roles=True)
        self._sheets = survey.table.sheets
        self._shown_question = None
        self.steps.show_survey(survey)
        self.reading.show_reading(self._asked, survey.table.found, self._sheets)
        self.preview.horizontalHeader().setStretchLastSection(False)
        self.preview.show_model(self._model)
        self.preview.fit_columns(narrowest=100)
        self._pickers.setEnabled(True)
        self._pickers.show()
        self.truth.show_survey(survey)
        self.tests.show_survey(survey)
        self.follow_up.show_survey(survey, is_settled=not self._is_new)
        # Once the user has chosen, the survey's guess is their choice.
        is_own = self._is_settled or self._has_own_ticks or bool(self.choice.answers)
        self._show_truth(survey.guess if is_own else self.guess(survey))

    def _show_truth(self, choice: ColumnChoice) -> None:
        self._has_labels = False
        self.truth.show_labels((), choice)
        self.follow_up.show_labels(())
        self._choose(choice)

    def _show_labels(self, labels: tuple[Label, ...] | None) -> None:
        self._has_labels = True
        choice = with_plain_pair(self.choice, labels)
        self.truth.show_labels(labels, choice)
        self.follow_up.show_labels(labels)
        self._scroll_to(choice.truth)
        if self._lacks_cut_off(choice):
            self.truth.value.setFocus()
        self._choose(choice)

    def _lacks_cut_off(self, choice: ColumnChoice) -> bool:
        """Whether the job's comparator is a measurement, and no cut-off has been typed for it."""
        is_measured = self.asks_kind == "never" and self.truth.takes_rule and not choice.is_graded
        return is_measured and bool(choice.truth) and not (choice.positive or choice.negative)

    def _scroll_to(self, name: str | None) -> None:
        if self._model and name in self._model.header:
            self.preview.scrollTo(self._model.index(max(self.preview.rowAt(0), 0), self._model.header.index(name)))

    def _choose(self, choice: ColumnChoice) -> None:
        assert self._survey is not None
        choice = self.follow_up.applied_to(choice)
        survey = self._survey
        table = survey.table
        self.choice = choice
        self._dataset = None
        self.truth.show_choice(choice)
        if self.truth.offers_grades:
            self.ok.setText("Continue" if choice.is_graded else self._verb)
        self.tests.show_choice(choice)
        self.answers.follow(choice)
        name = choice.truth
        if name and not self._has_labels:
            self.runner.start("Checking", lambda _: opening.truth_labels(table, name), self._show_labels, self._built)
        else:
            build = partial(prepared_dataset, survey.first_table, survey.steps, choice, needs_all=self._needs_all)
            self.runner.start("Checking", build, done=self._built, refused=self._built)

    def _built(self, outcome: Dataset | InputError) -> None:
        assert self._model is not None
        outcome = self.follow_up.problem or outcome
        if proposed := self._proposed_treats(outcome):
            self._choose(replace(self.choice, treats=(*self.choice.treats, *proposed)))
            return
        self._ask_kind(outcome)
        question = first_question(outcome, self._is_new, self.group_column)
        self.steps.show_survey(self._survey, offers=question is None or question.code != "pooled-tests")
        self._model.mark(self.choice, outcome, self._truth_role, question)
        if question != self._shown_question and (cell := self._model.first_in_question()):
            self.preview.scrollTo(self._model.index(*cell), PreviewTable.ScrollHint.PositionAtCenter)
        self._shown_question = question
        self._make_room(has_picture=bool(question and question.profiles))
        self.answers.show_outcome(self.choice, outcome, question)
        self._dataset = outcome if isinstance(outcome, Dataset) and not question else None
        self._say(Unanswered(question) if question else outcome)
        if self._accept_when_ready and self._dataset:
            self.accept()
        self._accept_when_ready = False

    def _proposed_treats(self, outcome: Dataset | InputError) -> list[Treat]:
        """The likely treats that are new. Each is proposed once, so that it can be taken back."""
        fresh = [treat for treat in likely_treats(outcome) if treat not in self._proposed]
        self._proposed.update(fresh)
        return fresh

    def _ask_kind(self, outcome: Dataset | InputError) -> None:
        """Shows the question of whether the truth is another method, where that is likely."""
        if self.choice.is_graded:  # That is always a study of agreement.
            self.truth.kind.hide()
        elif self._is_new and isinstance(outcome, Dataset) and self.asks_kind != "never":
            is_asked = self.asks_kind == "always" or has_yes_no_test(outcome)
            if is_asked and self.truth.kind.isHidden():
                self.truth.kind.setCurrentIndex(1 if has_comparator(outcome) else 0)
            self.truth.kind.setVisible(is_asked)

    def _say(self, outcome: Dataset | InputError) -> None:
        if isinstance(outcome, InputError):
            text = "Answer the question under 3 to go on." if isinstance(outcome, Unanswered) else str(outcome)
            text = text.removeprefix(f"{self._source.name}: ")
            if self._lacks_cut_off(self.choice):
                text = f"Under 1, type the cut-off of {quoted(self.choice.truth or '')}."
        else:
            text = counts_text(outcome)
        self.summary.setText(text)
        set_role(self.summary, "strong" if isinstance(outcome, Dataset) else "prompt")
        self.ok.setEnabled(isinstance(outcome, Dataset))
        self.list_left_out.setVisible(isinstance(outcome, Dataset) and bool(outcome.left_out()))

    def _list_left_out(self) -> None:
        if self._dataset:
            is_agreement = self.is_for_agreement or self.is_agreement or self.choice.is_graded
            self._prompts.run(LeftOutDialog(self, self._dataset, is_agreement))

    @override
    def accept(self) -> None:
        if self.answers.take_pending_code() or (self.reading.header.hasFocus() and self.runner.is_busy):
            return
        if self.step_runner.is_busy:
            return
        if self.runner.is_busy:
            self._accept_when_ready = True
        elif self._dataset:
            super().accept()

    @override
    def done(self, result: int) -> None:
        self.runner.cancel()
        self.step_runner.cancel()
        self.steps.show_survey(None)
        self.follow_up.forget()
        self.truth.forget()
        self.preview.empty()
        self._survey = self._model = None  # a closed dialog must not hold on to the table
        super().done(result)
