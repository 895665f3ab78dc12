"""A strategy's rule, and what its second test gains and costs, in words."""

from rocviewer.analyses.strategies.compute import Combined, Split
from rocviewer.core.calls import Call
from rocviewer.document import phrases
from rocviewer.document.blocks import Flow
from rocviewer.document.view import View
from rocviewer.support import formatting


def rule(combined: Combined) -> str:
    (a, b), ((wide, *strict), (second,)) = (part.name for part in combined.parts), combined.edges
    if combined.strategy.rule != "reflex":
        return f"Positive if {combined.strategy.usual_name([f'{a} {wide.text}', f'{b} {second.text}'])}."
    if strict:
        return f"Positive if {a} {strict[0].text}. Otherwise, where {a} {wide.text}, positive if {b} {second.text}."
    return f"Where {a} {wide.text}, {b} is done, and the case is positive if {b} {second.text}."


def gain(view: View, combined: Combined) -> str:
    """Beside the first test alone, on the same cases."""
    (a, b), counts, words = (part.name for part in combined.parts), combined.counts, view.words
    leaves_open = combined.has_zone or combined.parts[0].in_use.tally.equivocal
    if combined.strategy.rule == "reflex" and leaves_open:
        ill, well = combined.retested
        found, alarms = combined.among_retested(Call.POSITIVE)
        still_open = sum(combined.among_retested(Call.EQUIVOCAL))
        rest = f" It is equivocal in {still_open:,}." if still_open else ""
        return (
            f"{b} decides the {formatting.counted(ill + well, 'case')} that {a} leaves open. It calls positive "
            f"{found:,} of the {ill:,} {words.positives}, and {alarms:,} of the {well:,} {words.negatives}.{rest}"
        )
    alone = combined.alone()[0][1]
    if combined.strategy.rule == "either":
        return (
            f"{b} rescues {counts.tp - alone.tp:,} of the {alone.fn:,} that {a} misses, "
            f"and adds {words.tally('fp', counts.fp - alone.fp)} to its {alone.fp:,}."
        )
    return (
        f"{b} clears {alone.fp - counts.fp:,} of {a}'s {words.tally('fp', alone.fp)}, "
        f"and loses {alone.tp - counts.tp:,} of the {alone.tp:,} that {a} finds."
    )


def key(combined: Combined) -> str:
    (first, second), counts = combined.parts, combined.counts
    if combined.has_groups:
        return "A threshold that differs by group has a line for each, so no part of the plot is positive for all."
    unseen = max(counts.total - sum(sum(region.cases) for region in combined.regions), 0)
    zoned = [
        part.name
        for part, edges in zip(combined.parts, combined.edges, strict=True)
        if part.in_use.zone and len(edges) == 1
    ]
    return (
        f"The shaded part is positive. In the dashed frame, {second.name} "
        + ("decides." if combined.has_zone else f"overrules {first.name}.")
        + f" {formatting.counted(unseen, 'case')} with just one result cannot be drawn." * bool(unseen)
        + "".join(
            f" A result in the equivocal zone of {name} stays equivocal, unless the other test settles it."
            for name in zoned
        )
    )


def reflex_flow(view: View, combined: Combined) -> Flow:
    """A reflex's flow, scaled to the crowd that is screened. The boxes are rounded so that they add up."""
    threshold, (a, b) = combined.result.in_use, (part.name for part in combined.parts)
    counts, crowd = threshold.counts, threshold.crowd
    retested, sure = combined.retested, combined.positive_by_first()

    def scaled(cases: Split) -> Split:
        ill = (2 * crowd.positives * cases[0] + counts.positives) // (2 * counts.positives)
        return ill, (2 * crowd.negatives * cases[1] + counts.negatives) // (2 * counts.negatives)

    def box(name: str, upto: Split, before: Split, *branches: Flow) -> Flow:
        ill, well = upto[0] - before[0], upto[1] - before[1]
        return Flow(f"{ill + well:,} {name}\n{ill:,} {view.words.positives}", branches)

    first, called, everyone = scaled(sure), (crowd.tp, crowd.fp), (crowd.positives, crowd.negatives)
    passed = scaled((sure[0] + retested[0], sure[1] + retested[1]))
    branches = [
        box(f"negative by {a}", everyone, passed),
        box(f"have {b} done", passed, first, box("negative", passed, called), box("positive", called, first)),
        *[box(f"positive by {a}", first, (0, 0))] * combined.has_zone,
    ]
    saved = crowd.total - sum(passed) + sum(first)
    stated = phrases.assumed_prevalence(threshold)
    return Flow(f"{crowd.total:,} screened with {a}, {stated}\nThis saves {saved:,} tests of {b}", tuple(branches))
