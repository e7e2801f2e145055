"""The two kinds of reader that can be graded. Each runs in a child process with a time limit.

This is not a sandbox: the reader can do anything that the current user can do.
"""

import codecs
import errno
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from ..streams.programs import build_windows_command, find_on_windows, split_on_windows
from .cases import Answer, Position, Violation
from .exercises import Exercise
from .process import Checkpoint, Child
from .submissions import SubmissionError, choose_file, is_python_file, is_submission, unpack
from .worker import DEFAULT_MODULES, Setup

# A command gets more time, because it is restarted for each case, perhaps with a virtual machine.
_PYTHON_SECONDS = 2
_COMMAND_SECONDS = 5
# A busy machine may be slow to start Python, and that must not count against the reader.
_SECONDS_TO_START = 60
# These errors mean that the command itself is wrong. Any other error is a problem of the machine.
_NOT_A_PROGRAM = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ENOEXEC)
# A statement starts a line or follows a semicolon, and `import` may list other modules first.
_LIBRARY_IMPORT = re.compile(
    rb"(^|;)[ \t]*(from[ \t]+|import[ \t]+([\w., \t]+,[ \t]*)?)shakki_grammar\b", re.MULTILINE
)


class PythonReader:
    """A student's file, or the folder or zip that contains it.

    With `handed_in`, only that one file is used, and it cannot import the files next to it.

    The code runs in the folder of its file. A renamed or handed-in file runs in an empty folder
    instead, so it cannot open its own data files.
    """

    is_python = True

    def __init__(
        self,
        path: str | os.PathLike[str],
        exercise: Exercise,
        template: str | os.PathLike[str] | None,
        seconds: float | None,
        handed_in: bool,
        checkpoint: Checkpoint = lambda: None,
    ) -> None:
        if not os.path.exists(path):
            raise FileNotFoundError(f"{path} does not exist")
        if not (is_submission(Path(path), exercise.file) or is_python_file(Path(path))):
            raise FileNotFoundError(f"{path} is not a {exercise.file}, a folder or a zip")
        if template:
            _check_template(Path(template))
        self.name = os.fspath(path)
        self.seconds = seconds or _PYTHON_SECONDS
        self.checkpoint = checkpoint
        self._exercise = exercise
        self._template = [Path(template)] if template else []
        self._handed_in = handed_in
        self.note = ""
        self._scratch = ExitStack()
        self._child: Child | None = None

    def run(self, *request: object) -> Answer:
        """Send a request to the worker, and return its answer.

        A worker that has died or hung is restarted for the next request.
        """
        try:
            child = self._child or self._start_worker()
        except SubmissionError as error:
            return Answer("not-started", detail=str(error))
        child.send(json.dumps(request).encode() + b"\n")
        # The worker gets an extra second, because it detects most endless loops itself and can then
        # report their location.
        line = child.receive(self.seconds + 1)
        answer = Answer("hung") if line is None else _decode_answer(line)
        if answer is None or answer.kind == "hung":
            self._child = None
            status = child.stop()
            detail = f"the Python process ended unexpectedly with exit status {status}"
            return answer or Answer("crashed", detail=detail)
        return answer

    def _start_worker(self) -> Child:
        package_folder = str(Path(__file__).parents[2])
        code = f"import sys; sys.path.append({package_folder!r}); import {__package__}.worker as w"
        command = [sys.executable, "-P", "-c", f"{code}; w.main()", json.dumps(self._setup)]
        # We store the child before waiting, so that `close` ends it if the run is cancelled.
        self._child = Child(command, self.checkpoint, self._setup.folders[0], by_lines=True)
        if not self._child.receive(_SECONDS_TO_START):
            raise OSError("the child process that runs the reader did not start")
        return self._child

    @cached_property
    def _setup(self) -> Setup:
        """Find the student's file and prepare its folder, or raise `SubmissionError`."""
        wanted = self._exercise.file
        entry, self.note = choose_file(Path(self.name), wanted, needs_exact_name=self._handed_in)
        temporary = tempfile.TemporaryDirectory(prefix="shakki-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.enter_context(temporary))
        file = unpack(entry, scratch / "unpacked")
        self._check_source(file)
        is_renamed = entry.name.name != wanted
        # A renamed file that is passed directly may share its folder with other students' files.
        is_isolated = self._handed_in or (is_renamed and file == Path(self.name))
        folders = [] if is_isolated else [file.parent]
        # The copy gets the right name, and cannot use `__file__` to find the original's neighbors.
        if self._handed_in or is_renamed:
            folders.insert(0, scratch / "copy")
            folders[0].mkdir()
            shutil.copyfile(file, folders[0] / wanted)
        return Setup(
            file=wanted,
            class_name=self._exercise.class_name,
            readline_fails=self._exercise.has_lines,
            folders=[str(each.resolve()) for each in folders + self._template],
            cache=str(scratch / "cache"),
            seconds=self.seconds,
        )

    def _check_source(self, file: Path) -> None:
        """Raise if the course could not import the file."""
        source = file.read_bytes()
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            # Python's own message for this mentions only null bytes.
            advice = "which Python cannot import; save it as UTF-8"
            raise SubmissionError(f"{file.name} is saved as UTF-16, {advice}")
        if self._handed_in and _LIBRARY_IMPORT.search(source.removeprefix(codecs.BOM_UTF8)):
            raise SubmissionError(
                f"{file.name} imports shakki_grammar, which is not available in the course's grader"
            )

    def close(self) -> None:
        """End the child process, and remove its files."""
        if self._child:
            self._child.stop()
        self._scratch.close()


def _check_template(folder: Path) -> None:
    """Raise if the teacher's template is broken, so that no student gets 0 points because of it."""
    if not folder.is_dir():
        raise FileNotFoundError(f"the template {folder} is not a folder")
    for module in filter(
        Path.is_file, [folder / each.name for each in DEFAULT_MODULES.glob("*.py")]
    ):
        try:
            compile(module.read_bytes(), module, "exec")
        except SyntaxError as error:
            raise ValueError(f"the template cannot be imported: {error}") from error


def _decode_answer(line: bytes) -> Answer | None:
    try:
        answer = Answer(*json.loads(line))
    except (ValueError, TypeError):
        return None
    position = Position(*answer.position) if answer.position else None
    violations = tuple(Violation(*each) for each in answer.violations)
    return answer._replace(position=position, violations=violations)


class CommandReader:
    """A program that reads a record on standard input, and prints JSON or exits with 1."""

    is_python = False
    note = ""

    def __init__(
        self, command: str, seconds: float | None, checkpoint: Checkpoint = lambda: None
    ) -> None:
        words = split_on_windows(command) if sys.platform == "win32" else shlex.split(command)
        if not (words and words[0]):
            raise ValueError("the command is empty")
        self.name = command
        self.seconds = seconds or _COMMAND_SECONDS
        self.checkpoint = checkpoint
        self._program = words[0]
        self._line = (
            build_windows_command(command) if sys.platform == "win32" else shlex.split(command)
        )

    def require_program(self) -> None:
        """Raise unless the first word of the command is a program."""
        if find_program(self._program) is None:
            raise FileNotFoundError(f"{self._program} is not a program that can be run")

    def run(self, text: str, *_: object) -> Answer:
        """Run the program on one text. The cases for a command use no other part of a request."""
        try:
            child = Child(self._line, self.checkpoint)
        except OSError as error:
            if error.errno not in _NOT_A_PROGRAM:
                raise
            return Answer("not-started", detail=f"{self._program}: {error.strerror}")
        try:
            child.send(text.encode())
            child.close_input()
            status = child.wait(self.seconds)
        finally:
            child.stop()
        if status is None:
            return Answer("hung")
        output = child.receive(1) or b""
        if status == 1:
            return Answer("rejected", detail=child.last_stderr_line)
        if status != 0:
            detail = f"exit status {status} {child.last_stderr_line}".strip()
            return Answer("crashed", detail=detail, exception=f"status {status}")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            document = json.loads(output)
            fields = [document[name] for name in Position._fields]
            if all(isinstance(field, str) for field in fields):
                return Answer("loaded", Position(*fields))
        shown = output.decode(errors="replace").strip() or "nothing"
        return Answer(
            "crashed", detail=f"exit status 0, but the output is not the expected JSON: {shown}"
        )

    def close(self) -> None:
        """Do nothing, since no process outlives its case."""


def find_program(word: str) -> str | None:
    """Return the path of the program that a shell would run for this word, if there is one."""
    return find_on_windows(word) if sys.platform == "win32" else shutil.which(word)


Reader: TypeAlias = PythonReader | CommandReader
Progress: TypeAlias = Callable[[int, int], object]
"""A callback that receives the number of finished cases and the total number."""
