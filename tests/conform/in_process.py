"""Grades a student's file in this process, which is about ten times as fast as in a child.

The cases, the inspection of a game, the points and the findings are the real ones. A reader that
hangs, prints, reads standard input, ends Python or keeps state in its module needs `conform.judge`.
"""

import functools
import sys
from contextlib import contextmanager
from unittest import mock

from shakki_grammar import SHAKKI
from shakki_grammar.conform.exercises import TESTS, guess_exercise
from shakki_grammar.conform.exercises.common import Exam
from shakki_grammar.conform.grading import run_exam
from shakki_grammar.conform.readers import PythonReader
from shakki_grammar.conform.worker import ReaderWorker, TestsWorker


class WorkerThatImportsOnce(ReaderWorker):
    reader_class = None

    def _forget_modules(self):
        sys.path[:] = self._import_path

    def _import_class(self):
        self.reader_class = self.reader_class or super()._import_class()
        return self.reader_class


class InProcessReader(PythonReader):
    def __init__(self, folder, exercise):
        super().__init__(folder, exercise, template=None, seconds=None, handed_in=False)
        worker_class = TestsWorker if exercise is TESTS else WorkerThatImportsOnce
        self.run = worker_class(self._setup).attempt


_list_cases = Exam.cases


@functools.cache
def _cases(exam, shape, *, is_python):
    return list(_list_cases(exam, shape, is_python=is_python))


@contextmanager
def isolated_modules():
    """The student's modules have names such as `game`, and no later test may find them."""
    with (
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "dont_write_bytecode", True),
        mock.patch.dict(sys.modules),
    ):
        yield


def judge(folder, *, level="course", grammar=SHAKKI, seed=0):
    exercise = guess_exercise([folder])
    with isolated_modules(), mock.patch.object(Exam, "cases", _cases):
        reader = InProcessReader(folder, exercise)
        return run_exam(reader, exercise, grammar, level, seed, lambda *_: None)
