"""How the function of a `map` or a `combine` is undone, so that its value can be written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import ParamSpec, TypeAlias, TypeVar

from .fixed_text import cannot_undo, combinator_name
from .nodes import Combine, CombineDict, Located, Map, Named, Seq

P = ParamSpec("P")
R = TypeVar("R")

Inverse: TypeAlias = Callable[[object], object]
"""A function from a value to what it was made of. It raises if the value is not of its kind."""


class _Invertible(partial[R]):
    """A function with its inverse. A `partial` calls the function with no step in Python."""

    inverse: Callable[[R], object]


def invertible(function: Callable[P, R], inverse: Callable[[R], object]) -> Callable[P, R]:
    """Return `function` together with its inverse, so that a parser that uses it can write.

    The inverse returns the function's argument for `map`, and a tuple of them for `combine`.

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


def inverse_of(
    node: Map[object] | Combine[object] | CombineDict[object] | Located[object],
) -> Inverse:
    """Return the function that undoes a node's function, or raise `TypeError` if we know none."""
    function = node.function
    # Both a dataclass and a named tuple list their fields here, in the order of their arguments.
    fields: Sequence[str] | None = getattr(function, "__match_args__", None)
    match node:
        case CombineDict(Named(names=names)) if any(name.startswith("_") for name in names):
            raise cannot_undo("a name that starts with _", "join that part with >> or <<")
        case _ if isinstance(function, _Invertible):
            return function.inverse
        case Map() if function is int:
            return _digits_of
        case Map() if function is tuple:
            return _items_of
        case _ if fields is None or not isinstance(function, type):
            pass
        case Map():
            return lambda value: _fields_of(function, fields[:1], value)[0]
        case Combine(Seq(items)):
            return partial(_fields_of, function, fields[: len(items)])
        case Combine():
            return partial(_fields_of, function, fields)
        case CombineDict(Named(names=names)):
            return lambda value: dict(zip(names, _fields_of(function, names, value), strict=True))
    name = getattr(function, "__name__", "function")
    remedy = f"give its inverse, as in invertible({name}, inverse)"
    raise cannot_undo(f"{combinator_name(node)}({name})", remedy)


def _fields_of(kind: type, names: Sequence[str], value: object) -> tuple[object, ...]:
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
