"""One test's rates over another's. They can be known even where no negative result was verified."""

from collections.abc import Iterator, Sequence

from rocviewer.analyses.analysis import Method
from rocviewer.analyses.comparison.sentences import name_in_sentence, reading_of
from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.document.kinds import RATIO, Kind
from rocviewer.document.people import known_amount
from rocviewer.document.tables import ResultColumn
from rocviewer.document.view import View
from rocviewer.model.results.pairs import Pair, paired_of

_CHENG = "Cheng H, Macaluso M. Epidemiology 1997; 8: 104–106."
_MOST_TOLD = 3
_RATIO = Kind(RATIO.spell)  # It lacks limits for other reasons than a likelihood ratio does.
RATIOS_METHOD = Method("Ratios of the tests' rates have linearised intervals on the log scale", (_CHENG,))


def ratio_columns(view: View) -> list[ResultColumn[Pair]]:
    """The columns of A's rates over B's.

    Programs get all three. People are not shown that of specificity where it cannot be known.
    """
    labels = {
        "sensitivity": view.words.label(METRICS["sensitivity"]),
        "specificity": view.words.label(METRICS["specificity"]) if not view.results.has_unverified_strata else "",
        "false_positive": view.words.filters.fp,
    }

    def column(key: str, label: str) -> ResultColumn[Pair]:
        def ratio(pair: Pair) -> Estimate:
            estimate: Estimate = getattr(paired_of(view.results, pair).ratios, key)
            return estimate

        heading = f"{label} A/B ({view.interval})" if label else ""
        return ResultColumn(f"{key}_ratio", heading, _RATIO, ratio, 0.21)

    return [column(key, label) for key, label in labels.items()]


def ratios_note(view: View) -> str:
    """The note under the table of ratios, on how to read them."""
    note = "A ratio above 1 means that A has more than B, on the cases that both tests have."
    if any(result.test.score.is_fitted for result in view.results.tests):
        note += " Its interval is withheld for a panel on the cases of its fit."
    if not view.results.has_unverified_strata:
        return note
    return f"{note} A ratio needs no verified negatives, since the cases that both tests miss cancel out."


def ratio_sentences(view: View, pairs: Sequence[Pair]) -> Iterator[str]:
    """What is left to say where some kinds of result were never verified. The active test's pairs come first."""
    active = view.results.shown.index(view.result)
    if not view.results.are_all_yes_no:
        yield "Each test is read at its threshold in use."
    for pair in sorted(pairs, key=lambda pair: active not in (pair.a, pair.b))[:_MOST_TOLD]:
        yield _sentence(view, pair)
    if len(pairs) > _MOST_TOLD:
        yield "The table of ratios has the other pairs."
    yield (
        f"Differences in AUC, {view.words.sensitivity} and {view.words.specificity} cannot be known, "
        "since some kinds of result were never verified."
    )


def _sentence(view: View, pair: Pair) -> str:
    tests = [view.results.shown[place] for place in (pair.a, pair.b)]
    a, b = map(name_in_sentence, tests)
    for test in tests:
        if known_amount(test.in_use.counts, "tp", "fp") is None:
            return (
                f"{a} cannot be compared with {b}: at {test.in_use.text}, {name_in_sentence(test)} calls some "
                "positive of whose kind nobody was verified."
            )
    ratios = paired_of(view.results, pair).ratios

    def times(ratio: Estimate, rate: str) -> str:
        if ratio.low is None:
            return f"{RATIO.text(ratio, 'value')} times the {rate}"
        return f"{RATIO.text(ratio, 'value')} times the {rate} ({view.interval} {RATIO.text(ratio, 'interval')})"

    named = (ratios.sensitivity, view.words.sensitivity), (ratios.false_positive, view.words.tallies.fp)
    parts = [times(ratio, rate) for ratio, rate in named if ratio.value is not None]
    if not parts:
        return f"{a} cannot be compared with {b}, which calls none of their shared cases positive."
    return f"Against {b}{reading_of(view, pair)}, {a} has {' and '.join(parts)}."
