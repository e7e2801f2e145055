"""A child process that can be waited for with a time limit, and ended with all that it started."""

import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, TypeAlias

from .family import start_family

Checkpoint: TypeAlias = Callable[[], None]
"""A function that is called often during any wait. It raises if the run is to end."""

_SECONDS_BETWEEN_CHECKPOINTS = 0.05
# A process that has left its group may hold the pipes open for ever.
_SECONDS_TO_DRAIN = 0.25


class Child:
    """A process whose output is read by threads, so that waiting for it can have a time limit."""

    def __init__(
        self,
        command: list[str] | str,
        read: Callable[[IO[bytes]], bytes],
        checkpoint: Checkpoint,
        folder: str | None = None,
    ) -> None:
        self._checkpoint = checkpoint
        self._process, self._end_family = start_family(command, folder)
        self._is_stopped = False
        self._output: queue.Queue[bytes] = queue.Queue()
        self._complaint = b""
        self._threads = [
            threading.Thread(target=self._read_output, args=[read], daemon=True),
            threading.Thread(target=self._read_complaints, daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _read_output(self, read: Callable[[IO[bytes]], bytes]) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            for part in iter(lambda: read(stream), b""):
                # Nobody is taking the parts of a flood, so we keep only its start.
                if self._output.empty():
                    self._output.put(part)
        self._output.put(b"")

    def _read_complaints(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            for line in iter(lambda: stream.readline(1000), b""):
                self._complaint = line.strip() or self._complaint

    def send(self, data: bytes, *, is_last: bool = False) -> None:
        """Write to the standard input of the process."""
        assert self._process.stdin
        # The process may have ended without reading.
        with suppress(OSError):
            self._process.stdin.write(data)
            self._process.stdin.flush()
        if is_last:
            self._close_input()

    def _close_input(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def receive(self, seconds: float) -> bytes | None:
        """Give the next part of the output: empty at its end, and `None` if none comes in time."""
        for _ in self._short_waits(seconds):
            with suppress(queue.Empty):
                return self._output.get(timeout=_SECONDS_BETWEEN_CHECKPOINTS)
        return None

    def wait(self, seconds: float) -> int | None:
        """Give the status of the process, or `None` if it does not end in time."""
        for _ in self._short_waits(seconds):
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(_SECONDS_BETWEEN_CHECKPOINTS)
        return None

    def _short_waits(self, seconds: float) -> Iterator[None]:
        """Yield until the time is up, and at least once, with a checkpoint before each time."""
        end = time.monotonic() + seconds
        while True:
            self._checkpoint()
            yield
            if time.monotonic() >= end:
                return

    def last_complaint(self) -> str:
        """Give the last line of its standard error."""
        return self._complaint.decode(errors="replace")

    def stop(self) -> int:
        """End the process and all that it has started, and give its status."""
        if not self._is_stopped:
            self._is_stopped = True
            self._end_family()
        self._process.kill()
        self._close_input()
        for thread in self._threads:
            thread.join(_SECONDS_TO_DRAIN)
        return self._process.wait()
