"""`rocviewer verify`."""

import sys
from pathlib import Path

from rocviewer.cli.arguments import Parser
from rocviewer.cli.process import printing
from rocviewer.cli.remedies import for_command_line
from rocviewer.io.atomic import write_all
from rocviewer.support.errors import InputError
from rocviewer.workflows.verification import HEADER, verify_installation


def verify(words: list[str]) -> int:
    """Runs `rocviewer verify`, and gives the exit status: 0 if all checks pass, 1 if any fails, 2 for a refusal."""
    parser = Parser(prog="rocviewer verify", description="Check this installation against known answers.")
    parser.add_argument("--pdf", metavar="PATH", type=Path, help="save the result as a page to file")
    try:
        target = parser.parse_args(words).pdf
        verification = verify_installation()
        rows = (HEADER, *verification.rows)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        with printing():
            for row in rows:
                print("  ".join(map(str.ljust, row, widths)).rstrip())
            print(f"\n{verification.verdict}")
        if target:
            write_all([(target, verification.pdf_writer())])
    except InputError as error:
        print(f"error: {for_command_line(error)}", file=sys.stderr)
        return 2
    return 0 if verification.passed else 1
