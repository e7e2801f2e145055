"""The two kinds of reader that can be judged. Each runs in a child process, with a time limit.

This is no sandbox: the reader can do whatever its user can.
"""

import errno
import json
import os
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from ..streams.programs import find_on_windows, line_for_windows, split_on_windows
from .answers import Answer, Flaw, Position, Question, Setup
from .child import Checkpoint, Child
from .exercises import Exercise
from .submissions import file_of, why_not_run
from .worker.watchdog import place_of_the_hang

STAND_INS = Path(__file__).parent / "stand_ins"
# A command has longer for each case, since it must start anew, perhaps with a virtual machine.
_PYTHON_SECONDS = 2
_COMMAND_SECONDS = 5
# A busy machine may be slow to start Python, and that is not the reader's fault.
_SECONDS_TO_START = 60
_MOST_OUTPUT = 65_536
# These failures to start are the fault of the command. Any other is the fault of the machine.
_NOT_A_PROGRAM = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ENOEXEC)


def _go_on() -> None:
    """Let a run go on, as it does unless somebody has a reason to stop it."""


class PythonReader:
    """A student's file, or the folder that has it. With `handed_in`, nothing else there counts."""

    is_python = True

    def __init__(
        self,
        path: str | os.PathLike[str],
        exercise: Exercise,
        template: str | os.PathLike[str] | None,
        seconds: float | None,
        *,
        handed_in: bool,
        checkpoint: Checkpoint = _go_on,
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
        self._child: Child | None = None
        self._setup: Setup | None = None

    def ask(self, question: Question) -> Answer:
        """Have the reader load one text. A reader that has died or hung is started again."""
        if self._child is None:
            failure = self._start()
            if failure:
                return Answer("broken", detail=failure)
        assert self._child and self._setup
        self._child.send(json.dumps(question).encode() + b"\n")
        # The worker stops most endless loops itself, and then it can say where they were.
        line = self._child.receive(self.seconds + 1)
        with suppress(ValueError, TypeError):
            return _decoded(line or b"")
        status = self._child.stop()
        self._child = None
        place = place_of_the_hang(self._setup)
        if line is None or place is not None:
            return Answer("hung", place=place or "")
        return Answer("crashed", detail=f"Python itself ended, with the status {status}")

    def _start(self) -> str | None:
        """Start the worker, or say what is wrong with the student's file."""
        file = file_of(Path(self.name), self._exercise)
        failure = why_not_run(Path(self.name), self._exercise, handed_in=self._handed_in)
        if file is None or failure:
            return failure

        setup = self._setup = self._setup_for(file)
        package_folder = str(Path(__file__).parents[2])
        code = f"import sys; sys.path.append({package_folder!r}); import {__package__}.worker as w"
        command = [sys.executable, "-P", "-c", f"{code}; w.main()", json.dumps(setup)]
        self._child = Child(
            command, lambda stream: stream.readline(_MOST_OUTPUT), self.checkpoint, setup.folders[0]
        )
        if not self._child.receive(_SECONDS_TO_START):
            raise OSError("the child process that runs the reader did not start")
        return None

    def _setup_for(self, file: Path) -> Setup:
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory("", "shakki-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name)
        folder = file.parent
        if self._handed_in:
            # We judge a copy, so that the file cannot find its old neighbors by its own path.
            folder = scratch / "handed-in"
            folder.mkdir(exist_ok=True)
            shutil.copyfile(file, folder / file.name)
        folders = [str(each.resolve()) for each in (folder, *self._template, STAND_INS)]
        return Setup(
            file=file.name,
            class_name=self._exercise.class_name,
            readline_fails=self._exercise.readline_fails,
            folders=folders,
            cache=str(scratch / "cache"),
            last_words=str(scratch / "last-words"),
            seconds=self.seconds,
        )

    def close(self) -> None:
        """End the child process, and remove its files."""
        if self._child:
            self._child.stop()
        if self._scratch:
            self._scratch.cleanup()


def _decoded(line: bytes) -> Answer:
    answer = Answer(*json.loads(line))
    position = Position(*answer.position) if answer.position else None
    return answer._replace(position=position, flaws=tuple(Flaw(*each) for each in answer.flaws))


def require_program(command: str) -> None:
    """Raise unless the first word of a command is a program."""
    program = _program_of(command)
    path = find_on_windows(program) if sys.platform == "win32" else shutil.which(program)
    if path is None:
        raise FileNotFoundError(f"{program} is not a program that can be run")


def _program_of(command: str) -> str:
    words = split_on_windows(command) if sys.platform == "win32" else shlex.split(command)
    if not (words and words[0]):
        raise ValueError("the command is empty")
    return words[0]


class CommandReader:
    """A program that reads a record on standard input, and prints JSON or exits with 1."""

    is_python = False

    def __init__(
        self, command: str, seconds: float | None, *, checkpoint: Checkpoint = _go_on
    ) -> None:
        self.name = command
        self.seconds = seconds or _COMMAND_SECONDS
        self.checkpoint = checkpoint
        self._program = _program_of(command)
        self._line = line_for_windows(command) if sys.platform == "win32" else shlex.split(command)

    def ask(self, question: Question) -> Answer:
        """Run the program on one text."""
        try:
            child = Child(self._line, lambda stream: stream.read(_MOST_OUTPUT), self.checkpoint)
        except OSError as error:
            if error.errno not in _NOT_A_PROGRAM:
                raise
            return Answer("broken", detail=f"{self._program}: {error.strerror}")
        try:
            child.send(question.text.encode(), is_last=True)
            status = child.wait(self.seconds)
        finally:
            child.stop()
        if status is None:
            return Answer("hung")
        output = child.receive(1) or b""
        if status == 1:
            return Answer("refused", detail=child.last_complaint())
        if status != 0:
            detail = f"exit status {status} {child.last_complaint()}".strip()
            return Answer("crashed", detail=detail, exception=f"status {status}")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            document = json.loads(output)
            fields = [document[name] for name in Position._fields]
            if all(isinstance(field, str) for field in fields):
                return Answer("loaded", Position(*fields))
        shown = output.decode(errors="replace").strip() or "nothing"
        return Answer("crashed", detail=f"status 0, but not the JSON that is asked for: {shown}")

    def close(self) -> None:
        """Do nothing, since no process outlives its question."""


Reader: TypeAlias = PythonReader | CommandReader
