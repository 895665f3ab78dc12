"""A paragraph to paste into a paper. It names only the methods that were used."""

from collections.abc import Iterable, Iterator

from rocviewer import APP_NAME, __version__
from rocviewer.analyses.analysis import Analysis, Method
from rocviewer.analyses.follow_up.present import InTime
from rocviewer.analyses.together import Together
from rocviewer.document.blocks import Block, Text, heading
from rocviewer.document.view import View
from rocviewer.export.report.contents import Kept
from rocviewer.support import formatting


def methods_of(
    analyses: Together, kept: Kept, others: Iterable[Method] = (), with_corrections: bool = True
) -> Iterator[Block]:
    """The Methods of what a report printed, unless they are left out."""
    if not kept.has("methods"):
        return
    # What page 1 states needs its method, even if its own section is left out.
    printed = [analysis for analysis in analyses.on if kept.holds(analysis) or _bears_on_page_one(analysis)]
    requested = (
        method
        for analysis in analyses.on
        for key in kept.requested(analysis)
        for method in analysis.requested_methods(key)
    )
    yield from methods(analyses.view, printed, [*others, *requested], with_corrections)


def _bears_on_page_one(analysis: Analysis) -> bool:
    """Whether page 1 rests on this analysis. A follow-up adds no sentence there, but weights every rate."""
    return isinstance(analysis, InTime) or any(analysis.findings())


def methods(
    view: View, analyses: Iterable[Analysis], others: Iterable[Method] = (), with_corrections: bool = True
) -> Iterator[Block]:
    """The Methods paragraph and its papers, which are numbered in the order in which they are first cited."""
    level = formatting.level(view.settings.confidence)
    sentences = [f"Data were analysed with {APP_NAME} {__version__}; intervals are at {level}."]
    numbers: dict[str, int] = {}
    used = [method for analysis in analyses for method in analysis.methods()]
    for sentence, papers, is_correction in dict.fromkeys((*used, *others)):
        if is_correction and not with_corrections:
            continue
        cited = ", ".join(str(numbers.setdefault(paper, len(numbers) + 1)) for paper in dict.fromkeys(papers))
        sentences.append(f"{sentence} [{cited}]." if cited else f"{sentence}.")
    yield heading("Methods")
    yield Text(" ".join(sentences), keep_with_next=True)
    yield Text("  ".join(f"[{number}]\u00a0{paper}" for paper, number in numbers.items()), "note")
