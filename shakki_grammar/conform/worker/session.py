"""Imports a student's file afresh for each question, and has it load the text in time."""

import importlib
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO, TypeAlias

from ..answers import Answer, Flaw, Question, Setup
from .alarm import alarm
from .examining import examine
from .raising import answer_for, place_in
from .streams import FailingStream, Printed, WatchedStream
from .watchdog import note_the_place

_Loader: TypeAlias = Callable[[TextIO], object]

_CLOSED = Flaw(
    "stream-open",
    "a game, and a closed stream",
    "Whoever opened the stream closes it. A with statement closes it too.",
)


class _OutOfTime(BaseException):
    """Stops an endless loop. It is no `Exception`, so that most handlers let it through."""


class Session:
    """Answers questions with one reader."""

    def __init__(self, setup: Setup, last_words: TextIO) -> None:
        self._setup = setup
        self._last_words = last_words
        self._our_modules = set(sys.modules)
        self._hung_at: list[str] = []
        self._stream: WatchedStream | None = None
        self._import_path = [*setup.folders, *sys.path]

    def answer(self, question: Question) -> Answer:
        """Give the reader's answer, whatever it does."""
        printed = Printed()
        sys.stdout = sys.stderr = printed
        self._hung_at.clear()
        self._stream = None
        # The alarm may also ring just after the attempt, where nothing else catches it.
        with suppress(_OutOfTime), alarm(self._setup.seconds, self._stop):
            answer = self._attempt(question)
        if self._hung_at:
            answer = Answer("hung", place=self._hung_at[0], hint=self._hint_for_a_hang())
        return answer._replace(printed=printed.getvalue())

    def _hint_for_a_hang(self) -> str:
        return self._stream.hint_for_a_hang() if self._stream else ""

    def _attempt(self, question: Question) -> Answer:
        # The reader's code may raise anything at all, SystemExit included.
        try:
            load_game = self._import_afresh()
        except BaseException as error:
            return answer_for(error, self._setup)._replace(kind="broken")
        try:
            return self._load(load_game, question)
        except BaseException as error:
            return answer_for(error, self._setup)

    def _import_afresh(self) -> _Loader:
        """Forget the reader's modules first, so that no case inherits the state of another."""
        setup = self._setup
        for name in sys.modules.keys() - self._our_modules:
            file = str(getattr(sys.modules[name], "__file__", ""))
            if os.path.dirname(file) in setup.own_folders:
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

    def _load(self, load_game: _Loader, question: Question) -> Answer:
        if question.fail_at is not None:
            return self._load_from_a_failing_stream(load_game, question.text, question.fail_at)
        if question.earlier is not None:
            return self._load_twice(load_game, question.earlier, question.text)
        stream = self._stream = WatchedStream(question.text)
        answer = examine(load_game(stream))
        return answer._replace(flaws=(*answer.flaws, _CLOSED)) if stream.closed else answer

    def _load_from_a_failing_stream(self, load_game: _Loader, text: str, fail_at: int) -> Answer:
        stream = FailingStream(text, fail_at, readline_fails=self._setup.readline_fails)
        hint = stream.hint_for_uncounted_reading()
        try:
            answer = examine(load_game(stream))
        except TypeError as error:
            if "BrokenReader.read() missing" not in str(error):
                raise
            # The mistake is in the call, so it would not help to tell the student to catch this.
            return answer_for(error, self._setup)._replace(exception="", hint=hint)
        return answer._replace(hint=hint) if stream.is_read_without_failing else answer

    def _load_twice(self, load_game: _Loader, earlier: str, text: str) -> Answer:
        first = load_game(WatchedStream(earlier))
        first_before = examine(first)
        answer = examine(load_game(WatchedStream(text)))
        if examine(first) != first_before:
            return Answer("crashed", detail="the game that was loaded before it has changed")
        return answer

    def _stop(self) -> None:
        self._hung_at.append(place_in(traceback.extract_stack(), self._setup))
        note_the_place(self._last_words)
        raise _OutOfTime
