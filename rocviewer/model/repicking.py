"""A panel's terms in each fold or resample, where its markers were picked by screening the same cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.bootstrap import Tick
from rocviewer.core.cases import Cases
from rocviewer.core.reranking import rankings
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.syntax import with_columns_replaced
from rocviewer.data.table import folded
from rocviewer.data.terms import Term, read_term
from rocviewer.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Repicker:
    """Ranks the markers again in each round, and gives the panel those that have the ranks of its own."""

    dataset: Dataset
    entries: Ints  # in the dataset
    cases: Cases  # one for each of those
    markers: Mapping[str, Floats]  # each with a result for every row of the table
    formulas: Sequence[str]
    picked: Sequence[str]  # the panel's columns that are among the markers

    def __call__(self, draws: Ints, tick: Tick) -> Iterator[Floats]:
        """The panel's terms in each round of the draws, with a row for each coefficient."""
        names = list(self.markers)
        places = {folded(name): place for place, name in enumerate(names)}
        with_all_cases = np.vstack([np.ones_like(draws[0]), draws])
        original, *rounds = self._rankings(with_all_cases, tick)
        ranks = {name: int(np.argmax(original == places[name])) for name in map(folded, self.picked)}
        for ranking in rounds:
            stand_ins = {name: names[ranking[rank]] for name, rank in ranks.items()}
            formulas = (with_columns_replaced(formula, stand_ins) for formula in self.formulas)
            yield np.vstack([self._values(formula) for formula in formulas])

    def _rankings(self, draws: Ints, tick: Tick) -> Ints:
        rows = self.dataset.rows_in_table(self.entries)
        return rankings(list(self.markers.values()), rows, self.cases, draws, tick)

    def _values(self, formula: str) -> Floats:
        """A row for each of the term's coefficients, with NaN for a case that lacks it."""
        dataset = self.dataset
        rows = dataset.rows_with_truth()
        try:
            cells = read_term(Term(formula), dataset.table, rows, dataset.choice.treats, dataset.history)
            parts = cells.with_levels(rows & cells.is_known).numbers()
        except InputError:
            # A formula may make no sense of the marker that stands in, and the round then has no panel.
            return np.full((1, len(self.cases)), np.nan)
        return np.array(parts)[:, dataset.rows_in_table(self.entries)]
