"""The work that showing a study takes on large data, for a worker to do before the window draws it."""

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.document.figures.distribution import distribution_of
from rocviewer.document.figures.outlines import outline, precision_outline
from rocviewer.document.figures.precision import precision_of
from rocviewer.document.view import export_view
from rocviewer.model.project import Project
from rocviewer.model.results.results import Results, analyse, analyse_test, is_analysed
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.study import Study
from rocviewer.support.progress import Progress

_QUICK_RESULTS = 300_000  # With no more cases times tests than this, nobody notices the work.


def is_slow_to_show(study: Study, earlier: Study) -> bool:
    """Whether the study needs `ready_to_show` first, coming after the one that is on show."""
    if sum(map(len, study.datasets)) * len(study.tests) <= _QUICK_RESULTS:
        return False
    return not is_analysed(study) or (len(study.datasets) > 1 and study.datasets != earlier.datasets)


def ready_for_step(project: Project, _progress: Progress) -> tuple[Project, Results]:
    """The project with its results, for a step of a drag, during which other pages and notices are not drawn."""
    return project, analyse(project.current)


def ready_to_show(project: Project, progress: Progress) -> tuple[Project, Results]:
    """Works out the current study's curves, figures and notices, and gives the project back.

    It gives the study's results too, because holding them keeps this work in the cache.
    """
    study = project.current
    tests_with_curves = study.tests if study.dataset.negatives else ()  # A dilution panel may have no miss.
    for done, test in enumerate(tests_with_curves):
        progress(done / len(study.tests))
        curve = analyse_test(study, test.id).curve
        outline(curve)
        precision_outline(curve)
        if not test.score.made_from:
            Specimens(study.dataset).prepare_for_drags(test.score, lambda _: progress(None))
    results = analyse(study)
    analyses = analyses_of(export_view(results, progress=progress))
    for cohort in analyses.cohorts():
        if not cohort.dataset.negatives:
            continue
        for result in cohort.results.tests:
            progress(None)
            distribution_of(cohort.results, result)
            precision_of(cohort.results, result)
    analyses.study_notices()
    return project, results
