import errno
import gc
import io
import tempfile

import pandas as pd
import pytest

from rocviewer.core.rules import Cut
from rocviewer.export.workbook import write_workbook
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.project import ReportDetails
from rocviewer.model.study import Threshold
from rocviewer.support.progress import Cancelled
from tests.support import study_from, view_of


@pytest.mark.parametrize("room", [0, 3000, 20_000])
@pytest.mark.parametrize("failure", [Cancelled, KeyboardInterrupt, OSError])
def test_packing_that_stops_leaves_no_cases_and_no_late_complaint(tmp_path, monkeypatch, room, failure):
    class Disk(io.BytesIO):
        def write(self, content):
            if self.tell() + len(content) > room:
                raise failure(errno.ENOSPC, "No space left on device")
            return super().write(content)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Disk() as disk, pytest.raises(failure):
        write_workbook(view_of(study_from([0, 1] * 250, x=range(500))), ReportDetails(), disk)
    gc.collect()  # an archive or a file left open would now complain, which fails the test
    assert list(tmp_path.iterdir()) == []


def test_many_thresholds_list_their_cases_for_the_first_ten_and_say_so():
    thresholds = tuple(Threshold(Cut(">=", float(value))) for value in range(40))
    study = set_thresholds(study_from([0, 1] * 25, x=range(50)), 1, thresholds)
    written = io.BytesIO()
    write_workbook(view_of(study), ReportDetails(), written)
    sheets = pd.read_excel(written, sheet_name=None, engine="calamine")
    assert len(sheets["Cases"]) == 50 * 10
    assert sheets["Thresholds"].threshold.nunique() >= 40
    assert "first 10 thresholds" in sheets["Summary"].to_csv()
