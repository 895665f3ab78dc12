"""What a strategy, or a threshold for each group, takes from the tests that it is made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rocviewer.core.curve import point_of
from rocviewer.core.rules import Cut
from rocviewer.data.groups import group_label
from rocviewer.model.derived import ByGroup, Derived, Part, Strategy
from rocviewer.model.results.per_group import group_curves, group_thresholds
from rocviewer.model.study import Address, Study

if TYPE_CHECKING:
    from rocviewer.model.results.results import TestResult

RULE_OUT, RULE_IN = "Rule out", "Rule in"  # the names of a grey zone's thresholds
_MOST_GROUPS_SPELLED = 3


@dataclass(frozen=True)
class Edge:
    cut: Cut
    text: str
    is_chosen: bool
    address: Address | None  # None for the outer edge of an equivocal zone


@dataclass(frozen=True)
class Resolved:
    score: Derived
    text: str  # stands for its threshold
    is_chosen: bool  # these data had a say in a part


def edges_of(result: "TestResult", takes_two: bool) -> list[Edge]:
    """The cuts at which a strategy reads this test. Of two, the one that calls more cases positive comes first."""
    curve, zone = result.curve, result.test.zone
    if own := result.own_cut:
        return [Edge(own, result.scale.text(own.value).lower(), False, None)]
    named = [one for one in result.thresholds if one.name in (RULE_OUT, RULE_IN)]
    used = (named if len(named) == 2 else result.thresholds[:2]) if takes_two and not zone else result.thresholds[:1]
    edges = [Edge(one.cut, one.text, one.is_chosen, one.address) for one in used]
    if takes_two and zone:
        edges.append(Edge(zone.cut, result.scale.rule_text(zone.cut, curve), zone.dragged, None))
    return sorted(edges, key=lambda edge: -point_of(curve, edge.cut))


def strategy_edges(strategy: Strategy, first: "TestResult", second: "TestResult") -> tuple[list[Edge], list[Edge]]:
    return edges_of(first, strategy.rule == "reflex"), edges_of(second, False)


def resolved(study: Study, score: Derived, parts: Sequence["TestResult"]) -> Resolved:
    is_fitted = any(part.test.score.is_fitted for part in parts)
    if isinstance(score, Strategy):
        edges = (wide, *strict), (second,) = strategy_edges(score, *parts)
        own = (Part(part.test.score, tuple(edge.cut for edge in at)) for part, at in zip(parts, edges, strict=True))
        text = "".join(f"{edge.text}; or " for edge in strict) + score.usual_name([wide.text, second.text])
        is_chosen = any(edge.is_chosen for edge in (wide, *strict, second))
        return Resolved(replace(score, parts=tuple(own)), text, is_fitted or is_chosen)
    test, shared = parts[0].test, parts[0].thresholds[0]
    assert isinstance(score, ByGroup) and test.per_group
    groups = group_thresholds(study, test, shared.cut, group_curves(study, test).get())
    filled = replace(
        score,
        parts=(Part(test.score, tuple(one.cut for one in groups)),),
        column=test.per_group.column,
        edges=test.per_group.edges,
        groups=tuple(one.name for one in groups),
    )
    spelled = ", ".join(f"{one.text} ({group_label(filled.column, one.name)})" for one in groups)
    is_chosen = any(shared.is_chosen if one.origin == "shared" else one.is_chosen for one in groups)
    text = spelled if len(groups) <= _MOST_GROUPS_SPELLED else "each group's threshold"
    return Resolved(filled, text, is_fitted or is_chosen)
