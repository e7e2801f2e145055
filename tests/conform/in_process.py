"""Judges a student's file in this process, which is about ten times as fast as in a child.

The cases, the examining of a game, the points and the findings are the real ones. A reader that
hangs, prints, reads standard input, ends Python or keeps state in its module needs `conform.judge`.
"""

import functools
import io
import sys
from unittest import mock

from shakki_grammar import SHAKKI
from shakki_grammar.conform.exam import Exam
from shakki_grammar.conform.judging import report_on
from shakki_grammar.conform.readers import PythonReader
from shakki_grammar.conform.submissions import likely_exercise
from shakki_grammar.conform.worker.session import Session


class SessionThatImportsOnce(Session):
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
        self.session = SessionThatImportsOnce(
            self._setup_for(folder / exercise.file), io.StringIO()
        )

    def ask(self, question):
        return self.session._attempt(question)


class ExamThatListsItsCasesOnce(Exam):
    def cases(self, shape, *, is_python):
        return _cases(self, shape, is_python)


@functools.cache
def _cases(exam, shape, is_python):
    return list(Exam.cases(exam, shape, is_python=is_python))


def judge(folder, *, level="course", grammar=SHAKKI, seed=0):
    exercise = likely_exercise([folder])
    exam = ExamThatListsItsCasesOnce(exercise, grammar, level == "full", seed)
    # The student's modules have names such as `game`, and no later test may find them.
    with (
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "dont_write_bytecode", True),
        mock.patch.dict(sys.modules),
    ):
        return report_on(InProcessReader(folder, exercise), exam)
