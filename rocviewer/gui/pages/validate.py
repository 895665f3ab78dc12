"""The one page on which a validation cohort is made, from a second file or from a part of the first."""

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.leader import Leader
from rocviewer.document.blocks import Text
from rocviewer.gui.pages.analysis import AnalysisPage
from rocviewer.model.study import Study

_PURPOSE = "Judge it on other specimens: a second file with the same columns, or a part of this one."


class ValidatePage(AnalysisPage):
    """The validation's page. In a study that a bench job leads, it points to that job's page for the results."""

    id = "validate"

    @override
    def suits(self, leader: type[Leader], study: Study) -> bool:
        return True

    @override
    def _show_results(self, analyses: list[Analysis]) -> None:
        # Beside a bench job, curves say nothing: the job's own page shows either cohort.
        leader = self.session.leader
        if leader is None:
            super()._show_results(analyses)
        elif analyses[0].is_wanted:
            cohort = self.session.study.cohort_names.validation
            self.blocks.show_blocks([Text(f"The results of the {cohort} cohort are under “{leader.title}”.")])
        else:
            self.lack.setText(_PURPOSE)
            self.blocks.show_blocks([])
