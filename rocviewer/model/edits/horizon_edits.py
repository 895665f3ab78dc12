"""Moves the horizon of an outcome in time."""

import re
from dataclasses import replace

from rocviewer.model.edits.group_edits import check_groups
from rocviewer.model.panels import refitted
from rocviewer.model.scores import Panel
from rocviewer.model.study import Address, ClassNames, Study, Test, Threshold
from rocviewer.support import formatting
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress


def set_horizon(study: Study, horizon: float, progress: Progress = no_progress) -> Study:
    """Moves the study to another horizon.

    Criteria choose again, panels are fitted again, and the validation cohort moves too, or else nothing does.
    """
    from rocviewer.data.columns.datasets import at_horizon

    follow_up = study.dataset.choice.follow_up
    if follow_up is None:
        raise InputError("This study has no follow-up times, and so no horizon.", "Choose their column first.")
    if horizon == follow_up.horizon:
        return study
    dataset = at_horizon(study.dataset, horizon)

    def moved(test: Test) -> Test:
        score = refitted(test, dataset, progress) if isinstance(test.score, Panel) else test.score
        return replace(test, score=score, thresholds=tuple(map(_no_longer_chosen, test.thresholds)))

    study = replace(
        study,
        dataset=dataset,
        tests=tuple(map(moved, study.tests)),
        options=tuple(options.for_dataset(dataset, progress) for options in study.options),
        name=_renamed(study.name, follow_up.horizon, horizon),
        class_names=ClassNames(*(_renamed(name, follow_up.horizon, horizon) for name in study.class_names)),
    )
    for test in study.tests:
        for threshold in test.thresholds:
            if threshold.per_group:
                check_groups(study, Address(test.id, threshold.id))
    return study


def _no_longer_chosen(threshold: Threshold) -> Threshold:
    # A rounded value stays, and came from these data, but it is not the criterion's choice at another horizon.
    if threshold.rounded_from is None:
        return threshold
    return replace(threshold, rounded_from=None, dragged=True)


def _renamed(name: str, old: float, new: float) -> str:
    """The name with the new horizon, since "Relapse by 5 years" or "5-year relapse" must not outlast the old."""
    number = re.escape(formatting.number(old))
    after_word = rf"(?:(?<=\bby )|(?<=\bat )|(?<=\bwithin )|(?<=\btime )){number}(?![.,]?\d)"
    before_unit = rf"(?<![\w.,]){number}(?=[- ]?(?:hour|day|week|month|year|yr|y\b))"
    return re.sub(f"{after_word}|{before_unit}", formatting.number(new), name, flags=re.IGNORECASE)
