"""A place in a stream's text. It can look ahead, and it forgets what lies behind it."""

import io
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Protocol, TypeVar

from ..diagnostics import Diagnostic, FormatError, Source, Span
from ..diagnostics.source import NAME_THE_ENCODING
from .decoding import BOM, Decoder

T = TypeVar("T")

_BLOCK_SIZE = 65_536
_TELL_THE_STREAM = "a text stream does its own decoding, so give the encoding to open()"


class InputStream(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Give up to `size` characters or bytes, and none at the end."""


class Cursor:
    """Reads text, bytes or an open stream, and keeps count of offsets, lines and columns.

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
        self.mark = ""  # the byte order mark, which is no part of the text
        self.offset = 0
        # A command sets this, to print what it has so far before we read more from a pipe.
        self.before_waiting: Callable[[], object] = lambda: None
        read = _eager_read(stream)
        self._is_live = read is not None
        self._never_waits = _never_waits(stream)
        self._texts = filter(None, self.decoder.decode(_blocks(read or stream.read)))
        self._line = self._column = 1
        self._has_ended = False
        self._failure: Exception | None = None
        # What has arrived lies from `_index` on.
        self._buffer = self._last_taken = ""
        self._index = 0

    def look_ahead(self, sizes: Sequence[int], decide: Callable[[str, bool], T | None]) -> T:
        """Show `decide` more and more of the text ahead, until it answers. Only this loop waits.

        It sees as much as has arrived, up to each of the `sizes` in turn. Its second argument says
        that it will see no more, and then it must answer. Before that it may answer only what more
        text could not change, so that a slow pipe reads as a file does.
        """
        size, *larger = sizes
        while True:
            # `decide` starts over each time, so we show it all that we can get without waiting.
            while self._never_waits and self._has_room(size):
                self._add_block()
            text = self._buffer[self._index : self._index + size]
            is_full = len(text) == size
            answer = decide(text, not larger if is_full else self._has_ended)
            if answer is not None:
                return answer
            if is_full:
                size, *larger = larger
            else:
                self._add_block()

    def peek(self, size: int) -> str:
        """Give the next `size` characters, or all that are left, without moving past them."""
        return self.look_ahead([size], lambda text, is_all: text if is_all else None)

    def take(self, size: int) -> Source:
        """Move past `size` characters that have been looked at, and give them with their place."""
        text = self._buffer[self._index : self._index + size]
        self._index += len(text)
        if self._last_taken.endswith("\r") and text.startswith("\n"):
            # This is the other half of a CRLF, which has been counted already.
            self._line -= 1
        source = Source(
            text, self.name, self.offset, self._line, self._column, self.decoder.encoding
        )
        self.offset, self._line, self._column = source.end()
        self._last_taken = text or self._last_taken
        return source

    def fails_within(self, size: int) -> bool:
        """Tell whether the stream fails within the next `size` characters, or right after them."""
        return len(self.peek(size + 1)) <= size and self._failure is not None

    def raise_if_failed(self, error_type: type[FormatError] = FormatError) -> None:
        """Raise `bad-encoding` or `read-error`, at the place where the stream failed."""
        if self._failure is None:
            return
        rest = self.take(len(self._buffer))
        end = Span(len(rest.text), len(rest.text))
        fault = Diagnostic("read-error", f"reading failed: {self._failure}", end)
        if isinstance(self._failure, UnicodeError):
            encoding = self.decoder.encoding.upper() if self.decoder.encoding else "valid"
            message = f"the bytes here are not {encoding} text, so reading stops"
            help = NAME_THE_ENCODING if self.decoder.encoding else _TELL_THE_STREAM
            fault = Diagnostic("bad-encoding", message, end, help=help)
        raise error_type(rest.locate([fault])) from self._failure

    def _has_room(self, size: int) -> bool:
        return len(self._buffer) - self._index < size and not self._has_ended

    def _add_block(self) -> None:
        if self._is_live:
            self.before_waiting()
        text = ""
        try:
            text = next(self._texts, "")
        except Exception as error:
            # Streams fail in their own ways: gzip raises EOFError, and a closed file ValueError.
            self._failure = error
        self._has_ended = not text
        if text.startswith(BOM) and not (self._buffer or self._last_taken):
            self.mark = self._last_taken = BOM
            text = text.removeprefix(BOM)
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


def _never_waits(stream: object) -> bool:
    """Tell whether a stream is a file or is in memory. We cannot know that of any other object."""
    return isinstance(stream, io.IOBase) and not is_live(stream)


def _eager_read(stream: InputStream) -> Callable[[int], str | bytes] | None:
    """For a pipe, a socket or a terminal, give a `read` that does not wait for a whole block."""
    if not isinstance(stream, io.BufferedReader | io.TextIOWrapper):
        return None
    if not is_live(stream):
        return None
    return stream.read1 if isinstance(stream, io.BufferedReader) else stream.readline


def _blocks(read: Callable[[int], str | bytes]) -> Iterator[str | bytes]:
    while True:
        block = read(_BLOCK_SIZE)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
        if not block:
            return
        yield block
