"""Makes a study about one of the analyses that can lead it, or about its curves again."""

from rocviewer.analyses.leader import Leader
from rocviewer.analyses.leader_catalogue import LEADERS, leader_of
from rocviewer.analyses.verdict.options import requirements_of, requiring
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, listed


def led_by(study: Study, kind: type[Leader] | None) -> Study:
    """The study with this analysis in the place of any that leads, and without criteria that then mean nothing."""
    old = leader_of(study)
    if old and old.options:
        clear = old.flags[0].clear
        study = clear(study) if clear else study.without(old.options)
    if kind:
        study = kind.flags[0].apply(study, True)
    for requirement in requirements_of(study):
        if requirement.misfit_in(study):
            study = requiring(study, None, requirement)
    return study


def offered_in(study: Study) -> type[Leader] | None:
    """The job that these data look like, in a study that has none."""
    if leader_of(study) or not study.tests:
        return None
    return next((kind for kind in LEADERS if kind.is_offered_in(study)), None)


def check_one_leader(study: Study, flags: list[str]) -> None:
    """Raises InputError if these flags would make the study about two things."""
    asked = [kind for kind in LEADERS if kind.has_options_in(study) or any(flag.name in flags for flag in kind.flags)]
    if len(asked) > 1:
        names = listed([f"--{kind.flags[0].name}" for kind in asked])
        raise InputError(f"A study is about one thing, so {names} cannot go together.", "Make a study for each.")
