"""The widths of a record's fields, as `grammar.py` has them, and stepping from chunk to chunk.

Stepping follows the sizes alone, and parses no data. Splitting a collection, reading a corrupt
record, repair, `inspect` and the course's `load_game` all use it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import grammar
from .combinators import write
from .combinators.fixed_text import fixed_text
from .diagnostics import Span
from .messages.spelling import find_digits
from .syntax import Date, Dialect

DATE_WIDTH = len(write(grammar.date, Date(1, 1, 1)))
TAG_WIDTH = grammar.TAG_WIDTH
SIZE_WIDTH = len(write(grammar.size, 0))
HEADER_WIDTH = TAG_WIDTH + SIZE_WIDTH

MAX_DATA: int = 10**SIZE_WIDTH - 1

_name_length = find_digits(grammar.name)
MAX_NAME = _name_length.high if _name_length else MAX_DATA

END_TAG = grammar.END_TAG
END = fixed_text(grammar.end)

SIZE = f"[0-9]{{{SIZE_WIDTH}}}"
"""A pattern for a size."""

_HEAD = re.compile(f"({grammar.TAG})({SIZE})")
_LOOSE_HEAD = re.compile(f"({grammar.TAG})([0-9]{{1,{SIZE_WIDTH + 1}}})")

USUAL_HEAD = f"[A-Z+][A-Z0-9]{{{TAG_WIDTH - 1}}}{SIZE}"
"""A pattern for the header of a chunk whose tag is in capitals, as tags nearly always are."""

CAPITALS = re.compile(f"[A-Z+][A-Z]{{{TAG_WIDTH - 1}}}")
"""A tag that stands out from other text even without its size."""

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character. A Python string can hold one, but no file can."""


def chunks_offset(dialect: Dialect) -> int:
    """Return how far the first chunk is from the start of a record."""
    return len(dialect.magic) + dialect.version_digits + DATE_WIDTH


class Head(NamedTuple):
    """The tag and size of a chunk, and the offset at which the chunk starts."""

    start: int
    tag: str
    size: int
    size_width: int = SIZE_WIDTH

    @property
    def is_regular(self) -> bool:
        """Whether the size has as many digits as it should."""
        return self.size_width == SIZE_WIDTH

    @property
    def size_span(self) -> Span:
        """Where the size is written."""
        return Span(self.start + TAG_WIDTH, self.data_start)

    @property
    def data_start(self) -> int:
        """Where the data starts."""
        return self.start + TAG_WIDTH + self.size_width

    @property
    def end(self) -> int:
        """Where the next chunk starts, if the size is right."""
        return self.data_start + self.size


def head_at(text: str, at: int) -> Head | None:
    """Read the head of the chunk that starts at `at`, if one does. END00 is not a chunk."""
    found = _HEAD.match(text, at)
    if found is None:
        return None
    tag, size = found.groups()
    return Head(at, tag, int(size))


def loose_heads_at(text: str, at: int) -> list[Head]:
    """List the heads that may be meant at `at`, if a size may have too few digits or one extra."""
    found = _LOOSE_HEAD.match(text, at)
    if found is None:
        return []
    tag, digits = found.groups()
    return [Head(at, tag, int(digits[:width]), width) for width in range(1, len(digits) + 1)]


def heads_that_reach(text: str, at: int, tag: str) -> Iterator[Head]:
    """Yield each head with this tag whose data would include the character at `at`.

    The nearest comes first, since it is the likeliest and callers stop at the first that fits.
    """
    earliest = max(at - MAX_DATA - HEADER_WIDTH, 0)
    start = text.rfind(tag, earliest, at)
    while start >= 0:
        head = head_at(text, start)
        if head and head.data_start <= at < head.end:
            yield head
        start = text.rfind(tag, earliest, start)


def heads(text: str, at: int) -> Iterator[Head]:
    """Follow the sizes from `at`, for as long as each leads to the head of another chunk."""
    head = head_at(text, at)
    while head:
        yield head
        head = head_at(text, head.end)


def stop_of_chunks(text: str, at: int) -> int:
    """Find where `heads` stops. In a sound record that is at END00.

    In a text that was cut short, it may be past the end.
    """
    for head in heads(text, at):
        at = head.end
    return at


def sizes_from(read: Callable[[int], str]) -> Iterator[int]:
    """Follow the sizes in a stream, in which ``read(count)`` gives the next characters.

    The caller reads each chunk's data before it asks for the next size.
    """
    head = head_at(read(HEADER_WIDTH), 0)
    while head:
        yield head.size
        head = head_at(read(HEADER_WIDTH), 0)


def write_chunk(tag: str, data: str) -> str:
    """Write a chunk's tag, size and data."""
    return tag + size_text(len(data)) + data


def width_of(data: str) -> int:
    """Count the characters of the chunk that has this data."""
    return HEADER_WIDTH + len(data)


def size_text(size: int) -> str:
    """Write a size as a chunk has it, such as 07."""
    return str(size).zfill(SIZE_WIDTH)
