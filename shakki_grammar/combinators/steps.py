"""`Trace`, the tree of steps that `trace` returns, and the code that prints it as a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..diagnostics import Diagnostic, Span, columns, printable, shortened
from .picture import draw_trace

TRUNCATED_STEP = "(cut short)"
"""The `rule` of the step that is added at the end of a truncated trace."""

_RULE_WIDTH = 40
_TEXT_WIDTH = 20
_VALUE_WIDTH = 48


@dataclass(frozen=True, slots=True)
class Trace:
    """One step of a parse, with the steps inside it. ``str()`` returns them as a table.

    If a step has not `matched`, its span shows how far it got, and its value is `None`. `fault` is
    the error of a step that had to consume a whole text: either the first step or the data of a
    chunk.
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
        return _format_table(self)

    def _repr_svg_(self) -> str:
        """Return the picture that Jupyter shows."""
        errors = [step.fault for _, step in walk_steps(self) if step.fault]
        return draw_trace(self, self._unread, errors)


def walk_steps(step: Trace, depth: int = 0) -> Iterator[tuple[int, Trace]]:
    """Yield a step and all the steps inside it in order, each as ``(depth, step)``."""
    yield depth, step
    for child in step.children:
        yield from walk_steps(child, depth + 1)


def _format_table(root: Trace) -> str:
    """Return the table, with no line break at its end."""
    rows = [("rule", "start", "end", "text", "value")]
    for depth, step in walk_steps(root):
        rule = "  " * depth + shortened(step.rule, _RULE_WIDTH)
        text = shortened(step.text, _TEXT_WIDTH)
        rows.append((rule, str(step.span.start), str(step.span.end), text, _format_outcome(step)))

    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for rule, start, end, text, outcome in rows:
        offsets = f"{start:>{widths[1]}}  {end:>{widths[2]}}"
        lines.append(f"{_pad(rule, widths[0])}  {offsets}  {_pad(text, widths[3])}  {outcome}")
    return "\n".join(lines)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def _format_outcome(step: Trace) -> str:
    if step.fault:
        return printable(f"failed: {step.fault.message}")
    if not step.matched:
        return "failed"
    if step.rule == TRUNCATED_STEP:
        return str(step.value)
    return shortened(_format_value(step.value), _VALUE_WIDTH)


def _format_value(value: object) -> str:
    """Return the repr of a value, with ``<Kind.KING: 'king'>`` shortened to ``Kind.KING``."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) is tuple and len(value) > 1:
        return f"({', '.join(map(_format_value, value))})"
    return repr(value)
