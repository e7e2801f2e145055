"""The child process that runs a student's file. Its only argument is a `Setup` as JSON.

Each input line contains the arguments of `attempt`, and each output line contains an answer. Both
are JSON. If the student's code times out, a timer thread sends the answer instead, and the process
is then ended.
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
from .cases import Answer, Violation
from .introspection import inspect_error, inspect_game, locate

if TYPE_CHECKING:
    from _typeshed import OptExcInfo, ReadableBuffer

DEFAULT_MODULES = Path(__file__).resolve().parent / "default_modules"
"""The folder of the built-in versions of the course's modules.

A student's reader imports a module from here if neither the template nor its own folder has it.

The classes have the same members as the course's classes, including the private ones, because
students use those too. They also validate as little as the course's classes do, because an extra
check would do part of the exercise for the student.
"""

# A reader that reads this many times at the end of the text is in an endless loop.
_MANY_READS = 1000
_MAX_PRINTED = 300
_CLOSED_STREAM = Violation(
    "stream-open",
    "a closed stream",
    "The caller opened the stream, so the reader must not close it. "
    "Note that a with statement also closes the stream.",
)

_Loader: TypeAlias = Callable[[TextIO], object]


class Setup(NamedTuple):
    """The settings that the worker receives when it starts."""

    file: str
    class_name: str
    readline_fails: bool
    # The first folder contains the file. If a module is in several folders, the last one wins.
    folders: list[str]
    cache: str
    seconds: float


def main() -> None:
    """Answer requests until there are no more."""
    setup = Setup(*json.loads(sys.argv.pop()))
    # We move the real pipes to new descriptors, so that the reader cannot read or write them.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    null_device = os.open(os.devnull, os.O_RDWR)
    # The reader is imported again for each case. We cache its bytecode so that it is compiled only
    # once, and keep the cache outside the student's folder.
    sys.pycache_prefix = setup.cache
    sys.dont_write_bytecode = False
    worker = TestsWorker(setup) if setup.file == "test.py" else ReaderWorker(setup)

    def send(answer: Answer) -> None:
        print(json.dumps(answer._replace(printed=printed.start)), file=answers, flush=True)

    print("ready", file=answers, flush=True)
    for line in requests:
        printed = _OutputCapture()
        sys.stdout, sys.stderr = printed.open_text(), printed.open_text()
        # The student's code may have closed one of these in the previous case.
        for descriptor in 0, 1, 2:
            os.dup2(null_device, descriptor)
        timer = threading.Timer(setup.seconds, lambda: send(worker.describe_hang()))
        timer.start()
        # This ends a hang even if the parent has been killed or no other thread can run.
        faulthandler.dump_traceback_later(setup.seconds + 2, exit=True, file=null_device)
        answer = worker.attempt(*json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        timer.cancel()
        timer.join()
        send(answer)


class Worker:
    """Imports a student's file, and describes how its code fails."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._initial_modules = set(sys.modules)
        self._import_path = [*reversed(setup.folders), str(DEFAULT_MODULES), *sys.path]
        self._stream: _WatchedStream | None = None

    def describe_hang(self) -> Answer:
        """Report which line the student's code is running. This is called from another thread.

        That thread cannot run during one long call into C, such as `re.match`. Such a hang is
        reported without a line.
        """
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        stack = list(traceback.walk_stack(frame))[::-1]
        hint = self._stream.explain_hang() if self._stream else ""
        location = locate(stack, self._setup.file, self._setup.folders)
        return Answer("hung", location=location, hint=hint)

    def _inspect_error(self, error: BaseException) -> Answer:
        return inspect_error(error, self._setup.file, self._setup.folders)

    def _forget_modules(self) -> None:
        """Forget the student's modules, so that no case inherits the state of another."""
        for name in sys.modules.keys() - self._initial_modules:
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
    """Imports a student's reader again for each text, and calls it to load the text."""

    def attempt(
        self,
        text: str,
        fail_at: int | None = None,
        earlier: str | None = None,
        reuses_reader: bool = False,
    ) -> Answer:
        """Return the reader's answer to a `Case.request`."""
        self._stream = None
        # The reader's code may raise anything at all, SystemExit included.
        try:
            self._forget_modules()
            reader_class = self._import_class()
            load_game: _Loader = reader_class().load_game
        except BaseException as error:
            return self._inspect_error(error)._replace(kind="not-started")
        stream = self._stream = _WatchedStream(text)
        try:
            if fail_at is not None:
                return self._load_from_a_failing_stream(load_game, text, fail_at)
            if earlier is not None:
                first = load_game(_WatchedStream(earlier))
                first_before = inspect_game(first)
                load_game = load_game if reuses_reader else reader_class().load_game
            answer = inspect_game(load_game(stream))
            if earlier is not None and inspect_game(first) != first_before:
                return Answer("crashed", detail="loading the second game changed the first game")
        except BaseException as error:
            answer = self._inspect_error(error)
        if stream.closed and answer.kind in ("loaded", "rejected"):
            return answer._replace(violations=(*answer.violations, _CLOSED_STREAM))
        return answer

    def _load_from_a_failing_stream(self, load_game: _Loader, text: str, fail_at: int) -> Answer:
        stream = _FailingStream(text, fail_at, readline_fails=self._setup.readline_fails)
        hint = stream.explain_how_to_read()
        try:
            answer = inspect_game(load_game(stream))
        except TypeError as error:
            if "BrokenReader.read() missing" not in str(error):
                raise
            # The call itself is wrong, so advising the student to catch this would not help.
            return self._inspect_error(error)._replace(exception="", hint=hint)
        return answer._replace(hint=hint) if stream.is_read_without_failing else answer


class TestsWorker(Worker):
    """Runs a student's tests, one at a time, on a reader that is passed as source code."""

    _reader_source = ""

    def attempt(self, reader_source: str, test: str | None) -> Answer:
        """Run the test with this name. If `test` is `None`, return the names of all tests."""
        try:
            # As in a normal unittest run, a test sees the state that earlier tests have left.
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
            return self._inspect_error(error)._replace(kind="not-started", hint=hint)
        except BaseException as error:
            return self._inspect_error(error)._replace(kind="not-started")
        if outcome.unexpectedSuccesses:
            return Answer("failed", detail="it is marked expectedFailure, but it did not fail")
        if outcome.error is None:
            return Answer("passed")
        answer = self._inspect_error(outcome.error)
        # A test may have caught the reader's rejection and then raised its own failure.
        rejection = self._inspect_error(outcome.error.__context__ or outcome.error)
        hint = (
            f"The correct reader raised {rejection.detail}." if rejection.kind == "rejected" else ""
        )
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
    """Keeps the first exception of a test. The base class keeps only the exception's text."""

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
    """A stream that counts reads at the end of the text, to explain why a reader hangs."""

    _reads_at_the_end = 0

    def read(self, size: int | None = -1, /) -> str:
        """Read as usual."""
        text = super().read(size)
        if text == "" and size != 0:
            self._reads_at_the_end += 1
        return text

    # The type stub of a text stream has the same incompatible override of the binary method.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line as usual."""
        line = super().readline(size)
        if line == "":
            self._reads_at_the_end += 1
        return line

    def explain_hang(self) -> str:
        """Return a hint about what the reader was doing with the stream while it hung."""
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

    # The type stub of a text stream has the same incompatible override of the binary method.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line."""
        return super().readline(size) if self._readline_fails else io.StringIO.readline(self, size)

    @property
    def is_read_without_failing(self) -> bool:
        """Whether the reader has read the whole text with calls that the stream does not count."""
        return self._left > 0 and self.tell() == len(self.getvalue())

    def explain_how_to_read(self) -> str:
        """Return a hint about how this stream must be read."""
        calls = "readline() or read(count)" if self._readline_fails else "read(count)"
        return (
            f"The course's failing stream must be read with {calls}, where count is greater than 0."
        )


class _OutputCapture(io.BytesIO):
    """Keeps the start of what a reader prints."""

    start = ""

    def open_text(self) -> TextIO:
        """Return a stream of the same class as `sys.stdout`, which a student may reconfigure."""
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)

    def write(self, data: "ReadableBuffer", /) -> int:
        """Keep the text, up to `_MAX_PRINTED` characters in total."""
        self.start = (self.start + str(data, "utf-8", "replace"))[:_MAX_PRINTED]
        return memoryview(data).nbytes

    def fileno(self) -> int:
        """Return a descriptor of the null device."""
        # Windows treats the null device as a terminal, so if we returned 1, `input` would read from
        # the console.
        return 2

    def close(self) -> None:
        """Stay open. If the student's code replaces a stream, the old stream calls this."""
