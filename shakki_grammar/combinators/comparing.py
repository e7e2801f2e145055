"""Checks that a written value equals the value that is parsed back from its text."""

from __future__ import annotations

from copy import copy
from dataclasses import is_dataclass
from functools import cached_property

from ..diagnostics import UnwritableError

# `copy.copy` uses the same version of the pickle protocol.
_COPY_PROTOCOL = 4


def values_equal(read: object, written: object) -> bool:
    """Return whether the value that was read back equals the value that was written.

    If a class does not define ``==``, its attributes are compared instead. Raise `UnwritableError`
    for a value that cannot be compared in either way.
    """
    pairs = [(read, written)]
    # An attribute may refer back to its owner, so we track the pairs that were already compared.
    # Storing the objects keeps them alive, so Python cannot reuse their ids.
    seen: dict[tuple[int, int], object] = {}
    while pairs:
        read_item, written_item = pair = pairs.pop()
        key = id(read_item), id(written_item)
        if read_item is written_item or key in seen or _are_equal(read_item, written_item):
            continue
        seen[key] = pair
        if type(read_item) is not type(written_item):
            return False
        read_parts, written_parts = _split_into_parts(read_item), _split_into_parts(written_item)
        if read_parts is None or written_parts is None or len(read_parts) != len(written_parts):
            return False
        pairs += zip(read_parts, written_parts, strict=True)
    return True


def has_equality(value: object) -> bool:
    """Return whether the value's class defines ``==``."""
    return type(value).__eq__ is not object.__eq__


def _are_equal(read_item: object, written_item: object) -> bool:
    try:
        return bool(read_item == written_item)
    except ValueError:
        # An array compares item by item, so the result of its == is neither true nor false.
        raise _cannot_compare(written_item) from None


def _split_into_parts(value: object) -> list[object] | None:
    """Return the parts of an unequal value, so that they can be compared one by one.

    Return `None` if the result of ``==`` can be trusted for this value.
    """
    # Lists, tuples and dicts compare their items with ==, which an item may not define.
    if isinstance(value, list | tuple) and type(value).__eq__ in (list.__eq__, tuple.__eq__):
        return list(value)
    if isinstance(value, dict) and type(value).__eq__ is dict.__eq__:
        # The order of the keys does not matter.
        return [(key, value[key]) for key in sorted(value, key=repr)]
    # A plain object() is a sentinel, which equals only itself.
    if type(value) is object or (has_equality(value) and not is_dataclass(value)):
        return None
    try:
        # This is what `copy` would copy: the class and all attributes, with or without __slots__.
        return [_without_caches(value).__reduce_ex__(_COPY_PROTOCOL)]
    except TypeError:
        raise _cannot_compare(value) from None


def _without_caches(value: object) -> object:
    """Return the value without its cached properties, since those are never written to text."""
    attributes = getattr(value, "__dict__", {})
    kind = type(value)
    cached = [name for name in attributes if isinstance(getattr(kind, name, None), cached_property)]
    if not cached:
        return value
    bare = copy(value)
    for name in cached:
        del vars(bare)[name]
    return bare


def _cannot_compare(value: object) -> UnwritableError:
    return UnwritableError(
        f"a {type(value).__name__} cannot be compared, so we cannot check that it reads back; "
        "keep it in a class that defines __eq__"
    )
