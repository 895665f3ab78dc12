"""What is said of a panel, the same on the page, in the report and on the command line."""

import math
from collections.abc import Iterator

from rocviewer.analyses.hit_rate.compute import RATES, Detection, Level
from rocviewer.core import Estimate
from rocviewer.document.kinds import Kind
from rocviewer.support import formatting
from rocviewer.support.errors import listed


def level_text(level: float) -> str:
    """A fitted level, to three significant digits."""
    if not 1e-5 <= level < 1e9:
        return f"{level:.2e}"
    rounded = float(f"{level:.3g}")
    return f"{rounded:,.{max(2 - math.floor(math.log10(rounded)), 0)}f}"


LEVEL = Kind(level_text, between=" to ", unbounded="none: one cluster")


def name_of(rate: float) -> str:
    """The name of the level that is detected at this rate, such as C95."""
    return "C" + formatting.level(rate).removesuffix("%")


def _with_unit(detection: Detection, text: str) -> str:
    return f"{text} {detection.unit}".rstrip()


def tested_text(detection: Detection, level: Level) -> str:
    """A tested level, with its unit."""
    return _with_unit(detection, detection.scale.text(level.value))


def _estimate_text(detection: Detection, estimate: Estimate, interval: str) -> str:
    return f"{_with_unit(detection, LEVEL.text(estimate, 'value'))} ({interval} {LEVEL.text(estimate, 'interval')})"


def beyond_text(detection: Detection, rate: float) -> str:
    """A phrase that puts this rate's level above or below the tested ones, or nothing if it lies among them."""
    side = detection.beyond(rate)
    return f"{side} the tested levels" if side else ""


def headline(detection: Detection, interval: str) -> str:
    """The limit of detection in words, or why there is none. With lots, it is that of the worst."""
    if detection.lots:
        worst = detection.worst
        text = f"{worst.name}, the worst of {len(detection.lots)}: {headline(worst, interval)}"
        return f"{text} The observed rates and the curve pool them."
    if detection.curve is None:
        return f"No limit of detection is estimated. {detection.reason}"
    sentence = f"The limit of detection (C95) is {_estimate_text(detection, detection.level_for(0.95), interval)}."
    if detection.has_false_hits:
        sentence += " Too many blanks were detected, so it can meet no criterion."
    elif beyond := beyond_text(detection, 0.95):
        sentence += f" That is {beyond}: an extrapolation, which can meet no criterion."
    elif detection.fits_poorly:
        sentence += " The curve fits poorly, so it can meet no criterion."
    return sentence


def reading(detection: Detection, rate: float, interval: str) -> str:
    """A sentence on the level that the curve detects at this rate."""
    level = _estimate_text(detection, detection.level_for(rate), interval)
    sentence = f"{formatting.level(rate)} of replicates are detected at {level}"
    if beyond := beyond_text(detection, rate):
        sentence += f", which is {beyond}"
    return f"{sentence}."


def observed(detection: Detection) -> str:
    """What needs no curve: the lowest level that reached 95%, and the blanks."""
    if not detection.levels:
        return ""
    if lowest := detection.lowest_95:
        counts = f"{lowest.hits:,} of {lowest.replicates:,} at that level"
        sentence = f"From {tested_text(detection, lowest)} on, every observed rate is at least 95% ({counts})."
    else:
        sentence = "The highest level was detected in under 95% of replicates." if detection.tested else ""
    if blanks := detection.blanks:
        return f"{sentence} Blanks: {blanks.hits:,} of {blanks.replicates:,} detected.".lstrip()
    return f"{sentence} No blanks were tested.".lstrip()


def fit_text(detection: Detection) -> str:
    """A sentence on how well the curve fits the observed rates."""
    if detection.fit_p is None:
        return "With two levels, the fit of the curve cannot be tested."
    degrees = formatting.counted(len(detection.tested) - 2, "degree")
    return f"Pearson's test of fit: p {formatting.p_relation(detection.fit_p)}, with {degrees} of freedom."


def cautions(detection: Detection) -> Iterator[tuple[str, str]]:
    """Each notice's code and message."""
    if detection.no_lots:
        yield "pooled-lots", detection.no_lots
    for lot in detection.lots:
        yield from ((code, f"{lot.name}: {text}") for code, text in _about_curve(lot))
    if not detection.lots:
        yield from _about_curve(detection)
    yield from _about_replicates(detection)


def _about_curve(detection: Detection) -> Iterator[tuple[str, str]]:
    if detection.fits_poorly:
        yield (
            "poor-fit",
            f"The probit curve fits the hit rates poorly (p {formatting.p_relation(detection.fit_p or 0)}), so its "
            "levels can meet no criterion. Check the dilutions, and go by the observed rates.",
        )
    beyond = [name_of(rate) for rate in (RATES["c50"], RATES["c95"]) if detection.beyond(rate)]
    if beyond:
        verb = "lies" if len(beyond) == 1 else "lie"
        yield "extrapolated", f"{listed(beyond)} {verb} beyond the tested levels. Test levels on both sides."


def _about_replicates(detection: Detection) -> Iterator[tuple[str, str]]:
    blanks = detection.blanks
    if blanks and blanks.hits:
        yield (
            "blank-hits",
            f"{blanks.hits:,} of {blanks.replicates:,} blanks were detected. False hits also raise the rate at low "
            "levels, so the limit of detection may look better than it is.",
        )
    if detection.implied_misses:
        replicates = formatting.counted(detection.implied_misses, "replicate")
        yield "no-signal", f"The misses include {replicates} without a signal or with an equivocal result."
