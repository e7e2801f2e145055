"""Opens, decodes and reads the streams of every format, and writes text to them.

Text is UTF-8, unless a byte order mark or the user names another encoding. A function may take
either a path or an open stream, and a caller's stream is never closed. `atomic` replaces a file.
"""

import codecs
import errno
import io
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import IO, Protocol, TypeAlias, TypeVar, cast

from ..diagnostics import (
    LINE_BREAK,
    NAME_THE_ENCODING,
    Diagnostic,
    FormatError,
    Source,
    Span,
    too_large,
)

T = TypeVar("T")

Path: TypeAlias = str | os.PathLike[str]

BOM = "\ufeff"

_BLOCK_SIZE = 65_536
_TELL_THE_STREAM = "a text stream does its own decoding, so give the encoding to open()"

# UTF-32 comes before UTF-16 because its mark starts with UTF-16's.
_MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


def known_encoding(name: str) -> str:
    """Return the standard name of a text encoding, or raise `LookupError`."""
    # Encoding a string refuses the codecs that make no text, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """Decodes blocks, and encodes text in the same way.

    A byte that cannot be decoded becomes an escape, which is encoded as that byte again. So a bad
    byte spoils only its own record, and `fix` and `edit` can copy it.
    """

    def __init__(self, encoding: str | None) -> None:
        self._named = "utf-8" if encoding is None else known_encoding(encoding)
        self.encoding: str | None = None  # it stays so if the stream gives text, and not bytes
        self.mark = ""  # the byte order mark, which is no part of the text

    def decode(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        """Yield the text in nonempty parts. All that is decodable comes before a `UnicodeError`."""
        texts = filter(None, self._decode_blocks(blocks))
        first = next(texts, "")
        if first.startswith(BOM):
            self.mark = BOM
        yield from filter(None, chain([first.removeprefix(BOM)], texts))

    def _decode_blocks(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        first = next(blocks, "")
        if isinstance(first, str):
            yield from map(str, chain([first], blocks))
            return
        later = (block for block in blocks if isinstance(block, bytes))
        while len(first) < len(codecs.BOM_UTF32) and (more := next(later, b"")):
            first += more
        self.encoding = _choose_encoding(first, self._named)
        # In UTF-16 and UTF-32, escaping one byte would put all the later ones out of step.
        errors = "strict" if self.encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        try:
            yield from codecs.iterdecode(chain([first], later), self.encoding, errors)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding, errors)
            raise

    def decode_again(self, content: bytes) -> str:
        """Return the text of all the bytes that `decode` has read, without a byte order mark."""
        return content.decode(self.encoding or "utf-8", "surrogateescape").removeprefix(BOM)

    def encode(self, text: str) -> bytes:
        """Encode text as the stream was encoded."""
        return text.encode(self.encoding or "utf-8", "surrogateescape")


def _choose_encoding(start: bytes, named: str) -> str:
    """Return the encoding that a byte order mark says, or else the one that was named."""
    for encoding, mark in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark to give the byte order, we take the one that Windows uses.
    return f"{named}-le" if named in ("utf-16", "utf-32") else named


class InputStream(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Return up to `size` characters or bytes, and none at the end."""


class Cursor:
    """Reads text, bytes or an open stream, and keeps count of offsets, lines and columns.

    `peek`, `search` and `look_ahead` look at the text ahead, and wait for no more of it than they
    need. Their offsets count from the cursor. Only `take` moves it.

    A stream that fails seems to end early, so that what came before the failure can be used. Call
    `raise_if_failed` after that.
    """

    def __init__(
        self, stream: InputStream | str | bytes, encoding: str | None = None, name: str = ""
    ) -> None:
        if isinstance(stream, str | bytes | bytearray):
            stream = io.StringIO(stream) if isinstance(stream, str) else io.BytesIO(stream)
        if not hasattr(stream, "read"):
            raise TypeError(f"expected text, bytes or an open stream, not {type(stream).__name__}")
        own_name = getattr(stream, "name", None)
        self.name = name or (own_name if isinstance(own_name, str) else "<text>")
        self.decoder = Decoder(encoding)
        # A command sets this, to print what it has so far before we read more from a pipe.
        self.before_waiting: Callable[[], object] = lambda: None

        self._may_wait = _may_wait(stream)
        self._texts = self.decoder.decode(_read_blocks(stream, self._may_wait))
        self._has_ended = False
        self._failure: Exception | None = None

        # The text ahead is `_buffer[_index:]`. Moving an index is cheaper than cutting a string.
        self._buffer = ""
        self._index = 0
        self.offset = 0
        self._line = self._column = 1
        self._is_after_cr = False

    def peek(self, size: int, start: int = 0) -> str:
        """Return `size` characters from `start` on, or all that are left."""
        while self._has_more_before(start + size):
            self._read_block()
        start += self._index
        return self._buffer[start : start + size]

    def search(self, pattern: re.Pattern[str], start: int, end: int) -> tuple[int, int] | None:
        """Return the offsets of the first match from `start` to `end`. It must lie on one line."""
        while True:
            text, index = self._buffer, self._index
            found = pattern.search(text, index + start, index + end)
            if found and (found.end() < len(text) or self._may_wait):
                break
            # In a file we also read on after a match that ends the block: it may be half a CRLF.
            if not self._has_more_before(end):
                break
            if not found:
                # A pipe may send one line at a time, so we do not search the complete lines again.
                last_break = max(text.rfind("\n", index + start), text.rfind("\r", index + start))
                start = max(start, last_break + 1 - index)
            self._read_block()
        return (found.start() - index, found.end() - index) if found else None

    def look_ahead(self, sizes: Sequence[int], decide: Callable[[str, bool], T | None]) -> T:
        """Show `decide` more and more of the text ahead, until it answers.

        It sees as much as has arrived, up to each of the `sizes` in turn. Its second argument says
        that it will see no more, and then it must answer. Before that it may answer only what more
        text could not change, so that a slow pipe reads as a file does.
        """
        for size in sizes:
            while self._may_wait and self._has_more_before(size):
                answer = decide(self._buffer[self._index :], False)
                if answer is not None:
                    return answer
                self._read_block()
            text = self.peek(size)
            answer = decide(text, len(text) < size or size == sizes[-1])
            if answer is not None:
                return answer
        raise AssertionError("`decide` must answer once it has seen all of the text")

    def take(self, size: int) -> Source:
        """Move past `size` characters that have been looked at. Return them with their position."""
        text = self._buffer[self._index : self._index + size]
        self._index += len(text)
        if self._is_after_cr and text.startswith("\n"):
            # This is the other half of a CRLF, which has been counted already.
            self._line -= 1
        if text:
            self._is_after_cr = text.endswith("\r")
        source = Source(
            text, self.name, self.offset, self._line, self._column, self.decoder.encoding
        )
        self.offset, self._line, self._column = source.end()
        return source

    def fails_within(self, size: int) -> bool:
        """Tell whether the stream fails within the next `size` characters, or right after them."""
        return not self.peek(1, size) and self._failure is not None

    def raise_if_failed(self, error_type: type[FormatError] = FormatError) -> None:
        """Raise `bad-encoding` or `read-error`, at the place where the stream failed."""
        if self._failure is None:
            return
        rest = self.take(len(self._buffer))
        end = Span(len(rest.text), len(rest.text))
        error = Diagnostic("read-error", f"reading failed: {self._failure}", end)
        if isinstance(self._failure, UnicodeError):
            encoding = self.decoder.encoding.upper() if self.decoder.encoding else "valid"
            message = f"the bytes here are not {encoding} text, so reading stops"
            help = NAME_THE_ENCODING if self.decoder.encoding else _TELL_THE_STREAM
            error = Diagnostic("bad-encoding", message, end, help=help)
        raise error_type(rest.locate([error])) from self._failure

    def _has_more_before(self, end: int) -> bool:
        """Tell whether some of the text up to `end` may be still to come."""
        return len(self._buffer) - self._index < end and not self._has_ended

    def _read_block(self) -> None:
        if self._may_wait:
            self.before_waiting()
        text = ""
        try:
            text = next(self._texts, "")
        except Exception as error:
            # Streams fail in their own ways: gzip raises EOFError, and a closed file ValueError.
            self._failure = error
        self._has_ended = not text
        self._buffer = self._buffer[self._index :] + text
        self._index = 0


def is_live(stream: IO[str] | IO[bytes] | io.IOBase) -> bool:
    """Tell whether a stream is a pipe, a socket or a terminal, with someone at its other end."""
    try:
        if not stream.seekable() or stream.isatty():
            return True
        # On Windows, a pipe claims to be seekable.
        return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError, AttributeError):
        # A closed stream or one in memory has no descriptor, and a tar member does not even say so.
        return False


def _may_wait(stream: object) -> bool:
    """A file never keeps us waiting. We cannot know that of an object that only has `read`."""
    return not isinstance(stream, io.IOBase) or is_live(stream)


def _read_blocks(stream: InputStream, may_wait: bool) -> Iterator[str | bytes]:
    read = stream.read
    # On a pipe, `read` would wait for a whole block. These two return what has arrived.
    if may_wait and isinstance(stream, io.BufferedReader):
        read = stream.read1
    elif may_wait and isinstance(stream, io.TextIOWrapper):
        read = stream.readline
    while True:
        block = read(_BLOCK_SIZE)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
        if not block:
            return
        yield block


def lines_of(cursor: Cursor, limit: int) -> Iterator[Source]:
    """Yield each line with its line break. One of over `limit` characters is `too-large`."""
    while cursor.peek(1):
        line_break = cursor.search(LINE_BREAK, 0, limit + 1)
        length = line_break[1] if line_break else len(cursor.peek(limit + 1))
        if length > limit:
            raise FormatError(cursor.take(limit).locate([too_large("line", limit)]))
        if not line_break and cursor.fails_within(length):
            break
        yield cursor.take(length)
    cursor.raise_if_failed()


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
