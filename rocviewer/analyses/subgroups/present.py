"""The groups' tables and curves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.subgroups.compute import GroupPair, Split, Subgroup, adjusted, split
from rocviewer.analyses.subgroups.options import (
    GROUP,
    GROUP_AT,
    GROUP_THRESHOLD,
    PER_GROUP,
    SHARED_CONTROLS,
    Grouping,
    check_every_group_has_one,
    configured,
)
from rocviewer.analyses.subgroups.per_group import counts_note, is_split_as_threshold
from rocviewer.analyses.subgroups.shift import GroupShift
from rocviewer.core.compare import holm
from rocviewer.data.groups import group_label
from rocviewer.data.notice import Notice
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, Text, heading, subheading
from rocviewer.document.citations import DELONG, HOLM, ZOU
from rocviewer.document.common_columns import count_column, rate_columns, threshold_columns, threshold_subject
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import COUNT, DIFFERENCE, INDEX, NUMBER, P_VALUE, TEXT, Absent, Value
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.labels import name_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.shift import can_shift
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Study
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_FISHER = "Fisher RA. Journal of the Royal Statistical Society 1935; 98: 39–82."

_JANES = "Janes H, Pepe MS. Biometrika 2009; 96: 371–382."
_RATES = ("sensitivity", "specificity")
_CONFOUNDED = 0.05  # An AUC within groups that is this far from the pooled one earns a notice.


class Subgroups(Analysis):
    """The analysis that asks whether a test works equally well in each group."""

    key = "groups"
    title = "Subgroups"
    section = "comparison"
    sheet = "Comparisons"
    purpose = (
        "Choose a column such as sex, site or reagent lot, to see whether the test works equally well in each group."
    )
    options = Grouping
    flags = (GROUP, GROUP_AT, SHARED_CONTROLS, PER_GROUP, GROUP_THRESHOLD)
    figures: ClassVar[Mapping[str, str]] = {"subgroups": "&Subgroups' curves"}
    on_request: ClassVar[Mapping[str, str]] = {"subgroup-details": "Subgroups' curves, pairs and medians"}
    reports_each_cohort = True
    needs = "everyone represented"
    json_when_off: ClassVar[Json] = {"groups": None, "group_comparisons": None}

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study) or len(study.dataset.table.columns) > 2

    @classmethod
    @override
    def sections_in(cls, study: Study) -> Iterable[str]:
        return super().sections_in(study) if cls.has_options_in(study) else ()

    @classmethod
    @override
    def configured(cls, study: Study, given: Mapping[str, Sequence[Any]]) -> Study:
        together = GROUP, GROUP_AT, SHARED_CONTROLS
        column, edges, shares = (next(iter(given[flag.name]), None) for flag in together)
        others = dict.fromkeys(given, ()) | {flag.name: given[flag.name] for flag in (PER_GROUP, GROUP_THRESHOLD)}
        study = super().configured(configured(study, column, edges, bool(shares)), others)
        if given[GROUP_THRESHOLD.name]:
            check_every_group_has_one(study)
        return study

    def _split(self, result: TestResult) -> Split:
        return self.view.get(split(self.view.results, result, self.chosen(Grouping)))

    def _shift(self, view: View) -> GroupShift:
        return GroupShift(view, self._split(view.result), self.chosen(Grouping))

    @override
    def figure(self, key: str) -> Figure:
        return _figure(self.view, self._split(self.view.result))

    @override
    def page(self) -> Iterator[Block]:
        view = self.view
        by_group = self._split(self.view.result)
        yield subheading(f"{view.result.name}, every group at {view.threshold.text}")
        pairs = view.kept(
            "groups' pairs", (by_group, view.result.name, view.threshold.rule), lambda: _pairs_table(view, by_group)
        )
        shift = self._shift(view)
        yield Text(_verdict(view, pairs, shift), "finding")
        yield _groups_table(view, by_group)
        if by_group.pairs:
            yield pairs
        notes = pairs.note, _adjusted_text(view, view.result, by_group), _note(view, by_group)
        yield Text(" ".join(filter(None, notes)), "note")
        yield from shift.blocks(1)
        if not is_split_as_threshold(view):  # The same curves are then on the page already.
            yield Picture(_figure(view, by_group), 240, kind="subgroups")

    @override
    def report(self) -> Iterator[Block]:
        column = name_of(self.view.study, self.chosen(Grouping).column)
        yield heading(f"Subgroups by {column}")
        for result in self.view.results.shown:
            by_group = self._split(result)
            first = self.view.at(result.test.in_use)
            pairs = _pairs_table(first, by_group)
            yield Text(self._outcome(first), "prose", keep_with_next=True)
            for remark in filter(None, (_adjusted_text(first, result, by_group), pairs.note)):
                yield Text(remark, keep_with_next=True)
            for view in (self.view.at(threshold.address) for threshold in result.listed_thresholds):
                yield replace(_groups_table(view, by_group), title=f"{result.name} by {column}")
                yield Text(
                    f"{result.name}, every group at {view.threshold.text_with_unit}. {_note(view, by_group)}", "note"
                )

    @override
    def requested(self, section: str) -> Iterator[Block]:
        for result in self.view.results.shown:
            by_group = self._split(result)
            first = self.view.at(result.test.in_use)
            yield subheading(
                f"Curves and medians of {result.name} by {name_of(self.view.study, self.chosen(Grouping).column)}"
            )
            yield Picture(_figure(first, by_group), 215)
            if by_group.pairs:
                yield _pairs_table(first, by_group)
            yield from self._shift(first).blocks(0.84)

    def _outcome(self, view: View) -> str:
        verdict = _verdict(view, _pairs_table(view, self._split(view.result)), self._shift(view))
        return f"{view.result.name} by {name_of(view.study, self.chosen(Grouping).column)}: {verdict}"

    @override
    def verdicts(self) -> Iterator[str]:
        yield self._outcome(self.view)

    @override
    def test_json(self, result: TestResult) -> Json:
        within = adjusted(self.view, result, self._split(result)) if self.is_on else None
        return {"adjusted_auc": within and vars(within)}

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        return figure_rows(Subject(result.name), {"adjusted_auc": adjusted(self.view, result, self._split(result))})

    @override
    def notices(self) -> Iterator[Notice]:
        view = self.view
        grouping = self.chosen(Grouping)
        for result in view.results.shown:
            by_group = view.peek(split(view.results, result, grouping))
            within = by_group and adjusted(view, result, by_group, with_limits=False)
            if within and abs((within.value or 0) - result.known_auc.value) >= _CONFOUNDED:
                message = (
                    f"its AUC is {INDEX.text(result.auc, 'value')} "
                    f"overall, but {INDEX.text(within, 'value')} "
                    f"within groups of {name_of(view.study, grouping.column)}, so pooling the groups misleads."
                )
                yield Notice("confounded", message, result.id).of(result.name)

    def _in_group(self, result: TestResult, group: Subgroup) -> tuple[ResultTable, ResultTable]:
        """What programs read of one test in one group: the test, and its thresholds."""
        name = f"{result.name} in {group.name}"
        columns: list[ResultColumn[Subgroup]] = [
            ResultColumn("name", "", TEXT, lambda _: result.name),
            ResultColumn("direction", "", TEXT, lambda subgroup: subgroup.curve.direction),
            ResultColumn("positives", "", COUNT, lambda subgroup: subgroup.ranked.valid.positives),
            ResultColumn("negatives", "", COUNT, lambda subgroup: subgroup.ranked.valid.negatives),
            ResultColumn("excluded", "", COUNT, lambda subgroup: subgroup.excluded),
            ResultColumn("auc", "", INDEX, _area),
        ]
        uncorrected = ResultColumn[ThresholdResult]("corrected", "", TEXT, lambda _: None)
        at_thresholds = [*threshold_columns(self.view), uncorrected]
        thresholds = map(group.at, result.listed_thresholds)
        return (
            tabulate(name, columns, [group], "groups", lambda _: Subject(name)),
            tabulate(name, at_thresholds, thresholds, "groups", lambda threshold: threshold_subject(name, threshold)),
        )

    @override
    def json(self) -> Json:
        splits = {result: self._split(result) for result in self.view.results.shown}

        def in_group(result: TestResult, group: Subgroup) -> Json:
            test, thresholds = self._in_group(result, group)
            return test.records()[0] | {"thresholds": thresholds.records()}

        return {
            "groups": [
                {
                    "name": name,
                    "classifiers": [in_group(result, by_group.groups[place]) for result, by_group in splits.items()],
                }
                for place, name in enumerate(group.name for group in next(iter(splits.values())).groups)
            ],
            "group_comparisons": [
                record
                for result, by_group in splits.items()
                for record in _pairs_table(self.view.at(result.test.in_use), by_group).records()
            ],
        }

    @override
    def rows(self) -> Iterator[Row]:
        for result in self.view.results.shown:
            by_group = self._split(result)
            tables = [table for group in by_group.groups for table in self._in_group(result, group)]
            tables.append(_pairs_table(self.view.at(result.test.in_use), by_group))
            for table in tables:
                yield from table.figure_rows()

    @override
    def methods(self) -> Iterator[Method]:
        if self.chosen(Grouping).shares_controls:
            sentence = "Each subgroup's positives were set against all the negatives, allowing for that covariance"
            yield Method(sentence, (DELONG,))
        is_weighted = self.view.dataset.weighting is not None
        are_independent = self.view.results.cases.are_independent
        are_many = len(self._split(self.view.result).groups) > 2
        if is_weighted:
            figures = "AUCs and rates" if are_independent else "AUCs"
            yield Method(f"The subgroups' {figures} were compared through their weighted confidence limits", (ZOU,))
            if are_many:
                yield Method("The p-values of their AUCs were adjusted within each test by Holm's method", (HOLM,))
        elif are_many:
            yield Method(
                "The AUCs of subgroups were compared by z tests, adjusted within each test by Holm's method", (HOLM,)
            )
        else:
            yield Method("The AUCs of subgroups were compared by a z test")
        if are_independent and not is_weighted:
            yield Method("Their rates at the shared threshold were compared by Fisher's exact test", (_FISHER,))
        if any(map(can_shift, self.view.results.shown)):
            medians = "weighted medians" if is_weighted else "medians"
            yield Method(f"Ratios of the groups' {medians} have percentile bootstrap intervals")
        if not self.chosen(Grouping).shares_controls:
            yield Method("The AUC adjusted for the groups has a percentile bootstrap interval", (_JANES,))

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        grouping = self.chosen(Grouping)
        cuts = f", cut at {listed(list(map(formatting.number, grouping.edges)), 30)}" if grouping.edges else ""
        controls = ", each against all the negatives" if grouping.shares_controls else ""
        yield "Subgroups", grouping.column + cuts + controls


def _area(group: Subgroup) -> Value:
    if group.auc:
        return group.auc
    if group.curve.positives:
        return Absent("no negatives")
    return Absent("no positives" if group.curve.negatives else "no cases")


def _figure(view: View, by_group: Split) -> Figure:
    column = name_of(view.study, grouping.column) if (grouping := view.study.chosen(Grouping)) else ""
    parts = [
        (
            group_label(column, group.name),
            replace(view.result, ranked=group.ranked, auc=group.auc, thresholds=(group.at(view.threshold),)),
        )
        for group in by_group.groups
        if group.auc
    ]
    return parts_figure(view, parts, legend_beside=True)


def _unless_yes_no(view: View, heading: str) -> str:
    """This heading, or none for a yes/no test, whose AUC is then only in the JSON and CSV."""
    return "" if view.result.is_yes_no else heading


def _groups_table(view: View, by_group: Split) -> ResultTable:
    at_threshold = {group: group.at(view.threshold) for group in by_group.groups}
    figures = [*(count_column(outcome, 0.078) for outcome in ("tp", "fn", "fp", "tn")), *rate_columns(view, 0.185)]
    columns: list[ResultColumn[Subgroup]] = [
        ResultColumn("", "Group", TEXT, lambda group: group.name, 0.14),
        ResultColumn("", _unless_yes_no(view, f"AUC ({view.interval})"), INDEX, _area, 0.18),
        *(column.of(at_threshold.__getitem__) for column in figures),
    ]
    return tabulate("Groups", columns, by_group.groups)


def _pairs_table(view: View, by_group: Split) -> ResultTable:
    result = view.result
    grouping = view.study.chosen(Grouping)

    def rate_column(key: str) -> ResultColumn[GroupPair]:
        if key == "specificity" and grouping and grouping.shares_controls:
            return ResultColumn(f"{key}_p", "", P_VALUE, lambda _: None)
        name = f"p for {view.words.rate(key)}" if view.results.cases.are_independent else ""
        return ResultColumn(f"{key}_p", name, P_VALUE, lambda pair: pair.rate_p(view.threshold, key), 0.15)

    by_holm = _unless_yes_no(view, "Adjusted p") if len(by_group.pairs) > 1 else ""
    columns: list[ResultColumn[GroupPair]] = [
        ResultColumn("classifier", "", TEXT, lambda _: result.name),
        ResultColumn("a", "Group A", TEXT, lambda pair: pair.a.name, 0.14),
        ResultColumn("b", "Group B", TEXT, lambda pair: pair.b.name, 0.14),
        ResultColumn(
            "difference",
            _unless_yes_no(view, f"AUC A − B ({view.interval})"),
            DIFFERENCE,
            lambda pair: pair.difference.estimate,
            0.25,
        ),
        ResultColumn("z", "", NUMBER, lambda pair: pair.difference.z),
        ResultColumn("p", _unless_yes_no(view, "p"), P_VALUE, lambda pair: pair.difference.p, 0.13),
        ResultColumn("reason", "", TEXT, lambda pair: pair.difference.reason or None),
        ResultColumn("p_adjusted", by_holm, P_VALUE, lambda pair: pair.p_adjusted, 0.12, "strong"),
        *map(rate_column, _RATES),
    ]

    def subject(pair: GroupPair) -> Subject:
        return Subject(f"{result.name} in {pair.a.name} vs {pair.b.name}")

    table = tabulate("Differences between groups", columns, by_group.pairs, "group_comparisons", subject)
    return table if result.is_yes_no else replace(table, note=" ".join(_why_untested(by_group.pairs)))


def _why_untested(pairs: Sequence[GroupPair]) -> Iterator[str]:
    """A sentence for each reason, which would not fit in a column of p-values."""
    by_reason: dict[str, list[str]] = {}
    for pair in pairs:
        if pair.difference.p is None and pair.difference.reason:
            by_reason.setdefault(pair.difference.reason, []).append(f"{pair.a.name} vs {pair.b.name}")
    for reason, names in by_reason.items():
        yield f"The AUCs are not compared for {listed(names, 4)}: {reason}."


def _verdict(view: View, pairs: ResultTable, shift: GroupShift) -> str:
    """Says how the groups differ, in AUC and in rates, since equal AUCs do not mean that one threshold suits all."""
    records = pairs.records()
    alpha = 1 - view.settings.confidence
    figures = {"p": "AUC"} | {f"{key}_p": f"{view.words.rate(key)} at {view.threshold.text}" for key in _RATES}
    if view.result.is_yes_no:
        del figures["p"]
    clear = list[str]()
    unclear = list[str]()
    for key, name in figures.items():
        p_values = holm([record[key] for record in records])
        tested = [(p, place) for place, p in enumerate(p_values) if p is not None]
        if not tested:
            continue
        p, place = min(tested)
        label = "adjusted p" if len(tested) > 1 else "p"
        evidence = f"{label} {formatting.p_relation(p)}"
        if p < alpha:
            which = f"{records[place]['a']} against {records[place]['b']}, " if len(records) > 1 else ""
            clear.append(f"{name} ({which}{evidence})")
        else:
            unclear.append(f"{name} ({evidence})")
    told = [shift.sentence()] if shift.is_clear else []
    if clear:
        told.append(f"The groups differ in {listed(clear)}.")
    if shift.is_clear:
        told.append("An AUC cannot see such a shift.")
    elif unclear:
        told.append(f"There is no clear difference in {listed(unclear)}, though there may be one.")
    if not view.results.cases.are_independent:
        test = "their test" if view.dataset.weighting else "Fisher's test"
        told.append(f"Their rates are not tested, since {test} needs independent cases.")
    return " ".join(told) or "These groups cannot be compared."


def _adjusted_text(view: View, result: TestResult, by_group: Split) -> str:
    within = None if result.is_yes_no else adjusted(view, result, by_group)
    if not within:
        return ""
    return f"Comparing cases only within their own group, the adjusted AUC is {INDEX.text(within)}."


def _note(view: View, by_group: Split) -> str:
    grouping = view.study.chosen(Grouping)
    counts = view.threshold.counts.seen
    is_shared = grouping is not None and grouping.shares_controls
    within = [group.at(view.threshold).counts.seen for group in by_group.groups]
    without = counts.positives - sum(part.positives for part in within)
    if not is_shared:
        without += counts.negatives - sum(part.negatives for part in within)
    note = counts_note(view)
    if reading := phrases.with_equivocal([view.threshold], view.words):
        note += f" The rates are those{reading}."
    if is_shared:
        note += f" Every group has all the negatives, so they share one {view.words.specificity}."
    if without:
        note += f" In no group, for want of a value: {formatting.counted(without, 'case')}."
    return note
