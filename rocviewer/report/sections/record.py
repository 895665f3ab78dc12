"""What was read and with which settings, and the lines to sign."""

from collections.abc import Iterator

from rocviewer.core.bootstrap import ROUNDS
from rocviewer.model import formatting, phrases, resampled
from rocviewer.model.results import Results
from rocviewer.report.document import Block, SideBySide, Signatures, Table, Text


def record(results: Results) -> Iterator[Block]:
    settings, table = results.project.settings, results.project.dataset.table
    second = results.project.validation
    method = "Wilson" if settings.interval == "wilson" else "exact (Clopper–Pearson)"
    intervals = f"{formatting.level(settings.confidence)}: {method} for proportions, log method for ratios"
    rows = (
        ("File", table.source.name),
        ("SHA-256", table.sha256),
        ("Read as", phrases.how_read(results.project.dataset)),
        ("Second file", f"{second.table.source.name}, SHA-256 {second.table.sha256}" if second else ""),
        ("Intervals", intervals),
        ("Prevalence", "" if settings.prevalence is None else f"{formatting.level(settings.prevalence)}, as stated"),
        ("Bootstrap", f"{ROUNDS:,} rounds, seed {settings.seed}" if any(resampled.bootstraps(results)) else ""),
    )
    yield Text("Record", "subheading", keep_with_next=True)
    yield SideBySide((Table((), tuple(row for row in rows if row[1]), (0.15, 0.85), "ml"),), (), 1, keep_with_next=True)
    yield Signatures(("Analyst", "Reviewer"))
