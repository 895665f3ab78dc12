"""What a project file can hold, and what one project does hold, by walking the saved types."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from rocviewer.analyses.catalogue import option_kinds
from rocviewer.core.criteria import CRITERIA, Criterion
from rocviewer.data.notice import Notice
from rocviewer.data.steps.kinds import STEP_KINDS
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Source
from rocviewer.export.illustrations import figure_names
from rocviewer.model.figure_plans import FigurePart
from rocviewer.model.project import Project
from rocviewer.model.scores import Score
from rocviewer.model.strategy import SCORE_KINDS
from rocviewer.model.study import Options

SUBCLASSES = {Step: STEP_KINDS, Score: SCORE_KINDS, Options: option_kinds()}
# Only the notices about results have a rank of their own, and no result is saved. So ranks may change freely.
NEVER_SAVED = {(Source, "path"), (Source, "content"), (Notice, "own_rank")}
# These are typed as text, but a project with any other value is refused.
REGISTERED = {(Criterion, "key"): Literal[tuple(CRITERIA)], (FigurePart, "kind"): Literal[tuple(figure_names())]}


def is_record(kind):
    return is_dataclass(kind) or hasattr(kind, "_fields")


@cache
def saved_fields(record):
    """Each field's name, type and default."""
    if is_dataclass(record):
        defaults = {
            one.name: one.default if one.default_factory is MISSING else one.default_factory() for one in fields(record)
        }
    else:
        defaults = {name: record._field_defaults.get(name, MISSING) for name in record._fields}
    types = get_type_hints(record)
    return [
        (name, REGISTERED.get((record, name), types[name]), default)
        for name, default in defaults.items()
        if (record, name) not in NEVER_SAVED
    ]


def values_of(kind):
    """Those of a Literal or an enum. Other types have none."""
    if isinstance(kind, type) and issubclass(kind, Enum):
        return tuple(kind)
    return get_args(kind) if get_origin(kind) is Literal else ()


def value_name(value, kind):
    return f"{value!r} among {values_of(kind)}"


def possible_parts():
    """The name of every class, field and listed value that can be saved."""
    parts = set()
    waiting = [Project]
    while waiting:
        kind = waiting.pop()
        if kind in SUBCLASSES:
            waiting += SUBCLASSES[kind].values()
        elif values_of(kind):
            parts.update(value_name(value, kind) for value in values_of(kind))
        elif not is_record(kind):
            waiting += get_args(kind)
        elif kind.__name__ not in parts:
            parts.add(kind.__name__)
            for name, field_type, _ in saved_fields(kind):
                parts.add(f"{kind.__name__}.{name}")
                waiting.append(field_type)
    return parts


def parts_in(value, kind=Project):
    """The same names, for what this value holds. A field counts only where it differs from its default."""
    if get_origin(kind) in (Union, UnionType):
        for member in get_args(kind):
            if member is not NoneType and value is not None:
                yield from parts_in(value, member)
    elif values_of(kind):
        yield value_name(value, kind)
    elif is_record(type(value)):
        yield type(value).__name__
        for name, field_type, default in saved_fields(type(value)):
            held = getattr(value, name)
            if default is MISSING or plain(held) != plain(default):
                yield f"{type(value).__name__}.{name}"
            yield from parts_in(held, field_type)
    elif isinstance(value, Mapping):
        for item in value.values():
            yield from parts_in(item, get_args(kind)[1])
    elif isinstance(value, tuple):
        kinds = get_args(kind)
        if kinds[-1] is ...:
            kinds = kinds[:1] * len(value)
        for item, item_type in zip(value, kinds, strict=True):
            yield from parts_in(item, item_type)


def plain(value):
    """As lists and dicts, so that arrays, and the fields which `==` passes over, are compared too."""
    if is_record(type(value)):
        return type(value), {name: plain(getattr(value, name)) for name, _, _ in saved_fields(type(value))}
    if isinstance(value, np.ndarray):
        return value.dtype.kind, repr(value.tolist())
    if isinstance(value, Mapping):
        return [(key, plain(item)) for key, item in value.items()]
    return list(map(plain, value)) if isinstance(value, tuple) else value
