"""What both programs share: the standard streams, and the exit statuses."""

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
from ..streams import BOM, is_live, write_all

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
    """Tell whether to use color: on a terminal that wants it, or wherever it is forced."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    if os.environ.get("TERM") == "dumb":
        return False
    # Windows's old console prints escape codes as they are. Its newer ones set these variables.
    is_newer = any(name in os.environ for name in ("WT_SESSION", "ANSICON", "TERM"))
    is_old_windows_console = os.name == "nt" and not is_newer
    return stream.isatty() and not is_old_windows_console


def is_same_file(one: File, other: File) -> bool:
    """Tell whether two paths or streams lead to the same file, folder or pipe."""
    try:
        return os.path.samestat(_stat(one), _stat(other))
    except (OSError, ValueError):
        # One of them does not exist, or is a stream in memory.
        return False


def _stat(file: File) -> os.stat_result:
    return os.stat(file if isinstance(file, str) else file.fileno())


class Console:
    """One run of a command. `status` is the worst that has happened so far."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.status = SUCCESS
        # A command that replaces a file sets this, to go on even if nobody reads what it prints.
        self.must_finish = False
        # A command sets this if its output is complete even at status 1, as a report of errors is.
        self.output_is_complete = False
        self._notes_given: set[str] = set()
        self._progress = ""
        self._progress_is_due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
        self._has_begun_output = False

    def run(self, command: Callable[[], None]) -> int:
        """Run a command and return its exit status. A failure gets a message, not a traceback."""
        sys.stdout = _accept_any_text(sys.stdout)
        sys.stderr = _accept_any_text(sys.stderr)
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
            # The pipe is closed, or there is no room for the message itself, so nobody can be told.
            pass
        _flush_or_discard(sys.stdout)
        _flush_or_discard(sys.stderr)
        return self.status

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a failure of the block into a message and a status."""
        try:
            yield
        except FormatError as error:
            self.report(error.diagnostics)
        except OSError as error:
            if _is_closed_pipe(error):
                raise
            reason = error.strerror or str(error)
            self.refuse(f"{error.filename}: {reason}" if error.filename else reason)
        except (UsageError, UnwritableError, ImportError) as error:
            self.refuse(str(error))

    def refuse(self, message: str) -> None:
        """Say that the command cannot do what it was asked."""
        self.status = USAGE_ERROR
        self._tell(f"{self.program}: {printable(message)}")

    def fail(self) -> None:
        """Remember that a record was corrupt."""
        self.status = max(self.status, CORRUPT)

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Print diagnostics. An error among them makes the status 1."""
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.fail()
            self.show([diagnostic])

    def show(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Print diagnostics that need not be the last word, and leave the status alone."""
        encoding = sys.stderr.encoding or "utf-8"
        for diagnostic in diagnostics:
            text = diagnostic.render(color=has_color(sys.stderr), encoding=encoding)
            self._tell(f"{text}\n")

    def note(self, message: str) -> None:
        """Print a note once, however many records it is true of."""
        if message not in self._notes_given:
            self._notes_given.add(message)
            self._tell(f"note: {printable(message)}")

    def can_ask(self) -> bool:
        """Tell whether someone is at a terminal to see a question and answer it."""
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    def ask(self, question: str) -> str | None:
        """Return the user's answer, or `None` if the input has ended."""
        self._draw_progress("")
        print(question, end=" ", file=sys.stderr, flush=True)
        asked_at = time.monotonic()
        answer = sys.stdin.readline()
        # A slow answer does not make the command a long one.
        self._progress_is_due += time.monotonic() - asked_at
        return answer.strip() if answer else None

    def wants_progress(self) -> bool:
        """Tell whether it is time for a new line of progress. A short run never has one."""
        return time.monotonic() >= self._progress_is_due

    def progress(self, message: str) -> None:
        """Show a line that the next one overwrites, if it is time to, and on a terminal only."""
        if self.wants_progress():
            self._progress_is_due = time.monotonic() + SECONDS_BETWEEN_UPDATES
            self._draw_progress(message)

    def make_way_for_output(self) -> None:
        """End the progress for good, unless the output that is about to come goes to a file.

        The program at the other end of a pipe may print to our terminal at any time.
        """
        if not self._has_begun_output and is_live(sys.stdout):
            self._draw_progress("")
            self._progress_is_due = math.inf
        self._has_begun_output = True

    def _draw_progress(self, message: str) -> None:
        if (message or self._progress) and sys.stderr.isatty():
            line = message.ljust(len(self._progress))
            print(f"\r{line}\r", end="", file=sys.stderr, flush=True)
            self._progress = message

    def _tell(self, text: str) -> None:
        self._draw_progress("")
        try:
            print(text, file=sys.stderr)
        except OSError:
            # Output that goes elsewhere is still wanted, and stopping would cut it short unseen.
            if is_same_file(sys.stderr, sys.stdout) and not self.must_finish:
                raise


def _is_closed_pipe(error: OSError) -> bool:
    # On Windows, writing to a closed pipe is an invalid argument.
    is_closed_on_windows = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_closed_on_windows


def _accept_any_text(stream: TextIO | None) -> TextIO:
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
        # Python would try again at exit and complain, so we send what is left nowhere.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def standard_output(encoding: str = "utf-8") -> Callable[[bytes], object]:
    """Return a function that prints a file's exact bytes. A terminal gets harmless text instead."""

    def print_harmlessly(data: bytes) -> None:
        text = data.decode(encoding, "replace").removeprefix(BOM)
        lines = text.replace("\r\n", "\n").split("\n")
        sys.stdout.write("\n".join(map(printable, lines)))

    if hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        return partial(write_all, sys.stdout.buffer)
    return print_harmlessly


def print_file(text: str) -> None:
    """Print the content of a file as UTF-8, with a line feed after it."""
    write = standard_output()
    write(f"{text}\n".encode())


def print_board(board: Board, *, ascii: bool, flip: bool) -> None:
    """Print a board, with no color or glyph that the terminal cannot show."""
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


# No command writes to one of its inputs. Files are compared by what they are and not by their
# names, so no link gets around this rule.


def require_not_an_input(output: str | None, inputs: Iterable[File]) -> None:
    """Raise if the file from -o, or else standard output, is among the inputs or in one of them."""
    target = output or sys.stdout
    # A terminal or a device may well be both input and output, and a new file is no input.
    if not _is_regular_file(target):
        return
    name = output or "standard output"
    folders = list(_find_parents(output)) if output else []
    for each in inputs:
        if is_same_file(each, target):
            raise UsageError(f"{name} is an input of this command; write to another file")
        if any(is_same_file(each, folder) for folder in folders):
            raise UsageError(f"{name} is in {each}, an input of this command; name a new file")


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
