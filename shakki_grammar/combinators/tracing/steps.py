"""`Trace`, the tree that `trace` gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...diagnostics import Diagnostic, Span

CUT_SHORT = "(cut short)"
"""The rule of the last step of a trace that has reached its limit."""


@dataclass(frozen=True, slots=True)
class Trace:
    """One step of a parse, with the steps inside it. ``str()`` gives a table of them.

    The span of a step that has not `matched` says how far it came, and its value is `None`.
    `fault` is on a step that had to take a whole text: the first step, or the data of a chunk.
    """

    rule: str
    span: Span
    value: object
    children: tuple[Trace, ...] = ()
    text: str = ""
    matched: bool = True
    fault: Diagnostic | None = None
    # A picture also shows the text that the first step did not reach.
    _unread: str = field(default="", repr=False, kw_only=True)

    def __str__(self) -> str:
        # The imports are here because those modules need this class.
        from .table import table_of

        return table_of(self)

    def _repr_svg_(self) -> str:
        """Give the picture that Jupyter shows."""
        from .picture import picture_of

        faults = [step.fault for _, step in with_depths(self) if step.fault]
        return picture_of(self, self._unread, faults)


def with_depths(step: Trace, depth: int = 0) -> Iterator[tuple[int, Trace]]:
    """Yield a step and all the steps inside it in order, each with how deep it lies."""
    yield depth, step
    for child in step.children:
        yield from with_depths(child, depth + 1)
