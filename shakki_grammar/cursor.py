"""A place in a stream's text that can look ahead, and forgets what lies behind it."""

import io
from collections.abc import Iterator

from .decoding import Decoder, Readable
from .diagnostics import Diagnostic, FormatError, Source, Span
from .diagnostics.excerpt import LINE_BREAK


class Cursor:
    """A stream that fails just ends early here, so that what came before can be used. Then call `finish`."""

    def __init__(self, stream: Readable | str | bytes, encoding: str | None = None, name: str | None = None) -> None:
        if isinstance(stream, str):
            stream = io.StringIO(stream)
        elif isinstance(stream, bytes | bytearray):
            stream = io.BytesIO(stream)
        elif not hasattr(stream, "read"):
            raise TypeError(f"expected text, bytes or an open stream, not {type(stream).__name__}")
        own_name = getattr(stream, "name", None)
        self.name = name or (own_name if isinstance(own_name, str) else "<text>")
        self.decoder = Decoder(stream, encoding)
        self.failure: Exception | None = None
        self.offset, self._line, self._column = 0, 1, 1
        self._blocks = iter(self.decoder)
        self._buffer, self._index = "", 0
        self._all_ascii = True

    def peek(self, size: int) -> str:
        """The next `size` characters, or all that are left."""
        missing = self._index + size - len(self._buffer)
        if missing > 0 and (more := "".join(self._more(missing))):
            self._buffer, self._index = self._buffer[self._index :] + more, 0
        return self._buffer[self._index : self._index + size]

    def _more(self, missing: int) -> Iterator[str]:
        try:
            while missing > 0 and (block := next(self._blocks, None)) is not None:
                missing -= len(block)
                yield block
        except Exception as error:  # streams fail in their own ways: gzip raises EOFError, a closed file ValueError
            self.failure = error

    def take(self, size: int) -> Source:
        """Move past the next `size` characters."""
        text = self.peek(size)
        guessed = self.decoder.guessed and self._all_ascii
        source = Source(text, self.name, self.offset, self._line, self._column, guessed)
        self._all_ascii &= text.isascii()
        self._index += len(text)
        self.offset += len(text)
        half_a_break = text.endswith("\r") and self.peek(1) == "\n"
        self._line += text.count("\n") + text.count("\r") - text.count("\r\n") - half_a_break
        line_start = max(text.rfind("\n"), text.rfind("\r")) + 1
        self._column = len(text) - line_start + (1 if line_start else self._column)
        return source

    def is_cut_short(self, size: int) -> bool:
        """Whether the stream failed right after the next `size` characters."""
        return len(self.peek(size + 1)) <= size and self.failure is not None

    def finish(self, error_type: type[FormatError] = FormatError) -> None:
        """Raise if the stream failed."""
        if self.failure is None:
            return
        rest = self.take(len(self._buffer))
        end = Span(len(rest.text), len(rest.text))
        if isinstance(self.failure, UnicodeError):
            encoding = "UTF-8 or Windows-1252" if self.decoder.guessed else (self.decoder.encoding or "").upper()
            message = f"the bytes here are not {encoding or 'valid'} text, so reading stops"
            help = "if this is a text file, name its encoding with --encoding or encoding="
            diagnostic = Diagnostic("bad-encoding", message, end, help=help)
        else:
            diagnostic = Diagnostic("read-error", f"reading failed: {self.failure}", end)
        raise error_type(rest.locate([diagnostic])) from self.failure

    def lines(self, limit: int) -> Iterator[Source]:
        """Each line with its line break. A line of over `limit` characters is `too-large`, and ends the reading."""
        size = 256
        while text := self.peek(size):
            line_break = LINE_BREAK.search(text)
            length = line_break.end() if line_break else len(text)
            if length > limit:
                raise FormatError(self.take(limit).locate([too_large("line", limit)]))
            if length == size:
                size *= 16
            elif not line_break and self.failure:
                break
            else:
                yield self.take(length)
                size = 256
        self.finish()


def too_large(what: str, limit: int, start: int = 0, help: str | None = None) -> Diagnostic:
    message = f"this {what} is longer than the limit of {limit:,} characters"
    return Diagnostic("too-large", message, Span(start + limit, start + limit), help=help)
