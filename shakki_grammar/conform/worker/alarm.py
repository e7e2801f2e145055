"""Interrupts the main thread when its time is up, wherever it is."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def alarm(seconds: float, ring: Callable[[], None]) -> Iterator[None]:
    """Call `ring` in the middle of the block, if the block takes longer than this."""
    if sys.platform == "win32":
        # Windows has no alarm, so a thread sends the one signal that also ends a sleep there.
        signal.signal(signal.SIGINT, lambda number, frame: ring())
        timer = threading.Timer(seconds, signal.raise_signal, [signal.SIGINT])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
    else:
        signal.signal(signal.SIGALRM, lambda number, frame: ring())
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
