"""Lets a command that has child processes end them before a signal ends the command."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
_NAMES = [name for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def signals_put_off() -> Iterator[Callable[[], bool]]:
    """Hold back the signals that end a program until the block is left, and then obey the first.

    The block gets a function that tells whether one has come, and should then hurry to its end.
    """
    received: list[int] = []
    handlers = {}
    # Only the main thread may have handlers.
    if threading.current_thread() is threading.main_thread():
        for number in map(signal.Signals.__getitem__, _NAMES):
            # A signal that we were told to ignore, as by nohup, stays ignored.
            if signal.getsignal(number) is not signal.SIG_IGN:
                handlers[number] = signal.signal(number, lambda each, _: received.append(each))
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
