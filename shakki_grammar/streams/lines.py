"""Joins the lines of a stream into groups, for the formats in which a position takes many."""

from collections.abc import Iterator
from typing import Protocol

from ..diagnostics import FormatError, Source
from .cursor import Cursor, too_large


class Grouper(Protocol):
    """Looks at each line in turn, to tell where one position's lines end."""

    def starts_group(self, line: str) -> bool:
        """Tell whether a new position starts on this line."""

    def is_whole(self) -> bool:
        """Tell whether the lines so far end a position."""


def groups_of_lines(cursor: Cursor, grouper: Grouper, limit: int) -> Iterator[Source]:
    """Join lines into groups of at most `limit` characters."""
    group: list[Source] = []
    length = 0
    for line in cursor.lines(limit):
        if grouper.starts_group(line.text) and group:
            yield _joined(group)
            group = []
        length = len(line.text) + (length if group else 0)
        group.append(line)
        if length > limit:
            raise FormatError(_joined(group).locate([too_large("record", limit)]))
        if grouper.is_whole() and not cursor.arrived(1):
            # The next line may be long in coming.
            yield _joined(group)
            group = []
    if group:
        yield _joined(group)


def _joined(lines: list[Source]) -> Source:
    first = lines[0]
    text = "".join(line.text for line in lines)
    guessed = [span.shifted(line.offset - first.offset) for line in lines for span in line.guessed]
    return first._replace(text=text, guessed=tuple(guessed))
