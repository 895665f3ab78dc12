import gc
import tracemalloc
import weakref
from dataclasses import dataclass, replace

import numpy as np
import pytest

from rocviewer.data.dataset import Scores
from rocviewer.data.scale import Scale
from rocviewer.export.json_form import json_form
from rocviewer.model import cache, study
from rocviewer.model.edits import study_edits
from rocviewer.model.project import Project
from rocviewer.model.results.results import analyse
from rocviewer.model.scores import Score
from rocviewer.model.strategy import SCORE_KINDS
from rocviewer.workflows.projects import read_project, write_project
from tests.support import pairwise_auc, study_from, view_of


def test_the_undo_history_keeps_no_results(monkeypatch):
    cases = 20_000
    monkeypatch.setattr(cache, "_SPARE_SCORES", cases)
    history = [study_from([0, 1] * (cases // 2), x=range(cases))]

    def bytes_after(swaps):
        for _ in range(swaps):
            history.append(study_edits.swap_labels(history[-1]))
            analyse(history[-1])
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        # One curve takes 24 bytes a case, so twenty swaps that each kept theirs would take 480.
        assert -bytes_after(3) + bytes_after(20) < 24 * cases
    finally:
        tracemalloc.stop()


def test_results_in_use_are_never_dropped(monkeypatch):
    monkeypatch.setattr(cache, "_SPARE_SCORES", 0)
    first = study_from([0, 1], x=[1, 2])
    results = analyse(first)
    analyse(study_edits.swap_labels(first))
    assert analyse(first).tests[0].curve is results.tests[0].curve
    curve = weakref.ref(results.tests[0].curve)
    del results
    analyse(study_edits.swap_labels(first))
    gc.collect()
    assert curve() is None


@dataclass(frozen=True)
class Product(Score):
    left: str
    right: str
    columns = property(lambda self: (self.left, self.right))
    text = property(lambda self: f"{self.left} × {self.right}")

    def fits(self, dataset):
        return set(self.columns) <= set(dataset.scores)

    def of_rows(self, study, table):
        return Scores(np.multiply(*(table.column(name).numbers for name in self.columns)), Scale())

    def of(self, dataset):
        return Scores(np.multiply(*(dataset.scores[name].values for name in self.columns)), Scale())


def test_a_score_need_not_be_a_column(monkeypatch, tmp_path):
    monkeypatch.setitem(SCORE_KINDS, "product", Product)
    truth = [0, 0, 0, 1, 1, 1]
    a = [1, 5, 2, 3, 4, 2]
    b = [4, 1, 3, 2, 2, 1]
    plain = study_from(truth, a=a, b=b)
    with (tmp_path / "a.rocv").open("wb") as stream:
        write_project(
            Project((replace(plain, tests=(*plain.tests, study.Test(3, "Both", Product("a", "b")))),)), stream
        )
    result = json_form(view_of(read_project(tmp_path / "a.rocv").current))
    assert result["classifiers"][2]["auc"]["value"] == pytest.approx(pairwise_auc(truth, np.multiply(a, b).tolist()))
    assert len(result["comparisons"]) == 3
