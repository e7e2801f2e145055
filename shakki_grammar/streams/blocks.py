"""Reads a stream a block at a time. From a pipe, a block is as much as has arrived."""

import io
from collections.abc import Callable, Iterator
from typing import Protocol

_BLOCK_SIZE = 65_536


class InputStream(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Give up to `size` characters or bytes, and none at the end."""


def as_stream(given: InputStream | str | bytes) -> InputStream:
    """Let text or bytes in memory be read as a stream is."""
    if isinstance(given, str):
        return io.StringIO(given)
    if isinstance(given, bytes | bytearray):
        return io.BytesIO(given)
    if not hasattr(given, "read"):
        raise TypeError(f"expected text, bytes or an open stream, not {type(given).__name__}")
    return given


def is_live(stream: InputStream) -> bool:
    """Tell whether this is a pipe, a socket or a terminal, and not a file or text in memory."""
    if not isinstance(stream, io.BufferedReader | io.TextIOWrapper) or stream.closed:
        return False
    return stream.isatty() or not stream.seekable()


def blocks_of(stream: InputStream) -> Iterator[str | bytes]:
    """Yield the blocks of a stream, as text or as bytes."""
    read: Callable[[int], str | bytes] = stream.read
    # read() waits until it has all that it was asked for, and these two do not.
    if isinstance(stream, io.BufferedReader) and is_live(stream):
        read = stream.read1
    elif isinstance(stream, io.TextIOWrapper) and is_live(stream):
        read = stream.readline
    while True:
        block = read(_BLOCK_SIZE)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
        if not block:
            return
        yield block
