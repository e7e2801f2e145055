"""A place in a stream's text. It can look ahead, and it forgets what lies behind it."""

import io
from collections import deque
from collections.abc import Callable, Iterator

from ..diagnostics import Diagnostic, FormatError, Source, Span
from ..diagnostics.excerpt import LINE_BREAK
from .decoding import Decoder
from .inlet import Inlet, Readable

_USUAL_LINE = 256


class Cursor:
    """Reads text, bytes or an open stream, and keeps count of offsets, lines and columns.

    A stream that fails seems to end early, so that what came before the failure can be used. Call
    `raise_if_failed` after that.
    """

    def __init__(
        self, stream: Readable | str | bytes, encoding: str | None = None, name: str | None = None
    ) -> None:
        stream = _as_stream(stream)
        self.name = name or _name_of(stream)
        self._inlet = Inlet(stream)
        self.decoder = Decoder(self._inlet, encoding)
        self.offset = 0
        self.has_ended = False
        # A command sets this, to print what it has so far before we wait for a pipe.
        self.before_waiting: Callable[[], object] = lambda: None
        self._line = 1
        self._column = 1
        self._last_taken = ""
        self._blocks = iter(self.decoder)
        self._failure: Exception | None = None
        # The text that has been read but not yet taken is self._buffer[self._index:].
        self._buffer = ""
        self._index = 0
        self._guessed_ahead: deque[Span] = deque()
        self._has_guessed = False

    def peek(self, size: int) -> str:
        """Give the next `size` characters, or all that are left, without moving past them."""
        while self._index + size > len(self._buffer) and not self.has_ended:
            self.wait()
        return self._buffer[self._index : self._index + size]

    def arrived(self, size: int) -> str:
        """Give what `peek` would, but only as much of it as a pipe has sent so far."""
        while self._index + size > len(self._buffer) and not self.has_ended:
            if self._inlet.would_wait():
                break
            self.wait()
        return self._buffer[self._index : self._index + size]

    def wait(self) -> None:
        """Read one more block, however long that takes."""
        if self._inlet.would_wait():
            self.before_waiting()
        try:
            block = next(self._blocks, None)
        except Exception as error:
            # Streams fail in their own ways: gzip raises EOFError, and a closed file ValueError.
            self._failure = error
            block = None
        if block is None:
            self.has_ended = True
            return
        self._buffer = self._buffer[self._index :]
        self._index = 0
        block_offset = self.offset + len(self._buffer)
        self._guessed_ahead += [span.shifted(block_offset) for span in block.guessed]
        self._buffer += block.text

    def take(self, size: int) -> Source:
        """Move past the next `size` characters, and give them with their place in the file."""
        text = self.peek(size)
        guessed = self._take_guessed(text) if self._guessed_ahead else ()
        is_first_guess = not self._has_guessed
        self._has_guessed |= bool(guessed)
        if self._last_taken.endswith("\r") and text.startswith("\n"):
            # This is the other half of a CRLF, which has been counted already.
            self._line -= 1
        place = (self.offset, self._line, self._column)
        source = Source(text, self.name, *place, guessed, is_first_guess)
        self._index += len(text)
        self.offset += len(text)
        self._count_lines(text)
        self._last_taken = text or self._last_taken
        return source

    def _take_guessed(self, text: str) -> tuple[Span, ...]:
        """Give the guessed parts of the text that is being taken, counted from its start."""
        end = self.offset + len(text)
        spans = []
        while self._guessed_ahead and self._guessed_ahead[0].start < end:
            span = self._guessed_ahead.popleft()
            if span.end > end:
                self._guessed_ahead.appendleft(Span(end, span.end))
            own = Span(span.start, min(span.end, end)).shifted(-self.offset)
            if not text[own.start : own.end].isascii():
                spans.append(own)
        return tuple(spans)

    def _count_lines(self, text: str) -> None:
        self._line += text.count("\n")
        if "\r" in text:
            self._line += text.count("\r") - text.count("\r\n")
        last_break = max(text.rfind("\n"), text.rfind("\r"))
        if last_break == -1:
            self._column += len(text)
        else:
            self._column = len(text) - last_break

    def fails_within(self, size: int) -> bool:
        """Tell whether the stream fails within the next `size` characters, or right after them."""
        ends_there = len(self.arrived(size + 1)) <= size
        return ends_there and self._failure is not None

    def raise_if_failed(self, error_type: type[FormatError] = FormatError) -> None:
        """Raise `bad-encoding` or `read-error`, at the place where the stream failed."""
        if self._failure is None:
            return
        rest = self.take(len(self._buffer))
        end = Span(len(rest.text), len(rest.text))
        if isinstance(self._failure, UnicodeError):
            message = f"the bytes here are not {self._encoding_in_words()} text, so reading stops"
            help = "if this is a text file, name its encoding with --encoding or encoding="
            diagnostic = Diagnostic("bad-encoding", message, end, help=help)
        else:
            diagnostic = Diagnostic("read-error", f"reading failed: {self._failure}", end)
        raise error_type(rest.locate([diagnostic])) from self._failure

    def _encoding_in_words(self) -> str:
        return self.decoder.encoding.upper() if self.decoder.encoding else "valid"

    def lines(self, limit: int) -> Iterator[Source]:
        """Yield each line with its line break. One of over `limit` characters is `too-large`."""
        while self.peek(1):
            length = self._line_length(limit)
            if length > limit:
                raise FormatError(self.take(limit).locate([too_large("line", limit)]))
            is_unfinished = self._failure and not self.peek(length).endswith(("\r", "\n"))
            if is_unfinished:
                break
            yield self.take(length)
        self.raise_if_failed()

    def _line_length(self, limit: int) -> int:
        """Look further and further ahead, until the end of the line or the limit is in sight."""
        size = _USUAL_LINE
        while True:
            text = self.arrived(size)
            line_break = LINE_BREAK.search(text)
            length = line_break.end() if line_break else len(text)
            if length > limit:
                return length
            if length == size:
                size *= 16
            elif line_break or self.has_ended:
                return length
            else:
                self.wait()


def _as_stream(given: Readable | str | bytes) -> Readable:
    if isinstance(given, str):
        return io.StringIO(given)
    if isinstance(given, bytes | bytearray):
        return io.BytesIO(given)
    if not hasattr(given, "read"):
        raise TypeError(f"expected text, bytes or an open stream, not {type(given).__name__}")
    return given


def _name_of(stream: Readable) -> str:
    name = getattr(stream, "name", None)
    return name if isinstance(name, str) else "<text>"


def too_large(what: str, limit: int, start: int = 0, help: str | None = None) -> Diagnostic:
    """Report a line or a record that starts at `start` and goes on past its limit."""
    message = f"this {what} is longer than the limit of {limit:,} characters"
    return Diagnostic("too-large", message, Span(start + limit, start + limit), help=help)
