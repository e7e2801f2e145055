"""Lets a failure carry more than parsy knows of.

To parsy, a failure is a place and a set of strings that say what was expected there. So a *coded*
failure has a string that brings a diagnostic along, in a set that does not lose it. A `Label` puts
that off until someone asks, since most failures are backed out of.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Never, TypeAlias

from ..diagnostics import Diagnostic
from ._parsy import Result

Explain: TypeAlias = "Callable[[frozenset[str], str, int], Result[Never] | None]"
"""A function from all that was expected, the text and the offset to a coded failure, if any."""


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
