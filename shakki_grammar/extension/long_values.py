"""Lays a value of any length out as a *run* of chunks, and finds the runs again.

A full chunk goes on in the next chunk, if that has the same tag. So a run ends with a chunk that is
not full, which may be empty, and two values in a row stay two.

A full CMT chunk may be a whole comment, so its length cannot say that it goes on. An empty +CC
chunk between two parts says so instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from ..diagnostics import UnwritableError, quoted
from ..frames import MAX_DATA, new_chunk
from ..syntax import CONTINUED, Chunk, Comment

Place: TypeAlias = "slice[int, int, None]"
"""Where a run lies among the chunks of a record."""


def split(tag: str, data: str, value: object) -> list[Chunk[object]]:
    """Make the run of a value. Its first chunk holds the value, and the others `CONTINUED`."""
    parts = [data[start : start + MAX_DATA] for start in range(0, len(data) + 1, MAX_DATA)]
    first, *others = parts
    return [new_chunk(tag, first, value), *(new_chunk(tag, part, CONTINUED) for part in others)]


def goes_on(chunk: Chunk[object], tag: str) -> bool:
    """Tell whether a next chunk of this tag would continue the value in `chunk`."""
    return chunk.tag == tag and len(chunk.data) == MAX_DATA


def joined(
    stretches: Iterable[Sequence[Chunk[object]]], is_long: Mapping[str, bool]
) -> list[Chunk[object]]:
    """Put stretches of chunks one after another, so that no value goes on into the next stretch.

    Where that depends on a tag that `is_long` does not have, raise `UnwritableError`.
    """
    chunks: list[Chunk[object]] = []
    for stretch in stretches:
        tag = stretch[0].tag
        would_go_on = chunks and goes_on(chunks[-1], tag)
        if would_go_on and is_long.get(tag):
            # Someone has left the last value open, and an empty chunk closes it.
            chunks.append(new_chunk(tag, "", CONTINUED))
        elif would_go_on and tag not in is_long:
            raise UnwritableError(
                f"this would put a full {quoted(tag)} chunk right before another, and the two may "
                "then be read as one long value; load the game with the grammar that knows the tag"
            )
        chunks += stretch
    return chunks


def runs(chunks: Sequence[Chunk[object]], tag: str, *, long: bool) -> Iterator[Place]:
    """Yield the chunks of each value of this tag, as a slice. Without `long`, each is one chunk."""
    start = None
    for index, chunk in enumerate(chunks):
        if chunk.tag != tag:
            continue
        if start is None:
            start = index
        is_followed = index + 1 < len(chunks) and chunks[index + 1].tag == tag
        if not (long and is_followed and goes_on(chunk, tag)):
            yield slice(start, index + 1)
            start = None


def data_of(run: Sequence[Chunk[object]]) -> str:
    """Join the data of a run."""
    return "".join([chunk.data for chunk in run])


# Long comments.

JOINT = new_chunk("+CC", "", "")


def comment_chunk(text: str) -> Chunk[Comment]:
    """Make the CMT chunk of a comment."""
    return new_chunk("CMT", text, Comment(text))


def split_comment(
    text: str, make: Callable[[str], Chunk[object]] = comment_chunk
) -> list[Chunk[object]]:
    """Make the chunks of a comment. We cut after a space, so a plain reader sees whole words."""
    chunks: list[Chunk[object]] = []
    start = 0
    while len(text) - start > MAX_DATA:
        last_space = text.rfind(" ", start, start + MAX_DATA)
        end = last_space + 1 if last_space > start else start + MAX_DATA
        chunks += [make(text[start:end]), JOINT]
        start = end
    return [*chunks, make(text[start:])]


def comment_run(chunks: Sequence[Chunk[object]], start: int) -> Sequence[Chunk[object]]:
    """Return all the chunks of the comment that starts at `start`. Every other one is a part."""
    end = start + 1
    while [chunk.tag for chunk in chunks[end : end + 2]] == [JOINT.tag, "CMT"]:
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
