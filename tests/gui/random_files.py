"""The files that the random user opens: several for each kind of study, which all have the same further columns."""

import csv

import numpy as np

PLAIN = "plain"
WEIGHTED = "verification", "weights", "time"
BENCH = "transfer", "hit_rate", "graded"  # These are also the ids of their pages.
GRADES = "Negative", "1+", "2+", "3+", "4+"
TIME = "Follow-up months"
AGES = "ages.csv"
_SITES = "North", "South", "North", "East", "South", "South", ""
_ADDED_CASES = 20


def files_of(kind):
    """The names of the files that can be opened as this kind of study, and how many cases each has."""
    sizes = (6, 40, 200) if kind == PLAIN else (90, 150)
    return {f"{kind}-{size}.csv": size for size in sizes}


def more_cases_for(kind):
    """The name of the file that a step adds to this kind of study."""
    return f"{kind}-more.csv"


def kind_of_file(name):
    """The kind of study that a file was written for."""
    return name.partition("-")[0]


def write_files(folder):
    """Writes every kind's files, and one of ages that can be joined to any."""
    numbers = np.random.default_rng(1)
    for kind, own_columns in _OWN_COLUMNS.items():
        for name, size in (files_of(kind) | {more_cases_for(kind): _ADDED_CASES}).items():
            columns = _shared_columns(numbers, size)
            _write(folder / name, own_columns(numbers, columns))
    rows = range(140)  # The larger files have cases without an age.
    _write(folder / AGES, {"ID": [f"S-{row}" for row in rows], "age": [20 + row * 7 % 60 for row in rows]})


def _write(path, columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def _shared_columns(numbers, size):
    truth = [0, 1, 0, 1, *numbers.integers(0, 2, size - 4).tolist()]
    skewed = np.exp(numbers.normal(truth, 2)).round(2).tolist()
    prefix = "M" if size == _ADDED_CASES else "S"
    return {
        "truth": truth,
        "a": [*skewed[:-1], ""],
        "b": (numbers.integers(1, 5, size) + truth).tolist(),
        "c": numbers.normal(truth).tolist(),
        "ID": [f"{prefix}-{row}" for row in range(size)],
        "site": [_SITES[row % len(_SITES)] for row in range(size)],
        "ward": [f"ward {row // 2 % 9}" for row in range(size)],
    }


def _partly_verified(numbers, columns):
    """Nearly all with a high `b` have a diagnosis, and few of the rest."""
    cases = zip(columns["truth"], columns["b"], strict=True)
    return columns | {"truth": [truth if numbers.random() < (0.95 if b >= 4 else 0.25) else "" for truth, b in cases]}


def _surveyed(numbers, columns):
    weights = ["", 0, 0.5, 1, 1, 2.25, 2.25, 7, 7, 30.5]
    return columns | {"w": [weights[place] for place in numbers.integers(len(weights), size=len(columns["ID"]))]}


def _followed(numbers, columns):
    """Whole months, so that events, losses and the horizon often tie."""
    fates = []
    months = []
    for is_ill in columns["truth"]:
        waits = {
            "Relapse": numbers.exponential(15 if is_ill else 70),
            "Died": numbers.exponential(120),
            "Censored": numbers.uniform(0, 60),
        }
        fates.append(min(waits, key=waits.get))
        months.append(int(min(waits.values())) + 1)
    months[7] = ""
    return columns | {"truth": fates, TIME: months}


def _measured_twice(numbers, columns):
    """The new lot, `a`, reads a tenth higher than the old one."""
    old = numbers.uniform(0.1, 6, len(columns["ID"])).round(1)
    new = (1.1 * old + numbers.normal(0, 0.15, len(old))).round(2)
    others = {name: cells for name, cells in columns.items() if name != "truth"}
    return {"old": ["", *old[1:].tolist()]} | others | {"a": [*new[:-1].tolist(), ""]}


def _diluted(numbers, columns):
    chances = {0: 0.02, 1: 0.2, 2.5: 0.5, 5: 0.8, 10: 0.95, 20: 1}
    levels = [list(chances)[row % len(chances)] for row in range(len(columns["ID"]))]
    results = ["Detected" if numbers.random() < chances[level] else "Not detected" for level in levels]
    results[8] = "Invalid"
    results[9] = "Equivocal"
    return columns | {"truth": results, "Level": levels}


def _graded(numbers, columns):
    first = numbers.integers(len(GRADES), size=len(columns["ID"]))
    second = np.clip(first + numbers.choice([-2, -1, 0, 0, 0, 0, 1, 2], len(first)), 0, len(GRADES) - 1)
    strip = [GRADES[place] for place in second]
    strip[5] = ""
    return columns | {"truth": [GRADES[place] for place in first], "strip": strip}


_OWN_COLUMNS = {
    PLAIN: lambda _numbers, columns: columns,
    "verification": _partly_verified,
    "weights": _surveyed,
    "time": _followed,
    "transfer": _measured_twice,
    "hit_rate": _diluted,
    "graded": _graded,
}
