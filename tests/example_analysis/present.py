from rocviewer.analyses.analysis import Analysis
from rocviewer.document.kinds import NUMBER, TEXT
from rocviewer.document.rows import score_cell
from rocviewer.document.tables import ResultColumn, tabulate
from tests.example_analysis.compute import percentiles
from tests.example_analysis.options import PERCENTILE, Percentile


class Percentiles(Analysis):
    key = "percentiles"
    title = "Percentiles"
    purpose = "Type a percentile, such as 95%, to see where it lies in each class."
    options = Percentile
    flags = (PERCENTILE,)

    def tables(self):
        view = self.view
        share = self.chosen(Percentile).share
        limits = {test: view.get(percentiles(view.results, test, share)) for test in view.results.shown}
        columns = [
            ResultColumn("classifier", "Test", TEXT, lambda test: test.name),
            ResultColumn(
                "positive", view.words.classes.positive, NUMBER, lambda test: score_cell(test.scale, limits[test][0])
            ),
            ResultColumn(
                "negative", view.words.classes.negative, NUMBER, lambda test: score_cell(test.scale, limits[test][1])
            ),
        ]
        yield tabulate("By class", columns, limits, key="by_class")
