"""What we do with the parts of parsy that it does not document. Check these for a new parsy.

Only this module builds a `Result` from its fields, merges two of them, or takes the function out of
a parser. Other modules read a result's fields, which `_parsy.pyi` declares.

To parsy, a failure is a place and a set of strings that say what was expected there. So a *coded*
failure has a string that brings a diagnostic along, in a set that does not lose it. A `Label` puts
that off until someone asks, since most failures are backed out of.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Never, TypeAlias, TypeVar

from ..diagnostics import Diagnostic
from ._parsy import Parser, Result

T = TypeVar("T")

Step: TypeAlias = "Callable[[str, int], Result[T]]"
"""The function inside a parser: from a text and an index in it to a result."""

Explain: TypeAlias = "Callable[[frozenset[str], str, int], Result[Never] | None]"
"""A function from all that was expected, the text and the offset to a coded failure, if any."""

_NOTHING: frozenset[str] = frozenset()

merged = Result.aggregate
"""Return the first of two results, with the furthest failure that either has met."""


def step(parser: Parser[T]) -> Step[T]:
    """Return the function inside a parser. Calling it directly saves a call at every step."""
    if type(parser).__call__ is not Parser.__call__:
        return parser
    # parsy's forward declaration has no function yet, so it is called as it is.
    return getattr(parser, "wrapped_fn", parser)


def has_a_step(parser: Parser[object]) -> bool:
    """Tell whether a parser has its function, which parsy's forward declaration lacks at first."""
    return hasattr(parser, "wrapped_fn")


def matched(index: int, value: T, after: Result[object] | None = None) -> Result[T]:
    """Return a success. It remembers the furthest failure that was met in the result `after`."""
    if after is None:
        return Result(True, index, value, -1, _NOTHING)
    return Result(True, index, value, after.furthest, after.expected)


def failure(index: int, expected: frozenset[str]) -> Result[Never]:
    """Do as `Result.failure` does, with a set that was made once and not at every failure."""
    # A failure has no value, so it fits a parser of any type. A cast would cost a call.
    return Result(False, -1, None, index, expected)  # type: ignore[arg-type]


class Label(str):
    """The description that `desc` gave a parser. A format may tell it how to `explain` itself."""

    explain: Explain | None = None

    @staticmethod
    def of(description: str) -> str:
        """Make the label of a description. One that is more than plain text stays as it is."""
        return Label(description) if type(description) is str else description

    @staticmethod
    def explains(part: object) -> bool:
        """Tell whether this is a label that can explain itself."""
        return isinstance(part, Label) and part.explain is not None

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # A ParseError has labels in it and may be pickled, but a function may not be.
        return str, (str(self),)


class Coded(str):
    """A message that brings its diagnostic along. The span counts from the place of the failure."""

    diagnostic: Diagnostic


class Expected(frozenset[str]):
    """A set whose union prefers a coded string to a plain one with the same words."""

    def __or__(self, other: Set[str]) -> Expected:  # type: ignore[override]  # all are str
        together = [*self, *other]
        # A set keeps the first of equal strings.
        return Expected([*_coded_in(together), *together])

    def __ror__(self, other: Set[str]) -> Expected:  # type: ignore[override]  # as above
        return self | other


def diagnostic_in(expected: Iterable[str]) -> Diagnostic | None:
    """Give the diagnostic of a coded failure, or `None` for a plain one."""
    coded = _coded_in(expected)
    return coded[0].diagnostic if coded else None


def _coded_in(expected: Iterable[str]) -> list[Coded]:
    # The order of a set differs between runs, and sorting gives the same one first each time.
    coded = [each for each in expected if isinstance(each, Coded)]
    return sorted(coded, key=lambda each: (each, each.diagnostic.code))
