"""The decimal that a stored number stands for, so that a result of 6.1 meets a threshold of 6.1."""

import numpy as np

from rocviewer.core.arrays import Floats

_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def from_single(values: Floats) -> Floats:
    """The shortest decimals that give these single-precision numbers."""
    distinct, places = np.unique(values.astype(np.float32), return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]


def as_spreadsheet_shows(values: Floats) -> Floats:
    """The values rounded to 15 significant digits. Whole numbers of 16 digits stay, since they may be barcodes."""
    shown = values.copy()
    size = np.abs(values)
    inexact = np.flatnonzero((size < 1e308) & ((values != np.rint(values)) | (size > 2**53)))
    scale = _EXACT_POWERS[np.clip(14 - np.floor(np.log10(size[inexact])), 0, 22).astype(int)]
    scaled = values[inexact] * scale
    digits = np.rint(scaled)
    shown[inexact] = digits / scale
    # The product is itself rounded, so near ties and extreme sizes go through decimal text.
    unsure = inexact[(np.abs(scaled - digits) > 0.43) | (np.abs(scaled) <= 1e14) | (np.abs(scaled) >= 1e15)]
    shown[unsure] = [float(f"{value:.15g}") for value in values[unsure].tolist()]
    return shown
