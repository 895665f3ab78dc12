"""How equivocal results count, and the zone in which a number is one."""

from collections.abc import Sequence
from typing import get_args

from rocviewer.analyses.analysis import Flag
from rocviewer.core.calls import CountedAs
from rocviewer.data.table import folded
from rocviewer.model.edits.study_edits import change_settings, find_test
from rocviewer.model.edits.zone_edits import add_zoned_threshold
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, listed, quoted


def _count_as(study: Study, text: str) -> Study:
    if folded(text) not in get_args(CountedAs):
        raise InputError(f"--count-equivocal cannot use {quoted(text)}.", f"It takes {listed(get_args(CountedAs))}.")
    return change_settings(study, equivocal=folded(text))


def _zone(study: Study, words: Sequence[str]) -> Study:
    name, low, high = words
    return add_zoned_threshold(study, find_test(study, name, "--equivocal-zone").id, low, high)


ZONE = Flag(
    "equivocal-zone",
    "results from LOW to below HIGH are equivocal, and HIGH is the threshold in use",
    _zone,
    metavar=("COL", "LOW", "HIGH"),
    repeats=True,
)
COUNT_AS = Flag(
    "count-equivocal",
    "how equivocal calls count in every figure at a threshold (default wrong)",
    _count_as,
    metavar="|".join(get_args(CountedAs)),
)
