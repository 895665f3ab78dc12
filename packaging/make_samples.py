"""Writes resources/samples and resources/verification.

All but the rating table are simulated from a fixed seed: no row is a real person.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlsxwriter

SEED = 20
CASES = 1200
POSITIVES = 120
RATINGS = ("Definitely normal", "Probably normal", "Questionable", "Probably abnormal", "Definitely abnormal")
CYTOLOGY = ("NILM", "ASC-US", "LSIL", "HSIL")
DIPSTICK = ("Negative", "Trace", "1+", "2+", "3+")
# Hanley and McNeil (1982), Radiology 143:29-36, table I.
RATED = {"Normal": (33, 6, 6, 11, 2), "Abnormal": (3, 2, 2, 11, 33)}


def screening() -> list[str]:
    """Three tests of differing quality at 10% prevalence: a score, a probability and a skewed load."""
    random = np.random.default_rng(SEED)
    diseased = random.permutation(CASES) < POSITIVES
    shared = random.normal(size=CASES)  # tests on one specimen err together

    def latent(separation: float) -> np.ndarray:
        signal: np.ndarray = separation * diseased + 0.5 * shared + np.sqrt(0.75) * random.normal(size=CASES)
        return signal

    methylation = (35 + 11.5 * latent(1.9)).clip(0, 100)
    # The log odds that follow from two normal classes 1.4 apart at 10% prevalence, so the probability is calibrated.
    probability = 1 / (1 + np.exp(-(1.4 * latent(1.4) - 1.4**2 / 2 + np.log(1 / 9))))
    load = 10 ** (0.9 + 0.8 * latent(1.0))
    ages = random.integers(25, 65, CASES)
    rows = zip(ages, diseased, methylation, probability, load, strict=True)
    return ["Sample ID,Age,Biopsy,Methylation score,Image model,HPV load"] + [
        f"SIM-{number:04},{age},{'CIN2+' if ill else 'Normal'},{score:.1f},{chance:.3f},{float(f'{copies:.3g}'):g}"
        for number, (age, ill, score, chance, copies) in enumerate(rows, 1)
    ]


def verification() -> list[str]:
    """A new yes/no assay beside the old one, with a few equivocal and invalid results."""
    results = ("Positive", "Equivocal", "Negative", "Invalid")
    table = {"Positive": (61, 2, 1, 1), "Negative": (1, 1, 112, 1)}
    pairs = [
        (old, new) for old, row in table.items() for new, cases in zip(results, row, strict=True) for _ in range(cases)
    ]
    order = np.random.default_rng(SEED).permutation(len(pairs))
    return ["Specimen,Old assay,New assay"] + [
        f"SIM-{number:03},{','.join(pairs[at])}" for number, at in enumerate(order, 1)
    ]


def markers() -> list[str]:
    """Twelve tumour markers at two sites.

    A and B each rise in one kind of tumour, so they add to each other. C and D rise a little, and the rest not.
    """
    random = np.random.default_rng(SEED)
    cases = 360
    ill = random.permutation(cases) < 120
    is_south = random.random(cases) < 0.45
    kind = random.random(cases) < 0.62
    rises = np.broadcast_arrays(np.where(kind, 2.6, 0.3), np.where(kind, 0.3, 2.6), 0.6, 0.4, *[0] * 8)
    logs = np.array([rise * ill + random.normal(size=cases) for rise in rises])
    logs[0] += 0.45 * is_south  # One site's analyser reads high.
    values = np.exp(0.8 * logs + np.log([[18], [3], *[[10]] * 10])).T
    ages = random.normal(58 + 5 * ill, 10).round().astype(int)
    names = ",".join(f"Marker {letter}" for letter in "ABCDEFGHIJKL")
    return [f"Patient,Site,Age,Diagnosis,{names}"] + [
        f"SIM-{at + 1:03},{'South' if is_south[at] else 'North'},{ages[at]},{'Cancer' if ill[at] else 'Benign'},"
        + ",".join(f"{float(f'{value:.3g}'):g}" for value in values[at])
        for at in range(cases)
    ]


def programme() -> list[str]:
    """A screening programme in which only some have a biopsy.

    Those positive on either test are sent for one, which nine in ten attend, and so is one in eight others.
    """
    random = np.random.default_rng(SEED)
    cases = 12_000
    ill = random.random(cases) < 0.03
    is_infected = random.random(cases) < np.where(ill, 0.93, 0.08)
    hpv = np.exp(np.where(is_infected, random.normal(2.2 + 1.4 * ill, 1.5), random.normal(-1.6, 0.45, cases))).round(2)
    grades = np.digitize(random.normal(1.7 * ill + 0.5 * is_infected), (1.75, 2.2, 2.8))
    is_verified = random.random(cases) < np.where((hpv >= 1) | (grades > 0), 0.9, 0.125)
    ages = random.integers(30, 65, cases)
    biopsies = np.where(is_verified, np.where(ill, "CIN2+", "Normal"), "")
    rows = zip(ages, hpv, np.array(CYTOLOGY)[grades], biopsies, strict=True)
    return ["Age,HPV,Cytology,Biopsy"] + [f"{age},{load:g},{grade},{biopsy}" for age, load, grade, biopsy in rows]


def ratings() -> list[str]:
    """The published rating table, with a count in each row."""
    return ["Truth,Rating,Cases"] + [
        f"{truth},{rating},{cases}" for truth, row in RATED.items() for rating, cases in zip(RATINGS, row, strict=True)
    ]


def relapses() -> list[str]:
    """Patients followed over time, in whom deaths of other causes compete.

    The marker foretells early relapses, and the gene score late ones too.
    """
    random = np.random.default_rng(SEED)
    patients = 500
    marker, genes = random.normal(size=(2, patients))
    early = random.exponential(size=patients) / (0.004 * np.exp(1.5 * marker + 0.4 * genes))
    early[early > 24] = np.inf
    late = 12 + random.exponential(size=patients) / (0.005 * np.exp(1.3 * genes))
    last_seen = np.minimum(random.uniform(6, 130, patients), 84)
    times = np.array([np.minimum(early, late), random.exponential(400, patients), last_seen])
    outcomes = np.array(["Relapse", "Died", "Well"])[times.argmin(axis=0)]
    rows = zip(np.exp(1.2 + 0.6 * marker), 50 + 12 * genes, np.ceil(times.min(axis=0)), outcomes, strict=True)
    return ["Patient,Serum marker,Gene score,Follow-up months,Outcome"] + [
        f"SIM-{number:03},{level:.2f},{score:.1f},{months:.0f},{outcome}"
        for number, (level, score, months, outcome) in enumerate(rows, 1)
    ]


def lots() -> list[str]:
    """Specimens measured on two lots, of which the new one reads 12% higher.

    Errors grow with the level, and the lowest results are reported as a limit.
    """
    random = np.random.default_rng(SEED)
    true = np.exp(random.normal(np.log(16), 0.9, 100))
    errors = random.normal(size=(2, len(true))) * (0.2 + 0.035 * true)
    results = np.array([[1], [1.12]]) * (true + errors)
    return ["Specimen,Old lot,New lot"] + [
        f"SIM-{number:03}," + ",".join("<3" if result < 3 else f"{result:.1f}" for result in pair)
        for number, pair in enumerate(results.T, 1)
    ]


def dipsticks() -> list[str]:
    """The eye and the reader each grade the same protein, with errors of their own. Two of the reader's runs fail."""
    random = np.random.default_rng(SEED)
    specimens = 150
    protein = random.uniform(-0.9, 4.6, specimens)
    by_eye, by_reader = (
        [DIPSTICK[grade] for grade in (protein + random.normal(0, error, specimens)).round().clip(0, 4).astype(int)]
        for error in (0.45, 0.3)
    )
    for failed in random.choice(specimens, 2, replace=False):
        by_reader[failed] = "Invalid"
    return ["Specimen,Visual reading,Strip reader"] + [
        f"SIM-{number:03},{old},{new}" for number, (old, new) in enumerate(zip(by_eye, by_reader, strict=True), 1)
    ]


def dilutions() -> list[str]:
    """A PCR whose true limit of detection is 32 copies/mL. One run failed."""
    random = np.random.default_rng(SEED)
    lines = ["Copies per mL,Replicate,Ct"]
    for level in (0, 2, 4, 8, 16, 32, 64):
        for replicate in range(1, 25):
            is_hit = level > 0 and random.normal() < 1.645 + 1.15 * np.log(level / 32)
            cycle = f"{min(38.6 - np.log2(level) + random.normal(0, 0.4), 39.9):.1f}" if is_hit else "Undetermined"
            lines.append(f"{level},{replicate},{'Invalid' if (level, replicate) == (8, 7) else cycle}")
    return lines


def rated_cases(folder: Path) -> None:
    """The rating table with a row per case, in the formats that need a native parser."""
    rows = [(truth, grade) for truth, row in RATED.items() for grade, cases in enumerate(row, 1) for _ in range(cases)]
    with xlsxwriter.Workbook(folder / "ratings.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([("Truth", "Rating"), *rows]):
            sheet.write_row(place, 0, row)
    pyreadstat.write_sav(pd.DataFrame(rows, columns=["Truth", "Rating"]), folder / "ratings.sav", row_compress=True)


def main(resources: Path) -> None:
    """Writes every sample under this folder."""
    folder = resources / "samples"
    for made in (folder, resources / "verification"):
        made.mkdir(exist_ok=True)
    rated_cases(resources / "verification")
    simulated = {
        "cervical-screening.csv": screening(),
        "cervical-programme.csv": programme(),
        "assay-verification.csv": verification(),
        "reagent-lots.csv": lots(),
        "dipstick-grades.csv": dipsticks(),
        "tumour-markers.csv": markers(),
        "relapse-follow-up.csv": relapses(),
        "dilution-panel.csv": dilutions(),
    }
    for name, lines in (simulated | {"hanley-mcneil-1982.csv": ratings()}).items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent / "resources")
