"""Published examples, run through the real reader, statistics and PDF writer. Each is a function in `EXAMPLES`."""

import io
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rocviewer.analyses.analysis import Json
from rocviewer.analyses.description.options import DescribedColumns
from rocviewer.analyses.graded.options import with_grading
from rocviewer.analyses.hit_rate.options import HIT_RATE
from rocviewer.analyses.verdict.options import parse_requirement, requiring
from rocviewer.assets import resource
from rocviewer.core.binormal import fit_binormal
from rocviewer.core.planning import for_margin, positives_for_auc, to_exceed
from rocviewer.core.rate_tests import fisher, mcnemar, tango
from rocviewer.core.summaries import Span
from rocviewer.data.choice import ColumnChoice, FollowUp
from rocviewer.data.steps import hits
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.filter import Filter
from rocviewer.data.table import Source
from rocviewer.document.view import export_view
from rocviewer.export.json_form import json_form
from rocviewer.io.atomic import write_all
from rocviewer.model.edits.threshold_edits import type_threshold
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.project import Project
from rocviewer.model.results.pairs import compared
from rocviewer.model.results.results import Results, analyse
from rocviewer.model.study import Address, Settings, Study
from rocviewer.workflows.exporting import figure_writer, write_docx, write_pdf
from rocviewer.workflows.opening import open_study
from rocviewer.workflows.projects import read_project, write_project
from rocviewer.workflows.samples import SAMPLES

SOURCES = (
    "The rating table and its binormal AUC are from Hanley and McNeil, Radiology 1982; 143: 29–36, and the paired "
    "table from Tango, Statistics in Medicine 1998; 17: 891–908. The SPECT counts are from Cecil and others, "
    "Journal of Clinical Epidemiology 1996; 49: 735–742, corrected by Begg and Greenes's method. The leukaemia data "
    "are from Freireich and others, Blood 1963; 21: 699–716, and the neurologists' from Landis and Koch, "
    "Biometrics 1977; 33: 159–174. The lazy screener calls all of 100 cases negative, "
    "of which 10 have the condition. The other figures are R's (pROC, prop.test, binom.test, glm, wilcox.test, "
    "p.adjust and quantile), or follow from their definitions."
)


@dataclass(frozen=True)
class Check:
    """One figure of an example, as its source gives it and as this installation does."""

    example: str
    figure: str
    expected: str
    obtained: str

    @property
    def passed(self) -> bool:
        """Whether the figure came out exactly as expected."""
        return self.expected == self.obtained


Figures = Iterator[tuple[str, str, str]]  # the figure's name, expected, obtained


def _decimal(figure: str, expected: str, value: float | None) -> tuple[str, str, str]:
    """A figure to check, with its value rounded to as many decimals as the source gives."""
    places = len(expected.partition(".")[2])
    return figure, expected, "none" if value is None else f"{value:.{places}f}"


def _typed(text: str, choice: ColumnChoice, encoding: str = "utf-8") -> Study:
    return open_study(Source("example", content=text.encode(encoding)), choice)


def _ratings() -> Figures:
    auc = analyse(SAMPLES["ratings"].open()).tests[0].known_auc
    yield _decimal("AUC", "0.893171", auc.value)
    yield _decimal("DeLong standard error", "0.03072", auc.se)
    smooth = fit_binormal(analyse(SAMPLES["ratings"].open()).tests[0].curve)
    yield _decimal("Binormal AUC", "0.911", None if isinstance(smooth, str) else smooth.auc)


def _ratings_in(file_name: str) -> Callable[[], Figures]:
    def figures() -> Figures:
        source = Source(file_name, resource("verification", file_name))
        results = analyse(open_study(source, ColumnChoice("Truth", scores=("Rating",))))
        yield _decimal("AUC", "0.893171", results.tests[0].known_auc.value)

    return figures


def _interval(results: Results, key: str) -> str:
    estimate = results.at(Address()).metrics[key]
    return "none" if estimate.low is None or estimate.high is None else f"{100 * estimate.low:.1f}–{estimate.high:.1%}"


def _intervals() -> Figures:
    text = "Gerät 2\nTruth;Result;Cases\npos;2,5;44\npos;<0,5;7\nneg;2,5;1\nneg;<0,5;168\n"
    study = _typed(text, ColumnChoice("Truth", scores=("Result",), count="Cases"), "cp1252")
    yield "Wilson interval, 44 of 51", "74.3–93.2%", _interval(analyse(study), "sensitivity")
    yield "Wilson interval, 168 of 169", "96.7–99.9%", _interval(analyse(study), "specificity")
    exact = analyse(replace(study, settings=Settings(interval="exact")))
    yield "Exact interval, 44 of 51", "73.7–94.3%", _interval(exact, "sensitivity")


def _lazy_screener() -> Figures:
    study = _typed("Truth,Smear\n" + "1,0\n" * 10 + "0,0\n" * 90, ColumnChoice("Truth", scores=("Smear",)))
    metrics = analyse(type_threshold(study, Address(), ">", "0.5")).at(Address()).metrics
    yield _decimal("Accuracy", "0.900", metrics["accuracy"].value)
    yield _decimal("Sensitivity", "0.000", metrics["sensitivity"].value)


def _partly_verified() -> Figures:
    text = "CAD,SPECT,Cases\n1,1,195\n0,1,232\n,1,996\n1,0,5\n0,0,39\n,0,1221\n"
    study = _typed(text, ColumnChoice("CAD", scores=("SPECT",), count="Cases", verified_by=("SPECT",)))
    metrics = analyse(study).at(Address()).metrics
    yield _decimal("Corrected sensitivity", "0.8188629", metrics["sensitivity"].value)
    yield _decimal("Corrected specificity", "0.592", metrics["specificity"].value)


def _screening() -> Figures:
    results = analyse(SAMPLES["screening"].open())
    yield _decimal("Paired DeLong z", "3.813007", compared(results).get().pairs[2].difference.z)
    curve = results.tests[0].curve
    yield _decimal("Partial AUC, specificity ≥ 90%", "0.06125", Span("spec", 0.9).area(curve.tp, curve.fp))
    yield _decimal("McNemar p, 3 against 12", "0.035156", mcnemar(3, 12))
    # 108 of 120 found and 246 of 1,080 false alarms at 2%: 0.018 / (0.018 + 0.98 × 246 / 1080)
    stated = results.thresholds[0].at_prevalence or {}
    yield _decimal("PPV at 2% prevalence", "0.07462", stated["ppv"].value)


def _tables() -> Figures:
    yield _decimal("Fisher's p, the lady tasting tea", "0.4857", fisher(3, 4, 1, 4))
    yield _decimal("Tango's 90% limit, 0 and 1 of 44", "-0.096", tango(0, 1, 44, 0.9).low)


def _answer(study: Study) -> Json:
    return json_form(export_view(analyse(study)))


def _combined() -> Figures:
    study = SAMPLES["markers"].open().choosing(DescribedColumns(("Age",)))
    answer = _answer(study)
    panel = answer["classifiers"][2]
    yield _decimal("Panel: coefficient of ln(A)", "1.943485", answer["panels"][0]["terms"][0]["coefficient"])
    yield _decimal("Panel: Brier score", "0.089510", panel["calibration"]["brier"])
    yield _decimal("Panel: net benefit at 20%", "0.272917", panel["net_benefit"][2]["test"])
    yield _decimal("Either marker: true positives", "102", answer["strategies"][0]["tp"])
    yield _decimal("Screening: q of the third", "0.000444715", answer["screen"][2]["q"])
    yield _decimal("Upper quartile of age", "71", answer["description"][0]["positive"]["q3"])
    clustered = analyse(replace(study, settings=Settings(cluster="Age")))
    yield _decimal("Standard error under clusters", "0.024813", clustered.tests[0].known_auc.se)


def _prepared() -> Figures:
    source = Source("example", resource("samples", SAMPLES["markers"].file_name))
    steps = Compute("Ratio", "[Marker A] / [Marker B]"), Filter("Age >= 50")
    study = open_study(source, ColumnChoice("Diagnosis", ("Cancer",), scores=("Ratio",)), steps=steps)
    yield _decimal("AUC of a ratio, from age 50", "0.538389", analyse(study).tests[0].known_auc.value)


def _verdict() -> Figures:
    text = "Old,New,Cases\npos,pos,44\npos,neg,7\nneg,pos,1\nneg,neg,168\n"
    study = _typed(text, ColumnChoice("Old", scores=("New",), count="Cases"))
    for criterion, expected in (("ppa.low>=74%", "met"), ("ppa.low>=75%", "not met")):
        passed = _answer(requiring(study, parse_requirement(criterion)))["acceptance"]["passed"]
        yield f"Lower limit ≥ {criterion[-3:]}, 44 of 51", expected, "met" if passed else "not met"


def _grades() -> Figures:
    table = ((38, 5, 0, 1), (33, 11, 3, 0), (10, 14, 5, 6), (3, 7, 3, 10))
    rows = "".join(f"{old},{new},{cases}\n" for new, row in enumerate(table) for old, cases in enumerate(row))
    study = _typed(f"Old,New,Cases\n{rows}", ColumnChoice("Old", scores=("New",), count="Cases", is_graded=True))
    kappa = _answer(with_grading(study))["classifiers"][0]["graded"]["weighted_kappa"]
    yield _decimal("Weighted kappa", "0.3797", kappa["value"])


def _planned() -> Figures:
    yield _decimal("Obuchowski's size for AUC 0.73", "29.67", positives_for_auc(0.73, 1.7, 0.95, 0.95))
    yield "Cases for 90% within ±5%", "196", str(for_margin(0.9, 0.05, 0.95))
    yield "Two rates of 90% above 80%", "143", str(to_exceed(0.9, 0.8, 0.8**0.5, 0.95))


def _manuscript() -> Figures:
    from docx import Document

    from rocviewer.render.figure_files import picture_width

    project = Project((SAMPLES["ratings"].open(),))
    written = io.BytesIO()
    picture = io.BytesIO()
    write_docx(project, written)
    expected = "0.893 (0.812–0.940)"
    texts = (" ".join(paragraph.text.split()) for paragraph in Document(written).paragraphs)
    is_printed = any(expected in text for text in texts)
    yield "AUC in the Word file", expected, expected if is_printed else "none"
    view = export_view(analyse(project.current))
    figure_writer(view, FigurePlan((FigurePart("roc"),), width_mm=127), Path("example.tiff"))(picture)
    yield _decimal("Pixels across a TIFF of 5 inches", "1500", picture_width(picture.getvalue()))


def _remissions() -> Figures:
    """Freireich's 21 children on 6-MP. The weighted prevalence is one less Kaplan and Meier's estimate."""
    weeks = {1: (6, 6, 6, 7, 10, 13, 16, 22, 23), 0: (6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35)}
    rows = "".join(f"{relapsed},{week},0\n" for relapsed, times in weeks.items() for week in times)
    choice = ColumnChoice("Relapse", scores=("Test",), follow_up=FollowUp("Weeks", 23))
    curve = analyse(_typed(f"Relapse,Weeks,Test\n{rows}", choice)).tests[0].curve
    yield _decimal("In remission at 23 weeks", "0.448", curve.negatives / (curve.positives + curve.negatives))


def _rotenone() -> Figures:
    """Finney's aphids, killed and sprayed at five concentrations."""
    text = "Dose,Killed\n10.2,44/50\n7.7,42/49\n5.1,24/46\n3.8,16/48\n2.6,6/50\n0,0/49\n"
    choice = ColumnChoice(hits.RESULT, scores=("Dose",), count=hits.COUNT)
    study = open_study(Source("example", content=text.encode()), choice, steps=(hits.Hits("Killed"),))
    answer = _answer(HIT_RATE.apply(study, True))
    yield _decimal("C50 of the probit curve", "4.85", answer["classifiers"][0]["hit_rate"]["c50"]["value"])


def _saved() -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "example.rocv")
        write_all([(path, partial(write_project, Project((SAMPLES["ratings"].open(),))))])
        yield _decimal("AUC", "0.893171", analyse(read_project(path).current).tests[0].known_auc.value)


def _report() -> Figures:
    from pypdf import PdfReader  # slow to import, and only needed here

    written = io.BytesIO()
    write_pdf(Project((SAMPLES["ratings"].open(),)), written)
    text = "".join(PdfReader(written).pages[0].extract_text().split())
    for figure, expected in (("AUC on page 1", "0.893 (0.812–0.940)"), ("Threshold on page 1", "≥ Probably abnormal")):
        yield figure, expected, expected if expected.replace(" ", "") in text else "not found"


EXAMPLES: dict[str, Callable[[], Figures]] = {
    "Rating table, from CSV": _ratings,
    "Rating table, from Excel": _ratings_in("ratings.xlsx"),
    "Rating table, from SPSS": _ratings_in("ratings.sav"),
    "Counts, with decimal commas": _intervals,
    "The lazy screener": _lazy_screener,
    "SPECT, partly verified": _partly_verified,
    "Simulated screening sample": _screening,
    "Simulated markers sample": _combined,
    "The same, computed and filtered": _prepared,
    "Published tables": _tables,
    "Leukaemia, with losses": _remissions,
    "Finney's rotenone (1971)": _rotenone,
    "Two neurologists' grades": _grades,
    "A verdict": _verdict,
    "A planned study": _planned,
    "Rating table, saved and reopened": _saved,
    "Rating table, read back from PDF": _report,
    "Rating table, for a manuscript": _manuscript,
}
