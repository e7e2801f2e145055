"""`Trace`, the tree that `trace` returns, and its table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..diagnostics import Diagnostic, Span, columns, printable, shortened
from .picture import picture_of

CUT_SHORT = "(cut short)"
"""The rule of the last step of a trace that has reached its limit."""

_RULE_WIDTH = 40
_TEXT_WIDTH = 20
_VALUE_WIDTH = 48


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
        return _table_of(self)

    def _repr_svg_(self) -> str:
        """Return the picture that Jupyter shows."""
        errors = [step.fault for _, step in with_depths(self) if step.fault]
        return picture_of(self, self._unread, errors)


def with_depths(step: Trace, depth: int = 0) -> Iterator[tuple[int, Trace]]:
    """Yield a step and all the steps inside it in order, each with how deep it lies."""
    yield depth, step
    for child in step.children:
        yield from with_depths(child, depth + 1)


def _table_of(root: Trace) -> str:
    """Return the table, with no line break at its end."""
    rows = [("rule", "start", "end", "text", "value")]
    for depth, step in with_depths(root):
        rule = "  " * depth + shortened(step.rule, _RULE_WIDTH)
        text = shortened(step.text, _TEXT_WIDTH)
        rows.append((rule, str(step.span.start), str(step.span.end), text, _outcome(step)))

    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for rule, start, end, text, outcome in rows:
        offsets = f"{start:>{widths[1]}}  {end:>{widths[2]}}"
        lines.append(
            f"{_padded(rule, widths[0])}  {offsets}  {_padded(text, widths[3])}  {outcome}"
        )
    return "\n".join(lines)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def _outcome(step: Trace) -> str:
    if step.fault:
        return printable(f"failed: {step.fault.message}")
    if not step.matched:
        return "failed"
    if step.rule == CUT_SHORT:
        return str(step.value)
    return shortened(_value_text(step.value), _VALUE_WIDTH)


def _value_text(value: object) -> str:
    """Return the repr of a value, but ``Kind.KING`` for ``<Kind.KING: 'king'>``."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) is tuple and len(value) > 1:
        return f"({', '.join(map(_value_text, value))})"
    return repr(value)
