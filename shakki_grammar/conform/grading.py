"""Runs every case of an exam on a reader, computes the points, and builds the report."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

from ..extension.grammars import SHAKKI, Grammar, require_grammar
from .cases import Answer, Case, Result, check_answer, read_pieces
from .exercises import EXERCISES, guess_exercise
from .exercises.common import Exam, Exercise, ReaderExercise, Shape
from .findings import make_findings
from .mutation import grade_tests
from .readers import CommandReader, Progress, PythonReader, Reader
from .report import Grade, Report, Share
from .rules import Rule

# After a reader has hung on this many shapes, we try only the shape of the course's examples.
_MAX_HANGS = 2


def judge(
    reader: str | os.PathLike[str] | None = None,
    *,
    command: str | None = None,
    level: Literal["course", "full"] = "course",
    seed: int = 0,
    template: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    on_progress: Progress | None = None,
    handed_in: bool = False,
    grammar: Grammar = SHAKKI,
    exercise: Literal["chunks", "readable", "tests"] | None = None,
    points: Mapping[str, int] | None = None,
) -> Report:
    """Grade a student's file, folder or zip, or a `command`, as `shakki conform` does.

    `timeout` is the time limit for each case, in seconds. `on_progress` is called with the number
    of finished cases and the total number. By default, the `exercise` is chosen by the name of the
    file. `points` maps rule names to points, and overrides the default points of those rules.

    The same `seed` produces the same report, except for the line at which a hang is stopped. With a
    `grammar` that adds fields to a player, the cases use the defaults of those fields.
    """
    if (reader is None) == (command is None):
        raise TypeError("pass either the path of a chunkIO.py or a command, but not both")
    if level not in ("course", "full"):
        raise ValueError(f'the level must be "course" or "full", not {level!r}')
    if exercise is not None and exercise not in EXERCISES:
        names = " or ".join(f'"{name}"' for name in EXERCISES)
        raise ValueError(f"the exercise must be {names}, not {exercise!r}")
    require_grammar(grammar)

    paths = [] if reader is None else [Path(reader)]
    chosen = EXERCISES[exercise] if exercise else guess_exercise(paths)
    chosen = chosen.with_points(points or {})
    work: Reader
    if reader is None:
        work = CommandReader(str(command), timeout)
        work.require_program()
    else:
        work = PythonReader(reader, chosen, template, timeout, handed_in)
    return run_exam(work, chosen, grammar, level, seed, on_progress or (lambda *_: None))


def run_exam(
    reader: Reader,
    exercise: Exercise,
    grammar: Grammar,
    level: str,
    seed: int,
    on_progress: Progress,
) -> Report:
    """Grade a student's work, and close its reader."""
    with closing(reader):
        if isinstance(exercise, ReaderExercise):
            exam = Exam(exercise, grammar, level == "full", seed)
            grade = _grade_reader(reader, exam, on_progress)
        elif isinstance(reader, PythonReader) and grammar == SHAKKI:
            grade = grade_tests(reader, exercise, on_progress)
        else:
            raise ValueError(
                "the exercise 'tests' cannot be used with a command, a dialect or a grammar"
            )
    return Report(
        reader.name,
        grade.passed,
        grade.failed,
        tuple(grade.findings),
        points=sum(share.points for share in grade.shares),
        max_points=sum(share.max_points for share in grade.shares),
        rules=tuple(grade.shares),
        exercise=exercise.name,
        note=f"{grade.note} {reader.note}".strip() or None,
    )


def _grade_reader(reader: Reader, exam: Exam, on_progress: Progress) -> Grade:
    shape, first_answer = _choose_shape(reader, exam)
    if first_answer.position:
        shape = _choose_piece(reader, exam, shape)
        results = _run_cases(reader, _list_cases(reader, exam, shape), on_progress)
    else:
        # The reader could pass the other cases only by chance, so we do not run them.
        cases = _list_cases(reader, exam, shape)
        results = [Result(case, first_answer, (case.rule,)) for case in cases]
    findings = make_findings(results, reader, exam, shape)
    shares, note = _score(results, exam.exercise.rules)
    failed = sum(1 for result in results if result.broken_rules)
    return Grade(len(results) - failed, failed, findings, shares, note)


def _choose_shape(reader: Reader, exam: Exam) -> tuple[Shape, Answer]:
    """Return the shape to use for this reader's cases, and the reader's answer to it.

    We prefer the first shape from which the reader loads both players, then the first from which it
    loads any game, and otherwise the very first shape.
    """
    tried: list[tuple[Shape, Answer]] = []
    for shape in exam.shapes():
        hangs = sum(1 for _, answer in tried if answer.kind == "hung")
        if hangs >= _MAX_HANGS and not shape.is_usual:
            continue
        case = exam.with_expected(Case("players", exam.exercise.write(shape)))
        answer = reader.run(case.text)
        if "players" not in check_answer(case, answer).broken_rules or answer.kind == "not-started":
            return shape, answer
        tried.append((shape, answer))
    loaded = [(shape, answer) for shape, answer in tried if answer.position]
    return (loaded or tried)[0]


def _choose_piece(reader: Reader, exam: Exam, shape: Shape) -> Shape:
    """Use a queen in the cases that accept any piece, if the reader loads queens but not kings."""
    with_queens = shape._replace(any_piece="D")

    def loads_a_piece(shape: Shape) -> bool:
        text = exam.exercise.write(shape, black="*c4")
        return bool(read_pieces(reader.run(text).position))

    return with_queens if not loads_a_piece(shape) and loads_a_piece(with_queens) else shape


def _list_cases(reader: Reader, exam: Exam, shape: Shape) -> list[Case]:
    """Return the cases in the order of their rules."""
    cases = []
    for case in exam.cases(shape, is_python=reader.is_python):
        reader.checkpoint()
        cases.append(case)
    order = list(exam.exercise.rules)
    return sorted(cases, key=lambda case: order.index(case.rule))


def _run_cases(reader: Reader, cases: list[Case], on_progress: Progress) -> list[Result]:
    results: list[Result] = []
    # After one case of a rule hangs, the rule's points are lost, so we skip its other cases.
    hang_by_rule: dict[str, Answer] = {}
    for case in cases:
        answer = hang_by_rule.get(case.rule) or reader.run(*case.request)
        if answer.kind == "hung":
            hang_by_rule[case.rule] = answer
        results.append(check_answer(case, answer, results))
        on_progress(len(results), len(cases))
    return results


def _score(results: Sequence[Result], rules: Mapping[str, Rule]) -> tuple[list[Share], str]:
    """Return the points of each tested rule, and a note if some points were withheld.

    A rule earns either all its points or none, like a unit test.
    """
    lost = {name for result in results for name in result.broken_rules}
    if any(answer.is_wrong_exception and case.expected is None for case, answer, _ in results):
        lost.add("only-our-error")

    note = ""
    positions = {answer.position for _, answer, _ in results if answer.position}
    if not positions:
        lost.update(rules)
        note = "The reader did not load any valid record, so the other cases were not run."
    elif len(positions) == 1:
        # A reader that ignores its input could otherwise pass some cases.
        lost.update(rules)
        note = "The reader returns the same game for every record, so it gets no points."
    elif not any(read_pieces(answer.position) for case, answer, _ in results if case.expected):
        # Such a reader cannot load any real file, so rejecting a corrupt file proves nothing.
        lost.update(name for name, rule in rules.items() if rule.is_rejection)
        note = (
            "Rejecting corrupt records earns points only after the reader can load a valid "
            "record that has a piece."
        )

    tested = {result.case.rule for result in results}
    shares = []
    for name, rule in rules.items():
        if name in tested:
            shares.append(Share(name, 0 if name in lost else rule.points, rule.points))
    return shares, note
