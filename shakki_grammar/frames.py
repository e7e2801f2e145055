"""The frame of a chunk: 3 characters of tag, 2 digits of size, and then that much data.

This is the one module that knows those widths, apart from the grammar. It steps from chunk to chunk
by their sizes alone, without parsing any data. Splitting a collection, reading a corrupt record,
repair, `inspect` and the course's `load_game` all ask it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .diagnostics import Span

TAG_WIDTH = 3
SIZE_WIDTH = 2
_HEAD_WIDTH = TAG_WIDTH + SIZE_WIDTH

MAX_DATA: int = 10**SIZE_WIDTH - 1

END_TAG = "END"
END = END_TAG + "0" * SIZE_WIDTH

_HEAD = re.compile(f"(?!{END_TAG})([^\r\n]{{{TAG_WIDTH}}})([0-9]{{{SIZE_WIDTH}}})")
_LOOSE_HEAD = re.compile(f"(?!{END_TAG})([^\r\n]{{{TAG_WIDTH}}})([0-9]{{1,{SIZE_WIDTH + 1}}})")

USUAL_HEAD = f"[A-Z+][A-Z0-9]{{{TAG_WIDTH - 1}}}[0-9]{{{SIZE_WIDTH}}}"
"""A pattern for the head of a chunk whose tag is in capitals, as tags nearly always are."""

CAPITALS = re.compile(f"[A-Z+][A-Z]{{{TAG_WIDTH - 1}}}")
"""A tag that stands out from other text even without its size."""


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
    earliest = max(at - MAX_DATA - _HEAD_WIDTH, 0)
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
    head = head_at(read(_HEAD_WIDTH), 0)
    while head:
        yield head.size
        head = head_at(read(_HEAD_WIDTH), 0)


def tag_and_data(text: str, start: int, end: int) -> tuple[str, str]:
    """Take apart the chunk that lies from `start` to `end`."""
    return text[start : start + TAG_WIDTH], text[start + _HEAD_WIDTH : end]


def write_chunk(tag: str, data: str) -> str:
    """Write a chunk's tag, size and data."""
    return tag + size_text(len(data)) + data


def width_of(data: str) -> int:
    """Count the characters of the chunk that has this data."""
    return _HEAD_WIDTH + len(data)


def size_text(size: int) -> str:
    """Write a size as a chunk has it, such as 07."""
    return str(size).zfill(SIZE_WIDTH)
