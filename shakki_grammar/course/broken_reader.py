"""The course's stream for testing that a loader copes with a failing disk."""

import io


class BrokenReader(io.StringIO):
    """A stream of `text` that fails once the lengths asked of it add up to `fail_at`."""

    def __init__(self, text: str, fail_at: int) -> None:
        super().__init__(text)
        self._left = fail_at

    # The course's read() must have its argument, which StringIO's need not.
    def read(self, length: int) -> str:  # type: ignore[override]
        """Read `length` characters, or raise `OSError` if it is time to fail."""
        self._count(length)
        return super().read(length)

    # The stub of a text stream overrides the same method of a binary one, and so must we.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line, or raise `OSError` if it is time to fail."""
        line = super().readline(size)
        self._count(len(line))
        return line

    def _count(self, length: int) -> None:
        self._left -= length
        if self._left <= 0:
            raise OSError("simulated failure to read")

    def close(self) -> None:
        """Raise `OSError`, since a loader may not close the stream that it was given."""
        raise OSError("the loader must leave closing to its caller")

    def close_really(self) -> None:
        """Close the stream."""
        super().close()

    def __del__(self) -> None:
        # Otherwise the garbage collector would call close(), which raises.
        self.close_really()
