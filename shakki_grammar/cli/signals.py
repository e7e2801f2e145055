"""Lets a command clean up before a signal ends it."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Windows has no SIGHUP.
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signals_put_off(*, interrupt: bool = False) -> Iterator[Callable[[], bool]]:
    """Hold back the signals that end a program until the block is left, and then obey the first.

    The block gets a function that tells whether one has come, and should then hurry to its end.
    With `interrupt`, a signal raises in the block at once, so that its ``finally`` clauses run.
    """
    received: list[int] = []

    def receive(number: int, frame: object) -> None:
        received.append(number)
        if interrupt:
            raise SystemExit(128 + number)

    handlers = {}
    try:
        # Only the main thread may set a handler.
        with suppress(ValueError):
            for number in _SIGNALS:
                # A signal that we were told to ignore, as by nohup, stays ignored.
                if signal.getsignal(number) is not signal.SIG_IGN:
                    handlers[number] = signal.signal(number, receive)
        yield lambda: bool(received)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
