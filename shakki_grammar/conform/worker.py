"""The child process that runs a student's file. It is given a `Setup` as its one argument.

It reads the arguments of `Worker.answer` from each line, and writes the answer as a line, both as
JSON. An alarm stops most endless loops. A reader that catches the alarm with a bare ``except``, or
waits where no signal reaches it, is ended by Python's watchdog, even if the judge has been killed.
"""

import faulthandler
import importlib
import io
import json
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO, TypeAlias

from ..course import BrokenReader
from .answers import Answer, Violation
from .examining import examine_error, examine_game, locate

STAND_INS = Path(__file__).resolve().parent / "stand_ins"
"""The modules that a student's reader imports, where neither its folder nor a template has them.

Their classes have the members of the course's own, down to those with an underscore, since students
reach into them. They are also just as lax: a check that the course's classes do not make would do a
part of the exercise for the student.
"""

_SECONDS_AFTER_THE_ALARM = 0.5
# No reader that is going to stop asks this often for text that is not there.
_MANY_READS = 1000
_MAX_PRINTED = 300
_CLOSED = Violation(
    "stream-open",
    "a game, and a closed stream",
    "Whoever opened the stream closes it. A with statement closes it too.",
)

_Loader: TypeAlias = Callable[[TextIO], object]


class Setup(NamedTuple):
    """What the worker is told when it starts."""

    file: str
    class_name: str
    readline_fails: bool
    folders: list[str]  # the folder that has the file, and the template if there is one
    cache: str
    stack_dump: str  # the file that tells where the worker was, if the watchdog ends it
    seconds: float


def main() -> None:
    """Answer requests until there are no more."""
    setup = Setup(*json.loads(sys.argv.pop()))
    # We keep the real pipes for ourselves, so that the reader cannot read or write them.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    # The reader is imported for each case, so we compile it only once, and not in its own folder.
    sys.pycache_prefix = setup.cache
    sys.dont_write_bytecode = False

    with open(setup.stack_dump, "w", encoding="ascii") as stack_dump:
        worker = Worker(setup, stack_dump)
        print("ready", file=answers, flush=True)
        for line in requests:
            seconds = setup.seconds + _SECONDS_AFTER_THE_ALARM
            faulthandler.dump_traceback_later(seconds, exit=True, file=stack_dump)
            try:
                answer = worker.answer(*json.loads(line))
            finally:
                faulthandler.cancel_dump_traceback_later()
                # The watchdog was not needed, so a stack that the alarm has written is out of date.
                stack_dump.seek(0)
                stack_dump.truncate()
            print(json.dumps(answer), file=answers, flush=True)


def locate_hang(setup: Setup) -> str | None:
    """Return the line at which the watchdog ended a worker, or `None` if it did not."""
    stack = Path(setup.stack_dump).read_text("ascii", "replace")
    if not stack:
        return None
    # If the alarm rang, its stack comes before the watchdog's, and so its line is the one named.
    deepest_first = re.findall(r'File "(.*)", line (\d+)', stack)
    frames = [(file, int(line)) for file, line in reversed(deepest_first)]
    # The watchdog writes ASCII alone, so we spell the student's folders as it does.
    folders = [each.encode("ascii", "backslashreplace").decode() for each in setup.folders]
    return locate(frames, setup.file, folders)


class _OutOfTime(BaseException):
    """Stops an endless loop. It is no `Exception`, so that most handlers let it through."""


class Worker:
    """Imports a student's file afresh for each text, and has it load the text in time."""

    def __init__(self, setup: Setup, stack_dump: TextIO) -> None:
        self._setup = setup
        self._stack_dump = stack_dump
        self._our_modules = set(sys.modules)
        self._import_path = [*setup.folders, str(STAND_INS), *sys.path]
        self._hang: Answer | None = None
        self._stream: _WatchedStream | None = None

    def answer(self, text: str, fail_at: int | None, earlier: str | None) -> Answer:
        """Return the reader's answer to these fields of a `Case`, whatever the reader does."""
        printed = _Printed()
        sys.stdout = sys.stderr = printed
        self._hang = None
        self._stream = None
        # The alarm may also ring just after the attempt, where nothing else catches it.
        with suppress(_OutOfTime), _alarm(self._setup.seconds, self._interrupt):
            answer = self._attempt(text, fail_at, earlier)
        # A hang counts even if the reader has caught the alarm and gone on to answer.
        return (self._hang or answer)._replace(printed=printed.getvalue())

    def _interrupt(self) -> None:
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_stack()]
        location = locate(frames, self._setup.file, self._setup.folders)
        hint = self._stream.hint_for_a_hang() if self._stream else ""
        self._hang = Answer("hung", location=location, hint=hint)
        # We dump the stack at once, since the watchdog can miss one that is changing as it reads.
        faulthandler.dump_traceback(self._stack_dump, all_threads=False)
        raise _OutOfTime

    def _attempt(self, text: str, fail_at: int | None, earlier: str | None) -> Answer:
        # The reader's code may raise anything at all, SystemExit included.
        try:
            load_game = self._import_afresh()
        except BaseException as error:
            return self._examine_error(error)._replace(kind="broken")
        try:
            if fail_at is not None:
                return self._load_from_a_failing_stream(load_game, text, fail_at)
            if earlier is not None:
                return self._load_twice(load_game, earlier, text)
            return self._load(load_game, text)
        except BaseException as error:
            return self._examine_error(error)

    def _examine_error(self, error: BaseException) -> Answer:
        return examine_error(error, self._setup.file, self._setup.folders)

    def _import_afresh(self) -> _Loader:
        """Forget the reader's modules first, so that no case inherits the state of another."""
        setup = self._setup
        for name in sys.modules.keys() - self._our_modules:
            file = str(getattr(sys.modules[name], "__file__", ""))
            if os.path.dirname(file) in setup.folders:
                del sys.modules[name]
        # A reader may add to the path each time that it is imported.
        sys.path[:] = self._import_path
        module = importlib.import_module(setup.file.removesuffix(".py"))
        if not hasattr(module, setup.class_name):
            raise AttributeError(f"{setup.file} has no class {setup.class_name}")
        reader = getattr(module, setup.class_name)()
        if not hasattr(reader, "load_game"):
            raise AttributeError(f"{setup.class_name} has no method load_game")
        load_game: _Loader = reader.load_game
        return load_game

    def _load(self, load_game: _Loader, text: str) -> Answer:
        stream = self._stream = _WatchedStream(text)
        answer = examine_game(load_game(stream))
        if stream.closed:
            return answer._replace(violations=(*answer.violations, _CLOSED))
        return answer

    def _load_from_a_failing_stream(self, load_game: _Loader, text: str, fail_at: int) -> Answer:
        stream = _FailingStream(text, fail_at, readline_fails=self._setup.readline_fails)
        hint = stream.hint_for_uncounted_reading()
        try:
            answer = examine_game(load_game(stream))
        except TypeError as error:
            if "BrokenReader.read() missing" not in str(error):
                raise
            # The mistake is in the call, so it would not help to tell the student to catch this.
            return self._examine_error(error)._replace(exception="", hint=hint)
        return answer._replace(hint=hint) if stream.is_read_without_failing else answer

    def _load_twice(self, load_game: _Loader, earlier: str, text: str) -> Answer:
        first = load_game(_WatchedStream(earlier))
        first_before = examine_game(first)
        answer = examine_game(load_game(_WatchedStream(text)))
        if examine_game(first) != first_before:
            return Answer("crashed", detail="the game that was loaded before it has changed")
        return answer


@contextmanager
def _alarm(seconds: float, ring: Callable[[], None]) -> Iterator[None]:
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


class _WatchedStream(io.StringIO):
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


class _FailingStream(BrokenReader):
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
        calls = "readline(), or read(count)" if self._readline_fails else "read(count)"
        return f"The course's failing stream must be read with {calls} with a count above 0."


class _Printed(io.StringIO):
    """Keeps the start of what a reader prints."""

    def write(self, text: str) -> int:
        """Keep the text, unless there is enough of it already."""
        if self.tell() < _MAX_PRINTED:
            super().write(text[:_MAX_PRINTED])
        return len(text)
