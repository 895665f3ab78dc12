"""Percentages on one scale. A cell formatted as 45% holds 0.45, while the text `45%` reads as 45."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.data.cells.measurement import Measurement
from rocviewer.data.cells.precision import as_spreadsheet_shows
from rocviewer.support import formatting


def scaled(values: Floats, factor: float) -> Floats:
    """The values times a factor, without stray digits, so that 0.07 becomes exactly 7 and meets that threshold."""
    return as_spreadsheet_shows(values * factor)


def scaled_number(value: float, factor: float) -> float:
    """One number times a factor, without stray digits."""
    return float(f"{value * factor:.15g}")


def as_fraction(cell: Measurement) -> Measurement:
    """`45%` as 0.45 and `<1%` as `<0.01`, for a column whose other cells are formatted as percentages."""
    if cell.unit != "%":
        return cell
    readings = {mark: scaled_number(value, 0.01) for mark, value in cell.readings.items()}
    text = (cell.limit or "") + formatting.number(next(iter(readings.values())))
    return replace(cell, readings=readings, unit="", text=text)


def percent_texts(values: Floats, mark: str) -> list[str]:
    """These percentages with their sign. None has three decimals, which could be read as thousands."""
    texts = (np.format_float_positional(value, trim="-") for value in values.tolist())
    return [(f"{text}0%" if text[-4:-3] == "." else f"{text}%").replace(".", mark) for text in texts]
