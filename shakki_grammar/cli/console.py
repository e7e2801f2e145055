"""What both commands share: the standard streams, and the exit statuses."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

from ..diagnostics import Diagnostic, FormatError, printable

FINE, CORRUPT, WRONG_USE, INTERRUPTED = 0, 1, 2, 130


class UsageError(Exception):
    """The command cannot do what it was asked."""


def has_color(stream: TextIO) -> bool:
    # Windows's old console prints escape codes as they are. Its newer terminals announce themselves.
    obeys_codes = os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "ANSICON", "TERM"))
    return stream.isatty() and obeys_codes and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR")


def encoding_of(stream: TextIO) -> str:
    return stream.encoding or "utf-8"


class Console:
    """One run of a command. `status` is the worst that has happened so far."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.status = FINE
        self._said: set[str] = set()
        self._progress = ""

    def run(self, command: Callable[[], None]) -> int:
        """The exit status of `command`, with a message and no traceback for whatever can go wrong around it."""
        for name in "stdout", "stderr":
            if (stream := getattr(sys, name)) is None:  # closed by the shell
                setattr(sys, name, io.StringIO())
            elif isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            with self.reporting():
                try:
                    command()
                finally:
                    sys.stdout.flush()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
        except OSError:  # a closed pipe, or no room for the message itself: there is no one to tell
            pass
        for stream in sys.stdout, sys.stderr:
            try:
                stream.flush()
            except OSError:  # or Python would try again at exit, and complain
                with suppress(OSError):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return self.status

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a failure of the block into a message and a status."""
        try:
            yield
        except BrokenPipeError:
            raise
        except FormatError as error:
            self.report(error.diagnostics)
        except OSError as error:
            self.refuse(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        except (UsageError, ImportError) as error:
            self.refuse(str(error))

    def refuse(self, message: str) -> None:
        self.status = WRONG_USE
        self._tell(f"{self.program}: {printable(message)}")

    def fail(self) -> None:
        self.status = max(self.status, CORRUPT)

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.fail()
            self._tell(diagnostic.render(color=has_color(sys.stderr), encoding=encoding_of(sys.stderr)) + "\n")

    def note(self, message: str) -> None:
        """Say it once, however many records it is true of."""
        if message not in self._said:
            self._said.add(message)
            self._tell(f"note: {printable(message)}")

    def progress(self, message: str) -> None:
        """Show a line that the next one overwrites, on a terminal only."""
        if (message or self._progress) and sys.stderr.isatty():
            print(f"\r{message:{len(self._progress)}}\r", end="", file=sys.stderr, flush=True)
            self._progress = message

    def _tell(self, text: str) -> None:
        self.progress("")
        print(text, file=sys.stderr)


def emit(data: bytes, encoding: str = "utf-8") -> None:
    """Write a file's content to standard output: its exact bytes, except that a terminal gets harmless text."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        lines = data.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
        sys.stdout.write("\n".join(map(printable, lines)))
    else:
        sys.stdout.buffer.write(data)


@contextmanager
def input_file(name: str) -> Iterator[tuple[BinaryIO, str]]:
    """A file or, for ``-``, standard input; and its name in messages."""
    if name != "-":
        with open(name, "rb") as stream:
            yield stream, name
    elif sys.stdin:
        yield sys.stdin.buffer, "<stdin>"
    else:
        raise OSError(errno.EBADF, "standard input is closed")
