"""The widths that `grammar.py` gives a record's fields, and making chunks and stepping over them.

Stepping follows the sizes alone, and parses no data. Splitting a collection, reading a corrupt
record, repair, `inspect` and the course's `load_game` all use it.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from . import grammar
from .combinators import write
from .combinators.results import parse_all
from .diagnostics import Span, UnwritableError
from .messages.spelling import largest_number
from .syntax import Chunk, Date, Dialect

T = TypeVar("T")

_SOME_DATE = Date(5, 7, 2001)

DATE_WIDTH = len(write(grammar.date, _SOME_DATE))
TAG_WIDTH = grammar.TAG_WIDTH
SIZE_WIDTH = len(write(grammar.size, 0))
HEADER_WIDTH = TAG_WIDTH + SIZE_WIDTH

MAX_DATA: int = largest_number(grammar.size) or 10**SIZE_WIDTH - 1
MAX_NAME = largest_number(grammar.name) or MAX_DATA

END_TAG = grammar.END_TAG
END = END_TAG + write(grammar.size, 0)

SIZE = f"[0-9]{{{SIZE_WIDTH}}}"
"""A pattern for a size."""

_HEADER = re.compile(f"({grammar.TAG})({SIZE})")
_LOOSE_HEADER = re.compile(f"({grammar.TAG})([0-9]{{1,{SIZE_WIDTH + 1}}})")

USUAL_HEADER = f"[A-Z+][A-Z0-9]{{{TAG_WIDTH - 1}}}{SIZE}"
"""A pattern for the header of a chunk whose tag is in capitals, as tags nearly always are."""

CAPITALS = re.compile(f"[A-Z+][A-Z]{{{TAG_WIDTH - 1}}}")
"""A tag that stands out from other text even without its size."""

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character. A Python string can hold one, but no file can."""


def chunks_offset(dialect: Dialect) -> int:
    """Return how far the first chunk is from the start of a record."""
    return len(dialect.magic) + dialect.version_digits + DATE_WIDTH


class ChunkHeader(NamedTuple):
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


def header_at(text: str, at: int) -> ChunkHeader | None:
    """Read the header of the chunk that starts at `at`, if one does. END00 is not a chunk."""
    found = _HEADER.match(text, at)
    if found is None:
        return None
    tag, size = found.groups()
    return ChunkHeader(at, tag, int(size))


def loose_headers_at(text: str, at: int) -> list[ChunkHeader]:
    """List the headers that may be meant at `at`, if a size may lack digits or have one more."""
    found = _LOOSE_HEADER.match(text, at)
    if found is None:
        return []
    tag, digits = found.groups()
    return [ChunkHeader(at, tag, int(digits[:width]), width) for width in range(1, len(digits) + 1)]


def headers_that_reach(text: str, at: int, tag: str) -> Iterator[ChunkHeader]:
    """Yield each header with this tag whose data would include the character at `at`.

    The nearest comes first, since it is the likeliest and callers stop at the first that fits.
    """
    earliest = max(at - MAX_DATA - HEADER_WIDTH, 0)
    start = text.rfind(tag, earliest, at)
    while start >= 0:
        header = header_at(text, start)
        if header and header.data_start <= at < header.end:
            yield header
        start = text.rfind(tag, earliest, start)


def headers(text: str, at: int) -> Iterator[ChunkHeader]:
    """Follow the sizes from `at`, for as long as each leads to the header of another chunk."""
    header = header_at(text, at)
    while header:
        yield header
        header = header_at(text, header.end)


def stop_of_chunks(text: str, at: int) -> int:
    """Find where `headers` stops. In a valid record that is at the end marker.

    In a text that was cut short, it may be past the end.
    """
    for header in headers(text, at):
        at = header.end
    return at


def sizes_from(read: Callable[[int], str]) -> Iterator[int]:
    """Follow the sizes in a stream, in which ``read(count)`` gives the next characters.

    The caller reads each chunk's data before it asks for the next size.
    """
    header = header_at(read(HEADER_WIDTH), 0)
    while header:
        yield header.size
        header = header_at(read(HEADER_WIDTH), 0)


def write_chunk(tag: str, data: str) -> str:
    """Write a chunk's tag, size and data."""
    return tag + size_text(len(data)) + data


def size_text(size: int) -> str:
    """Write a size as a chunk has it, such as 07."""
    return str(size).zfill(SIZE_WIDTH)


def new_chunk(tag: str, data: str, value: T) -> Chunk[T]:
    """Make a chunk of data that was written from `value`, or raise `UnwritableError`.

    The data is not parsed again. `ChunkType.chunk` does that for a user's own `write`.
    """
    require_fit(tag, data)
    if not data.isascii() and SURROGATE.search(data):
        raise UnwritableError(f"{data!r} has a lone surrogate, which no file can hold")
    return Chunk(tag, data, value, Span(0, HEADER_WIDTH + len(data)))


def require_text(tag: str, data: str) -> None:
    """Raise `TypeError` unless `data` is text."""
    if not isinstance(data, str):
        raise TypeError(f"the data of a {tag} chunk is text, not {data!r}")


def require_fit(tag: str, data: str) -> None:
    """Raise unless `data` is text that fits in one chunk."""
    require_text(tag, data)
    if len(data) > MAX_DATA:
        raise UnwritableError(
            f"a chunk holds {MAX_DATA} characters, and this {tag} chunk needs {len(data)}"
        )


def _require_the_usual_frame() -> None:
    """Raise if `grammar.py` has been changed so that we would split and write records wrongly."""
    dialect = grammar.FINNISH
    start = dialect.magic + "0" * dialect.version_digits + write(grammar.date, _SOME_DATE)
    sample = start + write_chunk("X" * TAG_WIDTH, "x") + write_chunk(END_TAG, "")
    if not parse_all(grammar.record, sample).status:  # pragma: no cover  # tested on a copy
        raise RuntimeError(
            f"grammar.py must accept a record such as {sample}: a magic word, a version, a date, "
            "chunks and the chunk END_TAG, with nothing between them"
        )


_require_the_usual_frame()
