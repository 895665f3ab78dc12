"""The tables that set both cohorts side by side."""

from collections.abc import Sequence

from rocviewer.core import Confusion, Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import predictive_values
from rocviewer.document.common_columns import printed_auc
from rocviewer.document.kinds import INDEX, RATE, TEXT, Typed, Value, metric_kind
from rocviewer.document.people import UNKNOWN, amount_text, is_complete
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.support import formatting

_NONE = "none"


def _part_of_class(counts: Confusion, right: str, wrong: str) -> str:
    part = amount_text(counts, right)
    whole = amount_text(counts, right, wrong)
    return part if whole == UNKNOWN else f"{part} of {whole}"


def _figures(view: View, has_weights: bool) -> dict[str, Value]:
    """One cohort's figures by their names. `has_weights` is whether either has, since both need the same rows."""
    words = view.words
    settings = view.settings
    counts = view.threshold.counts
    metrics = view.threshold.metrics
    equivocal = view.threshold.tally.equivocal
    area = INDEX.text(view.result.auc, "value")
    limits = INDEX.text(view.result.auc, "interval")
    if view.result.auc is None:
        area = limits = UNKNOWN
    prevalence = counts.positives / counts.total if counts.total else None
    figures: dict[str, Value] = {
        "AUC": _NONE if view.result.is_yes_no else area,
        "AUC's interval": _NONE if view.result.is_yes_no else limits,
        "Cases seen": f"{counts.seen.total:,}" if has_weights else _NONE,
        words.groups.tp: _part_of_class(counts, "tp", "fn"),
        words.groups.tn: _part_of_class(counts, "tn", "fp"),
        "Equivocal results seen" if has_weights else "Equivocal results": f"{equivocal:,}" if equivocal else _NONE,
        "Prevalence": prevalence if is_complete(counts) else UNKNOWN,
    }
    population = " in population" if has_weights else " in sample"
    for metric in words.metrics:
        if metric.headline:
            name = words.label(metric) + (population if metric.depends_on_prevalence else "")
            name = metric.label if metric.key == "baseline_accuracy" else name
            figures[name] = Typed(metric_kind(metric, counts), metrics[metric.key])
    if settings.prevalence is not None and not words.is_agreement:
        stated = dict.fromkeys(("ppv", "npv"), Estimate(None))
        if counts.positives and counts.negatives:
            stated = predictive_values(counts, settings.prevalence, settings.confidence)
        for key, estimate in stated.items():
            name = f"{METRICS[key].short_label} at {formatting.level(settings.prevalence)}"
            figures[name] = Typed(metric_kind(METRICS[key]), estimate)
    return figures


def brief_table(pairs: Sequence[tuple[View, View]]) -> ResultTable:
    """Each threshold in a row for each cohort."""
    views = [view for pair in pairs for view in pair]
    words = views[0].words
    has_weights = any(view.dataset.weighting for view in views)
    figures = {view: _figures(view, has_weights) for view in views}
    rates = [words.label(METRICS[key]) for key in ("sensitivity", "specificity")]
    names = [words.groups.tp, rates[0], words.groups.tn, rates[1]]
    if not all(is_complete(view.threshold.counts) for view in views):
        names += [name for name in figures[views[0]] if name.startswith("PPV in")]
    else:
        names += [name for name in figures[views[0]] if name.startswith(("PPV at", "NPV at"))]

    def rule(view: View) -> str:
        return "" if view.is_validation else f"{view.result.name} {view.threshold.text_with_unit}"

    def figure_column(name: str) -> ResultColumn[View]:
        return ResultColumn("", name, RATE, lambda view: figures[view][name], 1.4 if name in rates else 0.85)

    area = "" if all(view.result.is_yes_no for view in views) else "AUC"
    columns: list[ResultColumn[View]] = [
        ResultColumn("", "Positive if", TEXT, rule, 1.4),
        ResultColumn("", "Cohort", TEXT, lambda view: view.cohort, 0.9),
        ResultColumn("", area, INDEX, lambda view: printed_auc(view.result), 1.4),
        *map(figure_column, names),
    ]
    return tabulate(f"Each threshold in both cohorts, with {views[0].interval}s", columns, views)


def cohorts_table(first: View, second: View) -> ResultTable:
    """One threshold's figures, with a column for each cohort. A row that neither has is left out."""
    has_weights = any(view.dataset.weighting for view in (first, second))
    before = _figures(first, has_weights)
    after = _figures(second, has_weights)
    columns: list[ResultColumn[str]] = [
        ResultColumn("", f"With {first.interval}", TEXT, str, 0.3),
        ResultColumn("", first.study.cohort_names.development, RATE, before.__getitem__, 0.35),
        ResultColumn("", first.study.cohort_names.validation, RATE, after.__getitem__, 0.35),
    ]
    names = (name for name in before if (before[name], after[name]) != (_NONE, _NONE))
    return tabulate("Both cohorts' figures", columns, names)
