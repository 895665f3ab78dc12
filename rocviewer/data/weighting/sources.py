"""Gives a dataset the weights that its choice of columns calls for."""

from dataclasses import replace

from rocviewer.core.arrays import Mask
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import UNVERIFIED, Question, Unanswered
from rocviewer.data.weighting.follow_up import with_follow_up
from rocviewer.data.weighting.given import with_doubt_about_counts, with_given_weights
from rocviewer.data.weighting.rule_doubt import about_given_rule, about_left_out_label
from rocviewer.data.weighting.strata_levels import scores_unasked
from rocviewer.data.weighting.strata_search import found_again
from rocviewer.data.weighting.verification import blank_truths, with_blanks_negative, with_verification_weights
from rocviewer.data.weighting.verification_doubt import about_undiagnosed, about_unverified, profiles_of, subject_of
from rocviewer.data.weighting.verification_record import Gap, Handling, Verification
from rocviewer.support.errors import InputError, listed


def weighed(dataset: Dataset) -> Dataset:
    """The dataset with the weights of its one source, if it has any: verification, follow-up or a column."""
    _refuse_two_sources(dataset.choice)
    dataset = with_doubt_about_counts(_with_unverified_settled(dataset))
    if dataset.choice.verified_by:
        return with_verification_weights(dataset)
    if dataset.choice.follow_up is not None:
        return with_follow_up(dataset, dataset.choice.follow_up)
    if dataset.choice.weight is not None:
        return with_given_weights(dataset, dataset.choice.weight)
    return dataset


def _with_unverified_settled(dataset: Dataset) -> Dataset:
    """The dataset with the question about cases that lack a truth, and all that its answer calls for but weights."""
    choice = dataset.choice
    blank = blank_truths(dataset.truth)
    is_given = bool(choice.verified_by) and not choice.finds_who_was_verified
    if is_given:
        dataset = _asking(dataset, about_left_out_label(dataset, blank))
    if choice.is_dilution or not dataset.size_of(blank):
        return dataset
    about_it = (answer for answer in choice.answers if (answer.code, answer.about) == (UNVERIFIED, subject_of(dataset)))
    answer = next((answer.choice for answer in about_it), None)
    if not is_given and answer != "weigh":  # A rule that was found for another truth says nothing about this one.
        choice = replace(choice, verified_by=())
    question: Question | None = None
    if dataset.truth.lists_only_diagnoses and not choice.verified_by:
        question = about_undiagnosed(dataset, blank)
        if not question.choice(answer or ""):  # Until then there is one class, and so no study to ask it in.
            raise Unanswered(question)
    elif not is_given:
        question = about_unverified(dataset, blank)
    dataset = _asking(dataset, question)
    if is_given and dataset.truth.known.any() and not choice.groups:
        dataset = _asking(dataset, about_given_rule(dataset, blank))
    elif answer == "weigh":
        _refuse_two_sources(replace(choice, verified_by=("",)))
        choice = replace(choice, verified_by=found_again(dataset, blank, is_proven=question is not None))
        if question and not choice.verified_by:
            raise InputError("It is not plain what decided who was verified.", "Give that rule as a formula.")
    dataset = replace(dataset, choice=choice)
    if not (question or choice.verified_by or answer == "negative"):
        return dataset
    handling: Handling = "keep"
    if choice.verified_by:
        handling = "weigh"
    elif answer == "negative":
        handling = "negative"
    profiles = question.profiles if question and question.profiles else profiles_of(dataset, blank)
    gaps = _gaps_among(dataset, blank) if handling == "weigh" else ()
    dataset = replace(dataset, verification=Verification(blank, profiles, handling, gaps))
    return with_blanks_negative(dataset) if handling == "negative" else dataset


def _asking(dataset: Dataset, question: Question | None) -> Dataset:
    if question is None:
        return dataset
    return replace(dataset, truth=replace(dataset.truth, questions=(*dataset.truth.questions, question)))


def _gaps_among(dataset: Dataset, blank: Mask) -> tuple[Gap, ...]:
    """The unverified cases that have no score. A dataset's own scores account for the verified alone."""
    read = {name: scores_unasked(dataset, name, blank | dataset.truth.known) for name in dataset.scores}
    groups = ((name, group) for name, scores in read.items() if scores for group in scores.left_out)
    gaps = (Gap(name, group.reason, group.cases[blank[group.cases]], group.kind) for name, group in groups)
    return tuple(gap for gap in gaps if len(gap.cases))


def _refuse_two_sources(choice: ColumnChoice) -> None:
    sources = {
        "a column of sampling weights": choice.weight is not None,
        "a correction for who was verified": bool(choice.verified_by),
        "a follow-up time": choice.follow_up is not None,
    }
    chosen = [name for name, is_chosen in sources.items() if is_chosen]
    if len(chosen) > 1:
        raise InputError(
            f"A study can have one source of weights, but this has {listed(chosen)}.",
            "Keep one. To allow for both, multiply the weights yourself and give them as one column.",
        )
