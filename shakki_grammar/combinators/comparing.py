"""Compares a value that was written with the value that its text reads back as."""

from __future__ import annotations

from copy import copy
from dataclasses import is_dataclass
from functools import cached_property

from ..diagnostics import UnwritableError

# `copy.copy` asks for this version of the protocol too.
_COPY_PROTOCOL = 4


def agree(read: object, written: object) -> bool:
    """Tell whether a value was read as it was written.

    Where a class has no ``==`` of its own, its attributes are compared. A value that has neither
    is an `UnwritableError`.
    """
    pairs = [(read, written)]
    # An attribute may lead back to its owner. We keep the objects so that no id is used again.
    seen: dict[tuple[int, int], object] = {}
    while pairs:
        ours, theirs = pair = pairs.pop()
        key = id(ours), id(theirs)
        if ours is theirs or key in seen or _are_equal(ours, theirs):
            continue
        seen[key] = pair
        if type(ours) is not type(theirs):
            return False
        our_parts, their_parts = _parts_of(ours), _parts_of(theirs)
        if our_parts is None or their_parts is None or len(our_parts) != len(their_parts):
            return False
        pairs += zip(our_parts, their_parts, strict=True)
    return True


def has_equality(value: object) -> bool:
    """Tell whether the value's class has an ``==`` of its own."""
    return type(value).__eq__ is not object.__eq__


def _are_equal(ours: object, theirs: object) -> bool:
    try:
        return bool(ours == theirs)
    except ValueError:
        # The == of an array compares item by item, and its answer is neither true nor false.
        raise _cannot_compare(theirs) from None


def _parts_of(value: object) -> list[object] | None:
    """List what is in a value that ``==`` may have misjudged. Return `None` if ``==`` is final."""
    # These compare their items with ==, and an item may have none of its own.
    if isinstance(value, list | tuple) and type(value).__eq__ in (list.__eq__, tuple.__eq__):
        return list(value)
    if isinstance(value, dict) and type(value).__eq__ is dict.__eq__:
        # The order of the keys does not count.
        return [(key, value[key]) for key in sorted(value, key=repr)]
    # A bare object() is a marker, and nothing but itself is the same marker.
    if type(value) is object or (has_equality(value) and not is_dataclass(value)):
        return None
    try:
        # This is what `copy` would copy: the class and all attributes, with or without __slots__.
        return [_without_caches(value).__reduce_ex__(_COPY_PROTOCOL)]
    except TypeError:
        raise _cannot_compare(value) from None


def _without_caches(value: object) -> object:
    """Return a value without what its cached properties have stored, which no text holds."""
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
