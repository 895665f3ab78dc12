"""What became of the rows that were read: the flow diagram, and the table of those left out."""

from collections import Counter
from itertools import groupby

from rocviewer.core.calls import Call
from rocviewer.data.dataset import Dataset, LeftOut
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude, exclusions, filtered_out, left_out_of_validation
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.document.blocks import Flow
from rocviewer.document.kinds import COUNT, TEXT
from rocviewer.document.phrases import printable
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.notices import not_stood_for
from rocviewer.support.errors import listed
from rocviewer.support.formatting import counted

_LONGEST_STEP = 200


def flow_of_cases(view: View) -> Flow:
    """The flow diagram, from the file to the four cells of the active threshold's matrix."""
    dataset = view.dataset
    result = view.result
    classes = view.words.classes
    tally = view.threshold.tally
    without_result = (group for group in result.scores.left_out if group.kind != "equivocal")
    groups = (*dataset.truth.left_out, *without_result, *view.threshold.ungrouped)
    reasons = [f"{dataset.size_of(group.cases):,} × {group.why(view.words.is_agreement)}" for group in groups]
    valid = Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE
    total = sum(map(tally.count, valid))

    def called(call: Call) -> Flow:
        sides = Flow(f"{classes.positive}\n{tally.ill[call]:,}"), Flow(f"{classes.negative}\n{tally.well[call]:,}")
        return Flow(f"Test {call.text}: {tally.count(call):,}", sides)

    calls = tuple(called(call) for call in valid if tally.count(call) or call != Call.EQUIVOCAL)
    analysed = Flow(f"Analysed for {result.name} at {view.threshold.text_with_unit}: {total:,}", calls)
    left_out = f"Left out: {dataset.total - total:,}\n{listed(reasons, 4)}" if reasons else ""
    if reasons and len(not_stood_for(dataset)) < len(dataset.truth.left_out):
        # Those whom the weights stand for still count.
        left_out = f"Not among the cases seen: {dataset.total - total:,}\n{listed(reasons, 4)}"
    boxes = [*_before_setting_aside(view), *_prepared(dataset)]
    rows = len(dataset.table) if dataset.table_rows is None or dataset.choice.groups else len(dataset)
    last_text, _ = boxes[-1]
    if dataset.total != rows:
        last_text += f", for {counted(dataset.total, 'case')}"
    boxes[-1] = last_text, left_out
    for text, lost in reversed(boxes):
        analysed = Flow(text, (analysed,), lost)
    return analysed


def _before_setting_aside(view: View) -> list[tuple[str, str]]:
    """A box for the validation cohort's cases that were left out, since the steps belong to the other cohort."""
    if view.development is None or view.development.dataset.set_aside is None:
        return []
    whole = view.development.dataset
    is_lost = left_out_of_validation(whole)
    reasons = Counter(
        step.reason or "" for step, effect in exclusions(whole.preparation) for _ in effect.rows[is_lost[effect.rows]]
    )
    if not reasons:
        return []
    eligible = f"Meant for validation: {counted(len(view.dataset) + reasons.total(), 'row')}"
    return [(eligible, _for_reasons(reasons))]


def _for_reasons(reasons: Counter[str]) -> str:
    commonest = listed([f"{times:,} × {_brief(text)}" for text, times in reasons.most_common()], 3)
    return f"Left out for a stated reason: {reasons.total():,}\n{commonest}"


def _box_key(step: object) -> object:
    """What is equal for neighbouring steps that share a box. Any other step gets a key that equals no other."""
    return type(step) if isinstance(step, Correct | Exclude) else object()


def _prepared(dataset: Dataset) -> list[tuple[str, str]]:
    """A box for the file and for each step, with what drops out after it. Corrections and exclusions share one."""
    first = dataset.first_table
    done = list(dataset.preparation.done()) if dataset.preparation else []
    if not done and dataset.table_rows is not None and not dataset.choice.groups:
        # It is only a part of its table, and the steps belong to the other cohort.
        return [(f"Set aside for validation: {counted(len(dataset), 'row')}", "")]
    if not done:
        return [(f"Read: {counted(len(first), 'row')}", "")]
    boxes = [(f"Read {first.source.name}: {counted(len(first), 'row')}", "")]

    def drop(lost: str, remaining: int) -> None:
        boxes[-1] = boxes[-1][0], lost
        boxes.append((f"Remaining: {counted(remaining, 'row')}", ""))

    if first.non_case_rows:
        kinds_of_row = listed(list(dict.fromkeys(first.non_case_rows.values())))
        drop(f"No cases: {len(first.non_case_rows):,}\n{kinds_of_row}", len(first) - len(first.non_case_rows))
    for kind, pairs in groupby(done, key=lambda pair: _box_key(pair[0])):
        steps, effects = zip(*pairs, strict=True)
        step = printable(steps[0], dataset)
        lost = sum(len(effect.rows) for effect in effects)
        count = effects[-1].count
        if kind is Exclude and not lost:
            continue
        if kind is Exclude:
            reasons = Counter(
                exclusion.reason for exclusion, effect in zip(steps, effects, strict=True) for _ in effect.rows
            )
            drop(_for_reasons(reasons), count)
        elif isinstance(step, Filter) and step.reason:
            drop(f"Left out: {lost:,} × {_brief(step.reason)}\nWhere {_brief(step.formula)}", count)
        elif isinstance(step, Filter):
            drop(f"Filtered out: {lost:,}\nKept only {_brief(step.formula)}", count)
        elif isinstance(step, SetAside):
            drop(f"Set aside for validation: {lost:,}\n{_brief(step.formula)}", count - lost)
        else:
            text = f"Corrected {counted(len(steps), 'value')}" if kind is Correct else _brief(step.text)
            outcome = f" ({effects[0].summary})" if isinstance(step, Append | Join) else ""
            boxes.append((f"{text}\n{counted(count, 'row')}{outcome}", ""))
    return boxes


def rows_accounted_for(dataset: Dataset) -> str:
    """A sum from the rows that were read to those that the steps keep. Nothing, if those are the same."""
    done = dataset.preparation
    if done is None or not any(done.effects):
        return ""
    first = done.first
    opening = f"{counted(len(first), 'row')} read"
    text = opening
    count = len(first) - len(first.non_case_rows)
    if first.non_case_rows:
        text += f" − {len(first.non_case_rows):,} without a case"
    for step, effect in done.done():
        if isinstance(step, Append):
            text += f" + {effect.count - count:,} added"
        elif isinstance(step, Replicates | Spread):
            text += f", which make {counted(effect.count, 'specimen')}"
            opening = text
        elif isinstance(step, Hits):
            text += f", which make {counted(effect.count, 'row')} of hits or misses"
            opening = text
        count = effect.count
    set_aside = sum(len(effect.rows) for _, effect in done.of_kind(SetAside))
    losses = {
        "filtered out": filtered_out(done),
        "left out for a stated reason": sum(len(effect.rows) for _, effect in exclusions(done)),
        "set aside for validation": set_aside,
    }
    text += "".join(f" − {lost:,} {fate}" for fate, lost in losses.items() if lost)
    if text != opening:
        return f"{text} = {count - set_aside:,}"
    return text if dataset.table.is_merged else ""


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST_STEP else f"{text[: _LONGEST_STEP // 2]} [the list of steps has the rest]"


def left_out_table(view: View) -> ResultTable:
    """A row for each reason, first those that concern every test."""
    dataset = view.dataset
    groups = [("All tests", group) for group in dataset.truth.left_out]
    groups += [
        (result.name, group) for result in view.results.shown for group in result.left_out if group.kind != "equivocal"
    ]
    columns: list[ResultColumn[tuple[str, LeftOut]]] = [
        ResultColumn("", "From", TEXT, lambda row: row[0], 0.22),
        ResultColumn("", "Reason", TEXT, lambda row: row[1].why(view.words.is_agreement), 0.28),
        ResultColumn("", "Where in the file", TEXT, lambda row: dataset.rows_text(row[1], 6), 0.4),
        ResultColumn("", "Cases", COUNT, lambda row: dataset.size_of(row[1].cases), 0.1, "strong"),
    ]
    title = "Cases left out after the steps" if dataset.steps else "Cases left out"
    return tabulate(title, columns, groups)
