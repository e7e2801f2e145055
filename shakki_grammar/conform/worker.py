"""The child process that runs a student's file. It is given a `Setup` as its one argument.

It reads the arguments of `attempt` from each line, and writes the answer as a line, both as JSON.
If the student's code runs out of time, a thread answers in its place, and the process is ended.
"""

import faulthandler
import io
import json
import os
import random
import sys
import threading
import traceback
import unittest
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, TextIO, TypeAlias

from ..course import BrokenReader
from .answers import Answer, Violation
from .examining import examine_error, examine_game, locate

if TYPE_CHECKING:
    from _typeshed import OptExcInfo, ReadableBuffer

STAND_INS = Path(__file__).resolve().parent / "stand_ins"
"""The modules that a student's reader imports, where neither a template nor its folder has them.

Their classes have the members of the course's own, down to those with an underscore, since students
reach into them. They are also just as lax: a check that the course's classes do not make would do a
part of the exercise for the student.
"""

# No reader that is going to stop asks this often for text that is not there.
_MANY_READS = 1000
_MAX_PRINTED = 300
_CLOSED = Violation(
    "stream-open",
    "a closed stream",
    "The caller opened the stream, so the reader must not close it. "
    "Note that a with statement also closes the stream.",
)

_Loader: TypeAlias = Callable[[TextIO], object]


class Setup(NamedTuple):
    """What the worker is told when it starts."""

    file: str
    class_name: str
    readline_fails: bool
    folders: list[str]  # the first has the file, and a later one wins when a module is in several
    cache: str
    seconds: float


def main() -> None:
    """Answer requests until there are no more."""
    setup = Setup(*json.loads(sys.argv.pop()))
    # We keep the real pipes for ourselves, so that the reader cannot read or write them.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    # The reader is imported for each case, so we compile it only once, and not in its own folder.
    sys.pycache_prefix = setup.cache
    sys.dont_write_bytecode = False
    worker = TestsWorker(setup) if setup.file == "test.py" else ReaderWorker(setup)

    def send(answer: Answer) -> None:
        print(json.dumps(answer._replace(printed=printed.start)), file=answers, flush=True)

    print("ready", file=answers, flush=True)
    for line in requests:
        printed = _Printed()
        sys.stdout, sys.stderr = printed.open_text(), printed.open_text()
        # The student's code may have closed one of these in the last case.
        for descriptor in 0, 1, 2:
            os.dup2(nowhere, descriptor)
        timer = threading.Timer(setup.seconds, lambda: send(worker.describe_hang()))
        timer.start()
        # This ends a hang even if the judge has been killed, or no other thread gets to run.
        faulthandler.dump_traceback_later(setup.seconds + 2, exit=True, file=nowhere)
        answer = worker.attempt(*json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        timer.cancel()
        timer.join()
        send(answer)


class Worker:
    """Imports a student's file, and describes how its code fails."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._our_modules = set(sys.modules)
        self._import_path = [*reversed(setup.folders), str(STAND_INS), *sys.path]
        self._stream: _WatchedStream | None = None

    def describe_hang(self) -> Answer:
        """Say where the student's code is now. This runs in another thread."""
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        stack = list(traceback.walk_stack(frame))[::-1]
        hint = self._stream.hint_for_a_hang() if self._stream else ""
        location = locate(stack, self._setup.file, self._setup.folders)
        return Answer("hung", location=location, hint=hint)

    def _examine_error(self, error: BaseException) -> Answer:
        return examine_error(error, self._setup.file, self._setup.folders)

    def _forget_modules(self) -> None:
        """Forget the student's modules, so that no case inherits the state of another."""
        for name in sys.modules.keys() - self._our_modules:
            file = str(getattr(sys.modules[name], "__file__", ""))
            if os.path.dirname(file) in self._setup.folders:
                del sys.modules[name]
        # A student may add to the path each time that the file is imported.
        sys.path[:] = self._import_path

    def _import_class(self) -> type:
        setup = self._setup
        # We import by path, since the course's template has a file of the same name.
        name = setup.file.removesuffix(".py")
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = os.path.join(setup.folders[0], setup.file)
        SourceFileLoader(name, module.__file__).exec_module(module)
        found = getattr(module, setup.class_name, None)
        if not isinstance(found, type):
            raise AttributeError(f"{setup.file} has no class {setup.class_name}")
        return found


class ReaderWorker(Worker):
    """Imports a student's reader afresh for each text, and has it load the text."""

    def attempt(
        self,
        text: str,
        fail_at: int | None = None,
        earlier: str | None = None,
        reuses: bool = False,
    ) -> Answer:
        """Return the reader's answer to a `Case.request`."""
        self._stream = None
        # The reader's code may raise anything at all, SystemExit included.
        try:
            self._forget_modules()
            reader_class = self._import_class()
            load_game: _Loader = reader_class().load_game
        except BaseException as error:
            return self._examine_error(error)._replace(kind="broken")
        stream = self._stream = _WatchedStream(text)
        try:
            if fail_at is not None:
                return self._load_from_a_failing_stream(load_game, text, fail_at)
            if earlier is not None:
                first = load_game(_WatchedStream(earlier))
                first_before = examine_game(first)
                load_game = load_game if reuses else reader_class().load_game
            answer = examine_game(load_game(stream))
            if earlier is not None and examine_game(first) != first_before:
                return Answer("crashed", detail="loading the second game changed the first game")
        except BaseException as error:
            answer = self._examine_error(error)
        if stream.closed and answer.kind in ("loaded", "refused"):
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


class TestsWorker(Worker):
    """Runs a student's tests, one at a time, on a reader that we give as source."""

    _reader_source = ""

    def attempt(self, reader_source: str, test: str | None) -> Answer:
        """Return the outcome of the test of this name, or with `None` the names of all tests."""
        try:
            # As in unittest's own run, a test finds the state that those before it have left.
            if reader_source != self._reader_source:
                self._test_class = self._import_tests(reader_source)
                self._reader_source = reader_source
            if test is None:
                names = unittest.TestLoader().getTestCaseNames(self._test_class)
                return Answer("passed", tests=names)
            outcome = _Outcome()
            # A suite also runs setUpClass and setUpModule.
            unittest.TestSuite([self._test_class(test)]).run(outcome)
        except SystemExit as error:
            hint = 'Call unittest.main() only inside `if __name__ == "__main__":`.'
            return self._examine_error(error)._replace(kind="broken", hint=hint)
        except BaseException as error:
            return self._examine_error(error)._replace(kind="broken")
        if outcome.unexpectedSuccesses:
            return Answer("failed", detail="it is marked expectedFailure, but it did not fail")
        if outcome.error is None:
            return Answer("passed")
        answer = self._examine_error(outcome.error)
        # A test may have turned the reader's refusal into a failure of its own.
        refusal = self._examine_error(outcome.error.__context__ or outcome.error)
        hint = f"The correct reader raised {refusal.detail}." if refusal.kind == "refused" else ""
        is_assertion = isinstance(outcome.error, AssertionError)
        return answer._replace(kind="failed" if is_assertion else "crashed", hint=hint)

    def _import_tests(self, reader_source: str) -> type[unittest.TestCase]:
        self._forget_modules()
        # Tests that make random records must make the same ones for each reader.
        random.seed(0)
        reader = sys.modules["chunkIO"] = ModuleType("chunkIO")
        exec(reader_source, vars(reader))
        test_class = self._import_class()
        if not issubclass(test_class, unittest.TestCase):
            raise TypeError(f"{self._setup.class_name} is not a subclass of unittest.TestCase")
        return test_class


class _Outcome(unittest.TestResult):
    """Keeps the first exception of a test, where unittest's own result keeps only its text."""

    error: BaseException | None = None

    def addSubTest(self, test: object, subtest: object, info: "OptExcInfo | None") -> None:
        """Keep the exception, if there is one."""
        if info and self.error is None:
            self.error = info[1]

    def addError(self, test: object, info: "OptExcInfo") -> None:
        """Keep the exception."""
        self.addSubTest(test, None, info)

    def addFailure(self, test: object, info: "OptExcInfo") -> None:
        """Keep the exception."""
        self.addSubTest(test, None, info)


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
            return (
                "The reader keeps reading after the end of the input. "
                "There, every read returns an empty string, so check for that."
            )
        return (
            "The reader has stopped reading, but it is still running. "
            "Check that every iteration of each loop makes progress."
        )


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
        calls = "readline() or read(count)" if self._readline_fails else "read(count)"
        return (
            f"The course's failing stream must be read with {calls}, where count is greater than 0."
        )


class _Printed(io.BytesIO):
    """Keeps the start of what a reader prints."""

    start = ""

    def open_text(self) -> TextIO:
        """Return a stream of the same class as `sys.stdout`, which a student may reconfigure."""
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)

    def write(self, data: "ReadableBuffer", /) -> int:
        """Keep the text, unless there is enough of it already."""
        self.start = (self.start + str(data, "utf-8", "replace"))[:_MAX_PRINTED]
        return memoryview(data).nbytes

    def fileno(self) -> int:
        """Return a descriptor of the null device."""
        # Windows takes that device for a terminal, so with 1 here `input` would use the console.
        return 2

    def close(self) -> None:
        """Stay open, since a stream that the student's code replaces closes its buffer."""
