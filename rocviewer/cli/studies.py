"""The flags that change a study: its directions, thresholds, settings and analyses."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.leader_catalogue import LEADERS
from rocviewer.analyses.screening.options import SCREEN
from rocviewer.analyses.screening.present import Screen
from rocviewer.analyses.subgroups.options import GROUP
from rocviewer.analyses.verdict.options import check_requirements
from rocviewer.cli.columns import reading_from
from rocviewer.cli.questions import GivenAnswers
from rocviewer.cli.steps import source_named
from rocviewer.data.other_file.recipe import OwnFiles, own_joins
from rocviewer.data.steps.join import Join
from rocviewer.data.table import Reading
from rocviewer.io.alike import read_alike, read_batch
from rocviewer.model.edits import study_edits, threshold_edits
from rocviewer.model.edits.label_edits import label_column
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.study_edits import find_test
from rocviewer.model.study import Address, Study, Threshold
from rocviewer.model.transfer import Transfer
from rocviewer.model.typed import parse_confidence, parse_criterion, parse_prevalence, parse_seed
from rocviewer.support.errors import InputError, quoted
from rocviewer.workflows.leading import check_one_leader
from rocviewer.workflows.opening import read_other


def settings_from(options: Namespace) -> dict[str, Any]:
    """Only the settings whose flags are given, so that a project keeps its others."""
    parsers: dict[str, Callable[[str], object]] = {
        "confidence": parse_confidence,
        "interval": str,
        "auc_interval": str,
        "prevalence": lambda text: parse_prevalence(text, bare_is_percent=False),
        "seed": parse_seed,
    }
    return {key: parse(getattr(options, key)) for key, parse in parsers.items() if getattr(options, key) is not None}


def changed_study(study: Study, options: Namespace, answers: GivenAnswers) -> Study:
    """The study with every flag that is given applied to it."""
    check_one_leader(study, [flag.name for kind in LEADERS for flag in kind.flags if getattr(options, flag.name)])
    for name, *terms in options.panel:
        study = set_panel(study, name, terms)
    if options.screen:
        # The columns of groups and clusters are no markers, and the clusters change the ranking.
        cluster = options.cluster or study.settings.cluster
        ranked = replace(study, settings=replace(study.settings, **settings_from(options), cluster=cluster))
        if options.group:
            ranked = GROUP.apply(ranked, options.group)
        ranked = SCREEN.apply(ranked, True)
        if not study.tests:
            study = replace(Screen.with_first_test(ranked), options=study.options)
    for name in options.lower:
        test = find_test(study, name, "--lower")
        if test.direction != "lower":
            study = study_edits.flip_direction(study, test.id)
    chosen = tuple(map(Threshold, dict.fromkeys(map(parse_criterion, options.choose))))
    fixed = [threshold_edits.named_cut(study, text, "--threshold") for text in options.threshold]
    for test in study.tests:
        thresholds = tuple(Threshold(cut) for owner, cut in fixed if owner == test.id)
        if chosen and not test.score.made_from:
            threshold_edits.check_can_choose(study, test.id)
            thresholds += chosen
        if thresholds:
            study = threshold_edits.set_thresholds(study, test.id, thresholds)
    for words in options.label:
        if not 2 <= len(words) <= 3:
            advice = 'Write --label COL NAME or --label COL NAME UNIT, with quotes round a name such as "CA 19-9".'
            raise InputError(f"--label cannot use {quoted(' '.join(words))}.", advice)
        study = label_column(study, *words)
    if options.names:
        study = study_edits.name_classes(study, *options.names)
    study = study_edits.change_settings(study, **settings_from(options))
    addresses = [Address(test.id, threshold.id) for test in study.tests for threshold in test.thresholds]
    study = threshold_edits.with_promises_kept(study, addresses if chosen else ())
    for kind in ANALYSES:
        study = kind.configured(study, {flag.name: _values(flag, study, options, answers) for flag in kind.flags})
    check_requirements(study)
    if Threshold() in chosen and study.chosen(Transfer):
        raise InputError(
            "--choose youden cannot go with --transfer, whose threshold is the equivalent cut-off.",
            "Leave out --choose, or give a value with --threshold.",
        )
    return replace(
        study, is_agreement=study.is_agreement or options.agreement, purpose=options.purpose or study.purpose
    )


def _values(flag: Flag, study: Study, options: Namespace, answers: GivenAnswers) -> list[Any]:
    """What was given for an analysis's flag, with each file that it names read."""
    given = getattr(options, flag.name)
    values: list[Any] = []
    if flag.repeats:
        values = given
    elif given is not None:
        values = [given]
    decimal = reading_from(options).decimal
    if flag.takes == "results":
        return [read_batch(study.dataset, source_named(name), decimal=decimal) for name in values]
    if flag.takes == "cases":
        files = _own_files(study, options)
        sources = map(source_named, values)
        return [
            read_alike(study.dataset, source, files=files, pick=answers.pick, decimal=decimal) for source in sources
        ]
    return values


def _own_files(study: Study, options: Namespace) -> OwnFiles:
    """The files of --validate-join, each in the place of the study's joined file that has its columns."""
    if options.validate_join and options.validate is None:
        raise InputError("--validate-join needs a file to join to.", "Name that with --validate.")
    joins = [step for step in study.dataset.steps if isinstance(step, Join) and step.is_on]
    like = joins[0].table.asked if joins else Reading()
    tables = [read_other(source_named(name), like) for name in options.validate_join]
    files = own_joins(study.dataset, tables)
    for table in tables:
        if table not in files.values():
            problem = f"{table.source.name}: It takes the place of no file that the study joined."
            raise InputError(problem, "Give one --validate-join for each --join, with the same column names.")
    return files
