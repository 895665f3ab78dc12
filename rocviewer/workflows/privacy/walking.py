"""Visits every part of a project, so that a new kind of step or option is covered without being listed here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

Whole = TypeVar("Whole")
Enters = Callable[[object, str], bool]  # given a part and the name of one of its fields


def _everywhere(_part: object, _field: str) -> bool:
    return True


def _children(part: Any) -> list[tuple[str, Any]]:
    """What a part holds directly, each with the name of its field if it has one."""
    if is_dataclass(part):
        return [(field.name, getattr(part, field.name)) for field in fields(part)]
    if isinstance(part, Mapping):
        return [("", pair) for pair in part.items()]
    return [("", item) for item in part] if isinstance(part, tuple) else []


def parts_of(whole: object, enters: Enters = _everywhere) -> Iterator[tuple[str, Any]]:
    """Every part within `whole`, with the name of the field that holds it. What is shared is entered once."""
    entered: set[int] = set()
    waiting: list[tuple[str, Any]] = [("", whole)]
    while waiting:
        name, part = waiting.pop()
        yield name, part
        if is_dataclass(part):
            if id(part) in entered:
                continue
            entered.add(id(part))
        waiting += [(field or name, child) for field, child in reversed(_children(part)) if enters(part, field)]


def rewritten(whole: Whole, change: Callable[[Any], Any]) -> Whole:
    """A copy with `change` applied to every part, the inner ones first. What was shared stays shared."""
    done: dict[int, tuple[Any, Any]] = {}  # The old part is held, so that its id is not used again.

    def visit(part: Any) -> Any:
        if id(part) not in done:
            children = _children(part)
            changed = [(field, visit(child)) for field, child in children]
            is_same = all(old is new for (_, old), (_, new) in zip(children, changed, strict=True))
            done[id(part)] = part, change(part if is_same else _rebuilt(part, changed))
        return done[id(part)][1]

    result: Whole = visit(whole)
    return result


def _rebuilt(part: Any, children: list[tuple[str, Any]]) -> Any:
    items = [child for _, child in children]
    if isinstance(part, Mapping):
        return dict(items)
    if isinstance(part, tuple):
        return type(part)(*items) if hasattr(part, "_fields") else tuple(items)
    return replace(part, **dict(children))
