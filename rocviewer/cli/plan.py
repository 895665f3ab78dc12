"""`rocviewer plan`."""

import json
import sys
from functools import partial
from pathlib import Path

from rocviewer.cli.arguments import Parser
from rocviewer.cli.process import printing
from rocviewer.cli.remedies import for_command_line
from rocviewer.io.atomic import Writer, check_targets, write_all
from rocviewer.model.project import LONGEST_NAME, ReportDetails
from rocviewer.support.errors import InputError
from rocviewer.workflows.plan_page import write_plan
from rocviewer.workflows.planning import KINDS, plan_study

_HELP = {
    "sensitivity": "that you expect",
    "specificity": "that you expect",
    "within": "the margin on either side",
    "above": "what the lower confidence limit must reach; L,L gives the sensitivity and the specificity one each",
    "power": "default 0.8; with two rates, to show both",
    "auc": "that you expect",
    "ratio": "negatives for each positive (default 1)",
    "confidence": "default 0.95",
    "prevalence": "among consecutive cases, as 0.1 or 10%%",
}


def _parser() -> Parser:
    parser = Parser(prog="rocviewer plan", description="Say how many cases a study needs.")
    kinds = parser.add_subparsers(dest="kind", required=True)
    for key, (purpose, asked) in KINDS.items():
        kind = kinds.add_parser(key, help=purpose, description=purpose, allow_abbrev=False)
        for flag in (*asked, "confidence", "prevalence"):
            kind.add_argument(f"--{flag}", metavar="X", default="", help=_HELP[flag])
        kind.add_argument("--json", metavar="PATH", help="the sizes; - for standard output")
        kind.add_argument("--pdf", metavar="PATH", help="the plan as a page to sign")
        kind.add_argument("--protocol", metavar="TEXT", default="", help="printed on that page")
    return parser


def plan(words: list[str]) -> int:
    """Runs `rocviewer plan` with these arguments, and gives the exit status: 0, or 2 for a refusal."""
    try:
        options = _parser().parse_args(words)
        planned = plan_study(options.kind, {key: text for key, text in vars(options).items() if key in _HELP})
        text = json.dumps(
            {key: getattr(planned, key) for key in ("positives", "negatives", "total", "sentence")}, indent=2
        )
        if options.pdf == "-":
            raise InputError("A PDF cannot go to standard output.", "Give it a path.")
        if len(options.protocol) > LONGEST_NAME:
            raise InputError("--protocol is too long.", f"Shorten it to {LONGEST_NAME} characters.")
        files: list[tuple[Path, Writer]] = []
        if options.json not in (None, "-"):
            files.append((Path(options.json), lambda stream: stream.write(f"{text}\n".encode())))
        if options.pdf is not None:
            files.append((Path(options.pdf), partial(write_plan, planned, ReportDetails(protocol=options.protocol))))
        check_targets([path for path, _ in files], ())
        write_all(files)
        with printing():
            print(text if options.json == "-" else planned.sentence)
    except InputError as error:
        print(f"error: {for_command_line(error)}", file=sys.stderr)
        return 2
    return 0
