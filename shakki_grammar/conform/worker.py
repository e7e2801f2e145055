"""Runs a student's `chunkIO.py` in a child process: python -m ...worker SECONDS CACHE FOLDER...

It reads one question a line, and writes one answer a line, both as JSON.
"""

import faulthandler
import importlib
import io
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import TextIO

from ..course import BrokenReader
from .answers import Answer, Question
from .examining import examine

_MOST_KEPT = 300
_OUR_ERRORS = {"CorruptedChessFileError", "CorruptedChessFileException"}


class _OutOfTime(BaseException):
    """Stops an endless loop. It is no `Exception`, so that most handlers let it through."""


class _Printed(io.StringIO):
    """Keeps the start of what a reader prints."""

    def write(self, text: str) -> int:
        if self.tell() < _MOST_KEPT:
            super().write(text[:_MOST_KEPT])
        return len(text)


class _Session:
    """Answers questions with the reader in the first of `folders`."""

    def __init__(self, seconds: float, folders: list[str]) -> None:
        self._seconds = seconds
        self._own_folders = tuple(folder + os.sep for folder in folders[:-1])
        self._hung_at: list[str] = []
        sys.path[:0] = folders
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, self._stop)

    def answer(self, question: Question) -> Answer:
        printed = _Printed()
        sys.stdout = sys.stderr = printed
        self._hung_at.clear()
        self._set_alarm(self._seconds)
        try:
            answer = self._attempt(question)
        finally:
            self._set_alarm(0)
        if self._hung_at:
            answer = Answer("hung", place=self._hung_at[0])
        return answer._replace(printed=printed.getvalue())

    def _attempt(self, question: Question) -> Answer:
        # The reader's code may raise anything at all, SystemExit included.
        try:
            new_loader = self._import_afresh()
        except BaseException as error:
            return self._crash(error)._replace(kind="broken")
        try:
            return _load(new_loader(), question)
        except BaseException as error:
            return self._crash(error)

    def _import_afresh(self) -> Callable[[], Callable[[TextIO], object]]:
        """Forget the reader's modules first, so that no case inherits the state of another."""
        for name, module in list(sys.modules.items()):
            file = str(getattr(module, "__file__", ""))
            if os.path.dirname(file) + os.sep in self._own_folders:
                del sys.modules[name]
        chunk_io = importlib.import_module("chunkIO").ChunkIO
        if not hasattr(chunk_io, "load_game"):
            raise AttributeError("ChunkIO has no method load_game")
        return lambda: chunk_io().load_game

    def _crash(self, error: BaseException) -> Answer:
        name = type(error).__name__
        place = self._place(traceback.extract_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and error.filename:
            place = f"{os.path.basename(error.filename)}:{error.lineno}"
        words = traceback.format_exception_only(error)[-1].strip()
        detail = f"{name}:{words.partition(':')[2]}".removesuffix(":")[:_MOST_KEPT]
        is_ours = any(each.__name__ in _OUR_ERRORS for each in type(error).__mro__)
        return Answer("refused" if is_ours else "crashed", None, detail, name, place)

    def _place(self, stack: traceback.StackSummary) -> str:
        """Name the deepest line that is the student's own, in chunkIO.py if there is one."""
        own = [frame for frame in stack if frame.filename.startswith(self._own_folders)]
        in_reader = [frame for frame in own if frame.filename.endswith("chunkIO.py")]
        frames = in_reader or own
        return f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""

    def _stop(self, number: int, frame: object) -> None:
        self._hung_at.append(self._place(traceback.extract_stack()))
        raise _OutOfTime

    def _set_alarm(self, seconds: float) -> None:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_REAL, seconds)


def _load(load_game: Callable[[TextIO], object], question: Question) -> Answer:
    if question.fail_at is not None:
        return examine(load_game(BrokenReader(question.text, question.fail_at)))
    if question.earlier is None:
        stream = io.StringIO(question.text)
        answer = examine(load_game(stream))
        return answer._replace(flaws=(*answer.flaws, "stream-open")) if stream.closed else answer

    first = load_game(io.StringIO(question.earlier))
    first_before = examine(first)
    answer = examine(load_game(io.StringIO(question.text)))
    if examine(first) != first_before:
        return Answer("crashed", detail="the game that was loaded before it has changed")
    return answer


def main() -> None:
    """Answer questions until there are no more."""
    seconds, cache, *folders = sys.argv[1:]
    # We keep the real pipes for ourselves, so that the reader cannot read or write them.
    questions = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    # The reader is imported for each case, so we compile it only once, and not in its own folder.
    sys.pycache_prefix = cache
    sys.dont_write_bytecode = False

    session = _Session(float(seconds), folders)
    print("ready", file=answers, flush=True)
    for line in questions:
        # If the judge has been killed, nobody else will end a reader that hangs.
        faulthandler.dump_traceback_later(float(seconds) + 5, exit=True, file=nowhere)
        answer = session.answer(Question(*json.loads(line)))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
