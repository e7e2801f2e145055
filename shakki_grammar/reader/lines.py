"""Cuts a stream into lines, for the formats that are made of those."""

from collections.abc import Iterator

from ..diagnostics import FormatError, Source
from ..diagnostics.excerpt import LINE_BREAK
from ..diagnostics.model import too_large
from ..streams import Cursor

# We look further ahead only when we must, so that a short line costs only a short look.
_USUAL_LINE = 256
_LONG_LINE = 32_768


def lines_of(cursor: Cursor, limit: int) -> Iterator[Source]:
    """Yield each line with its line break. One of over `limit` characters is `too-large`."""
    while line := cursor.look_ahead([_USUAL_LINE, _LONG_LINE, limit + 1], _first_line):
        if len(line) > limit:
            raise FormatError(cursor.take(limit).locate([too_large("line", limit)]))
        if not line.endswith(("\r", "\n")) and cursor.fails_within(len(line)):
            break
        yield cursor.take(len(line))
    cursor.raise_if_failed()


def _first_line(text: str, is_all: bool) -> str | None:
    line_break = LINE_BREAK.search(text)
    if line_break:
        return text[: line_break.end()]
    return text if is_all else None
