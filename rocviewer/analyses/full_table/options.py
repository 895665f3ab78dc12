"""How equivocal results count, and the zone in which a number is one."""

from collections.abc import Sequence
from typing import get_args

from rocviewer.analyses.analysis import Flag
from rocviewer.data.table import folded
from rocviewer.model.edits.study_edits import change_settings, find_test
from rocviewer.model.edits.zone_edits import set_zone
from rocviewer.model.study import CountedAs, Study
from rocviewer.support.errors import InputError, listed, quoted


def _count_as(study: Study, text: str) -> Study:
    if folded(text) not in get_args(CountedAs):
        raise InputError(f"--count-equivocal cannot use {quoted(text)}.", f"It takes {listed(get_args(CountedAs))}.")
    return change_settings(study, equivocal=folded(text))


def _zone(study: Study, words: Sequence[str]) -> Study:
    return set_zone(study, find_test(study, words[0], "--equivocal-zone").id, words[1], words[2], keeps_others=True)


ZONE = Flag(
    "equivocal-zone",
    "results from LOW to below HIGH are equivocal, and HIGH is the first threshold",
    _zone,
    metavar=("COL", "LOW", "HIGH"),
    repeats=True,
)
COUNT_AS = Flag(
    "count-equivocal",
    "the reading that leads page 1 and is judged (default wrong)",
    _count_as,
    metavar="|".join(get_args(CountedAs)),
)
