"""The table of how the tests did: a row for each test, or a column for each cohort and study."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack
from rocviewer.analyses.performance.measures import (
    COMPARING,
    Measure,
    at_stated_prevalence,
    first_test,
    measures,
    pair_with_first,
)
from rocviewer.analyses.performance.options import (
    COLUMNS,
    TABLE_COLUMN,
    TESTS_TABLE,
    PerformanceTable,
    columns_of,
)
from rocviewer.analyses.together import Together
from rocviewer.core.metrics import METRICS
from rocviewer.data.columns.splits import without_codes
from rocviewer.document import phrases
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import COUNT, INDEX, TEXT, Typed, Value
from rocviewer.document.people import CANNOT_BE_KNOWN, is_complete
from rocviewer.document.side_by_side import CaseGroup, in_tables, tabled_studies
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.pairs import Pair
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

Line = tuple[Value, ...]
_MOST_GROUPS = 4  # in one table
_MOST_MEASURES_ACROSS = 8  # With more, each interval would be squeezed under its estimate.
_MOST_TESTS_ACROSS = 5
_MOST_TESTS_NAMED = 3  # in its caption
_WEIGHTED = {
    "verification": "corrected for partial verification",
    "given": "weighted by the sampling weights",
    "follow-up": "weighted for loss to follow-up",
}
# Each divides by one cell of the matrix.
_RATIOS = {"lr_positive": ("LR+", "fp", "false positives"), "lr_negative": ("LR−", "tn", "true negatives")}
_SPELLED_OUT = {
    "AUC": "area under the ROC curve",
    "CI": "confidence interval",
    "FN": "false negatives",
    "FP": "false positives",
    "LR+": "positive likelihood ratio",
    "LR−": "negative likelihood ratio",
    "NPA": "negative percent agreement",
    "NPV": "negative predictive value",
    "PPA": "positive percent agreement",
    "PPV": "positive predictive value",
    "TN": "true negatives",
    "TP": "true positives",
}


def _tests(view: View) -> dict[str, View]:
    """Each shown test at its threshold in use, by its name."""
    return {result.name: view.at(result.test.in_use) for result in view.results.shown}


def _has_unverified(view: View) -> bool:
    return view.results.has_unverified_strata


def _cases_by_class(at: View) -> str:
    counts = at.threshold.counts.seen
    return f"{counts.total:,} ({counts.positives:,} + {counts.negatives:,})"


_CASES_BY_CLASS = Measure("", "Cases (positive + negative)", COUNT, _cases_by_class)


class Performance(Analysis):
    """The analysis that gathers the tests' main figures in a table for a paper.

    Its tables have no key, since the JSON's `classifiers` and `comparisons` already hold their figures.
    """

    key = "performance"
    title = "How the tests did"
    phase = "report"
    page_key = "tables"
    options = PerformanceTable
    flags = (TABLE_COLUMN, TESTS_TABLE)
    commands = ("tables",)
    needs = "verified cases"
    json_when_off: ClassVar[Json] = {}

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return study.purpose == "manuscript" or super().has_options_in(study)

    @override
    def lacks(self) -> Lack | None:
        return None

    @override
    def tables(self) -> Iterator[ResultTable]:
        for title, groups in in_tables(self.title, Together(self.view, self.kinds).case_groups(), _MOST_GROUPS):
            keys = self._keys(groups)
            table = _side_by_side(title, groups, keys) if groups[0].name else _by_test(title, groups[0].view, keys)
            yield replace(
                table, caption=_caption(groups), note=" ".join([*_notes(groups, keys), _abbreviations(table)])
            )

    def _keys(self, groups: Sequence[CaseGroup]) -> list[str]:
        """The columns that any study in the table has chosen, and that some study has figures for."""
        choosing = [study for study in tabled_studies(self.view) if study.chosen(PerformanceTable)]
        chosen = {key for study in choosing or [self.view.study] for key in columns_of(study)}
        metrics = {metric.key for group in groups for metric in group.view.words.metrics}
        lacking = set(METRICS) - metrics
        if all(len(group.view.results.shown) < 2 or _has_unverified(group.view) for group in groups):
            lacking.update(COMPARING)
        if all(result.is_yes_no for group in groups for result in group.view.results.shown):
            lacking.update(("auc", *COMPARING))
        return [key for key in COLUMNS if key in chosen - lacking]


def _caption(groups: Sequence[CaseGroup]) -> str:
    tests = list(dict.fromkeys(result.name for group in groups for result in group.view.results.shown))
    subject = listed(tests) if 0 < len(tests) <= _MOST_TESTS_NAMED else "the tests"
    questions = dict.fromkeys(group.study_title or " vs ".join(group.view.words.classes) for group in groups)
    return f"Performance of {subject}: {'; '.join(questions)}"


def _abbreviations(table: ResultTable) -> str:
    """The table's abbreviations spelled out, as a journal wants them under it."""
    labels = (*table.headings, *(row[0] for row in table.texts))
    used = {"CI", *(word for label in labels for word in label.replace(",", " ").split())}
    return "; ".join(f"{short}, {long}" for short, long in _SPELLED_OUT.items() if short in used) + "."


def _by_test(title: str, view: View, keys: Sequence[str]) -> ResultTable:
    is_wide = len(keys) > _MOST_MEASURES_ACROSS and 0 < len(view.results.shown) <= _MOST_TESTS_ACROSS
    if is_wide and view.study.purpose == "manuscript":
        return _by_measure(title, view, keys)
    columns = [Measure("", "Test", TEXT, lambda at: at.result.name, 1.2), *measures(view, keys).values()]
    return tabulate(title, columns, _tests(view).values())


def _by_measure(title: str, view: View, keys: Sequence[str]) -> ResultTable:
    """A column for each test."""
    tests = _tests(view)
    columns: list[ResultColumn[Line]] = [
        ResultColumn("", "Measure", TEXT, itemgetter(0), 1.3),
        *(ResultColumn[Line]("", name, COUNT, itemgetter(place)) for place, name in enumerate(tests, 1)),
    ]
    return replace(tabulate(title, columns, _lines(list(tests.values()), keys, indent="")), is_tight=True)


def _side_by_side(title: str, groups: Sequence[CaseGroup], keys: Sequence[str]) -> ResultTable:
    tests = [_tests(group.view) for group in groups]
    names = dict.fromkeys(name for of_group in tests for name in of_group)
    lines: list[Line] = []
    for name in names:
        views = [of_group.get(name) for of_group in tests]
        lines.append((name, *("" if at else "no results" for at in views)))
        lines += _lines(views, keys, indent="\u2003")
    columns: list[ResultColumn[Line]] = [
        ResultColumn("", "Test and measure", TEXT, itemgetter(0), 1.5),
        *(ResultColumn[Line]("", group.name, COUNT, itemgetter(place)) for place, group in enumerate(groups, 1)),
    ]
    return replace(tabulate(title, columns, lines), is_tight=True)


def _lines(views: Sequence[View | None], keys: Sequence[str], indent: str) -> Iterator[Line]:
    """A row for each measure, with a cell for each view. A group that has no results for a test has no view."""
    present = [at for at in views if at]
    pairs = {at: pair_with_first(at) for at in present} if set(COMPARING) & set(keys) else {}
    for key, measure in measures(present[0], keys).items():
        if key in COMPARING and not any(pairs.values()):
            continue
        if key == "difference" and any(pair and _differ_in_cases(at, pair.cases) for at, pair in pairs.items()):
            shared = [pairs[at] if at else None for at in views]
            yield f"{indent}Cases with both results", *(pair.cases if pair else formatting.DASH for pair in shared)
            # Without these, the difference would seem to contradict the two AUCs above it.
            yield f"{indent}AUC in those cases vs {_firsts(present)}", *map(_shared_areas, shared)
        if key == "cases":
            measure = _CASES_BY_CLASS
        heading = measure.heading
        if key == "difference":
            heading += f" from {_firsts(present)}"
        yield f"{indent}{heading}", *(Typed(measure.kind, measure.value(at)) if at else formatting.DASH for at in views)


def _shared_areas(pair: Pair | None) -> str:
    if pair is None or None in pair.areas:
        return formatting.DASH
    first, later = map(INDEX.text, pair.areas)
    return f"{later} vs {first}"


def _differ_in_cases(at: View, shared: int) -> bool:
    """Whether the difference rests on fewer cases than one of the two AUCs that are printed."""
    curves = at.result.curve, at.results.shown[0].curve
    return any(sum(curve.cases) != shared for curve in curves)


def _firsts(views: Sequence[View]) -> str:
    names = {first_test(view).name for view in views}
    return names.pop() if len(names) == 1 else "each study's first test"


def _notes(groups: Sequence[CaseGroup], keys: Sequence[str]) -> Iterator[str]:
    yield from _once_or_each({group.name: [f"Values in parentheses are {group.view.interval}s."] for group in groups})
    developed = {group.study_title: group.view for group in groups if not group.view.is_validation}
    # A name such as “F2 or worse” does not say which labels were left out.
    yield from (f"{title}: {_labels_compared(view)}." for title, view in developed.items() if title)
    yield from _once_or_each({title: list(_about_choices(view)) for title, view in developed.items()})
    yield from _once_or_each({group.name: list(_about_rates(group.view, keys)) for group in groups})
    views = list(developed.values())
    if set(COMPARING) & set(keys):
        methods = listed(list(dict.fromkeys(inference_of(group.view.study).areas.in_full for group in groups)))
        sentence = f"Each AUC is compared with that of {_firsts(views)} on the cases that have both results"
        yield f"{sentence}, by {methods}, not adjusted."
        if "difference" in keys:
            yield "Each difference is the test's AUC less that of the first test."
        if any(result.test.score.is_fitted for view in views for result in view.results.shown):
            yield "The comparison is withheld for a panel on the cases that it was fitted to, where it is not valid."


def _labels_compared(view: View) -> str:
    truth = view.dataset.truth
    if truth.column is None:
        return phrases.truth_definition(view)
    words = without_codes([*truth.positive_labels, *truth.negative_labels])
    positives = len(truth.positive_labels)
    return f"{listed(words[:positives], 20)} against {listed(words[positives:], 20)}, by {truth.column}"


def _once_or_each(sentences: dict[str, list[str]]) -> Iterator[str]:
    """What holds for every group is said once, and anything else after its group's name."""
    lists = list(sentences.values())
    shared = [sentence for sentence in lists[0] if all(sentence in other for other in lists)]
    yield from shared
    for name, of_group in sentences.items():
        if rest := [sentence for sentence in of_group if sentence not in shared]:
            yield f"{name}: {' '.join(rest)}"


def _about_choices(view: View) -> Iterator[str]:
    tests = list(_tests(view).values())
    cases = f"the {view.cohort} cases" if view.cohort else "these data"
    by_purpose: dict[str, list[str]] = {}
    for at in tests:
        if at.threshold.is_chosen:
            # A test's other thresholds may have been chosen for other purposes.
            name = at.result.name if len(at.result.thresholds) == 1 else f"{at.result.name} ({at.threshold.name})"
            by_purpose.setdefault(phrases.how_chosen(at.threshold, at.words), []).append(name)
    in_cohort = " there" if view.cohort else ""
    for purpose, chosen in by_purpose.items():
        whose = "" if chosen == [at.result.name for at in tests] else f" of {listed(chosen, 50)}"
        if len(chosen) == 1:
            yield f"The threshold{whose} was chosen from {cases}{purpose}, which flatters its rates{in_cohort}."
        else:
            yield f"The thresholds{whose} were chosen from {cases}{purpose}, which flatters their rates{in_cohort}."
    for at in tests:
        if at.result.test.score.is_fitted:
            honest = phrases.cross_validated_text(at, at.result)
            fitted_to = cases if view.cohort else "these cases"
            yield f"{at.result.name} was fitted to {fitted_to}; its cross-validated AUC is {honest}."
    if view.cohort:
        yield f"Each test was then applied, unchanged, to the {view.study.cohort_names.validation} cases."


def _about_rates(view: View, keys: Sequence[str]) -> Iterator[str]:
    tests = list(_tests(view).values())
    if weighting := view.dataset.weighting:
        yield f"Counts are the cases seen; every other figure is {_WEIGHTED[weighting.kind]}."
    if _has_unverified(view):
        yield f"{formatting.DASH} marks a figure that {CANNOT_BE_KNOWN}."
    for at in tests:
        if reading := phrases.equivocal_clause(at.threshold, at.words):
            yield f"{at.result.name} has {reading}."
    for key, (label, cell, cases) in _RATIOS.items():
        known = [at for at in tests if is_complete(at.threshold.counts)]
        if key in keys and (names := [at.result.name for at in known if not getattr(at.threshold.counts, cell)]):
            yield f"{label} cannot be calculated (—) for {listed(names, 50)}, with no {cases}."
    if tests and {"ppv", "npv"} & set(keys):
        threshold = tests[0].threshold
        sample = phrases.population(threshold.counts)
        if view.cohort:
            sample = "in their own population" if threshold.counts.is_weighted else "in their own sample"
        where = phrases.assumed_prevalence(threshold) if at_stated_prevalence(threshold) else sample
        yield f"Predictive values hold only {where}."
