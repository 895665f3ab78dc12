"""Checks this installation, and makes the page that a laboratory files."""

import platform
from dataclasses import dataclass, replace
from datetime import datetime

from rocviewer import APP_NAME, __version__
from rocviewer.document.blocks import Document, Signatures, Text
from rocviewer.document.tables import facts_table, text_table
from rocviewer.io.atomic import Writer
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.examples import EXAMPLES, SOURCES, Check

HEADER = ("Example", "Figure", "Expected", "Obtained", "Result")
TITLE = "Verification of installation"


@dataclass(frozen=True)
class Verification:
    """The outcome of one run of all the examples."""

    checks: tuple[Check, ...]
    when: datetime

    @property
    def passed(self) -> bool:
        """Whether every check gave the expected result."""
        return all(check.passed for check in self.checks)

    @property
    def verdict(self) -> str:
        """The sentence that says whether this installation may be used."""
        if self.passed:
            return f"PASSED: all {len(self.checks)} checks gave the expected result."
        failures = sum(not check.passed for check in self.checks)
        return (
            f"FAILED: {failures} of {len(self.checks)} checks differ. Do not use this installation; install it again."
        )

    @property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        """A row of texts for each check, to stand under `HEADER`."""
        return tuple(
            (check.example, check.figure, check.expected, check.obtained, "passed" if check.passed else "FAILED")
            for check in self.checks
        )

    @property
    def file_name(self) -> str:
        """The name to propose for the PDF, with the day of the run."""
        return f"rocviewer-verification-{self.when:%Y-%m-%d}.pdf"

    def pdf_writer(self) -> Writer:
        """What writes the page to sign and file: this computer, the verdict and every check."""
        from rocviewer.render.outputs import document_pdf

        facts = (
            ("Program", f"{APP_NAME} {__version__}"),
            ("Run", f"{self.when.isoformat(' ', 'minutes')} on {platform.node()}"),
            ("System", f"{platform.platform()}, Python {platform.python_version()}"),
        )
        checks = text_table("Checks", dict(zip(HEADER, (0.265, 0.29, 0.185, 0.185, 0.075), strict=True)), self.rows)
        blocks = (
            Text(TITLE, "title"),
            facts_table("This installation", facts),
            Text(self.verdict, "finding"),
            replace(checks, is_tight=True),
            Text(SOURCES, "note"),
            Signatures(("Checked by", "Reviewed by")),
        )
        document = Document(TITLE, "", f"{APP_NAME} {__version__}", "a4", blocks)
        return lambda stream: stream.write(document_pdf(document))


def verify_installation(progress: Progress = no_progress) -> Verification:
    """Runs every example. One that raises an error counts as a failed check."""
    checks = []
    for done, (example, figures) in enumerate(EXAMPLES.items()):
        progress(done / len(EXAMPLES))
        try:
            checks += [Check(example, *figure) for figure in figures()]
        except Exception as error:  # a broken installation is a result to record
            checks.append(Check(example, "Runs", "no error", f"{type(error).__name__}: {error}"[:70]))
    return Verification(tuple(checks), datetime.now().astimezone())
