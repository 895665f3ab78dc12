"""A simulated laboratory: an analyser's long export, and the cultures from another system."""

import numpy as np

from tests.preparing.tables import text_of


class Month:
    def __init__(self, folder, name="may", seed=1, first=100):
        random = np.random.default_rng(seed)
        self.ids = [f"{number:05}" for number in range(first, first + 60)]
        self.truth = dict(zip(self.ids[:57], (random.random(57) < 0.4).tolist(), strict=True))
        self.sites = {case: ("North", "South")[place % 2] for place, case in enumerate(self.ids)}
        self.values = {
            test: {case: round(random.normal(10 + 3 * self.truth.get(case, 0), 2), 1) for case in self.ids}
            for test in ("CRP", "PCT")
        }
        rows = [
            (case, test, values[case], self.sites[case]) for case in self.ids for test, values in self.values.items()
        ]
        self.results = folder / f"{name}.csv"
        self.cultures = folder / f"{name}-cultures.csv"
        self.results.write_text(text_of(["Specimen", "Analyte", "Result", "Site"], rows))
        cultures = [(int(case), "positive" if ill else "negative") for case, ill in self.truth.items()]
        self.cultures.write_text(text_of(["Lab no", "Culture"], [*cultures[::-1], (9, "negative")]))

    def cases(self, test, keep=lambda _: True):
        """The truth and the scores of the specimens that have a culture."""
        kept = [case for case in self.truth if keep(case)]
        return [self.truth[case] for case in kept], [self.values[test][case] for case in kept]
