"""Each test in a row, with all that decides its calls and whether these data chose its threshold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rocviewer.analyses.accuracy.compute import corrected
from rocviewer.analyses.accuracy.sentences import about_test, stability, target_met
from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.found.present import yields_table
from rocviewer.analyses.together import Together
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, subheading
from rocviewer.document.common_columns import printed_auc, rate_columns
from rocviewer.document.kinds import INDEX, RATE, TEXT
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.support import formatting
from rocviewer.support.errors import listed


def each_test(analyses: Together, quoted: Iterable[Analysis]) -> Iterator[Block]:
    """A table of the tests and the verdicts of the `quoted`. One test at one threshold needs only a sentence."""
    view = analyses.view
    if len(_rows(view)) > 1:
        table = tests_table(view)
        title = view.titled(table.title) + phrases.with_equivocal(view.results.thresholds, view.words)
        yield subheading(title)
        yield replace(table, title=title)
    elif not view.result.is_yes_no:
        yield subheading(view.titled("Test and threshold"))
        yield Text(f"{view.result.name}: {about_test(view, view.result, in_full=False)}")
    # Straight under the table, where a note is kept on its page.
    if origins := [_origin(at, analyses) for at in _rows(view) if not at.result.is_yes_no]:
        yield Text("\n".join(origins), "note")
    yield from (Text(sentence) for analysis in quoted for sentence in analysis.verdicts())
    if hidden := [test.name for test in view.study.tests if not test.visible]:
        yield Text(f"Also examined, but not reported here: {listed(hidden, len(hidden))}.", "note")


def _rows(view: View) -> list[View]:
    return [view.at(threshold.address) for result in view.results.listed for threshold in result.listed_thresholds]


def _origin(at: View, analyses: Together) -> str:
    """Where a threshold came from, and what to expect of it. The finding may have said most of that."""
    threshold = at.threshold
    name = at.briefly_named.result.name
    is_active = at.active == analyses.view.active
    if is_active and not analyses.validates_active_test:
        lead = f"{name} {phrases.rule_in_full(threshold)}: {_uncapitalised(phrases.origin(threshold))}."
        return " ".join(filter(None, (lead, target_met(at), stability(at))))
    sentence = f"{name} {threshold.text_with_unit}: {_uncapitalised(phrases.origin_in_full(threshold, at.words))}"
    if threshold.is_chosen and (expected := corrected(at, threshold)):
        rates = " and ".join(map(formatting.percent, (expected.sensitivity, expected.specificity)))
        sentence += f"; in new cases, expect about {rates}"
    return " ".join(filter(None, (f"{sentence}.", target_met(at), stability(at) if is_active else "")))


def _uncapitalised(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:]


def tests_table(view: View) -> ResultTable:
    """The table of every shown threshold. A test's name and AUC stand only beside its threshold in use."""
    if view.results.has_unverified_strata:
        return yields_table(view)

    def is_first(at: View) -> bool:
        return at.active == at.result.test.in_use

    def rule(at: View) -> str:
        text = phrases.rule_in_full(at.threshold)
        if len(at.result.thresholds) == 1:
            return text
        return f"{text} ({at.threshold.name}{', in use' if is_first(at) else ''})"

    left_aligned = replace(INDEX, is_number=False)
    columns: list[ResultColumn[View]] = [
        ResultColumn("", "Test", TEXT, lambda at: view.keyed_name(at.result) if is_first(at) else "", 0.19),
        ResultColumn(
            "", f"AUC ({view.interval})", left_aligned, lambda at: printed_auc(at.result) if is_first(at) else "", 0.22
        ),
        ResultColumn("", "Positive if", TEXT, rule, 0.21),
        *(column.of(lambda at: at.threshold) for column in rate_columns(view, 0.2)),
    ]
    if view.threshold.at_prevalence and not view.words.is_agreement:
        columns += [_predictive_column(view, key) for key in view.threshold.at_prevalence]
    return tabulate("Tests and thresholds", columns, _rows(view))


def _predictive_column(view: View, key: str) -> ResultColumn[View]:
    def value(at: View) -> float | None:
        return at.threshold.at_prevalence[key].value if at.threshold.at_prevalence else None

    assert view.settings.prevalence is not None
    return ResultColumn(
        "", f"{METRICS[key].short_label} at {formatting.level(view.settings.prevalence)}", RATE, value, 0.115
    )
