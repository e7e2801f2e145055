"""Opens, decodes and reads the streams of every format, and writes text to them.

Text is UTF-8, unless a byte order mark or the user specifies another encoding. The functions accept
either a path or an open stream, and they never close a stream that the caller opened. `atomic`
replaces files safely.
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
    ENCODING_HELP,
    LINE_BREAK,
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
_TEXT_STREAM_HELP = "a text stream does its own decoding, so pass the encoding to open()"

# UTF-32 comes before UTF-16, because its byte order mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


def normalize_encoding(name: str) -> str:
    """Return the standard name of a text encoding, or raise `LookupError`."""
    # This call rejects the codecs that are not text encodings, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """Decodes the blocks of a stream, and encodes text back with the same encoding.

    A byte that cannot be decoded stays in the text as an escape (Python's ``surrogateescape``),
    which is encoded as the same byte again. So a bad byte corrupts only its own record, and `fix`
    and `edit` can write back exactly the bytes that they did not change.
    """

    def __init__(self, encoding: str | None) -> None:
        self._requested = "utf-8" if encoding is None else normalize_encoding(encoding)
        self.encoding: str | None = None  # stays None for a text stream
        self.mark = ""  # the byte order mark, which is not part of the text

    def decode(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        """Yield the text in nonempty parts.

        If decoding fails, all the text before the failure is yielded before `UnicodeError` is
        raised.
        """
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
        self.encoding = _choose_encoding(first, self._requested)
        # In UTF-16 and UTF-32, escaping one byte would misalign all the later bytes.
        errors = "strict" if self.encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        try:
            yield from codecs.iterdecode(chain([first], later), self.encoding, errors)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding, errors)
            raise

    def decode_all(self, content: bytes) -> str:
        """Decode all of `content` with the encoding that `decode` chose. Drop a byte order mark."""
        return content.decode(self.encoding or "utf-8", "surrogateescape").removeprefix(BOM)

    def encode(self, text: str) -> bytes:
        """Encode text with the encoding of the stream.

        The encoding cp932 has two spellings for a few characters. Such a character gets the
        spelling that Python prefers, which may differ from the bytes that were read.
        """
        return text.encode(self.encoding or "utf-8", "surrogateescape")


def _choose_encoding(start: bytes, requested: str) -> str:
    """Return the encoding that the byte order mark implies, or else the requested one."""
    for encoding, mark in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a byte order mark we assume little-endian, which is what Windows uses.
    return f"{requested}-le" if requested in ("utf-16", "utf-32") else requested


class InputStream(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Return up to `size` characters or bytes. The result is empty at the end of the stream."""


class Cursor:
    """Reads text, bytes or an open stream, and keeps track of the offset, line and column.

    `peek`, `search` and `look_ahead` look at the text ahead, and wait only for as much of it as
    they need. Their offsets count from the cursor. Only `take` moves the cursor.

    A stream that fails seems to end early, so that the text before the failure can still be used.
    Call `raise_if_failed` after using that text.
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
        # A command sets this callback to print its output so far before we wait for a pipe.
        self.before_waiting: Callable[[], object] = lambda: None

        self._may_block = _may_block(stream)
        self._texts = self.decoder.decode(_read_blocks(stream, self._may_block))
        self._has_ended = False
        self._failure: Exception | None = None

        # The text ahead is `_buffer[_index:]`. Moving an index is faster than slicing a string.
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
        """Return the offsets of the first match between `start` and `end`, or `None`.

        The pattern must not match across lines.
        """
        while True:
            text, index = self._buffer, self._index
            found = pattern.search(text, index + start, index + end)
            if found and (found.end() < len(text) or self._may_block):
                break
            # In a file we also read more after a match at the very end of the block, because the
            # match may be the first half of a CRLF.
            if not self._has_more_before(end):
                break
            if not found:
                # A pipe may send one line at a time, so we do not search the complete lines again.
                last_break = max(text.rfind("\n", index + start), text.rfind("\r", index + start))
                start = max(start, last_break + 1 - index)
            self._read_block()
        return (found.start() - index, found.end() - index) if found else None

    def look_ahead(self, sizes: Sequence[int], decide: Callable[[str, bool], T | None]) -> T:
        """Call `decide` with more and more of the text ahead, and return its first answer.

        `decide` gets the text that has arrived, up to each of the `sizes` in turn, and returns
        `None` to ask for more. Its second argument is true when it will get no more text, and then
        it must answer. Before that, it may return only an answer that more text could not change,
        so that a slow pipe has the same result as a file.
        """
        for size in sizes:
            while self._may_block and self._has_more_before(size):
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
        """Move past `size` characters that were already looked at. Return them as a `Source`."""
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
        """Return whether the stream fails within the next `size` characters, or just after them."""
        return not self.peek(1, size) and self._failure is not None

    def raise_if_failed(self, error_type: type[FormatError] = FormatError) -> None:
        """If the stream has failed, raise ``bad-encoding`` or ``read-error`` at that position."""
        if self._failure is None:
            return
        rest = self.take(len(self._buffer))
        end = Span(len(rest.text), len(rest.text))
        error = Diagnostic("read-error", f"reading failed: {self._failure}", end)
        if isinstance(self._failure, UnicodeError):
            encoding = self.decoder.encoding.upper() if self.decoder.encoding else "valid"
            message = f"the bytes here are not {encoding} text, so reading stops"
            help = ENCODING_HELP if self.decoder.encoding else _TEXT_STREAM_HELP
            error = Diagnostic("bad-encoding", message, end, help=help)
        raise error_type(rest.locate([error])) from self._failure

    def _has_more_before(self, end: int) -> bool:
        """Return whether some of the text up to `end` has not been read yet and may still come."""
        return len(self._buffer) - self._index < end and not self._has_ended

    def _read_block(self) -> None:
        if self._may_block:
            self.before_waiting()
        text = ""
        try:
            text = next(self._texts, "")
        except Exception as error:
            # Streams raise many kinds of error. For example, gzip raises EOFError, and a closed
            # file raises ValueError.
            self._failure = error
        self._has_ended = not text
        self._buffer = self._buffer[self._index :] + text
        self._index = 0


def is_pipe_or_terminal(stream: IO[str] | IO[bytes] | io.IOBase) -> bool:
    """Return whether a stream is a pipe, a socket or a terminal, and not a stored file."""
    try:
        if not stream.seekable() or stream.isatty():
            return True
        # On Windows, a pipe claims to be seekable.
        return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError, AttributeError):
        # A closed stream or an in-memory stream has no file descriptor. A member of a tar archive
        # raises AttributeError when it is asked for one.
        return False


def _may_block(stream: object) -> bool:
    """Return whether reading may block. Assume that it may for an object that only has `read`."""
    return not isinstance(stream, io.IOBase) or is_pipe_or_terminal(stream)


def _read_blocks(stream: InputStream, may_block: bool) -> Iterator[str | bytes]:
    read = stream.read
    # On a pipe, `read` would wait for a whole block. These two methods return what has arrived.
    if may_block and isinstance(stream, io.BufferedReader):
        read = stream.read1
    elif may_block and isinstance(stream, io.TextIOWrapper):
        read = stream.readline
    while True:
        block = read(_BLOCK_SIZE)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() returned {type(block).__name__}, not text or bytes")
        if not block:
            return
        yield block


def iter_lines(cursor: Cursor, limit: int) -> Iterator[Source]:
    """Yield each line with its line break. A line longer than `limit` raises ``too-large``."""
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
def open_cursor(source: Path | InputStream, encoding: str | None) -> Iterator[Cursor]:
    """Open a path or use an open stream, and yield a cursor at its start."""
    if isinstance(source, bytes):
        raise TypeError(
            "expected a path or an open stream, not bytes; for a file's content, use loads"
        )
    if isinstance(source, str | os.PathLike):
        # Text mode would convert a CRLF inside a comment, and so change the comment's length.
        with open(source, "rb") as stream:
            yield Cursor(stream, encoding, os.fspath(source))
    else:
        yield Cursor(source, encoding)


def write_texts(texts: Iterable[str], target: Path | IO[str] | IO[bytes]) -> None:
    """Write texts to a stream, or replace a file with them atomically. The encoding is UTF-8."""
    if isinstance(target, str | os.PathLike):
        # The import is here because `tempfile` is slow to import, and reading does not need it.
        from .atomic import replacing

        with replacing(os.fspath(target)) as stream:
            stream.writelines(text.encode() for text in texts)
        return
    if not hasattr(target, "write"):
        raise TypeError(f"expected a path or an open stream, not {type(target).__name__}")
    for text in texts:
        # Many streams derive from neither of the io base classes, so the only way to find out
        # whether one takes text or bytes is to try. That is also why the two casts are needed.
        try:
            cast("IO[str]", target).write(text)
        except TypeError:
            write_all(cast("IO[bytes]", target), text.encode())


def write_all(stream: IO[bytes], data: bytes) -> None:
    """Write all of `data`. An unbuffered stream may accept only a part of it in each call."""
    while data:
        count: int | None = stream.write(data)
        if count is None and not issubclass(type(stream), io.RawIOBase):
            # Many custom streams accept all the data and return no count.
            return
        if not count:
            raise BlockingIOError(errno.EAGAIN, "the stream did not accept all of the text")
        data = data[count:]
