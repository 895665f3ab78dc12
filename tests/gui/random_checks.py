"""Holds whatever the window shows against a row-by-row count from the files."""

import re
from collections import Counter
from dataclasses import replace

from PySide6.QtWidgets import QLabel

from rocviewer.core.rules import SYMBOLS, Cut
from rocviewer.gui.widgets.listing_table import ListingTable
from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.scores import ColumnScore
from tests.gui import raw_counts, raw_weights
from tests.gui.driving import editor_of
from tests.gui.random_files import GRADES, PLAIN
from tests.support import printed_number

_RULES = {symbol: rule for rule, symbol in SYMBOLS.items()}
_ROUNDING = 1e-9  # people, by which sums of weights in another order may differ
_MOST_LEVELS = 30


def kind_of(session):
    """The kind of the study on show."""
    choice = session.study.dataset.choice
    if session.leader:
        return session.leader.key
    if choice.weight:
        return "weights"
    if choice.follow_up:
        return "time"
    return "verification" if choice.verified_by else PLAIN


def _assert_same(shown, counted):
    assert shown == counted, f"The window shows {shown}, and the rows give {counted}"


def _value(text):
    """A printed threshold as the raw rows have their results, where a grade is its place in the order."""
    return GRADES.index(text) if text in GRADES else printed_number(text)


def _whole(text):
    return int(text.replace(",", ""))


def _with_places_of_grades(rule, dataset):
    """A strategy's rule, with the program's ranks for grades turned into their places in the order."""
    if isinstance(rule, ByGroup):
        cutoffs = tuple((group, _with_places_of_grades(cutoff, dataset)) for group, cutoff in rule.cutoffs)
        return replace(rule, cutoffs=cutoffs)
    if not isinstance(rule, Cutoff):
        first, second = (_with_places_of_grades(part, dataset) for part in (rule.first, rule.second))
        return replace(rule, first=first, second=second)
    scale = rule.score.of(dataset).scale
    if scale.kind != "grade":
        return rule
    cut, zone = (cut and Cut(cut.rule, _value(scale.text(cut.value))) for cut in (rule.cut, rule.zone))
    return replace(rule, cut=cut, zone=zone)


class Checker:
    """Checks one window. `checked` counts the checks of each kind of study, and of each feature that was in use."""

    def __init__(self, window, folder):
        self.window = window
        self.session = window.session
        self.folder = folder
        self.checked = Counter()

    def check(self):
        """Checks the figures on show, and says whether there were any."""
        session = self.session
        if not session.has_test:
            return False
        assert session.active == session.study.test(session.active.test).in_use
        checks = {"transfer": self._check_transfer, "hit_rate": self._check_hit_rate, "graded": self._check_grades}
        page_id = self.window.workspace.pages.page.id
        has_matrix = self.window.workspace.threshold.isVisible()
        if has_matrix:
            self._check_matrix()
        if page_id in checks and session.shown.dataset.weighting:  # No job at the bench can allow for weights.
            assert self.window.workspace.pages.page.lack.text()
        elif page_id in checks:
            checks[page_id]()
        return has_matrix or page_id in checks

    def _rows(self, is_validation):
        if is_validation:
            return raw_counts.validation_rows(self.folder, self.session.study)
        return raw_counts.prepared_rows(self.folder, self.session.study.dataset)

    def _cases(self):
        session = self.session
        return raw_weights.cases_among(self._rows(session.is_frozen), session.study, session.shown.dataset)

    def _column(self):
        """The active test's column, or None for a panel or a strategy."""
        score = self.session.result.test.score
        return score.column if isinstance(score, ColumnScore) else None

    def _visible(self, kind):
        return [widget for widget in self.window.workspace.pages.page.findChildren(kind) if widget.isVisible()]

    def _rule_on_show(self):
        """As the boxes give it. A strategy has none, and is read from its tests' rules."""
        session = self.session
        editor = editor_of(self.window)
        score = session.result.test.score
        stored = session.study.threshold(session.active)
        if session.result.is_yes_no:
            return _with_places_of_grades(session.threshold.rule, session.study.dataset)
        zone = None
        if stored.zone:
            outer = editor.zone.low if session.result.test.direction == "higher" else editor.zone.high
            zone = Cut(stored.zone.cut.rule, _value(outer.text()))
        if not stored.per_group:
            return Cutoff(score, Cut(_RULES[editor.rule.currentText()], _value(editor.value.text())), zone)
        cutoffs = (
            (line.group, Cutoff(score, Cut(_RULES[line.rule.text()[-1]], _value(line.value.text())), zone))
            for line in editor.groups.rows
        )
        return ByGroup(score, stored.per_group.column, stored.per_group.edges, tuple(cutoffs))

    def _check_matrix(self):
        cases = self._cases()
        rule = self._rule_on_show()
        reading = self.session.study.settings.equivocal
        shown = self.window.workspace.threshold.matrix.matrix.counts
        leanings = [raw_counts.calls_of(cases, rule, slack) for slack in (-1e-12, 1e-12)]
        for counts, weights in ((shown.seen, None), (shown, [case.weight for case in cases])):
            matrices = [raw_counts.matrix_of(calls, reading, weights) for calls in leanings]
            for cell in ("tp", "fp", "tn", "fn"):
                fewest, most = sorted(matrix[cell] for matrix in matrices)
                assert fewest - _ROUNDING <= getattr(counts, cell) <= most + _ROUNDING, f"{counts} should be {matrices}"
        if not self.session.leader:
            self.checked[kind_of(self.session)] += 1
        self._note_features()

    def _note_features(self):
        session = self.session
        settings = session.study.settings
        threshold = session.threshold
        features = {
            type(session.study.test(session.active.test).score).__name__: True,
            "with steps": session.study.dataset.steps,
            "zone": threshold.tally.equivocal,
            "another reading": threshold.tally.equivocal and settings.equivocal != "wrong",
            "groups": threshold.groups,
            "validation": session.is_frozen,
            "clusters": settings.cluster,
            "a later threshold": threshold is not session.result.thresholds[0],
        }
        self.checked.update(feature for feature, is_in_use in features.items() if is_in_use)

    def _check_transfer(self):
        """The calls that would change at the old cut-off and at the one in use: how many, and whose."""
        column = self._column()
        if column is None:
            return
        cases = raw_counts.with_result(self._cases(), column)
        sign, value = re.fullmatch("([<>]=?)(.+)", self.session.study.dataset.truth.positive_labels[0]).groups()
        old_cut_off = float(value)
        if_kept = raw_counts.changed_calls(cases, Cutoff(ColumnScore(column), Cut(sign, old_cut_off)))
        in_use = raw_counts.changed_calls(cases, self._rule_on_show())
        text = " ".join(label.text() for label in self._visible(QLabel))
        if "No cut-off can be carried" in text:
            return
        kept, changed, compared = re.search(r"Keeping (\S+) would change (\d+) of (\d+) call", text).groups()
        _assert_same((float(kept), int(changed), int(compared)), (old_cut_off, len(if_kept), len(cases)))
        # The sentence says nothing of the cut-off in use where that is the old one.
        also = re.search(r" changes (\d+)\.", text)
        _assert_same(int(also[1] if also else changed), len(in_use))
        (listing,) = (table.lazy for table in self._visible(ListingTable))
        _assert_same(listing.length, len({*if_kept, *in_use}))
        if listing.header[0] == "ID":
            _assert_same({listing.cell(line, 0) for line in range(listing.length)}, {*if_kept, *in_use})
        self.checked["transfer"] += 1

    def _check_hit_rate(self):
        column = self._column()
        if column in (None, "strip"):
            return
        expected = raw_counts.hits_by_level(self._cases(), column)
        if len(expected) > _MOST_LEVELS or min(expected) < 0:
            return
        (table,) = (view.table for view in self._visible(ReportTable) if "Hits at each level" in view.accessibleName())
        shown = {
            printed_number(level.removesuffix(" (blank)")): (_whole(hits), _whole(replicates))
            for level, hits, replicates, *_ in table.texts
        }
        _assert_same({level: counts for level, counts in shown.items() if counts != (0, 0)}, expected)
        self.checked["hit_rate"] += 1

    def _check_grades(self):
        """The page has a table for each cohort, whichever the switch shows."""
        if self._column() != "strip":
            return
        tables = [view for view in self._visible(ReportTable) if view.accessibleName().startswith("strip (rows)")]
        assert tables
        for view in tables:
            shown = Counter()
            # The last row and column are totals.
            for grade, *counts, _ in view.table.texts[:-1]:
                for other, count in zip(view.table.headings[1:-1], counts, strict=True):
                    shown[grade, other] = _whole(count)
            validation = self.session.study.cohort_names.validation
            rows = self._rows(is_validation=view.accessibleName().endswith(f"{validation} cohort"))
            _assert_same(shown, raw_counts.pairs_of_grades(rows))
        self.checked["graded"] += 1
