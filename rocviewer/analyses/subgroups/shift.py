"""Whether a test's results lie at another level in some group than in the first."""

from collections.abc import Iterator
from functools import cached_property

from rocviewer.analyses.subgroups.compute import Split
from rocviewer.analyses.subgroups.options import Grouping
from rocviewer.data.groups import group_label
from rocviewer.document.blocks import Block, Picture, Text
from rocviewer.document.figures.levels import LEVELS_KEY, levels_figure
from rocviewer.document.shift import least_p, shift_sentence, shift_table
from rocviewer.document.view import View
from rocviewer.model.labels import name_of
from rocviewer.model.results.shift import Shifts, can_shift, shifts_from

_MOST_DRAWN = 12  # groups in one figure, which a page break cannot cut


class GroupShift:
    """How far the active test's results lie from the first group's, in each of the others."""

    def __init__(self, view: View, split: Split, grouping: Grouping) -> None:
        self._view = view
        self._grouping = grouping
        # The group that the others are set against must have both classes, if any has.
        groups = sorted(split.groups, key=lambda group: group.auc is None)
        self._groups = [group for group in groups if len(group.curve.scores)]
        self._names = [group_label(name_of(view.study, grouping.column), group.name) for group in self._groups]
        self._exists = can_shift(view.result) and len(self._groups) > 1

    @cached_property
    def _moves(self) -> list[Shifts]:
        first, *others = (group.ranked for group in self._groups)
        moves = self._view.get(shifts_from(self._view.results, first, others))
        return [{"positive": shifts["positive"]} for shifts in moves] if self._grouping.shares_controls else moves

    @property
    def is_clear(self) -> bool:
        """Whether some group's level differs from the first's by more than chance would give."""
        return self._exists and min(least_p(self._moves)) < 1 - self._view.settings.confidence

    def sentence(self) -> str:
        """Describes the shift of the group that differs most clearly from the first."""
        if not self._exists:
            return ""
        p_values = least_p(self._moves)
        place = p_values.index(min(p_values))
        # Groups with thresholds of their own already allow for their levels.
        later = None if self._view.threshold.groups else self._groups[place + 1].at(self._view.threshold)
        names = self._names[0], self._names[place + 1]
        return shift_sentence(self._view, names, self._moves[place], later, self.is_clear)

    def blocks(self, scale: float) -> Iterator[Block]:
        """The figure and the table of the groups' levels. `scale` multiplies the figure's height."""
        if not self._exists:
            return
        if not self.is_clear and (sentence := self.sentence()):  # A clear shift leads the section instead.
            yield Text(sentence, keep_with_next=True)
        if len(self._groups) <= _MOST_DRAWN:
            parts = [(name, group.ranked) for name, group in zip(self._names, self._groups, strict=True)]
            figure = levels_figure(self._view, parts)
            yield Picture(figure, figure.base.height * scale, keep_with_next=True)
            yield Text(f"{LEVELS_KEY} {figure.key}".strip(), "note")
        yield shift_table(self._view, self._names[0], list(zip(self._names[1:], self._moves, strict=True)), "Group")
