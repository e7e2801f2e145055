"""Joins a header, a date and chunks into a record, and refuses what the grammar could not read.

The data of a chunk is written by its chunk type, which undoes the parser of that data.
"""

import re
from collections.abc import Iterable
from typing import TypeVar

from .diagnostics import Span, UnwritableError
from .frames import END, MAX_DATA, width_of, write_chunk
from .syntax import MAX_RECORD, ChessFile, Chunk, Comment, Date, Dialect

T = TypeVar("T")

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character. A Python string can hold one, but no file can."""


# record = header date *chunk end
def write_record(file: ChessFile) -> str:
    """Write a tree. Each chunk keeps its data, so a record comes back exactly as it was read."""
    chunks = [write_chunk(chunk.tag, chunk.data) for chunk in file.chunks]
    return _write_start(file.dialect, file.version, file.date) + "".join(chunks) + END


def _write_start(dialect: Dialect, version: int, date: Date) -> str:
    header = f"{dialect.magic}{version:0{dialect.version_digits}}"
    return header + write_date(date)


# date = day month year
def write_date(date: Date) -> str:
    """Write a date as DDMMYYYY."""
    return f"{date.day:02}{date.month:02}{date.year:04}"


def new_chunk(tag: str, data: str, value: T) -> Chunk[T]:
    """Make a chunk of data that was written from `value`, or raise `UnwritableError`.

    The data is not parsed again. `ChunkType.chunk` does that for a user's own `write`.
    """
    require_fit(tag, data)
    if not data.isascii() and SURROGATE.search(data):
        raise UnwritableError(f"{data!r} has a lone surrogate, which no file can hold")
    return Chunk(tag, data, value, Span(0, width_of(data)))


def require_fit(tag: str, data: str) -> None:
    """Raise unless `data` is text that fits in one chunk."""
    if not isinstance(data, str):
        raise TypeError(f"the data of a {tag} chunk is text, not {data!r}")
    if len(data) > MAX_DATA:
        raise UnwritableError(
            f"a chunk holds {MAX_DATA} characters, and this {tag} chunk needs {len(data)}"
        )


def comment_chunk(text: str) -> Chunk[Comment]:
    """Make the CMT chunk of a comment."""
    return new_chunk("CMT", text, Comment(text))


def assemble(
    dialect: Dialect, version: int, date: Date, chunks: Iterable[Chunk[object]]
) -> ChessFile:
    """Make the tree that the grammar would give for the text of these parts, spans included."""
    _require_number("version", version, 0, 10**dialect.version_digits - 1)
    _require_number("day", date.day, 1, 31)
    _require_number("month", date.month, 1, 12)
    _require_number("year", date.year, 0, 9999)

    text = _write_start(dialect, version, date)
    placed = []
    for chunk in chunks:
        start = len(text)
        text += write_chunk(chunk.tag, chunk.data)
        placed.append(Chunk(chunk.tag, chunk.data, chunk.value, Span(start, len(text))))
    text += END

    if len(text) > MAX_RECORD:
        raise UnwritableError(
            f"a record holds {MAX_RECORD:,} characters, and this one needs {len(text):,}"
        )
    return ChessFile(dialect, version, date, tuple(placed), Span(0, len(text)), text)


def _require_number(field: str, value: int, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise UnwritableError(
            f"the {field} is a whole number from {low} to {high}, and {value!r} is not"
        )
