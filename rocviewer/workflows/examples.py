"""Examples with known answers, run through the real reader, statistics and writers. `EXAMPLES` lists them."""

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
from rocviewer.core.criteria import Criterion
from rocviewer.core.planning import for_margin, positives_for_auc, to_exceed
from rocviewer.core.rate_tests import fisher, mcnemar, tango
from rocviewer.core.risks import calibration
from rocviewer.core.rules import Cut
from rocviewer.core.summaries import Span, average_precision
from rocviewer.data.choice import ColumnChoice, FollowUp, Treat
from rocviewer.data.steps import hits
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.filter import Filter
from rocviewer.data.table import Source
from rocviewer.document.view import export_view
from rocviewer.export.json_form import json_form
from rocviewer.io.atomic import write_all
from rocviewer.model.edits.combination_edits import set_strategy
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.threshold_edits import set_thresholds, type_threshold
from rocviewer.model.figure_plans import FigurePart, FigurePlan
from rocviewer.model.project import Project
from rocviewer.model.results.pairs import compared
from rocviewer.model.results.results import Results, analyse
from rocviewer.model.scores import Panel
from rocviewer.model.study import Address, Settings, Study, Threshold
from rocviewer.workflows.exporting import figure_writer, write_docx, write_pdf
from rocviewer.workflows.opening import open_study
from rocviewer.workflows.projects import read_project, write_project
from rocviewer.workflows.samples import SAMPLES

SOURCES = (
    "Sources: ratings, Hanley and McNeil, Radiology 1982; 143: 29–36. Paired table, Tango, Statistics in Medicine "
    "1998; 17: 891–908. SPECT, Cecil and others, Journal of Clinical Epidemiology 1996; 49: 735–742, corrected by "
    "Begg and Greenes's method. Leukaemia, Freireich and others, Blood 1963; 21: 699–716. Neurologists, Landis and "
    "Koch, Biometrics 1977; 33: 159–174. The lazy screener calls all 100 cases negative, though 10 have the "
    "condition. It and the worked examples are made up, and checked by arithmetic. The other figures are R's (pROC, "
    "prop.test, binom.test, glm, wilcox.test, p.adjust and quantile), or follow from their definitions."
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
_BOTH_RATES = "sensitivity", "specificity"


def _decimal(figure: str, expected: str, *values: float | None) -> tuple[str, str, str]:
    """One or several figures to check, each rounded to as many decimals as the source gives."""
    obtained = []
    for text, value in zip(expected.split(", "), values, strict=True):
        places = len(text.partition(".")[2])
        obtained.append("none" if value is None else f"{value:.{places}f}")
    return figure, expected, ", ".join(obtained)


def _rates(study: Study, *keys: str) -> list[float | None]:
    """These metrics, at the first test's first threshold."""
    metrics = analyse(study).at(Address()).metrics
    return [metrics[key].value for key in keys]


def _typed(text: str, choice: ColumnChoice, encoding: str = "utf-8") -> Study:
    return open_study(Source("example", content=text.encode(encoding)), choice)


def _ratings() -> Figures:
    auc = analyse(SAMPLES["ratings"].open()).tests[0].known_auc
    yield _decimal("AUC, DeLong standard error", "0.893171, 0.03072", auc.value, auc.se)
    smooth = fit_binormal(analyse(SAMPLES["ratings"].open()).tests[0].curve)
    yield _decimal("Binormal AUC", "0.911", None if isinstance(smooth, str) else smooth.auc)


def _ratings_in_other_files() -> Figures:
    areas = []
    for file_name in ("ratings.xlsx", "ratings.sav"):
        source = Source(file_name, resource("verification", file_name))
        results = analyse(open_study(source, ColumnChoice("Truth", scores=("Rating",))))
        areas.append(results.tests[0].known_auc.value)
    yield _decimal("AUC from each", "0.893171, 0.893171", *areas)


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
    yield _decimal("LR+, LR−, kappa", "145.8, 0.138, 0.894", *_rates(study, "lr_positive", "lr_negative", "kappa"))


def _lazy_screener() -> Figures:
    study = _typed("Truth,Smear\n" + "1,0\n" * 10 + "0,0\n" * 90, ColumnChoice("Truth", scores=("Smear",)))
    study = type_threshold(study, Address(), ">", "0.5")
    yield _decimal("Accuracy, sensitivity", "0.900, 0.000", *_rates(study, "accuracy", "sensitivity"))


def _partly_verified() -> Figures:
    text = "CAD,SPECT,Cases\n1,1,195\n0,1,232\n,1,996\n1,0,5\n0,0,39\n,0,1221\n"
    study = _typed(text, ColumnChoice("CAD", scores=("SPECT",), count="Cases", verified_by=("SPECT",)))
    yield _decimal("Corrected sensitivity, specificity", "0.8188629, 0.592", *_rates(study, *_BOTH_RATES))


def _screening() -> Figures:
    study = SAMPLES["screening"].open()
    results = analyse(study)
    comparison = compared(results).get()
    joint = comparison.joint.chi2 if comparison.joint else None
    yield _decimal("Paired DeLong z, joint χ²", "3.813007, 44.867", comparison.pairs[2].difference.z, joint)
    curve = results.tests[0].curve
    area = Span("spec", 0.9).area(curve.tp, curve.fp)
    yield _decimal("Partial AUC, average precision", "0.06125, 0.68308", area, average_precision(curve))
    # 108 of 120 found and 246 of 1,080 false alarms at 2%: 0.018 / (0.018 + 0.98 × 246 / 1080)
    stated = results.thresholds[0].at_prevalence or {}
    slope = calibration(results.tests[1].curve, 1, 0.95, "wilson").slope
    yield _decimal("PPV at 2%, calibration slope", "0.07462, 0.94844", stated["ppv"].value, slope.value)
    criteria = Criterion("youden"), Criterion("cost", 5), Criterion("sure-sens", 0.9)
    choosing = set_thresholds(replace(study, settings=Settings()), 1, map(Threshold, criteria))
    chosen = (threshold.cut.value for threshold in analyse(choosing).tests[0].thresholds)
    yield _decimal("Thresholds: Youden, cost, promise", "45.0, 49.5, 34.4", *chosen)


def _tables() -> Figures:
    yield _decimal("Fisher's tea p, McNemar's (3, 12)", "0.4857, 0.035156", fisher(3, 4, 1, 4), mcnemar(3, 12))
    yield _decimal("Tango's 90% limit, 0 and 1 of 44", "-0.096", tango(0, 1, 44, 0.9).low)


def _answer(study: Study) -> Json:
    return json_form(export_view(analyse(study)))


def _combined() -> Figures:
    study = SAMPLES["markers"].open().choosing(DescribedColumns(("Age",)))
    answer = _answer(study)
    panel = answer["classifiers"][2]
    fit = answer["panels"][0]["terms"][0]["coefficient"], panel["calibration"]["brier"]
    yield _decimal("Panel: coefficient of ln(A), Brier", "1.943485, 0.089510", *fit)
    uses = panel["net_benefit"][2]["test"], answer["strategies"][0]["tp"]
    yield _decimal("Net benefit at 20%, found by either", "0.272917, 102", *uses)
    yield _decimal("Screening: q of the third", "0.000444715", answer["screen"][2]["q"])
    sites = answer["group_comparisons"][0]["z"], answer["classifiers"][0]["adjusted_auc"]["value"]
    yield _decimal("Between sites: z, adjusted AUC", "-0.6177, 0.797118", *sites)
    clustered = analyse(replace(study, settings=Settings(cluster="Age")))
    by_age = answer["description"][0]["positive"]["q3"], clustered.tests[0].known_auc.se
    yield _decimal("Age: upper quartile, clustered SE", "71, 0.024813", *by_age)


def _prepared() -> Figures:
    source = Source("example", resource("samples", SAMPLES["markers"].file_name))
    steps = Compute("Ratio", "[Marker A] / [Marker B]"), Filter("Age >= 50")
    study = open_study(source, ColumnChoice("Diagnosis", ("Cancer",), scores=("Ratio",)), steps=steps)
    yield _decimal("AUC of a ratio, from age 50", "0.538389", analyse(study).tests[0].known_auc.value)


def _verdict() -> Figures:
    text = "Old,New,Cases\npos,pos,44\npos,neg,7\nneg,pos,1\nneg,neg,168\n"
    study = _typed(text, ColumnChoice("Old", scores=("New",), count="Cases"))
    outcomes = []
    for criterion in ("ppa.low>=74%", "ppa.low>=75%"):
        passed = _answer(requiring(study, parse_requirement(criterion)))["acceptance"]["passed"]
        outcomes.append("met" if passed else "not met")
    yield "Lower limit ≥ 74%, ≥ 75%", "met, not met", ", ".join(outcomes)


def _grades() -> Figures:
    table = ((38, 5, 0, 1), (33, 11, 3, 0), (10, 14, 5, 6), (3, 7, 3, 10))
    rows = "".join(f"{old},{new},{cases}\n" for new, row in enumerate(table) for old, cases in enumerate(row))
    study = _typed(f"Old,New,Cases\n{rows}", ColumnChoice("Old", scores=("New",), count="Cases", is_graded=True))
    kappa = _answer(with_grading(study))["classifiers"][0]["graded"]["weighted_kappa"]
    yield _decimal("Weighted kappa", "0.3797", kappa["value"])


def _planned() -> Figures:
    yield _decimal("Obuchowski's size for AUC 0.73", "29.67", positives_for_auc(0.73, 1.7, 0.95, 0.95))
    sizes = for_margin(0.9, 0.05, 0.95), to_exceed(0.9, 0.8, 0.8**0.5, 0.95)
    yield _decimal("90% within ±5%, two above 80%", "196, 143", *sizes)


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
    probit = _answer(HIT_RATE.apply(study, True))["classifiers"][0]["hit_rate"]
    yield _decimal("C50, C95 of the probit curve", "4.85, 11.905", probit["c50"]["value"], probit["c95"]["value"])


def _lots() -> Figures:
    """Passing and Bablok's shifted median of all slopes, worked out in R."""
    line = _answer(SAMPLES["lots"].open())["classifiers"][0]["transfer"]
    yield _decimal(
        "Passing–Bablok slope, new cut-off", "1.126132, 15.6675", line["slope"]["value"], line["equivalent"]["value"]
    )


def _weighted_figures(study: Study) -> list[float | None]:
    """Sensitivity and specificity from a result of 6 up, and the AUC."""
    study = type_threshold(study, Address(), ">=", "6")
    return [*_rates(study, *_BOTH_RATES), analyse(study).tests[0].known_auc.value]


def _sampled() -> Figures:
    """3 of 8 people, 18 of 20, and (1 × 20 + 2 × 18 + 5 × 8) / (8 × 20)."""
    text = "Truth,Result,Weight\n1,9,1\n1,7,2\n1,3,5\n0,8,2\n0,4,10\n0,2,8\n"
    study = _typed(text, ColumnChoice("Truth", scores=("Result",), weight="Weight"))
    yield _decimal("Sensitivity, specificity, AUC", "0.375, 0.900, 0.600", *_weighted_figures(study))


def _followed() -> Figures:
    """Two of the 12 still followed are lost at 5 months, so each of the other ten stands for 1.2.

    That gives 5.4 of 6.4 people, 8.4 of 10.6, and (5.4 × 10.6 + 1 × 6) / (6.4 × 10.6).
    """
    text = (
        "Outcome,Months,Result,Cases\nRelapse,2,9,3\nRelapse,3,4,1\nDeath,4,7,1\nWell,5,3,2\n"
        "Relapse,7,8,2\nWell,12,2,5\nWell,14,6,1\nRelapse,15,5,2\n"
    )
    follow_up = FollowUp("Months", 10, ("Death",))
    study = _typed(text, ColumnChoice("Outcome", ("Relapse",), scores=("Result",), count="Cases", follow_up=follow_up))
    yield _decimal("Sensitivity, specificity, AUC", "0.844, 0.792, 0.932", *_weighted_figures(study))


def _equivocal() -> Figures:
    """85 of 100 are called rightly. Five positives and three negatives are equivocal."""
    text = "Truth,Result,Cases\n1,pos,40\n1,unsure,5\n1,neg,5\n0,pos,2\n0,unsure,3\n0,neg,45\n"
    treats = (Treat("unsure", "equivocal"),)
    study = _typed(text, ColumnChoice("Truth", scores=("Result",), count="Cases", treats=treats))
    accuracies = []
    for counted_as in ("wrong", "positive", "negative", "left-out"):
        accuracies += _rates(replace(study, settings=Settings(equivocal=counted_as)), "accuracy")
    yield _decimal("Accuracy, counted in four ways", "0.85, 0.90, 0.88, 0.92", *accuracies)


def _strategies() -> Figures:
    """A is positive from 8, and a reflex asks B from 4 up to there. They find 4 + 1 + 8 + 16, 4, and 4 + 1 + 8."""
    text = "Truth,A,B,Cases\n1,9,1,4\n1,9,0,1\n1,5,1,8\n1,5,0,2\n1,1,1,16\n1,1,0,32\n0,1,0,50\n0,9,1,1\n"
    study = _typed(text, ColumnChoice("Truth", scores=("A", "B"), count="Cases"))
    study = set_thresholds(study, 1, (Threshold(Cut(">=", 8)), Threshold(Cut(">=", 4))))
    for rule in ("either", "both", "reflex"):
        study = set_strategy(study, rule, 1, 2)
    found = (test.in_use.counts.tp for test in analyse(study).tests[2:])
    yield _decimal("Found by either, both, reflex", "29, 4, 13", *found)


def _separated() -> Figures:
    """For one yes/no term, Firth's method adds a half to each cell: ln(6.5 × 8.5 / (2.5 × 0.5))."""
    study = _typed("Truth,Sign\n" + "1,1\n" * 6 + "1,0\n" * 2 + "0,0\n" * 8, ColumnChoice("Truth", scores=("Sign",)))
    panel = set_panel(study, "Panel", ("Sign",)).tests[1].score
    yield _decimal("Firth's coefficient", "3.7887", panel.coefficients[1] if isinstance(panel, Panel) else None)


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
    "Rating table, Excel and SPSS": _ratings_in_other_files,
    "Counts, with decimal commas": _intervals,
    "The lazy screener": _lazy_screener,
    "SPECT, partly verified": _partly_verified,
    "Simulated screening sample": _screening,
    "Simulated markers sample": _combined,
    "The same, after two steps": _prepared,
    "Small tables": _tables,
    "Leukaemia, with losses": _remissions,
    "Finney's rotenone (1971)": _rotenone,
    "Two neurologists' grades": _grades,
    "Simulated reagent lots": _lots,
    "Worked: sampling weights": _sampled,
    "Worked: an outcome in time": _followed,
    "Worked: equivocal results": _equivocal,
    "Worked: strategies": _strategies,
    "Worked: separated classes": _separated,
    "A verdict on 44 of 51": _verdict,
    "A planned study": _planned,
    "Rating table, saved and opened": _saved,
    "Rating table, read from PDF": _report,
    "Rating table, for a manuscript": _manuscript,
}
