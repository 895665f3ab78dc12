"""The sets of cases that a paper's tables put side by side: cohorts, and the studies of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rocviewer.document.view import View
from rocviewer.model.study import Study


@dataclass(frozen=True)
class CaseGroup:
    """One cohort of one study."""

    view: View
    study_title: str  # empty where the table holds only one study

    @property
    def name(self) -> str:
        """What heads its column: its study and its cohort, as far as the table has several."""
        return ", ".join(filter(None, (self.study_title, self.view.cohort)))


def tabled_studies(view: View) -> list[Study]:
    """The view's own study, or all that the report covers if their tables are joined."""
    viewed = (view.development or view).study
    joined = view.project.joined_studies if view.project else []
    if viewed.id not in (study.id for study in joined):
        return [viewed]
    return [viewed if study.id == viewed.id else study for study in joined]


def in_tables(title: str, groups: Sequence[CaseGroup], most: int) -> Iterator[tuple[str, list[CaseGroup]]]:
    """As many tables as the page's width needs, each with its title. A study's cohorts stay in one."""
    by_study: dict[int, list[CaseGroup]] = {}
    for group in groups:
        by_study.setdefault(group.view.study.id, []).append(group)
    tables: list[list[CaseGroup]] = [[]]
    for cohorts in by_study.values():
        if len(tables[-1]) + len(cohorts) > most:
            tables.append([])
        tables[-1] += cohorts
    for number, held in enumerate(tables, 1):
        yield f"{title} ({number} of {len(tables)})" if len(tables) > 1 else title, held
