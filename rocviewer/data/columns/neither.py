"""Results that are neither positive nor negative: equivocal ones, and failed runs."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells import numbers
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.choice import Treatment
from rocviewer.data.columns.distinct import distinct_texts
from rocviewer.data.dataset import LeftOut
from rocviewer.data.table import Column
from rocviewer.support.batches import batches
from rocviewer.support.errors import quoted


def neither(column: Column, wanted: Mask, treats: Mapping[str, Treatment]) -> Iterator[tuple[str, LeftOut]]:
    """The cases that have each of these words or codes, with its key."""
    by_key = {label_key(text): (text, treatment) for text, treatment in treats.items()}
    codes, texts = distinct_texts(column) if column.texts is not None and by_key else (None, [])
    keys = [label_key(column.text_labels.get(text, text)) for part in batches(texts) for text in part]
    for key, (text, treatment) in by_key.items():
        values: Iterable[float] = [code for code, name in column.labels.items() if label_key(name) == key]
        values = [*values, *numbers.readings(key).values()]
        hits = np.zeros(len(wanted), np.bool_) if column.numbers is None else np.isin(column.numbers, values)
        if codes is not None:
            hits |= np.array([text_key == key for text_key in keys])[codes]
        if len(cases := np.flatnonzero(hits & wanted)):
            reason = f"{treatment} result"
            if key != treatment and may_quote_treated(text, len(cases)):
                reason += f" ({quoted(text, 30)})"
            yield key, LeftOut(reason, cases, "equivocal" if treatment == "equivocal" else "invalid")
