"""Shows how far a command has come in a long file."""

import os
from collections.abc import Iterator
from contextlib import suppress

from ..diagnostics.escaping import counted
from ..reader.reading import Reading
from ..streams import Cursor
from .console import Console


def with_progress(
    readings: Iterator[Reading], cursor: Cursor, console: Console, heading: str = ""
) -> Iterator[Reading]:
    """Yield the readings that come from a cursor, and count them on the line of progress."""
    # The line would be in the way of someone who is typing the records.
    is_typed = cursor.name == "<stdin>" and os.isatty(0)
    for count, reading in enumerate(readings, 1):
        yield reading
        if console.wants_progress() and not is_typed:
            console.progress(heading + counted(count, "record") + _describe_share(cursor))


def _describe_share(cursor: Cursor) -> str:
    """Say how much of a file lies behind the cursor. Nobody knows how long a pipe will be."""
    bytes_a_character = len(cursor.decoder.encode("0"))
    with suppress(OSError, ZeroDivisionError):
        percent = 100 * cursor.offset * bytes_a_character // os.path.getsize(cursor.name)
        return f", {percent}% of the file"
    return ""
