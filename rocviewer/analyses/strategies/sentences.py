"""A strategy's rule, and what its second test gains and costs, in words."""

from rocviewer.analyses.strategies.compute import Combined, People
from rocviewer.core import Confusion
from rocviewer.core.calls import Call
from rocviewer.document import phrases
from rocviewer.document.blocks import Flow
from rocviewer.document.people import CANNOT_BE_KNOWN, known_amount
from rocviewer.document.view import View
from rocviewer.support import formatting


def rule(combined: Combined) -> str:
    """Says when the strategy calls a case positive."""
    (a, b) = (part.name for part in combined.parts)
    ((wide, *strict), (second,)) = combined.edges
    if combined.strategy.rule != "reflex":
        return f"Positive if {combined.strategy.usual_name([f'{a} {wide.text}', f'{b} {second.text}'])}."
    if strict:
        return f"Positive if {a} {strict[0].text}. Otherwise, where {a} {wide.text}, positive if {b} {second.text}."
    return f"Where {a} {wide.text}, {b} is done, and the case is positive if {b} {second.text}."


def amount(combined: Combined, people: float) -> str:
    """A count of cases or, with weights, an estimate for every 1,000 screened."""
    if not combined.counts.is_weighted:
        return f"{people:,}"
    # A difference of two equal sums of weights can be left with a trace.
    return formatting.decimals(round(combined.per_thousand(people), 6) + 0.0, 1)


def gain(view: View, combined: Combined) -> str:
    """Says what the second test gains and costs beside the first alone, on the same cases."""
    told = _decided(view, combined) if combined.leaves_open else _changed(view, combined)
    if not told:
        return f"What {combined.parts[1].name} changes {CANNOT_BE_KNOWN}."
    return f"Estimated for every 1,000 screened, {told}" if combined.counts.is_weighted else told


def _decided(view: View, combined: Combined) -> str:
    if combined.retested_unverified:
        return ""
    a, b = (part.name for part in combined.parts)
    words = view.words
    ill, well = (amount(combined, people) for people in combined.retested)
    hits, alarms = (amount(combined, people) for people in combined.among_retested(Call.POSITIVE))
    still_open = sum(combined.among_retested(Call.EQUIVOCAL))
    rest = f" It is equivocal in {amount(combined, still_open)}." if still_open else ""
    left_open = formatting.counted(combined.second_tests, "case")
    if combined.counts.is_weighted:
        left_open = amount(combined, sum(combined.retested))
    return (
        f"{b} decides the {left_open} that {a} leaves open. It calls positive "
        f"{hits} of the {ill} {words.positives}, and {alarms} of the {well} {words.negatives}.{rest}"
    )


def _changed(view: View, combined: Combined) -> str:
    a, b = (part.name for part in combined.parts)
    counts = combined.counts
    alone = combined.alone[0][1]
    if not (_has_known_positives(counts) and _has_known_positives(alone)):
        return ""

    def so_many(people: float) -> str:
        return amount(combined, people)

    def alarms(people: float) -> str:
        return f"{so_many(people)} {view.words.tallies.fp}" if counts.is_weighted else view.words.tally("fp", people)

    if combined.strategy.rule != "either":
        return (
            f"{b} clears {so_many(alone.fp - counts.fp)} of {a}'s {alarms(alone.fp)}, "
            f"and loses {so_many(alone.tp - counts.tp)} of the {so_many(alone.tp)} that {a} finds."
        )
    rescued = f"rescues {so_many(counts.tp - alone.tp)} of the {so_many(alone.fn)} that {a} misses"
    if known_amount(alone, "fn") is None:
        rescued = f"finds {so_many(counts.tp - alone.tp)} beyond the {so_many(alone.tp)} that {a} finds"
    return f"{b} {rescued}, and adds {alarms(counts.fp - alone.fp)} to its {so_many(alone.fp)}."


def _has_known_positives(counts: Confusion) -> bool:
    return known_amount(counts, "tp", "fp") is not None


def share_retested(combined: Combined) -> str:
    """What is left of a reflex's flow where some kinds of result were never verified."""
    share = combined.share_retested
    return "" if share is None else f"{formatting.percent(share)} of those screened have {combined.parts[1].name} done."


def key(combined: Combined) -> str:
    """Says how to read the scatter plot."""
    first, second = combined.parts
    counts = combined.counts
    as_seen = " The dots and their counts are the cases seen, whatever their weights." if counts.is_weighted else ""
    if combined.has_groups:
        lines = "A threshold that differs by group has a line for each, so no part of the plot is positive for all."
        return lines + as_seen
    unseen = max(counts.seen.total - sum(sum(region.cases) for region in combined.regions), 0)
    role = "decides" if combined.has_zone else f"overrules {first.name}"
    text = f"The shaded part is positive. In the dashed frame, {second.name} {role}."
    if unseen:
        text += f" {formatting.counted(unseen, 'case')} with just one result cannot be drawn."
    for part in combined.zoned_parts:
        text += f" A result in the grey band of {part.name} stays equivocal, unless the other test settles it."
    return text + as_seen


def reflex_flow(view: View, combined: Combined) -> Flow:
    """A reflex's flow, scaled to the crowd that is screened. The boxes are rounded so that they add up."""
    threshold = combined.result.in_use
    (a, b) = (part.name for part in combined.parts)
    counts = threshold.counts
    crowd = threshold.crowd
    retested = combined.retested
    sure = combined.positive_by_first()

    def scaled(people: People) -> People:
        # Each is rounded to the nearest person, with halves going up.
        ill = (2 * crowd.positives * people[0] + counts.positives) // (2 * counts.positives)
        well = (2 * crowd.negatives * people[1] + counts.negatives) // (2 * counts.negatives)
        return round(ill), round(well)

    def box(name: str, upto: People, before: People, *branches: Flow) -> Flow:
        ill = upto[0] - before[0]
        well = upto[1] - before[1]
        return Flow(f"{ill + well:,} {name}\n{ill:,} {view.words.positives}", branches)

    first = scaled(sure)
    called = (crowd.tp, crowd.fp)
    everyone = (crowd.positives, crowd.negatives)
    passed = scaled((sure[0] + retested[0], sure[1] + retested[1]))
    # Equal sums of weights, added in another order, could round apart.
    first = min(first[0], called[0]), min(first[1], called[1])
    passed = max(passed[0], called[0]), max(passed[1], called[1])
    branches = [
        box(f"negative by {a}", everyone, passed),
        box(f"have {b} done", passed, first, box("negative", passed, called), box("positive", called, first)),
    ]
    if combined.has_zone:
        branches.append(box(f"positive by {a}", first, (0, 0)))
    saved = crowd.total - sum(passed) + sum(first)
    stated = phrases.assumed_prevalence(threshold)
    return Flow(f"{crowd.total:,} screened with {a}, {stated}\nThis saves {saved:,} tests of {b}", tuple(branches))
