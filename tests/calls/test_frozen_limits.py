"""A threshold that is itself a limit calls a case alike, whatever else its file holds."""

import pytest

from rocviewer.analyses.validation.compute import validated
from tests.calls.test_found_at_random import view_for

ROWS = "yes,<12 yes,20 yes,30 no,<12 no,<12 no,15"
NEW = "yes,<12 yes,<12 yes,25 no,<12 no,14"


@pytest.mark.parametrize("in_validation", ["", " no,8"])
@pytest.mark.parametrize(("in_study", "equivocal"), [("", 0), (" no,8", 3)])
def test_lower_numbers_count_in_the_study_alone(tmp_path, in_study, equivocal, in_validation):
    second = tmp_path / "next.csv"
    second.write_text("\n".join(["Truth,A", *(NEW + in_validation).split()]))
    view = view_for(tmp_path, "Truth,A", ROWS + in_study, "--threshold", "A>=<12", "--validate", str(second))
    validated_threshold = validated(view.results, view.study.datasets[1]).tests[0].in_use
    calls = validated_threshold.specimens.calls(validated_threshold.rule)
    assert calls.equivocal.mask(calls.length).sum() == equivocal
    assert validated_threshold.tally.decided.tp == (1 if equivocal else 3)
