"""What the window draws: a project's current study, and the cohort of it that the switch shows."""

from dataclasses import dataclass, replace

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.dataset import Dataset
from rocviewer.document.glossary import glossary_of
from rocviewer.document.view import View
from rocviewer.gui.session.background import Background
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.project import Project
from rocviewer.model.results.results import analyse


@dataclass(frozen=True)
class OnShow:
    """A project, with the views of its current study that the window draws."""

    project: Project
    development: View
    validation: View | None  # only while the switch shows that cohort, and the active test has results there

    @classmethod
    def of(cls, project: Project, earlier: "OnShow | None", background: Background) -> "OnShow":
        """Analyses a project's current study. Whatever still holds of the earlier results is kept."""
        study = project.current
        results = analyse(study, earlier.development.results if earlier else None)
        active = results.nearest(project.place.active_in(study.id))
        view = View(results, active, glossary_of(study), colours(), background.need, project=project)
        cohorts = analyses_of(view).cohorts() if project.place.shows_validation else []
        validation = next((cohort for cohort in cohorts[1:] if cohort.has(active.test)), None)
        return cls(replace(project, place=project.place.at(study.id, active)), view, validation)

    @property
    def cohort(self) -> View:
        """The view of whichever cohort the switch shows."""
        return self.validation or self.development

    @property
    def is_second_file(self) -> bool:
        """Whether the cases on show come from a validation file.

        Then no step may be made from a row on show: it would name the development case with that row.
        """
        return self.validation is not None and self.development.dataset.set_aside is None

    @property
    def prepared(self) -> Dataset:
        """The dataset whose steps made the table on show. Cases that are set aside have no steps of their own."""
        return self.cohort.dataset if self.is_second_file else self.development.dataset
