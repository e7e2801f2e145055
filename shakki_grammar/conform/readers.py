"""The two kinds of reader that can be judged. Each runs in a child process, with a time limit.

This is no sandbox: the reader can do whatever its user can.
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
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from ..streams.programs import find_on_windows, line_for_windows, split_on_windows
from .answers import Answer, Position, Violation
from .exercises import Exercise, find_file
from .process import Checkpoint, Child
from .worker import Setup, locate_hang

# A command has longer for each case, since it must start anew, perhaps with a virtual machine.
_PYTHON_SECONDS = 2
_COMMAND_SECONDS = 5
# A busy machine may be slow to start Python, and the reader is not to blame for that.
_SECONDS_TO_START = 60
# These failures to start are caused by the command. Any other is caused by the machine.
_NOT_A_PROGRAM = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ENOEXEC)
# A statement starts a line or follows a semicolon, and `import` may list other modules first.
_LIBRARY_IMPORT = re.compile(
    rb"(^|;)[ \t]*(from[ \t]+|import[ \t]+([\w., \t]+,[ \t]*)?)shakki_grammar\b", re.MULTILINE
)


class PythonReader:
    """A student's file, or the folder that has it. With `handed_in`, nothing else there counts."""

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
        if template and not Path(template).is_dir():
            raise FileNotFoundError(f"the template {template} is not a folder")
        self.name = os.fspath(path)
        self.seconds = seconds or _PYTHON_SECONDS
        self.checkpoint = checkpoint
        self._exercise = exercise
        self._template = [Path(template)] if template else []
        self._handed_in = handed_in
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._worker: tuple[Child, Setup] | None = None

    def ask(self, text: str, fail_at: int | None = None, earlier: str | None = None) -> Answer:
        """Have the reader load one text. A reader that has died or hung is started again."""
        if self._worker is None:
            file = find_file(Path(self.name), self._exercise)
            if file is None:
                return Answer("broken", detail=self._describe_missing_file())
            problem = self._check_file(file)
            if problem:
                return Answer("broken", detail=problem)
            child, setup = self._start_worker(file)
        else:
            child, setup = self._worker

        child.send(json.dumps([text, fail_at, earlier]).encode() + b"\n")
        # The worker stops most endless loops itself, and then it can say where they were.
        line = child.receive(self.seconds + 1)
        with suppress(ValueError, TypeError):
            return _decode_answer(line or b"")
        self._worker = None
        status = child.stop()
        location = locate_hang(setup)
        if line is None or location is not None:
            return Answer("hung", location=location or "")
        return Answer("crashed", detail=f"Python itself ended, with the status {status}")

    def _describe_missing_file(self) -> str:
        folder, wanted = Path(self.name), self._exercise.file
        stem = wanted.removesuffix(".py")
        near = sorted([*folder.glob(f"*{stem}*"), *folder.glob(f"*/{wanted}")])
        instead = f", only {near[0].relative_to(folder)}" if near else ""
        return f"the folder has no {wanted}{instead}"

    def _check_file(self, file: Path) -> str | None:
        """Return why the course could not import the file, or `None` if it could."""
        wanted = self._exercise.file
        if file.name != wanted:
            return f"{file.name} must be named {wanted}: the case of its letters is wrong"
        source = file.read_bytes()
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            # Python's own message for this speaks only of null bytes.
            return f"{file.name} is saved as UTF-16, which Python cannot import; save it as UTF-8"
        if self._handed_in and _LIBRARY_IMPORT.search(source.removeprefix(codecs.BOM_UTF8)):
            return f"{file.name} imports shakki_grammar, which is no module of the course"
        return None

    def _start_worker(self, file: Path) -> tuple[Child, Setup]:
        setup = self._prepare(file)
        package_folder = str(Path(__file__).parents[2])
        code = f"import sys; sys.path.append({package_folder!r}); import {__package__}.worker as w"
        command = [sys.executable, "-P", "-c", f"{code}; w.main()", json.dumps(setup)]
        child = Child(command, self.checkpoint, setup.folders[0], by_lines=True)
        # We keep it before we wait, so that `close` ends it if the run is cancelled meanwhile.
        self._worker = child, setup
        if not child.receive(_SECONDS_TO_START):
            raise OSError("the child process that runs the reader did not start")
        return child, setup

    def _prepare(self, file: Path) -> Setup:
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory("", "shakki-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name)
        folder = file.parent
        if self._handed_in:
            # We judge a copy, so that the file cannot find its old neighbors by its own path.
            folder = scratch / "handed-in"
            folder.mkdir(exist_ok=True)
            shutil.copyfile(file, folder / file.name)
        return Setup(
            file=file.name,
            class_name=self._exercise.class_name,
            readline_fails=self._exercise.has_lines,
            folders=[str(each.resolve()) for each in (folder, *self._template)],
            cache=str(scratch / "cache"),
            stack_dump=str(scratch / "stack-dump"),
            seconds=self.seconds,
        )

    def close(self) -> None:
        """End the child process, and remove its files."""
        if self._worker:
            child, _ = self._worker
            child.stop()
        if self._scratch:
            self._scratch.cleanup()


def _decode_answer(line: bytes) -> Answer:
    answer = Answer(*json.loads(line))
    position = Position(*answer.position) if answer.position else None
    violations = tuple(Violation(*each) for each in answer.violations)
    return answer._replace(position=position, violations=violations)


def require_submission(path: Path, exercise: Exercise, *, may_lack_the_file: bool) -> None:
    """Raise unless `path` is a reader. In a class, a folder with none is that student's failure."""
    if not (find_file(path, exercise) or (may_lack_the_file and path.is_dir())):
        raise FileNotFoundError(f"{path} is neither a {exercise.file} nor a folder that has one")


class CommandReader:
    """A program that reads a record on standard input, and prints JSON or exits with 1."""

    is_python = False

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
        self._line = line_for_windows(command) if sys.platform == "win32" else shlex.split(command)

    def require_program(self) -> None:
        """Raise unless the first word of the command is a program."""
        if find_program(self._program) is None:
            raise FileNotFoundError(f"{self._program} is not a program that can be run")

    def ask(self, text: str, fail_at: int | None = None, earlier: str | None = None) -> Answer:
        """Run the program on one text. No case for a command has the other two arguments."""
        try:
            child = Child(self._line, self.checkpoint)
        except OSError as error:
            if error.errno not in _NOT_A_PROGRAM:
                raise
            return Answer("broken", detail=f"{self._program}: {error.strerror}")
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
            return Answer("refused", detail=child.last_stderr_line)
        if status != 0:
            detail = f"exit status {status} {child.last_stderr_line}".strip()
            return Answer("crashed", detail=detail, exception=f"status {status}")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            document = json.loads(output)
            fields = [document[name] for name in Position._fields]
            if all(isinstance(field, str) for field in fields):
                return Answer("loaded", Position(*fields))
        shown = output.decode(errors="replace").strip() or "nothing"
        return Answer("crashed", detail=f"status 0, but not the JSON that is asked for: {shown}")

    def close(self) -> None:
        """Do nothing, since no process outlives its case."""


def find_program(word: str) -> str | None:
    """Return the path of the program that a shell would run for this word, if there is one."""
    return find_on_windows(word) if sys.platform == "win32" else shutil.which(word)


Reader: TypeAlias = PythonReader | CommandReader
