"""What our primitives share to keep each step of a parse cheap."""

from __future__ import annotations

from collections.abc import Callable
from typing import Never, TypeVar, cast

from ._parsy import Parser, Result

T = TypeVar("T")

# Result(True, index, value, -1, NOTHING) is Result.success(index, value) less a call and a new set.
NOTHING: frozenset[str] = frozenset()


def step(parser: Parser[T]) -> Callable[[str, int], Result[T]]:
    """The function that a parser wraps. A forward declaration has none yet, and is called as it is."""
    return getattr(parser, "wrapped_fn", parser)


def failed(result: Result[object]) -> Result[Never]:
    return cast("Result[Never]", result)  # a failure has no value, so it fits a parser of any type
