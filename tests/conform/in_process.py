"""Judges a student's file in this process, which is about ten times as fast as in a child.

The cases, the examining of a game, the points and the findings are the real ones. A reader that
hangs, prints, reads standard input, ends Python or keeps state in its module needs `conform.judge`.
"""

import functools
import io
import sys
from unittest import mock

from shakki_grammar import SHAKKI
from shakki_grammar.conform.exercises import guess_exercise
from shakki_grammar.conform.exercises.common import Exam
from shakki_grammar.conform.judging import run_exam
from shakki_grammar.conform.readers import PythonReader
from shakki_grammar.conform.worker import Worker


class WorkerThatImportsOnce(Worker):
    reader_class = None

    def _import_afresh(self):
        if self.reader_class is None:
            super()._import_afresh()
            module = sys.modules[self._setup.file.removesuffix(".py")]
            self.reader_class = getattr(module, self._setup.class_name)
        return self.reader_class().load_game


class InProcessReader(PythonReader):
    def __init__(self, folder, exercise):
        super().__init__(folder, exercise, template=None, seconds=None, handed_in=False)
        self.worker = WorkerThatImportsOnce(self._prepare(folder / exercise.file), io.StringIO())

    def ask(self, text, fail_at=None, earlier=None):
        return self.worker._attempt(text, fail_at, earlier)


class ExamThatListsItsCasesOnce(Exam):
    def cases(self, shape, *, is_python):
        return _cases(self, shape, is_python)


@functools.cache
def _cases(exam, shape, is_python):
    return list(Exam.cases(exam, shape, is_python=is_python))


def judge(folder, *, level="course", grammar=SHAKKI, seed=0):
    exercise = guess_exercise([folder])
    exam = ExamThatListsItsCasesOnce(exercise, grammar, level == "full", seed)
    # The student's modules have names such as `game`, and no later test may find them.
    with (
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "dont_write_bytecode", True),
        mock.patch.dict(sys.modules),
    ):
        return run_exam(InProcessReader(folder, exercise), exam)
