"""Splits a value of any length into a *run* of consecutive chunks, and finds such runs.

A full chunk continues in the next chunk, if that has the same tag. So a run ends with a chunk that
is not full, and may even be empty. This keeps two consecutive values separate.

Comments work differently, because a full CMT chunk may be a complete comment. An empty +CC chunk
between two CMT chunks marks them as parts of one comment.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from ..diagnostics import UnwritableError, quoted
from ..frames import MAX_DATA, new_chunk
from ..syntax import CONTINUED, Chunk, Comment

RunSlice: TypeAlias = "slice[int, int, None]"
"""The position of a run in the list of a record's chunks."""


def split(tag: str, data: str, value: object) -> list[Chunk[object]]:
    """Build the run of a value. The first chunk holds the value, and the rest hold `CONTINUED`."""
    parts = [data[start : start + MAX_DATA] for start in range(0, len(data) + 1, MAX_DATA)]
    first, *others = parts
    return [new_chunk(tag, first, value), *(new_chunk(tag, part, CONTINUED) for part in others)]


def is_continued_by(chunk: Chunk[object], tag: str) -> bool:
    """Return whether a following chunk with this tag would continue the value in `chunk`."""
    return chunk.tag == tag and len(chunk.data) == MAX_DATA


def concatenate(
    groups: Iterable[Sequence[Chunk[object]]], is_long: Mapping[str, bool]
) -> list[Chunk[object]]:
    """Concatenate groups of chunks, and make sure that no value continues into the next group.

    `is_long` says which tags have long values. If the result depends on a tag that is not in
    `is_long`, this raises `UnwritableError`.
    """
    chunks: list[Chunk[object]] = []
    for group in groups:
        tag = group[0].tag
        would_continue = chunks and is_continued_by(chunks[-1], tag)
        if would_continue and is_long.get(tag):
            # The previous value ends with a full chunk, so we add an empty chunk to end it.
            chunks.append(new_chunk(tag, "", CONTINUED))
        elif would_continue and tag not in is_long:
            raise UnwritableError(
                f"this would put a full {quoted(tag)} chunk right before another, and the two may "
                "then be read as one long value; load the game with the grammar that knows the tag"
            )
        chunks += group
    return chunks


def runs(chunks: Sequence[Chunk[object]], tag: str, *, long: bool) -> Iterator[RunSlice]:
    """Yield a slice for each value with this tag. Unless `long` is true, a value is one chunk."""
    start = None
    for index, chunk in enumerate(chunks):
        if chunk.tag != tag:
            continue
        if start is None:
            start = index
        is_followed = index + 1 < len(chunks) and chunks[index + 1].tag == tag
        if not (long and is_followed and is_continued_by(chunk, tag)):
            yield slice(start, index + 1)
            start = None


def join_data(run: Sequence[Chunk[object]]) -> str:
    """Join the data of a run."""
    return "".join([chunk.data for chunk in run])


# Long comments.

CONTINUATION_CHUNK = new_chunk("+CC", "", "")


def comment_chunk(text: str) -> Chunk[Comment]:
    """Make the CMT chunk of a comment."""
    return new_chunk("CMT", text, Comment(text))


def split_comment(
    text: str, make: Callable[[str], Chunk[object]] = comment_chunk
) -> list[Chunk[object]]:
    """Build the chunks of a comment. Split after spaces, so that other readers see whole words."""
    chunks: list[Chunk[object]] = []
    start = 0
    while len(text) - start > MAX_DATA:
        last_space = text.rfind(" ", start, start + MAX_DATA)
        end = last_space + 1 if last_space > start else start + MAX_DATA
        chunks += [make(text[start:end]), CONTINUATION_CHUNK]
        start = end
    return [*chunks, make(text[start:])]


def comment_run(chunks: Sequence[Chunk[object]], start: int) -> Sequence[Chunk[object]]:
    """Return the alternating CMT and +CC chunks of the comment that starts at index `start`."""
    end = start + 1
    while [chunk.tag for chunk in chunks[end : end + 2]] == [CONTINUATION_CHUNK.tag, "CMT"]:
        if chunks[end].data:
            break
        end += 2
    return chunks[start:end]


def comment_parts(chunks: Sequence[Chunk[object]]) -> Iterator[Sequence[Chunk[object]]]:
    """Yield the CMT chunks of each comment."""
    at = 0
    while at < len(chunks):
        if chunks[at].tag == "CMT":
            run = comment_run(chunks, at)
            yield run[::2]
            at += len(run)
        else:
            at += 1
