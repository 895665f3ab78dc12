"""The flags of `rocviewer analyze`. They are a public promise: add to them, never change them."""

import argparse
import re
from typing import Any, NoReturn

from typing_extensions import override

from rocviewer.analyses.analysis import Flag, Words
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.cli.process import printing
from rocviewer.data.steps.merging import METHOD_NAMES
from rocviewer.export.report.contents import sections
from rocviewer.model.figure_plans import PRESETS
from rocviewer.model.project import RUN_DETAILS
from rocviewer.model.study import PURPOSES
from rocviewer.model.typed import known_criteria
from rocviewer.support.errors import InputError

# Flags whose value may start with a minus sign, as in `--negative -` or `--treat -99=missing`.
_FREE_TEXT = (
    "--positive",
    "--negative",
    "--treat",
    "--score",
    "--lower",
    "--threshold",
    "--levels",
    "--truth",
    "--prevalence",
    "--where",
    "--validate-where",
    "--group-at",
    "--equivocal",
    "--invalid",
    "--non-inferior",
    "--risks",
)


class Parser(argparse.ArgumentParser):
    """A parser whose complaints are InputErrors, so that they are printed like any other refusal."""

    @override
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}.", f"See {self.prog} --help.")

    @override
    def print_help(self, file: object = None) -> None:
        # argparse would say nothing if the help could not be written.
        with printing():
            print(self.format_help(), end="")


class _InOrder(argparse.Action):
    """Appends. A flag with several words also notes its place, so that different flags can apply in the order given."""

    @override
    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: Any, option_string: object = None
    ) -> None:
        if isinstance(values, list):
            values = Words(values)
            namespace.places = getattr(namespace, "places", 0) + 1
            values.place = namespace.places
        setattr(namespace, self.dest, [*getattr(namespace, self.dest), values])


def _row_number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError("give a row number, or 0 for no header")
    return int(text)


def _settings_of(flag: Flag) -> dict[str, Any]:
    """The keywords of `add_argument` for an analysis's flag."""
    help_text = flag.help.replace("%", "%%")
    settings: dict[str, Any] = {"dest": flag.name, "help": help_text}
    if flag.takes == "nothing":
        settings |= {"action": "store_true", "default": None}
    else:
        settings["metavar"] = flag.metavar
    if not isinstance(flag.metavar, str):
        settings["nargs"] = len(flag.metavar)
    if flag.repeats:
        settings |= {"action": _InOrder, "default": [], "help": f"* {help_text}"}
    return settings


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="rocviewer analyze",
        description="Analyse a data file or a saved project without the window. Flags marked * may be repeated.",
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE")

    add = parser.add_argument_group("columns").add_argument
    add("--truth", metavar="COL", help="the true condition")
    add("--positive", metavar="V", action="append", default=[], help='* its positive labels, or a rule such as ">=6.5"')
    add("--negative", metavar="V", action="append", default=[], help="* its negative labels")
    add("--score", metavar="COL", action="append", default=[], help="* the tests, in this order")
    add("--lower", metavar="COL", action="append", default=[], help="* low values of this test indicate the condition")
    add("--count", metavar="COL", help="how many cases each row stands for")
    add("--weight", metavar="COL", help="sampling weights: how many people each case stands for")
    add("--verified-by", metavar="FORMULA", action="append", default=[], help="* what decided who was verified")
    add("--time", metavar="COL", help="when the event happened, or follow-up ended; needs --horizon")
    add("--competing", metavar="V", action="append", default=[], help="* labels of events that rule it out")
    add("--id", metavar="COL", help="names each case in lists of cases, and is checked for repeats")
    add("--columns", metavar="POS,NEG", help="instead of --truth and --score: one column of scores per group")
    add("--names", metavar=("POS", "NEG"), nargs=2, help="what to call the two classes, such as Cancer Benign")
    add(
        "--label",
        metavar=("COL NAME", "UNIT"),
        nargs="+",
        action="append",
        default=[],
        help="* a column's name and unit for print",
    )
    add("--study", metavar="NAME", help="names the study; on a project, picks it or adds it as a copy of the first")
    add("--boundaries", metavar="V", nargs="+", help="labels from mildest to gravest: a study for each boundary")
    add("--each-class", metavar="V", nargs="+", help="a study for each of these labels against the others")

    add = parser.add_argument_group("reading").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--header-row", metavar="N", type=_row_number, help="the row with the column names; 0 for none")
    add("--separator", choices=("comma", "semicolon", "tab", "pipe", "space"), help="what separates the cells")
    add("--decimal", metavar=".|,", choices=(".", ","), help="the decimal mark, where a number could mean two things")
    add("--encoding", metavar="E", help="the text's encoding, such as cp1251")
    add(
        "--treat", metavar="TEXT=low|high|missing", action="append", default=[], help="* how a word, code or mark ranks"
    )
    add("--equivocal", metavar="TEXT", action="append", default=[], help="* a valid result that is neither")
    add("--invalid", metavar="TEXT", action="append", default=[], help="* a failed run: counted, and in no rate")
    add("--answer", metavar="CODE=CHOICE", action="append", default=[], help="* settles a question, as in codes=keep")
    add("--levels", metavar="COL=a,b,c", action="append", default=[], help="* grades from lowest to highest")

    add = parser.add_argument_group(
        "preparing", "These steps run in this order, and the report lists them."
    ).add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--append", metavar="FILE", help="* add this file's rows, and a column File", **many)
    add("--long", metavar=("NAME", "VALUE"), nargs=2, help="one row for each result becomes one for each ID")
    add("--replicates", choices=list(METHOD_NAMES), help="how results with the same ID become one")
    add("--hits", metavar="COL", help="a panel's summary: its hits, as 19 or 19/20; takes the place of --truth")
    add("--out-of", metavar="COL", help="the column of its replicates, beside --hits")
    add("--join", metavar="FILE", help="* add this file's columns, by ID", **many)
    add("--join-id", metavar="COL", help="* its column of IDs, if that has another name", **many)
    add("--join-sheet", metavar="NAME", help="* its sheet", **many)
    add("--validate-join", metavar="FILE", help="* the file to join to that of --validate instead", **many)
    add("--correct", metavar=("ID", "COL", "VALUE", "REASON"), nargs=4, help="* change one cell", **many)
    add("--compute", metavar="NAME=FORMULA", help="* add a column", **many)
    add("--where", metavar="FORMULA", help="* keep the cases for which this is true", **many)
    add("--exclude", metavar=("ID", "REASON"), nargs=2, help="* leave one case out", **many)
    add("--exclude-where", metavar=("FORMULA", "REASON"), nargs=2, help="* leave these cases out", **many)
    add("--validate-where", metavar="FORMULA", help="set these cases aside for validation")
    add("--dates", choices=("day-first", "month-first"), help="for a formula's dates that could be read either way")

    add = parser.add_argument_group("analysis").add_argument
    add("--panel", metavar=("NAME", "TERM"), nargs="+", help="* fit a panel of these columns or formulas", **many)
    add("--threshold", metavar="COL>=V", action="append", default=[], help="* a fixed threshold: >=, >, <= or <")
    add("--choose", metavar="CRITERION", action="append", default=[], help=f"* the criteria are {known_criteria()}")
    add("--prevalence", metavar="P", help="where the test will be used, as 0.02 or 2%%")
    for kind in ANALYSES:
        for flag in kind.flags:
            add(f"--{flag.name}", **_settings_of(flag))
    add("--seed", metavar="N", help="of every bootstrap (default 1)")
    add("--confidence", metavar="C", help="the intervals' level (default 0.95)")
    add("--interval", choices=("wilson", "exact"), help="for proportions (default wilson)")
    add("--auc-interval", choices=("cautious", "delong"), help="the one that is printed (default cautious)")

    add = parser.add_argument_group("outputs", "A PATH of - sends CSV or JSON to standard output.").add_argument
    add("--pdf", metavar="PATH", help="the report")
    add("--docx", metavar="PATH", help="the report, for Word")
    add("--csv", metavar="PATH", help="every figure, one to a row")
    add("--json", metavar="PATH", help="every figure and notice")
    add("--xlsx", metavar="PATH", help="a workbook of the results, points and cases")
    add("--save", metavar="PATH", help="a project (.rocv), which contains the case data")
    add("--keep-column", metavar="COL", action="append", default=[], help="* save it, though it could identify someone")
    add("--drop-column", metavar="COL", action="append", default=[], help="* leave this unused column out of --save")
    add("--share", metavar="PATH", help="a project with only what the results rest on, and numbers for IDs")
    add("--points", metavar="PATH", help="every point of every curve, as CSV")
    add("--cases", metavar="PATH", help="every case with its outcome, or why it was left out, as CSV")
    add("--calls", metavar="PATH", help="the call for every case of --apply, as CSV")
    add("--csv-style", choices=("comma", "semicolon"), default="comma", help="semicolon also gives decimal commas")
    add(
        "--figure",
        metavar="KIND[+KIND][:COL]=PATH",
        action="append",
        default=[],
        help="* such as roc=roc.png, roc+roc@validation=both.svg, roc@study2=b.pdf, or 1=fig1.tiff "
        "for a project's first figure; PNG, TIFF, SVG or PDF",
    )
    add("--figure-width", metavar="MM", default="", help=f"of those figures, or one of {', '.join(PRESETS)}")
    add("--figure-height", metavar="MM", default="")
    add("--figure-dpi", metavar="N", default="", help="of a PNG or TIFF (default 300)")
    add("--figure-font", metavar="NAME", help="an installed font, such as Arial")
    add("--figure-fractions", action="store_true", help="rates run to 1, not to 100%%")
    add("--report-figures", action="store_true", help="also put those figures in the report and the saved project")
    add("--grey", action="store_true", help="draw those figures in greyscale")

    add = parser.add_argument_group("report").add_argument
    add("--purpose", choices=list(PURPOSES), help="what the report is for (by default it follows from the study)")
    add("--laboratory", metavar="NAME")
    for key, name in RUN_DETAILS.items():
        add(f"--{key.replace('_', '-')}", metavar="TEXT", help=f"printed as “{name}”")
    add("--notes", metavar="TEXT")
    add("--logo", metavar="PICTURE")
    keys = list(sections())
    add("--omit", metavar="SECTION", choices=keys, help=f"* leave it out: {', '.join(keys)}", **many)
    add("--include", metavar="SECTION", choices=[*keys, "all"], help="* add one of those, or all", **many)
    add("--agreement", action="store_true", help="no true reference standard: say percent agreement")
    add("--title", help="of the report")
    add("--analyst", metavar="NAME", help="named in the report")
    add("--pdf-cases", action="store_true", help="list the missed cases and false alarms in the report")
    add("--pdf-column", metavar="COL", action="append", default=[], help="* list those cases with this column too")
    add("--report-study", metavar="NAME", action="append", default=[], help="* the studies that the report covers")
    add("--join-tables", action="store_true", help="those studies stand side by side in a paper's two tables")
    add("--paper", choices=("a4", "letter"), help="of the report (default a4)")
    return parser


def parse_arguments(words: list[str]) -> argparse.Namespace:
    """The options of `rocviewer analyze`. A flag of free text may take a value that starts with a minus sign."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in _FREE_TEXT and re.match("-[^-]|-$", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return _parser().parse_args(joined)
