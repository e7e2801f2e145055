"""Reads a stream a block at a time, and knows whether the next read would have to wait.

A file always has its next block ready. A pipe or a terminal may not, and we want to answer what has
come before we wait for more.
"""

import io
import select
from collections.abc import Callable, Iterator
from typing import Protocol

_BLOCK_SIZE = 65_536


class Readable(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Give up to `size` characters or bytes, and none at the end."""


class Inlet:
    """The blocks of a stream, as text or as bytes."""

    def __init__(self, stream: Readable) -> None:
        self._live = _if_live(stream)
        self._read: Callable[[int], str | bytes] = stream.read
        if isinstance(self._live, io.BufferedReader):
            # read() waits until it has all that it was asked for, and these two do not.
            self._read = self._live.read1
        elif isinstance(self._live, io.TextIOWrapper):
            self._read = self._live.readline

    def __iter__(self) -> Iterator[str | bytes]:
        while True:
            block = self._read(_BLOCK_SIZE)
            if not isinstance(block, str | bytes):
                raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
            if not block:
                return
            yield block

    def would_wait(self) -> bool:
        """Tell whether nothing more has arrived yet."""
        if self._live is None:
            return False
        try:
            ready, _, _ = select.select([self._live], [], [], 0)
        except (OSError, ValueError):
            # Windows cannot ask this of a pipe. Answering early is never wrong, and waiting can be.
            return True
        return not ready


def _if_live(stream: object) -> io.IOBase | None:
    """Give the stream if it is a pipe, a socket or a terminal, and not a file or text in memory."""
    if not isinstance(stream, io.BufferedReader | io.TextIOWrapper | io.RawIOBase) or stream.closed:
        return None
    return stream if stream.isatty() or not stream.seekable() else None
