"""The widths of a record's fields, and functions that build chunks and step over them.

The widths are taken from `grammar.py`. Stepping from one chunk to the next uses only the sizes, and
does not parse the data. It is used to split a collection, to read and repair a corrupt record, by
`shakki inspect`, and by the course's `load_game`.

The patterns here only suggest where a chunk or a record ends. Only the grammar decides whether a
record is valid.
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

UPPERCASE_HEADER = f"[A-Z+][A-Z0-9]{{{TAG_WIDTH - 1}}}{SIZE}"
"""A pattern for the header of a chunk whose tag is in capitals, as tags nearly always are."""

UPPERCASE_TAG = re.compile(f"[A-Z+][A-Z]{{{TAG_WIDTH - 1}}}")
"""A pattern for a tag in capitals, which can be recognized in text even without its size."""

SURROGATE = re.compile("[\ud800-\udfff]")
"""A pattern for a lone surrogate. A Python string can contain one, but a UTF-8 file cannot."""


def chunks_offset(dialect: Dialect) -> int:
    """Return the offset of the first chunk from the start of a record."""
    return len(dialect.magic) + dialect.version_digits + DATE_WIDTH


class ChunkHeader(NamedTuple):
    """The tag and size of a chunk, and the offset at which the chunk starts."""

    start: int
    tag: str
    size: int
    size_width: int = SIZE_WIDTH

    @property
    def is_regular(self) -> bool:
        """Whether the size has the correct number of digits."""
        return self.size_width == SIZE_WIDTH

    @property
    def size_span(self) -> Span:
        """The span of the size."""
        return Span(self.start + TAG_WIDTH, self.data_start)

    @property
    def data_start(self) -> int:
        """The offset at which the data starts."""
        return self.start + TAG_WIDTH + self.size_width

    @property
    def end(self) -> int:
        """The offset at which the next chunk starts, if the size is correct."""
        return self.data_start + self.size


def read_chunk_header(text: str, at: int) -> ChunkHeader | None:
    """Return the chunk header at offset `at`, or `None` if there is none. END00 is not a chunk."""
    found = _HEADER.match(text, at)
    if found is None:
        return None
    tag, size = found.groups()
    return ChunkHeader(at, tag, int(size))


def guess_chunk_headers(text: str, at: int) -> list[ChunkHeader]:
    """Return the possible chunk headers at `at`, if a size may have too few digits or one extra."""
    found = _LOOSE_HEADER.match(text, at)
    if found is None:
        return []
    tag, digits = found.groups()
    return [ChunkHeader(at, tag, int(digits[:width]), width) for width in range(1, len(digits) + 1)]


def find_enclosing_headers(text: str, at: int, tag: str) -> Iterator[ChunkHeader]:
    """Yield each chunk header with this tag whose data would include the character at `at`.

    The nearest header comes first, because it is the most likely one, and callers stop at the first
    that fits.
    """
    earliest = max(at - MAX_DATA - HEADER_WIDTH, 0)
    start = text.rfind(tag, earliest, at)
    while start >= 0:
        header = read_chunk_header(text, start)
        if header and header.data_start <= at < header.end:
            yield header
        start = text.rfind(tag, earliest, start)


def headers(text: str, at: int) -> Iterator[ChunkHeader]:
    """Yield the chunk headers from offset `at` onward, using each size to find the next header."""
    header = read_chunk_header(text, at)
    while header:
        yield header
        header = read_chunk_header(text, header.end)


def find_end_of_chunks(text: str, at: int) -> int:
    """Return the offset after the last of `headers`. In a valid record, the end marker is there.

    In a truncated text, the offset may be past the end of the text.
    """
    for header in headers(text, at):
        at = header.end
    return at


def iter_sizes(read: Callable[[int], str]) -> Iterator[int]:
    """Yield the size of each chunk in a stream. ``read(count)`` returns the next characters.

    The caller must read each chunk's data before it asks for the next size.
    """
    header = read_chunk_header(read(HEADER_WIDTH), 0)
    while header:
        yield header.size
        header = read_chunk_header(read(HEADER_WIDTH), 0)


def write_chunk(tag: str, data: str) -> str:
    """Write a chunk's tag, size and data."""
    return tag + size_text(len(data)) + data


def size_text(size: int) -> str:
    """Format a size for a chunk header, such as 07."""
    return str(size).zfill(SIZE_WIDTH)


def new_chunk(tag: str, data: str, value: T) -> Chunk[T]:
    """Build a chunk from `value` and the data written for it, or raise `UnwritableError`.

    This does not check that the data parses. `ChunkType.chunk` does check that, because a user's
    `write` function may be wrong.
    """
    require_fit(tag, data)
    if not data.isascii() and SURROGATE.search(data):
        raise UnwritableError(f"{data!r} has a lone surrogate, which cannot be saved in a file")
    return Chunk(tag, data, value, Span(0, HEADER_WIDTH + len(data)))


def require_text(tag: str, data: str) -> None:
    """Raise `TypeError` unless `data` is text."""
    if not isinstance(data, str):
        raise TypeError(f"the data of a {tag} chunk must be text, not {data!r}")


def require_fit(tag: str, data: str) -> None:
    """Raise an exception unless `data` is text that fits in one chunk."""
    require_text(tag, data)
    if len(data) > MAX_DATA:
        raise UnwritableError(
            f"a chunk holds at most {MAX_DATA} characters, and this {tag} chunk needs {len(data)}"
        )


def _require_supported_layout() -> None:
    """Raise `RuntimeError` if `grammar.py` has a record layout that we cannot split or write."""
    dialect = grammar.FINNISH
    start = dialect.magic + "0" * dialect.version_digits + write(grammar.date, _SOME_DATE)
    sample = start + write_chunk("X" * TAG_WIDTH, "x") + write_chunk(END_TAG, "")
    if not parse_all(grammar.record, sample).status:  # pragma: no cover  # tested on a copy
        raise RuntimeError(
            f"grammar.py must accept a record such as {sample}: a magic word, a version, a date, "
            "chunks and the chunk END_TAG, with nothing between them"
        )


_require_supported_layout()
