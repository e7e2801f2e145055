"""The two kinds of reader that can be judged. Each runs in a child process, with a time limit.

This is no sandbox: the reader can do whatever its user can.
"""

import json
import shlex
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from .answers import Answer, Position, Question
from .child import Child

_STAND_INS = Path(__file__).parent / "stand_ins"
# A busy machine may be slow to start Python, and that is not the reader's fault.
_SECONDS_TO_START = 60
_MOST_OUTPUT = 65_536


def require_reader(path: str | Path, *, may_lack_the_file: bool) -> None:
    """Raise unless `path` is a reader. In a class, a folder with none is that student's failure."""
    path = Path(path)
    is_the_file = path.name == "chunkIO.py" and path.is_file()
    is_its_folder = path.is_dir() and (may_lack_the_file or (path / "chunkIO.py").is_file())
    if not (is_the_file or is_its_folder):
        raise FileNotFoundError(f"{path} is neither a chunkIO.py nor a folder that has one")


class PythonReader:
    """A student's `chunkIO.py`, or the folder that has it."""

    is_python = True

    def __init__(self, path: Path, template: Path | None, seconds: float) -> None:
        require_reader(path, may_lack_the_file=True)
        folder = path if path.is_dir() else path.parent
        if template and not template.is_dir():
            raise FileNotFoundError(f"the template {template} is not a folder")
        self.seconds = seconds
        self._folders = [each.resolve() for each in (folder, template, _STAND_INS) if each]
        self._cache = tempfile.TemporaryDirectory(prefix="shakki-", ignore_cleanup_errors=True)
        self._child: Child | None = None

    def ask(self, question: Question) -> Answer:
        """Have the reader load one text. A reader that has died or hung is started again."""
        child = self._child = self._child or self._start()
        child.send(json.dumps(question).encode() + b"\n")
        # The worker stops most endless loops itself, and then it can say where they were.
        line = child.receive(self.seconds + 1)
        with suppress(ValueError, TypeError):
            return _decoded(line or b"")
        self._child = None
        status = child.stop()
        if line is None:
            return Answer("hung")
        return Answer("crashed", detail=f"Python itself ended, with the status {status}")

    def _start(self) -> Child:
        package_folder = str(Path(__file__).parents[2])
        code = f"import sys; sys.path.append({package_folder!r}); import {__package__}.worker as w"
        arguments = [str(self.seconds), self._cache.name, *map(str, self._folders)]
        command = [sys.executable, "-P", "-c", f"{code}; w.main()", *arguments]
        child = Child(command, lambda stream: stream.readline(_MOST_OUTPUT), self._folders[0])
        if not child.receive(_SECONDS_TO_START):
            child.stop()
            raise OSError("the child process that runs the reader did not start")
        return child

    def close(self) -> None:
        """End the child process."""
        if self._child:
            self._child.stop()
        self._cache.cleanup()


def _decoded(line: bytes) -> Answer:
    answer = Answer(*json.loads(line))
    position = Position(*answer.position) if answer.position else None
    return answer._replace(position=position, flaws=tuple(answer.flaws))


class CommandReader:
    """A program that reads a record on standard input, and prints JSON or exits with 1."""

    is_python = False

    def __init__(self, command: str, seconds: float) -> None:
        self.seconds = seconds
        self._words = shlex.split(command)
        if not self._words:
            raise ValueError("the command is empty")

    def ask(self, question: Question) -> Answer:
        """Run the program on one text."""
        child = Child(self._words, lambda stream: stream.read(_MOST_OUTPUT))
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
