"""Joins a header, a date and chunks into a record, and refuses what the grammar could not read.

The grammar's own rules write the header and the date, and a chunk type writes a chunk's data.
"""

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from . import grammar
from .combinators import seq
from .combinators.writing import Refusal, Writer, writer_of
from .diagnostics import Span, UnwritableError
from .dialects import header_of
from .frames import END, MAX_DATA, SURROGATE, width_of, write_chunk
from .messages import unwritable
from .syntax import MAX_RECORD, ChessFile, Chunk, Comment, Date, Dialect

T = TypeVar("T")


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
    """Make the tree that the grammar would return for the text of these parts, spans included."""
    try:
        text = _start_writer(dialect)([version, date])
    except Refusal as refusal:
        raise UnwritableError(unwritable("a record", refusal)) from None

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


@cache
def _start_writer(dialect: Dialect) -> Writer:
    return writer_of(seq(header_of(dialect), grammar.date))
