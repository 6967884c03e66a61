"""Dataclasses to JSON values and back, so that a live run and a replay see the same data."""

import dataclasses
import functools
from collections.abc import Mapping
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")

_field_types = functools.cache(get_type_hints)


def encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    return value


def decode(kind: type[T], value: Any) -> T:
    """The dataclass that `value` encodes. Missing fields take their defaults."""
    types = _field_types(kind)  # type: ignore[arg-type]
    return kind(**{name: _decode(types[name], value[name]) for name in types if name in value})


def _decode(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if get_origin(kind) is UnionType:
        return _decode(get_args(kind)[0], value)
    if get_origin(kind) is tuple:
        return tuple(_decode(get_args(kind)[0], item) for item in value)
    return (
        decode(kind, value) if isinstance(kind, type) and dataclasses.is_dataclass(kind) else value
    )
