"""What a rule is, and what it is given to call."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from rocviewer.core.arrays import Ints
from rocviewer.core.calls import Calls, Tally
from rocviewer.core.cases import Cases
from rocviewer.core.crossing import Crossing, crossed
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.groups import read_groups
from rocviewer.data.table import Table
from rocviewer.model.cache import CACHE
from rocviewer.model.rules.binned import FEWEST_BINNED, Binned
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.scores import Panel, Score
from rocviewer.support.progress import Progress

_CALLS_KEPT = 40  # for each test: enough for every group's threshold, at up to half a byte for each case


class Rule(ABC):
    """Gives each case one call. Rules are frozen values, and equal ones give equal calls."""

    @property
    @abstractmethod
    def subject(self) -> Hashable:
        """What stays the same while its thresholds move."""

    @abstractmethod
    def call(self, specimens: "Specimens") -> Calls:
        """Work out each entry's call. Others should use `Specimens.calls`, which remembers them."""

    def counted(self, specimens: "Specimens") -> Calls:
        """The calls that enter its rates."""
        return specimens.calls(self)

    def tally(self, specimens: "Specimens", ranked: Ranked) -> Tally:
        """Count its calls in these ranked cases, which are some or all of the specimens."""
        return ranked.cases.tally(self.counted(specimens))

    def reasons(self, specimens: "Specimens") -> Iterator[tuple[str, Ints]]:
        """Why entries that have a score are neither positive nor negative."""
        return iter(())


@dataclass(frozen=True)
class Specimens:
    """A dataset's cases or, given a table, that table's rows as the dataset's would be read."""

    dataset: Dataset
    table: Table | None = None
    read: Mapping[str, Scores] = field(default_factory=dict, compare=False)  # the table's scores, as far as known

    def scores(self, score: Score) -> Scores:
        """Each entry's result. Raises InputError if the table lacks what the score is made from."""
        dataset = self.dataset
        table = self.table
        if table is None:
            return CACHE.of(dataset).of_score("scores", score, lambda: _own_scores(score, dataset))
        if score.text in self.read:
            return self.read[score.text]
        return CACHE.of(dataset).get(("row scores", table), score, lambda: score.of_rows(dataset, table), keep=50)

    def outermost_limits(self, score: Score) -> tuple[float, ...]:
        """The limits at the ends of the dataset's own results, so that no call depends on what else a batch holds."""
        scores = Specimens(self.dataset).scores(score)
        known = self.dataset.truth.known
        return CACHE.of(self.dataset).of_score("outermost", score, lambda: scores.outermost_limits(known))

    def prepare_for_drags(self, score: Score, progress: Progress) -> None:
        """Puts a large dataset's results in bins. That is slow, and changes no call, so only the window asks for it."""
        if len(self.dataset) >= FEWEST_BINNED:
            own = Specimens(self.dataset)
            CACHE.of(self.dataset).of_score("binned", score, lambda: Binned.of(own.scores(score), progress))

    def binned(self, score: Score) -> Binned | None:
        """These entries' results in bins, if they have been prepared."""
        return CACHE.of(self.dataset).find_of_score("binned", score) if self.table is None else None

    def groups(self, column: str, edges: tuple[float, ...]) -> tuple[tuple[str, ...], Ints]:
        """The groups' names, and each entry's index into them or -1."""

        def read() -> tuple[tuple[str, ...], Ints]:
            groups = read_groups(self.dataset, column, edges, self.table)
            rows = self.dataset.table_rows if self.table is None else None
            return groups.names, (groups.codes if rows is None else groups.codes[rows]).astype("b")

        return CACHE.of(self.dataset).get("groups", (column, edges, self.table), read, keep=8)

    def calls(self, rule: Rule) -> Calls:
        """Each entry's call by this rule, from the cache if it is there."""
        kind = "calls", rule.subject
        return CACHE.of(self.dataset).get(kind, (rule, self.table), lambda: rule.call(self), _CALLS_KEPT)

    def crossed(self, cases: Cases, *tests: Calls) -> Crossing:
        """These cases by several tests' calls, from the cache if it is there."""
        return CACHE.of(self.dataset).get("crossed", (cases, tests), lambda: crossed(cases, tests), keep=8)


def _own_scores(score: Score, dataset: Dataset) -> Scores:
    """The dataset's scores, with the scale on which their thresholds are written."""
    scores = score.of(dataset)
    if isinstance(score, Panel):
        return replace(scores, scale=replace(scores.scale, is_fitted_probability=True))
    return scores
