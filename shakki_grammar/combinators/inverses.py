"""How the function of a `map` or a `combine` is undone, so that its value can be written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import ParamSpec, TypeAlias, TypeGuard, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

Inverse: TypeAlias = Callable[[object], object]
"""A function from a value to what it was made of. It raises if the value is not of its kind."""


class _Invertible(partial[R]):
    """A function with its inverse. A `partial` calls the function with no step in Python."""

    inverse: Callable[[R], object]


def invertible(function: Callable[P, R], inverse: Callable[[R], object]) -> Callable[P, R]:
    """Give `function` together with its inverse, so that a parser that uses it can write.

    The inverse gives the function's argument for `map`, and a tuple of them for `combine`.

    >>> from shakki_grammar.combinators import regex, write
    >>> write(regex("[0-9.]+").map(invertible(float, str)), 0.5)
    '0.5'
    """
    for each in function, inverse:
        if not callable(each):
            raise TypeError(f"invertible takes a function and then its inverse, not {each!r}")
    both = _Invertible(function)
    both.inverse = inverse
    return both


def given_inverse(function: object) -> Inverse | None:
    """Give the inverse that came with a function, if one did."""
    return function.inverse if isinstance(function, _Invertible) else None


def inverse_of_map(function: object) -> Inverse | None:
    """Give the function that undoes ``.map(function)``, if we know one."""
    if function is int:
        return _digits_of
    if function is tuple:
        return _items_of
    if not _lists_its_fields(function):
        return given_inverse(function)
    return lambda value: _fields_of(value, function, _names_in(function)[:1])[0]


def inverse_of_combine(function: object, count: int | None = None) -> Inverse | None:
    """Give the function that undoes ``.combine(function)`` of so many values, if we know one."""
    if not _lists_its_fields(function):
        return given_inverse(function)
    names = _names_in(function)[:count]
    return lambda value: _fields_of(value, function, names)


def inverse_of_combine_dict(function: object, names: Sequence[str]) -> Inverse | None:
    """Give the function that undoes ``.combine_dict(function)``, if we know one."""
    if not _lists_its_fields(function):
        return given_inverse(function)
    return lambda value: dict(zip(names, _fields_of(value, function, names), strict=True))


def name_of(function: object) -> str:
    """Name a function for a message."""
    return str(getattr(function, "__name__", function))


def _lists_its_fields(function: object) -> TypeGuard[type]:
    return isinstance(function, type) and hasattr(function, "__match_args__")


def _names_in(kind: type) -> Sequence[str]:
    # Both a dataclass and a named tuple list their fields here, in the order of their arguments.
    return getattr(kind, "__match_args__", ())


def _fields_of(value: object, kind: type, names: Sequence[str]) -> tuple[object, ...]:
    if not isinstance(value, kind):
        raise TypeError(f"it is not a {kind.__name__}")
    return tuple([getattr(value, name) for name in names])


def _digits_of(value: object) -> str:
    if not isinstance(value, int):
        raise TypeError("it is not a whole number")
    return str(value)


def _items_of(value: object) -> list[object]:
    if not isinstance(value, tuple):
        raise TypeError("it is not a tuple")
    return list(value)
