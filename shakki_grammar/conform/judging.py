"""Asks a reader every case of an exam, and makes the report."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal

from ..extension.grammars import SHAKKI, Grammar, require_grammar
from .answers import Answer, Question
from .cases import Case, Shape, case
from .exam import Exam
from .exercises import EXERCISES
from .findings import findings_of
from .points import note_on, shares_of
from .readers import CommandReader, PythonReader, Reader, require_program
from .report import Report
from .results import Result, pieces_in, result_of
from .submissions import likely_exercise, require_submission

# A reader that hangs on this many shapes is tried only on that of the course's examples.
_MOST_HANGS = 2


def judge(
    reader: str | os.PathLike[str] | None = None,
    *,
    command: str | None = None,
    level: Literal["course", "full"] = "course",
    seed: int = 0,
    template: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    on_progress: Callable[[int, int], object] | None = None,
    handed_in: bool = False,
    grammar: Grammar = SHAKKI,
    exercise: Literal["chunks", "readable"] | None = None,
) -> Report:
    """Judge a student's file (or its folder), or else a `command`, as `shakki conform` does.

    `timeout` is the seconds for each case. `on_progress` is told the cases done and their total.
    By default, the name of the file says which `exercise` it is.
    """
    if (reader is None) == (command is None):
        raise TypeError("give either the path of a chunkIO.py, or a command")
    if level not in ("course", "full"):
        raise ValueError(f'the level is "course" or "full", not {level!r}')
    if exercise is not None and exercise not in EXERCISES:
        raise ValueError(f'the exercise is "chunks" or "readable", not {exercise!r}')
    require_grammar(grammar)

    paths = [] if reader is None else [Path(reader)]
    chosen = EXERCISES[exercise] if exercise else likely_exercise(paths)
    asked: Reader
    if reader is None:
        require_program(str(command))
        asked = CommandReader(str(command), timeout)
    else:
        require_submission(Path(reader), chosen, may_lack_the_file=True)
        asked = PythonReader(reader, chosen, template, timeout, handed_in=handed_in)
    return report_on(asked, Exam(chosen, grammar, level == "full", seed), on_progress)


def report_on(
    reader: Reader, exam: Exam, on_progress: Callable[[int, int], object] | None = None
) -> Report:
    """Judge a reader, and close it."""
    with closing(reader):
        shape, base = _first_shape_that_loads(reader, exam)
        if base.answer.position:
            shape = _with_a_piece_that_loads(reader, exam, shape)
            cases = _cases_in_order(reader, exam, shape)
            results = _ask_all(reader, cases, on_progress or (lambda done, total: None))
        else:
            cases = _cases_in_order(reader, exam, shape)
            # Whatever else we asked, the reader could only be right by chance.
            results = [Result(each, base.answer, (each.rule,)) for each in cases]
        findings = findings_of(results, reader, exam, shape)

    failed = sum(1 for result in results if result.broken)
    shares = shares_of(results, exam.exercise.rules)
    return Report(
        reader.name,
        passed=len(results) - failed,
        failed=failed,
        findings=findings,
        points=sum(share.points for share in shares),
        max_points=sum(share.max_points for share in shares),
        rules=shares,
        exercise=exam.exercise.name,
        note=note_on(results),
    )


def _first_shape_that_loads(reader: Reader, exam: Exam) -> tuple[Shape, Result]:
    """Find a shape that gives both players, or else one that gives any game, or else the first."""
    tried: list[tuple[Shape, Result]] = []
    for shape in exam.shapes():
        hangs = sum(1 for _, result in tried if result.answer.kind == "hung")
        if hangs >= _MOST_HANGS and not shape.is_usual:
            continue
        small = exam.with_expected(case("players", exam.exercise.write(shape)))
        result = result_of(small, reader.ask(small.question))
        if "players" not in result.broken or result.answer.kind == "broken":
            return shape, result
        tried.append((shape, result))
    loaded = [(shape, result) for shape, result in tried if result.answer.position]
    return (loaded or tried)[0]


def _with_a_piece_that_loads(reader: Reader, exam: Exam, shape: Shape) -> Shape:
    """Ask about a queen where any piece will do, if the reader has trouble with kings alone."""
    with_queens = shape._replace(any_piece="D")

    def loads_a_piece(shape: Shape) -> bool:
        text = exam.exercise.write(shape, black="*c4")
        return bool(pieces_in(reader.ask(Question(text)).position))

    return with_queens if not loads_a_piece(shape) and loads_a_piece(with_queens) else shape


def _cases_in_order(reader: Reader, exam: Exam, shape: Shape) -> list[Case]:
    cases = []
    for each in exam.cases(shape, is_python=reader.is_python):
        reader.checkpoint()
        cases.append(each)
    order = list(exam.exercise.rules)
    return sorted(cases, key=lambda each: order.index(each.rule))


def _ask_all(
    reader: Reader, cases: list[Case], on_progress: Callable[[int, int], object]
) -> list[Result]:
    results: list[Result] = []
    # A rule that has hung has lost its points, so we do not wait for its other cases.
    hang_by_rule: dict[str, Answer] = {}
    for done, each in enumerate(cases, 1):
        answer = hang_by_rule.get(each.rule) or reader.ask(each.question)
        if answer.kind == "hung":
            hang_by_rule[each.rule] = answer
        results.append(result_of(each, answer, results))
        on_progress(done, len(cases))
    return results
