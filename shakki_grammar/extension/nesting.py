"""Parses chunks that are nested inside another chunk's data.

At the top level of a record, two things happen after the chunks are parsed: the checker reports the
errors stored in them, and long values are joined and parsed. Neither step looks inside a user's
value. So `Grammar.chunk`, the parser for a nested chunk, does both immediately: it fails on bad
data, and it parses a long value when it reaches the first chunk.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial

from .. import frames
from ..combinators import Parser
from ..combinators.constructors import checked
from ..combinators.nodes import Rule, as_node
from ..combinators.results import parse_all
from ..diagnostics import Diagnostic, Span
from ..syntax import CONTINUED, Chunk
from . import long_values
from .chunk_types import AnyChunkType

_FULL_CHUNK = frames.HEADER_WIDTH + frames.MAX_DATA


def inner_chunk(
    recovering_chunk: Parser[Chunk[object]], chunk_types: Mapping[str, AnyChunkType]
) -> Parser[Chunk[object]]:
    """Build the parser for a nested chunk from the parser for a top-level chunk."""
    return Rule(as_node(checked(recovering_chunk, partial(_finish, chunk_types))), "chunk")


def _finish(
    chunk_types: Mapping[str, AnyChunkType], chunk: Chunk[object], text: str, start: int, end: int
) -> Chunk[object] | Diagnostic:
    """Return the chunk, or the error in its data. If it starts a long value, parse that value."""
    if chunk.value is CONTINUED and not _continues_a_value(chunk, text):
        chunk = replace(chunk, value=chunk_types[chunk.tag].read_run(_read_run(chunk, text)))
    return chunk.value if isinstance(chunk.value, Diagnostic) else chunk


def _continues_a_value(chunk: Chunk[object], text: str) -> bool:
    """Return whether a full chunk with the same tag comes directly before this one."""
    previous = chunk.span.start - _FULL_CHUNK
    full_header = chunk.tag + frames.size_text(frames.MAX_DATA)
    if previous < 0 or not text.startswith(full_header, previous):
        return False
    # What looks like a chunk header may be text inside another chunk's data. That is the case if
    # stepping from chunk to chunk skips it, but still arrives at this chunk.
    starts = _chunk_starts(text)
    return previous in starts or chunk.span.start not in starts


# This is called for each chunk of a long value. Without the cache, that would take quadratic time.
@lru_cache(maxsize=1)
def _chunk_starts(text: str) -> frozenset[int]:
    return frozenset(header.start for header in frames.headers(text, 0))


def _read_run(first: Chunk[object], text: str) -> list[Chunk[object]]:
    run = [first]
    for header in frames.headers(text, first.span.end):
        if not long_values.is_continued_by(run[-1], header.tag) or header.end > len(text):
            break
        data = text[header.data_start : header.end]
        run.append(Chunk(header.tag, data, CONTINUED, Span(header.start, header.end)))
    return run


def accepts_nested_chunks(parser: Parser[object], data: str) -> bool:
    """Return whether a parser accepts nested chunks after this data.

    A parser for free text also accepts a complete chunk, so we check that a truncated one fails.
    """
    unknown_tag = "?" * frames.TAG_WIDTH
    whole = frames.write_chunk(unknown_tag, "")
    truncated = frames.write_chunk(unknown_tag, "?")[:-1]
    return parse_all(parser, data + whole).status and not parse_all(parser, data + truncated).status
