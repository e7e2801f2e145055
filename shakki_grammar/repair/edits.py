"""The changes to a text that repair it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..diagnostics import Span


class Edit(NamedTuple):
    """One change to a text: `new` takes the place of `span`. `done` says so to the user."""

    span: Span
    new: str
    done: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits, which are in the order of the text."""
    parts = []
    kept_from = 0
    for edit in edits:
        parts.append(text[kept_from : edit.span.start])
        parts.append(edit.new)
        kept_from = edit.span.end
    parts.append(text[kept_from:])
    return "".join(parts)
