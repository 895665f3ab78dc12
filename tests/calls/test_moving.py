"""While thresholds are moved at random over binned results, every count stays the row-by-row count."""

import os
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from rocviewer.analyses.strategies.compute import Combined
from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.projects import project_from
from rocviewer.core.paired_rates import paired
from rocviewer.core.rules import RULES, Cut
from rocviewer.model.edits.group_edits import set_group_cut
from rocviewer.model.edits.threshold_edits import change_threshold
from rocviewer.model.results.listing import sorted_cases
from rocviewer.model.results.results import analyse
from rocviewer.model.rules.rule import Specimens
from rocviewer.support.progress import no_progress
from rocviewer.workflows.showing import ready_to_show
from tests.calls import oracle
from tests.calls.studies import random_study
from tests.calls.test_one_count import cells_of, near, strategy_rule

STUDIES = int(os.environ.get("ROCVIEWER_STUDIES", "60"))
MOVES = 8


@pytest.mark.parametrize("seed", range(STUDIES))
def test_counts_follow_every_move(seed, tmp_path, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr("rocviewer.model.rules.rule.FEWEST_BINNED", 0)
    monkeypatch.setattr("rocviewer.core.bins._MOST_EDGES", dice.choice([2, 6, 254]))  # With few, a cut splits a bin.
    monkeypatch.setattr("rocviewer.model.results.listing._FEW_CHANGES", 0.5)
    given = study_with_typed_thresholds(seed)
    project, _ = project_from(parse_arguments(given.write(tmp_path / "cases.csv")))
    _, results = ready_to_show(project, no_progress)
    study = project.current
    assert all(Specimens(study.dataset).binned(test.score) for test in study.tests[: len(given.assays)])
    rules = {assay.name: rule_of(given, assay) for assay in given.assays}
    movable = [place for place, assay in enumerate(given.assays) if not assay.is_yes_no]
    check(given, results, rules)
    for place in dice.choices(movable, k=MOVES) if movable else ():
        name = given.assays[place].name
        study, rules[name] = moved(dice, study, study.tests[place], rules[name])
        results = analyse(study, results)
        check(given, results, rules)


def study_with_typed_thresholds(seed):
    """One in which no criterion chooses, and each test has one threshold."""
    given = replace(random_study(seed), criterion=None, chooses_by_site=False)
    for assay in given.assays:
        if not assay.is_yes_no:
            assay.typed = [] if assay.zone else [oracle.Cut("<=" if assay.is_lower else ">=", (5, 0))]
    return given


def rule_of(given, assay):
    if assay.is_yes_no:
        return oracle.YesNo(assay.name)
    cases = list(filter(oracle.has_truth, given.rows))
    numbers = oracle.Sum(cases, assay.weights, given.has("ID")) if assay.weights else oracle.Numbers(cases, assay.name)
    if assay.zone:
        low, high = (oracle.Cut("<=" if assay.is_lower else ">=", (edge, 0)) for edge in assay.zone)
        common = oracle.Cutoff(numbers, *((low, high) if assay.is_lower else (high, low)))
    else:
        common = oracle.Cutoff(numbers, assay.typed[0])
    if not assay.by_site:
        return common
    return oracle.ByGroup(
        numbers, {site: replace(common, cut=assay.by_site.get(site, common.cut)) for site in given.sites}
    )


def moved(dice, study, test, rule):
    """The study and the oracle's rule after one move: of the test's threshold, or of one group's."""
    sign = dice.choice(RULES[test.direction])
    value = dice.randint(-2, 28) / 2
    cut = oracle.Cut(sign, (value, 0))
    if not isinstance(rule, oracle.ByGroup):
        return change_threshold(study, test.in_use, setting=Cut(sign, value)), replace(rule, cut=cut)
    site = dice.choice(sorted(rule.cutoffs))
    cutoffs = rule.cutoffs | {site: replace(rule.cutoffs[site], cut=cut)}
    return set_group_cut(study, test.in_use, site, Cut(sign, value)), replace(rule, cutoffs=cutoffs)


def check(given, results, rules):
    joined = [
        strategy_rule(kind, first, [rules[first.name]], rules[second.name]) for kind, first, second in given.strategies
    ]
    tests = list(zip(results.shown, [*rules.values(), *joined], strict=True))
    for result, rule in tests:
        assert cells_of(result.in_use.counts) == oracle.matrix(rule, given.rows, given.reading)
        check_lists(given, results, result, rule)
    for result, rule in tests[len(rules) :]:
        check_parts(given, Combined(results, result, result.test.score), rule)
    for first, second in combinations(tests, 2):
        check_pair(given, results, first, second)


def check_lists(given, results, result, rule):
    outcomes = [oracle.is_case(row) and oracle.outcome(rule, row, given.reading) for row in given.rows]
    for key in ("row", "score"):
        ordered = sorted_cases(results, result, key).get()
        for cell in (*oracle.CELLS, None):
            wanted = [cell] if cell else oracle.CELLS
            listed = list(ordered.with_outcome(result.in_use, cell))
            assert sorted(listed) == [entry for entry, outcome in enumerate(outcomes) if outcome in wanted]
            assert listed == [entry for entry in ordered.cases if entry in listed]


def check_parts(given, combined, rule):
    counted = [row for row in given.rows if oracle.outcome(rule, row, given.reading) != "excluded"]
    if isinstance(rule, oracle.Reflex):
        assert combined.second_tests == sum(oracle.count_of(row) for row in counted if rule.needs_second(row))
    else:
        expected = [oracle.matrix(part, counted, given.reading) for part in (rule.first, rule.second)]
        assert [cells_of(counts) for _, counts in combined.alone] == expected


def check_pair(given, results, first, second):
    table = Counter()
    for row in given.rows:
        table[tuple(oracle.outcome(rule, row, given.reading) for _, rule in (first, second))] += oracle.count_of(row)
    calls = (result.in_use.counted_calls for result, _ in (first, second))
    rates = paired(results.cases, *calls, given.reading, 0.95)
    for rate, right, wrong in ((rates.sensitivity, "tp", "fn"), (rates.specificity, "tn", "fp")):
        shared = sum(table[a, b] for a in (right, wrong) for b in (right, wrong))
        assert rate.difference.value == near((table[right, wrong] - table[wrong, right]) / shared if shared else None)
