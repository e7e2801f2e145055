"""A place for output that must wait until its input has been read to the end."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

_BLOCK_SIZE = 1 << 20


class Spool(SpooledTemporaryFile[bytes]):
    """Keeps the first megabyte in memory, and more than that in a temporary file."""

    def __init__(self) -> None:
        super().__init__(max_size=_BLOCK_SIZE)

    def blocks(self) -> Iterator[bytes]:
        """Yield all that has been written, a block at a time, and then forget it."""
        self.seek(0)
        yield from iter(lambda: self.read(_BLOCK_SIZE), b"")
        self.seek(0)
        self.truncate()
