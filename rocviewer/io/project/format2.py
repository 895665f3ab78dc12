"""Format 2: the project's own dataclasses as JSON, through cattrs.

The fields' names are the format, so a new or renamed field needs a new format and a migration.
"""

import base64
import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, get_args, get_origin

import numpy as np
from cattrs import Converter
from cattrs.cols import namedtuple_dict_structure_factory, namedtuple_dict_unstructure_factory
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from rocviewer.core.arrays import Floats, Ints, Mask, Texts
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset
from rocviewer.data.notice import Notice
from rocviewer.data.steps.kinds import STEP_KINDS
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Source, Table
from rocviewer.io.project.unknown import unknown_error
from rocviewer.model.project import Project
from rocviewer.model.scores import Score
from rocviewer.model.strategy import SCORE_KINDS
from rocviewer.model.study import Options

Json = dict[str, Any]
OptionKinds = Mapping[str, type[Options]]
_ARRAY_KINDS: dict[Any, str] = {Floats: "f", Ints: "i", Mask: "b", Texts: "O"}
# These are large and shared between studies, so each is stored once in a list, and referred to by its position.
_SHARED: dict[type, str] = {Table: "tables", Dataset: "datasets"}
_WITHOUT_PATH = {"path": override(omit=True), "content": override(omit=True)}  # A path means nothing elsewhere.


def _unions(options: OptionKinds) -> dict[Any, Mapping[str, type]]:
    """Each union's members by their tags, which are stored under `kind`."""
    return {
        Cut | Criterion: {"cut": Cut, "criterion": Criterion},
        Score: SCORE_KINDS,
        Step: STEP_KINDS,
        Options: options,
    }


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields")


def _is_array(kind: Any) -> bool:
    return any(kind == array for array in _ARRAY_KINDS)


def _is_generic(origin: Any) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _is(wanted: Any) -> Callable[[Any], bool]:
    """Matches the type itself. cattrs would otherwise apply a base class's hook to its subclasses too."""
    return lambda kind: bool(kind == wanted)


def unstructured(project: Project, options: OptionKinds) -> tuple[Json, Json, dict[str, np.ndarray]]:
    """The choices, the data, and the arrays that both refer to by name."""
    converter = Converter()
    data: dict[str, list[Json]] = {name: [] for name in _SHARED.values()}
    arrays: dict[str, np.ndarray] = {}
    stored: dict[int, int | str] = {}  # by the object's identity

    def store_array(array: np.ndarray) -> int | str:
        if id(array) not in stored:
            ending = "jsonl" if array.dtype.kind == "O" else "npy"
            name = f"arrays/{len(arrays)}.{ending}"
            stored[id(array)] = name
            arrays[name] = array
        return stored[id(array)]

    def store_shared(part: Table | Dataset) -> int | str:
        if id(part) not in stored:
            plain = make_dict_unstructure_fn(type(part), converter)(part)
            listed = data[_SHARED[type(part)]]
            stored[id(part)] = len(listed)
            listed.append(plain)
        return stored[id(part)]

    def tagged(members: Mapping[str, type]) -> Callable[[Any], Json]:
        tags = {member: tag for tag, member in members.items()}
        return lambda value: {"kind": tags[type(value)], **converter.unstructure(value)}

    def pairs(kind: Any) -> Callable[[Mapping[Any, Any]], list[list[Any]]]:
        keys, items = get_args(kind)
        return lambda given: [
            [converter.unstructure(key, keys), converter.unstructure(given[key], items)] for key in given
        ]

    converter.register_unstructure_hook(float, lambda value: str(value) if math.isinf(value) else float(value))
    converter.register_unstructure_hook_func(_is(int), int)
    converter.register_unstructure_hook(bytes, lambda content: base64.b64encode(content).decode())
    converter.register_unstructure_hook_func(_is_array, store_array)
    converter.register_unstructure_hook_func(lambda kind: kind in _SHARED, store_shared)
    converter.register_unstructure_hook_factory(_is_generic(Mapping), pairs)
    converter.register_unstructure_hook_factory(_is_record, namedtuple_dict_unstructure_factory)
    converter.register_unstructure_hook(Source, make_dict_unstructure_fn(Source, converter, **_WITHOUT_PATH))  # type: ignore[arg-type]
    converter.register_unstructure_hook(
        Notice, make_dict_unstructure_fn(Notice, converter, _cattrs_omit_if_default=True)
    )
    for union, members in _unions(options).items():
        converter.register_unstructure_hook_func(_is(union), tagged(members))
    return converter.unstructure(project), data, arrays


def structured(parts: Json, options: OptionKinds, fetch: Callable[[str], np.ndarray]) -> Project:
    """The project that parsed JSON holds, with the arrays that `fetch` gives by name.

    Raises InputError for a field or kind that is not known, and ValueError, TypeError or LookupError for damage.
    """
    converter = Converter(forbid_extra_keys=True, detailed_validation=False)
    shared: dict[tuple[type, int], Any] = {}

    def array(name: Any, kind: Any) -> np.ndarray:
        stored = fetch(_exactly(name, str))
        if stored.ndim != 1 or stored.dtype.kind != _ARRAY_KINDS[kind]:
            raise ValueError(f"{name} holds the wrong kind of array")
        return stored

    def shared_part(place: Any, kind: type) -> Any:
        if (kind, _exactly(place, int)) not in shared:
            shared[kind, place] = make_dict_structure_fn(kind, converter)(parts[_SHARED[kind]][place], kind)
        return shared[kind, place]

    def tagged(members: Mapping[str, type]) -> Callable[[Any, Any], Any]:
        def member(value: Any, _union: Any) -> Any:
            if value["kind"] not in members:
                raise unknown_error("kind of choice", value["kind"])
            return converter.structure(
                {key: field for key, field in value.items() if key != "kind"}, members[value["kind"]]
            )

        return member

    def mapping(pairs: Any, kind: Any) -> dict[Any, Any]:
        keys, items = get_args(kind)
        return {converter.structure(key, keys): converter.structure(item, items) for key, item in _exactly(pairs, list)}

    def sequence(items: Any, kind: Any) -> tuple[Any, ...]:
        kinds = get_args(kind)
        if kinds[-1] is ...:
            kinds = kinds[:1] * len(items)
        return tuple(
            converter.structure(item, item_kind) for item, item_kind in zip(_exactly(items, list), kinds, strict=True)
        )

    # cattrs would turn a value of the wrong type into the right one, such as the text "no" into True.
    for plain in (bool, int, str):
        converter.register_structure_hook(plain, _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook_func(_is_generic(Literal), _one_of)
    converter.register_structure_hook(bytes, lambda text, _: base64.b64decode(text, validate=True))
    converter.register_structure_hook_func(_is_array, array)
    converter.register_structure_hook_func(lambda kind: kind in _SHARED, shared_part)
    converter.register_structure_hook_func(_is_generic(Mapping), mapping)
    converter.register_structure_hook_func(_is_generic(tuple), sequence)
    # The two flags turn detailed validation off, and forbid extra keys.
    converter.register_structure_hook_factory(
        _is_record, lambda kind: namedtuple_dict_structure_factory(kind, converter, False, True)
    )
    converter.register_structure_hook(Source, make_dict_structure_fn(Source, converter, **_WITHOUT_PATH))  # type: ignore[arg-type]
    for union, members in _unions(options).items():
        converter.register_structure_hook_func(_is(union), tagged(members))
    try:
        return converter.structure({key: part for key, part in parts.items() if key not in _SHARED.values()}, Project)
    except ForbiddenExtraKeysError as error:
        raise unknown_error("field", min(error.extra_fields)) from None


def _exactly(value: Any, kind: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def _one_of(value: Any, kind: Any) -> Any:
    if value not in get_args(kind):
        raise unknown_error("value", value)
    return value


def _number(value: Any, _kind: Any) -> float:
    if value in ("inf", "-inf") or type(value) is int:
        return float(value)
    return float(_exactly(value, float))
