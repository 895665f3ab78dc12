"""What a strategy takes from the two tests that it is made from."""

from dataclasses import dataclass, replace

from rocviewer.core.curve import point_of
from rocviewer.core.rules import Cut
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.rule import Rule
from rocviewer.model.rules.strategies import Both, Either, Pair, Reflex
from rocviewer.model.strategy import RuledStrategy, Strategy
from rocviewer.model.study import RULE_IN, RULE_OUT


@dataclass(frozen=True)
class Edge:
    """A line at which a strategy reads a test."""

    threshold: ThresholdResult
    cut: Cut
    text: str
    is_zone: bool = False  # the outer edge of that threshold's zone


@dataclass(frozen=True)
class Part:
    """How a strategy reads one of its tests. Of two edges, the one that calls more cases positive comes first."""

    result: TestResult
    rule: Rule
    edges: tuple[Edge, ...]

    @property
    def is_chosen(self) -> bool:
        """Whether these data had a say in the test's score or in one of its edges."""
        return self.result.test.score.is_fitted or any(edge.threshold.is_chosen for edge in self.edges)


def parts_of(strategy: Strategy, first: TestResult, second: TestResult) -> tuple[Part, Part]:
    """How a strategy reads its two tests: each at its threshold in use.

    A reflex also takes the first test's zone, or else its other threshold.
    """
    first_part = _between_two(first) if strategy.rule == "reflex" else _at_one(first)
    return first_part, _at_one(second)


def _edge(threshold: ThresholdResult) -> Edge:
    return Edge(threshold, threshold.cut, threshold.text)


def _at_one(result: TestResult) -> Part:
    edge = _edge(result.in_use)
    if result.is_yes_no:
        edge = replace(edge, text=edge.text.strip("“”").lower())
    return Part(result, result.in_use.rule, (edge,))


def _between_two(result: TestResult) -> Part:
    in_use = result.in_use
    if zone := in_use.zone:
        outer = Edge(in_use, zone.cut, result.scale.rule_text(zone.cut, result.curve), is_zone=True)
        return Part(result, in_use.rule, (outer, _edge(in_use)))
    singles = [threshold for threshold in result.listed_thresholds if threshold.is_single]
    if result.is_yes_no or not in_use.is_single or len(singles) < 2:
        return _at_one(result)
    named = [threshold for threshold in singles if threshold.name in (RULE_OUT, RULE_IN)]
    pair = named if len(named) == 2 else singles[:2]
    wide, strict = sorted(pair, key=lambda threshold: _strictness(result, threshold.cut))
    return Part(result, Cutoff(result.test.score, strict.cut, wide.cut), (_edge(wide), _edge(strict)))


def _strictness(result: TestResult, cut: Cut) -> tuple[int, float]:
    """A key that sorts cuts from the widest to the strictest.

    Two values may split these cases alike, and still differ for a batch.
    """
    return -point_of(result.curve, cut), cut.value if cut.direction == "higher" else -cut.value


def ruled(strategy: Strategy, first: Part, second: Part) -> RuledStrategy:
    """The strategy with the rule that its two parts make together."""
    pair: Pair
    if strategy.rule == "reflex":
        pair = Reflex(first.rule, second.rule, confirms=len(first.edges) == 1)
    elif strategy.rule == "either":
        pair = Either(first.rule, second.rule)
    else:
        pair = Both(first.rule, second.rule)
    parts = first.result.test.score, second.result.test.score
    return RuledStrategy(strategy.name, strategy.tests, strategy.rule, pair=pair, parts=parts)


def spelled(strategy: Strategy, first: Part, second: Part) -> str:
    """A strategy's rule in words, which stands for its threshold."""
    wide, *strict = first.edges
    return "".join(f"{edge.text}; or " for edge in strict) + strategy.usual_name([wide.text, second.edges[0].text])
