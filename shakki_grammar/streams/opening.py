"""Lets a function take either a path or an open stream. A caller's stream is never closed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias, cast

from .atomic import replacing
from .cursor import Cursor
from .decoding import Readable

Path: TypeAlias = str | os.PathLike[str]


@contextmanager
def opened(source: Path | Readable, encoding: str | None) -> Iterator[Cursor]:
    """Give a cursor at the start of a file or a stream."""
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


def write_text(text: str, target: Path | IO[str] | IO[bytes]) -> None:
    """Write text to a stream, or replace a file with it atomically. Bytes are UTF-8."""
    if isinstance(target, str | os.PathLike):
        with replacing(target) as stream:
            stream.write(text.encode())
        return
    # Many streams are of neither io class, so only trying tells a text stream from a binary one.
    # That is also why the two casts are needed.
    try:
        cast("IO[str]", target).write(text)
    except TypeError:
        cast("IO[bytes]", target).write(text.encode())
