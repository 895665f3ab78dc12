"""`rocviewer analyze`."""

import sys
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from rocviewer.analyses.catalogue import ANALYSES, analyses_of
from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.figures import figure_plans, figure_targets, with_figures
from rocviewer.cli.process import printing
from rocviewer.cli.projects import project_from
from rocviewer.cli.questions import worded
from rocviewer.cli.remedies import for_command_line, notice_line
from rocviewer.cli.saving import projects_to_save
from rocviewer.data.questions import Unanswered
from rocviewer.export.csv_form import write_csv
from rocviewer.export.illustrations import illustration
from rocviewer.io.atomic import Writer, check_targets, write_all
from rocviewer.model.edits.project_edits import change_report
from rocviewer.support.errors import InputError
from rocviewer.workflows import exporting
from rocviewer.workflows.calls import call_rows
from rocviewer.workflows.exporting import Export
from rocviewer.workflows.projects import write_project
from rocviewer.workflows.targets import data_files_among

STANDARD_OUTPUT = "-"
_MANY_CASES = 200_000
Output = tuple[str, Callable[[Export], Writer]]


def run(words: list[str]) -> int:
    """Runs `rocviewer analyze` with these arguments, and gives the exit status: 0, or 2 for a refusal."""
    try:
        _analyze(parse_arguments(words))
    except Unanswered as error:
        print(f"error: {worded(error)}", file=sys.stderr)
        return 2
    except InputError as error:
        print(f"error: {for_command_line(error)}", file=sys.stderr)
        return 2
    return 0


def _analyze(options: Namespace) -> None:
    outputs = _outputs(options)
    pictures = list(map(Path, figure_targets(options)))
    printed = [writer for target, writer in outputs if target == STANDARD_OUTPUT]
    files = [(Path(target), writer) for target, writer in outputs if target != STANDARD_OUTPUT]
    saved_to = [target for target in (options.save, options.share) if target is not None]
    if len(printed) > 1 or STANDARD_OUTPUT in (options.pdf, options.docx, options.xlsx, *saved_to):
        raise InputError("Only one output, a CSV or the JSON, can go to standard output.", "Give the others a path.")
    if printed and sys.stdout is None:
        raise InputError("Standard output is closed.", "Give the output a path.")
    other_files = (getattr(options, flag.name) for kind in ANALYSES for flag in kind.flags if flag.takes_file)
    targets = [*(path for path, _ in files), *pictures, *map(Path, saved_to)]
    inputs = (options.file, *other_files, *options.append, *options.join, *options.validate_join, options.logo)
    check_targets(targets, [Path(name) for name in inputs if name])
    project, study = project_from(options)
    check_targets(targets, data_files_among(targets, project))
    figures = dict(zip(pictures, figure_plans(options, project, study), strict=True))
    if options.report_figures:
        study = with_figures(study, list(figures.values()))
        project = project.with_study(study)
    export = Export(project, study, options.csv_style)
    with ThreadPoolExecutor(1) as pool:
        if len(study.tests) > 1 and len(study.dataset) >= _MANY_CASES:
            pool.submit(_import_scipy)
        view = export.view
    if not view.results.shown:
        raise InputError(f"{options.file}: Every test of this study is hidden.", "Open it in the window, and tick one.")
    drawn = [(path, exporting.figure_writer(view, plan, path)) for path, plan in figures.items()]
    to_print = [writer(export) for writer in printed]  # It may refuse, and must do so before any file is written.
    saves = projects_to_save(project, options)
    projects = [(save.path, partial(write_project, save.project)) for save in saves]
    returned = write_all([*((path, writer(export)) for path, writer in files), *drawn, *projects])
    for notice in (*analyses_of(view).all_notices(), *exporting.notices_among(returned)):
        print(notice_line(notice), file=sys.stderr)
    for save in saves:
        print(f"note: {save.note}", file=sys.stderr)
    with printing():
        if to_print:
            to_print[0](sys.stdout.buffer)
        elif pictures or outputs or not saves:  # Saving alone needs none of the summary's refits.
            captions = (f"Caption of {path}: {illustration(view, plan).caption}" for path, plan in figures.items())
            print(analyses_of(view).summary(), *captions, sep="\n\n")


def _import_scipy() -> None:
    """The paired tests will need SciPy, and another core can import it while numpy is making the curves."""
    import scipy.special  # noqa: F401


def _outputs(options: Namespace) -> list[Output]:
    def file_writer(kind: exporting.FileKind, export: Export) -> Writer:
        if options.study is not None and not options.report_study:  # Every output is then about that study alone.
            others = tuple(study.id for study in export.project.studies if study.id != export.study.id)
            export = replace(export, project=change_report(export.project, omitted_studies=others))
        return partial(kind.write, export)

    named: list[Output] = [(getattr(options, key), partial(file_writer, kind)) for key, kind in exporting.FILES.items()]
    named.append((options.calls, lambda export: partial(write_csv, call_rows(export.view), style=export.csv_style)))
    return [(target, writer) for target, writer in named if target is not None]
