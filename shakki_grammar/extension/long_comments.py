"""Lays a comment of any length out in CMT chunks, and finds its chunks again.

A full CMT chunk may be a whole comment, so its length cannot say that it goes on, as that of a long
value does. An empty +CC chunk between two parts says so.
"""

from collections.abc import Callable, Iterator, Sequence

from ..frames import MAX_DATA
from ..syntax import Chunk
from ..writer import comment_chunk, new_chunk

JOINT = new_chunk("+CC", "", "")


def split(text: str, make: Callable[[str], Chunk[object]] = comment_chunk) -> list[Chunk[object]]:
    """Make the chunks of a comment. We cut after a space, so a plain reader sees whole words."""
    chunks: list[Chunk[object]] = []
    start = 0
    while len(text) - start > MAX_DATA:
        last_space = text.rfind(" ", start, start + MAX_DATA)
        end = last_space + 1 if last_space > start else start + MAX_DATA
        chunks += [make(text[start:end]), JOINT]
        start = end
    return [*chunks, make(text[start:])]


def run_from(chunks: Sequence[Chunk[object]], start: int) -> Sequence[Chunk[object]]:
    """Give all the chunks of the comment that starts at `start`. Every other one is a part."""
    end = start + 1
    while [chunk.tag for chunk in chunks[end : end + 2]] == [JOINT.tag, "CMT"]:
        if chunks[end].data:
            break
        end += 2
    return chunks[start:end]


def parts_of_each(chunks: Sequence[Chunk[object]]) -> Iterator[Sequence[Chunk[object]]]:
    """Yield the CMT chunks of each comment."""
    at = 0
    while at < len(chunks):
        if chunks[at].tag == "CMT":
            run = run_from(chunks, at)
            yield run[::2]
            at += len(run)
        else:
            at += 1
