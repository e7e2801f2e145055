"""Prints a trace as a table, with each step indented under its rule."""

from __future__ import annotations

from enum import Enum

from ...diagnostics.escaping import columns, printable, shortened
from .steps import CUT_SHORT, Trace, with_depths

_RULE_WIDTH = 40
_TEXT_WIDTH = 20
_VALUE_WIDTH = 48


def table_of(root: Trace) -> str:
    """Give the table, with no line break at its end."""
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
    """Give the repr of a value, but ``Kind.KING`` for ``<Kind.KING: 'king'>``."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) is tuple and len(value) > 1:
        return f"({', '.join(map(_value_text, value))})"
    return repr(value)
