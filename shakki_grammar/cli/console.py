"""The code that both programs share for the standard streams and the exit status."""

import errno
import io
import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, BinaryIO, TextIO, TypeAlias

from ..boards import Board
from ..diagnostics import Diagnostic, FormatError, Location, Span, UnwritableError, printable
from ..streams import BOM, is_pipe_or_terminal, write_all

SUCCESS = 0
CORRUPT = 1
USAGE_ERROR = 2
INTERRUPTED = 130

_SECONDS_BEFORE_PROGRESS = 1.0
SECONDS_BETWEEN_UPDATES = 0.1

_SOME_GLYPHS = "♔⛀·"

File: TypeAlias = str | IO[str] | IO[bytes]
"""A path, or an open stream."""


class UsageError(Exception):
    """The command cannot do what it was asked."""


def has_color(stream: TextIO) -> bool:
    """Return whether to use color: on a terminal that supports it, or if FORCE_COLOR is set."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    if os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints escape codes as text. Newer ones set these variables.
    is_newer = any(name in os.environ for name in ("WT_SESSION", "ANSICON", "TERM"))
    is_old_windows_console = os.name == "nt" and not is_newer
    return stream.isatty() and not is_old_windows_console


def is_same_file(one: File, other: File) -> bool:
    """Return whether two paths or streams refer to the same file, folder or pipe."""
    try:
        return os.path.samestat(_stat(one), _stat(other))
    except (OSError, ValueError):
        # One of them does not exist, or is a stream in memory.
        return False


def _stat(file: File) -> os.stat_result:
    return os.stat(file if isinstance(file, str) else file.fileno())


class Console:
    """The messages, progress line and exit status of one run of a command.

    `status` is the exit status for the worst problem so far.
    """

    def __init__(self, program: str) -> None:
        self.program = program
        self.status = SUCCESS
        # A command that replaces a file sets this, so that it continues even if its messages cannot
        # be printed.
        self.must_finish = False
        # A command sets this if its output is complete even when the status is 1. A report of
        # errors is an example.
        self.output_is_complete = False
        self._printed_notes: set[str] = set()
        self._progress = ""
        self._progress_is_due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
        self._has_begun_output = False

    def run(self, command: Callable[[], None]) -> int:
        """Run a command and return its exit status. A failure gets a message, not a traceback.

        A closed pipe ends the command with no message, and with the status that it had so far.
        """
        sys.stdout = _escape_unencodable(sys.stdout)
        sys.stderr = _escape_unencodable(sys.stderr)
        try:
            with self.reporting():
                try:
                    command()
                finally:
                    self._draw_progress("")
                    sys.stdout.flush()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
        except OSError:
            # The pipe is closed or the disk is full, so even the error message cannot be printed.
            pass
        _flush_or_discard(sys.stdout)
        _flush_or_discard(sys.stderr)
        return self.status

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an exception in the block into a message and an exit status."""
        try:
            yield
        except FormatError as error:
            self.report(error.diagnostics)
        except OSError as error:
            if _is_closed_pipe(error):
                raise
            reason = error.strerror or str(error)
            self.report_usage_error(f"{error.filename}: {reason}" if error.filename else reason)
        except (UsageError, UnwritableError, ImportError) as error:
            self.report_usage_error(str(error))

    def report_usage_error(self, message: str) -> None:
        """Print a usage error, and set the exit status to 2."""
        self.status = USAGE_ERROR
        self._print_message(f"{self.program}: {printable(message)}")

    def fail(self) -> None:
        """Raise the exit status to 1, which usually means that a record was corrupt."""
        self.status = max(self.status, CORRUPT)

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Print diagnostics. If one of them is an error, raise the exit status to 1."""
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.fail()
            self.show([diagnostic])

    def show(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Print diagnostics without changing the exit status, since the user may still fix them."""
        encoding = sys.stderr.encoding or "utf-8"
        for diagnostic in diagnostics:
            text = diagnostic.render(color=has_color(sys.stderr), encoding=encoding)
            self._print_message(f"{text}\n")

    def note(self, message: str) -> None:
        """Print a note only once, even if it applies to many records."""
        if message not in self._printed_notes:
            self._printed_notes.add(message)
            self._print_message(f"note: {printable(message)}")

    def can_ask(self) -> bool:
        """Return whether a user is at a terminal, and so can see a question and answer it."""
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    def ask(self, question: str) -> str | None:
        """Return the user's answer, or `None` if the input has ended."""
        self._draw_progress("")
        print(question, end=" ", file=sys.stderr, flush=True)
        asked_at = time.monotonic()
        answer = sys.stdin.readline()
        # The time spent waiting for the answer does not count toward showing progress.
        self._progress_is_due += time.monotonic() - asked_at
        return answer.strip() if answer else None

    def wants_progress(self) -> bool:
        """Return whether it is time to update the progress line. A short run never shows one."""
        return time.monotonic() >= self._progress_is_due

    def progress(self, message: str) -> None:
        """Update the progress line if it is time to. The line is shown only on a terminal."""
        if self.wants_progress():
            self._progress_is_due = time.monotonic() + SECONDS_BETWEEN_UPDATES
            self._draw_progress(message)

    def prepare_for_output(self) -> None:
        """Stop showing progress before the first output, unless the output goes to a file.

        This also applies to a pipe, because the program at its other end may print to the same
        terminal at any time.
        """
        if not self._has_begun_output and is_pipe_or_terminal(sys.stdout):
            self._draw_progress("")
            self._progress_is_due = math.inf
        self._has_begun_output = True

    def _draw_progress(self, message: str) -> None:
        if (message or self._progress) and sys.stderr.isatty():
            line = message.ljust(len(self._progress))
            print(f"\r{line}\r", end="", file=sys.stderr, flush=True)
            self._progress = message

    def _print_message(self, text: str) -> None:
        self._draw_progress("")
        try:
            print(text, file=sys.stderr)
        except OSError:
            # If standard output goes somewhere else, it is still wanted. Stopping here would
            # truncate it, and the user would see no message about that.
            if is_same_file(sys.stderr, sys.stdout) and not self.must_finish:
                raise


def _is_closed_pipe(error: OSError) -> bool:
    # On Windows, writing to a closed pipe fails with "invalid argument".
    is_closed_on_windows = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_closed_on_windows


def _escape_unencodable(stream: TextIO | None) -> TextIO:
    if stream is None:
        # The shell has closed it.
        return io.StringIO()
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return stream


def _flush_or_discard(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        # Python would flush again at exit and print an error, so we discard the remaining output.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def standard_output(encoding: str = "utf-8") -> Callable[[bytes], object]:
    """Return a function that prints the exact bytes of a file.

    On a terminal, the function prints the bytes as text, with control characters escaped.
    """

    def print_escaped(data: bytes) -> None:
        text = data.decode(encoding, "replace").removeprefix(BOM)
        lines = text.replace("\r\n", "\n").split("\n")
        sys.stdout.write("\n".join(map(printable, lines)))

    if hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        return partial(write_all, sys.stdout.buffer)
    return print_escaped


def print_file(text: str) -> None:
    """Print the content of a file as UTF-8, with a line feed after it."""
    write = standard_output()
    write(f"{text}\n".encode())


def print_board(board: Board, *, ascii: bool, flip: bool) -> None:
    """Print a board, using only the colors and symbols that the terminal can show."""
    has_glyphs = printable(_SOME_GLYPHS, sys.stdout.encoding or "utf-8") == _SOME_GLYPHS
    print(board.draw(color=has_color(sys.stdout), ascii=ascii or not has_glyphs, flip=flip))


def diagnostic_as_json(diagnostic: Diagnostic) -> dict[str, object]:
    """Return a diagnostic as the plain values that ``--format json`` prints."""
    related = [
        {"label": place.label, **_place_as_json(place.span, place.location)}
        for place in diagnostic.related
    ]
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **_place_as_json(diagnostic.span, diagnostic.location),
        "label": diagnostic.label,
        "help": diagnostic.help,
        "related": related,
    }


def _place_as_json(span: Span, location: Location | None) -> dict[str, object]:
    place: dict[str, object] = {}
    if location:
        place.update(file=location.file, line=location.line, column=location.column)
    place["span"] = {"start": span.start, "end": span.end}
    return place


# No command writes to one of its inputs. Files are compared by identity and not by name, so a link
# cannot bypass this rule.


def require_not_an_input(output: str | None, inputs: Iterable[File]) -> None:
    """Raise `UsageError` if the output is one of the inputs, or is a file in an input folder.

    The output is the file from -o, or else standard output.
    """
    target = output or sys.stdout
    # A terminal or a device may be both input and output, and a new file cannot be an input.
    if not _is_regular_file(target):
        return
    name = output or "standard output"
    folders = list(_find_parents(output)) if output else []
    for each in inputs:
        if is_same_file(each, target):
            raise UsageError(f"{name} is an input of this command; write to another file")
        if any(is_same_file(each, folder) for folder in folders):
            raise UsageError(f"{name} is in {each}, an input of this command; choose a new file")


def _is_regular_file(file: File) -> bool:
    with suppress(OSError, ValueError):
        return os.path.isfile(file if isinstance(file, str) else file.fileno())
    # A stream in memory has no descriptor.
    return False


def _find_parents(file: str) -> Iterator[str]:
    path = os.path.realpath(file)
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        yield path


@contextmanager
def input_file(name: str, output: str | None) -> Iterator[tuple[BinaryIO, str]]:
    """Open a file, or standard input for ``-``. Yield the stream, and its name for messages."""
    if name != "-":
        if os.path.isdir(name):
            # Windows would say "Permission denied".
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
        with open(name, "rb") as stream:
            require_not_an_input(output, [stream])
            yield stream, name
    elif sys.stdin:
        require_not_an_input(output, [sys.stdin])
        yield sys.stdin.buffer, "<stdin>"
    else:
        raise OSError(errno.EBADF, "standard input is closed")
