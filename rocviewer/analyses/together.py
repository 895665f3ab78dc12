"""Joins what several analyses say about one view."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from rocviewer.analyses.analysis import Analysis, Json
from rocviewer.analyses.leader import Leader, record_without_curve, row_without_curve, titled_once
from rocviewer.data.choice import Answer
from rocviewer.data.dataset import Dataset
from rocviewer.data.encoding_advice import encodings_of, with_advice
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question, unanswered
from rocviewer.data.table import folded
from rocviewer.document import phrases
from rocviewer.document.figures.found import found_figure
from rocviewer.document.figures.roc import RocLayer, about_cases, markers_key, roc_base, roc_markers, whiskers_key
from rocviewer.document.figures.shapes import Figure, Shape
from rocviewer.document.ranked_notices import one_for_each_cause
from rocviewer.document.rows import Row
from rocviewer.document.side_by_side import CaseGroup, tabled_studies
from rocviewer.document.tables import ResultTable
from rocviewer.document.view import View
from rocviewer.model.notices import data_notices, threshold_notices, unused_options
from rocviewer.model.questions import answers_of, data_questions
from rocviewer.model.study import Study
from rocviewer.support.errors import listed

Kind = TypeVar("Kind", bound=Analysis)


def all_questions(study: Study, kinds: Sequence[type[Analysis]]) -> list[Question]:
    """The questions about the study's data and those of its analyses, answered or not."""
    of_analyses = (question for kind in kinds if kind.has_options_in(study) for question in kind.questions(study))
    return [*data_questions(study), *of_analyses]


def open_questions(study: Study, kinds: Sequence[type[Analysis]]) -> list[Question]:
    """The study's questions that have no answer yet."""
    return unanswered(all_questions(study, kinds), answers_of(study))


def _with_cohort(notice: Notice, view: View) -> Notice:
    """The notice, saying that it is about this view's cases if the study has two cohorts."""
    if not view.cohort:
        return notice
    cohort = f"{view.cohort} cohort"
    return replace(notice, message=f"{cohort}: {notice.message}", cohort=cohort)


def _headed(table: ResultTable, view: View) -> ResultTable:
    """The table with its cohort in its first heading, since a sheet has no title over its first table."""
    columns = list(table.columns)
    place = next(place for place, column in enumerate(columns) if column.heading)
    columns[place] = replace(columns[place], heading=titled_once(columns[place].heading, view))
    return replace(table, columns=tuple(columns))


class Together:
    """All the analyses of one view, and what they give jointly: notices, cohorts, exports and the ROC figure."""

    def __init__(self, view: View, kinds: Sequence[type[Analysis]]) -> None:
        self.view = view
        self._kinds = kinds
        self.all = [kind(view, kinds) for kind in kinds]

    @cached_property
    def on(self) -> list[Analysis]:
        """The analyses that are on, and that suit the one that leads."""
        return [analysis for analysis in self.all if self._has_place(analysis) and analysis.is_on]

    def _has_place(self, analysis: Analysis) -> bool:
        return self.leader is None or self.leader.has_place_for(type(analysis))

    @cached_property
    def leader(self) -> Leader | None:
        """The analysis that the study is about, even if it is withheld."""
        return next((analysis for analysis in self.all if isinstance(analysis, Leader) and analysis.is_wanted), None)

    def leaders(self) -> list[Leader]:
        """The leading analysis in each cohort that can give it."""
        cohorts = (cohort for cohort in self.cohorts() if cohort.results.shown)
        leaders = (Together(cohort, self._kinds).leader for cohort in cohorts)
        return [leader for leader in leaders if leader and leader.is_on]

    def leader_tables(self) -> Iterator[ResultTable]:
        """The leading analysis's tables in each cohort, under that cohort's name."""
        tables = ((table, leader) for leader in self.leaders() for table in leader.cohort_tables())
        for place, (table, leader) in enumerate(tables):
            yield leader.titled(table) if place else _headed(table, leader.view)

    def find(self, kind: type[Kind]) -> Kind | None:
        """The analysis of this kind, if it is on."""
        return next((analysis for analysis in self.on if isinstance(analysis, kind)), None)

    def answers(self) -> list[Answer]:
        """The answers that bear on these results. One lapses with the cells or the file that it was about."""
        study = self.view.study
        subjects = {(question.code, question.about) for question in all_questions(study, self._kinds)}
        subjects |= {("repeated-ids", folded(dataset.patient_column or "")) for dataset in study.datasets}
        # An answer that removed rows or IDs has removed its question too.
        tables = [table for dataset in study.datasets for table in dataset.tables_read]
        tables += [table for options in study.options for table in options.tables]
        files = tuple(table.sha256 for table in tables)
        given = dict.fromkeys(answers_of(study))
        return [answer for answer in given if (answer.code, answer.about) in subjects or answer.about.startswith(files)]

    def source_json(self) -> Json:
        """The name, checksum and length of the study's first table, for the JSON."""
        table = self.view.dataset.first_table
        return {"name": table.source.name, "sha256": table.sha256, "rows": len(table)}

    def tests_json(self) -> list[Json]:
        """The JSON's `classifiers`."""
        records = [
            {key: value for analysis in self.all for key, value in analysis.test_json(result).items()}
            for result in self.view.results.shown
        ]
        return list(map(record_without_curve, records)) if self.leader else records

    def parts_json(self) -> Json:
        """The JSON's keys of every analysis. One that is off, or is about curves beside a leader, gives no figures."""
        parts: Json = {}
        for analysis in self.all:
            if analysis.is_on and not self._is_replaced_by_leader(analysis):
                parts |= analysis.json()
            elif analysis.json_when_off is None:
                parts[analysis.key] = None
            else:
                parts |= analysis.json_when_off
        return parts

    def _is_replaced_by_leader(self, analysis: Analysis) -> bool:
        if self._has_place(analysis) or analysis.is_about != "curves":
            return False
        return analysis.validation_cohort() is None  # That cohort's figures are the leader's own.

    def test_rows(self) -> Iterator[Row]:
        """The CSV's rows about single tests."""
        on = [analysis for analysis in self.all if analysis.is_on]  # Like the JSON, it keeps every row.
        rows = (row for result in self.view.results.shown for analysis in on for row in analysis.test_rows(result))
        if self.leader is None:
            yield from rows
            return
        yield from map(row_without_curve, rows)
        # Beside a leader the validation has no page or section, so nothing else asks for its rows.
        yield from (row for analysis in on if analysis.validation_cohort() for row in analysis.rows())

    def summary(self) -> str:
        """The results in a few lines of text."""
        view = self.view
        data = f"{view.dataset.table.source.name}, {phrases.case_counts(view)}\n{phrases.truth_definition(view)}"
        if steps := phrases.preparation_summary(view.dataset):
            data += f"\n{steps}"
        paragraphs = [data]
        for analysis in self.on:
            if analysis is self.leader and view.cohort:
                paragraphs.append(f"In the {view.cohort} cohort:")
            paragraphs += analysis.summary()
        for leader in self._later_leaders():
            cohort = leader.view
            source = "Set aside" if view.dataset.set_aside else cohort.dataset.table.source.name
            paragraphs.append(f"In the {cohort.cohort} cohort:\n{source}, {phrases.case_counts(cohort)}")
            paragraphs += leader.summary()
        return "\n\n".join(paragraphs)

    def _later_leaders(self) -> list[Leader]:
        """The leading analysis in the validation cohort, unless this view is of that cohort itself."""
        if self.leader is None or self.view.is_validation:
            return []
        return [leader for leader in self.leaders() if leader.view.is_validation]

    def _notices_of_analyses(self) -> Iterator[Notice]:
        for analysis in self.on:
            for notice in analysis.notices():
                yield _with_cohort(notice, self.view) if analysis is self.leader else notice
        for leader in self._later_leaders():
            for notice in leader.notices():
                yield replace(_with_cohort(notice, leader.view), about="validation")

    def study_notices(self) -> list[Notice]:
        """The notices that do not change as a threshold moves, the gravest first."""
        of_data = [_with_cohort(notice, self.view) for notice in data_notices(self.view.results)]
        if self.leader:
            of_data = list(filter(self.leader.heeds, of_data))
            of_data += self._set_aside(self.leader)
        left_open = (
            Notice(question.code, f"{question.seen}. This has not been answered.", question=question)
            for question in open_questions(self.view.study, self._kinds)
            if not question.is_optional
        )
        notices = [
            *left_open,
            *of_data,
            *self._notices_of_analyses(),
            *self._withheld(),
            *unused_options(self.view.results),
        ]
        return [self._with_encoding_advice(notice) for notice in sorted(notices, key=lambda notice: notice.rank)]

    def _was_turned_on(self, analysis: Analysis) -> bool:
        """Whether the user asked for this analysis.

        A comparison comes by itself with a second test, and is asked for only by its margin.
        """
        if analysis.options is None:
            return False
        if self.view.study.chosen(analysis.options) is not None:
            return True
        return analysis.is_wanted and analysis.validation_cohort() is not None

    def _set_aside(self, leader: Leader) -> Iterator[Notice]:
        """Notices for each analysis that the user turned on, but that has no place beside the one that leads."""
        for analysis in self.all:
            if not (self._was_turned_on(analysis) and analysis.is_on) or self._has_place(analysis):
                continue
            # Cases that are set aside turn the validation on without any options.
            options = self.view.study.chosen(analysis.options) if analysis.options else None
            if leader.shows_groups and options and options.group_column:
                continue
            if analysis.validation_cohort():  # The leader itself reports on those cases.
                of_validation = (notice for notice in analysis.notices() if notice.about == "validation")
                yield from (notice for notice in of_validation if notice.matters_to != "curves")
            else:
                yield Notice("withheld", f"“{analysis.title}” is left out while this study is about “{leader.title}”.")

    def _withheld(self) -> Iterator[Notice]:
        """A notice for each analysis that the user turned on, but that these cases cannot give."""
        for analysis in self.all:
            if analysis.withheld and self._was_turned_on(analysis) and self._has_place(analysis):
                yield Notice("withheld", analysis.withheld)

    def _with_encoding_advice(self, notice: Notice) -> Notice:
        cases = self.cases_of(notice)
        return with_advice(notice, encodings_of(cases.first_table, cases.steps))

    def cases_of(self, notice: Notice) -> Dataset:
        """The validation's cases if the notice is about those, and otherwise the study's own."""
        return self.cohorts()[-1 if notice.about == "validation" else 0].dataset

    def cohorts(self) -> list[View]:
        """The development cohort and then any validation cohort, whichever of them this view is of."""
        if self.view.development:
            return [self.view.development, self.view]
        # Even if the validation's own figures are withheld, a verdict must not fall back on the development cohort.
        wanted = (analysis for analysis in self.all if analysis.options and analysis.is_wanted)
        return [self.view, *filter(None, (analysis.validation_cohort() for analysis in wanted))]

    @property
    def validates_active_test(self) -> bool:
        """Whether a second cohort says how the active test does in new cases."""
        cohorts = filter(None, (analysis.validation_cohort() for analysis in self.on))
        return any(cohort.has(self.view.result.id) and not cohort.results.has_unverified_strata for cohort in cohorts)

    def case_groups(self) -> list[CaseGroup]:
        """Every cohort of every study that a paper's tables put side by side."""
        studies = tabled_studies(self.view)
        return [
            CaseGroup(cohort, study.title if len(studies) > 1 else "")
            for study in studies
            for cohort in Together(self.view.of_study(study), self._kinds).cohorts()
        ]

    def all_notices(self) -> list[Notice]:
        """The study's notices, and then each threshold's."""
        if self.leader and not self.leader.keeps_matrix:
            return self.study_notices()
        notices = self.study_notices()
        for result in self.view.results.shown:
            for threshold in result.thresholds:
                for notice in threshold_notices(threshold):
                    if self.leader is None or self.leader.heeds(notice):
                        notices.append(_with_cohort(notice.of(f"{result.name} at {threshold.text}"), self.view))
        return notices

    def notices_for_people(self, of_thresholds: bool = True) -> list[Notice]:
        """One notice for each cause, by how much it could change the conclusion.

        What the flow of cases already tells is left out.
        """
        return one_for_each_cause(self.all_notices() if of_thresholds else self.study_notices())

    def roc_layers(self) -> list[RocLayer]:
        """What the analyses add to the still part of the ROC figure."""
        if not self.view.results.shown:
            return []
        layers = (analysis.roc_layer() for analysis in self.on)
        return [layer for layer in layers if layer]

    def roc_overlay(self) -> tuple[Shape, ...]:
        """The shapes of the ROC figure that can be dragged: the analyses' own, and the thresholds' markers."""
        if not self.view.results.shown:
            return ()
        return *(shape for analysis in self.on for shape in analysis.roc_overlay()), *roc_markers(self.view)

    def roc_figure(self) -> Figure:
        """The ROC figure with its caption, or the figure of cases found where some results were never verified."""
        if self.view.results.has_unverified_strata:
            return found_figure(self.view)
        view = self.view
        layers = self.roc_layers()
        names = listed([result.name for result in view.results.listed], 6)
        fitted = [result.name for result in view.results.shown if result.test.score.is_fitted]
        curves = "curves" if len(view.results.shown) > 1 else "curve"
        sentences = [f"ROC {curves} of {names} for {about_cases(view)}."]
        if fitted:
            sentences.append(f"{listed(fitted)}: fitted to these cases, which flatters the curve.")
        caption = " ".join([*sentences, *(layer.caption for layer in layers if layer.caption)])
        return Figure(roc_base(view, layers), self.roc_overlay(), caption, markers_key(view), whiskers_key(view))
