"""Cuts a stream into lines, for the formats that are made of those."""

from collections.abc import Iterator

from ..diagnostics import FormatError, Source
from ..diagnostics.excerpt import LINE_BREAK
from ..diagnostics.model import too_large
from ..streams import Cursor


def lines_of(cursor: Cursor, limit: int) -> Iterator[Source]:
    """Yield each line with its line break. One of over `limit` characters is `too-large`."""
    while cursor.peek(1):
        line_break = cursor.search(LINE_BREAK, 0, limit + 1)
        length = line_break[1] if line_break else len(cursor.peek(limit + 1))
        if length > limit:
            raise FormatError(cursor.take(limit).locate([too_large("line", limit)]))
        if not line_break and cursor.fails_within(length):
            break
        yield cursor.take(length)
    cursor.raise_if_failed()
