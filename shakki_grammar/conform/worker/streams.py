"""The streams that a student's reader is given. Each notes how it was read."""

import io

from ...course import BrokenReader

# No reader that is going to stop asks this often for text that is not there.
_MANY_READS = 1000
_MOST_KEPT = 300


class WatchedStream(io.StringIO):
    """A stream that can tell why its reader never stopped."""

    _reads_at_the_end = 0

    def read(self, size: int | None = -1, /) -> str:
        """Read as usual."""
        text = super().read(size)
        if text == "" and size != 0:
            self._reads_at_the_end += 1
        return text

    # The stub of a text stream overrides the same method of a binary one, and so must we.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line as usual."""
        line = super().readline(size)
        if line == "":
            self._reads_at_the_end += 1
        return line

    def hint_for_a_hang(self) -> str:
        """Say what the reader was doing with the stream while it hung."""
        if self._reads_at_the_end > _MANY_READS:
            return "At the end of the text, reading gives an empty string, again and again."
        return "The reader has stopped reading, but not ended. Does each round of a loop move on?"


class FailingStream(BrokenReader):
    """The course's failing stream. In the first exercise, `readline` does not fail."""

    def __init__(self, text: str, fail_at: int, *, readline_fails: bool) -> None:
        super().__init__(text, fail_at)
        self._readline_fails = readline_fails

    # The stub of a text stream overrides the same method of a binary one, and so must we.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line."""
        return super().readline(size) if self._readline_fails else io.StringIO.readline(self, size)

    @property
    def is_read_without_failing(self) -> bool:
        """Whether all of the text has been taken in a way that the stream does not count."""
        return self._left > 0 and self.tell() == len(self.getvalue())

    def hint_for_uncounted_reading(self) -> str:
        """Say how this stream must be read."""
        ways = "readline(), or read(count)" if self._readline_fails else "read(count)"
        return f"The course's failing stream must be read with {ways} with a count above 0."


class Printed(io.StringIO):
    """Keeps the start of what a reader prints."""

    def write(self, text: str) -> int:
        """Keep the text, unless there is enough of it already."""
        if self.tell() < _MOST_KEPT:
            super().write(text[:_MOST_KEPT])
        return len(text)
