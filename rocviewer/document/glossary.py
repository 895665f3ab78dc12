"""The words for things. They are chosen before a sentence is built, so the user's own text is never rewritten."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from rocviewer.core import Confusion
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.document.people import UNKNOWN, known_amount
from rocviewer.model.study import ClassNames, Study
from rocviewer.support import formatting
from rocviewer.support.errors import quoted

AGREEMENT_EXPLAINED = (
    "The comparator is not a true reference standard, so these figures show agreement with it, not correctness. "
    "PPA and NPA are the positive and negative percent agreement."
)
ESTIMATES_EXPLAINED = "≈ marks the estimated people whom the cases seen stand for, and every rate is made of those."


class ByOutcome(NamedTuple):
    """A word for each cell of the matrix."""

    tp: str
    fp: str
    fn: str
    tn: str

    def of(self, outcome: str) -> str:
        """The word for "tp", "fp", "fn" or "tn"."""
        return self[self._fields.index(outcome)]


_OUTCOMES = ByOutcome("True positive", "False positive", "False negative", "True negative")
_GROUPS = ByOutcome("Found", "False alarms", "Missed", "Cleared")
_TALLIES = ByOutcome("found", "false alarms", "missed", "cleared")
_TALLIES_OF_ONE = _TALLIES._replace(fp="false alarm")
_MEANINGS = ByOutcome(
    "have the condition, and the test found them",
    "do not have the condition, but the test raised a false alarm",
    "have the condition, but the test missed them",
    "do not have the condition, and the test cleared them",
)
_AGREEMENTS = ByOutcome("Both positive", "Test only", "Comparator only", "Both negative")
_AGREEMENT_TALLIES = ByOutcome("agree", "discordant", "discordant", "agree")
_AGREEMENT_MEANINGS = {
    "sensitivity": "Of the comparator's positives, the share that the test also calls positive.",
    "specificity": "Of the comparator's negatives, the share that the test also calls negative.",
    "accuracy": "The share of all cases on which the two agree. It depends on the mix of positives and negatives.",
    "baseline_accuracy": "The overall agreement of giving everyone the commoner answer, with no test at all.",
    "kappa": "How far the two agree beyond what chance would give: 0 for chance alone and 1 for every case.",
}


@dataclass(frozen=True)
class Glossary:
    """The words that a study's sentences use. The defaults are for a test against a true reference standard."""

    classes: ClassNames
    has_named_classes: bool = False
    is_agreement: bool = False
    report_title: str = "Diagnostic accuracy report"
    truth: str = "True condition"
    sensitivity: str = "sensitivity"
    specificity: str = "specificity"
    true_positive_axis: str = "True positive rate (sensitivity)"
    false_positive_axis: str = "False positive rate (1 − specificity)"
    positives: str = "with the condition"  # these two follow a number of cases
    negatives: str = "without it"
    found: str = "found"
    cleared: str = "cleared"
    outcomes: ByOutcome = _OUTCOMES
    groups: ByOutcome = _GROUPS  # as the headings of lists of cases
    tallies: ByOutcome = _TALLIES  # after a number
    tallies_of_one: ByOutcome = _TALLIES_OF_ONE
    abbreviations: str = "TP are found, FN missed, FP false alarms and TN cleared."
    filters: ByOutcome = _GROUPS  # on buttons
    meanings: ByOutcome = _MEANINGS  # after "These 12"
    called_wrongly: str = "called wrongly"

    @property
    def metrics(self) -> list[Metric]:
        """The metrics to show. Against a comparator, those that presume a true condition are left out."""
        return [metric for metric in METRICS.values() if metric.agreement_label or not self.is_agreement]

    def label(self, metric: Metric, short: bool = True) -> str:
        """What this study calls a metric."""
        if self.is_agreement:
            return metric.agreement_label or metric.short_label
        return metric.short_label if short else metric.label

    def meaning(self, metric: Metric) -> str:
        """A sentence that explains a metric, in terms of agreement where there is only a comparator."""
        return _AGREEMENT_MEANINGS.get(metric.key, metric.meaning) if self.is_agreement else metric.meaning

    def fill(self, template: str, amount: str = "") -> str:
        """One of the program's templates, with these words for the two rates. {Sensitivity} opens a sentence."""
        return template.format(
            amount=amount,
            sensitivity=self.sensitivity,
            specificity=self.specificity,
            Sensitivity=self.label(METRICS["sensitivity"]),
            Specificity=self.label(METRICS["specificity"]),
        )

    def rate(self, key: str) -> str:
        """Sensitivity or specificity, as a sentence calls it."""
        return {"sensitivity": self.sensitivity, "specificity": self.specificity}[key]

    def tally(self, outcome: str, count: float) -> str:
        """Such as "12 missed". A sum of weights is rounded, and the caller must say that it is an estimate."""
        words = self.tallies_of_one if count == 1 else self.tallies
        return f"{formatting.people(count)} {words.of(outcome)}"

    def tally_of(self, counts: Confusion, outcome: str) -> str:
        """Such as "12 missed", "≈ 43 missed" or "missed: unknown"."""
        amount = known_amount(counts, outcome)
        if amount is None:
            return f"{self.tallies.of(outcome)}: {UNKNOWN}"
        return f"≈ {self.tally(outcome, amount)}" if counts.is_weighted else self.tally(outcome, amount)


def _diagnostic_words(study: Study) -> Glossary:
    """The words for a true reference standard, with the user's names for the two classes."""
    words = Glossary(study.classes, any(study.class_names))
    names = study.classes
    if not words.has_named_classes:
        cohort = study.dataset.cohort
        follow_up = study.dataset.choice.follow_up
        if cohort and follow_up:
            return replace(words, positives=f"with the event by {cohort.times.text(follow_up.horizon)}")
        return words
    return replace(words, positives=f"in {quoted(names.positive)}", negatives=f"in {quoted(names.negative)}")


def glossary_of(study: Study) -> Glossary:
    """The words that suit this study."""
    words = _diagnostic_words(study)
    if not study.is_agreement:
        return words
    if not words.has_named_classes:
        words = replace(words, positives="positive by the comparator", negatives="negative by the comparator")
    return replace(
        words,
        is_agreement=True,
        report_title="Agreement report",
        truth="Comparator",
        sensitivity="PPA",
        specificity="NPA",
        true_positive_axis="Positive percent agreement (PPA)",
        false_positive_axis="100% − negative percent agreement",
        found="agreed on",
        cleared="on",
        outcomes=_AGREEMENTS,
        filters=_AGREEMENTS,
        meanings=ByOutcome(
            tp="are positive by both",
            fp="are positive by the test only",
            fn="are positive by the comparator only",
            tn="are negative by both",
        ),
        groups=ByOutcome(
            "Both positive", "Positive by the test only", "Positive by the comparator only", "Both negative"
        ),
        tallies=_AGREEMENT_TALLIES,
        tallies_of_one=_AGREEMENT_TALLIES,
        abbreviations="TP and TN agree; FN and FP do not.",
        called_wrongly="called otherwise than the comparator",
    )
