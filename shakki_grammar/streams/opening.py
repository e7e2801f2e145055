"""Lets a function take either a path or an open stream. A caller's stream is never closed."""

import errno
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias, cast

from .cursor import Cursor, InputStream

Path: TypeAlias = str | os.PathLike[str]


@contextmanager
def opened(source: Path | InputStream, encoding: str | None) -> Iterator[Cursor]:
    """Yield a cursor at the start of a file or a stream."""
    if isinstance(source, bytes):
        raise TypeError(
            "expected a path or an open stream, not bytes; for a file's content, use loads"
        )
    if isinstance(source, str | os.PathLike):
        # Text mode would change a CRLF inside a comment, and so its length.
        with open(source, "rb") as stream:
            yield Cursor(stream, encoding, os.fspath(source))
    else:
        yield Cursor(source, encoding)


def write_texts(texts: Iterable[str], target: Path | IO[str] | IO[bytes]) -> None:
    """Write texts to a stream, or replace a file with them atomically. Bytes are UTF-8."""
    if isinstance(target, str | os.PathLike):
        # The import is here because `tempfile` is slow to import, and reading does not need it.
        from .atomic import replacing

        with replacing(os.fspath(target)) as stream:
            stream.writelines(text.encode() for text in texts)
        return
    if not hasattr(target, "write"):
        raise TypeError(f"expected a path or an open stream, not {type(target).__name__}")
    for text in texts:
        # Many streams are of neither io class, so only trying tells a text stream from a binary
        # one. That is also why the two casts are needed.
        try:
            cast("IO[str]", target).write(text)
        except TypeError:
            write_all(cast("IO[bytes]", target), text.encode())


def write_all(stream: IO[bytes], data: bytes) -> None:
    """Write all of `data`. An unbuffered stream may take only a part of it at a time."""
    while data:
        count: int | None = stream.write(data)
        if count is None and not issubclass(type(stream), io.RawIOBase):
            # Many streams that people write themselves take everything, and give no count.
            return
        if not count:
            raise BlockingIOError(errno.EAGAIN, "the stream cannot take all of the text")
        data = data[count:]
