"""Lets a chunk's data hold chunks.

In a record, a bad chunk keeps its error for the checker, and a long value is read when all its
chunks are there. Nobody looks into a user's value for either. So `Grammar.chunk`, the parser of an
inner chunk, does both at once: it fails at an error, and reads a long value.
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
    """Make the parser of an inner chunk from that of a record's chunks."""
    return Rule(as_node(checked(recovering_chunk, partial(_finish, chunk_types))), "chunk")


def _finish(
    chunk_types: Mapping[str, AnyChunkType], chunk: Chunk[object], text: str, start: int, end: int
) -> Chunk[object] | Diagnostic:
    """Return a chunk with any long value that it starts, or else the error in its data."""
    if chunk.value is CONTINUED and not _continues_a_value(chunk, text):
        chunk = replace(chunk, value=chunk_types[chunk.tag].read_run(_run_from(chunk, text)))
    return chunk.value if isinstance(chunk.value, Diagnostic) else chunk


def _continues_a_value(chunk: Chunk[object], text: str) -> bool:
    """Tell whether a full chunk of the same tag comes right before this one."""
    previous = chunk.span.start - _FULL_CHUNK
    full_header = chunk.tag + frames.size_text(frames.MAX_DATA)
    if previous < 0 or not text.startswith(full_header, previous):
        return False
    # It is only text in another chunk's data, if the sizes lead past it to this chunk.
    starts = _chunk_starts(text)
    return previous in starts or chunk.span.start not in starts


# Each part of a long value asks this, and following the sizes for each would take quadratic time.
@lru_cache(maxsize=1)
def _chunk_starts(text: str) -> frozenset[int]:
    return frozenset(header.start for header in frames.headers(text, 0))


def _run_from(first: Chunk[object], text: str) -> list[Chunk[object]]:
    run = [first]
    for header in frames.headers(text, first.span.end):
        if not long_values.goes_on(run[-1], header.tag) or header.end > len(text):
            break
        data = text[header.data_start : header.end]
        run.append(Chunk(header.tag, data, CONTINUED, Span(header.start, header.end)))
    return run


def takes_a_chunk_after(parser: Parser[object], data: str) -> bool:
    """Tell whether a parser reads chunks after this data. One of free text takes a bad one too."""
    unknown_tag = "?" * frames.TAG_WIDTH
    whole = frames.write_chunk(unknown_tag, "")
    cut_short = frames.write_chunk(unknown_tag, "?")[:-1]
    return parse_all(parser, data + whole).status and not parse_all(parser, data + cut_short).status
