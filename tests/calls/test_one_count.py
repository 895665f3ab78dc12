"""In random studies, everything that is counted at a threshold equals one row-by-row count."""

import csv
import io
import json
import math
import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import pytest

from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.projects import project_from
from rocviewer.document.figures.roc import position
from rocviewer.export.csv_form import write_csv
from rocviewer.export.figure_tables import all_figures
from rocviewer.export.json_form import json_bytes
from rocviewer.export.long_tables import case_rows
from rocviewer.model.results.listing import sorted_cases
from rocviewer.workflows.calls import call_rows
from rocviewer.workflows.exporting import view_of
from tests.calls import oracle
from tests.calls.oracle import CELLS, EQUIVOCAL, INVALID, NEGATIVE, NO_RESULT, POSITIVE, VALID, Cut
from tests.calls.studies import REQUIRED, random_study

STUDIES = int(os.environ.get("ROCVIEWER_STUDIES", "150"))
FIRST_ROW = 2  # under the header


@pytest.fixture(autouse=True)
def _few_resamples(monkeypatch):
    """No count rests on a bootstrap. A few rounds still show that each can run."""
    for module in ("bootstrap", "optimism", "summaries"):
        monkeypatch.setattr(f"rocviewer.core.{module}.ROUNDS", 4)


@pytest.mark.parametrize("seed", range(STUDIES))
def test_every_count_is_the_row_by_row_count(seed, tmp_path):
    study = random_study(seed)
    view = view_of(*project_from(parse_arguments(study.write(tmp_path / "cases.csv"))))
    run = Run(study, view)
    for place, rules in enumerate(run.rules):
        check_matrices(run, place, rules)
        check_json(run, run.json["classifiers"][place], rules)
        check_json(run, run.json["validation"]["classifiers"][place], rules)
        check_csv(run, place, rules)
        check_exported_cases(run, place, rules)
        check_listed_cases(run, place, rules)
        check_verdict(run, place, rules[0])
        check_subgroups(run, place, rules[0])
        check_batch(run, place, rules[0])
    check_strategies(run)
    check_pairs(run)


@dataclass
class Run:
    """A study, what the program made of it, and the oracle's rules for it."""

    study: object
    view: object

    @cached_property
    def json(self):
        return json.loads(json_bytes(self.view))

    @cached_property
    def figures(self):
        return as_csv(all_figures(self.view))

    @cached_property
    def cases(self):
        return as_csv(case_rows(self.view))

    @cached_property
    def batch(self):
        return as_csv(call_rows(self.view))

    def result(self, place):
        return self.view.results.shown[place]

    def lines_of(self, lines, place):
        return [line for line in lines if line["classifier"] == self.result(place).name]

    def matrix(self, rule, rows=None):
        return oracle.matrix(rule, self.study.rows if rows is None else rows, self.study.reading)

    def outcome(self, rule, row):
        return oracle.outcome(rule, row, self.study.reading)

    def tally(self, rule):
        """How many cases have each truth and call."""
        counts = Counter()
        for row in filter(oracle.has_truth, self.study.rows):
            counts[row["Truth"], oracle.counted_call(rule, row)] += oracle.count_of(row)
        return counts

    @cached_property
    def rules(self):
        """For each test a rule for each threshold, with the one in use first."""
        assays = zip(self.study.assays, self.json["classifiers"], strict=False)
        rules = {assay.name: assay_rules(self.study, assay, reported) for assay, reported in assays}
        joined = [
            [strategy_rule(kind, first, rules[first.name], rules[second.name][0])]
            for kind, first, second in self.study.strategies
        ]
        return [*rules.values(), *joined]


def as_csv(rows):
    stream = io.BytesIO()
    write_csv(rows, stream, "comma")
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))


def assay_rules(study, assay, reported):
    """Only a chosen threshold's value is taken from the program, and it must be as good as any other."""
    if assay.is_yes_no:
        return [oracle.YesNo(assay.name)]
    cases = list(filter(oracle.has_truth, study.rows))
    numbers = oracle.Sum(cases, assay.weights, study.has("ID")) if assay.weights else oracle.Numbers(cases, assay.name)
    rules = [oracle.Cutoff(numbers, cut) for cut in assay.typed]
    if assay.zone:
        low, high = (Cut("<=" if assay.is_lower else ">=", (edge, 0)) for edge in assay.zone)
        zoned = oracle.Cutoff(numbers, *((low, high) if assay.is_lower else (high, low)))
        rules = [zoned, *(rule for rule in rules if rule.cut != zoned.cut)]
    criterion = study.criterion or "youden"
    is_grouped = assay.by_site or study.chooses_by_site
    if is_grouped and not rules:
        rules = [oracle.Cutoff(numbers, cut=None)]
    elif not rules or (study.criterion and len(reported["thresholds"]) > len(rules)):
        rules.append(chosen(study, criterion, oracle.Cutoff(numbers, None), reported["thresholds"][-1], study.rows))
    if is_grouped:
        parts = {part["name"]: part for part in reported["per_group"]["groups"]}
        cutoffs = {site: site_rule(study, assay, criterion, rules[0], site, parts[site]) for site in study.sites}
        rules[0] = oracle.ByGroup(numbers, cutoffs)
    return rules


def site_rule(study, assay, criterion, common, site, reported):
    if site in assay.by_site:
        return replace(common, cut=assay.by_site[site])
    rows = [row for row in study.rows if row["Site"] == site]
    measured = {row["Truth"] for row in rows if oracle.is_case(row) and not common.numbers.word(row)}
    if study.chooses_by_site and len(measured) == 2:
        return chosen(study, criterion, common, reported, rows)
    if common.cut:
        return common
    # A site with one class takes what the criterion chose in all the cases.
    return chosen(study, criterion, common, reported, study.rows)


def chosen(study, criterion, common, reported, rows):
    value = reported["value"]
    at = oracle.rank(re.search(r"[<>]\d+", reported["text"])[0]) if value is None else (value, 0)
    rule = replace(common, cut=Cut(reported["rule"], at))
    best = oracle.best_merit(criterion, rule, rows, study.reading)
    merit = oracle.merit(criterion, oracle.matrix(rule, rows, study.reading))
    assert best is None or (merit is not None and merit >= best), f"{criterion} could do better than {rule.cut}"
    return rule


def strategy_rule(kind, first, first_rules, second):
    if kind != "reflex":
        return oracle.Joint(POSITIVE if kind == "either" else NEGATIVE, first_rules[0], second)
    has_two = len(first_rules) > 1 and not first.zone and isinstance(first_rules[0], oracle.Cutoff)
    return oracle.Reflex(first_rules[0], second, first_rules[1] if has_two else None, bool(first.zone))


def cells_of(counts):
    return {cell: counts[cell] if isinstance(counts, dict) else getattr(counts, cell) for cell in CELLS}


def near(number):
    return None if number is None else pytest.approx(float(number), abs=1e-12)


def thresholds_with(run, place, rules):
    return zip(run.result(place).listed_thresholds, rules, strict=True)


def check_matrices(run, place, rules):
    for threshold, rule in thresholds_with(run, place, rules):
        expected = run.matrix(rule)
        assert cells_of(threshold.counts) == expected
        sensitivity, specificity = oracle.rates(expected)
        if None not in (sensitivity, specificity):
            assert position(threshold) == (near(1 - specificity), near(sensitivity))
        if run.study.has("Family"):
            check_clusters(run, threshold.counts.by_cluster(), rule)


def check_clusters(run, by_cluster, rule):
    families = {row["Family"] for row in run.study.rows}
    matrices = (run.matrix(rule, [row for row in run.study.rows if row["Family"] == name]) for name in families)
    expected = [tuple(counts.values()) for counts in matrices]
    assert sorted(filter(any, map(tuple, by_cluster.T.tolist()))) == sorted(filter(any, expected))


def check_json(run, reported, rules):
    for threshold, rule in zip(reported["thresholds"], rules, strict=True):
        expected = run.matrix(rule)
        assert cells_of(threshold) == expected
        rates = [threshold["metrics"][key]["value"] for key in ("sensitivity", "specificity")]
        assert rates == list(map(near, oracle.rates(expected)))
    rule = rules[0]
    tally = run.tally(rule)
    if isinstance(rule, oracle.ByGroup):
        assert cells_of(reported["per_group"]) == run.matrix(rule)
        for part in reported["per_group"]["groups"]:
            assert cells_of(part) == run.matrix(rule, [row for row in run.study.rows if row["Site"] == part["name"]])
        # A case of no site has a valid result, though it gets no call.
        sizes = run.tally(next(iter(rule.cutoffs.values())))
    else:
        sizes = tally
    assert reported["positives"] == sum(sizes["yes", call] for call in VALID)
    assert reported["negatives"] == sum(sizes["no", call] for call in VALID)
    others = [tally["yes", EQUIVOCAL], tally["no", EQUIVOCAL], tally["yes", INVALID] + tally["no", INVALID]]
    if any(others) or reported["equivocal"]:
        assert [reported["equivocal"][key] for key in ("positives", "negatives", "invalid")] == others
        for reading in oracle.READINGS:
            counts = reported["equivocal"][reading.replace("-", "_")]
            assert cells_of(counts) == oracle.matrix(rule, run.study.rows, reading)


def check_csv(run, place, rules):
    lines = run.lines_of(run.figures, place)
    for prefix in ("", "validation."):
        for cell in CELLS:
            values = [int(line["value"]) for line in lines if line["measure"] == prefix + cell]
            assert values == [run.matrix(rule)[cell] for rule in rules]


def check_exported_cases(run, place, rules):
    for threshold, rule in thresholds_with(run, place, rules):
        lines = [line for line in run.lines_of(run.cases, place) if line["threshold"] == threshold.name]
        assert [int(line["row"]) for line in lines] == list(range(FIRST_ROW, FIRST_ROW + len(run.study.rows)))
        for line, row in zip(lines, run.study.rows, strict=True):
            if oracle.is_case(row):
                assert line["call"] == rule.call(row), row
                assert int(line["cases"]) == oracle.count_of(row), row
            if oracle.count_of(row):
                assert line["outcome"] == run.outcome(rule, row), row


def check_listed_cases(run, place, rules):
    for key in ("row", "score"):
        ordered = sorted_cases(run.view.results, run.result(place), key).get()
        for threshold, rule in thresholds_with(run, place, rules):
            outcomes = [oracle.is_case(row) and run.outcome(rule, row) for row in run.study.rows]
            for cell in (*CELLS, None):
                wanted = [cell] if cell else CELLS
                expected = [entry for entry, outcome in enumerate(outcomes) if outcome in wanted]
                assert sorted(ordered.with_outcome(threshold, cell)) == expected


def check_verdict(run, place, rule):
    counts = run.matrix(rule)
    calls = Counter()
    for (_, call), size in run.tally(rule).items():
        calls[call] += size
    decided = calls[POSITIVE] + calls[NEGATIVE]
    expected = [
        *oracle.rates(counts),
        oracle.share(calls[EQUIVOCAL], decided),
        oracle.share(calls[INVALID], decided + calls[EQUIVOCAL]),
        counts["tp"] + counts["fn"],
        counts["tn"] + counts["fp"],
    ]
    checks = run.lines_of(run.json["acceptance"]["checks"], place)
    observed = {check["requirement"].partition(">")[0]: check["observed"] for check in checks}
    assert observed == dict(zip(REQUIRED, map(near, expected), strict=True))
    assert [check["passed"] for check in checks] == [value is not None and value >= 0.5 for value in expected]


def check_subgroups(run, place, rule):
    if not run.study.has("Site"):
        return
    summed = Counter(run.matrix(rule, [row for row in run.study.rows if not row["Site"]]))
    for group in run.json["groups"]:
        counts = cells_of(group["classifiers"][place]["thresholds"][0])
        assert counts == run.matrix(rule, [row for row in run.study.rows if row["Site"] == group["name"]])
        summed.update(counts)
    assert dict(summed) == cells_of(run.result(place).in_use.counts)


def check_batch(run, place, rule):
    # A batch reports a failed run as no result.
    expected = [rule.call(row).replace(INVALID, NO_RESULT) for row in run.study.rows]
    assert [line["call"] for line in run.lines_of(run.batch, place)] == expected
    reported = run.json["applied"]["classifiers"][place]
    for call in (*VALID, NO_RESULT):
        assert reported[call.replace(" ", "_")] == expected.count(call)


def check_strategies(run):
    strategies = run.rules[len(run.study.assays) :]
    for reported, (rule,) in zip(run.json["strategies"] or [], strategies, strict=True):
        assert cells_of(reported) == run.matrix(rule)


def check_pairs(run):
    pairs = combinations([rules[0] for rules in run.rules], 2)
    for reported, (first, second) in zip(run.json["comparisons"] or [], pairs, strict=True):
        table = Counter()
        for row in run.study.rows:
            table[run.outcome(first, row), run.outcome(second, row)] += oracle.count_of(row)
        for rate, right, wrong in (("sensitivity", "tp", "fn"), ("specificity", "tn", "fp")):
            only_first = table[right, wrong]
            only_second = table[wrong, right]
            shared = only_first + only_second + table[right, right] + table[wrong, wrong]
            assert reported[f"{rate}_difference"]["value"] == near(
                (only_first - only_second) / shared if shared else None
            )
            if shared and not run.study.has("Family"):
                assert reported["mcnemar"][f"{rate}_p"] == near(exact_mcnemar(only_first, only_second))


def exact_mcnemar(only_first, only_second):
    discordant = only_first + only_second
    tail = sum(math.comb(discordant, count) for count in range(min(only_first, only_second) + 1))
    return min(1, 2 * tail / 2**discordant)
